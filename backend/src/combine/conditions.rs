//! Combines on comparisons.

use crate::dag::{Dag, Node, Value, op, unsigned};
use crate::ir::sign_extend;

/// The opposite of a comparison that nothing else uses.
pub fn invert(dag: &mut Dag, comparison: Value) -> Option<Value> {
    let node = dag[comparison];
    let inverse = dag.info(node.op).inverse.filter(|_| node.uses == 1)?;
    Some(dag.add(Node::new(inverse, node.ty, node.operands())))
}

/// The result of a comparison with a constant if the known bits decide it, or a simpler form if they leave just one.
pub fn by_known_bits(dag: &mut Dag, root: Value, x: Value, constant: i64) -> Option<Value> {
    let (op, ty, bits, known) = (dag.op(root), dag.ty(root), dag.ty(x).bits(), dag.known_bits(x));
    let (open, plain) = (unsigned(!(known.zeros | known.ones) as i64, bits), unsigned(constant, bits));
    if matches!(op, op::SETEQ | op::SETNE) {
        if plain & !open != known.ones {
            return Some(dag.constant(ty, (op == op::SETNE).into()));
        }
        if !open.is_power_of_two() || known.ones != 0 {
            return None;
        }
        let is_set = (op == op::SETEQ) == (plain != 0);
        let truth = if dag.op(x) == op::ZEXT { dag.operand(x, 0) } else { x };
        if dag.ty(truth) == ty && (dag.is_comparison(truth) || ty.bits() == 1) {
            return if is_set { Some(truth) } else { invert(dag, truth) };
        }
        return (plain != 0).then(|| dag.compare_with(if is_set { op::SETNE } else { op::SETEQ }, x, 0));
    }
    let (least, most, constant): (i128, i128, i128) = if matches!(op, op::SETLT | op::SETLE | op::SETGT | op::SETGE) {
        let sign = open & 1 << (bits - 1);
        let [least, most] = [sign, open & !sign].map(|set| sign_extend(known.ones | set, bits).into());
        (least, most, constant.into())
    } else {
        (known.ones.into(), (known.ones | open).into(), plain.into())
    };
    let holds = |value: i128| match op {
        op::SETLT | op::SETULT => value < constant,
        op::SETLE | op::SETULE => value <= constant,
        op::SETGT | op::SETUGT => value > constant,
        _ => value >= constant,
    };
    (holds(least) == holds(most)).then(|| dag.constant(ty, holds(least).into()))
}
