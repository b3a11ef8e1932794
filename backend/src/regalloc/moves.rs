//! Turns moves that happen at once into a sequence of instructions.
//!
//! A move is made once no other still reads its destination. What is left are cycles, which are broken through a free
//! register or a slot. A move that needs a register where none is free borrows one, so this never fails.

use super::NONE;
use super::registers::Units;
use super::rewrite::Allocation;
use crate::mir::{Function, Inst, Operand, Role, StackKind, VirtReg};
use crate::target::{ClassId, Opcode, PhysReg, Target};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Place {
    Register(PhysReg),
    Slot(u32),
    /// As a source: the value is made anew.
    Remat,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Move {
    pub to: Place,
    pub from: Place,
    pub value: u32,
    pub to_class: ClassId,
    pub from_class: ClassId,
}

/// Where in the code a set of moves goes.
pub struct Site<'a, 'b> {
    pub allocation: Allocation<'a>,
    pub function: &'b mut Function,
    pub code: &'b mut Vec<Inst>,
    /// A point at which every register that outlives the moves is taken, their destinations aside.
    pub point: u32,
    pub source: u32,
}

#[derive(Clone, Copy)]
struct Cell {
    /// How many waiting moves read it.
    readers: u32,
    /// The move that writes it.
    writer: u32,
}

#[derive(Default)]
pub struct Sequencer {
    /// The register units, then the stack objects.
    cells: Vec<Cell>,
    is_done: Vec<bool>,
    ready: Vec<u32>,
    /// Slots for breaking cycles and borrowing registers.
    spare_slots: Vec<u32>,
    /// The classes of the function's values, once needed.
    used_classes: Vec<ClassId>,
}

#[inline]
fn cells_of(target: &Target, place: Place) -> impl Iterator<Item = usize> + use<> {
    let (units, slot) = match place {
        Place::Register(register) => (target.register(register).units, None),
        Place::Slot(slot) => (&[][..], Some(usize::from(target.unit_count) + slot as usize)),
        Place::Remat => (&[][..], None),
    };
    units.iter().map(|&unit| usize::from(unit)).chain(slot)
}

impl Sequencer {
    pub fn reset(&mut self, target: &Target, function: &Function) {
        self.spare_slots.clear();
        self.used_classes.clear();
        self.make_cells(target, function);
    }

    fn make_cells(&mut self, target: &Target, function: &Function) {
        let count = usize::from(target.unit_count) + function.frame.objects.len();
        self.cells.resize(count, Cell { readers: 0, writer: NONE });
    }

    /// Emits `moves` and clears them. None may have its source as its destination.
    pub fn run(&mut self, site: &mut Site<'_, '_>, moves: &mut Vec<Move>) {
        let target = site.allocation.target;
        if let [only] = moves[..]
            && scratch_class(site, only).is_none()
        {
            emit(site, only);
            return moves.clear();
        }
        let mut count = 0;
        moves.retain(|it| {
            let is_new = cells_of(target, it.to).all(|cell| self.cells[cell].writer == NONE);
            if is_new {
                cells_of(target, it.to).for_each(|cell| self.cells[cell].writer = count);
                cells_of(target, it.from).for_each(|cell| self.cells[cell].readers += 1);
                count += 1;
            }
            is_new
        });
        super::refill(&mut self.is_done, moves.len(), false);
        // Stores go first, while the most registers are free.
        for is_store in [false, true] {
            let of_kind = |&index: &u32| matches!(moves[index as usize].to, Place::Slot(_)) == is_store;
            self.ready.extend((0..count).rev().filter(of_kind));
        }
        for stuck in 0..moves.len() {
            self.make_ready_moves(site, moves);
            if !self.is_done[stuck] {
                self.set_aside(site, moves, stuck);
            }
        }
        self.make_ready_moves(site, moves);
        for it in moves.drain(..) {
            cells_of(target, it.to).for_each(|cell| self.cells[cell].writer = NONE);
        }
    }

    fn make_ready_moves(&mut self, site: &mut Site<'_, '_>, moves: &[Move]) {
        let target = site.allocation.target;
        while let Some(index) = self.ready.pop() {
            let it = moves[index as usize];
            if !self.is_done[index as usize] && cells_of(target, it.to).all(|cell| self.cells[cell].readers == 0) {
                self.make(site, it);
                self.is_done[index as usize] = true;
                self.release(target, it.from);
            }
        }
    }

    fn release(&mut self, target: &Target, source: Place) {
        for cell in cells_of(target, source) {
            let cell = &mut self.cells[cell];
            cell.readers -= 1;
            if cell.readers == 0 && cell.writer != NONE {
                self.ready.push(cell.writer);
            }
        }
    }

    /// Copies the source of a move to where no move writes.
    fn set_aside(&mut self, site: &mut Site<'_, '_>, moves: &mut [Move], index: usize) {
        let target = site.allocation.target;
        let it = moves[index];
        if cells_of(target, it.from).all(|cell| self.cells[cell].writer == NONE) {
            return;
        }
        let aside = match self.free_register(site, it.from_class, false) {
            Some(register) => Place::Register(register),
            None => self.spare_slot(site, it.from_class),
        };
        cells_of(target, aside).for_each(|cell| self.cells[cell].readers += 1);
        self.make(site, Move { to: aside, to_class: it.from_class, ..it });
        moves[index].from = aside;
        self.release(target, it.from);
    }

    fn make(&mut self, site: &mut Site<'_, '_>, it: Move) {
        let Some(class) = scratch_class(site, it) else { return emit(site, it) };
        let Allocation { target, registers, .. } = site.allocation;
        let through = |site: &mut Site<'_, '_>, register| {
            emit(site, Move { to: Place::Register(register), ..it });
            emit(site, Move { from: Place::Register(register), ..it });
        };
        if let Some(register) = self.free_register(site, class, true) {
            return through(site, register);
        }
        let mut off_limits = Units::from_slice(&registers.reserved);
        if let Place::Register(register) = it.to {
            registers.add(&mut off_limits, register);
        }
        let choices = target.class(class).registers;
        let register = choices.iter().copied().find(|&it| !registers.overlaps(&off_limits, it)).unwrap_or(choices[0]);
        if self.used_classes.is_empty() {
            self.used_classes.extend(site.function.registers.iter().map(|register| register.class));
            self.used_classes.sort_unstable();
            self.used_classes.dedup();
        }
        let holders = self.used_classes.iter().copied().filter(|&class| registers.contains(class, register));
        let widest = holders.chain([class]).max_by_key(|&class| target.class(class).bytes).unwrap_or(class);
        let (to, from) = (self.spare_slot(site, widest), Place::Register(register));
        let save = Move { to, from, value: NONE, to_class: widest, from_class: widest };
        emit(site, save);
        through(site, register);
        emit(site, Move { to: from, from: to, ..save });
    }

    /// A register that holds nothing now. With `is_brief`, it may be one that a later move writes.
    fn free_register(&self, site: &Site<'_, '_>, class: ClassId, is_brief: bool) -> Option<PhysReg> {
        let Allocation { target, registers, assigner, .. } = site.allocation;
        let is_free = |&register: &PhysReg| {
            !registers.overlaps(&registers.reserved, register)
                && target.register(register).units.iter().all(|&unit| match self.cells[usize::from(unit)] {
                    Cell { readers: 1.., .. } => false,
                    Cell { writer: NONE, .. } => {
                        assigner.taken.at(usize::from(unit / 64), site.point) >> (unit % 64) & 1 == 0
                    }
                    Cell { writer, .. } => is_brief && !self.is_done[writer as usize],
                })
        };
        let free = target.class(class).registers.iter().copied().filter(is_free);
        free.min_by_key(|&register| registers.overlaps(&assigner.unsaved, register))
    }

    fn spare_slot(&mut self, site: &mut Site<'_, '_>, class: ClassId) -> Place {
        let target = site.allocation.target;
        let bytes = target.class(class).bytes;
        let is_vacant = |&slot: &u32| {
            site.function.frame.objects[slot as usize].bytes == u64::from(bytes)
                && cells_of(target, Place::Slot(slot)).all(|cell| self.cells[cell].readers == 0)
        };
        Place::Slot(self.spare_slots.iter().copied().find(is_vacant).unwrap_or_else(|| {
            let slot =
                site.function.frame.add(StackKind::Spill, bytes.into(), target.frame.stack_alignment.min(bytes.into()));
            self.spare_slots.push(slot);
            self.make_cells(target, site.function);
            slot
        }))
    }
}

/// The class of the register that a move must pass through, if it can't be made directly.
#[inline]
pub fn scratch_class(site: &Site<'_, '_>, it: Move) -> Option<ClassId> {
    match (it.to, it.from) {
        (Place::Slot(_), Place::Slot(_)) => Some(it.from_class),
        (to, Place::Remat) => {
            let remat = site.function.registers[it.value as usize].remat?;
            let Operand::Register { class, .. } = site.function.operands_of(remat)[0] else { return None };
            let is_direct =
                matches!(to, Place::Register(register) if site.allocation.registers.contains(class, register));
            (!is_direct).then_some(class)
        }
        _ => None,
    }
}

/// A value is read at the width that it has at its source, and stored at the width of its slot.
fn emit(site: &mut Site<'_, '_>, it: Move) {
    let operand = |role, class, phys| Operand::Register { role, class, phys, virt: VirtReg(it.value) };
    let (opcode, operands) = match (it.to, it.from) {
        (Place::Register(to), Place::Register(from)) => {
            (Opcode::COPY, [operand(Role::Def, it.from_class, to), operand(Role::Use, it.from_class, from)])
        }
        (Place::Register(to), Place::Slot(from)) => {
            (Opcode::RELOAD, [operand(Role::Def, it.from_class, to), Operand::Slot(from)])
        }
        (Place::Slot(to), Place::Register(from)) => {
            (Opcode::SPILL, [operand(Role::Use, it.to_class, from), Operand::Slot(to)])
        }
        (Place::Register(to), Place::Remat) => {
            let Some(remat) = site.function.registers[it.value as usize].remat else { return };
            let mut operands = SmallVec::<[Operand; 8]>::from_slice(site.function.operands_of(remat));
            if let Operand::Register { phys, virt, .. } = &mut operands[0] {
                (*phys, *virt) = (to, VirtReg(it.value));
            }
            return site.code.push(site.function.new_inst(remat.opcode, &operands, site.source));
        }
        _ => unreachable!("`make` passes these through a register"),
    };
    site.code.push(site.function.new_inst(opcode, &operands, site.source));
}
