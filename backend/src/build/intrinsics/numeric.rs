//! The arithmetic intrinsics that are built from other operations. All work lane by lane on vectors.

use super::{Intrinsic, Use, one};
use crate::Result;
use crate::build::{Lowering, unsupported};
use crate::dag::float_format::{FloatFormat, bits_of, power_of_two};
use crate::dag::library;
use crate::dag::{Dag, Op, Parts, Ty, Value, op};

pub(super) fn by_name(name: &[u8]) -> Option<Intrinsic> {
    use Intrinsic::Built;
    Some(match name {
        b"smul.fix" => Built("IIk:I", |it, call| it.fixed_point(op::MUL, op::SEXT, false, call)),
        b"umul.fix" => Built("IIk:I", |it, call| it.fixed_point(op::MUL, op::ZEXT, false, call)),
        b"sdiv.fix" => Built("IIk:I", |it, call| it.fixed_point(op::SDIV, op::SEXT, false, call)),
        b"udiv.fix" => Built("IIk:I", |it, call| it.fixed_point(op::UDIV, op::ZEXT, false, call)),
        b"smul.fix.sat" => Built("IIk:I", |it, call| it.fixed_point(op::MUL, op::SEXT, true, call)),
        b"umul.fix.sat" => Built("IIk:I", |it, call| it.fixed_point(op::MUL, op::ZEXT, true, call)),
        b"sdiv.fix.sat" => Built("IIk:I", |it, call| it.fixed_point(op::SDIV, op::SEXT, true, call)),
        b"udiv.fix.sat" => Built("IIk:I", |it, call| it.fixed_point(op::UDIV, op::ZEXT, true, call)),
        b"clmul" => Built("II:I", |it, call| one(carryless_product(it.dag, call[0], call[1]))),
        b"fptosi.sat" => Built("F:i", |it, call| one(it.dag.node(op::FP_TO_SINT_SAT, call.result(), &[call[0]]))),
        b"fptoui.sat" => Built("F:i", |it, call| one(it.dag.node(op::FP_TO_UINT_SAT, call.result(), &[call[0]]))),
        b"lround" | b"llround" => Built("F:i", |it, call| rounded_integer(it.dag, op::FROUND, call)),
        b"lrint" | b"llrint" => Built("F:i", |it, call| rounded_integer(it.dag, op::FRINT, call)),
        b"powi" => Built("Fs:F", |it, call| with_exponent(it.dag, op::FPOWI, call)),
        b"ldexp" => Built("Fi:F", |it, call| with_exponent(it.dag, op::FLDEXP, call)),
        b"frexp" => Built("F:Fi", |it, call| match call.result().element() {
            Ty::PPCF128 => unsupported("`frexp` of `ppc_fp128`"),
            _ => Ok(fraction_and_exponent(it.dag, call[0], call.results[1]).into()),
        }),
        b"modf" => Built("F:FF", |it, call| Ok(fraction_and_integer(it.dag, call[0]).into())),
        b"sincos" => Built("F:FF", |it, call| Ok([op::FSIN, op::FCOS].map(|op| it.dag.unary(op, call[0])).into())),
        b"is.fpclass" => Built("Fk:m", |it, call| one(is_in_classes(it.dag, call[0], it.dag.constant_bits(call[1])))),
        b"convert.from.fp16" => Built("s:F", |it, call| {
            let bits = it.dag.resize(op::ZEXT, call[0], Ty::I16);
            let half = it.dag.bitconvert(bits, Ty::F16);
            one(it.dag.resize_float(half, call.result().element()))
        }),
        b"convert.to.fp16" => Built("F:i", |it, call| {
            let half = it.dag.resize_float(call[0], call.result().with_element(Ty::F16));
            one(bits_of(it.dag, half))
        }),
        _ => return None,
    })
}

impl Lowering<'_> {
    /// Works at a width that holds the exact result, and rounds it down.
    fn fixed_point(&mut self, op: Op, extension: Op, saturates: bool, call: &Use<'_>) -> Result<Parts> {
        let (ty, scale, is_signed) = (call.result(), self.dag.constant_bits(call[2]), extension == op::SEXT);
        let width = i64::from(ty.bits()) + if op == op::MUL { ty.bits().into() } else { scale.saturating_add(1) };
        if !(0..=ty.bits().into()).contains(&scale) || width > Ty::MAX_BITS.into() {
            return unsupported(format_args!("fixed-point arithmetic on {ty} with a scale of {scale}"));
        }
        let wide = ty.with_element(Ty::int(width as u32));
        let [a, b] = [0, 1].map(|index| self.dag.resize(extension, call[index], wide));
        let a = if op == op::MUL { a } else { self.dag.by_constant(op::SHL, a, scale) };
        let mut result = self.binary(op, a, b);
        let dag = &mut *self.dag;
        if op == op::MUL {
            result = dag.by_constant(if is_signed { op::SRA } else { op::SRL }, result, scale);
        } else if is_signed {
            let (product, signs) = (dag.binary(op::MUL, result, b), dag.binary(op::XOR, a, b));
            let (is_inexact, is_negative) = (dag.compare(op::SETNE, product, a), dag.compare_with(op::SETLT, signs, 0));
            let was_rounded_up = dag.binary(op::AND, is_inexact, is_negative);
            let step = dag.resize(op::ZEXT, was_rounded_up, wide);
            result = dag.binary(op::SUB, result, step);
        }
        one(if saturates { saturate(dag, result, is_signed, ty) } else { dag.resize(op::ANYEXT, result, ty) })
    }
}

/// The nearest number of the narrower type `ty`.
fn saturate(dag: &mut Dag, value: Value, is_signed: bool, ty: Ty) -> Value {
    let most = dag.low_mask(dag.ty(value), ty.bits() - u32::from(is_signed));
    let mut clamped = dag.binary(if is_signed { op::SMIN } else { op::UMIN }, value, most);
    if is_signed {
        let least = dag.by_constant(op::XOR, most, -1);
        clamped = dag.binary(op::SMAX, clamped, least);
    }
    dag.resize(op::ANYEXT, clamped, ty)
}

fn carryless_product(dag: &mut Dag, a: Value, b: Value) -> Value {
    let (bits, zero) = (dag.ty(a).bits(), dag.constant(dag.ty(a), 0));
    (0..bits).fold(zero, |sum, bit| {
        let raised = dag.by_constant(op::SHL, b, bits - 1 - bit);
        let (mask, shifted) = (dag.by_constant(op::SRA, raised, bits - 1), dag.by_constant(op::SHL, a, bit));
        let term = dag.binary(op::AND, shifted, mask);
        dag.binary(op::XOR, sum, term)
    })
}

fn rounded_integer(dag: &mut Dag, rounding: Op, call: &Use<'_>) -> Result<Parts> {
    let rounded = dag.unary(rounding, call[0]);
    one(dag.node(op::FP_TO_SINT, call.result(), &[rounded]))
}

/// The routines take an `int`. Any exponent beyond that overflows or underflows as the largest one does.
fn with_exponent(dag: &mut Dag, op: Op, call: &Use<'_>) -> Result<Parts> {
    let (given, int) = (dag.ty(call[1]), library::c_int(dag));
    let exponent =
        if given.bits() > int.bits() { saturate(dag, call[1], true, given.with_element(int)) } else { call[1] };
    let exponent = dag.resize(op::SEXT, exponent, given.with_element(dag.legality.promoted(int)));
    one(dag.node(op, call.result(), &[call[0], exponent]))
}

/// `frexp`. A subnormal number is scaled up first, and then only the exponent field changes.
fn fraction_and_exponent(dag: &mut Dag, x: Value, exponent_type: Ty) -> [Value; 2] {
    let (float, ty, format) = (dag.ty(x), dag.ty(x).as_integer(), FloatFormat::of(dag.ty(x)));
    let (is_subnormal, is_special) = (is_in_classes(dag, x, 0b00_1001_0000), is_in_classes(dag, x, 0b10_0110_0111));
    let factor = power_of_two(dag, float, format.precision as i32);
    let scaled = dag.binary(op::FMUL, x, factor);
    let normal = dag.select(is_subnormal, scaled, x);
    let (bits, field_mask) = (bits_of(dag, normal), u128::from(2 * format.bias + 1) << format.stored);
    let [field_mask, others, half] =
        [field_mask, !field_mask, format.power_of_two(-1)].map(|bits| dag.wide_constant(ty, bits));
    let (field, rest) = (dag.binary(op::AND, bits, field_mask), dag.binary(op::AND, bits, others));
    let (fraction, field) = (dag.binary(op::OR, rest, half), dag.by_constant(op::SRL, field, format.stored));
    let (fraction, field) = (dag.bitconvert(fraction, float), dag.resize(op::ZEXT, field, exponent_type));
    let [usual, lowered, zero] =
        [format.bias - 1, format.bias - 1 + format.precision, 0].map(|bias| dag.constant(exponent_type, bias.into()));
    let bias = dag.select(is_subnormal, lowered, usual);
    let exponent = dag.binary(op::SUB, field, bias);
    [dag.select(is_special, x, fraction), dag.select(is_special, zero, exponent)]
}

/// `modf`. The fraction of an infinity is zero.
fn fraction_and_integer(dag: &mut Dag, x: Value) -> [Value; 2] {
    let (integer, zero) = (dag.unary(op::FTRUNC, x), dag.constant(dag.ty(x), 0));
    let (is_whole, difference) = (dag.compare(op::SETOEQ, x, integer), dag.binary(op::FSUB, x, integer));
    let fraction = dag.select(is_whole, zero, difference);
    [dag.binary(op::FCOPYSIGN, fraction, x), integer]
}

/// `is.fpclass`. Read as unsigned integers, the floats of each class are one range, and neighbours share a test.
fn is_in_classes(dag: &mut Dag, x: Value, classes: i64) -> Value {
    /// The bits for zero, subnormal, normal, infinite, signalling NaN and quiet NaN: positive, then negative.
    const ORDER: [u32; 12] = [6, 7, 8, 9, 0, 1, 5, 4, 3, 2, 0, 1];
    let x = if dag.ty(x).element() == Ty::PPCF128 { dag.resize_float(x, Ty::F64) } else { x };
    let (ty, format, mut bits) = (dag.ty(x).as_integer(), FloatFormat::of(dag.ty(x)), bits_of(dag, x));
    let (infinity, wanted) = (format.infinity(), ORDER.map(|bit| classes >> bit & 1 != 0));
    let starts = [0, 1, 1 << format.stored, infinity, infinity + 1, infinity | format.quiet()];
    let start = |index: usize| starts[index % 6].wrapping_add(format.sign().wrapping_mul(index as u128 / 6));
    let wanted = if wanted[..6] == wanted[6..] { &wanted[..6] } else { &wanted[..] };
    if wanted.len() == 6 {
        let magnitude = dag.low_mask(ty, ty.bits() - 1);
        bits = dag.binary(op::AND, bits, magnitude);
    }
    let (mut found, mut first) = (dag.constant(ty.with_element(Ty::I1), 0), 0);
    for run in wanted.chunk_by(|a, b| a == b) {
        if run[0] {
            let span = start(first + run.len()).wrapping_sub(start(first) + 1);
            let [least, span] = [start(first), span].map(|number| dag.wide_constant(ty, number));
            let distance = dag.binary(op::SUB, bits, least);
            let is_within = dag.compare(op::SETULE, distance, span);
            found = dag.binary(op::OR, found, is_within);
        }
        first += run.len();
    }
    found
}
