//! How instructions become bytes and text.

use crate::emit::{Encoder, Parser, Printer};

/// One stretch of an instruction's bytes. Numbers in pieces are operand indices unless they say otherwise.
#[derive(Debug)]
pub enum Piece {
    /// A literal byte.
    Byte(u8),
    /// Fixed bits with operand fields or-ed in, written in the target's byte order.
    Word { bytes: u8, bits: u64, fields: &'static [Field] },
    /// An operand as a whole number of bytes.
    Operand { index: u8, bytes: u8 },
    /// Bytes that the target's own Rust writes.
    Custom { write: fn(&mut Encoder<'_>, &[Argument]), arguments: &'static [Argument] },
}

/// `width` bits of an operand from bit `from`, placed at bit `to`. A register gives its encoding.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub operand: u8,
    pub from: u8,
    pub to: u8,
    pub width: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Argument {
    Number(u8),
    Operand(u8),
    /// A compound operand, by the index of its first part.
    Compound(u8),
}

#[derive(Debug)]
pub enum AsmPiece {
    Text(&'static str),
    Operand(u8),
    /// A number that stands for one of these words.
    Named(u8, &'static [&'static str]),
    /// An operand that the target's own Rust prints and parses, by the index of its first part.
    Custom(Option<fn(&mut Printer<'_>, usize)>, Option<ParseOperand>, u8),
}

pub type ParseOperand = fn(&mut Parser<'_>, usize) -> Option<()>;

/// An index into [`Target::relocations`](super::Target::relocations).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct RelocationId(pub u16);

#[derive(Debug)]
pub struct Relocation {
    pub elf_type: u32,
    pub bytes: u8,
    pub base: RelocationBase,
    /// What stands around the symbol in assembly.
    pub prefix: &'static str,
    pub suffix: &'static str,
    /// Whether a data directive of this size gives this relocation.
    pub for_data: bool,
    /// Whether the linker must see the symbol itself, not its section and an offset.
    pub needs_symbol: bool,
    /// Whether it is for the addresses of code, where those are written otherwise than the addresses of data.
    pub for_code: bool,
    /// Whether it gives the offset of a thread-local variable in its module's block, in the size of a pointer.
    pub for_thread_offset: bool,
    /// The machine adds so many low bits with their sign, so the bits above them are rounded.
    pub signed_low_bits: u8,
    /// A further relocation, right after these bytes, whose symbol is the place of this one.
    pub companion: Option<RelocationId>,
    /// Whether the companion has the symbol and the addend of this one instead.
    pub companion_shares_symbol: bool,
    /// Whether it must follow the others of its symbol and addend, because it holds the rest of their addend.
    pub comes_last: bool,
    /// If it is not empty, the companion's symbol is this routine instead.
    pub companion_routine: &'static str,
    /// How many bytes of the piece come before those that the linker is told of.
    pub skipped: u8,
    /// The machine measures from so many bytes past the base.
    pub ahead: i8,
    /// Where an addend in place goes. Without fields it is all the bytes.
    pub addend: &'static [Field],
    /// An addend in place must fit in so many bits, with its sign.
    pub addend_bits: u8,
}

/// What is subtracted from the symbol's address.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RelocationBase {
    Absolute,
    /// The address of the piece that holds the field.
    Field,
    /// The address of the next instruction.
    InstructionEnd,
}

#[derive(Debug)]
pub struct Syntax {
    pub comment: &'static str,
    pub register_prefix: &'static str,
    pub dollar_in_names: bool,
    /// Whether an operand that is a name in quotes needs brackets.
    pub brackets_quoted_names: bool,
    /// Fillers for code alignment; entry `n` is `n + 1` bytes long, or empty.
    pub nops: &'static [&'static [u8]],
    /// The ELF section type of `.eh_frame`.
    pub unwind_section_type: u32,
    pub function_alignment: u32,
    pub loop_alignment: u32,
}

impl Syntax {
    /// The size of the shortest instruction, which is that of the shortest filler.
    pub fn instruction_unit(&self) -> u32 {
        self.nops.iter().position(|nop| !nop.is_empty()).unwrap_or(0) as u32 + 1
    }
}
