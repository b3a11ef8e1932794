//! Verifies a body, so that later phases can trust it.
//!
//! On the way it computes the CFG, and puts the entries of each phi in the order of its block's
//! predecessors. That blocks end in one terminator is for the reader to ensure.

use super::type_rules::{check_operation, check_param, check_value_size, require};
use super::{
    Block, Body, Call, Callee, Case, CastOp, Constant, Def, Function, Incoming, Inst, InstId, InstKind, List, Module,
    ParamFlags, TailKind, Type, Value,
};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Default)]
struct BlockFacts {
    /// The edges that lead here, repeats included.
    edges: u32,
    /// The predecessors through which control can first arrive.
    entrances: u32,
    /// While the phis of another block are checked: this block's place among its predecessors.
    predecessor_index: u32,
}

#[derive(Default)]
pub(crate) struct Verifier {
    facts: Vec<BlockFacts>,
    block_of_inst: Vec<u32>,
    phi_values: Vec<Option<Value>>,
    case_values: Vec<Value>,
}

impl Verifier {
    pub(crate) fn verify(&mut self, module: &Module, function: &Function, body: &mut Body) -> Result<()> {
        self.build_cfg(body)?;
        for block in body.blocks() {
            let phi_count = self.order_phis(body, block)?;
            let insts = body.insts(block);
            let first = body.block_starts[block.index()];
            for (index, inst) in insts.iter().enumerate() {
                let place = Place { block, inst: first + index as u32, after_phis: index.checked_sub(phi_count) };
                self.check(module, function, body, inst, place).map_err(|error| error.or_at(inst.offset))?;
            }
        }
        Ok(())
    }

    fn build_cfg(&mut self, body: &mut Body) -> Result<()> {
        self.facts.clear();
        self.facts.resize(body.block_count(), BlockFacts::default());
        self.block_of_inst.clear();
        let mut cfg = std::mem::take(&mut body.cfg);
        let mut has_landing_pads = false;
        cfg.compute(body.block_count(), |block, successors| {
            self.block_of_inst.resize(body.block_starts[block as usize + 1] as usize, block);
            let block = Block::from_u32(block);
            has_landing_pads |= is_landing_pad(body, block);
            body.for_each_target(&body.terminator(block).kind, |target| {
                self.facts[target.index()].edges += 1;
                successors.push(target.as_u32());
            });
        });
        body.cfg = cfg;
        if let Some(&source) = body.cfg.predecessors(0).first() {
            return Err(Error::at(
                body.terminator(Block::from_u32(source)).offset,
                "the entry block can't be a target",
            ));
        }
        if has_landing_pads { self.check_unwind_edges(body) } else { Ok(()) }
    }

    fn check_unwind_edges(&mut self, body: &Body) -> Result<()> {
        for block in body.blocks() {
            let terminator = body.terminator(block);
            let mut pads = 0;
            body.for_each_target(&terminator.kind, |target| pads += u32::from(is_landing_pad(body, target)));
            let allowed = matches!(terminator.kind, InstKind::Invoke { unwind, .. } if is_landing_pad(body, unwind));
            if pads > u32::from(allowed) {
                return Err(Error::at(terminator.offset, "only unwinding may lead to a `landingpad`"));
            }
            let (cfg, number) = (&body.cfg, block.as_u32());
            let is_entrance = |&&source: &&u32| cfg.is_reachable(source) && !cfg.dominates(number, source);
            self.facts[block.index()].entrances = cfg.predecessors(number).iter().filter(is_entrance).count() as u32;
        }
        Ok(())
    }

    /// Leaves each phi at the head of `block` with one entry for each predecessor, and returns how many there are.
    fn order_phis(&mut self, body: &mut Body, block: Block) -> Result<usize> {
        let first = body.block_starts[block.index()] as usize;
        let mut index = first;
        while let Inst { kind: InstKind::Phi { incoming }, offset, .. } = body.insts[index] {
            if index == first {
                for (position, &source) in body.cfg.predecessors(block.as_u32()).iter().enumerate() {
                    self.facts[source as usize].predecessor_index = position as u32;
                }
            }
            let incoming = self.order_entries(body, block, incoming).map_err(|error| error.or_at(offset))?;
            body.insts[index].kind = InstKind::Phi { incoming };
            index += 1;
        }
        Ok(index - first)
    }

    fn order_entries(&mut self, body: &mut Body, block: Block, incoming: List<Incoming>) -> Result<List<Incoming>> {
        require(block != Block::ENTRY, "the entry block can't have a `phi`")?;
        let predecessors = body.cfg.predecessors(block.as_u32());
        let edges = self.facts[block.index()].edges as usize;
        if incoming.len() != edges {
            return Err(Error::new(format!("this `phi` has {} entries, but {edges} edges lead here", incoming.len())));
        }
        self.phi_values.clear();
        self.phi_values.resize(predecessors.len(), None);
        for entry in &body[incoming] {
            let position = self.facts[entry.block.index()].predecessor_index as usize;
            let is_predecessor = predecessors.get(position) == Some(&entry.block.as_u32());
            require(is_predecessor, "this `phi` names a block that is not a predecessor")?;
            let value = *self.phi_values[position].get_or_insert(entry.value);
            require(is_same(body, value, entry.value), "this `phi` has two different values for one predecessor")?;
        }
        for (position, value) in self.phi_values.iter().enumerate() {
            let value = value.ok_or_else(|| Error::new("this `phi` lacks a value for one of its predecessors"))?;
            let source = Block::from_u32(body.cfg.predecessors(block.as_u32())[position]);
            body[incoming][position] = Incoming { block: source, value };
        }
        Ok(incoming.truncated(self.phi_values.len()))
    }

    #[inline]
    fn check(&mut self, module: &Module, function: &Function, body: &Body, inst: &Inst, place: Place) -> Result<()> {
        let types = body.types(module);
        check_operation(body, types, &inst.kind, inst.ty)?;
        check_value_size(types, inst.ty)?;
        match inst.kind {
            InstKind::Phi { incoming } => {
                require(place.after_phis.is_none(), "a `phi` must come before the other instructions of its block")?;
                let available = body[incoming].iter().all(|entry| self.reaches_edge(body, entry, place.block));
                return require(available, NOT_DOMINATED);
            }
            InstKind::Store { value, .. } | InstKind::ExtractValue { aggregate: value, .. } => {
                check_value_size(types, body.type_of(value))?;
            }
            InstKind::Call { call } => {
                check_call(module, body, &body[call], inst.ty)?;
                if body[call].tail == TailKind::MustTail {
                    check_must_tail(body, inst, place)?;
                }
            }
            InstKind::Invoke { call, unwind, .. } => {
                check_call(module, body, &body[call], inst.ty)?;
                require(
                    is_landing_pad(body, unwind),
                    "the block that an `invoke` unwinds to must start with `landingpad`",
                )?;
            }
            InstKind::CallBr { call, .. } => check_call(module, body, &body[call], inst.ty)?,
            InstKind::LandingPad { .. } => {
                let is_first = place.after_phis == Some(0) && place.block != Block::ENTRY;
                require(is_first, "a `landingpad` must start a block that an `invoke` unwinds to")?;
                require(function.personality.is_some(), "a function with a `landingpad` needs a `personality`")?;
            }
            InstKind::Resume { value } => {
                require(function.personality.is_some(), "a function with `resume` needs a `personality`")?;
                check_value_size(types, body.type_of(value))?;
            }
            InstKind::Ret { value } => {
                let found = value.map_or(Type::VOID, |value| body.type_of(value));
                if found != function.result {
                    let (expected, found) = (types.display(function.result), types.display(found));
                    return Err(Error::new(format!("the function returns `{expected}`, not `{found}`")));
                }
            }
            InstKind::Switch { cases, .. } => self.check_distinct(body, &body[cases])?,
            _ => {}
        }
        let mut available = true;
        body.for_each_operand(&inst.kind, |value| {
            if let Def::Inst(def) = body.def(value) {
                available &= self.reaches(body, def, place.block, place.inst);
            }
        });
        require(available, NOT_DOMINATED)
    }

    /// Whether the result of `def` is available before the instruction `user` in `block`.
    #[inline]
    fn reaches(&self, body: &Body, def: InstId, block: Block, user: u32) -> bool {
        let (cfg, block, home) = (&body.cfg, block.as_u32(), self.block_of_inst[def.index()]);
        let dominates = if home == block {
            def.as_u32() < user
        } else if let InstKind::Invoke { normal, .. } = body[def].kind {
            // The result exists only on the normal edge, so that edge must be the one way in.
            let sole_entrance = self.facts[normal.index()].entrances == 1 && cfg.idom(normal.as_u32()) == Some(home);
            sole_entrance && cfg.dominates(normal.as_u32(), block)
        } else {
            cfg.dominates(home, block)
        };
        dominates || !cfg.is_reachable(block)
    }

    #[inline]
    fn reaches_edge(&self, body: &Body, entry: &Incoming, target: Block) -> bool {
        let Def::Inst(def) = body.def(entry.value) else { return true };
        let terminator = body.block_starts[entry.block.index() + 1] - 1;
        if def.as_u32() == terminator {
            return !matches!(body[def].kind, InstKind::Invoke { unwind, .. } if unwind == target);
        }
        self.reaches(body, def, entry.block, terminator)
    }

    fn check_distinct(&mut self, body: &Body, cases: &[Case]) -> Result<()> {
        let key = |value: &Value| match body.constant(*value) {
            Some(Constant::Wide(words)) => (0, &body[words]),
            _ => (body.as_u64(*value).unwrap_or(0), &[][..]),
        };
        self.case_values.clear();
        self.case_values.extend(cases.iter().map(|case| case.value));
        self.case_values.sort_unstable_by_key(key);
        require(
            self.case_values.array_windows().all(|[a, b]| key(a) != key(b)),
            "this `switch` has the same case twice",
        )
    }
}

const NOT_DOMINATED: &str = "this uses a value that is not defined on every path that leads here";

#[derive(Clone, Copy)]
struct Place {
    block: Block,
    inst: u32,
    /// The position among the instructions after the block's leading phis.
    after_phis: Option<usize>,
}

/// Landing pads are looked up for each edge, so the search past the phis is binary.
#[inline]
fn is_landing_pad(body: &Body, block: Block) -> bool {
    let insts = body.insts(block);
    let is_phi = |inst: &Inst| matches!(inst.kind, InstKind::Phi { .. });
    let first = if is_phi(&insts[0]) { insts.partition_point(is_phi) } else { 0 };
    insts.get(first).is_some_and(|inst| matches!(inst.kind, InstKind::LandingPad { .. }))
}

fn check_call(module: &Module, body: &Body, call: &Call, result: Type) -> Result<()> {
    let types = body.types(module);
    let is_intrinsic =
        matches!(call.callee, Callee::Direct(id) if module.function(id).is_some_and(|function| function.is_intrinsic));
    for arg in &body[call.args] {
        check_param(types, body.type_of(arg.value), &arg.attrs, is_intrinsic)?;
        if arg.attrs.flags.contains(ParamFlags::IMMARG) {
            require(body.constant(arg.value).is_some(), "an `immarg` argument must be a constant")?;
        }
    }
    if result.is_void() { Ok(()) } else { check_param(types, result, &call.result_attrs, is_intrinsic) }
}

fn check_must_tail(body: &Body, call: &Inst, place: Place) -> Result<()> {
    let (mut result, mut next) = (call.result.expand(), place.inst as usize + 1);
    if let InstKind::Cast { op: CastOp::Bitcast, value } = body.insts[next].kind
        && Some(value) == result
    {
        (result, next) = (body.insts[next].result.expand(), next + 1);
    }
    let is_free = |value| matches!(body.constant(value), Some(Constant::Undef | Constant::Poison));
    let returns =
        matches!(body.insts[next].kind, InstKind::Ret { value } if value == result || value.is_none_or(is_free));
    require(returns, "a `ret` of its result must follow a `musttail` call")
}

/// Whether two values are one value, or equal constants.
#[inline]
fn is_same(body: &Body, a: Value, b: Value) -> bool {
    a == b || is_same_constant(body, a, b)
}

fn is_same_constant(body: &Body, a: Value, b: Value) -> bool {
    let all_same = |a: &[Value], b: &[Value]| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| is_same(body, a, b));
    let (Some(first), Some(second)) = (body.constant(a), body.constant(b)) else { return false };
    body.type_of(a) == body.type_of(b)
        && match (first, second) {
            (Constant::Wide(a), Constant::Wide(b)) => body[a] == body[b],
            (Constant::Splat(a), Constant::Splat(b)) => is_same(body, a, b),
            (Constant::Elements(a), Constant::Elements(b)) => all_same(&body[a], &body[b]),
            (Constant::Expr(a), Constant::Expr(b)) => {
                let operands = |kind| {
                    let mut operands = Vec::new();
                    body.for_each_operand(kind, |value| operands.push(value));
                    operands
                };
                is_same_operation(body, body[a], body[b]) && all_same(&operands(&body[a]), &operands(&body[b]))
            }
            _ => first == second,
        }
}

/// Compares all of two constant expressions but their operands.
fn is_same_operation(body: &Body, a: InstKind, b: InstKind) -> bool {
    match (a, b) {
        (InstKind::Binary { op: a, .. }, InstKind::Binary { op: b, .. }) => a == b,
        (InstKind::Cast { op: a, .. }, InstKind::Cast { op: b, .. }) => a == b,
        (InstKind::ICmp { predicate: a, .. }, InstKind::ICmp { predicate: b, .. }) => a == b,
        (InstKind::FCmp { predicate: a, .. }, InstKind::FCmp { predicate: b, .. }) => a == b,
        (InstKind::ShuffleVector { mask: a, .. }, InstKind::ShuffleVector { mask: b, .. }) => body[a] == body[b],
        (InstKind::Gep { offset, indices: a, .. }, InstKind::Gep { offset: other, indices: b, .. }) => {
            offset == other && body[a].iter().map(|term| term.scale).eq(body[b].iter().map(|term| term.scale))
        }
        _ => std::mem::discriminant(&a) == std::mem::discriminant(&b),
    }
}
