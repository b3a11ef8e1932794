//! Checks the evaluator against LLVM's constant folder.

use super::{NoValue, Number, Operation};
use crate::combine::tests::edge_value;
use crate::dag::float_format::FloatFormat;
use crate::dag::{Flags, Op, Ty, op};
use crate::description::OPS;
use crate::target::mock::{Random, seed_count};
use num_bigint::BigInt;
use std::io::Write;
use std::process::{Command, Stdio};

const INTEGERS: [u32; 9] = [1, 5, 8, 11, 16, 32, 64, 128, 208];
const FLOATS: [Ty; 6] = [Ty::F16, Ty::BF16, Ty::F32, Ty::F64, Ty::F80, Ty::F128];

/// Each is `node=spelling`, or one word for both. The letters say of the result and the operand whether it is the
/// integer, the float, a boolean, or a wider or narrower one.
const FORMS: [(&str, usize, &str, &str); 16] = [
    ("ii", 2, "{op} {t} %a, %b", "add sub mul udiv sdiv urem srem and or xor shl srl=lshr sra=ashr"),
    (
        "ii",
        2,
        "call {r} @llvm.{op}({t} %a, {t} %b)",
        "smin smax umin umax saddsat=sadd.sat uaddsat=uadd.sat \
        ssubsat=ssub.sat usubsat=usub.sat",
    ),
    ("ii", 3, "call {r} @llvm.{op}({t} %a, {t} %b, {t} %c)", "fshl fshr"),
    ("ii", 2, "call {r} @llvm.{op}({t} %a, {t} %a, {t} %b)", "rotl=fshl rotr=fshr"),
    ("ii", 1, "call {r} @llvm.{op}({t} %a)", "ctpop bitreverse bswap"),
    ("ii", 1, "call {r} @llvm.{op}({t} %a, i1 false)", "abs ctlz cttz"),
    (
        "bi",
        2,
        "icmp {op} {t} %a, %b",
        "seteq=eq setne=ne setlt=slt setle=sle setgt=sgt setge=sge setult=ult \
        setule=ule setugt=ugt setuge=uge",
    ),
    (
        "bi",
        2,
        "call {{t}, i1} @llvm.{op}.with.overflow({t} %a, {t} %b)",
        "saddo=sadd uaddo=uadd ssubo=ssub \
        smulo=smul umulo=umul",
    ),
    ("ff", 2, "{op} {t} %a, %b", "fadd fsub fmul fdiv frem"),
    (
        "ff",
        2,
        "call {r} @llvm.{op}({t} %a, {t} %b)",
        "fcopysign=copysign fminnum=minnum fmaxnum=maxnum \
        fminimum=minimum fmaximum=maximum fminimumnum=minimumnum fmaximumnum=maximumnum",
    ),
    ("ff", 3, "call {r} @llvm.{op}({t} %a, {t} %b, {t} %c)", "fma fmuladd"),
    (
        "ff",
        1,
        "call {r} @llvm.{op}({t} %a)",
        "fabs fsqrt=sqrt ffloor=floor fceil=ceil ftrunc=trunc frint=rint \
        fnearbyint=nearbyint fround=round froundeven=roundeven",
    ),
    (
        "bf",
        2,
        "fcmp {op} {t} %a, %b",
        "setoeq=oeq setone=one setolt=olt setole=ole setogt=ogt setoge=oge seto=ord \
        setuo=uno setfueq=ueq setfune=une setfult=ult setfule=ule setfugt=ugt setfuge=uge",
    ),
    ("if", 1, "{op} {t} %a to {r}", "fp_to_sint=fptosi fp_to_uint=fptoui"),
    ("if", 1, "call {r} @llvm.{op}({t} %a)", "fp_to_sint_sat=fptosi.sat fp_to_uint_sat=fptoui.sat"),
    ("fi", 1, "{op} {t} %a to {r}", "sint_to_fp=sitofp uint_to_fp=uitofp"),
];
const RESIZING: [(&str, usize, &str, &str); 4] = [
    ("wi", 1, "{op} {t} %a to {r}", "zext sext"),
    ("ni", 1, "{op} {t} %a to {r}", "trunc"),
    ("wf", 1, "{op} {t} %a to {r}", "fpextend=fpext"),
    ("nf", 1, "{op} {t} %a to {r}", "fpround=fptrunc"),
];

fn spell(ty: Ty) -> String {
    let floats = FLOATS.iter().zip(["half", "bfloat", "float", "double", "x86_fp80", "fp128"]);
    floats.into_iter().find(|&(&float, _)| float == ty).map_or(ty.to_string(), |(_, name)| name.into())
}

fn operand(random: &mut Random, ty: Ty, recent: &mut Vec<u128>) -> BigInt {
    let mut bits = edge_value(random, if ty.bits() > 128 { Ty::I128 } else { ty }, recent);
    // The 80-bit format stores its leading one.
    if ty == Ty::F80 {
        bits = bits & !(1 << 63) | u128::from(bits >> 64 & 0x7fff != 0) << 63;
    }
    (BigInt::from_bits(bits) << random.one_of(&[0, ty.bits().saturating_sub(128)])).wrap(ty.bits())
}

struct Case {
    operation: Operation,
    operands: Vec<BigInt>,
    text: String,
}

fn case(random: &mut Random, number: usize, form: (&str, usize, &str), word: &str) -> Option<Case> {
    let ((kinds, count, template), (name, spelling)) = (form, word.split_once('=').unwrap_or((word, word)));
    let op = Op(OPS.iter().position(|info| info.name == name).unwrap() as u16);
    let mut pick = |is_float: bool| if is_float { random.one_of(&FLOATS) } else { Ty::int(random.one_of(&INTEGERS)) };
    let from = pick(kinds.ends_with('f'));
    let ty = match kinds {
        "ii" | "ff" => Some(from).filter(|ty| op != op::BSWAP || ty.bits() % 16 == 0)?,
        "bi" | "bf" => Ty::I1,
        "if" | "fi" => pick(kinds == "fi"),
        "wi" | "wf" => Some(pick(from.is_float())).filter(|ty| ty.bits() > from.bits())?,
        _ => Some(pick(from.is_float())).filter(|ty| ty.bits() < from.bits())?,
    };
    let (flags, flag) = match op {
        op::ADD | op::SUB | op::MUL | op::SHL => random.one_of(&[(Flags::NSW, " nsw"), (Flags::NUW, " nuw")]),
        _ => (Flags::NONE, ""),
    };
    let (flags, flag) = random.one_of(&[(flags, flag), (Flags::NONE, "")]);
    let mut recent = Vec::new();
    let operands: Vec<_> = (0..count).map(|_| operand(random, from, &mut recent)).collect();
    let (t, r, bits) = (spell(from), spell(ty), ty.as_integer());
    let mut text = format!("define {bits} @f{number}() {{\n");
    for (name, value) in "abc".chars().zip(&operands) {
        text += &format!("  %{name} = bitcast {} {value} to {t}\n", from.as_integer());
    }
    let line = template.replace("{op}", &format!("{spelling}{flag}")).replace("{t}", &t).replace("{r}", &r);
    let last = match line.contains("overflow") {
        true => format!("extractvalue {{{t}, i1}} %r, 1"),
        false => format!("bitcast {r} %r to {bits}"),
    };
    text += &format!("  %r = {line}\n  %s = {last}\n  ret {bits} %s\n}}\n");
    Some(Case { operation: Operation { op, flags, inner: 0, ty, from }, operands, text })
}

fn fold_with_llvm(module: String) -> String {
    let mut command = Command::new("opt-22");
    command.args(["-S", "-passes=instsimplify"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("opt-22 is installed");
    child.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs llvm-22"]
fn agrees_with_llvm() {
    let (mut random, mut cases) = (Random::new(1), Vec::new());
    for (kinds, count, template, words) in FORMS.into_iter().chain(RESIZING) {
        for word in words.split_whitespace().flat_map(|word| std::iter::repeat_n(word, seed_count(150) as usize)) {
            cases.extend(case(&mut random, cases.len(), (kinds, count, template), word));
        }
    }
    let folded = fold_with_llvm(cases.iter().map(|case| &*case.text).collect());
    let results: Vec<_> = folded.lines().filter_map(|line| line.strip_prefix("  ret ")?.split(' ').nth(1)).collect();
    assert_eq!(results.len(), cases.len());
    let mut unchecked: Vec<_> = cases.iter().map(|case| OPS[usize::from(case.operation.op.0)].name).collect();
    unchecked.dedup();
    for (Case { operation, operands, text }, theirs) in cases.iter().zip(results) {
        let (ours, ty) = (operation.apply(operands), operation.ty);
        if ty.bits().max(operation.from.bits()) <= 64 {
            let small: Vec<_> = operands.iter().map(|it| it.low_bits() as i128).collect();
            assert_eq!(operation.apply(&small).map(BigInt::from), ours, "{text}");
        }
        let format = ty.is_float().then(|| FloatFormat::of(ty));
        let is_nan = |bits: &BigInt| format.is_some_and(|it| bits.low_bits() & !it.sign() > it.infinity());
        match (ours, theirs.replace("true", "1").replace("false", "0").parse::<BigInt>()) {
            (Ok(ours), Ok(theirs)) => {
                let theirs = theirs.wrap(ty.bits());
                assert!(ours == theirs || is_nan(&ours) && is_nan(&theirs), "{text}gives {theirs}, not {ours}");
                unchecked.retain(|&name| name != OPS[usize::from(operation.op.0)].name);
            }
            (Ok(ours), Err(_)) => assert_ne!(theirs, "poison", "{text}does not give {ours}"),
            // LLVM's folder passes over flags, and divides a bit by -1.
            (Err(NoValue::Poison), Ok(_)) => assert!(operation.flags != Flags::NONE || ty == Ty::I1, "{text}"),
            _ => {}
        }
    }
    assert!(unchecked.is_empty(), "LLVM folded no case of {unchecked:?}");
}
