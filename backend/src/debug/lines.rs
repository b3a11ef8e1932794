//! A unit's line table, and its files.

use foldhash::HashMap;
use gimli::write::{FileId, LineProgram, LineString};
use gimli::{Encoding, LineEncoding};

use super::unit::UnitWriter;
use super::{FunctionInfo, Row};
use crate::error::Result;
use crate::ir::{Field, GlobalId, MetadataId, Node};

/// What `.file` and `.loc` directives need.
pub struct FileTable {
    /// The number, the directory and the name of each. Only DWARF 5 has a file 0.
    pub files: Vec<(u32, Vec<u8>, Vec<u8>)>,
    numbers: HashMap<Option<MetadataId>, u32>,
}

impl FileTable {
    pub fn number(&self, row: &Row) -> Option<u32> {
        self.numbers.get(&row.position.file).copied()
    }
}

/// DWARF's strings end at a NUL.
pub fn until_nul(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(0, text).unwrap_or(text.len())]
}

/// The directory, which may be empty, and the name, which is not.
pub fn path<'n>(file: Option<&'n Node>) -> [&'n [u8]; 2] {
    let text = |field| file.and_then(|file| file.text(field)).map_or(&b""[..], until_nul);
    [text(Field::Directory), Some(text(Field::Filename)).filter(|name| !name.is_empty()).unwrap_or(b"<unknown>")]
}

pub fn whole_path(directory: &[u8], name: &[u8]) -> Vec<u8> {
    if directory.is_empty() || name.starts_with(b"/") { name.into() } else { [directory, b"/", name].concat() }
}

pub fn new_program(encoding: Encoding, file: Option<&Node>) -> LineProgram {
    let [directory, name] = path(file).map(|text| LineString::String(text.into()));
    LineProgram::new(encoding, LineEncoding::default(), directory, None, name, None)
}

impl UnitWriter<'_, '_> {
    pub fn file(&mut self, id: Option<MetadataId>) -> Result<FileId> {
        if let Some(&known) = self.files.get(&id) {
            return Ok(known);
        }
        let node = id.map(|id| self.module.node(id)).transpose()?;
        let ([directory, name], program) = (path(node.as_ref()), &mut self.unit.line_program);
        // One file may have several nodes, which part its path in different places.
        let file = *self.paths.entry(whole_path(directory, name)).or_insert_with(|| {
            let directory = match directory {
                [] => program.default_directory(),
                _ => program.add_directory(LineString::String(directory.into())),
            };
            program.add_file(LineString::String(name.into()), directory, None)
        });
        self.files.insert(id, file);
        Ok(file)
    }

    /// With `files_only`, the sequence has no rows.
    pub fn add_lines(&mut self, id: GlobalId, info: &FunctionInfo, files_only: bool) -> Result<()> {
        let (mut last_file, last) = (None, info.rows.len() as u32 - 1);
        for (index, row) in (0..).zip(&info.rows) {
            let file = match last_file {
                Some((node, file)) if node == row.position.file => file,
                _ => self.file(row.position.file)?,
            };
            last_file = Some((row.position.file, file));
            if files_only && index != 0 && index != last {
                continue;
            }
            if index == 0 || self.shared.is_assembly {
                let address = self.shared.place(id, info, index);
                self.unit.line_program.set_address(address);
            }
            let (program, offset) = (&mut self.unit.line_program, if self.shared.is_assembly { 0 } else { row.place });
            if index == last {
                program.end_sequence(offset.into());
            } else {
                let next = program.row();
                (next.address_offset, next.file) = (offset.into(), file);
                (next.line, next.column) = (row.position.line.into(), row.position.column.into());
                (next.is_statement, next.prologue_end) = (row.is_statement, row.ends_prologue);
                program.generate_row();
            }
        }
        Ok(())
    }

    pub fn file_table(&self) -> FileTable {
        let program = &self.unit.line_program;
        let text = |string: &LineString| if let LineString::String(text) = string { text.clone() } else { Vec::new() };
        let numbered = || (u32::from(program.version() < 5)..).zip(program.files());
        let numbers: HashMap<_, _> = numbered().map(|(number, (file, ..))| (file, number)).collect();
        FileTable {
            files: numbered()
                .map(|(number, (_, name, folder))| (number, text(program.get_directory(folder)), text(name)))
                .collect(),
            numbers: self.files.iter().map(|(&node, file)| (node, numbers[file])).collect(),
        }
    }
}
