//! What `gimli` writes into, for debug information and for unwind tables.

use crate::target::Target;
use gimli::RunTimeEndian;
use gimli::write::{EndianVec, RelocateWriter, Relocation};

#[derive(Clone)]
pub struct Buffer {
    pub bytes: EndianVec<RunTimeEndian>,
    pub relocations: Vec<Relocation>,
}

impl Buffer {
    pub fn new(target: &Target) -> Self {
        let endian = if target.big_endian { RunTimeEndian::Big } else { RunTimeEndian::Little };
        Self { bytes: EndianVec::new(endian), relocations: Vec::new() }
    }
}

impl RelocateWriter for Buffer {
    type Writer = EndianVec<RunTimeEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}
