//! The instructions that map to a few nodes.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Flags, Node, Op, Parts, Ty, Value, op};
use crate::ir::{self, BinaryOp, CastOp, FloatPredicate, Inst, InstKind, IntPredicate, Type};

pub(super) fn binary_op(binary: BinaryOp) -> Op {
    use BinaryOp::*;
    match binary {
        Add => op::ADD,
        Sub => op::SUB,
        Mul => op::MUL,
        UDiv => op::UDIV,
        SDiv => op::SDIV,
        URem => op::UREM,
        SRem => op::SREM,
        Shl => op::SHL,
        LShr => op::SRL,
        AShr => op::SRA,
        And => op::AND,
        Or => op::OR,
        Xor => op::XOR,
        FAdd => op::FADD,
        FSub => op::FSUB,
        FMul => op::FMUL,
        FDiv => op::FDIV,
        FRem => op::FREM,
    }
}

fn integer_comparison(predicate: IntPredicate) -> Op {
    use IntPredicate::*;
    match predicate {
        Eq => op::SETEQ,
        Ne => op::SETNE,
        Ugt => op::SETUGT,
        Uge => op::SETUGE,
        Ult => op::SETULT,
        Ule => op::SETULE,
        Sgt => op::SETGT,
        Sge => op::SETGE,
        Slt => op::SETLT,
        Sle => op::SETLE,
    }
}

/// By [`FloatPredicate`], less the two that are constant.
#[rustfmt::skip]
pub(super) const FLOAT_COMPARISONS: [Op; 14] = [
    op::SETOEQ, op::SETOGT, op::SETOGE, op::SETOLT, op::SETOLE, op::SETONE, op::SETO,
    op::SETUO, op::SETFUEQ, op::SETFUGT, op::SETFUGE, op::SETFULT, op::SETFULE, op::SETFUNE,
];

pub(super) fn node_flags(flags: ir::Flags) -> Flags {
    let pairs = [
        (ir::Flags::NSW, Flags::NSW),
        (ir::Flags::NUW, Flags::NUW),
        (ir::Flags::EXACT, Flags::EXACT),
        (ir::Flags::DISJOINT, Flags::DISJOINT),
        (ir::Flags::NNEG, Flags::NNEG),
        (ir::Flags::CONTRACT, Flags::CONTRACT),
        (ir::Flags::ARCP, Flags::ARCP),
        (ir::Flags::NSZ, Flags::NSZ),
        (ir::Flags::NNAN, Flags::NNAN),
        (ir::Flags::REASSOC, Flags::REASSOC),
    ];
    pairs
        .into_iter()
        .fold(Flags::NONE, |all, (theirs, ours)| if flags.contains(theirs) { all.union(ours) } else { all })
}

impl Lowering<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst) -> Result<()> {
        let value = match inst.kind {
            InstKind::Phi { incoming } => self.phi(inst.ty, incoming)?,
            InstKind::Alloca { size, count, align } => {
                let object = self.alloca(size, count, align)?;
                self.keep_pointer(inst.result.unwrap(), object);
                object
            }
            InstKind::Load { address, access } => self.load(inst.ty, address, access)?,
            InstKind::Store { value, address, access } => return self.store(value, address, access),
            InstKind::AtomicRmw { op, address, value, access } => self.atomic_update(op, address, value, access)?,
            InstKind::CmpXchg { address, expected, new, access, .. } => {
                self.compare_exchange(inst.ty, [address, expected, new], access)?
            }
            InstKind::Fence { ordering, .. } => return self.fence(ordering),
            InstKind::Call { call } => match self.intrinsic_name(&self.body[call]) {
                Some(name) => self.intrinsic(name, &self.body[call], inst)?,
                None => self.call(&self.body[call], inst.ty, None)?,
            },
            InstKind::Invoke { call, normal, unwind } => self.invoke(inst, &self.body[call], normal, unwind)?,
            InstKind::LandingPad { .. } => self.landing_pad(inst.ty)?,
            InstKind::CallBr { .. } => return self.assembly_branch(inst),
            InstKind::VaArg { list } => self.va_arg(list, inst.ty)?,
            _ if inst.kind.is_terminator() => return self.terminator(&inst.kind),
            _ => self.operation(&inst.kind, inst.ty, inst.flags)?,
        };
        if let Some(result) = inst.result.expand() {
            self.state.values[result.index()] = value;
        }
        Ok(())
    }

    /// An instruction without effects, or a constant expression.
    pub(super) fn operation(&mut self, kind: &InstKind, ty: Type, flags: ir::Flags) -> Result<Value> {
        Ok(match *kind {
            InstKind::Binary { op, lhs, rhs } => {
                let operands = [self.value(lhs)?, self.value(rhs)?];
                if self.needs_loop(binary_op(op), operands[0]) {
                    return Ok(self.binary(binary_op(op), operands[0], operands[1]));
                }
                self.dag
                    .add(Node::new(binary_op(op), self.dag.ty(operands[0]), &operands).with_flags(node_flags(flags)))
            }
            InstKind::FNeg { value } => self.value(value).map(|value| self.dag.unary(op::FNEG, value))?,
            InstKind::Cast { op, value } => self.cast(op, value, ty, flags)?,
            InstKind::ICmp { predicate, lhs, rhs } => {
                let (lhs, rhs) = (self.value(lhs)?, self.value(rhs)?);
                self.dag.compare(integer_comparison(predicate), lhs, rhs)
            }
            InstKind::FCmp { predicate, lhs, rhs } => match FLOAT_COMPARISONS.get((predicate as usize).wrapping_sub(1))
            {
                Some(&comparison) => {
                    let (lhs, rhs) = (self.value(lhs)?, self.value(rhs)?);
                    self.dag.add(Node::new(comparison, self.ty(ty)?, &[lhs, rhs]).with_flags(node_flags(flags)))
                }
                None => self.dag.constant(self.ty(ty)?, (predicate == FloatPredicate::True).into()),
            },
            InstKind::Select { condition, if_true, if_false } => {
                let (condition, a, b) = (self.value(condition)?, self.leaves(if_true)?, self.leaves(if_false)?);
                let leaves: Parts = a.into_iter().zip(b).map(|(a, b)| self.dag.select(condition, a, b)).collect();
                self.gather(ty, &leaves)
            }
            InstKind::Freeze { value } => {
                let leaves: Parts =
                    self.leaves(value)?.into_iter().map(|leaf| self.dag.unary(op::FREEZE, leaf)).collect();
                self.gather(ty, &leaves)
            }
            InstKind::Gep { base, offset, indices } => {
                let address = self.element_address(self.ty(ty)?, base, &self.body[indices])?;
                let stays_inside = indices.is_empty() && flags.intersects(ir::Flags::INBOUNDS | ir::Flags::NUSW);
                // Only there does an addressing mode need to know.
                if offset > 0
                    && (stays_inside || flags.contains(ir::Flags::NUW))
                    && self.dag.description.target.stack_machine().is_some()
                {
                    let offset = self.dag.constant(self.ty(ty)?, offset);
                    self.dag.add(Node::new(op::ADD, self.ty(ty)?, &[address, offset]).with_flags(Flags::NUW))
                } else {
                    self.dag.offset(address, offset as u64)
                }
            }
            InstKind::ExtractElement { vector, index } => self.extract_element(vector, index)?,
            InstKind::InsertElement { vector, element, index } => self.insert_element(vector, element, index)?,
            InstKind::ShuffleVector { lhs, rhs, mask } => self.shuffle(self.ty(ty)?, [lhs, rhs], &self.body[mask])?,
            InstKind::ExtractValue { aggregate, first_leaf } => {
                let first = self.value(aggregate)?.0 + first_leaf;
                if ty.is_aggregate() { Value(first) } else { self.state.leaves[first as usize] }
            }
            InstKind::InsertValue { aggregate, element, first_leaf } => {
                let (mut leaves, member) = (self.leaves(aggregate)?, self.leaves(element)?);
                leaves[first_leaf as usize..][..member.len()].copy_from_slice(&member);
                self.gather(ty, &leaves)
            }
            _ => return unsupported("this instruction in a constant"),
        })
    }

    fn cast(&mut self, cast: CastOp, value: ir::Value, ty: Type, flags: ir::Flags) -> Result<Value> {
        let (value, ty) = (self.value(value)?, self.ty(ty)?);
        let op = match cast {
            CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast => {
                return Ok(self.dag.resize(op::ZEXT, value, ty));
            }
            CastOp::Trunc => op::TRUNC,
            CastOp::ZExt => op::ZEXT,
            CastOp::SExt => op::SEXT,
            CastOp::FpTrunc => op::FPROUND,
            CastOp::FpExt => op::FPEXTEND,
            CastOp::FpToUi => op::FP_TO_UINT,
            CastOp::FpToSi => op::FP_TO_SINT,
            CastOp::UiToFp if !flags.contains(ir::Flags::NNEG) => op::UINT_TO_FP,
            CastOp::UiToFp | CastOp::SiToFp => op::SINT_TO_FP,
            CastOp::Bitcast => op::BITCONVERT,
        };
        Ok(self.dag.add(Node::new(op, ty, &[value]).with_flags(node_flags(flags).intersection(Flags::NNEG))))
    }

    fn element_address(&mut self, ty: Ty, base: ir::Value, indices: &[ir::GepIndex]) -> Result<Value> {
        let base = self.value(base)?;
        let mut address = self.splat(base, ty);
        for term in indices {
            let index = self.value(term.index)?;
            let index = self.splat(index, ty);
            let index = self.dag.resize(op::SEXT, index, ty);
            let scaled = match term.scale {
                scale if scale.is_power_of_two() && scale.ilog2() < ty.bits() => {
                    self.dag.by_constant(op::SHL, index, scale.ilog2())
                }
                scale => self.dag.by_constant(op::MUL, index, scale as i64),
            };
            address = self.dag.binary(op::ADD, address, scaled);
        }
        Ok(address)
    }
}
