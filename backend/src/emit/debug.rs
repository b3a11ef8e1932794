//! Places the sections of debug information, and prints the rows of its line table.

use super::contents::{Datum, Writer};
use super::names::{Label, write_number};
use super::{Emitter, Format, FunctionCode};
use crate::debug::{self, Anchor, FileTable, Output, Reference, Section};
use crate::error::{Error, Result};
use crate::target::RelocationBase;

pub(super) fn sections(emitter: &Emitter, functions: &[FunctionCode]) -> Result<Output> {
    if !emitter.module.has_debug_info() {
        return Ok(Output::default());
    }
    let described: Vec<_> = functions.iter().filter_map(|code| Some((code.id, code.debug_info.as_deref()?))).collect();
    debug::write(emitter.target, emitter.module, &described, emitter.options.format == Format::Assembly)
}

pub(super) fn write<'a>(writer: &mut impl Writer<'a>, emitter: &Emitter, section: &Section) -> Result<()> {
    let relocations = [4, 8].map(|size| emitter.target.data_relocation(size, RelocationBase::Absolute, false));
    writer.define(Label::Section(section.name));
    let mut done = 0;
    for &Reference { offset, size, anchor, addend } in &section.references {
        let absolute = relocations[usize::from(size == 8)];
        let (target, relocation) = match anchor {
            Anchor::Code(function) => (Label::Place { function, index: 0 }, absolute),
            Anchor::Row(function, index) => (Label::Row { function, index }, absolute),
            Anchor::Symbol(id) => (Label::Global(id), absolute),
            Anchor::ThreadOffset(id) => (Label::Global(id), emitter.target.thread_offset_relocation()),
            Anchor::Section(name) => (Label::Section(name), absolute),
        };
        if relocation.is_none() {
            return Err(Error::new(format!(
                "debug information needs an address in {size} bytes, which the target lacks"
            )));
        }
        writer.bytes(&section.bytes[done..offset]);
        writer.datum(Datum { size, target, minus: None, addend, relocation });
        done = offset + usize::from(size);
    }
    writer.bytes(&section.bytes[done..]);
    Ok(())
}

/// Copies a function's assembly, with a label or a `.loc` or both for each row. Threads can't print those themselves,
/// since the numbers of files depend on all functions.
pub(super) fn print_code(out: &mut Vec<u8>, emitter: &Emitter, code: &FunctionCode, files: Option<&FileTable>) {
    let rows = code.debug_info.as_ref().map_or(&[][..], |info| &info.rows);
    let (mut done, mut is_statement) = (0, None);
    for (index, row) in (0..).zip(rows) {
        out.extend_from_slice(&code.bytes[std::mem::replace(&mut done, row.place as usize)..done]);
        if row.is_bound || files.is_none() {
            emitter.names.write(out, Label::Row { function: code.id, index });
            out.extend_from_slice(b":\n");
        }
        let Some(file) = files.filter(|_| index as usize + 1 < rows.len()).and_then(|files| files.number(row)) else {
            continue;
        };
        out.extend_from_slice(b"\t.loc\t");
        write_number(out, file.into());
        for number in [row.position.line, row.position.column] {
            out.push(b' ');
            write_number(out, number.into());
        }
        out.extend_from_slice(if row.ends_prologue { b" prologue_end" } else { b"" });
        if is_statement.replace(row.is_statement) != is_statement {
            out.extend_from_slice(if row.is_statement { b" is_stmt 1" } else { b" is_stmt 0" });
        }
        out.push(b'\n');
    }
    out.extend_from_slice(&code.bytes[done..]);
}
