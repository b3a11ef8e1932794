//! What an object says about the machine, and where it puts the other address spaces.

use super::FeatureTest;

#[derive(Debug, Default)]
pub struct ObjectInfo {
    /// Whether each addend is in the bytes that its relocation changes.
    pub addends_in_place: bool,
    /// The bits of the ELF header's flags, each set if the module's features pass.
    pub flags: &'static [(FeatureTest, u32)],
    /// Who defines the build attributes; it names their section.
    pub vendor: &'static str,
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
    pub address_spaces: &'static [AddressSpace],
    /// Each with its sign.
    pub refused_features: &'static [&'static str],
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
