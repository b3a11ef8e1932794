//! Numbers the code, and finds where each value is live.
//!
//! Each instruction has a *step*. So has the head of each block, where its phis are defined, and the tail of a block
//! that ends in no terminator. Step `n` reads at point `2n` and writes at point `2n + 1`, and moves go in the *gap*
//! before `2n`.
//!
//! A fixed or tied operand is filled or emptied by a move in the gap beside it, so the value itself is live only up
//! to that gap, or only from it, and may be anywhere there. A fixed register is reserved for just its instruction.

use super::occupancy::Occupancy;
use super::registers::Registers;
use super::{NONE, refill, span};
use crate::cfg::Cfg;
use crate::mir::{Function, Inst, Operand, Role, VirtReg};
use crate::target::{Opcode, PhysReg, Properties, Target};
use std::ops::Range;

/// In the place of a register: this input reads the same value as a tied one, from the same register.
pub const FOLLOWS_TIE: PhysReg = PhysReg(u16::MAX);

/// Added to the frequency of a call, for the size of the saves around it.
const CALL_SIZE: f32 = 0.1;

/// The points `start..end`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Segment {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Origin {
    Instruction,
    Phi,
    Remat,
    Undefined,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub origin: Origin,
    /// The step that defines it, or [`NONE`].
    pub step: u32,
    /// Where it is live in the block that defines it.
    pub home: Segment,
    /// Its part of [`Liveness::segments`], in order.
    pub segments: Range<u32>,
    /// How many operands name it.
    pub mentions: u32,
    /// The first of its uses in other blocks.
    far_uses: u32,
}

impl Value {
    #[inline]
    pub fn is_remat(&self) -> bool {
        matches!(self.origin, Origin::Remat | Origin::Undefined)
    }
}

#[derive(Clone, Copy)]
struct FarUse {
    block: u32,
    end: u32,
    next: u32,
}

/// An output that should share the register of an input: a tied pair, or a copy. Operands are by index.
#[derive(Clone, Copy)]
pub struct Tie {
    pub step: u32,
    pub output: u32,
    pub input: u32,
    pub is_commutable: bool,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub block: u32,
    /// An index into the function's code, or [`NONE`] for a head or a tail.
    pub inst: u32,
}

#[derive(Default)]
pub struct Liveness {
    /// The first point of each block, and then the number of points.
    pub block_starts: Vec<u32>,
    pub phi_counts: Vec<u32>,
    pub steps: Vec<Step>,
    pub values: Vec<Value>,
    pub segments: Vec<Segment>,
    pub ties: Vec<Tie>,
    /// Fixed operands and clobbers.
    pub fixed: Occupancy,
    /// The steps that are calls, each with the sum of the frequencies of those up to it.
    pub calls: Vec<(u32, f64)>,
    far_uses: Vec<FarUse>,
    /// For each block, the last value found live into it, and where that value ends in it.
    visits: Vec<(u32, u32)>,
    live_blocks: Vec<u32>,
}

/// The index of the operand that is tied to the one at `index`.
#[inline]
pub fn tied_partner(operands: &[Operand], index: usize, role: Role) -> Option<usize> {
    let has =
        |wanted: Role| move |operand: &Operand| matches!(operand, Operand::Register { role, .. } if *role == wanted);
    let is_partner = has(if role == Role::TiedDef { Role::TiedUse } else { Role::TiedDef });
    let rank = operands[..index].iter().filter(|operand| has(role)(operand)).count();
    operands.iter().enumerate().filter(|(_, operand)| is_partner(operand)).nth(rank).map(|(index, _)| index)
}

/// The value of an operand that is known to have one.
#[inline]
pub fn value_of(operand: Operand) -> usize {
    match operand {
        Operand::Register { virt, .. } => virt.index(),
        _ => VirtReg::NONE.index(),
    }
}

impl Liveness {
    pub fn compute(&mut self, target: &Target, registers: &Registers, function: &mut Function, cfg: &Cfg) {
        self.number(target, function);
        self.fixed.reset(registers.planes, self.point_count());
        self.values.clear();
        self.values.extend(function.registers.iter().map(|register| {
            let origin = match register.remat {
                None => Origin::Instruction,
                Some(inst) if inst.opcode == Opcode::IMPLICIT_DEF => Origin::Undefined,
                Some(_) => Origin::Remat,
            };
            Value {
                origin,
                step: NONE,
                home: Segment { start: 0, end: 0 },
                segments: 0..0,
                mentions: 0,
                far_uses: NONE,
            }
        }));
        self.far_uses.clear();
        self.ties.clear();
        self.calls.clear();
        for step in 0..self.steps.len() as u32 {
            let Step { block, inst } = self.steps[step as usize];
            if inst != NONE {
                self.scan_inst(target, registers, function, step);
            } else if self.block_starts[block as usize] == 2 * step {
                for &phi in self.phis(function, block) {
                    let value = &mut self.values[value_of(function.operands[phi.first_operand as usize])];
                    value.home = Segment { start: 2 * step, end: 2 * step + 1 };
                    (value.origin, value.step, value.mentions) = (Origin::Phi, step, phi.operand_count);
                }
            }
        }
        for block in 0..function.blocks.len() as u32 {
            for &phi in self.phis(function, block) {
                for (&input, &from) in function.operands_of(phi)[1..].iter().zip(cfg.predecessors(block)) {
                    if !self.values[value_of(input)].is_remat() {
                        self.add_use(value_of(input), from, self.block_starts[from as usize + 1]);
                    }
                }
            }
        }
        self.segments.clear();
        refill(&mut self.visits, function.blocks.len(), (NONE, 0));
        for value in 0..self.values.len() {
            self.build_segments(cfg, value);
        }
    }

    pub fn point_count(&self) -> u32 {
        2 * self.steps.len() as u32
    }

    #[inline]
    pub fn block_at(&self, point: u32) -> u32 {
        self.steps[point as usize / 2].block
    }

    #[inline]
    pub fn block_points(&self, block: u32) -> Segment {
        Segment { start: self.block_starts[block as usize], end: self.block_starts[block as usize + 1] }
    }

    #[inline]
    pub fn phis<'a>(&self, function: &'a Function, block: u32) -> &'a [Inst] {
        &function.code[function.blocks[block as usize].code.start as usize..]
            [..self.phi_counts[block as usize] as usize]
    }

    #[inline]
    pub fn segments_of(&self, value: usize) -> &[Segment] {
        &self.segments[span(&self.values[value].segments)]
    }

    /// The total frequency of the calls that `segments` are live across.
    pub fn calls_crossed(&self, segments: &[Segment]) -> f32 {
        let before = |point: u32| {
            let count = self.calls.partition_point(|&(step, _)| 2 * step + 1 < point);
            count.checked_sub(1).map_or(0.0, |last| self.calls[last].1)
        };
        segments.iter().map(|segment| (before(segment.end) - before(segment.start)) as f32).sum()
    }

    fn number(&mut self, target: &Target, function: &Function) {
        const ENDS_BLOCK: Properties = Properties::BRANCH.union(Properties::RETURN);
        self.block_starts.clear();
        self.phi_counts.clear();
        self.steps.clear();
        for (block, info) in (0..).zip(&function.blocks) {
            let code = function.block_code(block);
            let phi_count = code.iter().take_while(|inst| inst.opcode == Opcode::PHI).count() as u32;
            self.phi_counts.push(phi_count);
            self.block_starts.push(self.point_count());
            self.steps.push(Step { block, inst: NONE });
            self.steps.extend((info.code.start + phi_count..info.code.end).map(|inst| Step { block, inst }));
            if info.action.is_none() && !code.last().is_some_and(|last| target.instruction(last.opcode).has(ENDS_BLOCK))
            {
                self.steps.push(Step { block, inst: NONE });
            }
        }
        self.block_starts.push(self.point_count());
    }

    #[inline]
    fn scan_inst(&mut self, target: &Target, registers: &Registers, function: &mut Function, step: u32) {
        let Step { block, inst } = self.steps[step as usize];
        let inst = function.code[inst as usize];
        let info = target.instruction(inst.opcode);
        let frequency = function.blocks[block as usize].frequency;
        let operands = &mut function.operands[inst.operand_range()];
        let (early, late) = (2 * step, 2 * step + 1);
        let after = Segment { start: late, end: late + 1 };
        for &register in info.clobbers {
            self.fixed.take(registers.units(register), after);
        }
        // The epilogue restores these before a tail call reads its operands.
        if info.has(Properties::RETURN) {
            self.fixed.take(&registers.callee_saved, Segment { start: early, end: late });
        }
        if inst.opcode == Opcode::COPY && operands.iter().all(|operand| operand.virt().is_some()) {
            self.ties.push(Tie {
                step,
                output: inst.first_operand,
                input: inst.first_operand + 1,
                is_commutable: false,
            });
        }
        for index in 0..operands.len() {
            if let Operand::Register { role: Role::TiedDef, .. } = operands[index]
                && let Some(input) = tied_partner(operands, index, Role::TiedDef)
            {
                let is_commutable = prepare_tie(registers, operands, index, input) && info.has(Properties::COMMUTABLE);
                let (output, input) = (inst.first_operand + index as u32, inst.first_operand + input as u32);
                self.ties.push(Tie { step, output, input, is_commutable });
            }
            match operands[index] {
                Operand::Register { role: role @ (Role::Use | Role::TiedUse), phys, virt, .. } => {
                    if role == Role::Use && phys == PhysReg::NONE {
                        self.add_use(virt.index(), block, late);
                    } else if phys != FOLLOWS_TIE {
                        if phys != PhysReg::NONE {
                            self.fixed.take(registers.units(phys), Segment { start: early, end: late });
                        }
                        // Making a value again costs no more than moving it.
                        if !self.values[virt.index()].is_remat() {
                            self.add_use(virt.index(), block, early);
                        }
                    }
                }
                Operand::Register { role: role @ (Role::Def | Role::EarlyDef | Role::TiedDef), phys, virt, .. } => {
                    let mut home = Segment { start: if role == Role::Def { late } else { early }, end: late + 1 };
                    let value = &mut self.values[virt.index()];
                    if phys != PhysReg::NONE {
                        // What arrives in a block is there from its start.
                        let start =
                            if inst.opcode == Opcode::ENTRY { self.block_starts[block as usize] } else { home.start };
                        self.fixed.take(registers.units(phys), Segment { start, ..home });
                        home.start = home.end;
                    }
                    if value.origin != Origin::Undefined {
                        (value.step, value.home) = (step, home);
                        value.mentions += 1;
                    }
                }
                Operand::Clobbers(convention) => {
                    self.fixed.take(registers.clobbered(convention), after);
                    let before = self.calls.last().map_or(0.0, |last| last.1);
                    self.calls.push((step, before + f64::from(frequency + CALL_SIZE)));
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn add_use(&mut self, value: usize, block: u32, end: u32) {
        let value = &mut self.values[value];
        value.mentions += 1;
        if value.step == NONE {
            return;
        }
        if self.steps[value.step as usize].block == block {
            value.home.end = value.home.end.max(end);
        } else {
            self.far_uses.push(FarUse { block, end, next: value.far_uses });
            value.far_uses = self.far_uses.len() as u32 - 1;
        }
    }

    #[inline]
    fn build_segments(&mut self, cfg: &Cfg, index: usize) {
        let first = self.segments.len() as u32;
        let value = &self.values[index];
        if value.far_uses != NONE {
            self.walk_to_definition(cfg, index);
        } else if value.step != NONE && (value.origin != Origin::Remat || value.mentions > 1) {
            self.segments.push(value.home);
        }
        self.values[index].segments = first..self.segments.len() as u32;
    }

    /// Walks backwards from the uses, so it costs one visit for each block that the value is live in.
    fn walk_to_definition(&mut self, cfg: &Cfg, index: usize) {
        let value = &mut self.values[index];
        let (stamp, home_block) = (index as u32, self.steps[value.step as usize].block);
        self.live_blocks.clear();
        let mut next = value.far_uses;
        while let Some(far) = self.far_uses.get(next as usize) {
            let visit = &mut self.visits[far.block as usize];
            if visit.0 != stamp {
                *visit = (stamp, 0);
                self.live_blocks.push(far.block);
            }
            visit.1 = visit.1.max(far.end);
            next = far.next;
        }
        self.visits[home_block as usize] = (stamp, value.home.end);
        let (mut visited, mut last_block) = (0, home_block);
        while let Some(&block) = self.live_blocks.get(visited) {
            visited += 1;
            last_block = last_block.max(block);
            for &from in cfg.predecessors(block) {
                let end = self.block_starts[from as usize + 1];
                if std::mem::replace(&mut self.visits[from as usize], (stamp, end)).0 != stamp {
                    self.live_blocks.push(from);
                }
            }
        }
        value.home.end = self.visits[home_block as usize].1;
        if (last_block - home_block) as usize > 6 * self.live_blocks.len() {
            self.live_blocks.sort_unstable();
        } else {
            self.live_blocks.clear();
            self.live_blocks.extend((home_block + 1..last_block + 1).filter(|&it| self.visits[it as usize].0 == stamp));
        }
        let mut open = value.home;
        for &block in &self.live_blocks {
            let start = self.block_starts[block as usize];
            if open.end != start {
                self.segments.push(open);
                open.start = start;
            }
            open.end = self.visits[block as usize].1;
        }
        self.segments.push(open);
    }

    /// The segment of a value that ends at `end`, if there is one.
    pub fn segment_ending(&self, value: usize, end: u32) -> Option<usize> {
        let found = self.segments_of(value).binary_search_by_key(&end, |segment| segment.end).ok()?;
        Some(self.values[value].segments.start as usize + found)
    }
}

/// Fixes both of a tied pair if one is fixed, and marks the inputs that follow it. Says whether the tied input can
/// change places with the next operand.
fn prepare_tie(registers: &Registers, operands: &mut [Operand], output: usize, input: usize) -> bool {
    let (Operand::Register { class: output_class, phys: fixed, .. }, Operand::Register { class, phys, virt, .. }) =
        (operands[output], operands[input])
    else {
        return false;
    };
    let fixed = fixed.max(phys);
    if fixed != PhysReg::NONE {
        for index in [output, input] {
            if let Operand::Register { phys, .. } = &mut operands[index] {
                *phys = fixed;
            }
        }
        return false;
    }
    let mut is_alone = true;
    for operand in &mut operands[output + 1..] {
        if let Operand::Register { role: Role::Use, class, phys, virt: other } = operand
            && *other == virt
        {
            is_alone = false;
            if *phys == PhysReg::NONE && registers.is_within(output_class, *class) {
                *phys = FOLLOWS_TIE;
            }
        }
    }
    let is_like =
        |operand: &Operand| *operand == Operand::virtual_register(Role::Use, class, VirtReg(value_of(*operand) as u32));
    is_alone && operands.len() == input + 2 && operands.get(input + 1).is_some_and(is_like)
}
