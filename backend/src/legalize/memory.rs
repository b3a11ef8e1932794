//! Loads and stores of integers whose size is not a power of two bytes, and those that are not aligned.

use crate::dag::{Dag, Node, Ty, Value, op};

/// Rounds the access up to whole bytes, or cuts it into the largest power of two and the rest.
pub fn split_odd_size(dag: &mut Dag, node: &Node) -> Option<Value> {
    let ([a, b, _], access) = (node.words, node.access());
    let ty = match node.op {
        op::LOAD => node.ty,
        op::STORE => dag.ty(a),
        _ => return None,
    };
    if !ty.bits().is_multiple_of(8) {
        let whole = Ty::int(ty.bytes() * 8);
        return Some(if node.op == op::LOAD {
            let loaded = dag.load(whole, a, 0, access);
            dag.resize(op::ANYEXT, loaded, ty)
        } else {
            let extended = dag.resize(op::ZEXT, a, whole);
            dag.store(extended, b, 0, access)
        });
    }
    if ty.bits().is_power_of_two() {
        return None;
    }
    let first = Ty::int(1 << ty.bits().ilog2());
    let mut pieces = [(first, 0), (Ty::int(ty.bits() - first.bits()), u64::from(first.bytes()))];
    if dag.is_big_endian() {
        pieces.reverse();
    }
    if node.op == op::LOAD {
        let loaded = pieces.map(|(piece, offset)| dag.load(piece, a, offset, access));
        return Some(dag.concatenate(&loaded, ty));
    }
    let [(low, low_offset), (high, high_offset)] = pieces;
    let (low_bits, high_bits) = (dag.bit_field(a, 0, low), dag.bit_field(a, low.bits(), high));
    dag.store(low_bits, b, low_offset, access);
    Some(dag.store(high_bits, b, high_offset, access))
}

/// Does an access that the machine refuses as one of integers: by its own instructions for that, or else in halves.
pub fn split_misaligned(dag: &mut Dag, node: &Node) -> Option<Value> {
    let ty = Ty::int(dag.misaligned_type(node)?.total_bits());
    let ([a, b, _], access, half) = (node.words, node.access(), Ty::int(ty.bits() / 2));
    let offsets = if dag.is_big_endian() { [half.bytes().into(), 0] } else { [0, half.bytes().into()] };
    if node.ty == Ty::VOID {
        let bits = dag.bitconvert(a, Ty::int(dag.ty(a).total_bits()));
        if dag.legality.has(op::UNALIGNED_STORE, ty) {
            let bits = dag.resize(op::ANYEXT, bits, ty);
            return Some(dag.push(Node::new(op::UNALIGNED_STORE, Ty::VOID, &[bits, b]).with_access(access)));
        }
        let [low, high] = [0, half.bits()].map(|first| dag.bit_field(bits, first, half));
        dag.store(low, b, offsets[0], access);
        return Some(dag.store(high, b, offsets[1], access));
    }
    let whole = if dag.legality.has(op::UNALIGNED_LOAD, ty) {
        dag.push(Node::new(op::UNALIGNED_LOAD, ty, &[a]).with_access(access))
    } else {
        let halves = offsets.map(|offset| dag.load(half, a, offset, access));
        dag.concatenate(&halves, ty)
    };
    Some(match node.op {
        op::LOAD => dag.bitconvert(whole, node.ty),
        extension => dag.resize(if extension == op::SEXTLOAD { op::SEXT } else { op::ZEXT }, whole, node.ty),
    })
}
