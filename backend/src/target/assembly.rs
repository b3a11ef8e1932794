//! What inline assembly and the assembler know of a target, and its intrinsics. `prelude/assembly.td` explains them.

use super::{AsmPiece, ClassId, FeatureTest, Opcode, PhysReg, RelocationId, Target};
use crate::dag::{Op, Ty};
use crate::emit::{Parser, Printer};
use crate::matcher::ComplexPattern;

/// A class, and the types in which it holds values.
#[derive(Clone, Copy, Debug)]
pub struct Holder {
    pub class: ClassId,
    pub types: &'static [Ty],
}

#[derive(Clone, Copy, Debug)]
pub struct Bank {
    pub holders: &'static [Holder],
    pub within: Option<ClassId>,
    pub fixed: &'static [PhysReg],
    pub view: Option<ClassId>,
}

#[derive(Clone, Copy, Debug)]
pub enum MemoryForm {
    Register(ClassId, &'static str),
    Address { find: ComplexPattern, parts: u8, printers: &'static [fn(&mut Printer<'_>, usize)] },
}

#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    Registers(Bank),
    Number { least: i64, most: i64, test: Option<fn(i64, u32) -> bool>, stand_in: PhysReg },
    Symbol,
    Memory(MemoryForm),
    Flag(Holder, &'static str),
    Stack { position: Option<u8>, ty: Ty, names: &'static [&'static str] },
    Alias(&'static [&'static str]),
}

#[derive(Debug)]
pub struct Modifier {
    pub letter: &'static str,
    /// For a register, a number, a symbol and memory.
    pub texts: [Option<&'static str>; 4],
    pub view: Option<ClassId>,
    pub zero: PhysReg,
    pub part: Option<u8>,
    pub negates: bool,
    pub offset: i32,
}

pub type Translate = fn(&mut Parser<'_>, &str, &str) -> Vec<(String, String)>;

#[derive(Debug)]
pub struct AssemblerSyntax {
    pub immediate_prefix: &'static str,
    pub optional_mark: &'static str,
    pub separator: &'static str,
    pub suffixes: &'static [&'static str],
    pub prefixes: &'static [&'static str],
    pub align_takes_bytes: bool,
    pub dot_follows_instruction: bool,
    pub data_directives: &'static [&'static [&'static str]],
    pub preamble: &'static [&'static str],
    pub ignored_directives: &'static [&'static str],
    pub set_options: &'static [&'static str],
    pub around_statement: &'static [&'static str],
    pub check: Option<fn(&mut Parser<'_>) -> bool>,
    pub translate: Option<Translate>,
    pub dialect_directives: &'static [&'static str],
}

impl Default for AssemblerSyntax {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl AssemblerSyntax {
    pub const PLAIN: Self = Self {
        immediate_prefix: "",
        optional_mark: "",
        separator: ";",
        suffixes: &[],
        prefixes: &[],
        align_takes_bytes: false,
        dot_follows_instruction: false,
        data_directives: &[],
        preamble: &[],
        ignored_directives: &[],
        set_options: &[],
        around_statement: &[],
        check: None,
        translate: None,
        dialect_directives: &[],
    };
}

#[derive(Debug, Default)]
pub struct AssemblyInfo {
    pub constraints: &'static [(&'static str, Constraint)],
    pub modifiers: &'static [Modifier],
    /// Opcodes, in the order of their mnemonics.
    pub by_mnemonic: &'static [u16],
    pub mnemonic_aliases: &'static [(&'static str, &'static str)],
    pub respellings: &'static [(&'static str, &'static str)],
    /// With the index of the name that each stands for.
    pub register_aliases: &'static [(&'static str, PhysReg, u8)],
    /// With the mnemonics that know each, which spaces separate.
    pub named_numbers: &'static [(&'static str, i64, &'static str)],
    pub also_named: &'static [(&'static [ClassId], &'static [PhysReg])],
    /// In order of opcode and operand.
    pub symbol_operands: &'static [(Opcode, u8, &'static [RelocationId])],
    pub relaxed: &'static [(Opcode, Opcode)],
    pub syntax: AssemblerSyntax,
}

#[derive(Debug)]
pub struct Intrinsic {
    /// Without `llvm.`.
    pub name: &'static str,
    pub results: &'static [Ty],
    pub operands: &'static [Ty],
    pub features: FeatureTest,
    pub meaning: Meaning,
}

#[derive(Debug)]
pub enum Meaning {
    /// One for each result, and a bit for each operand that must be a constant.
    Nodes(&'static [Op], u8),
    /// A template and its constraints.
    Assembly(&'static str, &'static str),
}

impl Target {
    /// The first word of an instruction's text.
    pub fn mnemonic(&self, opcode: Opcode) -> &'static str {
        match self.instruction(opcode).assembly.first() {
            Some(AsmPiece::Text(text)) => text.split(['\t', ' ']).next().unwrap_or(text),
            _ => "",
        }
    }

    pub fn with_mnemonic<'a>(&'a self, mnemonic: &'a str) -> impl Iterator<Item = Opcode> + 'a {
        let all = self.assembly.by_mnemonic;
        let first = all.partition_point(|&opcode| self.mnemonic(Opcode(opcode)) < mnemonic);
        all[first..].iter().map(|&opcode| Opcode(opcode)).take_while(move |&it| self.mnemonic(it) == mnemonic)
    }

    /// The registers that an operand of the class can name.
    pub fn nameable(&self, class: ClassId) -> impl Iterator<Item = PhysReg> + use<> {
        let others = self.assembly.also_named.iter().filter(move |(classes, _)| classes.contains(&class));
        self.class(class).registers.iter().chain(others.flat_map(|(_, registers)| *registers)).copied()
    }

    #[inline]
    pub fn register_name(&self, register: PhysReg, class: ClassId) -> &'static str {
        let names = self.register(register).names;
        names.get(usize::from(self.class(class).name_index)).unwrap_or(&names[0])
    }

    /// Whether any view of the register has this name.
    pub fn is_called(&self, register: PhysReg, name: &[u8]) -> bool {
        let name = name.strip_prefix(self.syntax.register_prefix.as_bytes()).unwrap_or(name);
        let aliases = self.assembly.register_aliases.iter().filter(|alias| alias.1 == register).map(|alias| &alias.0);
        self.register(register).names.iter().chain(aliases).any(|own| name.eq_ignore_ascii_case(own.as_bytes()))
    }

    pub fn registers_called<'a>(&'a self, name: &'a [u8]) -> impl Iterator<Item = PhysReg> + 'a {
        (1..self.registers.len() as u16).map(PhysReg).filter(|&register| self.is_called(register, name))
    }

    /// The register that has this name as an operand of the class.
    pub fn register_in(&self, class: ClassId, name: &[u8]) -> Option<PhysReg> {
        let is_it = |own: &str| name.eq_ignore_ascii_case(own.as_bytes());
        self.nameable(class).find(|&register| is_it(self.register_name(register, class))).or_else(|| {
            let index = self.class(class).name_index;
            let aliases = self.assembly.register_aliases.iter().filter(|alias| alias.2 == index && is_it(alias.0));
            aliases.map(|alias| alias.1).find(|&register| self.nameable(class).any(|it| it == register))
        })
    }
}
