//! The `llvm.vp.*` intrinsics, on vectors of fixed length.
//!
//! A lane is off if the mask says so or it is past the given length. Its result is poison, so most operations simply
//! run on all lanes.

use super::masked::{self, Places};
use super::signature;
use crate::Result;
use crate::build::instructions::{FLOAT_COMPARISONS, binary_op};
use crate::build::intrinsics::{self, Intrinsic, Use};
use crate::build::{Lowering, vectors};
use crate::dag::float_format::FloatFormat;
use crate::dag::{Dag, Op, Parts, Ty, Value, op};
use crate::ir::{Arg, BinaryOp, Constant};

#[derive(Clone, Copy)]
pub(in crate::build) enum Predicated {
    /// What [`intrinsics::by_name`] has under the same name, or under this one.
    Plain(Option<&'static [u8]>),
    Binary(Op),
    /// The signature without the mask and the length.
    Unary(Op, &'static str),
    Resize(Op),
    Compare,
    Reduce(Op),
    Select,
    Merge,
    Load,
    Store,
    FirstSet,
    Reverse,
}

pub(super) fn by_name(name: &[u8]) -> Option<Predicated> {
    use BinaryOp::*;
    use Predicated::*;
    let binary = |binary| Binary(binary_op(binary));
    Some(match name {
        b"add" => binary(Add),
        b"sub" => binary(Sub),
        b"mul" => binary(Mul),
        b"udiv" => binary(UDiv),
        b"sdiv" => binary(SDiv),
        b"urem" => binary(URem),
        b"srem" => binary(SRem),
        b"shl" => binary(Shl),
        b"lshr" => binary(LShr),
        b"ashr" => binary(AShr),
        b"and" => binary(And),
        b"or" => binary(Or),
        b"xor" => binary(Xor),
        b"fadd" => binary(FAdd),
        b"fsub" => binary(FSub),
        b"fmul" => binary(FMul),
        b"fdiv" => binary(FDiv),
        b"frem" => binary(FRem),
        b"fneg" => Unary(op::FNEG, "F:F"),
        b"fptosi" => Unary(op::FP_TO_SINT, "F:i"),
        b"fptoui" => Unary(op::FP_TO_UINT, "F:i"),
        b"sitofp" => Unary(op::SINT_TO_FP, "I:f"),
        b"uitofp" => Unary(op::UINT_TO_FP, "I:f"),
        b"trunc" | b"zext" | b"ptrtoint" | b"inttoptr" => Resize(op::ZEXT),
        b"sext" => Resize(op::SEXT),
        b"fpext" | b"fptrunc" => Resize(op::FPEXTEND),
        b"icmp" | b"fcmp" => Compare,
        b"roundtozero" => Plain(Some(b"trunc")),
        b"select" => Select,
        b"merge" => Merge,
        b"load" | b"gather" | b"strided.load" => Load,
        b"store" | b"scatter" | b"strided.store" => Store,
        b"cttz.elts" => FirstSet,
        b"reverse" => Reverse,
        _ if let Some(name) = name.strip_prefix(b"reduce.") => Reduce(vectors::reduction_by_name(name)?),
        _ => match intrinsics::by_name(name, 0)? {
            Intrinsic::Integer(..) | Intrinsic::Float(..) | Intrinsic::Count(..) => Plain(None),
            _ if matches!(name, b"is.fpclass" | b"lrint" | b"llrint") => Plain(None),
            _ => return None,
        },
    })
}

/// The operation for the predicate of `vp.icmp` or `vp.fcmp`.
pub(super) fn comparison(predicate: &[u8], is_float: bool) -> Option<Op> {
    use op::*;
    let floats = ("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une", &FLOAT_COMPARISONS[..]);
    let integers = [SETEQ, SETNE, SETUGT, SETUGE, SETULT, SETULE, SETGT, SETGE, SETLT, SETLE];
    let (names, ops) = if is_float { floats } else { ("eq ne ugt uge ult ule sgt sge slt sle", &integers[..]) };
    names.split(' ').position(|name| name.as_bytes() == predicate).map(|position| ops[position])
}

/// The value that changes nothing in a reduction.
fn neutral(dag: &mut Dag, op: Op, ty: Ty) -> Value {
    match op {
        op::MUL => dag.constant(ty, 1),
        op::AND | op::UMIN => dag.constant(ty, -1),
        op::SMIN => dag.low_mask(ty, ty.bits() - 1),
        op::SMAX | op::FADD => dag.single_bit(ty, ty.bits() - 1),
        op::FMUL => dag.wide_constant(ty, FloatFormat::of(ty).power_of_two(0)),
        op::FMINNUM | op::FMAXNUM => {
            dag.wide_constant(ty, FloatFormat::of(ty).infinity() | FloatFormat::of(ty).quiet())
        }
        op::FMINIMUM => dag.wide_constant(ty, FloatFormat::of(ty).infinity()),
        op::FMAXIMUM => dag.wide_constant(ty, FloatFormat::of(ty).infinity() | FloatFormat::of(ty).sign()),
        _ => dag.constant(ty, 0),
    }
}

impl<'a> Lowering<'a> {
    /// The text of the first argument that is metadata.
    pub(super) fn predicate(&self, call: &Use<'_>) -> &'a [u8] {
        let body = self.body;
        let text =
            |arg: &Arg| if let Constant::Metadata(text) = body.constant(arg.value)? { Some(&body[text]) } else { None };
        body[call.call.args].iter().find_map(text).unwrap_or_default()
    }

    /// `None` if the arguments are not what the intrinsic takes. Metadata is not among them.
    pub(super) fn predicated(&mut self, name: &[u8], kind: Predicated, call: &Use<'_>) -> Result<Option<Parts>> {
        use Predicated::*;
        let (mask, arguments, length) = match (kind, call.arguments) {
            (Select | Merge, &[mask, _, _, length]) => (mask, &call.arguments[1..3], length),
            (_, &[ref arguments @ .., mask, length]) => (mask, arguments, length),
            _ => return Ok(None),
        };
        let (mask_type, result) = (self.dag.ty(mask), call.result());
        let types = || arguments.iter().map(|&argument| self.dag.ty(argument)).chain([result]);
        if !signature::fits(self.dag, "Vs:", &[mask, length], &[])
            || mask_type.element() != Ty::I1
            || types().any(|ty| ty.is_vector() && ty.lanes() != mask_type.lanes())
            || !types().any(Ty::is_vector)
        {
            return Ok(None);
        }
        let access = self.alignment(call, usize::from(matches!(kind, Store)));
        let predicate = self.predicate(call);
        let dag = &mut *self.dag;
        let within = vectors::first_lanes(dag, mask_type, length);
        let is_on = dag.binary(op::AND, mask, within);
        let fits =
            |letters: &[&str]| letters.iter().any(|letters| signature::fits(dag, letters, arguments, call.results));
        let is_float_op = |op| matches!(op, op::FADD | op::FSUB | op::FMUL | op::FDIV | op::FREM);
        let value = match (kind, arguments) {
            (Plain(other), _) => {
                let Some(plain) = intrinsics::by_name(other.unwrap_or(name), 0) else { return Ok(None) };
                return self.lower_intrinsic(plain, &Use { arguments, ..*call });
            }
            (Binary(op), &[a, mut b]) if fits(&[if is_float_op(op) { "FF:F" } else { "II:I" }]) => {
                if matches!(op, op::UDIV | op::SDIV | op::UREM | op::SREM) {
                    let one = dag.constant(result, 1);
                    b = dag.select(is_on, b, one);
                }
                self.binary(op, a, b)
            }
            (Unary(op, letters), _) if fits(&[letters]) => dag.node(op, result, arguments),
            (Resize(op::FPEXTEND), &[x]) if fits(&["F:f"]) => dag.resize_float(x, result),
            (Resize(op @ (op::ZEXT | op::SEXT)), &[x]) if fits(&["I:i"]) => dag.resize(op, x, result),
            (Compare, &[a, b]) if fits(&["VV:m"]) => match predicate {
                constant @ (b"true" | b"false") => dag.constant(result, (constant == b"true").into()),
                predicate if let Some(op) = comparison(predicate, dag.ty(a).is_float()) => dag.compare(op, a, b),
                _ => return Ok(None),
            },
            (Reduce(op), &[start, vector]) if fits(&[if vectors::is_on_floats(op) { "eF:e" } else { "eI:e" }]) => {
                let neutral = neutral(dag, op, dag.ty(vector));
                let terms = dag.select(is_on, vector, neutral);
                vectors::reduce_from(dag, op, start, terms, call.flags)
            }
            (Select, &[a, b]) if fits(&["VV:V"]) => dag.select(mask, a, b),
            (Merge, &[a, b]) if fits(&["VV:V"]) => dag.select(is_on, a, b),
            (Load, _) if fits(&["p:V", "q:V", "ps:V"]) => {
                let places = self.places(arguments, result);
                masked::load(self.dag, result, places, is_on, access)
            }
            (Store, &[vector, ref address @ ..]) if fits(&["Vp:", "Vq:", "Vps:"]) => {
                let places = self.places(address, mask_type);
                masked::store(self.dag, vector, places, is_on, access);
                return Ok(Some(Parts::new()));
            }
            (FirstSet, &[vector, _]) if fits(&["wk:s"]) => {
                let (is_set, length) = (dag.compare_with(op::SETNE, vector, 0), dag.resize(op::ZEXT, length, result));
                let is_set = dag.binary(op::AND, is_set, is_on);
                let first = vectors::first_set(dag, is_set, result);
                dag.binary(op::UMIN, first, length)
            }
            (Reverse, &[vector]) if fits(&["V:V"]) => {
                let spilled = vectors::Spilled::new(dag, vector);
                let lane = |lane: u32| {
                    let index = dag.by_constant(op::SUB, length, lane + 1);
                    spilled.get(dag, index)
                };
                let lanes: Vec<_> = (0..result.lanes()).map(lane).collect();
                dag.build_vector(result, &lanes)
            }
            _ => return Ok(None),
        };
        Ok(Some(Parts::from_slice(&[value])))
    }

    /// From an address, and perhaps a stride in bytes.
    fn places(&mut self, arguments: &[Value], like: Ty) -> Places {
        let &[first, stride] = arguments else { return Places::At(arguments[0]) };
        let pointer = self.dag.pointer_type();
        let stride = self.dag.resize(op::SEXT, stride, pointer);
        let (first, stride) = (self.splat(first, like), self.splat(stride, like));
        let numbers = vectors::lane_numbers(self.dag, like, pointer);
        let offsets = self.dag.binary(op::MUL, stride, numbers);
        Places::At(self.dag.binary(op::ADD, first, offsets))
    }
}
