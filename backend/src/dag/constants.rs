//! Constants. They are leaves, and equal leaves are one node.

use super::{Access, Dag, Lanes, Node, Op, Ty, Value, op};
use crate::evaluate::{Datum, Number};
use crate::ir::{Align, sign_extend};
use crate::mir::Symbol;
use foldhash::fast::FixedState;
use smallvec::{SmallVec, smallvec};
use std::hash::BuildHasher;

/// The low `bits` of a constant.
#[inline]
pub fn unsigned(constant: i64, bits: u32) -> u64 {
    constant as u64 & u64::MAX.unbounded_shr(64u32.saturating_sub(bits))
}

/// The bits of a constant, the least significant first. Lanes are packed from the first.
pub(super) type Words = SmallVec<[u64; 4]>;

fn zeros(ty: Ty) -> Words {
    smallvec![0; ty.total_bits().div_ceil(64) as usize]
}

/// Ors `count` bits of `from` into `to`.
fn copy_bits(to: &mut [u64], to_offset: u32, from: &[u64], from_offset: u32, count: u32) {
    let word = |index: u32| from.get(index as usize).copied().unwrap_or(0);
    for done in (0..count).step_by(64) {
        let (source, place) = (from_offset + done, to_offset + done);
        let chunk = word(source / 64) >> (source % 64) | word(source / 64 + 1).unbounded_shl(64 - source % 64);
        let chunk = unsigned(chunk as i64, count - done);
        to[place as usize / 64] |= chunk << (place % 64);
        if let Some(next) = to.get_mut(place as usize / 64 + 1) {
            *next |= chunk.unbounded_shr(64 - place % 64);
        }
    }
}

impl Dag {
    pub(crate) fn hash_of(node: &Node) -> u64 {
        let [a, b, c] = node.words.map(|word| u64::from(word.0));
        let head = u64::from(node.op.0) << 48 | u64::from(node.inner) << 32 | c;
        FixedState::default().hash_one((head ^ (node.ty.slot() as u64) << 58, a | b << 32))
    }

    /// The floating node that is equal to `node`.
    pub(super) fn floating(&mut self, node: Node) -> Value {
        let (nodes, hash) = (&mut self.nodes, Self::hash_of(&node));
        if let Some(&known) = self.leaves.find(hash, |known| nodes[known.index()].identity() == node.identity()) {
            return known;
        }
        let value = Value(nodes.len() as u32);
        nodes.push(Node { source: self.source, ..node });
        self.leaves.insert_unique(hash, value, |known| Self::hash_of(&nodes[known.index()]));
        value
    }

    pub(super) fn leaf(&mut self, op: Op, ty: Ty, inner: u16, data: [u32; 3]) -> Value {
        self.floating(Node { words: data.map(Value), inner, ..Node::new(op, ty, &[]) })
    }

    pub fn undef(&mut self, ty: Ty) -> Value {
        self.leaf(op::UNDEF, ty, 0, [0; 3])
    }

    /// The destination of a conditional branch.
    pub fn taken_edge(&mut self) -> Value {
        self.leaf(op::BB, Ty::VOID, 0, [0; 3])
    }

    /// The bits of `value`, sign-extended or truncated to the type, in every lane.
    #[inline]
    pub fn constant(&mut self, ty: Ty, value: i64) -> Value {
        if ty.is_vector() || ty.bits() > 64 {
            return self.constant_from(ty, |word| (if word == 0 { value } else { value >> 63 }) as u64);
        }
        let (op, value) = (if ty.is_integer() { op::IMM } else { op::FPIMM }, sign_extend(value as u64, ty.bits()));
        self.leaf(op, ty, 0, [value as u32, (value >> 32) as u32, 0])
    }

    /// The constant with these words in every lane.
    pub fn constant_from(&mut self, ty: Ty, word: impl Fn(u32) -> u64) -> Value {
        let lane: Words = (0..ty.bits().div_ceil(64)).map(word).collect();
        let mut words = zeros(ty);
        for index in 0..ty.lanes() {
            copy_bits(&mut words, index * ty.bits(), &lane, 0, ty.bits());
        }
        self.packed_constant(ty, &words)
    }

    /// These bits, extended with zeros or truncated, in every lane.
    pub fn wide_constant(&mut self, ty: Ty, bits: u128) -> Value {
        self.constant_from(ty, |word| bits.unbounded_shr(word * 64) as u64)
    }

    /// The constant with its low `count` bits set.
    pub fn low_mask(&mut self, ty: Ty, count: u32) -> Value {
        if count < 64 {
            return self.constant(ty, unsigned(-1, count) as i64);
        }
        self.constant_from(ty, |word| unsigned(-1, count.saturating_sub(word * 64)))
    }

    pub fn single_bit(&mut self, ty: Ty, bit: u32) -> Value {
        self.constant_from(ty, |word| u64::from(word == bit / 64) << (bit % 64))
    }

    fn packed_constant(&mut self, ty: Ty, words: &[u64]) -> Value {
        if !ty.is_vector() && ty.bits() <= 64 {
            return self.constant(ty, words[0] as i64);
        }
        self.leaf_of_words(op::WIDE_IMM, ty, words)
    }

    fn leaf_of_words(&mut self, op: Op, ty: Ty, words: &[u64]) -> Value {
        // One copy of a recent constant is enough to let most equal ones be one node.
        let recent = self.wide_words.len().saturating_sub(64);
        let known = self.wide_words[recent..].windows(words.len()).position(|window| window == words);
        let start = known.map_or(self.wide_words.len(), |position| recent + position);
        if known.is_none() {
            self.wide_words.extend_from_slice(words);
        }
        self.leaf(op, ty, 0, [start as u32, words.len() as u32, 0])
    }

    pub(super) fn lane_list(&mut self, lanes: &[Option<u32>]) -> Value {
        let words: Words = lanes.iter().map(|lane| lane.map_or(u64::MAX, u64::from)).collect();
        self.leaf_of_words(op::LANE_LIST, Ty::VOID, &words)
    }

    pub fn listed_lanes(&self, list: Value) -> Lanes {
        let [start, length, _] = self[list].words;
        self.wide_words[start.index()..][..length.index()].iter().map(|&lane| u32::try_from(lane).ok()).collect()
    }

    pub fn shuffle_lanes(&self, shuffle: Value) -> Lanes {
        self.listed_lanes(self.operand(shuffle, 2))
    }

    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.op(value), op::IMM | op::FPIMM | op::WIDE_IMM)
    }

    /// The sign-extended bits of an `imm` or `fpimm`.
    #[inline]
    pub fn constant_bits(&self, value: Value) -> i64 {
        let [low, high, _] = self[value].words;
        (u64::from(high.0) << 32 | u64::from(low.0)) as i64
    }

    #[inline]
    pub fn constant_value(&self, value: Value) -> Option<i64> {
        (self.op(value) == op::IMM).then(|| self.constant_bits(value))
    }

    pub(super) fn words(&self, constant: Value) -> Words {
        let Node { op, ty, words: [start, length, _], .. } = self[constant];
        match op {
            op::WIDE_IMM => self.wide_words[start.index()..][..length.index()].into(),
            _ => smallvec![unsigned(self.constant_bits(constant), ty.bits())],
        }
    }

    /// The number in every lane of a constant of any type, if there is one and it fits.
    pub fn splat_value(&self, value: Value) -> Option<i64> {
        if self.op(value) != op::WIDE_IMM {
            return self.is_constant(value).then(|| self.constant_bits(value));
        }
        let (ty, words) = (self.ty(value), self.words(value));
        let number = sign_extend(words[0], ty.bits());
        let agrees = |lane: u32, done: u32| {
            let (mut chunk, count) = ([0], (ty.bits() - done).min(64));
            copy_bits(&mut chunk, 0, &words, lane * ty.bits() + done, count);
            chunk[0] == unsigned(if done == 0 { number } else { number >> 63 }, count)
        };
        (0..ty.lanes()).all(|lane| (0..ty.bits()).step_by(64).all(|done| agrees(lane, done))).then_some(number)
    }

    /// The bits of a constant or `undef` from `offset` on. Those past its end are zero.
    pub fn constant_part(&mut self, constant: Value, offset: u32, ty: Ty) -> Value {
        if self.op(constant) == op::UNDEF {
            return self.undef(ty);
        }
        let mut part = zeros(ty);
        copy_bits(&mut part, 0, &self.words(constant), offset, ty.total_bits());
        self.packed_constant(ty, &part)
    }

    pub fn datum_of<N: Number>(&self, constant: Value) -> Datum<N> {
        let (ty, words) = (self.ty(constant), self.words(constant));
        let lane = |index: u32| {
            let mut lane = zeros(ty.element());
            copy_bits(&mut lane, 0, &words, index * ty.bits(), ty.bits());
            Some(lane.iter().rev().fold(N::from(0), |above, &word| above << 64 | N::from(word)))
        };
        (0..ty.lanes()).map(lane).collect()
    }

    /// Lanes without a value become zero.
    pub fn constant_of<N: Number>(&mut self, ty: Ty, datum: &Datum<N>) -> Value {
        let mut words = zeros(ty);
        for (lane, index) in datum.iter().zip(0..).filter_map(|(lane, index)| Some((lane.as_ref()?, index))) {
            let word = |word: u32| (lane.clone() >> (word * 64)).low_bits() as u64;
            let lane: Words = (0..ty.bits().div_ceil(64)).map(word).collect();
            copy_bits(&mut words, index * ty.bits(), &lane, 0, ty.bits());
        }
        self.packed_constant(ty, &words)
    }

    /// The vector of these lanes, if none is computed.
    pub fn constant_vector(&mut self, ty: Ty, lanes: &[Value]) -> Option<Value> {
        let mut words = zeros(ty);
        for (&lane, index) in lanes.iter().zip(0..).filter(|&(&lane, _)| self.op(lane) != op::UNDEF) {
            self.is_constant(lane)
                .then(|| copy_bits(&mut words, index * ty.bits(), &self.words(lane), 0, ty.bits()))?;
        }
        Some(self.packed_constant(ty, &words))
    }

    /// A floating load of the constant from read-only data.
    pub fn load_constant(&mut self, constant: Value) -> Value {
        let ty = self.ty(constant);
        let mut bytes: SmallVec<[u8; 16]> = self.words(constant).iter().flat_map(|word| word.to_le_bytes()).collect();
        bytes.resize(ty.bytes().next_power_of_two() as usize, 0);
        if self.is_big_endian() {
            bytes.chunks_mut(ty.element().bytes() as usize).for_each(<[u8]>::reverse);
        }
        let access = Access::aligned(Align::covering(bytes.len() as u64));
        self.function.constants.push(bytes);
        let address = self.symbol(Symbol::Constant(self.function.constants.len() as u32 - 1), true);
        self.floating(Node::new(op::LOAD, ty, &[address]).with_access(access))
    }
}
