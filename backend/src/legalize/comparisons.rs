//! Comparisons that the target lacks, in terms of those that it has.

use crate::dag::{Dag, Node, Op, Value, op};

/// The same test with its operands exchanged, or the opposite of the opposite one, if one of those is legal.
pub(super) fn rearrange(dag: &mut Dag, node: &Node) -> Option<Value> {
    let ([a, b, _], inverse, keys) = (node.words, dag.info(node.op).inverse?, dag.keys(node));
    let swapped = |op: Op| dag.info(op).swapped.unwrap_or(op);
    let ways = [(swapped(node.op), [b, a], false), (inverse, [a, b], true), (swapped(inverse), [b, a], true)];
    let Some((op, operands, is_opposite)) = ways.into_iter().find(|&(op, ..)| dag.legality.has_operation(op, keys))
    else {
        // The library may lack the routines for a type that the machine can compare.
        return dag.legality.has_operation(op::SETOEQ, keys).then(|| compose(dag, node))?;
    };
    // Folding would undo the exchange to keep a constant on the right.
    let holds = dag.push(Node::new(op, node.ty, &operands));
    Some(if is_opposite { not(dag, holds) } else { holds })
}

fn not(dag: &mut Dag, condition: Value) -> Value {
    dag.by_constant(op::XOR, condition, if dag.ty(condition).is_vector() { -1 } else { 1 })
}

/// The comparisons of floats that take two others.
pub(super) fn compose(dag: &mut Dag, node: &Node) -> Option<Value> {
    let [a, b, _] = node.words;
    let (joint, tests) = match node.op {
        op::SETONE | op::SETFUEQ => (op::OR, [(op::SETOLT, [a, b]), (op::SETOGT, [a, b])]),
        op::SETO | op::SETUO => (op::AND, [(op::SETOEQ, [a, a]), (op::SETOEQ, [b, b])]),
        _ => return None,
    };
    let [first, second] = tests.map(|(op, operands)| dag.node(op, node.ty, &operands));
    let both = dag.binary(joint, first, second);
    Some(if matches!(node.op, op::SETFUEQ | op::SETUO) { not(dag, both) } else { both })
}
