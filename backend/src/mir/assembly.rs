//! Inline assembly in machine code.
//!
//! The operands of an `INLINE_ASM` are the number of its statement, its outputs, its inputs, and an output for each
//! register that it clobbers. One that can jump is the last in a block that ends in `ASM_GOTO`, whose successor 0 is
//! where it falls through to. What comes between the two is repeated on the way to each of its labels.

use super::{Role, Symbol};
use crate::target::{ClassId, MemoryForm, PhysReg};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct AsmRegister {
    pub role: Role,
    pub class: ClassId,
    /// Or [`PhysReg::NONE`].
    pub fixed: PhysReg,
}

#[derive(Clone, Copy, Debug)]
pub enum AsmInput {
    Register(AsmRegister),
    Address(MemoryForm),
}

/// What `$n` stands for.
#[derive(Clone, Debug)]
pub enum AsmArgument {
    /// Operands of the instruction, and the class that names them.
    Registers(Range<usize>, ClassId),
    /// A register that is no operand.
    Register(PhysReg, ClassId),
    Named(&'static str),
    Memory(usize, MemoryForm),
    Number(i64),
    Symbol(Symbol, i64),
    Successor(u32),
}

#[derive(Debug, Default)]
pub struct AsmStatement {
    pub template: Vec<u8>,
    pub is_second_dialect: bool,
    pub arguments: Vec<AsmArgument>,
    pub outputs: Vec<AsmRegister>,
    pub inputs: Vec<AsmInput>,
    pub clobbers: Vec<AsmRegister>,
    /// Operands that are copied to or from a register that is never allocated.
    pub relays: Vec<(usize, PhysReg)>,
    /// The registers that it asks for by name and changes.
    pub changed: Vec<PhysReg>,
}

#[derive(Clone, Copy, Debug)]
pub struct Padding {
    pub alignment: u32,
    /// If it would take more bytes, there is none.
    pub most: u32,
    /// `None` for instructions that do nothing.
    pub fill: Option<u8>,
}

impl Padding {
    #[inline]
    pub fn at(self, offset: u32) -> u32 {
        Some(offset.wrapping_neg() & (self.alignment - 1)).filter(|&bytes| bytes <= self.most).unwrap_or(0)
    }
}

/// What a `DIRECTIVE` puts among the instructions.
#[derive(Debug)]
pub enum Directive {
    /// So many times over.
    Bytes(Vec<u8>, u32),
    Align(Padding),
    /// Lines for an outside assembler, and the most bytes that it makes of them.
    Text(Vec<u8>, u32),
}

#[derive(Debug, Default)]
pub struct InlineAssembly {
    pub statements: Vec<AsmStatement>,
    pub directives: Vec<Directive>,
}
