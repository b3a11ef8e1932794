//! Division of integers that are too wide for the run-time library. It is a loop, so it is built with the blocks.

use super::Lowering;
use crate::dag::library;
use crate::dag::{Op, Value, op};

impl Lowering<'_> {
    #[inline]
    pub(super) fn needs_loop(&self, op: Op, a: Value) -> bool {
        self.dag.ty(a).bits() > 64
            && matches!(op, op::UDIV | op::UREM | op::SDIV | op::SREM)
            && (self.dag.ty(a).bits() > library::widest_integer(self.dag)
                || !self.dag.description.has_library
                || self.dag.description.target.is_ptx())
    }

    /// Any binary operation, at any width.
    pub(super) fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ty = self.dag.ty(a);
        if !self.needs_loop(op, a) {
            return self.dag.binary(op, a, b);
        }
        if ty.is_vector() {
            let pairs = self.dag.extract_lanes(a).into_iter().zip(self.dag.extract_lanes(b));
            let lanes: Vec<_> = pairs.map(|(a, b)| self.binary(op, a, b)).collect();
            return self.dag.build_vector(ty, &lanes);
        }
        if matches!(op, op::UDIV | op::UREM) {
            return self.long_division(a, b)[usize::from(op == op::UREM)];
        }
        let [dividend, divisor] = [a, b].map(|value| self.dag.unary(op::ABS, value));
        let magnitude = self.long_division(dividend, divisor)[usize::from(op == op::SREM)];
        let dag = &mut *self.dag;
        let sign = if op == op::SREM { a } else { dag.binary(op::XOR, a, b) };
        let (is_negative, negated) = (dag.compare_with(op::SETLT, sign, 0), dag.negate(magnitude));
        dag.select(is_negative, negated, magnitude)
    }

    /// The quotient and the remainder, one bit in each round. The dividend moves out as the quotient moves in.
    fn long_division(&mut self, dividend: Value, divisor: Value) -> [Value; 2] {
        let (ty, dag) = (self.dag.ty(dividend), &mut *self.dag);
        let (nonzero, counter) = (dag.by_constant(op::OR, dividend, 1), dag.pointer_type());
        let skipped = dag.unary(op::CTLZ_ZERO_UNDEF, nonzero);
        let first =
            [dag.binary(op::SHL, dividend, skipped), dag.constant(ty, 0), dag.resize(op::ZEXT, skipped, counter)];
        let (round, done) = (self.new_label(), self.new_label());
        self.add_edge(round, 1.0);
        self.start_block(round);

        let dag = &mut *self.dag;
        let phis @ [bits, rest, count] = [ty, ty, counter].map(|ty| dag.phi(ty));
        // The remainder is no longer than the bits that have moved into it, so doubling it never overflows.
        let (doubled, next_bit) = (dag.binary(op::ADD, rest, rest), dag.by_constant(op::SRL, bits, ty.bits() - 1));
        let rest = dag.merge_bits(doubled, next_bit);
        let (fits, reduced) = (dag.compare(op::SETUGE, rest, divisor), dag.binary(op::SUB, rest, divisor));
        let (doubled, new_bit) = (dag.binary(op::ADD, bits, bits), dag.resize(op::ZEXT, fits, ty));
        let next =
            [dag.merge_bits(doubled, new_bit), dag.select(fits, reduced, rest), dag.by_constant(op::ADD, count, 1)];
        for ((phi, first), next) in phis.into_iter().zip(first).zip(next) {
            dag.set_inputs(phi, &[first, next]);
        }
        let goes_on = dag.compare_with(op::SETNE, next[2], ty.bits());
        self.block_info().has_weights = true;
        self.branch(goes_on, [round, done], [31.0, 1.0]);
        self.start_block(done);
        [next[0], next[1]]
    }
}
