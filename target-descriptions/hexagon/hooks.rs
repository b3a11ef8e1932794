//! Hexagon's addresses.

use super::*;

pub fn address(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    Some(dag.base_and_immediate(value, |offset| i32::try_from(offset).is_ok()))
}
