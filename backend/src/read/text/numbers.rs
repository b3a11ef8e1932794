//! Integer and floating-point literals, as bit patterns.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};
use smallvec::SmallVec;

use crate::ir::FloatKind;

/// Least significant word first.
pub type Words = SmallVec<[u64; 2]>;

/// A decimal, `u0x` or `s0x` integer modulo 2^bits.
pub fn integer(text: &[u8], bits: u32) -> Option<Words> {
    let (radix, digits) = match text {
        [b'u' | b's', b'0', b'x', digits @ ..] => (16, digits),
        [b'-', digits @ ..] | digits => (10, digits),
    };
    let mut words = Words::from_elem(0, bits.div_ceil(64) as usize);
    for chunk in digits.chunks(15) {
        let factor = u128::from(radix).pow(chunk.len() as u32);
        let mut carry = parse(chunk, radix)?;
        for word in &mut words {
            carry += u128::from(*word) * factor;
            *word = carry as u64;
            carry >>= 64;
        }
    }
    match text.first()? {
        b'-' => {
            let mut carry = true;
            for word in &mut words {
                (*word, carry) = (!*word).overflowing_add(u64::from(carry));
            }
        }
        // The highest set bit of an `s0x` literal is its sign.
        b's' if let Some(top) = words.iter().rposition(|&word| word != 0) => {
            words[top] |= u64::MAX << words[top].ilog2();
            words[top + 1..].fill(u64::MAX);
        }
        _ => {}
    }
    *words.last_mut()? &= u64::MAX >> (bits.wrapping_neg() % 64);
    (!digits.is_empty()).then_some(words)
}

fn parse(digits: &[u8], radix: u32) -> Option<u128> {
    u128::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

/// The bits of a float, if the literal suits the type and the type holds it exactly.
pub fn float(text: &[u8], kind: FloatKind) -> Option<Words> {
    let hex = |digits: &[u8], max_len: usize| parse(digits, 16).filter(|_| digits.len() <= max_len).map(|n| n as u64);
    let double = match (text, kind) {
        ([b'0', b'x', b'H', digits @ ..], FloatKind::Half) | ([b'0', b'x', b'R', digits @ ..], FloatKind::BFloat) => {
            return Some(Words::from_slice(&[hex(digits, 4)?]));
        }
        ([b'0', b'x', b'K', digits @ ..], FloatKind::X86Fp80) => {
            let (exponent, significand) = digits.split_at_checked(4)?;
            return Some(Words::from_buf([hex(significand, 16)?, hex(exponent, 4)?]));
        }
        ([b'0', b'x', b'L', digits @ ..], FloatKind::Fp128)
        | ([b'0', b'x', b'M', digits @ ..], FloatKind::PpcFp128) => {
            let word = |digits: &[u8]| if digits.is_empty() { Some(0) } else { hex(digits, 16) };
            let (low, high) = digits.split_at_checked(16).unwrap_or((&[], digits));
            return Some(Words::from_buf([word(low)?, word(high)?]));
        }
        ([b'0', b'x', digits @ ..], _) => hex(digits, 16)?,
        _ => str::from_utf8(text).ok()?.parse::<f64>().ok()?.to_bits(),
    };
    let bits = match kind {
        FloatKind::Double => double,
        FloatKind::Float => narrow::<Single>(double)?,
        FloatKind::Half => narrow::<Half>(double)?,
        FloatKind::BFloat => narrow::<BFloat>(double)?,
        FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => return None,
    };
    Some(Words::from_slice(&[bits]))
}

fn narrow<T: Float>(bits: u64) -> Option<u64>
where
    Double: FloatConvert<T>,
{
    let double = Double::from_bits(bits.into());
    if double.is_nan() {
        // A conversion would make a signalling NaN quiet.
        let dropped = (Double::PRECISION - T::PRECISION) as u32;
        let payload = (bits & ((1 << 52) - 1)) >> dropped;
        let sign = bits >> 63 << (T::BITS - 1);
        return (bits.trailing_zeros() >= dropped).then_some(sign | T::INFINITY.to_bits() as u64 | payload);
    }
    let mut loses_info = false;
    let narrowed: T = double.convert(&mut loses_info).value;
    (!loses_info).then(|| narrowed.to_bits() as u64)
}
