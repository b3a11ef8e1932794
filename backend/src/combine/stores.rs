//! Stores that are not needed, that need less done to their value, or that can be one with a neighbour.
//!
//! Stores are merged in pairs, and the merged store is visited in turn. It takes the place of the later one, so nothing
//! between the two may touch the bytes of the earlier.

use super::bytes;
use super::loads::{in_memory_order, is_fast, may_move_here};
use crate::dag::{Dag, Node, Place, Ty, Value, op, unsigned};
use smallvec::SmallVec;

/// How many accesses a store looks back over.
const NEIGHBOURS: usize = 12;
/// The one size of vector that merging makes. Wider ones have a price on some machines.
const VECTOR: Ty = Ty::V4I32;

/// Stores the low bits of `wide`, in place of a store of its truncation.
pub fn truncating(dag: &mut Dag, store: Value, wide: Value) -> Option<Value> {
    let (old, bits) = (dag[store], dag.memory_type(store).filter(|ty| !ty.is_vector())?.bits());
    let new = Node::new(op::TRUNCSTORE, Ty::VOID, &[wide, old.words[1]]).with_inner(bits).with_access(old.access());
    dag.is_legal(&new).then(|| dag.add(new))
}

/// Stores a floating-point constant as an integer, which needs no load.
pub fn as_integer(dag: &mut Dag, store: Value, bits: i64) -> Option<Value> {
    let ty = Some(dag.key_type(store).as_integer()).filter(|&ty| dag.legality.has_type(ty))?;
    let constant = dag.constant(ty, bits);
    Some(dag.store(constant, dag.operand(store, 1), 0, dag[store].access()))
}

/// Changes just the byte in which a constant changes bits of a value in memory.
pub fn narrow_update(dag: &mut Dag, store: Value, load: Value, constant: i64) -> Option<Value> {
    let (ty, op, access) = (dag.ty(load), dag.op(dag.operand(store, 0)), dag[store].access());
    let changed = unsigned(if op == op::AND { !constant } else { constant }, ty.bits());
    let byte = changed.checked_ilog2()? / 8;
    // A later load of the whole has to wait for a narrow store, so that must save something.
    let saves = dag.narrower(ty, 8).is_some() || i32::try_from(constant).is_err();
    let is_in_place = dag.place(store)? == dag.place(load)? && may_move_here(dag, load, Value::NONE);
    if !saves || changed.trailing_zeros() / 8 != byte || !is_in_place {
        return None;
    }
    let (address, offset) = (dag.address_of(store), in_memory_order(dag, byte, 1, ty.bytes()).into());
    let old = dag.load(Ty::I8, address, offset, access);
    let new = dag.by_constant(op, old, constant >> (8 * byte));
    Some(dag.store(new, address, offset, access))
}

/// Drops a store of what is there already, or an earlier one that it overwrites, or merges it with a neighbour.
pub fn with_earlier(dag: &mut Dag, store: Value) -> Option<Value> {
    let earlier: SmallVec<[_; NEIGHBOURS]> = dag.last_accesses(dag.passed()).take(NEIGHBOURS).collect();
    let place = earlier.first().and_then(|_| dag.place(store))?;
    for (count, &(access, other)) in earlier.iter().enumerate() {
        let Some(distance) = place.distance_to(&other) else { continue };
        let is_touched = |dag: &Dag, by_store: bool| {
            let touches = |(it, at): &(Value, Place)| (dag.ty(*it) == Ty::VOID) == by_store && at.may_overlap(&other);
            earlier[..count].iter().any(touches)
        };
        let new = if dag.ty(access) != Ty::VOID {
            if access == dag.operand(store, 0) && other == place && !is_touched(dag, true) {
                return Some(dag.undef(Ty::VOID));
            }
            continue;
        } else if place.position_of(&other).is_some() {
            (!is_touched(dag, false)).then(|| dag.push(dag[store]))
        } else if other.bytes == place.bytes && distance.unsigned_abs() == place.bytes.into() {
            let pair = if distance < 0 { [access, store] } else { [store, access] };
            (!is_touched(dag, false) && !is_touched(dag, true)).then(|| merge(dag, pair, access, place.bytes))?
        } else {
            None
        };
        if new.is_some() {
            dag.remove(access);
            return new;
        }
    }
    None
}

/// One store for two of `size` bytes each, which are in the order of their addresses.
fn merge(dag: &mut Dag, pair: [Value; 2], earlier: Value, size: u32) -> Option<Value> {
    let (values, access) = (pair.map(|store| dag.operand(store, 0)), dag[pair[0]].access());
    let ty = match 16 * size {
        bits if bits <= dag.register_bits() && size.is_power_of_two() => Ty::int(bits),
        _ if !dag.may_add_vectors => return None,
        bits => Some(VECTOR).filter(|&ty| ty.total_bits() == bits && dag.legality.has(op::STORE, ty))?,
    };
    if !is_fast(dag, ty, access) {
        return None;
    }
    let by_significance = if dag.is_big_endian() { [values[1], values[0]] } else { values };
    let value = match by_significance.map(|value| dag.constant_value(value)) {
        [Some(0), Some(0)] => dag.constant(ty, 0),
        [Some(low), Some(high)] if !ty.is_vector() => {
            dag.constant(ty, high << (8 * size) | unsigned(low, 8 * size) as i64)
        }
        _ => copied(dag, values, earlier, ty)
            .or_else(|| lanes(dag, values, size))
            .or_else(|| (!ty.is_vector()).then(|| bytes::join(dag, by_significance, size, earlier))?)?,
    };
    Some(dag.store(value, dag.address_of(pair[0]), 0, access))
}

/// One load for two that lie side by side.
fn copied(dag: &mut Dag, loads: [Value; 2], earlier: Value, ty: Ty) -> Option<Value> {
    let (first, second, access) = (dag.place(loads[0])?, dag.place(loads[1])?, dag[loads[0]].access());
    let half = ty.bytes() / 2;
    let is_pair = [first.bytes, second.bytes] == [half; 2] && first.distance_to(&second) == Some(half.into());
    (is_pair && is_fast(dag, ty, access) && loads.iter().all(|&load| may_move_here(dag, load, earlier)))
        .then(|| dag.load(ty, dag.address_of(loads[0]), 0, access))
}

/// One lane of twice the width for an even lane and the next.
fn lanes(dag: &mut Dag, lanes: [Value; 2], size: u32) -> Option<Value> {
    let source = |lane: Value| {
        let is_whole_lane = dag.op(lane) == op::EXTRACTELT && dag.ty(lane).bits() == 8 * size;
        is_whole_lane.then(|| (dag.operand(lane, 0), dag.constant_bits(dag.operand(lane, 1)) as u32))
    };
    let ((vector, lane), next) = (source(lanes[0])?, source(lanes[1])?);
    let count = dag.ty(vector).lanes();
    if next != (vector, lane + 1) || lane % 2 != 0 || !dag.legality.has_type(dag.ty(vector)) {
        return None;
    }
    if count == 2 {
        return Some(vector);
    }
    let pairs = Some(Ty::int(16 * size).with_lanes(count / 2)).filter(|&ty| dag.legality.has_type(ty))?;
    let pairs = dag.bitconvert(vector, pairs);
    Some(dag.extract_lane(pairs, lane / 2))
}
