//! Where a debugger finds what a pointer points to.
//!
//! Registers are not tracked, so unoptimised code keeps a copy in its frame of each pointer that may be the only way
//! to a variable. It does so with or without debug information, which must not change the code.

use super::{Builder, Lowering};
use crate::Result;
use crate::dag::{Access, Dag, Value, op};
use crate::ir::{self, Align, Body, Def, InstKind, ParamFlags, Type};
use crate::mir::{StackKind, StackPlace};

impl Builder {
    /// For a value of the function just built.
    pub fn stack_place(&self, dag: &Dag, body: &Body, value: ir::Value) -> Option<StackPlace> {
        if let Some(&object) = self.kept_pointers.get(&value) {
            return Some(StackPlace { object, offset: 0, holds_address: true });
        }
        let node =
            Some(self.values[value.index()]).filter(|&node| node != Value::NONE && body.type_of(value).is_pointer())?;
        let (base, offset) = dag.base_and_offset(node, 0, |_| true);
        (dag.op(base) == op::FRAMEINDEX).then(|| StackPlace {
            object: dag.stack_object_of(base),
            offset,
            holds_address: false,
        })
    }
}

impl Lowering<'_> {
    /// Front ends state the alignment of an argument that is passed by its address, and store all others themselves.
    pub(super) fn keep_indirect_arguments(&mut self) -> Result<()> {
        let (body, params) = (self.body, &self.function.params);
        let is_indirect = |param: &ir::Param| {
            param.ty == Type::PTR && param.attrs.align.is_some() && !param.attrs.flags.contains(ParamFlags::BYVAL)
        };
        if self.dag.optimize || !params.iter().any(is_indirect) {
            return Ok(());
        }
        let mut is_wanted: smallvec::SmallVec<[bool; 16]> = params.iter().map(is_indirect).collect();
        for inst in body.insts(ir::Block::ENTRY) {
            if let InstKind::Store { value, .. } = inst.kind
                && let Def::Argument(index) = body.def(value)
            {
                is_wanted[index as usize] = false;
            }
        }
        for argument in body.arguments().filter(|argument| is_wanted[argument.index()]) {
            let pointer = self.value(argument)?;
            self.keep_pointer(argument, pointer);
        }
        Ok(())
    }

    pub(super) fn keep_pointer(&mut self, value: ir::Value, pointer: Value) {
        if !self.dag.optimize && self.dag.op(pointer) != op::FRAMEINDEX {
            let bytes = u64::from(self.dag.pointer_type().bits() / 8);
            let align = Align::covering(bytes).min(self.dag.stack_access().align);
            let slot = self.dag.stack_object(StackKind::Local, bytes, align);
            self.dag.store(pointer, slot, 0, Access::aligned(align));
            self.state.kept_pointers.insert(value, self.dag.stack_object_of(slot));
        }
    }
}
