//! Unwinding as the EHABI has it: an index with an entry for each function, and byte codes that undo its prologue.
//!
//! The codes hold only at calls. Up to three fit in the index; more, and any table of handlers, go in a second section.

use smallvec::SmallVec;

use super::FunctionCode;
use super::contents::{Datum, Writer};
use super::encoder::in_order;
use super::names::Label;
use crate::mir::{Function, UnwindStep};
use crate::target::{PhysReg, Target, UnwindIndex};

pub(super) type Codes = SmallVec<[u8; 8]>;

pub(super) const SECTION_TYPE: u32 = 0x7000_0001;
const CANNOT_UNWIND: u64 = 1;
const FINISH: u8 = 0xB0;
/// The DWARF number of the first floating-point register.
const FIRST_DOUBLE: u16 = 256;

fn move_up(codes: &mut Codes, mut bytes: i32) {
    if bytes > 0x200 {
        codes.push(0xB2);
        return codes.extend_from_slice(gimli::leb128::write::Leb128::unsigned((bytes as u64 - 0x204) / 4).bytes());
    }
    while bytes != 0 {
        let step = bytes.clamp(-0x100, 0x100);
        codes.push((step.abs() / 4 - 1) as u8 | if step < 0 { 0x40 } else { 0 });
        bytes -= step;
    }
}

/// What undoes the function's prologue.
pub(super) fn codes(target: &Target, function: &Function) -> Codes {
    let number = |register: PhysReg| target.register(register).dwarf_number;
    let (mut base, mut depth, mut saved) = (target.frame.stack_pointer, 0, SmallVec::<[_; 16]>::new());
    for &step in &function.unwind_steps[..function.frame.prologue_steps] {
        match step {
            UnwindStep::FrameAddress(register, offset) => (base, depth) = (register, offset),
            UnwindStep::FrameAddressOffset(offset) => depth = offset,
            UnwindStep::Saved(register, offset) => saved.push((offset, number(register))),
            _ => {}
        }
    }
    let mut codes = Codes::new();
    codes.extend((base != target.frame.stack_pointer).then(|| 0x90 | number(base) as u8));
    saved.sort_unstable();
    let size = |register: u16| if register < FIRST_DOUBLE { 4 } else { 8 };
    let follows = |a: &(i32, u16), b: &(i32, u16)| {
        b.0 == a.0 + size(a.1) && if b.1 < FIRST_DOUBLE { b.1 > a.1 } else { b.1 == a.1 + 1 }
    };
    for run in saved.chunk_by(follows) {
        let ((offset, first), count) = (run[0], run.len() as u8);
        move_up(&mut codes, depth + offset);
        depth = -offset - size(first) * i32::from(count);
        if first >= FIRST_DOUBLE {
            codes.extend([0xC9, ((first - FIRST_DOUBLE) as u8) << 4 | (count - 1)]);
            continue;
        }
        // From register 4 on. A run from there has a short code, with or without the link register.
        let mask = run.iter().fold(0u16, |mask, &(_, register)| mask | 1 << register) >> 4;
        match (mask.trailing_ones(), mask >> 10) {
            (ones @ 1..=8, link @ (0 | 1)) if mask.count_ones() == ones + u32::from(link) => {
                codes.push(0xA0 | (link as u8) << 3 | (ones as u8 - 1))
            }
            _ => codes.extend((0x8000 | mask).to_be_bytes()),
        }
    }
    move_up(&mut codes, depth);
    codes
}

/// Whether its entry does not fit in the index.
pub(super) fn has_table(code: &FunctionCode) -> bool {
    code.handlers.is_some() || code.unwind_codes.as_ref().is_some_and(|codes| codes.len() > 3)
}

/// The library's routine that reads its codes, if it has no personality of its own.
pub(super) fn standard_personality(index: &UnwindIndex, code: &FunctionCode) -> Option<Label<'static>> {
    let name = index.personalities[usize::from(has_table(code))];
    (code.unwind_codes.is_some() && code.handlers.is_none()).then_some(Label::External(name.as_bytes()))
}

fn write_distance<'a>(writer: &mut impl Writer<'a>, index: &UnwindIndex, target: Label<'a>) {
    writer.datum(Datum { size: 4, target, minus: None, addend: 0, relocation: Some(index.distance) });
}

/// Codes are read from the top of each word.
fn write_codes<'a>(writer: &mut impl Writer<'a>, target: &Target, head: &[u8], codes: &[u8]) {
    let mut all: Codes = head.iter().chain(codes).copied().collect();
    all.resize(all.len().next_multiple_of(4), FINISH);
    for &word in all.as_chunks().0 {
        writer.bytes(&in_order(u32::from_be_bytes(word).into(), 4, target.big_endian)[..4]);
    }
}

pub(super) fn write_entry<'a>(writer: &mut impl Writer<'a>, target: &Target, index: &UnwindIndex, code: &FunctionCode) {
    if let Some(routine) = standard_personality(index, code) {
        writer.datum(Datum { size: 0, target: routine, minus: None, addend: 0, relocation: Some(index.mention) });
    }
    write_distance(writer, index, Label::Place { function: code.id, index: 0 });
    match &code.unwind_codes {
        None => writer.bytes(&in_order(CANNOT_UNWIND, 4, target.big_endian)[..4]),
        Some(_) if has_table(code) => write_distance(writer, index, Label::UnwindCodes(code.id)),
        Some(codes) => write_codes(writer, target, &[0x80], codes),
    }
}

/// The function's handlers must follow.
pub(super) fn write_table<'a>(writer: &mut impl Writer<'a>, target: &Target, index: &UnwindIndex, code: &FunctionCode) {
    let codes = code.unwind_codes.as_deref().unwrap_or_default();
    writer.define(Label::UnwindCodes(code.id));
    if let Some(handlers) = &code.handlers {
        write_distance(writer, index, Label::Global(handlers.personality));
        write_codes(writer, target, &[(codes.len() / 4) as u8], codes);
    } else {
        write_codes(writer, target, &[0x81, ((codes.len() + 1) / 4) as u8], codes);
        writer.zeros(4);
    }
}
