//! Conditional execution, and accesses of several registers.

use super::{Opcode, Piece, Target};

/// An instruction of one word runs under a condition if that replaces `always` in a field of it.
#[derive(Debug)]
pub struct Predication {
    pub first_bit: u8,
    pub width: u8,
    pub always: u8,
    pub conditions: &'static [Condition],
    pub except: &'static [Opcode],
}

#[derive(Debug)]
pub struct Condition {
    /// What ends the mnemonic, before any dot.
    pub suffix: &'static str,
    pub code: u8,
    /// The branch that is taken if it holds. Absent for a second spelling.
    pub branch: Option<Opcode>,
}

impl Predication {
    pub fn takes(&self, target: &Target, opcode: Opcode) -> bool {
        let [Piece::Word { bits, .. }] = target.instruction(opcode).encoding else { return false };
        bits >> self.first_bit & ((1 << self.width) - 1) == self.always.into() && !self.except.contains(&opcode)
    }

    /// The bits that a condition flips.
    pub fn flips(&self, condition: u8) -> u64 {
        u64::from(self.always ^ self.conditions[usize::from(condition)].code) << self.first_bit
    }
}

/// `single` has a register, a base and an offset. `multiple` has the base, and a bit for each register's number.
#[derive(Debug)]
pub struct Multiple {
    pub single: Opcode,
    pub multiple: Opcode,
    /// The offset of the lowest register.
    pub start: i32,
}
