//! RISC-V's one addressing mode.

use super::*;

pub fn address(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    Some(dag.base_and_immediate(value, |offset| (-2048..2048).contains(&offset)))
}
