//! Arrays and structs: their table, their layout and their leaves.
//!
//! The module's table is frozen before bodies are read, so each body has a table of its own that
//! continues the module's numbering. [`Types`] looks at both.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::{Align, Alignments, DataLayout, MAX_NESTING, MAX_TYPE_SIZE, Type};
use crate::error::{Error, Result};

/// A field of a struct or an element of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub ty: Type,
    /// How many leaves the earlier members have.
    pub first_leaf: u32,
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate<'a> {
    Array { element: Type, len: u64 },
    Struct { fields: &'a [Member], packed: bool },
}

/// What identifies an aggregate.
#[derive(Clone, Copy, Hash)]
pub(crate) enum AggregateKey<'a> {
    Array { element: Type, len: u64 },
    Struct { fields: &'a [Type], packed: bool },
}

#[derive(Clone, Debug)]
enum Shape {
    Array { element: Type, len: u64 },
    Struct { fields: Range<u32>, packed: bool },
}

#[derive(Clone, Debug)]
struct Entry {
    shape: Shape,
    hash: u64,
    size: u64,
    align: Alignments,
    leaf_count: u32,
    depth: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AggregateTable {
    entries: Vec<Entry>,
    fields: Vec<Member>,
    by_hash: HashTable<u32>,
}

impl AggregateTable {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.fields.clear();
        self.by_hash.clear();
    }

    #[inline]
    fn view(&self, entry: &Entry) -> Aggregate<'_> {
        match entry.shape {
            Shape::Array { element, len } => Aggregate::Array { element, len },
            Shape::Struct { ref fields, packed } => {
                Aggregate::Struct { fields: &self.fields[fields.start as usize..fields.end as usize], packed }
            }
        }
    }

    fn find(&self, hash: u64, key: AggregateKey) -> Option<usize> {
        let matches = |&index: &u32| match (self.view(&self.entries[index as usize]), key) {
            (Aggregate::Array { element, len }, AggregateKey::Array { element: wanted, len: wanted_len }) => {
                element == wanted && len == wanted_len
            }
            (Aggregate::Struct { fields, packed }, AggregateKey::Struct { fields: wanted, packed: wanted_packed }) => {
                packed == wanted_packed && fields.iter().map(|field| &field.ty).eq(wanted)
            }
            _ => false,
        };
        self.by_hash.find(hash, matches).map(|&index| index as usize)
    }

    /// Finds an aggregate of sized members in `shared` or here, or else adds it here.
    pub(crate) fn intern(&mut self, shared: &Self, layout: &DataLayout, key: AggregateKey) -> Result<Type> {
        let hash = FixedState::default().hash_one(key);
        if let Some(index) = shared.find(hash, key).or_else(|| Some(shared.entries.len() + self.find(hash, key)?)) {
            return Ok(Type::aggregate(index));
        }
        let too_large = || Error::new("this type is larger than the limit of 2^61 bytes");
        let limited = |size: Option<u64>| size.filter(|&size| size <= MAX_TYPE_SIZE).ok_or_else(too_large);
        let types = Types { layout, shared, local: self };
        let mut members = Vec::new();
        let entry = match key {
            AggregateKey::Array { element, len } => Entry {
                shape: Shape::Array { element, len },
                hash,
                size: limited(types.size(element).checked_mul(len))?,
                align: types.alignments(element),
                leaf_count: types.leaf_count(element).saturating_mul(len.try_into().unwrap_or(u32::MAX)),
                depth: types.depth(element) + 1,
            },
            AggregateKey::Struct { fields, packed } => {
                let (mut size, mut align, mut leaf_count, mut depth) = (0, Align::ONE, 0u32, 0);
                for &ty in fields {
                    let field_align = if packed { Align::ONE } else { types.align(ty) };
                    let offset = field_align.round_up(size);
                    members.push(Member { ty, first_leaf: leaf_count, offset });
                    size = limited(offset.checked_add(types.size(ty)))?;
                    align = align.max(field_align);
                    leaf_count = leaf_count.saturating_add(types.leaf_count(ty));
                    depth = depth.max(types.depth(ty));
                }
                let abi = if packed { Align::ONE } else { align.max(layout.aggregate_align.abi) };
                let start = self.fields.len() as u32;
                Entry {
                    shape: Shape::Struct { fields: start..start + fields.len() as u32, packed },
                    hash,
                    size: abi.round_up(size),
                    align: Alignments { abi, preferred: abi.max(layout.aggregate_align.preferred) },
                    leaf_count,
                    depth: depth + 1,
                }
            }
        };
        if entry.depth > MAX_NESTING {
            return Err(Error::new(format!("types nest deeper than the limit of {MAX_NESTING}")));
        }
        let index = self.entries.len();
        self.fields.append(&mut members);
        self.entries.push(entry);
        self.by_hash.insert_unique(hash, index as u32, |&index| self.entries[index as usize].hash);
        Ok(Type::aggregate(shared.entries.len() + index))
    }
}

/// Answers questions about any type. Get one from [`Module::types`](super::Module::types) or, for the
/// types in a body, from [`Body::types`](super::Body::types).
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub layout: &'a DataLayout,
    pub(super) shared: &'a AggregateTable,
    pub(super) local: &'a AggregateTable,
}

impl<'a> Types<'a> {
    #[inline]
    fn entry(self, ty: Type) -> Option<(&'a AggregateTable, &'a Entry)> {
        let index = ty.aggregate_index()?;
        Some(match self.shared.entries.get(index) {
            Some(entry) => (self.shared, entry),
            None => (self.local, &self.local.entries[index - self.shared.entries.len()]),
        })
    }

    fn depth(self, ty: Type) -> u32 {
        self.entry(ty).map_or(0, |(_, entry)| entry.depth)
    }

    #[inline]
    fn alignments(self, ty: Type) -> Alignments {
        self.entry(ty).map_or_else(|| self.layout.alignments(ty), |(_, entry)| entry.align)
    }

    #[inline]
    pub fn aggregate(self, ty: Type) -> Option<Aggregate<'a>> {
        self.entry(ty).map(|(table, entry)| table.view(entry))
    }

    /// The distance in bytes between the elements of an array of `ty`.
    #[inline]
    pub fn size(self, ty: Type) -> u64 {
        match self.entry(ty) {
            Some((_, entry)) => entry.size,
            None => self.layout.alignments(ty).abi.round_up(self.store_size(ty)),
        }
    }

    /// How many bytes a store of `ty` may overwrite.
    #[inline]
    pub fn store_size(self, ty: Type) -> u64 {
        self.entry(ty).map_or_else(|| u64::from(self.layout.bits(ty).div_ceil(8)), |(_, entry)| entry.size)
    }

    /// The alignment that the ABI requires.
    #[inline]
    pub fn align(self, ty: Type) -> Align {
        self.alignments(ty).abi
    }

    pub fn preferred_align(self, ty: Type) -> Align {
        self.alignments(ty).preferred
    }

    /// How many scalars and vectors make up `ty`: 0 for an unsized type, and `u32::MAX` for that many or more.
    #[inline]
    pub fn leaf_count(self, ty: Type) -> u32 {
        self.entry(ty).map_or(u32::from(ty.is_sized()), |(_, entry)| entry.leaf_count)
    }

    /// How many fields or elements an aggregate has; 0 for any other type.
    pub fn member_count(self, ty: Type) -> u64 {
        match self.aggregate(ty) {
            Some(Aggregate::Array { len, .. }) => len,
            Some(Aggregate::Struct { fields, .. }) => fields.len() as u64,
            None => 0,
        }
    }

    /// A field or an element, if `ty` is an aggregate that has it.
    #[inline]
    pub fn member(self, ty: Type, index: u64) -> Option<Member> {
        match self.aggregate(ty)? {
            Aggregate::Array { element, len } => (index < len).then(|| Member {
                ty: element,
                first_leaf: self.leaf_count(element).saturating_mul(index.try_into().unwrap_or(u32::MAX)),
                offset: self.size(element) * index,
            }),
            Aggregate::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The scalars and vectors in `ty` with their byte offsets, in order. A scalar or a vector is its own leaf.
    pub fn leaves(self, ty: Type) -> Leaves<'a> {
        let mut pending = SmallVec::new();
        pending.push(Visit { ty, offset: 0, next_member: 0 });
        Leaves { types: self, pending }
    }

    /// Spells a type as the text form does. Very long ones are cut short.
    pub fn display(self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty, &mut 48))
    }

    fn write(self, f: &mut fmt::Formatter<'_>, ty: Type, budget: &mut u32) -> fmt::Result {
        *budget = budget.saturating_sub(1);
        match self.aggregate(ty) {
            None => write!(f, "{ty}"),
            Some(Aggregate::Array { element, len }) => {
                write!(f, "[{len} x ")?;
                self.write(f, element, budget)?;
                f.write_str("]")
            }
            Some(Aggregate::Struct { fields, packed }) => {
                f.write_str(if packed { "<{" } else { "{" })?;
                for (index, field) in fields.iter().enumerate() {
                    f.write_str(if index == 0 { " " } else { ", " })?;
                    if *budget == 0 {
                        f.write_str("...")?;
                        break;
                    }
                    self.write(f, field.ty, budget)?;
                }
                f.write_str(if packed { " }>" } else { " }" })
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub ty: Type,
    pub offset: u64,
}

#[derive(Clone, Copy)]
struct Visit {
    ty: Type,
    offset: u64,
    next_member: u64,
}

#[derive(Clone)]
pub struct Leaves<'a> {
    types: Types<'a>,
    pending: SmallVec<[Visit; 4]>,
}

impl Iterator for Leaves<'_> {
    type Item = Leaf;

    fn next(&mut self) -> Option<Leaf> {
        loop {
            let Visit { ty, offset, next_member } = self.pending.pop()?;
            if self.types.leaf_count(ty) == 0 {
                continue;
            }
            if !ty.is_aggregate() {
                return Some(Leaf { ty, offset });
            }
            if let Some(member) = self.types.member(ty, next_member) {
                self.pending.push(Visit { ty, offset, next_member: next_member + 1 });
                self.pending.push(Visit { ty: member.ty, offset: offset + member.offset, next_member: 0 });
            }
        }
    }
}
