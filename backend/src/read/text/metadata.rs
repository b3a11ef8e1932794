//! Where metadata is mentioned: named nodes, attachments, arguments and debug records.

use smallvec::SmallVec;

use super::lexer::{Lexer, Token};
use super::nodes::take_node;
use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Constant, Inst, MetadataId, Module, Operand, Value};
use crate::read::metadata::{self, Attachment, DebugOperand, DebugRecord};

pub fn read_named(module: &mut Module) -> Result<()> {
    for (name, offset) in std::mem::take(&mut module.outline.named_metadata) {
        let node = module.node(MetadataId::from_u32(offset))?;
        for id in node.items().filter_map(Operand::node) {
            metadata::add_named(module, &name[1..], id).map_err(|error| error.or_at(id.as_u32()))?;
        }
    }
    metadata::finish_named(module);
    Ok(())
}

impl Parser<'_, '_> {
    /// Reads any `!name !node` pairs of a symbol.
    pub fn symbol_attachments(&mut self, debug_info: &mut Vec<MetadataId>) -> Result<()> {
        while self.lexer.token == Token::MetadataName {
            let attachment = Attachment::named(&self.lexer.text()[1..]);
            self.lexer.advance();
            let node = take_node(self.module, &mut self.lexer)?;
            if attachment == Attachment::Debug {
                debug_info.push(node);
            }
        }
        Ok(())
    }

    /// Reads the `, !name !node` pairs after an instruction, whose parser may have taken the first comma.
    #[inline]
    pub fn attachments(&mut self, inst: &mut Inst) -> Result<()> {
        while self.lexer.eat(Token::Comma) || self.lexer.token == Token::MetadataName {
            let name = self.lexer.text();
            if !self.lexer.eat(Token::MetadataName) {
                return Err(self.lexer.expected("a metadata attachment such as `!dbg`"));
            }
            let node = take_node(self.module, &mut self.lexer)?;
            Attachment::named(&name[1..]).apply(self.module, self.body, inst, node)?;
        }
        Ok(())
    }

    /// An argument of type `metadata`. A value in it is no use of that value.
    pub fn metadata_argument(&mut self) -> Result<Value> {
        let operand = if self.lexer.token == Token::Exclaim && self.lexer.peek() == Token::String {
            self.lexer.advance();
            Operand::Text(self.lexer.string()?)
        } else if let DebugOperand::Node(id) = self.debug_operand()? {
            Operand::Node(id)
        } else {
            Operand::Null
        };
        metadata::argument(self.module, self.body, operand)
    }

    fn debug_operand(&mut self) -> Result<DebugOperand> {
        if let Token::Exclaim | Token::MetadataName | Token::MetadataNumber = self.lexer.token {
            return take_node(self.module, &mut self.lexer).map(DebugOperand::Node);
        }
        let ty = self.ty()?;
        let value = self.value(ty)?;
        Ok(match self.body.constant(value) {
            None => DebugOperand::Local(value),
            Some(Constant::Undef | Constant::Poison) => DebugOperand::Undefined,
            Some(_) => DebugOperand::Other,
        })
    }

    fn debug_operands(&mut self, record: DebugRecord) -> Result<SmallVec<[DebugOperand; 8]>> {
        let mut operands = SmallVec::new();
        if record == DebugRecord::Other || !self.module.has_debug_info() {
            return self.lexer.skip_group().map(|_| operands);
        }
        self.lexer.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            parser.lexer.eat_word("metadata");
            parser.debug_operand().map(|operand| operands.push(operand))
        })?;
        Ok(operands)
    }

    /// `#dbg_name(...)`
    pub fn debug_record(&mut self, name: &[u8]) -> Result<()> {
        self.lexer.advance();
        let record = DebugRecord::named(name);
        if let [operands @ .., DebugOperand::Node(location)] = &self.debug_operands(record)?[..] {
            let location = metadata::location(self.module, self.body, *location)?;
            record.add(self.body, operands, location);
        }
        Ok(())
    }

    /// The rest of a call of `llvm.dbg.*`, from its arguments on.
    pub fn debug_call(&mut self, record: DebugRecord, mut inst: Inst) -> Result<()> {
        let operands = self.debug_operands(record)?;
        self.function_attrs(&mut Default::default())?;
        self.attachments(&mut inst)?;
        record.add(self.body, &operands, inst.location.expand());
        Ok(())
    }

    /// If a call of `llvm.dbg.*` comes next, moves to its arguments.
    pub fn debug_callee(&mut self) -> Option<DebugRecord> {
        if !matches!(self.lexer.word(), b"call" | b"tail") {
            return None;
        }
        let mut ahead: Lexer = self.lexer.clone();
        ahead.eat_word("tail");
        ahead.eat_word("call");
        if ahead.eat_word("addrspace") {
            ahead.skip().ok()?;
        }
        if !ahead.eat_word("void") || !ahead.text().starts_with(b"@llvm.dbg.") {
            return None;
        }
        let record = DebugRecord::of_callee(self.module, *self.module.outline.symbol_ids.get(&ahead.name())?)?;
        ahead.advance();
        self.lexer = ahead;
        Some(record)
    }
}
