//! Conversions that change the width of the lanes, and so the number of parts.

use super::shuffles::{assemble, pick};
use super::{Legalizer, Lowered, can_look_up, from_parts, part_type};
use crate::dag::{Dag, Node, Op, Ty, Value, op};

/// The legal node that converts the first lanes of `from` to the first lanes of `to`.
fn legal_node(dag: &Dag, op: Op, to: Ty, from: Ty) -> Option<Op> {
    let op = match op {
        op::ANYEXT if to.lanes() == from.lanes() => op::ZEXT,
        _ if to.lanes() == from.lanes() => op,
        op::ZEXT | op::ANYEXT => op::ZEXT_LOW,
        op::SEXT => op::SEXT_LOW,
        op::FPEXTEND => op::FPEXTEND_LOW,
        op::FPROUND => op::FPROUND_LOW,
        op::SINT_TO_FP => op::SINT_TO_FP_LOW,
        op::FP_TO_SINT => op::FP_TO_SINT_LOW,
        _ => return None,
    };
    dag.legality.has_operation(op, [to, from]).then_some(op)
}

impl Legalizer {
    pub(super) fn convert(&self, dag: &mut Dag, node: &Node) -> Option<Lowered> {
        match self.convert_parts(dag, node) {
            Some(parts) => Some(from_parts(dag, node.ty, parts)),
            None => in_steps(dag, node).map(Lowered::Value),
        }
    }

    /// Uses one instruction for each part of the side with the wider lanes.
    fn convert_parts(&self, dag: &mut Dag, node: &Node) -> Option<Vec<Value>> {
        let (to, from, sources) = (node.ty, dag.ty(node.words[0]), self.parts(dag, node.words[0]));
        let (part, source) = (part_type(dag, to)?, part_type(dag, from)?);
        let starts = (0..to.lanes()).step_by(part.lanes() as usize);
        let lanes_from = |parts: &[Value], start: u32| {
            let lanes = start..to.lanes().min(start + part.lanes());
            lanes.map(|lane| pick(parts, source.lanes(), lane)).collect::<Vec<_>>().into_iter()
        };
        if to.bits() > from.bits() {
            let narrow = part_type(dag, from.with_lanes(part.lanes())).filter(|ty| ty.lanes() >= part.lanes())?;
            let op = legal_node(dag, node.op, part, narrow)?;
            let widen = |start| {
                let lanes = assemble(dag, narrow, lanes_from(&sources, start));
                dag.node(op, part, &[lanes])
            };
            return Some(starts.map(widen).collect());
        }
        let narrow = part_type(dag, to.with_lanes(source.lanes())).filter(|ty| ty.lanes() >= source.lanes())?;
        // A shuffle truncates two parts at once.
        let op = legal_node(dag, node.op, narrow, source).filter(|&op| op != op::TRUNC || sources.len() == 1)?;
        let narrowed: Vec<_> = sources.into_iter().map(|source| dag.node(op, narrow, &[source])).collect();
        Some(starts.map(|start| assemble(dag, part, lanes_from(&narrowed, start))).collect())
    }
}

fn in_steps(dag: &mut Dag, node: &Node) -> Option<Value> {
    let (x, to) = (node.words[0], node.ty);
    let (from, integers) = (dag.ty(x), |bits: u32| to.with_element(Ty::int(bits)));
    let extension = if matches!(node.op, op::SEXT | op::SINT_TO_FP) { op::SEXT } else { op::ZEXT };
    let (first, middle, second) = match node.op {
        op::ZEXT | op::SEXT | op::ANYEXT if to.bits() == 2 * from.bits() => return double(dag, node.op, x, to),
        op::ZEXT | op::SEXT | op::ANYEXT => (node.op, integers(2 * from.bits()), node.op),
        op::TRUNC if from.bits() == 2 * to.bits() || can_look_up(dag, from) => return truncate(dag, x, to),
        op::TRUNC => (op::TRUNC, integers(from.bits() / 2), op::TRUNC),
        op::SINT_TO_FP | op::UINT_TO_FP if from.bits() < 32 && to.bits() >= 32 => (extension, Ty::I32, op::SINT_TO_FP),
        op::UINT_TO_FP if from.bits() == 32 && to.bits() == 64 => return Some(unsigned_to_double(dag, x, to)),
        op::SINT_TO_FP if from.bits() < to.bits() => (extension, integers(to.bits()), op::SINT_TO_FP),
        op::FP_TO_SINT | op::FP_TO_UINT if to.bits() < 32 => (op::FP_TO_SINT, Ty::I32, op::TRUNC),
        op::FP_TO_SINT | op::FP_TO_UINT if dag.legality.has_operation(op::FP_TO_SINT, wide_keys(dag, from)?) => {
            return (to.bits() < from.bits()).then(|| {
                let wide = dag.node(op::FP_TO_SINT, from.as_integer(), &[x]);
                dag.node(op::TRUNC, to, &[wide])
            });
        }
        _ => return None,
    };
    let step = dag.node(first, to.with_element(middle.element()), &[x]);
    Some(dag.node(second, to, &[step]))
}

/// The keys of a conversion from these floats to integers as wide.
fn wide_keys(dag: &Dag, floats: Ty) -> Option<[Ty; 2]> {
    part_type(dag, floats).map(|part| [part.as_integer(), part])
}

/// Puts the upper half of each lane beside it.
fn double(dag: &mut Dag, extension: Op, x: Value, to: Ty) -> Option<Value> {
    let (count, zero) = (Some(to.lanes()).filter(|&count| count <= Ty::MAX_LANES / 2)?, dag.constant(dag.ty(x), 0));
    let upper = match extension {
        op::ZEXT => zero,
        op::SEXT => dag.binary(op::MASK_GT, zero, x),
        _ => x,
    };
    let sources = if dag.is_big_endian() { [upper, x] } else { [x, upper] };
    let pairs = dag.shuffle(sources, (0..2 * count).map(|at| Some(at / 2 + at % 2 * count)));
    Some(dag.bitconvert(pairs, to))
}

fn truncate(dag: &mut Dag, x: Value, to: Ty) -> Option<Value> {
    let ratio = Some(dag.ty(x).bits() / to.bits()).filter(|ratio| ratio * to.lanes() <= Ty::MAX_LANES)?;
    let (pieces, lowest) = (dag.bitconvert(x, to.with_lanes(ratio * to.lanes())), u32::from(dag.is_big_endian()));
    Some(dag.permute(pieces, to.lanes(), |lane| lane * ratio + lowest * (ratio - 1)))
}

/// With the number as the low bits of its fraction, 2^52 becomes just that much larger.
fn unsigned_to_double(dag: &mut Dag, x: Value, to: Ty) -> Value {
    const OFFSET: i64 = (1023 + 52) << 52;
    let wide = dag.resize(op::ZEXT, x, to.as_integer());
    let bits = dag.by_constant(op::OR, wide, OFFSET);
    let sum = dag.bitconvert(bits, to);
    dag.by_constant(op::FSUB, sum, OFFSET)
}
