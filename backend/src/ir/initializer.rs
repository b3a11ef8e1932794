//! The contents of a global variable, flattened to bytes in the target's order, zeros and relocations.

use super::{
    BinaryOp, BlockAddressId, Body, CastOp, Constant, FloatKind, GlobalId, InstKind, Type, Types, Value, sign_extend,
};
use crate::error::{Error, Result};

/// Something whose address the assembler or the linker knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Symbol(GlobalId),
    Block(BlockAddressId),
}

/// `size` bytes that hold `target - minus + addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub size: u8,
    pub target: Address,
    pub minus: Option<Address>,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chunk<'a> {
    Bytes(&'a [u8]),
    Zeros(u64),
    Relocation(Relocation),
}

#[derive(Clone, Copy, Debug)]
enum Run {
    Bytes(usize),
    Zeros(u64),
    Relocation(Relocation),
}

/// Chunks that cover a variable exactly, padding included. Undefined bytes are zero.
#[derive(Clone, Debug, Default)]
pub struct Initializer {
    runs: Vec<Run>,
    bytes: Vec<u8>,
}

impl Initializer {
    pub fn chunks(&self) -> impl Iterator<Item = Chunk<'_>> {
        let mut rest = &self.bytes[..];
        self.runs.iter().map(move |run| match *run {
            Run::Bytes(len) => {
                let bytes;
                (bytes, rest) = rest.split_at(len);
                Chunk::Bytes(bytes)
            }
            Run::Zeros(len) => Chunk::Zeros(len),
            Run::Relocation(relocation) => Chunk::Relocation(relocation),
        })
    }

    pub fn relocations(&self) -> impl Iterator<Item = &Relocation> {
        self.runs.iter().filter_map(|run| if let Run::Relocation(relocation) = run { Some(relocation) } else { None })
    }

    pub fn is_zero(&self) -> bool {
        self.relocations().next().is_none() && self.bytes.iter().all(|&byte| byte == 0)
    }

    /// Whether this is a string of units of `unit_size` bytes whose only zero unit is its last.
    pub fn is_terminated_string(&self, unit_size: usize) -> bool {
        let is_zero = |unit: &[u8]| unit.iter().all(|&byte| byte == 0);
        match self.runs[..] {
            [Run::Zeros(len)] => len == unit_size as u64,
            [Run::Bytes(_)] => {
                self.bytes.chunks(unit_size).position(is_zero).map(|last| (last + 1) * unit_size)
                    == Some(self.bytes.len())
            }
            _ => false,
        }
    }
}

/// Builds an initialiser from constants at increasing offsets. What lies between them is zero.
#[derive(Default)]
pub(crate) struct InitializerWriter {
    data: Initializer,
    position: u64,
}

impl InitializerWriter {
    /// Up to this many zeros join the bytes before them, which is smaller than a run of their own.
    const SHORT_GAP: u64 = 32;

    pub(crate) fn finish(mut self, size: u64) -> Initializer {
        self.pad_to(size);
        self.data
    }

    fn pad_to(&mut self, offset: u64) {
        let gap = offset - std::mem::replace(&mut self.position, offset);
        match self.data.runs.last_mut() {
            _ if gap == 0 => {}
            Some(Run::Bytes(len)) if gap <= Self::SHORT_GAP => {
                *len += gap as usize;
                self.data.bytes.resize(self.data.bytes.len() + gap as usize, 0);
            }
            _ => self.data.runs.push(Run::Zeros(gap)),
        }
    }

    pub(crate) fn write_bytes(&mut self, offset: u64, bytes: &[u8]) {
        self.pad_to(offset);
        self.position += bytes.len() as u64;
        self.data.bytes.extend_from_slice(bytes);
        match self.data.runs.last_mut() {
            Some(Run::Bytes(len)) => *len += bytes.len(),
            _ if bytes.is_empty() => {}
            _ => self.data.runs.push(Run::Bytes(bytes.len())),
        }
    }

    /// Writes the low `size` bytes of a number, given least significant word first.
    fn write_words(&mut self, offset: u64, words: &[u64], size: u64, big_endian: bool) {
        let mut bytes = smallvec::SmallVec::<[u8; 16]>::new();
        words.iter().for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
        bytes.resize(size as usize, 0);
        if big_endian {
            bytes.reverse();
        }
        self.write_bytes(offset, &bytes);
    }

    /// Writes a scalar, a vector, or an aggregate that is all zero or undefined.
    pub(crate) fn write(&mut self, offset: u64, body: &Body, types: Types, value: Value) -> Result<()> {
        let ty = body.type_of(value);
        let (size, big_endian) = (types.store_size(ty), types.layout.big_endian);
        match body.constant(value).ok_or_else(not_static)? {
            Constant::Zero | Constant::Undef | Constant::Poison => {}
            Constant::Int(bits) | Constant::Float(bits) => self.write_words(offset, &[bits], size, big_endian),
            // A pair of doubles, the larger first in either byte order.
            Constant::Wide(words) if ty == Type::float(FloatKind::PpcFp128) => {
                self.write_words(offset, &body[words][..1], 8, big_endian);
                self.write_words(offset + 8, &body[words][1..], 8, big_endian);
            }
            Constant::Wide(words) => self.write_words(offset, &body[words], size, big_endian),
            Constant::Splat(lane) => self.write_lanes(offset, body, types, ty, |_| lane)?,
            Constant::Elements(lanes) => self.write_lanes(offset, body, types, ty, |index| body[lanes][index])?,
            Constant::Expr(id) if let InstKind::Cast { op: CastOp::Bitcast, value } = body[id] => {
                self.write(offset, body, types, value)?;
            }
            _ => match Sum::of(body, types, value).ok_or_else(not_static)? {
                Sum { plus: None, minus: None, number } => self.write_words(offset, &[number], size, big_endian),
                Sum { plus: Some(target), minus, number } if types.layout.bits(ty) as u64 == size * 8 => {
                    let addend = sign_extend(number, size as u32 * 8);
                    self.pad_to(offset);
                    self.position += size;
                    self.data.runs.push(Run::Relocation(Relocation { size: size as u8, target, minus, addend }));
                }
                _ => return Err(not_static()),
            },
        }
        Ok(())
    }

    /// Lanes have no padding between them, even if they are not whole bytes.
    fn write_lanes(
        &mut self,
        offset: u64,
        body: &Body,
        types: Types,
        ty: Type,
        lane: impl Fn(usize) -> Value,
    ) -> Result<()> {
        let lanes = ty.lanes().ok_or_else(not_static)? as usize;
        let (width, big_endian) = (types.layout.bits(ty.scalar()) as usize, types.layout.big_endian);
        if width.is_multiple_of(8) {
            return (0..lanes)
                .try_for_each(|index| self.write(offset + (index * width / 8) as u64, body, types, lane(index)));
        }
        let mut packed = vec![0u64; (lanes * width).div_ceil(64)];
        for index in 0..lanes {
            let words = match body.constant(lane(index)) {
                Some(Constant::Int(bits)) => &[bits][..],
                Some(Constant::Wide(words)) => &body[words],
                Some(Constant::Undef | Constant::Poison) => continue,
                _ => return Err(not_static()),
            };
            let start = width * if big_endian { lanes - 1 - index } else { index };
            for bit in 0..width {
                packed[(start + bit) / 64] |= (words[bit / 64] >> (bit % 64) & 1) << ((start + bit) % 64);
            }
        }
        self.write_words(offset, &packed, types.store_size(ty), big_endian);
        Ok(())
    }
}

fn not_static() -> Error {
    Error::new("this initialiser is not supported: it is not a number, an address or a difference of two addresses")
}

/// A scalar constant of up to 64 bits, as `plus - minus + number`.
#[derive(Clone, Copy, Default)]
struct Sum {
    plus: Option<Address>,
    minus: Option<Address>,
    /// Zero-extended from the width of the constant.
    number: u64,
}

impl Sum {
    fn of(body: &Body, types: Types, value: Value) -> Option<Self> {
        Self::low_bits(body, types, value, 64)
    }

    /// Only the low `needed` bits of an address must be right.
    fn low_bits(body: &Body, types: Types, value: Value, needed: u64) -> Option<Self> {
        let ty = body.type_of(value);
        let bits = Some(types.layout.bits(ty)).filter(|&bits| bits <= 64 && ty.is_scalar())?;
        let of = |operand| Self::low_bits(body, types, operand, needed.min(bits.into()));
        let address = |address, addend: i64| Self { plus: Some(address), minus: None, number: addend as u64 };
        let mut sum = match body.constant(value)? {
            Constant::Int(number) => Self::number(number),
            Constant::Zero | Constant::Undef | Constant::Poison => Self::default(),
            Constant::Global { symbol, addend } => address(Address::Symbol(symbol), addend),
            Constant::BlockAddress(block) => address(Address::Block(block), 0),
            Constant::Expr(id) => match body[id] {
                InstKind::Binary { op: BinaryOp::Add, lhs, rhs } => of(lhs)?.add(of(rhs)?)?,
                InstKind::Binary { op: BinaryOp::Sub, lhs, rhs } => of(lhs)?.add(of(rhs)?.negated())?,
                InstKind::Binary { op: BinaryOp::Xor, lhs, rhs } => Self::number(of(lhs)?.known()? ^ of(rhs)?.known()?),
                InstKind::Cast {
                    op:
                        CastOp::Trunc
                        | CastOp::PtrToInt
                        | CastOp::PtrToAddr
                        | CastOp::IntToPtr
                        | CastOp::Bitcast
                        | CastOp::AddrSpaceCast,
                    value,
                } => {
                    // No relocation zero-extends.
                    let widens = needed.min(bits.into()) > types.layout.bits(body.type_of(value)).into();
                    Some(of(value)?).filter(|sum| !widens || sum.known().is_some())?
                }
                InstKind::Gep { base, offset, indices } => {
                    body[indices].iter().try_fold(of(base)?.add(Self::number(offset as u64))?, |sum, term| {
                        let (index, index_bits) = (of(term.index)?, types.layout.bits(body.type_of(term.index)));
                        sum.add(match index.known() {
                            Some(known) => {
                                Self::number((sign_extend(known, index_bits) as u64).wrapping_mul(term.scale))
                            }
                            None => Some(index).filter(|_| term.scale == 1 && index_bits >= bits)?,
                        })
                    })?
                }
                _ => return None,
            },
            _ => return None,
        };
        sum.number &= u64::MAX >> (64 - bits);
        Some(sum)
    }

    fn number(number: u64) -> Self {
        Self { number, ..Self::default() }
    }

    fn known(self) -> Option<u64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.number)
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, number: self.number.wrapping_neg() }
    }

    fn add(mut self, mut other: Self) -> Option<Self> {
        if self.plus == other.minus {
            (self.plus, other.minus) = (None, None);
        }
        if self.minus == other.plus {
            (self.minus, other.plus) = (None, None);
        }
        let at_most_one = |a: Option<Address>, b: Option<Address>| (a.is_none() || b.is_none()).then_some(a.or(b));
        Some(Self {
            plus: at_most_one(self.plus, other.plus)?,
            minus: at_most_one(self.minus, other.minus)?,
            number: self.number.wrapping_add(other.number),
        })
    }
}
