//! The tables that describe a target. The generator writes them; the pipeline only reads them.

mod calling;
mod encoding;
mod features;
mod frame;
mod instructions;
#[cfg(test)]
pub(crate) mod mock;
mod registers;

pub use calling::*;
pub use encoding::*;
pub use features::*;
pub use frame::*;
pub use instructions::*;
pub use registers::*;

/// The machine: all that the phases after selection need to know.
#[derive(Debug)]
pub struct Target {
    pub name: &'static str,
    pub elf_machine: u16,
    pub pointer_bytes: u8,
    pub big_endian: bool,
    pub features: &'static [FeatureGroup],
    pub processors: &'static [FeatureGroup],
    pub registers: &'static [Register],
    pub unit_count: u16,
    pub classes: &'static [RegisterClass],
    /// The class that holds pointers.
    pub pointer_class: ClassId,
    pub instructions: &'static [Instruction],
    pub relocations: &'static [Relocation],
    pub conventions: &'static [CallingConv],
    pub frame: FrameInfo,
    pub syntax: Syntax,
}

impl Target {
    pub fn register(&self, register: PhysReg) -> &'static Register {
        &self.registers[register.index()]
    }

    /// Whether two registers share a unit.
    #[inline]
    pub fn overlap(&self, a: PhysReg, b: PhysReg) -> bool {
        self.register(a).units.iter().any(|unit| self.register(b).units.contains(unit))
    }

    pub fn class(&self, class: ClassId) -> &'static RegisterClass {
        &self.classes[class.index()]
    }

    pub fn relocation(&self, relocation: RelocationId) -> &'static Relocation {
        &self.relocations[usize::from(relocation.0)]
    }

    pub fn instruction(&self, opcode: Opcode) -> &'static Instruction {
        &self.instructions[opcode.index()]
    }
}
