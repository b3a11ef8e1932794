//! Types and constants. A lane is its bits, as a number that is never negative.

use super::floats::Format;
use num_bigint::{BigInt, Sign};
use std::fmt;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Scalar {
    Int(u32),
    Float(Format),
    /// Its value is an object's number times 2^64, plus an offset.
    Pointer,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Type {
    pub scalar: Scalar,
    /// 0 for a scalar.
    pub lanes: u32,
}

pub type Value = Vec<BigInt>;

pub fn power(bits: u32) -> BigInt {
    BigInt::from(1) << bits
}

/// The low bits of a number in two's complement.
pub fn wrap(number: BigInt, bits: u32) -> BigInt {
    if number >= BigInt::ZERO && number.bits() <= bits.into() { number } else { number & (power(bits) - 1) }
}

pub fn signed(lane: &BigInt, bits: u32) -> BigInt {
    if lane.bit((bits - 1).into()) { lane - power(bits) } else { lane.clone() }
}

impl Type {
    pub const BOOL: Self = Self::int(1);
    pub const POINTER: Self = Self { scalar: Scalar::Pointer, lanes: 0 };

    pub const fn int(bits: u32) -> Self {
        Self { scalar: Scalar::Int(bits), lanes: 0 }
    }

    pub fn float(format: Format) -> Self {
        Self { scalar: Scalar::Float(format), lanes: 0 }
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    /// Integers of this width, in as many lanes.
    pub fn with_bits(self, bits: u32) -> Self {
        Self::int(bits).with_lanes(self.lanes)
    }

    pub fn element(self) -> Self {
        self.with_lanes(0)
    }

    pub fn count(self) -> usize {
        self.lanes.max(1) as usize
    }

    /// The width of a lane.
    pub fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Int(bits) => bits,
            Scalar::Float(format) => format.bits(),
            Scalar::Pointer => 128,
        }
    }

    pub fn total_bits(self) -> u32 {
        self.bits() * self.lanes.max(1)
    }

    pub fn bytes(self) -> usize {
        self.total_bits().div_ceil(8) as usize
    }

    pub fn is_int(self) -> bool {
        matches!(self.scalar, Scalar::Int(_))
    }

    pub fn format(self) -> Option<Format> {
        if let Scalar::Float(format) = self.scalar { Some(format) } else { None }
    }

    /// Whether a store defines all the bytes that it touches. For lanes that straddle bytes no tool is a guide.
    pub fn is_storable(self) -> bool {
        self != Self::POINTER && (self.bits().is_multiple_of(8) || self.bits() == 1 && self.count().is_multiple_of(8))
    }

    /// Whether all bit patterns are values.
    pub fn is_loadable(self) -> bool {
        self.is_storable() && self.format() != Some(Format::X87)
    }

    /// The same number in each lane.
    pub fn splat(self, number: impl Into<BigInt>) -> Value {
        vec![wrap(number.into(), self.bits()); self.count()]
    }

    /// All lanes as one number, as a bit cast has them.
    pub fn pack(self, value: &Value, big_endian: bool) -> BigInt {
        let join = |all: BigInt, lane: &BigInt| all << self.bits() | lane;
        if big_endian { value.iter().fold(BigInt::ZERO, join) } else { value.iter().rfold(BigInt::ZERO, join) }
    }

    pub fn unpack(self, all: &BigInt, big_endian: bool) -> Value {
        let place = |lane| if big_endian { self.count() - 1 - lane } else { lane };
        (0..self.count()).map(|lane| wrap(all >> (place(lane) * self.bits() as usize), self.bits())).collect()
    }

    pub fn of_bytes(self, bytes: &[u8], big_endian: bool) -> Value {
        let read = if big_endian { BigInt::from_bytes_be } else { BigInt::from_bytes_le };
        self.unpack(&read(Sign::Plus, bytes), big_endian)
    }

    /// As the names of intrinsics have it.
    pub fn suffix(self) -> String {
        let scalar = match self.scalar {
            Scalar::Float(Format::BFloat) => "bf16".into(),
            Scalar::Float(format) => format!("f{}", format.bits()),
            _ => self.element().to_string(),
        };
        if self.lanes == 0 { scalar } else { format!("v{}{scalar}", self.lanes) }
    }

    pub fn literal(self, value: &Value) -> String {
        let element = self.element();
        let lane = |lane| self.format().map_or_else(|| signed(lane, self.bits()).to_string(), |it| it.literal(lane));
        match self.lanes {
            0 => lane(&value[0]),
            _ if value.iter().all(|other| *other == value[0]) => format!("splat ({element} {})", lane(&value[0])),
            _ => {
                format!("<{}>", value.iter().map(|it| format!("{element} {}", lane(it))).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scalar {
            _ if self.lanes > 0 => write!(f, "<{} x {}>", self.lanes, self.element()),
            Scalar::Int(bits) => write!(f, "i{bits}"),
            Scalar::Float(format) => f.write_str(format.name()),
            Scalar::Pointer => f.write_str("ptr"),
        }
    }
}
