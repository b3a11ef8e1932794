//! What is known of the bits of scalar integers up to 64 bits wide. The search is bounded, so each answer is cheap.

use super::{Dag, Value, op, unsigned};
use crate::ir::sign_extend;

const DEPTH: u32 = 5;
const MOST_PHI_INPUTS: usize = 4;

/// The bits that are certainly zero, and certainly one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Known {
    pub zeros: u64,
    pub ones: u64,
}

impl Known {
    const NOTHING: Self = Self { zeros: 0, ones: 0 };

    fn fitting(bits: u32) -> Self {
        Self { zeros: !unsigned(-1, bits), ones: 0 }
    }

    /// How many of the low `bits` it takes to hold the value.
    pub fn significant(self, bits: u32) -> u32 {
        64 - unsigned(!self.zeros as i64, bits).leading_zeros()
    }

    fn is_useful(&self) -> bool {
        *self != Self::NOTHING
    }

    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self { zeros: change(self.zeros), ones: change(self.ones) }
    }

    fn with_zeros(self, zeros: u64) -> Self {
        Self { zeros: self.zeros | zeros, ..self }
    }

    fn not(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros }
    }

    fn and(self, other: Self) -> Self {
        Self { zeros: self.zeros | other.zeros, ones: self.ones & other.ones }
    }

    fn either(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    /// A carry is known where the least and the greatest sum have the same.
    fn sum(self, other: Self) -> Self {
        let (least, greatest) = (self.ones.wrapping_add(other.ones), (!self.zeros).wrapping_add(!other.zeros));
        let certain = (self.zeros | self.ones) & (other.zeros | other.ones) & !(least ^ greatest);
        Self { zeros: !least & certain, ones: least & certain }
    }
}

impl Dag {
    pub fn known_bits(&self, value: Value) -> Known {
        self.known(value, DEPTH)
    }

    pub fn known_zeros(&self, value: Value) -> u64 {
        self.known_bits(value).zeros
    }

    /// How many bits hold the value as an unsigned number.
    pub fn unsigned_width(&self, value: Value) -> u32 {
        self.ty(value).bits() - self.leading_zeros(value, DEPTH)
    }

    pub fn signed_width(&self, value: Value) -> u32 {
        self.ty(value).bits() + 1 - self.sign_bits(value, DEPTH)
    }

    pub fn fits_unsigned(&self, value: Value, bits: u32) -> bool {
        self.ty(value).bits() <= bits || self.unsigned_width(value) <= bits
    }

    pub fn fits_signed(&self, value: Value, bits: u32) -> bool {
        self.signed_width(value) <= bits
    }

    fn leading_zeros(&self, value: Value, depth: u32) -> u32 {
        self.known(value, depth).zeros.unbounded_shl(64u32.saturating_sub(self.ty(value).bits())).leading_ones()
    }

    /// The constant amount of a shift.
    pub fn amount(&self, shift: Value) -> Option<u32> {
        let amount = self.constant_value(self.resolve(self.operand(shift, 1)))?;
        (0..self.ty(shift).bits().into()).contains(&amount).then_some(amount as u32)
    }

    /// The inputs of a phi that has few enough to be worth a look.
    fn few_inputs(&self, phi: Value, depth: u32) -> Option<impl Iterator<Item = Value>> {
        let inputs = self.list(phi);
        (depth >= 2 && (1..=MOST_PHI_INPUTS).contains(&inputs.len())).then(|| inputs.iter().copied())
    }

    fn known(&self, value: Value, depth: u32) -> Known {
        let value = self.resolve(value);
        let (node, bits) = (&self[value], self.ty(value).bits());
        if !node.ty.is_small_integer() {
            return Known::NOTHING;
        }
        let of = |index: usize| self.known(node.words[index], depth - 1);
        let significant = |index: usize| of(index).significant(bits);
        // Most operations say nothing if their last operand does not, and the first need not be looked at then.
        let both = |last: usize, join: fn(Known, Known) -> Known| match of(last) {
            Known::NOTHING => Known::NOTHING,
            known => join(of(last - 1), known),
        };
        let from = || self.ty(node.words[0]).bits();
        let known = match node.op {
            op::IMM => Known { zeros: !self.constant_bits(value) as u64, ones: self.constant_bits(value) as u64 },
            op::ZEXTLOAD | op::ASSERT_ZEXT => Known::fitting(node.inner.into()),
            op::SADDO | op::UADDO | op::SSUBO | op::SMULO | op::UMULO => Known::fitting(1),
            op::CTPOP | op::CTLZ | op::CTTZ => Known::fitting(bits.ilog2() + 1),
            _ if self.is_comparison(value) => Known::fitting(1),
            _ if depth == 0 => Known::NOTHING,
            op::AND => Known::and(of(0), of(1)),
            op::OR => both(1, |a, b| Known::and(a.not(), b.not()).not()),
            op::XOR => both(1, |a, b| Known { zeros: a.zeros & b.zeros | a.ones & b.ones, ones: a.zeros & b.ones }),
            op::UMAX | op::SMIN | op::SMAX => both(1, Known::either),
            op::SELECT => both(2, Known::either),
            op::ADD => both(1, Known::sum),
            op::UMIN | op::UREM => Known::fitting(significant(0).min(significant(1))),
            op::UDIV => Known::fitting(significant(0)),
            op::MUL => {
                let (a, b) = (of(0), of(1));
                let low = unsigned(-1, a.zeros.trailing_ones() + b.zeros.trailing_ones());
                Known { zeros: Known::fitting(a.significant(bits) + b.significant(bits)).zeros | low, ones: 0 }
            }
            op::SHL if let Some(n) = self.amount(value) => of(0).map(|it| it << n).with_zeros(unsigned(-1, n)),
            op::SRL if let Some(n) = self.amount(value) => of(0).map(|it| it >> n).with_zeros(!unsigned(-1, bits - n)),
            op::SRA if let Some(n) = self.amount(value) => of(0).map(|it| (sign_extend(it, bits) >> n) as u64),
            op::SRL => Known::fitting(significant(0)),
            op::BSWAP => of(0).map(|it| it.swap_bytes() >> (64 - bits)),
            op::ZEXT => of(0).with_zeros(!unsigned(-1, from())),
            op::TRUNC | op::ANYEXT => of(0),
            op::SEXT => of(0).map(|it| sign_extend(it, from()) as u64),
            op::SEXT_INREG => of(0).map(|it| sign_extend(it, node.inner.into()) as u64),
            op::PHI if let Some(mut inputs) = self.few_inputs(value, depth) => {
                let meet = |all: Known, input| Some(all.either(self.known(input, depth - 2))).filter(Known::is_useful);
                inputs.try_fold(Known { zeros: !0, ones: !0 }, meet).unwrap_or(Known::NOTHING)
            }
            _ => Known::NOTHING,
        };
        known.map(|it| unsigned(it as i64, bits))
    }

    /// How many of the top bits are certainly equal.
    fn sign_bits(&self, value: Value, depth: u32) -> u32 {
        let value = self.resolve(value);
        let (node, bits) = (&self[value], self.ty(value).bits());
        if !node.ty.is_small_integer() {
            return 1;
        }
        let of = |index: usize| self.sign_bits(node.words[index], depth - 1);
        let from = || self.ty(node.words[0]).bits();
        match node.op {
            op::IMM => {
                let constant = self.constant_bits(value);
                (constant ^ constant >> 63).leading_zeros() - (64 - bits)
            }
            op::SEXTLOAD | op::ASSERT_SEXT | op::SEXT_INREG => bits - u32::from(node.inner) + 1,
            _ if depth == 0 => 1,
            op::SEXT => of(0) + bits - from(),
            op::TRUNC => of(0).saturating_sub(from() - bits).max(1),
            op::SRA => (of(0) + self.amount(value).unwrap_or(0)).min(bits),
            op::OR | op::XOR | op::SMIN | op::SMAX => of(0).min(of(1)),
            op::AND => of(0).min(of(1)).max(self.leading_zeros(node.words[1], depth - 1)),
            op::SELECT => of(1).min(of(2)),
            op::ADD | op::SUB if let right @ 2.. = of(1) => match of(0).min(right) {
                least @ 2.. => least - 1,
                _ => 1,
            },
            op::SHL => self.amount(value).map_or(1, |amount| of(0).saturating_sub(amount).max(1)),
            op::PHI => {
                let inputs = self.few_inputs(value, depth).into_iter().flatten();
                inputs.map(|input| self.sign_bits(input, depth - 2)).min().unwrap_or(1)
            }
            _ => self.leading_zeros(value, depth).max(1),
        }
    }

    /// Whether an instruction computes the value at its own width, so that it is not just a view of a wider register.
    pub fn is_made_at_its_width(&self, value: Value) -> bool {
        let is_made = |value: Value| {
            !self.info(self.op(value)).structural && !matches!(self.op(value), op::TRUNC | op::ATOMIC_CMP_SWAP)
        };
        match self.list(value) {
            inputs if self.op(value) == op::PHI => {
                inputs.len() <= MOST_PHI_INPUTS && inputs.iter().copied().all(is_made)
            }
            _ => is_made(value),
        }
    }
}
