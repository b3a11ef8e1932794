//! Simplifies an operand of which a node needs only some bits or lanes.
//!
//! A node is passed over if it changes none of them. It is built anew only if nothing else uses it, and then without
//! its flags, which spoke of all its bits.

use crate::dag::{Dag, Lanes, Value, op, unsigned};
use smallvec::SmallVec;

const DEPTH: u32 = 4;
/// How many insertions and shuffles a lane is followed through.
const LANE_STEPS: usize = 16;

/// An `and` that clears nothing, or all.
pub fn mask(dag: &mut Dag, x: Value, mask: i64) -> Option<Value> {
    let possible = unsigned(!dag.known_zeros(x) as i64, dag.ty(x).bits());
    match possible & mask as u64 {
        0 => Some(dag.constant(dag.ty(x), 0)),
        kept => (kept == possible).then_some(x),
    }
}

pub fn bits(dag: &mut Dag, root: Value) -> Option<Value> {
    let (node, width) = (dag[root], dag.key_type(root).bits());
    let mask = match node.op {
        op::AND => dag.constant_value(node.words[1])?,
        op::OR => !dag.constant_value(node.words[1])?,
        op::SHL => unsigned(-1, width - dag.amount(root)?) as i64,
        op::SRL | op::SRA => (-1i64).checked_shl(dag.amount(root)?)?,
        op::TRUNC => unsigned(-1, width) as i64,
        _ => unsigned(-1, node.inner.into()) as i64,
    };
    let simpler = match dag.op(node.words[0]) {
        op::PHI => simplify_inputs(dag, node.words[0], mask)?,
        _ => simplify(dag, root, node.words[0], mask, DEPTH)?,
    };
    Some(dag.add(node.retyped(node.ty, &[simpler, node.words[1]][..node.operands().len()])))
}

/// Passes over the masks and extensions on the inputs of a phi that has one user, where they keep the bits of `mask`.
fn simplify_inputs(dag: &mut Dag, phi: Value, mask: i64) -> Option<Value> {
    let (node, mut has_changed) = (dag[phi], false);
    (node.uses == 1 && node.ty.is_small_integer()).then_some(())?;
    for at in node.list_range() {
        let input = dag.resolve(dag.lists[at]);
        let kept = match dag.op(input) {
            op::AND => dag.constant_value(dag.resolve(dag.operand(input, 1))).unwrap_or(0),
            op::SEXT_INREG => unsigned(-1, dag[input].inner.into()) as i64,
            _ => continue,
        };
        if dag[input].uses == 1 && kept != 0 && unsigned(mask & !kept, node.ty.bits()) == 0 {
            let whole = dag.resolve(dag.operand(input, 0));
            // The phi's own user must stay as it is until it is replaced.
            if whole != phi {
                dag.replace(input, whole);
                has_changed = true;
            }
        }
    }
    has_changed.then_some(phi)
}

/// A simpler value that has the same bits under `mask`.
fn simplify(dag: &mut Dag, root: Value, value: Value, mask: i64, depth: u32) -> Option<Value> {
    let node = dag[value];
    let is_own = node.uses == 1 && (node.block == dag.block || dag.is_as_hot(value, root));
    if !node.ty.is_small_integer() || !is_own && node.block != dag.block || dag.is_floating(value) {
        return None;
    }
    let ([a, b, _], width) = (node.words, node.ty.bits());
    let mask = unsigned(mask, width);
    let (top, below_top) = (64 - mask.leading_zeros(), u64::MAX.unbounded_shr(mask.leading_zeros()));
    let constant = || dag.constant_value(b).map(|constant| constant as u64);
    let is_clear = |value: Value, bits: u64| bits & !dag.known_zeros(value) == 0;
    let mut op = node.op;
    // What each operand must keep, or the operand that will do alone.
    let needs: Result<[Option<u64>; 3], Value> = match op {
        _ if mask == 0 => return Some(dag.constant(node.ty, 0)),
        op::AND if let Some(c) = constant() => match mask & c {
            0 => return Some(dag.constant(node.ty, 0)),
            kept if kept == mask => Err(a),
            kept => Ok([Some(kept), None, None]),
        },
        op::OR | op::XOR if is_clear(b, mask) => Err(a),
        op::OR | op::XOR if constant().is_none() && is_clear(a, mask) => Err(b),
        op::AND | op::OR | op::XOR => Ok([Some(mask), Some(mask), None]),
        op::ADD if constant().is_some_and(|c| c & below_top == 0) => Err(a),
        op::ADD | op::SUB | op::MUL => Ok([Some(below_top), Some(below_top), None]),
        op::SHL => Ok([Some(mask >> dag.amount(value)?), None, None]),
        op::SRL => Ok([Some(mask << dag.amount(value)?), None, None]),
        // Once types are legal, patterns know the arithmetic shift of an extended value.
        op::SRA if !dag.is_legalized && top + dag.amount(value)? <= width => {
            op = op::SRL;
            Ok([Some(mask << dag.amount(value)?), None, None])
        }
        op::SEXT_INREG if top <= node.inner.into() => Err(a),
        op::ZEXT | op::SEXT if top <= dag.ty(a).bits() && dag.ty(a).bits() > 1 => {
            op = op::ANYEXT;
            Ok([Some(mask), None, None])
        }
        op::ZEXT | op::TRUNC => Ok([Some(mask), None, None]),
        op::SELECT => Ok([None, Some(mask), Some(mask)]),
        _ => return None,
    };
    let needs = match needs {
        Err(operand) if is_own && depth > 0 => {
            return simplify(dag, root, operand, mask as i64, depth - 1).or(Some(operand));
        }
        Err(operand) => return Some(operand),
        Ok(_) if !is_own || depth == 0 => return None,
        Ok(needs) => needs,
    };
    let operands = node.operands().iter().zip(needs);
    let simpler = |(&operand, need): (&Value, Option<u64>)| {
        need.and_then(|need| simplify(dag, root, operand, need as i64, depth - 1)).unwrap_or(operand)
    };
    let operands: SmallVec<[_; 3]> = operands.map(simpler).collect();
    (op != node.op || *operands != *node.operands()).then(|| dag.node(op, node.ty, &operands))
}

fn lane_of(dag: &Dag, value: Value, operand: usize) -> u32 {
    dag.constant_bits(dag.operand(value, operand)) as u32
}

/// Takes a lane from where it came from.
pub fn lane(dag: &mut Dag, root: Value) -> Option<Value> {
    let (mut vector, mut lane) = (dag.operand(root, 0), lane_of(dag, root, 1));
    for _ in 0..LANE_STEPS {
        let [first, second, _] = dag[vector].words;
        match dag.op(vector) {
            op::INSERTELT if lane_of(dag, vector, 2) == lane => return Some(second),
            op::INSERTELT => vector = first,
            op::SHUFFLE => {
                let Some(source) = *dag.shuffle_lanes(vector).get(lane as usize)? else { break };
                let count = dag.ty(first).lanes();
                (vector, lane) = (if source < count { first } else { second }, source % count);
            }
            _ => break,
        }
    }
    (vector != dag.operand(root, 0)).then(|| dag.extract_lane(vector, lane))
}

/// Passes over insertions into lanes that a shuffle leaves out.
pub fn lanes(dag: &mut Dag, shuffle: Value) -> Option<Value> {
    let (lanes, [first, second, _]) = (dag.shuffle_lanes(shuffle), dag[shuffle].words);
    let needed = |source: Value, start: u32| {
        let is_unused = |it: Value| dag.op(it) == op::INSERTELT && !lanes.contains(&Some(start + lane_of(dag, it, 2)));
        let chain = std::iter::successors(Some(source), |&it| is_unused(it).then(|| dag.operand(it, 0)));
        chain.take(LANE_STEPS).last().unwrap_or(source)
    };
    let sources = [needed(first, 0), needed(second, dag.ty(first).lanes())];
    if sources != [first, second] {
        return Some(dag.shuffle(sources, lanes));
    }
    // Any order of the wide lanes of one vector is cheap, which is not so for narrow lanes or for two vectors.
    let is_unary = |it: Value| dag.op(it) == op::SHUFFLE && dag.op(dag.operand(it, 1)) == op::UNDEF;
    if !is_unary(shuffle) || !is_unary(first) || dag[first].uses != 1 || dag.ty(first).bits() < 32 {
        return None;
    }
    let inner = dag.shuffle_lanes(first);
    let composed: Lanes = lanes.iter().map(|lane| *inner.get((*lane)? as usize)?).collect();
    Some(dag.shuffle([dag.operand(first, 0); 2], composed))
}
