//! Vectors of `i1`, which live in vectors of integers whose lanes are all ones or all zeros.
//!
//! Each mask has the lane width that it comes with, such as that of what was compared, and a user that needs another
//! converts it. Only the inputs of phis are brought to the type's usual width.

use super::{Legalizer, Lowered, part_type};
use crate::dag::{Action, Dag, Node, Op, Ty, Value, op};

/// The node for a comparison, whether its operands are exchanged, and whether its result is the opposite.
fn primitive(comparison: Op) -> (Op, bool, bool) {
    match comparison {
        op::SETEQ | op::SETNE => (op::MASK_EQ, false, comparison == op::SETNE),
        op::SETGT | op::SETLT => (op::MASK_GT, comparison == op::SETLT, false),
        op::SETGE | op::SETLE => (op::MASK_GE, comparison == op::SETLE, false),
        op::SETUGT | op::SETULT => (op::MASK_UGT, comparison == op::SETULT, false),
        op::SETUGE | op::SETULE => (op::MASK_UGE, comparison == op::SETULE, false),
        op::SETOEQ | op::SETFUNE => (op::MASK_OEQ, false, comparison == op::SETFUNE),
        op::SETOGT | op::SETOLT => (op::MASK_OGT, comparison == op::SETOLT, false),
        op::SETOGE | op::SETOLE => (op::MASK_OGE, comparison == op::SETOLE, false),
        op::SETFULE | op::SETFUGE => (op::MASK_OGT, comparison == op::SETFUGE, true),
        op::SETFULT | op::SETFUGT => (op::MASK_OGE, comparison == op::SETFUGT, true),
        _ => (op::MASK_ORDERED, false, comparison == op::SETUO),
    }
}

/// The comparison that a node makes in each lane.
pub(super) fn comparison_of(mask: Op) -> Option<Op> {
    let all = [op::SETEQ, op::SETGT, op::SETGE, op::SETUGT, op::SETUGE, op::SETOEQ, op::SETOGT, op::SETOGE, op::SETO];
    all.into_iter().find(|&comparison| primitive(comparison).0 == mask)
}

fn compare(dag: &mut Dag, comparison: Op, a: Value, b: Value) -> Value {
    let (mask, is_opposite) = if matches!(comparison, op::SETONE | op::SETFUEQ) {
        let [less, greater] = [op::SETOLT, op::SETOGT].map(|order| compare(dag, order, a, b));
        (dag.binary(op::OR, less, greater), comparison == op::SETFUEQ)
    } else {
        let (op, is_swapped, is_opposite) = primitive(comparison);
        (dag.node(op, dag.ty(a).as_integer(), &if is_swapped { [b, a] } else { [a, b] }), is_opposite)
    };
    if is_opposite { dag.by_constant(op::XOR, mask, -1) } else { mask }
}

/// Even `undef` must have lanes of all ones or all zeros.
pub fn constant_mask(dag: &mut Dag, constant: Value, ty: Ty) -> Value {
    let lanes = dag.extract_lanes(constant).into_iter().map(|lane| dag.constant_value(lane).unwrap_or(0));
    let lanes: Vec<_> = lanes.collect();
    dag.number_vector(ty, |lane| lanes[lane as usize])
}

fn usual_type(dag: &Dag, ty: Ty) -> Option<Ty> {
    if let Action::Mask(usual) = dag.legality.action(ty) { Some(usual) } else { None }
}

impl Legalizer {
    fn mask(&self, dag: &mut Dag, value: Value, ty: Ty) -> Value {
        if dag.is_floating(value) {
            return constant_mask(dag, value, ty);
        }
        let own = self.piece(dag, value, 0);
        dag.resize(op::SEXT, own, ty)
    }

    /// Two masks at one width.
    fn masks(&self, dag: &mut Dag, values: [Value; 2]) -> [Value; 2] {
        let leader = self.piece(dag, values[usize::from(dag.is_floating(values[0]))], 0);
        values.map(|value| self.mask(dag, value, dag.ty(leader)))
    }

    /// Brings the result of a node to the usual width, if a phi takes it.
    pub(in crate::legalize) fn settle_mask(&mut self, dag: &mut Dag, value: Value, lowered: Lowered) -> Lowered {
        let Some(usual) = usual_type(dag, dag.ty(value)) else { return lowered };
        // This is the first mask, so no input has been forwarded yet.
        let inputs = self.masks_in_phis.get_or_insert_with(|| {
            let phis = dag.nodes.iter().filter(|node| node.op == op::PHI && node.ty.element() == Ty::I1);
            let mut inputs: Vec<_> = phis.flat_map(|phi| &dag.lists[phi.list_range()]).map(|input| input.0).collect();
            inputs.sort_unstable();
            inputs
        });
        match lowered {
            Lowered::Value(mask) | Lowered::Promoted(mask) if inputs.binary_search(&value.0).is_ok() => {
                Lowered::Promoted(dag.resize(op::SEXT, mask, usual))
            }
            _ => lowered,
        }
    }

    pub(super) fn lower_masks(&self, dag: &mut Dag, node: &Node) -> Option<Lowered> {
        let [a, b, c] = node.words;
        let Some(usual) = usual_type(dag, node.ty) else { return self.use_mask(dag, node).map(Lowered::Value) };
        let widen = |dag: &mut Dag, bit: Value, ty: Ty| dag.resize(op::SEXT, bit, ty.element());
        Some(Lowered::Promoted(match node.op {
            _ if dag.info(node.op).inverse.is_some() => {
                let [a, b] = if dag.ty(a) == node.ty { self.masks(dag, [a, b]) } else { [a, b] };
                compare(dag, node.op, a, b)
            }
            op::AND | op::OR | op::XOR => {
                let [a, b] = self.masks(dag, [a, b]);
                dag.binary(node.op, a, b)
            }
            op::SELECT => {
                let [b, c] = self.masks(dag, [b, c]);
                self.choose(dag, a, b, c)
            }
            op::TRUNC => {
                let (bit, one) = (dag.by_constant(op::AND, a, 1), dag.constant(dag.ty(a), 1));
                compare(dag, op::SETEQ, bit, one)
            }
            op::FREEZE => {
                let mask = self.piece(dag, a, 0);
                let (frozen, zero) = (dag.unary(op::FREEZE, mask), dag.constant(dag.ty(mask), 0));
                compare(dag, op::SETLT, frozen, zero)
            }
            op::SHUFFLE => {
                let (lanes, sources) = (dag.listed_lanes(c), self.masks(dag, [a, b]));
                dag.shuffle(sources, lanes)
            }
            op::INSERTELT => {
                let mask = self.piece(dag, a, 0);
                let lane = widen(dag, b, dag.ty(mask));
                dag.node(op::INSERTELT, dag.ty(mask), &[mask, lane, c])
            }
            op::SPLAT | op::SCALAR_TO_VECTOR => {
                let lane = widen(dag, a, usual);
                dag.node(op::SPLAT, usual, &[lane])
            }
            op::BUILD_VECTOR => {
                let lanes: Vec<_> = node.list_range().map(|at| widen(dag, dag.lists[at], usual)).collect();
                dag.build_vector(usual, &lanes)
            }
            op::BITCONVERT => from_bits(dag, a, node.ty)?,
            _ => return None,
        }))
    }

    fn use_mask(&self, dag: &mut Dag, node: &Node) -> Option<Value> {
        let [a, b, c] = node.words;
        Some(match node.op {
            op::SELECT => self.choose(dag, a, b, c),
            op::SEXT | op::ANYEXT => self.mask(dag, a, node.ty),
            op::ZEXT => {
                let mask = self.mask(dag, a, node.ty);
                dag.negate(mask)
            }
            op::SINT_TO_FP | op::UINT_TO_FP => {
                let extension = if node.op == op::SINT_TO_FP { op::SEXT } else { op::ZEXT };
                let number = dag.resize(extension, a, node.ty.with_element(Ty::I32));
                dag.node(op::SINT_TO_FP, node.ty, &[number])
            }
            op::EXTRACTELT => {
                let mask = self.piece(dag, a, 0);
                let lane = dag.extract_lane(mask, dag.constant_bits(b) as u32);
                dag.resize(op::ANYEXT, lane, node.ty)
            }
            op::BITCONVERT => {
                let bits = self.to_bits(dag, a)?;
                dag.bitconvert(bits, node.ty)
            }
            _ => return None,
        })
    }

    fn choose(&self, dag: &mut Dag, condition: Value, a: Value, b: Value) -> Value {
        if !dag.ty(condition).is_vector() {
            return dag.select(condition, a, b);
        }
        let mask = self.mask(dag, condition, dag.ty(a).as_integer());
        let is_opposite = dag.op(mask) == op::XOR && dag.splat_value(dag.operand(mask, 1)) == Some(-1);
        let operands = if is_opposite { [dag.resolve(dag.operand(mask, 0)), b, a] } else { [mask, a, b] };
        dag.node(op::BLEND, dag.ty(a), &operands)
    }

    fn to_bits(&self, dag: &mut Dag, value: Value) -> Option<Value> {
        let (own, count) = (self.piece(dag, value, 0), dag.ty(value).lanes());
        let with_part = |ty: Ty| Some((ty, part_type(dag, ty).filter(|&part| dag.legality.has(op::MASK_BITS, part))?));
        let types = [dag.ty(own), dag.ty(own).with_element(Ty::I8)];
        let (ty, part) = types.into_iter().find_map(with_part).filter(|_| !dag.is_big_endian())?;
        let mask = dag.resize(op::SEXT, own, ty);
        let of_part = |first: u32| {
            let lanes = dag.permute(mask, part.lanes(), |lane| first + lane);
            let bits = dag.node(op::MASK_BITS, dag.legality.boolean, &[lanes]);
            dag.resize(op::ANYEXT, bits, Ty::int(part.lanes().min(count - first)))
        };
        let pieces: Vec<_> = (0..count).step_by(part.lanes() as usize).map(of_part).collect();
        Some(dag.concatenate(&pieces, Ty::int(count)))
    }
}

/// Each lane gets all the bits, and tests its own.
fn from_bits(dag: &mut Dag, value: Value, ty: Ty) -> Option<Value> {
    let wide = ty.with_element(Ty::int(ty.lanes().next_power_of_two().max(8)));
    part_type(dag, wide).filter(|_| !dag.is_big_endian())?;
    let bits = dag.bitconvert(value, Ty::int(ty.lanes()));
    let bits = dag.resize(op::ANYEXT, bits, wide.element());
    let (all, own) = (dag.node(op::SPLAT, wide, &[bits]), dag.number_vector(wide, |lane| 1 << lane));
    let tested = dag.binary(op::AND, all, own);
    Some(compare(dag, op::SETEQ, tested, own))
}
