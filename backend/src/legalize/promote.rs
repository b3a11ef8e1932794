//! Integers that live in the low bits of a wider type. The bits above are undefined, and are set where they matter.

use super::{Legalizer, Lowered};
use crate::dag::{Action, Dag, Flags, Node, Op, Ty, Value, op};
use smallvec::SmallVec;

impl Legalizer {
    /// The promoted form of a value, extended as asked. A value of any other type stays as it is.
    pub(super) fn promoted(&self, dag: &mut Dag, extension: Op, value: Value) -> Value {
        let ty = dag.ty(value);
        if !matches!(dag.legality.action(ty), Action::Promote(_)) {
            return value;
        }
        let wide = self.piece(dag, value, 0);
        if extension == op::ZEXT && dag.op(value) == op::WIDE_IMM {
            return wide;
        }
        dag.extend_in_register(extension, wide, ty.bits())
    }

    fn with_promoted(&self, dag: &mut Dag, node: &Node, ty: Ty, extensions: &[Op]) -> Value {
        let operands = node.operands().iter().zip(extensions);
        let operands: SmallVec<[_; 3]> = operands.map(|(&value, &how)| self.promoted(dag, how, value)).collect();
        dag.add(node.retyped(ty, &operands).with_flags(node.flags.intersection(Flags::EXACT)))
    }

    pub(super) fn promote_result(&self, dag: &mut Dag, node: &Node, wide: Ty) -> Option<Lowered> {
        use op::{ANYEXT, SEXT, ZEXT};
        let ([a, b, _], bits) = (node.words, node.ty.bits());
        let spare = wide.bits() - bits;
        Some(Lowered::Promoted(match node.op {
            op::ADD | op::SUB | op::MUL | op::AND | op::OR | op::XOR | op::FREEZE | op::SEXT_INREG => {
                self.with_promoted(dag, node, wide, &[ANYEXT; 2])
            }
            op::SDIV | op::SREM | op::SMIN | op::SMAX | op::ABS => self.with_promoted(dag, node, wide, &[SEXT; 2]),
            op::UDIV | op::UREM | op::UMIN | op::UMAX | op::SRL | op::CTPOP | op::USUBSAT => {
                self.with_promoted(dag, node, wide, &[ZEXT; 2])
            }
            op::SHL => self.with_promoted(dag, node, wide, &[ANYEXT, ZEXT]),
            op::SRA => self.with_promoted(dag, node, wide, &[SEXT, ZEXT]),
            op::SELECT => self.with_promoted(dag, node, wide, &[ZEXT, ANYEXT, ANYEXT]),
            op::ATOMIC_LOAD
            | op::ATOMIC_SWAP
            | op::ATOMIC_LOAD_ADD
            | op::ATOMIC_LOAD_AND
            | op::ATOMIC_LOAD_OR
            | op::ATOMIC_LOAD_XOR
            | op::ATOMIC_CMP_SWAP => {
                // A pointer may be of a promoted type too, and is then extended with zeros.
                self.with_promoted(dag, node, wide, &[ZEXT, ANYEXT, ANYEXT])
            }
            op::ZEXT | op::SEXT | op::ANYEXT | op::TRUNC => {
                let extension = if node.op == op::TRUNC { ANYEXT } else { node.op };
                let source = self.promoted(dag, extension, a);
                dag.resize(extension, source, wide)
            }
            op::MULHU | op::MULHS => {
                let (extension, shift) = if node.op == op::MULHU { (ZEXT, op::SRL) } else { (SEXT, op::SRA) };
                let (a, b) = (self.promoted(dag, extension, a), self.promoted(dag, extension, b));
                if spare >= bits {
                    let product = dag.binary(op::MUL, a, b);
                    dag.by_constant(shift, product, bits)
                } else {
                    let raised = dag.by_constant(op::SHL, a, spare);
                    dag.binary(node.op, raised, b)
                }
            }
            op::CTLZ | op::CTLZ_ZERO_UNDEF => {
                let count = self.with_promoted(dag, node, wide, &[ZEXT]);
                dag.by_constant(op::SUB, count, spare)
            }
            op::CTTZ | op::CTTZ_ZERO_UNDEF => {
                let (value, stop) = (self.promoted(dag, ANYEXT, a), dag.single_bit(wide, bits));
                let stopped = dag.binary(op::OR, value, stop);
                dag.unary(op::CTTZ_ZERO_UNDEF, stopped)
            }
            op::BSWAP | op::BITREVERSE => {
                let reversed = self.with_promoted(dag, node, wide, &[ANYEXT]);
                dag.by_constant(op::SRL, reversed, spare)
            }
            op::LOAD => dag.add(Node { op: op::ZEXTLOAD, ..node.retyped(wide, &[a]) }.with_inner(bits)),
            // Every result that is defined fits the wider type as a signed number.
            op::FP_TO_SINT | op::FP_TO_UINT => dag.node(op::FP_TO_SINT, wide, &[a]),
            op::BITCONVERT if dag.legality.has_operation(op::FLOAT_TO_BITS, [wide, dag.ty(a)]) => {
                dag.node(op::FLOAT_TO_BITS, wide, &[a])
            }
            op::EXTRACTELT => dag.add(node.retyped(wide, node.operands())),
            _ if dag.info(node.op).inverse.is_some() => dag.add(node.retyped(wide, node.operands())),
            op::SADDO | op::UADDO | op::SSUBO | op::SMULO | op::UMULO => dag.add(node.retyped(wide, node.operands())),
            _ => return None,
        }))
    }

    pub(super) fn promote_operands(&self, dag: &mut Dag, node: &Node) -> Option<Value> {
        use op::{ANYEXT, SEXT, ZEXT};
        let [a, b, _] = node.words;
        let extensions = match node.op {
            op::ZEXT | op::SEXT | op::ANYEXT | op::TRUNC => {
                let extension = if node.op == op::TRUNC { ANYEXT } else { node.op };
                let source = self.promoted(dag, extension, a);
                return Some(dag.resize(extension, source, node.ty));
            }
            op::STORE => {
                let (bits, wide) = (dag.ty(a).bits(), self.promoted(dag, ANYEXT, a));
                return Some(
                    dag.add(Node { op: op::TRUNCSTORE, ..node.retyped(node.ty, &[wide, b]) }.with_inner(bits)),
                );
            }
            op::BITCONVERT => {
                let bits = Node::new(op::BITS_TO_FLOAT, node.ty, &[self.promoted(dag, ANYEXT, a)]);
                return dag.is_legal(&bits).then(|| dag.add(bits));
            }
            op::UINT_TO_FP => {
                return Some(self.with_promoted(dag, &Node { op: op::SINT_TO_FP, ..*node }, node.ty, &[ZEXT]));
            }
            op::SETLT | op::SETLE | op::SETGT | op::SETGE | op::SINT_TO_FP => [SEXT; 3],
            // Either extension keeps these, so the one that costs less is taken.
            op::SETEQ | op::SETNE | op::SETULT | op::SETULE | op::SETUGT | op::SETUGE => {
                let (bits, left, right) = (dag.ty(a).bits(), self.piece(dag, a, 0), self.piece(dag, b, 0));
                let is_signed = dag.fits_signed(left, bits) && dag.fits_signed(right, bits);
                [if is_signed && !dag.fits_unsigned(left, bits) { SEXT } else { ZEXT }; 3]
            }
            op::BRCOND | op::SELECT => [ZEXT; 3],
            op::ATOMIC_STORE | op::SPLAT | op::SCALAR_TO_VECTOR | op::INSERTELT => [ANYEXT; 3],
            _ => return None,
        };
        Some(self.with_promoted(dag, node, node.ty, &extensions))
    }
}
