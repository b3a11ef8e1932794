//! The operations on `ppc_fp128` that work on its two doubles. Arithmetic is the library's.

use crate::dag::double_double::{halves, pair, words};
use crate::dag::{Dag, Node, Ty, Value, op};

/// Negates the number with these words if the top bit of `condition` is set.
fn negate_if(dag: &mut Dag, words: [Value; 2], condition: Value) -> Value {
    let sign = dag.by_constant(op::AND, condition, i64::MIN);
    let flipped = words.map(|word| dag.binary(op::XOR, word, sign));
    pair(dag, flipped)
}

/// The operations that need no routine.
pub(super) fn lower(dag: &mut Dag, node: &Node) -> Option<Value> {
    let [a, b, _] = node.words;
    dag.keys(node).contains(&Ty::PPCF128).then_some(())?;
    Some(match node.op {
        op::FPEXTEND if dag.ty(a).bits() <= 64 => {
            let halves = [dag.resize_float(a, Ty::F64), dag.constant(Ty::I64, 0)];
            pair(dag, halves)
        }
        op::FPROUND => {
            let [rounded, _] = halves(dag, a);
            dag.resize_float(rounded, node.ty)
        }
        op::FNEG | op::FABS | op::FCOPYSIGN => {
            let own = words(dag, a);
            let condition = match node.op {
                op::FNEG => dag.constant(Ty::I64, -1),
                op::FABS => own[0],
                _ => {
                    let [wanted, _] = words(dag, b);
                    dag.binary(op::XOR, own[0], wanted)
                }
            };
            negate_if(dag, own, condition)
        }
        test if dag.info(test).inverse.is_some() => {
            let (a, b) = (halves(dag, a), halves(dag, b));
            let [by_first, by_second] = [0, 1].map(|half| dag.node(test, node.ty, &[a[half], b[half]]));
            let is_close = dag.compare(op::SETOEQ, a[0], b[0]);
            dag.select(is_close, by_second, by_first)
        }
        _ => return None,
    })
}
