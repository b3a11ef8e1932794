//! Splits the source into tokens, one at a time and without allocating.
//!
//! Lexing never fails: a bad character is a token that no rule of the grammar accepts.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use memchr::{memchr, memchr3, memmem, memrchr2};

use crate::error::{Error, Result};
use crate::ir::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    End,
    Invalid,
    /// A keyword, or `...`.
    Word,
    /// Decimal digits after an optional minus.
    Integer,
    /// Any other number.
    Float,
    String,
    /// `name:`
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `$name`
    Comdat,
    /// `!name`
    MetadataName,
    /// `!7`
    MetadataNumber,
    /// `#7`
    AttributeGroup,
    /// `#dbg_value`
    Record,
    /// `^7`
    Summary,
    Exclaim,
    Comma,
    Equals,
    Star,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Less,
    Greater,
}

/// How the name in a token is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spelling {
    Number,
    Bare,
    Quoted,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name<'s> {
    Number(u32),
    Text(Text<'s>),
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => excerpt(text).fmt(f),
        }
    }
}

/// The start of some source text, fit for a one-line message.
fn excerpt(text: &[u8]) -> String {
    const LIMIT: usize = 100;
    let mut shown = String::new();
    for character in String::from_utf8_lossy(&text[..text.len().min(LIMIT)]).chars() {
        if character.is_control() { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown + if text.len() > LIMIT { "..." } else { "" }
}

static IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub struct Lexer<'s> {
    /// The source up to the end of the part being read, so that offsets count from the start of the file.
    source: &'s [u8],
    pub token: Token,
    spelling: Spelling,
    start: usize,
    end: usize,
    /// The value of an integer modulo 2^64, or the number in a name.
    pub number: u64,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s [u8], range: Range<u32>) -> Self {
        let (source, start) = (&source[..range.end as usize], range.start as usize);
        let mut lexer = Self { source, token: Token::End, spelling: Spelling::Bare, start, end: start, number: 0 };
        lexer.advance();
        lexer
    }

    /// Reads from `offset` to the end of the file.
    pub fn at(source: &'s [u8], offset: u32) -> Self {
        Self::new(source, offset..source.len() as u32)
    }

    #[inline]
    pub fn offset(&self) -> u32 {
        self.start as u32
    }

    #[inline]
    pub fn text(&self) -> &'s [u8] {
        &self.source[self.start..self.end]
    }

    /// The current keyword; empty for any other token.
    #[inline]
    pub fn word(&self) -> &'s [u8] {
        if self.token == Token::Word { self.text() } else { b"" }
    }

    /// The number of a token such as `%7` or `7:`.
    #[inline]
    pub fn name_number(&self) -> Option<u32> {
        (self.spelling == Spelling::Number).then_some(self.number as u32)
    }

    /// The name in a label or after a sigil.
    #[inline]
    pub fn name(&self) -> Name<'s> {
        let text = self.text();
        let text = if self.token == Token::Label { &text[..text.len() - 1] } else { &text[1..] };
        match self.spelling {
            Spelling::Number => Name::Number(self.number as u32),
            Spelling::Bare => Name::Text(Cow::Borrowed(text)),
            Spelling::Quoted => Name::Text(unquote(text)),
        }
    }

    pub fn peek(&self) -> Token {
        let mut ahead = self.clone();
        ahead.advance();
        ahead.token
    }

    #[inline]
    fn byte(&self, index: usize) -> u8 {
        self.source.get(index).copied().unwrap_or(0)
    }

    #[inline]
    fn name_end(&self, mut index: usize) -> usize {
        while let Some(&byte) = self.source.get(index)
            && IS_NAME_BYTE[usize::from(byte)]
        {
            index += 1;
        }
        index
    }

    #[inline]
    fn digits(&self, mut index: usize) -> (u64, usize) {
        let mut number = 0u64;
        while let Some(&byte) = self.source.get(index)
            && byte.is_ascii_digit()
        {
            number = number.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
            index += 1;
        }
        (number, index)
    }

    #[inline]
    fn finish(&mut self, token: Token, end: usize) {
        (self.token, self.end) = (token, end);
    }

    /// Moves to the next token. Rare cases are tail calls, which keeps this function free of saved registers.
    pub fn advance(&mut self) {
        let mut index = self.end;
        let byte = loop {
            match self.source.get(index) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => index += 1,
                Some(&byte) => break byte,
                None => {
                    self.start = index;
                    return self.finish(Token::End, index);
                }
            }
        };
        self.start = index;
        let next = index + 1;
        if byte.is_ascii_lowercase() {
            return self.lex_word(next);
        }
        match byte {
            b',' => self.finish(Token::Comma, next),
            b'%' => self.lex_name(Token::Local),
            b'@' => self.lex_name(Token::Global),
            b'=' => self.finish(Token::Equals, next),
            b'(' => self.finish(Token::OpenParen, next),
            b')' => self.finish(Token::CloseParen, next),
            b'[' => self.finish(Token::OpenBracket, next),
            b']' => self.finish(Token::CloseBracket, next),
            b'{' => self.finish(Token::OpenBrace, next),
            b'}' => self.finish(Token::CloseBrace, next),
            b'<' => self.finish(Token::Less, next),
            b'>' => self.finish(Token::Greater, next),
            b'0'..=b'9' => self.lex_number(index),
            b'!' => self.lex_metadata(),
            _ => self.lex_rare(byte),
        }
    }

    #[inline]
    fn lex_word(&mut self, from: usize) {
        let end = self.name_end(from);
        if self.byte(end) == b':' {
            self.spelling = Spelling::Bare;
            self.finish(Token::Label, end + 1);
        } else {
            self.finish(Token::Word, end);
        }
    }

    #[inline]
    fn lex_name(&mut self, token: Token) {
        let from = self.start + 1;
        let (number, end) = self.digits(from);
        if end > from {
            return self.finish_numbered(token, number, end);
        }
        self.spelling = Spelling::Bare;
        match self.name_end(from) {
            end if end > from => self.finish(token, end),
            _ => self.lex_quoted(token, from),
        }
    }

    #[inline]
    fn finish_numbered(&mut self, token: Token, number: u64, end: usize) {
        (self.number, self.spelling) = (number, Spelling::Number);
        let fits = end - self.start < 20 && number < u64::from(u32::MAX);
        self.finish(if fits { token } else { Token::Invalid }, end);
    }

    #[inline]
    fn lex_metadata(&mut self) {
        match self.byte(self.start + 1) {
            b'0'..=b'9' => self.lex_name(Token::MetadataNumber),
            byte if IS_NAME_BYTE[usize::from(byte)] || byte == b'\\' => {
                let mut end = self.name_end(self.start + 1);
                while self.byte(end) == b'\\' {
                    end = self.name_end(end + 1);
                }
                self.finish(Token::MetadataName, end);
            }
            _ => self.finish(Token::Exclaim, self.start + 1),
        }
    }

    #[inline]
    fn lex_number(&mut self, from: usize) {
        let (number, end) = self.digits(from);
        let next = self.byte(end);
        self.number = number;
        if IS_NAME_BYTE[usize::from(next)] || next == b':' {
            return self.lex_float_or_label(end);
        }
        self.finish(Token::Integer, end);
    }

    #[inline(never)]
    fn lex_float_or_label(&mut self, digits_end: usize) {
        let end = self.name_end(digits_end);
        match self.byte(end) {
            b':' if end == digits_end && self.byte(self.start) != b'-' => {
                self.finish_numbered(Token::Label, self.number, end + 1);
            }
            b':' => self.lex_word(end),
            b'+' if matches!(self.byte(end - 1), b'e' | b'E') => self.finish(Token::Float, self.name_end(end + 1)),
            _ => self.finish(Token::Float, end),
        }
    }

    #[inline(never)]
    fn lex_quoted(&mut self, token: Token, quote: usize) {
        if self.byte(quote) != b'"' {
            return self.finish(Token::Invalid, quote);
        }
        self.spelling = Spelling::Quoted;
        match memchr(b'"', &self.source[quote + 1..]).map(|length| quote + length + 2) {
            Some(end) if token == Token::String && self.byte(end) == b':' => self.finish(Token::Label, end + 1),
            Some(end) => self.finish(token, end),
            None => self.finish(Token::Invalid, self.source.len()),
        }
    }

    #[inline(never)]
    fn lex_rare(&mut self, byte: u8) {
        let (start, next) = (self.start, self.byte(self.start + 1));
        match byte {
            b';' | b'/' => self.skip_comments(),
            b'"' => self.lex_quoted(Token::String, start),
            b'*' => self.finish(Token::Star, start + 1),
            b'#' if next.is_ascii_digit() => self.lex_name(Token::AttributeGroup),
            b'#' => self.lex_name(Token::Record),
            b'^' => self.lex_name(Token::Summary),
            b'$' if self.byte(self.name_end(start)) != b':' => self.lex_name(Token::Comdat),
            b'-' if next.is_ascii_digit() => {
                self.lex_number(start + 1);
                self.number = self.number.wrapping_neg();
            }
            b'+' if next.is_ascii_digit() => self.lex_float_or_label(start + 1),
            _ if IS_NAME_BYTE[usize::from(byte)] => self.lex_word(start + 1),
            0xef if self.source[start..].starts_with("\u{feff}".as_bytes()) => self.skip_comments(),
            _ => {
                let continuation = self.source[start + 1..].iter().take_while(|&&byte| byte & 0xc0 == 0x80);
                self.finish(Token::Invalid, start + 1 + continuation.take(3).count());
            }
        }
    }

    /// Skips a whole run of comments and byte order marks, so that `advance` is entered again just once.
    fn skip_comments(&mut self) {
        let mut rest = &self.source[self.start..];
        loop {
            rest = match rest {
                [b' ' | b'\n' | b'\t' | b'\r', after @ ..] | [0xef, 0xbb, 0xbf, after @ ..] => after,
                [b';', ..] => &rest[line_length(rest)..],
                [b'/', b'*', after @ ..] if let Some(length) = memmem::find(after, b"*/") => &after[length + 2..],
                _ => break,
            };
        }
        self.end = self.source.len() - rest.len();
        if rest.starts_with(b"/") {
            self.start = self.end;
            return self.finish(Token::Invalid, if rest.starts_with(b"/*") { self.source.len() } else { self.end + 1 });
        }
        self.advance();
    }

    /// Skips from an opening bracket to the token after its partner, and returns where the partner ends.
    pub fn skip_group(&mut self) -> Result<u32> {
        let (open, close, closing_token) = match self.token {
            Token::OpenParen => (b'(', b')', Token::CloseParen),
            Token::OpenBracket => (b'[', b']', Token::CloseBracket),
            Token::OpenBrace => (b'{', b'}', Token::CloseBrace),
            _ => return Err(self.expected("`(`")),
        };
        if let Some(end) = self.search_group_end(open, close) {
            self.end = end;
        } else {
            let (opening_token, start, mut depth) = (self.token, self.offset(), 1);
            while depth > 0 {
                self.advance();
                match self.token {
                    Token::End => {
                        let message = format!("this `{}` is never closed; is the file cut short?", char::from(open));
                        return Err(Error::at(start, message));
                    }
                    token if token == opening_token => depth += 1,
                    token if token == closing_token => depth -= 1,
                    _ => {}
                }
            }
        }
        let end = self.end as u32;
        self.advance();
        Ok(end)
    }

    /// Finds the end of a group without lexing. Gives up at a slash, which may begin a block comment.
    fn search_group_end(&self, open: u8, close: u8) -> Option<usize> {
        let (mut rest, mut depth) = (&self.source[self.end..], 1);
        while depth > 0 {
            let (gap, hit) = rest.split_at(memchr3(open, close, b'"', rest)?);
            if memchr(b'/', gap).is_some() {
                return None;
            }
            let in_comment = memrchr2(b';', b'\n', gap)
                .is_some_and(|index| gap[index] == b';' && line_length(&gap[index..]) == gap.len() - index);
            rest = &hit[1..];
            match hit[0] {
                _ if in_comment => rest = &rest[line_length(rest)..],
                b'"' => rest = &rest[memchr(b'"', rest)? + 1..],
                byte if byte == open => depth += 1,
                _ => depth -= 1,
            }
        }
        Some(self.source.len() - rest.len())
    }

    /// Skips one token, or a whole group.
    pub fn skip(&mut self) -> Result<()> {
        match self.token {
            Token::OpenParen | Token::OpenBracket | Token::OpenBrace => drop(self.skip_group()?),
            _ => self.advance(),
        }
        Ok(())
    }

    #[inline]
    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word.as_bytes();
        if found {
            self.advance();
        }
        found
    }

    /// Takes the current keyword if `lookup` knows it.
    #[inline(always)]
    pub fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let found = if self.token == Token::Word { lookup(self.text())? } else { return None };
        self.advance();
        Some(found)
    }

    #[inline]
    pub fn expect_keyword<T>(&mut self, what: &str, lookup: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        self.eat_keyword(lookup).ok_or_else(|| self.expected(what))
    }

    #[inline]
    pub fn expect(&mut self, token: Token) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub fn expect_name(&mut self, token: Token) -> Result<Name<'s>> {
        if self.token != token {
            return Err(self.expected_token(token));
        }
        let name = self.name();
        self.advance();
        Ok(name)
    }

    pub fn string(&mut self) -> Result<Text<'s>> {
        let text = self.text();
        self.expect(Token::String)?;
        Ok(unquote(text))
    }

    /// An integer that is not negative.
    #[inline]
    pub fn unsigned(&mut self) -> Result<u64> {
        let (text, number) = (self.text(), self.number);
        let fits = || text.len() < 20 || str::from_utf8(text).is_ok_and(|text| text.parse::<u64>().is_ok());
        if self.token != Token::Integer || text[0] == b'-' || !fits() {
            return Err(self.expected("an unsigned 64-bit number"));
        }
        self.advance();
        Ok(number)
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.offset(), message)
    }

    /// An error that quotes the current token and goes on with `complaint`.
    #[cold]
    pub fn complain(&self, complaint: impl fmt::Display) -> Error {
        self.error(format!("`{}` {complaint}", excerpt(self.text())))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        match (self.token, self.text()) {
            (Token::End, _) => {
                let last = self.source.trim_ascii_end().len() as u32;
                Error::at(last, format!("expected {what}, but the definition ends here; is it cut short?"))
            }
            (Token::Invalid, [b'"', ..] | [_, b'"', ..]) => self.error("this string is never closed"),
            (Token::Invalid, [b'/', b'*', ..]) => self.error("this comment is never closed"),
            (_, text) => self.error(format!("expected {what}, found `{}`", excerpt(text))),
        }
    }

    #[cold]
    pub fn expected_token(&self, token: Token) -> Error {
        self.expected(match token {
            Token::String => "a string",
            Token::Local => "a name such as `%x`",
            Token::Global => "a name such as `@x`",
            Token::Comdat => "a name such as `$x`",
            Token::AttributeGroup => "a number such as `#0`",
            Token::Exclaim => "`!`",
            Token::Comma => "`,`",
            Token::Equals => "`=`",
            Token::OpenParen => "`(`",
            Token::CloseParen => "`)`",
            Token::OpenBracket => "`[`",
            Token::CloseBracket => "`]`",
            Token::OpenBrace => "`{`",
            Token::CloseBrace => "`}`",
            Token::Less => "`<`",
            Token::Greater => "`>`",
            _ => "the end of the definition",
        })
    }
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Removes the quotes, and replaces `\\` and `\XX`. Any other backslash stands for itself.
fn unquote(quoted: &[u8]) -> Text<'_> {
    let mut rest = &quoted[1..quoted.len() - 1];
    if memchr(b'\\', rest).is_none() {
        return Cow::Borrowed(rest);
    }
    let hex = |digit: u8| char::from(digit).to_digit(16);
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (hex(high), hex(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
