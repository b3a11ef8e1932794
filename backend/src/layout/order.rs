//! Orders the blocks.
//!
//! A walk from the entry falls through to the likeliest successor. A block waits for its predecessors, which keeps
//! branches short, unless one edge brings it most of its executions. Where the walk can't fall through, it goes on in
//! the deepest open loop, and takes cold blocks last. Loops are then rotated to save their closing jump.

use super::Exit;
use crate::cfg::{Cfg, Loops};
use crate::mir::{Edge, Function};
use crate::target::{Features, Target};
use std::collections::BinaryHeap;

/// An edge is cold if it has less than this much of an even share.
const COLD_SHARE: f32 = 0.005;
/// However unlikely it is in one iteration, an exit that is taken this often is not cold.
const WARM_EXIT_FREQUENCY: f32 = 0.05;
/// An edge that brings this much of a block's executions need not wait for the others.
const DOMINANT_SHARE: f32 = 0.78;
/// What an unconditional jump costs, beside a conditional branch that is taken.
const JUMP_COST: f32 = 1.5;
/// Loops of more blocks are not rotated, which keeps deep nests linear.
const MOST_ROTATED: usize = 64;
const LEAST_ALIGNED_FREQUENCY: f32 = 2.0;

pub const UNPLACED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    is_warm: bool,
    /// The forward edges that it still waits for.
    waiting: u32,
    /// The frequency of its forward edges.
    inflow: f32,
}

#[derive(Default)]
pub struct Order {
    pub blocks: Vec<u32>,
    /// For each block, its place in `blocks`, or [`UNPLACED`] if it is unreachable.
    pub positions: Vec<u32>,
}

#[derive(Default)]
pub struct Orderer {
    order: Order,
    cfg: Cfg,
    loops: Loops,
    nodes: Vec<Node>,
    /// Whether it is warm, its level, when it became ready, and the block.
    ready: BinaryHeap<(bool, u32, u32, u32)>,
    has_top: Vec<bool>,
}

impl Orderer {
    pub fn run(&mut self, target: &Target, function: &mut Function, optimize: bool) -> &Order {
        let count = function.blocks.len() as u32;
        self.order.blocks.clear();
        self.order.positions.clear();
        if !optimize || count == 1 {
            self.order.blocks.extend(0..count);
            self.order.positions.extend(0..count);
            return &self.order;
        }
        self.order.positions.resize(count as usize, UNPLACED);
        function.compute_cfg(&mut self.cfg);
        self.loops.compute(&self.cfg);
        self.weigh(function);
        self.walk(target, function);
        if !function.features.has(Features::OPTIMIZE_FOR_SIZE) && !self.loops.loops().is_empty() {
            (0..self.loops.loops().len() as u32).for_each(|index| self.rotate(target, function, index));
            self.align(function);
        }
        &self.order
    }

    fn is_forward(&self, from: u32, to: u32) -> bool {
        self.cfg.rpo_index(from) < self.cfg.rpo_index(to)
    }

    fn leaves_loop(&self, from: u32, to: u32) -> bool {
        self.loops.innermost(from).is_some_and(|index| !self.loops.contains(index, to))
    }

    fn is_warm_edge(&self, function: &Function, from: u32, edge: Edge) -> bool {
        let block = &function.blocks[from as usize];
        self.nodes[from as usize].is_warm
            && (edge.probability * block.edges.len() as f32 >= COLD_SHARE
                || self.leaves_loop(from, edge.to) && block.frequency * edge.probability >= WARM_EXIT_FREQUENCY)
    }

    /// A warm block waits for its warm edges, and a cold one for all.
    fn weigh(&mut self, function: &Function) {
        self.nodes.clear();
        self.nodes.resize(function.blocks.len(), Node { is_warm: false, waiting: 0, inflow: 0.0 });
        self.nodes[0].is_warm = true;
        for &from in self.cfg.reverse_postorder() {
            for &edge in function.successors(from) {
                if self.is_forward(from, edge.to) {
                    let is_warm = self.is_warm_edge(function, from, edge);
                    let node = &mut self.nodes[edge.to as usize];
                    node.inflow += function.blocks[from as usize].frequency * edge.probability;
                    if is_warm && !node.is_warm {
                        (node.is_warm, node.waiting) = (true, 0);
                    }
                    node.waiting += u32::from(is_warm == node.is_warm);
                }
            }
        }
    }

    /// The depth of the loops that are open when the block comes.
    fn level(&self, block: u32) -> u32 {
        self.loops.depth(block) - u32::from(self.loops.is_header(block))
    }

    fn is_placed(&self, block: u32) -> bool {
        self.order.positions[block as usize] != UNPLACED
    }

    fn walk(&mut self, target: &Target, function: &Function) {
        self.ready.clear();
        let (mut next, mut time) = (Some(0), 0);
        while let Some(block) = next {
            self.order.positions[block as usize] = self.order.blocks.len() as u32;
            self.order.blocks.push(block);
            for &edge in function.successors(block).iter().rev() {
                let is_warm = self.nodes[edge.to as usize].is_warm;
                if self.is_forward(block, edge.to) && self.is_warm_edge(function, block, edge) == is_warm {
                    self.nodes[edge.to as usize].waiting -= 1;
                    if self.nodes[edge.to as usize].waiting == 0 {
                        time += 1;
                        self.ready.push((is_warm, self.level(edge.to), time, edge.to));
                    }
                }
            }
            while self.ready.peek().is_some_and(|&(.., block)| self.is_placed(block)) {
                self.ready.pop();
            }
            next = self.fall_through(target, function, block).or_else(|| self.ready.pop().map(|(.., block)| block));
        }
    }

    fn fall_through(&self, target: &Target, function: &Function, block: u32) -> Option<u32> {
        let (edges, frequency) = (function.successors(block), function.blocks[block as usize].frequency);
        let is_latch = edges.iter().any(|edge| !self.is_forward(block, edge.to));
        let saves_size = function.features.has(Features::OPTIMIZE_FOR_SIZE);
        let may_follow = |edge: &&Edge| {
            let node = self.nodes[edge.to as usize];
            let has_better = |&(is_warm, level, ..): &(bool, u32, u32, u32)| {
                is_warm && !node.is_warm
                    || is_warm == node.is_warm
                        && level > self.level(edge.to)
                        && !is_latch
                        && self.leaves_loop(block, edge.to)
            };
            self.is_forward(block, edge.to)
                && !self.is_placed(edge.to)
                && (node.waiting == 0 || !saves_size && frequency * edge.probability > DOMINANT_SHARE * node.inflow)
                && !self.ready.peek().is_some_and(has_better)
        };
        if Exit::of(target, function, block) == Exit::Indirect {
            return None;
        }
        let rank = |edge: &Edge| (edge.probability.to_bits(), !self.cfg.rpo_index(edge.to));
        edges.iter().filter(may_follow).max_by_key(|edge| rank(edge)).map(|edge| edge.to)
    }

    /// If a loop's run of blocks ends in a jump to its header, moves the end of the run to the top, so that a cheaper
    /// branch closes it. The best is its exit test, with the exit next.
    fn rotate(&mut self, target: &Target, function: &Function, index: u32) {
        let header = self.loops.loops()[index as usize].header;
        let first = self.order.positions[header as usize] as usize;
        let blocks = &self.order.blocks;
        let length =
            blocks[first..].iter().take(MOST_ROTATED + 1).take_while(|&&it| self.loops.contains(index, it)).count();
        let (run, after) = (&blocks[first..first + length], blocks.get(first + length).copied());
        let latch = run[length - 1];
        if first == 0 || length > MOST_ROTATED || Exit::of(target, function, latch) != Exit::Jump(header) {
            return;
        }
        // What a block's branches cost with `next` after it.
        let cost = |block: u32, next: Option<u32>| {
            let taken = function.successors(block).iter().filter(|edge| Some(edge.to) != next).map(|it| it.probability);
            let share = match (Exit::of(target, function, block), taken.clone().count()) {
                (Exit::Jump(_), 1) => JUMP_COST,
                (Exit::Conditional, 1) => taken.sum(),
                (Exit::Conditional, 2) => 1.0 + (JUMP_COST - 1.0) * taken.fold(1.0, f32::min),
                _ => 0.0,
            };
            share * function.blocks[block as usize].frequency
        };
        let before = blocks[first - 1];
        let may_enter = Exit::of(target, function, before) != Exit::Indirect;
        let entry_cost = if may_enter { cost(before, None) - cost(before, Some(header)) } else { 0.0 };
        let (mut best, mut best_gain) = (0, 0.0);
        for (top, pair) in (1..).zip(run.windows(2)) {
            let gain = cost(latch, after) - entry_cost + cost(pair[0], Some(pair[1])) - cost(pair[0], after);
            if gain > best_gain {
                (best, best_gain) = (top, gain);
            }
        }
        self.order.blocks[first..first + length].rotate_left(best);
        for position in first..first + length {
            self.order.positions[self.order.blocks[position] as usize] = position as u32;
        }
    }

    /// Marks the topmost block of each hot loop.
    fn align(&mut self, function: &mut Function) {
        self.has_top.clear();
        self.has_top.resize(self.loops.loops().len(), false);
        for &block in &self.order.blocks {
            if let Some(index) = self.loops.innermost(block)
                && !std::mem::replace(&mut self.has_top[index as usize], true)
            {
                let info = &mut function.blocks[block as usize];
                info.is_aligned = self.nodes[block as usize].is_warm && info.frequency >= LEAST_ALIGNED_FREQUENCY;
            }
        }
    }
}
