//! Builds the stack frame of an allocated function.
//!
//! From the canonical frame address, the stack pointer before the call, downwards:
//!
//! ```text
//! saved arguments         of a variadic function, if they must adjoin those on the stack
//! return address          pushed by the call, or saved by the prologue of a function that calls
//! frame pointer           if there is one; it points here
//! pushed registers        callee-saved registers that the target can push
//! stored registers        other callee-saved registers
//! locals and spill slots  the most used for their size nearest to their base register
//! outgoing arguments      at the stack pointer, or above the bytes that are reserved for the callee
//! ```
//!
//! The stack pointer moves only in the prologue, in epilogues and for dynamic allocations.

mod code;
mod global_pointer;
mod plan;
mod shrink;
mod unwind;
mod widen;
mod window;

pub use global_pointer::{add_global_entry, reserve_global_pointer};

use crate::mir::{FlagLiveness, Function, Inst, Operand, StackAddress};
use crate::target::{Properties, Target};
use crate::{Error, Result};

/// Holds the buffers that are reused from function to function.
#[derive(Default)]
pub struct FrameBuilder {
    plan: plan::Plan,
    shrinker: shrink::Shrinker,
    flags: FlagLiveness,
    spare: Vec<Inst>,
}

impl FrameBuilder {
    /// Adds the prologue and the epilogues, and turns slots into addresses. Spills and reloads must be lowered.
    pub fn build(&mut self, target: &Target, function: &mut Function, optimize: bool) -> Result<()> {
        let plan = &mut self.plan;
        plan.compute(target, function)?;
        if function.frame.is_naked {
            let has_slot = |&inst: &Inst| function.operands_of(inst).iter().any(|it| matches!(it, Operand::Slot(_)));
            let user = function.code.iter().copied().find(has_slot);
            return user.map_or(Ok(()), |inst| Err(Error::at(inst.source, "a `naked` function can't use the stack")));
        }
        plan.resolve_stack_maps(target, function);
        let mut is_in_range = plan.resolve_all_slots(target, function)?;
        let convention = &target.conventions[usize::from(function.frame.convention)];
        if !plan.is_empty() || !convention.leave.is_empty() {
            let may_shrink = optimize && convention.is_plain() && !plan.opens_window;
            is_in_range &= self.add_prologue_and_epilogues(target, function, may_shrink)?;
        }
        if let Some((pointer, _)) = function.frame.global_pointer {
            global_pointer::set_at_entry(target, function, pointer, &mut self.spare);
        }
        if is_in_range { Ok(()) } else { widen::run(target, function, &mut self.flags, &mut self.spare) }
    }

    /// Where a place in an object of the last function is, unless the object was left out.
    pub fn address_of(&self, target: &Target, object: u32, offset: i64) -> Option<StackAddress> {
        self.plan.address_of(target, object, offset)
    }

    /// Says whether all their numbers are in range.
    fn add_prologue_and_epilogues(&mut self, target: &Target, function: &mut Function, optimize: bool) -> Result<bool> {
        let plan = &self.plan;
        let start = self.shrinker.place_prologue(target, function, plan, optimize);
        let mut prologue = code::Writer::new(target, function, plan, function.source).prologue()?;
        let mut result = Ok(prologue.iter().all(|&inst| function.is_in_range(target, inst)));
        prologue.extend_from_slice(&self.shrinker.delayed);
        function.frame.prologue_steps = function.unwind_steps.len();
        function.rewrite_code(&mut self.spare, |function, block, old, new| {
            if block == start {
                new.extend_from_slice(&prologue);
            }
            match old.split_last() {
                Some((&last, body))
                    if (block == start || function.blocks[block as usize].has_frame)
                        && target.instruction(last.opcode).has(Properties::RETURN) =>
                {
                    new.extend_from_slice(body);
                    match code::Writer::new(target, function, plan, last.source).epilogue(last) {
                        Ok(epilogue) => {
                            let fits = epilogue.iter().all(|&inst| function.is_in_range(target, inst));
                            result.iter_mut().for_each(|all_fit| *all_fit &= fits);
                            new.extend_from_slice(&epilogue);
                        }
                        Err(error) => result = Err(error),
                    }
                }
                _ => new.extend_from_slice(old),
            }
        });
        result
    }
}

#[cold]
fn too_large(target: &Target) -> Error {
    Error::new(format!("the stack frame is too large for the instructions of {}", target.name))
}
