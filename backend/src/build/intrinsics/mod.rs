//! The generic intrinsics. The reader does not check a declaration against its name, so each use is checked here.

mod frames;
mod masked;
mod numeric;
mod predicated;
mod signature;
mod strict;
mod target;

use super::{Lowering, vectors};
use crate::dag::{Access, NO_ROUTINE, Node, Op, Parts, Ty, Value, copy_memory, fill_memory, op};
use crate::ir::{self, Align, Call, Inst, Type};
use crate::{Error, Result};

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

const CONSTRAINED: &[u8] = b"experimental.constrained.";

fn without_vp(name: &[u8]) -> Option<&[u8]> {
    name.strip_prefix(b"experimental.").unwrap_or(name).strip_prefix(b"vp.")
}

pub(super) fn by_name(name: &[u8], argument_count: usize) -> Option<Intrinsic> {
    use Intrinsic::*;
    Some(match name {
        b"lifetime.start" | b"lifetime.end" | b"assume" | b"donothing" | b"sideeffect" | b"va_end" => Ignored,
        b"experimental.noalias.scope.decl" | b"invariant.end" | b"var.annotation" => Ignored,
        b"fake.use" | b"pseudoprobe" => Ignored,
        b"expect" | b"annotation" | b"ptr.annotation" | b"launder.invariant.group" | b"strip.invariant.group" => {
            Identity
        }
        b"ssa.copy" | b"threadlocal.address" | b"arithmetic.fence" => Identity,
        b"is.constant" | b"invariant.start" => Constant(0),
        b"allow.runtime.check" | b"allow.ubsan.check" => Constant(1),
        b"memcpy" => Copy("memcpy"),
        b"memmove" => Copy("memmove"),
        b"memset" => Fill("memset"),
        b"memcpy.inline" => Copy(NO_ROUTINE),
        b"memset.inline" => Fill(NO_ROUTINE),
        b"smin" => Integer(op::SMIN, 2),
        b"smax" => Integer(op::SMAX, 2),
        b"umin" => Integer(op::UMIN, 2),
        b"umax" => Integer(op::UMAX, 2),
        b"abs" => Integer(op::ABS, 1),
        b"ctpop" => Integer(op::CTPOP, 1),
        b"bswap" => Integer(op::BSWAP, 1),
        b"bitreverse" => Integer(op::BITREVERSE, 1),
        b"fshl" => Integer(op::FSHL, 3),
        b"fshr" => Integer(op::FSHR, 3),
        b"sadd.sat" => Integer(op::SADDSAT, 2),
        b"uadd.sat" => Integer(op::UADDSAT, 2),
        b"ssub.sat" => Integer(op::SSUBSAT, 2),
        b"usub.sat" => Integer(op::USUBSAT, 2),
        b"sshl.sat" => Integer(op::SSHLSAT, 2),
        b"ushl.sat" => Integer(op::USHLSAT, 2),
        b"ptrmask" => Integer(op::AND, 2),
        b"ctlz" => Count(op::CTLZ, op::CTLZ_ZERO_UNDEF),
        b"cttz" => Count(op::CTTZ, op::CTTZ_ZERO_UNDEF),
        b"sadd.with.overflow" => Overflow(op::ADD, op::SADDO),
        b"uadd.with.overflow" => Overflow(op::ADD, op::UADDO),
        b"ssub.with.overflow" => Overflow(op::SUB, op::SSUBO),
        b"usub.with.overflow" => Overflow(op::SUB, op::SETULT),
        b"smul.with.overflow" => Overflow(op::MUL, op::SMULO),
        b"umul.with.overflow" => Overflow(op::MUL, op::UMULO),
        b"scmp" => ThreeWay(op::SETGT, op::SETLT),
        b"ucmp" => ThreeWay(op::SETUGT, op::SETULT),
        b"fabs" => Float(op::FABS, 1),
        b"sqrt" => Float(op::FSQRT, 1),
        b"floor" => Float(op::FFLOOR, 1),
        b"ceil" => Float(op::FCEIL, 1),
        b"trunc" => Float(op::FTRUNC, 1),
        b"rint" => Float(op::FRINT, 1),
        b"nearbyint" => Float(op::FNEARBYINT, 1),
        b"round" => Float(op::FROUND, 1),
        b"roundeven" => Float(op::FROUNDEVEN, 1),
        b"sin" => Float(op::FSIN, 1),
        b"cos" => Float(op::FCOS, 1),
        b"tan" => Float(op::FTAN, 1),
        b"exp" => Float(op::FEXP, 1),
        b"exp2" => Float(op::FEXP2, 1),
        b"exp10" => Float(op::FEXP10, 1),
        b"log" => Float(op::FLOG, 1),
        b"log2" => Float(op::FLOG2, 1),
        b"log10" => Float(op::FLOG10, 1),
        b"pow" => Float(op::FPOW, 2),
        b"asin" => Float(op::FASIN, 1),
        b"acos" => Float(op::FACOS, 1),
        b"atan" => Float(op::FATAN, 1),
        b"atan2" => Float(op::FATAN2, 2),
        b"sinh" => Float(op::FSINH, 1),
        b"cosh" => Float(op::FCOSH, 1),
        b"tanh" => Float(op::FTANH, 1),
        b"canonicalize" => Float(op::FCANONICALIZE, 1),
        b"minimumnum" => Float(op::FMINIMUMNUM, 2),
        b"maximumnum" => Float(op::FMAXIMUMNUM, 2),
        b"minnum" => Float(op::FMINNUM, 2),
        b"maxnum" => Float(op::FMAXNUM, 2),
        b"minimum" => Float(op::FMINIMUM, 2),
        b"maximum" => Float(op::FMAXIMUM, 2),
        b"copysign" => Float(op::FCOPYSIGN, 2),
        b"fma" => Float(op::FMA, 3),
        b"fmuladd" => Float(op::FMULADD, 3),
        b"trap" | b"ubsantrap" => Effect(op::TRAP),
        b"debugtrap" => Effect(op::DEBUGTRAP),
        b"prefetch" => Built("pkkk:", |it, call| {
            let is_data = it.dag.constant_bits(call[3]) == 1;
            if is_data && it.dag.legality.has(op::PREFETCH, it.dag.pointer_type()) {
                it.dag.push(Node::new(op::PREFETCH, Ty::VOID, &[call[0]]));
            }
            Ok(Parts::new())
        }),
        b"objectsize" => ObjectSize,
        b"load.relative" => LoadRelative,
        b"eh.typeid.for" => Built("p:s", |lowering, used| lowering.selector_of(used)),
        b"thread.pointer" => Built(":p", |lowering, _| lowering.thread_pointer().and_then(one)),
        b"stacksave" => StackSave,
        b"stackrestore" => StackRestore,
        b"va_start" => VaStart,
        b"va_copy" => VaCopy,
        b"expect.with.probability" => Identity,
        _ if name.starts_with(b"dbg.") => Ignored,
        _ if name.starts_with(CONSTRAINED) => Constrained,
        _ if let Some(name) = without_vp(name).filter(|_| argument_count != 0) => {
            Predicated(predicated::by_name(name)?)
        }
        _ => numeric::by_name(name)
            .or_else(|| frames::by_name(name))
            .or_else(|| vectors::by_name(name))
            .or_else(|| masked::by_name(name, argument_count))?,
    })
}

/// The name without the types that the intrinsic is used at.
fn base_name(name: &[u8]) -> &[u8] {
    let is_type = |word: &&[u8]| matches!(*word, [b'i' | b'v' | b'f' | b'p', b'0'..=b'9', ..] | b"bf16" | b"ppcf128");
    let types: usize = name.rsplit(|&byte| byte == b'.').take_while(is_type).map(|word| word.len() + 1).sum();
    &name[..name.len().saturating_sub(types)]
}

impl Lowering<'_> {
    pub(super) fn intrinsic(&mut self, name: &[u8], call: &Call, inst: &Inst) -> Result<Value> {
        let (shown, ty) = (|| String::from_utf8_lossy(name), inst.ty);
        let (base, given) = (base_name(name), &self.body[call.args]);
        let intrinsic = match by_name(base, given.len()) {
            None if let Some(done) =
                name.strip_prefix(b"experimental.").and_then(|it| self.recorded(it, call, inst)) =>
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
