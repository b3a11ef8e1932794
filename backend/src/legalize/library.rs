//! Operations that become calls of the C library or of the compiler's run-time library.

use crate::Result;
use crate::dag::library::{c_int, routine};
use crate::dag::{Dag, Node, Value, op};
use smallvec::SmallVec;

/// Whether a call is better than working on the halves of an integer.
pub(super) fn is_preferred(dag: &Dag, node: &Node) -> bool {
    let word = dag.legality.word;
    let is_long = match node.op {
        op::MUL => !dag.legality.has(op::MULHU, word) || node.ty.bits() > 2 * word.bits(),
        op::SHL | op::SRL | op::SRA => node.ty.bits() > 2 * word.bits() && !dag.is_constant(node.words[1]),
        _ => false,
    };
    is_long && routine(dag, node.op, dag.keys(node)).is_some()
}

pub(super) fn call(dag: &mut Dag, node: &Node) -> Result<Option<Value>> {
    if dag.info(node.op).inverse.is_some() {
        return compare(dag, node);
    }
    let Some(name) = routine(dag, node.op, dag.keys(node)) else { return Ok(None) };
    let mut operands = SmallVec::<[Value; 3]>::from_slice(node.operands());
    if matches!(node.op, op::SHL | op::SRL | op::SRA) {
        operands[1] = dag.resize(op::SEXT, operands[1], dag.legality.promoted(c_int(dag)));
    }
    dag.call_library(name, &operands, node.ty).map(Some)
}

/// Each routine gives a number that compares with zero as the operands compare with each other.
fn compare(dag: &mut Dag, node: &Node) -> Result<Option<Value>> {
    let (asked, test) = match node.op {
        op::SETOEQ => (op::SETOEQ, op::SETEQ),
        op::SETFUNE => (op::SETOEQ, op::SETNE),
        op::SETOLT => (op::SETOLT, op::SETLT),
        op::SETFUGE => (op::SETOLT, op::SETGE),
        op::SETOLE => (op::SETOLE, op::SETLE),
        op::SETFUGT => (op::SETOLE, op::SETGT),
        op::SETOGT => (op::SETOGT, op::SETGT),
        op::SETFULE => (op::SETOGT, op::SETLE),
        op::SETOGE => (op::SETOGE, op::SETGE),
        op::SETFULT => (op::SETOGE, op::SETLT),
        op::SETUO => (op::SETUO, op::SETNE),
        op::SETO => (op::SETUO, op::SETEQ),
        _ => return Ok(None),
    };
    let Some(name) = routine(dag, asked, dag.keys(node)) else { return Ok(None) };
    let order = dag.call_library(name, node.operands(), dag.legality.boolean)?;
    let zero = dag.constant(dag.legality.boolean, 0);
    Ok(Some(dag.node(test, node.ty, &[order, zero])))
}
