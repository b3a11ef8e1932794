//! What a function needs of its stack frame, and what unwinders and debuggers are told of that.

use crate::target::{GlobalPointer, PhysReg, Target};

#[derive(Clone, Copy, Debug)]
pub struct StackObject {
    pub bytes: u64,
    pub alignment: u32,
    pub kind: StackKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StackKind {
    Local,
    Spill,
    /// The arguments that the caller put on the stack.
    Incoming,
    /// The arguments of calls, at the stack pointer. Its size is the most that any call needs.
    Outgoing,
    /// The argument registers of a variadic function, which end where the incoming arguments start.
    SavedArguments,
    /// The stack protector's value, which lies above all locals.
    Guard,
    /// Where the frame pointer points.
    FrameRecord,
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub objects: Vec<StackObject>,
    /// Whether there are calls other than tail calls.
    pub has_calls: bool,
    /// Whether the body moves the stack pointer.
    pub has_dynamic_size: bool,
    pub keeps_frame_pointer: bool,
    pub keeps_frame_pointer_if_calling: bool,
    /// Whether it has no prologue or epilogue, as its inline assembly does their work.
    pub is_naked: bool,
    pub forbids_red_zone: bool,
    /// If it is over 1, the stack pointer is rounded down to this, as the caller's is not trusted.
    pub forced_alignment: u32,
    /// Once its code is final: whether that starts by setting a `SharedGlobalPointer`.
    pub has_global_entry: bool,
    /// If it is not 0, the stack is touched at least this often as it grows.
    pub probe_interval: u32,
    /// Whether a call may return twice, so that no two values may share a slot.
    pub calls_returns_twice: bool,
    /// Once it is built: its size without a return address that the call pushed, if that is fixed.
    pub bytes: Option<u32>,
    /// If the code names a global pointer: that, and whether its callee-saved register is needed.
    pub global_pointer: Option<(&'static GlobalPointer, bool)>,
    /// How many of the unwind steps, from the first, are the prologue's.
    pub prologue_steps: usize,
    /// The function's own calling convention.
    pub convention: u8,
}

impl Frame {
    pub fn add(&mut self, kind: StackKind, bytes: u64, alignment: u32) -> u32 {
        self.objects.push(StackObject { bytes, alignment, kind });
        self.objects.len() as u32 - 1
    }

    /// `policy` is the value of the attribute `frame-pointer`.
    pub fn keep_frame_pointer(&mut self, policy: &str) {
        self.keeps_frame_pointer |= policy == "all";
        self.keeps_frame_pointer_if_calling = policy.starts_with("non-leaf") || policy == "reserved";
    }

    /// Whether the stack pointer must be rounded down, as for an object. A spill slot makes do without.
    pub fn is_realigned(&self, target: &Target) -> bool {
        let is_strict =
            |object: &StackObject| object.alignment > target.frame.stack_alignment && object.kind != StackKind::Spill;
        (self.forced_alignment > 1 || self.objects.iter().any(is_strict)) && target.frame.frame_pointer != PhysReg::NONE
    }

    pub fn has_frame_pointer(&self, target: &Target) -> bool {
        let is_kept = self.keeps_frame_pointer || self.keeps_frame_pointer_if_calling && self.has_calls;
        (is_kept || self.has_dynamic_size || self.is_realigned(target)) && target.frame.frame_pointer != PhysReg::NONE
    }

    pub fn has_base_pointer(&self, target: &Target) -> bool {
        self.has_dynamic_size && self.is_realigned(target)
    }
}

/// A change in how the caller's frame is found, or where its registers are. Offsets of saved registers are from the
/// canonical frame address: the stack pointer before the call.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UnwindStep {
    FrameAddress(PhysReg, i32),
    FrameAddressOffset(i32),
    Saved(PhysReg, i32),
    Restored(PhysReg),
    /// A register window was opened, and the first register has become the second.
    Window(PhysReg, PhysReg),
}

/// What a pointer points to, before the frame is laid out.
#[derive(Clone, Copy, Debug)]
pub struct StackPlace {
    pub object: u32,
    pub offset: i64,
    /// Whether the place holds a copy of the pointer.
    pub holds_address: bool,
}

/// A place in a stack object, once the frame is laid out.
#[derive(Clone, Copy, Debug)]
pub enum StackAddress {
    /// So far from the canonical frame address.
    Frame(i64),
    /// So far from the register with this DWARF number.
    Register(u16, i64),
}
