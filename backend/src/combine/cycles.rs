//! Names rules that undo each other. Only a debug build looks; a release build just stops rewriting.

use crate::dag::{Dag, Value};
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

const DEPTH: u32 = 3;
/// Fewer may be a node that is built several times over.
const ROUNDS: usize = 4;

/// The rules that were applied on behalf of one node of the input, each with the form of what it was applied to.
#[derive(Default)]
pub(super) struct Trail(Vec<(u64, &'static str)>);

impl Trail {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn note(&mut self, dag: &Dag, root: Value, rule: &'static str) {
        self.0.push((form(dag, root, DEPTH), rule));
    }

    /// The rules of the last round, if the same form has kept coming back.
    pub fn cycle(&self) -> Option<Vec<&'static str>> {
        self.0.iter().rev().find_map(|step| {
            let visits: Vec<_> = (0..self.0.len()).filter(|&at| self.0[at] == *step).collect();
            let round = (visits.len() >= ROUNDS).then(|| visits[visits.len() - 2]..visits[visits.len() - 1])?;
            Some(self.0[round].iter().map(|&(_, rule)| rule).collect())
        })
    }
}

fn form(dag: &Dag, value: Value, depth: u32) -> u64 {
    let (value, hasher) = (dag.resolve(value), FixedState::default());
    let node = &dag[value];
    if depth == 0 || node.operands().is_empty() {
        return value.index() as u64;
    }
    let head = hasher.hash_one((node.op, node.ty, node.inner));
    node.operands().iter().fold(head, |all, &operand| hasher.hash_one((all, form(dag, operand, depth - 1))))
}
