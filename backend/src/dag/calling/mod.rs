//! Calls and returns: puts the parts of values where the calling convention says. It is part of the DAG because both
//! the builder and the legalizer make calls.

mod assign;
mod parts;
mod slots;

pub use assign::{Assigner, Location, Passing};
pub use parts::Parts;

use super::{Access, Dag, Node, Op, Ty, Value, copy_memory, op};
use crate::ir::Align;
use crate::mir::{Signature, StackKind};
use crate::target::{CallingConv, ClassId, Marks, PhysReg};
use crate::{Error, Result};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: Value,
    /// How an integer is widened to its register.
    pub extension: Op,
    pub marks: Marks,
    /// The size and alignment of the memory that `value` points to, if a copy of that is passed.
    pub by_value: Option<(u32, Align)>,
    /// For the first element of an array, how many there are.
    pub array_length: u32,
    /// Whether it is the integer that has the bytes of an aggregate.
    pub is_packed: bool,
}

impl Argument {
    pub fn plain(value: Value) -> Self {
        Self { value, extension: op::ANYEXT, marks: Marks(0), by_value: None, array_length: 0, is_packed: false }
    }
}

pub struct CallSite<'a> {
    pub callee: Value,
    pub convention: u8,
    pub arguments: &'a [Argument],
    /// They must fit in registers; see [`Dag::result_passing`].
    pub results: &'a [Ty],
    /// What the IR says of the bits above a narrow result.
    pub result_extension: Op,
    pub is_variadic: bool,
    /// What a `musttail` call hands on of a variadic function's registers.
    pub forwarded: &'a [(Value, PhysReg)],
}

impl<'a> CallSite<'a> {
    pub fn new(callee: Value, convention: u8, arguments: &'a [Argument], results: &'a [Ty]) -> Self {
        Self {
            callee,
            convention,
            arguments,
            results,
            result_extension: op::ANYEXT,
            is_variadic: false,
            forwarded: &[],
        }
    }
}

impl Dag {
    pub fn convention(&self, index: u8) -> &'static CallingConv {
        &self.description.target.conventions[usize::from(index)]
    }

    /// How results of these types come back; `None` if they must go through memory.
    pub fn result_passing(&self, convention: u8, types: &[Ty]) -> Result<Option<SmallVec<[Passing; 2]>>> {
        let (mut assigner, mut all) = (Assigner::new(self.convention(convention).results), SmallVec::new());
        let (marks, slots) =
            (if types.len() > 1 { Marks::IN_REGISTER } else { Marks(0) }, self.slot_bytes(self.convention(convention)));
        let travels = |location: &Location| !matches!(*location, Location::Stack(offset) if offset >= slots);
        for &ty in types {
            match assigner.assign(self, ty, &Argument { marks, ..Argument::plain(Value::NONE) })? {
                Some(passing) if passing.locations.iter().all(travels) && !passing.is_by_reference => all.push(passing),
                _ => return Ok(None),
            }
        }
        Ok(Some(all))
    }

    fn results_in_registers(&self, convention: u8, types: &[Ty]) -> Result<SmallVec<[Passing; 2]>> {
        self.result_passing(convention, types)?.ok_or_else(|| Error::new("the result does not fit in registers"))
    }

    /// What a call, or the function's entry, leaves in a register.
    pub fn result(&mut self, producer: Value, register: PhysReg, ty: Ty) -> Value {
        if self.legality.has(op::POP_RESULT, ty) {
            let scratch = self.scratch_slot();
            return self.push(Node::new(op::POP_RESULT, ty, &[scratch]));
        }
        self.push(Node::new(op::RESULT, ty, &[producer]).with_inner(register.0.into()))
    }

    /// What the caller has left in one of its registers.
    pub fn argument_in(&mut self, entry: Value, register: PhysReg, ty: Ty) -> Value {
        self.result(entry, self.description.target.frame.within(register), ty)
    }

    pub fn stack_access(&self) -> Access {
        Access::aligned(Align::covering(self.description.target.frame.stack_alignment.into()))
    }

    /// `needed` is the alignment that the callee may count on.
    fn outgoing_area(&mut self, bytes: u64, needed: u32) -> Value {
        let (frame, alignment) = (&mut self.function.frame, self.description.target.frame.stack_alignment);
        let object = *self.outgoing.get_or_insert_with(|| frame.add(StackKind::Outgoing, 0, alignment));
        let area = &mut frame.objects[object as usize];
        (area.bytes, area.alignment) = (area.bytes.max(bytes), area.alignment.max(needed));
        let info = &self.description.target.frame;
        // The area moves with the stack pointer, so an address in it must not be shared or hoisted.
        if frame.has_dynamic_size && !self.description.target.is_virtual() {
            let top = self.push(Node::new(op::READ_STACK_POINTER, self.pointer_type(), &[]));
            return self.offset(top, (info.stack_bias + info.reserved_bytes).into());
        }
        self.frame_index(object)
    }

    /// The arguments that the caller put on the stack.
    pub fn incoming_area(&mut self) -> Value {
        if let Some(pointer) = self.unnamed_arguments {
            return pointer;
        }
        let (frame, alignment) = (&mut self.function.frame, self.description.target.frame.stack_alignment);
        let object = *self.incoming.get_or_insert_with(|| frame.add(StackKind::Incoming, 0, alignment));
        self.frame_index(object)
    }

    /// Whether the arguments need callee-saved registers, or more memory than `room` bytes of the incoming area.
    pub fn needs_frame(&self, site: &CallSite<'_>, room: u64) -> Result<bool> {
        let mut assigner = Assigner::new(self.convention(site.convention).arguments);
        let mut has_copy = false;
        for argument in site.arguments {
            has_copy |= assigner.argument(self, self.ty(argument.value), argument)?.is_by_reference;
        }
        let (target, saved) = (self.description.target, self.convention(site.convention).callee_saved);
        let is_saved = |&register: &PhysReg| saved.iter().any(|&saved| target.overlap(saved, register));
        let bytes =
            self.argument_area(self.convention(site.convention), &assigner, assigner.stack_bytes, site.is_variadic);
        assigner.used.extend(site.forwarded.iter().map(|&(_, register)| register));
        Ok(has_copy || bytes > room || assigner.used.iter().any(is_saved))
    }

    /// The address of a copy of an argument.
    fn copy_of(&mut self, argument: &Argument) -> Result<Value> {
        let access = self.stack_access();
        let (bytes, align) =
            argument.by_value.unwrap_or((self.ty(argument.value).bytes().next_power_of_two(), access.align));
        let copy = self.stack_object(StackKind::Local, bytes.max(1).into(), align);
        if argument.by_value.is_some() {
            let length = self.constant(self.pointer_type(), bytes.into());
            copy_memory(self, "memcpy", [copy, argument.value, length], Access::aligned(align))?;
        } else {
            self.store(argument.value, copy, 0, access);
        }
        Ok(copy)
    }

    /// Makes a `call` or `tail_call` node, after the stores of its stack arguments.
    pub fn push_call(&mut self, op: Op, site: &CallSite<'_>) -> Result<Value> {
        let convention = self.convention(site.convention);
        let mut assigner = Assigner::new(convention.arguments);
        let (mut in_registers, mut on_stack) = (SmallVec::<[_; 8]>::new(), SmallVec::<[_; 4]>::new());
        for argument in site.arguments {
            let passing = assigner.argument(self, self.ty(argument.value), argument)?;
            let (value, by_value) = if passing.is_by_reference {
                let value = self.widen_argument(argument.value, passing.copied, argument.extension);
                (self.copy_of(&Argument { value, ..*argument })?, None)
            } else if op == op::TAIL_CALL && argument.by_value.is_some() {
                // It may lie where another argument goes.
                (self.copy_of(argument)?, argument.by_value)
            } else if passing.shift != 0 {
                let wide = self.resize(op::ANYEXT, argument.value, passing.ty);
                (self.by_constant(op::SHL, wide, passing.shift), None)
            } else {
                (argument.value, argument.by_value)
            };
            if let (Some((bytes, align)), [Location::Register(_), ..]) = (by_value, &passing.locations[..]) {
                let (word, access) = (self.pointer_type(), Access::aligned(align));
                for (&location, start) in passing.locations.iter().zip((0..).step_by(word.bytes() as usize)) {
                    match location {
                        Location::Register(register) => {
                            let ty = Ty::int(8 * (bytes - start).clamp(1, word.bytes()));
                            let bits = self.load(ty, value, start.into(), access);
                            in_registers.push((self.resize(op::ANYEXT, bits, word), register));
                        }
                        Location::Stack(offset) => {
                            let rest = (bytes - start, align.at_offset(start.into()));
                            on_stack.push((self.offset(value, start.into()), offset, Some(rest)));
                        }
                    }
                }
                continue;
            }
            for (part, location) in
                self.pass_parts(value, passing.ty, argument.extension)?.into_iter().zip(passing.locations)
            {
                match location {
                    Location::Register(register) => {
                        in_registers.push((part, register));
                        let shadow = assigner.shadows.iter().find(|(own, _)| site.is_variadic && *own == register);
                        on_stack.extend(shadow.map(|&(_, offset)| (part, offset, None)));
                    }
                    Location::Stack(offset) => on_stack.push((part, offset, by_value)),
                }
            }
        }
        let (slots, area_bytes) = (
            self.slot_bytes(convention),
            self.argument_area(convention, &assigner, assigner.stack_bytes, site.is_variadic),
        );
        if slots != 0 && area_bytes != 0 && op == op::CALL {
            self.outgoing_area(area_bytes, 1);
        }
        for (mut part, mut offset, mut by_value) in on_stack {
            if offset < slots {
                self.fill_slots(convention, (part, offset, by_value), &mut in_registers);
                let done = slots - offset;
                let Some((bytes, align)) = by_value.filter(|&(bytes, _)| u64::from(bytes) > done) else { continue };
                (part, offset, by_value) =
                    (self.offset(part, done), slots, Some((bytes - done as u32, align.at_offset(done))));
            }
            let own = if self.ty(part).is_vector() { self.ty(part).bytes() } else { 1 };
            // Only instructions on vectors need more alignment than the stack has.
            let copied = by_value.filter(|_| self.legality.vectors().next().is_some());
            let needed = copied.map_or(own, |(_, align)| align.bytes().min(1 << 31) as u32);
            let area = if op == op::CALL { self.outgoing_area(area_bytes, needed) } else { self.incoming_area() };
            let access = self.stack_access();
            if let Some((bytes, align)) = by_value {
                let (copy, length) = (self.offset(area, offset), self.constant(self.pointer_type(), bytes.into()));
                let align = align.min(access.align.at_offset(offset));
                copy_memory(self, "memcpy", [copy, part, length], Access::aligned(align))?;
            } else {
                self.store(part, area, offset, access);
            }
        }
        in_registers.extend_from_slice(site.forwarded);
        if self.description.target.is_virtual() {
            self.add_signature(site, area_bytes, &mut in_registers)?;
        }
        if site.is_variadic && site.forwarded.is_empty() && convention.vector_count_register != PhysReg::NONE {
            let group = convention.var_args.as_ref().and_then(|list| list.groups.last());
            let count = group.map_or(0, |group| assigner.taken(self, group.registers));
            in_registers.push((self.constant(self.legality.boolean, count as i64), convention.vector_count_register));
        }
        if op == op::TAIL_CALL {
            in_registers.iter_mut().for_each(|(_, it)| *it = self.description.target.frame.within(*it));
        }
        self.function.frame.has_calls |= op == op::CALL;
        let node = Node::new(op, Ty::VOID, &[site.callee]).with_inner(site.convention.into());
        Ok(self.push_with_list(node, in_registers.into_iter()))
    }

    /// The class of each part of values of these types.
    pub fn classes_of(&self, types: &[Ty]) -> Result<SmallVec<[ClassId; 8]>> {
        types.iter().try_fold(SmallVec::new(), |mut classes, &ty| {
            let (part, count) = self.part_type(ty)?;
            classes.extend(std::iter::repeat_n(self.legality.class(part), count));
            Ok(classes)
        })
    }

    /// Ends the arguments of a call by position with the address of the unnamed ones, and the number of its signature.
    fn add_signature(
        &mut self,
        site: &CallSite<'_>,
        bytes: u64,
        list: &mut SmallVec<[(Value, PhysReg); 8]>,
    ) -> Result<()> {
        if site.is_variadic {
            list.push((self.outgoing_area(bytes, 1), PhysReg::at_position(list.len() as u16)));
        }
        let parameters = list.iter().map(|&(part, _)| self.legality.class(self.ty(part))).collect();
        let function = (self.op(site.callee) == op::SYMBOL && self.names_function(site.callee))
            .then(|| self.symbol_of(site.callee).0);
        let results = self.classes_of(site.results)?.into_iter().collect();
        list.push((self.constant(self.pointer_type(), self.function.signatures.len() as i64), PhysReg::SIGNATURE));
        self.function.signatures.push(Signature { function, parameters, results, ..Signature::default() });
        Ok(())
    }

    /// What a routine such as `memcpy` gives, if the machine insists on knowing.
    pub fn unused_pointer(&self) -> Ty {
        if self.description.target.is_virtual() { self.pointer_type() } else { Ty::VOID }
    }

    /// Makes a call, and gives its results.
    pub fn call(&mut self, site: &CallSite<'_>) -> Result<Parts> {
        let call = self.push_call(op::CALL, site)?;
        self.results_of(call, site)
    }

    /// `call` is the call itself, or the entry of the block that it returns to.
    pub fn results_of(&mut self, call: Value, site: &CallSite<'_>) -> Result<Parts> {
        let passings = self.results_in_registers(site.convention, site.results)?;
        let (mut all, mut slots) = (SmallVec::<[Parts; 2]>::new(), Assigner::new(&[]));
        for passing in &passings {
            let (part, _) = self.part_type(passing.ty)?;
            let read = |location: &Location| match *location {
                Location::Register(register) => self.result(call, register, part),
                Location::Stack(offset) => self.read_slots(&mut slots, (call, offset, None), part, true),
            };
            all.push(passing.locations.iter().map(read).collect());
        }
        let extension =
            if self.convention(site.convention).extends_results { site.result_extension } else { op::ANYEXT };
        let results = all.iter().zip(&passings).zip(site.results);
        Ok(results.map(|((parts, passing), &ty)| self.receive_parts(parts, passing.ty, ty, extension)).collect())
    }

    /// The first of the target's conventions that suits the features, and passes the test.
    pub fn find_convention(&self, test: impl Fn(&CallingConv) -> bool) -> Option<u8> {
        let suits = |convention: &CallingConv| convention.features.passes(self.function.features) && test(convention);
        self.description.target.conventions.iter().position(suits).map(|index| index as u8)
    }

    pub fn ret(&mut self, values: &[Value], extension: Op) -> Result<()> {
        let types: SmallVec<[_; 2]> = values.iter().map(|&value| self.ty(value)).collect();
        let (convention, mut list) = (self.function.frame.convention, SmallVec::new());
        for (&value, passing) in values.iter().zip(self.results_in_registers(convention, &types)?) {
            for (part, location) in self.pass_parts(value, passing.ty, extension)?.into_iter().zip(passing.locations) {
                match location {
                    Location::Register(register) => list.push((part, register)),
                    Location::Stack(offset) => {
                        self.fill_slots(self.convention(convention), (part, offset, None), &mut list)
                    }
                }
            }
        }
        for index in (0..list.len()).rev() {
            if self.legality.has(op::PUSH_RESULT, self.ty(list[index].0)) {
                let operands = [list.remove(index).0, self.scratch_slot()];
                self.push(Node::new(op::PUSH_RESULT, Ty::VOID, &operands));
            }
        }
        let frame = &self.description.target.frame;
        let list = list.into_iter().map(|(value, register)| (value, frame.within(register)));
        self.push_with_list(Node::new(op::RET, Ty::VOID, &[]), list);
        Ok(())
    }
}
