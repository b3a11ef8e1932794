//! Applies the description's `Shorten` and `Untie` rules. Those for branches are left to branch relaxation.

use crate::mir::{FlagLiveness, FlagsRead, Function, Holes, Inst, Operand, Role};
use crate::target::{Instruction, OperandInfo, PhysReg, Properties, Rewrite, Target, Template};

pub fn shorten(target: &Target, function: &mut Function, flags: &mut FlagLiveness, spare: &mut Vec<Inst>) {
    flags.compute(target, function);
    function.rewrite_code(spare, |function, block, old, new| {
        for (&inst, &read) in old.iter().zip(&flags.after[function.blocks[block as usize].code.start as usize..]) {
            match shorter(target, function, inst, read) {
                Some(template) => new.extend(function.rewritten(target, template, inst)),
                None => new.push(inst),
            }
        }
    });
}

#[inline]
pub fn shorter(target: &Target, function: &Function, inst: Inst, read: FlagsRead) -> Option<Template> {
    let info = target.instruction(inst.opcode);
    if info.shorter.is_empty() || info.has(Properties::BRANCH) {
        return None;
    }
    choose(target, function, info, info.shorter, function.operands_of(inst), read)
}

/// What does the work of both `inst` and the copy that fills its tied input.
#[inline]
pub fn untie(
    target: &Target,
    function: &Function,
    copy: Inst,
    inst: Inst,
    read: FlagsRead,
) -> Option<(Template, Holes)> {
    let info = target.instruction(inst.opcode);
    if info.untied.is_empty() {
        return None;
    }
    let &[Operand::Register { phys: to, .. }, Operand::Register { role: Role::Use, phys: from, .. }] =
        function.operands_of(copy)
    else {
        return None;
    };
    let mut holes = Holes::from_slice(function.operands_of(inst));
    let mut is_tied = false;
    for (operand, operand_info) in holes.iter_mut().zip(info.operands) {
        if let Operand::Register { role, class, phys, .. } = operand
            && !role.is_def()
            && target.overlap(*phys, to)
        {
            let is_free_choice = matches!(operand_info, OperandInfo::Register { fixed: PhysReg::NONE, .. });
            if *phys != to || !is_free_choice || !target.class(*class).registers.contains(&from) {
                return None;
            }
            is_tied |= *role == Role::TiedUse;
            *phys = from;
        }
    }
    let template = choose(target, function, info, info.untied, &holes, read).filter(|_| is_tied)?;
    Some((template, holes))
}

#[inline]
fn choose(
    target: &Target,
    function: &Function,
    original: &Instruction,
    rewrites: &[Rewrite],
    operands: &[Operand],
    read: FlagsRead,
) -> Option<Template> {
    let fits = |it: &&Rewrite| it.applies(target, function, operands) && it.keeps_flags(target, original, read);
    rewrites.iter().find(fits).map(|rewrite| rewrite.result)
}
