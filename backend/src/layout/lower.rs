//! Replaces pseudo-instructions by the target's own.
//!
//! Spills and reloads go first, as the frame needs their offsets. Copies and the target's pseudo-instructions stay
//! whole until the code is written out, so that no other phase sees a label or a branch inside a block.

use super::rewrites;
use crate::mir::{FlagLiveness, FlagsRead, Function, Inst, Operand};
use crate::target::{Opcode, RegisterClass, Target, Template};

/// With `flags` to work in, it also unties.
pub fn run(target: &Target, function: &mut Function, mut flags: Option<&mut FlagLiveness>, spare: &mut Vec<Inst>) {
    flags.iter_mut().for_each(|flags| flags.compute(target, function));
    function.rewrite_code(spare, |function, block, old, new| {
        let start = new.len();
        for (index, &inst) in (function.blocks[block as usize].code.start as usize..).zip(old) {
            match inst.opcode {
                Opcode::ENTRY | Opcode::IMPLICIT_DEF => {}
                Opcode::COPY if is_idle_copy(function, inst) => {}
                Opcode::SPILL | Opcode::RELOAD => {
                    let class = moved_class(target, function, inst);
                    let template = if inst.opcode == Opcode::SPILL { class.spill } else { class.reload };
                    let holes = [0, 1].map(|index| function.operands_of(inst)[index]);
                    function.instantiate(target, template, &holes, inst.source, |inst| new.push(inst));
                }
                _ => {
                    if let Some(&copy) = new[start..].last().filter(|last| last.opcode == Opcode::COPY)
                        && let Some(flags) = &flags
                        && let Some((template, holes)) =
                            rewrites::untie(target, function, copy, inst, flags.after[index])
                    {
                        new.pop();
                        function.instantiate(target, template, &holes, inst.source, |inst| new.push(inst));
                    } else {
                        new.push(inst);
                    }
                }
            }
        }
    });
}

/// Appends an instruction, or what it stands for.
#[inline]
pub fn expand(target: &Target, function: &mut Function, inst: Inst, code: &mut Vec<Inst>) {
    let info = target.instruction(inst.opcode);
    match info.expansion {
        Some(template) if !info.is_relaxed() => expand_template(target, function, template, inst, code),
        _ if inst.opcode != Opcode::COPY => code.push(inst),
        _ if is_idle_copy(function, inst) => {}
        _ => {
            let [to, from] = [0, 1].map(|index| function.operands_of(inst)[index].phys().unwrap_or_default());
            expand_template(target, function, target.copy(moved_class(target, function, inst), to, from), inst, code);
        }
    }
}

/// The recursion is as deep as the description nests pseudo-instructions.
fn expand_template(target: &Target, function: &mut Function, template: Template, inst: Inst, code: &mut Vec<Inst>) {
    for part in function.rewritten(target, template, inst) {
        match rewrites::shorter(target, function, part, FlagsRead::All) {
            Some(shorter) => {
                function.rewritten(target, shorter, part).into_iter().for_each(|it| expand(target, function, it, code));
            }
            None => expand(target, function, part, code),
        }
    }
}

fn is_idle_copy(function: &Function, copy: Inst) -> bool {
    let operands = function.operands_of(copy);
    operands[0].phys() == operands[1].phys()
}

fn moved_class(target: &Target, function: &Function, inst: Inst) -> &'static RegisterClass {
    match function.operands_of(inst)[0] {
        Operand::Register { class, .. } => target.class(class),
        _ => target.class(target.pointer_class),
    }
}
