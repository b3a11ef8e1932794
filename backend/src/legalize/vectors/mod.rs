//! Vectors of any length and element type.
//!
//! A vector is held in *parts*, which are legal vectors of its elements; the last may end in undefined lanes, its
//! padding. A vector of `i1` is held in a mask. Where the target has no vector of the element, each lane is a scalar.

mod bits;
mod conversions;
mod lanes;
mod masks;
mod memory;
mod shuffles;

pub(super) use bits::has_better_form;
pub use bits::{blend, high_product, multiply_bytes, shift_bytes, swap_bytes};
pub(super) use masks::constant_mask;
pub use shuffles::look_up;

use super::{Legalizer, Lowered, soften};
use crate::Result;
use crate::dag::{Action, Dag, Node, Op, Ty, Value, library, op};
use smallvec::SmallVec;

/// The legal type of the parts of a vector, if it has any.
fn part_type(dag: &Dag, ty: Ty) -> Option<Ty> {
    match dag.legality.action(ty) {
        Action::Legal => Some(ty).filter(|ty| ty.is_vector()),
        Action::Split(part) => Some(part),
        _ => None,
    }
}

/// The half of a legal vector, if that is legal too.
fn half_type(dag: &Dag, ty: Ty) -> Option<Ty> {
    Some(ty.with_lanes(ty.lanes() / 2)).filter(|&half| half.is_vector() && dag.legality.has_type(half))
}

/// Whether a vector is one part, and the target can look up bytes in that or in its halves.
fn can_look_up(dag: &Dag, ty: Ty) -> bool {
    let has = |bytes: u32| dag.legality.has(op::LOOKUP_BYTES, Ty::I8.with_lanes(bytes));
    part_type(dag, ty).is_some_and(|part| part.lanes() >= ty.lanes() && (has(part.bytes()) || has(part.bytes() / 2)))
}

fn vector_types(dag: &Dag, node: &Node) -> SmallVec<[Ty; 4]> {
    let operands = node.operands().iter().map(|&operand| dag.ty(operand));
    std::iter::once(node.ty).chain(operands).filter(|ty| ty.is_vector()).collect()
}

/// The result that is made of these parts.
fn from_parts(dag: &Dag, ty: Ty, parts: Vec<Value>) -> Lowered {
    if dag.legality.has_type(ty) { Lowered::Value(parts[0]) } else { Lowered::Pieces(parts) }
}

/// Whether lanes change their width.
fn is_conversion(dag: &Dag, node: &Node) -> bool {
    node.count == 1 && dag.ty(node.words[0]).is_vector() && dag.ty(node.words[0]).bits() != node.ty.bits()
}

impl Legalizer {
    /// A scalar stands for all parts.
    fn part(&self, dag: &mut Dag, value: Value, index: u32) -> Value {
        let ty = dag.ty(value);
        if !ty.is_vector() || dag.legality.has_type(ty) { value } else { self.piece(dag, value, index) }
    }

    fn parts(&self, dag: &mut Dag, value: Value) -> Vec<Value> {
        let ty = dag.ty(value);
        let count = part_type(dag, ty).map_or(0, |part| ty.lanes().div_ceil(part.lanes()));
        (0..count).map(|index| self.part(dag, value, index)).collect()
    }

    /// A node that has a vector of a type that is not legal.
    pub(super) fn lower_vector_type(&mut self, dag: &mut Dag, value: Value, node: &Node) -> Result<Lowered> {
        let types = vector_types(dag, node);
        let has = |test: fn(Action) -> bool| types.iter().any(|&ty| test(dag.legality.action(ty)));
        let lowered = if has(|action| action == Action::Scalarize) {
            None
        } else if has(|action| matches!(action, Action::Mask(_))) {
            self.lower_masks(dag, node).or_else(|| super::operations::by_rule(dag, value).map(Lowered::Value))
        } else {
            self.lower_parts(dag, value, node)
        };
        lowered.map_or_else(|| self.unroll(dag, value, node), Ok)
    }

    fn lower_parts(&self, dag: &mut Dag, value: Value, node: &Node) -> Option<Lowered> {
        let [a, b, c] = node.words;
        match node.op {
            op::LOAD => return Some(Lowered::Pieces(memory::load(dag, node)?)),
            op::STORE => {
                let parts = self.parts(dag, a);
                return Some(Lowered::Value(memory::store(dag, node, &parts)));
            }
            op::BITCONVERT => return self.reinterpret_parts(dag, node),
            op::SHUFFLE => return self.shuffle_parts(dag, value),
            _ if is_conversion(dag, node) => {
                return self.convert(dag, node).or_else(|| super::operations::by_rule(dag, value).map(Lowered::Value));
            }
            _ => {}
        }
        let whole = vector_types(dag, node)[0];
        let part = part_type(dag, whole)?;
        let (each, count) = (part.lanes(), whole.lanes().div_ceil(part.lanes()) as usize);
        let parts = match node.op {
            op::EXTRACTELT => {
                let lane = dag.constant_bits(b) as u32;
                let operands = [self.part(dag, a, lane / each), dag.lane_number(lane % each)];
                return Some(Lowered::Value(dag.node(op::EXTRACTELT, node.ty, &operands)));
            }
            op::INSERTELT => {
                let (mut parts, lane) = (self.parts(dag, a), dag.constant_bits(c) as u32);
                parts[(lane / each) as usize] = dag.insert_lane(parts[(lane / each) as usize], b, lane % each);
                parts
            }
            op::SPLAT | op::SCALAR_TO_VECTOR => vec![dag.node(node.op, part, &[a]); count],
            op::BUILD_VECTOR => {
                let mut lanes = dag.list(value).to_vec();
                lanes.resize(count * each as usize, dag.undef(part.element()));
                lanes.chunks(each as usize).map(|lanes| dag.build_vector(part, lanes)).collect()
            }
            _ => return self.on_each_part(dag, node, part).map(|parts| from_parts(dag, node.ty, parts)),
        };
        Some(Lowered::Pieces(parts))
    }

    fn on_each_part(&self, dag: &mut Dag, node: &Node, part: Ty) -> Option<Vec<Value>> {
        let is_alike = |ty: Ty| part_type(dag, ty).is_some_and(|other| other.lanes() == part.lanes());
        // A division may trap in the padding, and a call for it is wasted.
        let is_costly = matches!(node.op, op::SDIV | op::UDIV | op::SREM | op::UREM)
            || part.is_float() && library::routine(dag, node.op, [part.element(), Ty::VOID]).is_some();
        let spares_padding = !node.ty.lanes().is_multiple_of(part.lanes())
            && is_costly
            && !(part.is_float() && dag.legality.has(node.op, part));
        if spares_padding || !vector_types(dag, node).into_iter().all(is_alike) {
            return None;
        }
        let on_part = |index| {
            let operands: SmallVec<[_; 3]> = node.operands().iter().map(|&x| self.part(dag, x, index)).collect();
            dag.add(node.retyped(part, &operands).with_flags(node.flags))
        };
        Some((0..node.ty.lanes().div_ceil(part.lanes())).map(on_part).collect())
    }

    /// An operation that the target lacks on vectors that it has.
    pub(super) fn lower_vector_operation(&mut self, dag: &mut Dag, value: Value, node: &Node) -> Result<Value> {
        let key = dag.keys(node)[0];
        let is_legal_in_halves = half_type(dag, key).is_some_and(|half| dag.legality.has(node.op, half));
        let lowered = match node.op {
            op::SHUFFLE if node.ty != dag.ty(node.words[0]) => self.shuffle_parts(dag, value),
            op::SHUFFLE => shuffles::lower(dag, value).map(Lowered::Value),
            op::BITCONVERT if node.ty.is_vector() && dag.ty(node.words[0]).is_vector() => {
                return Ok(soften::reinterpret(dag, node.words[0], node.ty));
            }
            op::BITCONVERT => self.reinterpret_parts(dag, node),
            op::SELECT => return Ok(bits::select(dag, node)),
            _ if is_legal_in_halves
                && !has_better_form(dag, node)
                && let Some(whole) = in_halves(dag, node) =>
            {
                return Ok(whole);
            }
            _ if let Some(expanded) = super::operations::by_rule(dag, value) => return Ok(expanded),
            _ if is_conversion(dag, node) => self.convert(dag, node),
            _ => lanes::move_lanes(dag, node).or_else(|| in_halves(dag, node)).map(Lowered::Value),
        };
        match lowered.map_or_else(|| self.unroll(dag, value, node), Ok)? {
            Lowered::Value(value) => Ok(value),
            _ => unreachable!("a legal type has no pieces"),
        }
    }
}

/// Does an operation that works lane by lane on each half.
fn in_halves(dag: &mut Dag, node: &Node) -> Option<Value> {
    let is_alike = |ty: Ty| ty.lanes() == node.ty.lanes() && half_type(dag, ty).is_some();
    let moves_lanes = |op: Op| matches!(op, op::BUILD_VECTOR | op::INSERTELT | op::SCALAR_TO_VECTOR | op::LOAD);
    if moves_lanes(node.op) || !vector_types(dag, node).into_iter().all(is_alike) {
        return None;
    }
    let ty = half_type(dag, node.ty)?;
    let [low, high] = [op::LOW_HALF, op::HIGH_HALF].map(|which| {
        let half = |&operand: &Value| if dag.ty(operand).is_vector() { dag.half(which, operand) } else { operand };
        let operands: SmallVec<[_; 3]> = node.operands().iter().map(half).collect();
        dag.add(node.retyped(ty, &operands).with_flags(node.flags))
    });
    Some(dag.concat(low, high))
}
