//! Lets a test for a carry or an overflow use the flags of the operation that it asks about, and joins such
//! operations into chains. The rules are in the prelude's `carries.td`.
//!
//! The operation becomes a *link* where it stands, which changes nothing for the users of its value. Its tests are put
//! right after it. A carry enters the next link as a number, by a link that only restores the flags; selection drops
//! that where they are still intact. So no flags have to be kept alive.

use crate::dag::links::{RESTORING, TESTED, is_test};
use crate::dag::{Dag, Node, Op, Ty, Value, op};

/// How far back an operation is looked for by its operands, and how far back it may be changed.
const NEAR: usize = 8;
const WINDOW: usize = 48;

/// The operations of sums or of differences.
struct Family {
    plain: Op,
    first: Op,
    next: Op,
    test: Op,
}

const SUMS: Family = Family { plain: op::ADD, first: op::ADDC, next: op::ADDE, test: op::CARRY };
const DIFFERENCES: Family = Family { plain: op::SUB, first: op::SUBC, next: op::SUBE, test: op::BORROW };

fn family(test: Op) -> &'static Family {
    if test == op::CARRY { &SUMS } else { &DIFFERENCES }
}

/// Where a node of this block is in the order, if it is recent.
fn position(dag: &Dag, value: Value) -> Option<usize> {
    let back = dag.order.iter().rev().take(WINDOW).position(|&other| other == value)?;
    (dag[value].block == dag.block).then(|| dag.order.len() - 1 - back)
}

fn insert(dag: &mut Dag, position: usize, node: Node) -> Value {
    let value = dag.push(node);
    dag.pending.pop();
    dag.order.insert(position, value);
    value
}

/// Gives `test` of the nearby `link` on `a` and `b`, which may still be a plain operation.
pub fn of_operands(dag: &mut Dag, root: Value, link: Op, test: Op, [a, b]: [Value; 2]) -> Option<Value> {
    let plain = match link {
        op::ADDC => op::ADD,
        op::SUBC => op::SUB,
        _ => op::MUL,
    };
    let is_wanted = |&value: &Value| {
        let node = &dag[value];
        (node.op == plain || node.op == link && node.inner == TESTED)
            && (*node.operands() == [a, b] || link != op::SUBC && *node.operands() == [b, a])
    };
    let found = dag.order.iter().rev().take(NEAR).copied().find(is_wanted)?;
    of_value(dag, root, link, test, found)
}

/// Makes an operation a `link`, and gives `test` of it.
pub fn of_value(dag: &mut Dag, root: Value, link: Op, test: Op, value: Value) -> Option<Value> {
    let (position, old) = (position(dag, value)?, dag[value]);
    if !dag.legality.has(link, old.ty) || !dag.legality.has(test, dag.ty(root)) {
        return None;
    }
    dag[value] = Node { op: link, inner: TESTED, flags: crate::dag::Flags::NONE, ..old };
    Some(insert(dag, position + 1, Node::new(test, dag.ty(root), &[value])))
}

/// The same test, as a wider number.
pub fn widen(dag: &mut Dag, root: Value, test: Value) -> Option<Value> {
    let (link, ty) = (dag.operand(test, 0), dag.ty(root));
    let position = position(dag, link).filter(|_| dag.legality.has(dag.op(test), ty))?;
    Some(insert(dag, position + 1, Node::new(dag.op(test), ty, &[link])))
}

/// The link that sets the flags from a number that is 0 or 1.
fn restoring(dag: &mut Dag, family: &Family, carry: Value) -> Node {
    let ty: Ty = dag.ty(carry);
    let operands = if family.first == op::ADDC { [carry, dag.constant(ty, -1)] } else { [dag.constant(ty, 0), carry] };
    Node::new(family.first, ty, &operands).with_inner(RESTORING.into())
}

/// Two steps add up three terms, of which one is 0 or 1, so at most one of them carries. The second step becomes a
/// link that does all, and its carry stands for both.
pub fn join(dag: &mut Dag, root: Value, one: Value, other: Value) -> Option<Value> {
    let (family, [first, second]) = (family(dag.op(one)), [one, other].map(|test| dag.operand(test, 0)));
    let is_step = |link: Value| dag.op(link) == family.first && dag[link].inner == TESTED;
    let ([x, y, _], [left, right, _], ty) = (dag[first].words, dag[second].words, dag.ty(second));
    let is_sum = family.first == op::ADDC;
    let z = if left == first { right } else { Some(left).filter(|_| is_sum && right == first)? };
    if !is_step(first) || !is_step(second) || !dag.legality.has(family.next, ty) {
        return None;
    }
    let choices = [[x, y, z], [x, z, y], [y, z, x]];
    let is_bit = |terms: &&[Value; 3]| !dag.is_floating(terms[2]) && dag.fits_unsigned(terms[2], 1);
    let &[a, b, carry] = choices[..if is_sum { 3 } else { 2 }].iter().find(is_bit)?;
    let position = position(dag, second)?;
    let is_other_test = |&it: &Value| it != other && is_test(dag.op(it)) && dag.operand(it, 0) == second;
    if dag.order[position..].iter().any(is_other_test) {
        return None;
    }
    let before = restoring(dag, family, carry);
    let before = insert(dag, position, before);
    // The two trade places. What is left pending is dead, and lets go of the old operands.
    let spare = dag.push(Node::new(family.next, ty, &[a, b, before]).with_inner(TESTED.into()));
    let (old, new) = (dag[second], dag[spare]);
    (dag[second], dag[spare]) = (Node { uses: old.uses, source: old.source, ..new }, Node { uses: 0, ..old });
    Some(insert(dag, position + 2, Node::new(family.test, dag.ty(root), &[second])))
}

/// The last link of a chain, for a `rest` with a carry added or a borrow taken away.
pub fn last_link(dag: &mut Dag, rest: Value, test: Value) -> Option<Value> {
    let (family, ty) = (family(dag.op(test)), dag.ty(rest));
    let is_own = dag.op(rest) == family.plain && dag[rest].uses == 1 && dag[rest].block == dag.block;
    // Anything else is likely to overwrite the flags, and then a plain operation is shorter.
    let keeps_flags = |&value: &Value| {
        let is_address = dag.op(value) == op::ADD && dag.is_floating(dag.operand(value, 1));
        let is_access = matches!(dag.op(value), op::LOAD | op::STORE);
        is_address
            || is_access
            || dag.op(value) == op::REMOVED
            || dag.op(value) == op::REPLACED
            || is_own && value == rest
    };
    dag.order[position(dag, test)? + 1..].iter().all(keeps_flags).then_some(())?;
    let [a, b] = if is_own { [dag.operand(rest, 0), dag.operand(rest, 1)] } else { [rest, dag.constant(ty, 0)] };
    let before = restoring(dag, family, test);
    let before = dag.push(before);
    Some(dag.push(Node::new(family.next, ty, &[a, b, before]).with_inner(TESTED.into())))
}
