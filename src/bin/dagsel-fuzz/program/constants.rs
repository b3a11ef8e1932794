//! Random constants, most of them at some edge.

use super::floats::Format;
use super::types::{Type, Value, power, wrap};
use fastrand::Rng;
use num_bigint::BigInt;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

pub struct Constants {
    pub rng: Rng,
    /// The numbers so far. New ones are often near them, so that comparisons go both ways.
    pub earlier: Vec<BigInt>,
}

impl Constants {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn random_bits(&mut self, bits: u32) -> BigInt {
        wrap((0..bits.div_ceil(64)).fold(BigInt::ZERO, |all, _| all << 64 | BigInt::from(self.rng.u64(..))), bits)
    }

    pub fn integer(&mut self, bits: u32) -> BigInt {
        let (place, nudge) = (self.rng.u32(..bits), self.pick(&[0, 0, -1, 1]));
        let sign = self.pick(&[1, 1, -1]);
        let number = match self.rng.u32(..13) {
            0 => self.pick(&[0, 1, -1]).into(),
            1 => self.rng.i32(-4..=16).into(),
            2 => (place as i32 + nudge).into(),
            3 => power(place) * sign + nudge,
            4 => power(self.pick(&[4, 5, 6, 7, 8, 11, 12, 15, 16, 31, 32, 63, 64])) * sign + nudge,
            5 => power(bits - 1) + nudge,
            6 => ((power(self.rng.u32(1..=bits)) - 1) << place) ^ BigInt::from(sign >> 1),
            7 => {
                let step = self.pick(&[2, 4, 8, 16, 32]);
                self.random_bits(step) * (power(bits.next_multiple_of(step)) / (power(step) - 1))
            }
            8 => self.random_bits(place + 1) * sign,
            9 | 10 if !self.earlier.is_empty() => self.earlier[self.rng.usize(..self.earlier.len())].clone() + nudge,
            _ => self.random_bits(bits),
        };
        self.earlier.push(number.clone());
        wrap(number, bits)
    }

    fn float(&mut self, format: Format) -> BigInt {
        let lane = match self.rng.u32(..8) {
            0 => self.pick(&format.edges()),
            1 | 2 => format.nearest(Quad::from_u128(self.rng.u128(..20)).value.scalbn(self.rng.i32(-2..=0))),
            3 => format.of_integer(&power(self.pick(&[0, 7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, 127]))),
            4 => {
                let bits = self.pick(&[8, 32, 64]);
                format.of_integer(&self.integer(bits))
            }
            _ => {
                let spread = self.pick(&[4, 4, 14, 130]);
                format.nearest(Quad::from_u128(self.rng.u128(..)).value.scalbn(self.rng.i32(-spread..spread) - 124))
            }
        };
        let is_nudged = self.one_in(8) && format.widen(&lane).is_finite();
        let lane = if is_nudged { format.neighbour(&lane, self.rng.bool()) } else { lane };
        if self.one_in(3) { lane ^ power(format.bits() - 1) } else { lane }
    }

    pub fn lane(&mut self, ty: Type) -> BigInt {
        match ty.format() {
            Some(format) => self.float(format),
            None => self.integer(ty.bits()),
        }
    }

    pub fn value(&mut self, ty: Type) -> Value {
        if self.one_in(3) { ty.splat(self.lane(ty)) } else { (0..ty.count()).map(|_| self.lane(ty)).collect() }
    }
}
