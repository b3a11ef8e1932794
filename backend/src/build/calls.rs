//! Calls, the function's own arguments, and returns.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Access, Argument, Assigner, CallSite, Location, Node, Op, Parts, Ty, Value, op};
use crate::ir::{
    self, Aggregate, Align, Call, Callee, FunctionFlags, Inst, InstKind, ParamAttrs, ParamFlags, TailKind, Type,
};
use crate::mir::StackKind;
use crate::target::{CallingConv, Marks};
use smallvec::{SmallVec, smallvec};

/// Attributes that ask for code that we don't make yet. Leaving it out in silence would be wrong.
const UNSUPPORTED_FLAGS: [(FunctionFlags, &str); 4] = [
    (FunctionFlags::SAFESTACK, "safestack"),
    (FunctionFlags::SHADOWCALLSTACK, "shadowcallstack"),
    (FunctionFlags::SPECULATIVE_LOAD_HARDENING, "speculative_load_hardening"),
    (FunctionFlags::FN_RET_THUNK_EXTERN, "fn_ret_thunk_extern"),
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
    Ok(Argument {
        value,
        extension: extension(attrs),
        marks: Marks(marks),
        by_value,
        array_length: 0,
        is_packed: false,
    })
}

impl<'a> Lowering<'a> {
    pub(super) fn convention(&self, convention: ir::CallingConv, is_variadic: bool) -> Result<u8> {
        let name = convention.keyword().unwrap_or("");
        let found =
            self.dag.find_convention(|known| known.names.contains(&name) && !(is_variadic && known.except_variadic));
        found.map_or_else(|| unsupported(format_args!("the calling convention `{convention}`")), Ok)
    }

    pub(super) fn returns_in_memory(&self, convention: u8, ty: Type) -> Result<bool> {
        Ok(self.dag.result_passing(convention, &self.passed_types(convention, ty)?)?.is_none())
    }

    /// The integer that an aggregate or a vector is passed as, if it is.
    fn packed_type(&self, convention: u8, ty: Type) -> Option<Ty> {
        let bytes = (self.dag.convention(convention).packs_aggregates && (ty.is_aggregate() || ty.is_vector()))
            .then(|| self.types.size(ty))?;
        (1..=u64::from(Ty::MAX_BITS / 8)).contains(&bytes).then(|| Ty::int(bytes as u32 * 8))
    }

    #[inline]
    pub(super) fn check_passed(&self, convention: u8, ty: Type) -> Result<()> {
        let known = self.dag.convention(convention);
        let is_refused = |leaf: &&Ty| leaf.is_vector() && leaf.total_bits() >= known.refused_vector_bits;
        if known.refuses_vectors_with.0 & self.dag.function.features.0 != 0
            && let Some(bits) = self.leaf_types(ty)?.iter().find(is_refused).map(|leaf| leaf.total_bits())
        {
            return unsupported(format_args!("a vector of {bits} bits as an argument or a result on this processor"));
        }
        Ok(())
    }

    pub(super) fn passed_types(&self, convention: u8, ty: Type) -> Result<SmallVec<[Ty; 2]>> {
        self.check_passed(convention, ty)?;
        self.packed_type(convention, ty).map_or_else(|| self.leaf_types(ty), |packed| Ok(smallvec![packed]))
    }

    fn passed_values(&mut self, convention: u8, value: ir::Value) -> Result<Parts> {
        let (ty, leaves) = (self.body.type_of(value), self.leaves(value)?);
        self.check_passed(convention, ty)?;
        let Some(packed) = self.packed_type(convention, ty) else { return Ok(leaves) };
        let mut whole = self.dag.constant(packed, 0);
        for (value, leaf) in leaves.into_iter().zip(self.types.leaves(ty)) {
            let bits = self.dag.bitconvert(value, Ty::int(self.dag.ty(value).total_bits()));
            let wide = self.dag.resize(op::ZEXT, bits, packed);
            let placed = self.dag.by_constant(op::SHL, wide, leaf.offset as u32 * 8);
            whole = self.dag.merge_bits(whole, placed);
        }
        Ok(smallvec![whole])
    }

    /// The value of type `ty` that was passed as `values`.
    fn unpack(&mut self, convention: u8, ty: Type, mut values: Parts) -> Result<Value> {
        if self.packed_type(convention, ty).is_some() {
            let whole = values.remove(0);
            for (leaf, own) in self.types.leaves(ty).zip(self.leaf_types(ty)?) {
                let bits = self.dag.bit_field(whole, leaf.offset as u32 * 8, Ty::int(own.total_bits()));
                values.push(self.dag.bitconvert(bits, own));
            }
        }
        Ok(self.gather(ty, &values))
    }

    fn is_group_of_floats(&self, ty: Type) -> bool {
        let first = self.types.leaves(ty).next().map(|leaf| leaf.ty);
        self.types.leaf_count(ty) <= 4
            && first.is_some_and(|first| self.ty(first).is_ok_and(|it| it.is_float() || it.is_vector()))
            && self.types.leaves(ty).all(|leaf| Some(leaf.ty) == first)
    }

    /// Adds to `how` what follows from the place of a leaf in an argument of type `ty`.
    fn in_argument(&self, convention: u8, how: Argument, ty: Type, leaf: usize, is_variadic: bool) -> Argument {
        let marks = if is_variadic { how.marks.union(Marks::OF_VARIADIC) } else { how.marks };
        let is_array = ty.is_aggregate()
            && (matches!(self.types.aggregate(ty), Some(Aggregate::Array { .. }))
                || self.dag.convention(convention).groups_floats && self.is_group_of_floats(ty));
        let is_packed = self.packed_type(convention, ty).is_some();
        if !is_array || is_packed {
            return Argument { marks, is_packed, ..how };
        }
        let array_length = if leaf == 0 { self.types.leaf_count(ty) } else { 0 };
        Argument { marks: marks.union(Marks::IN_ARRAY), array_length, ..how }
    }

    /// The address for a result that no registers hold.
    fn hidden_argument(address: Value, is_variadic: bool) -> Argument {
        let marks = if is_variadic { Marks::STRUCT_RETURN.union(Marks::OF_VARIADIC) } else { Marks::STRUCT_RETURN };
        Argument { marks, ..Argument::plain(address) }
    }

    fn describe_frame(&mut self, convention: u8) -> Result<()> {
        let calls_returns_twice = self.calls().any(|call| {
            call.flags.contains(FunctionFlags::RETURNS_TWICE) || self.intrinsic_name(call) == Some(b"eh.sjlj.setjmp")
        });
        let is_handler = !self.dag.convention(convention).leave.is_empty();
        let usual = u64::from(self.dag.description.target.frame.stack_alignment);
        let (attrs, frame) = (&self.function.attrs, &mut self.dag.function.frame);
        if let Some((_, name)) = UNSUPPORTED_FLAGS.iter().find(|(flags, _)| attrs.flags.intersects(*flags)) {
            return unsupported(format_args!("the attribute `{name}`"));
        }
        if attrs.get("interrupt").is_some() && !is_handler {
            return unsupported("the attribute `interrupt` on this target");
        }
        let assumed = self.module.int_flag("override-stack-alignment").filter(|&bytes| bytes != 0).unwrap_or(usual);
        if assumed > usual {
            return unsupported(format_args!("a stack that is always aligned to more than {usual} bytes"));
        }
        if attrs.stack_align.is_some() || assumed < usual || attrs.get("stackrealign").is_some() {
            frame.forced_alignment = attrs.stack_align.map_or(1, Align::bytes).clamp(usual, 1 << 30) as u32;
        }
        frame.convention = convention;
        // The calls before the first such allocation need to know of it, too.
        let is_alloca = |inst: &&Inst| matches!(inst.kind, InstKind::Alloca { .. });
        let is_fixed = |inst: &&Inst| matches!(inst.kind, InstKind::Alloca { count: None, .. });
        frame.has_dynamic_size = self.body.all_insts().iter().filter(is_alloca).count()
            > self.body.insts(ir::Block::ENTRY).iter().filter(is_fixed).count();
        frame.is_naked = attrs.flags.contains(FunctionFlags::NAKED);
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
        let is_asked_for =
            |known: &CallingConv| !known.attribute.is_empty() && function.attrs.get(known.attribute).is_some();
        let convention = self
            .dag
            .find_convention(is_asked_for)
            .map_or_else(|| self.convention(function.convention, function.variadic), Ok)?;
        self.describe_frame(convention)?;
        if self.dag.description.target.is_virtual() {
            self.note_declaration(self.id)?;
        }
        let entry = self.dag.push(Node::new(op::ENTRY, Ty::VOID, &[]));
        let mut assigner = Assigner::new(self.dag.convention(convention).arguments);
        if self.returns_in_memory(convention, function.result)? {
            let hidden = Self::hidden_argument(entry, function.variadic);
            self.result_address = Some(self.receive(&mut assigner, pointer, hidden)?);
        }
        let mut copies = Vec::new();
        for (value, param) in self.body.arguments().zip(&function.params) {
            let (mut how, mut values) = (argument(entry, &param.attrs)?, Parts::new());
            // The host passes a kernel just the bytes of a value.
            how.extension = if function.is_kernel() { op::ANYEXT } else { how.extension };
            if let Some((ty, (bytes, align))) = self.contents_type(&param.attrs)?.zip(how.by_value) {
                let (contents, copy) = (
                    self.receive(&mut assigner, ty, Argument::plain(entry))?,
                    self.fixed_object(bytes.max(1).into(), align),
                );
                copies.push((contents, copy, align));
                self.state.values[value.index()] = copy;
                continue;
            }
            for (leaf, ty) in self.passed_types(convention, param.ty)?.into_iter().enumerate() {
                let how = self.in_argument(convention, how, param.ty, leaf, function.variadic);
                values.push(self.receive(&mut assigner, ty, how)?);
            }
            self.state.values[value.index()] = self.unpack(convention, param.ty, values)?;
        }
        if function.variadic && self.dag.description.target.is_virtual() {
            self.dag.unnamed_arguments = Some(self.receive(&mut assigner, pointer, Argument::plain(entry))?);
        }
        copies
            .into_iter()
            .for_each(|(contents, copy, align)| _ = self.dag.store(contents, copy, 0, Access::aligned(align)));
        let convention = self.dag.convention(convention);
        if function.variadic {
            self.dag.take_slots(convention, &mut assigner);
            self.receive_variadic_registers(entry, &assigner);
        }
        self.argument_bytes =
            self.dag.argument_area(convention, &assigner, assigner.end_of_arguments(), function.variadic);
        Ok(())
    }

    /// `how.value` is the entry node.
    fn receive(&mut self, assigner: &mut Assigner, ty: Ty, how: Argument) -> Result<Value> {
        let passing = assigner.argument(self.dag, ty, &how)?;
        if let (Some(_), false, [Location::Register(_), ..]) =
            (how.by_value, passing.is_by_reference, &passing.locations[..])
        {
            return Ok(self.receive_split_copy(assigner, &passing.locations, how.value));
        }
        let (part, mut parts) = (self.dag.part_type(passing.ty)?.0, Parts::new());
        let slots = self.dag.slot_bytes(self.dag.convention(self.dag.function.frame.convention));
        for location in passing.locations {
            parts.push(match location {
                Location::Register(register) => self.dag.argument_in(how.value, register, part),
                Location::Stack(offset) if offset < slots => {
                    let by_value = how.by_value.filter(|_| !passing.is_by_reference);
                    self.dag.read_slots(assigner, (how.value, offset, by_value), part, false)
                }
                Location::Stack(offset) => {
                    let area = self.dag.incoming_area();
                    match how.by_value {
                        Some(_) if !passing.is_by_reference => self.dag.offset(area, offset),
                        _ => self.dag.load(part, area, offset, self.dag.stack_access()),
                    }
                }
            });
        }
        Ok(match passing.is_by_reference && how.by_value.is_none() {
            true => {
                let copy =
                    self.dag.load(passing.copied, parts[0], 0, Access::aligned(Align::covering(part.bytes().into())));
                self.dag.narrow_argument(copy, ty)
            }
            false if passing.shift != 0 => self.dag.bit_field(parts[0], passing.shift, ty),
            false => self.dag.accept(&parts, passing.ty, ty, how.extension),
        })
    }

    /// Stores the registers with the start of a copy where they adjoin its rest, and gives its address.
    fn receive_split_copy(&mut self, assigner: &Assigner, locations: &[Location], entry: Value) -> Value {
        let (word, access) = (self.dag.pointer_type(), self.pointer_access());
        let registers =
            || locations.iter().filter_map(|&it| if let Location::Register(it) = it { Some(it) } else { None });
        let room = assigner.splitting_registers().iter().skip_while(|&&it| Some(it) != registers().next()).count();
        let copy =
            self.dag.stack_object(StackKind::SavedArguments, room as u64 * u64::from(word.bytes()), access.align);
        for (register, offset) in registers().zip((0..).step_by(word.bytes() as usize)) {
            let value = self.dag.result(entry, register, word);
            self.dag.store(value, copy, offset, access);
        }
        copy
    }

    /// The pointer that the function must hand back to its caller.
    fn returned_pointer(&self) -> Option<Value> {
        let mut params = self.function.params.iter();
        let declared = params.position(|param| param.attrs.flags.contains(ParamFlags::SRET));
        let pointer = self.result_address.or(declared.map(|position| self.state.values[position]));
        pointer.filter(|_| self.dag.convention(self.dag.function.frame.convention).returns_struct_pointer)
    }

    pub(super) fn ret(&mut self, value: Option<ir::Value>) -> Result<()> {
        self.check_guard()?;
        let mut leaves = Parts::new();
        match (value, self.result_address) {
            (Some(value), Some(address)) => {
                let (ty, leaves) = (self.function.result, self.leaves(value)?);
                self.store_leaves(ty, &leaves, address, Access::aligned(self.types.align(ty)));
            }
            (Some(value), None) => leaves = self.passed_values(self.dag.function.frame.convention, value)?,
            (None, _) => {}
        }
        leaves.extend(self.returned_pointer().filter(|_| leaves.is_empty()));
        self.dag.ret(&leaves, extension(&self.function.result_attrs))
    }

    fn callee_and_arguments(&mut self, call: &Call, convention: u8) -> Result<(Value, SmallVec<[Argument; 8]>)> {
        if !call.bundles.is_empty() {
            return unsupported("a call with operand bundles");
        }
        let callee = match call.callee {
            Callee::Direct(id) => self.global(id)?,
            Callee::Indirect(address) => self.value(address)?,
            Callee::Asm(_) => return unsupported("an `invoke` of inline assembly"),
        };
        let mut arguments = SmallVec::new();
        for (arg, position) in self.body[call.args].iter().zip(0..) {
            if let Some(ty) = self.contents_type(&arg.attrs)?.filter(|_| position < call.fixed_args) {
                let (address, access) =
                    (self.value(arg.value)?, Access::aligned(arg.attrs.align.unwrap_or(Align::ONE)));
                arguments.push(Argument::plain(self.dag.load(ty, address, 0, access)));
                continue;
            }
            for (leaf, value) in self.passed_values(convention, arg.value)?.into_iter().enumerate() {
                let ty = self.body.type_of(arg.value);
                let mut argument = self.in_argument(convention, argument(value, &arg.attrs)?, ty, leaf, call.variadic);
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

    /// An `invoke` gives the block that it unwinds to.
    pub(super) fn call(&mut self, call: &Call, ty: Type, unwind: Option<ir::Block>) -> Result<Value> {
        if let Callee::Asm(_) = call.callee {
            return self.inline_assembly(call, ty, &[]);
        }
        if call.tail == TailKind::MustTail {
            return unsupported(match self.dag.description.target.frame.local_entry() {
                Some(_) => "a `musttail` call that needs the caller's frame, or may leave the module,",
                None => "a `musttail` call that needs the caller's frame",
            });
        }
        self.block_info().is_cold |= call.flags.contains(FunctionFlags::COLD);
        let special = match unwind {
            _ if call.flags.contains(FunctionFlags::RETURNS_TWICE) => Some("returns-twice"),
            pad => pad.map(|_| "invoke"),
        };
        let special = special.and_then(|name| self.dag.find_convention(|known| known.names.contains(&name)));
        let convention = self.convention(call.convention, call.variadic).map(|usual| special.unwrap_or(usual))?;
        let mut results = self.passed_types(convention, ty)?;
        let (callee, mut arguments) = self.callee_and_arguments(call, convention)?;
        let mut memory = None;
        if self.returns_in_memory(convention, ty)? {
            let slot =
                *memory.insert(self.dag.stack_object(StackKind::Local, self.types.size(ty), self.types.align(ty)));
            arguments.insert(0, Self::hidden_argument(slot, call.variadic));
            results.clear();
        }
        let site = CallSite {
            result_extension: extension(&call.result_attrs),
            is_variadic: call.variadic,
            ..CallSite::new(callee, convention, &arguments, &results)
        };
        let leaves = match unwind {
            Some(pad) => self.call_or_unwind(&site, pad)?,
            None => self.dag.call(&site)?,
        };
        if self.dag.description.target.is_virtual() {
            self.note_call(call, convention, ty)?;
        }
        match memory {
            Some(slot) => self.load_leaves(ty, slot, Access::aligned(self.types.align(ty))),
            None => self.unpack(convention, ty, leaves),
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
                let last = next(&self.body.insts(target)[phis.len()..]);
                matches!(last, Some(InstKind::Ret { value }) if value.is_none() || is_result(value))
            }
            _ => false,
        }
    }

    /// Ends the block with a jump to the callee, if `inst` is a call for which that is right.
    #[inline]
    pub(super) fn tail_call(&mut self, inst: &Inst, rest: &[Inst]) -> Result<bool> {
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
        self.dag.transfer(op::TAIL_CALL, &site).map(|_| true)
    }
}
