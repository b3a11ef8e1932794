//! What a stack frame is made of. Stacks grow down.

use super::{ClassId, Opcode, PhysReg, Template};

#[derive(Debug, Default)]
pub struct FrameInfo {
    pub stack_pointer: PhysReg,
    /// If the stack pointer can't be a base, the register that holds its value from the prologue on.
    pub stack_pointer_copy: PhysReg,
    /// How far above the stack pointer the last byte that was pushed is.
    pub stack_bias: u32,
    /// Without one, no frame is realigned.
    pub frame_pointer: PhysReg,
    /// Whether it points above the saved registers, and not at the place of its old value.
    pub frame_pointer_at_top: bool,
    /// Addresses the locals of a frame that is both realigned and of dynamic size.
    pub base_pointer: PhysReg,
    /// The register, or pseudo-register, under whose DWARF number the return address is found.
    pub return_address: PhysReg,
    /// The alignment of the stack pointer at a call.
    pub stack_alignment: u32,
    /// How many bytes a call pushes.
    pub return_address_bytes: u32,
    /// How many bytes below the stack pointer a function without calls may use.
    pub red_zone: u32,
    /// Hole: a register of `push_class`. Without these, registers are stored after the stack pointer has moved.
    pub push: Template,
    pub pop: Template,
    pub push_class: ClassId,
    /// The largest frame that is made in one step before those stores.
    pub save_reach: u32,
    /// Holes: destination, source. Empty if the pointer class's copy will do.
    pub read_stack_pointer: Template,
    pub write_stack_pointer: Template,
    /// Holes: register, immediate. May write the flags.
    pub add_immediate: Template,
    /// Holes: register, immediate. May write the flags.
    pub and_immediate: Template,
    /// Holes: destination, source, immediate.
    pub offset_register: Template,
    /// Hole: a negative number of bytes. Reads each page down to there. May write the flags.
    pub probe: Template,
    /// Where a landing pad finds the exception and its selector.
    pub exception_registers: &'static [PhysReg],
    /// The unconditional branch; its one operand is the destination.
    pub jump: Opcode,
}
