//! Makes well-typed random nodes: instances of the source of a rule, and whole blocks.

use super::WIDTHS;
use super::interpret::{ADDRESS, OBJECT_BYTES};
use super::shapes::Shape;
use crate::dag::float_format::FloatFormat;
use crate::dag::{Access, Dag, Flags, Node, Op, Ty, Value, op};
use crate::evaluate::{Datum, Number};
use crate::ir::Align;
use crate::mir::{StackKind, Symbol};
use crate::target::mock::Random;
use num_bigint::BigInt;

const FLOATS: [Ty; 7] = [Ty::F16, Ty::BF16, Ty::F32, Ty::F32, Ty::F64, Ty::F64, Ty::F128];
#[rustfmt::skip]
const INTEGER_OPS: [Op; 32] = [
    op::AND, op::AND, op::AND, op::OR, op::OR, op::XOR, op::ADD, op::ADD, op::SUB, op::MUL, op::SHL, op::SHL, op::SRL,
    op::SRL, op::SRA, op::ZEXT, op::ZEXT, op::SEXT, op::TRUNC, op::TRUNC, op::SELECT, op::SEXT_INREG, op::UDIV,
    op::UREM, op::SDIV, op::SREM, op::UMIN, op::SMAX, op::BSWAP, op::CTPOP, op::ROTL, op::EXTRACTELT,
];
const COMPARISONS: [Op; 6] = [op::SETEQ, op::SETNE, op::SETLT, op::SETGE, op::SETULT, op::SETUGT];

/// A lane that is likely to be at an edge, or to be related to one of the `recent` ones.
pub fn edge_value(random: &mut Random, ty: Ty, recent: &mut Vec<u128>) -> u128 {
    let (bits, noise) = (ty.bits(), (0..4).fold(0, |all: u128, _| all << 32 | random.below(1 << 32) as u128));
    let (place, nudge) = (random.below(bits as usize) as u32, random.one_of(&[0, 0, 1, u128::MAX]));
    let earlier = if recent.is_empty() { noise } else { random.one_of(recent) };
    let value = if ty.is_float() {
        let format = FloatFormat::of(ty);
        let exponent = random.one_of(&[-1, 0, 1, 1, 7, 8, 31, 32, 63, 64, format.precision as i32 - 1]);
        let (power, fraction) = (format.power_of_two(exponent), noise & (2 * format.quiet() - 1));
        let short = power | fraction >> (format.precision - 3) << (format.precision - 3);
        let special = [0, 0, 1, format.infinity(), format.infinity() | format.quiet(), earlier];
        let choices = [power, power - 1, power | fraction, short, short, noise, random.one_of(&special)];
        random.one_of(&choices) ^ random.one_of(&[0, 0, format.sign()])
    } else {
        match random.below(12) {
            0 => nudge,
            1 => (1u128 << (bits - 1)).wrapping_add(nudge),
            2 | 3 => (1u128 << place).wrapping_add(nudge),
            4 => random.one_of(&[u128::from(bits - 1), bits.into(), 8, 16, 24, 255, 0xffff]),
            5 => random.one_of(&[!earlier, earlier.wrapping_neg(), u128::from(bits).wrapping_sub(earlier)]),
            6 => earlier.wrapping_add(nudge),
            7 => noise >> (127 - place),
            8 => !(noise >> (127 - place)),
            9 => place.into(),
            _ => noise,
        }
    };
    recent.push(value & u128::MAX >> (128 - bits));
    recent[recent.len() - 1]
}

#[derive(Clone, Copy)]
pub enum Constants {
    Random,
    Counter(u64),
}

pub struct Generator<'a> {
    dag: &'a mut Dag,
    random: Random,
    width: u32,
    /// Whether all that a rule leaves open is a variable.
    is_plain: bool,
    constants: Constants,
    recent: Vec<u128>,
    bases: Vec<Value>,
    /// What stands for the open operands of the rule.
    pub operands: Vec<Value>,
    pub constant_bits: u32,
}

impl<'a> Generator<'a> {
    pub fn new(dag: &'a mut Dag, seed: u64, width: u32, is_plain: bool, constants: Constants) -> Self {
        let is_legalized = dag.is_legalized;
        dag.reset(dag.function.features, true);
        dag.is_legalized = is_legalized;
        dag.function.blocks.push(Default::default());
        let (random, recent, bases, operands) = (Random::new(seed), Vec::new(), Vec::new(), Vec::new());
        let mut this = Self { dag, random, width, is_plain, constants, recent, bases, operands, constant_bits: 0 };
        this.width = if this.allows(Ty::int(width)) { width } else { this.integer().bits() };
        this
    }

    fn chance(&mut self, one_in: usize) -> bool {
        self.random.below(one_in) == 0
    }

    fn allows(&self, ty: Ty) -> bool {
        !self.dag.is_legalized || self.dag.legality.has_type(ty)
    }

    fn integer(&mut self) -> Ty {
        let widths: Vec<_> = WIDTHS.into_iter().map(Ty::int).filter(|&ty| self.allows(ty)).collect();
        self.random.one_of(&widths)
    }

    fn any_type(&mut self) -> Ty {
        let element = if self.chance(4) { self.random.one_of(&FLOATS) } else { Ty::int(self.width) };
        let lanes = if self.is_plain { 0 } else { self.random.one_of(&[0, 0, 0, 0, 2, 128 / element.bits().max(8)]) };
        element.with_lanes(lanes)
    }

    fn finish(&mut self) {
        self.dag.order.append(&mut self.dag.pending);
        self.dag.order_ends.push(self.dag.order.len() as u32);
    }

    pub fn instance(&mut self, shape: &Shape) -> Option<Value> {
        let (op, _) = shape.slots[0].op?;
        let fits = |this: &mut Self| {
            let ty = this.any_type();
            let ty = if is_test(this.dag, op) { this.dag.boolean_type(ty) } else { ty };
            let ty = if this.dag.info(op).writes { Ty::VOID } else { ty };
            this.operand_types(op, ty).map(|_| ty)
        };
        let ty = (0..20).find_map(|_| fits(self))?;
        if self.dag.info(op).reads || self.dag.info(op).writes {
            (0..self.random.below(3)).for_each(|_| self.statement());
        }
        let root = self.slot(shape, 0, ty, &mut [Value::NONE; 32])?;
        // A remainder gets its quotient beside it.
        if let Some(index) = [op::UREM, op::SREM].iter().position(|&it| it == self.dag.op(root)) {
            let last = self.dag.pending.pop();
            let quotient = self.dag.push(Node { op: [op::UDIV, op::SDIV][index], ..self.dag[root] });
            self.dag[quotient].uses = 1;
            self.dag.pending.extend(last);
        }
        self.dag[root].uses += 1;
        self.finish();
        Some(root)
    }

    fn slot(&mut self, shape: &Shape, index: usize, ty: Ty, made: &mut [Value; 32]) -> Option<Value> {
        let slot = shape.slots[index];
        let value = match slot.op {
            _ if slot.types.is_some_and(|types| !types.contains(ty)) => return None,
            _ if let Some(earlier) = slot.same_as => made[usize::from(earlier)],
            _ if let Some(number) = slot.number => self.dag.constant(ty, number),
            Some((op::IMM | op::FPIMM | op::WIDE_IMM, _)) => self.constant(ty),
            Some((op, first)) => {
                let flags = slot.flags.unwrap_or(Flags::NONE);
                let operand = &mut |this: &mut Self, at: usize, ty: Ty| match shape.slots[usize::from(first) + at] {
                    open if open.op.is_none() && open.same_as.is_none() && this.is_address(op, at) => {
                        made[usize::from(first) + at] = this.address();
                        Some(made[usize::from(first) + at])
                    }
                    _ => this.slot(shape, usize::from(first) + at, ty, made),
                };
                self.node(op, ty, flags, slot.inner, operand)?
            }
            None => {
                let depth = if self.is_plain { 0 } else { self.random.below(3) as u32 };
                let value = self.expression(ty, depth);
                self.operands.push(value);
                value
            }
        };
        made[index] = value;
        (self.dag.ty(value) == ty).then_some(value)
    }

    fn is_address(&self, op: Op, operand: usize) -> bool {
        let info = self.dag.info(op);
        (info.reads || info.writes) && operand == usize::from(info.writes)
    }

    /// `None` if the operation can't have this type.
    fn operand_types(&mut self, op: Op, ty: Ty) -> Option<Vec<Ty>> {
        let (name, pointer) = (self.dag.info(op).name, self.dag.pointer_type());
        let (integer, float) = (ty.with_element(self.integer()), ty.with_element(self.random.one_of(&FLOATS)));
        let (is_integer, is_float, is_vector) = (ty.is_integer(), ty.is_float(), ty.is_vector());
        let usual = ty.with_element(Ty::int(self.width));
        let (fits, types) = match op {
            op::ZEXT | op::SEXT | op::ANYEXT => (is_integer && integer.bits() < ty.bits(), vec![integer]),
            op::TRUNC => (is_integer && integer.bits() > ty.bits(), vec![integer]),
            op::FPEXTEND => (is_float && float.bits() < ty.bits(), vec![float]),
            op::FPROUND => (is_float && float.bits() > ty.bits(), vec![float]),
            op::SINT_TO_FP | op::UINT_TO_FP => (is_float, vec![integer]),
            _ if name.starts_with("fp_to") => (is_integer, vec![float]),
            op::BITCONVERT => {
                let element = self.random.one_of(&[integer, float]).element();
                let from = element.with_lanes(Some(ty.total_bits() / element.bits()).filter(|&it| it > 1).unwrap_or(0));
                (from.total_bits() == ty.total_bits(), vec![from])
            }
            op::SELECT => (true, vec![self.dag.boolean_type(ty), ty, ty]),
            op::LOAD => (ty.bits().is_multiple_of(8), vec![pointer]),
            op::ZEXTLOAD | op::SEXTLOAD => (ty.is_small_integer() && ty.bits() > 8, vec![pointer]),
            op::STORE => (true, vec![Some(self.any_type()).filter(|ty| ty.bits().is_multiple_of(8))?, pointer]),
            op::TRUNCSTORE => (integer.bits() > 8, vec![integer, pointer]),
            op::EXTRACTELT => (!is_vector, vec![ty.with_lanes(128 / ty.bits().max(8)), pointer]),
            op::INSERTELT => (is_vector, vec![ty, ty.element(), pointer]),
            op::SHUFFLE => (is_vector, vec![ty; 2]),
            op::BLEND => (is_vector, vec![ty.as_integer(), ty, ty]),
            _ if name.starts_with("mask_o") => (is_vector && ty == float.as_integer(), vec![float; 2]),
            _ if name.starts_with("mask_") => (is_vector && is_integer, vec![ty; 2]),
            _ if is_test(self.dag, op) => {
                let is_on_floats = ["seto", "setfu", "setuo"].iter().any(|start| name.starts_with(start));
                (ty == self.dag.boolean_type(ty), vec![if is_on_floats { float } else { usual }; 2])
            }
            op::FSHL | op::FSHR => (is_integer, vec![ty; 3]),
            op::FMA | op::FMULADD => (is_float, vec![ty; 3]),
            op::BSWAP => (is_integer && ty.bits().is_multiple_of(16), vec![ty]),
            op::SEXT_INREG => (ty.is_small_integer() && ty.bits() > 1, vec![ty]),
            op::ABS | op::BITREVERSE => (is_integer, vec![ty]),
            _ if name.starts_with("ct") => (is_integer, vec![ty]),
            _ if (op::FNEG.0..=op::FCANONICALIZE.0).contains(&op.0) => (is_float, vec![ty]),
            _ => (if name.starts_with('f') { is_float } else { is_integer }, vec![ty; 2]),
        };
        (fits && self.allows(ty) && types.iter().all(|&ty| self.allows(ty))).then_some(types)
    }

    fn node(
        &mut self,
        op: Op,
        ty: Ty,
        flags: Flags,
        inner: Option<Ty>,
        operand: &mut dyn FnMut(&mut Self, usize, Ty) -> Option<Value>,
    ) -> Option<Value> {
        let types = (0..8).find_map(|_| self.operand_types(op, ty))?;
        let mut operands = Vec::new();
        for (index, &operand_type) in types.iter().enumerate() {
            operands.push(match (op, index) {
                (op::EXTRACTELT, 1) | (op::INSERTELT, 2) => self.lane_number(types[0]),
                _ => operand(self, index, operand_type)?,
            });
        }
        let (mut node, info) = (Node::new(op, ty, &operands), self.dag.info(op));
        let outer = if info.writes { types[0] } else { ty }.bits();
        match op {
            op::SHUFFLE => {
                let limit = ty.lanes() as usize * self.random.one_of(&[1, 2]);
                let lanes: Vec<_> = (0..ty.lanes()).map(|_| Some(self.random.below(limit) as u32)).collect();
                return Some(self.dag.shuffle([operands[0], operands[1]], lanes));
            }
            op::SEXT_INREG | op::ZEXTLOAD | op::SEXTLOAD | op::TRUNCSTORE => {
                let widths = WIDTHS.into_iter().filter(|&it| it < outer && (it % 8 == 0 || op == op::SEXT_INREG));
                let bits = inner.map_or_else(|| self.random.one_of(&widths.collect::<Vec<_>>()), Ty::bits);
                node = node.with_inner(Some(bits).filter(|&bits| bits < outer)?);
            }
            _ => {}
        }
        if info.reads || info.writes {
            node = node.with_access(self.access(operands[operands.len() - 1]));
        }
        let possible: &[Flags] = match op {
            op::ADD | op::SUB | op::MUL | op::SHL => &[Flags::NSW, Flags::NUW],
            op::SRL | op::SRA | op::UDIV | op::SDIV => &[Flags::EXACT],
            op::OR => &[Flags::DISJOINT],
            op::ZEXT => &[Flags::NNEG],
            _ => &[Flags::NONE],
        };
        let extra = if !self.is_plain && self.chance(8) { self.random.one_of(possible) } else { Flags::NONE };
        Some(self.dag.add(node.with_flags(flags).with_flags(extra)))
    }

    fn lane_number(&mut self, vector: Ty) -> Value {
        self.dag.lane_number(self.random.below(vector.lanes().min(4) as usize) as u32)
    }

    fn constant(&mut self, ty: Ty) -> Value {
        self.constant_bits += ty.bits();
        let bits = match &mut self.constants {
            Constants::Counter(counter) => super::field(counter, ty),
            Constants::Random => edge_value(&mut self.random, ty.element(), &mut self.recent),
        };
        let lanes: Datum<BigInt> = (0..ty.lanes()).map(|_| Some(BigInt::from_bits(bits))).collect();
        self.dag.constant_of(ty, &lanes)
    }

    /// Its number keeps it apart from the others.
    fn variable(&mut self, ty: Ty, mark: u16) -> Value {
        self.dag.push(Node { inner: self.dag.nodes.len() as u16 | mark, ..Node::new(op::RESULT, ty, &[]) })
    }

    fn expression(&mut self, ty: Ty, depth: u32) -> Value {
        let is_usable = |&&value: &&Value| self.dag.ty(value) == ty && self.dag[value].inner & ADDRESS == 0;
        let earlier: Vec<_> = self.dag.pending.iter().filter(is_usable).copied().collect();
        let op = match self.random.below(16) {
            _ if self.is_plain => return self.variable(ty, 0),
            0 | 1 if !earlier.is_empty() => return self.random.one_of(&earlier),
            2 => return self.constant(ty),
            _ if depth == 0 => return self.variable(ty, 0),
            3..=5 => self.random.one_of(&[op::LOAD, op::LOAD, op::ZEXTLOAD, op::SEXTLOAD]),
            6 if let Some(gathered) = self.gathered_bytes(ty) => return gathered,
            6..=11 if ty == self.dag.boolean_type(ty) => self.random.one_of(&COMPARISONS),
            6..=12 if ty.is_vector() => self.random.one_of(&[op::INSERTELT, op::SHUFFLE]),
            _ if ty.is_float() => self.random.one_of(&[op::FNEG, op::FABS, op::SELECT, op::BITCONVERT]),
            _ => self.random.one_of(&INTEGER_OPS),
        };
        let operand = &mut |this: &mut Self, index: usize, ty: Ty| {
            Some(match (op, index) {
                _ if this.is_address(op, index) => this.address(),
                (op::SHL | op::SRL | op::SRA, 1) => {
                    let step = if ty.bits() > 8 { this.random.one_of(&[1, 8]) } else { 1 };
                    this.dag.constant(ty, (this.random.below(ty.bits() as usize) / step * step) as i64)
                }
                (op::SELECT, 0) => this
                    .node(op::SETULT, ty, Flags::NONE, None, &mut |this, _, ty| Some(this.expression(ty, depth - 1)))?,
                (_, 1) if this.chance(2) => this.constant(ty),
                _ => this.expression(ty, depth - 1),
            })
        };
        let value = self.node(op, ty, Flags::NONE, None, operand).unwrap_or_else(|| self.variable(ty, 0));
        if self.dag.info(op).reads && self.chance(6) {
            self.statement();
        }
        value
    }

    /// Mostly the base that was used last.
    fn base(&mut self) -> Value {
        if self.bases.is_empty() {
            for index in 0..2 {
                let pointer = self.variable(self.dag.pointer_type(), ADDRESS);
                let slot = self.dag.stack_object(StackKind::Local, OBJECT_BYTES, Align::covering(8));
                let global = self.dag.symbol(Symbol::Global(index), true);
                self.dag[global].flags = Flags::VARIABLE;
                self.bases.extend([pointer, slot, global]);
            }
        } else if !self.chance(4) {
            return self.bases[0];
        }
        self.bases.swap(0, self.random.below(6));
        self.bases[0]
    }

    fn address(&mut self) -> Value {
        let (base, offset) = (self.base(), self.random.one_of(&[0, 0, 0, 1, 2, 3, 4, 8]));
        self.dag.offset(base, offset)
    }

    fn access(&mut self, address: Value) -> Access {
        let offset = match self.dag.op(address) {
            op::SYMBOL => self.dag.symbol_of(address).1,
            _ => self.dag.base_and_offset(address, 0, |_| true).1,
        };
        let align = Align::covering(self.random.one_of(&[1, 8, 8, 8])).at_offset(offset as u64);
        Access { volatile: self.chance(20), ..Access::aligned(align) }
    }

    fn load(&mut self, ty: Ty, base: Value, offset: u64) -> Value {
        let address = self.dag.offset(base, offset);
        let access = self.access(address);
        self.dag.load(ty, address, 0, access)
    }

    /// The numbers below `count`, up or down, and now and then with a flaw.
    fn arrangement(&mut self, count: u32) -> Vec<u32> {
        let mut numbers: Vec<_> = if self.chance(2) { (0..count).collect() } else { (0..count).rev().collect() };
        if self.chance(6) {
            numbers[self.random.below(count as usize)] = self.random.below(count as usize) as u32;
        }
        numbers
    }

    /// An integer made of bytes of memory, or of another integer.
    fn gathered_bytes(&mut self, ty: Ty) -> Option<Value> {
        let count = self.random.one_of(&[2, 2, 4, 8]);
        (ty.is_small_integer() && count <= ty.bits() / 8 && !self.dag.is_legalized).then_some(())?;
        let (base, source) = (self.base(), self.chance(2).then(|| self.variable(ty, 0)));
        let (mut whole, first) = (self.dag.constant(ty, 0), self.random.below((ty.bits() / 8 - count + 1) as usize));
        for (from, to) in self.arrangement(count).into_iter().zip(first as u32..) {
            let byte = match source {
                Some(source) => self.dag.bit_field(source, 8 * from, Ty::I8),
                None => self.load(Ty::I8, base, from.into()),
            };
            let wide = self.dag.resize(op::ZEXT, byte, ty);
            let shifted = self.dag.by_constant(op::SHL, wide, 8 * to);
            whole = self.dag.binary(op::OR, whole, shifted);
            if self.chance(16) {
                self.statement();
            }
        }
        Some(whole)
    }

    /// Stores side by side: of constants, of what is loaded, or of the pieces or lanes of one value.
    fn run_of_stores(&mut self) {
        let (piece, count) = (Ty::int(self.random.one_of(&[8, 8, 16, 32, 64])), self.random.one_of(&[2, 2, 4]));
        let (from, to, kind) = (self.base(), self.base(), self.random.below(4));
        let whole = if kind == 3 { piece.with_lanes(128 / piece.bits()) } else { Ty::I64 };
        let source = self.variable(whole, 0);
        for (index, place) in self.arrangement(count).into_iter().zip(self.arrangement(count)) {
            let value = match kind {
                0 => self.constant(piece),
                1 => self.load(piece, from, (index * piece.bytes()).into()),
                2 => self.dag.bit_field(source, index * piece.bits() % 64, piece),
                _ => self.dag.extract_lane(source, index % whole.lanes()),
            };
            let address = self.dag.offset(to, (place * piece.bytes()).into());
            let access = self.access(address);
            self.dag.store(value, address, 0, access);
            if self.chance(10) {
                self.statement();
            }
        }
    }

    /// A load, an operation with a constant, and a store to the same place.
    fn update(&mut self) {
        let (ty, address) = (Ty::int(self.random.one_of(&[16, 32, 64])), self.address());
        let (loaded, bits) = (self.load(ty, address, 0), 5i64 << self.random.below(ty.bits() as usize));
        let (op, constant) = self.random.one_of(&[(op::OR, bits), (op::XOR, bits), (op::AND, !bits)]);
        let (value, access) = (self.dag.by_constant(op, loaded, constant), self.access(address));
        if self.chance(4) {
            self.statement();
        }
        self.dag.store(value, address, 0, access);
    }

    fn statement(&mut self) {
        match self.random.below(8) {
            _ if self.dag.nodes.len() > 200 => {}
            0 | 1 if !self.dag.is_legalized => self.run_of_stores(),
            2 if !self.dag.is_legalized => self.update(),
            choice => {
                let (op, depth) = (if choice == 3 { op::TRUNCSTORE } else { op::STORE }, self.random.below(3) as u32);
                self.node(op, Ty::VOID, Flags::NONE, None, &mut |this, index, ty| {
                    Some(if index == 1 { this.address() } else { this.expression(ty, depth) })
                });
            }
        }
    }

    /// A block that ends in `ret`, which it gives. All that it computes ends up in memory.
    pub fn program(&mut self) -> Value {
        (0..self.random.below(4)).for_each(|_| self.statement());
        let value = self.expression(Ty::int(self.width), 4);
        let wide = self.dag.resize(op::ZEXT, value, Ty::int(self.width.next_power_of_two().max(8)));
        let address = self.base();
        self.dag.store(wide, address, 32, Access::aligned(Align::ONE));
        let end = self.dag.push(Node::new(op::RET, Ty::VOID, &[]));
        self.finish();
        end
    }
}

fn is_test(dag: &Dag, op: Op) -> bool {
    dag.info(op).inverse.is_some() || matches!(op, op::SADDO | op::UADDO | op::SSUBO | op::SMULO | op::UMULO)
}
