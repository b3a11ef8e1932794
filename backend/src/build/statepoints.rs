//! Statepoints, stack maps and patch points.
//!
//! Each is a call, real or not, before which the values that it lists are stored in slots. A `gc.relocate` reads its
//! slot again. The accesses are volatile, so no later phase needs to know that a collector moves things.

use super::{Lowering, unsupported};
use crate::dag::{Access, Argument, Assigner, Location, Value, op};
use crate::ir::{self, Call, Callee, Constant, Inst, InstKind, List, TailKind, Type};
use crate::mir::{StackKind, StackMap, Whereabouts};
use crate::target::PhysReg;
use crate::{Error, Result};
use foldhash::HashMap;

const MOST_PATCHED_BYTES: u64 = 1 << 16;

/// The positions of each base and derived pointer, and the type of the result.
type Readers = (Vec<[u64; 2]>, Option<Type>);

#[derive(Default)]
pub struct Roots {
    /// By token.
    readers: Option<HashMap<ir::Value, Readers>>,
    /// All records share the slots. The key: whether it is a root, its position in its list, and its size.
    slots: HashMap<(bool, u64, u32), Value>,
}

fn malformed<T>() -> Result<T> {
    Err(Error::new("this call does not have the operands that its intrinsic takes"))
}

impl Lowering<'_> {
    /// `None` if it is another intrinsic. `name` follows `llvm.experimental.`.
    pub(super) fn stack_map_intrinsic(&mut self, name: &[u8], call: &Call, inst: &Inst) -> Option<Result<Value>> {
        Some(match name {
            _ if name.starts_with(b"gc.statepoint") => self.statepoint(call, inst),
            _ if name.starts_with(b"gc.relocate") => self.relocated(call, inst.ty),
            _ if name.starts_with(b"gc.result") => self.statepoint_result(call, inst.ty),
            _ if name.starts_with(b"patchpoint") => self.patch_point(call, inst),
            b"stackmap" => self.stack_map(call),
            _ => return None,
        })
    }

    fn numbers<const N: usize>(&self, call: &Call, positions: [usize; N]) -> Result<[u64; N]> {
        let number =
            |position| match self.body[call.args].get(position).and_then(|arg: &ir::Arg| self.body.constant(arg.value))
            {
                Some(Constant::Int(number)) => Some(number),
                _ => None,
            };
        let numbers = positions.map(number);
        if numbers.contains(&None) { malformed() } else { Ok(numbers.map(Option::unwrap_or_default)) }
    }

    fn readers_of(&mut self, token: Option<ir::Value>) -> Result<Readers> {
        if self.roots.readers.is_none() {
            let (body, mut readers) = (self.body, HashMap::<_, (Vec<_>, _)>::default());
            for inst in body.all_insts() {
                let Some(call) = inst.kind.call().map(|call| &body[call]) else { continue };
                let (Some(name), Some(token)) = (self.intrinsic_name(call), body[call.args].first()) else { continue };
                if name.starts_with(b"experimental.gc.relocate") {
                    readers.entry(token.value).or_default().0.push(self.numbers(call, [1, 2])?);
                } else if name.starts_with(b"experimental.gc.result") {
                    readers.entry(token.value).or_default().1 = Some(inst.ty);
                }
            }
            self.roots.readers = Some(readers);
        }
        Ok(token.and_then(|token| self.roots.readers.as_ref()?.get(&token).cloned()).unwrap_or_default())
    }

    fn slot(&mut self, is_root: bool, position: u64, bytes: u32) -> (Value, Access) {
        let access = Access { volatile: true, ..self.pointer_access() };
        let make = || self.dag.stack_object(StackKind::Local, bytes.into(), access.align);
        (*self.roots.slots.entry((is_root, position, bytes)).or_insert_with(make), access)
    }

    fn on_stack(&self, object: Value, bytes: Option<u16>) -> Whereabouts {
        Whereabouts::Stack { slot: self.dag.stack_object_of(object), bytes, base: PhysReg::NONE, offset: 0 }
    }

    fn stored(&mut self, is_root: bool, position: u64, value: Value) -> Whereabouts {
        let bytes = self.dag.ty(value).bytes();
        let (slot, access) = self.slot(is_root, position, bytes);
        self.dag.store(value, slot, 0, access);
        self.on_stack(slot, Some(bytes as u16))
    }

    /// Adds values that are only read.
    fn list_values(&mut self, list: &mut Vec<Whereabouts>, values: impl Iterator<Item = ir::Value>) -> Result<()> {
        for value in values {
            for value in self.leaves(value)? {
                let whereabouts = match self.dag.constant_value(value) {
                    Some(number) => Whereabouts::Constant(number),
                    None if self.dag.op(value) == op::FRAMEINDEX => self.on_stack(value, None),
                    None => self.stored(false, list.len() as u64, value),
                };
                list.push(whereabouts);
            }
        }
        Ok(())
    }

    /// The call that an intrinsic stands for, whose `count` arguments start at `first`.
    fn inner_call(&self, call: &Call, first: usize, count: u64) -> Result<Call> {
        let args = call.args.without_first(first).truncated(count.min(u32::MAX.into()) as usize);
        let callee = self.body[call.args].get(2).map(|arg| arg.value);
        let Some(callee) = callee.filter(|&it| self.body.type_of(it) == Type::PTR && args.len() as u64 == count) else {
            return malformed();
        };
        let (callee, fixed_args) = (Callee::Indirect(callee), count as u32);
        Ok(Call { callee, args, fixed_args, variadic: false, tail: TailKind::None, bundles: List::EMPTY, ..*call })
    }

    fn record(&mut self, call: &Call, values: Vec<Whereabouts>) -> Result<&mut StackMap> {
        let [id, bytes] = self.numbers(call, [0, 1])?;
        if bytes > MOST_PATCHED_BYTES || values.len() > u16::MAX.into() {
            return unsupported("a stack map of more than 65,535 values or 64 KiB of code");
        }
        let (source, maps) = (self.dag.source, &mut self.dag.function.stack_maps);
        Ok(maps.push_mut(StackMap {
            id,
            source,
            calls: false,
            bytes: bytes as u32,
            is_at_end: false,
            values,
            live_out: &[],
        }))
    }

    fn statepoint(&mut self, call: &Call, inst: &Inst) -> Result<Value> {
        let (body, [count, flags]) = (self.body, self.numbers(call, [3, 4])?);
        let (inner, unwind) = (self.inner_call(call, 5, count)?, unwind_of(inst));
        let bundle = |tag: &[u8]| {
            body[call.bundles].iter().find(|it| &body[it.tag] == tag).map_or(&[][..], |it| &body[it.operands])
        };
        let (mut pairs, result) = self.readers_of(inst.result.expand())?;
        let pad = unwind.and_then(|pad| body.insts(pad).get(body.phis(pad).len())?.result.expand());
        pairs.extend(self.readers_of(pad)?.0);
        pairs.sort_unstable();
        pairs.dedup();

        let mut values = [call.convention.0.into(), flags as i64, 0].map(Whereabouts::Constant).to_vec();
        self.list_values(&mut values, bundle(b"deopt").iter().copied())?;
        values[2] = Whereabouts::Constant(values.len() as i64 - 3);
        let mut live = Vec::new();
        for &root in bundle(b"gc-live") {
            let &[root] = &self.leaves(root)?[..] else { return malformed() };
            live.push((root, None));
        }
        for position in pairs.into_iter().flatten() {
            let Some((root, place)) = live.get_mut(position as usize) else { return malformed() };
            values.push(*place.get_or_insert_with(|| self.stored(true, position, *root)));
        }
        let objects = live.iter().filter(|(root, _)| self.dag.op(*root) == op::FRAMEINDEX);
        values.extend(objects.map(|&(root, _)| self.on_stack(root, None)));
        let record = self.record(call, values)?;
        (record.calls, record.is_at_end) = (record.bytes == 0, true);

        let ty = result.unwrap_or(Type::VOID);
        let value = self.call(&inner, ty, unwind)?;
        Ok(if ty.is_void() { Value::NONE } else { value })
    }

    fn statepoint_result(&mut self, call: &Call, ty: Type) -> Result<Value> {
        let Some(token) = self.body[call.args].first().map(|arg| arg.value) else { return malformed() };
        let is_agreed = self.readers_of(Some(token))?.1 == Some(ty) && self.body.type_of(token) == Type::TOKEN;
        match self.state.values[token.index()] {
            value if value != Value::NONE && is_agreed && self.body.constant(token).is_none() => Ok(value),
            _ => malformed(),
        }
    }

    fn relocated(&mut self, call: &Call, ty: Type) -> Result<Value> {
        let ([position], ty) = (self.numbers(call, [2])?, self.ty(ty)?);
        let (slot, access) = self.slot(true, position, ty.bytes());
        Ok(self.dag.load(ty, slot, 0, access))
    }

    fn stack_map(&mut self, call: &Call) -> Result<Value> {
        let (body, mut values) = (self.body, Vec::new());
        self.list_values(&mut values, body[call.args].iter().skip(2).map(|arg| arg.value))?;
        self.record(call, values)?;
        // It only holds the place.
        self.dag.call_library("abort", &[], crate::dag::Ty::VOID)
    }

    /// `anyregcc` is the C convention, and the record says which registers that chose.
    fn patch_point(&mut self, call: &Call, inst: &Inst) -> Result<Value> {
        let (body, [count], mut values) = (self.body, self.numbers(call, [3])?, Vec::new());
        let mut inner = self.inner_call(call, 4, count)?;
        let is_any = call.convention.keyword() == Some("anyregcc");
        inner.convention = if is_any { ir::CallingConv::C } else { call.convention };
        let convention = self.dag.convention(self.convention(inner.convention, false)?);
        let arguments = body[inner.args].iter().map(|arg| body.type_of(arg.value)).collect();
        for (table, types) in [(convention.results, vec![inst.ty]), (convention.arguments, arguments)] {
            let mut assigner = Assigner::new(table);
            for ty in types.into_iter().filter(|ty| is_any && !ty.is_void()) {
                let passing = assigner.argument(self.dag, self.ty(ty)?, &Argument::plain(Value::NONE))?;
                let [Location::Register(register)] = passing.locations[..] else {
                    return unsupported("an `anyregcc` value that no register of the C convention holds");
                };
                values.push(Whereabouts::Register(register));
            }
        }
        self.list_values(&mut values, body[call.args].iter().skip(4 + count as usize).map(|arg| arg.value))?;
        let has_target = body.constant(body[call.args][2].value) != Some(Constant::Zero);
        let record = self.record(call, values)?;
        (record.calls, record.live_out) = (has_target, convention.callee_saved);
        self.call(&inner, inst.ty, unwind_of(inst))
    }
}

fn unwind_of(inst: &Inst) -> Option<ir::Block> {
    if let InstKind::Invoke { unwind, .. } = inst.kind { Some(unwind) } else { None }
}
