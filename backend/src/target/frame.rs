//! What a stack frame is made of. Stacks grow down.

use super::{Opcode, PhysReg, Template};

#[derive(Debug)]
pub struct FrameInfo {
    pub stack_pointer: PhysReg,
    pub frame_pointer: PhysReg,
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
    /// Hole: the register. Moves the stack pointer by one pointer.
    pub push: Template,
    pub pop: Template,
    /// Holes: register, immediate. May write the flags.
    pub add_immediate: Template,
    /// Holes: register, immediate. May write the flags.
    pub and_immediate: Template,
    /// Holes: destination, source, immediate.
    pub offset_register: Template,
    /// The unconditional branch; its one operand is the destination.
    pub jump: Opcode,
}
