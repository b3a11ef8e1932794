//! Floats of all formats, on their bits.

use super::types::power;
use num_bigint::BigInt;
use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
    X87,
    Quad,
}

/// Evaluates `$body` with `$F` as the format's type.
macro_rules! with_format {
    ($format:expr, $F:ident => $body:expr) => {
        with_format!($format, $F, $body, Half Half, BFloat BFloat, Single Single, Double Double,
                     X87 X87DoubleExtended, Quad Quad)
    };
    ($format:expr, $F:ident, $body:expr, $($variant:ident $type:ident),*) => {
        match $format {
            $(Format::$variant => {
                type $F = rustc_apfloat::ieee::$type;
                $body
            })*
        }
    };
}
pub(super) use with_format;

pub fn raw(lane: &BigInt) -> u128 {
    lane.try_into().expect("no float is wider than 128 bits")
}

impl Format {
    pub const ALL: [Self; 6] = [Self::Half, Self::BFloat, Self::Single, Self::Double, Self::X87, Self::Quad];

    pub fn name(self) -> &'static str {
        ["half", "bfloat", "float", "double", "x86_fp80", "fp128"][self as usize]
    }

    pub fn bits(self) -> u32 {
        with_format!(self, F => F::BITS as u32)
    }

    /// Exact, since the widest format holds the values of all others.
    pub fn widen(self, lane: &BigInt) -> Quad {
        with_format!(self, F => F::from_bits(raw(lane)).convert(&mut false).value)
    }

    pub fn round(self, value: Quad, round: Round) -> BigInt {
        with_format!(self, F => FloatConvert::<F>::convert_r(value, round, &mut false).value.to_bits().into())
    }

    pub fn nearest(self, value: Quad) -> BigInt {
        self.round(value, Round::NearestTiesToEven)
    }

    pub fn is_signaling(self, lane: &BigInt) -> bool {
        with_format!(self, F => F::from_bits(raw(lane)).is_signaling())
    }

    /// Whether it is no further from zero than the least normal number.
    pub fn is_tiny(self, lane: &BigInt) -> bool {
        let [.., least_normal] = self.edges();
        self.widen(lane).abs() <= self.widen(&least_normal)
    }

    pub fn nan(self) -> BigInt {
        with_format!(self, F => F::NAN.to_bits().into())
    }

    pub fn edges(self) -> [BigInt; 6] {
        let all = with_format!(self, F => {
            [F::ZERO, F::INFINITY, F::NAN, F::largest(), F::SMALLEST, F::smallest_normalized()].map(F::to_bits)
        });
        all.map(BigInt::from)
    }

    /// The value after one that is finite, towards positive or negative infinity.
    pub fn neighbour(self, lane: &BigInt, is_above: bool) -> BigInt {
        with_format!(self, F => {
            let value = F::from_bits(raw(lane));
            if is_above { value.next_up() } else { value.next_down() }.value.to_bits().into()
        })
    }

    pub fn of_integer(self, number: &BigInt) -> BigInt {
        with_format!(self, F => number.to_string().parse::<F>().expect("digits are a float").to_bits().into())
    }

    /// The floats from the first up to before the second convert to an integer of this width.
    pub fn convertible(self, bits: u32, is_signed: bool) -> [BigInt; 2] {
        let limit = Self::Quad.widen(&Self::Quad.of_integer(&power(bits - u32::from(is_signed))));
        let least = if is_signed { -limit } else { (-Quad::from_u128(3).value).scalbn(-2) };
        [least, limit].map(|bound| self.round(bound, Round::TowardPositive))
    }

    /// Rounds a finite value towards zero.
    pub fn to_integer(self, lane: &BigInt) -> BigInt {
        let value = self.widen(lane);
        let scale = value.ilogb().max(120) - 120;
        BigInt::from(value.scalbn(-scale).to_i128(128).value) << scale
    }

    /// Right for formats up to a double, as rounding twice does no harm to a root.
    pub fn square_root(self, lane: &BigInt) -> BigInt {
        let root = f64::from_bits(raw(&Self::Double.nearest(self.widen(lane))) as u64).sqrt();
        self.nearest(Double::from_bits(root.to_bits().into()).convert(&mut false).value)
    }

    pub fn literal(self, lane: &BigInt) -> String {
        let bits = raw(lane);
        match self {
            Self::Half => format!("0xH{bits:04X}"),
            Self::BFloat => format!("0xR{bits:04X}"),
            // A conversion would make a signalling NaN quiet.
            Self::Single if self.widen(lane).is_nan() => {
                format!("0x{:016X}", bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
            }
            Self::Single => Self::Double.literal(&Self::Double.nearest(self.widen(lane))),
            Self::Double => format!("0x{bits:016X}"),
            Self::X87 => format!("0xK{bits:020X}"),
            Self::Quad => format!("0xL{:016X}{:016X}", bits as u64, bits >> 64),
        }
    }
}
