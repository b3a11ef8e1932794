//! Calling conventions.

use super::PhysReg;
use crate::dag::{Ty, TypeSet};

#[derive(Debug)]
pub struct CallingConv {
    /// The IR's names for it.
    pub names: &'static [&'static str],
    pub arguments: &'static [Assignment],
    pub results: &'static [Assignment],
    /// What a call leaves intact; it overwrites every other register.
    pub callee_saved: &'static [PhysReg],
    /// Whether a function hands back the pointer to its `sret` argument.
    pub returns_struct_pointer: bool,
    /// Receives the number of registers of the last [`VarArgs::groups`] entry that a variadic call uses.
    pub vector_count_register: PhysReg,
    pub var_args: Option<VarArgs>,
}

/// The first assignment that applies to a value and has room for it decides where it goes.
#[derive(Debug)]
pub struct Assignment {
    pub types: TypeSet,
    /// Marks that the value must have, all of them.
    pub marks: Marks,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Marks(pub u8);

impl Marks {
    pub const BY_VALUE: Self = Self(1);
    pub const NEST: Self = Self(1 << 1);
    pub const STRUCT_RETURN: Self = Self(1 << 2);
    pub const IN_REGISTER: Self = Self(1 << 3);
    /// The first of several parts of one integer.
    pub const SPLIT: Self = Self(1 << 4);
    pub const VARIADIC: Self = Self(1 << 5);

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug)]
pub enum Place {
    /// The parts of a split integer all get a register, or none does.
    Registers(&'static [PhysReg]),
    /// At least this many bytes, at least this aligned.
    Stack { bytes: u32, alignment: u32 },
}

#[derive(Debug)]
pub struct VarArgs {
    /// The argument registers, in the order in which a variadic function saves them.
    pub groups: &'static [SavedGroup],
    pub fields: &'static [VaField],
    pub bytes: u32,
}

#[derive(Debug)]
pub struct SavedGroup {
    pub registers: &'static [PhysReg],
    pub saved_as: Ty,
    /// The types that `va_arg` looks for here.
    pub types: TypeSet,
}

/// One field of a `va_list`, at a byte offset.
#[derive(Clone, Copy, Debug)]
pub enum VaField {
    /// An `i32`: where in the save area the next register of a group is.
    RegisterOffset {
        offset: u32,
        group: u8,
    },
    NextOnStack {
        offset: u32,
    },
    SaveArea {
        offset: u32,
    },
}
