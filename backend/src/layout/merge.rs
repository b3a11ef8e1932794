//! Lets blocks that end alike, and go on to the same place, share their tail.
//!
//! Blocks are visited after their successors, and each is compared with one other: the last that had the same exit and
//! the same last instruction. What is left of both then tries again, so whole trees of equal code fold up.

use super::Exit;
use crate::mir::{Block, Edge, Function, Inst, Operand};
use crate::target::{Features, Opcode, Target};
use foldhash::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};

/// How many instructions are worth the jump to them, if the block had one anyway and if not.
const LEAST_BEFORE_JUMP: usize = 2;
const LEAST_OTHERWISE: usize = 4;

#[derive(Default)]
pub struct Merger {
    by_ending: HashMap<u64, u32>,
    is_visited: Vec<bool>,
    waiting: Vec<u32>,
}

impl Merger {
    /// Leaves empty blocks for the threader.
    pub fn run(&mut self, target: &Target, function: &mut Function) {
        // A stack map finds its call by the source.
        if function.blocks.len() < 3 || !function.stack_maps.is_empty() {
            return;
        }
        self.by_ending.clear();
        self.is_visited.clear();
        self.is_visited.resize(function.blocks.len(), false);
        for block in (1..function.blocks.len() as u32).rev() {
            // The blocks for edges come last by number, so each waits for the block that it leaves.
            if matches!(function.successors(block), [only] if only.to < block) {
                continue;
            }
            self.waiting.push(block);
            self.waiting.extend(function.successors(block).iter().map(|edge| edge.to).filter(|&to| to > block));
            self.drain(target, function);
        }
    }

    fn drain(&mut self, target: &Target, function: &mut Function) {
        while let Some(block) = self.waiting.pop() {
            if self.is_visited.get_mut(block as usize).is_none_or(|it| std::mem::replace(it, true)) {
                continue;
            }
            let Some(ending) = self.ending(target, function, block) else { continue };
            let other = *self.by_ending.entry(ending).or_insert(block);
            let length = if other == block { 0 } else { shared_length(target, function, block, other) };
            if length == 0 {
                self.by_ending.insert(ending, block);
                continue;
            }
            let tail = if length == function.block_code(other).len() {
                other
            } else {
                let whole = function.blocks[other as usize].clone();
                let code = whole.code.end - length as u32..whole.code.end;
                function.blocks.push(Block { code, ..whole });
                self.is_visited.push(true);
                self.cut(function, other, length, function.blocks.len() as u32 - 1);
                function.blocks.len() as u32 - 1
            };
            function.blocks[tail as usize].frequency += function.blocks[block as usize].frequency;
            self.by_ending.insert(ending, tail);
            self.cut(function, block, length, tail);
        }
    }

    fn cut(&mut self, function: &mut Function, block: u32, length: usize, to: u32) {
        let (edge, info) = (function.edges.len() as u32, &mut function.blocks[block as usize]);
        (info.code.end, info.edges) = (info.code.end - length as u32, edge..edge + 1);
        function.edges.push(Edge { to, probability: 1.0 });
        self.is_visited[block as usize] = false;
        self.waiting.push(block);
    }

    /// Also leads the block's edges past what has become empty.
    fn ending(&self, target: &Target, function: &mut Function, block: u32) -> Option<u64> {
        let (info, &last) = (function.blocks[block as usize].clone(), function.block_code(block).last()?);
        // Blocks whose addresses are compared must not come to lie at one.
        if info.action.is_some() || info.address.is_some() || Exit::of(target, function, block) == Exit::Indirect {
            return None;
        }
        let mut hasher = self.by_ending.hasher().build_hasher();
        for index in info.edges {
            let to = &function.blocks[function.edges[index as usize].to as usize];
            if to.code.is_empty() && to.edges.len() == 1 && to.address.is_none() {
                function.edges[index as usize].to = function.edges[to.edges.start as usize].to;
            }
            hasher.write_u32(function.edges[index as usize].to);
        }
        (info.has_frame, last.opcode.0).hash(&mut hasher);
        for &operand in function.operands_of(last).iter().take(3) {
            match operand {
                Operand::Register { phys, .. } => hasher.write_u16(phys.0),
                Operand::Immediate(number) => hasher.write_i32(number),
                Operand::Symbol(index) => function.symbols[index as usize].hash(&mut hasher),
                _ => {}
            }
        }
        Some(hasher.finish())
    }
}

/// How many instructions at the end of two blocks are the same, if that is worth sharing; or else 0.
fn shared_length(target: &Target, function: &Function, a: u32, b: u32) -> usize {
    let ([first, second], [ours, theirs]) =
        ([a, b].map(|it| function.block_code(it)), [a, b].map(|it| &function.blocks[it as usize]));
    let destinations = |block| function.successors(block).iter().map(|edge| edge.to);
    if ours.has_frame != theirs.has_frame || !destinations(a).eq(destinations(b)) {
        return 0;
    }
    let length = first.iter().rev().zip(second.iter().rev()).take_while(|&(&x, &y)| is_same(function, x, y)).count();
    let is_step = |inst: &&Inst| inst.opcode == Opcode::UNWIND;
    let exit = Exit::of(target, function, a);
    // A tail starts with the frame that both blocks start with, so it takes a whole epilogue and no prologue.
    let changes_frame = |code: &[Inst]| match ours.has_frame {
        true => exit == Exit::Stop && code.iter().rev().skip(length.saturating_sub(1)).take(64).any(|it| is_step(&it)),
        false => code.len() > 256 || code.iter().any(|it| is_step(&it)),
    };
    let least = match exit {
        _ if length == first.len() && length == second.len() => 1,
        Exit::Jump(_) if length == first.len() || length == second.len() => 1,
        Exit::Jump(_) => LEAST_BEFORE_JUMP,
        _ if function.features.has(Features::OPTIMIZE_FOR_SIZE) => LEAST_BEFORE_JUMP,
        _ => LEAST_OTHERWISE,
    };
    let size = first[first.len() - length..].iter().filter(|it| !is_step(it)).count();
    if size >= least && !changes_frame(first) && !changes_frame(second) { length } else { 0 }
}

fn is_same(function: &Function, a: Inst, b: Inst) -> bool {
    let is_equal = |(&x, &y): (&Operand, &Operand)| match (x, y) {
        (Operand::Register { class, phys, .. }, Operand::Register { class: other, phys: same, .. }) => {
            phys == same && (class == other || a.opcode != Opcode::COPY)
        }
        (Operand::Symbol(x), Operand::Symbol(y)) => function.symbols[x as usize] == function.symbols[y as usize],
        (Operand::WideImmediate(_), _) => function.immediate_value(x) == function.immediate_value(y),
        (Operand::Immediate(x), Operand::Immediate(y)) if a.opcode == Opcode::UNWIND => {
            function.unwind_steps[x as usize] == function.unwind_steps[y as usize]
        }
        _ => x == y,
    };
    a.opcode == b.opcode
        && a.operand_count == b.operand_count
        && function.operands_of(a).iter().zip(function.operands_of(b)).all(is_equal)
}
