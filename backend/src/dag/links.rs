//! The links of a chain of carries, which the combiner makes and selection reads.

use super::{Dag, Op, Value, op};

/// In `inner`, to keep these links apart from those of a wide integer, whose flags the next part relies on.
pub const TESTED: u16 = 1;
/// In `inner`, for a link that only sets the flags from a number.
pub const RESTORING: u16 = 2;

/// Whether it reads the flags of a link.
pub fn is_test(op: Op) -> bool {
    matches!(op, op::CARRY | op::NO_CARRY | op::BORROW | op::NO_BORROW | op::OVERFLOW | op::NO_OVERFLOW)
}

/// The test whose result a link that restores the flags takes, if its flags are those that are restored.
pub fn restored_test(dag: &Dag, link: Value) -> Option<Value> {
    let is_sum = dag.op(link) == op::ADDC;
    let test = (dag[link].inner == RESTORING).then(|| dag.operand(link, usize::from(!is_sum)))?;
    (dag.op(test) == if is_sum { op::CARRY } else { op::BORROW }).then_some(test)
}
