//! Vectors that are taken apart into lanes, and ways to move lanes that need little of the target.

use super::{Legalizer, Lowered, half_type, masks};
use crate::dag::{Access, Action, Dag, Node, Ty, Value, op};
use crate::legalize::soften::temporary;
use crate::{Error, Result};
use smallvec::SmallVec;

impl Legalizer {
    /// A scalar stands for all lanes.
    fn lane(&self, dag: &mut Dag, value: Value, lane: u32) -> Value {
        match dag.ty(value) {
            ty if !ty.is_vector() => value,
            ty if dag.legality.action(ty) != Action::Scalarize => dag.extract_lane(value, lane),
            _ => self.piece(dag, value, lane),
        }
    }

    fn lanes(&self, dag: &mut Dag, value: Value) -> Vec<Value> {
        (0..dag.ty(value).lanes()).map(|lane| self.lane(dag, value, lane)).collect()
    }

    /// Does the operation on each lane.
    pub(super) fn unroll(&self, dag: &mut Dag, value: Value, node: &Node) -> Result<Lowered> {
        let ([a, b, c], element, count) = (node.words, node.ty.element(), node.ty.lanes());
        let lanes = match node.op {
            op::BUILD_VECTOR => dag.lists[node.list_range()].to_vec(),
            op::SPLAT | op::SCALAR_TO_VECTOR => vec![a; count as usize],
            op::EXTRACTELT => {
                let lane = self.lane(dag, a, dag.constant_bits(b) as u32);
                return Ok(Lowered::Value(dag.resize(op::ANYEXT, lane, node.ty)));
            }
            op::INSERTELT => {
                let mut lanes = self.lanes(dag, a);
                lanes[dag.constant_bits(c) as usize] = dag.resize(op::ANYEXT, b, element);
                lanes
            }
            op::SHUFFLE => {
                let (each, lanes) = (dag.ty(a).lanes(), dag.shuffle_lanes(value));
                let pick = |lane: Option<u32>| match lane {
                    Some(lane) => self.lane(dag, if lane < each { a } else { b }, lane % each),
                    None => dag.undef(element),
                };
                lanes.into_iter().map(pick).collect()
            }
            op::LOW_HALF => (0..count).map(|lane| self.lane(dag, a, lane)).collect(),
            op::HIGH_HALF => (count..2 * count).map(|lane| self.lane(dag, a, lane)).collect(),
            op::CONCAT => [self.lanes(dag, a), self.lanes(dag, b)].concat(),
            mask if let Some(comparison) = masks::comparison_of(mask) => {
                let compare = |lane| {
                    let (a, b) = (self.lane(dag, a, lane), self.lane(dag, b, lane));
                    let holds = dag.compare(comparison, a, b);
                    dag.resize(op::SEXT, holds, element)
                };
                (0..count).map(compare).collect()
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
            ty if dag.legality.action(ty) != Action::Scalarize => Lowered::Value(dag.build_vector(ty, &lanes)),
            _ => Lowered::Pieces(lanes),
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

/// Builds a legal vector, or reads or writes a lane of one. The stack is the last resort.
pub(super) fn move_lanes(dag: &mut Dag, node: &Node) -> Option<Value> {
    let ([a, b, c], ty) = (node.words, dag.keys(node)[0]);
    let lanes = match node.op {
        op::BUILD_VECTOR => dag.lists[node.list_range()].to_vec(),
        op::SPLAT => vec![a; ty.lanes() as usize],
        op::SCALAR_TO_VECTOR => (0..ty.lanes()).map(|lane| if lane == 0 { a } else { dag.undef(dag.ty(a)) }).collect(),
        op::EXTRACTELT => return Some(extract(dag, a, dag.constant_bits(b) as u32, node.ty)),
        op::INSERTELT => return Some(insert(dag, a, b, dag.constant_bits(c) as u32)),
        _ => return None,
    };
    let lanes: Vec<_> = lanes.into_iter().map(|lane| dag.resize(op::ANYEXT, lane, ty.element())).collect();
    if let Some(half) = half_type(dag, ty) {
        let (low, high) = lanes.split_at(lanes.len() / 2);
        let (low, high) = (dag.build_vector(half, low), dag.build_vector(half, high));
        return Some(dag.concat(low, high));
    }
    let has = |op| dag.legality.has(op, ty);
    Some(if has(op::SCALAR_TO_VECTOR) && has(op::INSERTELT) {
        insert_all(dag, ty, &lanes)
    } else if has(op::SCALAR_TO_VECTOR) && has(op::INTERLEAVE_LOW) {
        interleave(dag, ty, &lanes)
    } else if ty.is_float() && dag.legality.has(op::SCALAR_TO_VECTOR, ty.as_integer()) {
        let lanes: Vec<_> = lanes.iter().map(|&lane| dag.bitconvert(lane, ty.element().as_integer())).collect();
        let bits = dag.build_vector(ty.as_integer(), &lanes);
        dag.bitconvert(bits, ty)
    } else {
        let (slot, access) = temporary(dag, ty);
        for (lane, offset) in lanes.into_iter().zip((0..).step_by(ty.element().bytes() as usize)) {
            dag.store(lane, slot, offset, access);
        }
        dag.load(ty, slot, 0, access)
    })
}

fn extract(dag: &mut Dag, vector: Value, lane: u32, result: Ty) -> Value {
    let (ty, element) = (dag.ty(vector), dag.ty(vector).element());
    let found = if let Some(each) = half_type(dag, ty).map(Ty::lanes) {
        let half = dag.half(if lane < each { op::LOW_HALF } else { op::HIGH_HALF }, vector);
        dag.extract_lane(half, lane % each)
    } else if ty.is_float() && dag.legality.has(op::EXTRACTELT, ty.as_integer()) {
        let integers = dag.bitconvert(vector, ty.as_integer());
        let bits = dag.extract_lane(integers, lane);
        dag.bitconvert(bits, element)
    } else {
        let (slot, access) = temporary(dag, ty);
        dag.store(vector, slot, 0, access);
        dag.load(element, slot, (lane * element.bytes()).into(), access)
    };
    dag.resize(op::ANYEXT, found, result)
}

fn insert(dag: &mut Dag, vector: Value, element: Value, lane: u32) -> Value {
    let (ty, count) = (dag.ty(vector), dag.ty(vector).lanes());
    if count <= 4 && half_type(dag, ty).is_none() {
        let new = dag.node(op::SCALAR_TO_VECTOR, ty, &[element]);
        return dag.shuffle([vector, new], (0..count).map(|at| Some(if at == lane { count } else { at })));
    }
    let new = dag.node(op::SPLAT, ty, &[element]);
    dag.shuffle([vector, new], (0..count).map(|at| Some(if at == lane { count + at } else { at })))
}

/// Starts from the lanes that are constant, or else from the first.
fn insert_all(dag: &mut Dag, ty: Ty, lanes: &[Value]) -> Value {
    let undefined = dag.undef(ty.element());
    let mut first: Vec<_> = lanes.iter().map(|&lane| if dag.is_constant(lane) { lane } else { undefined }).collect();
    if first.iter().all(|&lane| lane == undefined) {
        first[0] = lanes[0];
    }
    let mut vector = dag.build_vector(ty, &first);
    for at in (0..lanes.len()).filter(|&at| lanes[at] != first[at]) {
        vector = dag.insert_lane(vector, lanes[at], at as u32);
    }
    vector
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
