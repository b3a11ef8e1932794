//! Scalar operations that are done in a wider type, because only that one has an instruction or a routine.

use crate::dag::{Dag, Node, Op, Ty, Value, library, op};
use smallvec::SmallVec;

/// Whether an operation can be had at these keys.
pub(super) type Test = fn(&Dag, Op, [Ty; 2]) -> bool;

pub(super) fn has_instruction(dag: &Dag, op: Op, keys: [Ty; 2]) -> bool {
    dag.legality.has_operation(op, keys)
}

pub(super) fn has_routine(dag: &Dag, op: Op, keys: [Ty; 2]) -> bool {
    library::routine(dag, op, keys).is_some()
}

fn wider(narrow: Ty) -> impl Iterator<Item = Ty> {
    let integers = [Ty::I16, Ty::I32, Ty::I64, Ty::I128].into_iter();
    integers.filter(move |wide| wide.bits() > narrow.bits()).map(move |wide| narrow.with_element(wide))
}

/// Converts between a float and an integer by way of a wider, signed integer.
pub(super) fn conversion(dag: &mut Dag, node: &Node, has: Test) -> Option<Value> {
    let value = node.words[0];
    match node.op {
        op::FP_TO_SINT | op::FP_TO_UINT => {
            let wide = wider(node.ty).find(|&wide| has(dag, op::FP_TO_SINT, [wide, dag.ty(value)]))?;
            let converted = dag.node(op::FP_TO_SINT, wide, &[value]);
            Some(dag.resize(op::ANYEXT, converted, node.ty))
        }
        op::SINT_TO_FP | op::UINT_TO_FP => {
            let wide = wider(dag.ty(value)).find(|&wide| has(dag, op::SINT_TO_FP, [node.ty, wide]))?;
            let extended = dag.resize(if node.op == op::SINT_TO_FP { op::SEXT } else { op::ZEXT }, value, wide);
            Some(dag.node(op::SINT_TO_FP, node.ty, &[extended]))
        }
        _ => None,
    }
}

pub(super) fn integer_operation(dag: &mut Dag, node: &Node, has: Test) -> Option<Value> {
    let extension = match node.op {
        op::MUL => op::ANYEXT,
        op::SDIV | op::SREM | op::SRA => op::SEXT,
        op::UDIV | op::UREM | op::SHL | op::SRL => op::ZEXT,
        _ => return None,
    };
    let wide = wider(node.ty).find(|&wide| has(dag, node.op, [wide, Ty::VOID]))?;
    let [a, b] = [0, 1].map(|index| dag.resize(extension, node.words[index], wide));
    let result = dag.binary(node.op, a, b);
    Some(dag.resize(op::ANYEXT, result, node.ty))
}

/// Works on 16-bit floats as on wider ones. Those have more than twice the precision, so rounding twice does no harm.
pub(super) fn float_operation(dag: &mut Dag, node: &Node) -> Option<Value> {
    let is_short = |ty: Ty| ty.is_float() && ty.bits() == 16;
    let is_direct = match node.op {
        op::FPEXTEND => node.ty.bits() == 32,
        // A single float would round some of these integers.
        op::SINT_TO_FP | op::UINT_TO_FP => node.ty == Ty::BF16 && dag.ty(node.words[0]).bits() > 24,
        op => matches!(op, op::FPROUND | op::BITCONVERT | op::LOAD | op::STORE | op::SELECT),
    };
    if is_direct || !dag.keys(node).into_iter().any(is_short) {
        return None;
    }
    let wide = if node.op == op::FLDEXP && node.ty == Ty::BF16 { Ty::F64 } else { Ty::F32 };
    let extend = |&operand: &Value| match dag.ty(operand) {
        ty if is_short(ty) => dag.node(op::FPEXTEND, wide, &[operand]),
        _ => operand,
    };
    let operands: SmallVec<[_; 3]> = node.operands().iter().map(extend).collect();
    if !is_short(node.ty) {
        return Some(dag.add(node.retyped(node.ty, &operands)));
    }
    let result = dag.add(node.retyped(wide, &operands));
    Some(dag.node(op::FPROUND, node.ty, &[result]))
}
