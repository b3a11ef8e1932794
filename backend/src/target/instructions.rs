//! Instruction records, and the templates and rewrites that build instructions outside of selection.

use super::{AsmPiece, ClassId, FeatureTest, Features, PhysReg, Piece, RelocationId, Target};
use crate::mir::{FlagsRead, Function, Operand, Role};

/// An index into [`Target::instructions`](super::Target::instructions).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Opcode(pub u16);

/// Every target starts with these, in the order of the prelude. Their operands are variable.
impl Opcode {
    /// A definition, then one input for each predecessor.
    pub const PHI: Self = Self(0);
    /// Destination, source. Either may be a [`Role::Physical`] operand.
    pub const COPY: Self = Self(1);
    /// Defines a value of which nothing is known.
    pub const IMPLICIT_DEF: Self = Self(2);
    /// Opens a block, and defines what arrives in fixed registers: arguments, or what an `invoke` leaves.
    pub const ENTRY: Self = Self(3);
    /// Register, stack slot.
    pub const SPILL: Self = Self(4);
    /// Register, stack slot.
    pub const RELOAD: Self = Self(5);
    /// Defines the label that is its operand.
    pub const LABEL: Self = Self(6);
    /// Its operand is an immediate: an index into the function's unwind steps.
    pub const UNWIND: Self = Self(7);
    /// These three are for inline assembly; see [`InlineAssembly`](crate::mir::InlineAssembly).
    pub const INLINE_ASM: Self = Self(8);
    pub const ASM_GOTO: Self = Self(9);
    /// Its operand is an immediate: an index into the function's directives.
    pub const DIRECTIVE: Self = Self(10);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What an instruction does besides defining its outputs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Properties(pub u16);

impl Properties {
    pub const MAY_LOAD: Self = Self(1);
    pub const MAY_STORE: Self = Self(1 << 1);
    pub const SIDE_EFFECTS: Self = Self(1 << 2);
    pub const CALL: Self = Self(1 << 3);
    /// Leaves the function, so the epilogue comes before it. Tail calls are both calls and returns.
    pub const RETURN: Self = Self(1 << 4);
    pub const BRANCH: Self = Self(1 << 5);
    /// Control never reaches the next instruction.
    pub const BARRIER: Self = Self(1 << 6);
    /// The tied input and the operand after it may be exchanged.
    pub const COMMUTABLE: Self = Self(1 << 7);
    pub const READS_FLAGS: Self = Self(1 << 8);
    pub const WRITES_FLAGS: Self = Self(1 << 9);
    /// Reads only the zero and sign flags.
    pub const READS_ONLY_ZERO_AND_SIGN: Self = Self(1 << 10);
    /// Sets the zero and sign flags from its result, as a comparison with zero at the result's width does.
    pub const FLAGS_FROM_RESULT: Self = Self(1 << 11);
    /// With all its register operands the same, it compares that register with zero.
    pub const TESTS_REGISTER: Self = Self(1 << 12);
    /// The instruction after it runs before control leaves.
    pub const DELAY_SLOT: Self = Self(1 << 15);

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug)]
pub struct Instruction {
    pub name: &'static str,
    /// Outputs, then inputs, with compound operands flattened. Calls and returns carry more after these.
    pub operands: &'static [OperandInfo],
    pub properties: Properties,
    pub features: FeatureTest,
    /// Registers that it overwrites with nothing of use, after it has read its inputs.
    pub clobbers: &'static [PhysReg],
    /// The branch with the same operands that is taken exactly when this one is not.
    pub inverse: Option<Opcode>,
    pub assembly: &'static [AsmPiece],
    pub encoding: &'static [Piece],
    /// What a pseudo-instruction becomes once registers are allocated; the holes are its operands.
    pub expansion: Option<Template>,
    /// Smaller instructions that do the same, best first.
    pub shorter: &'static [Rewrite],
    /// Instructions that do the same when the tied input is in another register than the output.
    pub untied: &'static [Rewrite],
    pub spill_forms: &'static [SpillForm],
    /// What does its work if the frame gives it an offset that is out of range, best first.
    pub wider: &'static [Rewrite],
    pub fusions: &'static [Fusion],
}

impl Instruction {
    /// Whether its form depends on how far it branches. It then stays whole until that is known.
    pub fn is_relaxed(&self) -> bool {
        self.has(Properties::BRANCH) && !self.shorter.is_empty()
    }

    /// Whether it has any of `properties`.
    pub fn has(&self, properties: Properties) -> bool {
        self.properties.0 & properties.0 != 0
    }
}

impl Target {
    /// The instruction that is selected in place of `opcode`: a shorter one that takes the same operands, whatever
    /// they are.
    #[inline]
    pub fn successor(&self, opcode: Opcode, features: Features) -> Opcode {
        let info = self.instruction(opcode);
        let is_own = |(source, index): (&Source, u8)| matches!(*source, Source::Hole(hole) if hole == index);
        match info.shorter {
            [Rewrite { checks: [], features: needed, result: [only], .. }]
                if needed.passes(features)
                    && only.operands.len() == info.operands.len()
                    && only.operands.iter().zip(0..).all(is_own)
                    && self.instruction(only.opcode).properties.0 & !info.properties.0 == 0 =>
            {
                only.opcode
            }
            _ => opcode,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum OperandInfo {
    /// `fixed` is [`PhysReg::NONE`] where the allocator chooses.
    Register { role: Role, class: ClassId, fixed: PhysReg },
    /// A number, or a symbol that resolves to one.
    Immediate(Range),
    /// A branch destination at a distance in `range`, measured as the relocation says.
    Label { range: Range, relocation: RelocationId },
}

/// The multiples of `1 << shift` that fit in `bits` bits once divided by it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Range {
    pub bits: u8,
    pub signed: bool,
    pub shift: u8,
    /// How many of the largest values are left out.
    pub spare: u8,
}

impl Range {
    pub fn contains(self, value: i64) -> bool {
        let scaled = value >> self.shift;
        let highest = if scaled < 0 { scaled } else { scaled.saturating_add(self.spare.into()) };
        let rest = highest >> (self.bits - u8::from(self.signed)).min(63);
        scaled << self.shift == value && (rest == 0 || rest == -1 && (self.signed || self.bits == 64))
    }
}

/// Some of the bits of `bias + number`, or of `bias - number`.
#[derive(Clone, Copy, Debug)]
pub struct BitField {
    pub negates: bool,
    pub bias: i32,
    pub first: u8,
    pub width: u8,
    pub signed: bool,
    /// Whether the bits stay where they are, rather than move down to bit 0.
    pub in_place: bool,
}

impl BitField {
    pub fn of(self, number: i64) -> i64 {
        let number = if self.negates { number.wrapping_neg() } else { number }.wrapping_add(self.bias.into());
        let (bits, unused) = ((number >> self.first) << (64 - self.width), 64 - self.width);
        let bits = if self.signed { bits >> unused } else { (bits as u64 >> unused) as i64 };
        if self.in_place { bits << self.first } else { bits }
    }
}

/// Instructions with numbered holes for operands.
pub type Template = &'static [TemplateInst];

#[derive(Debug)]
pub struct TemplateInst {
    pub opcode: Opcode,
    pub operands: &'static [Source],
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    Hole(u8),
    /// A part of the register tuple in a hole.
    Part(u8, u8),
    /// Bits of the number in a hole. A symbol gets just the bias.
    Bits(u8, &'static BitField),
    Register(PhysReg),
    Immediate(i64),
    /// A label of this use of the template, numbered from zero.
    Label(u8),
}

/// Replaces an allocated instruction whose operands pass `checks`; they fill the holes of `result`.
///
/// A result that writes the flags, where the original does not, needs them dead. So does the reverse.
#[derive(Debug)]
pub struct Rewrite {
    pub checks: &'static [OperandCheck],
    pub features: FeatureTest,
    pub result: Template,
}

/// Replaces an instruction and a later one. The operands of both, one after the other, are tested and fill the holes.
#[derive(Debug)]
pub struct Fusion {
    pub second: Opcode,
    /// At most one instruction.
    pub rewrite: Rewrite,
}

/// A test of the operand with the first number.
#[derive(Clone, Copy, Debug)]
pub enum OperandCheck {
    /// This very number.
    Equals(u8, i64),
    /// A number in the range. For a branch destination: its distance, so branch relaxation decides.
    Fits(u8, Range),
    IsRegister(u8, PhysReg),
    InClass(u8, ClassId),
    /// The same register or number as the other operand.
    Same(u8, u8),
    /// No register in common with the other operand.
    Apart(u8, u8),
    /// A number that is a field of the other operand.
    FieldOf(u8, u8, &'static BitField),
}

impl OperandCheck {
    /// Whether allocated operands pass. A symbol or a destination is no number.
    #[inline]
    pub fn passes(self, target: &Target, function: &Function, operands: &[Operand]) -> bool {
        let number = |index: u8| function.immediate_value(operands[usize::from(index)]);
        let register = |index: u8| operands[usize::from(index)].phys();
        match self {
            Self::Equals(index, value) => number(index) == Some(value),
            Self::Fits(index, range) => number(index).is_some_and(|value| range.contains(value)),
            Self::IsRegister(index, wanted) => register(index) == Some(wanted),
            Self::InClass(index, class) => {
                register(index).is_some_and(|it| target.class(class).registers.contains(&it))
            }
            Self::Same(first, second) => match register(first) {
                None => number(first).is_some() && number(first) == number(second),
                same => same == register(second),
            },
            Self::Apart(first, second) => {
                !register(first).zip(register(second)).is_some_and(|(a, b)| target.overlap(a, b))
            }
            Self::FieldOf(index, other, field) => {
                number(index).is_some() && number(index) == number(other).map(|it| field.of(it))
            }
        }
    }
}

impl Rewrite {
    #[inline]
    pub fn applies(&self, target: &Target, function: &Function, operands: &[Operand]) -> bool {
        self.checks.iter().all(|check| check.passes(target, function, operands))
            && self.features.passes(function.features)
    }

    /// Whether it leaves what is `read` of the flags as `original` does.
    #[inline]
    pub fn keeps_flags(&self, target: &Target, original: &Instruction, read: FlagsRead) -> bool {
        let writes = || self.result.iter().any(|line| target.instruction(line.opcode).has(Properties::WRITES_FLAGS));
        read == FlagsRead::Nothing || writes() == original.has(Properties::WRITES_FLAGS)
    }
}

/// A variant that works directly on a spill slot.
#[derive(Debug)]
pub struct SpillForm {
    /// One bit for each operand that the slot replaces: an input, an output, or a tied pair.
    pub operands: u8,
    /// How much of the slot it touches. It may read less than the value holds, and must write all of it.
    pub bytes: u8,
    /// One instruction. The holes are the original's operands, with the slot in place of those replaced.
    pub result: Template,
}

/// How instructions that issue together are grouped.
#[derive(Debug)]
pub struct Packets {
    pub most_words: u8,
    /// It is set only in the last word of a packet.
    pub end_bit: u8,
    /// By opcode, one bit for each slot that it can take; none if it must be alone.
    pub slots: &'static [u8],
    /// An instruction that reads the flags, and its form for those that its own packet sets.
    pub forwarded: &'static [(Opcode, Opcode)],
}
