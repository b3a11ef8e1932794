//! The names of a function's values and blocks.
//!
//! A value gets its id when it is first mentioned, so a forward reference needs no patching. A block
//! gets a provisional id, which [`Parser::resolve_locals`] replaces with its place in the source.

use std::hash::BuildHasher;
use std::ops::Range;

use cranelift_entity::packed_option::ReservedValue;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::lexer::{Lexer, Name, Token};
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{Block, BlockAddressId, Def, InstId, InstKind, Type, Value};

#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unseen,
    Value(Value),
    Block(Block),
}

struct Named {
    hash: u64,
    spelling: Range<usize>,
    local: Local,
}

#[derive(Clone, Copy)]
struct Label {
    block: Option<Block>,
    first_mention: u32,
}

#[derive(Default)]
pub struct Locals {
    numbered: Vec<Local>,
    /// Numbers may have gaps. Those from here up are hashed like names, so that memory stays in proportion.
    numbered_limit: usize,
    next_number: u32,
    named: HashTable<Named>,
    spellings: Vec<u8>,
    hasher: RandomState,
    /// Indexed by provisional block id.
    labels: Vec<Label>,
    /// Values that were used before their definition, and where.
    forward: Vec<(Value, u32)>,
}

fn undefined() -> Def {
    Def::Inst(InstId::reserved_value())
}

impl Locals {
    pub fn reset(&mut self, source_size: usize) {
        self.numbered.clear();
        self.numbered_limit = source_size;
        self.next_number = 0;
        // Clearing costs the table's capacity, which one huge function must not impose on all later ones.
        if self.named.capacity() > 1024 + source_size {
            self.named = HashTable::new();
        }
        self.named.clear();
        self.spellings.clear();
        self.labels.clear();
        self.forward.clear();
    }

    #[inline]
    fn slot(&mut self, name: &Name) -> &mut Local {
        match *name {
            Name::Number(number) if (number as usize) < self.numbered.len() => &mut self.numbered[number as usize],
            Name::Number(number) => self.new_numbered_slot(number),
            Name::Text(ref text) => self.named_slot(text, 0),
        }
    }

    #[inline(never)]
    fn new_numbered_slot(&mut self, number: u32) -> &mut Local {
        if number as usize >= self.numbered_limit {
            return self.named_slot(&number.to_le_bytes(), 1);
        }
        self.numbered.resize((number as usize + 64).min(self.numbered_limit), Local::Unseen);
        &mut self.numbered[number as usize]
    }

    /// `namespace` keeps hashed numbers apart from names with the same bytes.
    #[inline(never)]
    fn named_slot(&mut self, text: &[u8], namespace: u64) -> &mut Local {
        let hash = self.hasher.hash_one(text) ^ namespace;
        let spellings = &mut self.spellings;
        let matches = |named: &Named| named.hash == hash && spellings[named.spelling.clone()] == *text;
        let entry = self.named.entry(hash, matches, |named| named.hash).or_insert_with(|| {
            spellings.extend_from_slice(text);
            Named { hash, spelling: spellings.len() - text.len()..spellings.len(), local: Local::Unseen }
        });
        &mut entry.into_mut().local
    }

    /// Gives a definition without a name the next number, and checks that stated numbers increase.
    #[inline]
    fn name_definition<'s>(&mut self, name: Option<Name<'s>>, offset: u32) -> Result<Name<'s>> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            if number < self.next_number || number == u32::MAX {
                return Err(Error::at(
                    offset,
                    format!("`%{number}` is out of order; the next number is {}", self.next_number),
                ));
            }
            self.next_number = number + 1;
        }
        Ok(name)
    }

    #[inline]
    fn label(&mut self, name: &Name, offset: u32) -> Result<Block> {
        let fresh = Block::from_u32(self.labels.len() as u32);
        let slot = self.slot(name);
        match *slot {
            Local::Block(label) => Ok(label),
            Local::Unseen => {
                *slot = Local::Block(fresh);
                self.labels.push(Label { block: None, first_mention: offset });
                Ok(fresh)
            }
            Local::Value(_) => Err(Error::at(offset, format!("`%{name}` is a value, not a block"))),
        }
    }
}

impl<'s> Parser<'_, 's> {
    /// Takes a `%name` that is used as a value of type `ty`.
    #[inline]
    pub fn local_value(&mut self, ty: Type) -> Result<Value> {
        if let Some(number) = self.lexer.name_number()
            && let Some(&Local::Value(value)) = self.locals.numbered.get(number as usize)
            && self.body.type_of(value) == ty
        {
            self.lexer.advance();
            return Ok(value);
        }
        self.named_or_forward_value(ty)
    }

    fn named_or_forward_value(&mut self, ty: Type) -> Result<Value> {
        let slot = self.locals.slot(&self.lexer.name());
        let value = match *slot {
            Local::Value(value) if self.body.type_of(value) == ty => value,
            Local::Value(value) => {
                let (found, expected) = (self.types().display(self.body.type_of(value)), self.types().display(ty));
                return Err(self.lexer.complain(format!("has type `{found}`, but is used as `{expected}`")));
            }
            Local::Unseen => {
                let value = self.body.push_value(ty, undefined());
                *slot = Local::Value(value);
                self.locals.forward.push((value, self.lexer.offset()));
                value
            }
            Local::Block(_) => return Err(self.lexer.complain("is a block, not a value")),
        };
        self.lexer.advance();
        Ok(value)
    }

    #[inline]
    pub fn define_value(&mut self, name: Option<Name<'s>>, offset: u32, ty: Type, def: Def) -> Result<Value> {
        let name = self.locals.name_definition(name, offset)?;
        let slot = self.locals.slot(&name);
        match *slot {
            Local::Unseen => {
                let value = self.body.push_value(ty, def);
                *slot = Local::Value(value);
                Ok(value)
            }
            Local::Value(value) if self.body.def(value) == undefined() => {
                let used = self.body.type_of(value);
                if used != ty {
                    let (ty, used) = (self.types().display(ty), self.types().display(used));
                    return Err(Error::at(offset, format!("`%{name}` has type `{ty}`, but was used as `{used}`")));
                }
                self.body.values[value.index()].def = def;
                Ok(value)
            }
            Local::Value(_) => Err(Error::at(offset, format!("`%{name}` is defined twice"))),
            Local::Block(_) => Err(Error::at(offset, format!("`%{name}` is a block, not a value"))),
        }
    }

    /// Takes a `%name` that names a block, and returns its provisional id.
    pub fn block(&mut self) -> Result<Block> {
        if self.lexer.token != Token::Local {
            return Err(self.lexer.expected_token(Token::Local));
        }
        let label = self.locals.label(&self.lexer.name(), self.lexer.offset())?;
        self.lexer.advance();
        Ok(label)
    }

    /// `label %name`
    pub fn label(&mut self) -> Result<Block> {
        self.lexer.expect_word("label")?;
        self.block()
    }

    /// Starts a block, and takes its label if it has one.
    pub fn define_block(&mut self) -> Result<()> {
        let offset = self.lexer.offset();
        let name = (self.lexer.token == Token::Label).then(|| self.lexer.name());
        self.lexer.eat(Token::Label);
        let name = self.locals.name_definition(name, offset)?;
        let label = self.locals.label(&name, offset)?;
        let block = Block::from_u32(self.body.block_starts.len() as u32);
        if self.locals.labels[label.index()].block.replace(block).is_some() {
            return Err(Error::at(offset, format!("`%{name}` is defined twice")));
        }
        self.body.block_starts.push(self.body.insts.len() as u32);
        Ok(())
    }

    /// Checks that everything mentioned was defined, and gives blocks their final ids.
    pub fn resolve_locals(&mut self, address_taken: &[BlockAddressId]) -> Result<()> {
        let (body, locals, outline) = (&mut *self.body, &mut *self.locals, &self.module.outline);
        let values = locals.forward.iter().filter(|(value, _)| body.def(*value) == undefined()).map(|entry| entry.1);
        let labels = locals.labels.iter().filter(|label| label.block.is_none()).map(|label| label.first_mention);
        if let Some(offset) = values.chain(labels).min() {
            return Err(Lexer::at(outline.source, offset).complain("is not defined"));
        }
        for &id in address_taken {
            let (name, offset) = &outline.block_labels[id.index()];
            let label = locals.label(name, *offset)?;
            match locals.labels[label.index()].block {
                None => return Err(Error::at(*offset, format!("the function has no block `%{name}`"))),
                Some(Block::ENTRY) => return Err(Error::at(*offset, "the entry block's address can't be taken")),
                Some(block) => body.address_taken.push((id, block)),
            }
        }

        let resolve = |block: &mut Block| *block = locals.labels[block.index()].block.unwrap_or(Block::ENTRY);
        body.incoming.iter_mut().for_each(|entry| resolve(&mut entry.block));
        body.cases.iter_mut().for_each(|case| resolve(&mut case.target));
        body.block_lists.iter_mut().for_each(resolve);
        for &end in &body.block_starts[1..] {
            match &mut body.insts[end as usize - 1].kind {
                InstKind::Br { target: a }
                | InstKind::Switch { default: a, .. }
                | InstKind::CallBr { fallthrough: a, .. } => {
                    resolve(a);
                }
                InstKind::CondBr { if_true: a, if_false: b, .. } | InstKind::Invoke { normal: a, unwind: b, .. } => {
                    resolve(a);
                    resolve(b);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
