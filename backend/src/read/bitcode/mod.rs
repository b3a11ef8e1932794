//! LLVM's bitcode, of versions 15 to 22.
//!
//! Types, attributes, constants and metadata are read with the module, those inside functions too. Instructions are
//! read with the body. The offset of a symbol is its number, and those of instructions count on from the last symbol.

mod attributes;
mod body;
mod calls;
mod constants;
mod instructions;
mod metadata;
mod stream;
mod symbols;
mod top_level;
mod types;

use std::ops::Range;

use foldhash::HashMap;

use crate::error::Error;
use crate::ir::{BlockAddressId, GlobalId, SyncScope};
pub(super) use body::{Buffers, read_body};
pub use top_level::is_bitcode;
pub(super) use top_level::{read, triple};

/// What bodies and metadata refer to by number.
#[derive(Debug, Default)]
pub(crate) struct Outline<'s> {
    source: &'s [u8],
    block_info: stream::BlockInfo,
    types: types::TypeTable,
    attributes: attributes::AttributeTable,
    constants: constants::ConstantTable,
    metadata: metadata::MetadataTable,
    bundle_tags: Vec<Vec<u8>>,
    sync_scopes: Vec<SyncScope>,
    bodies: HashMap<GlobalId, BodyPlace>,
    /// The number of each `BlockAddressId`'s block.
    block_numbers: Vec<u32>,
    block_address_ids: HashMap<(GlobalId, u32), BlockAddressId>,
}

#[derive(Clone, Debug)]
struct BodyPlace {
    span: stream::Span,
    /// Its part of the constants.
    constants: Range<u32>,
    /// Where its part of the metadata starts.
    first_node: u32,
}

#[cold]
fn corrupt(what: &str) -> Error {
    Error::new(format!("the bitcode is corrupt: {what}"))
}

#[cold]
fn too_old() -> Error {
    Error::new("bitcode from before LLVM 15, or with typed pointers, is not supported; upgrade it with a newer `opt`")
}

/// The error without its offset, and with the name of a symbol unless it has that already.
#[cold]
pub(super) fn in_symbol(name: Option<&[u8]>, error: &Error) -> Error {
    match name.map(|name| format!("`@{}`", String::from_utf8_lossy(name).escape_debug())) {
        Some(name) if !error.message().starts_with(&name) => Error::new(format!("in {name}: {error}")),
        _ => Error::new(error.message()),
    }
}
