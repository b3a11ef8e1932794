//! Instructions, apart from calls and those that touch memory.
//!
//! Each parser starts after the opcode and returns the instruction with its result type. It checks
//! only what it needs to find that type; the verifier checks the rest.

use super::lexer::Token;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, Block, Case, CastOp, Clause, Flags, FloatPredicate, Incoming, InstKind, IntPredicate, List, TailKind,
    Type, Value,
};

pub type Parsed = crate::ir::Made;

const WRAP: Flags = Flags::NSW.union(Flags::NUW);

fn flag(word: &[u8]) -> Option<Flags> {
    Some(match word {
        b"nsw" => Flags::NSW,
        b"nuw" => Flags::NUW,
        b"exact" => Flags::EXACT,
        b"disjoint" => Flags::DISJOINT,
        b"nneg" => Flags::NNEG,
        b"samesign" => Flags::SAMESIGN,
        b"inbounds" => Flags::INBOUNDS | Flags::NUSW,
        b"nusw" => Flags::NUSW,
        b"nnan" => Flags::NNAN,
        b"ninf" => Flags::NINF,
        b"nsz" => Flags::NSZ,
        b"arcp" => Flags::ARCP,
        b"contract" => Flags::CONTRACT,
        b"afn" => Flags::AFN,
        b"reassoc" => Flags::REASSOC,
        b"fast" => Flags::FAST,
        _ => return None,
    })
}

impl Parser<'_, '_> {
    pub fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = self.lexer.eat_keyword(|word| flag(word).filter(|&flag| allowed.contains(flag))) {
            flags |= flag;
        }
        flags
    }

    #[inline]
    pub fn instruction(&mut self, flags: &mut Flags) -> Parsed {
        let (opcode, offset) = (self.lexer.word(), self.lexer.offset());
        if !self.lexer.eat(Token::Word) {
            return Err(self.lexer.expected("an instruction"));
        }
        match opcode {
            b"load" => self.load(),
            b"store" => self.store(),
            b"getelementptr" => {
                *flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
                self.gep()
            }
            b"br" => self.branch(),
            b"icmp" => {
                *flags = if self.lexer.eat_word("samesign") { Flags::SAMESIGN } else { Flags::empty() };
                let predicate = self.lexer.expect_keyword("a predicate such as `eq`", IntPredicate::from_keyword)?;
                let (ty, lhs, rhs) = self.operand_pair()?;
                Ok((InstKind::ICmp { predicate, lhs, rhs }, ty.with_scalar(Type::I1)))
            }
            b"phi" => {
                *flags = self.flags(Flags::FAST);
                self.phi()
            }
            b"call" => self.call(TailKind::None, flags),
            b"tail" => self.tail_call(TailKind::Tail, flags),
            b"select" => {
                *flags = self.flags(Flags::FAST);
                self.select()
            }
            _ if let Some(op) = BinaryOp::from_keyword(opcode) => {
                *flags = self.flags(match op {
                    BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => WRAP,
                    BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr => Flags::EXACT,
                    BinaryOp::Or => Flags::DISJOINT,
                    _ if op.is_float() => Flags::FAST,
                    _ => Flags::empty(),
                });
                let (ty, lhs, rhs) = self.operand_pair()?;
                Ok((InstKind::Binary { op, lhs, rhs }, ty))
            }
            _ if let Some(op) = CastOp::from_keyword(opcode) => {
                *flags = self.flags(match op {
                    CastOp::Trunc => WRAP,
                    CastOp::ZExt | CastOp::UiToFp => Flags::NNEG,
                    CastOp::FpTrunc | CastOp::FpExt => Flags::FAST,
                    _ => Flags::empty(),
                });
                self.cast(op)
            }
            _ => self.less_common_instruction(opcode, offset, flags),
        }
    }

    fn less_common_instruction(&mut self, opcode: &[u8], offset: u32, flags: &mut Flags) -> Parsed {
        match opcode {
            b"ret" => {
                let ty = self.ty()?;
                Ok((InstKind::Ret { value: if ty.is_void() { None } else { Some(self.value(ty)?) } }, Type::VOID))
            }
            b"alloca" => self.alloca(),
            b"switch" => self.switch(),
            b"unreachable" => Ok((InstKind::Unreachable, Type::VOID)),
            b"fcmp" => {
                *flags = self.flags(Flags::FAST);
                let predicate = self.lexer.expect_keyword("a predicate such as `oeq`", FloatPredicate::from_keyword)?;
                let (ty, lhs, rhs) = self.operand_pair()?;
                Ok((InstKind::FCmp { predicate, lhs, rhs }, ty.with_scalar(Type::I1)))
            }
            b"fneg" => {
                *flags = self.flags(Flags::FAST);
                self.negation()
            }
            b"freeze" => self.typed_value().map(|value| (InstKind::Freeze { value }, self.body.type_of(value))),
            b"extractvalue" => {
                let aggregate = self.typed_value()?;
                let (ty, first_leaf) = self.member_path(aggregate)?;
                Ok((InstKind::ExtractValue { aggregate, first_leaf }, ty))
            }
            b"insertvalue" => {
                let (aggregate, element) = (self.typed_value()?, self.next_typed_value()?);
                let (ty, first_leaf) = self.member_path(aggregate)?;
                self.require_type(offset, self.body.type_of(element), ty)?;
                Ok((InstKind::InsertValue { aggregate, element, first_leaf }, self.body.type_of(aggregate)))
            }
            b"extractelement" => self.extract_element(),
            b"insertelement" => self.insert_element(),
            b"shufflevector" => self.shuffle_vector(),
            b"musttail" => self.tail_call(TailKind::MustTail, flags),
            b"notail" => self.tail_call(TailKind::NoTail, flags),
            b"invoke" => self.invoke(flags),
            b"callbr" => self.call_branch(flags),
            b"landingpad" => self.landing_pad(),
            b"resume" => Ok((InstKind::Resume { value: self.typed_value()? }, Type::VOID)),
            b"indirectbr" => {
                let address = self.typed_value()?;
                self.lexer.expect(Token::Comma)?;
                Ok((InstKind::IndirectBr { address, targets: self.label_list()? }, Type::VOID))
            }
            b"va_arg" => {
                let list = self.typed_value()?;
                self.lexer.expect(Token::Comma)?;
                Ok((InstKind::VaArg { list }, self.sized_type()?))
            }
            b"atomicrmw" => self.atomic_rmw(),
            b"cmpxchg" => self.compare_exchange(),
            b"fence" => self.fence(),
            b"catchswitch" | b"catchpad" | b"cleanuppad" | b"catchret" | b"cleanupret" => {
                Err(Error::at(offset, "exception handling with funclets, as on Windows, is not supported"))
            }
            _ => Err(super::lexer::Lexer::at(self.module.outline.source, offset).expected("an instruction")),
        }
    }

    /// `type a, b`
    fn operand_pair(&mut self) -> Result<(Type, Value, Value)> {
        let ty = self.ty()?;
        let lhs = self.value(ty)?;
        self.lexer.expect(Token::Comma)?;
        Ok((ty, lhs, self.value(ty)?))
    }

    pub fn cast(&mut self, op: CastOp) -> Parsed {
        let value = self.typed_value()?;
        self.lexer.expect_word("to")?;
        Ok((InstKind::Cast { op, value }, self.ty()?))
    }

    pub fn select(&mut self) -> Parsed {
        let (condition, if_true, if_false) = (self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?);
        Ok((InstKind::Select { condition, if_true, if_false }, self.body.type_of(if_true)))
    }

    pub fn negation(&mut self) -> Parsed {
        self.typed_value().map(|value| (InstKind::FNeg { value }, self.body.type_of(value)))
    }

    fn phi(&mut self) -> Parsed {
        let ty = self.ty()?;
        let start = self.body.incoming.len();
        let mut more = self.lexer.token == Token::OpenBracket;
        while more {
            self.lexer.expect(Token::OpenBracket)?;
            let value = self.value(ty)?;
            self.lexer.expect(Token::Comma)?;
            let block = self.block()?;
            self.lexer.expect(Token::CloseBracket)?;
            self.body.incoming.push(Incoming { block, value });
            more = self.more_operands();
        }
        Ok((InstKind::Phi { incoming: List::since(start, &self.body.incoming) }, ty))
    }

    fn branch(&mut self) -> Parsed {
        if self.lexer.eat_word("label") {
            return Ok((InstKind::Br { target: self.block()? }, Type::VOID));
        }
        let condition = self.typed_value()?;
        let (if_true, if_false) = (self.next_label()?, self.next_label()?);
        Ok((InstKind::CondBr { condition, if_true, if_false, weights: [0; 2] }, Type::VOID))
    }

    #[inline]
    fn next_label(&mut self) -> Result<Block> {
        self.lexer.expect(Token::Comma)?;
        self.label()
    }

    /// `[label %a, label %b]`
    pub fn label_list(&mut self) -> Result<List<Block>> {
        let start = self.body.block_lists.len();
        self.lexer.expect(Token::OpenBracket)?;
        self.list(Token::CloseBracket, |parser| parser.label().map(|block| parser.body.block_lists.push(block)))?;
        Ok(List::since(start, &self.body.block_lists))
    }

    fn switch(&mut self) -> Parsed {
        let (value, default) = (self.typed_value()?, self.next_label()?);
        let start = self.body.cases.len();
        self.lexer.expect(Token::OpenBracket)?;
        while !self.lexer.eat(Token::CloseBracket) {
            let case = Case { value: self.typed_constant()?, target: self.next_label()?, weight: 0 };
            self.body.cases.push(case);
        }
        let cases = List::since(start, &self.body.cases);
        Ok((InstKind::Switch { value, default, cases, default_weight: 0 }, Type::VOID))
    }

    /// Reads `, 1, 0` and returns the type and the first leaf of that member.
    fn member_path(&mut self, aggregate: Value) -> Result<(Type, u32)> {
        let mut member = (self.body.type_of(aggregate), 0);
        self.lexer.expect(Token::Comma)?;
        loop {
            let offset = self.lexer.offset();
            member =
                self.body.member(self.module, member, self.lexer.unsigned()?).map_err(|error| error.or_at(offset))?;
            if !self.more_operands() {
                return Ok(member);
            }
        }
    }

    pub fn extract_element(&mut self) -> Parsed {
        let (vector, index) = (self.typed_value()?, self.next_typed_value()?);
        Ok((InstKind::ExtractElement { vector, index }, self.body.type_of(vector).scalar()))
    }

    pub fn insert_element(&mut self) -> Parsed {
        let (vector, element, index) = (self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?);
        Ok((InstKind::InsertElement { vector, element, index }, self.body.type_of(vector)))
    }

    pub fn shuffle_vector(&mut self) -> Parsed {
        let offset = self.lexer.offset();
        let operands = [self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?];
        self.body.shuffle_vector(operands).map_err(|error| error.or_at(offset))
    }

    fn landing_pad(&mut self) -> Parsed {
        let ty = self.sized_type()?;
        let cleanup = self.lexer.eat_word("cleanup");
        let start = self.body.clauses.len();
        while let word @ (b"catch" | b"filter") = self.lexer.word() {
            self.lexer.advance();
            let value = self.typed_constant()?;
            self.body.clauses.push(if word == b"catch" { Clause::Catch(value) } else { Clause::Filter(value) });
        }
        Ok((InstKind::LandingPad { cleanup, clauses: List::since(start, &self.body.clauses) }, ty))
    }
}
