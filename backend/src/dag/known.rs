//! What is known of the bits of scalar integers up to 64 bits wide. The search is bounded, so each answer is cheap.

use super::{Dag, Value, op, unsigned};

const DEPTH: u32 = 5;
const MOST_PHI_INPUTS: usize = 4;

impl Dag {
    /// The bits that are certainly zero.
    pub fn known_zeros(&self, value: Value) -> u64 {
        self.zeros(value, DEPTH)
    }

    pub fn fits_unsigned(&self, value: Value, bits: u32) -> bool {
        let width = self.ty(value).bits();
        width <= bits || width <= 64 && self.leading_zeros(value, DEPTH) >= width - bits
    }

    pub fn fits_signed(&self, value: Value, bits: u32) -> bool {
        self.sign_bits(value, DEPTH) + bits > self.ty(value).bits()
    }

    fn leading_zeros(&self, value: Value, depth: u32) -> u32 {
        self.zeros(value, depth).unbounded_shl(64u32.saturating_sub(self.ty(value).bits())).leading_ones()
    }

    /// The constant amount of a shift.
    fn amount(&self, shift: Value) -> Option<u32> {
        let amount = self.constant_value(self.resolve(self.operand(shift, 1)))?;
        (0..self.ty(shift).bits().into()).contains(&amount).then_some(amount as u32)
    }

    /// The inputs of a phi that has few enough to be worth a look.
    fn few_inputs(&self, phi: Value, depth: u32) -> Option<impl Iterator<Item = Value>> {
        let inputs = self.list(phi);
        (depth >= 2 && (1..=MOST_PHI_INPUTS).contains(&inputs.len())).then(|| inputs.iter().copied())
    }

    fn zeros(&self, value: Value, depth: u32) -> u64 {
        let value = self.resolve(value);
        let (node, bits) = (&self[value], self.ty(value).bits());
        if !node.ty.is_small_integer() {
            return 0;
        }
        let above = |count: u32| !unsigned(-1, count);
        let of = |index: usize| self.zeros(node.words[index], depth - 1);
        let significant = |index: usize| bits - self.leading_zeros(node.words[index], depth - 1);
        let zeros = match node.op {
            op::IMM => !self.constant_bits(value) as u64,
            op::ZEXTLOAD | op::ASSERT_ZEXT => above(node.inner.into()),
            op::SADDO | op::UADDO | op::SSUBO | op::SMULO | op::UMULO => !1,
            op::CTPOP | op::CTLZ | op::CTTZ => above(bits.ilog2() + 1),
            _ if self.is_comparison(value) => !1,
            _ if depth == 0 => 0,
            op::AND => of(1) | of(0),
            op::OR | op::XOR | op::UMAX | op::SMIN | op::SMAX => {
                Some(of(1)).filter(|&z| z != 0).map_or(0, |z| z & of(0))
            }
            op::SELECT => Some(of(2)).filter(|&zeros| zeros != 0).map_or(0, |zeros| zeros & of(1)),
            op::UMIN | op::UREM => above(significant(0).min(significant(1))),
            op::UDIV => above(significant(0)),
            op::ADD => match significant(1) {
                right if right < bits => above(right.max(significant(0)) + 1),
                _ => 0,
            },
            op::MUL => above(significant(0) + significant(1)),
            op::SHL => self.amount(value).map_or(0, |amount| of(0) << amount | !above(amount)),
            op::SRL => match self.amount(value) {
                Some(amount) => of(0) >> amount | above(bits - amount),
                None => above(significant(0)),
            },
            op::ZEXT => of(0) | above(self.ty(node.words[0]).bits()),
            op::TRUNC | op::ANYEXT => of(0),
            op::SEXT => crate::ir::sign_extend(of(0), self.ty(node.words[0]).bits()) as u64,
            op::PHI => self.few_inputs(value, depth).map_or(0, |mut inputs| {
                let meet = |zeros: u64, input| Some(zeros & self.zeros(input, depth - 2)).filter(|&zeros| zeros != 0);
                inputs.try_fold(!0, meet).unwrap_or(0)
            }),
            _ => 0,
        };
        unsigned(zeros as i64, bits)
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
