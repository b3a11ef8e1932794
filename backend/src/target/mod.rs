//! The tables that describe a target. The generator writes them; the pipeline only reads them.

mod assembly;
mod calling;
mod encoding;
mod features;
mod frame;
mod instructions;
#[cfg(test)]
pub(crate) mod mock;
mod object;
mod predication;
mod registers;
mod virtual_machine;

pub use self::object::*;
pub use assembly::*;
pub use calling::*;
pub use encoding::*;
pub use features::*;
pub use frame::*;
pub use instructions::*;
pub use predication::*;
pub use registers::*;
pub use virtual_machine::*;

/// The machine: all that the phases after selection need to know.
#[derive(Debug)]
pub struct Target {
    pub name: &'static str,
    pub elf_machine: u16,
    pub pointer_bytes: u8,
    pub big_endian: bool,
    pub features: &'static [FeatureGroup],
    pub processors: &'static [FeatureGroup],
    pub abis: &'static [Abi],
    pub registers: &'static [Register],
    pub unit_count: u16,
    pub classes: &'static [RegisterClass],
    /// The class that holds pointers.
    pub pointer_class: ClassId,
    pub instructions: &'static [Instruction],
    pub relocations: &'static [Relocation],
    pub conventions: &'static [CallingConv],
    pub frame: FrameInfo,
    pub predication: Option<Predication>,
    pub multiples: &'static [Multiple],
    pub packets: Option<Packets>,
    pub virtual_machine: Option<VirtualMachine>,
    pub syntax: Syntax,
    pub object: ObjectInfo,
    pub assembly: AssemblyInfo,
    /// In the order of their names.
    pub intrinsics: &'static [Intrinsic],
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

    /// What copies one register of a class to another. Either may be the stack pointer.
    #[inline]
    pub fn copy(&self, class: &RegisterClass, to: PhysReg, from: PhysReg) -> Template {
        let special = match self.frame.stack_pointer {
            stack_pointer if stack_pointer == to => self.frame.write_stack_pointer,
            stack_pointer if stack_pointer == from => self.frame.read_stack_pointer,
            _ => &[],
        };
        if special.is_empty() { class.copy } else { special }
    }

    pub fn relocation(&self, relocation: RelocationId) -> &'static Relocation {
        &self.relocations[usize::from(relocation.0)]
    }

    /// The relocation for data of this size that refers to code, or to other data.
    pub fn data_relocation(&self, bytes: u8, base: RelocationBase, to_code: bool) -> Option<RelocationId> {
        let fits = |it: &Relocation| it.for_data && it.bytes == bytes && it.base == base && (to_code || !it.for_code);
        let fitting = (0..).zip(self.relocations).filter(|(_, relocation)| fits(relocation));
        fitting.max_by_key(|(_, relocation)| relocation.for_code).map(|(index, _)| RelocationId(index))
    }

    /// How an unwind table refers to its function. A target without this relocation has no tables.
    pub fn unwind_relocation(&self) -> Option<RelocationId> {
        self.data_relocation(4, RelocationBase::Field, true)
    }

    /// How debug information refers to a thread-local variable.
    pub fn thread_offset_relocation(&self) -> Option<RelocationId> {
        (0..).zip(self.relocations).find(|(_, it)| it.for_thread_offset).map(|(index, _)| RelocationId(index))
    }

    /// An address space that differs from the usual one.
    #[inline]
    pub fn address_space(&self, number: u32) -> Option<&'static AddressSpace> {
        self.object.address_spaces.iter().find(|space| space.number == number)
    }

    pub fn instruction(&self, opcode: Opcode) -> &'static Instruction {
        &self.instructions[opcode.index()]
    }
}
