//! The types and operations that patterns are made of.

pub mod nodes;
pub mod types;

use crate::errors::Errors;
use dagsel_dsl::Records;
use nodes::Nodes;
use types::Types;

pub struct Model<'a> {
    pub records: &'a Records,
    pub types: Types<'a>,
    pub nodes: Nodes<'a>,
}

impl<'a> Model<'a> {
    pub fn read(records: &'a Records, errors: &mut Errors) -> Option<Self> {
        let types = Types::read(records, errors)?;
        let nodes = Nodes::read(records, errors)?;
        Some(Self { records, types, nodes })
    }
}
