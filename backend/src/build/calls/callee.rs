//! The function as a callee: how it receives its arguments, and returns.

use super::passing::{argument, extension};
use crate::Result;
use crate::build::{Lowering, unsupported};
use crate::dag::{Access, Argument, Assigner, Location, Node, Parts, Ty, Value, op};
use crate::ir::{self, Align, FunctionFlags, Inst, InstKind, ParamFlags};
use crate::mir::StackKind;
use crate::target::CallingConv;

/// Attributes that ask for code that we don't make yet. Leaving it out in silence would be wrong.
const UNSUPPORTED_FLAGS: [(FunctionFlags, &str); 4] = [
    (FunctionFlags::SAFESTACK, "safestack"),
    (FunctionFlags::SHADOWCALLSTACK, "shadowcallstack"),
    (FunctionFlags::SPECULATIVE_LOAD_HARDENING, "speculative_load_hardening"),
    (FunctionFlags::FN_RET_THUNK_EXTERN, "fn_ret_thunk_extern"),
];

impl Lowering<'_> {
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

    pub(in crate::build) fn receive_arguments(&mut self) -> Result<()> {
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
            false => self.dag.receive_parts(&parts, passing.ty, ty, how.extension),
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
    pub(super) fn returned_pointer(&self) -> Option<Value> {
        let mut params = self.function.params.iter();
        let declared = params.position(|param| param.attrs.flags.contains(ParamFlags::SRET));
        let pointer = self.result_address.or(declared.map(|position| self.state.values[position]));
        pointer.filter(|_| self.dag.convention(self.dag.function.frame.convention).returns_struct_pointer)
    }

    pub(in crate::build) fn ret(&mut self, value: Option<ir::Value>) -> Result<()> {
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
}
