//! What an allocated instruction stands for: the expansion of a pseudo-instruction or a copy, or a shorter form.

use super::{FlagsRead, Function, Inst, Operand};
use crate::target::{Instruction, Opcode, Properties, RegisterClass, Rewrite, Target, Template};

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
        match shorter(target, function, part, FlagsRead::All) {
            Some(shorter) => {
                function.rewritten(target, shorter, part).into_iter().for_each(|it| expand(target, function, it, code));
            }
            None => expand(target, function, part, code),
        }
    }
}

#[inline]
pub fn is_idle_copy(function: &Function, copy: Inst) -> bool {
    let operands = function.operands_of(copy);
    operands[0].phys() == operands[1].phys()
}

#[inline]
pub fn moved_class(target: &Target, function: &Function, inst: Inst) -> &'static RegisterClass {
    match function.operands_of(inst)[0] {
        Operand::Register { class, .. } => target.class(class),
        _ => target.class(target.pointer_class),
    }
}

/// The result of the first `Shorten` rule that fits. Those for branches are left to branch relaxation.
#[inline]
pub fn shorter(target: &Target, function: &Function, inst: Inst, read: FlagsRead) -> Option<Template> {
    let info = target.instruction(inst.opcode);
    if info.shorter.is_empty() || info.has(Properties::BRANCH) {
        return None;
    }
    choose_rewrite(target, function, info, info.shorter, function.operands_of(inst), read)
}

/// The result of the first rule that applies, and keeps the flags that are `read` afterwards.
#[inline]
pub fn choose_rewrite(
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
