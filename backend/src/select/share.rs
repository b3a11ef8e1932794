//! Lets neighbouring users of a constant or an address share the instructions that make it.
//!
//! Users are met last to first. So each makes the value anew, in the same register, and the later making is dropped.

use super::Selector;
use crate::Result;
use crate::dag::{Dag, Value};
use crate::mir::{Inst, VirtReg};
use std::ops::Range;

/// How many instructions of the DAG may lie between two users.
const REACH: u32 = 24;

#[derive(Clone)]
struct Making {
    register: VirtReg,
    block: u32,
    time: u32,
    /// The operands of its instructions, by which they are found.
    operands: Range<u32>,
}

#[derive(Default)]
pub struct Shared {
    /// By node: one more than its place in `makings`.
    latest: Vec<u32>,
    makings: Vec<Making>,
    /// Counts the nodes that are selected. A call counts for the whole reach.
    time: u32,
    is_making: bool,
    is_dropped: Vec<bool>,
}

impl Shared {
    pub fn reset(&mut self, nodes: usize) {
        self.latest.clear();
        self.latest.resize(nodes, 0);
        self.makings.clear();
        self.is_dropped.clear();
        (self.time, self.is_making) = (0, false);
    }

    #[inline]
    pub fn pass(&mut self, is_call: bool) {
        self.time += if is_call { REACH + 1 } else { 1 };
    }

    #[inline]
    pub fn is_dropped(&self, inst: Inst) -> bool {
        self.is_dropped.get(inst.first_operand as usize) == Some(&true) && inst.operand_count != 0
    }
}

impl Selector {
    /// Makes a floating node for an instruction in the current block.
    pub(super) fn make_shared(&mut self, dag: &mut Dag, value: Value) -> Result<VirtReg> {
        let shared = &mut self.shared;
        let is_argument = self.root.is_none_or(|root| dag[root].has_list);
        if !dag.optimize || is_argument || shared.is_making || value.index() >= shared.latest.len() {
            return self.make_here(dag, value);
        }
        let is_near = |later: &&Making| {
            shared.time - later.time <= REACH
                && dag.cfg.dominates(dag.block, later.block)
                && dag.loops.innermost(dag.block) == dag.loops.innermost(later.block)
        };
        let later =
            shared.makings.get((shared.latest[value.index()] as usize).wrapping_sub(1)).filter(is_near).cloned();
        let register = match later {
            Some(later) if later.time == shared.time => return Ok(later.register),
            Some(Making { register, operands, .. }) => {
                shared.is_dropped.resize(dag.function.operands.len(), false);
                shared.is_dropped[operands.start as usize..operands.end as usize].fill(true);
                register
            }
            None => dag.function.new_register(dag.legality.class(dag.ty(value))),
        };
        let start = dag.function.operands.len() as u32;
        shared.is_making = true;
        self.make_floating(dag, value, register)?;
        let (shared, operands) = (&mut self.shared, start..dag.function.operands.len() as u32);
        shared.is_making = false;
        shared.makings.push(Making { register, block: dag.block, time: shared.time, operands });
        shared.latest[value.index()] = shared.makings.len() as u32;
        Ok(register)
    }
}
