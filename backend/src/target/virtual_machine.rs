//! Machines whose functions declare as many typed variables as they like, and pass arguments by position.

use super::{Opcode, PhysReg};

#[derive(Debug)]
pub enum VirtualMachine {
    WebAssembly(StackMachine),
    /// The routines that the description supplies, each with its text.
    Ptx(&'static [(&'static str, &'static str)]),
}

/// The instructions that move values between variables and the operand stack, and that nest the control flow.
#[derive(Debug)]
pub struct StackMachine {
    pub get: Opcode,
    pub set: Opcode,
    /// Sets, and leaves the value on the stack.
    pub tee: Opcode,
    pub discard: Opcode,
    pub constant: Opcode,
    pub not: Opcode,
    pub open_block: Opcode,
    pub open_loop: Opcode,
    pub end_block: Opcode,
    pub end_loop: Opcode,
    pub table: Opcode,
    pub unreachable: Opcode,
}

/// What stands in the place of a register in the calls, entries and returns of such a machine.
impl PhysReg {
    /// Marks the number of a call's signature.
    pub const SIGNATURE: Self = Self(0x7FFF);

    pub fn at_position(position: u16) -> Self {
        Self(0x8000 | position)
    }

    pub fn position(self) -> Option<usize> {
        self.0.checked_sub(0x8000).map(usize::from)
    }
}

impl super::Target {
    pub fn is_virtual(&self) -> bool {
        self.virtual_machine.is_some()
    }

    pub fn stack_machine(&self) -> Option<&StackMachine> {
        if let Some(VirtualMachine::WebAssembly(machine)) = &self.virtual_machine { Some(machine) } else { None }
    }

    pub fn is_ptx(&self) -> bool {
        matches!(self.virtual_machine, Some(VirtualMachine::Ptx(_)))
    }
}
