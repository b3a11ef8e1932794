//! Orders the blocks, writes the branches, expands pseudo-instructions, and fills delay slots and packets.
//! `docs/frames-and-layout.md` gives the reasons. Afterwards:
//!
//! - the blocks are in their final order, and jump tables list blocks;
//! - every branch is explicit and in its long form, and no operand is a slot or a successor;
//! - the only pseudo-instructions are `LABEL`, `UNWIND` and the long forms of branches.
//!
//! A block may be empty, even the last. Its edges say where it may go, but no longer how.

mod branches;
mod delay;
mod merge;
mod order;
mod packets;
mod predicate;
#[cfg(test)]
mod tests;
mod thread;

use crate::frame::{FrameBuilder, add_global_entry};
use crate::mir::{Function, Inst, Operand};
use crate::target::{Properties, Target};

/// Holds the buffers that are reused from function to function.
#[derive(Default)]
pub struct Layout {
    merger: merge::Merger,
    threader: thread::Threader,
    orderer: order::Orderer,
    writer: branches::Writer,
    predicator: predicate::Predicator,
    spare: Vec<Inst>,
}

impl Layout {
    /// `frame` has built this function's frame.
    pub fn run(&mut self, target: &Target, function: &mut Function, frame: &mut FrameBuilder, optimize: bool) {
        if optimize {
            self.merger.run(target, function);
            self.threader.run(function);
        }
        let order = self.orderer.run(target, function, optimize);
        self.writer.run(target, function, order, optimize, &mut self.spare);
        if optimize {
            self.predicator.run(target, function, &mut self.spare);
        }
        frame.join_unwind_steps(target, function);
        delay::fill(target, function, optimize, &mut self.spare);
        add_global_entry(target, function, &mut self.spare);
        if optimize {
            packets::fill(target, function, &mut self.spare);
        }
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
