//! Loads, stores, stack objects, and copying and filling memory.

use super::Lowering;
use crate::Result;
use crate::dag::{Access, Dag, Node, Parts, Ty, Value, op};
use crate::ir::{self, Align, Type};
use crate::mir::StackKind;
use crate::target::{Features, PhysReg};
use smallvec::SmallVec;

pub(super) fn access(access: ir::Access) -> Access {
    Access { align: access.align, volatile: access.volatile, ordering: access.ordering, space: 0 }
}

impl Lowering<'_> {
    pub(super) fn load(&mut self, ty: Type, address: ir::Value, how: ir::Access) -> Result<Value> {
        let (space, address) = (self.space_of(address), self.value(address)?);
        if how.is_atomic() {
            self.atomic_load(self.ty(ty)?, address, how)
        } else {
            self.load_leaves(ty, address, Access { space, ..access(how) })
        }
    }

    pub(super) fn load_leaves(&mut self, ty: Type, address: Value, access: Access) -> Result<Value> {
        if !ty.is_aggregate() {
            return Ok(self.dag.load(self.ty(ty)?, address, 0, access));
        }
        let leaves =
            self.types.leaves(ty).map(|leaf| Ok(self.dag.load(self.ty(leaf.ty)?, address, leaf.offset, access)));
        let leaves = leaves.collect::<Result<Parts>>()?;
        Ok(self.gather(ty, &leaves))
    }

    pub(super) fn store(&mut self, value: ir::Value, address: ir::Value, how: ir::Access) -> Result<()> {
        let (leaves, space, address) = (self.leaves(value)?, self.space_of(address), self.value(address)?);
        if how.is_atomic() {
            return self.atomic_store(leaves[0], address, how);
        }
        self.store_leaves(self.body.type_of(value), &leaves, address, Access { space, ..access(how) });
        Ok(())
    }

    pub(super) fn store_leaves(&mut self, ty: Type, values: &[Value], address: Value, access: Access) {
        for (&value, leaf) in values.iter().zip(self.types.leaves(ty)) {
            if self.dag.op(value) != op::UNDEF || access.volatile {
                self.dag.store(value, address, leaf.offset, access);
            }
        }
    }

    pub(super) fn alloca(&mut self, size: u64, count: Option<ir::Value>, align: Align) -> Result<Value> {
        if count.is_none() && self.block == ir::Block::ENTRY {
            return Ok(self.fixed_object(size.max(1), align));
        }
        let frame = &self.dag.description.target.frame;
        let bias = frame.stack_bias + frame.reserved_bytes;
        let pointer = self.dag.pointer_type();
        let count = count.map(|count| self.value(count)).transpose()?.unwrap_or_else(|| self.dag.constant(pointer, 1));
        let top = self.stack_pointer();
        let dag = &mut *self.dag;
        // The area for outgoing arguments stays at the stack pointer, so the object goes above its new place.
        let (count, outgoing) = (dag.resize(op::ZEXT, count, pointer), dag.outgoing_bytes());
        let outgoing = dag.offset(outgoing, bias.into());
        let (bytes, end) = (dag.by_constant(op::MUL, count, size as i64), dag.binary(op::ADD, top, outgoing));
        let start = dag.binary(op::SUB, end, bytes);
        let object = dag.by_constant(op::AND, start, -(align.max(dag.stack_access().align).bytes() as i64));
        let (below, mask) = (dag.binary(op::SUB, object, outgoing), dag.outgoing_mask());
        let new_top = dag.binary(op::AND, below, mask);
        self.probe_between(top, new_top);
        self.set_stack_pointer(new_top);
        Ok(object)
    }

    /// Where no frame can be realigned, an object is placed within a larger one.
    pub(super) fn fixed_object(&mut self, size: u64, align: Align) -> Value {
        let (least, dag) = (self.dag.stack_access().align, &mut *self.dag);
        if align <= least || dag.description.target.frame.frame_pointer != PhysReg::NONE {
            return dag.stack_object(StackKind::Local, size, align);
        }
        let room = dag.stack_object(StackKind::Local, size + align.bytes() - 1, least);
        let rounded = dag.offset(room, align.bytes() - 1);
        dag.by_constant(op::AND, rounded, -(align.bytes() as i64))
    }

    pub(super) fn stack_pointer(&mut self) -> Value {
        self.dag.push(Node::new(op::READ_STACK_POINTER, self.dag.pointer_type(), &[]))
    }

    pub(super) fn set_stack_pointer(&mut self, value: Value) {
        self.dag.function.frame.has_dynamic_size = true;
        self.dag.push(Node::new(op::WRITE_STACK_POINTER, Ty::VOID, &[value]));
    }
}

/// The types and offsets of a few accesses that cover `length` bytes. The last may overlap the one before it.
fn pieces(dag: &Dag, length: Value, access: Access, may_use_vectors: bool) -> Option<SmallVec<[(Ty, u64); 8]>> {
    let length = u64::try_from(dag.constant_value(length)?).ok()?;
    let usual = if dag.has_features(Features::OPTIMIZE_FOR_SIZE) { 4 } else { 8 };
    let most = if dag.description.target.object.lacks_library { 512 } else { usual };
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

/// `routine` is `memcpy` or `memmove`.
pub(crate) fn copy_memory(dag: &mut Dag, routine: &'static str, operands: [Value; 3], access: Access) -> Result<()> {
    let [to, from, length] = operands;
    let Some(pieces) = pieces(dag, length, access, true) else {
        let length = dag.resize(op::ZEXT, length, dag.pointer_type());
        return dag.call_library(routine, &[to, from, length], dag.unused_pointer()).map(drop);
    };
    for pieces in pieces.chunks(if routine == "memmove" { usize::MAX } else { 2 }) {
        let values: SmallVec<[_; 8]> = pieces.iter().map(|&(ty, offset)| dag.load(ty, from, offset, access)).collect();
        for (value, &(_, offset)) in values.into_iter().zip(pieces) {
            dag.store(value, to, offset, access);
        }
    }
    Ok(())
}

pub(super) fn fill_memory(dag: &mut Dag, [to, byte, length]: [Value; 3], access: Access) -> Result<()> {
    const EACH_BYTE: i64 = (u64::MAX / 255) as i64;
    let known = dag.constant_value(byte);
    let Some(pieces) = pieces(dag, length, access, known.is_some()) else {
        let (byte, length) =
            (dag.resize(op::ZEXT, byte, dag.legality.boolean), dag.resize(op::ZEXT, length, dag.pointer_type()));
        return dag.call_library("memset", &[to, byte, length], dag.unused_pointer()).map(drop);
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
