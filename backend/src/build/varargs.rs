//! Variadic functions, by the convention's `VaList` record.

use super::{Lowering, copy_memory, unsupported};
use crate::Result;
use crate::dag::{Access, Assigner, Location, Ty, Value, op};
use crate::ir::{self, Align, Type};
use crate::mir::StackKind;
use crate::target::{Marks, VaField, VarArgs};

/// What `va_start` writes.
#[derive(Clone)]
pub struct Start {
    save_area: Value,
    /// By group: the offset in the save area of the first register that no named argument took.
    offsets: Vec<u32>,
    next_on_stack: Value,
}

/// Where the registers of each group start in the save area, and then its size.
fn group_starts(list: &VarArgs) -> Vec<u32> {
    let mut starts = vec![0];
    for group in list.groups {
        starts.push(starts[starts.len() - 1] + group.registers.len() as u32 * group.saved_as.bytes());
    }
    starts
}

impl Lowering<'_> {
    fn var_args(&self) -> Result<&'static VarArgs> {
        let list = self.dag.convention(self.dag.function.frame.convention).var_args.as_ref();
        list.map_or_else(|| unsupported("`va_list` in this calling convention"), Ok)
    }

    fn pointer_access(&self) -> Access {
        Access::aligned(Align::covering(self.dag.pointer_type().bytes().into()))
    }

    pub(super) fn save_variadic_registers(&mut self, entry: Value, named: &Assigner, incoming: Value) {
        let is_start = |name: &[u8]| name.starts_with(b"va_start");
        let starts_list = self.calls().any(|call| self.intrinsic_name(call).is_some_and(is_start));
        let Some(list) = self.var_args().ok().filter(|_| starts_list) else { return };
        let (starts, access) = (group_starts(list), self.dag.stack_access());
        let save_area = self.dag.stack_object(StackKind::Local, starts[list.groups.len()].into(), access.align);
        let mut offsets = Vec::new();
        for (group, start) in list.groups.iter().zip(starts) {
            let taken = group.registers.iter().filter(|register| named.used.contains(register)).count();
            let offset_of = |index: usize| start + index as u32 * group.saved_as.bytes();
            offsets.push(offset_of(taken));
            for (index, &register) in group.registers.iter().enumerate().skip(taken) {
                let value = self.dag.result(entry, register, group.saved_as);
                self.dag.store(value, save_area, offset_of(index).into(), access);
            }
        }
        let next_on_stack = self.dag.offset(incoming, named.stack_bytes);
        self.var_args = Some(Start { save_area, offsets, next_on_stack });
    }

    pub(super) fn va_start(&mut self, address: Value) -> Result<()> {
        let (list, access) = (self.var_args()?, self.pointer_access());
        let Some(start) = &self.var_args else { return unsupported("`va_start` in a function that is not variadic") };
        for field in list.fields {
            let (value, offset) = match *field {
                VaField::RegisterOffset { offset, group } => {
                    (self.dag.constant(Ty::I32, start.offsets[usize::from(group)].into()), offset)
                }
                VaField::NextOnStack { offset } => (start.next_on_stack, offset),
                VaField::SaveArea { offset } => (start.save_area, offset),
            };
            self.dag.store(value, address, offset.into(), access);
        }
        Ok(())
    }

    pub(super) fn va_copy(&mut self, to: Value, from: Value) -> Result<()> {
        let length = self.dag.constant(self.dag.pointer_type(), self.var_args()?.bytes.into());
        let access = self.pointer_access();
        copy_memory(self.dag, "memcpy", [to, from, length], access)
    }

    /// Has no branch: it works out both places, and selects.
    pub(super) fn va_arg(&mut self, address: ir::Value, ty: Type) -> Result<Value> {
        let (list, access, address, ty) = (self.var_args()?, self.pointer_access(), self.value(address)?, self.ty(ty)?);
        let dag = &mut *self.dag;
        let (pointer, (part, count)) = (dag.pointer_type(), dag.part_type(ty)?);
        let (mut on_stack, mut save_area, mut in_registers) = (0, 0, None);
        for field in list.fields {
            match *field {
                VaField::NextOnStack { offset } => on_stack = offset.into(),
                VaField::SaveArea { offset } => save_area = offset.into(),
                VaField::RegisterOffset { offset, group } if list.groups[usize::from(group)].types.contains(part) => {
                    in_registers = Some((u64::from(offset), usize::from(group)));
                }
                VaField::RegisterOffset { .. } => {}
            }
        }
        // With no register left and one byte of the stack taken, the convention shows the alignment and the size.
        let mut assigner = Assigner::without_registers(dag.convention(dag.function.frame.convention).arguments);
        assigner.stack_bytes = 1;
        let Location::Stack(alignment) = assigner.argument(dag, ty, Marks::VARIADIC, None)?[0] else {
            return unsupported("`va_arg` of this type");
        };
        let next = dag.load(pointer, address, on_stack, access);
        let rounded = dag.offset(next, alignment - 1);
        let mut place = dag.by_constant(op::AND, rounded, -(alignment as i64));
        let mut after = dag.offset(place, assigner.stack_bytes - alignment);
        if let Some((field, group)) = in_registers {
            let (used, area) =
                (dag.load(Ty::I32, address, field, access), dag.load(pointer, address, save_area, access));
            let more_used = dag.by_constant(op::ADD, used, count as u32 * list.groups[group].saved_as.bytes());
            let fits = dag.compare_with(op::SETULE, more_used, group_starts(list)[group + 1]);
            let offset = dag.resize(op::ZEXT, used, pointer);
            let (saved, now_used) = (dag.binary(op::ADD, area, offset), dag.select(fits, more_used, used));
            dag.store(now_used, address, field, access);
            (place, after) = (dag.select(fits, saved, place), dag.select(fits, next, after));
        }
        dag.store(after, address, on_stack, access);
        let parts: Vec<_> =
            (0..count as u32).map(|at| dag.load(part, place, (at * part.bytes()).into(), access)).collect();
        Ok(dag.join(&parts, ty, op::ANYEXT))
    }
}
