//! Stack protectors and stack probes. Hardening that we don't make is refused, so that it is never dropped in silence.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Access, Node, Ty, Value, op};
use crate::ir::{Align, FunctionFlags, InstKind, ModuleFlag};
use crate::mir::{StackKind, Symbol};

const PAGE_BYTES: u32 = 4096;

/// These harden or instrument a function, or change what it must keep.
const REFUSED_ATTRIBUTES: &[&str] = &[
    "branch-target-enforcement",
    "sign-return-address",
    "guarded-control-stack",
    "hw-shadow-stack",
    "ptrauth-returns",
    "zero-call-used-regs",
    "split-stack",
    "patchable-function-entry",
    "patchable-function-prefix",
    "patchable-function",
    "fentry-call",
    "instrument-function-entry-inlined",
    "instrument-function-exit-inlined",
    "function-instrument",
    "xray-instruction-threshold",
    "no_caller_saved_registers",
    "cmse_nonsecure_entry",
    "backchain",
    "aarch64_pstate_sm_enabled",
    "aarch64_pstate_sm_body",
    "aarch64_pstate_sm_compatible",
    "aarch64_new_za",
    "aarch64_in_za",
    "aarch64_out_za",
    "aarch64_inout_za",
    "aarch64_preserves_za",
];
const REFUSED_FLAGS: &[&str] = &[
    "branch-target-enforcement",
    "sign-return-address",
    "cf-protection-branch",
    "cf-protection-return",
    "kcfi",
    "stack-protector-guard-reg",
    "stack-protector-guard-offset",
    "stack-protector-guard-symbol",
];

impl Lowering<'_> {
    pub(super) fn harden(&mut self) -> Result<()> {
        let (attrs, module) = (&self.function.attrs, self.module);
        let is_asked = |(key, value): &(&[u8], &[u8])| {
            REFUSED_ATTRIBUTES.iter().any(|name| name.as_bytes() == *key)
                && !matches!(*value, b"false" | b"none" | b"skip" | b"0" | b"xray-never")
        };
        if let Some((key, _)) = attrs.strings().find(is_asked) {
            return unsupported(format_args!("the attribute `{}`", key.escape_ascii()));
        }
        if let Some(flag) =
            REFUSED_FLAGS.iter().find(|flag| module.flag(flag).is_some() && module.int_flag(flag) != Some(0))
        {
            return unsupported(format_args!("the module flag `{flag}`"));
        }
        self.dag.may_add_vectors = !attrs.flags.contains(FunctionFlags::NOIMPLICITFLOAT);
        if attrs.get("probe-stack").is_some() {
            let interval = attrs.get("stack-probe-size").and_then(|size| size.parse().ok()).unwrap_or(PAGE_BYTES);
            if self.dag.description.target.frame.probe.is_empty() {
                return unsupported("a stack probe on this target");
            }
            if interval < PAGE_BYTES {
                return unsupported(format_args!("a stack probe more often than every {PAGE_BYTES} bytes"));
            }
            self.dag.function.frame.probe_interval = PAGE_BYTES;
        }
        // Any object that is still in memory counts, which is more than `ssp` and `sspstrong` ask for.
        let has_objects = || self.body.all_insts().iter().any(|inst| matches!(inst.kind, InstKind::Alloca { .. }));
        if attrs.flags.contains(FunctionFlags::SSPREQ)
            || attrs.flags.intersects(FunctionFlags::SSP | FunctionFlags::SSPSTRONG) && has_objects()
        {
            let (value, access) = self.guard_value();
            let slot = *self.guard.insert(self.dag.stack_object(
                StackKind::Guard,
                self.dag.ty(value).bytes().into(),
                access.align,
            ));
            self.dag.store(value, slot, 0, access);
        }
        Ok(())
    }

    /// It is read anew each time, so that no spill slot holds a copy that an overflow could change too.
    fn guard_value(&mut self) -> (Value, Access) {
        // Only Linux is known to keep it beside the thread's variables.
        let is_in_thread = match self.module.flag("stack-protector-guard") {
            Some(ModuleFlag::Text(place)) => **place != *b"global",
            _ => self.module.triple.as_ref().is_none_or(|triple| triple.contains("-linux")),
        };
        let (pointer, dag) = (self.dag.pointer_type(), &mut *self.dag);
        let access = Access { volatile: true, ..Access::aligned(Align::covering(pointer.bytes().into())) };
        let address = match is_in_thread && dag.legality.has(op::GUARD_ADDRESS, pointer) {
            true => dag.special_address(op::GUARD_ADDRESS, 0),
            false => dag.symbol(Symbol::External("__stack_chk_guard"), false),
        };
        (dag.load(pointer, address, 0, access), access)
    }

    pub(super) fn check_guard(&mut self) -> Result<()> {
        let Some(slot) = self.guard else { return Ok(()) };
        let (expected, access) = self.guard_value();
        let found = self.dag.load(self.dag.ty(expected), slot, 0, access);
        let (is_smashed, smashed, intact) =
            (self.dag.compare(op::SETNE, found, expected), self.new_label(), self.new_label());
        self.branch(is_smashed, [smashed, intact], [1.0, 1.0]);
        self.start_block(smashed);
        self.block_info().is_cold = true;
        self.dag.call_library("__stack_chk_fail", &[], Ty::VOID)?;
        self.dag.push(Node::new(op::TRAP, Ty::VOID, &[]));
        self.start_block(intact);
        Ok(())
    }

    /// Reads each page from `top` down to `bottom`, if the function asks for probes.
    pub(super) fn probe_between(&mut self, top: Value, bottom: Value) {
        let interval = self.dag.function.frame.probe_interval;
        if interval == 0 {
            return;
        }
        let (again, done) = (self.new_label(), self.new_label());
        self.add_edge(again, 1.0);
        self.start_block(again);
        let dag = &mut *self.dag;
        let last = dag.phi(dag.pointer_type());
        let lower = dag.by_constant(op::ADD, last, -i64::from(interval));
        let next = dag.binary(op::UMAX, lower, bottom);
        dag.load(Ty::I8, next, 0, Access { volatile: true, ..Access::aligned(Align::ONE) });
        dag.set_inputs(last, &[top, next]);
        let has_more = dag.compare(op::SETNE, next, bottom);
        self.branch(has_more, [again, done], [1.0, 1.0]);
        self.start_block(done);
    }
}
