//! Metadata. Records are kept as they are, and [`Outline::node`] names their fields.
//!
//! Each function numbers its own nodes on from the module's. A [`MetadataId`] is a place in the table of them all.

use std::ops::Range;

use foldhash::HashMap;

use super::constants::{Form, wide_integer};
use super::stream::{Bits, Block, Fields, Record, lookup, missing, text};
use super::{Outline, corrupt};
use crate::error::Result;
use crate::ir::{Constant, Field, MetadataId, Node, NodeKind, Operand};
use crate::read::metadata::Attachment;

const VALUE: u32 = 2;
const TUPLE: u32 = 3;
const NAME: u32 = 4;
const DISTINCT_TUPLE: u32 = 5;
const KIND: u32 = 6;
const LOCATION: u32 = 7;
const NAMED_NODE: u32 = 10;
const ENUMERATOR: u32 = 14;
const EXPRESSION: u32 = 29;
const STRINGS: u32 = 35;
const SYMBOL_ATTACHMENT: u32 = 36;
const INDEX_OFFSET: u32 = 38;
const INDEX: u32 = 39;

#[derive(Clone, Copy, Debug)]
struct Entry {
    code: u32,
    /// Where the nodes of its function start in the table.
    first_own: u32,
    /// Its part of `numbers`, or for a string of the source.
    start: u32,
    len: u32,
}

#[derive(Debug, Default)]
pub struct MetadataTable {
    entries: Vec<Entry>,
    /// How many of them the module has.
    shared: u32,
    numbers: Vec<u64>,
    kinds: HashMap<u64, Attachment>,
}

/// What the module's block says besides its nodes.
#[derive(Default)]
pub struct Mentions {
    pub named: Vec<(Vec<u8>, Vec<u64>)>,
    /// The number of a symbol, a kind and a node.
    pub attachments: Vec<[u64; 3]>,
}

impl MetadataTable {
    pub fn read_kinds(&mut self, block: Block) -> Result<()> {
        block.each_record(|_, record| {
            let mut fields = Fields(&record.numbers);
            self.kinds.insert(fields.next()?, Attachment::named(&text(fields.0)));
            Ok(())
        })
    }

    pub fn kind(&self, number: u64) -> Result<Attachment> {
        self.kinds.get(&number).copied().ok_or_else(|| missing("kind of metadata"))
    }

    pub fn read_shared(&mut self, source: &[u8], block: Block) -> Result<Mentions> {
        let mut mentions = Mentions::default();
        self.shared = self.read(source, block, &mut mentions)?.end;
        Ok(mentions)
    }

    /// Returns the part of the table that the block has filled.
    pub fn read(&mut self, source: &[u8], block: Block, mentions: &mut Mentions) -> Result<Range<u32>> {
        let (first_own, mut name) = (self.entries.len() as u32, Vec::new());
        block.each_record(|code, record| {
            let mut fields = Fields(&record.numbers);
            match code {
                STRINGS => self.read_strings(source, record)?,
                NAME => name = text(fields.0),
                NAMED_NODE => mentions.named.push((std::mem::take(&mut name), fields.0.to_vec())),
                SYMBOL_ATTACHMENT => {
                    let symbol = fields.next()?;
                    mentions
                        .attachments
                        .extend(fields.0.as_chunks().0.iter().map(|&[kind, node]| [symbol, kind, node]));
                }
                KIND | INDEX_OFFSET | INDEX => {}
                _ => {
                    let (start, len) = (self.numbers.len() as u32, fields.0.len() as u32);
                    self.entries.push(Entry { code, first_own, start, len });
                    self.numbers.extend_from_slice(fields.0);
                }
            }
            let fits = self.numbers.len().max(self.entries.len()) < i32::MAX as usize;
            if fits { Ok(()) } else { Err(corrupt("there is too much metadata")) }
        })?;
        Ok(first_own..self.entries.len() as u32)
    }

    /// The blob holds the lengths as a bitstream, and then the characters.
    fn read_strings(&mut self, source: &[u8], record: &Record) -> Result<()> {
        let malformed = || corrupt("the strings of the metadata are malformed");
        let [count, offset] = Fields(&record.numbers).array()?;
        if offset > record.blob.len() as u64 || count > offset * 8 / 6 {
            return Err(malformed());
        }
        let mut start = record.blob.start + offset as usize;
        let mut lengths = Bits::new(&source[record.blob.start..start]);
        for _ in 0..count {
            let len = Some(lengths.variable(6))
                .filter(|&len| len <= (record.blob.end - start) as u64)
                .ok_or_else(malformed)?;
            self.entries.push(Entry { code: STRINGS, first_own: 0, start: start as u32, len: len as u32 });
            start += len as usize;
        }
        Ok(())
    }

    /// The id of the node with this number, in a function whose own nodes start at `first_own`.
    #[inline]
    pub fn id(&self, number: u64, first_own: u32) -> Result<MetadataId> {
        let index = number.checked_sub(self.shared.into()).map_or(number, |own| own.saturating_add(first_own.into()));
        lookup(&self.entries, index, "metadata").map(|_| MetadataId::from_u32(index as u32))
    }

    pub fn shared_id(&self, number: u64) -> Result<MetadataId> {
        self.id(number, u32::MAX)
    }

    fn numbers(&self, entry: Entry) -> &[u64] {
        &self.numbers[entry.start as usize..][..entry.len as usize]
    }

    /// The numbers of the type and the value that an entry wraps.
    pub fn value(&self, id: MetadataId) -> Option<[u64; 2]> {
        let entry = Some(self.entries[id.index()]).filter(|entry| entry.code == VALUE)?;
        self.numbers(entry).as_array().copied()
    }
}

/// How a field is held, and at which place of its record.
#[derive(Clone, Copy)]
enum Slot {
    Number(usize),
    /// The number of a node or a string plus 1, or 0 for none.
    Reference(usize),
    /// A reference if the first number has this bit, as it does from version 21 on; else a number.
    Either(usize, u64),
    /// A bit of the first number.
    Bit(u64),
}

#[rustfmt::skip]
fn layout(code: u32) -> (NodeKind, &'static [(Field, Slot)]) {
    use Field::*;
    use NodeKind as Kind;
    use Slot::{Bit, Either, Number as N, Reference as R};
    match code {
        TUPLE | DISTINCT_TUPLE => (Kind::Tuple, &[]),
        EXPRESSION => (Kind::Expression, &[]),
        LOCATION => (Kind::Location, &[(Line, N(1)), (Column, N(2)), (InlinedAt, R(4))]),
        ENUMERATOR => (Kind::Enumerator, &[(IsUnsigned, Bit(2)), (Name, R(2))]),
        13 => (Kind::Subrange, &[(Count, R(1)), (LowerBound, R(2)), (UpperBound, R(3))]),
        15 => (Kind::BasicType, &[(Tag, N(1)), (Name, R(2)), (Size, Either(3, 2)), (Encoding, N(5))]),
        16 => (Kind::File, &[(Filename, R(1)), (Directory, R(2))]),
        17 => (Kind::DerivedType, &[
            (Tag, N(1)), (Name, R(2)), (File, R(3)), (Line, N(4)), (Scope, R(5)), (BaseType, R(6)),
            (Size, Either(7, 2)), (Align, N(8)), (Offset, Either(9, 2)), (Flags, N(10)), (ExtraData, R(11)),
        ]),
        18 => (Kind::CompositeType, &[
            (Tag, N(1)), (Name, R(2)), (File, R(3)), (Line, N(4)), (Scope, R(5)), (BaseType, R(6)),
            (Size, Either(7, 4)), (Align, N(8)), (Flags, N(10)), (Elements, R(11)), (VtableHolder, R(13)),
            (TemplateParams, R(14)), (Discriminator, R(16)),
        ]),
        19 => (Kind::SubroutineType, &[(Flags, N(1)), (Types, R(2)), (Convention, N(3))]),
        20 => (Kind::CompileUnit, &[
            (Language, N(1)), (File, R(2)), (Producer, R(3)), (EmissionKind, N(8)), (Enums, R(9)),
            (RetainedTypes, R(10)), (Globals, R(12)), (Imports, R(13)),
        ]),
        21 => (Kind::Subprogram, &[
            (Scope, R(1)), (Name, R(2)), (LinkageName, R(3)), (File, R(4)), (Line, N(5)), (Type, R(6)),
            (ScopeLine, N(7)), (ContainingType, R(8)), (SpFlags, N(9)), (VirtualIndex, N(10)), (Flags, N(11)),
            (Unit, R(12)), (TemplateParams, R(13)), (Declaration, R(14)), (RetainedNodes, R(15)),
        ]),
        22 => (Kind::LexicalBlock, &[(Scope, R(1)), (File, R(2))]),
        23 => (Kind::LexicalBlockFile, &[(Scope, R(1)), (File, R(2))]),
        24 => (Kind::Namespace, &[(ExportSymbols, Bit(2)), (Scope, R(1)), (Name, R(2))]),
        25 => (Kind::TemplateTypeParameter, &[(Name, R(1)), (Type, R(2)), (Defaulted, N(3))]),
        26 => (Kind::TemplateValueParameter, &[
            (Tag, N(1)), (Name, R(2)), (Type, R(3)), (Defaulted, N(4)), (Value, R(5)),
        ]),
        27 => (Kind::GlobalVariable, &[
            (Scope, R(1)), (Name, R(2)), (LinkageName, R(3)), (File, R(4)), (Line, N(5)), (Type, R(6)),
            (IsLocal, N(7)), (IsDefinition, N(8)), (Declaration, R(9)), (TemplateParams, R(10)), (Align, N(11)),
        ]),
        28 => (Kind::LocalVariable, &[
            (Scope, R(1)), (Name, R(2)), (File, R(3)), (Line, N(4)), (Type, R(5)), (Arg, N(6)), (Flags, N(7)),
            (Align, N(8)),
        ]),
        31 => (Kind::ImportedEntity, &[
            (Tag, N(1)), (Scope, R(2)), (Entity, R(3)), (Line, N(4)), (Name, R(5)), (File, R(6)),
        ]),
        32 => (Kind::Module, &[(Scope, R(2)), (Name, R(3))]),
        37 => (Kind::GlobalVariableExpression, &[(Var, R(1)), (Expr, R(2))]),
        _ => (Kind::Other, &[]),
    }
}

impl<'s> Outline<'s> {
    pub(super) fn operand(&self, id: MetadataId) -> Operand<'s> {
        let entry = self.metadata.entries[id.index()];
        if entry.code == STRINGS {
            return Operand::Text(self.source[entry.start as usize..][..entry.len as usize].into());
        }
        let Some([_, number]) = self.metadata.value(id) else { return Operand::Node(id) };
        let Ok(&constant) = lookup(&self.constants.entries[..self.constants.shared as usize], number, "") else {
            return Operand::Null;
        };
        match constant.form {
            Form::Plain(Constant::Global { symbol, .. }) => Operand::Symbol(symbol),
            _ => self.constants.integer(constant).map_or(Operand::Null, Operand::Int),
        }
    }

    pub fn node(&self, id: MetadataId) -> Result<Node<'s>> {
        let entry = self.metadata.entries[id.index()];
        let (kind, slots) = layout(entry.code);
        let mut node = Node::new(kind);
        let numbers = if kind == NodeKind::Other { &[] } else { self.metadata.numbers(entry) };
        let number = |place: usize| numbers.get(place).copied().unwrap_or(0);
        let reference = |number: u64| match number.checked_sub(1) {
            Some(number) => self.metadata.id(number, entry.first_own).map(|id| self.operand(id)),
            None => Ok(Operand::Null),
        };
        node.fields.reserve(slots.len());
        for &(field, slot) in slots {
            let operand = match slot {
                Slot::Reference(place) => reference(number(place))?,
                Slot::Either(place, bit) if number(0) & bit != 0 => reference(number(place))?,
                Slot::Number(place) | Slot::Either(place, _) => Operand::Int(number(place).into()),
                Slot::Bit(bit) => Operand::Int((number(0) & bit != 0).into()),
            };
            node.fields.push((field, operand));
        }
        match kind {
            NodeKind::Tuple => {
                for &number in numbers {
                    node.fields.push((Field::Item, reference(number)?));
                }
            }
            NodeKind::Expression => {
                node.fields.extend(numbers.iter().skip(1).map(|&number| (Field::Item, Operand::Int(number.into()))));
            }
            NodeKind::Location => node.fields.push((Field::Scope, reference(number(3).saturating_add(1))?)),
            NodeKind::Enumerator => {
                let value = wide_integer(Fields(numbers.get(3..).unwrap_or_default()));
                let unused = if number(0) & 2 != 0 { 0 } else { 128 - number(1).clamp(1, 128) };
                node.fields.push((Field::Value, Operand::Int(value << unused >> unused)));
            }
            _ => {}
        }
        Ok(node)
    }
}
