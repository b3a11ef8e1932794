//! What the description can't say of ARM: addressing modes, and the operands that are codes or lists.

use super::*;
pub use byte_float::{code as float_code, parse as parse_small_float, print as small_float};

/// An offset may have the bits of `reach`.
pub fn downward(dag: &Dag, value: Value, reach: i64) -> Option<[Part; 2]> {
    let (base, offset) = dag.base_and_offset(value, 0, |offset| offset.abs() & !reach == 0);
    (offset < 0 && dag.op(base) != op::FRAMEINDEX).then_some([Part::Register(base), Part::Number(-offset)])
}

fn base_and_index(dag: &Dag, value: Value, most_shift: u32, reach: i64) -> Option<[Part; 3]> {
    let Address { base, index, shift, .. } = dag.address(value, most_shift, |_| false);
    let (base, index) = base.zip(index)?;
    let has_object = [base, index].iter().any(|&term| dag.op(term) == op::FRAMEINDEX);
    let is_offset = |&term: &Value| dag.constant_value(term).is_some_and(|it| has_object || it.abs() <= reach);
    let parts = [Part::Register(base), Part::Register(index), Part::Number(shift.into())];
    (![base, index].iter().any(is_offset)).then_some(parts)
}

pub fn indexed(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    base_and_index(dag, value, 0, 255).map(|[base, index, _]| [base, index])
}

pub fn scaled(dag: &Dag, value: Value) -> Option<[Part; 3]> {
    base_and_index(dag, value, 31, 4095)
}

/// The code of a constant that is a byte, rotated by an even number of bits. The least rotation is the usual one.
pub fn rotated(constant: i64) -> Option<i64> {
    let code = |half: u32| (half << 8 | (constant as u32).rotate_left(2 * half)).into();
    (0..16).find(|half| (constant as u32).rotate_left(2 * half) < 256).map(code)
}

/// The codes of two that have no bit in common, and together make a constant which needs both.
pub fn two_rotated(constant: i64) -> Option<[i64; 2]> {
    let low = constant & 0xFF << (constant.trailing_zeros().min(30) & !1);
    let codes = [rotated(low)?, rotated(constant ^ low)?];
    rotated(constant).is_none().then_some(codes)
}

pub fn is_rotated(constant: i64, _: u32) -> bool {
    rotated(constant).is_some()
}

pub fn is_rotated_inverse(constant: i64, _: u32) -> bool {
    rotated(!constant).is_some()
}

pub fn is_rotated_opposite(constant: i64, _: u32) -> bool {
    rotated(constant.wrapping_neg()).is_some()
}

/// Whether the ones among the low 32 bits are side by side.
pub fn is_run(constant: i64) -> bool {
    let bits = constant as u32;
    bits != 0 && (bits >> bits.trailing_zeros()).trailing_ones() == bits.count_ones()
}

pub fn print_rotated(out: &mut Printer<'_>, index: usize) {
    let code = out.number(index).unwrap_or(0);
    let (byte, rotation) = (code as u32 & 0xFF, 2 * (code as u32 >> 8));
    let value = byte.rotate_right(rotation);
    out.text(&if rotated(value.into()) == Some(code) { format!("#{value}") } else { format!("#{byte}, #{rotation}") });
}

fn word(parser: &mut Parser<'_>) -> Option<i64> {
    parser.number().filter(|&number| i32::try_from(number).is_ok() || u32::try_from(number).is_ok())
}

pub fn parse_rotated(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    let value = word(parser)?;
    let code = match parser.eat(",") {
        true => parser.number().filter(|by| by & !30 == 0 && value & !0xFF == 0).map(|by| by << 7 | value),
        false => rotated(value),
    };
    code.map(|code| parser.set_number(index, code))
}

pub fn parse_inverted(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    rotated(!word(parser)?).map(|code| parser.set_number(index, code))
}

pub fn parse_opposite(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    rotated(-word(parser)?).map(|code| parser.set_number(index, code))
}

pub fn print_downward(out: &mut Printer<'_>, index: usize) {
    out.text("#-");
    out.print(index);
}

pub fn parse_downward(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    parser.rest().starts_with(b"-").then(|| word(parser))?.map(|offset| parser.set_number(index, -offset))
}

/// A field is written as its first bit and its width, and encoded as its first and its last.
pub fn print_bits(out: &mut Printer<'_>, index: usize) {
    let [first, last] = [index, index + 1].map(|part| out.number(part).unwrap_or(0));
    out.text(&format!("#{first}, #{}", last - first + 1));
}

pub fn parse_bits(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    let (first, _, width) = (word(parser)?, parser.expect(",")?, word(parser).filter(|&width| width > 0)?);
    parser.set_number(index, first);
    parser.set_number(index + 1, first + width - 1);
    Some(())
}

pub fn print_list(out: &mut Printer<'_>, index: usize) {
    let mask = out.number(index).unwrap_or(0);
    let name = |number: usize| if number < 13 { format!("r{number}") } else { ["sp", "lr", "pc"][number - 13].into() };
    let names: Vec<_> = (0..16).filter(|number| mask >> number & 1 != 0).map(name).collect();
    out.text(&format!("{{{}}}", names.join(", ")));
}

pub fn parse_list(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    let number = |parser: &mut Parser<'_>| parser.register(class::GPR).map(|it| parser.target().register(it).encoding);
    let mut mask = 0;
    while parser.eat(if mask == 0 { "{" } else { "," }) {
        let first = number(parser)?;
        let last = if parser.eat("-") { number(parser).filter(|&last| last >= first)? } else { first };
        mask |= (2 << last) - (1 << first);
    }
    parser.set_number(index, mask);
    parser.expect("}").filter(|()| mask != 0)
}
