//! Operations on integers of many words, whose cost would grow too fast if they were cut in halves again and again.

use crate::dag::{Access, Dag, Node, Ty, Value, op};
use crate::ir::Align;
use crate::mir::StackKind;

/// A shift by a variable amount: whole words move by the choice of an address, and bits by funnel shifts.
pub(super) fn shift(dag: &mut Dag, node: &Node) -> Option<Value> {
    let ([value, amount, _], ty, word) = (node.words, node.ty, dag.legality.word);
    let (count, is_left) = (ty.bits() / word.bits(), node.op == op::SHL);
    if !matches!(node.op, op::SHL | op::SRL | op::SRA) || count <= 4 || dag.is_constant(amount) {
        return None;
    }
    let (size, step) = (u64::from(ty.bytes()), i64::from(word.bytes()));
    let access = Access::aligned(Align::covering(step as u64).min(dag.stack_access().align));
    let [buffer, result] = [2 * size, size].map(|bytes| dag.stack_object(StackKind::Local, bytes, access.align));
    let filler = if node.op == op::SRA { dag.by_constant(op::SRA, value, ty.bits() - 1) } else { dag.constant(ty, 0) };
    // Whether the bits that come in are at higher addresses.
    let is_upwards = is_left == dag.is_big_endian();
    dag.store(value, buffer, if is_upwards { 0 } else { size }, access);
    dag.store(filler, buffer, if is_upwards { size } else { 0 }, access);
    let words = dag.bit_field(amount, word.bits().ilog2(), dag.pointer_type());
    let words = dag.by_constant(op::AND, words, count - 1);
    let bytes = dag.by_constant(op::SHL, words, step.ilog2());
    let start = dag.binary(if is_upwards { op::ADD } else { op::SUB }, buffer, bytes);
    let first = if is_upwards { 0 } else { size as i64 - step };
    let within = dag.resize(op::ANYEXT, amount, word);
    let mut previous = dag.load(word, start, first as u64, access);
    for index in 0..i64::from(count) {
        let next = dag.load(word, start, (first + (index + 1) * step) as u64, access);
        let [high, low] = if dag.is_big_endian() { [previous, next] } else { [next, previous] };
        let shifted = dag.node(if is_left { op::FSHL } else { op::FSHR }, word, &[high, low, within]);
        dag.store(shifted, result, (index * step) as u64, access);
        previous = next;
    }
    Some(dag.load(ty, result, 0, access))
}

/// The remainder by a constant below 2^31, digit by digit. Rotates and funnel shifts of odd widths need it.
pub(super) fn small_remainder(dag: &mut Dag, node: &Node) -> Option<Value> {
    let is_wide = node.op == op::UREM && node.ty.bits() > 64;
    let divisor = is_wide.then(|| dag.splat_value(node.words[1]))?.filter(|divisor| (1..1 << 31).contains(divisor))?;
    let mut rest = dag.constant(Ty::I32, 0);
    for offset in (0..node.ty.bits()).step_by(32).rev() {
        let digit = dag.bit_field(node.words[0], offset, Ty::I32);
        let both = dag.concatenate(&[digit, rest], Ty::I64);
        let reduced = dag.by_constant(op::UREM, both, divisor);
        rest = dag.resize(op::ANYEXT, reduced, Ty::I32);
    }
    Some(dag.resize(op::ZEXT, rest, node.ty))
}
