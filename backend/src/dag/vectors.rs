//! Making the nodes that move lanes.

use super::{Dag, Node, Op, Ty, Value, op};
use crate::target::PhysReg;
use smallvec::SmallVec;

/// For each lane of a shuffle, the lane of its two sources that it takes, if it is defined.
pub type Lanes = SmallVec<[Option<u32>; 16]>;

impl Dag {
    pub fn lane_number(&mut self, lane: u32) -> Value {
        self.constant(self.pointer_type(), lane.into())
    }

    pub fn extract_lane(&mut self, vector: Value, lane: u32) -> Value {
        let index = self.lane_number(lane);
        self.node(op::EXTRACTELT, self.ty(vector).element(), &[vector, index])
    }

    pub fn extract_lanes(&mut self, vector: Value) -> Vec<Value> {
        (0..self.ty(vector).lanes()).map(|lane| self.extract_lane(vector, lane)).collect()
    }

    pub fn insert_lane(&mut self, vector: Value, element: Value, lane: u32) -> Value {
        let index = self.lane_number(lane);
        self.node(op::INSERTELT, self.ty(vector), &[vector, element, index])
    }

    pub fn build_vector(&mut self, ty: Ty, lanes: &[Value]) -> Value {
        let mut defined = lanes.iter().copied().filter(|&lane| self.op(lane) != op::UNDEF);
        let Some(first) = defined.next() else { return self.undef(ty) };
        let is_splat = defined.all(|lane| lane == first);
        if self.ty(first) == ty.element()
            && let Some(constant) = self.constant_vector(ty, lanes)
        {
            constant
        } else if is_splat && lanes[1..].iter().all(|&lane| self.op(lane) == op::UNDEF) {
            self.node(op::SCALAR_TO_VECTOR, ty, &[first])
        } else if is_splat {
            self.node(op::SPLAT, ty, &[first])
        } else {
            self.push_with_list(Node::new(op::BUILD_VECTOR, ty, &[]), lanes.iter().map(|&lane| (lane, PhysReg::NONE)))
        }
    }

    /// The vector of integers whose lanes are these numbers.
    pub fn number_vector(&mut self, ty: Ty, number: impl Fn(u32) -> i64) -> Value {
        let lanes: Vec<_> = (0..ty.lanes()).map(|lane| self.constant(ty.element(), number(lane))).collect();
        self.build_vector(ty, &lanes)
    }

    /// The first lane that is defined comes from the first operand, and an operand that is not used is `undef`.
    pub fn shuffle(&mut self, mut sources: [Value; 2], lanes: impl IntoIterator<Item = Option<u32>>) -> Value {
        let (from, count) = (self.ty(sources[0]), self.ty(sources[0]).lanes());
        let source_of = |lane: u32| sources[(lane / count) as usize];
        let tidy = |lane: u32| if sources[0] == sources[1] { lane % count } else { lane };
        let defined = |lane: Option<u32>| lane.filter(|&lane| self.op(source_of(lane)) != op::UNDEF).map(tidy);
        let mut lanes: Lanes = lanes.into_iter().map(defined).collect();
        let ty = from.with_lanes(lanes.len() as u32);
        let Some(&first) = lanes.iter().flatten().next() else { return self.undef(ty) };
        if first >= count {
            sources.reverse();
            lanes.iter_mut().flatten().for_each(|lane| *lane = (*lane + count) % (2 * count));
        }
        if lanes.iter().flatten().all(|&lane| lane < count) {
            sources[1] = self.undef(from);
        }
        if ty == from && lanes.iter().zip(0..).all(|(lane, own)| lane.is_none_or(|lane| lane == own)) {
            return sources[0];
        }
        if sources.iter().all(|&source| matches!(self.op(source), op::WIDE_IMM | op::UNDEF)) {
            let elements = self.pick_lanes(sources, &lanes);
            return self.build_vector(ty, &elements);
        }
        let list = self.lane_list(&lanes);
        self.push(Node::new(op::SHUFFLE, ty, &[sources[0], sources[1], list]))
    }

    /// The scalars that a shuffle is made of.
    pub fn pick_lanes(&mut self, sources: [Value; 2], lanes: &[Option<u32>]) -> Vec<Value> {
        let from = self.ty(sources[0]);
        let pick = |lane: &Option<u32>| match *lane {
            Some(lane) => self.extract_lane(sources[(lane / from.lanes()) as usize], lane % from.lanes()),
            None => self.undef(from.element()),
        };
        lanes.iter().map(pick).collect()
    }

    /// `count` lanes of a vector, the lane `at` being `source(at)`. Those that the vector lacks are undefined.
    pub fn permute(&mut self, vector: Value, count: u32, source: impl Fn(u32) -> u32) -> Value {
        let known = self.ty(vector).lanes();
        self.shuffle([vector; 2], (0..count).map(|at| Some(source(at)).filter(|&lane| lane < known)))
    }

    /// The first `count` lanes of some vectors of one type, end to end.
    pub fn join_vectors(&mut self, vectors: &[Value], count: u32) -> Value {
        let each = self.ty(vectors[0]).lanes();
        if count <= each {
            return self.permute(vectors[0], count, |lane| lane);
        }
        let (first, rest) = vectors.split_at(count.div_ceil(each).div_ceil(2) as usize);
        let middle = first.len() as u32 * each;
        let (low, high) = (self.join_vectors(first, middle), self.join_vectors(rest, count - middle));
        let high = self.permute(high, middle, |lane| lane);
        self.shuffle([low, high], (0..count).map(Some))
    }

    /// Whether the lane `at` of a shuffle is `source(at)`, wherever it is defined.
    pub fn moves_lanes(&self, shuffle: Value, source: impl Fn(u32) -> u32) -> bool {
        self.shuffle_lanes(shuffle).iter().zip(0..).all(|(lane, at)| lane.is_none_or(|lane| lane == source(at)))
    }

    /// `which` is `low_half` or `high_half`.
    pub fn half(&mut self, which: Op, vector: Value) -> Value {
        let (vector, is_high) = (self.resolve(vector), which == op::HIGH_HALF);
        let ty = self.ty(vector).with_lanes(self.ty(vector).lanes() / 2);
        match self.op(vector) {
            op::CONCAT => self.resolve(self.operand(vector, is_high.into())),
            op::WIDE_IMM | op::UNDEF => self.constant_part(vector, u32::from(is_high) * ty.total_bits(), ty),
            _ => self.node(which, ty, &[vector]),
        }
    }

    pub fn concat(&mut self, low: Value, high: Value) -> Value {
        let ty = self.ty(low).with_lanes(2 * self.ty(low).lanes());
        if [low, high].iter().all(|&half| matches!(self.op(half), op::WIDE_IMM | op::UNDEF)) {
            return self.shuffle([low, high], (0..ty.lanes()).map(Some));
        }
        self.node(op::CONCAT, ty, &[low, high])
    }
}
