//! Source files, and positions in them.
//!
//! A span counts bytes of the preprocessor's output, so the parser never translates a position. The map holds the
//! runs that the output was copied from, and finds file, line and column only when asked.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A stretch of source text. The default span is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(range: Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }

    /// Whether this is the default span.
    pub fn is_nowhere(self) -> bool {
        self.end == 0
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.end) }
    }

    /// The given bytes of a span that lies within one token, such as the text of a code literal.
    pub fn slice(self, bytes: Range<usize>) -> Span {
        let place = |offset: usize| (self.start as usize).saturating_add(offset).min(self.end as usize);
        Span::new(place(bytes.start)..place(bytes.end.max(bytes.start)))
    }

    pub(crate) fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// Where a span starts. Lines and columns count from 1, and columns count characters; nowhere is line 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location<'a> {
    /// The file's name as it was opened.
    pub file: &'a str,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

pub(crate) struct SourceFile {
    pub name: String,
    /// `None` for text that did not come from disk.
    pub path: Option<PathBuf>,
    pub text: Arc<String>,
    /// Where the text starts when all files are laid end to end.
    pub base: u32,
    pub line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The number of the line that holds `offset`, and where that line starts.
    pub fn line_at(&self, offset: usize) -> (usize, usize) {
        let breaks = || self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(breaks()).collect());
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line, starts[line - 1] as usize)
    }
}

/// Bytes of the preprocessor's output from `output` on were copied from `source` on.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub output: u32,
    pub source: u32,
}

/// The text of every file read, and the way from a [`Span`] back to it.
#[derive(Default)]
pub struct SourceMap {
    pub(crate) files: Vec<SourceFile>,
    pub(crate) runs: Vec<Run>,
}

impl SourceMap {
    /// Where `span` starts.
    pub fn location(&self, span: Span) -> Location<'_> {
        let Some((file, bytes)) = self.locate(span) else { return Location { file: "", line: 0, column: 0 } };
        let (line, start) = file.line_at(bytes.start);
        let column = file.text[start..bytes.start].chars().count() + 1;
        Location { file: &file.name, line: line as u32, column: column as u32 }
    }

    /// The source of `span` as it was written, with its spacing and comments.
    pub fn text(&self, span: Span) -> &str {
        self.locate(span).map_or("", |(file, bytes)| &file.text[bytes])
    }

    /// The name and the text of each file, the built-in ones too.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (&*file.name, file.text.as_str()))
    }

    /// The name and the text of the file in which `span` starts, and the bytes that it covers there.
    pub fn place(&self, span: Span) -> Option<(&str, &str, Range<usize>)> {
        let (file, bytes) = self.locate(span).filter(|_| !span.is_nowhere())?;
        Some((&file.name, &file.text, bytes))
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter_map(|file| file.path.as_deref())
    }

    /// The file in which `span` starts, and the bytes that it covers there.
    pub(crate) fn locate(&self, span: Span) -> Option<(&SourceFile, Range<usize>)> {
        let source_of = |output: u32| {
            let run = self.runs[..self.runs.partition_point(|run| run.output <= output)].last()?;
            Some(run.source + (output - run.output))
        };
        let start = source_of(span.start)?;
        let file = self.files[..self.files.partition_point(|file| file.base <= start)].last()?;
        let mut end = if span.end > span.start { source_of(span.end - 1)? + 1 } else { start };
        if end < start || (end - file.base) as usize > file.text.len() {
            // The span ends in another file.
            end = start + 1;
        }
        let (start, end) = ((start - file.base) as usize, (end - file.base) as usize);
        Some((file, file.text.floor_char_boundary(start)..file.text.ceil_char_boundary(end)))
    }
}
