//! A copy of the DAG as it stands after a phase, for tools that draw it.

use crate::dag::{Dag, Ty, Value};
use crate::matcher::Rule;
use crate::report::Phase;
use foldhash::HashMap;

#[derive(Clone, Debug)]
pub struct Graph {
    pub function: String,
    pub phase: Phase,
    pub blocks: Vec<GraphBlock>,
}

#[derive(Clone, Debug)]
pub struct GraphBlock {
    pub successors: Vec<u32>,
    /// In order.
    pub nodes: Vec<GraphNode>,
}

#[derive(Clone, Debug)]
pub struct GraphNode {
    /// A node keeps its number from phase to phase.
    pub number: u32,
    /// Constants and addresses are part of it, and no nodes of their own.
    pub text: String,
    pub operands: Vec<u32>,
    /// Whether it touches memory or has another effect. Those of a block that do form its chain.
    pub is_chained: bool,
    /// The byte offset of its IR instruction.
    pub offset: u32,
    /// The combine or expansion that made it.
    pub rule: Option<Rule>,
    /// After selection: the name of each of its instructions, and where the pattern for that is.
    pub instructions: Vec<(&'static str, &'static str)>,
}

impl Graph {
    /// Uses must have been counted.
    pub(crate) fn of(dag: &Dag, function: String, phase: Phase) -> Self {
        let mut selected = HashMap::<Value, Vec<_>>::default();
        for origin in &dag.function.origins {
            selected
                .entry(origin.node)
                .or_default()
                .push((dag.description.target.instruction(origin.opcode).name, origin.pattern));
        }
        let mut node = |&value: &Value| {
            let (ty, info, text) = (dag.ty(value), dag.info(dag.op(value)), dag.text_of(value));
            let operands = dag[value].operands().iter().chain(dag.list(value)).map(|&operand| dag.resolve(operand));
            GraphNode {
                number: value.0,
                text: if ty == Ty::VOID { text } else { format!("n{}: {ty} = {text}", value.0) },
                operands: operands.filter(|&operand| !dag.is_floating(operand)).map(|operand| operand.0).collect(),
                is_chained: info.reads || info.writes,
                offset: dag[value].source,
                rule: dag.trace.as_ref().and_then(|trace| trace.makers.borrow().get(&value).copied()),
                instructions: selected.remove(&value).unwrap_or_default(),
            }
        };
        let block = |block| GraphBlock {
            successors: dag.function.successors(block).iter().map(|edge| edge.to).collect(),
            nodes: dag.order[dag.order_range(block)]
                .iter()
                .filter(|&&value| !dag.is_dead(value))
                .map(&mut node)
                .collect(),
        };
        Self { function, phase, blocks: (0..dag.block_count()).map(block).collect() }
    }
}
