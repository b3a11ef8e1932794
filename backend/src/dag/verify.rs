//! Checks the DAG's invariants. A failure is a fault in dagsel or in a description's rules, never in the input.

use super::{Dag, Value, op};
use crate::{Error, Result};

impl Dag {
    /// Use counts must be current.
    pub fn verify(&self) -> Result<()> {
        let mut positions = vec![usize::MAX; self.nodes.len()];
        for (position, value) in self.order.iter().enumerate() {
            positions[value.index()] = position;
        }
        for block in 0..self.block_count() {
            for &value in self.order[self.order_range(block)].iter().filter(|&&value| !self.is_dead(value)) {
                if let Some(problem) = self.problem(value, block, &positions) {
                    let message = format!("invalid DAG: n{}, {}, {problem}", value.0, self.describe(&self[value]));
                    return Err(Error::at(self[value].source, message));
                }
            }
        }
        Ok(())
    }

    fn problem(&self, value: Value, block: u32, positions: &[usize]) -> Option<&'static str> {
        let node = &self[value];
        let reaches = |operand: Value, user: u32, before: usize| {
            let operand = self.resolve(operand);
            self.is_floating(operand)
                || positions[operand.index()] < before && self.cfg.dominates(self[operand].block, user)
        };
        let (list, predecessors) = (self.list(value), self.cfg.predecessors(block));
        let is_reached = if node.op == op::PHI {
            list.len() == predecessors.len()
                && list.iter().zip(predecessors).all(|(&input, &from)| reaches(input, from, usize::MAX))
        } else {
            node.operands().iter().chain(list).all(|&operand| reaches(operand, block, positions[value.index()]))
        };
        let alike: &[Value] = match node.op {
            op::PHI => list,
            op::SELECT => &node.words[1..],
            _ if self.info(node.op).swapped.is_some() => node.operands(),
            _ => &[],
        };
        if node.block != block {
            Some("is in the order of another block")
        } else if !is_reached {
            Some("has an operand that does not dominate it")
        } else if alike.iter().any(|&operand| self.ty(operand) != self.key_type(value)) {
            Some("has an operand of the wrong type")
        } else if self.is_legalized && !self.is_legal(node) {
            Some("is not legal")
        } else {
            None
        }
    }
}
