//! Division by constants, as multiplication by a reciprocal (Granlund and Montgomery's method).

use crate::dag::{self, Dag, Flags, Op, Value, op};
use crate::target::Features;

/// The high half of a product with a constant, if the target has a cheap way to it.
fn high_product(dag: &mut Dag, is_signed: bool, x: Value, factor: i128) -> Option<Value> {
    let (ty, (high, extension)) = (dag.ty(x), if is_signed { (op::MULHS, op::SEXT) } else { (op::MULHU, op::ZEXT) });
    if dag.has_features(Features::OPTIMIZE_FOR_SIZE) {
        return None;
    }
    if ty.is_vector() {
        return (ty.bits() <= 32).then(|| dag.by_constant(high, x, factor as i64));
    }
    let is_wide_enough = |wide: &dag::Ty| wide.bits() >= 2 * ty.bits() && wide.bits() <= 64;
    let Some(wide) = dag.legality.integers().filter(is_wide_enough).find(|&wide| dag.legality.has(op::MUL, wide))
    else {
        return dag.legality.has(high, ty).then(|| dag.by_constant(high, x, factor as i64));
    };
    let extended = dag.resize(extension, x, wide);
    let product = dag.by_constant(op::MUL, extended, factor as i64);
    let shifted = dag.by_constant(if is_signed { op::SRA } else { op::SRL }, product, ty.bits());
    Some(dag.resize(extension, shifted, ty))
}

/// The least shift, and its factor, with which `x * factor >> (bits + shift)` is `x / divisor` for every `x` of
/// `precision` bits. The factor may need one bit more than `bits`.
fn reciprocal(divisor: u64, bits: u32, precision: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let (mut quotient, mut rest) = ((1 << bits) / divisor, (1 << bits) % divisor);
    let mut shift = 0;
    while divisor - rest > 1 << (bits + shift - precision) {
        (quotient, rest) = (2 * quotient + 2 * rest / divisor, 2 * rest % divisor);
        shift += 1;
    }
    (quotient + 1, shift)
}

/// A quotient that is known to be whole: the odd part of the divisor has an inverse.
fn exact(dag: &mut Dag, shift: Op, x: Value, divisor: i64) -> Value {
    let odd = divisor >> divisor.trailing_zeros();
    let inverse = (0..5).fold(odd, |inverse, _| inverse.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(inverse))));
    let shifted = dag.by_constant(shift, x, divisor.trailing_zeros());
    dag.by_constant(op::MUL, shifted, inverse)
}

pub fn unsigned(dag: &mut Dag, root: Value, x: Value, divisor: i64) -> Option<Value> {
    let (ty, bits) = (dag.ty(x), dag.ty(x).bits());
    let magnitude = Some(dag::unsigned(divisor, bits)).filter(|&magnitude| magnitude != 0)?;
    if magnitude.is_power_of_two() {
        return Some(dag.by_constant(op::SRL, x, magnitude.ilog2()));
    }
    if divisor < 0 {
        let is_one = dag.compare_with(op::SETUGE, x, divisor);
        return Some(dag.resize(op::ZEXT, is_one, ty));
    }
    if dag[root].flags.has(Flags::EXACT) {
        return Some(exact(dag, op::SRL, x, divisor));
    }
    let precision = 64 - dag::unsigned(!dag.known_zeros(x) as i64, bits).leading_zeros();
    let (factor, shift) = reciprocal(magnitude, bits, precision);
    if factor >> bits == 0 {
        let high = high_product(dag, false, x, factor as i128)?;
        return Some(dag.by_constant(op::SRL, high, shift));
    }
    let twos = magnitude.trailing_zeros();
    if twos > 0 {
        let (factor, shift) = reciprocal(magnitude >> twos, bits, bits - twos);
        let halved = dag.by_constant(op::SRL, x, twos);
        let high = high_product(dag, false, halved, factor as i128)?;
        return Some(dag.by_constant(op::SRL, high, shift));
    }
    // The factor's top bit adds `x` to the product; averaging the two keeps the sum from overflowing.
    let high = high_product(dag, false, x, (factor - (1 << bits)) as i128)?;
    let difference = dag.binary(op::SUB, x, high);
    let half = dag.by_constant(op::SRL, difference, 1);
    let mean = dag.binary(op::ADD, half, high);
    Some(dag.by_constant(op::SRL, mean, shift - 1))
}

pub fn signed(dag: &mut Dag, root: Value, x: Value, divisor: i64) -> Option<Value> {
    let (bits, magnitude) = (dag.ty(x).bits(), Some(divisor.unsigned_abs()).filter(|&magnitude| magnitude != 0)?);
    if dag[root].flags.has(Flags::EXACT) {
        return Some(exact(dag, op::SRA, x, divisor));
    }
    if divisor > 0 && dag.fits_unsigned(x, bits - 1) {
        return unsigned(dag, root, x, divisor);
    }
    let quotient = if magnitude == 1 {
        x
    } else if magnitude.is_power_of_two() {
        let sign = if magnitude == 2 { x } else { dag.by_constant(op::SRA, x, bits - 1) };
        let bias = dag.by_constant(op::SRL, sign, bits - magnitude.ilog2());
        let biased = dag.binary(op::ADD, x, bias);
        dag.by_constant(op::SRA, biased, magnitude.ilog2())
    } else {
        let (factor, shift) = reciprocal(magnitude, bits, bits - 1);
        let reads_negative = factor >> (bits - 1) != 0;
        let high = high_product(dag, true, x, factor as i128 - (i128::from(reads_negative) << bits))?;
        let high = if reads_negative { dag.binary(op::ADD, high, x) } else { high };
        let floor = dag.by_constant(op::SRA, high, shift);
        let is_negative = dag.by_constant(op::SRL, x, bits - 1);
        dag.binary(op::ADD, floor, is_negative)
    };
    Some(if divisor < 0 { dag.negate(quotient) } else { quotient })
}

pub fn remainder(dag: &mut Dag, root: Value, x: Value, divisor: i64) -> Option<Value> {
    let bits = dag.ty(x).bits();
    let is_signed = dag.op(root) == op::SREM && !(divisor > 0 && dag.fits_unsigned(x, bits - 1));
    if !is_signed && dag::unsigned(divisor, bits).is_power_of_two() {
        return Some(dag.by_constant(op::AND, x, divisor.wrapping_sub(1)));
    }
    let quotient = if is_signed { signed(dag, root, x, divisor) } else { unsigned(dag, root, x, divisor) }?;
    let product = dag.by_constant(op::MUL, quotient, divisor);
    Some(dag.binary(op::SUB, x, product))
}
