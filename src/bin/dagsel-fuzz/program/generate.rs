//! Random programs: their functions and control flow.
//!
//! Each program draws its own few types and operations, so that these meet often, and a rare one is common somewhere.

use super::builder::{Builder, OUTPUT};
use super::constants::Constants;
use super::floats::Format;
use super::operations::{OPERATIONS, Operation, Syntax};
use super::types::{Type, wrap};
use super::{Block, Callee, Edge, Exit, Function, Op, Operand, Program, SCRATCH, Var};
use crate::lab::{MEMORY_BYTES, Machine};
use num_bigint::BigInt;

/// What one program is made of.
pub struct Palette {
    pub types: Vec<Type>,
    pub operations: Vec<&'static Operation>,
    /// Whether values live long.
    pub has_pressure: bool,
    /// Out of 16, how many statements touch memory.
    pub memory_share: u32,
}

/// A function that later ones may call.
pub struct Callable {
    pub index: usize,
    pub params: Vec<Type>,
    pub result: Option<Type>,
    pub output_bytes: usize,
}

pub struct Generator<'a> {
    pub to: Builder<'a>,
    pub palette: &'a Palette,
    pub callees: &'a [Callable],
    /// The variables that dominate this point, latest last.
    pub scope: Vec<Var>,
    /// How many more calls it may make.
    pub calls: usize,
}

/// A program of from 10 to 1,000 instructions, and about 100 on average.
pub fn generate(machine: &'static Machine, seed: u64) -> Program {
    let mut random = Constants { rng: fastrand::Rng::with_seed(seed), earlier: Vec::new() };
    let mut size = (5.0 * 110f64.powf(random.rng.f64().powf(3.6))) as usize;
    loop {
        let mut program = attempt(machine, &mut random, size);
        match program.settle().map(|_| program.instructions()) {
            Ok(count) if count < 10 => size += 2,
            Ok(count) if count <= 1000 && program.bulk() <= machine.capacity / 2 => return program,
            _ => size = (size * 9 / 10).max(5),
        }
    }
}

pub fn random_type(machine: &Machine, random: &mut Constants) -> Type {
    loop {
        let ty = match random.rng.u32(..16) {
            0..8 => Type::int(random.pick(&[8, 16, 32, 32, 64, 64])),
            8 => Type::int(random.pick(&[1, 24, 48, 96, 128, 128, 256])),
            9 | 10 => Type::int(random.rng.u32(2..=70)),
            11 if random.rng.bool() => Type::int(random.rng.u32(65..=200)),
            11 | 12 => Type::float(random.pick(&Format::ALL)),
            _ => Type::float(random.pick(&[Format::Single, Format::Double])),
        };
        let filling = (random.pick(&[64, 128, 128, 128, 256]) / ty.bits()).clamp(1, 16);
        let lanes = if random.one_in(3) { random.pick(&[1, 2, 3, 4, 5, 7, 8]) } else { filling };
        let ty = if random.one_in(4) && ty.bits() <= 64 { ty.with_lanes(lanes) } else { ty };
        if allows(machine, ty) {
            return ty;
        }
    }
}

pub fn allows(machine: &Machine, ty: Type) -> bool {
    let classes = [("vectors", ty.lanes > 0), ("wide", ty.is_int() && ty.bits() > 64), ("floats", !ty.is_int())];
    machine.has(&ty.element().to_string()) && classes.iter().all(|&(name, applies)| !applies || machine.has(name))
}

fn palette(machine: &Machine, random: &mut Constants) -> Palette {
    let mut types: Vec<_> = (0..random.rng.usize(1..=4)).map(|_| random_type(machine, random)).collect();
    // Conversions need two types with as many lanes.
    for ty in types.clone().into_iter().filter(|ty| ty.lanes > 0) {
        let other = random_type(machine, random).with_lanes(ty.lanes);
        types.extend([ty.element()].into_iter().chain((other.bits() <= 64).then_some(other)));
    }
    types.push(Type::int(random.pick(&[8, 32, machine.pointer_bits])));
    let (rarity, mut operations) = (random.pick(&[1, 2, 4, 12]), Vec::new());
    for operation in OPERATIONS.iter().filter(|operation| machine.has(operation.name)) {
        let is_basic = operation.syntax == Syntax::Instruction && !operation.name.contains(' ');
        let weight = (0..if is_basic { 5 } else { 1 }).filter(|_| random.one_in(rarity)).count();
        operations.extend(std::iter::repeat_n(operation, weight));
    }
    operations.extend(["add", "xor", "icmp slt"].map(Operation::named));
    Palette { types, operations, has_pressure: random.one_in(3), memory_share: random.pick(&[0, 1, 3, 8]) }
}

fn attempt(machine: &'static Machine, random: &mut Constants, size: usize) -> Program {
    let palette = palette(machine, random);
    let count = if size > 20 && random.rng.bool() { random.rng.usize(2..=3) } else { 1 };
    let (mut functions, mut callees) = (Vec::new(), Vec::new());
    for index in (1..=count).rev() {
        let size = if index == 1 { size - (count - 1) * (size / 5) } else { size / 5 };
        let to = Builder::new(machine, random);
        let generator = Generator { to, palette: &palette, callees: &callees, scope: Vec::new(), calls: 4 };
        let (function, output_bytes) = generator.function(size);
        let params = function.blocks[0].params[1..].iter().map(|&var| function.types[var]).collect();
        callees.push(Callable { index, params, result: function.result, output_bytes });
        functions.push(function);
    }
    let (main, mut entry) = (&callees[count - 1], Builder::new(machine, random));
    let stride = (main.output_bytes + main.result.map_or(0, Type::bytes)).next_multiple_of(8);
    for round in 0..((MEMORY_BYTES - SCRATCH) / stride.max(1)).clamp(1, if size < 12 { 2 } else { 4 }) {
        let (start, mut args) = (SCRATCH + round * stride, Vec::new());
        for &ty in &main.params {
            let place = Operand::memory(entry.random.rng.usize(..64));
            args.push(if ty == Type::POINTER { place } else { entry.constant(ty) });
        }
        call_main(&mut entry, main, start, args);
    }
    functions.push(entry.function);
    functions.reverse();
    Program { machine, functions, memory: Vec::new() }
}

/// Calls a function from the entry, with its results and then its value going to the memory from `start` on.
pub fn call_main(entry: &mut Builder<'_>, main: &Callable, start: usize, mut args: Vec<Operand>) {
    let call = Op::Call { function: main.index, callee: Callee::Direct, is_tail: false };
    args.insert(0, Operand::memory(start));
    let Some(ty) = main.result else { return entry.effect(call, args) };
    let value = entry.push(ty, call, args);
    let value = if ty.is_storable() { value } else { entry.resize("zext", value, ty.bits().next_multiple_of(8)) };
    let store = Op::Store(super::Access { align: 1, ..Default::default() });
    entry.effect(store, vec![Operand::memory(start + main.output_bytes), value]);
}

/// The successors of each block. Each has a later one, and is reached from an earlier one.
fn control_flow(random: &mut Constants, count: usize) -> Vec<Vec<usize>> {
    let mut graph = vec![Vec::new(); count];
    for to in 1..count {
        graph[to - random.pick(&[1, 1, 1, 2, 2, 3]).min(to)].push(to);
    }
    for (from, successors) in graph.iter_mut().enumerate().take(count - 1) {
        for _ in 0..random.pick(&[0, 0, 0, 1, 1, 1, 5]).max(usize::from(successors.is_empty())) {
            successors.push((from + random.pick(&[1, 1, 2, 2, 3, 4, 6, 30])).min(count - 1));
        }
        successors.sort_unstable();
        successors.dedup();
        if from > 0 && successors.len() == 1 && random.one_in(2) {
            successors.insert(0, from - random.pick(&[0, 0, 1, 2, 3, 8]).min(from - 1));
        } else {
            random.rng.shuffle(successors);
        }
    }
    graph
}

impl Generator<'_> {
    /// The function, and how many bytes its results take.
    fn function(mut self, size: usize) -> (Function, usize) {
        let (random, function) = (&mut *self.to.random, &mut self.to.function);
        function.linkage = random.pick(&["", "dso_local", "internal"]);
        function.convention = random.pick(&["", "", "", "fastcc"]);
        function.extension = random.pick(&["", "signext", "zeroext"]);
        function.attributes =
            random.pick(&["", "nounwind", "nounwind", "optsize minsize", "\"frame-pointer\"=\"all\""]);
        function.result = random.rng.bool().then(|| random.pick(&self.palette.types));
        let machine = self.to.machine;
        let words = |ty: Type| {
            if ty == Type::POINTER { 1 } else { ty.count() * ty.bits().div_ceil(machine.pointer_bits) as usize }
        };
        let mut room = machine.recipe.argument_registers.map(|all| all - 1);
        function.result = function.result.filter(|&ty| room.is_none() || words(ty) == 1);
        let count = 1 + size / random.pick(&[5, 8, 8, 16, 40, 1000]);
        let graph = control_flow(random, count);
        let mut cfg = dagsel_backend::cfg::Cfg::default();
        cfg.compute(count, |block, list| list.extend(graph[block as usize].iter().map(|&to| to as u32)));
        function.blocks.resize(count, Block::default());
        self.to.param(0, Type::POINTER);
        for block in (0..count).filter(|&block| cfg.predecessors(block as u32).len() != 1) {
            // The first phi counts the back edges that were taken, and so bounds them.
            let counter = (block > 0).then_some(Type::int(16));
            let most = if block == 0 { self.to.random.pick(&[3, 5, 14]) } else { self.to.random.pick(&[1, 3, 6]) };
            let mut types: Vec<_> =
                (0..self.to.random.rng.usize(1..=most)).map(|_| self.any_type_or_pointer()).collect();
            if let Some(mut left) = room.take() {
                types.retain(|&ty| left.checked_sub(words(ty)).inspect(|&rest| left = rest).is_some());
            }
            counter.into_iter().chain(types).for_each(|ty| drop(self.to.param(block, ty)));
        }
        let (mut scopes, mut counters, mut limit) = (Vec::<Vec<Var>>::new(), Vec::<Operand>::new(), 0);
        for (block, successors) in graph.iter().enumerate() {
            let dominates = |above: usize, below: usize| cfg.dominates(above as u32, below as u32);
            let parent = (0..block).rfind(|&above| dominates(above, block));
            (self.to.block, self.scope) = (block, parent.map_or_else(Vec::new, |parent| scopes[parent].clone()));
            let (inherited, params) = (self.scope.len(), self.to.function.blocks[block].params.clone());
            let mut counter = match (parent, params.first()) {
                (None, _) => Operand::int(16, 0),
                (Some(parent), None) => counters[parent].clone(),
                (_, Some(&counter)) => Operand::Var(counter),
            };
            self.scope.extend(params.into_iter().skip(usize::from(block == 0)));
            let start = self.to.function.types.len();
            while self.to.function.types.len() < start + size / count {
                self.statement();
            }
            let is_latch = successors.first().is_some_and(|&to| to <= block);
            if is_latch {
                limit += self.to.random.rng.u32(1..=3);
                counter = self.to.binary("add", counter, Operand::int(16, 1));
            }
            self.exit(successors, &counter, is_latch.then_some(limit));
            // What is put off stays live to the end.
            if block + 1 == count {
                self.output_unused(0);
                self.tail_call();
            } else if !(self.palette.has_pressure && dominates(block, count - 1)) {
                self.output_unused(inherited);
            }
            scopes.push(self.scope.clone());
            counters.push(counter);
        }
        (self.to.function, self.to.output_bytes)
    }

    fn any_type_or_pointer(&mut self) -> Type {
        if self.to.random.rng.u32(..32) < self.palette.memory_share { Type::POINTER } else { self.any_type() }
    }

    /// A value that only a later block uses might never be seen, so with pressure some used ones are stored too.
    fn output_unused(&mut self, first: usize) {
        for &var in &self.scope[first..] {
            if !self.to.is_used[var] || self.palette.has_pressure && self.to.random.one_in(4) {
                self.to.output(Operand::Var(var));
            }
        }
    }

    fn tail_call(&mut self) {
        let Some(callee) = self.callees.iter().find(|callee| callee.result == self.to.function.result) else { return };
        if let Some(old) = self.to.function.blocks[self.to.block].selector.take() {
            self.to.output(old);
        }
        self.to.function.blocks[self.to.block].selector = self.call(callee, true);
    }

    pub fn call(&mut self, callee: &Callable, is_tail: bool) -> Option<Operand> {
        let offset = Operand::int(16, self.to.reserve(callee.output_bytes));
        let mut args = vec![self.to.push(Type::POINTER, Op::Address(1), vec![OUTPUT, offset])];
        args.extend(callee.params.iter().map(|&ty| self.operand(ty)));
        let op = Op::Call { function: callee.index, callee: self.callee(), is_tail };
        let Some(ty) = callee.result else {
            self.to.effect(op, args);
            return None;
        };
        Some(self.to.push(ty, op, args))
    }

    fn callee(&mut self) -> Callee {
        let callee = self.to.random.pick(&[Callee::Direct, Callee::Direct, Callee::InRegister, Callee::InMemory]);
        if self.to.machine.has("indirect") { callee } else { Callee::Direct }
    }

    fn exit(&mut self, successors: &[usize], counter: &Operand, limit: Option<u32>) {
        let (exit, selector) = match (successors.len(), limit) {
            (0, _) => (Exit::Return, self.to.function.result.map(|ty| self.operand(ty))),
            (1, _) => (Exit::Jump, None),
            (_, Some(limit)) => {
                let goes_on = self.to.binary("icmp ule", counter.clone(), Operand::int(16, limit));
                let also = self.to.random.one_in(4).then(|| self.condition(0));
                (Exit::Branch, Some(also.into_iter().fold(goes_on, |all, also| self.to.binary("and", all, also))))
            }
            (2, _) if !self.to.random.one_in(8) => {
                let callee = if self.to.random.one_in(6) { self.callee() } else { Callee::Direct };
                (if callee == Callee::Direct { Exit::Branch } else { Exit::Indirect(callee) }, Some(self.condition(0)))
            }
            (count, _) => self.switch(count),
        };
        let mut edges = Vec::new();
        for &to in successors {
            let params = self.to.function.blocks[to].params.clone();
            let mut args = Vec::from_iter(params.first().map(|_| counter.clone()));
            args.extend(params.iter().skip(1).map(|&var| self.operand(self.to.function.types[var])));
            edges.push(Edge { to, args });
        }
        edges.iter().flat_map(|edge| &edge.args).chain(&selector).for_each(|operand| self.to.mark_used(operand));
        let block = &mut self.to.function.blocks[self.to.block];
        (block.exit, block.selector, block.edges) = (exit, selector, edges);
    }

    /// Cases in a few clusters, and a selector that is often within one.
    fn switch(&mut self, edges: usize) -> (Exit, Option<Operand>) {
        let ty = Some(self.any_type()).filter(|ty| ty.is_int() && ty.lanes == 0 && ty.bits() > 3);
        let (ty, mut cases) = (ty.unwrap_or(Type::int(32)), Vec::<(BigInt, usize)>::new());
        let first = if self.to.random.rng.bool() { BigInt::ZERO } else { self.to.random.integer(ty.bits()) };
        let mut selector = self.operand(ty);
        if !self.to.random.one_in(3) {
            selector = self.to.binary("and", selector, Operand::splat(ty, 15));
            selector = self.to.binary("add", selector, Operand::splat(ty, &first - 1));
        }
        let (random, mut next) = (&mut *self.to.random, first);
        let count = edges + random.pick(&[0, 2, 6, 20]);
        while cases.len() < count.min(1 << (ty.bits() - 1).min(8)).max(edges) {
            if cases.iter().all(|case| case.0 != next) {
                cases.push((next.clone(), if cases.len() < edges { cases.len() } else { random.rng.usize(..edges) }));
            }
            let step = random.pick(&[1, 1, 1, 2, 5]);
            next = if random.one_in(8) { random.integer(ty.bits()) } else { wrap(next + step, ty.bits()) };
        }
        (Exit::Switch(cases), Some(selector))
    }
}
