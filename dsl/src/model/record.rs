//! Records. The names and types of the fields are a [`Layout`], shared by all records that inherit them alike, so
//! that deriving from a class copies eight bytes a field.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Kind, Site, Store, Symbol, Type, Val};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RecordId(NonZeroU32);

impl RecordId {
    pub fn new(index: usize) -> RecordId {
        RecordId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: Symbol,
    pub ty: Type,
    /// Declared with `field`, which lets it stay unresolved.
    pub may_stay_open: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub fields: Vec<Field>,
    places: HashMap<Symbol, u32>,
}

impl Layout {
    pub fn place(&self, name: Symbol) -> Option<usize> {
        self.places.get(&name).map(|&place| place as usize)
    }

    pub fn push(&mut self, field: Field) -> usize {
        self.places.insert(field.name, self.fields.len() as u32);
        self.fields.push(field);
        self.fields.len() - 1
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub value: Val,
    /// Where it was last set.
    pub site: Site,
}

#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub name: Symbol,
    /// `Class:name` or `Multiclass::name`, the variable that stands for it.
    pub qualified: Symbol,
    pub ty: Type,
    pub default: Val,
    pub is_optional: bool,
    pub span: Span,
    pub is_used: bool,
}

/// An `assert`, or without a condition a `dump`.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub condition: Option<Val>,
    pub message: Val,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// `own_name` is the variable for `NAME`, and `ty` the type that the class's name denotes.
    Class {
        own_name: Symbol,
        ty: Type,
    },
    Multiclass {
        own_name: Symbol,
    },
    Def,
    AnonymousDef,
}

/// What an error has left wrong with a record. Errors that would follow from it are not reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Health {
    Sound,
    LacksValues,
    LacksFields,
}

#[derive(Clone)]
pub(crate) struct RecordData {
    pub name: Val,
    pub role: Role,
    pub health: Health,
    /// The type of the record as a value: its direct superclasses.
    pub ty: Type,
    /// The place among the finished defs.
    pub order: u32,
    pub span: Span,
    /// What `!locs` gives for `span`: llvm-tblgen credits equal `Class<...>` values to the first that it met.
    pub listed_span: Span,
    pub parents: SmallVec<[RecordId; 4]>,
    /// The length of [`Store::superclasses`].
    pub lineage: u32,
    pub has_subclasses: bool,
    pub layout: Arc<Layout>,
    pub slots: Vec<Slot>,
    pub params: Vec<Param>,
    pub checks: Vec<Check>,
    /// The `defm` statements that led here, innermost first.
    pub instantiations: SmallVec<[Span; 2]>,
    /// A bit for each instantiation that `!locs` leaves out, as llvm-tblgen does for loops and inheritance.
    pub unlisted: u64,
}

impl RecordData {
    pub fn field(&self, name: Symbol) -> Option<(Field, Slot)> {
        self.layout.place(name).map(|place| (self.layout.fields[place], self.slots[place]))
    }

    pub fn fields(&self) -> impl Iterator<Item = (Field, Val)> + Clone {
        self.layout.fields.iter().zip(&self.slots).map(|(&field, slot)| (field, slot.value))
    }

    /// The variable that stands for `NAME` in a class or multiclass.
    pub fn own_name(&self) -> Option<Symbol> {
        if let Role::Class { own_name, .. } | Role::Multiclass { own_name } = self.role { Some(own_name) } else { None }
    }
}

impl Index<RecordId> for Store {
    type Output = RecordData;

    fn index(&self, id: RecordId) -> &RecordData {
        &self.records[id.index()]
    }
}

impl IndexMut<RecordId> for Store {
    fn index_mut(&mut self, id: RecordId) -> &mut RecordData {
        &mut self.records[id.index()]
    }
}

impl Store {
    /// The record's name, unless that still waits for a variable.
    pub fn record_symbol(&self, record: RecordId) -> Option<Symbol> {
        match self.kind(self[record].name) {
            Kind::String(name) | Kind::Code(name, _) | Kind::Anonymous(name) => Some(name),
            _ => None,
        }
    }

    pub fn record_name(&self, record: RecordId) -> &[u8] {
        self.record_symbol(record).map_or(&[], |name| &self.symbols[name])
    }

    pub fn derives(&self, record: RecordId, base: RecordId) -> bool {
        let parents = &self[record].parents;
        parents.contains(&base) || parents.iter().any(|&parent| self.derives(parent, base))
    }

    /// Every superclass, each after its own. One that is reached in two ways comes twice.
    pub fn superclasses(&self, record: RecordId) -> Vec<RecordId> {
        let mut found = Vec::new();
        let mut pending = self[record].parents.clone();
        while let Some(class) = pending.pop() {
            found.push(class);
            pending.extend_from_slice(&self[class].parents);
        }
        found.reverse();
        found
    }
}
