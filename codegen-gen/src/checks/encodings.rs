//! Encodings that overlap themselves or each other.

use super::operands::{all_encoded, registers};
use super::with_other;
use crate::errors::{Errors, Result, error};
use crate::fields::Fields;
use crate::machine::Machine;
use crate::machine::encoding::{encoding, field_operand};
use crate::machine::instructions::Instruction;
use crate::machine::operands::Operand;
use dagsel_dsl::{Bit, Record};
use std::collections::HashMap;

/// Bit `from` of an operand is bit `to` of `Inst`.
pub struct Place {
    pub operand: usize,
    pub from: u32,
    to: usize,
}

pub struct Encoding<'i, 'a> {
    pub instruction: &'i Instruction<'a>,
    pub places: Vec<Place>,
    /// The operands that the pieces of its `Encoding` are given.
    pub in_pieces: Vec<usize>,
    /// The size of `Inst`, and the pieces with only the kind of each operand.
    outline: Vec<String>,
    /// The bits of `Inst` that are fixed, and their values.
    mask: u64,
    fixed: u64,
}

impl<'i, 'a> Encoding<'i, 'a> {
    /// `None` if it has none, or one whose mistake is reported with the instruction's row.
    fn read(instruction: &'i Instruction<'a>) -> Option<Self> {
        encoding(instruction).ok()?;
        let bits = instruction.record.get("Inst").and_then(|value| value.as_bits()).unwrap_or_default();
        let (places, in_pieces, mask, fixed) = Default::default();
        let mut this = Self { instruction, places, in_pieces, outline: vec![bits.len().to_string()], mask, fixed };
        for (to, &bit) in bits.iter().enumerate() {
            if let Bit::Field(name, from) = bit {
                this.places.push(Place { operand: field_operand(instruction, name).ok()?, from: from.min(63), to });
            } else {
                this.mask |= 1 << to;
                this.fixed |= u64::from(bit == Bit::One) << to;
            }
        }
        for piece in instruction.record.dags("Encoding").ok()? {
            this.outline.extend(piece.operator().as_def()?.text("Function").ok().map(String::from));
            for argument in piece.args() {
                let Some(name) = argument.name else {
                    this.outline.push(argument.value.as_int()?.to_string());
                    continue;
                };
                let named = instruction.find(name, argument.span).ok()?;
                this.in_pieces.extend(named.first..named.first + named.count);
                this.outline.push(match instruction.parts(named) {
                    [Operand::Register { .. }] => "a register".into(),
                    [Operand::Immediate(range) | Operand::Label(range, _)] => {
                        format!("{} bytes", (range.width + range.shift).div_ceil(8))
                    }
                    _ => named.record.to_string(),
                });
            }
        }
        (!bits.is_empty() || this.outline.len() > 1).then_some(this)
    }

    /// The bits of `Inst` that hold registers.
    fn register_bits(&self) -> u64 {
        let is_register = |place: &&Place| matches!(self.instruction.operands[place.operand], Operand::Register { .. });
        self.places.iter().filter(is_register).fold(0, |bits, place| bits | 1 << place.to)
    }

    /// For each register operand: its bits of `Inst`, and what they can hold.
    fn register_fields(&self, machine: &Machine<'a>) -> Vec<(u64, Vec<u64>)> {
        let fields = self.instruction.operands.iter().enumerate().map(|(index, &operand)| {
            let places = || self.places.iter().filter(|place| place.operand == index);
            let placed = |number: u64| places().fold(0, |bits, place| bits | (number >> place.from & 1) << place.to);
            (placed(!0), registers(machine, operand).iter().map(|&(_, number)| placed(number)).collect::<Vec<_>>())
        });
        fields.filter(|(_, values)| !values.is_empty()).collect()
    }

    /// Whether its registers can give the bits that `other` has in their place.
    fn can_imitate(&self, other: &Self, machine: &Machine<'a>) -> bool {
        let mut theirs = other.register_fields(machine);
        theirs.push((other.mask, vec![other.fixed]));
        self.register_fields(machine).iter().all(|(own, values)| {
            let agrees =
                |value: u64, (bits, others): &(u64, Vec<u64>)| others.iter().any(|it| (it ^ value) & own & bits == 0);
            values.iter().any(|&value| theirs.iter().all(|field| agrees(value, field)))
        })
    }

    /// An instruction that only fixes some operands of another, as `ret` does those of a jump, is no clash.
    fn clashes_with(&self, other: &Self, machine: &Machine<'a>) -> bool {
        let features = self.instruction.features.and(other.instruction.features);
        (self.fixed ^ other.fixed) & self.mask & other.mask == 0
            && features.with & features.without == 0
            && (self.mask == other.mask
                || (self.register_bits() ^ other.register_bits()) & !self.mask & !other.mask != 0)
            && self.can_imitate(other, machine)
            && other.can_imitate(self, machine)
    }
}

/// The instruction that a chain of `AliasOf` ends in. A def can only name an earlier one, or itself.
fn original(record: Record<'_>) -> Record<'_> {
    let chain = std::iter::successors(Some(record), |&alias| alias.def("Aliased").ok().filter(|&other| other < alias));
    chain.last().unwrap_or(record)
}

/// A class may overwrite bits that it inherits, and a body may start from a whole word, but other overlaps are slips.
fn set_once(record: Record<'_>) -> Result<()> {
    let (lets, size) = (record.bit_lets("Inst"), record.get("Inst").and_then(|it| it.as_bits()).map(|it| it.len()));
    for (index, later) in lets.iter().enumerate() {
        for earlier in lets[..index].iter().filter(|it| it.span != later.span && Some(it.bits.len()) != size) {
            let shared: Vec<_> = later.bits.iter().filter(|bit| earlier.bits.contains(bit)).collect();
            let is_nested = shared.len() == later.bits.len().min(earlier.bits.len());
            if let Some(bit) = shared.iter().min().filter(|_| earlier.body == later.body || !is_nested) {
                return Err(error(format!("bit {bit} of `Inst` is set twice"), later.span, "set again here")
                    .secondary(earlier.span, "first set here")
                    .help("change one of the ranges")
                    .into());
            }
        }
    }
    Ok(())
}

pub fn encodings(machine: &Machine<'_>, errors: &mut Errors) {
    let mut by_outline: HashMap<Vec<String>, Vec<Encoding<'_, '_>>> = HashMap::new();
    for instruction in &machine.instructions.list {
        let record = instruction.record;
        let Some(encoding) = errors.note(record, set_once(record)).and_then(|()| Encoding::read(instruction)) else {
            continue;
        };
        let is_virtual = record.is_a("VirtualInstruction");
        if !is_virtual && errors.note(record, all_encoded(machine, &encoding)).is_none() || errors.is_damaged(record) {
            continue;
        }
        if record.is_a("AssemblerOnly") {
            continue;
        }
        let earlier = by_outline.entry(encoding.outline.clone()).or_default();
        let mut clashing =
            earlier.iter().filter(|it| it.clashes_with(&encoding, machine)).map(|it| it.instruction.record);
        if let Some(other) = clashing.find(|&other| original(other) != original(record)) {
            let diagnostic = error(format!("`{record}` has the encoding of `{other}`"), record.span(), "declared here")
                .help(format!("change one, or derive `{record}` from `AliasOf<{other}>` if they are one instruction"));
            errors.report(record, with_other(diagnostic, other, other.span(), "the other"));
        }
        earlier.push(encoding);
    }
}
