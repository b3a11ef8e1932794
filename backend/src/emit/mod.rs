//! Writes assembly and objects.
//!
//! One [`Emitter`] serves all threads. It takes each [function](Emitter::function), with that thread's [`Assembler`],
//! and then [finishes](Emitter::finish) the module.
//!
//! A [`FunctionCode`] depends on no other function, so the output is the same for any number of threads.
//!
//! Machine code must be final: blocks in order, registers allocated, no slots or successors among the operands, and
//! no pseudo-instructions but `LABEL` and `UNWIND`. The key of a block whose address is taken is its `BlockAddressId`.
//! Branches are relaxed here, also for assembly.
//!
//! Objects are ELF, of the class that the pointer size implies. The virtual machines have formats of their own.

mod assembler;
mod assembly;
mod attributes;
pub mod byte_float;
mod contents;
mod debug;
mod elf;
mod encoder;
mod function;
mod function_text;
mod handlers;
mod inline;
mod names;
mod printer;
mod ptx;
mod sections;
mod signatures;
mod sparse;
mod stack_maps;
mod symbols;
#[cfg(test)]
mod tests;
mod unwind;
mod unwind_index;
mod wasm;

pub use assembler::Assembler;
pub use encoder::Encoder;
pub use function::FunctionCode;
pub use inline::{Expression, Parser};
pub use printer::Printer;

use crate::error::Result;
use crate::ir::{GlobalId, Module};
use crate::mir::Signature;
use crate::target::{Features, Target};
use contents::Contents;
use names::Names;

/// The most bytes of code and initialised data in an object, padding included. Zeroed sections don't count.
pub const MAX_OBJECT_BYTES: u64 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Format {
    /// GNU `as` syntax.
    #[default]
    Assembly,
    Object,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub format: Format,
    pub position_independent: bool,
    /// Whether each function gets a section of its own.
    pub function_sections: bool,
    /// Whether each variable does.
    pub data_sections: bool,
}

/// Writes one module.
pub struct Emitter<'a> {
    target: &'a Target,
    module: &'a Module<'a>,
    options: Options,
    names: Names<'a>,
    /// What the module's own assembly has become.
    assembled: Option<inline::Unit>,
    inherited: inline::Inherited,
    /// Those of the module as a whole, apart from its functions.
    pub features: Features,
    /// On a virtual machine, the functions that only data names.
    pub declarations: Vec<(GlobalId, Signature)>,
}

impl<'a> Emitter<'a> {
    pub fn new(target: &'a Target, module: &'a Module<'a>, mut options: Options) -> Result<Self> {
        options.function_sections |= target.is_virtual();
        options.data_sections |= target.is_virtual();
        let (assembled, inherited) = inline::of_module(target, &module.asm, options.format == Format::Object)?;
        Ok(Self {
            target,
            module,
            options,
            assembled,
            inherited,
            names: Names::new(module, target),
            features: Features(0),
            declarations: Vec::new(),
        })
    }

    /// The whole output, given the code of every function that the module defines.
    pub fn finish(&self, functions: &[FunctionCode]) -> Result<Vec<u8>> {
        let contents = Contents::plan(self, functions)?;
        match self.options.format {
            _ if self.target.is_ptx() => ptx::write(&contents),
            Format::Assembly => assembly::write(&contents),
            Format::Object if self.target.is_virtual() => wasm::object::write(&contents),
            Format::Object => elf::write(&contents),
        }
    }
}

/// Defines the methods through which a hook reads the operands of the instruction in hand.
macro_rules! operand_getters {
    () => {
        #[inline]
        pub fn operand(&self, index: usize) -> $crate::mir::Operand {
            self.operands[index]
        }

        pub fn operand_count(&self) -> usize {
            self.operands.len()
        }

        /// `None` for "no register", and for an operand of another kind.
        #[inline]
        pub fn register(&self, index: usize) -> Option<&'static $crate::target::Register> {
            let register = self.operand(index).phys().filter(|&register| register != $crate::target::PhysReg::NONE);
            register.map(|register| self.target.register(register))
        }

        #[inline]
        pub fn class(&self, index: usize) -> Option<&'static $crate::target::RegisterClass> {
            match self.operand(index) {
                $crate::mir::Operand::Register { class, .. } => Some(self.target.class(class)),
                _ => None,
            }
        }

        /// `None` for a symbol or a destination.
        #[inline]
        pub fn number(&self, index: usize) -> Option<i64> {
            self.function.immediate_value(self.operand(index))
        }
    };
}
use operand_getters;
