//! Takes addresses apart, for the addressing modes of all targets.

use super::{Dag, Flags, Value, op};
use crate::target::{PhysReg, RelocationId};
use smallvec::SmallVec;

/// One part of what a complex pattern found.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Register(Value),
    /// A `frameindex`, in the place of a register.
    Slot(Value),
    Physical(PhysReg),
    Number(i64),
    /// A `symbol` or `got_symbol`, and a further offset.
    Symbol(Value, i64, RelocationId),
}

pub type OperandParts = SmallVec<[Part; 4]>;

/// `base + (index << shift) + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub base: Option<Value>,
    pub index: Option<Value>,
    pub shift: u32,
    pub offset: i64,
}

impl Dag {
    fn addends(&self, value: Value) -> Option<(Value, Value)> {
        let node = &self[value];
        (node.op == op::ADD || node.op == op::OR && node.flags.has(Flags::DISJOINT))
            .then(|| (node.words[0], node.words[1]))
    }

    /// Peels constants off a sum, as long as the offset passes `fits`.
    pub fn base_and_offset(&self, mut base: Value, mut offset: i64, fits: impl Fn(i64) -> bool) -> (Value, i64) {
        for _ in 0..3 {
            let Some((rest, constant)) = self.addends(base) else { break };
            match self.constant_value(constant).and_then(|constant| offset.checked_add(constant)) {
                Some(sum) if fits(sum) && !self.is_carried_around(base) => (base, offset) = (rest, sum),
                _ => break,
            }
        }
        (base, offset)
    }

    /// The parts of the commonest operand: a register or a stack object, and an offset.
    ///
    /// The offset from a stack object need not pass `fits`, since the frame has the last word on it.
    pub fn base_and_immediate(&self, value: Value, fits: impl Fn(i64) -> bool) -> [Part; 2] {
        let (base, offset) = self.base_and_offset(value, 0, |offset| offset.unsigned_abs() < 1 << 24);
        if self.op(base) == op::FRAMEINDEX {
            return [Part::Slot(base), Part::Number(offset)];
        }
        let (base, offset) = if fits(offset) { (base, offset) } else { self.base_and_offset(value, 0, fits) };
        [Part::Register(base), Part::Number(offset)]
    }

    /// Whether `sum` is the next value of the phi that it adds to. Looking through it would keep both alive.
    fn is_carried_around(&self, sum: Value) -> bool {
        let phi = self.operand(sum, 0);
        self[sum].uses > 1 && self.op(phi) == op::PHI && self.list(phi).iter().rev().take(4).any(|&input| input == sum)
    }

    /// Whether an address is a phi that goes up by one in each round, or its next value if it goes down.
    pub fn steps_through_loop(&self, address: Value) -> bool {
        let adds =
            |sum: Value, amount| self.op(sum) == op::ADD && self.constant_value(self.operand(sum, 1)) == Some(amount);
        let is_next = |&input: &Value| adds(input, 1) && self.operand(input, 0) == address;
        self.op(address) == op::PHI && self.list(address).iter().rev().take(4).any(is_next)
            || adds(address, -1) && self.is_carried_around(address)
    }

    /// Whether to compute `value` again as part of an instruction in the current block. Its operands then live longer.
    pub fn is_worth_folding(&self, value: Value) -> bool {
        let node = &self[value];
        node.block == self.block || node.uses <= 2 && self.loops.depth(node.block) >= self.loops.depth(self.block)
    }

    fn scaled(&self, value: Value, most_shift: u32) -> Option<(Value, u32)> {
        let is_shift = self.op(value) == op::SHL && self.is_worth_folding(value);
        let shift = is_shift.then(|| self.constant_value(self.operand(value, 1)))??;
        (1..=most_shift.into()).contains(&shift).then(|| (self.operand(value, 0), shift as u32))
    }

    /// A leaf among the terms becomes the base.
    pub fn address(&self, value: Value, most_shift: u32, fits: impl Fn(i64) -> bool + Copy) -> Address {
        let (rest, offset) = self.base_and_offset(value, 0, fits);
        let Some((mut base, mut index)) = self.addends(rest).filter(|_| self.is_worth_folding(rest)) else {
            return match self.scaled(rest, most_shift) {
                Some((index, shift)) => Address { base: None, index: Some(index), shift, offset },
                None => Address { base: Some(rest), index: None, shift: 0, offset },
            };
        };
        if self.scaled(index, most_shift).is_none()
            && (self.is_floating(index) || self.scaled(base, most_shift).is_some())
        {
            (base, index) = (index, base);
        }
        let (base, offset) = self.base_and_offset(base, offset, fits);
        let (index, shift) = self.scaled(index, most_shift).unwrap_or((index, 0));
        Address { base: Some(base), index: Some(index), shift, offset }
    }
}
