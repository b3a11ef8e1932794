//! Calls that become jumps.

use super::passing::extension;
use crate::Result;
use crate::build::Lowering;
use crate::dag::{CallSite, op};
use crate::ir::{self, Callee, Inst, InstKind, TailKind};
use crate::mir::StackKind;

impl Lowering<'_> {
    /// Whether the function returns `result`, or nothing, with no more work after a call than `rest`.
    fn only_returns(&self, result: Option<ir::Value>, rest: &[Inst]) -> bool {
        let is_marker = |inst: &&Inst| {
            let name = inst.kind.call().and_then(|call| self.intrinsic_name(&self.body[call]));
            name.is_some_and(|name| name.starts_with(b"lifetime.end"))
        };
        let next = |insts: &[Inst]| insts.iter().take(8).find(|inst| !is_marker(inst)).map(|inst| inst.kind);
        match next(rest) {
            Some(InstKind::Ret { value }) => value.is_none() || value == result,
            Some(InstKind::Br { target }) => {
                let phis = self.body.phis(target);
                let is_result =
                    |value| phis.iter().any(|phi| phi.result.expand() == value && self.incoming(target, phi) == result);
                let last = next(&self.body.insts(target)[phis.len()..]);
                matches!(last, Some(InstKind::Ret { value }) if value.is_none() || is_result(value))
            }
            _ => false,
        }
    }

    /// Ends the block with a jump to the callee, if `inst` is a call for which that is right.
    #[inline]
    pub(in crate::build) fn tail_call(&mut self, inst: &Inst, rest: &[Inst]) -> Result<bool> {
        let InstKind::Call { call } = inst.kind else { return Ok(false) };
        let (call, function) = (&self.body[call], self.function);
        let is_forced = call.tail == TailKind::MustTail;
        let is_wanted = is_forced
            || call.tail == TailKind::Tail
                && self.dag.optimize
                && self.guard.is_none()
                && !self.dag.function.frame.calls_returns_twice;
        if !is_wanted
            || matches!(call.callee, Callee::Asm(_))
            || self.intrinsic_name(call).is_some()
            || !self.only_returns(inst.result.expand(), rest)
        {
            return Ok(false);
        }
        let (own, convention) = (self.dag.function.frame.convention, self.convention(call.convention, call.variadic)?);
        let keeps_promises = own == convention
            && self.dag.convention(own).is_plain()
            && [op::ANYEXT, extension(&call.result_attrs)].contains(&extension(&function.result_attrs))
            && (is_forced
                || self.returned_pointer().is_none()
                    && !self.returns_in_memory(convention, inst.ty)?
                    && function.attrs.get("disable-tail-calls") != Some("true"));
        // A caller in this module counts on the table of addresses being the same afterwards.
        let stays_here = |id: ir::GlobalId| {
            let callee = &self.module[id];
            callee.function().is_some() && callee.is_definition() && (callee.dso_local || is_forced)
        };
        let keeps_table = self.dag.description.target.frame.local_entry().is_none()
            || matches!(call.callee, Callee::Direct(id) if stays_here(id));
        if !keeps_promises || !keeps_table || !self.dag.legality.has(op::TAIL_CALL, self.dag.pointer_type()) {
            return Ok(false);
        }
        let (callee, mut arguments) = self.callee_and_arguments(call, convention)?;
        if let Some(address) = self.result_address.filter(|_| is_forced) {
            arguments.insert(0, Self::hidden_argument(address, call.variadic));
        }
        let forwarded = if is_forced { self.forwarded.clone() } else { Vec::new() };
        let site = CallSite {
            is_variadic: call.variadic,
            forwarded: &forwarded,
            ..CallSite::new(callee, convention, &arguments, &[])
        };
        // Copying a structure twice costs more than a call.
        let may_overwrite = is_forced
            || arguments.iter().all(|argument| argument.by_value.is_none())
                && !function.variadic
                && !self.dag.function.frame.objects.iter().take(8).any(|it| it.kind == StackKind::SavedArguments);
        if self.dag.needs_frame(&site, if may_overwrite { self.argument_bytes } else { 0 })? {
            return Ok(false);
        }
        self.check_guard()?;
        self.dag.push_call(op::TAIL_CALL, &site).map(|_| true)
    }
}
