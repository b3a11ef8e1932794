//! Variadic functions, by the convention's `VaList` record.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Access, Argument, Assigner, Dag, Location, Ty, Value, copy_memory, op};
use crate::ir::{self, Align, TailKind, Type};
use crate::mir::StackKind;
use crate::target::{Marks, PhysReg, Place, RegisterList, VaField, VarArgs};
use std::ops::Range;

/// What `va_start` writes.
#[derive(Clone)]
pub struct Start {
    save_area: Value,
    /// By group: the offset in the save area of the first register that no named argument took.
    offsets: Vec<u32>,
    next_on_stack: Value,
}

/// Where the registers of a group lie in the save area.
fn extent(list: &VarArgs, group: usize) -> Range<u32> {
    list.groups[..=group].iter().fold(0..0, |before, group| {
        let start = before.end.max(group.start);
        start..start + group.registers.len() as u32 * group.saved_as.bytes()
    })
}

/// The field with the address that a group's offset counts from, and where in the save area that address is.
fn origin(list: &VarArgs, of_group: u8) -> Option<(u32, u32)> {
    list.fields.iter().find_map(|field| match *field {
        VaField::SaveArea { offset, group: None } => Some((offset, 0)),
        VaField::SaveArea { offset, group: Some(group) } if group == of_group => {
            Some((offset, extent(list, group.into()).end))
        }
        _ => None,
    })
}

/// Takes one part from a list whose fields are the next saved register, their end, and the next on the stack.
fn next_part(dag: &mut Dag, list: Value, [saved, end, on_stack]: [u64; 3], part: Ty, access: Access) -> Value {
    let (pointer, bytes) = (dag.pointer_type(), u64::from(part.bytes()));
    let end = dag.load(pointer, list, end, access);
    let [[_, in_registers, past_registers], [next, in_memory, past_memory]] = [saved, on_stack].map(|field| {
        let next = dag.load(pointer, list, field, access);
        let rounded = dag.offset(next, bytes - 1);
        let place = dag.by_constant(op::AND, rounded, -(bytes as i64));
        [next, place, dag.offset(place, bytes)]
    });
    let fits = dag.compare(op::SETULE, past_registers, end);
    let (place, after) = (dag.select(fits, in_registers, in_memory), dag.select(fits, next, past_memory));
    dag.store(past_registers, list, saved, access);
    dag.store(after, list, on_stack, access);
    dag.load(part, place, 0, access)
}

impl Lowering<'_> {
    fn var_args(&self) -> Result<&'static VarArgs> {
        let list = self.dag.convention(self.dag.function.frame.convention).var_args.as_ref();
        list.map_or_else(|| unsupported("`va_list` in this calling convention"), Ok)
    }

    pub(super) fn pointer_access(&self) -> Access {
        Access::aligned(Align::covering(self.dag.pointer_type().bytes().into()))
    }

    /// Takes the registers that no named argument is in, for `va_start` or a `musttail` call.
    pub(super) fn receive_variadic_registers(&mut self, entry: Value, named: &Assigner) {
        let is_start = |name: &[u8]| name.starts_with(b"va_start");
        let starts_list = self.calls().any(|call| self.intrinsic_name(call).is_some_and(is_start));
        let forwards = self.calls().any(|call| call.tail == TailKind::MustTail);
        let Some(list) = self.var_args().ok().filter(|_| starts_list || forwards) else { return };
        let mut unnamed = Vec::new();
        for group in list.groups.iter().filter(|group| self.dag.legality.has_type(group.saved_as)) {
            unnamed.extend(
                group.registers[named.taken(self.dag, group.registers)..]
                    .iter()
                    .map(|&register| (group.saved_as, register)),
            );
        }
        let count = self.dag.convention(self.dag.function.frame.convention).vector_count_register;
        unnamed.extend((forwards && count != PhysReg::NONE).then_some((self.dag.legality.boolean, count)));
        self.forwarded =
            unnamed.into_iter().map(|(ty, register)| (self.dag.argument_in(entry, register, ty), register)).collect();
        if starts_list {
            self.save_variadic_registers(list, named);
        }
    }

    fn save_variadic_registers(&mut self, list: &VarArgs, named: &Assigner) {
        let (access, incoming) = (self.dag.stack_access(), self.dag.incoming_area());
        let (kind, adjoins) =
            if list.fields.len() == 1 { (StackKind::SavedArguments, true) } else { (StackKind::Local, false) };
        let taken: Vec<_> = list.groups.iter().map(|group| named.taken(self.dag, group.registers)).collect();
        let offset_of =
            |group: usize, index: usize| extent(list, group).start + index as u32 * list.groups[group].saved_as.bytes();
        let offsets: Vec<_> = taken.iter().enumerate().map(|(group, &taken)| offset_of(group, taken)).collect();
        // An area that adjoins the arguments starts with the first register that is saved.
        let skipped = offsets.first().copied().filter(|_| adjoins).unwrap_or(0);
        let end = list.groups.len().checked_sub(1).map_or(0, |last| extent(list, last).end);
        let (bytes, access) = (end - skipped, if adjoins { self.pointer_access() } else { access });
        // The members of an array are packed, so the last named argument may end within a slot.
        let slot = self.pointer_access().align.min(self.dag.stack_access().align).bytes();
        let mut next_on_stack = self.dag.offset(incoming, named.end_of_arguments().next_multiple_of(slot));
        let has_slots = !self.dag.convention(self.dag.function.frame.convention).slot_registers.is_empty();
        let save_area = if bytes == 0 || has_slots {
            next_on_stack
        } else {
            self.dag.stack_object(kind, bytes.into(), access.align)
        };
        for (group, saved) in list.groups.iter().enumerate() {
            for (index, register) in saved.registers.iter().enumerate() {
                if let Some(&(value, _)) = self.forwarded.iter().find(|(_, own)| own == register) {
                    self.dag.store(value, save_area, (offset_of(group, index) - skipped).into(), access);
                }
            }
        }
        if adjoins {
            next_on_stack = save_area;
        }
        self.var_args = Some(Start { save_area, offsets, next_on_stack });
    }

    pub(super) fn va_start(&mut self, address: Value) -> Result<()> {
        let (list, access) = (self.var_args()?, self.pointer_access());
        let Some(start) = &self.var_args else { return unsupported("`va_start` in a function that is not variadic") };
        for field in list.fields {
            let (value, offset) = match *field {
                VaField::RegisterOffset { offset, group, counts: true } => {
                    let bytes = start.offsets[usize::from(group)] - extent(list, group.into()).start;
                    let count = bytes / list.groups[usize::from(group)].saved_as.bytes();
                    (self.dag.constant(self.dag.pointer_type(), count.into()), offset)
                }
                VaField::RegisterOffset { offset, group, .. } => {
                    let from = origin(list, group).map_or(0, |(_, from)| i64::from(from));
                    (self.dag.constant(Ty::I32, i64::from(start.offsets[usize::from(group)]) - from), offset)
                }
                VaField::NextSaved { offset } => (self.dag.offset(start.save_area, start.offsets[0].into()), offset),
                VaField::NextOnStack { offset } => (start.next_on_stack, offset),
                VaField::SaveArea { offset, group } => {
                    let from = group.and_then(|group| origin(list, group)).map_or(0, |(_, from)| from);
                    (self.dag.offset(start.save_area, from.into()), offset)
                }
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
        self.check_passed(self.dag.function.frame.convention, ty)?;
        let (list, access, address, ty) = (self.var_args()?, self.pointer_access(), self.value(address)?, self.ty(ty)?);
        let dag = &mut *self.dag;
        // With no register left and one byte of the stack taken, the convention shows the alignment and the size.
        let table = dag.convention(dag.function.frame.convention).arguments;
        let mut assigner = Assigner::without_registers(table);
        assigner.stack_bytes = 1;
        let how = Argument { marks: Marks::VARIADIC.union(Marks::OF_VARIADIC), ..Argument::plain(address) };
        let passing = assigner.argument(dag, ty, &how)?;
        let Location::Stack(first) = passing.locations[0] else { return unsupported("`va_arg` of this type") };
        let alignment = 1 << first.ilog2();
        let (pointer, (part, count)) = (dag.pointer_type(), dag.part_type(passing.ty)?);
        if let [
            VaField::NextSaved { offset: saved },
            VaField::SaveArea { offset: end, .. },
            VaField::NextOnStack { offset },
        ] = *list.fields
        {
            let fields = [saved, end, offset].map(u64::from);
            let parts: Vec<_> = (0..count).map(|_| next_part(dag, address, fields, part, access)).collect();
            return Ok(dag.receive_parts(&parts, passing.ty, ty, op::ANYEXT));
        }
        let (mut on_stack, mut in_registers) = (0, None);
        for field in list.fields {
            match *field {
                VaField::NextSaved { .. } => return unsupported("`va_arg` on this target"),
                VaField::NextOnStack { offset } => on_stack = offset.into(),
                VaField::RegisterOffset { offset, group, counts }
                    if list.groups[usize::from(group)].types.contains(part) =>
                {
                    in_registers =
                        origin(list, group).map(|origin| (u64::from(offset), usize::from(group), counts, origin));
                }
                _ => {}
            }
        }
        let next = dag.load(pointer, address, on_stack, access);
        let rounded = dag.offset(next, alignment - 1);
        let mut place = dag.by_constant(op::AND, rounded, -(alignment as i64));
        let mut after = dag.offset(place, assigner.stack_bytes - alignment);
        place = dag.offset(place, first - alignment);
        if let Some((field, group, counts, (area, from))) = in_registers {
            let (saved_bytes, Range { start, end }) = (list.groups[group].saved_as.bytes(), extent(list, group));
            // What the field counts in, and from where.
            let (field_type, unit, origin) = if counts { (pointer, saved_bytes, start) } else { (Ty::I32, 1, from) };
            let (mut used, area) =
                (dag.load(field_type, address, field, access), dag.load(pointer, address, area.into(), access));
            let has = |option: fn(&RegisterList) -> bool| {
                table.iter().any(|it| matches!(&it.place, Place::Registers(list) if option(list)))
            };
            let bytes = count as u32 * saved_bytes / unit;
            if count == 2 && has(|list| list.aligns_pairs) {
                let rounded = dag.by_constant(op::ADD, used, bytes - 1);
                used = dag.by_constant(op::AND, rounded, -i64::from(bytes));
            }
            let more_used = dag.by_constant(op::ADD, used, bytes);
            let fits = dag.compare_with(op::SETLE, more_used, (end - origin) / unit);
            let offset = dag.resize(op::SEXT, used, pointer);
            let (offset, area) = (dag.by_constant(op::MUL, offset, unit), dag.offset(area, (origin - from).into()));
            let saved = dag.binary(op::ADD, area, offset);
            let now_used = if has(|list| list.closes) { more_used } else { dag.select(fits, more_used, used) };
            dag.store(now_used, address, field, access);
            (place, after) = (dag.select(fits, saved, place), dag.select(fits, next, after));
        }
        dag.store(after, address, on_stack, access);
        let parts: Vec<_> =
            (0..count as u32).map(|at| dag.load(part, place, (at * part.bytes()).into(), access)).collect();
        Ok(if passing.is_by_reference {
            let copy = dag.load(passing.copied, parts[0], 0, access);
            dag.narrow_argument(copy, ty)
        } else {
            dag.receive_parts(&parts, passing.ty, ty, op::ANYEXT)
        })
    }
}
