//! Reorders the instructions of each block before registers are allocated, by list scheduling from the bottom up.
//!
//! Calls, branches and other effects cut a block into regions, and so does a limit on their size, which keeps the cost
//! linear. An instruction that sets the flags and those that read them move as one unit. Stores and volatile loads keep
//! their order among all accesses.

use crate::description::Description;
use crate::mir::{Function, Inst, VirtReg};
use crate::target::{Opcode, PhysReg, Properties};
use std::cmp::Reverse;
use std::ops::Range;

/// A set of the units of a region.
type Units = u64;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    Source,
    /// Keeps few values alive.
    Pressure,
    /// Puts other work between a slow instruction and its user, while there are registers to spare.
    Latency,
}

struct Unit {
    code: Range<usize>,
    /// The units that make its inputs, and those that must come after it for any reason.
    inputs: Units,
    followers: Units,
    latency: u32,
    /// How many cycles before the end of the region it must start, for its users not to wait.
    due: u32,
}

#[derive(Clone, Copy, Default)]
struct Register {
    uses_left: u32,
    /// Its unit, as a set, if it is made in the current region.
    maker: Units,
    is_live: bool,
}

#[derive(Default)]
pub struct Scheduler {
    registers: Vec<Register>,
    units: Vec<Unit>,
    /// By instruction of the block: whether the flags are live before it.
    is_joined: Vec<bool>,
    spare: Vec<Inst>,
}

fn members(mut set: Units) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

/// The virtual registers of some code, and whether each is written.
fn registers_of(function: &Function, code: &[Inst]) -> impl Iterator<Item = (bool, VirtReg)> {
    let operands = code.iter().flat_map(|&inst| function.operands_of(inst)).filter_map(|operand| operand.virt());
    operands.filter(|&(_, register)| register != VirtReg::NONE).map(|(role, register)| (role.is_def(), register))
}

impl Scheduler {
    pub fn run(&mut self, description: &Description, function: &mut Function, order: Order) {
        self.registers.clear();
        self.registers.resize(function.registers.len(), Register::default());
        for (is_written, register) in registers_of(function, &function.code) {
            self.registers[register.index()].uses_left += u32::from(!is_written);
        }
        let mut spare = std::mem::take(&mut self.spare);
        function.rewrite_code(&mut spare, |function, _, old, new| {
            Block { scheduler: self, description, function, order, old, new }.run();
        });
        self.spare = spare;
    }
}

struct Block<'a> {
    scheduler: &'a mut Scheduler,
    description: &'a Description,
    function: &'a Function,
    order: Order,
    old: &'a [Inst],
    new: &'a mut Vec<Inst>,
}

impl Block<'_> {
    fn has(&self, inst: Inst, properties: Properties) -> bool {
        self.description.target.instruction(inst.opcode).has(properties)
    }

    fn is_barrier(&self, inst: Inst) -> bool {
        const FIXED: Properties = Properties::SIDE_EFFECTS
            .union(Properties::CALL)
            .union(Properties::RETURN)
            .union(Properties::BRANCH)
            .union(Properties::BARRIER);
        let mut is_barrier =
            self.has(inst, FIXED) || matches!(inst.opcode, Opcode::PHI | Opcode::ENTRY | Opcode::LABEL);
        self.function.for_each_written(self.description.target, inst, |it| is_barrier |= it != PhysReg::NONE);
        is_barrier
    }

    fn run(&mut self) {
        let (old, mut are_flags_live) = (self.old, false);
        self.scheduler.is_joined.clear();
        self.scheduler.is_joined.resize(old.len() + 1, false);
        for (position, &inst) in old.iter().enumerate().rev() {
            are_flags_live &= !self.has(inst, Properties::WRITES_FLAGS);
            are_flags_live |= self.has(inst, Properties::READS_FLAGS);
            self.scheduler.is_joined[position] = are_flags_live;
        }
        let (mut start, mut loads, mut last_store) = (0, 0, 0);
        for end in 1..=old.len() {
            if self.scheduler.is_joined[end] {
                continue;
            }
            let range = std::mem::replace(&mut start, end)..end;
            let code = &old[range.clone()];
            let is_barrier = code.iter().any(|&inst| self.is_barrier(inst));
            if is_barrier || self.scheduler.units.len() == Units::BITS as usize {
                self.finish_region();
                (loads, last_store) = (0, 0);
            }
            let (own, mut inputs, mut earlier) = (1 << self.scheduler.units.len(), 0, 0);
            for (is_written, register) in registers_of(self.function, code) {
                let register = &mut self.scheduler.registers[register.index()];
                if is_written {
                    register.maker = if is_barrier { 0 } else { own };
                } else {
                    register.uses_left -= 1;
                    inputs |= register.maker & !own;
                }
            }
            if is_barrier {
                self.new.extend_from_slice(code);
                continue;
            }
            let is_volatile = |inst: &Inst| self.function.volatile_sources.binary_search(&inst.source).is_ok();
            if code.iter().any(|inst| self.has(*inst, Properties::MAY_STORE) || is_volatile(inst)) {
                (earlier, loads, last_store) = (loads | last_store, 0, own);
            } else if code.iter().any(|&inst| self.has(inst, Properties::MAY_LOAD)) {
                (earlier, loads) = (last_store, loads | own);
            }
            members(inputs | earlier).for_each(|unit| self.scheduler.units[unit].followers |= own);
            let latency = code.iter().map(|inst| u32::from(self.description.latencies[inst.opcode.index()])).sum();
            self.scheduler.units.push(Unit { code: range, inputs, followers: 0, latency, due: 0 });
        }
        self.finish_region();
    }

    /// How many more values are live before a unit than after it.
    fn growth(&self, unit: &Unit, index: usize) -> i32 {
        let operands = || registers_of(self.function, &self.old[unit.code.clone()]);
        let change = |(position, (is_written, register)): (usize, (bool, VirtReg))| {
            let state = self.scheduler.registers[register.index()];
            let is_new = !state.is_live && state.maker != 1 << index;
            let is_first = || operands().take(position).all(|(_, other)| other != register);
            if is_written { -i32::from(state.is_live) } else { i32::from(is_new && is_first()) }
        };
        operands().enumerate().map(change).sum()
    }

    fn finish_region(&mut self) {
        let [Some(first), Some(last)] = [self.scheduler.units.first(), self.scheduler.units.last()] else { return };
        let (code, target) = (&self.old[first.code.start..last.code.end], self.description.target);
        let mut pressure = 0;
        for (_, register) in registers_of(self.function, code) {
            let register = &mut self.scheduler.registers[register.index()];
            pressure += i32::from(!register.is_live && register.uses_left > 0);
            register.is_live = register.uses_left > 0;
        }
        // The other half is left for values that only pass through.
        let plenty = target.class(target.pointer_class).registers.len() as i32 / 2;
        let (mut waiting, mut cycle) = (Units::MAX >> (Units::BITS as usize - self.scheduler.units.len()), 0);
        let start = self.new.len();
        loop {
            let (units, hides_latency) = (&self.scheduler.units, self.order == Order::Latency && pressure < plenty);
            let cost = |index: usize| {
                let wait = if hides_latency { units[index].due.saturating_sub(cycle + 1) } else { 0 };
                (wait, self.growth(&units[index], index), Reverse(index))
            };
            let ready = members(waiting).filter(|&index| units[index].followers & waiting == 0);
            let Some((_, growth, Reverse(index))) = ready.map(cost).min() else { break };
            let (chosen, inputs) = (&self.old[units[index].code.clone()], units[index].inputs);
            (waiting, pressure, cycle) = (waiting & !(1 << index), pressure + growth, units[index].due.max(cycle + 1));
            for input in members(inputs) {
                let input = &mut self.scheduler.units[input];
                input.due = input.due.max(cycle + input.latency);
            }
            for (is_written, register) in registers_of(self.function, chosen) {
                self.scheduler.registers[register.index()].is_live = !is_written;
            }
            self.new.extend(chosen.iter().rev());
        }
        self.new[start..].reverse();
        for (_, register) in registers_of(self.function, code) {
            let register = &mut self.scheduler.registers[register.index()];
            (register.maker, register.is_live) = (0, false);
        }
        self.scheduler.units.clear();
    }
}
