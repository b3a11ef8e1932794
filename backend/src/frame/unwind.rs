//! Keeps the unwind steps true in the final order of the blocks.
//!
//! An unwinder reads the steps in address order, not along the path taken. So a block needs steps of its own when the
//! block before it ends with another frame than it starts with.

use super::FrameBuilder;
use super::code::unwind_inst;
use crate::mir::{Function, Operand, UnwindStep};
use crate::target::{Opcode, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Described {
    NoFrame,
    Frame,
    /// No frame, but the pushed registers are still said to be on the stack.
    Pushes,
}

impl FrameBuilder {
    /// Call it once the blocks of the function that was built last are in order.
    pub fn join_unwind_steps(&mut self, target: &Target, function: &mut Function) {
        let plan = &self.plan;
        if plan.is_empty() {
            return;
        }
        let after_epilogue = if plan.pushes_outlast_pops { Described::Pushes } else { Described::NoFrame };
        let mut described = Described::NoFrame;
        function.rewrite_code(&mut self.spare, |function, block, old, new| {
            let Some(first) = old.first() else { return };
            let has_frame = function.blocks[block as usize].has_frame;
            let wanted = if has_frame { Described::Frame } else { Described::NoFrame };
            let mut add = |step| new.push(unwind_inst(function, step, first.source));
            let mut change = |(register, depth): (_, i32)| {
                if has_frame { UnwindStep::Saved(register, -depth) } else { UnwindStep::Restored(register) }
            };
            if has_frame != (described == Described::Frame) {
                let bare = (target.frame.stack_pointer, target.frame.return_address_bytes as i32);
                let (base, offset) = if has_frame { plan.frame_address(target) } else { bare };
                add(match plan.frame_pointer_depth {
                    Some(_) => UnwindStep::FrameAddress(base, offset),
                    None => UnwindStep::FrameAddressOffset(offset),
                });
                plan.stored.iter().flat_map(|stored| stored.described(target)).map(&mut change).for_each(&mut add);
            }
            if has_frame != (described != Described::NoFrame) {
                plan.pushed.iter().copied().map(change).for_each(add);
            }
            new.extend_from_slice(old);
            let last_step = old.iter().rfind(|inst| inst.opcode == Opcode::UNWIND);
            described = match last_step.map(|&inst| function.operands_of(inst)[0]) {
                Some(Operand::Immediate(step)) if (step as usize) < function.frame.prologue_steps => Described::Frame,
                Some(_) => after_epilogue,
                None => wanted,
            };
        });
    }
}
