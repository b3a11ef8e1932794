//! Shuffles: first those between parts, and then the search for a node that does one within a legal type.

use super::{Legalizer, Lowered, from_parts, half_type, part_type};
use crate::dag::{Dag, Kind, Lanes, Op, Ty, Value, op};
use crate::legalize::operations::by_rule;

/// A legal vector and one of its lanes, or nothing for an undefined lane.
pub(super) type Pick = Option<(Value, u32)>;

/// The lane `lane` of a vector of which each part holds `each` lanes.
pub(super) fn pick(parts: &[Value], each: u32, lane: u32) -> Pick {
    parts.get((lane / each) as usize).map(|&part| (part, lane % each))
}

/// Up to two of the vectors that `picks` name, the first that pass `test`.
fn first_two(picks: &[Pick], test: impl Fn(Value) -> bool) -> Option<(Value, Option<Value>)> {
    let mut sources = picks.iter().flatten().map(|&(source, _)| source).filter(|&source| test(source));
    let first = sources.next()?;
    Some((first, sources.find(|&other| other != first)))
}

/// The vector of the legal type `ty` with these lanes, which come from any number of vectors of any legal size.
pub(super) fn assemble(dag: &mut Dag, ty: Ty, picks: impl Iterator<Item = Pick>) -> Value {
    let (count, mut picks) = (ty.lanes(), picks.collect::<Vec<_>>());
    picks.resize(count as usize, None);
    while let Some(&(wide, lane)) = picks.iter().flatten().find(|(source, _)| dag.ty(*source).lanes() > count) {
        let each = dag.ty(wide).lanes() / 2;
        let half = dag.half(if lane < each { op::LOW_HALF } else { op::HIGH_HALF }, wide);
        let within = picks.iter_mut().flatten().filter(|pick| pick.0 == wide && pick.1 / each == lane / each);
        within.for_each(|pick| *pick = (half, pick.1 % each));
    }
    while let Some(each) = picks.iter().flatten().map(|pick| dag.ty(pick.0).lanes()).min().filter(|&each| each < count)
        && let Some((low, high)) = first_two(&picks, |source| dag.ty(source).lanes() == each)
    {
        let high = high.unwrap_or_else(|| dag.undef(dag.ty(low)));
        let whole = dag.concat(low, high);
        let within = picks.iter_mut().flatten().filter(|pick| [low, high].contains(&pick.0));
        within.for_each(|pick| *pick = (whole, pick.1 + if pick.0 == low { 0 } else { each }));
    }
    // Each round puts the lanes of two vectors in their places. Vectors that no round has made go first.
    let mut made = Vec::new();
    loop {
        let fresh = first_two(&picks, |source| !made.contains(&source)).filter(|pair| pair.1.is_some());
        let Some((a, b)) = fresh.or_else(|| first_two(&picks, |_| true)) else { return dag.undef(ty) };
        let sources = [a, b.unwrap_or(a)];
        let lane =
            |&(source, lane): &(Value, u32)| Some(sources.iter().position(|&it| it == source)? as u32 * count + lane);
        let lanes: Lanes = picks.iter().map(|pick| pick.as_ref().and_then(lane)).collect();
        let merged = dag.shuffle(sources, lanes.iter().copied());
        if picks.iter().flatten().all(|pick| sources.contains(&pick.0)) {
            return merged;
        }
        made.push(merged);
        (0..lanes.len()).filter(|&at| lanes[at].is_some()).for_each(|at| picks[at] = Some((merged, at as u32)));
    }
}

impl Legalizer {
    pub(super) fn shuffle_parts(&self, dag: &mut Dag, shuffle: Value) -> Option<Lowered> {
        let (ty, from, lanes) = (dag.ty(shuffle), dag.ty(dag.operand(shuffle, 0)), dag.shuffle_lanes(shuffle));
        let (part, each) = (part_type(dag, ty)?, part_type(dag, from)?.lanes());
        let sources = [0, 1].map(|index| self.parts(dag, dag.operand(shuffle, index)));
        let pick = |lane: u32| pick(&sources[(lane / from.lanes()) as usize], each, lane % from.lanes());
        let assemble = |lanes: &[Option<u32>]| assemble(dag, part, lanes.iter().map(|lane| lane.and_then(pick)));
        let parts = lanes.chunks(part.lanes() as usize).map(assemble).collect();
        Some(from_parts(dag, ty, parts))
    }
}

/// A shuffle whose result and operands have one legal type. `None` leaves it to be done lane by lane.
pub(super) fn lower(dag: &mut Dag, shuffle: Value) -> Option<Value> {
    let (ty, lanes) = (dag.ty(shuffle), dag.shuffle_lanes(shuffle));
    let (sources, count) = ([0, 1].map(|index| dag.operand(shuffle, index)), ty.lanes());
    let as_type = |dag: &mut Dag, other: Ty, lanes: Lanes| {
        let sources = sources.map(|source| dag.bitconvert(source, other));
        let moved = dag.shuffle(sources, lanes);
        Some(dag.bitconvert(moved, ty))
    };
    let wider = Ty::new(if ty.bits() == 32 { ty.kind() } else { Kind::Integer }, 2 * ty.bits(), count / 2);
    if count > 2
        && dag.legality.has_type(wider)
        && let Some(pairs) = in_pairs(&lanes)
    {
        return as_type(dag, wider, pairs);
    }
    if let Some(found) = by_rule(dag, shuffle).or_else(|| by_one_node(dag, shuffle)) {
        return Some(found);
    }
    if ty.is_float() && dag.legality.has_type(ty.as_integer()) {
        return as_type(dag, ty.as_integer(), lanes);
    }
    if lanes.iter().zip(0..).all(|(lane, at)| lane.is_none_or(|lane| lane % count == at)) {
        let mask = dag.number_vector(ty.as_integer(), |at| -i64::from(lanes[at as usize] == Some(at)));
        return Some(dag.node(op::BLEND, ty, &[mask, sources[0], sources[1]]));
    }
    let bytes = Ty::I8.with_lanes(ty.bytes());
    if dag.legality.has(op::LOOKUP_BYTES, bytes) {
        return Some(look_up(dag, op::LOOKUP_BYTES, bytes, sources, &lanes));
    }
    let half = half_type(dag, ty)?;
    let [low, high] = [&lanes[..lanes.len() / 2], &lanes[lanes.len() / 2..]]
        .map(|lanes| assemble(dag, half, lanes.iter().map(|lane| pick(&sources, count, (*lane)?))));
    Some(dag.concat(low, high))
}

/// The same shuffle on lanes of twice the width, if neighbours stay together.
fn in_pairs(lanes: &[Option<u32>]) -> Option<Lanes> {
    let pair = |pair: &[Option<u32>]| {
        let wide = pair[0].or(pair[1]).map(|lane| lane / 2);
        pair.iter().zip(0..).all(|(lane, at)| lane.is_none() || *lane == wide.map(|wide| 2 * wide + at)).then_some(wide)
    };
    lanes.chunks(2).map(pair).collect()
}

/// A node, its constant operand, and the lane that it takes for each.
type Shape<'a> = (Op, Option<u32>, &'a dyn Fn(u32) -> u32);

fn by_one_node(dag: &mut Dag, shuffle: Value) -> Option<Value> {
    let (ty, lanes, [a, b]) = (dag.ty(shuffle), dag.shuffle_lanes(shuffle), [0, 1].map(|at| dag.operand(shuffle, at)));
    let (count, (first, first_at)) = (ty.lanes(), lanes.iter().zip(0..).find_map(|(lane, at)| Some(((*lane)?, at)))?);
    let start = (first + count - first_at) % count;
    let shapes: [Shape<'_>; 6] = [
        (op::SPLAT_LANE, Some(first), &|_| first),
        (op::INTERLEAVE_LOW, None, &|at| at / 2 + at % 2 * count),
        (op::INTERLEAVE_HIGH, None, &|at| (count + at) / 2 + at % 2 * count),
        (op::SLIDE, Some(start), &|at| start + at),
        (op::EVEN_LANES, None, &|at| 2 * at),
        (op::ODD_LANES, None, &|at| 2 * at + 1),
    ];
    let orders = if dag.op(b) == op::UNDEF { [[0, 0]; 2] } else { [[0, 1], [1, 0]] };
    let mut candidates = shapes.into_iter().flat_map(|shape| orders.map(|order| (shape, order)));
    let ((op, number, _), order) = candidates.find(|&((op, _, source), order)| {
        let ordered = |at| order[(source(at) / count) as usize] * count + source(at) % count;
        dag.legality.has(op, ty) && dag.moves_lanes(shuffle, ordered)
    })?;
    let mut operands = order.map(|index| [a, b][index as usize]).to_vec();
    operands.truncate(if op == op::SPLAT_LANE { 1 } else { 2 });
    operands.extend(number.map(|number| dag.lane_number(number)));
    Some(dag.node(op, ty, &operands))
}

/// A shuffle by a node such as `lookup_bytes`, once for each source.
pub fn look_up(dag: &mut Dag, lookup: Op, bytes: Ty, sources: [Value; 2], lanes: &[Option<u32>]) -> Value {
    let (ty, size) = (dag.ty(sources[0]), dag.ty(sources[0]).element().bytes());
    let mut found = dag.constant(bytes, 0);
    for (source, first) in sources.into_iter().zip([0, ty.lanes()]) {
        if dag.op(source) != op::UNDEF && dag.splat_value(source) != Some(0) {
            let own = |at: u32| lanes[(at / size) as usize]?.checked_sub(first).filter(|&lane| lane < ty.lanes());
            let indices = dag.number_vector(bytes, |at| own(at).map_or(-1, |lane| (lane * size + at % size).into()));
            let table = dag.bitconvert(source, bytes);
            let picked = dag.binary(lookup, table, indices);
            found = dag.binary(op::OR, picked, found);
        }
    }
    dag.bitconvert(found, ty)
}
