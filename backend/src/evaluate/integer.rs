//! The operations on integers.

use super::{NoValue, Operation};
use crate::dag::{Flags, op};
use num_bigint::BigInt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Neg, Rem, Shl, Shr, Sub};

/// A signed integer that is wide enough, in two's complement.
pub trait Number:
    Clone
    + Ord
    + std::fmt::Debug
    + From<u64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Right in at least twice as many bits as a lane has.
    fn times(self, other: Self) -> Self;

    /// These two are for numbers that are not negative.
    fn low_bits(&self) -> u128;
    fn length(&self) -> u32;

    fn from_bits(bits: u128) -> Self {
        Self::from((bits >> 64) as u64) << 64 | Self::from(bits as u64)
    }

    fn ones(bits: u32) -> Self {
        (Self::from(1) << bits) - Self::from(1)
    }

    fn wrap(self, bits: u32) -> Self {
        self & Self::ones(bits)
    }

    fn signed(self, bits: u32) -> Self {
        let sign = Self::from(1) << (bits - 1);
        (self.wrap(bits) ^ sign.clone()) - sign
    }
}

impl Number for i128 {
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    fn low_bits(&self) -> u128 {
        *self as u128
    }

    fn length(&self) -> u32 {
        Self::BITS - self.leading_zeros()
    }
}

impl Number for BigInt {
    fn times(self, other: Self) -> Self {
        self * other
    }

    fn low_bits(&self) -> u128 {
        self.iter_u64_digits().zip([0, 64]).map(|(digit, place)| u128::from(digit) << place).sum()
    }

    fn length(&self) -> u32 {
        self.bits() as u32
    }
}

/// The result may have bits above its width.
pub(super) fn apply<N: Number>(operation: &Operation, operands: &[N]) -> Result<N, NoValue> {
    let (&Operation { op, flags, .. }, bits) = (operation, operation.from.bits());
    let [a, b, c] = [0, 1, 2].map(|index| move || operands[index].clone());
    let [sa, sb] = [a, b].map(|operand| move || operand().signed(bits));
    let (zero, width) = (|| N::from(0), || N::from(bits.into()));
    let (number, truth) = (|count: u32| N::from(count.into()), |holds: bool| N::from(holds.into()));
    let require = |holds: bool| if holds { Ok(()) } else { Err(NoValue::Poison) };
    let promise = |flag: Flags, holds: &dyn Fn() -> bool| require(!flags.has(flag) || holds());
    let (fits, fits_signed) = (|n: N| n.clone().wrap(bits) == n, |n: N| n.clone().signed(bits) == n);
    let clamp = |n: N| n.clamp(zero(), N::ones(bits));
    let clamp_signed = |n: N| n.clamp(-N::ones(bits - 1) - number(1), N::ones(bits - 1));
    let amount = || require(b() < width()).map(|()| b().low_bits() as u32);
    let funnel = |high: N, low: N, amount: N, is_left: bool| match (amount % width()).low_bits() as u32 {
        0 if is_left => high,
        0 => low,
        n if is_left => high << n | low >> (bits - n),
        n => high << (bits - n) | low >> n,
    };
    let groups = |size: u32| (0..bits / size).map(move |index| (a() >> (index * size)).wrap(size));
    let reverse = |size: u32| groups(size).fold(zero(), |done, group| done << size | group);
    Ok(match op {
        op::ADD | op::SUB | op::MUL | op::SHL => {
            let amount = if op == op::SHL { amount()? } else { 0 };
            let exact = |x: N, y: N| match op {
                op::ADD => x + y,
                op::SUB => x - y,
                op::MUL => x.times(y),
                _ => x << amount,
            };
            promise(Flags::NUW, &|| fits(exact(a(), b())))?;
            promise(Flags::NSW, &|| fits_signed(exact(sa(), sb())))?;
            exact(a(), b())
        }
        op::MULHU => a().times(b()) >> bits,
        op::MULHS => sa().times(sb()) >> bits,
        op::UDIV | op::UREM | op::SDIV | op::SREM => {
            let is_signed = matches!(op, op::SDIV | op::SREM);
            let (x, y) = if is_signed { (sa(), sb()) } else { (a(), b()) };
            require(y != zero())?;
            let (quotient, rest) = (x.clone() / y.clone(), x % y);
            require(!is_signed || fits_signed(quotient.clone()))?;
            promise(Flags::EXACT, &|| rest == zero())?;
            if matches!(op, op::UDIV | op::SDIV) { quotient } else { rest }
        }
        op::AND => a() & b(),
        op::OR => promise(Flags::DISJOINT, &|| a() & b() == zero()).map(|()| a() | b())?,
        op::XOR => a() ^ b(),
        op::SRL | op::SRA => {
            let amount = amount()?;
            promise(Flags::EXACT, &|| a().wrap(amount) == zero())?;
            (if op == op::SRA { sa() } else { a() }) >> amount
        }
        op::ROTL | op::ROTR => funnel(a(), a(), b(), op == op::ROTL),
        op::FSHL | op::FSHR => funnel(a(), b(), c(), op == op::FSHL),
        op::SMIN => sa().min(sb()),
        op::SMAX => sa().max(sb()),
        op::UMIN => a().min(b()),
        op::UMAX => a().max(b()),
        op::ABS => sa().max(-sa()),
        op::UADDSAT => clamp(a() + b()),
        op::USUBSAT => clamp(a() - b()),
        op::USHLSAT => clamp(a() << amount()?),
        op::SADDSAT => clamp_signed(sa() + sb()),
        op::SSUBSAT => clamp_signed(sa() - sb()),
        op::SSHLSAT => clamp_signed(sa() << amount()?),
        op::UADDO => truth(!fits(a() + b())),
        op::UMULO => truth(!fits(a().times(b()))),
        op::SADDO => truth(!fits_signed(sa() + sb())),
        op::SSUBO => truth(!fits_signed(sa() - sb())),
        op::SMULO => truth(!fits_signed(sa().times(sb()))),
        op::CTLZ_ZERO_UNDEF | op::CTTZ_ZERO_UNDEF if a() == zero() => return Err(NoValue::Poison),
        op::CTLZ | op::CTLZ_ZERO_UNDEF => number(bits - a().length()),
        op::CTTZ | op::CTTZ_ZERO_UNDEF => number(((a() & -a()) - number(1)).wrap(bits).length()),
        op::CTPOP => groups(1).fold(zero(), N::add),
        op::BSWAP if bits.is_multiple_of(8) => reverse(8),
        op::BITREVERSE => reverse(1),
        op::SETEQ => truth(a() == b()),
        op::SETNE => truth(a() != b()),
        op::SETLT => truth(sa() < sb()),
        op::SETLE => truth(sa() <= sb()),
        op::SETGT => truth(sa() > sb()),
        op::SETGE => truth(sa() >= sb()),
        op::SETULT => truth(a() < b()),
        op::SETULE => truth(a() <= b()),
        op::SETUGT => truth(a() > b()),
        op::SETUGE => truth(a() >= b()),
        op::ZEXT => promise(Flags::NNEG, &|| sa() == a()).map(|()| a())?,
        // `anyext` may give any upper bits; those of the sign keep small constants small.
        op::SEXT | op::ANYEXT => sa(),
        op::TRUNC | op::FREEZE => a(),
        op::SEXT_INREG => a().signed(operation.inner),
        op::ASSERT_ZEXT => require(a().wrap(operation.inner) == a()).map(|()| a())?,
        op::ASSERT_SEXT => require(a().signed(operation.inner) == sa()).map(|()| a())?,
        _ => return Err(NoValue::Unspecified),
    })
}
