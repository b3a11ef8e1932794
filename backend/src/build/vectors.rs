//! The instructions and intrinsics that move or combine the lanes of vectors.

use super::intrinsics::{Intrinsic, Use, one};
use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Access, Action, Dag, Lanes, Op, Parts, Ty, Value, op};
use crate::ir::{self, Align};
use crate::mir::StackKind;

/// Inserting into a longer vector makes a node of its own, so that a chain of insertions costs linear time.
const MOST_LISTED_LANES: u32 = 64;

/// Whether its lanes are at hand as scalars.
fn is_listed(dag: &Dag, vector: Value) -> bool {
    matches!(dag.op(vector), op::UNDEF | op::WIDE_IMM | op::BUILD_VECTOR | op::SPLAT | op::SCALAR_TO_VECTOR)
}

impl Lowering<'_> {
    pub(super) fn extract_element(&mut self, vector: ir::Value, index: ir::Value) -> Result<Value> {
        let vector = self.value(vector)?;
        let ty = self.dag.ty(vector);
        Ok(match self.body.as_u64(index) {
            Some(lane) if lane < ty.lanes().into() => self.dag.extract_lane(vector, lane as u32),
            Some(_) => self.dag.undef(ty.element()),
            None => self.value(index).map(|index| Spilled::new(self.dag, vector).get(self.dag, index))?,
        })
    }

    pub(super) fn insert_element(&mut self, vector: ir::Value, element: ir::Value, index: ir::Value) -> Result<Value> {
        let (vector, element) = (self.value(vector)?, self.value(element)?);
        let ty = self.dag.ty(vector);
        let Some(lane) = self.body.as_u64(index) else {
            let index = self.value(index)?;
            let spilled = Spilled::new(self.dag, vector);
            spilled.set(self.dag, index, element);
            return Ok(spilled.reload(self.dag));
        };
        let dag = &mut *self.dag;
        if lane >= ty.lanes().into() {
            return Ok(vector);
        }
        let is_scalars = is_listed(dag, vector) && dag.op(vector) != op::SPLAT;
        if !is_scalars || ty.lanes() > MOST_LISTED_LANES && lane != 0 {
            return Ok(dag.insert_lane(vector, element, lane as u32));
        }
        let mut lanes = dag.extract_lanes(vector);
        if dag.op(vector) == op::SCALAR_TO_VECTOR {
            lanes[1..].fill(dag.undef(ty.element()));
        }
        lanes[lane as usize] = element;
        Ok(dag.build_vector(ty, &lanes))
    }

    pub(super) fn shuffle(&mut self, ty: Ty, sources: [ir::Value; 2], mask: &[i32]) -> Result<Value> {
        let sources = [self.value(sources[0])?, self.value(sources[1])?];
        let lanes: Lanes = mask.iter().map(|&lane| u32::try_from(lane).ok()).collect();
        if !sources.iter().all(|&source| is_listed(self.dag, source)) {
            return Ok(self.dag.shuffle(sources, lanes));
        }
        let elements = self.dag.pick_lanes(sources, &lanes);
        Ok(self.dag.build_vector(ty, &elements))
    }
}

/// A vector in a stack object, where a lane can be picked at run time. The object has room for one lane more.
pub(super) struct Spilled {
    object: Value,
    access: Access,
    ty: Ty,
    /// With lanes of a power of two bytes.
    stored: Ty,
}

impl Spilled {
    pub fn new(dag: &mut Dag, vector: Value) -> Self {
        let ty = dag.ty(vector);
        let padded = ty.with_element(Ty::int(ty.bits().next_power_of_two().max(8)));
        let (stored, lanes) = (if padded.bits() == ty.bits() { ty } else { padded }, ty.lanes() + 1);
        let access = Access::aligned(Align::covering(stored.bytes().into()).min(dag.stack_access().align));
        let object = dag.stack_object(StackKind::Local, stored.with_lanes(lanes).bytes().into(), access.align);
        let bits = dag.bitconvert(vector, if stored == ty { ty } else { ty.as_integer() });
        let bits = dag.resize(op::ANYEXT, bits, stored);
        dag.store(bits, object, 0, access);
        Self { object, access, ty, stored }
    }

    /// An index that is out of range names some lane of the object.
    fn address(&self, dag: &mut Dag, index: Value) -> (Value, Access) {
        let (index, size) = (dag.resize(op::ZEXT, index, dag.pointer_type()), self.stored.element().bytes());
        let index = dag.unary(op::FREEZE, index);
        let lane = match self.ty.lanes() {
            count if count.is_power_of_two() => dag.by_constant(op::AND, index, count - 1),
            count => dag.by_constant(op::UMIN, index, count),
        };
        let offset = dag.by_constant(op::SHL, lane, size.ilog2());
        (dag.binary(op::ADD, self.object, offset), self.access.at_offset(size.into()))
    }

    pub fn get(&self, dag: &mut Dag, index: Value) -> Value {
        let (address, access) = self.address(dag, index);
        let stored = dag.load(self.stored.element(), address, 0, access);
        Self::narrow(dag, stored, self.ty.element())
    }

    fn set(&self, dag: &mut Dag, index: Value, element: Value) {
        let (address, access) = self.address(dag, index);
        let bits =
            dag.bitconvert(element, if self.stored == self.ty { self.ty } else { self.ty.as_integer() }.element());
        let bits = dag.resize(op::ANYEXT, bits, self.stored.element());
        dag.store(bits, address, 0, access);
    }

    fn narrow(dag: &mut Dag, stored: Value, ty: Ty) -> Value {
        let bits = dag.resize(op::ANYEXT, stored, ty.as_integer());
        dag.bitconvert(bits, ty)
    }

    fn reload(&self, dag: &mut Dag) -> Value {
        let stored = dag.load(self.stored, self.object, 0, self.access);
        Self::narrow(dag, stored, self.ty)
    }
}

pub(super) fn reduction_by_name(name: &[u8]) -> Option<Op> {
    Some(match name {
        b"add" => op::ADD,
        b"mul" => op::MUL,
        b"and" => op::AND,
        b"or" => op::OR,
        b"xor" => op::XOR,
        b"smin" => op::SMIN,
        b"smax" => op::SMAX,
        b"umin" => op::UMIN,
        b"umax" => op::UMAX,
        b"fadd" => op::FADD,
        b"fmul" => op::FMUL,
        b"fmin" => op::FMINNUM,
        b"fmax" => op::FMAXNUM,
        b"fminimum" => op::FMINIMUM,
        b"fmaximum" => op::FMAXIMUM,
        _ => return None,
    })
}

pub(super) fn is_on_floats(reduction: Op) -> bool {
    matches!(reduction, op::FADD | op::FMUL | op::FMINNUM | op::FMAXNUM | op::FMINIMUM | op::FMAXIMUM)
}

/// Sums and products of floats go in order, unless the flags allow another.
pub(super) fn reduce_from(dag: &mut Dag, op: Op, start: Value, vector: Value, flags: ir::Flags) -> Value {
    let is_ordered = matches!(op, op::FADD | op::FMUL) && !flags.contains(ir::Flags::REASSOC);
    let terms = if is_ordered { dag.extract_lanes(vector) } else { vec![reduce(dag, op, vector)] };
    terms.into_iter().fold(start, |sum, term| dag.binary(op, sum, term))
}

/// Folds the vector in half until two lanes are left.
pub(super) fn reduce(dag: &mut Dag, op: Op, mut vector: Value) -> Value {
    let (ty, mut rest) = (dag.ty(vector), Vec::new());
    if matches!(op, op::AND | op::OR) && matches!(dag.legality.action(ty), Action::Mask(_)) {
        let bits = dag.bitconvert(vector, Ty::int(ty.lanes()));
        return if op == op::OR { dag.compare_with(op::SETNE, bits, 0) } else { dag.compare_with(op::SETEQ, bits, -1) };
    }
    while let count @ 4.. = dag.ty(vector).lanes() {
        rest.extend((count % 2 == 1).then(|| dag.extract_lane(vector, count - 1)));
        let [low, high] = [0, count / 2].map(|first| dag.permute(vector, count / 2, |lane| first + lane));
        vector = dag.binary(op, low, high);
    }
    let lanes = dag.extract_lanes(vector);
    lanes[1..].iter().chain(&rest).fold(lanes[0], |sum, &lane| dag.binary(op, sum, lane))
}

/// The numbers of the lanes of `like`, each as an `element`.
pub(super) fn lane_numbers(dag: &mut Dag, like: Ty, element: Ty) -> Value {
    dag.number_vector(like.with_element(element), i64::from)
}

/// The first lane of a mask that is set, or else the number of its lanes.
pub(super) fn first_set(dag: &mut Dag, mask: Value, ty: Ty) -> Value {
    let numbers = lane_numbers(dag, dag.ty(mask), Ty::I16);
    let none = dag.constant(dag.ty(numbers), dag.ty(mask).lanes().into());
    let candidates = dag.select(mask, numbers, none);
    let first = reduce(dag, op::UMIN, candidates);
    dag.resize(op::ZEXT, first, ty)
}

pub(super) fn by_name(name: &[u8]) -> Option<Intrinsic> {
    use Intrinsic::Built;
    if let Some(op) = name.strip_prefix(b"vector.reduce.").and_then(reduction_by_name) {
        return Some(Intrinsic::Reduce(op));
    }
    let factor = |prefix: &[u8]| match name.strip_prefix(prefix)? {
        [digit @ b'2'..=b'8'] => Some(usize::from(digit - b'0')),
        _ => None,
    };
    if let Some(count) = factor(b"vector.interleave") {
        return Some(Built(&"VVVVVVVV:v"[8 - count..], interleave));
    }
    if let Some(count) = factor(b"vector.deinterleave") {
        return Some(Built(&"v:VVVVVVVV"[..2 + count], deinterleave));
    }
    Some(match name.strip_prefix(b"experimental.").unwrap_or(name) {
        b"stepvector" => Built(":I", |it, call| one(lane_numbers(it.dag, call.result(), call.result().element()))),
        b"vector.reverse" => Built("V:V", |it, call| {
            let count = call.result().lanes();
            one(it.dag.permute(call[0], count, |lane| count - 1 - lane))
        }),
        b"vector.splice" | b"vector.splice.left" => Built("VVk:V", |it, call| splice(it.dag, call, 1)),
        b"vector.splice.right" => Built("VVk:V", |it, call| splice(it.dag, call, -1)),
        b"vector.extract" => Built("Vk:v", |it, call| {
            let first = u32::from(it.dag.constant_bits(call[1]) as u16);
            one(it.dag.permute(call[0], call.result().lanes(), |lane| first + lane))
        }),
        b"vector.insert" => Built("Vvk:V", insert_vector),
        b"vector.partial.reduce.add" | b"vector.partial.reduce.fadd" => {
            Built("Vv:V", |it, call| partial_sums(it.dag, call))
        }
        b"vector.compress" => Built("VmV:V", compress),
        b"vector.extract.last.active" => Built("Vme:e", last_active),
        b"get.active.lane.mask" => Built("ss:w", active_lanes),
        b"cttz.elts" => Built("wk:s", |it, call| {
            let is_set = it.dag.compare_with(op::SETNE, call[0], 0);
            one(first_set(it.dag, is_set, call.result()))
        }),
        _ => return None,
    })
}

fn interleave(it: &mut Lowering<'_>, call: &Use<'_>) -> Result<Parts> {
    let (count, each) = (call.arguments.len() as u32, it.dag.ty(call[0]).lanes());
    if count * each > Ty::MAX_LANES {
        return unsupported("interleaving so many lanes");
    }
    let source = |at: u32| at % count * each + at / count;
    if let &[a, b] = call.arguments {
        return one(it.dag.shuffle([a, b], (0..2 * each).map(|at| Some(source(at)))));
    }
    let all = it.dag.join_vectors(call.arguments, count * each);
    one(it.dag.permute(all, count * each, source))
}

fn deinterleave(it: &mut Lowering<'_>, call: &Use<'_>) -> Result<Parts> {
    let count = call.results.len() as u32;
    Ok((0..count).map(|first| it.dag.permute(call[0], call.result().lanes(), |lane| first + lane * count)).collect())
}

/// Counts lanes from the start of the first vector, or back from its end.
fn splice(dag: &mut Dag, call: &Use<'_>, direction: i64) -> Result<Parts> {
    let (count, offset) = (call.result().lanes(), dag.constant_bits(call[2]).saturating_mul(direction));
    let is_from_end = offset < 0 || direction < 0;
    let first = offset.saturating_add(if is_from_end { count.into() } else { 0 }).clamp(0, count.into()) as u32;
    one(dag.shuffle([call[0], call[1]], (first..first + count).map(Some)))
}

fn insert_vector(it: &mut Lowering<'_>, call: &Use<'_>) -> Result<Parts> {
    let (dag, count) = (&mut *it.dag, call.result().lanes());
    let first = u32::from(dag.constant_bits(call[2]) as u16);
    let (new, replaced) = (dag.permute(call[1], count, |lane| lane), first..first + dag.ty(call[1]).lanes());
    one(dag.shuffle(
        [call[0], new],
        (0..count).map(|at| Some(if replaced.contains(&at) { count + at - first } else { at })),
    ))
}

fn partial_sums(dag: &mut Dag, call: &Use<'_>) -> Result<Parts> {
    let (count, add) = (call.result().lanes(), if call.result().is_float() { op::FADD } else { op::ADD });
    one((0..dag.ty(call[1]).lanes() / count).fold(call[0], |sum, index| {
        let terms = dag.permute(call[1], count, |lane| index * count + lane);
        dag.binary(add, sum, terms)
    }))
}

/// Writes every lane to the next free place, which moves on only if the lane is wanted.
fn compress(it: &mut Lowering<'_>, call: &Use<'_>) -> Result<Parts> {
    let (dag, ty) = (&mut *it.dag, call.result());
    let (spilled, mut next) = (Spilled::new(dag, call[2]), dag.constant(Ty::I16, 0));
    for (lane, is_wanted) in dag.extract_lanes(call[0]).into_iter().zip(dag.extract_lanes(call[1])) {
        spilled.set(dag, next, lane);
        let step = dag.resize(op::ZEXT, is_wanted, Ty::I16);
        next = dag.binary(op::ADD, next, step);
    }
    let (packed, numbers, count) =
        (spilled.reload(dag), lane_numbers(dag, ty, Ty::I16), dag.node(op::SPLAT, ty.with_element(Ty::I16), &[next]));
    let is_filled = dag.compare(op::SETULT, numbers, count);
    one(dag.select(is_filled, packed, call[2]))
}

fn last_active(it: &mut Lowering<'_>, call: &Use<'_>) -> Result<Parts> {
    let lanes = it.dag.extract_lanes(call[0]).into_iter().zip(it.dag.extract_lanes(call[1]));
    one(lanes.fold(call[2], |earlier, (lane, is_active)| it.dag.select(is_active, lane, earlier)))
}

/// The lanes at which the first argument plus their number, without wrapping, is below the second.
fn active_lanes(it: &mut Lowering<'_>, call: &Use<'_>) -> Result<Parts> {
    let (dag, count) = (&mut *it.dag, call.result().lanes());
    let wide = Ty::int(dag.ty(call[0]).bits().max(16));
    let [first, end] = [0, 1].map(|index| dag.resize(op::ZEXT, call[index], wide));
    let left = dag.binary(op::USUBSAT, end, first);
    let left = dag.by_constant(op::UMIN, left, count);
    one(first_lanes(dag, Ty::I1.with_lanes(count), left))
}

/// The mask of the first `count` lanes, which is at most all of them.
pub(super) fn first_lanes(dag: &mut Dag, ty: Ty, count: Value) -> Value {
    let element = if ty.lanes() <= 8 { Ty::I32 } else { Ty::I16 };
    let (numbers, count) = (lane_numbers(dag, ty, element), dag.resize(op::ZEXT, count, element));
    let counts = dag.build_vector(dag.ty(numbers), &vec![count; ty.lanes() as usize]);
    dag.compare(op::SETLT, numbers, counts)
}
