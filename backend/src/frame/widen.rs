//! Replaces each instruction whose offset is out of its range, by the first `Widen` rule whose result is in range.

use super::too_large;
use crate::Result;
use crate::mir::{FlagLiveness, Function, Inst};
use crate::target::Target;

pub fn run(target: &Target, function: &mut Function, flags: &mut FlagLiveness, spare: &mut Vec<Inst>) -> Result<()> {
    flags.compute(target, function);
    let mut result = Ok(());
    function.rewrite_code(spare, |function, block, old, new| {
        for (&inst, &read) in old.iter().zip(&flags.after[function.blocks[block as usize].code.start as usize..]) {
            if function.is_in_range(target, inst) {
                new.push(inst);
                continue;
            }
            let info = target.instruction(inst.opcode);
            let wider = info.wider.iter().find_map(|rule| {
                let applies =
                    rule.applies(target, function, function.operands_of(inst)) && rule.keeps_flags(target, info, read);
                let code = applies.then(|| function.rewritten(target, rule.result, inst))?;
                code.iter().all(|&part| function.is_in_range(target, part)).then_some(code)
            });
            match wider {
                Some(code) => new.extend(code),
                None => result = Err(too_large(target).or_at(inst.source)),
            }
        }
    });
    result
}
