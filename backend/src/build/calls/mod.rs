//! Calls. `dag/calling/` puts their arguments in place.

mod callee;
mod passing;
mod tail;

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Access, Argument, CallSite, Value};
use crate::ir::{self, Align, Call, Callee, FunctionFlags, TailKind, Type};
use crate::mir::StackKind;
use crate::target::Marks;
use passing::{argument, extension};
use smallvec::SmallVec;

impl<'a> Lowering<'a> {
    pub(in crate::build) fn calls(&self) -> impl Iterator<Item = &'a Call> + use<'a> {
        let body = self.body;
        body.all_insts().iter().filter_map(move |inst| Some(&body[inst.kind.call()?]))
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
    pub(in crate::build) fn intrinsic_name(&self, call: &Call) -> Option<&'a [u8]> {
        let Callee::Direct(id) = call.callee else { return None };
        self.module[id].name.strip_prefix(b"llvm.")
    }

    /// An `invoke` gives the block that it unwinds to.
    pub(in crate::build) fn call(&mut self, call: &Call, ty: Type, unwind: Option<ir::Block>) -> Result<Value> {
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
}
