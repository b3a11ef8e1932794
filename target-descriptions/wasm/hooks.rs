//! WebAssembly's addresses, and its operands that have no fixed size.

use super::*;

/// The sum of an address and its offset does not wrap, so only one that is known not to can be taken apart.
pub fn address(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    if let parts @ [Part::Slot(_), Part::Number(0..)] = dag.base_and_immediate(value, |_| false) {
        return Some(parts);
    }
    let (op, flags) = (dag.op(value), dag[value].flags);
    let is_sum = op == op::ADD && flags.has(Flags::NUW) || op == op::OR && flags.has(Flags::DISJOINT);
    Some(match is_sum.then(|| dag.constant_value(dag.operand(value, 1))).flatten() {
        Some(offset @ 0..) => [Part::Register(dag.operand(value, 0)), Part::Number(offset)],
        _ => [Part::Register(value), Part::Number(0)],
    })
}

fn first(arguments: &[Argument]) -> usize {
    let (Argument::Operand(index) | Argument::Compound(index) | Argument::Number(index)) = arguments[0];
    index.into()
}

pub fn unsigned(encoder: &mut Encoder<'_>, arguments: &[Argument]) {
    encoder.varying(first(arguments), false);
}

pub fn signed(encoder: &mut Encoder<'_>, arguments: &[Argument]) {
    encoder.varying(first(arguments), true);
}

pub fn linked(encoder: &mut Encoder<'_>, arguments: &[Argument]) {
    encoder.leave_varying(first(arguments));
}

pub fn write_bits(encoder: &mut Encoder<'_>, arguments: &[Argument]) {
    encoder.value(first(arguments), first(&arguments[1..]) as u8);
}

pub fn write_offset(encoder: &mut Encoder<'_>, arguments: &[Argument]) {
    encoder.varying(first(arguments) + 1, false);
}

pub fn print_offset(printer: &mut Printer<'_>, index: usize) {
    printer.print(index + 1);
}

pub fn write_signature(encoder: &mut Encoder<'_>, _: &[Argument]) {
    encoder.leave_varying(encoder.operand_count() - 1);
}

pub fn print_signature(printer: &mut Printer<'_>, _: usize) {
    printer.signature();
}

/// The last is for all indices past the others, and is not counted.
pub fn write_destinations(encoder: &mut Encoder<'_>, _: &[Argument]) {
    encoder.count(encoder.operand_count() - 2);
    (1..encoder.operand_count()).for_each(|index| encoder.varying(index, false));
}

pub fn print_destinations(printer: &mut Printer<'_>, _: usize) {
    for index in 1..printer.operand_count() {
        printer.text(if index == 1 { "{" } else { ", " });
        printer.print(index);
    }
    printer.text("}");
}

pub fn print_float(printer: &mut Printer<'_>, index: usize) {
    print_exactly(printer, f32::from_bits(printer.number(index).unwrap_or(0) as u32).into());
}

pub fn print_double(printer: &mut Printer<'_>, index: usize) {
    print_exactly(printer, f64::from_bits(printer.number(index).unwrap_or(0) as u64));
}

fn print_exactly(printer: &mut Printer<'_>, number: f64) {
    let (exponent, fraction) = (number.abs().to_bits() as i64 >> 52, number.to_bits() << 12 >> 12);
    let sign = if number.is_sign_negative() { "-" } else { "" };
    printer.text(&format!("{sign}0x{}.{fraction:013x}p{}", exponent.min(1), exponent.max(1) - 1023));
}
