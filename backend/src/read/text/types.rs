//! Types.

use smallvec::SmallVec;

use super::lexer::{Lexer, Token};
use super::outline::NamedType;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{AggregateKey, FloatKind, MAX_ADDRESS_SPACE, MAX_INT_BITS, Type};

/// The parameters of a function type.
#[derive(Default)]
pub struct ParamTypes {
    pub types: SmallVec<[Type; 8]>,
    pub variadic: bool,
}

impl Parser<'_, '_> {
    /// Any type but a function type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let ty = self.result_type()?;
        if self.lexer.token == Token::OpenParen {
            return Err(self.misplaced_function_type());
        }
        Ok(ty)
    }

    #[cold]
    fn misplaced_function_type(&mut self) -> Error {
        let offset = self.lexer.offset();
        self.param_types().err().unwrap_or_else(|| Error::at(offset, "a function type is not allowed here"))
    }

    pub fn sized_type(&mut self) -> Result<Type> {
        let offset = self.lexer.offset();
        self.ty()?.checked_sized().map_err(|error| error.or_at(offset))
    }

    /// Any type, with a function type read as opaque.
    pub fn type_or_function(&mut self) -> Result<Type> {
        let ty = self.result_type()?;
        if self.lexer.token == Token::OpenParen { self.param_types().map(|_| Type::OPAQUE) } else { Ok(ty) }
    }

    /// A type that the parameters of a function type may follow.
    #[inline]
    pub fn result_type(&mut self) -> Result<Type> {
        let ty = match self.lexer.word() {
            b"ptr" => {
                self.lexer.advance();
                let ty = Type::pointer(self.address_space()?.unwrap_or(0));
                return self.refuse_typed_pointer().map(|()| ty);
            }
            b"i32" => Type::I32,
            b"i64" => Type::I64,
            b"i8" => Type::I8,
            b"i1" => Type::I1,
            _ => return self.less_common_type(),
        };
        self.lexer.advance();
        self.refuse_typed_pointer().map(|()| ty)
    }

    #[inline]
    fn refuse_typed_pointer(&self) -> Result<()> {
        if self.lexer.token == Token::Star {
            return Err(self
                .lexer
                .error("typed pointers such as `i8*` are not supported; write `ptr`, as LLVM 15 does"));
        }
        Ok(())
    }

    fn less_common_type(&mut self) -> Result<Type> {
        let ty = match self.lexer.token {
            Token::Local => {
                let outline = &self.module.outline;
                let index = outline.type_indices.get(&self.lexer.name());
                let index = *index.ok_or_else(|| self.lexer.complain("is not a defined type"))?;
                self.lexer.advance();
                self.named_type(&outline.types[index])?
            }
            Token::OpenBracket | Token::OpenBrace | Token::Less => self.nested(Self::bracketed_type)?,
            _ => {
                let ty = self.keyword_type()?;
                self.lexer.advance();
                ty
            }
        };
        self.refuse_typed_pointer().map(|()| ty)
    }

    fn keyword_type(&self) -> Result<Type> {
        Ok(match self.lexer.word() {
            b"void" => Type::VOID,
            [b'i', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => {
                let push = |bits: u32, digit: &u8| bits.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
                match digits.iter().fold(0, push) {
                    bits @ 1..=MAX_INT_BITS => Type::int(bits),
                    _ => return Err(self.lexer.complain(format!("is outside the limit of 1 to {MAX_INT_BITS} bits"))),
                }
            }
            b"label" => Type::LABEL,
            b"metadata" => Type::METADATA,
            b"token" => Type::TOKEN,
            b"target" => return Err(self.lexer.error("target extension types are not supported")),
            b"x86_amx" | b"x86_mmx" => return Err(self.lexer.complain("is not supported")),
            word => Type::float(FloatKind::from_keyword(word).ok_or_else(|| self.lexer.expected("a type"))?),
        })
    }

    /// Reads the definition of a named type when it is first needed.
    #[inline]
    pub fn named_type(&mut self, named: &NamedType) -> Result<Type> {
        if let Some(&ty) = named.resolved.get() {
            return Ok(ty);
        }
        let definition = Lexer::new(self.module.outline.source, named.range.clone());
        let mention = std::mem::replace(&mut self.lexer, definition);
        let token = self.lexer.token;
        let ty = match token {
            Token::Local => self.nested(Self::ty)?,
            _ if self.lexer.eat_word("opaque") => Type::OPAQUE,
            _ => self.ty()?,
        };
        self.lexer.expect(Token::End)?;
        self.lexer = mention;
        Ok(*named.resolved.get_or_init(|| ty))
    }

    fn bracketed_type(&mut self) -> Result<Type> {
        let (open, offset) = (self.lexer.token, self.lexer.offset());
        self.lexer.advance();
        if open == Token::OpenBrace {
            return self.struct_type(offset, false);
        }
        if open == Token::Less && self.lexer.eat(Token::OpenBrace) {
            let ty = self.struct_type(offset, true)?;
            return self.lexer.expect(Token::Greater).map(|()| ty);
        }
        if self.lexer.word() == b"vscale" {
            return Err(self.lexer.error("scalable vectors are not supported"));
        }
        let len = self.lexer.unsigned()?;
        self.lexer.expect_word("x")?;
        let element = self.member_type()?;
        if open == Token::OpenBracket {
            self.lexer.expect(Token::CloseBracket)?;
            return self.aggregate_type(offset, AggregateKey::Array { element, len });
        }
        self.lexer.expect(Token::Greater)?;
        Type::checked_vector(element, len).map_err(|error| error.or_at(offset))
    }

    fn struct_type(&mut self, offset: u32, packed: bool) -> Result<Type> {
        let mut fields = SmallVec::<[Type; 8]>::new();
        self.list(Token::CloseBrace, |parser| parser.member_type().map(|ty| fields.push(ty)))?;
        self.aggregate_type(offset, AggregateKey::Struct { fields: &fields, packed })
    }

    fn member_type(&mut self) -> Result<Type> {
        let offset = self.lexer.offset();
        self.ty()?.checked_member().map_err(|error| error.or_at(offset))
    }

    fn aggregate_type(&mut self, offset: u32, key: AggregateKey) -> Result<Type> {
        self.body.aggregate_type(self.module, key).map_err(|error| error.or_at(offset))
    }

    /// `(type, type, ...)`
    pub fn param_types(&mut self) -> Result<ParamTypes> {
        let mut params = ParamTypes::default();
        self.lexer.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            params.variadic = parser.ellipsis()?;
            if !params.variadic {
                params.types.push(parser.nested(Self::ty)?);
            }
            Ok(())
        })?;
        self.refuse_typed_pointer().map(|()| params)
    }

    /// Takes a `...`, which must end its list.
    #[inline]
    pub fn ellipsis(&mut self) -> Result<bool> {
        let found = self.lexer.eat_word("...");
        if found && self.lexer.token != Token::CloseParen {
            return Err(self.lexer.expected_token(Token::CloseParen));
        }
        Ok(found)
    }

    /// An optional `addrspace(n)`.
    #[inline]
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if self.lexer.eat_word("addrspace") {
            self.parenthesized(Self::address_space_number).map(Some)
        } else {
            Ok(None)
        }
    }

    #[cold]
    fn address_space_number(&mut self) -> Result<u32> {
        let layout = &self.module.data_layout;
        let space = match self.lexer.text() {
            b"\"A\"" => layout.alloca_address_space,
            b"\"G\"" => layout.globals_address_space,
            b"\"P\"" => layout.program_address_space,
            _ if self.lexer.number <= u64::from(MAX_ADDRESS_SPACE) => return Ok(self.lexer.unsigned()? as u32),
            _ => return Err(self.lexer.expected(&format!("an address space up to the limit of {MAX_ADDRESS_SPACE}"))),
        };
        self.lexer.advance();
        Ok(space)
    }
}
