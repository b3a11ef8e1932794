//! Applies the description's `Untie` rules, each of which saves a copy.

use crate::mir::{FlagsRead, Function, Holes, Inst, Operand, Role, choose_rewrite};
use crate::target::{OperandInfo, PhysReg, Target, Template};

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
    let template = choose_rewrite(target, function, info, info.untied, &holes, read).filter(|_| is_tied)?;
    Some((template, holes))
}
