//! Calls, the function's own arguments, and returns.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Access, Argument, Assigner, CallSite, Location, Node, Op, Parts, Ty, Value, op};
use crate::ir::{self, Align, Call, Callee, FunctionFlags, Inst, InstKind, ParamAttrs, ParamFlags, TailKind, Type};
use crate::mir::StackKind;
use crate::target::Marks;
use smallvec::SmallVec;

/// Attributes that ask for code that we don't make yet. Leaving it out in silence would be wrong.
const UNSUPPORTED_FLAGS: [(FunctionFlags, &str); 7] = [
    (FunctionFlags::NAKED, "naked"),
    (FunctionFlags::SSP.union(FunctionFlags::SSPSTRONG).union(FunctionFlags::SSPREQ), "ssp"),
    (FunctionFlags::SAFESTACK, "safestack"),
    (FunctionFlags::SHADOWCALLSTACK, "shadowcallstack"),
    (FunctionFlags::SPECULATIVE_LOAD_HARDENING, "speculative_load_hardening"),
    (FunctionFlags::FN_RET_THUNK_EXTERN, "fn_ret_thunk_extern"),
    (FunctionFlags::STRICTFP, "strictfp"),
];

fn extension(attrs: &ParamAttrs) -> Op {
    match attrs.flags {
        flags if flags.contains(ParamFlags::ZEROEXT) => op::ZEXT,
        flags if flags.contains(ParamFlags::SIGNEXT) => op::SEXT,
        _ => op::ANYEXT,
    }
}

/// How a value with these attributes is passed.
fn argument(value: Value, attrs: &ParamAttrs) -> Result<Argument> {
    if attrs.flags.intersects(ParamFlags::FOREIGN_ABI) {
        return unsupported("an argument with a Swift, `inalloca` or `preallocated` attribute");
    }
    let pairs = [
        (ParamFlags::BYVAL, Marks::BY_VALUE),
        (ParamFlags::NEST, Marks::NEST),
        (ParamFlags::SRET, Marks::STRUCT_RETURN),
        (ParamFlags::INREG, Marks::IN_REGISTER),
    ];
    let marks = pairs.iter().filter(|(flag, _)| attrs.flags.contains(*flag)).fold(0, |all, (_, mark)| all | mark.0);
    let align = attrs.stack_align.or(attrs.align).unwrap_or(Align::ONE);
    let by_value = attrs.flags.contains(ParamFlags::BYVAL).then_some((attrs.byval_size, align));
    Ok(Argument { value, extension: extension(attrs), marks: Marks(marks), by_value })
}

impl<'a> Lowering<'a> {
    fn convention(&self, convention: ir::CallingConv) -> Result<u8> {
        let (conventions, name) = (self.dag.description.target.conventions, convention.keyword().unwrap_or(""));
        match conventions.iter().position(|known| known.names.contains(&name)) {
            Some(index) => Ok(index as u8),
            None => unsupported(format_args!("the calling convention `{convention}`")),
        }
    }

    fn returns_in_memory(&self, convention: u8, types: &[Ty]) -> Result<bool> {
        Ok(self.dag.result_locations(convention, types)?.is_none())
    }

    fn describe_frame(&mut self, convention: u8) -> Result<()> {
        let calls_returns_twice = self.calls().any(|call| call.flags.contains(FunctionFlags::RETURNS_TWICE));
        let (attrs, frame) = (&self.function.attrs, &mut self.dag.function.frame);
        if let Some((_, name)) = UNSUPPORTED_FLAGS.iter().find(|(flags, _)| attrs.flags.intersects(*flags)) {
            return unsupported(format_args!("the attribute `{name}`"));
        }
        frame.convention = convention;
        frame.keeps_frame_pointer = matches!(attrs.get("frame-pointer"), Some("all" | "non-leaf" | "reserved"));
        frame.forbids_red_zone = attrs.flags.contains(FunctionFlags::NOREDZONE);
        frame.calls_returns_twice = calls_returns_twice;
        Ok(())
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &'a Call> + use<'a> {
        let body = self.body;
        body.all_insts().iter().filter_map(move |inst| Some(&body[inst.kind.call()?]))
    }

    pub(super) fn receive_arguments(&mut self) -> Result<()> {
        let (function, pointer) = (self.function, self.dag.pointer_type());
        let convention = self.convention(function.convention)?;
        self.describe_frame(convention)?;
        let entry = self.dag.push(Node::new(op::ENTRY, Ty::VOID, &[]));
        let mut assigner = Assigner::new(self.dag.convention(convention).arguments);
        let mut incoming = None;
        if self.returns_in_memory(convention, &self.leaf_types(function.result)?)? {
            let hidden = Argument { marks: Marks::STRUCT_RETURN, ..Argument::plain(entry) };
            self.result_address = Some(self.receive(&mut assigner, &mut incoming, pointer, hidden)?);
        }
        for (value, param) in self.body.arguments().zip(&function.params) {
            let (how, types) = (argument(entry, &param.attrs)?, self.leaf_types(param.ty)?);
            let leaves = types.into_iter().map(|ty| self.receive(&mut assigner, &mut incoming, ty, how));
            let leaves = leaves.collect::<Result<Parts>>()?;
            self.state.values[value.index()] = self.gather(param.ty, &leaves);
        }
        if function.variadic {
            let incoming = self.incoming_area(&mut incoming);
            self.save_variadic_registers(entry, &assigner, incoming);
        }
        Ok(())
    }

    fn incoming_area(&mut self, area: &mut Option<Value>) -> Value {
        *area.get_or_insert_with(|| self.dag.stack_object(StackKind::Incoming, 0, self.dag.stack_access().align))
    }

    /// `how.value` is the entry node.
    fn receive(
        &mut self,
        assigner: &mut Assigner,
        incoming: &mut Option<Value>,
        ty: Ty,
        how: Argument,
    ) -> Result<Value> {
        let (part, mut parts) = (self.dag.part_type(ty)?.0, Parts::new());
        for location in assigner.argument(self.dag, ty, how.marks, how.by_value)? {
            parts.push(match location {
                Location::Register(register) => self.dag.result(how.value, register, part),
                Location::Stack(offset) => {
                    let area = self.incoming_area(incoming);
                    match how.by_value {
                        Some(_) => self.dag.offset(area, offset),
                        None => self.dag.load(part, area, offset, self.dag.stack_access()),
                    }
                }
            });
        }
        Ok(self.dag.join(&parts, ty, how.extension))
    }

    /// The pointer that the function must hand back to its caller.
    fn returned_pointer(&self) -> Option<Value> {
        let mut params = self.function.params.iter();
        let declared = params.position(|param| param.attrs.flags.contains(ParamFlags::SRET));
        let pointer = self.result_address.or(declared.map(|position| self.state.values[position]));
        pointer.filter(|_| self.dag.convention(self.dag.function.frame.convention).returns_struct_pointer)
    }

    pub(super) fn ret(&mut self, value: Option<ir::Value>) -> Result<()> {
        let mut leaves = value.map(|value| self.leaves(value)).transpose()?.unwrap_or_default();
        if let Some(address) = self.result_address {
            let ty = self.function.result;
            self.store_leaves(ty, &std::mem::take(&mut leaves), address, Access::aligned(self.types.align(ty)));
        }
        leaves.extend(self.returned_pointer().filter(|_| leaves.is_empty()));
        self.dag.ret(&leaves, extension(&self.function.result_attrs))
    }

    fn callee_and_arguments(&mut self, call: &Call) -> Result<(Value, SmallVec<[Argument; 8]>)> {
        if !call.bundles.is_empty() {
            return unsupported("a call with operand bundles");
        }
        let callee = match call.callee {
            Callee::Direct(id) => self.global(id)?,
            Callee::Indirect(address) => self.value(address)?,
            Callee::Asm(_) => return unsupported("inline assembly"),
        };
        let mut arguments = SmallVec::new();
        for (arg, position) in self.body[call.args].iter().zip(0..) {
            for leaf in self.leaves(arg.value)? {
                let mut argument = argument(leaf, &arg.attrs)?;
                argument.marks.0 |= if position >= call.fixed_args { Marks::VARIADIC.0 } else { 0 };
                arguments.push(argument);
            }
        }
        Ok((callee, arguments))
    }

    /// The name after `llvm.`, if the call is of an intrinsic.
    pub(super) fn intrinsic_name(&self, call: &Call) -> Option<&'a [u8]> {
        let Callee::Direct(id) = call.callee else { return None };
        self.module[id].name.strip_prefix(b"llvm.")
    }

    pub(super) fn call(&mut self, call: &Call, ty: Type) -> Result<Value> {
        if call.tail == TailKind::MustTail {
            return unsupported("a `musttail` call that passes arguments on the stack");
        }
        self.block_info().is_cold |= call.flags.contains(FunctionFlags::COLD);
        let (convention, mut results) = (self.convention(call.convention)?, self.leaf_types(ty)?);
        let (callee, mut arguments) = self.callee_and_arguments(call)?;
        let mut memory = None;
        if self.returns_in_memory(convention, &results)? {
            let slot =
                *memory.insert(self.dag.stack_object(StackKind::Local, self.types.size(ty), self.types.align(ty)));
            arguments.insert(0, Argument { marks: Marks::STRUCT_RETURN, ..Argument::plain(slot) });
            results.clear();
        }
        let site =
            CallSite { callee, convention, arguments: &arguments, results: &results, is_variadic: call.variadic };
        let leaves = self.dag.call(&site)?;
        match memory {
            Some(slot) => self.load_leaves(ty, slot, Access::aligned(self.types.align(ty))),
            None => Ok(self.gather(ty, &leaves)),
        }
    }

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
                matches!(next(&self.body.insts(target)[phis.len()..]), Some(InstKind::Ret { value }) if value.is_none() || is_result(value))
            }
            _ => false,
        }
    }

    /// Ends the block with a jump to the callee, if `inst` is a call for which that is right.
    #[inline]
    pub(super) fn tail_call(&mut self, inst: &Inst, rest: &[Inst]) -> Result<bool> {
        let InstKind::Call { call } = inst.kind else { return Ok(false) };
        let (call, function) = (&self.body[call], self.function);
        let is_wanted = call.tail == TailKind::MustTail
            || call.tail == TailKind::Tail && self.dag.optimize && !self.dag.function.frame.calls_returns_twice;
        if !is_wanted || self.intrinsic_name(call).is_some() || !self.only_returns(inst.result.expand(), rest) {
            return Ok(false);
        }
        let (own, convention) = (self.dag.function.frame.convention, self.convention(call.convention)?);
        let keeps_promises = own == convention
            && [op::ANYEXT, extension(&call.result_attrs)].contains(&extension(&function.result_attrs))
            && !self.returns_in_memory(convention, &self.leaf_types(inst.ty)?)?
            && (call.tail == TailKind::MustTail && !function.variadic
                || call.tail == TailKind::Tail
                    && self.returned_pointer().is_none()
                    && function.attrs.get("disable-tail-calls") != Some("true"));
        if !keeps_promises || !self.dag.legality.has(op::TAIL_CALL, self.dag.pointer_type()) {
            return Ok(false);
        }
        let (callee, arguments) = self.callee_and_arguments(call)?;
        let site = CallSite { callee, convention, arguments: &arguments, results: &[], is_variadic: call.variadic };
        if self.dag.needs_stack(&site)? {
            return Ok(false);
        }
        self.dag.transfer(op::TAIL_CALL, &site).map(|_| true)
    }
}
