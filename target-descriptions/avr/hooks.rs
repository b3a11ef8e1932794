//! The way in which AVR's library divides, and what the assembler must check besides the records.

use super::*;

/// The routine gives an integer of twice the width: the quotient in half 0, and the remainder in half 1.
pub fn divide(dag: &mut Dag, root: Value, routine: &'static str, half: u32) -> Option<Value> {
    let (ty, operands) = (dag.ty(root), [0, 1].map(|index| dag.operand(root, index)));
    let both = dag.call_library(routine, &operands, Ty::int(2 * ty.bits())).ok()?;
    Some(dag.bit_field(both, half * ty.bits(), ty))
}

/// A byte may be written with a sign. X has no displacement.
pub fn check_instruction(parser: &mut Parser<'_>) -> bool {
    let infos = parser.target().instruction(parser.opcode()).operands;
    for (index, info) in infos.iter().enumerate() {
        match (info, parser.operand(index), parser.operand_number(index)) {
            (OperandInfo::Immediate(Range { bits: 8, .. }), _, Some(number @ -128..0)) => {
                parser.set_number(index, number & 255)
            }
            (_, Some(Operand::Register { class: class::POINTER, phys: register::W26, .. }), _) => return false,
            _ => {}
        }
    }
    true
}
