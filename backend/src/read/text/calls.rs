//! `call`, `invoke` and `callbr`.

use smallvec::SmallVec;

use super::instructions::Parsed;
use super::lexer::Token;
use super::parser::Parser;
use super::types::ParamTypes;
use crate::error::{Error, Result};
use crate::ir::{
    Arg, AsmId, Bundle, Call, CallId, Callee, CallingConv, Flags, FunctionAttrs, FunctionFlags, InlineAsm, InstKind,
    List, ParamAttrs, TailKind, Type, Value,
};

/// What stands between the opcode and the callee.
pub struct CallHead {
    flags: Flags,
    convention: CallingConv,
    result_attrs: ParamAttrs,
    pub address_space: u32,
    pub result: Type,
    /// Present if the call spells out the function type.
    pub params: Option<ParamTypes>,
}

impl Parser<'_, '_> {
    pub fn call(&mut self, tail: TailKind, flags: &mut Flags) -> Parsed {
        self.call_site(tail, flags).map(|(call, ty)| (InstKind::Call { call }, ty))
    }

    pub fn tail_call(&mut self, tail: TailKind, flags: &mut Flags) -> Parsed {
        self.lexer.expect_word("call")?;
        self.call(tail, flags)
    }

    pub fn invoke(&mut self, flags: &mut Flags) -> Parsed {
        let (call, ty) = self.call_site(TailKind::None, flags)?;
        self.lexer.expect_word("to")?;
        let normal = self.label()?;
        self.lexer.expect_word("unwind")?;
        Ok((InstKind::Invoke { call, normal, unwind: self.label()? }, ty))
    }

    pub fn call_branch(&mut self, flags: &mut Flags) -> Parsed {
        let (call, ty) = self.call_site(TailKind::None, flags)?;
        self.lexer.expect_word("to")?;
        Ok((InstKind::CallBr { call, fallthrough: self.label()?, targets: self.label_list()? }, ty))
    }

    #[inline]
    pub fn call_head(&mut self) -> Result<CallHead> {
        Ok(CallHead {
            flags: self.flags(Flags::FAST),
            convention: self.calling_convention()?,
            result_attrs: self.param_attrs()?,
            address_space: self.address_space()?.unwrap_or(self.module.data_layout.program_address_space),
            result: self.result_type()?,
            params: if self.lexer.token == Token::OpenParen { Some(self.param_types()?) } else { None },
        })
    }

    fn call_site(&mut self, tail: TailKind, flags: &mut Flags) -> Result<(CallId, Type)> {
        let head = self.call_head()?;
        *flags = head.flags;
        let offset = self.lexer.offset();
        let callee = self.callee(head.address_space)?;
        let args = self.call_arguments(tail)?;
        let mut call = Call {
            callee,
            convention: head.convention,
            tail,
            variadic: false,
            fixed_args: args.len() as u32,
            args,
            result_attrs: head.result_attrs,
            flags: FunctionFlags::empty(),
            attribute_group: None,
            bundles: List::EMPTY,
        };
        if let Some(params) = &head.params {
            let (fixed, found) = (params.types.len(), args.len());
            if found < fixed || found > fixed && !params.variadic {
                return Err(Error::at(
                    offset,
                    format!("the function type takes {fixed} arguments, but the call has {found}"),
                ));
            }
            for (arg, &ty) in self.body[args].iter().zip(&params.types) {
                self.require_type(offset, self.body.type_of(arg.value), ty)?;
            }
            (call.variadic, call.fixed_args) = (params.variadic, fixed as u32);
        }
        self.call_attrs(&mut call)?;
        if self.lexer.eat(Token::OpenBracket) {
            call.bundles = self.bundles()?;
        }
        let call = self.body.push_call(self.module, call, head.result).map_err(|error| error.or_at(offset))?;
        Ok((call, head.result))
    }

    fn callee(&mut self, address_space: u32) -> Result<Callee> {
        if self.lexer.token == Token::Global {
            let symbol = self.lookup_symbol()?;
            self.lexer.advance();
            return Ok(Callee::Direct(symbol));
        }
        if !self.lexer.eat_word("asm") {
            let value = self.value(Type::pointer(address_space))?;
            return Ok(self.body.callee(value));
        }
        let asm = InlineAsm {
            side_effects: self.lexer.eat_word("sideeffect"),
            align_stack: self.lexer.eat_word("alignstack"),
            intel_dialect: self.lexer.eat_word("inteldialect"),
            unwinds: self.lexer.eat_word("unwind"),
            template: self.pooled_string()?,
            constraints: self.lexer.expect(Token::Comma).and_then(|()| self.pooled_string())?,
        };
        self.body.asms.push(asm);
        Ok(Callee::Asm(AsmId::from_u32(self.body.asms.len() as u32 - 1)))
    }

    fn pooled_string(&mut self) -> Result<List<u8>> {
        Ok(List::append(&mut self.body.bytes, self.lexer.string()?.iter().copied()))
    }

    fn call_arguments(&mut self, tail: TailKind) -> Result<List<Arg>> {
        let start = self.body.args.len();
        self.lexer.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            // A `musttail` call of a variadic function passes on the caller's own variadic arguments.
            if tail == TailKind::MustTail && parser.ellipsis()? {
                return Ok(());
            }
            let (ty, attrs) = (parser.ty()?, parser.param_attrs()?);
            let value = if ty == Type::METADATA { parser.metadata_argument()? } else { parser.value(ty)? };
            parser.body.args.push(Arg { value, attrs });
            Ok(())
        })?;
        Ok(List::since(start, &self.body.args))
    }

    /// Refers to a group where a function would share its strings, whose reference count all threads would contend for.
    fn call_attrs(&mut self, call: &mut Call) -> Result<()> {
        let mut attrs = FunctionAttrs::default();
        loop {
            let token = self.lexer.token;
            match token {
                Token::AttributeGroup => {
                    call.attribute_group = self.attribute_group();
                    call.flags |= call.attribute_group.map_or(FunctionFlags::empty(), |group| self.module[group].flags);
                }
                Token::String => self.function_attrs(&mut attrs)?,
                Token::Word if self.keyword_function_attr(&mut attrs)? => {}
                _ => break,
            }
        }
        call.flags |= attrs.flags;
        Ok(())
    }

    fn bundles(&mut self) -> Result<List<Bundle>> {
        let start = self.body.bundles.len();
        self.list(Token::CloseBracket, |parser| {
            let tag = parser.pooled_string()?;
            let mut operands = SmallVec::<[Value; 8]>::new();
            parser.lexer.expect(Token::OpenParen)?;
            parser.list(Token::CloseParen, |parser| {
                let ty = parser.ty()?;
                operands.push(if ty == Type::METADATA { parser.metadata_argument()? } else { parser.value(ty)? });
                Ok(())
            })?;
            let operands = List::append(&mut parser.body.value_lists, operands);
            parser.body.bundles.push(Bundle { tag, operands });
            Ok(())
        })?;
        Ok(List::since(start, &self.body.bundles))
    }
}
