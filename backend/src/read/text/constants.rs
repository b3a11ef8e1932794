//! Operands: local values, constants and constant expressions.

use smallvec::SmallVec;

use super::lexer::Token;
use super::numbers;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{
    Aggregate, BinaryOp, CastOp, Constant, Flags, FloatPredicate, GlobalId, InitializerWriter, InstKind, IntPredicate,
    List, Module, SymbolKind, Type, Value,
};

impl Parser<'_, '_> {
    /// `type value`
    #[inline(never)]
    pub fn typed_value(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// `, type value`
    #[inline]
    pub fn next_typed_value(&mut self) -> Result<Value> {
        self.lexer.expect(Token::Comma)?;
        self.typed_value()
    }

    #[inline]
    pub fn value(&mut self, ty: Type) -> Result<Value> {
        if self.lexer.token == Token::Local && self.depth == 0 { self.local_value(ty) } else { self.constant(ty) }
    }

    pub fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline]
    pub fn constant(&mut self, ty: Type) -> Result<Value> {
        if self.lexer.token == Token::Integer
            && let Some(bits @ ..=64) = ty.int_bits()
        {
            let number = self.lexer.number & (u64::MAX >> (64 - bits));
            self.lexer.advance();
            return Ok(self.body.push_constant(ty, Constant::Int(number)));
        }
        self.less_common_constant(ty)
    }

    fn less_common_constant(&mut self, ty: Type) -> Result<Value> {
        let constant = match (self.lexer.token, self.lexer.text()) {
            (Token::Global, _) => Constant::Global { symbol: self.symbol_address(ty)?, addend: 0 },
            (Token::OpenBracket | Token::OpenBrace | Token::Less, _) => self.nested(|parser| parser.elements(ty))?,
            (Token::Word, b"c") => {
                let mut bytes = Vec::new();
                self.byte_string(ty, |text| bytes.extend_from_slice(text))?;
                let bytes: Vec<_> = bytes
                    .into_iter()
                    .map(|byte| self.body.push_constant(Type::I8, Constant::Int(byte.into())))
                    .collect();
                Constant::Elements(List::append(&mut self.body.value_lists, bytes))
            }
            (Token::Word, b"splat") => self.nested(|parser| parser.splat(ty))?,
            (Token::Word, b"blockaddress") => self.block_address(ty)?,
            (Token::Word, b"dso_local_equivalent" | b"no_cfi") => {
                self.lexer.advance();
                Constant::Global { symbol: self.symbol_address(ty)?, addend: 0 }
            }
            _ => match self.literal(ty)? {
                Some(constant) => {
                    self.lexer.advance();
                    constant
                }
                None => {
                    let offset = self.lexer.offset();
                    let value = self.expression()?;
                    return self.require_type(offset, self.body.type_of(value), ty).map(|()| value);
                }
            },
        };
        Ok(self.body.push_constant(ty, constant))
    }

    /// The constant that the current token is by itself, if it is one.
    fn literal(&mut self, ty: Type) -> Result<Option<Constant>> {
        let text = self.lexer.text();
        let is_value_type = ty.is_sized() || ty == Type::TOKEN;
        let constant = match (self.lexer.token, text) {
            (Token::Word, b"null") => ty.is_pointer().then_some(Constant::Zero),
            (Token::Word, b"none") => (ty == Type::TOKEN).then_some(Constant::Zero),
            (Token::Word, b"true") => (ty == Type::I1).then_some(Constant::Int(1)),
            (Token::Word, b"false") => (ty == Type::I1).then_some(Constant::Int(0)),
            (Token::Word, b"undef") => is_value_type.then_some(Constant::Undef),
            (Token::Word, b"poison") => is_value_type.then_some(Constant::Poison),
            (Token::Word, b"zeroinitializer") if ty.is_int() || ty.is_float() => {
                let words = numbers::Words::from_elem(0, self.module.data_layout.bits(ty).div_ceil(64) as usize);
                Some(self.body.number(ty, &words))
            }
            (Token::Word, b"zeroinitializer") => is_value_type.then_some(Constant::Zero),
            (Token::Integer, _) | (Token::Word, [b'u' | b's', b'0', b'x', ..]) => {
                ty.int_bits().and_then(|bits| numbers::integer(text, bits)).map(|words| self.body.number(ty, &words))
            }
            (Token::Float, _) => {
                ty.float_kind().and_then(|kind| numbers::float(text, kind)).map(|words| self.body.number(ty, &words))
            }
            _ => return Ok(None),
        };
        let exact = if self.lexer.token == Token::Float && ty.is_float() { "n exact" } else { "" };
        let complain = || self.lexer.complain(format!("is not a{exact} value of type `{}`", self.types().display(ty)));
        constant.map(Some).ok_or_else(complain)
    }

    #[inline]
    pub fn require_type(&self, offset: u32, found: Type, expected: Type) -> Result<()> {
        self.body.require_type(self.module, found, expected).map_err(|error| error.or_at(offset))
    }

    fn symbol_address(&mut self, ty: Type) -> Result<GlobalId> {
        let symbol = self.lookup_symbol()?;
        let Some(space) = ty.address_space() else {
            return Err(self.lexer.complain(format!("is a pointer, but is used as `{}`", self.types().display(ty))));
        };
        if symbol.index() < self.module.symbols.len() {
            check_mention(self.module, symbol, space, self.lexer.offset())?;
        } else {
            self.early_mentions.push((symbol, space, self.lexer.offset()));
        }
        self.lexer.advance();
        Ok(symbol)
    }

    fn block_address(&mut self, ty: Type) -> Result<Constant> {
        self.lexer.advance();
        self.parenthesized(|parser| {
            let function = parser.symbol_address(ty)?;
            parser.lexer.expect(Token::Comma)?;
            let offset = parser.lexer.offset();
            let label = parser.lexer.expect_name(Token::Local)?;
            let id = parser.module.outline.block_address_ids.get(&(function, label));
            Ok(Constant::BlockAddress(*id.ok_or_else(|| Error::at(offset, "this block is not defined"))?))
        })
    }

    fn splat(&mut self, ty: Type) -> Result<Constant> {
        if !ty.is_vector() {
            return Err(self.lexer.complain("needs a vector type"));
        }
        self.lexer.advance();
        self.parenthesized(|parser| {
            parser.member_type_is(ty.scalar())?;
            parser.constant(ty.scalar()).map(Constant::Splat)
        })
    }

    fn member_type_is(&mut self, expected: Type) -> Result<()> {
        let offset = self.lexer.offset();
        let found = self.ty()?;
        self.require_type(offset, found, expected)
    }

    /// `c"..."`
    fn byte_string(&mut self, ty: Type, take: impl FnOnce(&[u8])) -> Result<()> {
        let offset = self.lexer.offset();
        self.lexer.advance();
        let text = self.lexer.string()?;
        if self.types().aggregate(ty) != Some(Aggregate::Array { element: Type::I8, len: text.len() as u64 }) {
            let (len, ty) = (text.len(), self.types().display(ty));
            return Err(Error::at(offset, format!("this string has type `[{len} x i8]`, not `{ty}`")));
        }
        take(&text);
        Ok(())
    }

    fn elements(&mut self, ty: Type) -> Result<Constant> {
        let mut elements = SmallVec::<[Value; 16]>::new();
        self.members(ty, |parser, member, _| parser.constant(member).map(|value| elements.push(value)))?;
        Ok(Constant::Elements(List::append(&mut self.body.value_lists, elements)))
    }

    /// Reads the brackets and types of a vector, array or struct. `member` reads each value, given its type and offset.
    fn members(&mut self, ty: Type, mut member: impl FnMut(&mut Self, Type, u64) -> Result<()>) -> Result<()> {
        let (open, close, packed) = match self.types().aggregate(ty) {
            Some(Aggregate::Array { .. }) => (Token::OpenBracket, Token::CloseBracket, false),
            Some(Aggregate::Struct { packed, .. }) => (Token::OpenBrace, Token::CloseBrace, packed),
            None if ty.is_vector() => (Token::Less, Token::Greater, false),
            None => return Err(self.lexer.expected(&format!("a value of type `{ty}`"))),
        };
        let start = self.lexer.offset();
        let expected = ty.lanes().map_or_else(|| self.types().member_count(ty), u64::from);
        let miscounted =
            |found: &str| Error::at(start, format!("this constant needs {expected} elements, but has {found}"));
        if packed {
            self.lexer.expect(Token::Less)?;
        }
        self.lexer.expect(open)?;
        let mut count = 0;
        self.list(close, |parser| {
            if count == expected {
                return Err(miscounted("more"));
            }
            let (ty, offset) =
                parser.types().member(ty, count).map_or((ty.scalar(), 0), |found| (found.ty, found.offset));
            count += 1;
            parser.member_type_is(ty)?;
            member(parser, ty, offset)
        })?;
        if count < expected {
            return Err(miscounted(&count.to_string()));
        }
        if packed { self.lexer.expect(Token::Greater) } else { Ok(()) }
    }

    /// Reads a constant straight into an initialiser, so that a large array is never held as values.
    pub fn initializer(&mut self, ty: Type, offset: u64, writer: &mut InitializerWriter) -> Result<()> {
        match self.lexer.token {
            Token::OpenBracket | Token::OpenBrace | Token::Less if ty.is_aggregate() => self.nested(|parser| {
                parser.members(ty, |parser, member, within| parser.initializer(member, offset + within, writer))
            }),
            Token::Word if self.lexer.text() == b"c" => self.byte_string(ty, |text| writer.write_bytes(offset, text)),
            _ => {
                let start = self.lexer.offset();
                let value = self.constant(ty)?;
                writer.write(offset, self.body, self.types(), value).map_err(|error| error.or_at(start))?;
                self.body.clear_code();
                Ok(())
            }
        }
    }

    /// A constant expression, of whatever type it has.
    pub fn expression(&mut self) -> Result<Value> {
        let offset = self.lexer.offset();
        let (kind, ty) = self.nested(Self::expression_operation)?;
        self.body.expression(self.module, kind, ty).map_err(|error| error.or_at(offset))
    }

    fn expression_operation(&mut self) -> Result<(InstKind, Type)> {
        let word = self.lexer.word();
        let operands: fn(&mut Self) -> Result<(InstKind, Type)> = match word {
            b"getelementptr" => Self::gep,
            b"extractelement" => Self::extract_element,
            b"insertelement" => Self::insert_element,
            b"shufflevector" => Self::shuffle_vector,
            b"select" => Self::select,
            b"fneg" => Self::negation,
            b"icmp" | b"fcmp" => return self.comparison_expression(),
            b"ptrauth" => return Err(self.lexer.complain("constants are not supported")),
            _ => {
                if let Some(op) = self.lexer.eat_keyword(CastOp::from_keyword) {
                    return self.parenthesized(|parser| parser.cast(op));
                }
                let Some(op) = BinaryOp::from_keyword(word) else {
                    let in_constant = self.lexer.token == Token::Local;
                    return Err(self.lexer.expected(if in_constant { "a constant" } else { "a value" }));
                };
                self.lexer.advance();
                self.flags(Flags::NSW | Flags::NUW | Flags::EXACT);
                let (lhs, rhs) = self.constant_pair()?;
                return Ok((InstKind::Binary { op, lhs, rhs }, self.body.type_of(lhs)));
            }
        };
        self.lexer.advance();
        self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        if self.lexer.eat_word("inrange") {
            self.lexer.skip_group()?;
        }
        self.parenthesized(operands)
    }

    fn constant_pair(&mut self) -> Result<(Value, Value)> {
        let offset = self.lexer.offset();
        let (lhs, rhs) = self.parenthesized(|parser| Ok((parser.typed_value()?, parser.next_typed_value()?)))?;
        self.require_type(offset, self.body.type_of(rhs), self.body.type_of(lhs)).map(|()| (lhs, rhs))
    }

    fn comparison_expression(&mut self) -> Result<(InstKind, Type)> {
        let is_integer = self.lexer.word() == b"icmp";
        self.lexer.advance();
        let (kind, lhs) = if is_integer {
            let predicate = self.lexer.expect_keyword("a predicate such as `eq`", IntPredicate::from_keyword)?;
            self.constant_pair().map(|(lhs, rhs)| (InstKind::ICmp { predicate, lhs, rhs }, lhs))?
        } else {
            let predicate = self.lexer.expect_keyword("a predicate such as `oeq`", FloatPredicate::from_keyword)?;
            self.constant_pair().map(|(lhs, rhs)| (InstKind::FCmp { predicate, lhs, rhs }, lhs))?
        };
        Ok((kind, self.body.type_of(lhs).with_scalar(Type::I1)))
    }
}

/// Checks that a symbol's address may be taken, as a pointer into `address_space`.
pub fn check_mention(module: &Module, id: GlobalId, address_space: u32, offset: u32) -> Result<()> {
    let symbol = &module[id];
    let complaint = match &symbol.kind {
        SymbolKind::Function(function) if function.is_intrinsic => "is an intrinsic, which has no address".into(),
        _ if symbol.address_space != address_space => {
            format!("is in address space {}, not {address_space}", symbol.address_space)
        }
        _ => return Ok(()),
    };
    Err(Error::at(offset, format!("`@{}` {complaint}", symbol.display_name())))
}
