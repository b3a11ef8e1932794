//! The `.cfi` directives.

use gimli::write::CallFrameInstruction;

use super::Parser;
use crate::mir::UnwindStep;

/// The steps of one procedure, each with its label, which later becomes an offset in the part.
#[derive(Default, Debug)]
pub(in crate::emit) struct Frame {
    pub part: usize,
    /// Absent for steps that are added to those of the function.
    pub extent: Option<(u32, u32)>,
    pub is_signal_frame: bool,
    pub steps: Vec<(u32, CallFrameInstruction)>,
}

#[derive(Default)]
pub struct Frames {
    own: Frame,
    open: Option<Frame>,
    done: Vec<Frame>,
    /// How far the frame address is from its register, if a step has changed that; and the same for each saved state.
    offset: Option<i32>,
    remembered: Vec<Option<i32>>,
}

impl Frames {
    /// Takes note of a step of the compiled code.
    pub fn follow(&mut self, step: UnwindStep) {
        if let UnwindStep::FrameAddress(_, offset) | UnwindStep::FrameAddressOffset(offset) = step {
            self.offset = Some(offset);
        }
    }

    pub(super) fn finish(mut self, offsets: &[Vec<u32>]) -> Result<Vec<Frame>, &'static str> {
        if self.open.is_some() {
            return Err("`.cfi_endproc` is missing");
        }
        self.done.extend(Some(self.own).filter(|own| !own.steps.is_empty()));
        for frame in &mut self.done {
            let extent = frame.extent.iter_mut().flat_map(|(start, end)| [start, end]);
            let labels = frame.steps.iter_mut().map(|step| &mut step.0).chain(extent);
            labels.for_each(|label| *label = offsets[frame.part][*label as usize]);
        }
        Ok(self.done)
    }
}

impl Parser<'_> {
    fn dwarf_register(&mut self) -> Option<gimli::Register> {
        let named = self.attempt(|parser| {
            parser.eat(parser.target.syntax.register_prefix);
            let name = parser.name()?;
            parser.target.registers_called(&name).next().map(|it| parser.target.register(it).dwarf_number)
        });
        let number = named.or_else(|| self.number()?.try_into().ok())?;
        self.eat(",");
        Some(gimli::Register(number))
    }

    fn frame_offset(&mut self) -> Option<i32> {
        self.number()?.try_into().ok()
    }

    /// `name` is what follows `.cfi_`.
    pub(super) fn unwinding(&mut self, name: &str) -> Option<Result<(), String>> {
        use CallFrameInstruction::*;
        let label = self.new_label();
        let frame = &self.target.frame;
        let offset = self.state.frames.offset.unwrap_or(frame.return_address_bytes as i32 + frame.frame_address_bias);
        let step = match name {
            "def_cfa" => Some(Cfa(self.dwarf_register()?, self.frame_offset()?)),
            "def_cfa_register" => Some(CfaRegister(self.dwarf_register()?)),
            "def_cfa_offset" => Some(CfaOffset(self.frame_offset()?)),
            "adjust_cfa_offset" => Some(CfaOffset(self.frame_offset()?.checked_add(offset)?)),
            "offset" => Some(Offset(self.dwarf_register()?, self.frame_offset()?)),
            "rel_offset" => Some(Offset(self.dwarf_register()?, self.frame_offset()?.checked_sub(offset)?)),
            "val_offset" => Some(ValOffset(self.dwarf_register()?, self.frame_offset()?)),
            "register" => Some(Register(self.dwarf_register()?, self.dwarf_register()?)),
            "restore" => Some(Restore(self.dwarf_register()?)),
            "undefined" => Some(Undefined(self.dwarf_register()?)),
            "same_value" => Some(SameValue(self.dwarf_register()?)),
            "remember_state" => Some(RememberState),
            "restore_state" => Some(RestoreState),
            "negate_ra_state" => Some(NegateRaState),
            "startproc" | "endproc" | "signal_frame" => None,
            _ => return Some(Err(format!("unknown directive `.cfi_{}`", name.escape_debug()))),
        };
        let (part, in_function, frames) = (self.state.part, !self.own_names.is_empty(), &mut self.state.frames);
        match step {
            Some(Cfa(_, offset) | CfaOffset(offset)) => frames.offset = Some(offset),
            Some(RememberState) => frames.remembered.push(frames.offset),
            Some(RestoreState) => frames.offset = frames.remembered.pop()?,
            _ => {}
        }
        match (name, &mut frames.open) {
            ("startproc", None) => {
                frames.remembered.push(frames.offset.take());
                frames.open = Some(Frame { part, extent: Some((label, label)), ..Frame::default() });
            }
            ("endproc", Some(open)) if open.part == part => {
                open.extent = open.extent.map(|(start, _)| (start, label));
                frames.offset = frames.remembered.pop()?;
                frames.done.extend(frames.open.take());
            }
            ("signal_frame", Some(open)) => open.is_signal_frame = true,
            (_, Some(open)) if open.part == part && step.is_some() => open.steps.extend(step.map(|it| (label, it))),
            (_, None) if part == 0 && in_function && step.is_some() => {
                frames.own.steps.extend(step.map(|it| (label, it)))
            }
            _ => return Some(Err(format!("`.cfi_{name}` is out of place"))),
        }
        Some(Ok(()))
    }
}
