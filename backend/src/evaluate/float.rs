//! The operations on floats. Those of the maths library that need not round correctly have no one result.

use super::{NoValue, Number, Operation};
use crate::dag::{Flags, Ty, op};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};
use std::cmp::Ordering::{Equal, Greater, Less};

/// More bits than any significand has, and fewer than `u128`.
const SIGNIFICANT: u32 = 120;

/// Runs `$body` with `$format` as the type that does arithmetic on `$ty`.
macro_rules! in_format {
    ($ty:expr, $format:ident => $body:expr) => {
        in_format!($ty, $format, $body, F16 Half BF16 BFloat F32 Single F64 Double F80 X87DoubleExtended F128 Quad)
    };
    ($ty:expr, $format:ident, $body:expr, $($name:ident $float:ident)*) => {
        match $ty {
            $(Ty::$name => {
                type $format = $float;
                $body
            })*
            _ => Err(NoValue::Unspecified),
        }
    };
}

/// The bits of one over a float, and whether that is exact. Both must be normal numbers.
pub fn reciprocal(ty: Ty, bits: u128) -> Option<(u128, bool)> {
    fn of<F: Float>(x: F) -> Result<(u128, bool), NoValue> {
        let StatusAnd { status, value } = F::from_u128(1).value / x;
        (x.is_normal() && value.is_normal()).then(|| (value.to_bits(), status == Status::OK)).ok_or(NoValue::Poison)
    }
    in_format!(ty, F => of(F::from_bits(bits))).ok()
}

pub(super) fn apply<N: Number>(operation: &Operation, operands: &[N]) -> Result<N, NoValue> {
    let &Operation { op, ty, from, .. } = operation;
    let Some(a) = operands.first().cloned() else { return Err(NoValue::Unspecified) };
    let bits = match op {
        op::FREEZE | op::FLOAT_TO_BITS | op::BITS_TO_FLOAT => return Ok(a),
        op::SINT_TO_FP => in_format!(ty, F => Ok(from_integer::<F, N>(a.signed(from.bits())).to_bits())),
        op::UINT_TO_FP => in_format!(ty, F => Ok(from_integer::<F, N>(a).to_bits())),
        op::FP_TO_SINT | op::FP_TO_UINT | op::FP_TO_SINT_SAT | op::FP_TO_UINT_SAT => {
            return in_format!(from, F => to_integer(operation, F::from_bits(a.low_bits())));
        }
        // The widest format holds every number of the others.
        op::FPEXTEND | op::FPROUND => {
            let wide: Quad = in_format!(from, F => Ok(convert(F::from_bits(a.low_bits()))))?;
            in_format!(ty, F => Ok(convert::<Quad, F>(wide).to_bits()))
        }
        _ => {
            let bits = [0, 1, 2].map(|index| operands.get(index).map_or(0, N::low_bits));
            in_format!(from, F => arithmetic(operation, bits.map(F::from_bits)))
        }
    };
    bits.map(N::from_bits)
}

fn convert<F: FloatConvert<T>, T: Float>(x: F) -> T {
    x.convert(&mut false).value
}

fn from_integer<F: Float, N: Number>(number: N) -> F {
    let magnitude = number.clone().max(-number.clone());
    let dropped = magnitude.length().saturating_sub(SIGNIFICANT);
    let is_inexact = magnitude.clone().wrap(dropped) != N::from(0);
    let float = F::from_u128((magnitude >> dropped).low_bits() | u128::from(is_inexact)).value.scalbn(dropped as i32);
    if number < N::from(0) { -float } else { float }
}

fn to_integer<F: Float, N: Number>(operation: &Operation, x: F) -> Result<N, NoValue> {
    let (bits, saturates) = (operation.ty.bits(), matches!(operation.op, op::FP_TO_SINT_SAT | op::FP_TO_UINT_SAT));
    let magnitude = match x.ilogb().max(0) as u32 {
        _ if x.is_nan() => N::from(0),
        exponent if exponent >= bits => N::from(1) << bits,
        exponent => {
            let dropped = exponent.saturating_sub(SIGNIFICANT);
            N::from_bits(x.abs().scalbn(-(dropped as i32)).to_u128(128).value) << dropped
        }
    };
    let whole = if x.is_negative() { -magnitude } else { magnitude };
    let nearest = match operation.op {
        op::FP_TO_UINT | op::FP_TO_UINT_SAT => whole.clone().clamp(N::from(0), N::ones(bits)),
        _ => whole.clone().clamp(-(N::from(1) << (bits - 1)), N::ones(bits - 1)),
    };
    if saturates || nearest == whole && !x.is_nan() { Ok(nearest) } else { Err(NoValue::Poison) }
}

fn arithmetic<F: Float + FloatConvert<Double>>(operation: &Operation, [a, b, c]: [F; 3]) -> Result<u128, NoValue>
where
    Double: FloatConvert<F>,
{
    let &Operation { op, flags, .. } = operation;
    let only_if = |is_specified: bool, x: F| if is_specified { Ok(x) } else { Err(NoValue::Unspecified) };
    // With these flags, only a result that needs no rounding is certain.
    let rounded = |x: StatusAnd<F>| only_if(x.status == Status::OK || !flags.has(Flags::CONTRACT), x.value);
    let whole = |round: Round| a.round_to_integral(round).value;
    let (order, is_unordered) = (a.partial_cmp(&b), a.is_nan() || b.is_nan());
    let [is_less, is_equal, is_greater] = [Less, Equal, Greater].map(|it| order == Some(it));
    let holds = |holds: bool| Ok(u128::from(holds));
    // Only on small whole numbers does every order of operations give the same.
    let is_small = |x: F| x.round_to_integral(Round::TowardZero).value == x && x.abs() <= F::from_u128(4).value;
    if flags.has(Flags::NNAN) && is_unordered || flags.has(Flags::REASSOC) && !(is_small(a) && is_small(b)) {
        return Err(NoValue::Unspecified);
    }
    let result = match op {
        op::FADD => rounded(a + b)?,
        op::FSUB => rounded(a - b)?,
        op::FMUL => rounded(a * b)?,
        op::FDIV => only_if(!flags.has(Flags::ARCP) || b.get_exact_inverse().is_some(), (a / b).value)?,
        op::FREM => a.c_fmod(b).value,
        op::FMA => a.mul_add(b, c).value,
        op::FMULADD => only_if(a.mul_add(b, c).value.bitwise_eq(((a * b).value + c).value), a.mul_add(b, c).value)?,
        op::FNEG => -a,
        op::FABS => a.abs(),
        op::FCOPYSIGN => a.copy_sign(b),
        op::FCANONICALIZE if a.is_nan() => (a + a).value,
        op::FCANONICALIZE => a,
        // A root that is rounded to a double rounds right again to less than half as many bits.
        op::FSQRT if F::BITS <= 64 && a >= F::ZERO => {
            let root = f64::from_bits(convert::<F, Double>(a).to_bits() as u64).sqrt();
            convert(Double::from_bits(root.to_bits().into()))
        }
        op::FFLOOR => whole(Round::TowardNegative),
        op::FCEIL => whole(Round::TowardPositive),
        op::FTRUNC => whole(Round::TowardZero),
        op::FROUND => whole(Round::NearestTiesToAway),
        op::FRINT | op::FNEARBYINT | op::FROUNDEVEN => whole(Round::NearestTiesToEven),
        op::FMINNUM | op::FMAXNUM if a.is_signaling() || b.is_signaling() || is_equal && !a.bitwise_eq(b) => {
            return Err(NoValue::Unspecified);
        }
        op::FMINIMUM | op::FMAXIMUM if is_unordered => (a + b).value,
        op::FMINNUM | op::FMAXNUM | op::FMINIMUMNUM | op::FMAXIMUMNUM if is_unordered => match (a.is_nan(), b.is_nan())
        {
            (true, true) => (a + b).value,
            (true, false) => b,
            _ => a,
        },
        op::FMINNUM | op::FMINIMUM | op::FMINIMUMNUM => a.minimum(b),
        op::FMAXNUM | op::FMAXIMUM | op::FMAXIMUMNUM => a.maximum(b),
        op::SETOEQ => return holds(is_equal),
        op::SETONE => return holds(is_less || is_greater),
        op::SETOLT => return holds(is_less),
        op::SETOLE => return holds(is_less || is_equal),
        op::SETOGT => return holds(is_greater),
        op::SETOGE => return holds(is_greater || is_equal),
        op::SETO => return holds(!is_unordered),
        op::SETUO => return holds(is_unordered),
        op::SETFUEQ => return holds(is_unordered || is_equal),
        op::SETFUNE => return holds(!is_equal),
        op::SETFULT => return holds(is_unordered || is_less),
        op::SETFULE => return holds(!is_greater),
        op::SETFUGT => return holds(is_unordered || is_greater),
        op::SETFUGE => return holds(!is_less),
        _ => return Err(NoValue::Unspecified),
    };
    only_if(!(flags.has(Flags::NSZ) && result.is_zero() || flags.has(Flags::NNAN) && result.is_nan()), result)
        .map(F::to_bits)
}
