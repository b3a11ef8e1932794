//! Function bodies: blocks, and the frame around each instruction.

use super::lexer::{Lexer, Token};
use super::locals::Locals;
use super::outline::Form;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{Body, Def, Flags, GlobalId, Inst, InstId, Module, Verifier};

/// Reads function bodies. Keep one for each thread: it holds buffers, and nothing of any module.
#[derive(Default)]
pub struct BodyReader {
    locals: Locals,
    verifier: Verifier,
}

impl BodyReader {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads and verifies the body of `id` into `body`. After an error, `body` is fit only to be read into again.
    pub fn read(&mut self, module: &Module, id: GlobalId, body: &mut Body) -> Result<()> {
        let text = &module.outline.symbols[id.index()];
        let (Form::Definition { parameters, body: open_brace }, Some(function)) = (text.form, module.function(id))
        else {
            return Err(Error::at(module[id].offset, format!("`@{}` has no body", module[id].display_name())));
        };
        body.clear_code();
        body.aggregates.clear();
        self.locals.reset(text.range.len());

        let source = module.outline.source;
        let mut parser = Parser::new(Lexer::new(source, parameters..open_brace), module, body, &mut self.locals);
        parser.arguments()?;
        parser.lexer = Lexer::new(source, open_brace + 1..text.range.end);
        parser.blocks()?;
        parser.resolve_locals(&function.address_taken)?;
        self.verifier.verify(module, function, body)
    }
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
            Token::Record if self.lexer.text().starts_with(b"#dbg_") => {
                self.lexer.advance();
                return self.lexer.skip_group().map(|_| false);
            }
            Token::Label | Token::CloseBrace => {
                return Err(self
                    .lexer
                    .error("the block before this does not end in a terminator such as `br` or `ret`"));
            }
            _ => {}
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
