//! Expands loops and multiclasses, and finishes the defs that come out.
//!
//! The body of either is read once, into entries whose values still name its variables. An `if` is a loop that runs
//! once or not at all.

use std::rc::Rc;

use super::expression::Operand;
use super::fold::Moment;
use super::inherit::Bindings;
use super::resolve::{Binding, Pass};
use super::{Eval, Evaluator, Stop, Vals};
use crate::model::{Check, Health, Kind, Op, RecordData, RecordId, Role, Site, Symbol, Type, Val};
use crate::{Diagnostic, Severity, Span, limits};

const STEPS_PER_DUMP: usize = 100;

#[derive(Clone)]
pub(super) enum Entry {
    Def(RecordId),
    Check(Check),
    Loop(Rc<Loop>),
}

pub(super) struct Loop {
    pub variable: Option<Symbol>,
    pub list: Val,
    pub span: Span,
    pub entries: Vec<Entry>,
}

pub(super) struct Defset {
    pub element: Type,
    pub span: Span,
    pub members: Vec<Val>,
}

/// One expansion under way.
pub(super) struct Expansion {
    pub bindings: Bindings,
    /// Whether nothing encloses it, so that every list must be known.
    pub is_outermost: bool,
    /// The reference to the multiclass, or nowhere for a loop.
    pub site: Span,
    /// Whether `!locs` lists the site.
    pub is_listed: bool,
    /// Collects the results; without it they take effect at once.
    pub output: Option<Vec<Entry>>,
}

impl Evaluator {
    /// Adds an entry to the enclosing loop or multiclass, or lets it take effect if there is none.
    pub(super) fn add_entry(&mut self, entry: Entry) -> Eval<()> {
        if let Some(body) = self.loops.last_mut() {
            body.push(entry);
            return Ok(());
        }
        match entry {
            Entry::Loop(repeated) => {
                let mut expansion = Expansion {
                    bindings: Bindings::new(),
                    is_outermost: self.multiclass.is_none(),
                    site: Span::default(),
                    is_listed: false,
                    output: self.multiclass.map(|_| Vec::new()),
                };
                self.expand_loop(&repeated, &mut expansion)?;
                self.add_to_multiclass(expansion.output.unwrap_or_default());
                Ok(())
            }
            _ if self.multiclass.is_some() => {
                self.add_to_multiclass([entry]);
                Ok(())
            }
            Entry::Def(record) => self.finish_def(record),
            Entry::Check(check) => self.attempt(|this| this.run_check(check)).map(drop),
        }
    }

    pub(super) fn add_to_multiclass(&mut self, entries: impl IntoIterator<Item = Entry>) {
        if let Some(multiclass) = self.multiclass.and_then(|name| self.multiclasses.get_mut(&name)) {
            Rc::make_mut(&mut multiclass.entries).extend(entries);
        }
    }

    pub(super) fn expand(&mut self, entries: &[Entry], expansion: &mut Expansion) -> Eval<()> {
        for entry in entries {
            let expanded = match entry {
                Entry::Loop(repeated) => {
                    let was_listed = std::mem::take(&mut expansion.is_listed);
                    self.descend(|this| this.expand_loop(repeated, expansion))?;
                    expansion.is_listed = was_listed;
                    continue;
                }
                Entry::Def(pattern) => Entry::Def(self.expand_def(*pattern, expansion)?),
                Entry::Check(check) => {
                    let resolve = |this: &mut Self, pass: &Pass<'_>| this.resolve_check(*check, pass);
                    Entry::Check(self.with_bindings(&expansion.bindings, Moment::within(None), resolve)?)
                }
            };
            match &mut expansion.output {
                Some(output) => output.push(expanded),
                None => self.add_entry(expanded)?,
            }
        }
        Ok(())
    }

    fn expand_def(&mut self, pattern: RecordId, expansion: &Expansion) -> Eval<RecordId> {
        let mut copy = self.store[pattern].clone();
        if !expansion.site.is_nowhere() {
            copy.unlisted |= u64::from(!expansion.is_listed).checked_shl(copy.instantiations.len() as u32).unwrap_or(0);
            copy.instantiations.push(expansion.site);
            self.steps += copy.instantiations.len();
        }
        let record = self.add_record(copy);
        let substitute = |this: &mut Self| this.substitute_in_record(record, &expansion.bindings);
        if self.attempt(|this| this.build(record, substitute))?.is_none() {
            self.harm(record, Health::LacksValues);
        }
        Ok(record)
    }

    fn expand_loop(&mut self, repeated: &Loop, expansion: &mut Expansion) -> Eval<()> {
        self.blamed = repeated.span;
        let mut list = self.substitute(repeated.list, &expansion.bindings, Moment::within(None))?;
        if expansion.is_outermost && matches!(self.store.kind(list), Kind::Op(Op::If, _)) {
            // Now or never: an `!exists` in the condition has seen all the defs that it will.
            let mut operands = Vals::from_slice(self.store.operands(list));
            operands[0] = self.substitute(operands[0], &expansion.bindings, Moment { record: None, is_last: true })?;
            list = self.apply(Op::If, Type::UNKNOWN, self.store.type_of(list), &operands, Moment::within(None))?;
        }
        let Some(items) = self.store.list(list).map(Vals::from_slice) else {
            if expansion.is_outermost {
                let pending = if repeated.variable.is_some() { list } else { self.store.operands(list)[0] };
                return Err(self.unresolved("this", pending, repeated.span));
            }
            let outer = expansion.output.replace(Vec::new());
            self.expand(&repeated.entries, expansion)?;
            let entries = std::mem::replace(&mut expansion.output, outer).unwrap_or_default();
            expansion.output.get_or_insert_default().push(Entry::Loop(Rc::new(Loop { list, entries, ..*repeated })));
            return Ok(());
        };
        let outer_bindings = expansion.bindings.len();
        for item in items {
            self.spend(1)?;
            expansion.bindings.extend(repeated.variable.map(|name| Binding::new(name, item, Site::default())));
            self.expand(&repeated.entries, expansion)?;
            expansion.bindings.truncate(outer_bindings);
        }
        Ok(())
    }

    /// Calls `visit` for each def, within loops too.
    pub(super) fn each_def(
        &mut self,
        entries: &[Entry],
        visit: &mut impl FnMut(&mut Self, RecordId) -> Eval<()>,
    ) -> Eval<()> {
        entries.iter().try_for_each(|entry| match entry {
            Entry::Def(record) => visit(self, *record),
            Entry::Loop(repeated) => self.each_def(&repeated.entries, visit),
            Entry::Check(_) => Ok(()),
        })
    }

    fn finish_def(&mut self, record: RecordId) -> Eval<()> {
        let is_finished = self.attempt(|this| this.build(record, |this| this.try_finish_def(record)))?.is_some();
        if !is_finished && let Some(name) = self.store.record_symbol(record) {
            self.lose_name(name);
        }
        Ok(())
    }

    fn try_finish_def(&mut self, record: RecordId) -> Eval<()> {
        let taken = self.store.record_symbol(record).filter(|&name| self.store.def(name).is_some());
        let is_anonymous = self.store[record].role == Role::AnonymousDef;
        let renamed = taken.filter(|_| is_anonymous).map(|old| (old, self.anonymous_symbol()));
        self.resolve_fields(record, renamed)?;
        let RecordData { name, span, health, ty, .. } = self.store[record];
        let name = match self.store.text(name) {
            Some(name) => name,
            None if health == Health::Sound => return Err(self.unresolved("the name of this def", name, span)),
            None => return Err(Stop),
        };
        self.check_concrete(record);
        self.enter_def(name, record)?;
        self.run_checks(record)?;
        for place in 0..self.defsets.len() {
            let Defset { element, span: declared, .. } = self.defsets[place];
            if self.store.is_subtype(ty, element) {
                self.defsets[place].members.push(Val::def(record));
            } else if health != Health::LacksFields {
                let error = Diagnostic::error(format!("this def is not a `{}`", self.store.show_type(element)));
                return Err(self.report(error.primary(span, "").secondary(declared, "as its `defset` needs")));
            }
        }
        Ok(())
    }

    pub(super) fn enter_def(&mut self, name: Symbol, record: RecordId) -> Eval<()> {
        if let Some(first) = self.store.def(name) {
            let first = &self.store[first];
            let first = first.instantiations.last().copied().unwrap_or(first.span);
            return Err(self.redefined(name, self.store[record].span, first));
        }
        self.store.add_def(name, record);
        Ok(())
    }

    /// Reports each field that still waits for something. Bits may go on naming the record's own fields.
    fn check_concrete(&mut self, record: RecordId) {
        let (store, data) = (&self.store, &self.store[record]);
        let is_settled_bit = |&bit: &Val| match store.kind(bit) {
            Kind::Variable(_) => true,
            Kind::BitOf(_) => {
                matches!(store.kind(store.operands(bit)[0]), Kind::Variable(name) if data.layout.place(name).is_some())
            }
            _ => store.is_concrete(bit),
        };
        let is_settled = |value: Val| match store.kind(value) {
            Kind::Bits => store.operands(value).iter().all(is_settled_bit),
            _ => store.is_concrete(value),
        };
        let open = data.slots.iter().zip(&data.layout.fields).filter(|(slot, _)| slot.value.is_open());
        let unsettled = open.filter(|(slot, field)| !field.may_stay_open && !is_settled(slot.value));
        let unsettled: Vec<_> = unsettled.map(|(&slot, field)| (slot, field.name)).take(limits::ERRORS).collect();
        if data.health != Health::Sound {
            return;
        }
        for (slot, name) in unsettled {
            self.unresolved(&format!("the field `{}`", self.store.name(name)), slot.value, self.store.span(slot.site));
            self.harm(record, Health::LacksValues);
        }
    }

    #[cold]
    fn unresolved(&mut self, what: &str, value: Val, span: Span) -> Stop {
        let mut cause = value;
        while let Some(&inner) = self.store.operands(cause).iter().find(|&&operand| !self.store.is_concrete(operand)) {
            cause = inner;
        }
        let operands = self.store.operands(cause);
        let help = match self.store.kind(cause) {
            Kind::Variable(name) => format!("`{}` has no value, or depends on itself", self.store.name(name)),
            Kind::Op(Op::Cast, to) if self.store.number(operands[0]).is_some() => {
                format!("{} does not fit in `{}`", self.quote(operands[0]), self.store.show_type(to))
            }
            Kind::Op(Op::Element | Op::Slice, _) if !operands.contains(&Val::UNSET) => {
                format!("the index {} is outside the list", self.quote(operands[1]))
            }
            _ => format!("{} cannot be computed", self.quote(cause)),
        };
        let error = Diagnostic::error(format!("{what} cannot be resolved"));
        self.report(error.primary(span, format!("this is left as {}", self.quote(value))).help(help))
    }

    /// Runs a finished def's asserts, and then its dumps.
    pub(super) fn run_checks(&mut self, record: RecordId) -> Eval<()> {
        let mut checks = std::mem::take(&mut self.store[record].checks);
        if self.store[record].health == Health::Sound {
            checks.sort_by_key(|check| check.condition.is_none());
            for check in checks {
                self.attempt(|this| this.run_check(check))?;
            }
        }
        Ok(())
    }

    fn run_check(&mut self, check: Check) -> Eval<()> {
        let message = self.store.text(check.message).map(|text| self.store.lossy(text));
        match check.condition.map(|condition| (condition, self.store.number(condition))) {
            Some((_, Some(0))) => {
                let message = message.map_or_else(|| self.quote(check.message), Into::into);
                Err(self.error_at(check.span, format!("assertion failed: {message}")))
            }
            Some((_, Some(_))) => Ok(()),
            Some((value, None)) if value.is_open() => Err(self.unresolved("this condition", value, check.span)),
            Some((value, None)) => Err(self.expected("a number as the condition", Operand { value, span: check.span })),
            None => {
                let Some(message) = message else {
                    return Err(self.expected("a string to dump", Operand { value: check.message, span: check.span }));
                };
                let steps = message.len() + STEPS_PER_DUMP;
                self.reports.diagnostics.push(Diagnostic::new(Severity::Note, message).primary(check.span, ""));
                self.spend(steps)
            }
        }
    }
}
