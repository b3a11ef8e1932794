//! Indexed addresses, what is known of an upper half, and the calls that work on floats of 128 bits.

use super::*;

/// Two registers, where a register and an offset won't do.
pub fn sum(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    let is_offset = |number: i64| (-4096..4096).contains(&number);
    let [Part::Register(base), _] = dag.base_and_immediate(value, is_offset) else { return None };
    let is_sum = base == value && dag.op(value) == op::ADD && dag.is_worth_folding(value);
    let terms = is_sum.then(|| [0, 1].map(|index| dag.operand(value, index)))?;
    dag.constant_value(terms[1]).is_none_or(|it| !is_offset(it)).then(|| terms.map(Part::Register))
}

/// Whether the instruction that makes an `i32` fills the upper half as an extension would.
pub fn is_extended(dag: &Dag, value: Value, is_signed: bool) -> bool {
    let constant = || dag.constant_value(dag.operand(value, 1));
    match dag.op(value) {
        op::ZEXTLOAD => true,
        op::SEXTLOAD | op::SRA => is_signed,
        op::LOAD => !is_signed,
        op::SRL => !is_signed || constant().is_some_and(|amount| (1..32).contains(&amount)),
        op::AND => constant().is_some_and(|mask| (0..4096).contains(&mask)),
        _ => dag.is_comparison(value),
    }
}

fn temporary(dag: &mut Dag) -> Value {
    dag.stack_object(StackKind::Local, 16, dag.stack_access().align)
}

/// The routines take and give each quad by its address.
fn call(dag: &mut Dag, routine: &'static str, operands: &[Value], result: Ty) -> Option<Value> {
    let (access, place) = (dag.stack_access(), (result == Ty::F128).then(|| temporary(dag)));
    let mut arguments = Vec::from_iter(place);
    for &operand in operands {
        let copy = (dag.ty(operand) == Ty::F128).then(|| temporary(dag));
        copy.map(|copy| dag.store(operand, copy, 0, access));
        arguments.push(copy.unwrap_or(operand));
    }
    let returned = dag.call_library(routine, &arguments, if place.is_some() { Ty::VOID } else { result }).ok()?;
    Some(place.map_or(returned, |place| dag.load(result, place, 0, access)))
}

pub fn on_quads(dag: &mut Dag, root: Value, routine: &'static str, operands: &[Value]) -> Option<Value> {
    call(dag, routine, operands, dag.ty(root))
}

/// `outcomes` has a bit for each answer of the routine that means true.
pub fn compare_quads(dag: &mut Dag, root: Value, operands: [Value; 2], outcomes: i64) -> Option<Value> {
    let (answer, outcomes) = (call(dag, "_Qp_cmp", &operands, Ty::I32)?, dag.constant(Ty::I32, outcomes));
    let shifted = dag.binary(op::SRL, outcomes, answer);
    let truth = dag.by_constant(op::AND, shifted, 1);
    Some(dag.resize(op::ZEXT, truth, dag.ty(root)))
}
