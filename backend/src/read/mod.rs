//! Reads LLVM's text IR, in two stages.
//!
//! [`module`] reads everything at top level, and of each function body finds only where it ends.
//! [`BodyReader`] then reads and verifies one body at a time, on the thread that compiles it.
//!
//! The limits are those in [`crate::ir`], and 4 GiB of source.

mod attributes;
mod body;
mod calls;
mod constants;
mod instructions;
mod lexer;
mod locals;
mod memory;
mod metadata;
mod numbers;
mod outline;
mod parser;
mod symbols;
#[cfg(test)]
mod tests;
mod top_level;
mod types;

pub use body::BodyReader;
pub(crate) use outline::Outline;

use crate::error::{Error, Result};
use crate::ir::Module;

/// The module's target triple, if it states one. Reading stops there, and errors are left to [`module`].
pub fn triple(source: &[u8]) -> Option<&str> {
    check_is_text(source).ok()?;
    outline::find_triple(source)
}

/// Reads all of a module but its function bodies. `default_data_layout` applies if the module states none.
pub fn module<'s>(source: &'s [u8], default_data_layout: &str) -> Result<Module<'s>> {
    check_is_text(source)?;
    top_level::read(source, default_data_layout)
}

fn check_is_text(source: &[u8]) -> Result<()> {
    let problem = match source {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            "this is LLVM bitcode, which is not supported; make text IR with `clang -S -emit-llvm` or `llvm-dis`"
        }
        [0x7f, b'E', b'L', b'F', ..] => "this is an ELF file, not LLVM IR",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "this file is UTF-16; save it as UTF-8",
        _ if source.len() >= u32::MAX as usize => "the input is larger than the limit of 4 GiB",
        _ => return Ok(()),
    };
    Err(Error::new(problem))
}
