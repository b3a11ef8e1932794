//! Encodes a function and relaxes its branches.
//!
//! Instructions of known size are encoded once, into a stream with a gap for each branch that has shorter forms and
//! for each padding. Branches start at their shortest and grow until all reach. That usually takes two or three rounds
//! over the gaps; after [`MAX_ROUNDS`], a branch stays short only if it would reach with every gap at its largest. So
//! the cost is linear.

use super::encoder::{Encoded, Fixup};
use crate::error::{Error, Result};
use crate::mir::{Directive, Function, Inst, Operand, Padding, UnwindStep};
use crate::target::{
    Opcode, OperandCheck, OperandInfo, Properties, Range, Relocation, RelocationBase, RelocationId, Rewrite, Target,
    Template,
};

const MAX_ROUNDS: usize = 12;

/// A place in the stream, after this many gaps.
#[derive(Clone, Copy, Default)]
struct Spot {
    offset: u32,
    gaps: u32,
}

struct Gap {
    offset: u32,
    /// How many of the stream's fixups come before it.
    fixups: u32,
    filling: Filling,
}

#[derive(Clone, Copy)]
enum Filling {
    Branch(Branch),
    Padding(Padding),
}

/// A branch in one of its forms.
#[derive(Clone, Copy)]
struct Branch {
    /// Where the original is in the function's code.
    index: u32,
    inst: Inst,
    /// Its bytes and fixups among the forms.
    start: u32,
    size: u32,
    fixups: (u32, u32),
    /// The place of its destination, and from how far into the branch the distance is measured.
    destination: u32,
    origin: u32,
    /// How far it goes, and the rewrite to try if that is not enough. Absent for the original.
    reach: Option<(Range, u8)>,
}

/// The buffers that encoding reuses. Keep one for each thread.
#[derive(Default)]
pub struct Assembler {
    stream: Encoded,
    forms: Encoded,
    gaps: Vec<Gap>,
    /// Entry `n` is the size of the first `n` gaps.
    shifts: Vec<u32>,
    /// Blocks, then labels.
    places: Vec<Spot>,
    unwind_steps: Vec<(Spot, UnwindStep)>,
    /// The result. Fixups for blocks and labels are applied, but stay listed.
    pub(super) code: Encoded,
    pub(super) text: Vec<u8>,
    pub(super) is_destination: Vec<bool>,
}

/// The index of a block or a label among all places.
pub(super) fn place_of(function: &Function, operand: Operand) -> Option<u32> {
    match operand {
        Operand::Block(block) => Some(block),
        Operand::Label(label) => Some(function.blocks.len() as u32 + label),
        _ => None,
    }
}

/// Fills `bytes` bytes with as few instructions as the target's fillers allow.
pub(super) fn pad_code(target: &Target, out: &mut Vec<u8>, mut bytes: usize) {
    // Data may have left the code at a place where no instruction can start.
    let odd = bytes % target.syntax.instruction_unit() as usize;
    out.resize(out.len() + odd, 0);
    bytes -= odd;
    while bytes > 0 {
        let nop = target.syntax.nops.iter().take(bytes).copied().rfind(|nop| !nop.is_empty()).unwrap_or(&[0]);
        out.extend_from_slice(nop);
        bytes -= nop.len();
    }
}

#[cold]
fn not_final(target: &Target, opcode: Opcode) -> Error {
    Error::new(format!("internal error: `{}` can't be encoded as it stands", target.instruction(opcode).name))
}

/// How an instruction refers to its destination.
#[inline]
pub(super) fn reference(target: &Target, fixup: &Fixup) -> Result<(Range, RelocationId)> {
    match target.instruction(fixup.opcode).operands[fixup.index as usize] {
        OperandInfo::Label { range, relocation } => Ok((range, relocation)),
        _ => Err(not_final(target, fixup.opcode)),
    }
}

/// The offset from which a destination is measured; `None` if the linker fills in its address.
#[inline]
fn origin(relocation: &Relocation, fixup: &Fixup) -> Option<u32> {
    match relocation.base {
        RelocationBase::Field => Some(fixup.offset.wrapping_add_signed(relocation.ahead.into())),
        RelocationBase::InstructionEnd => Some(fixup.end.wrapping_add_signed(relocation.ahead.into())),
        RelocationBase::Absolute => None,
    }
}

/// How far the result of a rewrite goes, if it is one instruction that can stand for the branch `inst`.
fn reach_of(target: &Target, function: &Function, inst: Inst, rewrite: &Rewrite) -> Option<Range> {
    let [result] = rewrite.result else { return None };
    let writes_flags = |opcode| target.instruction(opcode).has(Properties::WRITES_FLAGS);
    let (operands, mut reach) = (function.operands_of(inst), None);
    let applies = rewrite.features.passes(function.features)
        && writes_flags(result.opcode) == writes_flags(inst.opcode)
        && rewrite.checks.iter().all(|&check| match check {
            OperandCheck::Fits(index, range) if place_of(function, operands[usize::from(index)]).is_some() => {
                reach.replace(range).is_none()
            }
            _ => check.passes(target, function, operands),
        });
    reach.filter(|_| applies)
}

impl Assembler {
    /// Encodes `function`, and leaves each of its branches in the form that was chosen.
    pub(super) fn assemble(&mut self, target: &Target, function: &mut Function) -> Result<()> {
        self.encode(target, function)?;
        self.relax(target, function)?;
        self.join(target, function);
        self.link_packets(target, function);
        for fixup in &self.code.fixups {
            let Some(place) = place_of(function, fixup.operand) else {
                if let Operand::Symbol(_) | Operand::Expression(_) = fixup.operand {
                    continue;
                } else {
                    return Err(not_final(target, fixup.opcode));
                }
            };
            let (range, relocation) = reference(target, fixup).map(|(range, id)| (range, target.relocation(id)))?;
            let record = target.instruction(fixup.opcode);
            if !record.features.passes(function.features) {
                return Err(Error::new(format!(
                    "this function is too large for a processor without `{}`",
                    record.name
                )));
            }
            let Some(origin) = origin(relocation, fixup) else { continue };
            let distance = i64::from(self.offset_of(place)) - i64::from(origin);
            if !range.contains(distance) {
                let name = record.name;
                return Err(Error::new(format!("this function is too large: `{name}` can't go {distance} bytes")));
            }
            let carry = (distance << 1) & (1 << relocation.signed_low_bits);
            fixup.apply(&mut self.code.bytes, distance + carry, target.big_endian);
        }
        Ok(())
    }

    /// Each instruction is encoded as the end of a packet.
    fn link_packets(&mut self, target: &Target, function: &Function) {
        let (Some(packets), unit) = (&target.packets, target.syntax.instruction_unit()) else { return };
        for label in function.packets.clone().step_by(2) {
            let [start, end] = [0, 1].map(|next| self.offset_of(function.blocks.len() as u32 + label + next));
            for word in (start..end - unit).step_by(unit as usize) {
                self.code.bytes[word as usize + usize::from(packets.end_bit / 8)] &= !(1 << (packets.end_bit % 8));
            }
        }
    }

    #[inline]
    fn final_offset(&self, spot: Spot) -> u32 {
        spot.offset + self.shifts[spot.gaps as usize]
    }

    #[inline]
    pub(super) fn offset_of(&self, place: u32) -> u32 {
        self.final_offset(self.places[place as usize])
    }

    pub(super) fn place_count(&self) -> u32 {
        self.places.len() as u32
    }

    pub(super) fn unwind_steps(&self) -> impl Iterator<Item = (u32, UnwindStep)> {
        self.unwind_steps.iter().map(|&(spot, step)| (self.final_offset(spot), step))
    }

    fn here(&self) -> Spot {
        Spot { offset: self.stream.bytes.len() as u32, gaps: self.gaps.len() as u32 }
    }

    fn leave_gap(&mut self, filling: Filling) {
        self.gaps.push(Gap { offset: self.here().offset, fixups: self.stream.fixups.len() as u32, filling });
    }

    fn encode(&mut self, target: &Target, function: &mut Function) -> Result<()> {
        self.stream.clear();
        self.forms.clear();
        self.gaps.clear();
        self.unwind_steps.clear();
        self.places.clear();
        self.places.resize(function.blocks.len() + function.label_count as usize, Spot::default());
        for block in 0..function.blocks.len() {
            if function.blocks[block].is_aligned {
                let alignment = target.syntax.loop_alignment;
                self.leave_gap(Filling::Padding(Padding { alignment, most: alignment, fill: None }));
            }
            self.places[block] = self.here();
            for index in function.blocks[block].code.clone() {
                let inst = function.code[index as usize];
                let record = target.instruction(inst.opcode);
                if record.is_relaxed() {
                    let branch = self.form(target, function, index, 0)?;
                    self.leave_gap(Filling::Branch(branch));
                } else if record.encoding.is_empty() {
                    self.mark(target, function, inst).map_err(|error| error.or_at(inst.source))?;
                } else {
                    self.stream.push(target, function, inst);
                }
            }
        }
        Ok(())
    }

    /// Notes where a `LABEL` or an `UNWIND` is, or does what a `DIRECTIVE` says.
    fn mark(&mut self, target: &Target, function: &Function, inst: Inst) -> Result<()> {
        let here = self.here();
        match (inst.opcode, function.operands_of(inst)) {
            (Opcode::LABEL, &[Operand::Label(label), ref filler @ ..]) => {
                self.places[function.blocks.len() + label as usize] = here;
                if let [Operand::Immediate(count)] = *filler {
                    pad_code(target, &mut self.stream.bytes, count as usize);
                }
            }
            (Opcode::UNWIND, &[Operand::Immediate(step)]) => {
                self.unwind_steps.push((here, function.unwind_steps[step as usize]));
            }
            (Opcode::DIRECTIVE, &[Operand::Immediate(index)]) => match function.assembly.directives[index as usize] {
                Directive::Bytes(ref bytes, count) => self.stream.bytes.extend(bytes.repeat(count as usize)),
                Directive::Text(_, size) => self.stream.bytes.resize((here.offset + size) as usize, 0),
                Directive::Align(padding) => self.leave_gap(Filling::Padding(padding)),
            },
            _ => return Err(not_final(target, inst.opcode)),
        }
        Ok(())
    }

    /// Encodes the branch at `index` by the first rewrite from `first` on that applies, or else as it is.
    fn form(&mut self, target: &Target, function: &mut Function, index: u32, first: u8) -> Result<Branch> {
        let mut inst = function.code[index as usize];
        let mut rewrites = target.instruction(inst.opcode).shorter.iter().enumerate().skip(first.into());
        let chosen = rewrites.find_map(|(at, rewrite)| Some((at, rewrite, reach_of(target, function, inst, rewrite)?)));
        if let Some((_, rewrite, _)) = chosen {
            inst = function.rewritten(target, rewrite.result, inst)[0];
        }
        let (start, first_fixup) = (self.forms.bytes.len() as u32, self.forms.fixups.len());
        match target.instruction(inst.opcode).expansion {
            Some(template) => self.long_form(target, function, template, inst)?,
            None => self.forms.push(target, function, inst),
        }
        let mut branch = Branch {
            index,
            inst,
            start,
            size: self.forms.bytes.len() as u32 - start,
            fixups: (first_fixup as u32, self.forms.fixups.len() as u32),
            destination: 0,
            origin: 0,
            reach: chosen.map(|(at, _, range)| (range, at as u8 + 1)),
        };
        for fixup in &self.forms.fixups[first_fixup..] {
            if let Some(place) = place_of(function, fixup.operand) {
                let origin = origin(target.relocation(reference(target, fixup)?.1), fixup);
                (branch.destination, branch.origin) = (place, origin.unwrap_or(start) - start);
            }
        }
        Ok(branch)
    }

    /// Encodes what a pseudo-instruction stands for. It may branch over the rest to a label at its end.
    fn long_form(&mut self, target: &Target, function: &mut Function, template: Template, inst: Inst) -> Result<()> {
        let (own_label, first_fixup) = (Operand::Label(function.label_count), self.forms.fixups.len());
        let labels = function.label_count;
        for part in function.rewritten(target, template, inst) {
            self.forms.push(target, function, part);
        }
        function.label_count = labels;
        let Encoded { bytes, fixups } = &mut self.forms;
        for fixup in fixups.extract_if(first_fixup.., |fixup| fixup.operand == own_label) {
            let from = origin(target.relocation(reference(target, &fixup)?.1), &fixup)
                .ok_or_else(|| not_final(target, inst.opcode))?;
            let distance = bytes.len() as i64 - i64::from(from);
            fixup.apply(bytes, distance, target.big_endian);
        }
        Ok(())
    }

    fn relax(&mut self, target: &Target, function: &mut Function) -> Result<()> {
        for _ in 0..MAX_ROUNDS {
            self.size_gaps();
            if !self.grow(target, function, 0)? {
                return Ok(());
            }
        }
        for position in 0..self.gaps.len() {
            let largest = match self.gaps[position].filling {
                Filling::Branch(branch) => self.form(target, function, branch.index, u8::MAX)?.size,
                Filling::Padding(padding) => padding.alignment,
            };
            self.shifts[position + 1] = self.shifts[position] + largest;
        }
        self.grow(target, function, u8::MAX)?;
        self.size_gaps();
        Ok(())
    }

    fn size_gaps(&mut self) {
        let mut shift = 0u32;
        self.shifts.clear();
        self.shifts.push(0);
        self.shifts.extend(self.gaps.iter().map(|gap| {
            shift += match &gap.filling {
                Filling::Branch(branch) => branch.size,
                Filling::Padding(padding) => padding.at(gap.offset + shift),
            };
            shift
        }));
    }

    /// Gives each branch that falls short a later form, `first` at least, and tells whether there was one.
    fn grow(&mut self, target: &Target, function: &mut Function, first: u8) -> Result<bool> {
        let mut grew = false;
        for position in 0..self.gaps.len() {
            let gap = &self.gaps[position];
            if let Filling::Branch(Branch { index, destination, origin, reach: Some((range, next)), .. }) = gap.filling
            {
                let origin = gap.offset + self.shifts[position] + origin;
                if !range.contains(i64::from(self.offset_of(destination)) - i64::from(origin)) {
                    self.gaps[position].filling =
                        Filling::Branch(self.form(target, function, index, next.max(first))?);
                    grew = true;
                }
            }
        }
        Ok(grew)
    }

    /// Copies the stream with its gaps filled.
    fn join(&mut self, target: &Target, function: &mut Function) {
        self.code.clear();
        let (mut offset, mut fixups) = (0, 0);
        for (gap, &[before, after]) in self.gaps.iter().zip(self.shifts.array_windows()) {
            self.code.append(&self.stream, offset..gap.offset, fixups..gap.fixups);
            (offset, fixups) = (gap.offset, gap.fixups);
            match &gap.filling {
                Filling::Branch(branch) => {
                    let bytes = branch.start..branch.start + branch.size;
                    self.code.append(&self.forms, bytes, branch.fixups.0..branch.fixups.1);
                    function.code[branch.index as usize] = branch.inst;
                }
                &Filling::Padding(Padding { fill: Some(byte), .. }) => {
                    self.code.bytes.extend(std::iter::repeat_n(byte, (after - before) as usize));
                }
                Filling::Padding(_) => pad_code(target, &mut self.code.bytes, (after - before) as usize),
            }
        }
        let stream = &self.stream;
        self.code.append(stream, offset..stream.bytes.len() as u32, fixups..stream.fixups.len() as u32);
    }
}
