//! What follows selection on a virtual machine. `docs/virtual-machines.md` gives the reasons.
//!
//! Both kinds get a [`frame`]. For PTX, [`names`] then ends the work. A stack machine goes through [`Stacker`], the
//! register allocator, whose registers stand for variables, and [`Nester`].

pub mod assembly;
mod cycles;
pub mod frame;
mod locals;
pub mod names;
mod nest;
mod stack;

pub use nest::Nester;
pub use stack::Stacker;

use crate::ir::{Linkage, Module, Symbol, SymbolKind, Type};
use crate::target::Target;
use crate::{Error, Result};

/// Refuses what such a machine lacks. WebAssembly has one thread, no common symbols, and its own name for `main`.
pub fn adapt(target: &Target, module: &mut Module<'_>) -> Result<()> {
    let has_structors = !module.destructors.is_empty() || target.is_ptx() && !module.constructors.is_empty();
    for (is_there, what) in
        [(!module.asm.is_empty(), "assembly"), (has_structors, "a global constructor or destructor")]
    {
        if is_there {
            return Err(Error::new(format!("{what} in a module is not supported on {}", target.name)));
        }
    }
    module.compile_units.clear();
    for symbol in &mut module.symbols {
        if let SymbolKind::IFunc { .. } = symbol.kind {
            return Err(Error::at(symbol.offset, format!("an `ifunc` is not supported on {}", target.name)));
        }
        // All code is in one section, and an assembler would take any other name for that of data.
        symbol.section.take_if(|_| matches!(symbol.kind, SymbolKind::Function(_)));
        symbol.thread_local = symbol.thread_local.filter(|_| target.is_ptx());
        symbol.linkage = if symbol.linkage == Linkage::Common { Linkage::Weak } else { symbol.linkage };
    }
    const ENTRY: &[u8] = b"__original_main";
    let main = module.defined_functions().find(|&id| {
        let takes_nothing = module.function(id).is_some_and(|it| it.params.is_empty() && !it.variadic);
        *module[id].name == *b"main" && takes_nothing && !module[id].linkage.is_local()
    });
    if let Some(main) = main.filter(|_| !target.is_ptx() && module.symbols.iter().all(|it| *it.name != *ENTRY)) {
        let kind = SymbolKind::Alias { target: main, addend: 0, ty: Type::OPAQUE };
        module.symbols.push(Symbol { name: ENTRY.into(), kind, ..module[main].clone() });
    }
    Ok(())
}
