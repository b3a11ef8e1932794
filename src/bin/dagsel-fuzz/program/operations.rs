//! The operations that work lane by lane: how each is written, which types it takes, and what it gives.
//!
//! Each has a result for all inputs. Where LLVM's has none or several, it says so, and is then printed with a guard
//! that changes nothing else. A new operation is one row here.

use super::floats::{Format, raw, with_format};
use super::types::{Type, power, signed, wrap};
use num_bigint::BigInt;
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round};
use std::cell::Cell;
use std::cmp::Ordering;

/// The types of the operands, and how that of the result follows.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Shape {
    Int(usize),
    Float(usize),
    IntTest,
    FloatTest,
    ThreeWay,
    Widen,
    Narrow,
    FloatWiden,
    FloatNarrow,
    ToFloat,
    ToInt,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Instruction,
    Intrinsic,
    /// An intrinsic whose name has the types of both result and operand.
    Converter,
    /// A member of what an intrinsic gives.
    Member(u8),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    None,
    Shift,
    Divisor {
        is_signed: bool,
    },
    Convertible {
        is_signed: bool,
    },
    /// A NaN has no certain sign or payload.
    Nan,
    /// Nor is it certain what the lesser of two zeros is, or of a signalling NaN and a number.
    Extremum,
    Unfused,
}

pub struct Operation {
    pub name: &'static str,
    pub shape: Shape,
    pub syntax: Syntax,
    pub guard: Guard,
    /// What it may promise. For an intrinsic, `true` is its last argument.
    pub flags: &'static [&'static str],
    pub evaluate: fn(&Lane<'_>) -> BigInt,
}

/// The operands of one lane.
pub struct Lane<'a> {
    pub args: [&'a BigInt; 3],
    pub ty: Type,
    pub result: Type,
    pub needs_guard: Cell<bool>,
    /// One bit for each of the operation's flags that does not hold.
    pub broken: Cell<u8>,
}

impl Lane<'_> {
    fn u(&self, index: usize) -> BigInt {
        self.args[index].clone()
    }

    fn s(&self, index: usize) -> BigInt {
        signed(self.args[index], self.ty.bits())
    }

    fn format(&self) -> Format {
        self.ty.format().or(self.result.format()).expect("the operation is on floats")
    }

    fn f(&self, index: usize) -> Quad {
        self.format().widen(self.args[index])
    }

    fn promise(&self, flag: u8, holds: bool) -> &Self {
        self.broken.set(self.broken.get() | u8::from(!holds) << flag);
        self
    }

    fn guard(&self, is_needed: bool) -> bool {
        self.needs_guard.set(self.needs_guard.get() | is_needed);
        is_needed
    }

    fn clamp(&self, number: BigInt, is_signed: bool) -> BigInt {
        let limit = power(self.result.bits() - u32::from(is_signed));
        number.clamp(if is_signed { -&limit } else { BigInt::ZERO }, limit - 1)
    }

    fn overflows(&self, number: BigInt, is_signed: bool) -> BigInt {
        let bits = self.ty.bits();
        let low = wrap(number.clone(), bits);
        (number != if is_signed { signed(&low, bits) } else { low }).into()
    }

    /// An operation with `nuw` and `nsw`, given its exact results.
    fn wrapping(&self, unsigned: BigInt, signed: BigInt) -> BigInt {
        self.promise(0, self.clamp(unsigned.clone(), false) == unsigned);
        self.promise(1, self.clamp(signed.clone(), true) == signed);
        unsigned
    }

    fn amount(&self) -> u32 {
        let bits = self.ty.bits();
        self.guard(*self.args[1] >= bits.into());
        let masked: BigInt = self.args[1] & BigInt::from(bits.next_power_of_two() - 1);
        u32::try_from(masked).unwrap_or(0).min(bits - 1)
    }

    fn shift_right(&self, number: BigInt) -> BigInt {
        self.promise(0, wrap(self.u(0), self.amount()) == BigInt::ZERO);
        number >> self.amount()
    }

    fn funnel(&self, is_left: bool) -> BigInt {
        let bits = self.ty.bits();
        let amount = u32::try_from(self.u(2) % bits).unwrap_or(0);
        (self.u(0) << bits | self.u(1)) >> if is_left { bits - amount } else { amount }
    }

    /// The quotient and the remainder.
    fn divide(&self, is_signed: bool) -> (BigInt, BigInt) {
        let [a, b] = [0, 1].map(|index| if is_signed { self.s(index) } else { self.u(index) });
        let is_bad = b == BigInt::ZERO || b == (-1).into() && a == -power(self.ty.bits() - 1);
        let b = if self.guard(is_bad) { 1.into() } else { b };
        self.promise(0, &a % &b == BigInt::ZERO);
        (&a / &b, a % b)
    }

    fn reverse(&self, step: u32) -> BigInt {
        let pieces = (0..self.ty.bits() / step).map(|piece| wrap(self.u(0) >> (piece * step), step));
        pieces.fold(BigInt::ZERO, |all, piece| all << step | piece)
    }

    fn count(&self, zeros: u64) -> BigInt {
        self.promise(0, *self.args[0] != BigInt::ZERO);
        zeros.into()
    }

    fn quiet(&self, lane: BigInt) -> BigInt {
        let format = self.result.format().expect("the result is a float");
        if self.guard(format.widen(&lane).is_nan()) { format.nan() } else { lane }
    }

    fn round(&self, round: Round) -> BigInt {
        self.quiet(self.format().nearest(self.f(0).round_to_integral(round).value))
    }

    /// The outcomes are less, equal, greater and unordered, from the lowest bit.
    fn compare(&self, outcomes: u8) -> BigInt {
        (outcomes >> self.f(0).partial_cmp(&self.f(1)).map_or(3, |order| order as i8 + 1) & 1).into()
    }

    fn extremum(&self, wanted: Ordering) -> BigInt {
        let (a, b) = (self.f(0), self.f(1));
        self.guard(
            a == b && self.args[0] != self.args[1] || (0..2).any(|at| self.format().is_signaling(self.args[at])),
        );
        self.quiet(self.u(usize::from(a.is_nan() || b.partial_cmp(&a) == Some(wanted))))
    }

    fn strict_extremum(&self, wanted: Ordering) -> BigInt {
        let (a, b) = (self.f(0), self.f(1));
        let Some(order) = b.partial_cmp(&a) else { return self.quiet(self.format().nan()) };
        self.u(usize::from(order.then(a.is_negative().cmp(&b.is_negative())) == wanted))
    }

    fn number_extremum(&self, wanted: Ordering) -> BigInt {
        let nan = (0..2).find(|&index| self.f(index).is_nan());
        nan.map_or_else(|| self.strict_extremum(wanted), |index| self.quiet(self.u(1 - index)))
    }

    fn to_integer(&self, is_signed: bool) -> BigInt {
        let [least, limit] =
            self.format().convertible(self.result.bits(), is_signed).map(|it| self.format().widen(&it));
        let fits = self.f(0) >= least && self.f(0) < limit;
        if self.guard(!fits) { BigInt::ZERO } else { self.format().to_integer(self.args[0]) }
    }

    fn saturate(&self, is_signed: bool) -> BigInt {
        let number = match self.f(0) {
            value if value.is_nan() => BigInt::ZERO,
            value if value.is_infinite() => power(self.result.bits()) * if value.is_negative() { -1 } else { 1 },
            _ => self.format().to_integer(self.args[0]),
        };
        self.clamp(number, is_signed)
    }

    fn sign_bit(&self) -> BigInt {
        power(self.ty.bits() - 1)
    }
}

/// Arithmetic in the operands' own format.
macro_rules! arithmetic {
    ($x:ident, |$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
        $x.quiet(with_format!($x.format(), F => {
            let [$a, $b, $c] = $x.args.map(|lane| F::from_bits(raw(lane)));
            $body.value.to_bits().into()
        }))
    };
}

fn multiply_add(x: &Lane<'_>) -> BigInt {
    let unfused = arithmetic!(x, |a, b, c| (a * b).value + c);
    x.guard(unfused != arithmetic!(x, |a, b, c| a.mul_add(b, c)));
    unfused
}

const fn instruction(name: &'static str, shape: Shape, evaluate: fn(&Lane<'_>) -> BigInt) -> Operation {
    Operation { name, shape, syntax: Syntax::Instruction, guard: Guard::None, flags: &[], evaluate }
}

const fn intrinsic(name: &'static str, shape: Shape, evaluate: fn(&Lane<'_>) -> BigInt) -> Operation {
    instruction(name, shape, evaluate).written(Syntax::Intrinsic)
}

const fn overflow(name: &'static str, evaluate: fn(&Lane<'_>) -> BigInt) -> Operation {
    instruction(name, Shape::IntTest, evaluate).written(Syntax::Member(1))
}

impl Operation {
    const fn written(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    const fn guarded(self, guard: Guard) -> Self {
        Self { guard, ..self }
    }

    const fn flags(self, flags: &'static [&'static str]) -> Self {
        Self { flags, ..self }
    }

    pub fn named(name: &str) -> &'static Self {
        OPERATIONS.iter().find(|it| it.name == name).unwrap_or_else(|| panic!("no operation is named `{name}`"))
    }

    pub fn arity(&self) -> usize {
        match self.shape {
            Shape::Int(count) | Shape::Float(count) => count,
            Shape::IntTest | Shape::FloatTest | Shape::ThreeWay => 2,
            _ => 1,
        }
    }

    pub fn takes(&self, ty: Type) -> bool {
        use Shape::*;
        match (self.name, self.shape) {
            ("bswap", _) => ty.is_int() && ty.bits().is_multiple_of(16),
            ("sdiv" | "srem", _) => ty.is_int() && ty.bits() > 1,
            ("sqrt", _) => ty.format().is_some() && ty.bits() <= 64,
            (_, Int(_) | IntTest | ThreeWay | Widen | Narrow | ToFloat) => ty.is_int(),
            _ => ty.format().is_some(),
        }
    }

    pub fn gives(&self, from: Type, to: Type) -> bool {
        use Shape::*;
        let fits = match self.shape {
            Int(_) | Float(_) => to == from,
            IntTest | FloatTest => to.element() == Type::BOOL,
            ThreeWay => to.is_int() && to.bits() > 1,
            Widen => to.is_int() && to.bits() > from.bits(),
            Narrow => to.is_int() && to.bits() < from.bits(),
            FloatWiden => to.format().is_some() && to.bits() > from.bits(),
            FloatNarrow => to.format().is_some() && to.bits() < from.bits(),
            ToFloat => to.format().is_some(),
            ToInt => to.is_int(),
        };
        fits && from.lanes == to.lanes && self.takes(from)
    }
}

const WRAPS: &[&str] = &["nuw", "nsw"];
const SIGNED: Guard = Guard::Divisor { is_signed: true };
const UNSIGNED: Guard = Guard::Divisor { is_signed: false };

pub static OPERATIONS: &[Operation] = {
    use Guard::{Convertible, Extremum, Nan, Shift, Unfused};
    use Shape::*;
    use Syntax::{Converter, Member};
    &[
        instruction("add", Int(2), |x| x.wrapping(x.u(0) + x.u(1), x.s(0) + x.s(1))).flags(WRAPS),
        instruction("sub", Int(2), |x| x.wrapping(x.u(0) - x.u(1), x.s(0) - x.s(1))).flags(WRAPS),
        instruction("mul", Int(2), |x| x.wrapping(x.u(0) * x.u(1), x.s(0) * x.s(1))).flags(WRAPS),
        instruction("and", Int(2), |x| x.u(0) & x.u(1)),
        instruction("or", Int(2), |x| x.promise(0, x.u(0) & x.u(1) == BigInt::ZERO).u(0) | x.u(1)).flags(&["disjoint"]),
        instruction("xor", Int(2), |x| x.u(0) ^ x.u(1)),
        instruction("shl", Int(2), |x| x.wrapping(x.u(0) << x.amount(), x.s(0) << x.amount()))
            .flags(WRAPS)
            .guarded(Shift),
        instruction("lshr", Int(2), |x| x.shift_right(x.u(0))).flags(&["exact"]).guarded(Shift),
        instruction("ashr", Int(2), |x| x.shift_right(x.s(0))).flags(&["exact"]).guarded(Shift),
        instruction("udiv", Int(2), |x| x.divide(false).0).flags(&["exact"]).guarded(UNSIGNED),
        instruction("sdiv", Int(2), |x| x.divide(true).0).flags(&["exact"]).guarded(SIGNED),
        instruction("urem", Int(2), |x| x.divide(false).1).guarded(UNSIGNED),
        instruction("srem", Int(2), |x| x.divide(true).1).guarded(SIGNED),
        instruction("zext", Widen, |x| x.promise(0, x.s(0) >= BigInt::ZERO).u(0)).flags(&["nneg"]),
        instruction("sext", Widen, |x| x.s(0)),
        instruction("trunc", Narrow, |x| x.wrapping(x.u(0), x.s(0))).flags(WRAPS),
        instruction("icmp eq", IntTest, |x| (x.u(0) == x.u(1)).into()),
        instruction("icmp ne", IntTest, |x| (x.u(0) != x.u(1)).into()),
        instruction("icmp ult", IntTest, |x| (x.u(0) < x.u(1)).into()),
        instruction("icmp ule", IntTest, |x| (x.u(0) <= x.u(1)).into()),
        instruction("icmp ugt", IntTest, |x| (x.u(0) > x.u(1)).into()),
        instruction("icmp uge", IntTest, |x| (x.u(0) >= x.u(1)).into()),
        instruction("icmp slt", IntTest, |x| (x.s(0) < x.s(1)).into()),
        instruction("icmp sle", IntTest, |x| (x.s(0) <= x.s(1)).into()),
        instruction("icmp sgt", IntTest, |x| (x.s(0) > x.s(1)).into()),
        instruction("icmp sge", IntTest, |x| (x.s(0) >= x.s(1)).into()),
        intrinsic("umin", Int(2), |x| x.u(0).min(x.u(1))),
        intrinsic("umax", Int(2), |x| x.u(0).max(x.u(1))),
        intrinsic("smin", Int(2), |x| x.s(0).min(x.s(1))),
        intrinsic("smax", Int(2), |x| x.s(0).max(x.s(1))),
        intrinsic("abs", Int(1), |x| x.promise(0, x.u(0) != x.sign_bit()).s(0).max(-x.s(0))).flags(&["true"]),
        intrinsic("ctpop", Int(1), |x| x.args[0].magnitude().count_ones().into()),
        intrinsic("ctlz", Int(1), |x| x.count(u64::from(x.ty.bits()) - x.args[0].bits())).flags(&["true"]),
        intrinsic("cttz", Int(1), |x| x.count(x.u(0).trailing_zeros().unwrap_or(x.ty.bits().into()))).flags(&["true"]),
        intrinsic("bswap", Int(1), |x| x.reverse(8)),
        intrinsic("bitreverse", Int(1), |x| x.reverse(1)),
        intrinsic("fshl", Int(3), |x| x.funnel(true)),
        intrinsic("fshr", Int(3), |x| x.funnel(false)),
        intrinsic("uadd.sat", Int(2), |x| x.clamp(x.u(0) + x.u(1), false)),
        intrinsic("sadd.sat", Int(2), |x| x.clamp(x.s(0) + x.s(1), true)),
        intrinsic("usub.sat", Int(2), |x| x.clamp(x.u(0) - x.u(1), false)),
        intrinsic("ssub.sat", Int(2), |x| x.clamp(x.s(0) - x.s(1), true)),
        intrinsic("ushl.sat", Int(2), |x| x.clamp(x.u(0) << x.amount(), false)).guarded(Shift),
        intrinsic("sshl.sat", Int(2), |x| x.clamp(x.s(0) << x.amount(), true)).guarded(Shift),
        intrinsic("clmul", Int(2), |x| {
            (0..x.ty.bits())
                .filter(|&bit| x.args[1].bit(bit.into()))
                .fold(BigInt::ZERO, |sum, bit| sum ^ (x.u(0) << bit))
        }),
        intrinsic("ucmp", ThreeWay, |x| (x.u(0).cmp(&x.u(1)) as i8).into()).written(Converter),
        intrinsic("scmp", ThreeWay, |x| (x.s(0).cmp(&x.s(1)) as i8).into()).written(Converter),
        overflow("uadd.with.overflow", |x| x.overflows(x.u(0) + x.u(1), false)),
        overflow("sadd.with.overflow", |x| x.overflows(x.s(0) + x.s(1), true)),
        overflow("usub.with.overflow", |x| x.overflows(x.u(0) - x.u(1), false)),
        overflow("ssub.with.overflow", |x| x.overflows(x.s(0) - x.s(1), true)),
        overflow("umul.with.overflow", |x| x.overflows(x.u(0) * x.u(1), false)),
        overflow("smul.with.overflow", |x| x.overflows(x.s(0) * x.s(1), true)),
        intrinsic("uadd.with.overflow", Int(2), |x| x.u(0) + x.u(1)).written(Member(0)),
        intrinsic("smul.with.overflow", Int(2), |x| x.u(0) * x.u(1)).written(Member(0)),
        instruction("fadd", Float(2), |x| arithmetic!(x, |a, b, _| a + b)).guarded(Nan),
        instruction("fsub", Float(2), |x| arithmetic!(x, |a, b, _| a - b)).guarded(Nan),
        instruction("fmul", Float(2), |x| arithmetic!(x, |a, b, _| a * b)).guarded(Nan),
        instruction("fdiv", Float(2), |x| arithmetic!(x, |a, b, _| a / b)).guarded(Nan),
        instruction("frem", Float(2), |x| arithmetic!(x, |a, b, _| a % b)).guarded(Nan),
        instruction("fneg", Float(1), |x| x.u(0) ^ x.sign_bit()),
        intrinsic("fabs", Float(1), |x| x.u(0) & !x.sign_bit()),
        intrinsic("copysign", Float(2), |x| x.u(0) & !x.sign_bit() | x.u(1) & x.sign_bit()),
        intrinsic("sqrt", Float(1), |x| x.quiet(x.format().square_root(x.args[0]))).guarded(Nan),
        intrinsic("fma", Float(3), |x| arithmetic!(x, |a, b, c| a.mul_add(b, c))).guarded(Nan),
        intrinsic("fmuladd", Float(3), multiply_add).guarded(Unfused),
        intrinsic("floor", Float(1), |x| x.round(Round::TowardNegative)).guarded(Nan),
        intrinsic("ceil", Float(1), |x| x.round(Round::TowardPositive)).guarded(Nan),
        intrinsic("trunc", Float(1), |x| x.round(Round::TowardZero)).guarded(Nan),
        intrinsic("round", Float(1), |x| x.round(Round::NearestTiesToAway)).guarded(Nan),
        intrinsic("roundeven", Float(1), |x| x.round(Round::NearestTiesToEven)).guarded(Nan),
        intrinsic("rint", Float(1), |x| x.round(Round::NearestTiesToEven)).guarded(Nan),
        intrinsic("nearbyint", Float(1), |x| x.round(Round::NearestTiesToEven)).guarded(Nan),
        intrinsic("minnum", Float(2), |x| x.extremum(Ordering::Less)).guarded(Extremum),
        intrinsic("maxnum", Float(2), |x| x.extremum(Ordering::Greater)).guarded(Extremum),
        intrinsic("minimumnum", Float(2), |x| x.number_extremum(Ordering::Less)).guarded(Nan),
        intrinsic("maximumnum", Float(2), |x| x.number_extremum(Ordering::Greater)).guarded(Nan),
        intrinsic("canonicalize", Float(1), |x| x.quiet(x.u(0))).guarded(Nan),
        intrinsic("minimum", Float(2), |x| x.strict_extremum(Ordering::Less)).guarded(Nan),
        intrinsic("maximum", Float(2), |x| x.strict_extremum(Ordering::Greater)).guarded(Nan),
        instruction("fpext", FloatWiden, convert).guarded(Nan),
        instruction("fptrunc", FloatNarrow, convert).guarded(Nan),
        instruction("uitofp", ToFloat, |x| x.format().of_integer(&x.promise(0, x.s(0) >= BigInt::ZERO).u(0)))
            .flags(&["nneg"]),
        instruction("sitofp", ToFloat, |x| x.format().of_integer(&x.s(0))),
        instruction("fptoui", ToInt, |x| x.to_integer(false)).guarded(Convertible { is_signed: false }),
        instruction("fptosi", ToInt, |x| x.to_integer(true)).guarded(Convertible { is_signed: true }),
        intrinsic("fptoui.sat", ToInt, |x| x.saturate(false)).written(Converter),
        intrinsic("fptosi.sat", ToInt, |x| x.saturate(true)).written(Converter),
        instruction("fcmp olt", FloatTest, |x| x.compare(1)),
        instruction("fcmp oeq", FloatTest, |x| x.compare(2)),
        instruction("fcmp ole", FloatTest, |x| x.compare(3)),
        instruction("fcmp ogt", FloatTest, |x| x.compare(4)),
        instruction("fcmp one", FloatTest, |x| x.compare(5)),
        instruction("fcmp oge", FloatTest, |x| x.compare(6)),
        instruction("fcmp ord", FloatTest, |x| x.compare(7)),
        instruction("fcmp uno", FloatTest, |x| x.compare(8)),
        instruction("fcmp ult", FloatTest, |x| x.compare(9)),
        instruction("fcmp ueq", FloatTest, |x| x.compare(10)),
        instruction("fcmp ule", FloatTest, |x| x.compare(11)),
        instruction("fcmp ugt", FloatTest, |x| x.compare(12)),
        instruction("fcmp une", FloatTest, |x| x.compare(13)),
        instruction("fcmp uge", FloatTest, |x| x.compare(14)),
    ]
};

fn convert(x: &Lane<'_>) -> BigInt {
    x.quiet(x.result.format().expect("the result is a float").nearest(x.f(0)))
}
