//! Gives each instruction that has a delay slot the one that runs in it.
//!
//! The slot takes an instruction from shortly before, or else a filler. A filler is then left out where the code
//! that follows does no harm on the other path. Either way the slot runs on both paths, so a long form of a branch
//! need only end in a jump that has a slot, and skip to its end.

use crate::mir::reorder::{BARRIERS, MEMORY, commute};
use crate::mir::{Function, Inst, Operand};
use crate::target::{Opcode, PhysReg, Piece, Properties, Target};

const WINDOW: usize = 10;

pub fn fill(target: &Target, function: &mut Function, optimize: bool, spare: &mut Vec<Inst>) {
    let Some(filler) = target.frame.slot_filler else { return };
    function.rewrite_code(spare, |function, _, old, new| {
        let mut start = new.len();
        for &inst in old {
            if !target.instruction(inst.opcode).has(Properties::DELAY_SLOT) {
                new.push(inst);
                continue;
            }
            let found = optimize.then(|| from_before(target, function, &new[start..], inst)).flatten();
            new.push(inst);
            match found {
                Some((position, count)) => new[start + position..].rotate_left(count),
                None => new.push(Inst { opcode: filler, operand_count: 0, ..inst }),
            }
            start = new.len();
        }
    });
    if optimize {
        let is_needless: Vec<_> =
            (0..function.blocks.len() as u32).map(|block| ends_in_needless(target, function, block, filler)).collect();
        function.rewrite_code(spare, |_, block, old, new| {
            new.extend_from_slice(&old[..old.len() - usize::from(is_needless[block as usize])]);
        });
    }
}

fn fits_slot(target: &Target, inst: Inst) -> bool {
    let (info, unit) = (target.instruction(inst.opcode), target.syntax.instruction_unit());
    !info.has(BARRIERS) && matches!(*info.encoding, [Piece::Word { bytes, .. }] if u32::from(bytes) == unit)
}

fn names(target: &Target, function: &Function, inst: Inst, register: PhysReg) -> bool {
    function.operands_of(inst).iter().filter_map(|operand| operand.phys()).any(|it| target.overlap(it, register))
}

/// Where in `code` the instructions start that go after `branch`, and how many they are.
fn from_before(target: &Target, function: &Function, code: &[Inst], branch: Inst) -> Option<(usize, usize)> {
    let info = target.instruction(branch.opcode);
    // The arguments of a call, and the results of a return, are read after the slot.
    let branch = Inst { operand_count: info.operands.len() as u32, ..branch };
    let links = info.has(Properties::CALL.union(Properties::RETURN));
    let may_move = |inst: Inst, over: &[Inst]| {
        let is_volatile = || function.volatile_sources.binary_search(&inst.source).is_ok();
        fits_slot(target, inst)
            && !(links && names(target, function, inst, target.frame.return_address))
            && over.iter().chain([&branch]).all(|&other| commute(target, function, other, inst, true))
            && !(over.iter().any(|other| target.instruction(other.opcode).has(MEMORY)) && is_volatile())
    };
    // The last instruction of an epilogue takes its unwind steps along.
    let steps = code.iter().rev().take_while(|inst| inst.opcode == Opcode::UNWIND).count();
    if steps != 0 {
        let position = code.len().checked_sub(steps + 1).filter(|_| info.has(Properties::RETURN))?;
        return may_move(code[position], &[]).then_some((position, steps + 1));
    }
    let is_passed = |&position: &usize| {
        let info = target.instruction(code[position].opcode);
        !info.encoding.is_empty() && !info.has(BARRIERS)
    };
    let mut positions = (0..code.len()).rev().take(WINDOW).take_while(is_passed);
    positions.find(|&position| may_move(code[position], &code[position + 1..])).map(|position| (position, 1))
}

/// Whether the block ends in a conditional branch and a filler, whose place the next block's start can take.
fn ends_in_needless(target: &Target, function: &Function, block: u32, filler: Opcode) -> bool {
    let &[.., branch, slot] = function.block_code(block) else { return false };
    let (info, operands) = (target.instruction(branch.opcode), function.operands_of(branch));
    if slot.opcode != filler || info.has(Properties::BARRIER) || block as usize + 1 == function.blocks.len() {
        return false;
    }
    let (Some(&Operand::Block(taken)), Some(&next)) = (operands.last(), function.block_code(block + 1).first()) else {
        return false;
    };
    let (info, taken) = (target.instruction(next.opcode), function.block_code(taken));
    // Arithmetic on floats may raise their exceptions.
    let is_integer =
        |operand: &Operand| !matches!(*operand, Operand::Register { class, .. } if class != target.pointer_class);
    let mut is_harmless = fits_slot(target, next)
        && !info.has(MEMORY)
        && info.clobbers.is_empty()
        && function.operands_of(next).iter().all(is_integer)
        && (!info.has(Properties::WRITES_FLAGS) || overwrites_flags(target, taken));
    function.for_each_written(target, next, |written| {
        is_harmless = is_harmless
            && target.class(target.pointer_class).registers.contains(&written)
            && overwrites(target, function, taken, written);
    });
    is_harmless
}

fn overwrites_flags(target: &Target, code: &[Inst]) -> bool {
    let decides = Properties::READS_FLAGS.union(Properties::WRITES_FLAGS).union(BARRIERS);
    let first = code.iter().take(WINDOW).map(|inst| target.instruction(inst.opcode)).find(|info| info.has(decides));
    first.is_some_and(|info| info.has(Properties::WRITES_FLAGS) && !info.has(Properties::READS_FLAGS))
}

/// Whether `code` surely overwrites the register before it reads it.
fn overwrites(target: &Target, function: &Function, code: &[Inst], register: PhysReg) -> bool {
    let first = code
        .iter()
        .take(WINDOW)
        .find(|&&inst| names(target, function, inst, register) || target.instruction(inst.opcode).has(BARRIERS));
    let Some(&first) = first.filter(|inst| !target.instruction(inst.opcode).has(BARRIERS)) else { return false };
    let is_it = |operand: &&Operand| operand.phys().is_some_and(|it| target.overlap(it, register));
    let mut is_written = false;
    function.for_each_written(target, first, |written| is_written |= written == register);
    is_written && function.operands_of(first).iter().filter(is_it).count() == 1
}
