//! The finished records, as callers see them.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;

use crate::model::{Health, RecordData, RecordId, Role, Slot, Store};
use crate::{Diagnostic, SourceMap, Span, Value};

/// Every def of a TableGen file and its includes.
pub struct Records {
    pub(crate) store: Store,
    pub(crate) sources: SourceMap,
    pub(crate) remarks: Vec<Diagnostic>,
}

impl Records {
    /// Every file that was read from disk, once each, in the order in which they were opened.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.paths()
    }

    /// The text that spans point into.
    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// Warnings, and the output of `dump` statements.
    pub fn remarks(&self) -> &[Diagnostic] {
        &self.remarks
    }

    /// The def of this name.
    pub fn def(&self, name: &str) -> Option<Record<'_>> {
        Some(self.record(self.store.def(self.store.symbols.find(name.as_bytes())?)?))
    }

    /// Every def, in order of definition.
    pub fn defs(&self) -> impl Iterator<Item = Record<'_>> {
        self.store.defs.iter().map(|&id| self.record(id))
    }

    /// The defs that derive from the class, in order of definition; none if there is no such class.
    pub fn derived_from<'a>(&'a self, class_name: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let class = self.class(class_name);
        self.defs().filter(move |def| class.is_some_and(|class| self.store.derives(def.id, class)))
    }

    fn class(&self, name: &str) -> Option<RecordId> {
        self.store.classes.get(&self.store.symbols.find(name.as_bytes())?).copied()
    }

    pub(crate) fn record(&self, id: RecordId) -> Record<'_> {
        Record { records: self, id }
    }

    fn name_of(&self, id: RecordId) -> &str {
        self.store.record_symbol(id).map_or("", |name| self.store.name(name))
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.defs()).finish()
    }
}

/// A `let` that sets some of the bits of a field.
#[derive(Clone, Copy, Debug)]
pub struct BitLet<'a> {
    /// The bits that it sets.
    pub bits: &'a [usize],
    /// From the name of the field to the end of the value.
    pub span: Span,
    /// The name of the class or def in whose body it stands.
    pub body: Span,
}

/// One def. Records of the same [`Records`] compare by order of definition.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    records: &'a Records,
    id: RecordId,
}

impl<'a> Record<'a> {
    fn data(self) -> &'a RecordData {
        &self.records.store[self.id]
    }

    fn slot(self, field: &str) -> Option<Slot> {
        Some(self.data().field(self.records.store.symbols.find(field.as_bytes())?)?.1)
    }

    /// The name; `anonymous_N` if it was given none.
    pub fn name(self) -> &'a str {
        self.records.name_of(self.id)
    }

    /// Whether it was made by `def` without a name, or by `Class<...>` in a value.
    pub fn is_anonymous(self) -> bool {
        self.data().role == Role::AnonymousDef
    }

    /// All the records that it is one of.
    pub fn records(&self) -> &'a Records {
        self.records
    }

    /// Whether no error has left it without a field or a value. Only [`Errors::records`](crate::Errors::records)
    /// has defs that are not sound.
    pub fn is_sound(self) -> bool {
        self.data().health == Health::Sound
    }

    /// Whether it derives from the class, directly or not.
    pub fn is_a(self, class_name: &str) -> bool {
        self.records.class(class_name).is_some_and(|class| self.records.store.derives(self.id, class))
    }

    /// The names of all its superclasses, each after its own.
    pub fn superclasses(self) -> impl Iterator<Item = &'a str> {
        self.records.store.superclasses(self.id).into_iter().map(|class| self.records.name_of(class))
    }

    /// The name in its `def`, the word `def` if it has none, or the `Class<...>` that made it.
    pub fn span(self) -> Span {
        self.data().span
    }

    /// The references to multiclasses, in `defm` statements, that led here; innermost first.
    pub fn instantiations(self) -> &'a [Span] {
        &self.data().instantiations
    }

    /// The value of a field.
    pub fn get(self, field: &str) -> Option<Value<'a>> {
        Some(Value::new(self.records, self.slot(field)?.value))
    }

    /// Where the field was last set: its declaration, a `let`, or the template argument that it copies.
    pub fn field_span(self, field: &str) -> Option<Span> {
        Some(self.records.store.span(self.slot(field)?.site))
    }

    /// Each `let field{...} = ...;` in the bodies of its superclasses and then in its own.
    pub fn bit_lets(self, field: &str) -> Vec<BitLet<'a>> {
        let store = &self.records.store;
        let bodies = store.superclasses(self.id).into_iter().chain([self.id]).map(|owner| store[owner].span);
        let lets = bodies.flat_map(|body| store.bit_lets.get(&body).into_iter().flatten().map(move |it| (body, it)));
        lets.filter(|(_, (name, ..))| store.name(*name) == field)
            .map(|(body, (_, bits, site))| BitLet { bits, span: store.span(*site), body })
            .collect()
    }

    /// Every field, in order of declaration.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let records = self.records;
        self.data().fields().map(move |(field, value)| (records.store.name(field.name), Value::new(records, value)))
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Record<'_> {}

impl Hash for Record<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Ord for Record<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.data().order.cmp(&other.data().order)
    }
}

impl PartialOrd for Record<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}
