//! Making nodes. Each is folded first, so what comes back may be a value that was there already.

use super::{Access, Dag, Flags, Node, Op, Ty, Value, op};
use crate::target::PhysReg;
use std::cmp::Ordering;

impl Dag {
    #[inline]
    pub fn add(&mut self, mut node: Node) -> Value {
        self.fold(&mut node).unwrap_or_else(|| self.push(node))
    }

    #[inline]
    pub(crate) fn push(&mut self, node: Node) -> Value {
        for &operand in node.operands() {
            self[operand].uses += 1;
        }
        let value = Value(self.nodes.len() as u32);
        self.nodes.push(Node { block: self.block, source: self.source, uses: 0, ..node });
        self.pending.push(value);
        value
    }

    /// Adds a node that has at most one operand besides the list.
    pub(crate) fn push_with_list(&mut self, mut node: Node, list: impl Iterator<Item = (Value, PhysReg)>) -> Value {
        let start = self.lists.len();
        for (value, register) in list {
            self[value].uses += 1;
            self.lists.push(value);
            self.list_registers.push(register);
        }
        node.has_list = true;
        node.words[1..].copy_from_slice(&[Value(start as u32), Value((self.lists.len() - start) as u32)]);
        self.push(node)
    }

    /// A phi whose inputs come later, from [`Dag::set_inputs`].
    pub fn phi(&mut self, ty: Ty) -> Value {
        self.push(Node::new(op::PHI, ty, &[]))
    }

    /// Use counts are stale after this.
    pub fn set_inputs(&mut self, phi: Value, inputs: &[Value]) {
        let words = [Value::NONE, Value(self.lists.len() as u32), Value(inputs.len() as u32)];
        self.lists.extend_from_slice(inputs);
        self.list_registers.resize(self.lists.len(), PhysReg::NONE);
        self[phi] = Node { words, has_list: true, ..self[phi] };
    }

    pub fn node(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Value {
        self.add(Node::new(op, ty, operands))
    }

    pub fn unary(&mut self, op: Op, value: Value) -> Value {
        self.node(op, self.ty(value), &[value])
    }

    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.node(op, self.ty(a), &[a, b])
    }

    /// A binary operation with a constant on the right.
    pub fn by_constant(&mut self, op: Op, value: Value, constant: impl Into<i64>) -> Value {
        let constant = self.constant(self.ty(value), constant.into());
        self.binary(op, value, constant)
    }

    pub fn negate(&mut self, value: Value) -> Value {
        let zero = self.constant(self.ty(value), 0);
        self.binary(op::SUB, zero, value)
    }

    /// An `or` of values with no bit in common.
    pub fn merge_bits(&mut self, a: Value, b: Value) -> Value {
        self.add(Node::new(op::OR, self.ty(a), &[a, b]).with_flags(Flags::DISJOINT))
    }

    pub fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.node(op, self.boolean_type(self.ty(a)), &[a, b])
    }

    pub fn compare_with(&mut self, op: Op, value: Value, constant: impl Into<i64>) -> Value {
        let constant = self.constant(self.ty(value), constant.into());
        self.compare(op, value, constant)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.node(op::SELECT, self.ty(if_true), &[condition, if_true, if_false])
    }

    pub fn bitconvert(&mut self, value: Value, ty: Ty) -> Value {
        self.node(op::BITCONVERT, ty, &[value])
    }

    /// Truncates an integer, or extends it with `extension`.
    pub fn resize(&mut self, extension: Op, value: Value, ty: Ty) -> Value {
        match ty.bits().cmp(&self.ty(value).bits()) {
            Ordering::Less => self.node(op::TRUNC, ty, &[value]),
            Ordering::Equal => value,
            Ordering::Greater => self.node(extension, ty, &[value]),
        }
    }

    pub fn resize_float(&mut self, value: Value, ty: Ty) -> Value {
        match ty.bits().cmp(&self.ty(value).bits()) {
            Ordering::Less => self.node(op::FPROUND, ty, &[value]),
            Ordering::Equal => value,
            Ordering::Greater => self.node(op::FPEXTEND, ty, &[value]),
        }
    }

    /// Fills the bits above the low `bits` as `extension` would.
    pub fn extend_in_register(&mut self, extension: Op, value: Value, bits: u32) -> Value {
        match extension {
            op::ZEXT if !self.fits_unsigned(value, bits) => {
                let mask = self.low_mask(self.ty(value), bits);
                self.binary(op::AND, value, mask)
            }
            op::SEXT if !self.fits_signed(value, bits) => {
                self.add(Node::new(op::SEXT_INREG, self.ty(value), &[value]).with_inner(bits))
            }
            _ => value,
        }
    }

    /// The bits of an integer from `offset` on.
    pub fn bit_field(&mut self, value: Value, offset: u32, ty: Ty) -> Value {
        let shifted = self.by_constant(op::SRL, value, offset);
        self.resize(op::ANYEXT, shifted, ty)
    }

    /// Puts integers side by side, the least significant first.
    pub fn concatenate(&mut self, pieces: &[Value], ty: Ty) -> Value {
        let (mut whole, mut offset) = (self.constant(ty, 0), 0);
        for &piece in pieces {
            let wide = self.resize(op::ZEXT, piece, ty);
            let shifted = self.by_constant(op::SHL, wide, offset);
            whole = self.merge_bits(whole, shifted);
            offset += self.ty(piece).bits();
        }
        whole
    }

    pub fn offset(&mut self, address: Value, bytes: u64) -> Value {
        if bytes == 0 { address } else { self.by_constant(op::ADD, address, bytes as i64) }
    }

    /// `access` describes `address`, before the offset.
    pub fn load(&mut self, ty: Ty, address: Value, offset: u64, access: Access) -> Value {
        let address = self.offset(address, offset);
        self.push(Node::new(op::LOAD, ty, &[address]).with_access(access.at_offset(offset)))
    }

    pub fn store(&mut self, value: Value, address: Value, offset: u64, access: Access) -> Value {
        let address = self.offset(address, offset);
        self.push(Node::new(op::STORE, Ty::VOID, &[value, address]).with_access(access.at_offset(offset)))
    }
}
