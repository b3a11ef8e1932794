//! Loads, stores and `bitconvert` of vectors in parts. No byte of the padding is ever read or written.

use super::shuffles::assemble;
use super::{Legalizer, Lowered, from_parts, part_type};
use crate::dag::{Dag, Node, Ty, Value, op};

/// The vector of `element` that is as large as `like`.
fn like(like: Ty, element: Ty) -> Ty {
    element.with_lanes(like.total_bits() / element.bits())
}

/// The first lane and the type of each access that covers a vector: a legal vector, or a scalar of whole lanes.
fn accesses(dag: &Dag, ty: Ty, part: Ty) -> Vec<(u32, Ty)> {
    let (mut accesses, mut first) = (Vec::new(), 0);
    while first < ty.lanes() {
        let most = (ty.lanes() - first).min(part.lanes()).ilog2();
        let access = (1..=most).rev().map(|power| ty.with_lanes(1 << power)).find_map(|vector| {
            let scalar = Ty::int(vector.total_bits());
            let is_one_scalar = scalar.bits() <= dag.legality.word.bits() && dag.legality.has_type(like(part, scalar));
            if dag.legality.has_type(vector) { Some(vector) } else { is_one_scalar.then_some(scalar) }
        });
        let access = access.unwrap_or(ty.element());
        accesses.push((first, access));
        first += access.total_bits() / ty.bits();
    }
    accesses
}

/// A vector of the type `part` that starts with the bits of a scalar.
fn from_scalar(dag: &mut Dag, scalar: Value, part: Ty) -> Value {
    let vector = dag.node(op::SCALAR_TO_VECTOR, like(part, dag.ty(scalar)), &[scalar]);
    dag.bitconvert(vector, part)
}

fn to_scalar(dag: &mut Dag, part: Value, ty: Ty, index: u32) -> Value {
    let vector = dag.bitconvert(part, like(dag.ty(part), ty));
    dag.extract_lane(vector, index)
}

pub(super) fn load(dag: &mut Dag, node: &Node) -> Option<Vec<Value>> {
    let (ty, part, mut picks) = (node.ty, part_type(dag, node.ty)?, Vec::new());
    for (first, access) in accesses(dag, ty, part) {
        let loaded = dag.load(access, node.words[0], (first * ty.element().bytes()).into(), node.access());
        let vector = if access.is_vector() { loaded } else { from_scalar(dag, loaded, part) };
        picks.extend((0..access.total_bits() / ty.bits()).map(|lane| Some((vector, lane))));
    }
    Some(picks.chunks(part.lanes() as usize).map(|picks| assemble(dag, part, picks.iter().copied())).collect())
}

pub(super) fn store(dag: &mut Dag, node: &Node, parts: &[Value]) -> Value {
    let (ty, part) = (dag.ty(node.words[0]), dag.ty(parts[0]));
    accesses(dag, ty, part).into_iter().fold(Value::NONE, |_, (first, access)| {
        let (source, lane) = (parts[(first / part.lanes()) as usize], first % part.lanes());
        let value = match access.is_vector() {
            true => assemble(dag, access, (lane..lane + access.lanes()).map(|lane| Some((source, lane)))),
            false => to_scalar(dag, source, access, lane * ty.bits() / access.bits()),
        };
        dag.store(value, node.words[1], (first * ty.element().bytes()).into(), node.access())
    })
}

impl Legalizer {
    /// `None` leaves it to be done lane by lane.
    pub(super) fn reinterpret_parts(&self, dag: &mut Dag, node: &Node) -> Option<Lowered> {
        let (x, to, from) = (node.words[0], node.ty, dag.ty(node.words[0]));
        if to.is_vector() && from.is_vector() {
            let (part, source) = (part_type(dag, to)?, part_type(dag, from)?);
            let parts = Some(self.parts(dag, x)).filter(|_| part.total_bits() == source.total_bits())?;
            let parts = parts.into_iter().map(|source| dag.bitconvert(source, part)).collect();
            return Some(from_parts(dag, to, parts));
        }
        let (vector, scalar) = if to.is_vector() { (to, from) } else { (from, to) };
        let unit = Ty::int(dag.legality.word.bits().min(1 << scalar.bits().trailing_zeros()));
        let part = part_type(dag, vector).filter(|&part| dag.legality.has_type(like(part, unit)))?;
        if unit.bits() < scalar.bits() {
            let units = Some(like(vector, unit)).filter(|_| unit.bits() > vector.bits())?;
            let units = dag.bitconvert(x, units);
            return Some(Lowered::Value(dag.bitconvert(units, to)));
        }
        if to.is_vector() {
            let bits = dag.bitconvert(x, unit);
            let parts = vec![from_scalar(dag, bits, part)];
            return Some(from_parts(dag, to, parts));
        }
        let source = self.part(dag, x, 0);
        let bits = to_scalar(dag, source, unit, 0);
        Some(Lowered::Value(dag.bitconvert(bits, to)))
    }
}
