//! The simplifications that are cheap enough for every new node: constants, and identities.

use super::{Dag, Node, Op, Value, op, unsigned};
use crate::ir::sign_extend;

/// An integer operation on sign-extended constants of at most 64 bits. `None` if it is unknown or undefined.
pub fn evaluate(op: Op, bits: u32, a: i64, b: i64) -> Option<i64> {
    let (x, y) = (unsigned(a, bits), unsigned(b, bits));
    let amount = (y < bits.into()).then_some(y as u32);
    Some(match op {
        op::ADD => a.wrapping_add(b),
        op::SUB => a.wrapping_sub(b),
        op::MUL => a.wrapping_mul(b),
        op::MULHU => ((u128::from(x) * u128::from(y)) >> bits) as i64,
        op::MULHS => ((i128::from(a) * i128::from(b)) >> bits) as i64,
        op::UDIV => x.checked_div(y)? as i64,
        op::UREM => x.checked_rem(y)? as i64,
        op::SDIV => a.checked_div(b)?,
        op::SREM => a.checked_rem(b)?,
        op::AND => a & b,
        op::OR => a | b,
        op::XOR => a ^ b,
        op::SHL => a << amount?,
        op::SRL => (x >> amount?) as i64,
        op::SRA => a >> amount?,
        op::SMIN => a.min(b),
        op::SMAX => a.max(b),
        op::UMIN => x.min(y) as i64,
        op::UMAX => x.max(y) as i64,
        op::SETEQ => (a == b).into(),
        op::SETNE => (a != b).into(),
        op::SETLT => (a < b).into(),
        op::SETLE => (a <= b).into(),
        op::SETGT => (a > b).into(),
        op::SETGE => (a >= b).into(),
        op::SETULT => (x < y).into(),
        op::SETULE => (x <= y).into(),
        op::SETUGT => (x > y).into(),
        op::SETUGE => (x >= y).into(),
        _ => return None,
    })
}

impl Dag {
    /// The value that `node` is equal to, if that takes no new operation. Moves a constant to the right.
    #[inline]
    pub(crate) fn fold(&mut self, node: &mut Node) -> Option<Value> {
        let [a, b, c] = node.words;
        match node.count {
            1 => self.fold_unary(node, a),
            2 if node.op == op::EXTRACTELT => self.fold_lane(node, a, self.constant_bits(b) as u32),
            2 if self.is_floating(a) || self.is_floating(b) => self.fold_binary(node),
            3 if node.op == op::SELECT => self.constant_value(a).map(|condition| if condition != 0 { b } else { c }),
            _ => None,
        }
    }

    fn fold_unary(&mut self, node: &Node, value: Value) -> Option<Value> {
        let from = self.ty(value);
        let number = match node.op {
            op::ZEXT | op::SEXT | op::ANYEXT | op::TRUNC | op::BITCONVERT if from == node.ty => return Some(value),
            _ if !self.is_floating(value) => return None,
            op::ANYEXT | op::TRUNC | op::BITCONVERT if self.op(value) == op::UNDEF => return Some(self.undef(node.ty)),
            op::FREEZE if self.op(value) != op::UNDEF => return Some(value),
            // Whether a new constant is legal is known only to the legalizer.
            _ if self.is_legalized && !node.ty.is_small_integer() => return None,
            op::FREEZE => 0,
            op::BITCONVERT if self.is_constant(value) && (!self.is_big_endian() || from.lanes() == node.ty.lanes()) => {
                return Some(self.constant_part(value, 0, node.ty));
            }
            op::ZEXT | op::TRUNC if self.is_constant(value) && !from.is_vector() => {
                return Some(self.constant_part(value, 0, node.ty));
            }
            op::SEXT | op::ANYEXT | op::SPLAT => self.splat_value(value)?,
            op::SEXT_INREG => sign_extend(self.constant_value(value)? as u64, node.inner.into()),
            _ => return None,
        };
        Some(self.constant(node.ty, number))
    }

    fn fold_binary(&mut self, node: &mut Node) -> Option<Value> {
        if self.is_constant(node.words[0])
            && !self.is_constant(node.words[1])
            && let Some(swapped) = self.info(node.op).swapped
            && (!self.is_legalized || self.is_legal(&Node { op: swapped, ..*node }))
        {
            node.op = swapped;
            node.words.swap(0, 1);
        }
        let [a, b, _] = node.words;
        let right = self.splat_value(b)?;
        if let Some(left) = self.constant_value(a) {
            let result = evaluate(node.op, self.ty(a).bits(), left, right)?;
            return Some(self.constant(node.ty, result));
        }
        match (node.op, right) {
            (op::ADD | op::SUB | op::OR | op::XOR | op::SHL | op::SRL | op::SRA | op::ROTL | op::ROTR, 0) => Some(a),
            (op::MUL | op::UDIV | op::SDIV, 1) | (op::AND, -1) => Some(a),
            (op::MUL | op::MULHU | op::MULHS | op::AND, 0) | (op::OR, -1) => Some(b),
            (op::ADD, _) if self.op(a) == op::SYMBOL => self.offset_symbol(a, right),
            _ => None,
        }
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
