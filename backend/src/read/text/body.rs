//! Function bodies: blocks, and the frame around each instruction.

use super::lexer::{Lexer, Token};
use super::locals::Locals;
use super::outline::Form;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{Body, Def, Flags, Function, GlobalId, Inst, InstId, InstKind, Module, Type};

pub fn read_body(
    module: &Module,
    id: GlobalId,
    function: &Function,
    body: &mut Body,
    locals: &mut Locals,
) -> Result<()> {
    let (text, source) = (&module.outline.symbols[id.index()], module.outline.source);
    let Form::Definition { parameters, body: open_brace } = text.form else { unreachable!("it has a body") };
    locals.reset(text.range.len());
    let mut parser = Parser::new(Lexer::new(source, parameters..open_brace), module, body, locals);
    parser.arguments()?;
    parser.lexer = Lexer::new(source, open_brace + 1..text.range.end);
    parser.blocks()?;
    parser.resolve_locals(&function.address_taken)
}

impl Parser<'_, '_> {
    fn arguments(&mut self) -> Result<()> {
        self.parameters(|parser, param| {
            let offset = parser.lexer.offset();
            let name = (parser.lexer.token == Token::Local).then(|| parser.lexer.name());
            parser.lexer.eat(Token::Local);
            parser.define_value(name, offset, param.ty, Def::Argument(parser.body.argument_count))?;
            parser.body.argument_count += 1;
            Ok(())
        })?;
        Ok(())
    }

    fn blocks(&mut self) -> Result<()> {
        if self.lexer.token == Token::CloseBrace {
            return Err(self.lexer.error("a function's body needs at least one block"));
        }
        // Use-list orders come last, and mean nothing here.
        while self.lexer.token != Token::CloseBrace && self.lexer.word() != b"uselistorder" {
            self.define_block()?;
            while !self.statement()? {}
        }
        self.body.block_starts.push(self.body.insts.len() as u32);
        Ok(())
    }

    /// Reads one instruction or debug record, and tells whether it ends the block.
    #[inline]
    fn statement(&mut self) -> Result<bool> {
        let offset = self.lexer.offset();
        let mut name = None;
        match self.lexer.token {
            Token::Local => {
                name = Some(self.lexer.name());
                self.lexer.advance();
                self.lexer.expect(Token::Equals)?;
            }
            Token::Record if let Some(name) = self.lexer.text().strip_prefix(b"#dbg_") => {
                return self.debug_record(name).map(|()| false);
            }
            Token::Label | Token::CloseBrace => {
                return Err(self
                    .lexer
                    .error("the block before this does not end in a terminator such as `br` or `ret`"));
            }
            _ => {}
        }
        if self.module.outline.has_debug_calls
            && name.is_none()
            && let Some(record) = self.debug_callee()
        {
            let (kind, ty, flags) = (InstKind::Unreachable, Type::VOID, Flags::empty());
            let call = Inst { kind, ty, result: None.into(), flags, offset, location: None.into() };
            return self.debug_call(record, call).map(|()| false);
        }
        let mut flags = Flags::empty();
        let (kind, ty) = self.instruction(&mut flags)?;
        let mut inst = Inst { kind, ty, result: None.into(), flags, offset, location: None.into() };
        if !ty.is_void() {
            let id = InstId::from_u32(self.body.insts.len() as u32);
            inst.result = self.define_value(name, offset, ty, Def::Inst(id))?.into();
        } else if name.is_some() {
            return Err(Error::at(offset, "this instruction has no result to name"));
        }
        self.attachments(&mut inst)?;
        self.body.insts.push(inst);
        Ok(kind.is_terminator())
    }
}
