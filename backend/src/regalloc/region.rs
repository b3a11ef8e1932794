//! Splits a piece that spans blocks, so that it has a register where that pays.
//!
//! The two ends of an edge are in one *bundle*, and a web is in one place throughout a bundle, so splitting puts moves
//! only inside blocks. For a candidate register, each block says what it gains or costs to have the value in it on
//! entry and on exit, and a minimum cut chooses the bundles.

use super::assign::{Assigner, Hints, Piece, SAVE_COST};
use super::cut::{Cut, IMMENSE};
use super::liveness::Segment;
use super::occupancy::Occupancy;
use super::webs::{REMAT_COST, Use, UseKind, Webs};
use super::{Context, NONE, Partition, cost, refill, span};
use crate::target::PhysReg;
use smallvec::SmallVec;
use std::ops::Range;

/// Pieces this deep are split into blocks.
const LAST_DEPTH: u8 = 5;
/// For how many registers the cut is solved.
const MOST_CANDIDATES: usize = 3;
/// How much denser than its piece a region must be to get a turn of its own.
const DENSITY_GAIN: f32 = 1.5;
/// A share of the moves that a hint would save.
const HINT_GAIN: f32 = 0.5;

/// What a piece has of one block, without holes.
#[derive(Clone)]
struct Part {
    points: Segment,
    /// The nodes of the bundles that it reaches, or [`NONE`].
    entry: u32,
    exit: u32,
    cost: f32,
    /// Its part of [`Assigner::uses`], without those on edges.
    uses: Range<u32>,
    has_def: bool,
    /// The units that are taken in all of it, at each end, up to its first use, and from its last.
    taken: u64,
    at_entry: u64,
    at_exit: u64,
    in_head: u64,
    in_tail: u64,
}

/// What keeps a value out of a register.
#[derive(Clone, Copy)]
struct Obstacle {
    plane: usize,
    units: u64,
    /// Whether only all the units together are in the way, as they stand for a choice of registers.
    is_choice: bool,
}

impl Obstacle {
    #[inline]
    fn blocks(self, taken: u64) -> bool {
        if self.is_choice { taken & self.units == self.units } else { taken & self.units != 0 }
    }
}

/// Shares of a block's cost.
#[derive(Clone, Copy)]
struct Prices {
    load: f32,
    store: f32,
    /// The cost of holding a register for one point.
    rent: f32,
}

#[derive(Default)]
pub struct Regions {
    /// Over the entry and exit of each block; empty until needed.
    bundles: Partition,
    /// For each bundle, the last piece that reached it, and its node there.
    nodes: Vec<(u32, u32)>,
    visit: u32,
    parts: Vec<Part>,
    /// For each node, the cost of the phi moves that it would have in memory.
    edge_costs: Vec<f32>,
    cut: Cut,
    chosen: Vec<bool>,
    components: Partition,
    /// Nodes that what remains of the piece must leave alone.
    is_closed: Vec<bool>,
    carved: Vec<(u32, Segment)>,
    remains: Vec<Segment>,
}

impl Regions {
    pub fn reset(&mut self) {
        self.nodes.clear();
    }

    fn find_bundles(&mut self, context: Context<'_>) {
        let count = context.function.blocks.len();
        self.bundles.reset(2 * count);
        refill(&mut self.nodes, 2 * count, (0, NONE));
        self.visit = 0;
        for block in 0..count as u32 {
            for edge in context.function.successors(block) {
                self.bundles.union(2 * block + 1, 2 * edge.to);
            }
        }
    }

    #[inline]
    fn node(&mut self, port: u32) -> u32 {
        let node = &mut self.nodes[self.bundles.find(port) as usize];
        if node.0 != self.visit {
            *node = (self.visit, self.edge_costs.len() as u32);
            self.edge_costs.push(0.0);
        }
        node.1
    }

    fn find_parts(&mut self, context: Context<'_>, segments: &[Segment], uses: &[Use], range: Range<u32>) {
        if self.nodes.is_empty() {
            self.find_bundles(context);
        }
        self.visit += 1;
        self.parts.clear();
        self.edge_costs.clear();
        let mut rest = uses[span(&range)].iter().zip(range).peekable();
        for &Segment { mut start, end } in segments {
            while rest.next_if(|(it, _)| it.point < start).is_some() {}
            let mut block = context.live.block_at(start);
            while start < end {
                let whole = context.live.block_points(block);
                let points = Segment { start, end: end.min(whole.end) };
                let entry = if start == whole.start { self.node(2 * block) } else { NONE };
                let exit = if points.end == whole.end { self.node(2 * block + 1) } else { NONE };
                let (mut inner, mut has_def) = (0..0, false);
                while let Some((it, position)) = rest.next_if(|(it, _)| it.is_before(points.end)) {
                    if !it.is_on_edge() {
                        inner = if inner.is_empty() { position } else { inner.start }..position + 1;
                        has_def |= it.is_def();
                    } else if let Some(cost) = self.edge_costs.get_mut(if it.is_def() { entry } else { exit } as usize)
                    {
                        *cost += it.cost;
                    }
                }
                let cost = cost(context.function, block);
                let [taken, at_entry, at_exit, in_head, in_tail] = [0; 5];
                let uses = inner;
                self.parts.push(Part {
                    points,
                    entry,
                    exit,
                    cost,
                    uses,
                    has_def,
                    taken,
                    at_entry,
                    at_exit,
                    in_head,
                    in_tail,
                });
                (start, block) = (points.end, block + 1);
            }
        }
    }

    fn survey(&mut self, taken: &Occupancy, plane: usize, uses: &[Use]) {
        for part in &mut self.parts {
            let Segment { start, end } = part.points;
            part.taken = taken.within(plane, start, end);
            if part.entry != NONE {
                part.at_entry = taken.at(plane, start) | taken.at(plane, start + 1);
            }
            if part.exit != NONE {
                part.at_exit = taken.at(plane, end - 2) | taken.at(plane, end - 1);
            }
            if let uses @ [first, ..] = &uses[span(&part.uses)] {
                part.in_head = if part.entry == NONE { 0 } else { taken.within(plane, start, first.end()) };
                part.in_tail = if part.exit == NONE { 0 } else { taken.within(plane, uses[uses.len() - 1].point, end) };
            }
        }
    }

    /// Chooses bundles, and returns what that saves beside having the value in memory between blocks.
    fn solve(&mut self, uses: &[Use], obstacle: Obstacle, prices: Prices) -> f32 {
        let cut = &mut self.cut;
        cut.reset(self.edge_costs.len());
        cut.gains.copy_from_slice(&self.edge_costs);
        for part in &self.parts {
            let (load, store) = (prices.load * part.cost, prices.store * part.cost);
            let uses = &uses[span(&part.uses)];
            let first_load = match uses {
                [first, ..] if first.is_def() => 0.0,
                [only] => only.cost,
                _ => load,
            };
            let (mut entry, mut exit);
            if obstacle.blocks(part.taken) {
                (entry, exit) = (-store, -load);
                if let Some(last) = uses.last() {
                    if !obstacle.blocks(part.in_head) {
                        entry += first_load;
                    }
                    if !obstacle.blocks(part.in_tail) {
                        exit = if last.is_def() { store } else { 0.0 };
                    }
                }
                if obstacle.blocks(part.at_entry) {
                    entry = -IMMENSE;
                }
                if obstacle.blocks(part.at_exit) {
                    exit = -IMMENSE;
                }
            } else if part.entry != NONE && part.exit != NONE {
                (entry, exit) = (0.0, 0.0);
                if uses.is_empty() {
                    cut.link(part.entry, part.exit, store, load);
                } else if part.has_def {
                    (entry, exit) = (first_load, store);
                } else {
                    entry = first_load;
                    cut.link(part.entry, part.exit, store, 0.0);
                }
            } else if uses.is_empty() {
                (entry, exit) = (-store, -load);
            } else {
                (entry, exit) = (first_load, if part.has_def { store } else { 0.0 });
            }
            // A constant is made anew wherever it is wanted, so its definition is a cost.
            if let [first, ..] = uses
                && first.cost < 0.0
                && uses.len() == 1
                && exit == 0.0
            {
                exit = first.cost;
            }
            let rent = prices.rent * (part.points.end - part.points.start) as f32 / 2.0;
            for (node, gain) in [(part.entry, entry), (part.exit, exit)] {
                if let Some(total) = cut.gains.get_mut(node as usize) {
                    *total += gain - rent;
                }
            }
        }
        cut.solve()
    }

    /// Divides the parts between the chosen bundles, by connected component, and the remains.
    fn carve(&mut self, taken: &Occupancy, uses: &[Use], obstacle: Obstacle) {
        let is_free = |start, end| start >= end || !obstacle.blocks(taken.within(obstacle.plane, start, end));
        let is_chosen = |node: u32| self.chosen.get(node as usize) == Some(&true);
        self.components.reset(self.chosen.len());
        refill(&mut self.is_closed, self.chosen.len(), false);
        self.carved.clear();
        for part in &mut self.parts {
            let Segment { start, end } = part.points;
            let uses = &uses[span(&part.uses)];
            if is_chosen(part.entry) && is_chosen(part.exit) && !obstacle.blocks(part.taken) {
                self.components.union(part.entry, part.exit);
                self.carved.push((part.entry, part.points));
                part.points.end = start;
                continue;
            }
            if is_chosen(part.entry) {
                let mut head = Segment { start, end: end.min(start + 2) };
                for it in uses {
                    if !is_free(head.end, it.end()) {
                        break;
                    }
                    head.end = head.end.max(it.end());
                }
                self.carved.push((part.entry, head));
                // Nothing can be loaded in the middle of a step, so the exit is in memory if that step is the last.
                let is_written = uses.iter().any(|it| it.point == head.end && it.kind == UseKind::Write);
                part.points.start = if is_written { head.end } else { head.end.next_multiple_of(2) };
                if part.exit != NONE && part.points.start == end {
                    self.is_closed[part.exit as usize] = true;
                }
            }
            if is_chosen(part.exit) {
                let mut tail = Segment { start: end - 2, end };
                for it in uses.iter().rev() {
                    if it.point < part.points.start || !is_free(it.point, tail.start) {
                        break;
                    }
                    tail.start = tail.start.min(it.point);
                }
                self.carved.push((part.exit, tail));
                part.points.end = tail.start;
            }
        }
        self.remains.clear();
        for part in &self.parts {
            let Segment { mut start, mut end } = part.points;
            if self.is_closed.get(part.entry as usize) == Some(&true) {
                start += 2;
            }
            if self.is_closed.get(part.exit as usize) == Some(&true) {
                end -= 1;
            }
            self.remains.push(Segment { start, end });
        }
        self.carved.iter_mut().for_each(|(node, _)| *node = self.components.find(*node));
        self.carved.sort_by_key(|&(component, _)| component);
    }

    /// A first guess at what each unit would lose to the blocks where it is taken.
    fn guess_losses(&self, units: u64) -> [f32; 64] {
        let hottest = self.parts.iter().filter(|part| !part.uses.is_empty()).map(|part| part.cost).fold(0.0, f32::max);
        let mut losses = [0.0; 64];
        let mut charge = |mut taken: u64, cost: f32| {
            while taken != 0 {
                losses[taken.trailing_zeros() as usize] += cost;
                taken &= taken - 1;
            }
        };
        for part in &self.parts {
            charge(part.taken & units, part.cost.min(hottest));
            if !part.uses.is_empty() {
                charge((part.in_head | part.in_tail) & units, part.cost);
            }
        }
        losses
    }
}

impl Assigner {
    pub(super) fn split_by_regions(&mut self, context: Context<'_>, webs: &Webs, index: u32, hints: &Hints) {
        let mut regions = std::mem::take(&mut self.regions);
        let piece = &self.pieces[index as usize];
        if context.optimize && piece.depth < LAST_DEPTH && self.work_left > 0 {
            regions.find_parts(context, self.segments_of(piece), &self.uses, piece.uses.clone());
            self.work_left -= 16 * regions.parts.len() as i64;
            if self.carve_for_register(context, webs, &mut regions, index, hints)
                || self.carve_dense_regions(context, webs, &mut regions, index)
            {
                self.regions = regions;
                return;
            }
        }
        self.regions = regions;
        self.split_into_blocks(context, webs, index);
    }

    /// Keeps the value in memory between blocks. It looks only at the uses, so it suits a piece of any length.
    fn split_into_blocks(&mut self, context: Context<'_>, webs: &Webs, index: u32) {
        let Piece { ref uses, ref segments, .. } = self.pieces[index as usize];
        let (Range { mut start, end }, mut segments) = (span(uses), span(segments));
        while start < end {
            let first = self.uses[start];
            let mut count = 1;
            segments.start += self.segments[segments.clone()].iter().take_while(|it| !first.is_before(it.end)).count();
            if let Some(segment) = self.segments[segments.clone()].first()
                && segment.start <= first.point
                && !first.is_on_edge()
            {
                let block = context.live.block_points(context.live.block_at(first.point));
                let limit = segment.end.min(block.end);
                count +=
                    self.uses[start + 1..end].iter().take_while(|it| it.is_before(limit) && !it.is_on_edge()).count();
                self.keep_together(context, webs, index, start as u32..(start + count) as u32);
            }
            start += count;
        }
    }

    /// Gives the piece the most profitable register wherever that is free and pays.
    fn carve_for_register(
        &mut self,
        context: Context<'_>,
        webs: &Webs,
        regions: &mut Regions,
        index: u32,
        hints: &Hints,
    ) -> bool {
        let piece = &self.pieces[index as usize];
        let (plane, choices) = choices_in_one_plane(context, piece);
        regions.survey(&self.taken, plane, &self.uses);
        let losses = regions.guess_losses(choices.iter().fold(0, |all, choice| all | choice.1));
        let bonus = |register| {
            let hinted = hints.iter().find(|hint| hint.0 == register).map_or(0.0, |hint| HINT_GAIN * hint.1);
            hinted - if context.registers.overlaps(&self.unsaved, register) { SAVE_COST } else { 0.0 }
        };
        let rank = |&(register, units): &(PhysReg, u64)| {
            (
                losses[units.trailing_zeros() as usize].max(losses[units.ilog2() as usize]) - bonus(register),
                register,
                units,
            )
        };
        let mut ranked: SmallVec<[_; 16]> = choices.iter().map(rank).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.dedup_by_key(|choice| choice.0);

        let is_remat = webs.webs[piece.web as usize].is_remat;
        let def_cost: f32 = regions.parts.iter().filter(|part| part.has_def).map(|part| part.cost).sum();
        let (mut best, mut best_profit) = (None, 0.0);
        for &(loss, register, units) in ranked.iter().take(MOST_CANDIDATES) {
            // Where stores are cheaper at the definitions, they cost the same whatever the choice.
            let store = if is_remat || def_cost <= loss + bonus(register) { 0.0 } else { 1.0 };
            let prices = Prices { load: if is_remat { REMAT_COST } else { 1.0 }, store, rent: 0.0 };
            let obstacle = Obstacle { plane, units, is_choice: false };
            let saving = regions.solve(&self.uses, obstacle, prices);
            if saving > 0.0 && saving + bonus(register) > best_profit {
                (best, best_profit) = (Some((register, obstacle)), saving + bonus(register));
                regions.chosen.clear();
                regions.chosen.extend_from_slice(regions.cut.chosen());
            }
        }
        let Some((register, obstacle)) = best else { return false };
        regions.carve(&self.taken, &self.uses, obstacle);
        for component in regions.carved.chunk_by(|a, b| a.0 == b.0) {
            if let Some(child) = self.push_child(context, webs, index, component.iter().map(|it| it.1)) {
                self.assign(context, child, register);
            }
        }
        self.queue_remains(context, webs, regions, index);
        true
    }

    /// Makes pieces of the regions that are much denser in uses than the whole, so that they can evict others.
    fn carve_dense_regions(&mut self, context: Context<'_>, webs: &Webs, regions: &mut Regions, index: u32) -> bool {
        let piece = &self.pieces[index as usize];
        let mut used = regions.parts.iter().filter(|part| !part.uses.is_empty());
        if piece.is_dense
            || !used.any(|part| context.loops.innermost(context.live.block_at(part.points.start)).is_some())
        {
            return false;
        }
        let (plane, choices) = choices_in_one_plane(context, piece);
        let obstacle = Obstacle { plane, units: choices.iter().fold(0, |all, choice| all | choice.1), is_choice: true };
        regions.survey(&context.live.fixed, plane, &self.uses);
        let (load, store) = if webs.webs[piece.web as usize].is_remat { (REMAT_COST, 0.0) } else { (1.0, 0.5) };
        if regions.solve(&self.uses, obstacle, Prices { load, store, rent: DENSITY_GAIN * piece.weight.max(0.0) })
            <= 0.0
        {
            return false;
        }
        regions.chosen.clear();
        regions.chosen.extend_from_slice(regions.cut.chosen());
        regions.carve(&context.live.fixed, &self.uses, obstacle);
        self.pieces[index as usize].is_dense = true;
        for component in regions.carved.chunk_by(|a, b| a.0 == b.0) {
            if let Some(child) = self.push_child(context, webs, index, component.iter().map(|it| it.1)) {
                self.enqueue(child);
            }
        }
        self.queue_remains(context, webs, regions, index);
        true
    }

    fn queue_remains(&mut self, context: Context<'_>, webs: &Webs, regions: &Regions, index: u32) {
        if let Some(child) = self.push_child(context, webs, index, regions.remains.iter().copied()) {
            self.split_by_regions_later(child);
        }
    }

    fn split_by_regions_later(&mut self, index: u32) {
        self.pieces[index as usize].has_waited = true;
        self.enqueue(index);
    }
}

/// The registers for a piece that lie in one plane, with their units there. Pieces spread over the planes.
fn choices_in_one_plane(context: Context<'_>, piece: &Piece) -> (usize, SmallVec<[(PhysReg, u64); 16]>) {
    let Context { target, registers, .. } = context;
    let all = target.class(piece.class).registers;
    let sample = all.get((piece.web as usize + 64 * usize::from(piece.depth)) % all.len().max(1));
    let plane = sample.map_or(0, |&register| usize::from(target.register(register).units[0] / 64));
    let choices =
        all.iter().map(|&register| (register, registers.units(register)[plane])).filter(|&(register, units)| {
            units.count_ones() as usize == target.register(register).units.len()
                && units & registers.reserved[plane] == 0
        });
    (plane, choices.collect())
}
