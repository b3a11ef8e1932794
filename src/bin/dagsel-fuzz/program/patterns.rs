//! Derives a program from each entry of the matcher tables.
//!
//! The tests on the way to an entry describe a tree of nodes, which is written as IR. What they leave open is chosen
//! at random: types, the form of an address, an operation in place of a target's own node. So an attempt may miss,
//! and the caller tries again until the compiler says that the entry was used.

use super::builder::{Builder, OUTPUT};
use super::constants::Constants;
use super::evaluate::Invalid;
use super::floats::Format;
use super::generate::{Callable, allows, call_main, random_type};
use super::idioms::{any_lanes, named_lanes};
use super::operations::{Guard, OPERATIONS, Operation, Shape};
use super::trees::{Node, Tree, trees};
use super::types::{Type, power};
use super::{Access, Block, Callee, Edge, Exit, Function, Op, Operand, Program, SCRATCH, THREAD_MODELS};
use crate::lab::Machine;
use dagsel_backend::dag::{Flags, Key, Kind, Ty};
use dagsel_backend::target::{Intrinsic, Meaning};
use num_bigint::BigInt;

const ROUNDS: usize = 10;
const VOLATILE: Access = Access { offset: 0, align: 1, is_volatile: true, ordering: None };

pub struct Patterns {
    machine: &'static Machine,
    /// In the order of the description's rules.
    trees: Vec<Tree>,
}

struct Deriver<'a> {
    to: Builder<'a>,
    tree: &'a Tree,
    made: Vec<Option<Operand>>,
    /// The type to take where nothing says which.
    usual: Type,
    /// Whether numbers are small enough to index an object that can't be moved to meet them.
    is_small: bool,
    /// For each access: its address, the parameter that moves it, and its type.
    accesses: Vec<(Operand, Option<usize>, Type)>,
    base: Option<usize>,
    callee: Option<Function>,
}

impl Patterns {
    pub fn new(machine: &'static Machine) -> Self {
        Self { machine, trees: trees(machine.description) }
    }

    pub fn count(&self) -> usize {
        self.trees.len()
    }

    /// The entry that a case is for. The selection patterns are the last rules, and come first.
    pub fn rule_of(&self, case: usize) -> usize {
        self.count() - 1 - case % self.count()
    }

    pub fn is_trap(&self, rule: usize) -> bool {
        matches!(self.trees[rule].nodes[0].name(), "trap" | "debugtrap")
    }

    /// The intrinsics that an entry is there for, each with a bit for every operand that must be a constant.
    pub fn intrinsics(&self, rule: usize) -> Vec<(&'static Intrinsic, u8)> {
        let (description, nodes) = (self.machine.description, &self.trees[rule].nodes);
        let Some(root) = nodes[0].op.filter(|op| !op.reads && !op.writes && operation_for(op.name).is_none()) else {
            return Vec::new();
        };
        let admits =
            |slot: usize, ty: &Ty| !ty.is_vector() || nodes[slot].types.is_empty() || nodes[slot].types.contains(ty);
        let fitting = |intrinsic: &'static Intrinsic| {
            let Meaning::Nodes(ops, constants) = intrinsic.meaning else { return None };
            let position = ops.iter().position(|op| std::ptr::eq(&description.ops[usize::from(op.0)], root))?;
            let mut operands = intrinsic.operands.iter().zip(nodes[0].first..);
            let fits = admits(0, intrinsic.results.get(position)?) && operands.all(|(ty, slot)| admits(slot, ty));
            let is_constant =
                |&at: &usize| nodes[nodes[0].first + at].name() == "imm" || nodes[nodes[0].first + at].range.is_some();
            fits.then(|| {
                (intrinsic, (0..intrinsic.operands.len()).filter(is_constant).fold(constants, |all, at| all | 1 << at))
            })
        };
        description.target.intrinsics.iter().filter_map(fitting).collect()
    }

    pub fn attempt(&self, rule: usize, seed: u64) -> Option<Program> {
        let (machine, tree) = (self.machine, &self.trees[rule]);
        let mut random = Constants { rng: fastrand::Rng::with_seed(seed), earlier: Vec::new() };
        let legal: Vec<_> = machine.description.legal_types.iter().filter_map(|it| convert(it.0)).collect();
        let usual = match random.rng.u32(..4) {
            0 => random_type(machine, &mut random),
            1 => random.pick(&legal),
            _ => Type::int(random.pick(&[8, 16, 32, 32, 64, 64, machine.pointer_bits])),
        };
        let (is_small, made) = (random.one_in(3), vec![None; tree.nodes.len()]);
        let to = Builder::new(machine, &mut random);
        let mut deriver = Deriver { to, tree, made, usual, is_small, accesses: Vec::new(), base: None, callee: None };
        deriver.to.param(0, Type::POINTER);
        deriver.root()?;
        deriver.program()
    }
}

pub fn llvm_type(ty: Ty) -> Option<String> {
    convert(ty).map(|ty| ty.to_string())
}

fn convert(ty: Ty) -> Option<Type> {
    let format = match (ty.kind(), ty.bits()) {
        (Kind::Integer, _) => None,
        (Kind::OtherFloat, 16) => Some(Format::BFloat),
        (Kind::Float, bits) => Some(Format::ALL.into_iter().find(|format| format.bits() == bits)?),
        _ => return None,
    };
    Some(format.map_or(Type::int(ty.bits()), Type::float).with_lanes(if ty.is_vector() { ty.lanes() } else { 0 }))
}

/// The operation that a node of this name is built for.
fn operation_for(node: &str) -> Option<&'static Operation> {
    let name = match node.trim_end_matches("_zero_undef").trim_end_matches("_lanes").trim_end_matches("_low") {
        "srl" => "lshr".into(),
        "sra" => "ashr".into(),
        "anyext" => "zext".into(),
        "fpextend" => "fpext".into(),
        "fpround" => "fptrunc".into(),
        "mask_ordered" => "fcmp ord".into(),
        "mask_gt" | "mask_ge" => node.replace("mask_", "icmp s"),
        "mask_eq" | "mask_ugt" | "mask_uge" => node.replace("mask_", "icmp "),
        "mask_oeq" | "mask_ogt" | "mask_oge" => node.replace("mask_", "fcmp "),
        "seto" => "fcmp ord".into(),
        "setuo" => "fcmp uno".into(),
        "seteq" | "setne" => node.replace("set", "icmp "),
        "setlt" | "setle" | "setgt" | "setge" => node.replace("set", "icmp s"),
        test if test.starts_with("setfu") || test.starts_with("seto") => {
            node.replace("setf", "set").replace("set", "fcmp ")
        }
        test if test.starts_with("set") => node.replace("set", "icmp "),
        test if test.len() == 5 && test.ends_with('o') => format!("{}withoverflow", &test[..4]),
        other => other.replace("int", "i").replace('_', ""),
    };
    let is_float = |it: &Operation| matches!(it.shape, Shape::Float(_));
    let prefixed = OPERATIONS.iter().find(|it| is_float(it) && node.strip_prefix('f') == Some(it.name));
    prefixed.or_else(|| OPERATIONS.iter().find(|it| it.name.replace('.', "") == name))
}

/// Whether a node asks what became of the operation before it.
fn is_link_test(name: &str) -> bool {
    ["carry", "borrow", "overflow"].contains(&name.trim_start_matches("no_")) || name.starts_with("chain_")
}

impl<'a> Deriver<'a> {
    fn node(&self, slot: usize) -> &'a Node {
        &self.tree.nodes[slot]
    }

    fn word(&self) -> Type {
        Type::int(self.to.machine.pointer_bits)
    }

    /// A type that the node's tests allow, or else one that those of its operands of the same type do.
    fn stated_type(&mut self, slot: usize) -> Option<Type> {
        let node = self.node(slot);
        let types = node.types.iter().filter_map(|&ty| convert(ty));
        let types: Vec<_> = types.filter(|&ty| ty.bits() > 1 && allows(self.to.machine, ty)).collect();
        if !(types.is_empty() || node.types.len() > 12 && types.contains(&self.usual)) {
            return Some(self.to.random.pick(&types));
        }
        let alike = match (node.name(), operation_for(node.name())) {
            ("select", _) => 1..3,
            ("rotl" | "rotr" | "sext_inreg", _) => 0..1,
            (_, Some(Operation { shape: Shape::Int(count) | Shape::Float(count), .. })) => 0..*count,
            _ => 0..0,
        };
        alike.into_iter().find_map(|index| self.stated_type(node.first + index))
    }

    fn type_where(&mut self, slots: &[usize], fits: impl Fn(Type) -> bool) -> Option<Type> {
        let stated = slots.iter().find_map(|&slot| self.stated_type(slot));
        let lanes = stated.unwrap_or(self.usual).lanes;
        let mut others: Vec<_> = [8, 16, 32, 64].map(Type::int).into();
        others.extend([Format::Single, Format::Double, Format::Single, Format::Double].map(Type::float));
        others.extend([random_type(self.to.machine, self.to.random), Type::BOOL]);
        self.to.random.rng.shuffle(&mut others);
        let others = others.iter().flat_map(|ty| [ty.with_lanes(lanes), ty.with_lanes(128 / ty.bits().max(8)), *ty]);
        stated.into_iter().chain([self.usual]).chain(others).find(|&ty| fits(ty) && allows(self.to.machine, ty))
    }

    fn root(&mut self) -> Option<()> {
        let node = self.node(0);
        let is_of_threads = |name: &str| ["tls", "thread", "descriptor"].iter().any(|word| name.contains(word));
        match node.name() {
            name if is_of_threads(name) || is_of_threads(self.node(node.first).name()) => {
                let model = self.to.random.rng.usize(..THREAD_MODELS.len());
                let place = self.to.machine.has("threads").then(|| self.filled_cell(model))?;
                let place = self.to.push(Type::POINTER, Op::Opaque, vec![place]);
                self.to.output(place);
                Some(())
            }
            "masked_store" => {
                let ty = self.type_where(&[node.first], |ty| ty.lanes > 0 && ty.is_loadable())?;
                let args = self.masked(node.first + 1, ty, Some(node.first))?;
                self.to.effect(Op::MaskedStore, args);
                Some(())
            }
            "mask_bits" => {
                let ty = self.stated_type(node.first).filter(|ty| ty.lanes > 0)?;
                let signs = self.signs(ty);
                let bits = self.to.push(Type::int(ty.lanes), Op::BitCast, vec![signs]);
                self.finish(bits);
                Some(())
            }
            "brcond" => self.value(node.first, Type::BOOL).map(|holds| self.branch(Exit::Branch, holds)),
            "brind" => {
                let (holds, callee) = (self.to.param(0, Type::BOOL), self.callee(node.first)?);
                self.branch(Exit::Indirect(callee), holds);
                Some(())
            }
            "call" | "tail_call" => {
                let is_tail = node.name() == "tail_call";
                let callee = if self.has_address(node.first) { Callee::Direct } else { self.callee(node.first)? };
                let linkage = self.to.random.pick(&["", "dso_local"]);
                let mut to = Builder::new(self.to.machine, self.to.random);
                to.param(0, Type::POINTER);
                to.output(Operand::int(8, 1));
                self.callee = Some(Function { linkage, ..to.function });
                self.to.reserve(1);
                // What a call must do may depend on the registers that are in use.
                let widest = self.to.machine.description.legal_types.iter().filter_map(|it| convert(it.0));
                let widest =
                    widest.filter(|&ty| allows(self.to.machine, ty) && ty.is_int()).max_by_key(|ty| ty.total_bits());
                if let Some(ty) = widest.filter(|_| self.to.random.rng.bool()) {
                    let [a, b] = [0, 1].map(|_| self.to.param(0, ty));
                    let sum = self.to.binary("add", a, b);
                    self.to.output(sum);
                }
                self.to.effect(Op::Call { function: 2, callee, is_tail }, vec![OUTPUT]);
                Some(())
            }
            "atomic_fence" => {
                let ordering = self.to.random.pick(&["acquire", "release", "acq_rel", "seq_cst"]);
                self.to.machine.has_fences().then(|| self.to.effect(Op::Fence(ordering), Vec::new()))
            }
            "store" | "unaligned_store" | "truncstore" | "atomic_store" => {
                let ty = self.type_where(&[node.first], Type::is_loadable)?;
                let (pointer, mut value) = (self.address(node.first + 1)?, self.value(node.first, ty)?);
                if !matches!(node.name(), "store" | "unaligned_store") {
                    let bits = self.inner(0, ty)?;
                    value = self.to.resize("zext", value, bits);
                }
                let access = self.access(0, &pointer, self.to.type_of(&value))?;
                self.to.effect(Op::Store(access), vec![pointer.clone(), value]);
                if matches!(pointer, Operand::Cell(_)) {
                    let left = self.to.push(Type::int(16), Op::Load(VOLATILE), vec![pointer]);
                    self.to.output(left);
                }
                Some(())
            }
            _ if self.has_address(0) => {
                let pointer = self.address(0)?;
                let pointer = self.to.push(Type::POINTER, Op::Opaque, vec![pointer]);
                self.to.output(pointer);
                Some(())
            }
            name => {
                let operation = operation_for(name);
                let is_test = operation.is_some_and(|it| matches!(it.shape, Shape::IntTest | Shape::FloatTest));
                let is_flags = operation.is_none() && node.types.iter().any(|ty| ty.kind() == Kind::Special)
                    || operation.is_none()
                        && node.op.is_some_and(|op| matches!(op.keys[0], Key::Operand(_)))
                        && name != "extractelt";
                if is_test || is_flags || is_link_test(name) {
                    return self.test(is_flags);
                }
                let is_plain = operation.filter(|it| matches!(it.shape, Shape::Int(_) | Shape::Float(_)));
                let lane = self.stated_type(node.first).filter(|_| name == "extractelt").map(Type::element);
                let ty = lane.or_else(|| self.type_where(&[0], |ty| is_plain.is_none_or(|it| it.takes(ty))))?;
                let value = self.value(0, ty)?;
                self.finish(value);
                Some(())
            }
        }
    }

    /// A result that is returned is not folded into a store.
    fn finish(&mut self, value: Operand) {
        self.to.function.result = Some(self.to.type_of(&value));
        self.to.function.blocks[self.to.block].selector = Some(value);
    }

    fn test(&mut self, is_flags: bool) -> Option<()> {
        let of_mask = |this: &mut Self| this.stated_type(0).filter(|ty| ty.lanes > 0);
        let operands = self.stated_type(self.node(0).first).or_else(|| of_mask(self)).unwrap_or(self.usual);
        let operands = if is_link_test(self.node(0).name()) { operands.element() } else { operands };
        let holds = self.value(0, Type::BOOL.with_lanes(operands.lanes))?;
        let value = match self.to.random.rng.u32(..if is_flags && operands.lanes == 0 { 3 } else { 1 }) {
            0 if operands.lanes > 0 => self.to.resize("sext", holds, operands.bits()),
            0 => {
                let bits = self.to.random.pick(&[32, 32, 64]).min(self.to.machine.pointer_bits);
                self.to.resize("zext", holds, bits)
            }
            1 => {
                let args = vec![holds, self.to.param(0, self.word()), self.to.param(0, self.word())];
                self.to.push(self.word(), Op::Select, args)
            }
            _ => {
                self.branch(Exit::Branch, holds);
                return Some(());
            }
        };
        self.finish(value);
        Some(())
    }

    fn branch(&mut self, exit: Exit, holds: Operand) {
        let edges = [1, 2].map(|to| Edge { to, args: Vec::new() }).into();
        let blocks = &mut self.to.function.blocks;
        (blocks[0].exit, blocks[0].selector, blocks[0].edges) = (exit, Some(holds), edges);
        blocks.resize(3, Block::default());
        for block in 1..3 {
            self.to.block = block;
            self.to.output(Operand::int(8, block));
        }
    }

    fn callee(&mut self, slot: usize) -> Option<Callee> {
        let callee = if self.node(slot).name() == "load" { Callee::InMemory } else { Callee::InRegister };
        self.to.machine.has("indirect").then_some(callee)
    }

    /// The width of a node's inner type.
    fn inner(&mut self, slot: usize, ty: Type) -> Option<u32> {
        let bits = self.node(slot).inner.unwrap_or_else(|| self.to.random.pick(&[8, 16, 32]));
        (ty.is_int() && bits <= ty.bits()).then_some(bits)
    }

    fn access(&mut self, slot: usize, pointer: &Operand, ty: Type) -> Option<Access> {
        let name = self.node(slot).name();
        let weak = if name == "atomic_load" { "acquire" } else { "release" };
        let ordering = name.starts_with("atomic").then(|| self.to.random.pick(&["monotonic", weak, "seq_cst"]));
        if self.accesses.iter().all(|access| access.0 != *pointer) {
            self.accesses.push((pointer.clone(), self.base.take(), ty));
        }
        let is_possible = ordering.is_none() || self.to.machine.has_atomics_of(ty.total_bits());
        is_possible.then_some(Access {
            align: if name.starts_with("unaligned") { 1 } else { ty.bytes().next_power_of_two().min(16) as u32 },
            ordering,
            ..Access::default()
        })
    }

    /// Whether a node is the address of an object, with perhaps something added.
    fn has_address(&self, slot: usize) -> bool {
        let node = self.node(slot);
        matches!(node.name(), "symbol" | "got_symbol" | "frameindex")
            || matches!(node.name(), "add" | "or") && (0..2).any(|index| self.has_address(node.first + index))
    }

    fn once(&mut self, slot: usize, make: impl FnOnce(&mut Self, usize) -> Option<Operand>) -> Option<Operand> {
        let slot = self.node(slot).same_as.unwrap_or(slot);
        if self.made[slot].is_none() {
            self.made[slot] = make(self, slot);
        }
        self.made[slot].clone()
    }

    fn address(&mut self, slot: usize) -> Option<Operand> {
        self.once(slot, Self::new_address).filter(|made| self.to.type_of(made) == Type::POINTER)
    }

    fn new_address(&mut self, slot: usize) -> Option<Operand> {
        let node = self.node(slot);
        let objects = ["", "", "", "", "symbol", "frameindex"];
        let mut pointer = match if node.is_complex { self.to.random.pick(&objects) } else { node.name() } {
            "add" | "or" => {
                let [a, b] = [node.first, node.first + 1];
                let is_second = self.has_address(b) || !self.has_address(a) && self.node(a).op.is_some();
                let (base, index) = if is_second { (b, a) } else { (a, b) };
                let args = vec![self.address(base)?, self.value(index, self.word())?];
                return Some(self.to.push(Type::POINTER, Op::Address(1), args));
            }
            name @ ("symbol" | "got_symbol") => {
                Operand::Memory { is_local: name == "symbol", offset: self.to.random.pick(&[0, 0, 16]) }
            }
            name if (name == "imm" || node.range.is_some()) && !self.to.machine.recipe.free_addresses.is_empty() => {
                let index = self.to.random.rng.usize(..self.to.machine.recipe.free_addresses.len());
                self.filled_cell(THREAD_MODELS.len() + index)
            }
            "frameindex" => {
                let object = self.to.push(Type::POINTER, Op::Alloca { align: 16 }, vec![Operand::int(16, 200)]);
                let size = Operand::splat(self.word(), 200);
                self.to.effect(Op::Bulk("memcpy"), vec![object.clone(), Operand::memory(0), size]);
                object
            }
            _ => {
                self.base = Some(self.to.function.blocks[0].params.len() - 1);
                self.to.param(0, Type::POINTER)
            }
        };
        if node.is_complex && self.to.random.one_in(3) {
            let (extension, bits) = (self.to.random.pick(&["zext", "sext"]), self.to.random.pick(&[32, 64]));
            let index = self.to.param(0, Type::int(bits.min(self.word().bits())));
            let index = self.to.resize(extension, index, self.word().bits());
            let scale = self.to.random.pick(&[1, 2, 4, 8, 16]);
            pointer = self.to.push(Type::POINTER, Op::Address(scale), vec![pointer, index]);
        }
        if node.is_complex && self.to.random.rng.bool() {
            let offset = self.number(&Node::default(), self.word());
            pointer = self.to.push(Type::POINTER, Op::Address(1), vec![pointer, offset]);
        }
        Some(pointer)
    }

    fn filled_cell(&mut self, index: usize) -> Operand {
        let contents = self.to.param(0, Type::int(16));
        self.to.effect(Op::Store(VOLATILE), vec![Operand::Cell(index), contents]);
        Operand::Cell(index)
    }

    /// A constant at the ends of the node's range, if it has one.
    fn number(&mut self, node: &Node, ty: Type) -> Operand {
        let random = &mut *self.to.random;
        let number = match (node.equals, node.range) {
            (Some(number), _) => number.into(),
            (_, Some(range)) if !self.is_small => {
                let top = power(u32::from(range.bits) - u32::from(range.signed));
                let least = if range.signed { -&top } else { BigInt::ZERO };
                let any = random.integer(range.bits.into()) + &least;
                random.pick(&[&top - 1, least.clone(), least + 1, any]) << range.shift
            }
            (_, Some(range)) => BigInt::from(random.rng.u32(..1 << (range.bits - 1).clamp(1, 4))) << range.shift,
            _ if self.is_small => random.rng.u32(..16).into(),
            _ if random.one_in(6) => random.pick(&[0, 0, -1]).into(),
            _ if node.name() == "wide_imm" => return self.to.constant(ty),
            _ => random.lane(ty),
        };
        random.earlier.extend([number.clone(), number.clone(), number.clone()]);
        Operand::splat(ty, if ty.format() == Some(Format::X87) { BigInt::ZERO } else { number })
    }

    fn value(&mut self, slot: usize, ty: Type) -> Option<Operand> {
        let made = self.once(slot, |this, slot| this.new_value(slot, ty))?;
        (self.to.type_of(&made) == ty && allows(self.to.machine, ty)).then_some(made)
    }

    fn new_value(&mut self, slot: usize, ty: Type) -> Option<Operand> {
        let node = self.node(slot);
        let [a, b, c] = [0, 1, 2].map(|index| node.first + index);
        let lane = |lane: u32| Operand::int(32, lane);
        let (op, args) = match node.name() {
            "imm" | "fpimm" | "wide_imm" => return Some(self.number(node, ty)),
            "" if node.equals.is_some() || node.range.is_some() => return Some(self.number(node, ty)),
            "" if node.is_complex && ty.is_int() => {
                let value = self.to.param(0, ty);
                let amount = Operand::splat(ty, self.to.random.rng.u32(..ty.bits()));
                let name = self.to.random.pick(&["shl", "lshr", "ashr", "and"]);
                return Some(self.to.binary(name, value, amount));
            }
            "" | "undef" => return Some(self.to.param(0, ty)),
            "select" => {
                let lanes = if self.node(a).op.is_some() || self.to.random.rng.bool() { 0 } else { ty.lanes };
                (Op::Select, vec![self.value(a, Type::BOOL.with_lanes(lanes))?, self.value(b, ty)?, self.value(c, ty)?])
            }
            "freeze" => (Op::Freeze, vec![self.value(a, ty)?]),
            name @ ("load" | "zextload" | "sextload") if ty.is_int() && ty.lanes == 0 && self.reads_code(a) => {
                let narrow = if name == "load" { ty } else { Type::int(self.inner(slot, ty)?) };
                let offset = self.to.param(0, Type::int(8));
                let value = (narrow.is_loadable() && narrow.bytes() <= 16)
                    .then(|| self.to.push(narrow, Op::Lookup, vec![offset]))?;
                return Some(self.to.resize(if name == "sextload" { "sext" } else { "zext" }, value, ty.bits()));
            }
            "load" | "unaligned_load" if ty.is_loadable() => {
                let pointer = self.address(a)?;
                (Op::Load(self.access(slot, &pointer, ty)?), vec![pointer])
            }
            name if name.contains("load") || name.starts_with("atomic") => return self.narrow_access(slot, ty),
            "sext_inreg" => {
                let (value, bits) = (self.value(a, ty)?, self.inner(slot, ty)?);
                let narrow = self.to.resize("sext", value, bits);
                return Some(self.to.resize("sext", narrow, ty.bits()));
            }
            name @ ("rotl" | "rotr") if ty.is_int() => {
                let (value, shift) = (self.value(a, ty)?, Operation::named(&name.replace("rot", "fsh")));
                (Op::Lanewise(shift, 0), vec![value.clone(), value, self.value(b, ty)?])
            }
            name @ ("mulhu" | "mulhs") if ty.is_int() => {
                let (a, b) = (self.value(a, ty)?, self.to.constant(ty));
                let division = if name == "mulhu" { "udiv" } else { "sdiv" };
                return (ty.bits() > 1 && self.to.machine.has(division)).then(|| self.to.binary(division, a, b));
            }
            "bitconvert" | "bits_to_float" | "float_to_bits" if ty.is_loadable() => {
                let fits = |it: Type| it.total_bits() == ty.total_bits() && it != ty;
                let from = self.type_where(&[a], fits).unwrap_or(Type::int(ty.total_bits()));
                (Op::BitCast, vec![self.value(a, from)?])
            }
            "extractelt" => {
                let from = self.type_where(&[a], |it| it.lanes > 0 && it.element() == ty)?;
                let number = self.node(b).equals.map_or(self.to.random.rng.u32(..from.lanes), |it| it as u32);
                (Op::Extract, vec![self.value(a, from)?, lane(number)])
            }
            "splat" if ty.lanes > 0 => {
                let args = vec![Operand::splat(ty, 0), self.value(a, ty.element())?, lane(0)];
                (Op::Shuffle(vec![0; ty.count()]), vec![self.to.push(ty, Op::Insert, args), Operand::splat(ty, 0)])
            }
            name if ty.lanes > 0 && named_lanes(name, 1, 0).is_some() => return self.shuffle(slot, ty),
            "masked_load" if ty.lanes > 0 && ty.is_loadable() => (Op::MaskedLoad, self.masked(a, ty, None)?),
            name if is_link_test(name) => return self.link_test(name, ty),
            "addc" | "subc" | "mulc" | "adde" | "sube" if ty.is_int() && ty.lanes == 0 && ty.bits() > 1 => {
                return self.link(slot, ty);
            }
            "build_vector" | "scalar_to_vector" | "insertelt" if ty.lanes > 0 => {
                let first = if self.to.random.rng.bool() { self.to.param(0, ty) } else { Operand::splat(ty, 0) };
                let count = self.to.random.pick(&[1, ty.lanes, ty.lanes]);
                return Some((0..count).fold(first, |vector, number| {
                    let args = vec![vector, self.to.param(0, ty.element()), lane(number)];
                    self.to.push(ty, Op::Insert, args)
                }));
            }
            _ => return self.operation(slot, ty),
        };
        Some(self.to.push(ty, op, args))
    }

    /// The shuffle of a node's name. For a target's own node, any.
    fn shuffle(&mut self, slot: usize, ty: Type) -> Option<Operand> {
        let (node, start) = (self.node(slot), self.to.random.rng.usize(..ty.count()));
        let from = match node.name() {
            "low_half" | "high_half" => ty.with_lanes(ty.lanes * 2),
            "concat" => ty.with_lanes(ty.lanes.div_ceil(2)),
            _ => ty,
        };
        let lanes = named_lanes(node.name(), ty.count(), start);
        let lanes = lanes.unwrap_or_else(|| any_lanes(self.to.random, ty.count(), ty.count()));
        let first = self.value(node.first, from)?;
        let second = match self.node(node.first + 1).name() {
            "imm" | "undef" if self.to.random.rng.bool() => first.clone(),
            "imm" | "undef" => Operand::splat(from, 0),
            _ => self.value(node.first + 1, from)?,
        };
        Some(self.to.push(ty, Op::Shuffle(lanes), vec![first, second]))
    }

    /// Which lanes of a new parameter are negative.
    fn signs(&mut self, like: Type) -> Operand {
        let ty = like.with_bits(like.bits());
        let value = self.to.param(0, ty);
        self.to.binary("icmp slt", value, Operand::splat(ty, 0))
    }

    fn masked(&mut self, address: usize, ty: Type, stored: Option<usize>) -> Option<Vec<Operand>> {
        let pointer = self.address(address)?;
        self.access(address, &pointer, ty)?;
        let lanes = stored.map_or(Some(Operand::splat(ty, 0)), |slot| self.value(slot, ty))?;
        Some(vec![pointer, self.signs(ty), lanes])
    }

    /// A part of a wider operation, or one whose flags are tested.
    fn link(&mut self, slot: usize, ty: Type) -> Option<Operand> {
        let node = self.node(slot);
        let (name, takes_carry) = (&node.name()[..3], node.name().ends_with('e'));
        let others = [0, 1].map(|_| self.to.param(0, ty));
        let (a, b) = (self.value(node.first, ty)?, self.value(node.first + 1, ty)?);
        if name != "mul" && self.to.random.rng.bool() {
            let (bits, wide) = (ty.bits(), Type::int(ty.bits() * 2));
            let [a, b] = [(a, &others[0]), (b, &others[1])].map(|(own, other)| {
                let [low, high] = if takes_carry { [other.clone(), own] } else { [own, other.clone()] };
                let [low, high] = [low, high].map(|half| self.to.resize("zext", half, 2 * bits));
                let high = self.to.binary("shl", high, Operand::splat(wide, bits));
                self.to.binary("or", high, low)
            });
            let whole = allows(self.to.machine, wide).then(|| self.to.binary(name, a, b))?;
            self.to.output(whole.clone());
            return Some(self.to.resize("zext", whole, bits));
        }
        let (value, test) = if takes_carry {
            let [x, y] = others;
            let (low, carry) = self.to.with_carry(name == "sub", x, y);
            let carry = self.to.resize("zext", carry, ty.bits());
            let (value, carry) = self.to.limb(name == "sub", a, b, carry);
            self.to.output(low);
            (value, carry)
        } else {
            let test = format!("{}{name}.with.overflow", self.to.random.pick(&["s", "u"]));
            (self.to.binary(name, a.clone(), b.clone()), self.to.binary(&test, a, b))
        };
        self.to.output(test);
        Some(value)
    }

    fn link_test(&mut self, name: &str, ty: Type) -> Option<Operand> {
        let word = self.word();
        let operands = Type::int(if name.starts_with("chain_") { 2 * word.bits() } else { word.bits() });
        let [a, b] = [0, 1].map(|_| self.to.param(0, operands));
        let (value, mut holds) = match name.trim_start_matches("no_") {
            _ if !ty.is_int() || ty.lanes > 0 || !allows(self.to.machine, operands) => return None,
            "overflow" => (self.to.binary("add", a.clone(), b.clone()), self.to.binary("sadd.with.overflow", a, b)),
            "carry" | "borrow" => self.to.with_carry(name.ends_with("borrow"), a, b),
            chain => (a.clone(), self.to.binary(operation_for(&chain.replace("chain_", "set"))?.name, a, b)),
        };
        self.to.output(value);
        if name.starts_with("no_") {
            holds = self.to.binary("xor", holds, Operand::int(1, 1));
        }
        Some(self.to.resize("zext", holds, ty.bits()))
    }

    /// Only a guard can tell that a load is from another address space.
    fn reads_code(&mut self, address: usize) -> bool {
        let node = self.node(address);
        self.to.machine.code_space.is_some() && node.op.is_none() && !node.is_complex && self.to.random.one_in(3)
    }

    /// An extending load, or an atomic access.
    fn narrow_access(&mut self, slot: usize, ty: Type) -> Option<Operand> {
        let node = self.node(slot);
        let (narrow, pointer) = (Type::int(self.inner(slot, ty.element())?), self.address(node.first)?);
        let access = self.access(slot, &pointer, narrow).filter(|_| ty.lanes == 0)?;
        let update = node.name().strip_prefix("atomic_load_").map(|name| name.replace("_m", "_sm"));
        let (op, count) = match node.name() {
            "atomic_cmp_swap" => (Op::CompareAndSwap(access), 2),
            "atomic_swap" => (Op::Update(None, access), 1),
            _ if let Some(name) = update => (Op::Update(Some(operation_for(&name)?), access), 1),
            _ => (Op::Load(access), 0),
        };
        let mut args = vec![pointer];
        for index in 1..=count {
            args.push(self.value(node.first + index, narrow)?);
        }
        let value = self.to.push(narrow, op, args);
        Some(self.to.resize(if node.name() == "sextload" { "sext" } else { "zext" }, value, ty.bits()))
    }

    /// The operation of the node's name. For a target's own node, any that could lead to it.
    fn operation(&mut self, slot: usize, ty: Type) -> Option<Operand> {
        let node = self.node(slot);
        let operands = [node.first, node.first + 1, node.first + 2];
        if operation_for(node.name()).is_none() && ty.lanes > 0 && self.to.random.rng.bool() {
            return self.shuffle(slot, ty);
        }
        if operation_for(node.name()).is_none() && ty.format().is_some() && self.to.random.rng.bool() {
            let mut args = operands.iter().map(|&slot| self.value(slot, ty)).collect::<Option<Vec<_>>>()?;
            let at = self.to.random.rng.usize(..args.len());
            args[at] = self.to.negated(args[at].clone());
            return self
                .to
                .machine
                .has("fma")
                .then(|| self.to.push(ty, Op::Lanewise(Operation::named("fma"), 0), args));
        }
        let guess = self.type_where(&operands, |it| it.lanes == ty.lanes)?;
        let could_be = |it: &&Operation| {
            it.gives(guess, ty) && (it.arity() > 1 || ty.bits() > 1) || it.gives(ty, ty) && ty.bits() > 1
        };
        let others: Vec<_> = OPERATIONS.iter().filter(could_be).collect();
        let operation = operation_for(node.name()).or_else(|| self.to.random.rng.choice(others))?;
        // Once types are legal, a comparison gives a wider integer.
        let is_test = matches!(operation.shape, Shape::IntTest | Shape::FloatTest);
        let result = if is_test && ty.is_int() { ty.with_bits(1) } else { ty };
        let operands = &operands[..operation.arity()];
        let from = Some(ty).filter(|_| !is_test && operation.gives(ty, ty));
        let from = from.or_else(|| self.stated_type(operands[0]).filter(|_| node.name().ends_with("_low")));
        let from = from.or_else(|| self.type_where(operands, |from| operation.gives(from, result)))?;
        // A conversion of the low lanes comes of one between short vectors.
        let from = if node.name().ends_with("_low") { from.with_lanes(ty.lanes) } else { from };
        let mut args = operands.iter().map(|&slot| self.value(slot, from)).collect::<Option<Vec<_>>>()?;
        operation.gives(from, result).then_some(())?;
        if node.name().ends_with("_lanes") && operation.guard == Guard::Shift {
            args[1] = Operand::splat(from, self.to.random.rng.u32(..from.bits()));
        }
        let is_first = [Flags::NUW, Flags::EXACT, Flags::DISJOINT, Flags::NNEG].iter().any(|&it| node.has(it));
        let flags = u8::from(is_first || node.name().ends_with("_undef")) | u8::from(node.has(Flags::NSW)) << 1;
        let value =
            self.to.machine.has(operation.name).then(|| self.to.push(result, Op::Lanewise(operation, flags), args))?;
        Some(if result == ty {
            value
        } else {
            self.to.resize(if ty.lanes > 0 { "sext" } else { "zext" }, value, ty.bits())
        })
    }

    /// Adds an entry that makes several calls. A call whose inputs would cost a flag or need a guard is left out, as
    /// the function would then no longer be the pattern.
    fn program(mut self) -> Option<Program> {
        self.to.function.attributes = self.to.random.pick(&["nounwind", "nounwind", "nounwind", "optsize minsize"]);
        let function = std::mem::take(&mut self.to.function);
        let params = function.blocks[0].params[1..].iter().map(|&var| function.types[var]).collect();
        let main = Callable { index: 1, params, result: function.result, output_bytes: self.to.output_bytes };
        let mut functions = vec![Function::default(), function];
        functions.extend(self.callee.take());
        let mut program = Program { machine: self.to.machine, functions, memory: Vec::new() };
        let (mut kept, mut weakened) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS * 4 {
            if let Some((inputs, is_intact)) = self.round(&program, &main).filter(|_| kept.len() < ROUNDS) {
                if is_intact { &mut kept } else { &mut weakened }.push(inputs);
            }
        }
        let rounds = if kept.is_empty() { &weakened[..weakened.len().min(ROUNDS)] } else { &kept[..] };
        program.functions[0] = self.entry(&main, rounds);
        program.settle().ok().filter(|_| !rounds.is_empty()).map(|_| program)
    }

    fn input(&mut self, ty: Type) -> Operand {
        let is_small = ty.is_int() && (self.is_small || self.to.random.one_in(6));
        if is_small { Operand::splat(ty, self.to.random.rng.u8(..8)) } else { self.to.constant(ty) }
    }

    /// The arguments of a call, and then what each access finds. In place of a pointer stands its distance from the
    /// call's own part of the memory, which is found by moving each access that misses.
    fn round(&mut self, program: &Program, main: &Callable) -> Option<(Vec<Operand>, bool)> {
        let mut inputs = Vec::<Operand>::new();
        for ty in main.params.iter().copied().chain(self.accesses.clone().into_iter().map(|access| access.2)) {
            let equal = inputs.iter().find(|it| matches!(it, Operand::Constant(other, _) if *other == ty)).cloned();
            inputs.push(match equal.filter(|_| self.to.random.one_in(4)) {
                _ if ty == Type::POINTER => Operand::Memory { is_local: true, offset: FAR },
                Some(equal) => equal,
                None => self.input(ty),
            });
        }
        for _ in 0..=self.accesses.len() {
            let mut trial = program.clone();
            trial.functions[0] = self.entry(main, std::slice::from_ref(&inputs));
            let Err(invalid) = trial.settle() else {
                let flags = |op: &Op| if let Op::Lanewise(_, flags) = op { *flags } else { 0 };
                let mut pairs = trial.functions[1].insts().zip(program.functions[1].insts());
                return Some((inputs, pairs.all(|(new, old)| !new.is_guarded && flags(&new.op) == flags(&old.op))));
            };
            let Invalid::OutOfBounds(pointer, reached) = invalid else { return None };
            let index = self.accesses.iter().position(|access| access.0 == pointer)?;
            let Operand::Memory { offset, .. } = &mut inputs[self.accesses[index].1?] else { return None };
            *offset = offset.wrapping_add((SCRATCH + cell(index)) as i64).wrapping_sub(reached);
        }
        None
    }

    fn entry(&mut self, main: &Callable, rounds: &[Vec<Operand>]) -> Function {
        let (word, mut entry) = (self.word(), Builder::new(self.to.machine, self.to.random));
        for (round, inputs) in rounds.iter().enumerate() {
            let (start, mut args) = (SCRATCH + round * cell(self.accesses.len()), Vec::new());
            for input in &inputs[..main.params.len()] {
                args.push(match *input {
                    Operand::Memory { offset, .. } => {
                        let base = entry.push(Type::POINTER, Op::Opaque, vec![Operand::memory(start)]);
                        entry.push(Type::POINTER, Op::Address(1), vec![base, Operand::splat(word, offset)])
                    }
                    _ => input.clone(),
                });
            }
            for (index, contents) in inputs[main.params.len()..].iter().enumerate() {
                let store = Op::Store(Access { align: 1, ..Access::default() });
                entry.effect(store, vec![Operand::memory(start + cell(index)), contents.clone()]);
            }
            call_main(&mut entry, main, start, args);
        }
        entry.function
    }
}

/// Outside of the memory.
const FAR: i64 = 20_000;

/// Where in a call's part of the memory an access goes. The results come first.
fn cell(access: usize) -> usize {
    64 + 32 * access
}
