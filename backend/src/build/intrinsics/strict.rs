//! The constrained floating-point intrinsics, which see the rounding mode and raise exceptions in the source's order.
//!
//! Operands and results pass through volatile memory. So the plain operation between them can't be folded, shared,
//! moved or dropped, and no later phase needs to know of it.

use super::predicated::{self, Predicated};
use super::signature;
use crate::Result;
use crate::build::Lowering;
use crate::build::intrinsics::{self, Intrinsic, Use};
use crate::dag::{Access, Op, Parts, Ty, Value, op};
use crate::mir::StackKind;

impl Lowering<'_> {
    /// `None` if there is no such intrinsic with these types.
    pub(super) fn constrained(&mut self, name: &[u8], call: &Use<'_>) -> Result<Option<Parts>> {
        let arguments: Parts = call.arguments.iter().map(|&argument| self.pinned(argument)).collect();
        let fits = |letters| signature::fits(self.dag, letters, &arguments, call.results);
        let plain =
            intrinsics::by_name(name, 0).filter(|plain| matches!(plain, Intrinsic::Float(..) | Intrinsic::Built(..)));
        let value =
            match (predicated::by_name(name.strip_suffix(b"s").filter(|&it| it == b"fcmp").unwrap_or(name)), plain) {
                (_, Some(plain)) => {
                    match self.lower_intrinsic(plain, &Use { arguments: &arguments, ..*call })?.as_deref() {
                        Some(&[value]) => value,
                        _ => return Ok(None),
                    }
                }
                (Some(Predicated::Binary(op)), _) if name[0] == b'f' && fits("FF:F") => {
                    self.dag.binary(op, arguments[0], arguments[1])
                }
                (Some(Predicated::Unary(op::UINT_TO_FP, letters)), _) if fits(letters) => {
                    // Some expansions subtract, which gives -0 when rounding down.
                    let converted = self.dag.node(op::UINT_TO_FP, call.result(), &arguments);
                    let converted = self.pinned(converted);
                    self.dag.unary(op::FABS, converted)
                }
                (Some(Predicated::Unary(op, letters)), _) if fits(letters) => {
                    self.dag.node(op, call.result(), &arguments)
                }
                (Some(Predicated::Resize(op::FPEXTEND)), _) if fits("F:f") => {
                    self.dag.resize_float(arguments[0], call.result())
                }
                (Some(Predicated::Compare), _)
                    if fits("FF:m")
                        && let Some(op) = predicated::comparison(self.predicate(call), true) =>
                {
                    self.strict_comparison(op, [arguments[0], arguments[1]], name == b"fcmps")
                }
                _ => return Ok(None),
            };
        Ok(Some(Parts::from_slice(&[self.pinned(value)])))
    }

    fn pinned(&mut self, value: Value) -> Value {
        let (ty, access) = (self.dag.ty(value), Access { volatile: true, ..self.dag.stack_access() });
        let slot = *self.pinning_slot.get_or_insert_with(|| self.dag.stack_object(StackKind::Local, 0, access.align));
        let object = self.dag.stack_object_of(slot);
        let bytes = &mut self.dag.function.frame.objects[object as usize].bytes;
        *bytes = u64::from(ty.bytes().next_power_of_two()).max(*bytes);
        self.dag.store(value, slot, 0, access);
        self.dag.load(ty, slot, 0, access)
    }

    /// Machines differ in which comparisons signal for a quiet NaN, so only the test for NaNs sees one.
    fn strict_comparison(&mut self, op: Op, [a, b]: [Value; 2], signals: bool) -> Value {
        let (ty, is_unordered) = (self.dag.ty(a), self.dag.compare(op::SETUO, a, b));
        let zero = self.dag.constant(ty, 0);
        if signals {
            // Zero by zero is invalid, and zero by one is exact.
            let one = self.dag.wide_constant(ty, crate::dag::float_format::FloatFormat::of(ty).power_of_two(0));
            let [dividend, divisor] = [zero, self.dag.select(is_unordered, zero, one)].map(|value| self.pinned(value));
            let quotient = self.dag.binary(op::FDIV, dividend, divisor);
            self.pinned(quotient);
        }
        let [a, b] = [a, b].map(|value| {
            let ordered = self.dag.select(is_unordered, zero, value);
            self.pinned(ordered)
        });
        let holds_for_nan =
            matches!(op, op::SETUO | op::SETFUEQ | op::SETFUNE | op::SETFULT | op::SETFULE | op::SETFUGT | op::SETFUGE);
        let (holds, for_nan) =
            (self.dag.compare(op, a, b), self.dag.constant(ty.with_element(Ty::I1), holds_for_nan.into()));
        self.dag.select(is_unordered, for_nan, holds)
    }
}
