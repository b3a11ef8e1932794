//! BPF's addresses, and its one instruction of two words.

use super::*;

pub fn address(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    Some(dag.base_and_immediate(value, |offset| i16::try_from(offset).is_ok()))
}

pub fn upper_half(encoder: &mut Encoder<'_>, _: &[Argument]) {
    encoder.write(0, 4);
    encoder.write(encoder.number(1).map_or(0, |number| number as u64 >> 32), 4);
}

pub fn print_signed(printer: &mut Printer<'_>, index: usize) {
    let number = printer.number(index).unwrap_or(0);
    printer.text(&format!("{} {}", if number < 0 { '-' } else { '+' }, number.abs()));
}
