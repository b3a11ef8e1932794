//! The generic intrinsics. The reader does not check a declaration against its name, so each use is checked here.

mod frames;
mod masked;
mod names;
mod numeric;
mod predicated;
mod signature;
mod strict;
mod target;

use super::{Lowering, vectors};
use crate::dag::{Access, Node, Op, Parts, Ty, Value, copy_memory, fill_memory, op};
use crate::ir::{self, Align, Call, Inst, Type};
use crate::{Error, Result};
use names::{CONSTRAINED, base_name, by_name, without_vp};

#[derive(Clone, Copy)]
pub(super) enum Intrinsic {
    /// A hint, or debug information.
    Ignored,
    /// Gives its first argument.
    Identity,
    Constant(i64),
    /// An operation on so many values of the result's type. Any further argument is a hint.
    Integer(Op, usize),
    Float(Op, usize),
    /// Counting zeros: in general, and if the argument is not zero.
    Count(Op, Op),
    /// The operation, and the one that says whether it overflows.
    Overflow(Op, Op),
    /// The comparisons for "greater" and "less".
    ThreeWay(Op, Op),
    Reduce(Op),
    Effect(Op),
    Copy(&'static str),
    Fill(&'static str),
    ObjectSize,
    LoadRelative,
    StackSave,
    StackRestore,
    VaStart,
    VaCopy,
    Predicated(predicated::Predicated),
    Constrained,
    /// Its [`signature`], and what builds it.
    Built(&'static str, fn(&mut Lowering<'_>, &Use<'_>) -> Result<Parts>),
}

/// One call of an intrinsic. Indexing gives an argument.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub call: &'a Call,
    pub flags: ir::Flags,
    pub arguments: &'a [Value],
    pub results: &'a [Ty],
}

impl Use<'_> {
    pub fn result(&self) -> Ty {
        self.results.first().copied().unwrap_or(Ty::VOID)
    }
}

impl std::ops::Index<usize> for Use<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.arguments[index]
    }
}

pub(super) fn one(value: Value) -> Result<Parts> {
    Ok(Parts::from_slice(&[value]))
}

impl Lowering<'_> {
    pub(super) fn intrinsic(&mut self, name: &[u8], call: &Call, inst: &Inst) -> Result<Value> {
        let (shown, ty) = (|| String::from_utf8_lossy(name), inst.ty);
        let (base, given) = (base_name(name), &self.body[call.args]);
        let intrinsic = match by_name(base, given.len()) {
            None if let Some(done) =
                name.strip_prefix(b"experimental.").and_then(|it| self.stack_map_intrinsic(it, call, inst)) =>
            {
                return done;
            }
            None => return self.target_intrinsic(name, call, ty),
            Some(Intrinsic::Ignored) if ty.is_void() => return Ok(Value::NONE),
            Some(intrinsic) => intrinsic,
        };
        let mut arguments = Parts::new();
        for arg in given.iter().filter(|arg| self.body.type_of(arg.value) != Type::METADATA) {
            arguments.extend(self.leaves(arg.value)?);
        }
        let results = self.leaf_types(ty)?;
        let used = Use { call, flags: inst.flags, arguments: &arguments, results: &results };
        let made = match (intrinsic, without_vp(base)) {
            (Intrinsic::Predicated(kind), Some(name)) => self.predicated(name, kind, &used)?,
            (Intrinsic::Constrained, _) => self.constrained(&base[CONSTRAINED.len()..], &used)?,
            _ => self.lower_intrinsic(intrinsic, &used)?,
        };
        match made.filter(|made| made.iter().map(|&value| self.dag.ty(value)).eq(results.iter().copied())) {
            Some(leaves) => Ok(self.gather(ty, &leaves)),
            None => Err(Error::new(format!("`llvm.{}` is declared with the wrong types", shown()))),
        }
    }

    /// `None` if the arguments are not what the intrinsic takes.
    pub(super) fn lower_intrinsic(&mut self, intrinsic: Intrinsic, used: &Use<'_>) -> Result<Option<Parts>> {
        use Intrinsic::*;
        let &Use { call, arguments, results, .. } = used;
        let (dag, result) = (&mut *self.dag, used.result());
        let types: smallvec::SmallVec<[Ty; 4]> = arguments.iter().map(|&argument| dag.ty(argument)).collect();
        let are_alike = |count: usize| types.len() >= count && types[..count].iter().all(|&ty| ty == types[0]);
        let are_pointers = |count: usize| are_alike(count) && types[0] == dag.pointer_type();
        let is_set = |flag: Value| dag.constant_value(flag).is_some_and(|flag| flag != 0);
        let access = |count: usize, volatile: Value| {
            let aligns = self.body[call.args].iter().take(count).map(|arg| arg.attrs.align.unwrap_or(Align::ONE));
            Access { volatile: is_set(volatile), ..Access::aligned(aligns.min().unwrap_or(Align::ONE)) }
        };
        let fits = |letters| signature::fits(dag, letters, arguments, results);
        let nothing = |()| Some(Parts::new());
        let value = match (intrinsic, arguments) {
            (Built(letters, build), _) if fits(letters) => {
                return build(self, used).map(Some);
            }
            (Identity, &[value, ..]) => value,
            (Constant(number), _) if result.is_integer() => dag.constant(result, number),
            (ObjectSize, &[_, least, ..]) if result.is_integer() => dag.constant(result, i64::from(is_set(least)) - 1),
            (Integer(op::BSWAP, _), _) if !result.bits().is_multiple_of(16) => return Ok(None),
            (Integer(op, count), _) if are_alike(count) && types[0].is_integer() => {
                dag.node(op, types[0], &arguments[..count])
            }
            (Float(op, count), _) if are_alike(count) && !types[0].is_integer() => {
                let flags = super::instructions::node_flags(used.flags);
                dag.add(crate::dag::Node::new(op, types[0], &arguments[..count]).with_flags(flags))
            }
            (Count(general, of_nonzero), &[value, is_nonzero]) if types[0].is_integer() => {
                dag.unary(if is_set(is_nonzero) { of_nonzero } else { general }, value)
            }
            (Overflow(op, test), &[a, b]) if are_alike(2) && types[0].is_integer() => {
                return Ok(Some(Parts::from_slice(&[dag.binary(op, a, b), dag.compare(test, a, b)])));
            }
            (ThreeWay(greater, less), &[a, b]) if are_alike(2) && types[0].is_integer() && result.is_integer() => {
                let [greater, less] = [greater, less].map(|test| {
                    let holds = dag.compare(test, a, b);
                    dag.resize(op::ZEXT, holds, types[0].with_element(result.element()))
                });
                dag.binary(op::SUB, greater, less)
            }
            (Reduce(_), _) if !types.last().is_some_and(|ty| ty.is_vector()) => return Ok(None),
            (Reduce(op::FADD | op::FMUL), _) if !fits("eF:e") => return Ok(None),
            (Reduce(op @ (op::FADD | op::FMUL)), _) => vectors::reduce_from(dag, op, used[0], used[1], used.flags),
            (Reduce(op), &[vector]) if fits(if vectors::is_on_floats(op) { "F:e" } else { "I:e" }) => {
                vectors::reduce(dag, op, vector)
            }
            (LoadRelative, &[table, offset]) if are_pointers(1) && types[1].is_small_integer() => {
                let offset = dag.resize(op::SEXT, offset, types[0]);
                let entry = dag.binary(op::ADD, table, offset);
                let distance = dag.load(Ty::I32, entry, 0, Access::aligned(Align::covering(4)));
                let distance = dag.resize(op::SEXT, distance, types[0]);
                dag.binary(op::ADD, distance, table)
            }
            (Copy(routine), &[to, from, length, volatile]) if are_pointers(2) && types[2].is_small_integer() => {
                let access = access(2, volatile);
                return copy_memory(dag, routine, [to, from, length], access).map(nothing);
            }
            (Fill(routine), &[to, byte, length, volatile])
                if are_pointers(1) && types[1] == Ty::I8 && types[2].is_small_integer() =>
            {
                let access = access(1, volatile);
                return fill_memory(dag, routine, [to, byte, length], access).map(nothing);
            }
            (Effect(op), _) => {
                dag.push(Node::new(op, Ty::VOID, &[]));
                return Ok(nothing(()));
            }
            (StackSave, []) => self.stack_pointer(),
            (StackRestore, &[saved]) if are_pointers(1) => {
                self.set_stack_pointer(saved);
                return Ok(nothing(()));
            }
            (VaStart, &[list]) if are_pointers(1) => return self.va_start(list).map(nothing),
            (VaCopy, &[to, from]) if are_pointers(2) => return self.va_copy(to, from).map(nothing),
            _ => return Ok(None),
        };
        Ok(Some(Parts::from_slice(&[value])))
    }
}
