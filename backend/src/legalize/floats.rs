//! The floating-point expansions that work on the bits, or that need constants of the type.

use crate::dag::{Dag, Kind, Op, Ty, Value, op};

fn bits_of(dag: &mut Dag, x: Value) -> Value {
    dag.bitconvert(x, dag.ty(x).as_integer())
}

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

/// The bits of the significand that are stored.
fn fraction_bits(ty: Ty) -> Option<u32> {
    match (ty.kind(), ty.bits()) {
        (Kind::Float, 32) => Some(23),
        (Kind::Float, 64) => Some(52),
        _ => None,
    }
}

/// Numbers too large for a signed conversion are brought into its range first.
pub fn to_unsigned(dag: &mut Dag, root: Value) -> Option<Value> {
    let (x, ty) = (dag.operand(root, 0), dag.ty(root));
    let (float, fraction) = (dag.ty(x), fraction_bits(dag.ty(x))?);
    if !dag.legality.has_operation(op::FP_TO_SINT, [ty, float]) {
        return None;
    }
    let bias = (1 << (float.bits() - fraction - 2)) - 1;
    let limit = dag.constant(float, (bias + i64::from(ty.bits()) - 1) << fraction);
    let (reduced, top_bit) = (dag.binary(op::FSUB, x, limit), dag.single_bit(ty, ty.bits() - 1));
    let (small, large) = (dag.node(op::FP_TO_SINT, ty, &[x]), dag.node(op::FP_TO_SINT, ty, &[reduced]));
    let (large, is_small) = (dag.binary(op::XOR, large, top_bit), dag.compare(op::SETOLT, x, limit));
    Some(dag.select(is_small, small, large))
}

/// Numbers with the top bit set are halved and doubled. The lost bit is kept as a sticky one, for rounding.
pub fn from_unsigned(dag: &mut Dag, root: Value) -> Option<Value> {
    let (x, ty) = (dag.operand(root, 0), dag.ty(root));
    if !dag.legality.has_operation(op::SINT_TO_FP, [ty, dag.ty(x)]) || dag.ty(x).bits() < fraction_bits(ty)? + 4 {
        return None;
    }
    let (half, lost) = (dag.by_constant(op::SRL, x, 1), dag.by_constant(op::AND, x, 1));
    let (half, is_large) = (dag.binary(op::OR, half, lost), dag.compare_with(op::SETLT, x, 0));
    let in_range = dag.select(is_large, half, x);
    let converted = dag.node(op::SINT_TO_FP, ty, &[in_range]);
    let doubled = dag.binary(op::FADD, converted, converted);
    Some(dag.select(is_large, doubled, converted))
}
