//! Simplifies the DAG by the `Combine` rules, and merges each pure node with an equal one that dominates it.
//!
//! Nodes are visited in order, so their operands are simplified already. What a rule builds is visited at once, to a
//! bounded depth, so that rules that undo each other still end.

pub mod bytes;
pub mod carries;
pub mod conditions;
mod cycles;
pub mod demanded;
pub mod division;
pub mod loads;
mod loop_steps;
pub mod narrow;
pub mod products;
pub mod stores;
#[cfg(test)]
pub(crate) mod tests;

use crate::dag::{Dag, Value, op};
use crate::description::GENERIC;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use std::convert::Infallible;

/// How many rules may be applied on behalf of one node of the input.
const FUEL: u32 = 48;

#[derive(Default)]
pub struct Combiner {
    seen: HashTable<Value>,
    fuel: u32,
    trail: cycles::Trail,
}

impl Combiner {
    pub fn run(&mut self, dag: &mut Dag) {
        self.seen.clear();
        dag.count_uses();
        let Ok(()) = dag.sweep(|dag, value| {
            // What was dead before the sweep is not counted among the users of its operands.
            if !dag.is_dead(value) {
                self.fuel = FUEL;
                self.trail.clear();
                self.visit(dag, value);
            }
            Ok::<_, Infallible>(())
        });
        if dag.is_legalized {
            loop_steps::delay(dag);
        }
    }

    fn visit(&mut self, dag: &mut Dag, value: Value) {
        dag.resolve_operands(value);
        let first = dag.pending.len();
        let Some(better) = self.simplify(dag, value).or_else(|| self.find_equal(dag, value)) else {
            return dag.order.push(value);
        };
        dag.replace(value, better);
        for index in first..dag.pending.len() {
            let new = dag.pending[index];
            if dag.is_dead(new) { dag.remove(new) } else { self.visit(dag, new) }
        }
        dag.pending.truncate(first);
    }

    fn simplify(&mut self, dag: &mut Dag, value: Value) -> Option<Value> {
        let mut node = dag[value];
        if node.op == op::PHI {
            return only_input(dag, value);
        }
        if let Some(folded) = dag.fold(&mut node) {
            return Some(folded);
        }
        dag[value] = node;
        if self.fuel == 0 {
            return None;
        }
        let (own, only_legal) = (&dag.description.rules.combines, dag.is_legalized);
        let (better, rule) =
            own.rewrite(dag, value, only_legal).or_else(|| GENERIC.combines.rewrite(dag, value, only_legal))?;
        self.fuel -= 1;
        if cfg!(debug_assertions) && !dag.has_effect(value) {
            self.trail.note(dag, value, rule);
            if let Some(rules) = (self.fuel == 0).then(|| self.trail.cycle()).flatten() {
                panic!("these rules undo each other: {}", rules.join(", "));
            }
        }
        Some(better)
    }

    fn find_equal(&mut self, dag: &mut Dag, value: Value) -> Option<Value> {
        let (node, info) = (dag[value], dag.info(dag.op(value)));
        if info.reads || info.writes || node.has_list {
            return None;
        }
        let is_equal = |&other: &Value| dag[other].identity() == node.identity();
        match self.seen.entry(Dag::hash_of(&node), is_equal, |&other| Dag::hash_of(&dag[other])) {
            Entry::Occupied(entry) if dag.cfg.dominates(dag[*entry.get()].block, node.block) => {
                let equal = *entry.get();
                dag[equal].flags = dag[equal].flags.intersection(node.flags);
                Some(equal)
            }
            entry => {
                entry.insert(value);
                None
            }
        }
    }
}

/// The one value, other than itself, that a phi can have.
fn only_input(dag: &Dag, phi: Value) -> Option<Value> {
    let mut inputs = dag.list(phi).iter().copied().filter(|&input| input != phi);
    inputs.next().filter(|&first| inputs.all(|input| input == first))
}
