//! Writes prologues and epilogues, with an unwind step after each instruction that changes how to unwind.

use super::plan::{Plan, Stored};
use crate::mir::{Function, Inst, Operand, UnwindStep};
use crate::target::{CallingConv, Opcode, PhysReg, Properties, Target, Template};
use crate::{Error, Result};
use smallvec::SmallVec;

pub type Code = SmallVec<[Inst; 32]>;

pub struct Writer<'a> {
    target: &'a Target,
    function: &'a mut Function,
    plan: &'a Plan,
    source: u32,
    code: Code,
}

pub fn unwind_inst(function: &mut Function, step: UnwindStep, source: u32) -> Inst {
    function.unwind_steps.push(step);
    function.new_inst(Opcode::UNWIND, &[Operand::Immediate(function.unwind_steps.len() as i32 - 1)], source)
}

fn is_within(range: Option<[Stored; 2]>, stored: &Stored) -> bool {
    range.is_some_and(|[first, last]| (last.depth..=first.depth).contains(&stored.depth))
}

/// Whether one instruction can push both, in this order.
fn are_listed_together(target: &Target, &(first, _): &(PhysReg, i32), &(second, _): &(PhysReg, i32)) -> bool {
    !target.frame.push_several.is_empty() && target.register(first).encoding > target.register(second).encoding
}

fn mask(target: &Target, group: &[(PhysReg, i32)]) -> Operand {
    Operand::Immediate(group.iter().fold(0, |mask, &(register, _)| mask | 1 << target.register(register).encoding))
}

impl<'a> Writer<'a> {
    pub fn new(target: &'a Target, function: &'a mut Function, plan: &'a Plan, source: u32) -> Self {
        Self { target, function, plan, source, code: Code::new() }
    }

    pub fn prologue(mut self) -> Result<Code> {
        let (target, plan) = (self.target, self.plan);
        let info = &target.frame;
        self.write(self.convention().enter, &[]);
        self.step_to(plan.above_pushes, -plan.above_pushes);
        for group in
            plan.pushed.chunk_by(|a, b| are_listed_together(target, a, b) && plan.frame_pointer_depth != Some(a.1))
        {
            let depth = group[group.len() - 1].1;
            self.push_or_pop(info.push, info.push_several, group);
            if plan.frame_pointer_depth.is_none_or(|pointer_depth| depth <= pointer_depth) {
                self.unwind(UnwindStep::FrameAddressOffset(depth));
            }
            group.iter().for_each(|&(register, depth)| self.unwind(UnwindStep::Saved(register, -depth)));
            if plan.frame_pointer_depth == Some(depth) {
                self.set_frame_pointer(depth, depth);
            }
        }
        if let Some(window) = &info.window {
            self.write(window.open, &[Operand::Immediate(-plan.first_adjustment)]);
            self.unwind(UnwindStep::FrameAddress(info.frame_pointer, info.stack_bias as i32));
            self.unwind(UnwindStep::Window(info.return_address, window.return_address));
        } else if info.push.is_empty() {
            let depth = plan.pushed_depth + plan.first_adjustment;
            self.step_to(depth, -plan.first_adjustment);
            self.store_registers();
            plan.frame_pointer_depth.into_iter().for_each(|own| self.set_frame_pointer(own, depth));
        }
        if plan.copies_stack_pointer {
            self.offset(info.stack_pointer_copy, info.stack_pointer, 0);
        }
        let reach = plan.adjustment as u64 + u64::from(plan.realignment.unwrap_or(0));
        // Up to half a page may stay untouched, here and in a callee.
        let interval = u64::from(self.function.frame.probe_interval);
        if interval != 0 && reach > interval / 2 {
            let bottom = self.function.immediate(-((reach - interval / 2).next_multiple_of(interval) as i64));
            self.write(info.probe, &[bottom]);
        }
        if plan.adjustment != 0 {
            self.move_stack_pointer(-plan.adjustment, &[]);
            if plan.frame_pointer_depth.is_none() {
                self.unwind(UnwindStep::FrameAddressOffset(plan.stack_pointer_depth()));
            }
        }
        if !info.push.is_empty() {
            self.store_registers();
        }
        if let Some(alignment) = plan.realignment {
            let mask = self.function.immediate(-i64::from(alignment));
            self.write(info.and_immediate, &[self.pointer(info.stack_pointer), mask]);
        }
        if self.function.frame.has_base_pointer(target) {
            self.offset(info.base_pointer, info.stack_pointer, 0);
        }
        if let Some((pointer, true)) = self.function.frame.global_pointer {
            super::global_pointer::instantiate(target, self.function, pointer, pointer.in_prologue, |it| {
                self.code.push(it)
            });
        }
        self.finish()
    }

    /// The code that takes the place of `exit`.
    pub fn epilogue(mut self, exit: Inst) -> Result<Code> {
        let (target, plan) = (self.target, self.plan);
        let info = &target.frame;
        if let Some(window) = &info.window {
            let closing = window.exits.iter().find(|(plain, _)| *plain == exit.opcode);
            let refusal = || Error::at(exit.source, "internal error: this exit has no `ClosesWindow` record");
            self.code.push(Inst { opcode: closing.ok_or_else(refusal)?.1, ..exit });
            return self.finish();
        }
        let inputs: SmallVec<[PhysReg; 8]> =
            self.function.operands_of(exit).iter().filter_map(|it| it.phys()).collect();
        let mut restored = plan.saved().filter(|&register| register != info.return_address);
        if restored.any(|register| inputs.iter().any(|&input| target.overlap(input, register))) {
            return Err(Error::at(exit.source, "a result or a tail call's argument is in a callee-saved register"));
        }
        if plan.reloads_stack_pointer {
            self.reload_registers();
            self.unwind(UnwindStep::FrameAddress(info.stack_pointer, 0));
            self.forget_stores();
            self.code.push(exit);
            return self.finish();
        }
        if !info.push.is_empty() {
            self.reload_registers();
            self.forget_stores();
        }
        let (depth, is_dynamic) = (plan.pushed_depth + plan.first_adjustment, self.function.frame.has_dynamic_size);
        match plan.frame_pointer_depth {
            Some(own) if is_dynamic || plan.realignment.is_some() => {
                self.offset(info.stack_pointer, info.frame_pointer, own - depth);
            }
            _ if plan.adjustment == 0 && !is_dynamic => {}
            pointer_depth => {
                self.move_stack_pointer(plan.adjustment, &inputs);
                if pointer_depth.is_none() {
                    self.unwind(UnwindStep::FrameAddressOffset(depth));
                }
            }
        }
        if info.push.is_empty() {
            if plan.frame_pointer_depth.is_some() {
                self.unwind(UnwindStep::FrameAddress(info.stack_pointer, depth));
            }
            self.reload_registers();
            self.step_to(plan.pushed_depth, plan.first_adjustment);
            self.forget_stores();
        }
        let mut has_returned = false;
        for group in plan.pushed.chunk_by(|a, b| are_listed_together(target, a, b)).rev() {
            let (first, depth) = group[0];
            has_returned = first == info.return_address
                && plan.above_pushes == 0
                && !info.pop_and_return.is_empty()
                && !target.instruction(exit.opcode).has(Properties::CALL);
            if has_returned {
                self.write(info.pop_and_return, &[mask(target, group)]);
                // If it is all of the epilogue, the steps before it hold for the code after it too.
                if self.code.iter().all(|inst| inst.opcode != Opcode::UNWIND) {
                    break;
                }
            } else {
                self.push_or_pop(info.pop, info.pop_several, group);
            }
            let left = depth - i32::from(target.class(info.push_class).bytes);
            if group.iter().any(|&(_, depth)| plan.frame_pointer_depth == Some(depth)) {
                self.unwind(UnwindStep::FrameAddress(info.stack_pointer, left));
            } else if plan.frame_pointer_depth.is_none_or(|pointer_depth| depth < pointer_depth) {
                self.unwind(UnwindStep::FrameAddressOffset(left));
            }
            if !plan.pushes_outlast_pops {
                group.iter().for_each(|&(register, _)| self.unwind(UnwindStep::Restored(register)));
            }
        }
        self.step_to(0, plan.above_pushes);
        match self.convention().leave {
            [] if has_returned => {}
            [] => self.code.push(exit),
            leave => self.write(leave, &[]),
        }
        self.finish()
    }

    fn push_or_pop(&mut self, one: Template, several: Template, group: &[(PhysReg, i32)]) {
        match *group {
            [(register, _)] => self.write(one, &[Operand::physical(self.target.frame.push_class, register)]),
            _ => self.write(several, &[mask(self.target, group)]),
        }
    }

    fn convention(&self) -> &'static CallingConv {
        &self.target.conventions[usize::from(self.function.frame.convention)]
    }

    fn set_frame_pointer(&mut self, own_depth: i32, stack_depth: i32) {
        let info = &self.target.frame;
        self.offset(info.frame_pointer, info.stack_pointer, stack_depth - own_depth);
        self.unwind(UnwindStep::FrameAddress(info.frame_pointer, own_depth));
    }

    /// The lowest goes first and comes back last, with no unwind step between, so that `Fuse` rules can join them.
    fn store_registers(&mut self) {
        let range = self.range();
        self.write_range(self.target.frame.store_range, range, |stored| stored.slot);
        for &Stored { register, class, slot, .. } in self.plan.stored.iter().rev().filter(|it| !is_within(range, it)) {
            self.write(self.target.class(class).spill, &[Operand::physical(class, register), Operand::Slot(slot)]);
        }
        for (register, depth) in self.plan.stored.iter().flat_map(|stored| stored.described(self.target)) {
            self.unwind(UnwindStep::Saved(register, -depth));
        }
    }

    fn reload_registers(&mut self) {
        let range = self.range();
        for &Stored { register, class, reloaded_slot: slot, .. } in
            self.plan.stored.iter().filter(|it| !is_within(range, it))
        {
            self.write(self.target.class(class).reload, &[Operand::physical(class, register), Operand::Slot(slot)]);
        }
        self.write_range(self.target.frame.load_range, range, |stored| stored.reloaded_slot);
    }

    /// The first and the last of the registers that one instruction saves.
    fn range(&self) -> Option<[Stored; 2]> {
        let (info, integers) = (&self.target.frame, self.target.class(self.target.pointer_class).registers);
        let stored = if info.store_range.is_empty() { &[] } else { &self.plan.stored[..] };
        let members = stored.iter().filter(|it| it.register == info.stack_pointer || integers.contains(&it.register));
        Some([*members.clone().max_by_key(|it| it.depth)?, *members.min_by_key(|it| it.depth)?])
    }

    fn write_range(&mut self, template: Template, range: Option<[Stored; 2]>, slot: fn(&Stored) -> u32) {
        if let Some([first, last]) = range {
            self.write(
                template,
                &[self.pointer(first.register), self.pointer(last.register), Operand::Slot(slot(&first))],
            );
        }
    }

    fn forget_stores(&mut self) {
        for (register, _) in self.plan.stored.iter().flat_map(|stored| stored.described(self.target)) {
            self.unwind(UnwindStep::Restored(register));
        }
    }

    fn move_stack_pointer(&mut self, bytes: i32, inputs: &[PhysReg]) {
        let info = &self.target.frame;
        if self.plan.copies_stack_pointer {
            self.add(info.stack_pointer_copy, bytes);
            self.offset(info.stack_pointer, info.stack_pointer_copy, 0);
        } else if bytes < 0 && !info.push_frame.is_empty() {
            self.write(info.push_frame, &[self.pointer(info.stack_pointer), Operand::Immediate(bytes)]);
        } else if let Some(scratch) = self.scratch_register(inputs) {
            self.write(if bytes < 0 { info.push } else { info.pop }, &[scratch]);
        } else {
            self.add(info.stack_pointer, bytes);
        }
    }

    /// Adds to the stack pointer, which is then at `depth`.
    fn step_to(&mut self, depth: i32, bytes: i32) {
        if bytes != 0 {
            self.add(self.target.frame.stack_pointer, bytes);
            self.unwind(UnwindStep::FrameAddressOffset(depth));
        }
    }

    fn add(&mut self, register: PhysReg, bytes: i32) {
        if bytes != 0 {
            self.write(self.target.frame.add_immediate, &[self.pointer(register), Operand::Immediate(bytes)]);
        }
    }

    /// A register to push or pop in place of a longer addition, if the adjustment is one pointer.
    fn scratch_register(&self, inputs: &[PhysReg]) -> Option<Operand> {
        let target = self.target;
        if self.plan.adjustment != i32::from(target.pointer_bytes)
            || !self.convention().also_saved.is_empty()
            || target.frame.push.len() != 1
        {
            return None;
        }
        let kept = || self.convention().callee_saved.iter().chain(inputs).chain([&target.frame.return_address]);
        let mut choices = target.class(target.pointer_class).registers.iter();
        choices.find(|&&choice| !kept().any(|&kept| target.overlap(kept, choice))).map(|&choice| self.pointer(choice))
    }

    fn pointer(&self, register: PhysReg) -> Operand {
        Operand::physical(self.target.pointer_class, register)
    }

    fn offset(&mut self, to: PhysReg, from: PhysReg, offset: i32) {
        let class = self.target.class(self.target.pointer_class);
        // In a chain of frames, the caller's has its link already.
        let copy = if self.target.frame.push_frame.is_empty() { self.target.copy(class, to, from) } else { class.copy };
        let template = if offset == 0 { copy } else { self.target.frame.offset_register };
        self.write(template, &[self.pointer(to), self.pointer(from), Operand::Immediate(offset)]);
    }

    fn write(&mut self, template: Template, holes: &[Operand]) {
        self.function.instantiate(self.target, template, holes, self.source, |inst| self.code.push(inst));
    }

    fn unwind(&mut self, step: UnwindStep) {
        self.code.push(unwind_inst(self.function, step, self.source));
    }

    fn finish(self) -> Result<Code> {
        for &inst in self.code.iter().filter(|inst| inst.opcode != Opcode::UNWIND) {
            self.plan.resolve_slots(self.target, self.function, inst)?;
        }
        Ok(self.code)
    }
}
