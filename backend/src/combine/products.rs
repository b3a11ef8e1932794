//! Products by constants as shifts and sums, remainders from quotients, and quotients of floats as products.

use crate::dag::{Dag, Flags, Node, Value, op, unsigned};
use crate::evaluate::reciprocal;
use crate::ir::sign_extend;
use crate::target::Features;
use smallvec::SmallVec;

pub fn by_constant(dag: &mut Dag, x: Value, factor: i64) -> Option<Value> {
    let (ty, twos) = (dag.ty(x), factor.trailing_zeros());
    // The non-adjacent form has the fewest terms: each is a shift, and whether it is subtracted.
    let (mut terms, mut rest) = (SmallVec::<[(u32, bool); 8]>::new(), factor.checked_shr(twos)?);
    while rest != 0 && terms.len() < 8 {
        let shift = rest.trailing_zeros();
        let is_subtracted = rest >> shift & 3 == 3 && rest >> shift != 3;
        terms.push((shift, is_subtracted));
        let term = if is_subtracted { (-1i64) << shift } else { 1 << shift };
        rest = sign_extend(rest.wrapping_sub(term) as u64, ty.bits() - twos);
    }
    let is_for_size = dag.has_features(Features::OPTIMIZE_FOR_SIZE);
    let pays = match *terms {
        _ if !dag.legality.has(op::MUL, dag.legality.word) => terms.len() <= if is_for_size { 2 } else { 5 },
        _ if is_for_size || ty.bits() > dag.register_bits() => false,
        [_] => true,
        // Many machines add and shift by a little at once.
        [(_, false), (1..=3, false)] => true,
        [(_, low), (_, high)] => twos == 0 && !(low && high),
        _ => false,
    };
    if !pays {
        return None;
    }
    terms.sort_by_key(|&(_, is_subtracted)| is_subtracted);
    let sum = terms.into_iter().fold(dag.constant(ty, 0), |sum, (shift, is_subtracted)| {
        let term = dag.by_constant(op::SHL, x, shift);
        dag.binary(if is_subtracted { op::SUB } else { op::ADD }, sum, term)
    });
    Some(dag.by_constant(op::SHL, sum, twos))
}

/// Where the quotient is needed too, a product is cheaper than a second division. The two quotients then merge.
pub fn remainder_from_quotient(dag: &mut Dag, root: Value, a: Value, b: Value) -> Option<Value> {
    let (op, block) = (if dag.op(root) == op::SREM { op::SDIV } else { op::UDIV }, dag[root].block);
    let is_twin = |node: &Node| {
        (node.op == op && node.uses > 0 && [0, 1].map(|index| dag.resolve(node.words[index])) == [a, b])
            && dag.cfg.dominates(node.block, block)
    };
    let has_twin = dag.made_near(root).map(|it| &dag[it]).any(is_twin);
    (has_twin && dag.legality.has(op::MUL, dag.legality.word)).then(|| {
        let quotient = dag.binary(op, a, b);
        let product = dag.binary(op::MUL, quotient, b);
        dag.binary(op::SUB, a, product)
    })
}

/// Multiplies by the reciprocal of a constant, if that is exact or the flags allow it.
pub fn by_reciprocal(dag: &mut Dag, root: Value, x: Value, divisor: Value) -> Option<Value> {
    let ty = Some(dag.ty(x)).filter(|ty| ty.bits() <= 64)?;
    let bits = unsigned(dag.splat_value(divisor)?, ty.bits());
    let (inverse, is_exact) = reciprocal(ty.element(), bits.into())?;
    (is_exact || dag[root].flags.has(Flags::ARCP)).then(|| dag.by_constant(op::FMUL, x, inverse as i64))
}
