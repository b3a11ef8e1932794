//! Collects mistakes, so that one run reports them all.

use dagsel_dsl::{Diagnostic, Record, Records, Span, closest};
use std::collections::{HashMap, HashSet};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub fn error(message: impl Into<String>, span: Span, label: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message.into()).primary(span, label.into())
}

pub fn fail<T>(message: impl Into<String>, span: Span, label: impl Into<String>) -> Result<T> {
    Err(error(message, span, label).into())
}

/// Fails with a mend.
pub fn refuse<T>(
    message: impl Into<String>,
    span: Span,
    label: impl Into<String>,
    help: impl Into<String>,
) -> Result<T> {
    Err(error(message, span, label).help(help).into())
}

/// The mistake of using a name that is not among `known`.
pub fn unknown<'a>(what: &str, name: &str, span: Span, known: impl IntoIterator<Item = &'a str>) -> Box<Diagnostic> {
    let diagnostic = error(format!("unknown {what} `{name}`"), span, "not defined");
    let known: Vec<_> = known.into_iter().collect();
    Box::new(match closest(name, known.iter().copied()) {
        Some(other) => diagnostic.help(format!("did you mean `{other}`?")),
        None if (1..10).contains(&known.len()) => diagnostic.help(format!("use one of `{}`", known.join("`, `"))),
        None => diagnostic,
    })
}

#[derive(Default)]
pub struct Errors {
    /// Each with the number of further records that have the same mistake.
    list: Vec<(Diagnostic, usize)>,
    places: HashMap<(String, Span), usize>,
    /// The records that could not be read. A mistake in what uses one of them may only follow from that.
    broken: HashSet<String>,
    failed: HashSet<String>,
    /// Whether TableGen itself has found errors, so that records may be missing.
    pub lacks_records: bool,
}

impl Errors {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.lacks_records && diagnostic.span().is_nowhere() {
            return;
        }
        let place = *self.places.entry((diagnostic.message().into(), diagnostic.span())).or_insert(self.list.len());
        match self.list.get_mut(place) {
            Some((_, repeats)) => *repeats += 1,
            None => self.list.push((diagnostic, 0)),
        }
    }

    /// Notes a mistake in `record`, with the places that instantiated it.
    pub fn note<T>(&mut self, record: Record<'_>, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(record, *error)).ok()
    }

    pub fn report(&mut self, record: Record<'_>, mut error: Diagnostic) {
        self.failed.insert(record.name().into());
        if self.is_damaged(record) {
            return;
        }
        // What stands before the def is in a class or a fragment that it uses.
        let is_elsewhere = error.span() < record.span() || !record.instantiations().is_empty();
        let name = if record.is_anonymous() { "in this record".into() } else { format!("in `{record}`") };
        let sites = record.instantiations().iter().map(|&site| (site, "instantiated here"));
        for (span, label) in is_elsewhere.then_some((record.span(), &*name)).into_iter().chain(sites) {
            if !error.marks(span) {
                error = error.secondary(span, label);
            }
        }
        self.push(error);
    }

    pub fn has_failed(&self, record: Record<'_>) -> bool {
        self.failed.contains(record.name())
    }

    /// Whether the record, or one that it uses, could not be read.
    pub fn is_damaged(&self, record: Record<'_>) -> bool {
        let is_broken = |used: &Record<'_>| !used.is_sound() || self.broken.contains(used.name());
        (self.lacks_records || !self.broken.is_empty()) && used_by(record).iter().any(is_broken)
    }

    /// Reads every record. One that can't be read gets a stand-in, so that the others can still be checked.
    pub fn each_or<'a, T>(
        &mut self,
        records: impl IntoIterator<Item = Record<'a>>,
        stand_in: impl Fn(Record<'a>) -> T,
        mut read: impl FnMut(Record<'a>) -> Result<T>,
    ) -> Vec<T> {
        let one = |record: Record<'a>| {
            self.note(record, read(record)).unwrap_or_else(|| {
                self.broken.insert(record.name().into());
                stand_in(record)
            })
        };
        records.into_iter().map(one).collect()
    }

    /// Reads every record, and gives the results only if all could be read.
    pub fn each<'a, T>(
        &mut self,
        records: impl IntoIterator<Item = Record<'a>>,
        mut read: impl FnMut(Record<'a>) -> Result<T>,
    ) -> Option<Vec<T>> {
        let results: Vec<_> = records.into_iter().map(|record| self.note(record, read(record))).collect();
        results.into_iter().collect()
    }

    /// Reads the one record of a class.
    pub fn only<'a, T>(
        &mut self,
        records: &'a Records,
        class: &str,
        read: impl FnOnce(Record<'a>) -> Result<T>,
    ) -> Option<T> {
        match records.derived_from(class).collect::<Vec<_>>()[..] {
            [record] => return self.note(record, read(record)),
            [] => self.push(
                Diagnostic::error(format!("the description has no `{class}`")).help(format!("add one `def : {class}`")),
            ),
            [first, second, ..] => self.push(
                error(format!("more than one `{class}`"), second.span(), "another")
                    .secondary(first.span(), "the first"),
            ),
        }
        None
    }

    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> {
        self.list.into_iter().map(|(diagnostic, repeats)| match repeats {
            0 => diagnostic,
            1 => diagnostic.note("one more record has this mistake"),
            _ => diagnostic.note(format!("{repeats} more records have this mistake")),
        })
    }
}

/// The record, and all that its fields lead to.
pub fn used_by(record: Record<'_>) -> HashSet<Record<'_>> {
    let mut found = HashSet::from([record]);
    let mut pending: Vec<_> = record.fields().map(|(_, value)| value).collect();
    while let Some(value) = pending.pop() {
        pending.extend(value.as_list().unwrap_or_default());
        if let Some(dag) = value.as_dag() {
            pending.extend(dag.args().iter().map(|argument| argument.value).chain([dag.operator()]));
        } else if let Some(used) = value.as_def().filter(|&used| found.insert(used)) {
            pending.extend(used.fields().map(|(_, value)| value));
        }
    }
    found
}
