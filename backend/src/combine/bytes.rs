//! Values that are put together byte by byte, and are really one load, one field of a value, or a byte swap of these.

use super::loads::{in_memory_order, is_fast, may_move_here};
use crate::dag::{Dag, Ty, Value, op};
use smallvec::SmallVec;

/// Enough for a chain of eight bytes, each extended and shifted.
const DEPTH: u32 = 10;

/// Zero, or the byte of a value that has this significance.
type Byte = Option<(Value, u8)>;
type Bytes = [Byte; 8];

fn has_bytes(ty: Ty) -> bool {
    ty.is_small_integer() && ty.bits().is_multiple_of(8)
}

/// Only nodes with one use are looked into, so the walk is over a tree, and all of it goes if the result is replaced.
fn bytes_of(dag: &Dag, value: Value, depth: u32) -> Bytes {
    let inner = (depth > 0 && dag[value].uses == 1).then(|| look_into(dag, value, depth));
    inner.flatten().unwrap_or_else(|| {
        let ty = if dag.op(value) == op::ZEXTLOAD { dag.inner_type(value) } else { dag.ty(value) };
        std::array::from_fn(|at| (at < ty.bytes() as usize).then_some((value, at as u8)))
    })
}

fn look_into(dag: &Dag, value: Value, depth: u32) -> Option<Bytes> {
    let (node, count) = (&dag[value], dag.ty(value).bytes() as usize);
    let of = |index: usize| has_bytes(dag.ty(node.words[index])).then(|| bytes_of(dag, node.words[index], depth - 1));
    let amount = || dag.amount(value).filter(|amount| amount % 8 == 0).map(|amount| amount as usize / 8);
    let picked = |source: &dyn Fn(usize) -> Option<usize>| {
        let bytes = of(0)?;
        Some(std::array::from_fn(|at| *bytes.get((at < count).then(|| source(at))??)?))
    };
    match node.op {
        op::ZEXT | op::ANYEXT | op::TRUNC => picked(&Some),
        op::BSWAP => picked(&|at| Some(count - 1 - at)),
        op::SHL => amount().and_then(|amount| picked(&|at| at.checked_sub(amount))),
        op::SRL => amount().and_then(|amount| picked(&|at| Some(at + amount))),
        op::AND => {
            let mask = dag.constant_value(node.words[1])?.to_le_bytes();
            mask.iter().all(|byte| matches!(byte, 0 | 255)).then(|| picked(&|at| (mask[at] != 0).then_some(at)))?
        }
        op::OR => {
            let (a, b) = (of(0)?, of(1)?);
            (0..8).all(|at| a[at].is_none() || b[at].is_none()).then(|| std::array::from_fn(|at| a[at].or(b[at])))
        }
        _ => None,
    }
}

/// Simplifies an `or` whose bytes that are not zero lie side by side.
pub fn gather(dag: &mut Dag, root: Value) -> Option<Value> {
    let ty = Some(dag.ty(root)).filter(|&ty| has_bytes(ty))?;
    let bytes = look_into(dag, root, DEPTH)?;
    let (first, last) = (bytes.iter().position(Option::is_some)?, bytes.iter().rposition(Option::is_some)?);
    let run = assemble(dag, &bytes[first..=last], Value::NONE)?;
    let wide = dag.resize(op::ZEXT, run, ty);
    Some(dag.by_constant(op::SHL, wide, 8 * first as u32))
}

/// The low `size` bytes of two values side by side, if that is simple. Loads may move past the store `except`.
pub(super) fn join(dag: &mut Dag, halves: [Value; 2], size: u32, except: Value) -> Option<Value> {
    halves.iter().all(|&half| has_bytes(dag.ty(half))).then_some(())?;
    let bytes = halves.into_iter().flat_map(|half| bytes_of(dag, half, DEPTH).into_iter().take(size as usize));
    assemble(dag, &bytes.collect::<SmallVec<[_; 8]>>(), except)
}

fn assemble(dag: &mut Dag, bytes: &[Byte], except: Value) -> Option<Value> {
    let bytes: SmallVec<[_; 8]> = bytes.iter().copied().collect::<Option<_>>()?;
    let (ty, source) = (Ty::int(8 * bytes.len() as u32), bytes[0].0);
    if !matches!(bytes.len(), 2 | 4 | 8) {
        return None;
    }
    // A byte's number is its significance if all are of one value, and else its address.
    let is_one_value = bytes.iter().all(|&(value, _)| value == source);
    let position = |dag: &Dag, (load, at): (Value, u8)| {
        let size = dag.memory_type(load)?.bytes();
        (u32::from(at) < size).then(|| in_memory_order(dag, at.into(), 1, size))
    };
    let number = |&(value, at): &(Value, u8)| match is_one_value {
        true => Some(at.into()),
        false => dag.place(source)?.distance_to(&dag.place(value)?)?.checked_add(position(dag, (value, at))?.into()),
    };
    let numbers: SmallVec<[i64; 8]> = bytes.iter().map(number).collect::<Option<_>>()?;
    let has_step = |step: i64| numbers.windows(2).all(|pair| pair[0].checked_add(step) == Some(pair[1]));
    let rises = has_step(1);
    let is_swapped = rises == (dag.is_big_endian() && !is_one_value);
    let swapped_as = if ty.bits() > dag.legality.word.bits() { dag.legality.word } else { dag.legality.promoted(ty) };
    if !rises && !has_step(-1) || is_swapped && !dag.legality.has(op::BSWAP, swapped_as) {
        return None;
    }
    let lowest = bytes[if rises { 0 } else { bytes.len() - 1 }];
    let whole = if is_one_value {
        dag.bit_field(source, 8 * u32::from(lowest.1), ty)
    } else {
        let (offset, access) = (position(dag, lowest)?.into(), dag[lowest.0].access());
        let may_load = bytes.iter().all(|&(load, _)| may_move_here(dag, load, except));
        (may_load && is_fast(dag, ty, access.at_offset(offset)))
            .then(|| dag.load(ty, dag.address_of(lowest.0), offset, access))?
    };
    Some(if is_swapped { dag.unary(op::BSWAP, whole) } else { whole })
}
