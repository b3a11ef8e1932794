//! Gathers the segments and uses of each *web*: a set of coalesced values, which is what gets a register.

use super::coalesce::Coalescer;
use super::liveness::{FOLLOWS_TIE, Origin, Segment, Step, tied_partner, value_of};
use super::{Context, NONE, cost, edge_cost, refill, span};
use crate::mir::{Inst, Operand, Role};
use crate::target::{ClassId, PhysReg};
use std::ops::Range;

/// What reading a slot in place costs, beside a reload.
const FOLDED_COST: f32 = 0.6;
/// What making a value again costs, beside a reload.
pub const REMAT_COST: f32 = 0.7;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum UseKind {
    Read,
    Write,
    /// A tied or early output, which holds its register at both points of the step.
    EarlyWrite,
    /// A move in the gap before `point` takes the value to an operand.
    MoveOut,
    /// A move in the gap before `point` brings the value from an operand.
    MoveIn,
    /// The input of a phi of another web.
    EdgeOut,
    /// A phi with an input of another web.
    EdgeIn,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub point: u32,
    /// For an operand that needs a register, its index. For a move, the web at the other end, or [`NONE`].
    pub link: u32,
    /// What it costs more if the value is in memory.
    pub cost: f32,
    pub kind: UseKind,
    pub class: ClassId,
    /// The fixed register at the other end of a move.
    pub hint: PhysReg,
}

impl Use {
    #[inline]
    pub fn needs_register(&self) -> bool {
        matches!(self.kind, UseKind::Read | UseKind::Write | UseKind::EarlyWrite)
    }

    #[inline]
    pub fn is_def(&self) -> bool {
        matches!(self.kind, UseKind::Write | UseKind::EarlyWrite | UseKind::MoveIn | UseKind::EdgeIn)
    }

    #[inline]
    pub fn is_on_edge(&self) -> bool {
        matches!(self.kind, UseKind::EdgeOut | UseKind::EdgeIn)
    }

    /// The end of the points for which it needs its register.
    #[inline]
    pub fn end(&self) -> u32 {
        self.point + u32::from(self.needs_register()) + u32::from(self.kind == UseKind::EarlyWrite)
    }

    /// Whether it comes before `end`. A move out at `end` itself does, as it reads in the gap.
    #[inline]
    pub fn is_before(&self, end: u32) -> bool {
        self.point < end + u32::from(self.kind == UseKind::MoveOut)
    }
}

#[derive(Clone, Debug)]
pub struct Web {
    /// How its values are copied and spilled.
    pub class: ClassId,
    pub is_remat: bool,
    /// Its part of [`Webs::segments`], in order.
    pub segments: Range<u32>,
    /// Its part of [`Webs::uses`], in order.
    pub uses: Range<u32>,
}

#[derive(Default)]
pub struct Webs {
    pub of_value: Vec<u32>,
    pub webs: Vec<Web>,
    /// Segments, none of them empty, each with its value.
    pub segments: Vec<(Segment, u32)>,
    pub uses: Vec<Use>,
}

impl Webs {
    pub fn build(&mut self, context: Context<'_>, coalescer: &mut Coalescer) {
        self.group_segments(context, coalescer);
        let Context { function, live, .. } = context;
        for block in 0..function.blocks.len() as u32 {
            let Segment { start, end } = live.block_points(block);
            self.add_phi_uses(context, block);
            let cost = cost(function, block);
            for (step, &Step { inst, .. }) in (start / 2..).zip(&live.steps[start as usize / 2..end as usize / 2]) {
                if let Some(&inst) = function.code.get(inst as usize) {
                    self.add_operand_uses(context, inst, step, cost);
                }
            }
            for &edge in function.successors(block) {
                for (phi, input) in context.phi_inputs(block, edge.to) {
                    let link = self.of_value[phi];
                    if link != self.of_value[input] && !live.values[input].is_remat() {
                        let cost = edge_cost(context, block, edge);
                        let (kind, class, hint) = (UseKind::EdgeOut, ClassId(0), PhysReg::NONE);
                        self.add(input, Use { point: end - 1, link, cost, kind, class, hint });
                    }
                }
            }
        }
    }

    fn group_segments(&mut self, context: Context<'_>, coalescer: &mut Coalescer) {
        let live = context.live;
        self.webs.clear();
        refill(&mut self.of_value, live.values.len(), NONE);
        for (index, value) in live.values.iter().enumerate() {
            let root = coalescer.webs.find(index as u32) as usize;
            if self.of_value[root] == NONE {
                self.of_value[root] = self.webs.len() as u32;
                let class = coalescer.classes[root];
                self.webs.push(Web { class, is_remat: value.is_remat(), segments: 0..0, uses: 0..0 });
            }
            self.of_value[index] = self.of_value[root];
            let web = &mut self.webs[self.of_value[root] as usize];
            web.segments.end += value.segments.len() as u32;
            web.uses.end += value.mentions;
        }
        let (mut segment_count, mut use_count) = (0, 0);
        for web in &mut self.webs {
            let (segments, uses) = (web.segments.end, web.uses.end);
            (web.segments, web.uses) = (segment_count..segment_count, use_count..use_count);
            segment_count += segments;
            use_count += uses;
        }
        self.segments.resize(segment_count as usize, (Segment { start: 0, end: 0 }, NONE));
        let (kind, class, hint) = (UseKind::Read, ClassId(0), PhysReg::NONE);
        self.uses.resize(use_count as usize, Use { point: 0, link: NONE, cost: 0.0, kind, class, hint });
        for (value, &web) in self.of_value.iter().enumerate() {
            let range = &mut self.webs[web as usize].segments;
            for &segment in live.segments_of(value).iter().filter(|segment| segment.start != segment.end) {
                self.segments[range.end as usize] = (segment, value as u32);
                range.end += 1;
            }
        }
        for web in self.webs.iter().filter(|web| web.segments.len() > 1) {
            self.segments[span(&web.segments)].sort_unstable_by_key(|(segment, _)| segment.start);
        }
    }

    #[inline]
    fn add(&mut self, value: usize, mut new: Use) {
        let web = &mut self.webs[self.of_value[value] as usize];
        if web.is_remat {
            // Without a register it is not defined at all.
            new.cost *= if new.is_def() { -REMAT_COST } else { REMAT_COST };
        }
        // The operands of one instruction come in any order.
        let mut index = web.uses.end as usize;
        let order = |it: &Use| 2 * it.point + u32::from(it.kind != UseKind::MoveOut);
        while index > web.uses.start as usize && order(&self.uses[index - 1]) > order(&new) {
            self.uses[index] = self.uses[index - 1];
            index -= 1;
        }
        self.uses[index] = new;
        web.uses.end += 1;
    }

    fn add_phi_uses(&mut self, context: Context<'_>, block: u32) {
        let Context { function, live, cfg, .. } = context;
        for &phi in live.phis(function, block) {
            let operands = function.operands_of(phi);
            let phi = value_of(operands[0]);
            for (&input, &from) in operands[1..].iter().zip(cfg.predecessors(block)) {
                let link = self.of_value[value_of(input)];
                if link != self.of_value[phi] && live.values[value_of(input)].origin != Origin::Undefined {
                    let cost = cost(function, from).min(cost(function, block));
                    let (kind, class, hint) = (UseKind::EdgeIn, ClassId(0), PhysReg::NONE);
                    self.add(phi, Use { point: live.block_starts[block as usize], link, cost, kind, class, hint });
                }
            }
        }
    }

    #[inline]
    fn add_operand_uses(&mut self, context: Context<'_>, inst: Inst, step: u32, full_cost: f32) {
        let Context { registers, function, live, .. } = context;
        let operands = function.operands_of(inst);
        let foldable = u64::from(registers.foldable[inst.opcode.index()]);
        for (index, &operand) in operands.iter().enumerate() {
            let Operand::Register { role, mut class, phys: hint, virt } = operand else { continue };
            if role == Role::Physical || hint == FOLLOWS_TIE {
                continue;
            }
            let value = &live.values[virt.index()];
            let (mut link, mut cost) = (inst.first_operand + index as u32, full_cost);
            if !value.is_remat() && foldable >> index.min(8) & 1 != 0 {
                cost *= FOLDED_COST;
            }
            let partner = || tied_partner(operands, index, role).map(|partner| operands[partner]);
            let (kind, point) = match role {
                _ if role.is_def() && value.is_remat() && value.segments.is_empty() => continue,
                Role::Use if hint == PhysReg::NONE => (UseKind::Read, 2 * step),
                Role::Use | Role::TiedUse if value.is_remat() => continue,
                Role::Use | Role::TiedUse => {
                    link = NONE;
                    if hint == PhysReg::NONE {
                        link = partner().map_or(NONE, |output| self.of_value[value_of(output)]);
                    }
                    (UseKind::MoveOut, 2 * step)
                }
                _ if hint != PhysReg::NONE => {
                    link = NONE;
                    (UseKind::MoveIn, 2 * step + 2)
                }
                Role::Def => (UseKind::Write, 2 * step + 1),
                _ => {
                    if role == Role::TiedDef
                        && let Some(Operand::Register { class: input_class, .. }) = partner()
                    {
                        class = registers.meet(class, input_class).unwrap_or(class);
                    }
                    (UseKind::EarlyWrite, 2 * step)
                }
            };
            self.add(virt.index(), Use { point, link, cost, kind, class, hint });
        }
    }
}
