//! What a stack frame is made of. Stacks grow down.

use super::{ClassId, FeatureTest, Opcode, PhysReg, RelocationId, Template};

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
    /// If it is not 0, each call has so many bytes below the stack pointer, and the machine saves the registers.
    pub given_bytes: u32,
    /// How many bytes at the stack pointer are for the callee, below the arguments.
    pub reserved_bytes: u32,
    /// Where in those bytes it saves registers. With any, all are saved before the stack pointer moves.
    pub homes: &'static [(PhysReg, i32)],
    /// Holes: the first and the last of some neighbouring integer registers, and the home of the first.
    pub store_range: Template,
    pub load_range: Template,
    /// Holes: the stack pointer, immediate. Adds, and stores the old value there, so that the frames form a chain.
    pub push_frame: Template,
    /// How far above the stack pointer of a function's entry unwind tables put the canonical frame address.
    pub frame_address_bias: i32,
    /// Hole: a register of `push_class`. Without these, registers are stored after the stack pointer has moved.
    pub push: Template,
    pub pop: Template,
    pub push_class: ClassId,
    /// Hole: a bit for each register's number. The last pops the return address too.
    pub push_several: Template,
    pub pop_several: Template,
    pub pop_and_return: Template,
    /// Whether any function that uses the stack saves the return address, as wider instructions overwrite it.
    pub return_address_is_scratch: bool,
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
    /// What goes in a delay slot that nothing else can.
    pub slot_filler: Option<Opcode>,
    pub window: Option<Window>,
    /// The first whose features pass counts.
    pub global_pointers: &'static [GlobalPointer],
}

impl FrameInfo {
    pub fn local_entry(&self) -> Option<&'static LocalEntry> {
        self.global_pointers.iter().find_map(|pointer| pointer.local_entry.as_ref())
    }

    pub fn home(&self, register: PhysReg) -> Option<i32> {
        self.homes.iter().find(|&&(own, _)| own == register).map(|&(_, offset)| offset)
    }

    /// The name that a function has for a register of its caller.
    #[inline]
    pub fn within(&self, register: PhysReg) -> PhysReg {
        let inner = |window: &Window| Some(window.inner[window.outer.iter().position(|&it| it == register)?]);
        self.window.as_ref().and_then(inner).unwrap_or(register)
    }
}

/// The registers that each function with a frame has to itself.
#[derive(Debug)]
pub struct Window {
    /// A caller's outer registers are the inner ones of its callee.
    pub outer: &'static [PhysReg],
    pub inner: &'static [PhysReg],
    pub locals: &'static [PhysReg],
    /// The frame's return address, as seen from within.
    pub return_address: PhysReg,
    /// Hole: what is added to the stack pointer.
    pub open: Template,
    /// Each return and tail call, and what does the same and closes the window.
    pub exits: &'static [(Opcode, Opcode)],
}

/// The register that holds the base of the global offset table in the functions that need it.
#[derive(Debug)]
pub struct GlobalPointer {
    pub features: FeatureTest,
    pub register: PhysReg,
    /// Where `at_entry` leaves the value, which is good enough for a function without calls.
    pub until_call: PhysReg,
    /// The holes of the templates are this symbol with each relocation.
    pub symbol: &'static str,
    pub relocations: [RelocationId; 2],
    pub at_entry: Template,
    pub in_prologue: Template,
    /// Present if all functions of a module share the pointer. Otherwise the register is a callee-saved one.
    pub local_entry: Option<LocalEntry>,
}

/// How the linker is told that callers in the same module may enter a function after the pointer is set.
#[derive(Debug)]
pub struct LocalEntry {
    /// For `st_other`.
    pub symbol_bits: u8,
    /// It has the function as `{}`.
    pub directive: &'static str,
}
