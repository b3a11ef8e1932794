//! Estimates how often each edge is taken and each block runs (after Wu and Larus).

use super::blocks::Blocks;
use crate::dag::Dag;

/// What the guessed weight of an edge is multiplied by.
const LEAVES_LOOP: f32 = 1.0 / 31.0;
const LEADS_TO_COLD: f32 = 1.0 / 2048.0;
/// Each level of loops costs a pass over the function, so deeper loops are taken to run once.
const MOST_LEVELS: u32 = 6;
const MOST_ROUNDS: f32 = 256.0;

#[derive(Default)]
pub struct Estimator {
    is_cold: Vec<bool>,
    /// For a loop's header: how often it runs each time the loop is entered.
    rounds: Vec<f32>,
    arriving: Vec<f32>,
    returning: Vec<f32>,
}

impl Estimator {
    pub fn run(&mut self, dag: &mut Dag, blocks: &Blocks) {
        let count = dag.function.blocks.len();
        self.weigh_edges(dag, blocks);
        self.rounds.clear();
        self.rounds.resize(count, 1.0);
        let deepest = dag.loops.loops().iter().map(|each| each.depth).max().unwrap_or(0);
        for level in (0..=deepest.min(if dag.optimize { MOST_LEVELS } else { 1 })).rev() {
            self.propagate(dag, level);
        }
    }

    fn weigh_edges(&mut self, dag: &mut Dag, blocks: &Blocks) {
        let function = &mut dag.function;
        self.is_cold.clear();
        self.is_cold.resize(function.blocks.len(), false);
        for (block, info) in blocks.infos.iter().enumerate().rev() {
            let range = &function.blocks[block].edges;
            let edges = &mut function.edges[range.start as usize..range.end as usize];
            let is_cold = |to: u32| self.is_cold[to as usize];
            for edge in edges.iter_mut().filter(|_| !info.has_weights) {
                let leaves = dag.loops.innermost(block as u32).is_some_and(|index| !dag.loops.contains(index, edge.to));
                edge.probability *= if is_cold(edge.to) {
                    LEADS_TO_COLD
                } else if leaves {
                    LEAVES_LOOP
                } else {
                    1.0
                };
            }
            let least = edges.iter().map(|edge| edge.probability).sum::<f32>().max(1e-3) * 1e-6;
            let total: f32 = edges.iter().map(|edge| edge.probability.max(least)).sum();
            edges.iter_mut().for_each(|edge| edge.probability = edge.probability.max(least) / total);
            self.is_cold[block] = info.is_cold || !edges.is_empty() && edges.iter().all(|edge| is_cold(edge.to));
        }
    }

    /// Sends one execution through each loop of this depth, or through the function for 0. Inner loops are known.
    fn propagate(&mut self, dag: &mut Dag, level: u32) {
        let (function, loops) = (&mut dag.function, &dag.loops);
        for sums in [&mut self.arriving, &mut self.returning] {
            sums.clear();
            sums.resize(function.blocks.len(), 0.0);
        }
        for block in (0..function.blocks.len() as u32).filter(|&block| loops.depth(block) >= level) {
            let is_start = if level == 0 { block == 0 } else { loops.is_header(block) && loops.depth(block) == level };
            let frequency = if is_start { 1.0 } else { self.arriving[block as usize] * self.rounds[block as usize] };
            function.blocks[block as usize].frequency = frequency.clamp(1e-9, 1e12);
            for edge in function.successors(block) {
                let sums = if edge.to > block { &mut self.arriving } else { &mut self.returning };
                sums[edge.to as usize] += frequency * edge.probability;
            }
        }
        for header in loops.loops().iter().filter(|each| each.depth == level).map(|each| each.header as usize) {
            self.rounds[header] = 1.0 / (1.0 - self.returning[header]).max(1.0 / MOST_ROUNDS);
        }
    }
}
