//! Conversions of floats that have no instruction and no routine. All round to nearest, ties to even.

use crate::dag::float_format::{FloatFormat, bits_of, power_of_two};
use crate::dag::{Dag, Node, Ty, Value, op};

/// Numbers too large for a signed conversion are brought into its range first.
pub fn to_unsigned(dag: &mut Dag, root: Value) -> Option<Value> {
    let (x, ty) = (dag.operand(root, 0), dag.ty(root));
    if !dag.legality.has_operation(op::FP_TO_SINT, [ty, dag.ty(x)]) {
        return None;
    }
    let limit = power_of_two(dag, dag.ty(x), ty.bits() as i32 - 1);
    let (reduced, top_bit) = (dag.binary(op::FSUB, x, limit), dag.single_bit(ty, ty.bits() - 1));
    let (small, large) = (dag.node(op::FP_TO_SINT, ty, &[x]), dag.node(op::FP_TO_SINT, ty, &[reduced]));
    let (large, is_small) = (dag.binary(op::XOR, large, top_bit), dag.compare(op::SETOLT, x, limit));
    Some(dag.select(is_small, small, large))
}

/// Numbers with the top bit set are halved and doubled. The lost bit is kept as a sticky one, for rounding.
pub fn from_unsigned(dag: &mut Dag, root: Value) -> Option<Value> {
    let (x, ty) = (dag.operand(root, 0), dag.ty(root));
    if !dag.legality.has_operation(op::SINT_TO_FP, [ty, dag.ty(x)])
        || dag.ty(x).bits() < FloatFormat::of(ty).precision + 3
    {
        return None;
    }
    let (half, lost) = (dag.by_constant(op::SRL, x, 1), dag.by_constant(op::AND, x, 1));
    let (half, is_large) = (dag.binary(op::OR, half, lost), dag.compare_with(op::SETLT, x, 0));
    let in_range = dag.select(is_large, half, x);
    let converted = dag.node(op::SINT_TO_FP, ty, &[in_range]);
    let doubled = dag.binary(op::FADD, converted, converted);
    Some(dag.select(is_large, doubled, converted))
}

/// `fp_to_sint_sat` or `fp_to_uint_sat`. The limits are powers of two, so they are exact or infinite.
pub fn saturate(dag: &mut Dag, root: Value) -> Option<Value> {
    let (x, ty, is_signed) = (dag.operand(root, 0), dag.ty(root), dag.op(root) == op::FP_TO_SINT_SAT);
    let (float, digits) = (dag.ty(x), ty.bits() - u32::from(is_signed));
    let converted = dag.node(if is_signed { op::FP_TO_SINT } else { op::FP_TO_UINT }, ty, &[x]);
    let (limit, most, zero) = (power_of_two(dag, float, digits as i32), dag.low_mask(ty, digits), dag.constant(ty, 0));
    let is_large = dag.compare(op::SETOGE, x, limit);
    let capped = dag.select(is_large, most, converted);
    if !is_signed {
        let is_positive = dag.compare_with(op::SETOGT, x, 0);
        return Some(dag.select(is_positive, capped, zero));
    }
    let format = FloatFormat::of(float);
    let floor = dag.wide_constant(float, format.sign() | format.power_of_two(digits as i32));
    let (is_small, least) = (dag.compare(op::SETOLE, x, floor), dag.single_bit(ty, digits));
    let (clamped, is_nan) = (dag.select(is_small, least, capped), dag.compare(op::SETUO, x, x));
    Some(dag.select(is_nan, zero, clamped))
}

/// Turns a result that was rounded to nearest into the one that was rounded to odd, which is safe to round again.
pub(super) fn round_to_odd(dag: &mut Dag, rounded: Value, is_inexact: Value, is_too_far: Value) -> Value {
    let bits = bits_of(dag, rounded);
    let step = dag.resize(op::ZEXT, is_too_far, dag.ty(bits));
    let truncated = dag.binary(op::SUB, bits, step);
    let odd = dag.by_constant(op::OR, truncated, 1);
    let chosen = dag.select(is_inexact, odd, bits);
    dag.bitconvert(chosen, dag.ty(rounded))
}

pub fn to_bfloat(dag: &mut Dag, mut x: Value) -> Option<Value> {
    if dag.ty(x) != Ty::F32 {
        let single = dag.node(op::FPROUND, Ty::F32, &[x]);
        let back = dag.node(op::FPEXTEND, dag.ty(x), &[single]);
        let [rounded, exact] = [back, x].map(|value| dag.unary(op::FABS, value));
        let [is_inexact, is_too_far] = [op::SETONE, op::SETOGT].map(|test| dag.compare(test, rounded, exact));
        x = round_to_odd(dag, single, is_inexact, is_too_far);
    }
    let bits = bits_of(dag, x);
    let (upper, almost_half) = (dag.by_constant(op::SRL, bits, 16), dag.by_constant(op::ADD, bits, 0x7fff));
    let parity = dag.by_constant(op::AND, upper, 1);
    let (rounded, quiet) = (dag.binary(op::ADD, almost_half, parity), dag.by_constant(op::OR, bits, 1 << 22));
    let magnitude = dag.by_constant(op::AND, bits, i32::MAX);
    let is_nan = dag.compare_with(op::SETUGT, magnitude, 0x7f80_0000);
    let chosen = dag.select(is_nan, quiet, rounded);
    let narrow = dag.bit_field(chosen, 16, Ty::I16);
    Some(dag.bitconvert(narrow, Ty::BF16))
}

/// Converts between a float and an integer of any width, with integer operations alone.
pub(super) fn on_bits(dag: &mut Dag, node: &Node) -> Option<Value> {
    match node.op {
        _ if dag.keys(node).contains(&Ty::PPCF128) => None,
        op::FP_TO_SINT | op::FP_TO_UINT => Some(to_integer(dag, node.words[0], node.ty)),
        op::SINT_TO_FP | op::UINT_TO_FP => Some(from_integer(dag, node.words[0], node.op == op::SINT_TO_FP, node.ty)),
        _ => None,
    }
}

fn to_integer(dag: &mut Dag, x: Value, ty: Ty) -> Value {
    let (FloatFormat { precision, stored, bias }, bits) = (FloatFormat::of(dag.ty(x)), bits_of(dag, x));
    let work = Ty::int(ty.bits().max(precision).next_power_of_two());
    // With its leading one at the top, the significand need only move down.
    let significand = dag.resize(op::ANYEXT, bits, work);
    let (raised, one) = (dag.by_constant(op::SHL, significand, work.bits() - precision), work.bits() - 1);
    let one = dag.single_bit(work, one);
    let (significand, field) = (dag.binary(op::OR, raised, one), dag.bit_field(bits, stored, Ty::I32));
    let (exponent, top) = (dag.by_constant(op::AND, field, 2 * bias + 1), bias + work.bits() - 1);
    let top = dag.constant(Ty::I32, top.into());
    let amount = dag.binary(op::SUB, top, exponent);
    let amount = dag.resize(op::ZEXT, amount, work);
    let (magnitude, zero) = (dag.binary(op::SRL, significand, amount), dag.constant(work, 0));
    let (is_fraction, is_negative) =
        (dag.compare_with(op::SETULT, exponent, bias), dag.compare_with(op::SETLT, bits, 0));
    let negated = dag.negate(magnitude);
    let signed = dag.select(is_negative, negated, magnitude);
    let whole = dag.select(is_fraction, zero, signed);
    dag.resize(op::ANYEXT, whole, ty)
}

fn from_integer(dag: &mut Dag, x: Value, is_signed: bool, float: Ty) -> Value {
    let (format @ FloatFormat { precision, stored, bias }, ty) = (FloatFormat::of(float), float.as_integer());
    let work = Ty::int(dag.ty(x).bits().max(ty.bits()).next_power_of_two());
    let magnitude = if is_signed { dag.unary(op::ABS, x) } else { x };
    let magnitude = dag.resize(op::ZEXT, magnitude, work);
    let zeros = dag.unary(op::CTLZ_ZERO_UNDEF, magnitude);
    let normal = dag.binary(op::SHL, magnitude, zeros);
    let (significand, rest) =
        (dag.bit_field(normal, work.bits() - precision, ty), dag.by_constant(op::SHL, normal, precision));
    // An odd significand tips a tie over the half.
    let parity = dag.by_constant(op::AND, significand, 1);
    let parity = dag.resize(op::ZEXT, parity, work);
    let (rest, half) = (dag.binary(op::OR, rest, parity), dag.single_bit(work, work.bits() - 1));
    let rounds_up = dag.compare(op::SETUGT, rest, half);
    let (zeros, carry) = (dag.resize(op::ANYEXT, zeros, ty), dag.resize(op::ZEXT, rounds_up, ty));
    // The leading one adds itself to the exponent, and so does a carry out of the significand.
    let top = dag.constant(ty, (bias + work.bits() - 2).into());
    let exponent = dag.binary(op::SUB, top, zeros);
    let field = dag.by_constant(op::SHL, exponent, precision - 1);
    let mut bits = [significand, carry].into_iter().fold(field, |sum, term| dag.binary(op::ADD, sum, term));
    if stored == precision {
        let (fraction, exponent) =
            (dag.bit_field(bits, 0, Ty::int(stored - 1)), dag.bit_field(bits, stored - 1, Ty::I16));
        let one = dag.constant(Ty::I1, 1);
        bits = dag.concatenate(&[fraction, one, exponent], ty);
    }
    if dag.ty(x).bits() > bias + 1 {
        let overflows = dag.compare_with(op::SETUGE, exponent, 2 * bias);
        let infinity = dag.wide_constant(ty, format.infinity());
        bits = dag.select(overflows, infinity, bits);
    }
    if is_signed {
        let (is_negative, sign) = (dag.compare_with(op::SETLT, x, 0), dag.wide_constant(ty, format.sign()));
        let negative = dag.binary(op::OR, bits, sign);
        bits = dag.select(is_negative, negative, bits);
    }
    let (is_zero, zero) = (dag.compare_with(op::SETEQ, x, 0), dag.constant(ty, 0));
    let bits = dag.select(is_zero, zero, bits);
    dag.bitconvert(bits, float)
}
