//! Selects the links of a chain of carries, so that one instruction gives both a link's value and its flags.

use super::Selector;
use crate::Result;
use crate::dag::links::{is_test, restored_test};
use crate::dag::{Dag, Ty, Value, op};
use crate::mir::VirtReg;
use crate::target::Properties;

/// How many tests may follow a link.
const MOST_TESTS: usize = 4;

/// An instruction that sets the flags from a carry which nothing else needs.
#[derive(Clone, Copy)]
pub(super) struct Restoring {
    pub carry: Value,
    first_operand: u32,
}

impl Selector {
    /// Selects a node for its flags. If it is the next that is needed, that gives its value too.
    pub(super) fn select_flags(&mut self, dag: &mut Dag, link: Value) -> Result<()> {
        let Some(position) = self.position_if_next(dag, link) else {
            return self.select_here(dag, link, VirtReg::NONE);
        };
        self.unvisited.end = position;
        let is_only_here = |&carry: &Value| {
            dag[carry].uses == 1
                && dag[carry].block == dag.block
                && self.states[carry.index()].register == VirtReg::NONE
        };
        let (carry, first) = (restored_test(dag, link).filter(is_only_here), self.group.len());
        self.select_here(dag, link, self.states[link.index()].register)?;
        if let (Some(carry), [only]) = (carry, &self.group[first..]) {
            self.restoring = Some(Restoring { carry, first_operand: only.first_operand });
        }
        Ok(())
    }

    fn position_if_next(&self, dag: &Dag, link: Value) -> Option<usize> {
        let is_idle = |value: Value| {
            matches!(dag.op(value), op::REMOVED | op::REPLACED)
                || is_test(dag.op(value)) && self.states[value.index()].register == VirtReg::NONE
        };
        let mut positions = self.unvisited.clone().rev().take(2 * MOST_TESTS);
        let next = (dag.ty(link) != Ty::FLAGS).then(|| positions.find(|&at| !is_idle(dag.order[at])))??;
        (dag.order[next] == link && dag[link].block == dag.block).then_some(next)
    }

    /// Drops the restoring instruction, if all that has been placed since leaves the flags alone. Says whether it did.
    pub(super) fn drop_restoring(&mut self, dag: &Dag, restoring: Restoring) -> bool {
        const HARMFUL: Properties = Properties::WRITES_FLAGS.union(Properties::CALL).union(Properties::SIDE_EFFECTS);
        let is_harmful = |opcode| dag.description.target.instruction(opcode).has(HARMFUL);
        let last = self.placed.iter().rposition(|&(block, inst)| block == dag.block && is_harmful(inst.opcode));
        let found = last.filter(|&at| self.placed[at].1.first_operand == restoring.first_operand);
        found.map(|at| self.placed.remove(at)).is_some()
    }
}
