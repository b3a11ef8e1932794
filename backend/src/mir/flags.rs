//! Finds where the condition flags are live.

use super::Function;
use crate::target::{Instruction, Properties, Target};

/// How much of the flags is read before they are written again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum FlagsRead {
    Nothing,
    ZeroAndSign,
    All,
}

impl FlagsRead {
    #[inline]
    fn before(self, info: &Instruction) -> Self {
        let passed = if info.has(Properties::WRITES_FLAGS.union(Properties::CALL)) { Self::Nothing } else { self };
        match (info.has(Properties::READS_FLAGS), info.has(Properties::READS_ONLY_ZERO_AND_SIGN)) {
            (false, _) => passed,
            (true, true) => passed.max(Self::ZeroAndSign),
            (true, false) => Self::All,
        }
    }
}

#[derive(Default)]
pub struct FlagLiveness {
    /// For each instruction of [`Function::code`].
    pub after: Vec<FlagsRead>,
    /// For each block.
    pub on_entry: Vec<FlagsRead>,
}

impl FlagLiveness {
    pub fn compute(&mut self, target: &Target, function: &Function) {
        self.after.resize(function.code.len(), FlagsRead::Nothing);
        self.on_entry.clear();
        self.on_entry.resize(function.blocks.len(), FlagsRead::Nothing);
        // A live range is a tree of blocks, nearly always numbered downwards, so one sweep is the rule.
        while self.sweep(target, function) {}
    }

    /// Says whether it found flags live into a block that it had already left by an edge.
    fn sweep(&mut self, target: &Target, function: &Function) -> bool {
        let mut has_grown = false;
        for (index, block) in function.blocks.iter().enumerate().rev() {
            let successors = function.successors(index as u32).iter();
            let mut read = successors.map(|edge| self.on_entry[edge.to as usize]).max().unwrap_or(FlagsRead::Nothing);
            let range = block.code.start as usize..block.code.end as usize;
            for (after, inst) in self.after[range.clone()].iter_mut().zip(&function.code[range]).rev() {
                *after = read;
                read = read.before(target.instruction(inst.opcode));
            }
            has_grown |= std::mem::replace(&mut self.on_entry[index], read) != read;
        }
        let is_missed = |block: u32| {
            let is_live = |to: u32| to <= block && self.on_entry[to as usize] != FlagsRead::Nothing;
            function.successors(block).iter().any(|edge| is_live(edge.to))
        };
        has_grown && (0..function.blocks.len() as u32).any(is_missed)
    }
}
