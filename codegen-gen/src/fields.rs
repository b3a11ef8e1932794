//! Typed reading of record fields.

use crate::errors::{Result, error, fail};
use dagsel_dsl::{Dag, Record, Records, Span, Value};
use proc_macro2::{Ident, Literal};
use quote::format_ident;
use std::collections::HashMap;

pub trait Fields<'a>: Copy {
    /// Where the field was set.
    fn place(self, field: &str) -> Span;
    fn read<T>(self, field: &str, convert: impl FnOnce(Value<'a>) -> Option<T>) -> Result<T>;

    fn int<T: TryFrom<i64>>(self, field: &str) -> Result<T> {
        let value = self.read(field, |value| value.as_int())?;
        T::try_from(value)
            .or_else(|_| fail(format!("`{field}` is out of range"), self.place(field), format!("{value}")))
    }

    fn flag(self, field: &str) -> Result<bool> {
        Ok(self.int::<i64>(field)? != 0)
    }

    fn text(self, field: &str) -> Result<&'a str> {
        self.read(field, |value| value.as_str())
    }

    fn def(self, field: &str) -> Result<Record<'a>> {
        self.read(field, |value| value.as_def())
    }

    fn dag(self, field: &str) -> Result<Dag<'a>> {
        self.read(field, |value| value.as_dag())
    }

    fn list<T>(self, field: &str, convert: impl FnMut(Value<'a>) -> Option<T>) -> Result<Vec<T>> {
        self.read(field, |value| value.as_list()?.into_iter().map(convert).collect())
    }

    fn defs(self, field: &str) -> Result<Vec<Record<'a>>> {
        self.list(field, |value| value.as_def())
    }

    fn dags(self, field: &str) -> Result<Vec<Dag<'a>>> {
        self.list(field, |value| value.as_dag())
    }

    /// A field that names something in Rust.
    fn ident(self, field: &str) -> Result<Ident> {
        let text = self.text(field)?;
        syn::parse_str(text).or_else(|_| fail(format!("`{text}` is not a Rust name"), self.place(field), "set here"))
    }
}

impl<'a> Fields<'a> for Record<'a> {
    fn place(self, field: &str) -> Span {
        self.field_span(field).unwrap_or(self.span())
    }

    fn read<T>(self, field: &str, convert: impl FnOnce(Value<'a>) -> Option<T>) -> Result<T> {
        self.get(field).and_then(convert).ok_or_else(|| {
            let diagnostic = error(format!("`{field}` has no value"), self.span(), "in this record");
            diagnostic.help(format!("set it with `let {field} = ...;`")).into()
        })
    }
}

/// The record that a dag starts with.
pub fn operator(dag: Dag<'_>) -> Result<Record<'_>> {
    dag.operator().as_def().map_or_else(|| fail("a dag must start with a def", dag.operator_span(), "not a def"), Ok)
}

/// The records of one class, numbered in order of definition.
pub struct Numbered<'a> {
    pub list: Vec<Record<'a>>,
    numbers: HashMap<Record<'a>, usize>,
}

impl<'a> Numbered<'a> {
    pub fn new(records: &'a Records, class: &str) -> Self {
        let list: Vec<_> = records.derived_from(class).collect();
        Self { numbers: list.iter().copied().zip(0..).collect(), list }
    }

    pub fn find(&self, record: Record<'a>) -> Option<usize> {
        self.numbers.get(&record).copied()
    }

    /// The number of a record that TableGen has already checked to be of the class.
    pub fn number(&self, record: Record<'a>) -> usize {
        self.numbers[&record]
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'a>> + '_ {
        self.list.iter().copied()
    }
}

/// A number without a suffix, so that it takes the type of its place.
pub fn number(value: impl TryInto<i128>) -> Literal {
    Literal::i128_unsuffixed(value.try_into().unwrap_or_else(|_| unreachable!("at most 64 bits")))
}

/// The name of the Rust constant for a record.
pub fn constant_name(record: Record<'_>) -> Ident {
    let name = record.name().to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format_ident!("{}{name}", if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "_0" })
}
