//! Integers that are cut into a low and a high half.

use super::{Legalizer, Lowered};
use crate::dag::{Dag, Node, Op, Ty, Value, op};

type Halves = (Value, Value);

impl Legalizer {
    fn halves(&self, dag: &mut Dag, value: Value) -> Halves {
        (self.piece(dag, value, 0), self.piece(dag, value, 1))
    }

    fn has_short_operand(&self, dag: &mut Dag, node: &Node) -> bool {
        node.operands().iter().any(|&operand| {
            let high = self.piece(dag, operand, 1);
            dag.splat_value(high) == Some(0)
        })
    }

    pub(super) fn expand_result(&self, dag: &mut Dag, node: &Node, half: Ty) -> Option<Lowered> {
        let [a, b, c] = node.words;
        let zero = dag.constant(half, 0);
        let (low, high) = match node.op {
            // The combiner makes better chains of a sum of extended words, since it sees the sums around it.
            op::ADD
                if dag.optimize
                    && half == dag.legality.word
                    && dag.legality.has(op::CARRY, half)
                    && self.has_short_operand(dag, node) =>
            {
                let (a, b) = (self.halves(dag, a), self.halves(dag, b));
                arithmetic(dag, node.op, a, b)
            }
            op::ADD | op::SUB | op::ADDC | op::SUBC | op::ADDE | op::SUBE if has_carries(dag) => {
                let (a, b) = (self.halves(dag, a), self.halves(dag, b));
                let (first, next) = if matches!(node.op, op::ADD | op::ADDC | op::ADDE) {
                    (op::ADDC, op::ADDE)
                } else {
                    (op::SUBC, op::SUBE)
                };
                if matches!(node.op, op::ADD | op::SUB) && dag.splat_value(b.0) == Some(0) {
                    return Some(Lowered::Halves(a.0, dag.binary(node.op, a.1, b.1)));
                }
                let low = if node.op == next {
                    let before = self.piece(dag, c, 1);
                    dag.node(next, half, &[a.0, b.0, before])
                } else {
                    dag.binary(first, a.0, b.0)
                };
                (low, dag.node(next, half, &[a.1, b.1, low]))
            }
            op::AND | op::OR | op::XOR | op::ADD | op::SUB | op::MUL => {
                let (a, b) = (self.halves(dag, a), self.halves(dag, b));
                arithmetic(dag, node.op, a, b)
            }
            op::SHL | op::SRL | op::SRA => {
                let (value, amount) = (self.halves(dag, a), self.piece(dag, b, 0));
                match dag.splat_value(amount) {
                    Some(amount) => shift_by_constant(dag, node.op, value, amount as u32 % node.ty.bits()),
                    None => shift(dag, node.op, value, amount),
                }
            }
            op::SELECT => {
                let (b, c) = (self.halves(dag, b), self.halves(dag, c));
                (dag.select(a, b.0, c.0), dag.select(a, b.1, c.1))
            }
            op::FREEZE | op::BSWAP | op::BITREVERSE => {
                let (low, high) = self.halves(dag, a);
                let (low, high) = (dag.unary(node.op, low), dag.unary(node.op, high));
                if node.op == op::FREEZE { (low, high) } else { (high, low) }
            }
            op::CTPOP => {
                let (low, high) = self.halves(dag, a);
                let (low, high) = (dag.unary(op::CTPOP, low), dag.unary(op::CTPOP, high));
                (dag.binary(op::ADD, low, high), zero)
            }
            op::CTLZ | op::CTLZ_ZERO_UNDEF | op::CTTZ | op::CTTZ_ZERO_UNDEF => {
                let (low, high) = self.halves(dag, a);
                (count_zeros(dag, node.op, low, high), zero)
            }
            op::ZEXT | op::SEXT | op::ANYEXT if dag.ty(a).bits() > half.bits() => {
                let wide = self.promoted(dag, node.op, a);
                return Some(Lowered::Value(wide));
            }
            op::ZEXT | op::SEXT | op::ANYEXT => {
                let low = dag.resize(node.op, a, half);
                (low, if node.op == op::SEXT { sign_of(dag, low) } else { zero })
            }
            op::TRUNC => {
                let wide = self.piece(dag, a, 0);
                return Some(Lowered::Value(dag.resize(op::ANYEXT, wide, node.ty)));
            }
            op::SEXT_INREG => {
                let ((low, high), bits) = (self.halves(dag, a), u32::from(node.inner));
                if bits > half.bits() {
                    (low, dag.extend_in_register(op::SEXT, high, bits - half.bits()))
                } else {
                    let low = dag.extend_in_register(op::SEXT, low, bits);
                    (low, sign_of(dag, low))
                }
            }
            op::LOAD => {
                let [low, high] = offsets(dag, half).map(|offset| dag.load(half, a, offset, node.access()));
                (low, high)
            }
            _ => return None,
        };
        Some(Lowered::Halves(low, high))
    }

    pub(super) fn expand_operands(&self, dag: &mut Dag, node: &Node) -> Option<Value> {
        let [a, b, c] = node.words;
        let unsigned = match node.op {
            op::CMPC | op::CMPE => {
                let (a, b) = (self.halves(dag, a), self.halves(dag, b));
                let low = dag.node(node.op, Ty::FLAGS, &[a.0, b.0, c][..node.operands().len()]);
                return Some(dag.node(op::CMPE, Ty::FLAGS, &[a.1, b.1, low]));
            }
            _ if let Some(chained) = compare_by_chain(dag, node) => return Some(chained),
            op::TRUNC => {
                let low = self.piece(dag, a, 0);
                return Some(dag.resize(op::ANYEXT, low, node.ty));
            }
            op::STORE => {
                let (low, high) = self.halves(dag, a);
                let [low_offset, high_offset] = offsets(dag, dag.ty(low));
                dag.store(low, b, low_offset, node.access());
                return Some(dag.store(high, b, high_offset, node.access()));
            }
            op::SETEQ | op::SETNE => {
                let (a, b) = (self.halves(dag, a), self.halves(dag, b));
                let (low, high) = arithmetic(dag, op::XOR, a, b);
                let (difference, zero) = (dag.binary(op::OR, low, high), dag.constant(dag.ty(low), 0));
                return Some(dag.node(node.op, node.ty, &[difference, zero]));
            }
            op::SETLT | op::SETULT => op::SETULT,
            op::SETLE | op::SETULE => op::SETULE,
            op::SETGT | op::SETUGT => op::SETUGT,
            op::SETGE | op::SETUGE => op::SETUGE,
            _ => return None,
        };
        let is_sign_test = matches!(node.op, op::SETLT | op::SETGE) && dag.splat_value(b) == Some(0);
        let (a, b) = (self.halves(dag, a), self.halves(dag, b));
        let by_high = dag.node(node.op, node.ty, &[a.1, b.1]);
        if is_sign_test {
            return Some(by_high);
        }
        let (by_low, is_tied) = (dag.node(unsigned, node.ty, &[a.0, b.0]), dag.compare(op::SETEQ, a.1, b.1));
        Some(dag.select(is_tied, by_low, by_high))
    }
}

fn has_carries(dag: &Dag) -> bool {
    dag.legality.has(op::ADDE, dag.legality.word)
}

/// A comparison as one subtraction through all the parts. A test of the sign needs only the highest.
fn compare_by_chain(dag: &mut Dag, node: &Node) -> Option<Value> {
    let (test, is_swapped) = match node.op {
        op::SETEQ => (op::CHAIN_EQ, false),
        op::SETNE => (op::CHAIN_NE, false),
        op::SETLT | op::SETGE if dag.splat_value(node.words[1]) == Some(0) => return None,
        op::SETLT | op::SETGT => (op::CHAIN_LT, node.op == op::SETGT),
        op::SETGE | op::SETLE => (op::CHAIN_GE, node.op == op::SETLE),
        op::SETULT | op::SETUGT => (op::CHAIN_ULT, node.op == op::SETUGT),
        op::SETUGE | op::SETULE => (op::CHAIN_UGE, node.op == op::SETULE),
        _ => return None,
    };
    dag.legality.has(test, node.ty).then(|| {
        let flags =
            dag.node(op::CMPC, Ty::FLAGS, &[node.words[usize::from(is_swapped)], node.words[usize::from(!is_swapped)]]);
        dag.node(test, node.ty, &[flags])
    })
}

/// Where the low and the high half are in memory.
fn offsets(dag: &Dag, half: Ty) -> [u64; 2] {
    if dag.is_big_endian() { [half.bytes().into(), 0] } else { [0, half.bytes().into()] }
}

fn sign_of(dag: &mut Dag, value: Value) -> Value {
    dag.by_constant(op::SRA, value, dag.ty(value).bits() - 1)
}

fn arithmetic(dag: &mut Dag, op: Op, a: Halves, b: Halves) -> Halves {
    let low = dag.binary(op, a.0, b.0);
    if op == op::MUL {
        let is_sign = |(low, high): Halves| {
            let amount = || dag.splat_value(dag.operand(high, 1));
            dag.op(high) == op::SRA && dag.operand(high, 0) == low && amount() == Some((dag.ty(low).bits() - 1).into())
        };
        if is_sign(a) && is_sign(b) {
            return (low, dag.binary(op::MULHS, a.0, b.0));
        }
        let cross = [dag.binary(op::MUL, a.0, b.1), dag.binary(op::MUL, a.1, b.0)];
        let carried = dag.binary(op::MULHU, a.0, b.0);
        return (low, cross.into_iter().fold(carried, |sum, term| dag.binary(op::ADD, sum, term)));
    }
    let high = dag.binary(op, a.1, b.1);
    let carry = match op {
        op::ADD if low != a.0 && low != b.0 => dag.compare(op::SETULT, low, a.0),
        op::SUB if low != a.0 => dag.compare(op::SETULT, a.0, b.0),
        _ => return (low, high),
    };
    let carry = dag.resize(op::ZEXT, carry, dag.ty(high));
    (low, dag.binary(op, high, carry))
}

/// What a shift leaves where all the bits have gone.
fn filler(dag: &mut Dag, op: Op, high: Value) -> Value {
    if op == op::SRA { sign_of(dag, high) } else { dag.constant(dag.ty(high), 0) }
}

fn shift_by_constant(dag: &mut Dag, op: Op, (low, high): Halves, amount: u32) -> Halves {
    let bits = dag.ty(low).bits();
    match amount.checked_sub(bits) {
        _ if amount == 0 => (low, high),
        Some(rest) if op == op::SHL => (filler(dag, op, high), dag.by_constant(op, low, rest)),
        Some(rest) => (dag.by_constant(op, high, rest), filler(dag, op, high)),
        None => {
            let up = if op == op::SHL { amount } else { bits - amount };
            let (upper, lower) = (dag.by_constant(op::SHL, high, up), dag.by_constant(op::SRL, low, bits - up));
            let middle = dag.merge_bits(upper, lower);
            let outer = dag.by_constant(op, if op == op::SHL { low } else { high }, amount);
            if op == op::SHL { (outer, middle) } else { (middle, outer) }
        }
    }
}

fn shift(dag: &mut Dag, op: Op, value: Halves, amount: Value) -> Halves {
    let bits = dag.ty(amount).bits();
    let (within, beyond) = (dag.by_constant(op::AND, amount, bits - 1), dag.by_constant(op::AND, amount, bits));
    let (filler, funnel) = (filler(dag, op, value.1), if op == op::SHL { op::FSHL } else { op::FSHR });
    let middle = dag.node(funnel, dag.ty(amount), &[value.1, value.0, within]);
    let outer = dag.binary(op, if op == op::SHL { value.0 } else { value.1 }, within);
    let (low, high) = if op == op::SHL { (outer, middle) } else { (middle, outer) };
    let is_far = dag.compare_with(op::SETNE, beyond, 0);
    let far = if op == op::SHL { (filler, low) } else { (high, filler) };
    (dag.select(is_far, far.0, low), dag.select(is_far, far.1, high))
}

fn count_zeros(dag: &mut Dag, op: Op, low: Value, high: Value) -> Value {
    let is_leading = matches!(op, op::CTLZ | op::CTLZ_ZERO_UNDEF);
    let (first, second, of_nonzero) =
        if is_leading { (high, low, op::CTLZ_ZERO_UNDEF) } else { (low, high, op::CTTZ_ZERO_UNDEF) };
    let (in_first, in_second) = (dag.unary(of_nonzero, first), dag.unary(op, second));
    let past_first = dag.by_constant(op::ADD, in_second, dag.ty(low).bits());
    let is_empty = dag.compare_with(op::SETEQ, first, 0);
    dag.select(is_empty, past_first, in_first)
}
