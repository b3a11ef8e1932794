//! Register allocation, for every target. `docs/register-allocation.md` says how it works and why.

mod assign;
mod check;
mod coalesce;
mod cut;
mod evict;
mod liveness;
mod moves;
mod occupancy;
mod places;
mod region;
mod registers;
mod rewrite;
mod spill;
#[cfg(test)]
mod tests;
mod webs;

use crate::Result;
use crate::cfg::{Cfg, Loops};
use crate::mir::{Edge, Function};
use crate::target::{Features, Target};
use liveness::{Liveness, value_of};
use registers::Registers;
use std::ops::Range;

const NONE: u32 = u32::MAX;

/// Holds the buffers that are reused from function to function.
#[derive(Default)]
pub struct Allocator {
    registers: Registers,
    live: Liveness,
    coalescer: coalesce::Coalescer,
    webs: webs::Webs,
    assigner: assign::Assigner,
    places: places::Places,
    rewriter: rewrite::Rewriter,
}

impl Allocator {
    /// Gives every register operand of `function` a register, and takes it out of SSA form.
    ///
    /// `cfg` and `loops` describe its blocks, and phi inputs are in the order of the predecessors. Blocks for edges
    /// that need moves are appended. With `check`, the result is proved against the input.
    pub fn run(
        &mut self,
        target: &'static Target,
        function: &mut Function,
        cfg: &Cfg,
        loops: &Loops,
        optimize: bool,
        check: bool,
    ) -> Result<()> {
        let input = check.then(|| check::copy_input(function));
        self.registers.prepare(target, function);
        self.live.compute(target, &self.registers, function, cfg);
        if optimize {
            self.coalescer.commute(function, &mut self.live, cfg);
        }
        let (registers, live) = (&self.registers, &self.live);
        let context = Context { target, registers, function, cfg, loops, live, optimize };
        self.coalescer.run(context);
        self.webs.build(context, &mut self.coalescer);
        self.assigner.run(context, &mut self.webs)?;
        self.places.compute(context, &self.webs, &self.assigner);
        let allocation =
            rewrite::Allocation { target, registers, cfg, live, assigner: &self.assigner, places: &self.places };
        self.rewriter.run(allocation, function)?;
        if let Some(input) = input {
            check::check(target, &input, function, cfg)?;
        }
        Ok(())
    }
}

/// What the phases between liveness and rewriting read.
#[derive(Clone, Copy)]
struct Context<'a> {
    target: &'static Target,
    registers: &'a Registers,
    function: &'a Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    live: &'a Liveness,
    optimize: bool,
}

impl<'a> Context<'a> {
    #[inline]
    fn phi_inputs(self, from: u32, to: u32) -> impl Iterator<Item = (usize, usize)> + 'a {
        phi_inputs(self.function, self.live, self.cfg, from, to)
    }
}

/// Each phi of block `to`, with the value that it takes from block `from`.
#[inline]
fn phi_inputs<'a>(
    function: &'a Function,
    live: &Liveness,
    cfg: &Cfg,
    from: u32,
    to: u32,
) -> impl Iterator<Item = (usize, usize)> + use<'a> {
    let phis = live.phis(function, to);
    let position = if phis.is_empty() { 0 } else { cfg.predecessor_index(from, to).unwrap_or(0) };
    phis.iter().map(move |&phi| {
        let operands = function.operands_of(phi);
        (value_of(operands[0]), value_of(operands[position + 1]))
    })
}

/// The cost of one more instruction in a block: its frequency, and a little for its size.
#[inline]
fn cost(function: &Function, block: u32) -> f32 {
    size_cost(function) + function.blocks[block as usize].frequency.min(1e15)
}

#[inline]
fn size_cost(function: &Function) -> f32 {
    if function.features.has(Features::OPTIMIZE_FOR_SIZE) { 16.0 } else { 1.0 / 32.0 }
}

/// The cost of a move on an edge, with the jump that a critical edge may need.
fn edge_cost(context: Context<'_>, from: u32, edge: Edge) -> f32 {
    let cost = size_cost(context.function) + cost(context.function, from) * edge.probability;
    let is_critical = context.function.successors(from).len() > 1 && context.cfg.predecessors(edge.to).len() > 1;
    if is_critical { 2.0 * cost } else { cost }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

#[inline]
fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// Disjoint sets of numbers. The root of a set is its smallest member.
#[derive(Default)]
struct Partition(Vec<u32>);

impl Partition {
    fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    #[inline]
    fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize];
            if parent == member {
                return member;
            }
            self.0[member as usize] = self.0[parent as usize];
            member = self.0[member as usize];
        }
    }

    fn union(&mut self, a: u32, b: u32) -> u32 {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a.min(b)
    }
}
