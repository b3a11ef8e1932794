//! Combines on comparisons.

use crate::dag::{Dag, Node, Value};

/// The opposite of a comparison that nothing else uses.
pub fn invert(dag: &mut Dag, comparison: Value) -> Option<Value> {
    let node = dag[comparison];
    let inverse = dag.info(node.op).inverse.filter(|_| node.uses == 1)?;
    Some(dag.add(Node::new(inverse, node.ty, node.operands())))
}
