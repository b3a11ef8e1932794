//! Conventions whose arguments all have a place on the stack, of which the first words travel in registers.

use super::Assigner;
use crate::dag::{Access, Dag, Ty, Value, op};
use crate::ir::Align;
use crate::mir::StackKind;
use crate::target::{CallingConv, PhysReg};
use smallvec::SmallVec;

pub(super) type InRegisters = SmallVec<[(Value, PhysReg); 8]>;

impl Dag {
    fn word_bytes(&self) -> u64 {
        self.legality.word.bytes().into()
    }

    /// How many bytes of the arguments on the stack travel in registers.
    #[inline]
    pub fn slot_bytes(&self, convention: &CallingConv) -> u64 {
        convention.slot_registers.len() as u64 * self.word_bytes()
    }

    /// The room on the stack that a call gives its arguments, which end at `end`.
    pub fn argument_area(&self, convention: &CallingConv, assigner: &Assigner, end: u64, is_variadic: bool) -> u64 {
        let slots = self.slot_bytes(convention);
        if convention.always_has_slots || is_variadic || assigner.memory_end > slots { end.max(slots) } else { 0 }
    }

    /// Counts the slot registers of the arguments so far as taken.
    pub fn take_slots(&self, convention: &CallingConv, assigner: &mut Assigner) {
        let count = assigner.stack_bytes.div_ceil(self.word_bytes()) as usize;
        assigner.used.extend(convention.slot_registers.iter().copied().take(count));
    }

    /// Each piece of `bytes` bytes at `offset` that one register has: that register, the offset of the piece within the
    /// bytes, its type, and its lowest bit in the register.
    fn slot_pieces(&self, convention: &CallingConv, offset: u64, bytes: u64) -> SmallVec<[(PhysReg, u64, Ty, u32); 2]> {
        let word = self.word_bytes();
        let registers = convention.slot_registers.iter().skip((offset / word) as usize);
        let piece = |(&register, start): (&PhysReg, u64)| {
            let (size, within) = (word.min(bytes - start), offset % word);
            let lowest = if self.is_big_endian() { word - within - size } else { within };
            (register, start, Ty::int(size as u32 * 8), lowest as u32 * 8)
        };
        registers.zip((0..bytes).step_by(word as usize)).map(piece).collect()
    }

    /// Passes `value`, or else what slots there are for the bytes that it points to.
    pub(super) fn fill_slots(
        &mut self,
        convention: &CallingConv,
        (value, offset, by_value): (Value, u64, Option<(u32, Align)>),
        list: &mut InRegisters,
    ) {
        let ty = self.ty(value);
        let bytes = by_value.map_or(ty.bytes(), |(bytes, _)| bytes).into();
        for (register, start, piece, lowest) in self.slot_pieces(convention, offset, bytes) {
            let bits = if let Some((_, align)) = by_value {
                self.load(piece, value, start, Access::aligned(align))
            } else {
                let whole = self.bitconvert(value, Ty::int(ty.total_bits()));
                let first = start as u32 * 8;
                self.bit_field(
                    whole,
                    if self.is_big_endian() { ty.total_bits() - first - piece.bits() } else { first },
                    piece,
                )
            };
            let wide = self.resize(op::ZEXT, bits, self.legality.word);
            let placed = self.by_constant(op::SHL, wide, lowest);
            match list.iter().position(|&(_, own)| own == register) {
                Some(shared) => list[shared].0 = self.merge_bits(list[shared].0, placed),
                None => list.push((placed, register)),
            }
        }
    }

    /// The reverse of `fill_slots`. `entry` is the function's, or else what a result comes from.
    pub fn read_slots(
        &mut self,
        assigner: &mut Assigner,
        (entry, offset, by_value): (Value, u64, Option<(u32, Align)>),
        ty: Ty,
        is_result: bool,
    ) -> Value {
        let convention = self.convention(self.function.frame.convention);
        let bytes = by_value.map_or(ty.bytes(), |(bytes, _)| bytes).into();
        let mut pieces = SmallVec::<[Value; 2]>::new();
        for (register, _, piece, lowest) in self.slot_pieces(convention, offset, bytes) {
            let known = assigner.arrived.filter(|&(own, _)| own == register);
            let own = if is_result { register } else { self.description.target.frame.within(register) };
            let word = known.map_or_else(|| self.result(entry, own, self.legality.word), |(_, word)| word);
            assigner.arrived = Some((register, word));
            pieces.push(if by_value.is_some() { word } else { self.bit_field(word, lowest, piece) });
        }
        let Some((_, align)) = by_value else {
            if self.is_big_endian() {
                pieces.reverse();
            }
            let whole =
                if let [only] = pieces[..] { only } else { self.concatenate(&pieces, Ty::int(ty.total_bits())) };
            return self.bitconvert(whole, ty);
        };
        // The caller has room for the first words if the rest is on the stack.
        let (step, access) = (self.word_bytes(), Access::aligned(Align::covering(self.word_bytes())));
        let copy = if offset + bytes > self.slot_bytes(convention) {
            let area = self.incoming_area();
            self.offset(area, offset)
        } else {
            self.stack_object(StackKind::Local, bytes.max(1).next_multiple_of(step), align.max(access.align))
        };
        for (word, index) in pieces.into_iter().zip(0..) {
            self.store(word, copy, index * step, access);
        }
        copy
    }
}
