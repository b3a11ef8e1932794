//! Shapes that compilers look for, and that chance alone would seldom make.

use super::builder::Builder;
use super::constants::Constants;
use super::{Op, Operand};

/// The lanes that a shuffle takes, by the name of its kind. `start` is the lane that some kinds begin at.
pub fn named_lanes(name: &str, count: usize, start: usize) -> Option<Vec<usize>> {
    let woven = |at: usize| at / 2 + at % 2 * count;
    let lane = |at: usize| match name {
        "interleave_low" => Some(woven(at)),
        "interleave_high" => Some(count / 2 + woven(at)),
        "even_lanes" => Some(2 * at),
        "odd_lanes" => Some(2 * at + 1),
        "slide" => Some(start + at),
        "splat_lane" => Some(start),
        "low_half" | "concat" => Some(at),
        "high_half" => Some(count + at),
        _ => None,
    };
    (0..count).map(lane).collect()
}

/// The lanes of some shuffle of two vectors of `count` lanes, most often one that has an instruction.
pub fn any_lanes(random: &mut Constants, count: usize, lanes: usize) -> Vec<usize> {
    // Wide vectors are often shuffled in each half alike.
    let group = if count.is_multiple_of(4) && lanes == count && random.one_in(3) { count / 2 } else { count };
    let (start, style) = (random.pick(&[0, 0, 1, group / 2, group - 1]), random.rng.usize(..11));
    let half = group.div_ceil(2);
    let lane = |at: usize| {
        let (any, side) = (random.rng.usize(..2 * group), random.rng.usize(..2) * group);
        let woven = start + at / 2 + at % 2 * group;
        let in_half = |which: usize| if at / half == which { which * half + any % half } else { at };
        let by_half = any % group + at / half * group;
        [
            start,
            start + at,
            start + 2 * at,
            woven,
            at + side,
            at ^ start,
            any % group,
            any,
            in_half(0),
            in_half(1),
            by_half,
        ][style]
    };
    let first: Vec<_> = (0..if group == count { lanes } else { group }).map(lane).map(|it| it % (2 * group)).collect();
    let spread = |at: usize| first[at % first.len()] % group + first[at % first.len()] / group * count;
    (0..lanes).map(|at| spread(at) + at / first.len() * group).collect()
}

impl Builder<'_> {
    /// A sum or a difference, and whether it wraps, in any of the ways in which that is written.
    pub fn with_carry(&mut self, subtracts: bool, a: Operand, b: Operand) -> (Operand, Operand) {
        let value = self.binary(if subtracts { "sub" } else { "add" }, a.clone(), b.clone());
        let carry = match (subtracts, self.random.rng.u32(..4)) {
            (false, 0) => self.binary("icmp ult", value.clone(), a),
            (false, 1) => self.binary("icmp ugt", b, value.clone()),
            (false, _) => self.binary("uadd.with.overflow", a, b),
            (true, 0 | 1) => self.binary("icmp ult", a, b),
            (true, _) => self.binary("usub.with.overflow", a, b),
        };
        (value, carry)
    }

    /// One limb of a long sum or difference. Carries have the type of the limbs.
    pub fn limb(&mut self, subtracts: bool, a: Operand, b: Operand, carry: Operand) -> (Operand, Operand) {
        let (ty, [first, second]) = (self.type_of(&a), if self.random.one_in(3) { [carry, b] } else { [b, carry] });
        let (partial, one) = self.with_carry(subtracts, a, first);
        let (value, other) = self.with_carry(subtracts, partial, second);
        let carry = if self.random.rng.bool() {
            let either = self.binary("or", one, other);
            self.resize("zext", either, ty.bits())
        } else {
            let [one, other] = [one, other].map(|carry| self.resize("zext", carry, ty.bits()));
            let name = self.random.pick(&["add", "add", "or", "xor"]);
            self.binary(name, one, other)
        };
        (value, carry)
    }

    /// The same through a type of twice the width.
    pub fn wide_limb(&mut self, terms: [Operand; 3]) -> (Operand, Operand) {
        let bits = self.type_of(&terms[0]).bits();
        let [a, b, c] = terms.map(|term| self.resize("zext", term, 2 * bits));
        let partial = self.binary("add", a, b);
        let sum = self.binary("add", partial, c);
        let high = self.binary("lshr", sum.clone(), Operand::int(2 * bits, bits));
        (self.resize("zext", sum, bits), self.resize("zext", high, bits))
    }

    pub fn negated(&mut self, value: Operand) -> Operand {
        self.push(self.type_of(&value), Op::Lanewise(super::Operation::named("fneg"), 0), vec![value])
    }
}
