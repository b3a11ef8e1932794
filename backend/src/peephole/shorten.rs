//! Applies the description's `Shorten` rules. Those for branches are left to branch relaxation.

use crate::mir::{FlagLiveness, Function, Inst, shorter};
use crate::target::Target;

pub fn run(target: &Target, function: &mut Function, flags: &mut FlagLiveness, spare: &mut Vec<Inst>) {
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
