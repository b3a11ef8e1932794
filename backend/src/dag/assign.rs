//! Finds the places of arguments and results, by the actions of a calling convention.

use super::{Argument, Dag, Ty, Value};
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
    pub locations: SmallVec<[Location; 2]>,
}

/// Hands out the places of one list of arguments or results.
pub struct Assigner {
    table: &'static [Assignment],
    pub used: SmallVec<[PhysReg; 16]>,
    pub stack_bytes: u64,
    /// How many of those bytes only fill up the last part of a packed value. The next argument may lie in them.
    padding: u64,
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
            padding: 0,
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
        let (part, count) = dag.part_type(ty)?;
        let is_split = !ty.is_vector() && count > 1;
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
                    Place::Registers(_) if how.by_value.is_some() || is_split && !is_first => {}
                    Place::Registers(list) => {
                        let elements = if list.closes && is_first { how.array_length.max(1) as usize } else { 1 };
                        self.take(dag, &list, if is_split { count } else { 1 }, elements, &mut locations);
                        is_shadow = list.shadows && locations.len() > before;
                    }
                    Place::Stack { bytes, alignment, at_end } => {
                        let (size, align) = how.by_value.unwrap_or((part.bytes(), Align::ONE));
                        let alignment = alignment_of(entry, how, is_first, align.bytes().max(alignment.into()));
                        let offset = self.reserve(size, bytes, alignment);
                        let is_end_of_packed = how.is_packed && locations.len() + 1 == count;
                        self.padding = if is_end_of_packed { (count as u32 * size - ty.bytes()).into() } else { 0 };
                        self.memory_end = self.stack_bytes;
                        locations.push(Location::Stack(if at_end {
                            self.stack_bytes - u64::from(size)
                        } else {
                            offset
                        }));
                    }
                    Place::AsInteger(bits) if ty.is_integer() && ty.bits() >= bits.into() => {}
                    Place::AsInteger(bits) => {
                        self.used.truncate(used_before);
                        return self.assign(dag, ty.with_element(Ty::int(ty.bits().max(bits.into()))), how);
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
        Ok(Some(Passing { ty, is_by_reference: false, copied: ty, locations }))
    }

    /// Takes room on the stack for `size` bytes, in steps of `step`.
    fn reserve(&mut self, size: u32, step: u32, alignment: u64) -> u64 {
        let offset = self.end_of_arguments().next_multiple_of(alignment);
        self.stack_bytes = offset + u64::from(size.max(1)).next_multiple_of(step.max(1).into());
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
        let start = if list.aligns_pairs && parts == 2 { taken.next_multiple_of(2) } else { taken };
        let wanted = if list.rounds_up { parts.next_power_of_two() } else { parts };
        let left = list.registers.len().saturating_sub(start);
        if left < wanted * elements && (left == 0 || !list.may_straddle) {
            return self.used.extend_from_slice(if list.closes { &list.registers[taken..] } else { &[] });
        }
        let own = &list.registers[start..start + wanted.min(left)];
        self.used.extend_from_slice(&list.registers[taken..start + own.len()]);
        let nth = |index: usize| Location::Register(own[if list.descends { own.len() - 1 - index } else { index }]);
        into.extend((0..parts.min(own.len())).map(nth));
    }

    pub fn argument(&mut self, dag: &Dag, ty: Ty, how: &Argument) -> Result<Passing> {
        let refusal = || Error::new(format!("the calling convention has no place for an argument of type {ty}"));
        self.assign(dag, ty, how)?.ok_or_else(refusal)
    }
}
