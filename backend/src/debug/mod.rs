//! Debug information, as DWARF.
//!
//! On its own thread, each function is [described](Describer): which rows of the line table, scopes and variables its
//! final code has. Nothing before that looks at debug information, so it never changes the code. [`write`] then makes
//! one unit for each of the module's, with the types and declarations that it mentions.

mod buffer;
mod entries;
mod expression;
mod function;
mod lines;
mod scopes;
mod types;
mod unit;

use std::ops::Range;

use gimli::write::{Dwarf, Relocation, RelocationTarget, Sections};

use crate::error::{Error, Result};
use crate::ir::{Field, GlobalId, MetadataId, Module};
use crate::mir::StackAddress;
use crate::target::Target;
pub use buffer::Buffer;
pub use function::Describer;
pub use lines::{FileTable, whole_path};

/// How deep lexical blocks nest. Deeper ones are joined with the one around them, as readers and writers recurse.
const MAX_DEPTH: u32 = 256;

/// What the final code of one function has to do with the source.
#[derive(Debug)]
pub struct FunctionInfo {
    unit: MetadataId,
    /// In the order of the code. The last stands for its end.
    pub rows: Vec<Row>,
    /// Each row starts at a `LABEL`, and these count on from this one.
    pub first_label: u32,
    /// The function itself first, and each after the one around it.
    scopes: Vec<Scope>,
    /// Of rows.
    ranges: Vec<Range<u32>>,
    /// Parameters first, in their order.
    variables: Vec<Variable>,
}

impl FunctionInfo {
    /// The row that starts at a label.
    pub fn row_at(&mut self, label: u32) -> Option<&mut Row> {
        self.rows.get_mut(label.wrapping_sub(self.first_label) as usize)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Where it starts in the function's bytes, be they code or assembly. The emitter fills it in.
    pub place: u32,
    pub position: Position,
    /// Whether a breakpoint on the line belongs here.
    pub is_statement: bool,
    pub ends_prologue: bool,
    /// Whether a scope starts or ends here.
    pub is_bound: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: Option<MetadataId>,
    pub line: u32,
    pub column: u32,
}

/// A function, one inlined copy of another, or a lexical block of either.
#[derive(Clone, Debug)]
struct Scope {
    node: MetadataId,
    parent: u32,
    depth: u32,
    /// For an inlined function.
    call: Option<Position>,
    /// Whether it is an inlined function, or in one.
    is_inlined: bool,
    /// Its part of the function's ranges.
    ranges: Range<u32>,
}

#[derive(Debug)]
struct Variable {
    node: MetadataId,
    scope: u32,
    /// Counts from 1; 0 if it is no parameter.
    argument: u32,
    pieces: Vec<Piece>,
}

/// Where a variable is, or a fragment of one.
#[derive(Clone, Copy, Debug)]
struct Piece {
    home: Home,
    /// Whether the home holds only an address, from which the expressions go on.
    is_indirect: bool,
    /// The expressions that lead on from there, and that name the fragment.
    expression: Option<MetadataId>,
    fragment: Option<MetadataId>,
}

#[derive(Clone, Copy, Debug)]
enum Home {
    Stack(StackAddress),
    Symbol(GlobalId),
    /// The expression is the value.
    Nowhere,
}

/// Something whose address or offset is not known here.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// A function's code, whatever becomes of its symbol.
    Code(GlobalId),
    Row(GlobalId, u32),
    Symbol(GlobalId),
    /// The offset of a thread-local variable in its module's block.
    ThreadOffset(GlobalId),
    Section(&'static str),
}

pub struct Reference {
    pub offset: usize,
    pub size: u8,
    pub anchor: Anchor,
    pub addend: i64,
}

pub struct Section {
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// By offset.
    pub references: Vec<Reference>,
}

#[derive(Default)]
pub struct Output {
    pub sections: Vec<Section>,
    /// Present if the assembler is to make the line table, of `.file` and `.loc` directives.
    pub files: Option<FileTable>,
}

/// In assembly the distances within code are the assembler's to find, so each place is named by its row.
pub fn write(
    target: &Target,
    module: &Module,
    functions: &[(GlobalId, &FunctionInfo)],
    is_assembly: bool,
) -> Result<Output> {
    let mut by_unit = foldhash::HashMap::<_, Vec<_>>::default();
    functions.iter().for_each(|&function| by_unit.entry(function.1.unit).or_default().push(function));
    let mut units = Vec::new();
    for &id in &module.compile_units {
        let node = module.node(id)?;
        if node.number(Field::EmissionKind) != 0 {
            units.push((node, by_unit.remove(&id).unwrap_or_default()));
        }
    }
    let mut shared = unit::Shared::new(target, module, is_assembly)?;
    let (mut dwarf, mut output) = (Dwarf::new(), Output::default());
    // Directives make one table, which units can't share. On small machines, assemblers differ in its addresses.
    let uses_directives = is_assembly && units.len() == 1 && shared.encoding.address_size == target.pointer_bytes;
    for (node, functions) in &units {
        let mut writer = unit::UnitWriter::new(&mut shared, &mut dwarf.strings, node)?;
        writer.write(node, functions, uses_directives)?;
        output.files = uses_directives.then(|| writer.file_table());
        dwarf.units.add(writer.unit);
    }

    let mut sections = Sections::new(Buffer::new(target));
    dwarf.write(&mut sections).map_err(|error| Error::new(format!("can't write the debug information: {error}")))?;
    sections.for_each_mut(|id, buffer| {
        let mut section = Section { name: id.name(), bytes: buffer.bytes.take(), references: Vec::new() };
        if id == gimli::SectionId::DebugLine && uses_directives {
            section.bytes.clear();
        } else if section.bytes.is_empty() {
            return Ok(());
        } else {
            section.add_references(&buffer.relocations, &shared.anchors);
        }
        output.sections.push(section);
        Ok::<_, Error>(())
    })?;
    Ok(output)
}

impl Section {
    fn add_references(&mut self, relocations: &[Relocation], anchors: &[Anchor]) {
        for &Relocation { offset, size, target, addend, .. } in relocations {
            let anchor = match target {
                RelocationTarget::Symbol(index) => anchors[index],
                RelocationTarget::Section(id) => Anchor::Section(id.name()),
            };
            // gimli relocates no operation but `DW_OP_addr`, which has stood in for this one.
            if let Anchor::ThreadOffset(_) = anchor {
                self.bytes[offset - 1] = if size == 8 { gimli::DW_OP_const8u } else { gimli::DW_OP_const4u }.0;
            }
            self.references.push(Reference { offset, size, anchor, addend });
        }
        self.references.sort_by_key(|reference| reference.offset);
    }
}
