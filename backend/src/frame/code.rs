//! Writes prologues and epilogues, with an unwind step after each instruction that changes how to unwind.

use super::plan::{Plan, Stored};
use super::too_large;
use crate::mir::{Function, Inst, Operand, UnwindStep};
use crate::target::{Opcode, OperandInfo, PhysReg, Target, Template};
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

impl<'a> Writer<'a> {
    pub fn new(target: &'a Target, function: &'a mut Function, plan: &'a Plan, source: u32) -> Self {
        Self { target, function, plan, source, code: Code::new() }
    }

    pub fn prologue(mut self) -> Result<Code> {
        let (target, plan) = (self.target, self.plan);
        let info = &target.frame;
        let stack_pointer = self.pointer(info.stack_pointer);
        for &(register, depth) in &plan.pushed {
            self.write(info.push, &[self.pointer(register)]);
            if plan.frame_pointer_depth.is_none_or(|pointer_depth| depth <= pointer_depth) {
                self.unwind(UnwindStep::FrameAddressOffset(depth));
            }
            self.unwind(UnwindStep::Saved(register, -depth));
            if plan.frame_pointer_depth == Some(depth) {
                self.offset(info.frame_pointer, info.stack_pointer, 0);
                self.unwind(UnwindStep::FrameAddress(info.frame_pointer, depth));
            }
        }
        if plan.adjustment != 0 {
            match self.scratch_register(&[]) {
                Some(scratch) => self.write(info.push, &[scratch]),
                None => self.write(info.add_immediate, &[stack_pointer, Operand::Immediate(-plan.adjustment)]),
            }
            if plan.frame_pointer_depth.is_none() {
                self.unwind(UnwindStep::FrameAddressOffset(plan.pushed_depth + plan.adjustment));
            }
        }
        for &Stored { register, class, slot, depth } in &plan.stored {
            self.write(target.class(class).spill, &[Operand::physical(class, register), Operand::Slot(slot)]);
            self.unwind(UnwindStep::Saved(register, -depth));
        }
        if let Some(alignment) = plan.realignment {
            let mask = self.function.immediate(-i64::from(alignment));
            self.write(info.and_immediate, &[stack_pointer, mask]);
        }
        if self.function.frame.has_base_pointer(target) {
            self.offset(info.base_pointer, info.stack_pointer, 0);
        }
        self.finish()
    }

    /// The code that goes before `exit`.
    pub fn epilogue(mut self, exit: Inst) -> Result<Code> {
        let (target, plan) = (self.target, self.plan);
        let info = &target.frame;
        let inputs: SmallVec<[PhysReg; 8]> =
            self.function.operands_of(exit).iter().filter_map(|it| it.phys()).collect();
        let mut restored = plan.saved().filter(|&register| register != info.return_address);
        if restored.any(|register| inputs.iter().any(|&input| target.overlap(input, register))) {
            return Err(Error::at(exit.source, "a result or a tail call's argument is in a callee-saved register"));
        }
        for &Stored { register, class, slot, .. } in &plan.stored {
            self.write(target.class(class).reload, &[Operand::physical(class, register), Operand::Slot(slot)]);
            self.unwind(UnwindStep::Restored(register));
        }
        match plan.frame_pointer_depth {
            Some(depth) if self.function.frame.has_dynamic_size || plan.realignment.is_some() => {
                self.offset(info.stack_pointer, info.frame_pointer, depth - plan.pushed_depth);
            }
            _ if plan.adjustment == 0 => {}
            pointer_depth => {
                let holes = [self.pointer(info.stack_pointer), Operand::Immediate(plan.adjustment)];
                match self.scratch_register(&inputs) {
                    Some(scratch) => self.write(info.pop, &[scratch]),
                    None => self.write(info.add_immediate, &holes),
                }
                if pointer_depth.is_none() {
                    self.unwind(UnwindStep::FrameAddressOffset(plan.pushed_depth));
                }
            }
        }
        for &(register, depth) in plan.pushed.iter().rev() {
            self.write(info.pop, &[self.pointer(register)]);
            let left = depth - i32::from(target.pointer_bytes);
            if plan.frame_pointer_depth == Some(depth) {
                self.unwind(UnwindStep::FrameAddress(info.stack_pointer, left));
            } else if plan.frame_pointer_depth.is_none_or(|pointer_depth| depth < pointer_depth) {
                self.unwind(UnwindStep::FrameAddressOffset(left));
            }
            if !plan.pushes_outlast_pops {
                self.unwind(UnwindStep::Restored(register));
            }
        }
        self.finish()
    }

    /// A register to push or pop in place of a longer addition, if the adjustment is one pointer.
    fn scratch_register(&self, inputs: &[PhysReg]) -> Option<Operand> {
        let target = self.target;
        if self.plan.adjustment != i32::from(target.pointer_bytes) || target.frame.push.len() != 1 {
            return None;
        }
        let callee_saved = target.conventions[usize::from(self.function.frame.convention)].callee_saved;
        let kept = || callee_saved.iter().chain(inputs).chain([&target.frame.return_address]);
        let mut choices = target.class(target.pointer_class).registers.iter();
        choices.find(|&&choice| !kept().any(|&kept| target.overlap(kept, choice))).map(|&choice| self.pointer(choice))
    }

    fn pointer(&self, register: PhysReg) -> Operand {
        Operand::physical(self.target.pointer_class, register)
    }

    fn offset(&mut self, to: PhysReg, from: PhysReg, offset: i32) {
        let copy = self.target.class(self.target.pointer_class).copy;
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
            for (&operand, info) in
                self.function.operands_of(inst).iter().zip(self.target.instruction(inst.opcode).operands)
            {
                if let (Some(value), OperandInfo::Immediate(range)) = (self.function.immediate_value(operand), info)
                    && !range.contains(value)
                {
                    return Err(too_large(self.target).or_at(self.source));
                }
            }
        }
        Ok(self.code)
    }
}
