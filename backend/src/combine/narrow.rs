//! Does arithmetic in fewer bits. C widens it to `int` or `long`, which may take several registers.

use crate::dag::{Dag, Node, Op, Ty, Value, op};
use smallvec::SmallVec;

impl Dag {
    /// The most bits that one instruction works on.
    #[inline]
    pub fn register_bits(&self) -> u32 {
        if self.legality.boolean == Ty::I8 { 8 } else { self.legality.word.bits() }
    }

    #[inline]
    pub fn takes_several_registers(&self, ty: Ty) -> bool {
        ty.bits() > self.register_bits() && ty.is_small_integer()
    }

    /// The type in the fewest registers that has `bits`, if `ty` takes more.
    pub fn narrower(&self, ty: Ty, bits: u32) -> Option<Ty> {
        let narrow = Ty::int(bits.next_power_of_two().max(self.legality.boolean.bits()));
        (self.takes_several_registers(ty) && narrow.bits() < ty.bits()).then_some(narrow)
    }
}

/// The operation of `value` on the low bits of its operands.
fn at_type(dag: &mut Dag, op: Op, value: Value, ty: Ty) -> Value {
    let node = dag[value];
    let cut = |(index, &operand): (usize, &Value)| match (op, index) {
        (op::SELECT, 0) => operand,
        _ => dag.resize(op::ANYEXT, operand, ty),
    };
    let operands: SmallVec<[_; 3]> = node.operands().iter().enumerate().map(cut).collect();
    dag.node(op, if dag.is_comparison(value) { node.ty } else { ty }, &operands)
}

/// Truncates the operands in place of the result.
pub fn truncation(dag: &mut Dag, root: Value, wide: Value) -> Option<Value> {
    let (node, ty) = (&dag[wide], dag.ty(root));
    let commutes = match node.op {
        op::ADD | op::SUB | op::MUL | op::AND | op::OR | op::XOR | op::SELECT => true,
        op::SHL => dag.amount(wide)? < ty.bits(),
        _ => false,
    };
    let is_extension = |&it: &Value| matches!(dag.op(it), op::ZEXT | op::SEXT | op::ANYEXT);
    let pays = || match dag.narrower(node.ty, ty.bits()) {
        Some(_) => ty.bits() >= 8,
        None => {
            dag.legality.has(node.op, ty) && node.operands().iter().any(|it| dag.is_constant(*it) || is_extension(it))
        }
    };
    (commutes && node.uses == 1 && ty.is_small_integer() && pays() && dag.is_as_hot(wide, root))
        .then(|| at_type(dag, dag.op(wide), wide, ty))
}

/// Works in a type that is just wide enough for the operands and the result, and extends that.
pub fn operation(dag: &mut Dag, root: Value) -> Option<Value> {
    let (node, mut extension) = (dag[root], op::ZEXT);
    let [unsigned, signed] = [Dag::unsigned_width, Dag::signed_width].map(|width| {
        let dag = &*dag;
        move |index: usize| width(dag, node.words[index])
    });
    let bits = match node.op {
        // Where the type is legal, a mask costs no more than an extension would. A narrow user still narrows it.
        op::AND if dag.legality.has_type(node.ty) => return None,
        op::AND => unsigned(0).min(unsigned(1)),
        op::OR | op::XOR | op::UDIV | op::UREM => unsigned(0).max(unsigned(1)),
        op::SELECT => unsigned(1).max(unsigned(2)),
        op::ADD => unsigned(0).max(unsigned(1)) + 1,
        op::MUL => unsigned(0) + unsigned(1),
        op::SRL => unsigned(0).max(dag.amount(root)? + 1),
        op::SHL => unsigned(0).max(1) + dag.amount(root)?,
        _ => {
            extension = op::SEXT;
            // The least number divided by -1 needs one more bit.
            if node.op == op::SRA { signed(0).max(dag.amount(root)? + 1) } else { (signed(0) + 1).max(signed(1)) }
        }
    };
    let narrow = at_type(dag, node.op, root, dag.narrower(node.ty, bits)?);
    Some(dag.resize(extension, narrow, node.ty))
}

pub fn comparison(dag: &mut Dag, root: Value, a: Value, b: Value) -> Option<Value> {
    let (op, ty) = (dag.op(root), dag.ty(a));
    let as_unsigned = dag.narrower(ty, dag.unsigned_width(a).max(dag.unsigned_width(b)));
    // Extending with the sign keeps both orders, and extending with zeros makes the signed order the unsigned one.
    let as_signed = dag.narrower(ty, dag.signed_width(a).max(dag.signed_width(b)));
    let unsigned_op = match op {
        op::SETLT => op::SETULT,
        op::SETLE => op::SETULE,
        op::SETGT => op::SETUGT,
        op::SETGE => op::SETUGE,
        _ => op,
    };
    let choices = [(unsigned_op, as_unsigned), (op, as_signed)].into_iter().filter_map(|(op, ty)| Some((op, ty?)));
    let (op, narrow) = choices.min_by_key(|(_, ty)| ty.bits())?;
    Some(at_type(dag, op, root, narrow))
}

/// A shift up and back down as one extension, where the target has that.
pub fn sign_extension(dag: &mut Dag, x: Value, amount: i64) -> Option<Value> {
    let bits = dag.ty(x).bits().checked_sub(u32::try_from(amount).ok()?).filter(|bits| matches!(bits, 8 | 16 | 32))?;
    let node = Node::new(op::SEXT_INREG, dag.ty(x), &[x]).with_inner(bits);
    dag.is_legal(&node).then(|| dag.add(node))
}
