//! Drops comparisons whose result is already in the flags.
//!
//! Selection writes a comparison before each instruction that reads the flags. This follows the last instruction that
//! set them, through a block and on into the blocks that have no other predecessor. A comparison that reads memory is
//! never dropped or moved, as its load may be volatile.

use crate::mir::{FlagLiveness, FlagsRead, Function, Inst, Operand};
use crate::target::{Instruction, Opcode, OperandInfo, PhysReg, Properties, Target};

const NO_PREDECESSOR: u32 = u32::MAX - 1;
const MANY_PREDECESSORS: u32 = u32::MAX;

/// What the flags hold.
#[derive(Clone, Copy)]
enum Known {
    Nothing,
    /// What this comparison would give now.
    Comparison(Inst),
    /// The zero and sign of a register at a width in bytes.
    Result(PhysReg, u8),
}

#[derive(Default)]
pub struct Reuse {
    predecessors: Vec<u32>,
    at_ends: Vec<Known>,
}

impl Reuse {
    pub fn run(&mut self, target: &Target, function: &mut Function, flags: &mut FlagLiveness, spare: &mut Vec<Inst>) {
        flags.compute(target, function);
        self.predecessors.clear();
        self.predecessors.resize(function.blocks.len(), NO_PREDECESSOR);
        for block in 0..function.blocks.len() as u32 {
            for edge in function.successors(block) {
                let known = &mut self.predecessors[edge.to as usize];
                *known = if *known == NO_PREDECESSOR { block } else { MANY_PREDECESSORS };
            }
        }
        self.at_ends.clear();
        function.rewrite_code(spare, |function, block, old, new| {
            let before = self.at_ends.get(self.predecessors[block as usize] as usize);
            let mut known = before.copied().unwrap_or(Known::Nothing);
            // Where the known comparison is in the new code, while nothing has read it.
            let mut unread = None;
            for (&inst, &read) in old.iter().zip(&flags.after[function.blocks[block as usize].code.start as usize..]) {
                let info = target.instruction(inst.opcode);
                if info.has(Properties::READS_FLAGS)
                    && let (Some(position), Known::Comparison(_)) = (unread.take(), known)
                    && info.has(Properties::BRANCH)
                {
                    // Moves for phis have come between the two, which processors fuse if they are adjacent.
                    new[position..].rotate_left(1);
                }
                if info.has(Properties::CALL) || matches!(inst.opcode, Opcode::LABEL | Opcode::UNWIND) {
                    known = Known::Nothing;
                } else if !info.has(Properties::WRITES_FLAGS) {
                    if known.is_changed_by(target, function, inst) {
                        known = Known::Nothing;
                    }
                } else if !is_comparison(info) {
                    known = Known::Nothing;
                    if let (true, Some(&Operand::Register { role, phys, .. })) =
                        (info.has(Properties::FLAGS_FROM_RESULT), function.operands_of(inst).first())
                        && role.is_def()
                    {
                        known = Known::Result(phys, width(target, info));
                    }
                } else if known.answers(target, function, inst, read) {
                    continue;
                } else {
                    (known, unread) = (Known::Comparison(inst), Some(new.len()));
                }
                new.push(inst);
            }
            self.at_ends.push(known);
        });
    }
}

impl Known {
    #[inline]
    fn is_changed_by(self, target: &Target, function: &Function, inst: Inst) -> bool {
        let mut is_changed = false;
        match self {
            Self::Nothing => {}
            Self::Result(register, _) => {
                function.for_each_written(target, inst, |written| is_changed |= target.overlap(written, register));
            }
            Self::Comparison(comparison) => function.for_each_written(target, inst, |written| {
                let mut inputs = function.operands_of(comparison).iter().filter_map(|operand| operand.phys());
                is_changed |= inputs.any(|input| target.overlap(written, input));
            }),
        }
        is_changed
    }

    fn answers(self, target: &Target, function: &Function, comparison: Inst, read: FlagsRead) -> bool {
        let (info, operands) = (target.instruction(comparison.opcode), function.operands_of(comparison));
        match self {
            Self::Nothing => false,
            Self::Comparison(earlier) => {
                let is_same = |(a, b): (&Operand, &Operand)| a == b || a.phys().is_some() && a.phys() == b.phys();
                earlier.opcode == comparison.opcode && function.operands_of(earlier).iter().zip(operands).all(is_same)
            }
            Self::Result(register, bytes) => {
                info.has(Properties::TESTS_REGISTER)
                    && read <= FlagsRead::ZeroAndSign
                    && width(target, info) == bytes
                    && operands.iter().filter_map(|operand| operand.phys()).all(|input| input == register)
            }
        }
    }
}

/// Whether setting the flags from registers and numbers is all that it does.
#[inline]
fn is_comparison(info: &Instruction) -> bool {
    const OTHER_WORK: Properties = Properties::MAY_LOAD
        .union(Properties::MAY_STORE)
        .union(Properties::SIDE_EFFECTS)
        .union(Properties::RETURN)
        .union(Properties::BRANCH)
        .union(Properties::READS_FLAGS);
    let has_output = matches!(info.operands.first(), Some(OperandInfo::Register { role, .. }) if role.is_def());
    !has_output && !info.has(OTHER_WORK) && info.clobbers.is_empty()
}

/// The size of the first operand.
fn width(target: &Target, info: &Instruction) -> u8 {
    match info.operands.first() {
        Some(&OperandInfo::Register { class, .. }) => target.class(class).bytes,
        _ => 0,
    }
}
