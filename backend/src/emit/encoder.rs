//! Turns one instruction into bytes, leaving zeros and a fixup for each address.

use std::ops::Range;

use crate::mir::{Function, Inst, Operand};
use crate::target::{Field, Opcode, Piece, Relocation, Target};

/// A piece of an instruction that waits for the address of a symbol, a block or a label.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fixup {
    /// Where the piece starts, and where its instruction ends.
    pub offset: u32,
    pub end: u32,
    pub operand: Operand,
    pub opcode: Opcode,
    pub index: u8,
    pub bytes: u8,
    /// The fields of the piece; none if the operand is all of it.
    pub fields: &'static [Field],
}

impl Fixup {
    pub fn apply(&self, code: &mut [u8], value: i64, big_endian: bool) {
        let own = self.fields.iter().filter(|field| field.operand == self.index);
        let bits = own.map(|field| place(field, value)).reduce(|a, b| a | b).unwrap_or(value as u64);
        set_bits(&mut code[self.offset as usize..], bits, self.bytes, big_endian);
    }
}

/// Puts an addend into the bytes at the start of `code`, for a relocation that has it in place.
pub(super) fn place_addend(relocation: &Relocation, code: &mut [u8], addend: i64, big_endian: bool) {
    let rounded = addend.wrapping_add((addend << 1) & (1 << relocation.signed_low_bits));
    let bits = relocation.addend.iter().map(|field| place(field, rounded)).reduce(|a, b| a | b);
    set_bits(code, bits.unwrap_or(addend as u64), relocation.bytes, big_endian);
}

#[inline]
fn set_bits(code: &mut [u8], bits: u64, bytes: u8, big_endian: bool) {
    for (byte, new) in code[..bytes.into()].iter_mut().zip(in_order(bits, bytes, big_endian)) {
        *byte |= new;
    }
}

#[inline]
fn place(field: &Field, value: i64) -> u64 {
    ((value >> field.from) as u64 & u64::MAX >> (64 - field.width)) << field.to
}

/// An array that starts with the low `bytes` bytes of `bits`.
#[inline]
pub(super) fn in_order(bits: u64, bytes: u8, big_endian: bool) -> [u8; 8] {
    if big_endian { (bits << (64 - 8 * bytes)).to_be_bytes() } else { bits.to_le_bytes() }
}

#[derive(Default)]
pub(super) struct Encoded {
    pub bytes: Vec<u8>,
    pub fixups: Vec<Fixup>,
}

impl Encoded {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.fixups.clear();
    }

    /// Appends some of the bytes of `other`, with the fixups in them.
    #[inline]
    pub fn append(&mut self, other: &Self, bytes: Range<u32>, fixups: Range<u32>) {
        let start = self.bytes.len() as u32;
        let moved = |offset: u32| offset - bytes.start + start;
        for fixup in &other.fixups[fixups.start as usize..fixups.end as usize] {
            self.fixups.push(Fixup { offset: moved(fixup.offset), end: moved(fixup.end), ..*fixup });
        }
        self.bytes.extend_from_slice(&other.bytes[bytes.start as usize..bytes.end as usize]);
    }

    #[inline]
    pub fn push(&mut self, target: &Target, function: &Function, inst: Inst) {
        let first_fixup = self.fixups.len();
        let operands = function.operands_of(inst);
        let mut encoder = Encoder { target, function, opcode: inst.opcode, operands, out: self };
        for piece in target.instruction(inst.opcode).encoding {
            match *piece {
                Piece::Byte(byte) => encoder.byte(byte),
                Piece::Word { bytes, bits, fields } => encoder.word(bytes, bits, fields),
                Piece::Operand { index, bytes } => encoder.value(index.into(), bytes),
                Piece::Custom { write, arguments } => write(&mut encoder, arguments),
            }
        }
        for fixup in &mut self.fixups[first_fixup..] {
            fixup.end = self.bytes.len() as u32;
        }
    }
}

/// What a target's own encoding pieces write through.
pub struct Encoder<'a> {
    target: &'a Target,
    function: &'a Function,
    opcode: Opcode,
    operands: &'a [Operand],
    out: &'a mut Encoded,
}

impl Encoder<'_> {
    super::operand_getters!();

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.out.bytes.push(byte);
    }

    /// Writes a number in from 1 to 8 bytes, or leaves room there for an address.
    #[inline]
    pub fn value(&mut self, index: usize, bytes: u8) {
        let number = self.number(index);
        if number.is_none() {
            self.defer(index as u8, bytes, &[]);
        }
        self.write(number.unwrap_or(0) as u64, bytes);
    }

    /// Writes a number in LEB128, or leaves room there for an address.
    pub fn varying(&mut self, index: usize, is_signed: bool) {
        match self.number(index) {
            Some(number) if is_signed => wasm_encoder::Encode::encode(&number, &mut self.out.bytes),
            Some(number) => self.count(number as u32 as usize),
            None => self.leave_varying(index),
        }
    }

    pub fn count(&mut self, count: usize) {
        wasm_encoder::Encode::encode(&count, &mut self.out.bytes);
    }

    /// Leaves room for what the linker makes of an operand, in LEB128 at its longest.
    pub fn leave_varying(&mut self, index: usize) {
        let (offset, operand) = (self.out.bytes.len() as u32, self.operand(index));
        self.out.fixups.push(Fixup {
            offset,
            end: offset,
            operand,
            opcode: self.opcode,
            index: 0,
            bytes: 5,
            fields: &[],
        });
        self.out.bytes.extend([0x80, 0x80, 0x80, 0x80, 0]);
    }

    fn word(&mut self, bytes: u8, mut bits: u64, fields: &'static [Field]) {
        if let (Some(predication), [.., Operand::Condition(condition)]) = (&self.target.predication, self.operands) {
            bits ^= predication.flips(*condition);
        }
        for (position, field) in fields.iter().enumerate() {
            let index = usize::from(field.operand);
            if let Some(register) = self.operand(index).phys() {
                bits |= place(field, self.target.register(register).encoding.into());
            } else if let Some(number) = self.number(index) {
                bits |= place(field, number);
            } else if fields[..position].iter().all(|earlier| earlier.operand != field.operand) {
                self.defer(field.operand, bytes, fields);
            }
        }
        self.write(bits, bytes);
    }

    /// Appending all eight bytes and dropping some is faster than a copy of variable length.
    #[inline]
    pub fn write(&mut self, bits: u64, bytes: u8) {
        let end = self.out.bytes.len() + usize::from(bytes);
        self.out.bytes.extend_from_slice(&in_order(bits, bytes, self.target.big_endian));
        self.out.bytes.truncate(end);
    }

    fn defer(&mut self, index: u8, bytes: u8, fields: &'static [Field]) {
        let (offset, operand) = (self.out.bytes.len() as u32, self.operand(index.into()));
        self.out.fixups.push(Fixup { offset, end: offset, operand, opcode: self.opcode, index, bytes, fields });
    }
}
