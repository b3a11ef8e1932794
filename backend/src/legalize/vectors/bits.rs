//! Operations on vectors that are made of logic, and of operations on wider lanes.

use super::{can_look_up, part_type};
use crate::dag::{Dag, Node, Ty, Value, op};

pub fn blend(dag: &mut Dag, mask: Value, a: Value, b: Value) -> Option<Value> {
    let (ty, [a_bits, b_bits]) = (dag.ty(a), [a, b].map(|value| dag.bitconvert(value, dag.ty(mask))));
    let opposite = dag.by_constant(op::XOR, mask, -1);
    let (from_a, from_b) = (dag.binary(op::AND, mask, a_bits), dag.binary(op::AND, opposite, b_bits));
    let both = dag.binary(op::OR, from_a, from_b);
    Some(dag.bitconvert(both, ty))
}

/// A choice between whole vectors.
pub(super) fn select(dag: &mut Dag, node: &Node) -> Value {
    let ([condition, a, b], ty) = (node.words, node.ty.as_integer());
    let bit = dag.resize(op::ZEXT, condition, ty.element());
    let lane = dag.negate(bit);
    let mask = dag.node(op::SPLAT, ty, &[lane]);
    dag.node(op::BLEND, node.ty, &[mask, a, b])
}

/// The legal vector that has a lane for every two bytes of `bytes`.
fn pairs_of(dag: &Dag, bytes: Ty) -> Option<Ty> {
    Some(Ty::I16.with_lanes(bytes.lanes() / 2)).filter(|&pairs| bytes.bits() == 8 && dag.legality.has_type(pairs))
}

/// `shl` or `srl` by a constant. The bits that cross into the other byte of a pair are cleared.
pub fn shift_bytes(dag: &mut Dag, root: Value) -> Option<Value> {
    let (ty, shift, amount) = (dag.ty(root), dag.op(root), dag.splat_value(dag.operand(root, 1))? & 7);
    let pairs = dag.bitconvert(dag.operand(root, 0), pairs_of(dag, ty)?);
    let shifted = dag.by_constant(shift, pairs, amount);
    let bytes = dag.bitconvert(shifted, ty);
    Some(dag.by_constant(op::AND, bytes, if shift == op::SHL { 255 << amount } else { 255 >> amount }))
}

pub fn multiply_bytes(dag: &mut Dag, a: Value, b: Value) -> Option<Value> {
    let (ty, pairs) = (dag.ty(a), pairs_of(dag, dag.ty(a)).filter(|&pairs| dag.legality.has(op::MUL, pairs))?);
    let [a, b] = [a, b].map(|bytes| dag.bitconvert(bytes, pairs));
    let (a_high, b_high) = (dag.by_constant(op::SRL, a, 8), dag.by_constant(op::AND, b, 0xff00));
    let (low, high) = (dag.binary(op::MUL, a, b), dag.binary(op::MUL, a_high, b_high));
    let low = dag.by_constant(op::AND, low, 0xff);
    let both = dag.merge_bits(low, high);
    Some(dag.bitconvert(both, ty))
}

/// Whether a legal shift is by a constant that an instruction can hold, and so need not be loaded.
pub fn has_better_form(dag: &Dag, node: &Node) -> bool {
    let by_constant = match node.op {
        op::SHL => op::SHL_LANES,
        op::SRL => op::SRL_LANES,
        op::SRA => op::SRA_LANES,
        _ => return false,
    };
    dag.splat_value(node.words[1]).is_some() && dag.legality.has(by_constant, node.ty)
}

/// `mulhu` or `mulhs`, from the product of lanes that are twice as wide.
pub fn high_product(dag: &mut Dag, root: Value) -> Option<Value> {
    let (ty, extension) = (dag.ty(root), if dag.op(root) == op::MULHS { op::SEXT } else { op::ZEXT });
    let wide = ty.with_element(Ty::int(2 * ty.bits()));
    part_type(dag, wide).filter(|&part| dag.legality.has(op::MUL, part))?;
    let [a, b] = [0, 1].map(|index| dag.resize(extension, dag.operand(root, index), wide));
    let product = dag.binary(op::MUL, a, b);
    Some(dag.bit_field(product, ty.bits(), ty))
}

pub fn swap_bytes(dag: &mut Dag, x: Value) -> Option<Value> {
    let (ty, size) = (dag.ty(x), dag.ty(x).element().bytes());
    let bytes = Some(Ty::I8.with_lanes(ty.bytes())).filter(|_| can_look_up(dag, ty))?;
    let bytes = dag.bitconvert(x, bytes);
    let swapped = dag.permute(bytes, ty.bytes(), |byte| byte ^ (size - 1));
    Some(dag.bitconvert(swapped, ty))
}
