//! The DAG's blocks, edges and phis. Blocks are numbered as they are started, so edges name labels until the end.

use super::Lowering;
use crate::Result;
use crate::dag::{Parts, Value};
use crate::ir::{self, Incoming, List, Type};
use crate::mir;

/// An IR block, or a further block that the builder needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Label(u32);

impl From<ir::Block> for Label {
    fn from(block: ir::Block) -> Self {
        Self(block.as_u32())
    }
}

const UNREACHED: u32 = u32::MAX;
const REACHED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
pub struct BlockInfo {
    origin: ir::Block,
    /// Whether the probabilities of its edges come from the IR's branch weights.
    pub has_weights: bool,
    pub is_cold: bool,
}

#[derive(Default)]
pub struct Blocks {
    /// By label.
    numbers: Vec<u32>,
    pub infos: Vec<BlockInfo>,
    /// Each phi, the IR's entries for it, and which leaf of those it takes if they are aggregates.
    phis: Vec<(Value, List<Incoming>, Option<u32>)>,
    inputs: Vec<Value>,
}

impl Blocks {
    pub fn reset(&mut self, ir_blocks: usize) {
        self.numbers.clear();
        self.numbers.resize(ir_blocks, UNREACHED);
        self.infos.clear();
        self.phis.clear();
    }
}

impl Lowering<'_> {
    pub(super) fn new_label(&mut self) -> Label {
        self.state.blocks.numbers.push(UNREACHED);
        Label(self.state.blocks.numbers.len() as u32 - 1)
    }

    pub(super) fn is_reached(&self, label: Label) -> bool {
        self.state.blocks.numbers[label.0 as usize] != UNREACHED
    }

    pub(super) fn block_info(&mut self) -> &mut BlockInfo {
        &mut self.state.blocks.infos[self.dag.block as usize]
    }

    fn end_block(&mut self) {
        let dag = &mut *self.dag;
        dag.order.append(&mut dag.pending);
        dag.order_ends.push(dag.order.len() as u32);
    }

    pub(super) fn start_block(&mut self, label: Label) {
        let number = self.dag.function.blocks.len() as u32;
        if number != 0 {
            self.end_block();
        }
        let edges = self.dag.function.edges.len() as u32;
        self.dag.function.blocks.push(mir::Block { edges: edges..edges, ..mir::Block::default() });
        self.dag.block = number;
        self.state.blocks.numbers[label.0 as usize] = number;
        self.state.blocks.infos.push(BlockInfo { origin: self.block, has_weights: false, is_cold: false });
    }

    /// Adds an edge from the current block, which must have none to `to` yet. Weights are scaled later.
    pub(super) fn add_edge(&mut self, to: Label, weight: f32) {
        let number = &mut self.state.blocks.numbers[to.0 as usize];
        *number = REACHED.min(*number);
        self.dag.function.edges.push(mir::Edge { to: to.0, probability: weight });
        let block = &mut self.dag.function.blocks[self.dag.block as usize];
        (block.edges.end, block.jump_source) = (block.edges.end + 1, self.dag.source);
    }

    pub(super) fn phi(&mut self, ty: Type, incoming: List<Incoming>) -> Result<Value> {
        let phis: Parts = self.leaf_types(ty)?.into_iter().map(|leaf| self.dag.phi(leaf)).collect();
        let entries = phis.iter().zip(0..).map(|(&phi, leaf)| (phi, incoming, ty.is_aggregate().then_some(leaf)));
        self.state.blocks.phis.extend(entries);
        Ok(self.gather(ty, &phis))
    }

    /// The value that a phi of block `to` takes from the block in hand.
    pub(super) fn incoming(&self, to: ir::Block, phi: &ir::Inst) -> Option<ir::Value> {
        let ir::InstKind::Phi { incoming } = phi.kind else { return None };
        Some(self.body[incoming][self.body.cfg().predecessor_index(self.block.as_u32(), to.as_u32())?].value)
    }

    /// Builds the constants that phis take from the block in hand, since some need nodes in it.
    pub(super) fn prepare_phi_inputs(&mut self) -> Result<()> {
        for &successor in self.body.cfg().successors(self.block.as_u32()) {
            let successor = ir::Block::from_u32(successor);
            for phi in self.body.phis(successor) {
                let constant = self.incoming(successor, phi).filter(|&input| self.body.constant(input).is_some());
                constant.map(|input| self.value(input)).transpose()?;
            }
        }
        Ok(())
    }

    pub(super) fn finish_blocks(&mut self) -> Result<()> {
        self.end_block();
        let (dag, body) = (&mut *self.dag, self.body);
        let Blocks { numbers, infos, phis, inputs } = &mut self.state.blocks;
        dag.function.edges.iter_mut().for_each(|edge| edge.to = numbers[edge.to as usize]);
        dag.function.compute_cfg(&mut dag.cfg);
        dag.loops.compute(&dag.cfg);
        for &(phi, incoming, leaf) in phis.iter() {
            let (block, entries) = (dag[phi].block, &body[incoming]);
            inputs.clear();
            inputs.extend(dag.cfg.predecessors(block).iter().filter_map(|&from| {
                let [from, to] = [from, block].map(|block| infos[block as usize].origin.as_u32());
                let input = self.state.values[entries[body.cfg().predecessor_index(from, to)?].value.index()];
                Some(leaf.map_or(input, |leaf| self.state.leaves[(input.0 + leaf) as usize]))
            }));
            dag.set_inputs(phi, inputs);
        }
        Ok(())
    }
}
