//! Conditional execution: a small block that only one branch leads to runs under that branch's condition instead.
//!
//! It works on the final order of the blocks. Those that it takes over stay, but empty.

use crate::mir::{Function, Holes, Inst, Operand};
use crate::target::{Predication, Properties, Target};

/// The most instructions of one side, and of both.
const MOST_IN_ONE: usize = 4;
const MOST_IN_BOTH: usize = 6;
/// A side that is rarer than this would mostly be in the way.
const LEAST_PROBABILITY: f32 = 0.1;
const CHANGES_FLAGS: Properties = Properties::WRITES_FLAGS.union(Properties::CALL);

#[derive(Default)]
pub struct Predicator {
    /// For each block, how many edges lead there.
    arrivals: Vec<u32>,
    is_taken_over: Vec<bool>,
}

/// One way out of a conditional branch, whose block can run under a condition.
struct Side {
    block: u32,
    condition: u8,
    /// Without a closing jump.
    code: std::ops::Range<usize>,
    onward: Option<u32>,
    /// Whether the condition is still good after it.
    keeps_flags: bool,
}

struct Pass<'a> {
    target: &'a Target,
    predication: &'a Predication,
    function: &'a mut Function,
    state: &'a mut Predicator,
    new: &'a mut Vec<Inst>,
}

impl Predicator {
    pub fn run(&mut self, target: &Target, function: &mut Function, spare: &mut Vec<Inst>) {
        let Some(predication) = target.predication.as_ref().filter(|_| function.stack_maps.is_empty()) else { return };
        let count = function.blocks.len();
        self.arrivals.clear();
        self.arrivals.resize(count, 0);
        for block in 0..count as u32 {
            function.successors(block).iter().for_each(|edge| self.arrivals[edge.to as usize] += 1);
        }
        self.is_taken_over.clear();
        self.is_taken_over.resize(count, false);
        spare.clear();
        let mut pass = Pass { target, predication, function, state: self, new: spare };
        for block in 0..count {
            let start = pass.new.len() as u32;
            if !pass.state.is_taken_over[block] {
                pass.block(block as u32);
            }
            pass.function.blocks[block].code = start..pass.new.len() as u32;
        }
        std::mem::swap(&mut function.code, spare);
    }
}

impl Pass<'_> {
    fn destination(&self, inst: Inst) -> Option<u32> {
        if let [Operand::Block(to)] = *self.function.operands_of(inst) { Some(to) } else { None }
    }

    /// A block's code without its closing jump, and where that goes.
    fn body(&self, block: u32) -> (std::ops::Range<usize>, Option<u32>) {
        let code = self.function.blocks[block as usize].code.clone();
        let jump = self.function.block_code(block).last().filter(|last| last.opcode == self.target.frame.jump);
        let to = jump.and_then(|&jump| self.destination(jump));
        (code.start as usize..code.end as usize - usize::from(to.is_some()), to)
    }

    fn next(&self, block: u32) -> u32 {
        block + 1 + self.state.is_taken_over[block as usize + 1..].iter().take_while(|&&is| is).count() as u32
    }

    fn block(&mut self, block: u32) {
        let (code, jump) = self.body(block);
        let source = self.function.block_code(block).last().map_or(0, |last| last.source);
        self.new.extend_from_slice(&self.function.code[code.clone()]);
        let last = self.function.code[code].last().copied();
        let onward = last.and_then(|last| self.replace_branch(block, last, jump.unwrap_or(block + 1))).or(jump);
        if let Some(to) = onward.filter(|&to| to != self.next(block)) {
            self.new.push(self.function.new_inst(self.target.frame.jump, &[Operand::Block(to)], source));
        }
    }

    /// Gives the block that comes after the new code.
    fn replace_branch(&mut self, block: u32, branch: Inst, otherwise: u32) -> Option<u32> {
        let condition_of = |opcode| self.predication.conditions.iter().position(|it| it.branch == Some(opcode));
        let (taken, condition) = (self.destination(branch)?, condition_of(branch.opcode)? as u8);
        let opposite = condition_of(self.target.instruction(branch.opcode).inverse?)? as u8;
        let is_likely = |to| {
            self.function.successors(block).iter().any(|edge| edge.to == to && edge.probability >= LEAST_PROBABILITY)
        };
        let [ours, theirs] = [(otherwise, opposite), (taken, condition)]
            .map(|(to, condition)| self.side(to, condition).filter(|_| to > block && is_likely(to)));
        let can_go_on = |side: &Side, to: u32| side.keeps_flags || side.onward.is_none_or(|onward| onward == to);
        let (first, second, onward) = match (ours, theirs) {
            (Some(first @ Side { onward: Some(to), keeps_flags: true, .. }), Some(second))
                if second.onward == Some(to) && first.code.len() + second.code.len() <= MOST_IN_BOTH =>
            {
                (first, Some(second), to)
            }
            (Some(side), _)
                if otherwise == self.next(block) && taken == self.next(otherwise) && can_go_on(&side, taken) =>
            {
                (side, None, taken)
            }
            (_, Some(side)) if can_go_on(&side, otherwise) => (side, None, otherwise),
            _ => return None,
        };
        self.new.pop();
        for side in [first].into_iter().chain(second) {
            self.state.is_taken_over[side.block as usize] = true;
            for index in side.code {
                let inst = self.function.code[index];
                let mut operands = Holes::from_slice(self.function.operands_of(inst));
                operands.push(Operand::Condition(side.condition));
                self.new.push(self.function.new_inst(inst.opcode, &operands, inst.source));
            }
            if let Some(to) = side.onward.filter(|&to| to != onward) {
                let operands = [Operand::Block(to), Operand::Condition(side.condition)];
                self.new.push(self.function.new_inst(self.target.frame.jump, &operands, branch.source));
            }
        }
        Some(onward)
    }

    fn side(&self, block: u32, condition: u8) -> Option<Side> {
        let (info, edges) = (&self.function.blocks[block as usize], self.function.successors(block));
        let code = self.body(block).0;
        let insts = self.function.code.get(code.clone()).filter(|insts| insts.len() <= MOST_IN_ONE)?;
        let records = || insts.iter().map(|inst| self.target.instruction(inst.opcode));
        let fits = self.state.arrivals[block as usize] == 1
            && info.address.is_none()
            && edges.len() <= 1
            && insts.iter().all(|inst| self.predication.takes(self.target, inst.opcode))
            && !records().any(|record| record.has(Properties::BRANCH))
            && !records().rev().skip(1).any(|record| record.has(CHANGES_FLAGS));
        let keeps_flags = !records().any(|record| record.has(CHANGES_FLAGS));
        fits.then(|| Side { block, condition, code, onward: edges.first().map(|edge| edge.to), keeps_flags })
    }
}
