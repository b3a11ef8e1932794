//! The table in which a personality routine finds a function's landing pads, as the Itanium C++ ABI lays it out.

use gimli::leb128::write::Leb128;

use super::contents::{Datum, Writer};
use super::names::Label;
use crate::ir::GlobalId;
use crate::mir::Exceptions;
use crate::target::RelocationId;

/// A distance of four bytes, from where it stands.
pub(super) const RELATIVE: gimli::DwEhPe = gimli::DwEhPe(gimli::DW_EH_PE_pcrel.0 | gimli::DW_EH_PE_sdata4.0);
/// The same, to a pointer.
pub(super) const INDIRECT: gimli::DwEhPe = gimli::DwEhPe(RELATIVE.0 | gimli::DW_EH_PE_indirect.0);

#[derive(Debug)]
pub(super) struct Handlers {
    pub personality: GlobalId,
    pub exceptions: Exceptions,
    /// Where labels start among the places, and the place at the end of the code.
    pub first_label: u32,
    pub end: u32,
}

impl Handlers {
    /// Each range of places with its landing pad and action. A call that no range holds would end the program.
    fn ranges(&self) -> Vec<(u32, u32, Option<u32>, u32)> {
        let (mut ranges, mut done) = (Vec::new(), 0);
        for site in &self.exceptions.call_sites {
            let start = self.first_label + site.label;
            ranges.extend([(done, start, None, 0), (start, start + 1, Some(site.landing), site.action)]);
            done = start + 1;
        }
        ranges.push((done, self.end, None, 0));
        ranges
    }

    /// At least the size of the table.
    pub fn most_bytes(&self) -> u64 {
        let Exceptions { types, actions, filters, call_sites } = &self.exceptions;
        (40 + 34 * call_sites.len() + actions.len() + 4 * types.len() + 4 * filters.len()) as u64
    }

    /// `relocation` is that of a distance in data. Under the EHABI, filters list types rather than their selectors.
    pub fn write<'a>(
        &self,
        writer: &mut impl Writer<'a>,
        function: GlobalId,
        relocation: RelocationId,
        lists_types: bool,
    ) {
        let (Exceptions { types, actions, filters, .. }, ranges) = (&self.exceptions, self.ranges());
        let number = |value: usize| Leb128::unsigned(value as u64);
        let site_bytes: usize = ranges.iter().map(|range| 12 + number(range.3 as usize).len()).sum();
        let to_end_of_types = 1 + number(site_bytes).len() + site_bytes + actions.len() + 4 * types.len();
        let (table, place) = (Label::Handlers(function), |index| Label::Place { function, index });
        writer.define(table);
        writer.bytes(&[gimli::DW_EH_PE_omit.0, INDIRECT.0]);
        writer.bytes(number(to_end_of_types).bytes());
        writer.bytes(&[gimli::DW_EH_PE_udata4.0]);
        writer.bytes(number(site_bytes).bytes());
        for (start, end, landing, action) in ranges {
            for (to, from) in [(start, 0), (end, start), (landing.unwrap_or(0), 0)] {
                writer.datum(Datum {
                    size: 4,
                    target: place(to),
                    minus: Some(place(from)),
                    addend: 0,
                    relocation: None,
                });
            }
            writer.bytes(number(action as usize).bytes());
        }
        writer.bytes(actions);
        let end_of_types = 2 + number(to_end_of_types).len() + to_end_of_types;
        let mut offset = end_of_types - 4 * types.len();
        let mut write_type = |type_info: Option<u32>| {
            let addend = -(offset as i64);
            offset += 4;
            match type_info.map(|id| Label::Pointer(GlobalId::from_u32(id))) {
                Some(target) => {
                    writer.datum(Datum { size: 4, target, minus: Some(table), addend, relocation: Some(relocation) })
                }
                None => writer.zeros(4),
            }
        };
        types.iter().rev().copied().for_each(&mut write_type);
        if !lists_types {
            return writer.bytes(filters);
        }
        // A word for each byte, so that the filters keep their numbers. A type may well be listed twice.
        for bytes in filters.split_inclusive(|&byte| byte < 0x80) {
            let selector = bytes.iter().rfold(0, |number, &byte| number << 7 | usize::from(byte & 0x7F));
            bytes.iter().for_each(|_| write_type(selector.checked_sub(1).and_then(|index| types[index])));
        }
    }
}
