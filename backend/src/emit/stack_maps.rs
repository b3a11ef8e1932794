//! The section `.llvm_stackmaps`, in version 3 of LLVM's format.

use foldhash::HashMap;

use super::FunctionCode;
use super::contents::{Datum, Writer};
use super::encoder::{Encoded, in_order};
use super::names::Label;
use crate::error::{Error, Result};
use crate::mir::{Function, Operand, StackMap, Whereabouts};
use crate::target::{Opcode, Properties, RelocationId, Target};

pub(super) const SECTION: &[u8] = b".llvm_stackmaps";
/// Local to the object, as LLVM's is.
pub(super) const START: &str = "__LLVM_StackMaps";

#[derive(Debug, Default)]
pub(super) struct Records {
    frame_bytes: Option<u32>,
    /// Each with its place, in the order of the code.
    pub list: Vec<(u32, StackMap)>,
}

impl Records {
    /// Puts labels and fillers in the code, and takes out the calls that only held a place.
    pub fn take(target: &Target, function: &mut Function) -> Result<Self> {
        let mut records = Self { frame_bytes: function.frame.bytes, list: Vec::new() };
        let mut maps: HashMap<_, _> = function.stack_maps.drain(..).map(|map| (map.source, map)).collect();
        let (mut result, first_label) = (Ok(()), function.blocks.len() as u32);
        if maps.is_empty() {
            return Ok(records);
        }
        function.rewrite_code(&mut Vec::new(), |function, _, old, new| {
            let (start, first_record) = (new.len(), records.list.len());
            for &inst in old.iter().rev() {
                let is_call = target.instruction(inst.opcode).has(Properties::CALL);
                let Some(map) = is_call.then(|| maps.remove(&inst.source)).flatten() else {
                    new.push(inst);
                    continue;
                };
                let (mut call, label) = (Encoded::default(), function.label_count);
                if map.calls {
                    call.push(target, function, inst);
                }
                let filler =
                    (map.bytes as usize).checked_sub(call.bytes.len()).filter(|_| map.bytes != 0 || !map.is_at_end);
                let shortest = target.syntax.nops.iter().position(|nop| !nop.is_empty()).unwrap_or(0) + 1;
                if filler.map_or(!map.is_at_end, |bytes| !bytes.is_multiple_of(shortest)) {
                    result = Err(Error::at(inst.source, format!("{} bytes are no size for this code", map.bytes)));
                }
                function.label_count += 3;
                let mut mark = |offset: u32, filler: Option<usize>| {
                    let operands = [Operand::Label(label + offset), Operand::Immediate(filler.unwrap_or(0) as i32)];
                    function.new_inst(Opcode::LABEL, &operands[..1 + usize::from(filler.is_some())], inst.source)
                };
                new.extend([mark(2, None), mark(1, filler)]);
                new.extend(map.calls.then_some(inst));
                new.push(mark(0, None));
                records.list.push((first_label + label + 2 * u32::from(map.is_at_end), map));
            }
            new[start..].reverse();
            records.list[first_record..].reverse();
        });
        result.map(|()| records)
    }

    /// At least their share of the section.
    pub fn most_bytes(&self) -> u64 {
        self.list.iter().map(|(_, map)| 72 + 20 * map.values.len() as u64 + 4 * map.live_out.len() as u64).sum()
    }
}

/// `relocation` is that of a function's address.
pub(super) fn write<'a>(writer: &mut impl Writer<'a>, target: &Target, all: &[FunctionCode], relocation: RelocationId) {
    let functions = || all.iter().filter(|code| !code.stack_maps.list.is_empty());
    let maps = || functions().flat_map(|code| code.stack_maps.list.iter().map(|(place, map)| (code.id, *place, map)));
    let wide = |value: &Whereabouts| match *value {
        Whereabouts::Constant(number) if i32::try_from(number).is_err() => Some(number),
        _ => None,
    };
    let mut constants: Vec<_> = maps().flat_map(|(.., map)| map.values.iter().filter_map(wide)).collect();
    constants.sort_unstable();
    constants.dedup();
    // Numbers, each with its size.
    let encode = |fields: &[(u64, u8)]| -> Vec<u8> {
        fields
            .iter()
            .flat_map(|&(bits, size)| in_order(bits, size, target.big_endian).into_iter().take(size.into()))
            .collect()
    };
    let (pointer, dwarf) = (target.pointer_bytes, |register| u64::from(target.register(register).dwarf_number));
    let counts = [functions().count(), constants.len(), maps().count()].map(|count| (count as u64, 4));
    writer.define(Label::External(START.as_bytes()));
    writer.bytes(&[3, 0, 0, 0]);
    writer.bytes(&encode(&counts));
    for code in functions() {
        let (Records { frame_bytes, list }, padding) = (&code.stack_maps, u64::from(8 - pointer));
        writer.zeros(if target.big_endian { padding } else { 0 });
        writer.datum(Datum {
            size: pointer,
            target: Label::Global(code.id),
            minus: None,
            addend: 0,
            relocation: Some(relocation),
        });
        writer.zeros(if target.big_endian { 0 } else { padding });
        writer.bytes(&encode(&[(frame_bytes.map_or(u64::MAX, u64::from), 8), (list.len() as u64, 8)]));
    }
    constants.iter().for_each(|&number| writer.bytes(&encode(&[(number as u64, 8)])));
    for (function, index, map) in maps() {
        let [place, entry] = [index, 0].map(|index| Label::Place { function, index });
        writer.bytes(&encode(&[(map.id, 8)]));
        writer.datum(Datum { size: 4, target: place, minus: Some(entry), addend: 0, relocation: None });
        writer.bytes(&encode(&[(0, 2), (map.values.len() as u64, 2)]));
        for &value in &map.values {
            let (kind, size, register, number) = match value {
                Whereabouts::Register(register) => (1, 8, dwarf(register), 0),
                Whereabouts::Stack { bytes: None, base, offset, .. } => (2, pointer.into(), dwarf(base), offset),
                Whereabouts::Stack { bytes: Some(bytes), base, offset, .. } => (3, bytes.into(), dwarf(base), offset),
                Whereabouts::Constant(number) => {
                    constants.binary_search(&number).map_or((4, 8, 0, number), |at| (5, 8, 0, at as i64))
                }
            };
            writer.bytes(&encode(&[(kind, 1), (0, 1), (size, 2), (register, 2), (0, 2), (number as u64, 4)]));
        }
        writer.align(8);
        writer.bytes(&encode(&[(0, 2), (map.live_out.len() as u64, 2)]));
        map.live_out.iter().for_each(|&register| writer.bytes(&encode(&[(dwarf(register), 2), (0, 1), (8, 1)])));
        writer.align(8);
    }
}
