//! Source text as tokens, with its comments and directives, for tools that work on the text as it is written.

use std::ops::Range;

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, keyword or number, with any `$` or `!` before it.
    Word,
    /// A string, with its quotes.
    String,
    /// A `[{ }]` block.
    Code,
    /// Either kind of comment.
    Comment,
    /// A whole line for the preprocessor.
    Directive,
    /// One character.
    Punctuation,
    /// A string, block or comment that does not end.
    Unfinished,
}

/// A piece of source text other than white space.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// Its text.
    pub text: &'a str,
    /// Where that is.
    pub bytes: Range<usize>,
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Comments nest.
fn comment_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        let change = match text.get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        (depth, at) = (depth + change, at + if change == 0 { 1 } else { 2 });
        if depth == 0 {
            return Some(at);
        }
    }
}

fn string_length(line: &str) -> Option<usize> {
    let mut is_escaped = false;
    let is_end = |byte: u8| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end || byte == b'\n'
    };
    line.bytes().skip(1).position(is_end).map(|at| at + 2).filter(|&end| line[..end].ends_with('"'))
}

/// Any text has tokens, whether it is TableGen or not.
pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = source[end..].trim_start();
        let (start, first) = (source.len() - rest.len(), rest.chars().next()?);
        let starts_line = end == 0 || source[end..start].contains('\n');
        let line = || rest.lines().next().unwrap_or(rest).trim_end().len();
        let word = |from: usize| rest[from..].find(|it| !is_word(it)).map_or(rest.len(), |length| from + length);
        let (kind, length) = match first {
            '/' if rest.starts_with("//") => (TokenKind::Comment, Some(line())),
            '/' if rest.starts_with("/*") => (TokenKind::Comment, comment_length(rest.as_bytes())),
            '[' if rest.starts_with("[{") => (TokenKind::Code, rest[2..].find("}]").map(|at| at + 4)),
            '"' => (TokenKind::String, string_length(rest)),
            '#' if starts_line && matches!(&rest[1..word(1)], "ifdef" | "ifndef" | "else" | "endif" | "define") => {
                (TokenKind::Directive, Some(line()))
            }
            _ if is_word(first) || matches!(first, '$' | '!') => (TokenKind::Word, Some(word(1))),
            _ => (TokenKind::Punctuation, Some(first.len_utf8())),
        };
        let (kind, length) = match length {
            Some(length) => (kind, length),
            None => (TokenKind::Unfinished, if first == '"' { line() } else { rest.len() }),
        };
        end = start + length;
        Some(Token { kind, text: &rest[..length], bytes: start..end })
    })
}
