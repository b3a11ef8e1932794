//! The types and operations that patterns are made of.

pub mod nodes;
pub mod types;

use crate::errors::Errors;
use dagsel_dsl::Records;
use nodes::Nodes;
use proc_macro2::TokenStream;
use quote::quote;
use types::Types;

const COMMENT_COLUMNS: usize = 100;

pub struct Model<'a> {
    pub records: &'a Records,
    pub types: Types<'a>,
    pub nodes: Nodes<'a>,
    /// Whether the tables are for a person to read.
    pub is_commented: bool,
}

impl<'a> Model<'a> {
    pub fn read(records: &'a Records, errors: &mut Errors) -> Option<Self> {
        let (types, nodes) = (Types::read(records, errors), Nodes::read(records, errors));
        Some(Self { records, types: types?, nodes, is_commented: false })
    }

    /// A comment for the row of a table that follows.
    pub fn comment(&self, text: impl FnOnce() -> String) -> Option<TokenStream> {
        let text = self.is_commented.then(text)?;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut().filter(|line| line.len() + word.len() < COMMENT_COLUMNS) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(format!(" {word}")),
            }
        }
        Some(quote!(#(#[doc = #lines])*))
    }
}
