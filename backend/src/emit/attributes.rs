//! What an object says of the processor that it needs: the header's flags, and the build attributes.

use std::io::Write;

use super::encoder::in_order;
use crate::target::{Features, Target};

pub(super) const SECTION_TYPE: u32 = 0x7000_0003;

pub(super) fn flags(target: &Target, features: Features) -> u32 {
    target.object.flags.iter().filter(|(test, _)| test.passes(features)).fold(0, |all, (_, bits)| all | bits)
}

/// Each tag with its text, or else its number.
fn values(target: &Target, features: Features) -> Vec<(u8, String, u8)> {
    let present: Vec<_> = target.object.attributes.iter().filter(|it| it.features.passes(features)).collect();
    let tags = present.chunk_by(|a, b| a.tag == b.tag);
    tags.map(|pieces| (pieces[0].tag, pieces.iter().map(|piece| piece.text).collect(), pieces[0].number)).collect()
}

pub(super) fn print(out: &mut Vec<u8>, target: &Target, features: Features) {
    for (_, lines) in target.object.opening.iter().filter(|(test, _)| test.passes(features)) {
        out.extend_from_slice(lines.as_bytes());
    }
    for (tag, text, number) in values(target, features) {
        let value = if text.is_empty() { number.to_string() } else { format!("\"{text}\"") };
        writeln!(out, "\t{}\t{tag}, {value}", target.object.attribute_directive).expect("a vector takes any bytes");
    }
}

/// The contents of the section. Tags and numbers are below 128, so each is one byte.
pub(super) fn section(target: &Target, features: Features) -> Vec<u8> {
    const WHOLE_FILE: u8 = 1;
    let mut list = Vec::new();
    for (tag, text, number) in values(target, features) {
        list.push(tag);
        list.extend(text.bytes().chain([if text.is_empty() { number } else { 0 }]));
    }
    let length = |bytes: usize| in_order(bytes as u64, 4, target.big_endian).into_iter().take(4);
    let (vendor, inner) = (target.object.vendor, 5 + list.len());
    let head = [b'A'].into_iter().chain(length(5 + vendor.len() + inner)).chain(vendor.bytes());
    head.chain([0, WHOLE_FILE]).chain(length(inner)).chain(list).collect()
}
