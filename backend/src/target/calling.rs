//! Calling conventions.

use super::{FeatureTest, PhysReg, Template};
use crate::dag::{Ty, TypeSet};

#[derive(Debug, Default)]
pub struct CallingConv {
    /// The IR's names for it.
    pub names: &'static [&'static str],
    /// A function with this attribute has this convention, whatever it states.
    pub attribute: &'static str,
    pub features: FeatureTest,
    pub arguments: &'static [Assignment],
    pub results: &'static [Assignment],
    /// The first words of the arguments on the stack travel in these.
    pub slot_registers: &'static [PhysReg],
    /// Whether every call has room on the stack for those words.
    pub always_has_slots: bool,
    /// What a call leaves intact; it overwrites every other register.
    pub callee_saved: &'static [PhysReg],
    /// What a function saves besides, unless it returns a value there. No call counts on it.
    pub also_saved: &'static [PhysReg],
    /// Whether a function hands back the pointer to its `sret` argument.
    pub returns_struct_pointer: bool,
    /// Receives the number of registers of the last [`VarArgs::groups`] entry that a variadic call uses.
    pub vector_count_register: PhysReg,
    pub var_args: Option<VarArgs>,
    /// Whether a caller may rely on the `signext` and `zeroext` of a result.
    pub extends_results: bool,
    /// Whether a struct, array or vector is passed as the integer that has its bytes.
    pub packs_aggregates: bool,
    /// The same, but only for a struct or array of up to four scalars that are no narrower than a pointer.
    pub joins_words: bool,
    /// With any of these, the ABI passes vectors of at least so many bits in registers that the description lacks.
    pub refuses_vectors_with: super::Features,
    pub refused_vector_bits: u32,
    /// Whether a struct of floats or vectors of one type is passed as an array of them is.
    pub groups_floats: bool,
    /// Whether variadic functions have the next convention of their name instead.
    pub except_variadic: bool,
    /// Library routines whose names start with one of these have this convention.
    pub routines: &'static [&'static str],
    /// For an interrupt handler: what comes before the prologue, and what takes the place of the return.
    pub enter: Template,
    pub leave: Template,
}

impl CallingConv {
    /// Whether a function that changes no callee-saved register may leave without an epilogue.
    pub fn is_plain(&self) -> bool {
        self.leave.is_empty() && self.also_saved.is_empty()
    }
}

/// The first assignment that applies to a value and has room for it decides where it goes.
#[derive(Debug)]
pub struct Assignment {
    pub types: TypeSet,
    /// Marks that the value must have, all of them.
    pub marks: Marks,
    /// Marks that it must not have.
    pub lacks: Marks,
    /// How many parts it must have at least.
    pub least_parts: u8,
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
    /// Any argument, named or not, of a variadic function.
    pub const OF_VARIADIC: Self = Self(1 << 6);
    /// An element of an array.
    pub const IN_ARRAY: Self = Self(1 << 7);

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug)]
pub enum Place {
    Registers(RegisterList),
    /// Each part takes the next position, of which there are so many.
    Position(u16),
    /// It is passed as an integer of its own width or of this one, whichever is more.
    AsInteger(u8),
    /// A vector whose size is a power of two in this range is passed as one integer, or as doubles.
    RecastVector {
        least_bits: u32,
        most_bits: u32,
        as_doubles: bool,
    },
    /// A narrow integer moves to the top of the type that it is promoted to.
    AtTop,
    /// A copy is made, and its address is passed.
    ByReference,
    /// A multiple of this many bytes, at least this aligned.
    Stack {
        bytes: u32,
        alignment: u32,
        /// The size that a smaller value counts as.
        least: u32,
        /// Whether a smaller value lies at the end of the bytes.
        at_end: bool,
        /// A value whose offset is n times its size travels in entry n, if there is one.
        mirrors: &'static [PhysReg],
    },
}

/// The parts of a split integer, and the elements of an array, all get a register or none does.
#[derive(Clone, Copy, Debug)]
pub struct RegisterList {
    pub registers: &'static [PhysReg],
    /// Whether two parts start at an even place in the list.
    pub aligns_pairs: bool,
    /// Whether the parts that find no register go on without the others.
    pub may_straddle: bool,
    /// Whether no later value gets a register once one has found too few.
    pub closes: bool,
    /// Whether the most significant part gets the first register.
    pub descends: bool,
    /// Whether the number of parts is rounded up to a power of two.
    pub rounds_up: bool,
    /// Whether each part takes its room on the stack all the same.
    pub shadows: bool,
    /// Whether a value may take a register that an earlier one passed over.
    pub back_fills: bool,
    /// Whether only the first value on the stack may straddle. The start of a copy then goes in registers too.
    pub straddles_once: bool,
    /// Whether they are only for the values before the first that gets none.
    pub leads: bool,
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
    /// Where they start in the save area, if that is past the end of the group before.
    pub start: u32,
}

/// One field of a `va_list`, at a byte offset.
#[derive(Clone, Copy, Debug)]
pub enum VaField {
    /// An `i32`: where in the save area the next register of a group is.
    RegisterOffset {
        offset: u32,
        group: u8,
        /// Whether it is rather the number of registers that are taken, in the size of a pointer.
        counts: bool,
    },
    NextSaved {
        offset: u32,
    },
    NextOnStack {
        offset: u32,
    },
    /// A pointer to the save area. With a group, to the end of that group, from which its offset then counts.
    SaveArea {
        offset: u32,
        group: Option<u8>,
    },
}
