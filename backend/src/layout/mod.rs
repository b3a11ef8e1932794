//! Takes an allocated function to the form that is emitted. `docs/frames-and-layout.md` gives the reasons.
//!
//! Call [`Layout::run`], or [`Layout::run_phase`] with each of [`Phase::ALL`] in turn. Then:
//!
//! - the blocks are in their final order, and jump tables list blocks;
//! - every branch is explicit and in its long form, and no operand is a slot or a successor;
//! - the only pseudo-instructions are `LABEL`, `UNWIND` and the long forms of branches.
//!
//! A block may be empty, even the last. Its edges say where it may go, but no longer how.

mod branches;
mod delay;
mod flags;
mod fuse;
mod lower;
mod merge;
mod multiple;
mod order;
mod packets;
mod predicate;
mod rewrites;
#[cfg(test)]
mod tests;
mod thread;

pub(crate) use lower::expand;

use crate::Result;
use crate::frame::{FrameBuilder, add_global_entry};
use crate::mir::{FlagLiveness, Function, Inst, Operand};
use crate::target::{Properties, Target};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Phase {
    /// Turns spills and reloads into instructions, and unties.
    Lower,
    Frame,
    /// Drops repeated comparisons, fuses, and picks shorter instructions.
    Peephole,
    /// Orders the blocks, writes the branches, expands pseudo-instructions, and fills delay slots.
    Order,
}

impl Phase {
    pub const ALL: [Self; 4] = [Self::Lower, Self::Frame, Self::Peephole, Self::Order];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Frame => "frame",
            Self::Peephole => "peephole",
            Self::Order => "layout",
        }
    }
}

/// Holds the buffers that are reused from function to function.
#[derive(Default)]
pub struct Layout {
    pub frame: FrameBuilder,
    flags: FlagLiveness,
    reuse: flags::Reuse,
    merger: merge::Merger,
    threader: thread::Threader,
    orderer: order::Orderer,
    writer: branches::Writer,
    predicator: predicate::Predicator,
    spare: Vec<Inst>,
}

impl Layout {
    pub fn run(&mut self, target: &Target, function: &mut Function, optimize: bool) -> Result<()> {
        Phase::ALL.into_iter().try_for_each(|phase| self.run_phase(phase, target, function, optimize))
    }

    pub fn run_phase(&mut self, phase: Phase, target: &Target, function: &mut Function, optimize: bool) -> Result<()> {
        match phase {
            Phase::Lower => lower::run(target, function, optimize.then_some(&mut self.flags), &mut self.spare),
            Phase::Frame => self.frame.build(target, function, optimize)?,
            Phase::Peephole if optimize => {
                self.reuse.run(target, function, &mut self.flags, &mut self.spare);
                multiple::run(target, function, &mut self.spare);
                fuse::run(target, function, &mut self.spare);
                rewrites::shorten(target, function, &mut self.flags, &mut self.spare);
            }
            Phase::Peephole => {}
            Phase::Order => {
                if optimize {
                    self.merger.run(target, function);
                    self.threader.run(function);
                }
                let order = self.orderer.run(target, function, optimize);
                self.writer.run(target, function, order, optimize, &mut self.spare);
                if optimize {
                    self.predicator.run(target, function, &mut self.spare);
                }
                self.frame.join_unwind_steps(target, function);
                delay::fill(target, function, optimize, &mut self.spare);
                add_global_entry(target, function, &mut self.spare);
                if optimize {
                    packets::fill(target, function, &mut self.spare);
                }
            }
        }
        Ok(())
    }
}

/// How a block ends while its jumps are implicit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Exit {
    Jump(u32),
    Conditional,
    Indirect,
    /// It returns, or its end is never reached.
    Stop,
}

impl Exit {
    #[inline]
    fn of(target: &Target, function: &Function, block: u32) -> Self {
        let is_branch = |last: &&Inst| target.instruction(last.opcode).has(Properties::BRANCH);
        match (function.successors(block), function.block_code(block).last().filter(is_branch)) {
            ([], _) => Self::Stop,
            ([only, ..], None) => Self::Jump(only.to),
            ([_, _], Some(&branch)) if function.operands_of(branch).contains(&Operand::Successor(0)) => {
                Self::Conditional
            }
            _ => Self::Indirect,
        }
    }
}
