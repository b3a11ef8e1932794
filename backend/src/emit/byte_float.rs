//! Floats that an instruction holds in one byte: a sign, three bits of exponent and four of fraction.

use super::{Parser, Printer};

/// The byte for the float of 32 or 64 bits that `constant` holds, if there is one.
pub fn code(constant: i64, bits: u32) -> Option<i64> {
    let value = if bits == 32 { f32::from_bits(constant as u32).into() } else { f64::from_bits(constant as u64) };
    let code = (value.to_bits() >> 56 & 0x80 | value.to_bits() >> 48 & 0x7F) as i64;
    (value_of(code) == value).then_some(code)
}

fn value_of(code: i64) -> f64 {
    let magnitude = f64::from(16 + (code as i32 & 15)) * 2f64.powi((code as i32 >> 4 & 7 ^ 4) - 7);
    if code & 0x80 == 0 { magnitude } else { -magnitude }
}

pub fn print(out: &mut Printer<'_>, index: usize) {
    out.text(&format!("#{:.8}", value_of(out.number(index).unwrap_or(0))));
}

pub fn parse(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    let value: f64 = String::from_utf8(parser.take_while(|_| true)).ok()?.parse().ok()?;
    parser.set_number(index, code(value.to_bits() as i64, 64)?);
    Some(())
}
