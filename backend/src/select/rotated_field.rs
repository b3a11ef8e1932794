//! Shifts and masks as one rotation under a mask, for the patterns of machines that have that.

use crate::dag::unsigned;

/// An integer that is rotated to the left, and then masked.
#[derive(Clone, Copy)]
pub struct RotatedField {
    bits: u32,
    rotation: u32,
    mask: u64,
}

impl RotatedField {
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
        Self { rotation: self.rotation.wrapping_add(amount as u32) % 64, ..self }
    }

    pub fn left(self, amount: i64) -> Self {
        Self { mask: unsigned((self.mask << amount) as i64, self.bits), ..self.rotated(amount) }
    }

    pub fn right(self, amount: i64) -> Self {
        Self { mask: self.mask >> amount, ..self.rotated(-amount) }
    }

    /// The operands of an instruction that works on `bits` bits, and counts them from the most significant.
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
