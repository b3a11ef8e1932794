//! The simplifications that are cheap enough for every new node: constants, and identities.

use super::{Dag, Flags, Node, Ty, Value, op, unsigned};
use crate::evaluate::{Datum, Number, Operation, evaluate};
use num_bigint::BigInt;
use smallvec::SmallVec;

impl Dag {
    /// The value that `node` is equal to, if that takes no new operation. Moves a constant to the right.
    #[inline]
    pub(crate) fn fold(&mut self, node: &mut Node) -> Option<Value> {
        let [a, b, c] = node.words;
        match node.count {
            1 => self.fold_unary(node, a),
            2 if node.op == op::EXTRACTELT => self.fold_lane(node, a, self.constant_bits(b) as u32),
            2 if self.is_floating(a) || self.is_floating(b) => self.fold_binary(node),
            3 if node.op == op::SELECT && self.op(a) == op::IMM => Some(if self.constant_bits(a) != 0 { b } else { c }),
            3 if self.is_constant(a) && self.is_constant(b) && self.is_constant(c) => self.fold_constants(node),
            _ => None,
        }
    }

    fn fold_unary(&mut self, node: &Node, value: Value) -> Option<Value> {
        let from = self.ty(value);
        match node.op {
            op::ZEXT | op::SEXT | op::ANYEXT | op::TRUNC | op::BITCONVERT if from == node.ty => Some(value),
            _ if !self.is_floating(value) => None,
            op::ANYEXT | op::TRUNC | op::BITCONVERT if self.op(value) == op::UNDEF => Some(self.undef(node.ty)),
            op::FREEZE if self.op(value) != op::UNDEF => Some(value),
            op::FREEZE => self.may_make_constant(node.ty).then(|| self.constant(node.ty, 0)),
            _ => self.is_constant(value).then(|| self.fold_constants(node))?,
        }
    }

    fn fold_binary(&mut self, node: &mut Node) -> Option<Value> {
        if self.is_constant(node.words[0]) {
            if self.is_constant(node.words[1]) {
                return self.fold_constants(node);
            }
            let swapped = self.info(node.op).swapped?;
            if !self.is_legalized || self.is_legal(&Node { op: swapped, ..*node }) {
                node.op = swapped;
                node.words.swap(0, 1);
            }
        }
        let [a, b, _] = node.words;
        match (node.op, self.splat_value(b)?) {
            (op::ADD | op::SUB | op::OR | op::XOR | op::SHL | op::SRL | op::SRA | op::ROTL | op::ROTR, 0) => Some(a),
            (op::MUL | op::UDIV | op::SDIV, 1) | (op::AND, -1) => Some(a),
            (op::MUL | op::MULHU | op::MULHS | op::AND, 0) | (op::OR, -1) => Some(b),
            (op::ADD, right) if self.op(a) == op::SYMBOL => self.offset_symbol(a, right),
            _ => None,
        }
    }

    /// Whether a new constant is legal is known only to the legalizer.
    fn may_make_constant(&self, ty: Ty) -> bool {
        ty.is_small_integer() || !self.is_legalized && (ty.is_integer() || ty.is_float())
    }

    fn fold_constants(&mut self, node: &Node) -> Option<Value> {
        let info = self.info(node.op);
        if info.reads || info.writes || !self.may_make_constant(node.ty) {
            return None;
        }
        // The result without flags is among those that any flags allow.
        let node = Node { flags: Flags::NONE, ..*node };
        if node.ty.is_small_integer() && node.operands().iter().all(|&operand| self.op(operand) == op::IMM) {
            let number = |&operand: &Value| unsigned(self.constant_bits(operand), self.ty(operand).bits()).into();
            let operands: SmallVec<[i128; 3]> = node.operands().iter().map(number).collect();
            let result = Operation::of(self, &node).apply(&operands).ok()?;
            return Some(self.constant(node.ty, result as i64));
        }
        if node.ty.bits() <= 64 && node.operands().iter().all(|&operand| self.ty(operand).bits() <= 64) {
            self.fold_lanes::<i128>(&node)
        } else {
            self.fold_lanes::<BigInt>(&node)
        }
    }

    fn fold_lanes<N: Number>(&mut self, node: &Node) -> Option<Value> {
        let operands: SmallVec<[Datum<N>; 3]> = node.operands().iter().map(|&it| self.datum_of(it)).collect();
        let result = evaluate(self, node, &operands)?;
        result.iter().any(Option::is_some).then(|| self.constant_of(node.ty, &result))
    }

    fn fold_lane(&mut self, node: &Node, vector: Value, lane: u32) -> Option<Value> {
        let element = self.ty(vector).element();
        let found = match self.op(vector) {
            _ if self.is_legalized || node.ty != element => return None,
            op::WIDE_IMM | op::UNDEF => self.constant_part(vector, lane * element.bits(), element),
            op::BUILD_VECTOR => self.list(vector)[lane as usize],
            op::SPLAT | op::SCALAR_TO_VECTOR => self.operand(vector, 0),
            _ => return None,
        };
        Some(self.resolve(found)).filter(|&found| self.ty(found) == node.ty)
    }
}
