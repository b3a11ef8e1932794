//! Finds the places of arguments and results, by the actions of a calling convention.

use super::Argument;
use crate::dag::{Dag, Ty, Value};
use crate::ir::Align;
use crate::target::{Assignment, Marks, PhysReg, Place, RegisterList};
use crate::{Error, Result};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub enum Location {
    Register(PhysReg),
    Stack(u64),
}

/// How one value is passed.
pub struct Passing {
    /// The type that it is turned into, and then cut into parts.
    pub ty: Ty,
    /// Whether that is the address of a copy.
    pub is_by_reference: bool,
    /// The type of the copy, in which the lanes of a vector may have grown.
    pub copied: Ty,
    /// How far a narrow integer is shifted up within `ty`.
    pub shift: u32,
    pub locations: SmallVec<[Location; 2]>,
}

/// Hands out the places of one list of arguments or results.
pub struct Assigner {
    table: &'static [Assignment],
    pub used: SmallVec<[PhysReg; 16]>,
    pub stack_bytes: u64,
    positions: u16,
    /// Whether a value that might have had a register is on the stack.
    has_overflowed: bool,
    /// How many of the stack's bytes only fill up the last part of a packed value. The next argument may lie in them.
    padding: u64,
    /// Where in its list the last value that filled a gap ended.
    filled: usize,
    /// Where the last value that got no register ends.
    pub(super) memory_end: u64,
    /// The registers whose values have room on the stack too, and where.
    pub(super) shadows: Vec<(PhysReg, u64)>,
    /// The last of the slot registers that an argument arrived in, and its value.
    pub(super) arrived: Option<(PhysReg, Value)>,
}

/// In an array, each part follows the one before directly.
fn alignment_of(entry: &Assignment, how: &Argument, is_first_part: bool, usual: u64) -> u64 {
    if entry.marks == Marks::IN_ARRAY && (how.array_length == 0 || !is_first_part) { 1 } else { usual }
}

impl Assigner {
    pub fn new(table: &'static [Assignment]) -> Self {
        Self {
            table,
            used: SmallVec::new(),
            stack_bytes: 0,
            positions: 0,
            has_overflowed: false,
            padding: 0,
            filled: 0,
            memory_end: 0,
            shadows: Vec::new(),
            arrived: None,
        }
    }

    pub fn without_registers(table: &'static [Assignment]) -> Self {
        let registers =
            |entry: &Assignment| if let Place::Registers(list) = entry.place { list.registers } else { &[] };
        Self { used: table.iter().flat_map(registers).copied().collect(), ..Self::new(table) }
    }

    /// The registers in which a copy may start.
    pub fn splitting_registers(&self) -> &'static [PhysReg] {
        let of = |entry: &Assignment| match entry.place {
            Place::Registers(list) if list.straddles_once => Some(list.registers),
            _ => None,
        };
        self.table.iter().find_map(of).unwrap_or_default()
    }

    pub fn end_of_arguments(&self) -> u64 {
        self.stack_bytes - self.padding
    }

    /// How many of `registers`, from the first, are taken.
    #[inline]
    pub fn taken(&self, dag: &Dag, registers: &[PhysReg]) -> usize {
        let target = dag.description.target;
        registers
            .iter()
            .take_while(|&&register| self.used.iter().rev().any(|&used| target.overlap(used, register)))
            .count()
    }

    /// `None` if there is no room. The value of `how` is not looked at.
    pub fn assign(&mut self, dag: &Dag, ty: Ty, how: &Argument) -> Result<Option<Passing>> {
        self.assign_as(dag, ty, how, true)
    }

    fn assign_as(&mut self, dag: &Dag, ty: Ty, how: &Argument, is_own_type: bool) -> Result<Option<Passing>> {
        let (part, count) = dag.part_type(ty)?;
        // Where only one value may straddle, the lanes of a vector stay together as the words of an integer do.
        let is_whole = || !ty.is_vector() || ty.total_bits() >= 64 && !self.splitting_registers().is_empty();
        let is_split = count > 1 && is_whole();
        let (mut locations, used_before) = (SmallVec::new(), self.used.len());
        while locations.len() < count {
            let is_first = locations.is_empty();
            let marks = if is_split && is_first { how.marks.union(Marks::SPLIT) } else { how.marks };
            let applies = |entry: &&Assignment| {
                entry.types.contains(part)
                    && marks.0 & (entry.marks.0 | entry.lacks.0) == entry.marks.0
                    && count >= entry.least_parts.into()
            };
            let (before, mut is_shadow) = (locations.len(), false);
            for entry in self.table.iter().filter(applies) {
                match entry.place {
                    Place::Stack { bytes, alignment, .. } if is_shadow => {
                        for (index, &location) in locations.iter().enumerate().skip(before) {
                            let alignment = alignment_of(entry, how, index == 0, alignment.into());
                            let offset = self.reserve(part.bytes(), bytes, alignment);
                            if let Location::Register(register) = location {
                                self.shadows.push((register, offset));
                            }
                        }
                        break;
                    }
                    _ if is_shadow => {}
                    Place::Registers(list)
                        if list.straddles_once
                            && let Some((size, align)) = how.by_value =>
                    {
                        return Ok(Some(self.split_copy(dag, &list, size, align)));
                    }
                    Place::Registers(list) if list.back_fills => {
                        let follows = !is_first || how.marks.0 & Marks::IN_ARRAY.0 != 0 && how.array_length == 0;
                        let step = if list.aligns_pairs && count == 2 { 2 } else { 1 };
                        let group = (!follows).then_some((step, count * how.array_length.max(1) as usize));
                        locations.extend(self.fill(dag, &list, group));
                    }
                    Place::Registers(_) if how.by_value.is_some() || is_split && !is_first => {}
                    Place::Registers(list) if list.leads && self.memory_end != 0 => {}
                    Place::Registers(list) => {
                        let elements = if list.closes && is_first { how.array_length.max(1) as usize } else { 1 };
                        self.take(dag, &list, if is_split { count } else { 1 }, elements, &mut locations);
                        is_shadow = list.shadows && locations.len() > before;
                    }
                    Place::Stack { bytes, alignment, least, at_end, mirrors } => {
                        let (size, align) = how.by_value.unwrap_or((part.bytes(), Align::ONE));
                        let alignment = alignment_of(entry, how, is_first, align.bytes().max(alignment.into()));
                        let offset = self.reserve(size.max(least), bytes, alignment);
                        self.has_overflowed |= how.by_value.is_none();
                        let is_end_of_packed = how.is_packed && locations.len() + 1 == count;
                        self.padding = if is_end_of_packed { (count as u32 * size - ty.bytes()).into() } else { 0 };
                        self.memory_end = self.stack_bytes;
                        let offset = if at_end { self.stack_bytes - u64::from(size) } else { offset };
                        let mirror = mirrors.get(offset as usize / size.max(1) as usize);
                        locations.push(mirror.map_or(Location::Stack(offset), |&it| Location::Register(it)));
                    }
                    Place::Position(most) if self.positions >= most => {}
                    Place::Position(_) => {
                        locations.push(Location::Register(PhysReg::at_position(self.positions)));
                        self.positions += 1;
                    }
                    Place::AsInteger(bits) if ty.is_integer() && ty.bits() >= bits.into() => {}
                    Place::AsInteger(bits) => {
                        self.used.truncate(used_before);
                        return self.assign_as(dag, ty.with_element(Ty::int(ty.bits().max(bits.into()))), how, false);
                    }
                    Place::RecastVector { as_doubles, least_bits, most_bits } => {
                        let recast = match (ty.total_bits(), as_doubles) {
                            (bits, _) if !bits.is_power_of_two() || !(least_bits..=most_bits).contains(&bits) => ty,
                            (64, true) => Ty::F64,
                            (bits @ 128.., true) => Ty::F64.with_lanes(bits / 64),
                            (bits, _) => Ty::int(bits),
                        };
                        if is_own_type && ty.is_vector() && ty.bits() >= 8 && recast != ty {
                            return self.assign_as(dag, recast, how, false);
                        }
                    }
                    Place::AtTop if ty.is_vector() || !ty.is_integer() || ty.bits() >= part.bits() => {}
                    Place::AtTop => {
                        let shift = part.bits() - ty.bits();
                        return Ok(self.assign(dag, part, how)?.map(|passing| Passing { shift, ..passing }));
                    }
                    Place::ByReference => {
                        let pointer =
                            Argument { by_value: None, marks: Marks(how.marks.0 & !Marks::BY_VALUE.0), ..*how };
                        let passing = self.assign(dag, dag.pointer_type(), &pointer)?;
                        return Ok(passing.map(|passing| Passing { is_by_reference: true, copied: ty, ..passing }));
                    }
                }
                if locations.len() > before && !is_shadow {
                    break;
                }
            }
            if locations.len() == before {
                return Ok(None);
            }
        }
        Ok(Some(Passing { ty, is_by_reference: false, copied: ty, shift: 0, locations }))
    }

    /// Takes room on the stack for `size` bytes, in steps of `step`.
    fn reserve(&mut self, size: u32, step: u32, alignment: u64) -> u64 {
        let offset = self.end_of_arguments().next_multiple_of(alignment);
        self.stack_bytes = offset + u64::from(size).next_multiple_of(step.max(1).into());
        offset
    }

    /// Takes registers for the parts of one value, if there are enough for `elements` such values.
    #[inline]
    fn take(
        &mut self,
        dag: &Dag,
        list: &RegisterList,
        parts: usize,
        elements: usize,
        into: &mut SmallVec<[Location; 2]>,
    ) {
        let taken = self.taken(dag, list.registers);
        let start = if list.aligns_pairs && (parts == 2 || parts > 2 && list.straddles_once) {
            taken.next_multiple_of(2)
        } else {
            taken
        };
        // The unused half of an earlier pair is passed over too.
        let is_pair = |register: &PhysReg| !dag.description.target.register(*register).parts.is_empty();
        let passed = if list.registers.first().is_some_and(is_pair) && list.closes { 0 } else { taken };
        let wanted = if list.rounds_up { parts.next_power_of_two() } else { parts };
        let left = list.registers.len().saturating_sub(start);
        if left < wanted * elements && (left == 0 || !list.may_straddle || list.straddles_once && self.has_overflowed) {
            return self.used.extend_from_slice(if list.closes { &list.registers[passed..] } else { &[] });
        }
        let own = &list.registers[start..start + wanted.min(left)];
        self.used.extend_from_slice(&list.registers[passed..start + own.len()]);
        let nth = |index: usize| Location::Register(own[if list.descends { own.len() - 1 - index } else { index }]);
        into.extend((0..parts.min(own.len())).map(nth));
    }

    /// Takes a free register. A value that starts a group needs room for all of it, at a multiple of a step. Any other
    /// follows the last.
    fn fill(&mut self, dag: &Dag, list: &RegisterList, group: Option<(usize, usize)>) -> Option<Location> {
        let (first, (step, length)) = (if group.is_some() { 0 } else { self.filled }, group.unwrap_or((1, 1)));
        let is_free = |&it: &PhysReg| !self.used.iter().any(|&used| dag.description.target.overlap(used, it));
        let mut gaps = list.registers.windows(length).enumerate().skip(first).step_by(step);
        let Some((at, gap)) = gaps.find(|(_, gap)| gap.iter().all(is_free)) else {
            self.used.extend_from_slice(if list.closes && !self.used.ends_with(list.registers) {
                list.registers
            } else {
                &[]
            });
            return None;
        };
        self.filled = at + 1;
        self.used.push(gap[0]);
        Some(Location::Register(gap[0]))
    }

    /// The registers for the first words of a copy, and then the place of the rest if there is any.
    fn split_copy(&mut self, dag: &Dag, list: &RegisterList, size: u32, align: Align) -> Passing {
        let (word, mut locations) = (dag.pointer_type(), SmallVec::new());
        let (words, is_paired) = (size.div_ceil(word.bytes()).max(1) as usize, align.bytes() > word.bytes().into());
        let taken = self.taken(dag, list.registers);
        self.used.extend(list.registers.get(taken).copied().filter(|_| is_paired && taken % 2 == 1));
        self.take(dag, &RegisterList { aligns_pairs: false, ..*list }, words, 1, &mut locations);
        if locations.len() < words {
            let offset = self.stack_bytes.next_multiple_of(u64::from(word.bytes()) << u8::from(is_paired));
            self.stack_bytes = offset + (words - locations.len()) as u64 * u64::from(word.bytes());
            (self.memory_end, self.has_overflowed) = (self.stack_bytes, true);
            locations.push(Location::Stack(offset));
        }
        Passing { ty: word, is_by_reference: false, copied: word, shift: 0, locations }
    }

    pub fn argument(&mut self, dag: &Dag, ty: Ty, how: &Argument) -> Result<Passing> {
        let refusal = || Error::new(format!("the calling convention has no place for an argument of type {ty}"));
        self.assign(dag, ty, how)?.ok_or_else(refusal)
    }
}
