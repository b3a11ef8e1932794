//! Messages that point at source, and their rendering.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::Records;
use crate::source::{SourceFile, SourceMap, Span};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is accepted, but is probably not what was meant.
    Warning,
    /// The output of a `dump` statement.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Label {
    span: Span,
    text: String,
    is_primary: bool,
}

/// A message with labelled spans. [`SourceMap::render`] turns it into text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    labels: Vec<Label>,
    helps: Vec<String>,
    notes: Vec<String>,
}

impl Diagnostic {
    /// A message of any severity.
    pub fn new(severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity, message: message.into(), labels: Vec::new(), helps: Vec::new(), notes: Vec::new() }
    }

    /// An error.
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message)
    }

    /// Marks the place at fault. The label may be empty; a span that is nowhere is left out.
    pub fn primary(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, text: label.into(), is_primary: true });
        self
    }

    /// Marks a place that explains the fault, in any file.
    pub fn secondary(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, text: label.into(), is_primary: false });
        self
    }

    /// Suggests a mend.
    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.helps.push(text.into());
        self
    }

    /// Adds a fact.
    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    /// Adds "did you mean" if one of `candidates` is [`closest`] to `word`.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match closest(word, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// How much this matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The headline.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The first primary span.
    pub fn span(&self) -> Span {
        self.labels.iter().find(|label| label.is_primary).map_or_else(Span::default, |label| label.span)
    }

    /// Each place that it marks, with its label.
    pub fn labels(&self) -> impl Iterator<Item = (Span, &str)> {
        self.labels.iter().map(|label| (label.span, &*label.text))
    }

    /// The facts, and then the mends.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().chain(&self.helps).map(String::as_str)
    }

    /// Whether a label has exactly this span.
    pub fn marks(&self, span: Span) -> bool {
        self.labels.iter().any(|label| label.span == span)
    }
}

impl SourceMap {
    /// The diagnostic as rustc would print it, without colour or a final newline.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut labels: Vec<_> = diagnostic.labels.iter().collect();
        labels.sort_by_key(|label| !label.is_primary);
        let mut by_file: Vec<(&SourceFile, Vec<_>)> = Vec::new();
        for label in labels {
            let Some((file, bytes)) = self.locate(label.span) else { continue };
            match by_file.iter_mut().find(|(seen, _)| seen.base == file.base) {
                Some((_, marks)) => marks.push((bytes, label)),
                None => by_file.push((file, vec![(bytes, label)])),
            }
        }
        let group = Group::with_title(level.primary_title(&diagnostic.message))
            .elements(by_file.iter().map(|(file, marks)| snippet(file, marks)))
            .elements(diagnostic.notes.iter().map(|text| Level::NOTE.message(text)))
            .elements(diagnostic.helps.iter().map(|text| Level::HELP.message(text)));
        Renderer::plain().render(&[group])
    }
}

/// The lines from the first mark to the last, so that the cost does not depend on the size of the file.
fn snippet<'a>(
    file: &'a SourceFile,
    marks: &[(Range<usize>, &'a Label)],
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let (line, start) = file.line_at(marks.iter().map(|(bytes, _)| bytes.start).min().unwrap_or(0));
    let last = marks.iter().map(|(bytes, _)| bytes.end).max().unwrap_or(0);
    let end = file.text[last..].find('\n').map_or(file.text.len(), |rest| last + rest);
    let annotations = marks.iter().map(|(bytes, label)| {
        let kind = if label.is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        kind.span(bytes.start - start..bytes.end - start).label(Some(&*label.text).filter(|text| !text.is_empty()))
    });
    Snippet::source(&file.text[start..end]).path(&file.name).line_start(line).annotations(annotations)
}

/// The candidate that `word` is most likely a misspelling of, if any is near enough. Case counts least.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Distance is quadratic, and nobody types a name this long.
    const LONGEST: usize = 200;
    let mut reach = (word.len() / 3).clamp(1, 4).min(word.len().checked_sub(1)?);
    let lowered = word.to_lowercase();
    let letters = |text: &str| text.bytes().fold(0_u128, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 128));
    let own_letters = letters(word);
    let mut best = None;
    for name in candidates {
        // An edit changes the length by one at most, and the set of letters by two.
        if name == word
            || name.len() > LONGEST
            || name.len().abs_diff(word.len()) > reach
            || (letters(name) ^ own_letters).count_ones() as usize > 2 * reach
        {
            continue;
        }
        let distance = strsim::osa_distance(&lowered, &name.to_lowercase());
        if distance <= reach {
            reach = distance;
            best = best.into_iter().chain([(distance, strsim::osa_distance(word, name), name)]).min();
        }
    }
    best.map(|(.., name)| name)
}

/// Everything that was wrong with the input. `Display` renders it all.
pub struct Errors {
    /// Its remarks are the errors.
    pub(crate) records: Box<Records>,
    pub(crate) has_reached_end: bool,
}

impl Errors {
    pub(crate) fn fatal(sources: SourceMap, error: Diagnostic) -> Errors {
        let records = Box::new(Records { store: Default::default(), sources, remarks: vec![error] });
        Errors { records, has_reached_end: false }
    }

    /// The defs that were made despite the errors, so that a tool can look for mistakes of its own in the same run.
    /// Some may be missing, and some not [sound](crate::Record::is_sound). `None` if evaluation stopped early.
    pub fn records(&self) -> Option<&Records> {
        self.has_reached_end.then_some(&self.records)
    }

    /// Every file that was read from disk before the run ended.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.records.files()
    }

    /// The errors, with the warnings and `dump` output among them, in the order in which they arose.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.records.remarks()
    }

    /// The text that the diagnostics point into.
    pub fn sources(&self) -> &SourceMap {
        self.records.sources()
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<_> = self.diagnostics().iter().map(|diagnostic| self.sources().render(diagnostic)).collect();
        out.write_str(&rendered.join("\n\n"))
    }
}

impl fmt::Debug for Errors {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Errors {}
