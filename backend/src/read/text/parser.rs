//! The state that all parts of the grammar share.

use super::lexer::{Lexer, Token};
use super::locals::Locals;
use crate::error::Result;
use crate::ir::{Align, Body, GlobalId, MAX_NESTING, Module, Types};

/// Parses one definition. Outside functions, `body` is only a place for constants and new types.
pub struct Parser<'a, 's> {
    pub lexer: Lexer<'s>,
    pub module: &'a Module<'s>,
    pub body: &'a mut Body,
    pub locals: &'a mut Locals,
    /// How deep in a type or a constant the parser is. Only at 0 may an operand be a local value.
    pub depth: u32,
    /// Mentions of symbols that are not read yet: the symbol, the address space that it must have, and the offset.
    pub early_mentions: Vec<(GlobalId, u32, u32)>,
}

impl<'a, 's> Parser<'a, 's> {
    pub fn new(lexer: Lexer<'s>, module: &'a Module<'s>, body: &'a mut Body, locals: &'a mut Locals) -> Self {
        Self { lexer, module, body, locals, depth: 0, early_mentions: Vec::new() }
    }

    #[inline]
    pub fn types(&self) -> Types<'_> {
        self.body.types(self.module)
    }

    /// Every recursion of the parser passes through here.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return Err(self
                .lexer
                .error(format!("this nests deeper than the limit of {MAX_NESTING}, or contains itself")));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Parses `item, item, ...` up to and including `close`.
    #[inline]
    pub fn list(&mut self, close: Token, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.lexer.token != close {
            loop {
                item(self)?;
                if !self.lexer.eat(Token::Comma) {
                    break;
                }
            }
        }
        self.lexer.expect(close)
    }

    pub fn parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.lexer.expect(Token::OpenParen)?;
        let result = parse(self)?;
        self.lexer.expect(Token::CloseParen)?;
        Ok(result)
    }

    /// Takes a comma, and tells whether an operand follows it rather than a metadata attachment.
    #[inline]
    pub fn more_operands(&mut self) -> bool {
        self.lexer.eat(Token::Comma) && self.lexer.token != Token::MetadataName
    }

    #[inline]
    pub fn alignment(&mut self) -> Result<Align> {
        match Align::from_bytes(self.lexer.number) {
            Some(align) => self.lexer.unsigned().map(|_| align),
            None => Err(self.lexer.expected("an alignment that is a power of two, up to 2^32")),
        }
    }

    /// The symbol that the current `@name` token names.
    #[inline]
    pub fn lookup_symbol(&self) -> Result<GlobalId> {
        if self.lexer.token != Token::Global {
            return Err(self.lexer.expected_token(Token::Global));
        }
        let id = self.module.outline.symbol_ids.get(&self.lexer.name());
        id.copied().ok_or_else(|| self.lexer.complain("is not defined"))
    }
}
