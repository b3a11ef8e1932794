//! Value types. A type describes itself, so nothing is looked up to take one apart.

use super::Op;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Special,
    Integer,
    Float,
    OtherFloat,
}

/// From the lowest bit: the slot (6 bits), the kind (2), the width of a lane (13) and the lanes (11, 0 for a scalar).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty(u32);

impl Ty {
    pub const MAX_BITS: u32 = 4096;
    pub const MAX_LANES: u32 = 1024;
    pub const MAX_VECTOR_BITS: u32 = 65_536;

    pub const fn new(kind: Kind, width: u32, lanes: u32) -> Self {
        Self(Self::slot_of(kind, width, lanes) | (kind as u32) << 6 | width << 8 | lanes << 21)
    }

    pub const fn int(bits: u32) -> Self {
        Self::new(Kind::Integer, bits, 0)
    }

    /// Its place in the prelude. All integers that the prelude lacks share a slot, and so do all such vectors.
    #[inline]
    pub fn slot(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline]
    pub fn kind(self) -> Kind {
        [Kind::Special, Kind::Integer, Kind::Float, Kind::OtherFloat][(self.0 >> 6 & 3) as usize]
    }

    /// The width of a scalar, or of one lane.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0 >> 8 & 0x1fff
    }

    /// 1 for a scalar.
    pub fn lanes(self) -> u32 {
        (self.0 >> 21).max(1)
    }

    pub fn total_bits(self) -> u32 {
        self.bits() * self.lanes()
    }

    pub fn bytes(self) -> u32 {
        self.total_bits().div_ceil(8)
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.0 >> 21 != 0
    }

    /// Whether it is an integer or a vector of them.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.kind() == Kind::Integer
    }

    /// Whether it is a float or a vector of them.
    pub fn is_float(self) -> bool {
        matches!(self.kind(), Kind::Float | Kind::OtherFloat)
    }

    /// Whether it is a scalar integer whose constants are `imm` nodes.
    #[inline]
    pub fn is_small_integer(self) -> bool {
        self.is_integer() && self.0 >> 8 <= 64
    }

    pub fn element(self) -> Self {
        Self::new(self.kind(), self.bits(), 0)
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        Self::new(self.kind(), self.bits(), lanes)
    }

    /// `element`, in as many lanes as this type has.
    pub fn with_element(self, element: Self) -> Self {
        element.with_lanes(self.0 >> 21)
    }

    pub fn as_integer(self) -> Self {
        self.with_element(Self::int(self.bits()))
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            write!(f, "v{}", self.lanes())?;
        }
        match (self.kind(), self.bits()) {
            (Kind::Special, 0) => f.write_str("void"),
            (Kind::Special, _) => f.write_str("flags"),
            (Kind::Integer, bits) => write!(f, "i{bits}"),
            (Kind::Float, bits) => write!(f, "f{bits}"),
            (Kind::OtherFloat, 16) => f.write_str("bf16"),
            (Kind::OtherFloat, _) => f.write_str("ppcf128"),
        }
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One bit for each slot.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct TypeSet(pub u64);

impl TypeSet {
    #[inline]
    pub fn contains(self, ty: Ty) -> bool {
        self.0 >> ty.slot() & 1 != 0
    }

    pub fn slots(self) -> impl Iterator<Item = usize> {
        (0..Ty::DECLARED.len()).filter(move |slot| self.0 >> slot & 1 != 0)
    }

    /// Scalars from the narrowest, then vectors from the smallest.
    pub fn types(self) -> impl Iterator<Item = Ty> {
        self.slots().map(|slot| Ty::DECLARED[slot])
    }
}

include!(concat!(env!("OUT_DIR"), "/declarations.rs"));
