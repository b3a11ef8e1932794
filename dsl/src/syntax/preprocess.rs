//! Obeys `include` and the `#` directives, and drops comments and spacing.
//!
//! Both may stand between any two tokens, even inside a value, so they cannot be part of the grammar. The output is
//! one text for all files. A space is kept only where two tokens would otherwise merge.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use memchr::{memchr, memchr2};

use super::STATEMENT_WORDS;
use crate::source::{Run, SourceFile};
use crate::{Diagnostic, Loader, SourceMap, Span, limits};

#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    File(&'a Path),
    Text { name: &'a str, text: &'a str },
}

pub(crate) struct Program {
    pub text: String,
    /// Where each outermost statement starts, and where the last one ends.
    pub statement_bounds: Vec<usize>,
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

/// The first error ends the run: what follows a missing file or an open string would only mislead.
pub(crate) fn preprocess(loader: &Loader, input: Input<'_>) -> (Outcome<Program>, SourceMap) {
    let mut preprocessor = Preprocessor {
        loader,
        sources: SourceMap::default(),
        // Position 0 is nowhere.
        program: Program { text: " ".to_owned(), statement_bounds: vec![1] },
        macros: loader.macros.iter().cloned().collect(),
        opened: HashMap::default(),
        active: Vec::new(),
        bytes_read: 0,
        includes: 0,
        brackets: 0,
        after_statement: false,
    };
    let outcome = preprocessor.run(input);
    (outcome.map(|()| preprocessor.program), preprocessor.sources)
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 256 {
            table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

pub(super) fn too_deep(span: Span) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(format!("nesting is deeper than the limit of {}", limits::NESTING)).primary(span, ""))
}

fn is_macro_name(name: &str) -> bool {
    name.bytes().all(is_word_byte) && name.starts_with(|first: char| !first.is_ascii_digit())
}

/// A file that is being read.
struct Reader<'t> {
    text: &'t str,
    base: u32,
    at: usize,
    conditions: Vec<Condition>,
}

/// An `#ifdef` or `#ifndef` that is still open.
struct Condition {
    directive: Range<usize>,
    holds: bool,
    is_outer_live: bool,
    has_else: bool,
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn is_live(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.holds && condition.is_outer_live)
    }

    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        let rest = self.rest();
        self.at += rest.iter().position(|&byte| !skips(byte)).unwrap_or(rest.len());
    }

    fn skip_line(&mut self) {
        self.at += memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    fn word(&mut self) -> &'t str {
        let start = self.at;
        self.skip_while(is_word_byte);
        &self.text[start..self.at]
    }

    fn is_at_directive(&self) -> bool {
        let Some(rest) = self.rest().strip_prefix(b"#") else { return false };
        let ends = |after: &[u8]| matches!(after, [] | [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..]);
        ["ifdef", "ifndef", "else", "endif", "define"].iter().any(|w| rest.strip_prefix(w.as_bytes()).is_some_and(ends))
    }
}

struct Preprocessor<'l> {
    loader: &'l Loader,
    sources: SourceMap,
    program: Program,
    macros: HashSet<String>,
    /// The file that each name in an `include` led to.
    opened: HashMap<String, usize>,
    /// The files being read, each with the number of macros at its start.
    active: Vec<(usize, usize)>,
    bytes_read: usize,
    includes: usize,
    brackets: usize,
    /// Whether the last token was an outermost `;` or `}`.
    after_statement: bool,
}

impl Preprocessor<'_> {
    fn run(&mut self, input: Input<'_>) -> Outcome<()> {
        if let Some(name) = self.loader.macros.iter().find(|name| !is_macro_name(name)) {
            return Err(Box::new(Diagnostic::error(format!("`{name}` is not a valid macro name"))));
        }
        let file = match input {
            Input::File(path) => self.open(path).map_err(|cause| Diagnostic::error(cannot_read(path, &cause)))?,
            Input::Text { name, text } => self.add_file(name.to_owned(), None, text.to_owned()),
        };
        self.read(file)?;
        self.program.statement_bounds.push(self.program.text.len());
        Ok(())
    }

    fn open(&mut self, path: &Path) -> io::Result<usize> {
        if let Some(known) = self.sources.files.iter().position(|file| file.path.as_deref() == Some(path)) {
            return Ok(known);
        }
        let is_meant =
            |(own, _): &&(PathBuf, String)| own == path || path.canonicalize().is_ok_and(|full| full == *own);
        if let Some((_, text)) = self.loader.unsaved.iter().find(is_meant) {
            return Ok(self.add_file(path.display().to_string(), Some(path.to_owned()), text.clone()));
        }
        let file = File::open(path)?;
        let most = limits::SOURCE_BYTES as u64 + 1;
        let mut text = String::with_capacity(file.metadata()?.len().min(most) as usize);
        file.take(most).read_to_string(&mut text)?;
        Ok(self.add_file(path.display().to_string(), Some(path.to_owned()), text))
    }

    fn add_file(&mut self, name: String, path: Option<PathBuf>, mut text: String) -> usize {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
        }
        let files = &mut self.sources.files;
        let base = files.last().map_or(0, |last| last.base + last.text.len() as u32 + 1);
        files.push(SourceFile { name, path, text: Arc::new(text), base, line_starts: OnceLock::new() });
        files.len() - 1
    }

    /// An error about bytes that are not in the output, and so have no span yet.
    fn error(&mut self, reader: &Reader<'_>, bytes: Range<usize>, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(message).primary(self.mark(reader, bytes), ""))
    }

    fn mark(&mut self, reader: &Reader<'_>, bytes: Range<usize>) -> Span {
        let output = self.program.text.len();
        self.sources.runs.push(Run { output: output as u32, source: reader.base + bytes.start as u32 });
        Span::new(output..output + bytes.len())
    }

    fn read(&mut self, file: usize) -> Outcome<()> {
        let SourceFile { name, text, base, .. } = &self.sources.files[file];
        self.bytes_read += text.len();
        if self.bytes_read > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            return Err(Box::new(Diagnostic::error(format!(
                "`{name}` takes the source past the limit of {limit} MiB"
            ))));
        }
        let text = Arc::clone(text);
        let reader = &mut Reader { text: &text, base: *base, at: 0, conditions: Vec::new() };
        self.active.push((file, self.macros.len()));
        let mut starts_line = true;
        loop {
            starts_line |= self.skip_spacing(reader, true)?;
            if reader.rest().is_empty() {
                break;
            } else if starts_line && reader.is_at_directive() {
                self.directive(reader)?;
            } else if reader.is_live() {
                self.tokens(reader)?;
            } else {
                reader.skip_line();
            }
            starts_line = false;
        }
        self.active.pop();
        match reader.conditions.pop() {
            Some(open) => Err(self.error(reader, open.directive, "this condition has no `#endif` in its file")),
            None => Ok(()),
        }
    }

    /// Skips spaces and comments, and tells whether a line ended outside a block comment.
    #[inline]
    fn skip_spacing(&mut self, reader: &mut Reader<'_>, crosses_lines: bool) -> Outcome<bool> {
        let mut has_crossed = false;
        loop {
            reader.skip_while(|byte| byte == b' ');
            match reader.rest() {
                [b'\n' | b'\r', ..] if crosses_lines => {
                    has_crossed = true;
                    reader.at += 1;
                }
                [b'\t', ..] => reader.at += 1,
                [b'/', b'/', ..] => reader.skip_line(),
                [b'/', b'*', ..] => self.skip_block_comment(reader)?,
                _ => return Ok(has_crossed),
            }
        }
    }

    fn skip_block_comment(&mut self, reader: &mut Reader<'_>) -> Outcome<()> {
        let (start, mut depth) = (reader.at, 0);
        while let Some(offset) = memchr2(b'/', b'*', reader.rest()) {
            reader.at += offset;
            let change = match reader.rest() {
                [b'/', b'*', ..] => 1,
                [b'*', b'/', ..] => -1,
                _ => 0,
            };
            depth += change;
            reader.at += if change == 0 { 1 } else { 2 };
            if depth == 0 {
                return Ok(());
            }
        }
        Err(self.error(reader, start..start + 2, "this comment has no end"))
    }

    fn directive(&mut self, reader: &mut Reader<'_>) -> Outcome<()> {
        let start = reader.at;
        reader.at += 1;
        let word = reader.word();
        let directive = start..reader.at;
        if word == "define" && !reader.is_live() {
            reader.skip_line();
            return Ok(());
        }
        match (word, reader.conditions.last_mut()) {
            ("else" | "endif", None) => {
                return Err(self.error(reader, directive, format!("`#{word}` has no `#ifdef`")));
            }
            ("else", Some(open)) if open.has_else => return Err(self.error(reader, directive, "a second `#else`")),
            ("else", Some(open)) => (open.holds, open.has_else) = (!open.holds, true),
            ("endif", _) => _ = reader.conditions.pop(),
            _ => {
                reader.skip_while(|byte| byte == b' ' || byte == b'\t');
                let name = reader.word();
                if !is_macro_name(name) {
                    return Err(self.error(reader, directive, format!("`#{word}` needs the name of a macro")));
                } else if word == "define" {
                    self.macros.insert(name.to_owned());
                } else {
                    let (holds, is_outer_live) = (self.macros.contains(name) == (word == "ifdef"), reader.is_live());
                    reader.conditions.push(Condition { directive, holds, is_outer_live, has_else: false });
                }
            }
        }
        self.skip_spacing(reader, false)?;
        match reader.rest() {
            [] | [b'\n' | b'\r', ..] => Ok(()),
            _ => Err(self.error(reader, reader.at..reader.at + 1, format!("only a comment may follow `#{word}`"))),
        }
    }

    /// Copies tokens up to the next spacing or `include`.
    #[inline]
    fn tokens(&mut self, reader: &mut Reader<'_>) -> Outcome<()> {
        let start = reader.at;
        if let (Some(&last), Some(&next)) = (self.program.text.as_bytes().last(), reader.rest().first())
            && ((is_word_byte(last) || last == b'$' || last == b'!') && is_word_byte(next) || [last, next] == *b"[{")
        {
            self.program.text.push(' ');
        }
        loop {
            let token = reader.at;
            let after_statement = self.after_statement;
            match reader.rest() {
                &[first, ..] if is_word_byte(first) => match reader.word() {
                    "include" => {
                        self.copy(reader, start..token);
                        return self.include(reader, token);
                    }
                    word if after_statement && STATEMENT_WORDS.contains(&word) => {
                        self.program.statement_bounds.push(self.program.text.len() + token - start);
                    }
                    _ => {}
                },
                [] | [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..] => break,
                [b'"', ..] => self.skip_string(reader)?,
                [b'[', b'{', ..] => self.skip_code(reader)?,
                [b'$', ..] => {
                    reader.at += 1;
                    reader.word();
                }
                [b'(' | b'[' | b'{', ..] => {
                    reader.at += 1;
                    self.brackets += 1;
                    if self.brackets > limits::NESTING {
                        return Err(too_deep(self.mark(reader, token..reader.at)));
                    }
                }
                [b')' | b']' | b'}', ..] => {
                    reader.at += 1;
                    self.brackets = self.brackets.saturating_sub(1);
                }
                _ => reader.at += 1,
            }
            self.after_statement = self.brackets == 0 && matches!(reader.text.as_bytes()[token], b';' | b'}');
        }
        self.copy(reader, start..reader.at);
        Ok(())
    }

    fn copy(&mut self, reader: &Reader<'_>, bytes: Range<usize>) {
        let run = Run { output: self.program.text.len() as u32, source: reader.base + bytes.start as u32 };
        if self.sources.runs.last().is_none_or(|last| last.source + (run.output - last.output) != run.source) {
            self.sources.runs.push(run);
        }
        self.program.text.push_str(&reader.text[bytes]);
    }

    fn skip_string(&mut self, reader: &mut Reader<'_>) -> Outcome<()> {
        let start = reader.at;
        reader.at += 1;
        loop {
            reader.skip_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n' | b'\r'));
            match reader.rest() {
                [b'"', ..] => break,
                [b'\\', b'\\' | b'\'' | b'"' | b't' | b'n', ..] => reader.at += 2,
                [b'\\', ..] => {
                    let error = self.error(reader, reader.at..reader.at + 2, "unknown escape in a string");
                    return Err(Box::new(error.help(r#"the escapes are \\, \', \", \t and \n"#)));
                }
                _ => return Err(self.error(reader, start..reader.at, "this string does not end on its line")),
            }
        }
        reader.at += 1;
        Ok(())
    }

    /// As in llvm-tblgen, the character after a `}` cannot itself begin the end, so `}}]` does not end code.
    fn skip_code(&mut self, reader: &mut Reader<'_>) -> Outcome<()> {
        let start = reader.at;
        while let Some(brace) = memchr(b'}', reader.rest()).filter(|brace| brace + 1 < reader.rest().len()) {
            let is_end = reader.rest()[brace + 1] == b']';
            reader.at += brace + 2;
            if is_end {
                return Ok(());
            }
        }
        let error = self.error(reader, start..start + 2, "this code has no end");
        Err(Box::new(error.help("code ends at `}]`, but not at `}}]`: write `} }]`")))
    }

    fn include(&mut self, reader: &mut Reader<'_>, start: usize) -> Outcome<()> {
        let keyword = start..reader.at;
        self.skip_spacing(reader, true)?;
        let quote = reader.at;
        if !reader.rest().starts_with(b"\"") {
            return Err(self.error(reader, keyword, "`include` needs a file name in quotes"));
        }
        self.skip_string(reader)?;
        let name = unescape(&reader.text[quote..reader.at]);
        let whole = start..reader.at;
        let file = match self.opened.get(&*name) {
            Some(&file) => file,
            None => {
                let file = self.find(&name).map_err(|error| error.primary(self.mark(reader, whole.clone()), ""))?;
                *self.opened.entry(name.to_string()).or_insert(file)
            }
        };
        self.includes += 1;
        // Macros are never undefined, so with no new ones the file will do just what it did before.
        let fault = if self.active.contains(&(file, self.macros.len())) {
            let cycle = self.active.iter().map(|&(active, _)| active).skip_while(|&active| active != file);
            let names: Vec<_> = cycle.chain([file]).map(|file| &*self.sources.files[file].name).collect();
            format!("includes go round in a cycle: {}", names.join(" -> "))
        } else if self.active.len() > limits::INCLUDE_DEPTH {
            format!("includes are nested deeper than the limit of {}", limits::INCLUDE_DEPTH)
        } else if self.includes > limits::INCLUDES {
            format!("more includes than the limit of {}", limits::INCLUDES)
        } else {
            return self.read(file);
        };
        Err(self.error(reader, whole, fault))
    }

    fn find(&mut self, name: &str) -> Outcome<usize> {
        let loader = self.loader;
        if let Some((_, text)) = loader.builtins.iter().rfind(|(builtin, _)| builtin == name) {
            return Ok(self.add_file(name.to_owned(), None, (*text).to_owned()));
        }
        for path in [PathBuf::from(name)].into_iter().chain(loader.include_dirs.iter().map(|dir| dir.join(name))) {
            match self.open(&path) {
                Ok(file) => return Ok(file),
                Err(cause) => match cause.kind() {
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {}
                    _ => return Err(Box::new(Diagnostic::error(cannot_read(&path, &cause)))),
                },
            }
        }
        let dirs: String = loader.include_dirs.iter().map(|dir| format!(", `{}`", dir.display())).collect();
        let error = Diagnostic::error(format!("cannot find `{name}` to include"))
            .note(format!("looked in the working directory{dirs}"))
            .suggest(name, loader.builtins.iter().map(|(builtin, _)| &**builtin));
        Err(Box::new(error))
    }
}

fn cannot_read(path: &Path, cause: &io::Error) -> String {
    format!("cannot read `{}`: {cause}", path.display())
}

/// The text of one or more adjoining string literals, whose escapes are known to be valid.
pub(crate) fn unescape(literals: &str) -> Cow<'_, str> {
    let inner = &literals[1..literals.len() - 1];
    if !inner.bytes().any(|byte| byte == b'"' || byte == b'\\') {
        return Cow::Borrowed(inner);
    }
    let mut text = String::with_capacity(inner.len());
    let mut characters = inner.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => {}
            '\\' => text.extend(characters.next().map(|escaped| match escaped {
                't' => '\t',
                'n' => '\n',
                other => other,
            })),
            other => text.push(other),
        }
    }
    Cow::Owned(text)
}
