//! Loads, stores and stack objects.

use super::Lowering;
use crate::Result;
use crate::dag::{Access, Node, Parts, Ty, Value, op};
use crate::ir::{self, Align, Type};
use crate::mir::StackKind;
use crate::target::PhysReg;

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
