//! The integer expansions whose shape depends on the width.

use crate::dag::{Dag, Ty, Value, library, op};

/// The constant whose groups of `width` bits are all ones and all zeros in turn, from the lowest.
fn stripes(dag: &mut Dag, like: Value, width: u32) -> Value {
    let word = |index: u32| {
        (0..64).fold(0, |word, bit| word | u64::from(((index * 64 + bit) / width).is_multiple_of(2)) << bit)
    };
    dag.constant_from(dag.ty(like), word)
}

/// The upper half of the unsigned product, from a routine of twice the width, where the target can't multiply.
pub fn double_product(dag: &mut Dag, a: Value, b: Value) -> Option<Value> {
    let (ty, wide) = (dag.ty(a), Ty::int(dag.ty(a).bits().min(128) * 2));
    if ty.is_vector() || dag.legality.has(op::MUL, dag.legality.word) {
        return None;
    }
    library::routine(dag, op::MUL, [wide, Ty::VOID])?;
    let [a, b] = [a, b].map(|factor| dag.resize(op::ZEXT, factor, wide));
    let product = dag.binary(op::MUL, a, b);
    Some(dag.bit_field(product, ty.bits(), ty))
}

/// The upper half of the unsigned product, from four products of halves. The width must be even.
pub fn high_product(dag: &mut Dag, a: Value, b: Value) -> Option<Value> {
    let ty = Some(dag.ty(a)).filter(|ty| ty.bits().is_multiple_of(2))?;
    let mask = dag.low_mask(ty, ty.bits() / 2);
    let halves = |dag: &mut Dag, x| (dag.binary(op::AND, x, mask), dag.by_constant(op::SRL, x, ty.bits() / 2));
    let multiply_add = |dag: &mut Dag, x, y, addend| {
        let product = dag.binary(op::MUL, x, y);
        dag.binary(op::ADD, product, addend)
    };
    let ((a_low, a_high), (b_low, b_high)) = (halves(dag, a), halves(dag, b));
    let lowest = dag.binary(op::MUL, a_low, b_low);
    let carried = dag.by_constant(op::SRL, lowest, ty.bits() / 2);
    let first = multiply_add(dag, a_high, b_low, carried);
    let (first_low, first_high) = halves(dag, first);
    let second = multiply_add(dag, a_low, b_high, first_low);
    let second_high = dag.by_constant(op::SRL, second, ty.bits() / 2);
    let highest = multiply_add(dag, a_high, b_high, first_high);
    Some(dag.binary(op::ADD, highest, second_high))
}

pub fn funnel_by_constant(dag: &mut Dag, root: Value) -> Option<Value> {
    let ([high, low, amount], bits) = (dag[root].words, i64::from(dag.ty(root).bits()));
    let (amount, is_left) = (dag.splat_value(amount).filter(|&amount| amount >= 0)? % bits, dag.op(root) == op::FSHL);
    if amount == 0 {
        return Some(if is_left { high } else { low });
    }
    let up = if is_left { amount } else { bits - amount };
    let (upper, lower) = (dag.by_constant(op::SHL, high, up), dag.by_constant(op::SRL, low, bits - up));
    Some(dag.merge_bits(upper, lower))
}

/// 1, 2, 4 and so on, from `least` to below the width of `value`.
fn widths(dag: &Dag, value: Value, least: u32) -> impl Iterator<Item = u32> + use<> {
    let bits = dag.ty(value).bits();
    (least.ilog2()..).map(|power| 1 << power).take_while(move |&width| width < bits)
}

pub fn leading_zeros(dag: &mut Dag, x: Value) -> Option<Value> {
    let smeared = widths(dag, x, 1).fold(x, |x, width| {
        let shifted = dag.by_constant(op::SRL, x, width);
        dag.binary(op::OR, x, shifted)
    });
    let above = dag.by_constant(op::XOR, smeared, -1);
    Some(dag.unary(op::CTPOP, above))
}

pub fn count_ones(dag: &mut Dag, x: Value) -> Option<Value> {
    let ty = dag.ty(x);
    let can_multiply = ty.bits() <= 128 && ty.bits().is_multiple_of(8) && dag.legality.has(op::MUL, ty);
    let sums = widths(dag, x, 1).filter(|&width| width < 8 || !can_multiply).fold(x, |x, width| {
        let (mask, shifted) = (stripes(dag, x, width), dag.by_constant(op::SRL, x, width));
        let (even, odd) = (dag.binary(op::AND, x, mask), dag.binary(op::AND, shifted, mask));
        dag.binary(op::ADD, even, odd)
    });
    if !can_multiply {
        return Some(sums);
    }
    let ones = dag.constant_from(ty, |_| u64::MAX / 255);
    let total = dag.binary(op::MUL, sums, ones);
    Some(dag.by_constant(op::SRL, total, ty.bits() - 8))
}

/// Exchanges neighbouring groups of each of these widths.
fn swap_groups(dag: &mut Dag, x: Value, widths: impl Iterator<Item = u32>) -> Value {
    widths.fold(x, |x, width| {
        let (mask, shifted) = (stripes(dag, x, width), dag.by_constant(op::SRL, x, width));
        let (even, odd) = (dag.binary(op::AND, x, mask), dag.binary(op::AND, shifted, mask));
        let raised = dag.by_constant(op::SHL, even, width);
        dag.binary(op::OR, raised, odd)
    })
}

pub fn swap_bytes(dag: &mut Dag, x: Value) -> Option<Value> {
    dag.ty(x).bits().is_power_of_two().then(|| swap_groups(dag, x, widths(dag, x, 8)))
}

pub fn reverse_bits(dag: &mut Dag, x: Value) -> Option<Value> {
    let bits = Some(dag.ty(x).bits()).filter(|bits| bits.is_power_of_two())?;
    let bytes = if bits > 8 { dag.unary(op::BSWAP, x) } else { x };
    Some(swap_groups(dag, bytes, widths(dag, x, 1).take(3)))
}
