//! The floating-point expansions that work on the bits, or that need constants of the type.

use super::conversions::round_to_odd;
use crate::dag::float_format::{FloatFormat, bits_of};
use crate::dag::{Dag, Op, Ty, Value, op};

/// Applies `op` to the bits of `x` and a mask: the sign bit for `xor`, and all other bits for `and`.
fn masked(dag: &mut Dag, op: Op, x: Value) -> Value {
    let (bits, ty) = (bits_of(dag, x), dag.ty(x).as_integer());
    let mask = if op == op::XOR { dag.single_bit(ty, ty.bits() - 1) } else { dag.low_mask(ty, ty.bits() - 1) };
    dag.binary(op, bits, mask)
}

pub fn negate(dag: &mut Dag, x: Value) -> Option<Value> {
    let bits = masked(dag, op::XOR, x);
    Some(dag.bitconvert(bits, dag.ty(x)))
}

pub fn absolute(dag: &mut Dag, x: Value) -> Option<Value> {
    let bits = masked(dag, op::AND, x);
    Some(dag.bitconvert(bits, dag.ty(x)))
}

pub fn copy_sign(dag: &mut Dag, magnitude: Value, sign: Value) -> Option<Value> {
    let (ty, rest, bits) = (dag.ty(magnitude), masked(dag, op::AND, magnitude), bits_of(dag, sign));
    let mask = dag.single_bit(ty.as_integer(), ty.bits() - 1);
    let sign = dag.binary(op::AND, bits, mask);
    let whole = dag.binary(op::OR, rest, sign);
    Some(dag.bitconvert(whole, ty))
}

/// `fminimum` or `fmaximum`: a NaN wins, and -0 is less than +0.
pub fn extreme(dag: &mut Dag, root: Value) -> Option<Value> {
    let (a, b, is_minimum) = (dag.operand(root, 0), dag.operand(root, 1), dag.op(root) == op::FMINIMUM);
    let a_wins = if is_minimum { dag.compare(op::SETOLT, a, b) } else { dag.compare(op::SETOLT, b, a) };
    let winner = dag.select(a_wins, a, b);
    // Equal numbers differ at most in the sign of a zero.
    let (a_bits, b_bits) = (bits_of(dag, a), bits_of(dag, b));
    let merged = dag.binary(if is_minimum { op::OR } else { op::AND }, a_bits, b_bits);
    let (merged, are_equal) = (dag.bitconvert(merged, dag.ty(a)), dag.compare(op::SETOEQ, a, b));
    let ordered = dag.select(are_equal, merged, winner);
    let (nan, has_nan) = (dag.binary(op::FADD, a, b), dag.compare(op::SETUO, a, b));
    Some(dag.select(has_nan, nan, ordered))
}

/// `fminimumnum` or `fmaximumnum`: a NaN loses to a number.
pub fn extreme_number(dag: &mut Dag, root: Value) -> Option<Value> {
    let (a, b) = (dag.operand(root, 0), dag.operand(root, 1));
    let [a, b] = [(a, b), (b, a)].map(|(own, other)| {
        let is_nan = dag.compare(op::SETUO, own, own);
        dag.select(is_nan, other, own)
    });
    Some(dag.binary(if dag.op(root) == op::FMINIMUMNUM { op::FMINIMUM } else { op::FMAXIMUM }, a, b))
}

/// Makes a NaN quiet.
pub fn canonicalize(dag: &mut Dag, x: Value) -> Option<Value> {
    let (bits, is_nan) = (bits_of(dag, x), dag.compare(op::SETUO, x, x));
    let quiet = dag.wide_constant(dag.ty(bits), FloatFormat::of(dag.ty(x)).quiet());
    let quieted = dag.binary(op::OR, bits, quiet);
    let quieted = dag.bitconvert(quieted, dag.ty(x));
    Some(dag.select(is_nan, quieted, x))
}

/// The largest number below a half. Adding a whole half would carry that very number up to one.
pub fn almost_half(dag: &mut Dag, like: Value) -> Option<Value> {
    let (ty, format) = (dag.ty(like), FloatFormat::of(dag.ty(like)));
    Some(dag.wide_constant(ty, format.power_of_two(-2) | ((1 << (format.precision - 1)) - 1)))
}

/// `fma` on 16-bit floats. Their product is exact in a double, and so is the error of the sum.
pub fn short_fma(dag: &mut Dag, root: Value) -> Option<Value> {
    let (ty, wide) = (dag.ty(root), dag.ty(root).with_element(Ty::F64));
    let [a, b, c] = [0, 1, 2].map(|index| dag.node(op::FPEXTEND, wide, &[dag.operand(root, index)]));
    let product = dag.binary(op::FMUL, a, b);
    let sum = dag.binary(op::FADD, product, c);
    let kept_of_c = dag.binary(op::FSUB, sum, product);
    let kept_of_product = dag.binary(op::FSUB, sum, kept_of_c);
    let lost = [dag.binary(op::FSUB, product, kept_of_product), dag.binary(op::FSUB, c, kept_of_c)];
    let error = dag.binary(op::FADD, lost[0], lost[1]);
    let (is_inexact, direction) = (dag.compare_with(op::SETONE, error, 0), dag.binary(op::FMUL, error, sum));
    let is_too_far = dag.compare_with(op::SETOLT, direction, 0);
    let odd = round_to_odd(dag, sum, is_inexact, is_too_far);
    Some(dag.node(op::FPROUND, ty, &[odd]))
}
