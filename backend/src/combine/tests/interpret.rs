//! Runs a block of nodes on a small memory, and says whether a rewritten block does what the original did.

use crate::dag::{Dag, Flags, Node, Ty, Value, op};
use crate::evaluate::{Datum, Number, evaluate};
use crate::mir::Symbol;
use num_bigint::BigInt;

/// The size of each stack object and global variable.
pub const OBJECT_BYTES: u64 = 48;
const MEMORY_BYTES: usize = 6 * OBJECT_BYTES as usize;
/// Marks the variables that are addresses, in their `inner`.
pub const ADDRESS: u16 = 1 << 15;

/// A copy of the nodes, since rules change some in place.
pub struct Program {
    nodes: Vec<Node>,
    order: Vec<Value>,
    result: Value,
    /// Inputs for which one of these is poison say nothing.
    must_be_defined: Vec<Value>,
}

pub enum Verdict {
    Undefined,
    Agree,
    Differ(String),
}

/// The lanes of each variable, by its node.
pub type Inputs = Vec<(Value, Vec<u128>)>;

impl Program {
    pub fn new(dag: &Dag, result: Value, must_be_defined: Vec<Value>) -> Self {
        Self { nodes: dag.nodes.clone(), order: dag.order.clone(), result, must_be_defined }
    }

    fn variables(&self) -> impl Iterator<Item = (Value, Ty)> {
        let nodes = self.order.iter().map(|&value| (value, self.nodes[value.index()]));
        nodes.filter(|(_, node)| node.op == op::RESULT).map(|(value, node)| (value, node.ty))
    }

    pub fn input_bits(&self) -> u32 {
        self.variables().map(|(_, ty)| ty.total_bits()).sum()
    }

    pub fn inputs(&self, mut lane: impl FnMut(Ty) -> u128) -> Inputs {
        self.variables().map(|(value, ty)| (value, (0..ty.lanes()).map(|_| lane(ty.element())).collect())).collect()
    }

    pub fn has_legal_types(&self, dag: &mut Dag) -> bool {
        dag.nodes.clone_from(&self.nodes);
        self.order.iter().all(|&value| dag.op(value) == op::REMOVED || dag.has_legal_types(&dag[value]))
    }

    pub fn text(&self, dag: &mut Dag) -> String {
        dag.nodes.clone_from(&self.nodes);
        let line = |&value: &Value| format!("  n{}: {} = {}\n", value.index(), dag.ty(value), dag.text_of(value));
        let lines = self.order.iter().filter(|&&value| dag.op(value) != op::REMOVED).chain([&self.result]);
        lines.map(line).collect()
    }
}

pub fn judge(dag: &mut Dag, before: &Program, after: &Program, inputs: &Inputs, seed: u64) -> Verdict {
    if after.nodes.iter().chain(&before.nodes).all(|node| node.ty.bits() <= 64) {
        judge_with::<i128>(dag, before, after, inputs, seed)
    } else {
        judge_with::<BigInt>(dag, before, after, inputs, seed)
    }
}

fn judge_with<N: Number>(dag: &mut Dag, before: &Program, after: &Program, inputs: &Inputs, seed: u64) -> Verdict {
    let mut old = Machine::<N>::run(dag, before, inputs, seed);
    let is_defined = |&value: &Value| old.value(dag, value).is_some_and(|lanes| lanes.iter().all(Option::is_some));
    if old.has_faulted || !before.must_be_defined.iter().all(is_defined) {
        return Verdict::Undefined;
    }
    let (ty, vague) = (dag.ty(before.result), old.vague[before.result.index()]);
    let expected = old.value(dag, before.result).filter(|lanes| ty == Ty::VOID || lanes.iter().any(Option::is_some));
    let Some(expected) = expected else { return Verdict::Undefined };

    let new = Machine::<N>::run(dag, after, inputs, seed);
    let found = new.value(dag, after.result);
    let agree = |(expected, found): (&Option<N>, &Option<N>)| match (expected, found) {
        (None, _) => true,
        (Some(a), Some(b)) => (a.low_bits() ^ b.low_bits()) & !vague == 0 || is_nan(ty, a) && is_nan(ty, b),
        _ => false,
    };
    old.memory.retain(|(_, byte)| byte.is_some());
    if dag.ty(after.result) != ty || !found.as_ref().is_some_and(|found| expected.iter().zip(found).all(agree)) {
        Verdict::Differ(format!("{expected:x?} of type {ty} became {found:x?}"))
    } else if new.has_faulted || new.volatile != old.volatile {
        Verdict::Differ("an access is misplaced, or a volatile one has changed".into())
    } else if let Some((at, _)) = old.memory.iter().chain(&new.memory).find(|&&(at, _)| !old.allows(at, new.byte(at))) {
        Verdict::Differ(format!("the byte at {at} differs"))
    } else {
        Verdict::Agree
    }
}

fn is_nan<N: Number>(ty: Ty, bits: &N) -> bool {
    let format = ty.is_float().then(|| crate::dag::float_format::FloatFormat::of(ty));
    format.is_some_and(|format| bits.low_bits() & !format.sign() > format.infinity())
}

struct Machine<N> {
    /// `None` where several results are right.
    values: Vec<Option<Datum<N>>>,
    /// The bits of each lane that depend on what an `anyext` chooses.
    vague: Vec<u128>,
    /// What was written.
    memory: Vec<(usize, Option<u8>)>,
    undefined: Vec<usize>,
    volatile: Vec<(usize, u32)>,
    has_faulted: bool,
    seed: u64,
}

impl<N: Number> Machine<N> {
    fn run(dag: &mut Dag, program: &Program, inputs: &Inputs, seed: u64) -> Self {
        dag.nodes.clone_from(&program.nodes);
        let (values, vague) = (vec![None; dag.nodes.len()], vec![0; dag.nodes.len()]);
        let (memory, undefined, volatile) = Default::default();
        let mut machine = Self { values, vague, memory, undefined, volatile, has_faulted: false, seed };
        for (value, lanes) in inputs {
            let lane = |&bits: &u128| match dag[*value].inner & ADDRESS {
                0 => Some(N::from_bits(bits)),
                _ => Some(N::from([0, 0, 8, OBJECT_BYTES * 2, OBJECT_BYTES * 4][(bits % 5) as usize])),
            };
            machine.values[value.index()] = Some(lanes.iter().map(lane).collect());
        }
        for &value in program.order.iter().filter(|&&it| !matches!(dag.op(it), op::RESULT | op::REMOVED)) {
            machine.values[value.index()] = machine.step(dag, value);
        }
        machine
    }

    fn value(&self, dag: &Dag, value: Value) -> Option<Datum<N>> {
        let (value, scalar) = (dag.resolve(value), |number: u64| Some([Some(N::from(number))].into()));
        match dag.op(value) {
            _ if dag.ty(value) == Ty::VOID => Some(Datum::new()),
            op::UNDEF => Some(vec![None; dag.ty(value).lanes() as usize].into()),
            op::FRAMEINDEX => scalar((2 + u64::from(dag.stack_object_of(value))) * OBJECT_BYTES),
            op::SYMBOL => {
                let (Symbol::Global(index), addend) = dag.symbol_of(value) else { return None };
                scalar(((4 + u64::from(index)) * OBJECT_BYTES).wrapping_add_signed(addend))
            }
            _ if dag.is_constant(value) => Some(dag.datum_of(value)),
            _ => self.values[value.index()].clone(),
        }
    }

    fn byte(&self, at: usize) -> Option<u8> {
        let initial = (self.seed + at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
        self.memory.iter().find(|written| written.0 == at).map_or(Some(initial as u8), |written| written.1)
    }

    fn allows(&self, at: usize, byte: Option<u8>) -> bool {
        self.undefined.contains(&at) || self.byte(at) == byte
    }

    fn step(&mut self, dag: &Dag, value: Value) -> Option<Datum<N>> {
        let (node, info) = (&dag[value], dag.info(dag.op(value)));
        let operands = || node.operands().iter().chain(dag.list(value));
        if info.reads || info.writes {
            return if node.op == op::RET { Some(Datum::new()) } else { self.access(dag, node) };
        }
        let data: Option<Vec<_>> = operands().map(|&operand| self.value(dag, operand)).collect();
        let vague: Vec<_> = operands().map(|&operand| self.vague[dag.resolve(operand).index()]).collect();
        let (any, above) = (vague.iter().fold(0, |all, it| all | it), |bits| u128::MAX.unbounded_shl(bits));
        let constant = || dag.constant_value(dag.resolve(node.words[1])).map(|it| it as u128);
        self.vague[value.index()] = !above(node.ty.bits())
            & match node.op {
                op::ANYEXT => any | above(dag.ty(node.words[0]).bits()),
                _ if any == 0 => 0,
                op::AND => any & constant().unwrap_or(!0),
                op::OR | op::XOR | op::ZEXT | op::TRUNC => any,
                op::ADD | op::SUB | op::MUL if node.flags == Flags::NONE => above(any.trailing_zeros()),
                op::SHL if let Some(amount) = constant() => any.unbounded_shl(amount as u32),
                op::SRL if let Some(amount) = constant() => any.unbounded_shr(amount as u32),
                _ => !0,
            };
        let mut result = evaluate(dag, node, &data?)?;
        if node.op == op::ANYEXT {
            let noise = N::from(self.seed.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 1) << dag.ty(node.words[0]).bits();
            result.iter_mut().flatten().for_each(|lane| *lane = (lane.clone() ^ noise.clone()).wrap(node.ty.bits()));
        }
        Some(result)
    }

    fn access(&mut self, dag: &Dag, node: &Node) -> Option<Datum<N>> {
        let is_store = node.ty == Ty::VOID;
        let ty = if is_store { dag.ty(node.words[0]) } else { node.ty };
        let size = if matches!(node.op, op::LOAD | op::STORE) { ty.element().bytes() } else { node.inner as u32 / 8 };
        let start = self.value(dag, node.words[usize::from(is_store)]).and_then(|lanes| lanes[0].clone());
        let start = start.map_or(MEMORY_BYTES, |start| start.low_bits().min(1 << 20) as usize);
        self.has_faulted |= start >= MEMORY_BYTES || !(start as u64).is_multiple_of(node.align.bytes());
        self.volatile.extend(node.access().volatile.then_some((start, size * ty.lanes())));
        let place = |lane: u32, byte: u32| {
            start + (lane * size + if dag.is_big_endian() { size - 1 - byte } else { byte }) as usize
        };
        if !is_store {
            let lane = |lane: u32| {
                let append = |above: N, byte| Some(above << 8 | N::from(self.byte(place(lane, byte))?.into()));
                let bits = (0..size).rev().try_fold(N::from(0), append)?;
                Some(if node.op == op::SEXTLOAD { bits.signed(size * 8) } else { bits }.wrap(ty.bits()))
            };
            return Some((0..ty.lanes()).map(lane).collect());
        }
        let (lanes, vague) = (self.value(dag, node.words[0]), self.vague[dag.resolve(node.words[0]).index()]);
        for (lane, byte) in (0..ty.lanes()).flat_map(|lane| (0..size).map(move |byte| (lane, byte))) {
            let bits = lanes.as_ref().and_then(|lanes| lanes[lane as usize].clone());
            let (at, stored) = (place(lane, byte), bits.map(|bits| (bits >> (8 * byte)).low_bits() as u8));
            self.memory.retain(|written| written.0 != at);
            self.memory.push((at, stored));
            self.undefined.retain(|&other| other != at);
            self.undefined.extend((stored.is_none() || (vague >> (8 * byte)) as u8 != 0).then_some(at));
        }
        Some(Datum::new())
    }
}
