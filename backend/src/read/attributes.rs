//! Calling conventions and attributes. Attributes that only optimisers use are recognised and dropped.

use std::sync::Arc;

use super::lexer::Token;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{Align, AttributeGroupId, CallingConv, FunctionAttrs, FunctionFlags, ParamAttrs, ParamFlags};

#[rustfmt::skip]
fn param_flag(word: &[u8]) -> Option<ParamFlags> {
    Some(match word {
        b"noundef" | b"nonnull" | b"noalias" | b"nocapture" | b"nofree" | b"readnone" | b"readonly" | b"writeonly"
        | b"writable" | b"allocalign" | b"allocptr" | b"dead_on_unwind" | b"dead_on_return" | b"captures"
        | b"dereferenceable" | b"dereferenceable_or_null" | b"initializes" | b"nofpclass" | b"range"
        | b"align" | b"alignstack" | b"elementtype" => ParamFlags::empty(),
        b"zeroext" => ParamFlags::ZEROEXT,
        b"signext" => ParamFlags::SIGNEXT,
        b"inreg" => ParamFlags::INREG,
        b"sret" => ParamFlags::SRET,
        b"nest" => ParamFlags::NEST,
        b"byval" => ParamFlags::BYVAL,
        b"byref" => ParamFlags::BYREF,
        b"returned" => ParamFlags::RETURNED,
        b"noext" => ParamFlags::NOEXT,
        b"swiftself" => ParamFlags::SWIFTSELF,
        b"swiftasync" => ParamFlags::SWIFTASYNC,
        b"swifterror" => ParamFlags::SWIFTERROR,
        b"inalloca" => ParamFlags::INALLOCA,
        b"preallocated" => ParamFlags::PREALLOCATED,
        b"immarg" => ParamFlags::IMMARG,
        _ => return None,
    })
}

#[rustfmt::skip]
fn function_flag(word: &[u8]) -> Option<FunctionFlags> {
    Some(match word {
        b"align" | b"alignstack" | b"memory" | b"allockind" | b"allocsize" | b"alwaysinline" | b"argmemonly"
        | b"coro_elide_safe" | b"coro_only_destroy_when_complete" | b"disable_sanitizer_instrumentation"
        | b"hybrid_patchable" | b"inaccessiblemem_or_argmemonly" | b"inaccessiblememonly" | b"inlinehint"
        | b"jumptable" | b"mustprogress" | b"nocallback" | b"nocreateundeforpoison" | b"nodivergencesource"
        | b"nofree" | b"noinline" | b"nooutline" | b"noprofile" | b"norecurse" | b"nosanitize_bounds"
        | b"nosanitize_coverage" | b"nosync" | b"optdebug" | b"optforfuzzing" | b"preallocated"
        | b"presplitcoroutine" | b"sanitize_address" | b"sanitize_alloc_token" | b"sanitize_hwaddress"
        | b"sanitize_memory" | b"sanitize_memtag" | b"sanitize_numerical_stability" | b"sanitize_realtime"
        | b"sanitize_realtime_blocking" | b"sanitize_thread" | b"sanitize_type" | b"skipprofile" | b"speculatable"
        | b"vscale_range" => FunctionFlags::empty(),
        b"noreturn" => FunctionFlags::NORETURN,
        b"nounwind" => FunctionFlags::NOUNWIND,
        b"returns_twice" => FunctionFlags::RETURNS_TWICE,
        b"cold" => FunctionFlags::COLD,
        b"hot" => FunctionFlags::HOT,
        b"optnone" => FunctionFlags::OPTNONE,
        b"optsize" => FunctionFlags::OPTSIZE,
        b"minsize" => FunctionFlags::MINSIZE,
        b"naked" => FunctionFlags::NAKED,
        b"noredzone" => FunctionFlags::NOREDZONE,
        b"uwtable" => FunctionFlags::UWTABLE,
        b"ssp" => FunctionFlags::SSP,
        b"sspstrong" => FunctionFlags::SSPSTRONG,
        b"sspreq" => FunctionFlags::SSPREQ,
        b"strictfp" => FunctionFlags::STRICTFP,
        b"nobuiltin" => FunctionFlags::NOBUILTIN,
        b"builtin" => FunctionFlags::BUILTIN,
        b"noimplicitfloat" => FunctionFlags::NOIMPLICITFLOAT,
        b"nonlazybind" => FunctionFlags::NONLAZYBIND,
        b"nocf_check" => FunctionFlags::NOCF_CHECK,
        b"convergent" => FunctionFlags::CONVERGENT,
        b"noduplicate" => FunctionFlags::NODUPLICATE,
        b"nomerge" => FunctionFlags::NOMERGE,
        b"willreturn" => FunctionFlags::WILLRETURN,
        b"safestack" => FunctionFlags::SAFESTACK,
        b"shadowcallstack" => FunctionFlags::SHADOWCALLSTACK,
        b"speculative_load_hardening" => FunctionFlags::SPECULATIVE_LOAD_HARDENING,
        b"fn_ret_thunk_extern" => FunctionFlags::FN_RET_THUNK_EXTERN,
        b"null_pointer_is_valid" => FunctionFlags::NULL_POINTER_IS_VALID,
        b"readnone" => FunctionFlags::NO_READS | FunctionFlags::NO_WRITES,
        b"readonly" => FunctionFlags::NO_WRITES,
        b"writeonly" => FunctionFlags::NO_READS,
        _ => return None,
    })
}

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
                attrs.pointee = self.parenthesized(Self::sized_type)?;
                let size = i32::try_from(self.types().size(attrs.pointee));
                attrs.byval_size = size.map_err(|_| Error::at(offset, "`byval` is over the limit of 2 GiB"))? as u32;
            }
            b"sret" | b"byref" | b"elementtype" => attrs.pointee = self.parenthesized(Self::type_or_function)?,
            _ if self.lexer.token == Token::OpenParen => drop(self.lexer.skip_group()?),
            _ => {}
        }
        Ok(())
    }

    /// Gives `byval` the alignment of its type if it states none.
    #[inline]
    pub fn complete_byval(&self, attrs: &mut ParamAttrs) {
        if attrs.flags.contains(ParamFlags::BYVAL) {
            attrs.align.get_or_insert_with(|| self.types().align(attrs.pointee));
        }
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
