//! The error that every phase returns.

use std::fmt;

/// Why a module can't be compiled. One word wide, so that a `Result` stays in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    offset: Option<u32>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A place in the source. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Error {
    /// An error that belongs to no place in the source.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), offset: None }))
    }

    /// An error at a byte offset of the source.
    #[cold]
    pub fn at(offset: u32, message: impl Into<String>) -> Self {
        Self::new(message).or_at(offset)
    }

    /// Gives the error a place, unless it has one.
    #[cold]
    pub fn or_at(mut self, offset: u32) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn offset(&self) -> Option<u32> {
        self.0.offset
    }

    pub fn position(&self, source: &[u8]) -> Option<Position> {
        let before = &source[..source.len().min(self.offset()? as usize)];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let text = String::from_utf8_lossy(&before[line_start..]);
        let column = text.trim_start_matches('\u{feff}').chars().count() + 1;
        Some(Position { line: memchr::memchr_iter(b'\n', before).count() + 1, column })
    }

    /// `file:line:column: message`, or `file: message` for an error without a place.
    pub fn render(&self, file: &str, source: &[u8]) -> String {
        match self.position(source) {
            Some(Position { line, column }) => format!("{file}:{line}:{column}: {self}"),
            None => format!("{file}: {self}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renders_line_and_column() {
        let source = "\u{feff}ab\r\né x".as_bytes();
        assert_eq!(Error::at(4, "bad").render("f.ll", source), "f.ll:1:2: bad");
        assert_eq!(Error::at(10, "bad").or_at(0).render("f.ll", source), "f.ll:2:3: bad");
        assert_eq!(Error::at(99, "bad").render("f.ll", source), "f.ll:2:4: bad");
        assert_eq!(Error::new("bad").render("f.ll", source), "f.ll: bad");
    }
}
