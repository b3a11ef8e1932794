//! Vectors that are taken apart into lanes, and ways to move lanes that need little of the target.

use super::{Legalizer, Lowered};
use crate::dag::{Access, Dag, Node, Ty, Value, op};
use crate::ir::Align;
use crate::mir::StackKind;
use crate::{Error, Result};
use smallvec::SmallVec;

impl Legalizer {
    /// A scalar stands for all lanes.
    fn lane(&self, dag: &mut Dag, value: Value, lane: u32) -> Value {
        match dag.ty(value) {
            ty if !ty.is_vector() => value,
            ty if dag.legality.has_type(ty) => dag.extract_lane(value, lane),
            _ => self.piece(dag, value, lane),
        }
    }

    fn lanes(&self, dag: &mut Dag, value: Value) -> Vec<Value> {
        (0..dag.ty(value).lanes()).map(|lane| self.lane(dag, value, lane)).collect()
    }

    /// Does the operation on each lane.
    pub(super) fn unroll(&self, dag: &mut Dag, node: &Node) -> Result<Lowered> {
        let ([a, b, _], element, count) = (node.words, node.ty.element(), node.ty.lanes());
        let lanes = match node.op {
            op::BUILD_VECTOR => dag.lists[node.list_range()].to_vec(),
            op::SPLAT | op::SCALAR_TO_VECTOR => vec![a; count as usize],
            op::EXTRACTELT => {
                let lane = self.lane(dag, a, dag.constant_bits(b) as u32);
                return Ok(Lowered::Value(dag.resize(op::ANYEXT, lane, node.ty)));
            }
            op::LOAD if element.bits().is_multiple_of(8) => {
                (0..count).map(|lane| dag.load(element, a, (lane * element.bytes()).into(), node.access())).collect()
            }
            op::LOAD => {
                let packed = dag.load(packed_type(node.ty)?, a, 0, node.access());
                return Ok(Lowered::Value(dag.bitconvert(packed, node.ty)));
            }
            op::STORE => return self.store_lanes(dag, a, b, node.access()).map(Lowered::Value),
            op::BITCONVERT => {
                let lanes = self.lanes(dag, a);
                repack(dag, lanes, node.ty)?
            }
            _ => {
                let mut on_lane = |lane| {
                    let operands: SmallVec<[_; 3]> = node.operands().iter().map(|&x| self.lane(dag, x, lane)).collect();
                    dag.add(node.retyped(element, &operands).with_flags(node.flags))
                };
                (0..count).map(&mut on_lane).collect()
            }
        };
        Ok(match node.ty {
            ty if !ty.is_vector() => Lowered::Value(lanes[0]),
            ty if dag.legality.has_type(ty) => Lowered::Value(dag.build_vector(ty, &lanes)),
            _ => Lowered::Lanes(lanes),
        })
    }

    fn store_lanes(&self, dag: &mut Dag, vector: Value, address: Value, access: Access) -> Result<Value> {
        let ty = dag.ty(vector);
        if !ty.bits().is_multiple_of(8) {
            let packed = dag.bitconvert(vector, packed_type(ty)?);
            return Ok(dag.store(packed, address, 0, access));
        }
        let lanes = self.lanes(dag, vector).into_iter().zip((0..).step_by(ty.element().bytes() as usize));
        Ok(lanes.fold(Value::NONE, |_, (lane, offset)| dag.store(lane, address, offset, access)))
    }
}

fn packed_type(vector: Ty) -> Result<Ty> {
    integer_of(vector.total_bits())
}

fn integer_of(bits: u32) -> Result<Ty> {
    let refusal = || Error::new(format!("vectors of odd-sized lanes are limited to {} bits", Ty::MAX_BITS));
    (bits <= Ty::MAX_BITS).then(|| Ty::int(bits)).ok_or_else(refusal)
}

/// The lanes of `ty` that have the same bits as `lanes`.
fn repack(dag: &mut Dag, mut lanes: Vec<Value>, ty: Ty) -> Result<Vec<Value>> {
    let (from, to) = (dag.ty(lanes[0]).as_integer(), ty.element().as_integer());
    // The fewest bits that make whole lanes of both.
    let group = (1..).map(|count| count * from.bits()).find(|bits| bits.is_multiple_of(to.bits())).unwrap_or(0);
    let (group, mut repacked) = (integer_of(group)?, Vec::new());
    if dag.is_big_endian() {
        lanes.reverse();
    }
    for lanes in lanes.chunks((group.bits() / from.bits()) as usize) {
        let integers: Vec<_> = lanes.iter().map(|&lane| dag.bitconvert(lane, from)).collect();
        let whole = dag.concatenate(&integers, group);
        for offset in (0..group.bits()).step_by(to.bits() as usize) {
            let field = dag.bit_field(whole, offset, to);
            repacked.push(dag.bitconvert(field, ty.element()));
        }
    }
    if dag.is_big_endian() {
        repacked.reverse();
    }
    Ok(repacked)
}

/// Builds a legal vector or reads a lane of one, by interleaving where the target can and through the stack where not.
pub fn move_lanes(dag: &mut Dag, node: &Node) -> Option<Value> {
    let ([a, b, _], ty) = (node.words, dag.keys(node)[0]);
    let (element, access) = (ty.element(), Access::aligned(Align::covering(ty.bytes().into())));
    let lanes = match node.op {
        op::BUILD_VECTOR => dag.lists[node.list_range()].to_vec(),
        op::SPLAT => vec![a; ty.lanes() as usize],
        op::SCALAR_TO_VECTOR => vec![a],
        op::EXTRACTELT => {
            let slot = dag.stack_object(StackKind::Local, ty.bytes().into(), access.align);
            dag.store(a, slot, 0, access);
            let lane = dag.load(element, slot, dag.constant_bits(b) as u64 * u64::from(element.bytes()), access);
            return Some(dag.resize(op::ANYEXT, lane, node.ty));
        }
        _ => return None,
    };
    if dag.legality.has(op::INTERLEAVE_LOW, ty) && dag.legality.has(op::SCALAR_TO_VECTOR, ty) {
        return Some(interleave(dag, ty, &lanes));
    }
    let slot = dag.stack_object(StackKind::Local, ty.bytes().into(), access.align);
    for (lane, offset) in lanes.into_iter().zip((0..).step_by(element.bytes() as usize)) {
        let lane = dag.resize(op::ANYEXT, lane, element);
        dag.store(lane, slot, offset, access);
    }
    Some(dag.load(ty, slot, 0, access))
}

/// A vector that starts with `lanes`, whose number is a power of two.
fn interleave(dag: &mut Dag, ty: Ty, lanes: &[Value]) -> Value {
    if lanes[1..].iter().all(|&lane| dag.op(lane) == op::UNDEF) {
        return dag.node(op::SCALAR_TO_VECTOR, ty, &lanes[..1]);
    }
    let [even, odd] = [0, 1].map(|first| lanes[first..].iter().copied().step_by(2).collect::<Vec<_>>());
    let first = interleave(dag, ty, &even);
    let second = if even == odd { first } else { interleave(dag, ty, &odd) };
    dag.binary(op::INTERLEAVE_LOW, first, second)
}
