//! The values of fields, as callers see them.

use std::fmt;

use crate::model::{Kind, Label, Store, Val};
use crate::{Record, Records, Span};

/// The value of a field, or a part of one. `Display` writes it as TableGen.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    records: &'a Records,
    value: Val,
}

/// One bit of a `bits<n>` value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit<'a> {
    /// `0`
    Zero,
    /// `1`
    One,
    /// `?`
    Unset,
    /// This bit of this field, which is still unset, as after `let Inst{4-0} = rd;`.
    Field(&'a str, u32),
}

impl<'a> Value<'a> {
    pub(crate) fn new(records: &'a Records, value: Val) -> Value<'a> {
        Value { records, value }
    }

    fn store(self) -> &'a Store {
        &self.records.store
    }

    /// Whether this is `?`. A `bits<n>` field that was never set is not: it holds n unset bits.
    pub fn is_unset(self) -> bool {
        self.value == Val::UNSET
    }

    /// An `int`, a `bit`, or `bits` that are all known and fit in 64.
    pub fn as_int(self) -> Option<i64> {
        let too_wide = self.store().operands(self.value).iter().skip(64).any(|&bit| bit == Val::TRUE);
        self.store().number(self.value).filter(|_| !too_wide)
    }

    /// A string or code. `None` also if `!substr` has cut one of its characters in two.
    pub fn as_str(self) -> Option<&'a str> {
        str::from_utf8(&self.store().symbols[self.store().text(self.value)?]).ok()
    }

    /// Where the text of a `[{ }]` literal stands. Code that was computed has no such place.
    pub fn code_span(self) -> Option<Span> {
        let Kind::Code(_, site) = self.store().kind(self.value) else { return None };
        Some(self.store().span(site)).filter(|span| !span.is_nowhere())
    }

    /// A def.
    pub fn as_def(self) -> Option<Record<'a>> {
        self.value.as_def().map(|id| self.records.record(id))
    }

    /// The elements of a list.
    pub fn as_list(self) -> Option<Vec<Value<'a>>> {
        Some(self.store().list(self.value)?.iter().map(|&element| Value::new(self.records, element)).collect())
    }

    /// A dag.
    pub fn as_dag(self) -> Option<Dag<'a>> {
        self.store().dag(self.value).map(|(span, labels)| Dag { whole: self, span, labels })
    }

    /// The bits of a `bits<n>`, least significant first. `None` also if one is an unresolved expression.
    pub fn as_bits(self) -> Option<Vec<Bit<'a>>> {
        let store = self.store();
        let field = |value: Val, place: u32| match store.kind(value) {
            Kind::Variable(name) => Some(Bit::Field(store.name(name), place)),
            _ => None,
        };
        let bit = |&value: &Val| match store.kind(value) {
            Kind::Unset => Some(Bit::Unset),
            Kind::Bit(set) => Some(if set { Bit::One } else { Bit::Zero }),
            Kind::BitOf(place) => field(store.operands(value)[0], place),
            _ => field(value, 0),
        };
        if store.kind(self.value) == Kind::Bits { store.operands(self.value).iter().map(bit).collect() } else { None }
    }
}

/// Values of the same [`Records`] are equal if they read the same, wherever they were written.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value || self.store().value_bytes(self.value) == other.store().value_bytes(other.value)
    }
}

impl Eq for Value<'_> {}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.store().show(self.value, usize::MAX))
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// `(operator:$name argument:$name, ...)`.
///
/// The spans are those of the literal, and survive substitution. Arguments keep theirs through `!con`, `!foreach`
/// and the `!setdag` operators; a dag that `!dag` made has the span of the place that was being evaluated.
#[derive(Clone, Copy)]
pub struct Dag<'a> {
    whole: Value<'a>,
    span: Span,
    labels: &'a [Label],
}

/// One argument of a [`Dag`].
#[derive(Clone, Copy, Debug)]
pub struct DagArg<'a> {
    /// The value; unset for a bare `$name`.
    pub value: Value<'a>,
    /// The name, without its `$`.
    pub name: Option<&'a str>,
    /// The value together with its name.
    pub span: Span,
}

impl<'a> Dag<'a> {
    fn operand(self, place: usize) -> DagArg<'a> {
        let (store, label) = (self.whole.store(), self.labels[place]);
        let value = Value::new(self.whole.records, store.operands(self.whole.value)[place]);
        DagArg { value, name: label.name.map(|name| store.name(name)), span: label.span }
    }

    /// The operator.
    pub fn operator(self) -> Value<'a> {
        self.operand(0).value
    }

    /// The name of the operator, without its `$`.
    pub fn name(self) -> Option<&'a str> {
        self.operand(0).name
    }

    /// From parenthesis to parenthesis.
    pub fn span(self) -> Span {
        self.span
    }

    /// The operator together with its name.
    pub fn operator_span(self) -> Span {
        self.labels[0].span
    }

    /// The arguments.
    pub fn args(self) -> Vec<DagArg<'a>> {
        (1..self.labels.len()).map(|place| self.operand(place)).collect()
    }

    /// The dag as a value.
    pub fn as_value(self) -> Value<'a> {
        self.whole
    }
}

impl fmt::Display for Dag<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.whole, out)
    }
}

impl fmt::Debug for Dag<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.whole, out)
    }
}
