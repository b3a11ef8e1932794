//! How the bits of a float are laid out.

use super::{Dag, Kind, Ty, Value};

#[derive(Clone, Copy)]
pub struct FloatFormat {
    /// The bits of the significand, with its leading one.
    pub precision: u32,
    /// The bits below the exponent. Only x86's 80-bit format has the leading one among them.
    pub stored: u32,
    pub bias: u32,
}

impl FloatFormat {
    pub fn of(ty: Ty) -> Self {
        let (precision, stored) = match (ty.kind(), ty.bits()) {
            (Kind::OtherFloat, 16) => (8, 7),
            // The larger of its two doubles is in the low bits.
            (Kind::OtherFloat, _) => return Self::of(Ty::F64),
            (_, 16) => (11, 10),
            (_, 32) => (24, 23),
            (_, 64) => (53, 52),
            (_, 80) => (64, 64),
            _ => (113, 112),
        };
        Self { precision, stored, bias: (1 << (ty.bits() - stored - 2)) - 1 }
    }

    /// The bits of 2 to this power, or of infinity if that is too large.
    pub fn power_of_two(self, exponent: i32) -> u128 {
        let biased = (self.bias as i32 + exponent).min(2 * self.bias as i32 + 1) as u128;
        biased << self.stored | u128::from(self.stored == self.precision) << (self.precision - 1)
    }

    pub fn infinity(self) -> u128 {
        self.power_of_two(self.bias as i32 + 1)
    }

    /// The bit that makes a NaN a quiet one.
    pub fn quiet(self) -> u128 {
        1 << (self.precision - 2)
    }

    pub fn sign(self) -> u128 {
        u128::from(2 * self.bias + 2) << self.stored
    }
}

pub fn power_of_two(dag: &mut Dag, ty: Ty, exponent: i32) -> Value {
    dag.wide_constant(ty, FloatFormat::of(ty).power_of_two(exponent))
}

pub fn bits_of(dag: &mut Dag, x: Value) -> Value {
    dag.bitconvert(x, dag.ty(x).as_integer())
}
