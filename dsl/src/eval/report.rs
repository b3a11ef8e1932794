//! Reporting errors, and going on after them.
//!
//! An error abandons the smallest field, def or statement around it. What was lost is remembered, so that later uses
//! of it fail without a message of their own.

use foldhash::{HashMap, HashSet};

use super::expression::Operand;
use super::{Eval, Evaluator, Stop};
use crate::model::{Health, RecordId, Role, Symbol, Type, Val};
use crate::{Diagnostic, Severity, Span, limits};

/// The most characters of a value or a name that a message shows.
const LONGEST: usize = 100;

#[derive(Default)]
pub(super) struct Reports {
    pub diagnostics: Vec<Diagnostic>,
    /// The message, its place and the statement that led there, so that a loop reports an error once.
    seen: HashSet<(String, Span, Span)>,
    repeats: usize,
    pub warnings: usize,
    /// The report of each unknown name, because looking for a near one is slow.
    unknown_names: HashMap<(Symbol, Span), Diagnostic>,
    is_over: bool,
    lost_names: HashSet<Symbol>,
    /// The names of `defm`s that may have made too few defs.
    lost_prefixes: HashSet<Symbol>,
}

impl Evaluator {
    /// Whether a limit has ended the run.
    pub fn is_over(&self) -> bool {
        self.reports.is_over
    }

    /// Reports an error, adding the records that were being built.
    #[cold]
    pub(super) fn report(&mut self, mut error: Diagnostic) -> Stop {
        let origin = self.building.first().map(|&outermost| {
            let record = &self.store[outermost];
            record.instantiations.last().copied().unwrap_or(record.span)
        });
        if !self.reports.seen.insert((error.message().to_owned(), error.span(), origin.unwrap_or_default())) {
            self.reports.repeats += 1;
            if self.reports.repeats == limits::REPEATED_ERRORS {
                self.reports.is_over = true;
                let message = format!("stopped after these errors came up {} more times", limits::REPEATED_ERRORS);
                self.reports.diagnostics.push(Diagnostic::new(Severity::Note, message));
            }
            return Stop;
        }
        for &record in self.building.last().into_iter().chain(self.building.first()) {
            let data = &self.store[record];
            let label = match self.store.record_symbol(record) {
                Some(name) if data.role != Role::AnonymousDef => format!("in `{}`", self.store.lossy(name)),
                _ => "in this record".to_owned(),
            };
            let sites = data.instantiations.iter().map(|&site| (site, "instantiated here"));
            for (span, label) in [(data.span, &*label)].into_iter().chain(sites) {
                if !error.marks(span) && !span.contains(error.span()) && !error.span().contains(span) {
                    error = error.secondary(span, label);
                }
            }
        }
        if self.reports.seen.len() == limits::ERRORS {
            self.reports.is_over = true;
            error = error.note(format!("stopped after {} errors", limits::ERRORS));
        }
        self.reports.diagnostics.push(error);
        Stop
    }

    #[cold]
    pub(super) fn error_at(&mut self, span: Span, message: impl Into<String>) -> Stop {
        self.report(Diagnostic::error(message).primary(span, ""))
    }

    /// An error in the expression or field that is being computed.
    #[cold]
    pub(super) fn error(&mut self, message: impl Into<String>) -> Stop {
        self.error_at(self.blamed, message)
    }

    /// Ends the run at a limit.
    #[cold]
    pub(super) fn refuse(&mut self, what: &str, limit: usize) -> Stop {
        self.reports.is_over = true;
        self.error(format!("{what} than the limit of {limit}"))
    }

    #[cold]
    pub(super) fn out_of_steps(&mut self) -> Stop {
        if self.steps > limits::TOTAL_STEPS {
            return self.refuse("the input takes more steps", limits::TOTAL_STEPS);
        }
        self.refuse("one statement takes more steps", limits::STATEMENT_STEPS)
    }

    #[cold]
    pub(super) fn expected(&mut self, wanted: &str, found: Operand) -> Stop {
        let label = format!("this is {}", self.describe(found.value));
        self.report(Diagnostic::error(format!("expected {wanted}")).primary(found.span, label))
    }

    #[cold]
    pub(super) fn expected_type(&mut self, wanted: Type, found: Operand) -> Stop {
        self.expected(&format!("a value of type `{}`", self.store.show_type(wanted)), found)
    }

    #[cold]
    pub(super) fn redefined(&mut self, name: Symbol, span: Span, first: Span) -> Stop {
        let error = Diagnostic::error(format!("`{}` is already defined", self.store.lossy(name))).primary(span, "");
        self.report(if first == span { error } else { error.secondary(first, "first defined here") })
    }

    /// Reports a name that means nothing, unless an earlier error is the cause.
    #[cold]
    pub(super) fn unknown(
        &mut self,
        what: &str,
        name: Symbol,
        span: Span,
        known: impl FnOnce(&Self) -> Vec<Symbol>,
    ) -> Stop {
        let is_prefix = |&prefix: &Symbol| self.store.symbols[name].starts_with(&self.store.symbols[prefix]);
        if self.reports.lost_names.contains(&name) || self.reports.lost_prefixes.iter().any(is_prefix) {
            return Stop;
        } else if let Some(error) = self.reports.unknown_names.get(&(name, span)) {
            return self.report(error.clone());
        }
        let word = self.store.lossy(name);
        let error = Diagnostic::error(format!("unknown {what} `{word:.LONGEST$}`")).primary(span, "");
        let error = if self.multiclasses.contains_key(&name) {
            error.help(format!("`{word}` is a multiclass, which only `defm` and `multiclass` can use"))
        } else if self.store.classes.contains_key(&name) {
            error.help(format!("`{word}` is a class; `def : {word};` or the value `{word}<>` makes a record of it"))
        } else {
            error.suggest(&word, known(self).iter().map(|&name| self.store.name(name)))
        };
        self.reports.unknown_names.insert((name, span), error.clone());
        self.report(error)
    }

    #[cold]
    pub(super) fn unknown_field(&mut self, owners: &[RecordId], name: Symbol, span: Span) -> Stop {
        if owners.iter().any(|&owner| self.store[owner].health == Health::LacksFields) {
            return Stop;
        }
        let known = owners.iter().flat_map(|&owner| &self.store[owner].layout.fields);
        let word = self.store.name(name);
        let error = Diagnostic::error(format!("unknown field `{word}`")).primary(span, "");
        self.report(error.suggest(word, known.map(|field| self.store.name(field.name))))
    }

    /// A value for a message, cut short if it is long.
    pub(super) fn quote(&self, value: Val) -> String {
        let shown = self.store.show(value, (LONGEST + 1) * char::MAX_LEN_UTF8);
        format!("`{shown:.LONGEST$}{}`", if shown.chars().count() > LONGEST { "..." } else { "" })
    }

    pub(super) fn describe(&self, value: Val) -> String {
        match self.store.type_of(value) {
            Type::UNKNOWN => "`?`, which has no type".to_owned(),
            ty => format!("{}, of type `{}`", self.quote(value), self.store.show_type(ty)),
        }
    }

    pub(super) fn lose_name(&mut self, name: Symbol) {
        self.reports.lost_names.insert(name);
    }

    pub(super) fn lose_prefix(&mut self, prefix: Symbol) {
        self.reports.lost_prefixes.insert(prefix);
    }

    pub(super) fn harm(&mut self, record: RecordId, health: Health) {
        self.store[record].health = self.store[record].health.max(health);
    }

    /// Runs `work`, and after a failure puts everything back as it was. Fails only if the run is over.
    #[inline]
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<Option<T>> {
        let (record, multiclass) = (self.record, self.multiclass);
        let read = [self.scopes.len(), self.bound.len(), self.loops.len(), self.lets.len(), self.defsets.len()];
        let computed = [self.bindings.len(), self.resolved_fields.len(), self.building.len()];
        let result = work(self);
        if self.reports.is_over {
            return Err(Stop);
        }
        if result.is_err() {
            (self.record, self.multiclass) = (record, multiclass);
            self.scopes.truncate(read[0]);
            self.bound.truncate(read[1]);
            self.loops.truncate(read[2]);
            self.lets.truncate(read[3]);
            self.defsets.truncate(read[4]);
            self.bindings.truncate(computed[0]);
            self.resolved_fields.truncate(computed[1]);
            self.building.truncate(computed[2]);
        }
        Ok(result.ok())
    }

    /// Runs `work` with errors attributed to `record`.
    #[inline]
    pub(super) fn build<T>(&mut self, record: RecordId, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        self.building.push(record);
        let result = work(self)?;
        self.building.pop();
        Ok(result)
    }
}
