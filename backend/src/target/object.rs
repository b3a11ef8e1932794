//! What an object says about the machine, and where it puts the other address spaces.

use super::{FeatureTest, RelocationId};

#[derive(Debug, Default)]
pub struct ObjectInfo {
    /// Whether each addend is in the bytes that its relocation changes.
    pub addends_in_place: bool,
    /// The bits of the ELF header's flags, each set if the module's features pass.
    pub flags: &'static [(FeatureTest, u32)],
    /// Who defines the build attributes.
    pub vendor: &'static str,
    pub attribute_section: &'static str,
    pub attribute_directive: &'static str,
    /// If they are needed: the local symbols that mark where code starts, and where data does among it.
    pub mapping_symbols: &'static [&'static str],
    pub unwind_index: Option<UnwindIndex>,
    pub attributes: &'static [BuildAttribute],
    /// The lines of assembly before and after each function whose features pass.
    pub directives: &'static [(FeatureTest, &'static str, &'static str)],
    /// The lines of assembly that open a module whose features pass.
    pub opening: &'static [(FeatureTest, &'static str)],
    pub sections: &'static [FixedSection],
    pub got_scope: GotScope,
    /// So many low bits of a `symbol` are zero, with its offset.
    pub symbol_shift: u32,
    /// Where no loader does it: the routines that copy data, clear it, and run `.ctors` and `.dtors`.
    pub startup: &'static [&'static str],
    /// How the name of the section for an interrupt handler's address starts.
    pub vector_section: &'static str,
    pub address_spaces: &'static [AddressSpace],
}

/// A section with one entry, which each object has whose features pass.
#[derive(Debug)]
pub struct FixedSection {
    pub features: FeatureTest,
    pub name: &'static str,
    pub kind: u32,
    pub bytes: &'static [u8],
}

/// Which addresses are a `got_symbol`, where that is legal.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum GotScope {
    #[default]
    Preemptible,
    Globals,
    Everything,
}

/// Neighbours with one tag add their texts together.
#[derive(Debug)]
pub struct BuildAttribute {
    pub features: FeatureTest,
    pub tag: u8,
    /// Empty if the value is the number.
    pub text: &'static str,
    pub number: u8,
}

/// An address space that is not just another name for the usual one.
#[derive(Debug)]
pub struct AddressSpace {
    pub number: u32,
    /// Where its variables go. They can only be read. Empty if the space is not supported.
    pub section: &'static str,
}

/// The names and relocations of the tables by which the EHABI unwinds.
#[derive(Debug)]
pub struct UnwindIndex {
    pub index_section: &'static str,
    pub table_section: &'static str,
    pub distance: RelocationId,
    /// For a symbol that is only to be linked in.
    pub mention: RelocationId,
    /// The routines for codes in the index, and for those in the table.
    pub personalities: [&'static str; 2],
}
