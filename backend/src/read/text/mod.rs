//! LLVM's text IR, of versions 15 to 22. An offset is a place in the source.

mod attributes;
mod body;
mod calls;
mod constants;
mod instructions;
mod lexer;
mod locals;
mod memory;
mod metadata;
mod nodes;
mod numbers;
mod outline;
mod parser;
mod symbols;
mod top_level;
mod types;

pub(super) use body::read_body;
pub(super) use locals::Locals;
pub(super) use nodes::node;
pub(crate) use outline::Outline;
pub(super) use outline::find_triple as triple;
pub(super) use top_level::read;
