//! Loads that are not needed, that take on what is done to their value, or of which only a part is needed.

use crate::dag::{Access, Dag, Node, Ty, Value, op, unsigned};

/// Whether one access of this type is as fast as it can be.
pub(super) fn is_fast(dag: &Dag, ty: Ty, access: Access) -> bool {
    dag.description.unaligned_access || access.align.bytes() >= ty.bytes().into()
}

/// Whether a load that only the current node needs may be done here instead.
pub(super) fn may_move_here(dag: &Dag, load: Value, except: Value) -> bool {
    dag[load].uses == 1 && dag.is_unchanged(load, dag.passed(), except)
}

/// Where `size` bytes from the byte of significance `first` on lie among `total` in memory, and the other way round.
pub(super) fn in_memory_order(dag: &Dag, first: u32, size: u32, total: u32) -> u32 {
    if dag.is_big_endian() { total - first - size } else { first }
}

/// Makes `load` do the work of the extension `root`, its only user.
///
/// The load is changed where it stands, so that it keeps its place among the effects.
pub fn extend(dag: &mut Dag, root: Value, load: Value) -> Option<Value> {
    let old = dag[load];
    if !matches!(old.op, op::LOAD | op::ZEXTLOAD | op::SEXTLOAD)
        || old.uses != 1
        || dag.is_floating(load)
        || old.ty.is_vector()
    {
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

/// Extends a word as it is loaded although others want it as it is, since its low half costs them nothing.
pub fn extend_shared(dag: &mut Dag, root: Value, load: Value) -> Option<Value> {
    let old = Some(dag[load]).filter(|old| old.op == op::LOAD && old.ty == Ty::I32 && dag.is_legalized)?;
    let wide = Node { op: op::SEXTLOAD, inner: old.ty.bits() as u16, ty: dag.ty(root), ..old };
    let position = dag.order.iter().rev().take(16).position(|&it| it == load).filter(|_| old.block == dag.block)?;
    if dag.has_effect(load) || !dag.is_legal(&wide) {
        return None;
    }
    dag.nodes.push(Node { uses: 1, ..wide });
    let wide = Value(dag.nodes.len() as u32 - 1);
    dag[load] = Node { block: old.block, uses: old.uses, source: old.source, ..Node::new(op::TRUNC, old.ty, &[wide]) };
    dag.order.insert(dag.order.len() - 1 - position, wide);
    Some(wide)
}

/// Loads just the bytes that a truncation, mask or shift keeps.
pub fn narrow(dag: &mut Dag, root: Value) -> Option<Value> {
    let (node, is_shift) = (dag[root], |value| matches!(dag.op(value), op::SRL | op::SRA));
    let shift = Some(if is_shift(root) { root } else { node.words[0] }).filter(|&it| is_shift(it));
    let load = dag.operand(shift.unwrap_or(root), 0);
    let loaded = dag.memory_type(load).filter(|ty| ty.is_integer() && !ty.is_vector())?.bits();
    let first = shift.map_or(Some(0), |shift| dag.amount(shift).filter(|_| shift == root || dag[shift].uses == 1))?;
    let (extension, bits) = match (node.op, dag.op(load)) {
        (op::TRUNC, _) => (op::ANYEXT, node.ty.bits()),
        (op::SEXT_INREG, _) => (op::SEXT, node.inner.into()),
        (op::AND, _) => {
            let mask = unsigned(dag.constant_value(node.words[1])?, node.ty.bits());
            (op::ZEXT, Some(mask.trailing_ones()).filter(|&ones| ones == mask.count_ones())?)
        }
        (op::SRL, op::LOAD | op::ZEXTLOAD) => (op::ZEXT, loaded.checked_sub(first)?),
        (op::SRA, op::LOAD | op::SEXTLOAD) => (op::SEXT, loaded.checked_sub(first)?),
        _ => return None,
    };
    if !first.is_multiple_of(8) || bits < 8 || !bits.is_power_of_two() || first + bits > loaded {
        return None;
    }
    let (offset, access) = (in_memory_order(dag, first / 8, bits / 8, loaded / 8).into(), dag[load].access());
    let is_wanted_whole = dag[load].uses > 1 && !(2 * bits == loaded && is_used_in_halves(dag, load));
    if is_wanted_whole
        || !is_fast(dag, Ty::int(bits), access.at_offset(offset))
        || !dag.is_unchanged(load, dag.passed(), Value::NONE)
    {
        return None;
    }
    let part = dag.load(Ty::int(bits), dag.address_of(load), offset, access);
    Some(dag.resize(extension, part, node.ty))
}

/// Whether the only users of a load take its low and its high half. It is then sliced, one user at a time.
fn is_used_in_halves(dag: &Dag, load: Value) -> bool {
    let half = dag.ty(load).bits() / 2;
    let users = || dag.made_near(load).filter(|&it| dag[it].uses > 0 && dag[it].operands().first() == Some(&load));
    dag[load].uses == 2
        && users().any(|it| dag.op(it) == op::TRUNC && dag.ty(it).bits() == half)
        && users().any(|it| dag.op(it) == op::SRL && dag.amount(it) == Some(half))
}

/// Tests bits of just the byte that has them, if that is not the lowest.
pub fn test_byte(dag: &mut Dag, root: Value, load: Value, mask: i64) -> Option<Value> {
    let (ty, size) = (dag.ty(load), dag.place(load)?.bytes);
    let (byte, last) = (mask.trailing_zeros() / 8, unsigned(mask, ty.bits()).checked_ilog2()? / 8);
    if byte != last || !(1..size).contains(&byte) || !may_move_here(dag, load, Value::NONE) {
        return None;
    }
    let offset = in_memory_order(dag, byte, 1, size).into();
    let part = dag.load(Ty::I8, dag.address_of(load), offset, dag[load].access());
    let masked = dag.by_constant(op::AND, part, mask >> (8 * byte));
    Some(dag.compare_with(dag.op(root), masked, 0))
}

/// The value of a load, from an earlier store or load of its bytes.
pub fn forward(dag: &mut Dag, load: Value) -> Option<Value> {
    let (node, mut earlier) = (dag[load], dag.last_accesses(dag.passed()).peekable());
    earlier.peek()?;
    let place = dag.place(load)?;
    let (source, other) = { earlier }.find(|(value, other)| match dag.ty(*value) {
        Ty::VOID => other.may_overlap(&place),
        ty => *other == place && (dag.op(*value), ty) == (node.op, node.ty),
    })?;
    if dag.ty(source) != Ty::VOID {
        return Some(source);
    }
    let (position, stored, ty) = (other.position_of(&place)?, dag.operand(source, 0), dag.memory_type(load)?);
    let whole = dag.ty(stored);
    let part = if whole.total_bits() == ty.total_bits() {
        stored
    } else if whole.is_vector() {
        let is_lane = whole.bits() == ty.total_bits() && position.is_multiple_of(place.bytes);
        is_lane.then(|| dag.extract_lane(stored, position / place.bytes))?
    } else {
        let bits = dag.bitconvert(stored, whole.as_integer());
        dag.bit_field(bits, 8 * in_memory_order(dag, position, place.bytes, other.bytes), Ty::int(ty.total_bits()))
    };
    let part = dag.bitconvert(part, ty);
    Some(dag.resize(if node.op == op::SEXTLOAD { op::SEXT } else { op::ZEXT }, part, node.ty))
}
