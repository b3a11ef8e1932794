//! Says where each value is at each point, gives out spill slots, and places the loads and stores within blocks.
//!
//! A value never changes, so it needs storing only once on any path. Each is stored either where it is defined or
//! where it leaves a register, whichever is cheaper; a phi is stored for free if all its inputs have been.

use super::assign::Assigner;
use super::cut::{Cut, IMMENSE};
use super::liveness::{Origin, Segment, value_of};
use super::webs::Webs;
use super::{Context, NONE, cost, refill, span};
use crate::target::{ClassId, PhysReg};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A value goes to a register, or with [`PhysReg::NONE`] to its slot, in the gap before a step.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub step: u32,
    pub value: u32,
    pub to: PhysReg,
}

#[derive(Clone, Copy)]
pub struct Home {
    /// Where the value always is, or [`PhysReg::NONE`].
    pub register: PhysReg,
    pub class: ClassId,
    /// For a phi in a register: whether its inputs from other webs are also stored to its slot.
    pub is_stored_on_edges: bool,
    pub web: u32,
}

#[derive(Clone)]
struct Layout {
    stays: Range<u32>,
    slot: u32,
}

/// A web is in a register for some points.
#[derive(Clone, Copy)]
struct Stay {
    web: u32,
    points: Segment,
    register: PhysReg,
}

/// A place where a value must be in its slot.
#[derive(Clone, Copy)]
struct Demand {
    value: u32,
    dominator_order: u32,
    point: u32,
    /// Whether it leaves a register here, and is not known to be in memory.
    is_store: bool,
}

#[derive(Default)]
pub struct Places {
    /// For each value.
    pub homes: Vec<Home>,
    /// In order.
    pub transfers: Vec<Transfer>,
    /// The sizes of the slots, which follow the frame's other objects.
    pub slot_bytes: Vec<u8>,
    layouts: Vec<Layout>,
    stays: Vec<Stay>,
    demands: Vec<Demand>,
    /// The values that may need stores, and for each value its position there.
    members: Vec<u32>,
    positions: Vec<u32>,
    /// The webs that need slots, each with its first and last point.
    tenants: Vec<(Segment, u32)>,
    cut: Cut,
}

impl Places {
    pub fn compute(&mut self, context: Context<'_>, webs: &Webs, assigner: &Assigner) {
        self.homes.clear();
        self.homes.extend(webs.of_value.iter().map(|&web| Home {
            register: assigner.pieces[web as usize].register,
            class: webs.webs[web as usize].class,
            is_stored_on_edges: false,
            web,
        }));
        refill(&mut self.layouts, webs.webs.len(), Layout { stays: 0..0, slot: NONE });
        self.stays.clear();
        for piece in &assigner.pieces[webs.webs.len()..] {
            if piece.register != PhysReg::NONE && !piece.is_temporary() {
                let stay = |&points| Stay { web: piece.web, points, register: piece.register };
                self.stays.extend(assigner.segments_of(piece).iter().map(stay));
            }
        }
        self.stays.sort_by_key(|stay| u64::from(stay.web) << 32 | u64::from(stay.points.start));
        let mut start = 0;
        for stays in self.stays.chunk_by(|a, b| a.web == b.web) {
            self.layouts[stays[0].web as usize].stays = start..start + stays.len() as u32;
            start += stays.len() as u32;
        }

        self.transfers.clear();
        self.demands.clear();
        self.members.clear();
        self.tenants.clear();
        self.positions.resize(self.homes.len(), NONE);
        for (web, piece) in assigner.pieces[..webs.webs.len()].iter().enumerate() {
            if piece.register == PhysReg::NONE && piece.length != 0 {
                self.find_transfers(context, webs, web, piece.length);
            }
        }
        self.place_stores(context);
        self.transfers.sort_by_key(|transfer| transfer.step);
        self.share_slots(context, webs);
    }

    /// The register of a value at a point where it is live; [`PhysReg::NONE`] if it is in memory.
    #[inline]
    pub fn register(&self, value: usize, point: u32) -> PhysReg {
        let home = &self.homes[value];
        if home.register != PhysReg::NONE {
            return home.register;
        }
        let stays = &self.stays[span(&self.layouts[home.web as usize].stays)];
        match stays.get(stays.partition_point(|stay| stay.points.end <= point)) {
            Some(stay) if stay.points.start <= point => stay.register,
            _ => PhysReg::NONE,
        }
    }

    pub fn slot(&self, value: usize) -> u32 {
        self.layouts[self.homes[value].web as usize].slot
    }

    fn find_transfers(&mut self, context: Context<'_>, webs: &Webs, web: usize, length: u32) {
        let live = context.live;
        let segments = &webs.segments[span(&webs.webs[web].segments)];
        let mut stays = &self.stays[span(&self.layouts[web].stays)];
        let time_in_registers: u32 = stays.iter().map(|stay| stay.points.end - stay.points.start).sum();
        let needs_slot = !webs.webs[web].is_remat && time_in_registers < length;
        if needs_slot {
            let points = Segment { start: segments[0].0.start, end: segments[segments.len() - 1].0.end };
            self.tenants.push((points, web as u32));
        }
        if stays.is_empty() {
            return;
        }
        for &(Segment { start, end }, value) in segments {
            let info = &live.values[value as usize];
            if needs_slot && start == info.home.start {
                self.positions[value as usize] = self.members.len() as u32;
                self.members.push(value);
            }
            // The rewriter moves a value from its defining operand to its place at the next step.
            let settled = start.max(2 * info.step + if info.origin == Origin::Phi { 0 } else { 2 });
            let is_move = |point: u32| {
                settled < point && point < end && live.block_starts[live.block_at(point) as usize] != point
            };
            let mut demand = |point: u32, is_store| {
                if needs_slot {
                    let dominator_order = context.cfg.dominator_preorder(live.block_at(point));
                    self.demands.push(Demand { value, dominator_order, point, is_store });
                }
            };
            stays = &stays[stays.iter().take_while(|stay| stay.points.end <= start).count()..];
            for (index, stay) in stays.iter().enumerate().take_while(|(_, stay)| stay.points.start < end) {
                let Segment { start: arrival, end: departure } = stay.points;
                if is_move(arrival) {
                    self.transfers.push(Transfer { step: arrival / 2, value, to: stay.register });
                    if index == 0 || stays[index - 1].points.end != arrival {
                        demand(arrival, false);
                    }
                }
                if is_move(departure) && stays.get(index + 1).is_none_or(|next| next.points.start != departure) {
                    demand(departure, true);
                }
            }
        }
    }

    /// Decides which values are stored at birth. Node `2n` says that of the nth member, and node `2n + 1` says that
    /// all inputs of that phi are.
    fn place_stores(&mut self, context: Context<'_>) {
        let Context { function, live, cfg, .. } = context;
        if self.members.is_empty() {
            return;
        }
        self.demands.sort_unstable_by_key(|it| (it.value, it.dominator_order, it.point));
        self.demands.dedup_by(|later, first| {
            later.value == first.value && cfg.dominates(live.block_at(first.point), live.block_at(later.point))
        });
        self.demands.retain(|demand| demand.is_store);

        self.cut.reset(2 * self.members.len());
        for demand in &self.demands {
            let gain = cost(function, live.block_at(demand.point));
            self.cut.gains[2 * self.positions[demand.value as usize] as usize] += gain;
        }
        for (node, &value) in (0..).step_by(2).zip(&self.members) {
            let info = &live.values[value as usize];
            let block = live.steps[info.step as usize].block;
            // Of two equal choices, the one store at birth is the smaller.
            let price = 0.999 * cost(function, block);
            if self.is_born_in_memory(context, value) {
                self.cut.gains[node as usize] = IMMENSE;
            } else if info.origin == Origin::Phi {
                self.cut.link(node, node + 1, price, 0.0);
            } else {
                self.cut.gains[node as usize] -= price;
            }
        }
        for block in 0..function.blocks.len() as u32 {
            for &phi in live.phis(function, block) {
                let operands = function.operands_of(phi);
                let phi = value_of(operands[0]);
                let Some(node) = self.node(phi) else { continue };
                for (&input, &from) in operands[1..].iter().zip(cfg.predecessors(block)) {
                    let input = value_of(input);
                    if self.homes[input].web == self.homes[phi].web {
                        self.cut.link(node + 1, 2 * self.positions[input], IMMENSE, 0.0);
                    } else if live.values[input].origin != Origin::Undefined {
                        self.cut.gains[node as usize + 1] -= 1.25 * cost(function, from);
                    }
                }
            }
        }
        self.cut.solve();

        let chosen = self.cut.chosen();
        for (pair, &value) in chosen.chunks(2).zip(&self.members) {
            if pair[0] && !self.is_born_in_memory(context, value) {
                if pair[1] {
                    self.homes[value as usize].is_stored_on_edges = true;
                } else {
                    self.transfers.push(Transfer {
                        step: live.values[value as usize].step + 1,
                        value,
                        to: PhysReg::NONE,
                    });
                }
            }
        }
        let unmet = self.demands.iter().filter(|demand| !chosen[2 * self.positions[demand.value as usize] as usize]);
        self.transfers.extend(unmet.map(|it| Transfer { step: it.point / 2, value: it.value, to: PhysReg::NONE }));
    }

    fn node(&self, value: usize) -> Option<u32> {
        let position = self.positions[value];
        (self.members.get(position as usize) == Some(&(value as u32))).then(|| 2 * position)
    }

    fn is_born_in_memory(&self, context: Context<'_>, value: u32) -> bool {
        let info = &context.live.values[value as usize];
        let point = 2 * info.step + if info.origin == Origin::Phi { 0 } else { 2 };
        self.register(value as usize, point) == PhysReg::NONE
    }

    /// Webs of one size share a slot if one ends before the other starts.
    fn share_slots(&mut self, context: Context<'_>, webs: &Webs) {
        self.slot_bytes.clear();
        let bytes_of = |web: u32| context.target.class(webs.webs[web as usize].class).bytes;
        self.tenants.sort_unstable_by_key(|&(points, web)| (bytes_of(web), points.start, web));
        let frame = &context.function.frame;
        for tenants in self.tenants.chunk_by(|a, b| bytes_of(a.1) == bytes_of(b.1)) {
            let mut ends = BinaryHeap::<Reverse<(u32, u32)>>::new();
            for &(points, web) in tenants {
                let vacant = ends.peek().filter(|it| it.0.0 <= points.start && !frame.calls_returns_twice).is_some();
                let slot = if vacant { ends.pop() } else { None }.map(|it| it.0.1).unwrap_or_else(|| {
                    self.slot_bytes.push(bytes_of(web));
                    (frame.objects.len() + self.slot_bytes.len() - 1) as u32
                });
                self.layouts[web as usize].slot = slot;
                ends.push(Reverse((points.end, slot)));
            }
        }
    }
}
