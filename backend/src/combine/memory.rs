//! Combines that change the width of loads and stores, and never which bytes they touch.

use crate::dag::{Dag, Node, Ty, Value, op};

/// Makes `load` do the work of the extension `root`, its only user.
///
/// The load is changed where it stands, so that it keeps its place among the effects.
pub fn extend_load(dag: &mut Dag, root: Value, load: Value) -> Option<Value> {
    let old = dag[load];
    if !matches!(old.op, op::LOAD | op::ZEXTLOAD | op::SEXTLOAD) || old.uses != 1 || dag.is_floating(load) {
        return None;
    }
    let inner = if old.op == op::LOAD { old.ty.bits() as u16 } else { old.inner };
    let op = match (dag.op(root), old.op) {
        (op::SEXT_INREG, _) if dag[root].inner == inner => op::SEXTLOAD,
        (op::SEXT, op::LOAD) | (op::SEXT | op::ANYEXT, op::SEXTLOAD) => op::SEXTLOAD,
        (op::ZEXT | op::ANYEXT, op::LOAD) | (op::ZEXT | op::SEXT | op::ANYEXT, op::ZEXTLOAD) => op::ZEXTLOAD,
        _ => return None,
    };
    let new = Node { op, inner, ty: dag.ty(root), ..old };
    dag.is_legal(&new).then(|| {
        dag[load] = new;
        load
    })
}

/// Stores the low bits of `wide`, in place of a store of its truncation.
pub fn store_narrow(dag: &mut Dag, store: Value, wide: Value) -> Option<Value> {
    let old = dag[store];
    let bits = if old.op == op::STORE { dag.key_type(store).bits() } else { old.inner.into() };
    let new = Node::new(op::TRUNCSTORE, Ty::VOID, &[wide, old.words[1]]).with_inner(bits).with_access(old.access());
    dag.is_legal(&new).then(|| dag.add(new))
}

/// Stores a floating-point constant as an integer, which needs no load.
pub fn store_bits(dag: &mut Dag, store: Value, bits: i64) -> Option<Value> {
    let ty = Some(dag.key_type(store).as_integer()).filter(|&ty| dag.legality.has_type(ty))?;
    let constant = dag.constant(ty, bits);
    Some(dag.store(constant, dag.operand(store, 1), 0, dag[store].access()))
}
