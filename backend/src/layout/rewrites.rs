//! Applies the description's `Shorten` and `Untie` rules. Those for branches are left to branch relaxation.

use crate::mir::{FlagLiveness, FlagsRead, Function, Inst, Operand, Role};
use crate::target::{Instruction, OperandCheck, OperandInfo, PhysReg, Properties, Rewrite, Target, Template};
use smallvec::SmallVec;

pub type Holes = SmallVec<[Operand; 8]>;

pub fn shorten(target: &Target, function: &mut Function, flags: &mut FlagLiveness, spare: &mut Vec<Inst>) {
    flags.compute(target, function);
    function.rewrite_code(spare, |function, block, old, new| {
        for (&inst, &read) in old.iter().zip(&flags.after[function.blocks[block as usize].code.start as usize..]) {
            let info = target.instruction(inst.opcode);
            if !info.shorter.is_empty()
                && !info.has(Properties::BRANCH)
                && let Some(template) = choose(target, function, info, info.shorter, function.operands_of(inst), read)
            {
                let holes = Holes::from_slice(function.operands_of(inst));
                function.instantiate(target, template, &holes, inst.source, |inst| new.push(inst));
            } else {
                new.push(inst);
            }
        }
    });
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
    let number = |index: u8| function.immediate_value(operands[usize::from(index)]);
    let register = |index: u8| operands[usize::from(index)].phys();
    let passes = |check: &OperandCheck| match *check {
        OperandCheck::Equals(index, value) => number(index) == Some(value),
        OperandCheck::Fits(index, range) => number(index).is_some_and(|value| range.contains(value)),
        OperandCheck::IsRegister(index, wanted) => register(index) == Some(wanted),
        OperandCheck::InClass(index, class) => {
            register(index).is_some_and(|it| target.class(class).registers.contains(&it))
        }
        OperandCheck::Same(index, other) => register(index).is_some() && register(index) == register(other),
    };
    let keeps_flags = |result: Template| {
        let writes = result.iter().any(|line| target.instruction(line.opcode).has(Properties::WRITES_FLAGS));
        read == FlagsRead::Nothing || writes == original.has(Properties::WRITES_FLAGS)
    };
    let fits =
        |it: &&Rewrite| it.checks.iter().all(passes) && it.features.passes(function.features) && keeps_flags(it.result);
    rewrites.iter().find(fits).map(|rewrite| rewrite.result)
}
