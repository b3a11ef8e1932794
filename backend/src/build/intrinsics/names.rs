//! Finds a generic intrinsic by its name.

use super::{Intrinsic, frames, masked, numeric, one, predicated};
use crate::build::vectors;
use crate::dag::{NO_ROUTINE, Node, Parts, Ty, op};

pub(super) const CONSTRAINED: &[u8] = b"experimental.constrained.";

pub(super) fn without_vp(name: &[u8]) -> Option<&[u8]> {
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
pub(super) fn base_name(name: &[u8]) -> &[u8] {
    let is_type = |word: &&[u8]| matches!(*word, [b'i' | b'v' | b'f' | b'p', b'0'..=b'9', ..] | b"bf16" | b"ppcf128");
    let types: usize = name.rsplit(|&byte| byte == b'.').take_while(is_type).map(|word| word.len() + 1).sum();
    &name[..name.len().saturating_sub(types)]
}
