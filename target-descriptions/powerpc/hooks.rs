//! What the description can't say of PowerPC: addressing modes, masks, and what instructions leave in an upper half.

use super::*;

fn is_short(offset: i64) -> bool {
    i16::try_from(offset).is_ok()
}

pub fn offset(dag: &Dag, value: Value, step: i64) -> Option<[Part; 2]> {
    Some(dag.base_and_immediate(value, |offset| is_short(offset) && offset % step == 0))
}

fn sum(dag: &Dag, value: Value) -> Option<[Value; 2]> {
    let Address { base, index, .. } = dag.address(value, 0, |_| false);
    let terms = [base?, index?];
    let has_object = terms.iter().any(|&term| dag.op(term) == op::FRAMEINDEX);
    (!(has_object && terms.iter().any(|&term| dag.is_constant(term)))).then_some(terms)
}

pub fn index(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    let is_offset = |&term: &Value| dag.constant_value(term).is_some_and(is_short);
    sum(dag, value).filter(|terms| !terms.iter().any(is_offset)).map(|terms| terms.map(Part::Register))
}

pub fn any_index(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    let alone = [Part::Physical(register::R0), Part::Register(value)];
    Some(sum(dag, value).map_or(alone, |terms| terms.map(Part::Register)))
}

/// Whether every instruction that may make this `i32` clears the upper half of its register.
pub fn is_zero_extended(dag: &Dag, value: Value) -> bool {
    match dag.op(value) {
        op::LOAD | op::ZEXTLOAD | op::SHL | op::SRL | op::ROTL | op::CTLZ | op::CTLZ_ZERO_UNDEF => true,
        op::AND => dag.constant_value(dag.operand(value, 1)).is_some_and(|mask| mask >= 0),
        op::TRUNC => dag.fits_unsigned(dag.operand(value, 0), 32),
        _ => dag.is_comparison(value),
    }
}

pub fn is_sign_extended(dag: &Dag, value: Value) -> bool {
    match dag.op(value) {
        op::SEXTLOAD | op::SEXT_INREG | op::SRA => true,
        op::TRUNC => dag.fits_signed(dag.operand(value, 0), 32),
        _ => is_zero_extended(dag, value) && dag.fits_unsigned(value, 31),
    }
}

/// The bits from the highest one to the lowest, with ones above them. Zero has none.
pub fn significant(constant: i64) -> i64 {
    (constant << constant.leading_zeros()) >> (constant.leading_zeros() + constant.trailing_zeros())
}

/// An integer that is rotated to the left, and then masked.
#[derive(Clone, Copy)]
pub struct Field {
    bits: u32,
    rotation: u32,
    mask: u64,
}

impl Field {
    pub fn whole(bits: u32) -> Self {
        Self { bits, rotation: 0, mask: unsigned(-1, bits) }
    }

    /// The bits that a mask clears.
    pub fn hole(mask: i64) -> Self {
        Self::whole(64).masked(!mask)
    }

    pub fn masked(self, mask: i64) -> Self {
        Self { mask: self.mask & mask as u64, ..self }
    }

    /// For a field that has all its bits.
    pub fn rotated(self, amount: i64) -> Self {
        Self { rotation: self.rotation.wrapping_add(amount as u32) % self.bits, ..self }
    }

    pub fn left(self, amount: i64) -> Self {
        Self { mask: unsigned((self.mask << amount) as i64, self.bits), ..self.rotated(amount) }
    }

    pub fn right(self, amount: i64) -> Self {
        Self { mask: self.mask >> amount, ..self.rotated(-amount) }
    }

    /// The operands of an instruction that works on `bits` bits.
    pub fn amount(self, bits: u32) -> i64 {
        (self.rotation % bits).into()
    }

    pub fn first(self, bits: u32) -> i64 {
        (self.mask.leading_zeros() % bits).into()
    }

    pub fn last(self, bits: u32) -> i64 {
        (!self.mask.trailing_zeros() % bits).into()
    }

    pub fn is_run(self) -> bool {
        self.mask.leading_zeros() + self.mask.count_ones() + self.mask.trailing_zeros() == 64
    }

    /// Whether its bits come from the low word, and stay there.
    pub fn is_in_word(self) -> bool {
        self.is_run() && (self.bits == 32 || (self.mask | self.mask.rotate_right(self.rotation)) >> 32 == 0)
    }

    pub fn clears_left(self) -> bool {
        self.bits == 64 && self.is_run() && self.mask & 1 == 1
    }

    pub fn clears_right(self) -> bool {
        self.is_run() && self.mask >> 63 == 1
    }

    /// Whether its lowest bit was the lowest of the integer.
    pub fn is_shifted(self) -> bool {
        self.bits == 64 && self.is_run() && self.mask.trailing_zeros() == self.rotation
    }

    pub fn fills(self, others: i64) -> bool {
        self.mask == unsigned(!others, self.bits)
    }
}
