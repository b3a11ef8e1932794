//! The one encoding that takes a sum.

use super::*;

/// `ins`, which has the last bit of the field in the result where its text has the width.
pub fn insert(code: &mut Encoder<'_>, _: &[Argument]) {
    let [result, source] = [0, 1].map(|index| code.register(index).map_or(0, |register| u32::from(register.encoding)));
    let [first, last] = [2, 3].map(|index| code.number(index).unwrap_or(0) as u32);
    let word = 0x7C00_0004 | source << 21 | result << 16 | ((first + last) % 32) << 11 | first << 6;
    let bytes = if DESCRIPTION.target.big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
    bytes.into_iter().for_each(|byte| code.byte(byte));
}
