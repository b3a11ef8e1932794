//! What a run-time system is told of a statepoint, a stack map or a patch point.

use crate::target::PhysReg;

#[derive(Clone, Copy, Debug)]
pub enum Whereabouts {
    Constant(i64),
    Register(PhysReg),
    /// In a stack object of the whole of this size, or else that object's address. `base` and `offset` are known once
    /// the frame is.
    Stack {
        slot: u32,
        bytes: Option<u16>,
        base: PhysReg,
        offset: i64,
    },
}

/// It belongs to the last call that has its `source`.
#[derive(Debug)]
pub struct StackMap {
    pub id: u64,
    pub source: u32,
    /// Whether the call is really made.
    pub calls: bool,
    /// Fillers follow the call up to this size.
    pub bytes: u32,
    /// Whether the record names the end of all that, and not its start.
    pub is_at_end: bool,
    pub values: Vec<Whereabouts>,
    /// What patched code must preserve.
    pub live_out: &'static [PhysReg],
}
