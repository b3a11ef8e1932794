//! What the description can't say of AArch64's assembly: constants that are codes, bit fields, and register lists.

use super::*;

const SHAPES: [&str; 8] = [".8b", ".16b", ".4h", ".8h", ".2s", ".4s", ".1d", ".2d"];

/// The width of an instruction's first operand.
fn width(parser: &Parser<'_>) -> u32 {
    match parser.operand(0) {
        Some(Operand::Register { class, .. }) => u32::from(parser.target().class(class).bytes) * 8,
        _ => 64,
    }
}

/// The number as one of this width, whether it is written with a sign or without.
fn narrowed(number: i64, bits: u32) -> Option<i64> {
    (bits == 64 || (-1 << 31..1 << 32).contains(&number)).then(|| number << (64 - bits) >> (64 - bits))
}

/// The only quarter that is not zero, and its place.
fn only_piece(constant: i64, bits: u32) -> Option<(i64, i64)> {
    (piece(constant, bits, 0, 1).0 == 0).then(|| piece(constant, bits, 0, 0))
}

pub fn is_page(number: i64, _: u32) -> bool {
    number % 4096 == 0
}

pub fn is_narrow_mask(number: i64, _: u32) -> bool {
    mask_fields(number, 32).is_some()
}

pub fn is_wide_mask(number: i64, _: u32) -> bool {
    mask_fields(number, 64).is_some()
}

pub fn is_narrow_move(number: i64, bits: u32) -> bool {
    is_narrow_mask(number, bits) || only_piece(number, 32).or(only_piece(!number, 32)).is_some()
}

pub fn is_wide_move(number: i64, bits: u32) -> bool {
    is_wide_mask(number, bits) || only_piece(number, 64).or(only_piece(!number, 64)).is_some()
}

fn set_pair(parser: &mut Parser<'_>, first: usize, pair: Option<(i64, i64)>) -> Option<()> {
    parser.set_number(first, pair?.0);
    parser.set_number(first + 1, pair?.1);
    Some(())
}

pub fn parse_piece(parser: &mut Parser<'_>, first: usize) -> Option<()> {
    let found = only_piece(narrowed(parser.number()?, width(parser))?, width(parser));
    set_pair(parser, first, found)
}

pub fn parse_inverted_piece(parser: &mut Parser<'_>, first: usize) -> Option<()> {
    let found = only_piece(!narrowed(parser.number()?, width(parser))?, width(parser));
    set_pair(parser, first, found)
}

fn two_numbers(parser: &mut Parser<'_>) -> Option<(i64, i64)> {
    Some((parser.number().filter(|_| parser.eat(","))?, parser.number()?))
}

/// The lowest bit and the width of a field that lies within the register.
fn written_field(parser: &mut Parser<'_>) -> Option<(i64, i64)> {
    let bits = i64::from(width(parser));
    two_numbers(parser).filter(|&(low, count)| (0..bits).contains(&low) && (1..=bits - low).contains(&count))
}

pub fn parse_field(parser: &mut Parser<'_>, first: usize) -> Option<()> {
    let found = two_numbers(parser);
    set_pair(parser, first, found)
}

pub fn parse_extraction(parser: &mut Parser<'_>, first: usize) -> Option<()> {
    let found = written_field(parser).map(|(low, count)| (low, low + count - 1));
    set_pair(parser, first, found)
}

pub fn parse_insertion(parser: &mut Parser<'_>, first: usize) -> Option<()> {
    let found = written_field(parser).map(|(low, count)| (-low & i64::from(width(parser) - 1), count - 1));
    set_pair(parser, first, found)
}

pub fn print_list(out: &mut Printer<'_>, first: usize) {
    let start = out.register(first).map_or(0, |register| i64::from(register.encoding));
    let [more, shape] = [1, 2].map(|part| out.number(first + part).unwrap_or(0));
    let names: Vec<_> = (0..=more).map(|n| format!("v{}{}", (start + n) % 32, SHAPES[shape as usize])).collect();
    out.text(&format!("{{{}}}", names.join(", ")));
}

pub fn parse_list(parser: &mut Parser<'_>, first: usize) -> Option<()> {
    let member = |parser: &mut Parser<'_>| {
        let register = parser.register(class::V64)?;
        Some((register, parser.target().register(register).encoding, SHAPES.iter().position(|it| parser.eat(it))?))
    };
    parser.expect("{")?;
    let ((register, start, shape), mut more) = (member(parser)?, 0);
    while !parser.eat("}") {
        let is_range = parser.eat("-");
        (is_range || parser.eat(",")).then_some(())?;
        let distance = member(parser).filter(|it| it.2 == shape)?.1.wrapping_sub(start) % 32;
        more = Some(distance).filter(|&it| it == more + 1 || is_range && more == 0)?;
    }
    parser.set_register(first, class::V64, register);
    set_pair(parser, first + 1, Some((more.into(), shape as i64)))
}

pub fn print_list_bytes(out: &mut Printer<'_>, _: usize) {
    let [more, shape] = [1, 2].map(|part| out.number(part).unwrap_or(0));
    out.text(&format!("#{}", (more + 1) << (3 + shape % 2)));
}

pub fn parse_list_bytes(parser: &mut Parser<'_>, index: usize) -> Option<()> {
    let bytes = (parser.operand_number(1)? + 1) << (3 + parser.operand_number(2)? % 2);
    (parser.number()? == bytes).then(|| parser.set_number(index, 0))
}

pub fn structures(code: &mut Encoder<'_>, arguments: &[Argument]) {
    use Argument::Number;
    let &[Number(loads), Number(interleaved), _, _, ref step @ ..] = arguments else { return };
    let number = |index| code.register(index).map_or(31, |register| u32::from(register.encoding));
    let [more, shape] = [1, 2].map(|part| code.number(part).unwrap_or(0) as u32);
    let opcode = if interleaved == 1 { [7, 10, 6, 2][more as usize & 3] } else { 16 - 4 * u32::from(interleaved) };
    let step = if step.is_empty() { 0 } else { 1 << 23 | number(4) << 16 };
    let word = (shape & 1) << 30 | 3 << 26 | u32::from(loads) << 22 | step | opcode << 12 | shape >> 1 << 10;
    (word | number(3) << 5 | number(0)).to_le_bytes().into_iter().for_each(|byte| code.byte(byte));
}

/// A logical immediate must be a mask, and a list must suit its instruction.
pub fn check_instruction(parser: &mut Parser<'_>) -> bool {
    let (target, opcode) = (parser.target(), parser.opcode());
    let (infos, list) = (target.instruction(opcode).operands, [1, 2].map(|part| parser.operand_number(part)));
    match (infos.last(), target.mnemonic(opcode).as_bytes()) {
        (_, [b'l' | b's', b'd' | b't', count @ b'2'..=b'4']) => {
            list[0] == Some((count - b'1').into()) && list[1] != Some(6)
        }
        (_, b"tbl" | b"tbx") => list[1].is_none_or(|shape| shape == 1),
        (Some(&OperandInfo::Immediate(Range { bits: bits @ 32.., .. })), _) => {
            let number = parser.operand_number(infos.len() - 1).and_then(|number| narrowed(number, bits.into()));
            let mask = number.filter(|&number| mask_fields(number, bits.into()).is_some());
            mask.map(|mask| parser.set_number(infos.len() - 1, mask)).is_some()
        }
        _ => true,
    }
}
