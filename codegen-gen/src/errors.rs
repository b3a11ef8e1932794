//! Collects mistakes, so that one run reports them all.

use dagsel_dsl::{Diagnostic, Record, Records, Span, closest};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub fn error(message: impl Into<String>, span: Span, label: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message.into()).primary(span, label.into())
}

pub fn fail<T>(message: impl Into<String>, span: Span, label: impl Into<String>) -> Result<T> {
    Err(error(message, span, label).into())
}

/// The mistake of using a name that is not among `known`.
pub fn unknown<'a>(what: &str, name: &str, span: Span, known: impl IntoIterator<Item = &'a str>) -> Box<Diagnostic> {
    let diagnostic = error(format!("unknown {what} `{name}`"), span, "not defined");
    Box::new(match closest(name, known) {
        Some(other) => diagnostic.help(format!("did you mean `{other}`?")),
        None => diagnostic,
    })
}

#[derive(Default)]
pub struct Errors(Vec<Diagnostic>);

impl Errors {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// Notes a mistake in `record`, with the places that instantiated it.
    pub fn note<T>(&mut self, record: Record<'_>, result: Result<T>) -> Option<T> {
        let sites = record.instantiations().iter();
        let with_sites = |error: Box<Diagnostic>| sites.fold(*error, |e, &site| e.secondary(site, "instantiated here"));
        result.map_err(|error| self.push(with_sites(error))).ok()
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

    pub fn render(&self, records: &Records) -> String {
        self.0.iter().map(|diagnostic| records.sources().render(diagnostic)).collect::<Vec<_>>().join("\n")
    }
}
