//! Gives registers to *pieces*: webs, or what splitting has made of them.
//!
//! Long pieces go first, while there is room for them. A piece that finds no free register evicts lighter ones; one
//! that can't waits until all others have been tried, and is then split. Wherever no piece of a web has a register, its
//! value is in memory. Each split is one level deeper, and the last level leaves only *temporaries*: pieces that serve
//! one instruction, and outweigh all others.

use super::cut::IMMENSE;
use super::evict::Owners;
use super::liveness::Segment;
use super::occupancy::Occupancy;
use super::region::Regions;
use super::registers::Units;
use super::webs::{Use, UseKind, Webs};
use super::{Context, NONE, refill, span};
use crate::Result;
use crate::target::{ClassId, PhysReg};
use smallvec::SmallVec;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Added to a piece's length when it is weighed, so that short pieces are told apart by their costs.
const LENGTH_BIAS: f32 = 50.0;
/// A piece this short frees no register by going to memory.
const TINY_LENGTH: u32 = 3;
/// A piece within a block that is longer than this takes its turn among those that span blocks.
const LONG_LENGTH: u32 = 64;
/// What the first use of a callee-saved register costs.
pub const SAVE_COST: f32 = 1.5;
/// Eviction and splitting across blocks stop after this much work for each point.
const WORK_PER_POINT: i64 = 400;

#[derive(Clone, Debug)]
pub struct Piece {
    pub web: u32,
    /// Its part of [`Assigner::segments`], in order.
    pub segments: Range<u32>,
    /// Its part of [`Assigner::uses`], in order.
    pub uses: Range<u32>,
    /// What it costs to keep it in memory.
    pub cost: f32,
    /// Its claim to a register against others.
    pub weight: f32,
    pub length: u32,
    pub register: PhysReg,
    /// The registers that suit all its uses.
    pub class: ClassId,
    /// How many splits have led to it.
    pub depth: u8,
    /// Whether it is one segment that reaches neither end of its block.
    pub is_local: bool,
    pub has_hint: bool,
    pub has_waited: bool,
    /// Whether it comes of cutting a web down to its densest regions.
    pub is_dense: bool,
}

impl Piece {
    pub fn is_temporary(&self) -> bool {
        self.weight == f32::INFINITY
    }
}

/// The order of the queue, last first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Waiting,
    Short,
    Long,
    Temporary,
}

pub type Hints = SmallVec<[(PhysReg, f32); 4]>;

#[derive(Default)]
pub struct Assigner {
    /// The first ones are the whole webs.
    pub pieces: Vec<Piece>,
    pub segments: Vec<Segment>,
    pub uses: Vec<Use>,
    /// Fixed operands, clobbers and assigned pieces.
    pub taken: Occupancy,
    /// For each step, which of its spill forms it becomes, counted from one; or zero.
    pub forms: Vec<u8>,
    /// The callee-saved units that nothing has used yet.
    pub unsaved: Units,
    pub(super) owners: Owners,
    pub(super) regions: Regions,
    pub(super) work_left: i64,
    /// For each web, the register that a piece of it got last.
    latest: Vec<PhysReg>,
    queue: BinaryHeap<u64>,
    /// Short pieces without hints.
    later: Vec<u32>,
}

impl Assigner {
    pub fn run(&mut self, context: Context<'_>, webs: &mut Webs) -> Result<()> {
        let live = context.live;
        self.pieces.clear();
        self.segments.clear();
        self.queue.clear();
        std::mem::swap(&mut self.uses, &mut webs.uses);
        self.taken.copy_from(&live.fixed);
        self.owners.reset(context);
        self.regions.reset();
        self.unsaved.clone_from(&context.registers.callee_saved);
        self.work_left = WORK_PER_POINT * i64::from(live.point_count());
        refill(&mut self.forms, live.steps.len(), 0);
        refill(&mut self.latest, webs.webs.len(), PhysReg::NONE);

        let mut later = std::mem::take(&mut self.later);
        later.clear();
        for (index, web) in webs.webs.iter().enumerate() {
            let first = self.segments.len();
            webs.segments[span(&web.segments)].iter().for_each(|&(segment, _)| self.push_segment(first, segment));
            self.push_piece(context, index as u32, web.class, first, web.uses.clone());
        }
        for index in 0..webs.webs.len() as u32 {
            self.narrow_class(context, webs, index);
            let piece = &self.pieces[index as usize];
            if piece.length == 0 || webs.webs[index as usize].is_remat && piece.cost <= 0.0 && piece.weight < IMMENSE {
                self.spill(context, webs, index);
            } else if turn(piece) == Turn::Short && !piece.has_hint {
                later.push(index);
            } else {
                self.enqueue(index);
            }
        }
        for &index in &later {
            self.drain(context, webs, Turn::Short)?;
            self.place(context, webs, index)?;
        }
        self.later = later;
        self.drain(context, webs, Turn::Waiting)
    }

    #[inline]
    fn drain(&mut self, context: Context<'_>, webs: &Webs, last: Turn) -> Result<()> {
        while let Some(&key) = self.queue.peek().filter(|&&key| key >> 62 >= last as u64) {
            self.queue.pop();
            self.place(context, webs, !(key as u32))?;
        }
        Ok(())
    }

    pub(super) fn enqueue(&mut self, index: u32) {
        let piece = &self.pieces[index as usize];
        let turn = turn(piece);
        let rank = match turn {
            Turn::Waiting => piece.cost.max(0.0).to_bits() >> 1,
            Turn::Short => 0,
            Turn::Long | Turn::Temporary => piece.length.min((1 << 30) - 1),
        };
        self.queue.push((turn as u64) << 62 | u64::from(rank) << 32 | u64::from(!index));
    }

    fn place(&mut self, context: Context<'_>, webs: &Webs, index: u32) -> Result<()> {
        let piece = &self.pieces[index as usize];
        let mut hints = Hints::new();
        if piece.has_hint {
            self.collect_hints(context, piece, &mut hints);
        }
        let free = self.find_free(context, piece, &hints);
        let spares_save = free.is_some_and(|register| self.is_not_worth_saving(context, piece, register));
        if let Some(register) = free.filter(|_| !spares_save) {
            self.assign(context, index, register);
        } else if piece.is_temporary() {
            if !self.evict_for(context, index, &hints) {
                self.rearrange_step(context, index)?;
            }
        } else if piece.has_waited || !context.optimize {
            self.split(context, webs, index, &hints, spares_save);
        } else if spares_save || self.work_left < 0 || !self.evict_for(context, index, &hints) {
            self.pieces[index as usize].has_waited = true;
            self.enqueue(index);
        }
        Ok(())
    }

    fn split(&mut self, context: Context<'_>, webs: &Webs, index: u32, hints: &Hints, spares_save: bool) {
        if self.detach_narrow_uses(context, webs, index) {
            self.enqueue(index);
        } else if self.pieces[index as usize].is_local {
            self.split_at_gaps(context, webs, index, spares_save);
        } else {
            self.split_by_regions(context, webs, index, hints);
        }
    }

    /// The registers that would save moves, best first.
    fn collect_hints(&self, context: Context<'_>, piece: &Piece, hints: &mut Hints) {
        for it in self.uses_of(piece).iter().filter(|it| !it.needs_register() && it.link != piece.web) {
            let register = self.latest.get(it.link as usize).copied().unwrap_or(it.hint);
            if let Some(known) = hints.iter_mut().find(|known| known.0 == register) {
                known.1 += it.cost;
            } else if context.registers.contains(piece.class, register) {
                hints.push((register, it.cost));
            }
        }
        let sibling = self.latest[piece.web as usize];
        if context.registers.contains(piece.class, sibling) {
            hints.push((sibling, 0.0));
        }
        if hints.len() > 1 {
            hints.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
    }

    #[inline]
    fn find_free(&self, context: Context<'_>, piece: &Piece, hints: &Hints) -> Option<PhysReg> {
        let registers = context.registers;
        let mut busy = Units::from_slice(&registers.reserved);
        let busy = &mut busy[..];
        self.taken.collect(self.segments_of(piece), busy, registers.class_units(piece.class));
        let unsaved = &self.unsaved[..];
        for &(hint, _) in hints {
            if !registers.overlaps(unsaved, hint)
                && (!registers.overlaps(busy, hint) || self.is_busy_only_with_own_uses(context, piece, hint))
            {
                return Some(hint);
            }
        }
        let mut free = context.target.class(piece.class).registers.iter().filter(|&&it| !registers.overlaps(busy, it));
        let first = *free.next()?;
        if !registers.overlaps(unsaved, first) {
            return Some(first);
        }
        Some(free.copied().find(|&register| !registers.overlaps(unsaved, register)).unwrap_or(first))
    }

    /// A value may stay in the register that a fixed input takes it in, such as the count of a shift.
    fn is_busy_only_with_own_uses(&self, context: Context<'_>, piece: &Piece, register: PhysReg) -> bool {
        if context.registers.overlaps(&context.registers.reserved, register) {
            return false;
        }
        let own = self.uses_of(piece).iter().filter(|it| it.kind == UseKind::MoveOut && it.hint == register);
        let mut own = own.map(|it| it.point).peekable();
        self.segments_of(piece).iter().all(|&Segment { mut start, end }| {
            while let Some(point) = own.next_if(|&point| point < end) {
                if point >= start {
                    if !self.is_free(context, register, start, point) || !outlives_input(context, register, point) {
                        return false;
                    }
                    start = point + 1;
                }
            }
            self.is_free(context, register, start, end)
        })
    }

    fn is_free(&self, context: Context<'_>, register: PhysReg, start: u32, end: u32) -> bool {
        let mut planes = context.registers.units(register).iter().enumerate();
        planes.all(|(plane, &units)| units == 0 || self.taken.within(plane, start, end) & units == 0)
    }

    /// Whether the register would have to be saved, where memory or saving around cold calls costs less.
    #[inline]
    fn is_not_worth_saving(&self, context: Context<'_>, piece: &Piece, register: PhysReg) -> bool {
        if !context.optimize || piece.weight >= IMMENSE || !context.registers.overlaps(&self.unsaved, register) {
            return false;
        }
        let crossed = context.live.calls_crossed(self.segments_of(piece));
        piece.cost < SAVE_COST || crossed > 0.0 && 2.0 * crossed < SAVE_COST
    }

    #[inline]
    pub(super) fn assign(&mut self, context: Context<'_>, index: u32, register: PhysReg) {
        let piece = &mut self.pieces[index as usize];
        piece.register = register;
        let units = context.registers.units(register);
        let segments = &self.segments[span(&piece.segments)];
        segments.iter().for_each(|&segment| self.taken.take(units, segment));
        self.owners.insert(context.target.register(register).units, segments, index);
        self.unsaved.iter_mut().zip(units).for_each(|(unsaved, units)| *unsaved &= !units);
        self.latest[piece.web as usize] = register;
    }

    pub(super) fn unassign(&mut self, context: Context<'_>, index: u32) {
        let piece = &mut self.pieces[index as usize];
        let register = std::mem::take(&mut piece.register);
        let segments = &self.segments[span(&piece.segments)];
        for &segment in segments {
            self.taken.release(context.registers.units(register), segment, &context.live.fixed);
        }
        self.owners.remove(context.target.register(register).units, segments, index);
        self.work_left -= i64::from(piece.length);
    }

    #[inline]
    pub fn segments_of(&self, piece: &Piece) -> &[Segment] {
        &self.segments[span(&piece.segments)]
    }

    #[inline]
    pub fn uses_of(&self, piece: &Piece) -> &[Use] {
        &self.uses[span(&piece.uses)]
    }

    /// Adds a segment to those that start at index `first`.
    #[inline]
    pub(super) fn push_segment(&mut self, first: usize, segment: Segment) {
        match self.segments[first..].last_mut() {
            Some(last) if last.end == segment.start => last.end = segment.end,
            _ => self.segments.push(segment),
        }
    }

    /// Makes a piece of the segments from index `first` on.
    #[inline]
    pub(super) fn push_piece(
        &mut self,
        context: Context<'_>,
        web: u32,
        class: ClassId,
        first: usize,
        uses: Range<u32>,
    ) -> u32 {
        let segments = &self.segments[first..];
        let length = segments.iter().map(|segment| segment.end - segment.start).sum();
        let is_local = matches!(*segments, [only] if {
            let block = context.live.block_points(context.live.block_at(only.start));
            block.start < only.start && only.end < block.end
        });
        let (mut cost, mut has_hint) = (0.0, false);
        for it in &self.uses[span(&uses)] {
            cost += it.cost;
            has_hint |= !it.needs_register() && it.link != web;
        }
        let weight = if is_local && length <= TINY_LENGTH { IMMENSE } else { cost / (length as f32 + LENGTH_BIAS) };
        self.pieces.push(Piece {
            web,
            segments: first as u32..self.segments.len() as u32,
            uses,
            cost,
            weight,
            length,
            register: PhysReg::NONE,
            class,
            depth: 0,
            is_local,
            has_hint,
            has_waited: false,
            is_dense: false,
        });
        self.pieces.len() as u32 - 1
    }

    /// Makes a piece of some segments of `parent`, unless nothing uses them.
    pub(super) fn push_child(
        &mut self,
        context: Context<'_>,
        webs: &Webs,
        parent: u32,
        segments: impl Iterator<Item = Segment>,
    ) -> Option<u32> {
        let Piece { web, depth, is_dense, ref uses, .. } = self.pieces[parent as usize];
        let mut rest = span(uses);
        let (first, first_use) = (self.segments.len(), self.uses.len());
        segments.filter(|segment| segment.start < segment.end).for_each(|segment| self.push_segment(first, segment));
        for &Segment { start, end } in &self.segments[first..] {
            rest.start += self.uses[rest.clone()].partition_point(|it| it.point < start);
            let count = self.uses[rest.clone()].iter().take_while(|it| it.is_before(end)).count();
            self.uses.extend_from_within(rest.start..rest.start + count);
            rest.start += count;
        }
        if self.uses.len() == first_use {
            self.segments.truncate(first);
            return None;
        }
        let uses = first_use as u32..self.uses.len() as u32;
        let index = self.push_piece(context, web, webs.webs[web as usize].class, first, uses);
        let child = &mut self.pieces[index as usize];
        (child.depth, child.is_dense, child.has_hint) = (depth + 1, is_dense, true);
        self.narrow_class(context, webs, index);
        Some(index)
    }

    /// Narrows a piece's class to suit its uses. A use that contradicts the others gets a temporary.
    #[inline]
    fn narrow_class(&mut self, context: Context<'_>, webs: &Webs, index: u32) {
        let Piece { web, mut class, ref uses, .. } = self.pieces[index as usize];
        for position in span(uses) {
            let it = &self.uses[position];
            if it.class != class && it.needs_register() {
                match context.registers.meet(class, it.class) {
                    Some(meet) => class = meet,
                    None => self.detach(context, webs, web, position),
                }
            }
        }
        self.pieces[index as usize].class = class;
    }

    /// Gives temporaries to the uses that narrow a piece's class, and says whether that has widened it.
    fn detach_narrow_uses(&mut self, context: Context<'_>, webs: &Webs, index: u32) -> bool {
        let Piece { web, class, ref uses, .. } = self.pieces[index as usize];
        let wide = webs.webs[web as usize].class;
        let size = |class| context.target.class(class).registers.len();
        // A move for each use is too dear for a few more registers. A constant is as cheap to make as to move.
        if 3 * size(class) > 2 * size(wide) || webs.webs[web as usize].is_remat {
            return false;
        }
        for position in span(uses) {
            let it = &self.uses[position];
            if it.needs_register() && !context.registers.is_within(wide, it.class) {
                self.detach(context, webs, web, position);
            }
        }
        let piece = &mut self.pieces[index as usize];
        (piece.class, piece.has_waited) = (wide, false);
        true
    }

    /// Serves a use by a temporary and a move.
    fn detach(&mut self, context: Context<'_>, webs: &Webs, web: u32, position: usize) {
        self.push_temporary(context, webs, web, position..position + 1, self.uses[position].class);
        let it = &mut self.uses[position];
        (it.point, it.kind) = if it.is_def() { (it.end(), UseKind::MoveIn) } else { (it.point, UseKind::MoveOut) };
        it.link = NONE;
    }

    /// Queues a temporary for some uses at one point.
    pub(super) fn push_temporary(
        &mut self,
        context: Context<'_>,
        webs: &Webs,
        web: u32,
        uses: Range<usize>,
        class: ClassId,
    ) {
        let it = self.uses[uses.start];
        if it.is_def() && webs.webs[web as usize].is_remat {
            return;
        }
        let (first, first_use) = (self.segments.len(), self.uses.len() as u32);
        self.segments.push(Segment { start: it.point, end: it.end() });
        self.uses.extend_from_within(uses);
        let index = self.push_piece(context, web, class, first, first_use..self.uses.len() as u32);
        self.pieces[index as usize].weight = f32::INFINITY;
        self.enqueue(index);
    }
}

/// Whether the value that is read from a fixed register at `point` is still live there. If not, it is another value of
/// the web that is.
fn outlives_input(context: Context<'_>, register: PhysReg, point: u32) -> bool {
    let Context { function, live, .. } = context;
    let inst = function.code[live.steps[point as usize / 2].inst as usize];
    let mut inputs =
        function.operands_of(inst).iter().filter(|it| it.phys() == Some(register)).filter_map(|it| it.virt());
    inputs.any(|(role, value)| role.is_use() && live.segment_ending(value.index(), point).is_none())
}

fn turn(piece: &Piece) -> Turn {
    match piece {
        _ if piece.is_temporary() => Turn::Temporary,
        Piece { has_waited: true, .. } => Turn::Waiting,
        Piece { is_local: true, length: ..=LONG_LENGTH, .. } => Turn::Short,
        _ => Turn::Long,
    }
}
