//! Calling conventions and attributes.

use std::sync::Arc;

use super::lexer::Token;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{Align, AttributeGroupId, CallingConv, FunctionAttrs, FunctionFlags, ParamAttrs, ParamFlags};
use crate::read::attributes::{function_flag, param_flag};

impl<'s> Parser<'_, 's> {
    #[inline]
    pub fn calling_convention(&mut self) -> Result<CallingConv> {
        let word = self.lexer.word();
        // Most calls have a type here, and no convention's name is as short as those.
        if word.len() <= 4 && !word.starts_with(b"cc") {
            return Ok(CallingConv::C);
        }
        let offset = self.lexer.offset();
        let number = match word.strip_prefix(b"cc").and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()) {
            Some(number) => {
                self.lexer.advance();
                number
            }
            None if self.lexer.eat_word("cc") => self.lexer.unsigned()?,
            None => return Ok(self.lexer.eat_keyword(CallingConv::from_keyword).unwrap_or_default()),
        };
        if number < 1024 {
            Ok(CallingConv(number as u16))
        } else {
            Err(Error::at(offset, "no such calling convention"))
        }
    }

    #[inline]
    pub fn param_attrs(&mut self) -> Result<ParamAttrs> {
        let mut attrs = ParamAttrs::default();
        loop {
            match self.lexer.token {
                Token::Word if self.lexer.text() == b"noundef" => self.lexer.advance(),
                Token::Word if let Some(flag) = param_flag(self.lexer.text()) => self.param_attr(flag, &mut attrs)?,
                Token::String => {
                    self.lexer.advance();
                    if self.lexer.eat(Token::Equals) {
                        self.lexer.expect(Token::String)?;
                    }
                }
                _ => return Ok(attrs),
            }
        }
    }

    fn param_attr(&mut self, flag: ParamFlags, attrs: &mut ParamAttrs) -> Result<()> {
        let (word, offset) = (self.lexer.text(), self.lexer.offset());
        self.lexer.advance();
        attrs.flags |= flag;
        match word {
            b"align" => attrs.align = Some(self.attribute_alignment()?),
            b"alignstack" => attrs.stack_align = Some(self.attribute_alignment()?),
            b"byval" => {
                let ty = self.parenthesized(Self::sized_type)?;
                attrs.set_byval_type(self.types(), ty).map_err(|error| error.or_at(offset))?;
            }
            b"sret" | b"byref" | b"elementtype" => attrs.pointee = self.parenthesized(Self::type_or_function)?,
            _ if self.lexer.token == Token::OpenParen => drop(self.lexer.skip_group()?),
            _ => {}
        }
        Ok(())
    }

    /// `8`, `(8)` or `=8`.
    fn attribute_alignment(&mut self) -> Result<Align> {
        if self.lexer.token == Token::OpenParen {
            return self.parenthesized(Self::alignment);
        }
        self.lexer.eat(Token::Equals);
        self.alignment()
    }

    /// Takes a `#0`. As in LLVM, a group that is never defined is empty.
    #[inline]
    pub fn attribute_group(&mut self) -> Option<AttributeGroupId> {
        let id = self.module.outline.attribute_group_ids.get(&(self.lexer.number as u32)).copied();
        self.lexer.advance();
        id
    }

    /// Adds the attributes and attribute groups that come next to `attrs`.
    pub fn function_attrs(&mut self, attrs: &mut FunctionAttrs<'s>) -> Result<()> {
        loop {
            let token = self.lexer.token;
            match token {
                Token::AttributeGroup => {
                    if let Some(group) =
                        self.attribute_group().and_then(|id| self.module.attribute_groups.get(id.index()))
                    {
                        attrs.merge(group);
                    }
                }
                Token::String => {
                    let key = self.lexer.string()?;
                    let value = if self.lexer.eat(Token::Equals) { self.lexer.string()? } else { Default::default() };
                    Arc::make_mut(attrs.strings.get_or_insert_default()).push((key, value));
                }
                _ if self.keyword_function_attr(attrs)? => {}
                _ => return Ok(()),
            }
        }
    }

    /// Takes one attribute that is not a string, if one comes next.
    pub fn keyword_function_attr(&mut self, attrs: &mut FunctionAttrs<'s>) -> Result<bool> {
        let word = self.lexer.word();
        let Some(flag) = self.lexer.eat_keyword(function_flag) else { return Ok(false) };
        attrs.flags |= flag;
        match word {
            b"align" => attrs.align = Some(self.attribute_alignment()?),
            b"alignstack" => attrs.stack_align = Some(self.attribute_alignment()?),
            b"memory" => attrs.flags |= self.memory_effects()?,
            b"uwtable" if self.lexer.eat(Token::OpenParen) => {
                if self.lexer.eat_word("sync") {
                    attrs.flags |= FunctionFlags::UWTABLE_SYNC;
                } else {
                    self.lexer.expect_word("async")?;
                }
                self.lexer.expect(Token::CloseParen)?;
            }
            _ if self.lexer.token == Token::OpenParen => drop(self.lexer.skip_group()?),
            _ => {}
        }
        Ok(true)
    }

    fn memory_effects(&mut self) -> Result<FunctionFlags> {
        let mut flags = FunctionFlags::NO_READS | FunctionFlags::NO_WRITES;
        self.lexer.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            parser.lexer.eat(Token::Label);
            flags &= parser.lexer.expect_keyword("`none`, `read`, `write` or `readwrite`", |word| match word {
                b"none" => Some(FunctionFlags::all()),
                b"read" => Some(FunctionFlags::NO_WRITES),
                b"write" => Some(FunctionFlags::NO_READS),
                b"readwrite" => Some(FunctionFlags::empty()),
                _ => None,
            })?;
            Ok(())
        })?;
        Ok(flags)
    }
}
