//! Copies and fills memory, by a few accesses or else by a call.

use super::{Access, Dag, Ty, Value, op};
use crate::Result;
use crate::target::Features;
use smallvec::SmallVec;

/// In place of a routine's name, where the IR forbids a call.
pub const NO_ROUTINE: &str = "";

type Pieces = SmallVec<[(Ty, u64); 8]>;

fn call_routine(dag: &mut Dag, routine: &'static str, [to, source, length]: [Value; 3]) -> Result<()> {
    if routine == NO_ROUTINE {
        return Err(crate::Error::new("an inline copy or fill needs a known length, of at most 512 accesses"));
    }
    let length = dag.resize(op::ZEXT, length, dag.pointer_type());
    dag.call_library(routine, &[to, source, length], dag.unused_pointer()).map(drop)
}

/// The types and offsets of a few accesses that cover `length` bytes. The last may overlap the one before it.
fn pieces(dag: &Dag, length: Value, access: Access, may_use_vectors: bool, routine: &str) -> Option<Pieces> {
    let length = u64::try_from(dag.constant_value(length)?).ok()?;
    let usual = if dag.has_features(Features::OPTIMIZE_FOR_SIZE) { 4 } else { 8 };
    let most = if routine == NO_ROUTINE || !dag.description.has_library { 512 } else { usual };
    let may_use_vectors = may_use_vectors && dag.may_add_vectors;
    let is_vector_of_words = |ty: &Ty| may_use_vectors && ty.element() == Ty::I32 && dag.legality.has(op::STORE, *ty);
    let widest = dag.legality.vectors().filter(is_vector_of_words).last().unwrap_or(dag.legality.word);
    let is_unaligned = dag.description.unaligned_access;
    let mut size = u64::from(widest.bytes()).min(if is_unaligned { u64::MAX } else { access.align.bytes() });
    let (mut pieces, mut offset) = (SmallVec::new(), 0);
    while offset < length && pieces.len() < most {
        let rest = length - offset;
        if rest < size && offset > 0 && is_unaligned && !access.volatile {
            size = rest.next_power_of_two();
            offset = length - size;
        } else if rest < size {
            size = 1 << rest.ilog2();
        }
        pieces.push((if size == widest.bytes().into() { widest } else { Ty::int(size as u32 * 8) }, offset));
        offset += size;
    }
    (offset == length).then_some(pieces)
}

/// `routine` is `memcpy`, `memmove` or [`NO_ROUTINE`].
pub fn copy_memory(dag: &mut Dag, routine: &'static str, operands: [Value; 3], access: Access) -> Result<()> {
    let [to, from, length] = operands;
    let Some(pieces) = pieces(dag, length, access, true, routine) else { return call_routine(dag, routine, operands) };
    for pieces in pieces.chunks(if routine == "memmove" { usize::MAX } else { 2 }) {
        let values: SmallVec<[_; 8]> = pieces.iter().map(|&(ty, offset)| dag.load(ty, from, offset, access)).collect();
        for (value, &(_, offset)) in values.into_iter().zip(pieces) {
            dag.store(value, to, offset, access);
        }
    }
    Ok(())
}

pub fn fill_memory(dag: &mut Dag, routine: &'static str, operands: [Value; 3], access: Access) -> Result<()> {
    let [to, byte, length] = operands;
    const EACH_BYTE: i64 = (u64::MAX / 255) as i64;
    let known = dag.constant_value(byte);
    let Some(pieces) = pieces(dag, length, access, known.is_some(), routine) else {
        let byte = dag.resize(op::ZEXT, byte, dag.legality.boolean);
        return call_routine(dag, routine, [to, byte, length]);
    };
    for (ty, offset) in pieces {
        let pattern = match known {
            Some(byte) => dag.constant_from(ty, |_| (byte & 255).wrapping_mul(EACH_BYTE) as u64),
            None => {
                let wide = dag.resize(op::ZEXT, byte, ty);
                dag.by_constant(op::MUL, wide, EACH_BYTE)
            }
        };
        dag.store(pattern, to, offset, access);
    }
    Ok(())
}
