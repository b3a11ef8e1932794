//! Moves the step of a loop's pointer or counter down to just after the last use of its old value.
//!
//! In `*p++` the step comes first. Old and new value are then alive together, which costs a copy, and keeps the step
//! from fusing with the access.

use crate::dag::{Dag, Value, op};

/// How many nodes at the end of a block are looked at.
const WINDOW: usize = 64;

pub fn delay(dag: &mut Dag) {
    for block in 0..dag.block_count() {
        if !dag.loops.is_header(block) {
            continue;
        }
        for position in dag.order_range(block) {
            let phi = dag.order[position];
            match dag.op(phi) {
                op::PHI => dag[phi].list_range().for_each(|at| delay_step(dag, phi, dag.resolve(dag.lists[at]))),
                op::REMOVED | op::REPLACED => {}
                _ => break,
            }
        }
    }
}

fn delay_step(dag: &mut Dag, phi: Value, step: Value) {
    let is_offset = |value: Value| {
        dag.op(value) == op::ADD && dag.operand(value, 0) == phi && dag.op(dag.operand(value, 1)) == op::IMM
    };
    if !is_offset(step) {
        return;
    }
    let range = dag.order_range(dag[step].block);
    let code = &dag.order[range.start.max(range.end.saturating_sub(WINDOW))..range.end];
    let Some(from) = code.iter().position(|&value| value == step) else { return };
    let mut to = from;
    for (at, &value) in code.iter().enumerate().skip(from + 1) {
        let (node, info) = (&dag[value], dag.info(dag.op(value)));
        let operands = || node.operands().iter().map(|&operand| dag.resolve(operand));
        if operands().any(|it| it == step) || node.has_list || matches!(node.op, op::BRCOND | op::BRIND) {
            break;
        }
        let may_fold_load = dag.op(code[to]) == op::LOAD && operands().any(|it| it == code[to]);
        if may_fold_load || (info.reads || info.writes) && operands().any(|it| it == phi || is_offset(it)) {
            to = at;
        }
    }
    let start = range.end - code.len();
    dag.order[start + from..=start + to].rotate_left(1);
}
