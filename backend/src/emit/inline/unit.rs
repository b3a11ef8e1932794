//! What the assembler makes of a module's own assembly, or of all the statements of one function.

use object::elf;

use crate::emit::encoder::Fixup;
use crate::mir::Symbol;
use crate::target::{Range, RelocationId};

/// `plus - minus + addend`, of two of the unit's symbols.
#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub struct Expression {
    pub(crate) plus: Option<u32>,
    pub(crate) minus: Option<u32>,
    pub(crate) addend: i64,
    /// What followed a symbol to choose its relocation.
    pub(crate) suffix: &'static str,
}

impl Expression {
    pub fn constant(addend: i64) -> Self {
        Self { addend, ..Self::default() }
    }

    pub fn number(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.addend)
    }
}

#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub(in crate::emit) enum Definition {
    #[default]
    Elsewhere,
    /// `at` is a label of the part until that is encoded, and then an offset.
    Label {
        part: u32,
        at: u32,
    },
    Value(Expression),
    Common {
        size: u64,
        alignment: u64,
    },
    /// An operand of inline assembly.
    Operand(Symbol),
}

#[derive(Default, Debug)]
pub(in crate::emit) struct AsmSymbol {
    /// Empty for a numeric label, and for `.`.
    pub name: Vec<u8>,
    pub definition: Definition,
    pub binding: Option<elf::SymbolBind>,
    pub visibility: Option<elf::SymbolVisibility>,
    pub kind: Option<elf::SymbolType>,
    pub size: Option<Expression>,
    /// Its other names, each with a version.
    pub versions: Vec<Vec<u8>>,
    /// Matching makes symbols of words that turn out to be none.
    pub is_used: bool,
    pub source: Option<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub(in crate::emit) struct SectionName {
    /// Empty for that of the function.
    pub name: Vec<u8>,
    pub group: Option<Vec<u8>>,
    pub subsection: i64,
}

/// Bytes that wait for the value of an expression.
#[derive(Clone, Copy, Debug)]
pub(in crate::emit) struct Hole {
    pub fixup: Fixup,
    pub value: Expression,
    pub relocation: Option<RelocationId>,
    /// What an instruction has room for. Absent for data.
    pub range: Option<Range>,
    pub source: Option<u32>,
}

/// What a unit adds to one section.
#[derive(Default, Debug)]
pub(in crate::emit) struct Part {
    pub section: SectionName,
    pub flags: Option<u64>,
    pub kind: Option<elf::SectionType>,
    pub entry_size: u64,
    pub alignment: u32,
    pub bytes: Vec<u8>,
    pub holes: Vec<Hole>,
}

/// The first part of a function's unit lies among its code, and so has no bytes here.
#[derive(Default, Debug)]
pub(in crate::emit) struct Unit {
    pub symbols: Vec<AsmSymbol>,
    pub parts: Vec<Part>,
    pub frames: Vec<super::Frame>,
}
