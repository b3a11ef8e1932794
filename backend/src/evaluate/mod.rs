//! What each generic operation computes. Constant folding uses it, and every generic rule is tested against it.
//!
//! A lane is the number that its bits spell, from 0 up. `i128` holds lanes of up to 64 bits with room for what is done
//! to them, and `BigInt` all others.

mod float;
mod integer;
mod lanes;
#[cfg(test)]
mod tests;

pub use float::reciprocal;
pub use integer::Number;
pub use lanes::{Datum, evaluate};

use crate::dag::{Dag, Flags, Node, Op, Ty};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NoValue {
    /// Any result is right.
    Poison,
    /// Several results are right, or the operation is not one of those that are defined here.
    Unspecified,
}

/// An operation on one lane.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub op: Op,
    pub flags: Flags,
    pub inner: u32,
    pub ty: Ty,
    /// The type of the first operand.
    pub from: Ty,
}

impl Operation {
    #[inline]
    pub fn of(dag: &Dag, node: &Node) -> Self {
        let from = node.operands().first().map_or(node.ty, |&operand| dag.ty(operand));
        Self { op: node.op, flags: node.flags, inner: node.inner.into(), ty: node.ty.element(), from: from.element() }
    }

    pub fn apply<N: Number>(&self, operands: &[N]) -> Result<N, NoValue> {
        let result = if self.ty.is_float() || self.from.is_float() {
            float::apply(self, operands)
        } else {
            integer::apply(self, operands)
        };
        Ok(result?.wrap(self.ty.bits()))
    }
}
