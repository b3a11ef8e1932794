//! What the description can't say of AArch64: addressing modes, immediates that are codes, and bit fields' names.

mod parser;

use super::*;
pub use byte_float::{code as float_code, parse as parse_small_float, print as small_float};
pub use parser::*;

fn is_scaled(offset: i64, size: u32) -> bool {
    offset.trailing_zeros() >= size && (0..4096).contains(&(offset >> size))
}

pub fn unscaled_offset(dag: &Dag, value: Value, size: u32) -> Option<[Part; 2]> {
    let (base, offset) = dag.base_and_offset(value, 0, |offset| (-256..256).contains(&offset));
    let is_needed = !is_scaled(offset, size) && dag.op(base) != op::FRAMEINDEX;
    is_needed.then_some([Part::Register(base), Part::Number(offset)])
}

/// A base, an index, and whether that is multiplied by the size.
fn indexed(dag: &Dag, value: Value, size: u32) -> Option<(Part, Value, Part)> {
    let most_shift = if dag.address(value, size, |_| false).shift == size { size } else { 0 };
    let Address { base, index, shift, .. } = dag.address(value, most_shift, |_| false);
    let is_offset = |term: Value| dag.constant_value(term).is_some_and(|it| is_scaled(it, size) || it.abs() <= 256);
    let (base, index) = base.zip(index).filter(|&(base, index)| !is_offset(base) && !is_offset(index))?;
    let has_object = [base, index].iter().any(|&term| dag.op(term) == op::FRAMEINDEX);
    let has_constant = [base, index].iter().any(|&term| dag.is_constant(term));
    (!(has_object && has_constant)).then_some((Part::Register(base), index, Part::Number((shift != 0).into())))
}

pub fn wide_index(dag: &Dag, value: Value, size: u32) -> Option<[Part; 4]> {
    indexed(dag, value, size).map(|(base, index, scaled)| [base, Part::Register(index), Part::Number(0), scaled])
}

pub fn narrow_index(dag: &Dag, value: Value, size: u32) -> Option<[Part; 4]> {
    let (base, index, scaled) = indexed(dag, value, size)?;
    let is_signed = [op::ZEXT, op::SEXT].iter().position(|&op| op == dag.op(index));
    let is_signed = is_signed.filter(|_| dag.is_worth_folding(index))?;
    Some([base, Part::Register(dag.operand(index, 0)), Part::Number(is_signed as i64), scaled])
}

/// The bits and the place of the `nth` quarter of a constant that is not `fill`; `fill` itself if there are fewer.
pub fn piece(constant: i64, bits: u32, fill: i64, nth: usize) -> (i64, i64) {
    let all = (0..i64::from(bits / 16)).map(|place| (constant >> (16 * place) & 0xFFFF, place));
    all.filter(|&(piece, _)| piece != fill).nth(nth).unwrap_or((fill, 0))
}

/// `N:immr:imms` for a constant that is a rotated run of ones, repeated.
pub fn mask_fields(constant: i64, bits: u32) -> Option<u32> {
    let value = unsigned(constant, bits) * if bits == 32 { 0x1_0000_0001 } else { 1 };
    let period = (1..=6).map(|power| 1 << power).find(|&period| value.rotate_right(period) == value)?;
    let ones = Some(value.count_ones() * period / 64).filter(|&ones| ones != 0 && ones != period)?;
    let start = (value & !value.rotate_left(1)).trailing_zeros();
    let is_run = value.rotate_right(start).trailing_ones() == ones;
    is_run.then(|| (period >> 6) << 12 | ((period - start) % period) << 6 | (!(2 * period - 1) & 63) | (ones - 1))
}

/// The arguments are the width, the opcode, the constant, the source and, unless it is a test, the result.
pub fn logical(code: &mut Encoder<'_>, arguments: &[Argument]) {
    use Argument::{Number, Operand};
    let &[Number(bits), Number(opcode), Operand(constant), ref registers @ ..] = arguments else { return };
    let fields = code.number(constant.into()).and_then(|constant| mask_fields(constant, bits.into())).unwrap_or(0x3F);
    let [source, result] = [0, 1].map(|index| match registers.get(index) {
        Some(&Operand(operand)) => code.register(operand.into()).map_or(31, |register| register.encoding.into()),
        _ => 31u32,
    });
    let word = u32::from(bits / 64 * 4 + opcode) << 29 | 0b100100 << 23 | fields << 10 | source << 5 | result;
    word.to_le_bytes().into_iter().for_each(|byte| code.byte(byte));
}

/// Prints a move of a bit field under the name that says most: of a shift, an extraction or an insertion.
fn field(out: &mut Printer<'_>, fields: usize, [left, right, extract, insert]: [&str; 4]) {
    let [first, last] = [0, 1].map(|part| out.number(fields + part).unwrap_or(0));
    let bits = out.class(0).map_or(64, |class| i64::from(class.bytes) * 8);
    let (mnemonic, numbers) = match () {
        _ if last == bits - 1 && !right.is_empty() => (right, format!(", #{first}")),
        _ if last + 1 == first && !left.is_empty() => (left, format!(", #{}", bits - first)),
        _ if last >= first => (extract, format!(", #{first}, #{}", last - first + 1)),
        _ => (insert, format!(", #{}, #{}", bits - first, last + 1)),
    };
    out.text(mnemonic);
    out.text("\t");
    out.print(0);
    out.text(", ");
    out.print(fields - 1);
    out.text(&numbers);
}

pub fn unsigned_field(out: &mut Printer<'_>, fields: usize) {
    field(out, fields, ["lsl", "lsr", "ubfx", "ubfiz"]);
}

pub fn signed_field(out: &mut Printer<'_>, fields: usize) {
    field(out, fields, ["", "asr", "sbfx", "sbfiz"]);
}

pub fn inserted_field(out: &mut Printer<'_>, fields: usize) {
    field(out, fields, ["", "", "bfxil", "bfi"]);
}
