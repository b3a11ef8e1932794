//! Nodes, and what the description says about their operations.

use super::Ty;
use crate::ir::{Align, Ordering};

/// A node, and the one value that it yields.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value(pub(crate) u32);

impl Value {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An `SDNode`, by its place in the description. The prelude's come first, and have constants in [`op`](super::op).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Op(pub u16);

#[derive(Debug)]
pub struct OpInfo {
    pub name: &'static str,
    pub reads: bool,
    /// Whether it writes memory or has another effect.
    pub writes: bool,
    pub structural: bool,
    /// The types on which its legality depends.
    pub keys: [Key; 2],
    pub swapped: Option<Op>,
    pub inverse: Option<Op>,
}

#[derive(Clone, Copy, Debug)]
pub enum Key {
    None,
    Result,
    Operand(u8),
    Inner,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const NSW: Self = Self(1);
    pub const NUW: Self = Self(1 << 1);
    pub const EXACT: Self = Self(1 << 2);
    pub const DISJOINT: Self = Self(1 << 3);
    pub const NNEG: Self = Self(1 << 4);
    pub const VOLATILE: Self = Self(1 << 5);
    /// On a symbol: it names code.
    pub const CODE: Self = Self(1 << 6);
    /// On a symbol: it names a variable, and not through an alias.
    pub const VARIABLE: Self = Self(1 << 7);
    pub const CONTRACT: Self = Self(1 << 8);
    pub const ARCP: Self = Self(1 << 9);
    pub const NSZ: Self = Self(1 << 10);
    pub const NNAN: Self = Self(1 << 11);
    pub const REASSOC: Self = Self(1 << 12);
    /// Of a symbol: it is a function of this module, which no other can take the place of.
    pub const DEFINED: Self = Self(1 << 13);
    /// Of a symbol: it is only declared, and assembly in this module may well define it.
    pub const MAY_BE_LOCAL: Self = Self(1 << 15);

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// How a node touches memory.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub align: Align,
    pub volatile: bool,
    pub ordering: Ordering,
    /// An address space that the description lists, or 0.
    pub space: u8,
}

impl Access {
    pub fn aligned(align: Align) -> Self {
        Self { align, volatile: false, ordering: Ordering::NotAtomic, space: 0 }
    }

    pub fn at_offset(self, offset: u64) -> Self {
        Self { align: self.align.at_offset(offset), ..self }
    }
}

/// The block of a node that has no place.
pub const FLOATING: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    /// The width of the inner type. For a call, its convention; for a `result`, its register.
    pub inner: u16,
    pub ty: Ty,
    /// `count` operands. The rest holds a leaf's data, or the start and length of the list.
    pub(crate) words: [Value; 3],
    pub(crate) count: u8,
    pub(crate) has_list: bool,
    pub flags: Flags,
    pub(crate) align: Align,
    pub(crate) ordering: Ordering,
    pub(crate) space: u8,
    pub block: u32,
    pub uses: u32,
    /// The byte offset of the IR instruction that it came from.
    pub source: u32,
}

const _: () = assert!(size_of::<Node>() == 40);

impl Node {
    #[inline]
    pub fn new(op: Op, ty: Ty, operands: &[Value]) -> Self {
        Self {
            op,
            inner: 0,
            ty,
            words: std::array::from_fn(|index| operands.get(index).copied().unwrap_or(Value::NONE)),
            count: operands.len() as u8,
            has_list: false,
            flags: Flags::NONE,
            align: Align::ONE,
            ordering: Ordering::NotAtomic,
            space: 0,
            block: FLOATING,
            uses: 0,
            source: 0,
        }
    }

    #[inline]
    pub fn operands(&self) -> &[Value] {
        &self.words[..self.count.into()]
    }

    #[inline]
    pub(crate) fn list_range(&self) -> std::ops::Range<usize> {
        if self.has_list { self.words[1].index()..self.words[1].index() + self.words[2].index() } else { 0..0 }
    }

    pub fn access(&self) -> Access {
        Access {
            align: self.align,
            volatile: self.flags.has(Flags::VOLATILE),
            ordering: self.ordering,
            space: self.space,
        }
    }

    pub fn with_access(self, access: Access) -> Self {
        let flags = if access.volatile { Flags::VOLATILE } else { Flags::NONE };
        Self { align: access.align, ordering: access.ordering, space: access.space, flags, ..self }
    }

    pub fn with_inner(self, bits: u32) -> Self {
        Self { inner: bits as u16, ..self }
    }

    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags: self.flags.union(flags), ..self }
    }

    /// The same operation and access on other operands. It has none of the flags that speak of values.
    pub fn retyped(&self, ty: Ty, operands: &[Value]) -> Self {
        Self::new(self.op, ty, operands).with_inner(self.inner.into()).with_access(self.access())
    }

    /// What makes two pure nodes the same.
    #[inline]
    pub(crate) fn identity(&self) -> (Op, u16, Ty, [Value; 3]) {
        (self.op, self.inner, self.ty, self.words)
    }
}
