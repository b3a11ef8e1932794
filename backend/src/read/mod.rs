//! Reads LLVM IR, as text or as bitcode, in two stages.
//!
//! [`module`] reads everything at top level, and of each function body finds only where it is.
//! [`BodyReader`] then reads and verifies one body at a time, on the thread that compiles it.
//!
//! The limits are those in `crate::ir`, and 4 GiB of source.

mod attributes;
pub(crate) mod bitcode;
pub use bitcode::is_bitcode;
mod definitions;
mod metadata;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::ir::{Body, GlobalId, MetadataId, Module, Node, Verifier};

/// The module's target triple, if it states one. Reading stops there, and errors are left to [`module`].
pub fn triple(source: &[u8]) -> Option<Cow<'_, str>> {
    check_source(source).ok()?;
    if bitcode::is_bitcode(source) {
        bitcode::triple(source).map(Cow::Owned)
    } else {
        text::triple(source).map(Cow::Borrowed)
    }
}

/// Reads all of a module but its function bodies. The target's data layout applies if the module states none.
pub fn module<'s>(source: &'s [u8], target_data_layout: &str) -> Result<Module<'s>> {
    check_source(source)?;
    if bitcode::is_bitcode(source) {
        bitcode::read(source, target_data_layout)
    } else {
        text::read(source, target_data_layout)
    }
}

fn check_source(source: &[u8]) -> Result<()> {
    let problem = match source {
        [0x7f, b'E', b'L', b'F', ..] => "this is an ELF file, not LLVM IR",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "this file is UTF-16; save it as UTF-8",
        _ if source.len() >= u32::MAX as usize => "the input is larger than the limit of 4 GiB",
        _ => return Ok(()),
    };
    Err(Error::new(problem))
}

pub(crate) fn node<'s>(module: &Module<'s>, id: MetadataId) -> Result<Node<'s>> {
    module.bitcode.as_ref().map_or_else(|| text::node(module, id), |outline| outline.node(id))
}

/// Bitcode has no lines, so an error in it names the function in hand, or else the symbol whose offset it has.
#[cold]
pub fn place_error(module: &Module, function: Option<GlobalId>, error: Error) -> Error {
    if module.bitcode.is_none() {
        return error;
    }
    let symbol = module.symbols.get(function.map_or(error.offset().unwrap_or(u32::MAX), GlobalId::as_u32) as usize);
    bitcode::in_symbol(symbol.map(|symbol| &*symbol.name), &error)
}

/// Reads function bodies. Keep one for each thread: it holds buffers, and nothing of any module.
#[derive(Default)]
pub struct BodyReader {
    text: text::Locals,
    bitcode: bitcode::Buffers,
    verifier: Verifier,
}

impl BodyReader {
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads and verifies the body of `id` into `body`. After an error, `body` is fit only to be read into again.
    pub fn read(&mut self, module: &Module, id: GlobalId, body: &mut Body) -> Result<()> {
        let Some(function) = module.function(id).filter(|function| function.body_size.is_some()) else {
            return Err(Error::at(module[id].offset, format!("`@{}` has no body", module[id].display_name())));
        };
        body.clear_code();
        body.aggregates.clear();
        body.subprogram = module[id].debug_info.first().copied();
        match &module.bitcode {
            Some(outline) => bitcode::read_body(module, outline, id, function, body, &mut self.bitcode)?,
            None => text::read_body(module, id, function, body, &mut self.text)?,
        }
        self.verifier.verify(module, function, body)
    }
}
