//! Whether an encoding holds all of each operand.

use super::bit_range;
use super::encodings::{Encoding, Place};
use crate::errors::{Result, error};
use crate::fields::Fields;
use crate::machine::Machine;
use crate::machine::instructions::Instruction;
use crate::machine::operands::{Operand, Role};
use dagsel_dsl::Record;

/// The registers that an operand can be, with their numbers.
pub fn registers<'a>(machine: &Machine<'a>, operand: Operand<'a>) -> Vec<(Record<'a>, u64)> {
    let members = match operand {
        Operand::Register { fixed: 0, class, .. } => &machine.registers.classes[class].members[..],
        Operand::Register { ref fixed, .. } => std::slice::from_ref(fixed),
        _ => &[],
    };
    let records = members.iter().map(|&member| machine.registers.numbers.list[member]);
    records.map(|record| (record, record.int("HWEncoding").unwrap_or(0))).collect()
}

/// The operand that must be the same register.
fn partner(instruction: &Instruction<'_>, index: usize) -> Option<usize> {
    let with_role = |wanted: Role| {
        let has_role =
            move |&at: &usize| matches!(instruction.operands[at], Operand::Register { role, .. } if role == wanted);
        (0..instruction.operands.len()).filter(has_role)
    };
    let mut ties = with_role(Role::TiedDef).zip(with_role(Role::TiedUse));
    ties.find(|&(output, input)| output == index || input == index).map(|(output, input)| output + input - index)
}

pub fn all_encoded<'a>(machine: &Machine<'a>, encoding: &Encoding<'_, 'a>) -> Result<()> {
    let instruction = encoding.instruction;
    for named in instruction.named.iter().filter(|named| !named.name.starts_with('_')) {
        for index in named.first..named.first + named.count {
            let (operand, partner) = (instruction.operands[index], partner(instruction, index));
            let is_it = |other: usize| other == index || Some(other) == partner;
            if encoding.in_pieces.iter().copied().any(is_it) {
                continue;
            }
            let places = encoding.places.iter().filter(|place| is_it(place.operand));
            let held = places.fold(0u64, |held, &Place { from, .. }| held | 1 << from);
            let lost = match operand {
                Operand::Immediate(range) | Operand::Label(range, _) => {
                    let is_lost = |bit: &usize| held >> bit & 1 == 0;
                    let bits = usize::from(range.shift)..usize::from(range.shift + range.width);
                    bits.clone().find(is_lost).map(|first| {
                        let lost = bit_range(first..first + (first..bits.end).take_while(is_lost).count());
                        format!("`{0}{{{1}}}` is needed, but `Inst` lacks `{0}{{{lost}}}`", named.name, bit_range(bits))
                    })
                }
                Operand::Register { .. } => {
                    let registers = registers(machine, operand);
                    let mut pairs =
                        registers.iter().enumerate().flat_map(|(n, b)| registers[..n].iter().map(move |a| (a, b)));
                    let twins = pairs.find(|((_, a), (_, b))| a != b && (a ^ b) & held == 0);
                    twins.map(|((a, _), (b, _))| format!("`{a}` and `{b}` get the same bits"))
                }
            };
            let Some(lost) = lost else { continue };
            let (name, span) = (named.name, named.span);
            return Err(Box::new(if held == 0 {
                error(format!("the encoding leaves out `${name}`"), span, "declared here")
                    .help(format!("give it a field or a piece, or name it `$_{name}` if the machine needs none"))
            } else {
                error(format!("`${name}` is wider than its field"), span, lost)
                    .secondary(instruction.record.place(name), "the field")
                    .help("place all of it in `Inst`, where no later `let` overwrites it, or narrow the operand")
            }));
        }
    }
    Ok(())
}
