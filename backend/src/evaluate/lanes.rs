//! Whole values: operations lane by lane, and those that move lanes.

use super::{NoValue, Number, Operation};
use crate::dag::{Dag, Node, Op, Ty, op};
use smallvec::SmallVec;

/// The lanes of a value; a scalar has one. `None` is poison, or undefined.
pub type Datum<N> = SmallVec<[Option<N>; 1]>;

/// The value of a node with these operands, if it has just one. Only the types of the node's own operands are used.
pub fn evaluate<N: Number>(dag: &Dag, node: &Node, operands: &[Datum<N>]) -> Option<Datum<N>> {
    let (operation, count, bits) = (Operation::of(dag, node), node.ty.lanes() as usize, node.ty.bits());
    let each = |lane: &dyn Fn(usize) -> Option<N>| Some((0..count).map(|at| Some(lane(at)?.wrap(bits))).collect());
    let of = |operand: usize, at: usize| operands[operand].get(at).cloned().flatten();
    let joined = |at: usize| at.checked_sub(operands[0].len()).map_or_else(|| of(0, at), |at| of(1, at));
    let number = |operand: usize| of(operand, 0).map(|number| number.low_bits().min(1 << 16) as usize);
    let as_mask = |op: Op| {
        let truths = lane_by_lane(&Operation { op, ..operation }, count, operands)?;
        each(&|at| truths[at].clone().map(N::neg))
    };
    let converted = |op: Op| lane_by_lane(&Operation { op, ..operation }, count, operands);
    let shifted = |op: Op| {
        let amounts = std::iter::repeat_n(of(1, 0), count).collect();
        lane_by_lane(&Operation { op, ..operation }, count, &[operands[0].clone(), amounts])
    };
    let pick = |truth: N, at: usize, condition: N| match condition {
        condition if condition == truth => of(1, at),
        condition if condition == N::from(0) => of(2, at),
        _ => None,
    };
    match node.op {
        op::SELECT => each(&|at| pick(N::from(1), at, of(0, at % operands[0].len())?)),
        op::BLEND => each(&|at| pick(N::ones(bits), at, of(0, at)?)),
        op::BITCONVERT => Some(regroup(&operands[0], operation.from.bits(), node.ty, dag.is_big_endian())),
        op::BUILD_VECTOR => each(&|at| of(at, 0)),
        op::SPLAT => each(&|_| of(0, 0)),
        op::SCALAR_TO_VECTOR | op::LOW_HALF => each(&|at| of(0, at)),
        op::HIGH_HALF => each(&|at| of(0, count + at)),
        op::CONCAT => each(&joined),
        op::EXTRACTELT | op::SPLAT_LANE => each(&|_| of(0, number(1)?)),
        op::INSERTELT => each(&|at| if at == number(2)? { of(1, 0) } else { of(0, at) }),
        op::SHUFFLE => {
            let sources = dag.listed_lanes(node.words[2]);
            each(&|at| joined(sources[at]? as usize))
        }
        op::INTERLEAVE_LOW => each(&|at| of(at % 2, at / 2)),
        op::INTERLEAVE_HIGH => each(&|at| of(at % 2, (count + at) / 2)),
        op::EVEN_LANES => each(&|at| joined(2 * at)),
        op::ODD_LANES => each(&|at| joined(2 * at + 1)),
        op::SLIDE => each(&|at| joined(number(2)? + at)),
        op::LOOKUP_BYTES => each(&|at| match of(1, at)?.low_bits() {
            255 => Some(N::from(0)),
            byte => of(0, byte as usize),
        }),
        op::MASK_BITS => each(&|_| {
            let sign = |lane: &Option<N>| Some(lane.clone()? >> (operation.from.bits() - 1));
            operands[0].iter().rev().try_fold(N::from(0), |above, lane| Some(above << 1 | sign(lane)?))
        }),
        op::MASK_EQ => as_mask(op::SETEQ),
        op::MASK_GT => as_mask(op::SETGT),
        op::MASK_GE => as_mask(op::SETGE),
        op::MASK_UGT => as_mask(op::SETUGT),
        op::MASK_UGE => as_mask(op::SETUGE),
        op::MASK_OEQ => as_mask(op::SETOEQ),
        op::MASK_OGT => as_mask(op::SETOGT),
        op::MASK_OGE => as_mask(op::SETOGE),
        op::MASK_ORDERED => as_mask(op::SETO),
        op::ZEXT_LOW => converted(op::ZEXT),
        op::SEXT_LOW => converted(op::SEXT),
        op::FPEXTEND_LOW => converted(op::FPEXTEND),
        op::FPROUND_LOW => converted(op::FPROUND),
        op::SINT_TO_FP_LOW => converted(op::SINT_TO_FP),
        op::FP_TO_SINT_LOW => converted(op::FP_TO_SINT),
        op::SHL_LANES => shifted(op::SHL),
        op::SRL_LANES => shifted(op::SRL),
        op::SRA_LANES => shifted(op::SRA),
        _ if operands.is_empty() => None,
        op => converted(op),
    }
}

fn lane_by_lane<N: Number>(operation: &Operation, count: usize, operands: &[Datum<N>]) -> Option<Datum<N>> {
    let lane = |at: usize| {
        let inputs: Option<SmallVec<[N; 3]>> = operands.iter().map(|lanes| lanes.get(at)?.clone()).collect();
        match inputs.map(|inputs| operation.apply(&inputs)) {
            Some(Err(NoValue::Unspecified)) => None,
            result => Some(result.and_then(Result::ok)),
        }
    };
    (0..count).map(lane).collect()
}

/// The same bits in other lanes. The first lane is the least significant, or the most if `is_big_endian`.
fn regroup<N: Number>(lanes: &Datum<N>, width: u32, ty: Ty, is_big_endian: bool) -> Datum<N> {
    let significance = |lane: u32, count: u32| if is_big_endian { count - 1 - lane } else { lane };
    let lane = |at: u32| {
        let start = significance(at, ty.lanes()) * ty.bits();
        (start / width..=(start + ty.bits() - 1) / width).try_fold(N::from(0), |done, source| {
            let piece = lanes[significance(source, lanes.len() as u32) as usize].clone()?;
            let moved = piece >> start.saturating_sub(source * width) << (source * width).saturating_sub(start);
            Some(done | moved.wrap(ty.bits()))
        })
    };
    (0..ty.lanes()).map(lane).collect()
}
