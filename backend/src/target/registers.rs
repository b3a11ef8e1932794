//! Registers and register classes.
//!
//! Two registers overlap when they share a unit. A register that is only a narrower view of another is not a register
//! of its own here: it is a second name, which a class chooses.

use super::{FeatureTest, Template};

/// An index into [`Target::registers`](super::Target::registers). Zero is "no register".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct PhysReg(pub u16);

impl PhysReg {
    pub const NONE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug)]
pub struct Register {
    /// The assembly names; [`RegisterClass::name_index`] chooses among them.
    pub names: &'static [&'static str],
    pub encoding: u16,
    pub dwarf_number: u16,
    pub units: &'static [u16],
    /// The parts of a tuple, least significant first.
    pub parts: &'static [PhysReg],
}

/// An index into [`Target::classes`](super::Target::classes).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct ClassId(pub u8);

impl ClassId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Classes may hold the same registers at different widths, and a virtual register of one may be an operand of
/// another. Its own class says how it is copied and spilled; the operand's class limits where it may be at that use.
#[derive(Debug)]
pub struct RegisterClass {
    pub name: &'static str,
    /// The allocatable registers, in order of preference.
    pub registers: &'static [PhysReg],
    pub features: FeatureTest,
    pub name_index: u8,
    /// The size, and alignment, of a spill slot.
    pub bytes: u8,
    /// Holes: destination, source.
    pub copy: Template,
    /// Holes: register, stack slot.
    pub spill: Template,
    /// Holes: register, stack slot.
    pub reload: Template,
}
