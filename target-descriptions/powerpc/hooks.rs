//! What the description can't say of PowerPC: addressing modes, upper halves, and the setting of a lane.

use super::*;

fn is_short(offset: i64) -> bool {
    i16::try_from(offset).is_ok()
}

fn sum(dag: &Dag, value: Value) -> Option<[Value; 2]> {
    let Address { base, index, .. } = dag.address(value, 0, |_| false);
    let terms = [base?, index?];
    let has_object = terms.iter().any(|&term| dag.op(term) == op::FRAMEINDEX);
    (!(has_object && terms.iter().any(|&term| dag.is_constant(term)))).then_some(terms)
}

pub fn index(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    let is_offset = |&term: &Value| dag.constant_value(term).is_some_and(is_short);
    sum(dag, value).filter(|terms| !terms.iter().any(is_offset)).map(|terms| terms.map(Part::Register))
}

pub fn any_index(dag: &Dag, value: Value) -> Option<[Part; 2]> {
    let alone = [Part::Physical(register::R0), Part::Register(value)];
    Some(sum(dag, value).map_or(alone, |terms| terms.map(Part::Register)))
}

/// Whether every instruction that may make this `i32` clears the upper half of its register.
pub fn is_zero_extended(dag: &Dag, value: Value) -> bool {
    match dag.op(value) {
        op::LOAD | op::ZEXTLOAD | op::SHL | op::SRL | op::ROTL | op::CTLZ | op::CTLZ_ZERO_UNDEF => true,
        op::AND => dag.constant_value(dag.operand(value, 1)).is_some_and(|mask| mask >= 0),
        op::TRUNC => dag.fits_unsigned(dag.operand(value, 0), 32),
        _ => dag.is_comparison(value),
    }
}

pub fn is_sign_extended(dag: &Dag, value: Value) -> bool {
    match dag.op(value) {
        op::SEXTLOAD | op::SEXT_INREG | op::SRA => true,
        op::TRUNC => dag.fits_signed(dag.operand(value, 0), 32),
        _ => is_zero_extended(dag, value) && dag.fits_unsigned(value, 31),
    }
}

/// The bits from the highest one to the lowest, with ones above them. Zero has none.
pub fn significant(constant: i64) -> i64 {
    (constant << constant.leading_zeros()) >> (constant.leading_zeros() + constant.trailing_zeros())
}

/// No instruction sets one lane, so it is taken from a vector that has the scalar in all.
pub fn insert(dag: &mut Dag, vector: Value, scalar: Value, lane: i64) -> Option<Value> {
    let ty = dag.ty(vector);
    let mask = dag.number_vector(ty.as_integer(), |at| -i64::from(i64::from(at) == lane));
    let everywhere = dag.node(op::SPLAT, ty, &[scalar]);
    Some(dag.node(op::BLEND, ty, &[mask, everywhere, vector]))
}
