//! Atomic accesses. All work on integers, and an update that the target lacks is a loop around compare-and-swap.

use super::memory::access;
use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Access, Dag, Node, Op, Ty, Value, op};
use crate::ir::{self, Align, Ordering, RmwOp, Type};

/// The value that an update leaves in memory.
fn updated(dag: &mut Dag, update: RmwOp, old: Value, operand: Value) -> Value {
    let op = match update {
        RmwOp::Xchg => return operand,
        RmwOp::Add => op::ADD,
        RmwOp::Sub => op::SUB,
        RmwOp::And => op::AND,
        RmwOp::Or => op::OR,
        RmwOp::Xor => op::XOR,
        RmwOp::Max => op::SMAX,
        RmwOp::Min => op::SMIN,
        RmwOp::UMax => op::UMAX,
        RmwOp::UMin => op::UMIN,
        RmwOp::USubSat => op::USUBSAT,
        RmwOp::FAdd => op::FADD,
        RmwOp::FSub => op::FSUB,
        RmwOp::FMax => op::FMAXNUM,
        RmwOp::FMin => op::FMINNUM,
        RmwOp::FMaximum => op::FMAXIMUM,
        RmwOp::FMinimum => op::FMINIMUM,
        RmwOp::Nand => {
            let both = dag.binary(op::AND, old, operand);
            return dag.by_constant(op::XOR, both, -1);
        }
        RmwOp::USubCond => {
            let (fits, difference) = (dag.compare(op::SETUGE, old, operand), dag.binary(op::SUB, old, operand));
            return dag.select(fits, difference, old);
        }
        RmwOp::UIncWrap => {
            let (wraps, next) = (dag.compare(op::SETUGE, old, operand), dag.by_constant(op::ADD, old, 1));
            let zero = dag.constant(dag.ty(old), 0);
            return dag.select(wraps, zero, next);
        }
        // From zero the decrement is the largest number, so one test covers both ways to wrap.
        RmwOp::UDecWrap => {
            let previous = dag.by_constant(op::ADD, old, -1);
            return dag.binary(op::UMIN, previous, operand);
        }
    };
    dag.binary(op, old, operand)
}

impl Lowering<'_> {
    fn has_atomic(&self, op: Op, ty: Ty) -> bool {
        self.dag.legality.has_operation(op, [self.dag.legality.promoted(ty), ty])
    }

    /// `ty` is the integer that it works on.
    fn atomic(&mut self, op: Op, ty: Ty, operands: &[Value], how: ir::Access) -> Result<Value> {
        if !self.has_atomic(op, ty) {
            return Err(self.dag.description.refusal(format_args!("an atomic access to {ty}"), op, [ty; 2]));
        } else if how.align.bytes() < ty.bytes().into() {
            return unsupported(format_args!("an atomic access to {ty} at an alignment of {}", how.align.bytes()));
        }
        let node = Node::new(op, if op == op::ATOMIC_STORE { Ty::VOID } else { ty }, operands);
        Ok(self.dag.push(node.with_inner(ty.bits()).with_access(access(how))))
    }

    fn as_integer(&mut self, value: Value) -> (Value, Ty) {
        let ty = Ty::int(self.dag.ty(value).total_bits().min(Ty::MAX_BITS));
        (self.dag.bitconvert(value, ty), ty)
    }

    pub(super) fn atomic_load(&mut self, ty: Ty, address: Value, how: ir::Access) -> Result<Value> {
        let bits = self.atomic(op::ATOMIC_LOAD, Ty::int(ty.total_bits().min(Ty::MAX_BITS)), &[address], how)?;
        Ok(self.dag.bitconvert(bits, ty))
    }

    pub(super) fn atomic_store(&mut self, value: Value, address: Value, how: ir::Access) -> Result<()> {
        let (bits, ty) = self.as_integer(value);
        self.atomic(op::ATOMIC_STORE, ty, &[bits, address], how).map(drop)
    }

    pub(super) fn fence(&mut self, ordering: Ordering) -> Result<()> {
        let access = Access { ordering, ..Access::aligned(Align::ONE) };
        self.dag.push(Node::new(op::ATOMIC_FENCE, Ty::VOID, &[]).with_access(access));
        Ok(())
    }

    pub(super) fn compare_exchange(&mut self, ty: Type, operands: [ir::Value; 3], how: ir::Access) -> Result<Value> {
        let [address, expected, new] = [self.value(operands[0])?, self.value(operands[1])?, self.value(operands[2])?];
        let old = self.atomic(op::ATOMIC_CMP_SWAP, self.dag.ty(new), &[address, expected, new], how)?;
        let succeeded = self.dag.compare(op::SETEQ, old, expected);
        Ok(self.gather(ty, &[old, succeeded]))
    }

    pub(super) fn atomic_update(
        &mut self,
        update: RmwOp,
        address: ir::Value,
        operand: ir::Value,
        how: ir::Access,
    ) -> Result<Value> {
        let (address, operand) = (self.value(address)?, self.value(operand)?);
        let (own_type, (bits, ty)) = (self.dag.ty(operand), self.as_integer(operand));
        let direct = match update {
            RmwOp::Xchg => Some((op::ATOMIC_SWAP, bits)),
            RmwOp::Add => Some((op::ATOMIC_LOAD_ADD, bits)),
            RmwOp::Sub => Some((op::ATOMIC_LOAD_ADD, self.dag.negate(bits))),
            _ => None,
        };
        if let Some((op, bits)) = direct.filter(|&(op, _)| self.has_atomic(op, ty)) {
            let old = self.atomic(op, ty, &[address, bits], how)?;
            return Ok(self.dag.bitconvert(old, own_type));
        }
        let first = self.atomic_load(ty, address, ir::Access { ordering: Ordering::Monotonic, ..how })?;
        let (retry, done) = (self.new_label(), self.new_label());
        self.add_edge(retry, 1.0);
        self.start_block(retry);
        let expected = self.dag.phi(ty);
        let old = self.dag.bitconvert(expected, own_type);
        let new = updated(self.dag, update, old, operand);
        let (new, _) = self.as_integer(new);
        let found = self.atomic(op::ATOMIC_CMP_SWAP, ty, &[address, expected, new], how)?;
        self.dag.set_inputs(expected, &[first, found]);
        let failed = self.dag.compare(op::SETNE, found, expected);
        self.block_info().has_weights = true;
        self.branch(failed, [retry, done], [1.0, 7.0]);
        self.start_block(done);
        Ok(old)
    }
}
