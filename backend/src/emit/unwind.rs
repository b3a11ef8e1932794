//! Unwind tables: `.cfi` directives in assembly, and `.eh_frame` in objects.

use gimli::Encoding;
use gimli::write::{
    Address, CallFrameInstruction, CommonInformationEntry, EhFrame, FrameDescriptionEntry, FrameTable, RelocationTarget,
};

use super::contents::Contents;
use super::handlers::{INDIRECT, RELATIVE};
use super::names::{Label, write_number};
use crate::debug::Buffer;
use crate::error::{Error, Result};
use crate::mir::UnwindStep;
use crate::target::{PhysReg, Target};

/// A step as unwind tables count.
fn biased(target: &Target, step: UnwindStep) -> UnwindStep {
    let bias = target.frame.frame_address_bias;
    match step {
        UnwindStep::FrameAddress(register, offset) => UnwindStep::FrameAddress(register, offset + bias),
        UnwindStep::FrameAddressOffset(offset) => UnwindStep::FrameAddressOffset(offset + bias),
        UnwindStep::Saved(register, offset) => UnwindStep::Saved(register, offset - bias),
        _ => step,
    }
}

pub(super) fn print(out: &mut Vec<u8>, target: &Target, step: UnwindStep) {
    let number = |register| i32::from(target.register(register).dwarf_number);
    let (directive, first, second) = match biased(target, step) {
        UnwindStep::FrameAddress(register, offset) => ("\t.cfi_def_cfa ", number(register), Some(offset)),
        UnwindStep::FrameAddressOffset(offset) => ("\t.cfi_def_cfa_offset ", offset, None),
        UnwindStep::Saved(register, offset) => ("\t.cfi_offset ", number(register), Some(offset)),
        UnwindStep::Restored(register) => ("\t.cfi_restore ", number(register), None),
        UnwindStep::Window(old, new) => ("\t.cfi_window_save\n\t.cfi_register ", number(old), Some(number(new))),
    };
    out.extend_from_slice(directive.as_bytes());
    write_number(out, first.into());
    if let Some(second) = second {
        out.extend_from_slice(b", ");
        write_number(out, second.into());
    }
    out.push(b'\n');
}

pub(super) struct Table {
    pub bytes: Vec<u8>,
    /// Where the table holds the distance to a label. A function's own stands for the start of its code.
    pub references: Vec<(u64, Label<'static>, i64)>,
}

/// The contents of `.eh_frame`.
pub(super) fn table(contents: &Contents) -> Result<Table> {
    let target = contents.emitter.target;
    let number = |register: PhysReg| gimli::Register(target.register(register).dwarf_number);
    let (frame, pushed) = (&target.frame, target.frame.return_address_bytes as i32);
    let encoding = Encoding { address_size: target.pointer_bytes, format: gimli::Format::Dwarf32, version: 1 };
    let mut common =
        CommonInformationEntry::new(encoding, 1, -(target.pointer_bytes as i8), number(frame.return_address));
    common.fde_address_encoding = RELATIVE;
    let above = pushed + frame.stack_bias as i32 + frame.frame_address_bias;
    common.add_instruction(CallFrameInstruction::Cfa(number(frame.stack_pointer), above));
    if pushed > 0 {
        common.add_instruction(CallFrameInstruction::Offset(number(frame.return_address), -pushed));
    }
    let mut frames = FrameTable::default();
    let (plain, mut labels, mut with_personality) =
        (frames.add_cie(common.clone()), Vec::new(), foldhash::HashMap::default());
    let mut address = |label| {
        labels.push(label);
        Address::Symbol { symbol: labels.len() - 1, addend: 0 }
    };
    for code in contents.functions {
        let Some(steps) = &code.unwind_steps else { continue };
        let mut entry = FrameDescriptionEntry::new(address(Label::Global(code.id)), code.bytes.len() as u32);
        let common = code.handlers.as_ref().filter(|_| code.unwind_codes.is_none()).map_or(plain, |handlers| {
            entry.lsda = Some(address(Label::Handlers(code.id)));
            *with_personality.entry(handlers.personality).or_insert_with(|| {
                let mut common = common.clone();
                common.personality = Some((INDIRECT, address(Label::Pointer(handlers.personality))));
                common.lsda_encoding = Some(RELATIVE);
                frames.add_cie(common)
            })
        });
        let inline = code.assembled.iter().flat_map(|unit| &unit.frames).filter(|frame| frame.extent.is_none());
        let mut inline = inline.flat_map(|frame| frame.steps.iter().cloned()).peekable();
        for &(offset, step) in steps {
            while let Some((offset, instruction)) = inline.next_if(|&(earlier, _)| earlier < offset) {
                entry.add_instruction(offset, instruction);
            }
            let instruction = match biased(target, step) {
                UnwindStep::FrameAddress(register, offset) => CallFrameInstruction::Cfa(number(register), offset),
                UnwindStep::FrameAddressOffset(offset) => CallFrameInstruction::CfaOffset(offset),
                UnwindStep::Saved(register, offset) => CallFrameInstruction::Offset(number(register), offset),
                UnwindStep::Restored(register) => CallFrameInstruction::Restore(number(register)),
                UnwindStep::Window(old, new) => {
                    // The two operations have one code, and `gimli` knows it by the other's name.
                    entry.add_instruction(offset, CallFrameInstruction::NegateRaState);
                    CallFrameInstruction::Register(number(old), number(new))
                }
            };
            entry.add_instruction(offset, instruction);
        }
        inline.for_each(|(offset, instruction)| entry.add_instruction(offset, instruction));
        frames.add_fde(common, entry);
    }
    for (index, (function, unit)) in (0..).zip(contents.units()) {
        for frame in &unit.frames {
            let Some((start, end)) = frame.extent else { continue };
            let own = function.filter(|_| frame.part == 0).map(Label::Global);
            labels.push(own.unwrap_or(Label::Assembled { unit: index, part: frame.part as u32 }));
            let address = Address::Symbol { symbol: labels.len() - 1, addend: start.into() };
            let (mut entry, mut common) = (FrameDescriptionEntry::new(address, end - start), common.clone());
            frame.steps.iter().for_each(|(offset, step)| entry.add_instruction(offset - start, step.clone()));
            common.signal_trampoline = frame.is_signal_frame;
            let common = frames.add_cie(common);
            frames.add_fde(common, entry);
        }
    }
    let mut section = EhFrame(Buffer::new(target));
    frames
        .write_eh_frame(&mut section)
        .map_err(|error| Error::new(format!("can't write the unwind table: {error}")))?;
    let Buffer { bytes, relocations } = section.0;
    let references = relocations.iter().filter_map(|relocation| match relocation.target {
        RelocationTarget::Symbol(id) => Some((relocation.offset as u64, labels[id], relocation.addend)),
        RelocationTarget::Section(_) => None,
    });
    Ok(Table { bytes: bytes.into_vec(), references: references.collect() })
}
