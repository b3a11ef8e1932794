//! Turns spills and reloads into the target's instructions, as the frame needs their offsets, and unties.
//!
//! Copies and the target's pseudo-instructions stay whole until layout writes the code out, so that no other phase sees
//! a label or a branch inside a block.

mod untie;

use crate::mir::{FlagLiveness, Function, Inst, is_idle_copy, moved_class};
use crate::target::{Opcode, Target};

/// Holds the buffers that are reused from function to function.
#[derive(Default)]
pub struct Lowerer {
    flags: FlagLiveness,
    spare: Vec<Inst>,
}

impl Lowerer {
    pub fn run(&mut self, target: &Target, function: &mut Function, optimize: bool) {
        lower(target, function, optimize.then_some(&mut self.flags), &mut self.spare);
    }
}

/// With `flags` to work in, it also unties.
fn lower(target: &Target, function: &mut Function, mut flags: Option<&mut FlagLiveness>, spare: &mut Vec<Inst>) {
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
                        && let Some((template, holes)) = untie::untie(target, function, copy, inst, flags.after[index])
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
