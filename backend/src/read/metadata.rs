//! Metadata. Nodes stay in the source, and the few that code generation uses are read where they are needed.

use super::lexer::{Lexer, Token};
use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Constant, Flags, Inst, InstKind, List, MetadataId, Module, ModuleFlag, Text, Type, Value};

/// Skips `!{...}` or `!Name(...)`.
pub fn skip_node(lexer: &mut Lexer) -> Result<()> {
    let open = if lexer.eat(Token::MetadataName) {
        Token::OpenParen
    } else if lexer.eat(Token::Exclaim) {
        Token::OpenBrace
    } else {
        return Err(lexer.expected("metadata"));
    };
    if lexer.token == open { lexer.skip() } else { Err(lexer.expected_token(open)) }
}

/// The operands of a node of the form `!{...}`, each as a lexer that stands on it.
struct Operands<'s>(Option<Lexer<'s>>);

impl<'s> Operands<'s> {
    /// `node` stands on a node or on its number. Anything else has no operands.
    fn of(module: &Module<'s>, mut node: Lexer<'s>) -> Self {
        if node.token == Token::MetadataNumber
            && let Some(offset) = module.outline.metadata_offset(node.number as u32)
        {
            node = Lexer::at(module.outline.source, offset);
        }
        node.eat_word("distinct");
        Self((node.eat(Token::Exclaim) && node.eat(Token::OpenBrace)).then_some(node))
    }
}

impl<'s> Iterator for Operands<'s> {
    type Item = Lexer<'s>;

    fn next(&mut self) -> Option<Lexer<'s>> {
        let lexer = self.0.as_mut().filter(|lexer| !matches!(lexer.token, Token::CloseBrace | Token::End))?;
        let operand = lexer.clone();
        while !matches!(lexer.token, Token::CloseBrace | Token::End) && !lexer.eat(Token::Comma) {
            lexer.skip().ok()?;
        }
        Some(operand)
    }
}

fn as_text(mut operand: Lexer<'_>) -> Option<Text<'_>> {
    (operand.eat(Token::Exclaim) && operand.token == Token::String).then(|| operand.string().ok())?
}

fn as_integer(mut operand: Lexer) -> Option<u64> {
    operand.eat(Token::Word).then_some(())?;
    match operand.word() {
        b"true" => Some(1),
        b"false" => Some(0),
        _ => (operand.token == Token::Integer).then_some(operand.number),
    }
}

/// Reads `!llvm.module.flags` and `!llvm.ident`.
pub fn read_named(module: &mut Module) -> Result<()> {
    for (name, offset) in std::mem::take(&mut module.outline.named_metadata) {
        for node in Operands::of(module, Lexer::at(module.outline.source, offset)) {
            if node.token == Token::MetadataNumber && module.outline.metadata_offset(node.number as u32).is_none() {
                return Err(node.complain(UNDEFINED));
            }
            let mut operands = Operands::of(module, node.clone());
            match name {
                b"!llvm.ident" => module.producers.extend(operands.next().and_then(as_text)),
                b"!llvm.module.flags" => {
                    let (Some(key), Some(value)) = (operands.nth(1).and_then(as_text), operands.next()) else {
                        return Err(node.error("a module flag needs a behaviour, a name and a value"));
                    };
                    let number = as_integer(value.clone()).map(ModuleFlag::Int);
                    let flag = number.or_else(|| as_text(value).map(ModuleFlag::Text));
                    module.flags.push((key, flag.unwrap_or(ModuleFlag::Other)));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

const UNDEFINED: &str = "is not defined; is the file cut short?";

impl<'s> Parser<'_, 's> {
    /// Skips a node or a reference to one, and returns the number of a reference.
    #[inline]
    fn node(&mut self) -> Result<Option<MetadataId>> {
        if self.lexer.token != Token::MetadataNumber {
            return skip_node(&mut self.lexer).map(|()| None);
        }
        let number = self.lexer.number as u32;
        if self.module.outline.metadata_offset(number).is_none() {
            return Err(self.lexer.complain(UNDEFINED));
        }
        self.lexer.advance();
        Ok(Some(MetadataId::from_u32(number)))
    }

    /// Reads any `!name !node` pairs of a symbol.
    pub fn symbol_attachments(&mut self, debug_info: &mut Option<MetadataId>) -> Result<()> {
        while self.lexer.token == Token::MetadataName {
            let is_debug_info = self.lexer.text() == b"!dbg";
            self.lexer.advance();
            let node = self.node()?;
            if is_debug_info {
                *debug_info = node;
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
            match name {
                b"!prof" => self.branch_weights(&mut inst.kind),
                b"!invariant.load" => inst.flags |= Flags::INVARIANT,
                b"!nontemporal" => inst.flags |= Flags::NONTEMPORAL,
                b"!unpredictable" => inst.flags |= Flags::UNPREDICTABLE,
                _ => {}
            }
            let node = self.node()?;
            if name == b"!dbg" {
                inst.location = node.into();
            }
        }
        Ok(())
    }

    /// Weights are only hints, so a node of another shape is ignored.
    fn branch_weights(&mut self, kind: &mut InstKind) {
        let count = match kind {
            InstKind::CondBr { .. } => 2,
            InstKind::Switch { cases, .. } => cases.len() + 1,
            _ => return,
        };
        let mut operands = Operands::of(self.module, self.lexer.clone());
        if operands.next().and_then(as_text).as_deref() != Some(b"branch_weights") {
            return;
        }
        let weights = operands.take(count + 2).filter_map(as_integer).map(|weight| weight as u32);
        let found: smallvec::SmallVec<[u32; 8]> = weights.collect();
        match kind {
            _ if found.len() != count => {}
            InstKind::CondBr { weights, .. } => weights.copy_from_slice(&found),
            InstKind::Switch { cases, default_weight, .. } => {
                *default_weight = found[0];
                self.body[*cases].iter_mut().zip(&found[1..]).for_each(|(case, &weight)| case.weight = weight);
            }
            _ => {}
        }
    }

    /// An argument of type `metadata`. A value in it is no use of that value.
    pub fn metadata_argument(&mut self) -> Result<Value> {
        let mut text = None;
        match self.lexer.token {
            Token::Exclaim if self.lexer.peek() == Token::String => {
                self.lexer.advance();
                text = Some(self.lexer.string()?);
            }
            Token::Exclaim | Token::MetadataName | Token::MetadataNumber => {
                let mut operands = Operands::of(self.module, self.lexer.clone());
                text = operands.next().and_then(as_text).filter(|_| operands.next().is_none());
                self.node()?;
            }
            _ => {
                let ty = self.ty()?;
                if !self.lexer.eat(Token::Local) {
                    self.constant(ty)?;
                }
            }
        }
        let text = List::append(&mut self.body.bytes, text.unwrap_or_default().iter().copied());
        Ok(self.push_constant(Type::METADATA, Constant::Metadata(text)))
    }
}
