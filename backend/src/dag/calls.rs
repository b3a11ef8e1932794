//! Calls and returns: cuts values into legal parts, and puts those where the calling convention says.

use super::{Access, Action, Dag, Node, Op, Ty, Value, op};
use crate::ir::Align;
use crate::mir::{StackKind, Symbol};
use crate::target::{Assignment, CallingConv, Marks, PhysReg, Place};
use crate::{Error, Result};
use smallvec::{SmallVec, smallvec};

pub type Parts = SmallVec<[Value; 2]>;
pub type Locations = SmallVec<[Location; 2]>;

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub value: Value,
    /// How an integer is widened to its register.
    pub extension: Op,
    pub marks: Marks,
    /// The size and alignment of the memory that `value` points to, if a copy of that is passed.
    pub by_value: Option<(u32, Align)>,
}

impl Argument {
    pub fn plain(value: Value) -> Self {
        Self { value, extension: op::ANYEXT, marks: Marks(0), by_value: None }
    }
}

pub struct CallSite<'a> {
    pub callee: Value,
    pub convention: u8,
    pub arguments: &'a [Argument],
    /// They must fit in registers; see [`Dag::result_locations`].
    pub results: &'a [Ty],
    pub is_variadic: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Location {
    Register(PhysReg),
    Stack(u64),
}

/// Hands out the places of one list of arguments or results.
pub struct Assigner {
    table: &'static [Assignment],
    pub used: SmallVec<[PhysReg; 16]>,
    pub stack_bytes: u64,
}

impl Assigner {
    pub fn new(table: &'static [Assignment]) -> Self {
        Self { table, used: SmallVec::new(), stack_bytes: 0 }
    }

    pub fn without_registers(table: &'static [Assignment]) -> Self {
        let registers =
            |entry: &Assignment| if let Place::Registers(registers) = entry.place { registers } else { &[] };
        Self { used: table.iter().flat_map(registers).copied().collect(), ..Self::new(table) }
    }

    /// The places of the parts of a value of type `ty`. `None` if there is no room.
    pub fn assign(
        &mut self,
        dag: &Dag,
        ty: Ty,
        marks: Marks,
        by_value: Option<(u32, Align)>,
    ) -> Result<Option<Locations>> {
        let (part, count) = dag.part_type(ty)?;
        let is_split = !ty.is_vector() && count > 1;
        let mut locations = Locations::new();
        while locations.len() < count {
            let is_first_of_several = is_split && locations.is_empty();
            let marks = Marks(marks.0 | if is_first_of_several { Marks::SPLIT.0 } else { 0 });
            let applies = |entry: &&Assignment| entry.types.contains(part) && entry.marks.0 & !marks.0 == 0;
            let before = locations.len();
            for entry in self.table.iter().filter(applies) {
                match entry.place {
                    Place::Registers(registers) if by_value.is_none() && (!is_split || is_first_of_several) => {
                        let needed = if is_split { count } else { 1 };
                        let free = registers.iter().copied().filter(|register| !self.used.contains(register));
                        let taken: SmallVec<[PhysReg; 4]> = free.take(needed).collect();
                        if taken.len() == needed {
                            locations.extend(taken.iter().copied().map(Location::Register));
                            self.used.extend(taken);
                        }
                    }
                    Place::Registers(_) => {}
                    Place::Stack { bytes, alignment } => {
                        let (size, align) = by_value.unwrap_or((part.bytes(), Align::ONE));
                        let offset = self.stack_bytes.next_multiple_of(align.bytes().max(alignment.into()));
                        self.stack_bytes = offset + u64::from(size.max(1)).next_multiple_of(bytes.max(1).into());
                        locations.push(Location::Stack(offset));
                    }
                }
                if locations.len() > before {
                    break;
                }
            }
            if locations.len() == before {
                return Ok(None);
            }
        }
        Ok(Some(locations))
    }

    pub fn argument(&mut self, dag: &Dag, ty: Ty, marks: Marks, by_value: Option<(u32, Align)>) -> Result<Locations> {
        let refusal = || Error::new(format!("the calling convention has no place for an argument of type {ty}"));
        self.assign(dag, ty, marks, by_value)?.ok_or_else(refusal)
    }
}

impl Dag {
    pub fn convention(&self, index: u8) -> &'static CallingConv {
        &self.description.target.conventions[usize::from(index)]
    }

    /// The legal type in which a value of type `ty` is passed, and how many of those it takes.
    pub fn part_type(&self, ty: Ty) -> Result<(Ty, usize)> {
        let word = self.legality.word;
        Ok(match self.legality.action(ty) {
            Action::Legal => (ty, 1),
            Action::Promote(wide) if ty.bits() < word.bits() => (wide, 1),
            Action::Promote(_) | Action::Expand(_) => (word, ty.bits().div_ceil(word.bits()) as usize),
            Action::Soften(integer) => self.part_type(integer)?,
            Action::Split(part) => (part, ty.lanes().div_ceil(part.lanes()) as usize),
            Action::Mask(_) | Action::Scalarize => match self.vector_part_type(ty) {
                Some(part) => (part, ty.lanes().div_ceil(part.lanes()) as usize),
                None => self.part_type(ty.element()).map(|(part, count)| (part, count * ty.lanes() as usize))?,
            },
            Action::Unsupported => return Err(Error::new(format!("the type {ty} is not supported on this target"))),
        })
    }

    /// A legal vector with as many lanes, each a wider integer.
    fn vector_part_type(&self, ty: Ty) -> Option<Ty> {
        let mut vectors = self.legality.vectors().filter(|part| ty.lanes() > 1 && ty.is_integer() && part.is_integer());
        vectors.find(|part| part.lanes() == ty.lanes() && part.bits() > ty.bits())
    }

    fn split(&mut self, value: Value, extension: Op) -> Result<Parts> {
        let ty = self.ty(value);
        let (part, count) = self.part_type(ty)?;
        let mut parts = Parts::new();
        if part == ty {
            parts.push(value);
        } else if !ty.is_vector() {
            let value = self.bitconvert(value, ty.as_integer());
            let whole = self.resize(extension, value, Ty::int(part.bits() * count as u32));
            parts.extend((0..count as u32).map(|index| self.bit_field(whole, index * part.bits(), part)));
            if self.is_big_endian() {
                parts.reverse();
            }
        } else if part.is_vector() {
            let (wide, each) = (self.resize(op::SEXT, value, ty.with_element(part.element())), part.lanes());
            parts.extend((0..count as u32).map(|index| self.permute(wide, each, |lane| index * each + lane)));
        } else {
            for lane in self.extract_lanes(value) {
                parts.extend(self.split(lane, extension)?);
            }
        }
        Ok(parts)
    }

    /// The reverse of `split`. `extension` says what is known of the bits above a narrow integer.
    pub fn join(&mut self, parts: &[Value], ty: Ty, extension: Op) -> Value {
        let part = self.ty(parts[0]);
        if part == ty {
            return parts[0];
        }
        if part.is_vector() {
            let wide = self.join_vectors(parts, ty.lanes());
            return self.resize(op::ANYEXT, wide, ty);
        }
        if ty.is_vector() {
            let lanes = parts.chunks(parts.len() / ty.lanes() as usize);
            let lanes: Vec<_> = lanes.map(|parts| self.join(parts, ty.element(), op::ANYEXT)).collect();
            return self.build_vector(ty, &lanes);
        }
        if ty.is_float() {
            let bits = self.join(parts, ty.as_integer(), op::ANYEXT);
            return self.bitconvert(bits, ty);
        }
        let whole = match (parts, extension) {
            (&[only], op::ZEXT) => self.add(Node::new(op::ASSERT_ZEXT, part, &[only]).with_inner(ty.bits())),
            (&[only], op::SEXT) => self.add(Node::new(op::ASSERT_SEXT, part, &[only]).with_inner(ty.bits())),
            (&[only], _) => only,
            _ if self.is_big_endian() => self.concatenate(&parts.iter().rev().copied().collect::<Parts>(), ty),
            _ => self.concatenate(parts, ty),
        };
        self.resize(op::ANYEXT, whole, ty)
    }

    /// The registers in which results of these types come back; `None` if they must go through memory.
    pub fn result_locations(&self, convention: u8, types: &[Ty]) -> Result<Option<SmallVec<[PhysReg; 16]>>> {
        let mut assigner = Assigner::new(self.convention(convention).results);
        for &ty in types {
            if assigner.assign(self, ty, Marks(0), None)?.is_none() || assigner.stack_bytes != 0 {
                return Ok(None);
            }
        }
        Ok(Some(assigner.used))
    }

    fn results_in_registers(&self, convention: u8, types: &[Ty]) -> Result<SmallVec<[PhysReg; 16]>> {
        self.result_locations(convention, types)?.ok_or_else(|| Error::new("the result does not fit in registers"))
    }

    /// What a call, or the function's entry, leaves in a register.
    pub fn result(&mut self, producer: Value, register: PhysReg, ty: Ty) -> Value {
        if self.legality.has(op::POP_RESULT, ty) {
            let scratch = self.scratch_slot();
            return self.push(Node::new(op::POP_RESULT, ty, &[scratch]));
        }
        self.push(Node::new(op::RESULT, ty, &[producer]).with_inner(register.0.into()))
    }

    pub fn stack_access(&self) -> Access {
        Access::aligned(Align::covering(self.description.target.frame.stack_alignment.into()))
    }

    fn outgoing_area(&mut self, bytes: u64) -> Value {
        let (frame, alignment) = (&mut self.function.frame, self.description.target.frame.stack_alignment);
        let object = *self.outgoing.get_or_insert_with(|| frame.add(StackKind::Outgoing, 0, alignment));
        let size = &mut frame.objects[object as usize].bytes;
        *size = bytes.max(*size);
        self.frame_index(object)
    }

    pub fn needs_stack(&self, site: &CallSite<'_>) -> Result<bool> {
        let mut assigner = Assigner::new(self.convention(site.convention).arguments);
        for argument in site.arguments {
            assigner.argument(self, self.ty(argument.value), argument.marks, argument.by_value)?;
        }
        Ok(assigner.stack_bytes != 0)
    }

    /// Makes a `call` or `tail_call` node, after the stores of its stack arguments.
    pub fn transfer(&mut self, op: Op, site: &CallSite<'_>) -> Result<Value> {
        let convention = self.convention(site.convention);
        let mut assigner = Assigner::new(convention.arguments);
        let (mut in_registers, mut on_stack) = (SmallVec::<[_; 8]>::new(), SmallVec::<[_; 4]>::new());
        for argument in site.arguments {
            let locations = assigner.argument(self, self.ty(argument.value), argument.marks, argument.by_value)?;
            for (part, location) in self.split(argument.value, argument.extension)?.into_iter().zip(locations) {
                match location {
                    Location::Register(register) => in_registers.push((part, register)),
                    Location::Stack(offset) => on_stack.push((part, offset, argument.by_value)),
                }
            }
        }
        for (part, offset, by_value) in on_stack {
            let (area, access) = (self.outgoing_area(assigner.stack_bytes), self.stack_access());
            if let Some((bytes, align)) = by_value {
                let (copy, length) = (self.offset(area, offset), self.constant(self.pointer_type(), bytes.into()));
                let align = align.min(access.align.at_offset(offset));
                crate::build::copy_memory(self, "memcpy", [copy, part, length], Access::aligned(align))?;
            } else {
                self.store(part, area, offset, access);
            }
        }
        if site.is_variadic && convention.vector_count_register != PhysReg::NONE {
            let group = convention.var_args.as_ref().and_then(|list| list.groups.last());
            let count = group.map_or(0, |group| assigner.used.iter().filter(|r| group.registers.contains(r)).count());
            in_registers.push((self.constant(self.legality.boolean, count as i64), convention.vector_count_register));
        }
        self.function.frame.has_calls |= op == op::CALL;
        let node = Node::new(op, Ty::VOID, &[site.callee]).with_inner(site.convention.into());
        Ok(self.push_with_list(node, in_registers.into_iter()))
    }

    /// Makes a call, and gives its results.
    pub fn call(&mut self, site: &CallSite<'_>) -> Result<Parts> {
        let registers = self.results_in_registers(site.convention, site.results)?;
        let (call, mut registers) = (self.transfer(op::CALL, site)?, registers.into_iter());
        let mut all: SmallVec<[Parts; 2]> = SmallVec::new();
        for &ty in site.results {
            let (part, count) = self.part_type(ty)?;
            all.push(registers.by_ref().take(count).map(|register| self.result(call, register, part)).collect());
        }
        // Callees that other compilers made leave the bits above a narrow result undefined.
        Ok(all.iter().zip(site.results).map(|(parts, &ty)| self.join(parts, ty, op::ANYEXT)).collect())
    }

    pub fn call_library(&mut self, name: &'static str, operands: &[Value], result: Ty) -> Result<Value> {
        let arguments: SmallVec<[_; 3]> = operands.iter().copied().map(Argument::plain).collect();
        let results: SmallVec<[_; 1]> = if result == Ty::VOID { smallvec![] } else { smallvec![result] };
        let callee = self.symbol(Symbol::External(name), false);
        let site = CallSite { callee, convention: 0, arguments: &arguments, results: &results, is_variadic: false };
        Ok(self.call(&site)?.first().copied().unwrap_or(Value::NONE))
    }

    pub fn ret(&mut self, values: &[Value], extension: Op) -> Result<()> {
        let types: SmallVec<[_; 2]> = values.iter().map(|&value| self.ty(value)).collect();
        let registers = self.results_in_registers(self.function.frame.convention, &types)?;
        let mut parts = Parts::new();
        for &value in values {
            parts.extend(self.split(value, extension)?);
        }
        let mut list: SmallVec<[_; 2]> = parts.into_iter().zip(registers).collect();
        for index in (0..list.len()).rev() {
            if self.legality.has(op::PUSH_RESULT, self.ty(list[index].0)) {
                let operands = [list.remove(index).0, self.scratch_slot()];
                self.push(Node::new(op::PUSH_RESULT, Ty::VOID, &operands));
            }
        }
        self.push_with_list(Node::new(op::RET, Ty::VOID, &[]), list.into_iter());
        Ok(())
    }
}
