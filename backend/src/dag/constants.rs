//! Leaves: constants, symbols and stack objects. Equal leaves are one node.

use super::{Access, Dag, Lanes, Node, Op, Ty, Value, op};
use crate::evaluate::{Datum, Number};
use crate::ir::{Align, sign_extend};
use crate::mir::{StackKind, Symbol};
use crate::target::GotScope;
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
    fn floating(&mut self, node: Node) -> Value {
        let (nodes, hash) = (&mut self.nodes, Self::hash_of(&node));
        if let Some(&known) = self.leaves.find(hash, |known| nodes[known.index()].identity() == node.identity()) {
            return known;
        }
        let value = Value(nodes.len() as u32);
        nodes.push(Node { source: self.source, ..node });
        self.leaves.insert_unique(hash, value, |known| Self::hash_of(&nodes[known.index()]));
        value
    }

    fn leaf(&mut self, op: Op, ty: Ty, inner: u16, data: [u32; 3]) -> Value {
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

    /// `is_local` says that the symbol is within the linked module.
    pub fn symbol(&mut self, symbol: Symbol, is_local: bool) -> Value {
        self.sized_symbol(symbol, 0, is_local)
    }

    /// The same for a global that is known to have so many bytes.
    pub fn sized_symbol(&mut self, symbol: Symbol, bytes: u32, is_local: bool) -> Value {
        let (kind, index, block) = match symbol {
            Symbol::Global(index) => (0, index, bytes),
            Symbol::Constant(index) => (1, index, 0),
            Symbol::JumpTable(index) => (2, index, 0),
            Symbol::BlockAddress { function, block } => (3, function, block),
            Symbol::Place(_) => unreachable!("only the assembler makes these"),
            Symbol::External(name) => {
                let known = self.externals.iter().position(|&known| known == name);
                self.externals.extend(known.is_none().then_some(name));
                (4, known.unwrap_or(self.externals.len() - 1) as u32, 0)
            }
        };
        let is_local = is_local && self.description.target.object.got_scope != GotScope::Everything
            || !self.legality.has(op::GOT_SYMBOL, self.pointer_type());
        self.leaf(if is_local { op::SYMBOL } else { op::GOT_SYMBOL }, self.pointer_type(), kind, [index, 0, block])
    }

    /// What a `symbol` or `got_symbol` names, and the offset from it.
    pub fn symbol_of(&self, value: Value) -> (Symbol, i64) {
        let [Value(index), Value(addend), Value(block)] = self[value].words;
        let symbol = match self[value].inner {
            0 => Symbol::Global(index),
            1 => Symbol::Constant(index),
            2 => Symbol::JumpTable(index),
            3 => Symbol::BlockAddress { function: index, block },
            _ => Symbol::External(self.externals[index as usize]),
        };
        (symbol, (addend as i32).into())
    }

    /// Whether a symbol with its offset is at a multiple of `bytes`, whatever an access claims. One that is never
    /// executed may claim too much, and the linker would then refuse its relocation.
    pub fn is_aligned_symbol(&self, value: Value, bytes: u64) -> bool {
        let (symbol, offset) = self.symbol_of(value);
        let is_ours = matches!(symbol, Symbol::Constant(_) | Symbol::JumpTable(_));
        self.alignment(value) >= bytes || is_ours && (offset as u64).is_multiple_of(bytes)
    }

    /// A leaf with no data, or one of the kinds of thread-local symbol.
    pub fn special_address(&mut self, op: Op, global: u32) -> Value {
        self.leaf(op, self.pointer_type(), 0, [global, 0, 0])
    }

    /// Whether a symbol can be called as it is: it names code, or a library routine.
    pub fn names_function(&self, value: Value) -> bool {
        self.names_code(value) || matches!(self.symbol_of(value).0, Symbol::External(_))
    }

    pub fn names_code(&self, symbol: Value) -> bool {
        self[symbol].flags.has(super::Flags::CODE) || matches!(self.symbol_of(symbol).0, Symbol::BlockAddress { .. })
    }

    /// A `symbol` plus `offset`, if the sum is small enough that it stays within reach of any code model.
    pub fn offset_symbol(&mut self, value: Value, offset: i64) -> Option<Value> {
        let Node { ty, inner, flags, align, words: [index, _, bytes], .. } = self[value];
        let ((symbol, addend), object) = (self.symbol_of(value), &self.description.target.object);
        // There the linker's table has an entry for each page of a section, and for none around it.
        let is_confined = object.got_scope == GotScope::Globals && matches!(symbol, Symbol::Global(_));
        let addend = addend
            .checked_add(offset)
            .filter(|sum| sum.unsigned_abs() < 1 << 20 && !self.names_code(value))
            .filter(|sum| !is_confined || (0..=i64::from(bytes.0)).contains(sum))
            .filter(|sum| sum.trailing_zeros() >= object.symbol_shift)?;
        let moved = self.leaf(op::SYMBOL, ty, inner, [index.0, addend as u32, bytes.0]);
        self[moved].flags = flags;
        self[moved].align = self[moved].align.max(align.at_offset(offset as u64));
        Some(moved)
    }

    pub fn stack_object(&mut self, kind: StackKind, bytes: u64, align: Align) -> Value {
        let object = self.function.frame.add(kind, bytes, align.bytes().min(1 << 31) as u32);
        self.frame_index(object)
    }

    /// Sixteen bytes that any one instruction may use while it runs.
    pub fn scratch_slot(&mut self) -> Value {
        let frame = &mut self.function.frame;
        let object = *self.scratch.get_or_insert_with(|| frame.add(StackKind::Local, 16, 8));
        self.frame_index(object)
    }

    pub(super) fn frame_index(&mut self, object: u32) -> Value {
        self.leaf(op::FRAMEINDEX, self.pointer_type(), 0, [object, 0, 0])
    }

    pub fn stack_object_of(&self, value: Value) -> u32 {
        self[value].words[0].0
    }

    /// The size of the area for outgoing arguments, which is not known until the last call is made.
    pub fn outgoing_bytes(&mut self) -> Value {
        self.leaf(op::OUTGOING_BYTES, self.pointer_type(), 0, [0; 3])
    }

    /// What rounds an address down for that area, if it needs more alignment than the stack has.
    pub fn outgoing_mask(&mut self) -> Value {
        self.leaf(op::OUTGOING_BYTES, self.pointer_type(), 1, [0; 3])
    }

    pub fn settle_outgoing_bytes(&mut self) {
        let area = self.outgoing.map(|object| &self.function.frame.objects[object as usize]);
        let usual = self.description.target.frame.stack_alignment;
        let bytes = area.map_or(0, |area| area.bytes.next_multiple_of(usual.into())) as i64;
        let mask = area.filter(|area| area.alignment > usual).map_or(-1, |area| -i64::from(area.alignment));
        for (leaf, number) in [(self.outgoing_bytes(), bytes), (self.outgoing_mask(), mask)] {
            let constant = self.constant(self.pointer_type(), number);
            self[leaf] = self[constant];
        }
    }
}
