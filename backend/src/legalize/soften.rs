//! Floats that no register holds, which live in the integer of their width, and floats that can only be moved.

use super::{Legalizer, Lowered};
use crate::dag::{Access, Dag, Node, Ty, Value, op};
use crate::ir::Align;
use crate::mir::StackKind;

impl Legalizer {
    pub(super) fn soften_result(&self, dag: &mut Dag, node: &Node, integer: Ty) -> Option<Lowered> {
        let [a, b, c] = node.words;
        let operands: &[Value] = match node.op {
            op::BITCONVERT | op::LOAD => &[a],
            op::FREEZE => &[self.piece(dag, a, 0)],
            op::SELECT => &[a, self.piece(dag, b, 0), self.piece(dag, c, 0)],
            _ => return None,
        };
        Some(Lowered::Promoted(dag.add(node.retyped(integer, operands))))
    }

    pub(super) fn soften_operands(&self, dag: &mut Dag, node: &Node) -> Option<Value> {
        let [a, b, _] = node.words;
        let operands: &[Value] = match node.op {
            op::BITCONVERT => &[self.piece(dag, a, 0)],
            op::STORE => &[self.piece(dag, a, 0), b],
            _ => return None,
        };
        Some(dag.add(node.retyped(node.ty, operands)))
    }
}

/// A stack object that holds one value of the type.
pub(super) fn temporary(dag: &mut Dag, ty: Ty) -> (Value, Access) {
    let align = Align::covering(ty.bytes().into()).min(dag.stack_access().align);
    (dag.stack_object(StackKind::Local, ty.bytes().next_power_of_two().into(), align), Access::aligned(align))
}

/// Moves bits between registers that no instruction connects: as lanes if they are in a vector's, or else by memory.
pub(super) fn reinterpret(dag: &mut Dag, value: Value, ty: Ty) -> Value {
    let (from, word) = (dag.ty(value), dag.legality.word);
    let words = word.with_lanes(ty.total_bits() / word.bits());
    let connects = |keys| dag.legality.has_operation(op::BITCONVERT, keys);
    let is_scalar = !ty.is_vector() && !from.is_vector();
    if is_scalar && connects(if ty.is_integer() { [words, from] } else { [ty, words] }) {
        let lanes = dag.bitconvert(value, words);
        return dag.bitconvert(lanes, ty);
    }
    let (slot, access) = temporary(dag, ty);
    dag.store(value, slot, 0, access);
    dag.load(ty, slot, 0, access)
}

pub(super) fn select_bits(dag: &mut Dag, node: &Node) -> Value {
    let [a, b] = [1, 2].map(|index| dag.bitconvert(node.words[index], node.ty.as_integer()));
    let chosen = dag.select(node.words[0], a, b);
    dag.bitconvert(chosen, node.ty)
}
