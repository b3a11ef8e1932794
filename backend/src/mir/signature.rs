//! The types of functions, which a virtual machine must be told.

use super::Symbol;
use crate::target::ClassId;
use smallvec::SmallVec;

#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// Absent for an indirect call.
    pub function: Option<Symbol>,
    /// Whether it comes from a declaration, which a call overrules.
    pub is_declared: bool,
    /// One for each position.
    pub parameters: SmallVec<[ClassId; 8]>,
    pub results: SmallVec<[ClassId; 2]>,
    /// Where the machine groups positions as the source does: the result, and then each argument. If it is empty, each
    /// position stands alone.
    pub shapes: Vec<Shape>,
}

impl Signature {
    pub fn agrees_with(&self, other: &Self) -> bool {
        (&self.parameters, &self.results) == (&other.parameters, &other.results)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// 0 for no result.
    pub bytes: u32,
    /// For an array of bytes, of which each position holds eight.
    pub alignment: Option<u32>,
    /// The positions at its end that it does not take, as they would hold only padding.
    pub spare: u32,
}
