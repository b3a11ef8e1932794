//! Joins two instructions into one by the description's `Fuse` rules: pairs of loads, or a load and its increment.
//!
//! The second instruction moves up to the first, over a few that have nothing to do with it. A block is taken from
//! its end, so what is fused can be fused again with an instruction before it or after it.

use crate::mir::reorder::{BARRIERS, FLAGS, MEMORY, commute};
use crate::mir::{Function, Holes, Inst};
use crate::target::{Opcode, Target};

const WINDOW: usize = 6;
/// Marks an instruction that is gone. There are no others of its kind by now.
const GONE: Opcode = Opcode::IMPLICIT_DEF;

pub fn run(target: &Target, function: &mut Function, spare: &mut Vec<Inst>) {
    if function.code.iter().all(|inst| target.instruction(inst.opcode).fusions.is_empty()) {
        return;
    }
    function.rewrite_code(spare, |function, _, old, new| {
        let start = new.len();
        new.extend_from_slice(old);
        let mut has_gaps = false;
        for position in (start..new.len()).rev() {
            while fuse_first(target, function, &mut new[position..]) {
                has_gaps = true;
            }
        }
        if has_gaps {
            new.extract_if(start.., |inst| inst.opcode == GONE).for_each(drop);
        }
    });
}

fn fuse_first(target: &Target, function: &mut Function, code: &mut [Inst]) -> bool {
    let (first, info) = (code[0], target.instruction(code[0].opcode));
    if info.fusions.is_empty() {
        return false;
    }
    for position in 1..code.len().min(WINDOW) {
        let second = code[position];
        // The step that describes a move of the stack pointer is as true after the fused instruction.
        let is_own_step = second.opcode == Opcode::UNWIND && position == 1 && !info.has(MEMORY);
        if matches!(second.opcode, Opcode::LABEL | Opcode::UNWIND) && !is_own_step
            || target.instruction(second.opcode).has(BARRIERS)
        {
            return false;
        }
        let mut rules = info.fusions.iter().filter(|fusion| fusion.second == second.opcode).peekable();
        if rules.peek().is_none() {
            continue;
        }
        let holes: Holes = function.operands_of(first).iter().chain(function.operands_of(second)).copied().collect();
        let is_volatile = |inst: Inst| function.volatile_sources.binary_search(&inst.source).is_ok();
        if let Some(fusion) = rules.find(|fusion| fusion.rewrite.applies(target, function, &holes))
            && !(is_volatile(first) || is_volatile(second))
        {
            let mut fused = Inst { opcode: GONE, ..first };
            function.instantiate(target, fusion.rewrite.result, &holes, first.source, |result| fused = result);
            // If the result leaves the flags alone, the rule says that nothing reads those of the second.
            let minds_flags = fused.opcode == GONE || target.instruction(fused.opcode).has(FLAGS);
            if fused.opcode != GONE && !function.is_in_range(target, fused)
                || !code[1..position].iter().all(|&between| commute(target, function, between, second, minds_flags))
            {
                continue;
            }
            (code[0], code[position].opcode) = (fused, GONE);
            return true;
        }
    }
    false
}
