//! Atomic accesses. All work on integers, and an update that the target lacks is a loop around compare-and-swap.
//! What is too wide or misaligned for the target goes to the `__atomic` library.

use super::Lowering;
use super::memory::access;
use crate::Result;
use crate::dag::{Access, Dag, Node, Op, Parts, Ty, Value, op};
use crate::ir::{self, Align, Ordering, RmwOp, Type};
use crate::mir::StackKind;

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

/// A load, a store or a compare-and-swap, where there is only one thread.
fn alone(dag: &mut Dag, ty: Ty, address: Value, values: &[Value], access: Access) -> Value {
    let old = if values.len() == 1 { Value::NONE } else { dag.load(ty, address, 0, access) };
    let new = match *values {
        [expected, new] => {
            let is_expected = dag.compare(op::SETEQ, old, expected);
            dag.select(is_expected, new, old)
        }
        [new] => new,
        _ => return old,
    };
    dag.store(new, address, 0, access);
    old
}

impl Lowering<'_> {
    fn has_atomic(&self, op: Op, ty: Ty) -> bool {
        self.dag.legality.has_operation(op, [self.dag.legality.promoted(ty), ty])
    }

    fn is_native(&self, op: Op, ty: Ty, how: ir::Access) -> bool {
        self.has_atomic(op, ty) && how.align.bytes() >= ty.bytes().into()
    }

    /// `ty` is the integer that it works on. Anything but a load, a store or a compare-and-swap must be native.
    fn atomic(&mut self, op: Op, ty: Ty, operands: &[Value], how: ir::Access) -> Result<Value> {
        if self.is_native(op, ty, how) {
            let node = Node::new(op, if op == op::ATOMIC_STORE { Ty::VOID } else { ty }, operands);
            return Ok(self.dag.push(node.with_inner(ty.bits()).with_access(access(how))));
        }
        let (address, values): (_, Parts) = match *operands {
            [value, address] => (address, [value].into_iter().collect()),
            _ => (operands[0], operands[1..].into()),
        };
        if self.dag.description.target.stack_machine().is_some() {
            return Ok(alone(
                self.dag,
                ty,
                address,
                &values,
                Access { ordering: ir::Ordering::NotAtomic, ..access(how) },
            ));
        }
        // The buffer has room for two values, and the first comes back.
        let (bytes, plain) = (u64::from(ty.bytes()), self.dag.stack_access());
        let buffer = self.dag.stack_object(StackKind::Local, 2 * bytes, plain.align);
        for (&value, index) in values.iter().zip(0..) {
            self.dag.store(value, buffer, index * bytes, plain);
        }
        if self.has_pair(ty, how) {
            let node = Node::new(op::ATOMIC_CMP_SWAP_PAIR, Ty::VOID, &[address, buffer]);
            self.dag.push(node.with_access(access(how)));
        } else {
            let dag = &mut *self.dag;
            let (size, sequential) =
                (dag.constant(dag.pointer_type(), bytes as i64), dag.constant(dag.legality.boolean, 5));
            let new = dag.offset(buffer, bytes);
            let all = [size, address, buffer, new, sequential, sequential];
            match op {
                op::ATOMIC_LOAD => dag.call_library("__atomic_load", &[size, address, buffer, sequential], Ty::VOID),
                op::ATOMIC_STORE => dag.call_library("__atomic_store", &[size, address, buffer, sequential], Ty::VOID),
                _ => dag.call_library("__atomic_compare_exchange", &all, Ty::VOID),
            }?;
        }
        Ok(self.dag.load(ty, buffer, 0, plain))
    }

    /// Whether all is done by a compare-and-swap of two registers.
    fn has_pair(&self, ty: Ty, how: ir::Access) -> bool {
        let pointer = self.dag.pointer_type();
        ty.bits() == 2 * pointer.bits()
            && how.align.bytes() >= ty.bytes().into()
            && self.dag.legality.has(op::ATOMIC_CMP_SWAP_PAIR, pointer)
    }

    fn as_integer(&mut self, value: Value) -> (Value, Ty) {
        let ty = Ty::int(self.dag.ty(value).total_bits().min(Ty::MAX_BITS));
        (self.dag.bitconvert(value, ty), ty)
    }

    pub(super) fn atomic_load(&mut self, ty: Ty, address: Value, how: ir::Access) -> Result<Value> {
        let integer = Ty::int(ty.total_bits().min(Ty::MAX_BITS));
        let bits = if self.has_pair(integer, how) {
            let zero = self.dag.constant(integer, 0);
            self.atomic(op::ATOMIC_CMP_SWAP, integer, &[address, zero, zero], how)?
        } else {
            self.atomic(op::ATOMIC_LOAD, integer, &[address], how)?
        };
        Ok(self.dag.bitconvert(bits, ty))
    }

    pub(super) fn atomic_store(&mut self, value: Value, address: Value, how: ir::Access) -> Result<()> {
        let (bits, ty) = self.as_integer(value);
        match self.has_pair(ty, how) {
            true => self.update(RmwOp::Xchg, address, bits, how),
            false => self.atomic(op::ATOMIC_STORE, ty, &[bits, address], how),
        }
        .map(drop)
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
        self.update(update, address, operand, how)
    }

    fn update(&mut self, update: RmwOp, address: Value, operand: Value, how: ir::Access) -> Result<Value> {
        let (own_type, (bits, ty)) = (self.dag.ty(operand), self.as_integer(operand));
        let direct = match update {
            RmwOp::Xchg => Some((op::ATOMIC_SWAP, bits)),
            RmwOp::Add => Some((op::ATOMIC_LOAD_ADD, bits)),
            RmwOp::Sub => Some((op::ATOMIC_LOAD_ADD, self.dag.negate(bits))),
            RmwOp::And => Some((op::ATOMIC_LOAD_AND, bits)),
            RmwOp::Or => Some((op::ATOMIC_LOAD_OR, bits)),
            RmwOp::Xor => Some((op::ATOMIC_LOAD_XOR, bits)),
            _ => None,
        };
        if let Some((op, bits)) = direct.filter(|&(op, _)| self.is_native(op, ty, how)) {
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
