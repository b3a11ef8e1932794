//! The contents of a global variable, flattened to bytes in the target's order, zeros and relocations.

use super::{BlockAddressId, GlobalId};

/// Something whose address the assembler or the linker knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Symbol(GlobalId),
    Block(BlockAddressId),
}

/// `size` bytes that hold `target - minus + addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub size: u8,
    pub target: Address,
    pub minus: Option<Address>,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chunk<'a> {
    Bytes(&'a [u8]),
    Zeros(u64),
    Relocation(Relocation),
}

#[derive(Clone, Copy, Debug)]
enum Run {
    Bytes(usize),
    Zeros(u64),
    Relocation(Relocation),
}

/// Chunks that cover a variable exactly, padding included. Undefined bytes are zero.
#[derive(Clone, Debug, Default)]
pub struct Initializer {
    runs: Vec<Run>,
    bytes: Vec<u8>,
}

impl Initializer {
    pub fn chunks(&self) -> impl Iterator<Item = Chunk<'_>> {
        let mut rest = &self.bytes[..];
        self.runs.iter().map(move |run| match *run {
            Run::Bytes(len) => {
                let bytes;
                (bytes, rest) = rest.split_at(len);
                Chunk::Bytes(bytes)
            }
            Run::Zeros(len) => Chunk::Zeros(len),
            Run::Relocation(relocation) => Chunk::Relocation(relocation),
        })
    }

    pub fn relocations(&self) -> impl Iterator<Item = &Relocation> {
        self.runs.iter().filter_map(|run| if let Run::Relocation(relocation) = run { Some(relocation) } else { None })
    }

    pub fn is_zero(&self) -> bool {
        self.relocations().next().is_none() && self.bytes.iter().all(|&byte| byte == 0)
    }

    /// Whether this is a string of units of `unit_size` bytes whose only zero unit is its last.
    pub fn is_terminated_string(&self, unit_size: usize) -> bool {
        let is_zero = |unit: &[u8]| unit.iter().all(|&byte| byte == 0);
        match self.runs[..] {
            [Run::Zeros(len)] => len == unit_size as u64,
            [Run::Bytes(_)] => {
                self.bytes.chunks(unit_size).position(is_zero).map(|last| (last + 1) * unit_size)
                    == Some(self.bytes.len())
            }
            _ => false,
        }
    }
}
