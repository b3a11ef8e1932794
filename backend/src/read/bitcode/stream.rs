//! The bitstream: nested blocks of records, each a code and a list of numbers.
//!
//! Past its end the stream reads as zeros, so that only whole records need checking. No record has more than
//! [`MAX_PARTS`] numbers beyond one for each of its bits.

use super::corrupt;
use crate::error::{Error, Result};

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const SET_BLOCK_ID: u32 = 1;
const MAX_PARTS: u64 = 64;
/// LLVM's blocks have ids below this.
const BLOCK_IDS: usize = 32;

#[derive(Clone, Copy)]
pub struct Bits<'s> {
    bytes: &'s [u8],
    position: usize,
}

impl<'s> Bits<'s> {
    pub fn new(bytes: &'s [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// At least 57 bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let at = self.position / 8;
        let word = self.bytes.get(at..at + 8).and_then(<[u8]>::as_array).copied().unwrap_or_else(|| self.last_word());
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    #[cold]
    fn last_word(&self) -> [u8; 8] {
        std::array::from_fn(|index| self.bytes.get(self.position / 8 + index).copied().unwrap_or(0))
    }

    /// Up to 32 bits.
    #[inline(always)]
    fn fixed(&mut self, width: u8) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += usize::from(width);
        value
    }

    /// Chunks of `width` bits, whose top bit says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u8) -> u64 {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        loop {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
            shift += width - 1;
            if chunk & more == 0 || shift >= 64 {
                return value;
            }
        }
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    Char6,
}

#[derive(Clone, Copy, Debug)]
enum Tail {
    None,
    Array(Part),
    Blob,
}

#[derive(Clone, Debug)]
struct Abbreviation {
    code: Part,
    parts: Vec<Part>,
    tail: Tail,
}

impl Part {
    #[inline(always)]
    fn read(self, bits: &mut Bits) -> u64 {
        const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            Self::Variable(width) => bits.variable(width),
            Self::Char6 => CHARACTERS[bits.fixed(6) as usize].into(),
        }
    }
}

impl Abbreviation {
    fn read(bits: &mut Bits) -> Option<Self> {
        let mut left = Some(bits.variable(5)).filter(|&count| count <= MAX_PARTS)?;
        let (mut parts, mut tail, mut is_array) = (Vec::new(), Tail::None, false);
        while left > 0 {
            left -= 1;
            let kind = if bits.fixed(1) == 1 { None } else { Some(bits.fixed(3)) };
            match kind {
                None => parts.push(Part::Literal(bits.variable(8))),
                Some(kind @ (1 | 2)) => parts.push(match bits.variable(5) {
                    0 => Part::Literal(0),
                    width @ 1..=32 if kind == 1 => Part::Fixed(width as u8),
                    width @ 2..=32 => Part::Variable(width as u8),
                    _ => return None,
                }),
                Some(3) if left == 1 => is_array = true,
                Some(4) => parts.push(Part::Char6),
                Some(5) if left == 0 && !is_array => tail = Tail::Blob,
                _ => return None,
            }
        }
        if is_array {
            tail = Tail::Array(parts.pop()?);
        }
        (!parts.is_empty()).then(|| Self { code: parts.remove(0), parts, tail })
    }
}

/// The abbreviations that all blocks with one id have.
#[derive(Debug, Default)]
pub struct BlockInfo([Vec<Abbreviation>; BLOCK_IDS]);

impl BlockInfo {
    pub fn read(source: &[u8], span: Span) -> Result<Self> {
        let (mut info, none) = (Self::default(), Self::default());
        let (mut block, mut record, mut owner) = (Block::open(source, &none, span), Record::default(), None);
        loop {
            let item = block.next(&mut record)?;
            if let Some(list) = owner.and_then(|id: u64| info.0.get_mut(id as usize)) {
                list.append(&mut block.own);
            }
            block.own.clear();
            match item {
                Item::End => return Ok(info),
                Item::Record(SET_BLOCK_ID) => owner = record.numbers.first().copied(),
                _ => {}
            }
        }
    }
}

/// Where a block's contents are, in bits.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub id: u32,
    width: u8,
    start: usize,
    end: usize,
}

impl Span {
    pub fn bytes(self) -> usize {
        (self.end - self.start) / 8
    }
}

#[derive(Default)]
pub struct Record {
    pub numbers: Vec<u64>,
    /// Where the blob is in the source, if the record has one.
    pub blob: std::ops::Range<usize>,
}

pub enum Item {
    End,
    /// A block within this one, which has been skipped.
    Block(Span),
    Record(u32),
}

pub struct Block<'a> {
    bits: Bits<'a>,
    width: u8,
    end: usize,
    inherited: &'a [Abbreviation],
    own: Vec<Abbreviation>,
}

impl<'a> Block<'a> {
    /// All that follows the magic number.
    pub fn outermost(source: &'a [u8]) -> Self {
        Self {
            bits: Bits { bytes: source, position: 32 },
            width: 2,
            end: source.len() * 8,
            inherited: &[],
            own: Vec::new(),
        }
    }

    pub fn open(source: &'a [u8], info: &'a BlockInfo, span: Span) -> Self {
        let (bits, inherited) = (Bits { bytes: source, position: span.start }, info.0.get(span.id as usize));
        Self {
            bits,
            width: span.width,
            end: span.end,
            inherited: inherited.map_or(&[], Vec::as_slice),
            own: Vec::new(),
        }
    }

    pub fn bits_left(&self) -> usize {
        self.end.saturating_sub(self.bits.position)
    }

    #[inline]
    pub fn next(&mut self, record: &mut Record) -> Result<Item> {
        let (mut bits, numbers) = (self.bits, &mut record.numbers);
        numbers.clear();
        let end = self.end;
        let length = |bits: &mut Bits, unit: u64| {
            let count = bits.variable(6);
            if count <= end.saturating_sub(bits.position) as u64 / unit { Ok(count as usize) } else { Err(overrun()) }
        };
        let code = loop {
            match bits.fixed(self.width) {
                END_BLOCK if bits.position.next_multiple_of(32) == end => return Ok(Item::End),
                END_BLOCK => return Err(corrupt("a block ends in the wrong place")),
                ENTER_BLOCK => {
                    self.bits = bits;
                    return self.skip_block().map(Item::Block);
                }
                DEFINE_ABBREVIATION => {
                    let abbreviation = Abbreviation::read(&mut bits).filter(|_| bits.position <= end);
                    self.own.push(abbreviation.ok_or_else(|| corrupt("an abbreviation is malformed"))?);
                }
                UNABBREVIATED => {
                    let (code, count) = (bits.variable(6), length(&mut bits, 6)?);
                    numbers.extend((0..count).map(|_| bits.variable(6)));
                    break code;
                }
                id => {
                    let index = id as usize - 4;
                    let found = self.inherited.get(index).or_else(|| self.own.get(index - self.inherited.len()));
                    let abbreviation = found.ok_or_else(|| corrupt("an abbreviation is not defined"))?;
                    let code = abbreviation.code.read(&mut bits);
                    numbers.extend(abbreviation.parts.iter().map(|part| part.read(&mut bits)));
                    match abbreviation.tail {
                        Tail::None => {}
                        Tail::Array(part) => {
                            let count = length(&mut bits, 1)?;
                            if matches!(part, Part::Literal(_)) && count > MAX_PARTS as usize {
                                return Err(overrun());
                            }
                            numbers.extend((0..count).map(|_| part.read(&mut bits)));
                        }
                        Tail::Blob => {
                            let count = length(&mut bits, 8)?;
                            bits.align();
                            record.blob = bits.position / 8..bits.position / 8 + count;
                            bits.position += count * 8;
                            bits.align();
                        }
                    }
                    break code;
                }
            }
        };
        self.bits = bits;
        if bits.position <= end { Ok(Item::Record(code.min(u32::MAX.into()) as u32)) } else { Err(overrun()) }
    }

    fn skip_block(&mut self) -> Result<Span> {
        let (id, width) = (self.bits.variable(8), self.bits.variable(4));
        self.bits.align();
        let words = self.bits.fixed(32);
        if self.bits.position > self.end || words > self.bits_left() as u64 / 32 {
            return Err(Error::new("a block of the bitcode has no end; is the file cut short?"));
        }
        if !(2..=32).contains(&width) {
            return Err(corrupt("a block is malformed"));
        }
        let start = self.bits.position;
        self.bits.position += words as usize * 32;
        Ok(Span { id: id.min(u32::MAX.into()) as u32, width: width as u8, start, end: self.bits.position })
    }

    /// Visits all records, and passes over blocks.
    pub fn each_record(mut self, mut visit: impl FnMut(u32, &Record) -> Result<()>) -> Result<()> {
        let mut record = Record::default();
        loop {
            record.blob = 0..0;
            match self.next(&mut record)? {
                Item::End => return Ok(()),
                Item::Block(_) => {}
                Item::Record(code) => visit(code, &record)?,
            }
        }
    }
}

#[cold]
fn overrun() -> Error {
    corrupt("a record is longer than its block")
}

/// The numbers of a record that are still to be read.
#[derive(Clone, Copy)]
pub struct Fields<'r>(pub &'r [u64]);

impl<'r> Fields<'r> {
    #[inline]
    pub fn next(&mut self) -> Result<u64> {
        self.0.split_off_first().copied().ok_or_else(too_short)
    }

    /// A field that older versions, or plainer records, leave out.
    #[inline]
    pub fn or_zero(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    #[inline]
    pub fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        usize::try_from(count).ok().and_then(|count| self.0.split_off(..count)).ok_or_else(too_short)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u64; N]> {
        self.take(N as u64)?.as_array().copied().ok_or_else(too_short)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Passes over the two ends of a range of integers.
    pub fn skip_range(&mut self, bits: u64) -> Result<()> {
        let words = if bits > 64 { self.next().map(|counts| (counts >> 32) + u64::from(counts as u32))? } else { 2 };
        self.take(words).map(drop)
    }
}

#[cold]
fn too_short() -> Error {
    corrupt("a record is too short")
}

/// The entry with this number.
#[inline]
pub fn lookup<'t, T>(table: &'t [T], number: u64, what: &str) -> Result<&'t T> {
    usize::try_from(number).ok().and_then(|index| table.get(index)).ok_or_else(|| missing(what))
}

#[cold]
pub fn missing(what: &str) -> Error {
    corrupt(&format!("there is no such {what}"))
}

/// A number whose lowest bit is its sign.
#[inline]
pub fn signed(number: u64) -> u64 {
    match number {
        1 => 1 << 63,
        _ if number & 1 == 1 => (number >> 1).wrapping_neg(),
        _ => number >> 1,
    }
}

pub fn text(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().map(|&number| number as u8).collect()
}
