//! The MSP430's addresses.

use super::*;

pub fn address(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    Some(dag.base_and_immediate(value, |offset| i16::try_from(offset).is_ok()))
}

pub fn offset(encoder: &mut Encoder<'_>, arguments: &[Argument]) {
    if let [Argument::Compound(base)] = *arguments {
        encoder.value(usize::from(base) + 1, 2);
    }
}
