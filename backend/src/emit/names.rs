//! How symbols and labels are spelled in assembly.
//!
//! Every name that we make up is the private prefix and then a digit. A private symbol is the prefix and its own name,
//! unless that starts with a digit, and no other symbol starts with the prefix. So no two names clash.

use std::io::Write;

use smallvec::SmallVec;

use crate::ir::{GlobalId, Linkage, Module};
use crate::mir::Symbol;
use crate::target::{Syntax, Target};

/// Something with an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Label<'a> {
    Global(GlobalId),
    External(&'a [u8]),
    /// The start of a part of a unit of inline or module-level assembly.
    Assembled {
        unit: u32,
        part: u32,
    },
    /// Named by its contents, so that functions agree on the name without talking to each other.
    Constant(&'a [u8]),
    JumpTable {
        function: GlobalId,
        index: u32,
    },
    /// A block of machine code, or a label, counted on from the blocks.
    Place {
        function: GlobalId,
        index: u32,
    },
    /// A row of a function's line table.
    Row {
        function: GlobalId,
        index: u32,
    },
    /// The start of a section that is not loaded.
    Section(&'static str),
    /// By its `BlockAddressId`.
    BlockAddress(u32),
    /// The table of a function's landing pads.
    Handlers(GlobalId),
    /// The codes that unwind a function, if they don't fit in the index.
    UnwindCodes(GlobalId),
    /// A pointer to the global, which read-only tables reach it through.
    Pointer(GlobalId),
}

impl<'a> Label<'a> {
    /// What a symbol means in `function`, which has these constants.
    pub fn of(symbol: Symbol, function: GlobalId, constants: &'a [SmallVec<[u8; 16]>]) -> Self {
        match symbol {
            Symbol::Global(index) => Self::Global(GlobalId::from_u32(index)),
            Symbol::External(name) => Self::External(name.as_bytes()),
            Symbol::Constant(index) => Self::Constant(&constants[index as usize]),
            Symbol::JumpTable(index) => Self::JumpTable { function, index },
            Symbol::Place(index) => Self::Place { function, index },
            Symbol::BlockAddress { block, .. } => Self::BlockAddress(block),
        }
    }
}

pub(super) struct Names<'a> {
    pub module: &'a Module<'a>,
    prefix: Vec<u8>,
    /// Whether a name may have dots.
    is_lenient: bool,
    has_quotes: bool,
    syntax: &'a Syntax,
}

fn is_plain(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

/// Whether quotes can hold the name. Assemblers agree on no escape for the rest.
pub(super) fn can_be_quoted(name: &[u8]) -> bool {
    !name.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module<'a>, target: &'a Target) -> Self {
        let syntax = &target.syntax;
        if target.is_ptx() {
            return Self { module, prefix: b"_$".into(), is_lenient: false, has_quotes: false, syntax };
        }
        let reserved = module.symbols.iter().filter_map(|symbol| symbol.name.strip_prefix(b".L"));
        let underscores = reserved.map(|rest| rest.iter().take_while(|&&byte| byte == b'_').count() + 1).max();
        let prefix = [&b".L"[..], &b"_".repeat(underscores.unwrap_or(0))].concat();
        Self { module, prefix, is_lenient: true, has_quotes: !target.is_virtual(), syntax }
    }

    /// Whether an assembler takes this for a symbol's name. Quotes don't stop it from seeing a register or `.`.
    pub fn can_spell(&self, name: &[u8]) -> bool {
        if !self.is_lenient {
            let is_word = name.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'));
            return is_word && !name[0].is_ascii_digit() && !name.starts_with(&self.prefix) && name != b"_";
        }
        can_be_quoted(name)
            && (self.has_quotes || name.iter().all(is_plain) && !name[0].is_ascii_digit() || self.is_mangled(name))
            && name != b"."
            && (self.syntax.register_prefix.is_empty() || !name.starts_with(self.syntax.register_prefix.as_bytes()))
    }

    /// In some places an assembler takes no quotes, and C++ and Rust make such names.
    fn is_mangled(&self, name: &[u8]) -> bool {
        self.syntax.dollar_in_names && name[0] == b'_' && name.iter().all(|byte| is_plain(byte) || *byte == b'$')
    }

    pub fn write(&self, out: &mut Vec<u8>, label: Label) {
        let mut made_up = |first: u32, kind: &str, second: Option<u32>| {
            out.extend_from_slice(&self.prefix);
            write_number(out, first.into());
            out.extend_from_slice(kind.as_bytes());
            second.inspect(|&second| write_number(out, second.into()));
        };
        match label {
            Label::Global(id) => {
                let (name, linkage) = (&*self.module[id].name, self.module[id].linkage);
                match linkage {
                    Linkage::Private if self.is_lenient && !name[0].is_ascii_digit() && name.iter().all(is_plain) => {
                        out.extend_from_slice(&self.prefix);
                        out.extend_from_slice(name);
                    }
                    Linkage::Private => made_up(id.as_u32(), "_private", None),
                    Linkage::Internal if !self.can_spell(name) => made_up(id.as_u32(), "_private", None),
                    _ if !self.is_lenient => out.extend_from_slice(name),
                    _ if self.is_mangled(name) => out.extend_from_slice(name),
                    _ => write_symbol(out, name),
                }
            }
            Label::External(name) => write_symbol(out, name),
            Label::Assembled { unit, part } => made_up(unit, "_assembled", Some(part)),
            Label::Constant(bytes) => {
                made_up(0, "x", None);
                bytes.iter().for_each(|byte| drop(write!(out, "{byte:02x}")));
            }
            Label::JumpTable { function, index } => made_up(function.as_u32(), "_table", Some(index)),
            Label::Place { function, index } => made_up(function.as_u32(), "_", Some(index)),
            Label::Row { function, index } => made_up(function.as_u32(), "_line", Some(index)),
            Label::Section(name) => out.extend_from_slice(name.as_bytes()),
            Label::Handlers(id) => made_up(id.as_u32(), "_handlers", None),
            Label::UnwindCodes(id) => made_up(id.as_u32(), "_unwind", None),
            Label::Pointer(id) => made_up(id.as_u32(), "_pointer", None),
            Label::BlockAddress(id) => made_up(id, "_address", None),
        }
    }
}

pub(super) fn write_symbol(out: &mut Vec<u8>, name: &[u8]) {
    if name.iter().all(is_plain) && !matches!(name, [] | [b'.'] | [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
        return out.extend_from_slice(name);
    }
    out.push(b'"');
    for &byte in name {
        out.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
        out.push(byte);
    }
    out.push(b'"');
}

pub(super) fn write_number(out: &mut Vec<u8>, number: i64) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// `+4`, `-4`, or nothing for zero.
pub(super) fn write_addend(out: &mut Vec<u8>, addend: i64) {
    if addend != 0 {
        out.extend((addend > 0).then_some(b'+'));
        write_number(out, addend);
    }
}
