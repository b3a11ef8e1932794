//! Instructions, apart from calls. Each is checked only as far as its type needs; the verifier checks the rest.

use super::body::Reader;
use super::stream::{Fields, lookup, missing, signed};
use super::symbols::alignment;
use super::{corrupt, types};
use crate::error::{Error, Result};
use crate::ir::{
    Access, BinaryOp, Block, Case, CastOp, Clause, Flags, FloatPredicate, GepMaker, Incoming, InstKind, IntPredicate,
    List, Made, Ordering, RmwOp, SyncScope, Type, Value,
};

const BINARY: u32 = 2;
const CAST: u32 = 3;
const EXTRACT_ELEMENT: u32 = 6;
const INSERT_ELEMENT: u32 = 7;
const SHUFFLE: u32 = 8;
const RETURN: u32 = 10;
const BRANCH: u32 = 11;
const SWITCH: u32 = 12;
const INVOKE: u32 = 13;
const UNREACHABLE: u32 = 15;
const PHI: u32 = 16;
const ALLOCA: u32 = 19;
const LOAD: u32 = 20;
const VA_ARG: u32 = 23;
const EXTRACT_VALUE: u32 = 26;
const INSERT_VALUE: u32 = 27;
const COMPARE: u32 = 28;
const SELECT: u32 = 29;
const INDIRECT_BRANCH: u32 = 31;
const CALL: u32 = 34;
const FENCE: u32 = 36;
const RESUME: u32 = 39;
const ATOMIC_LOAD: u32 = 41;
const GEP: u32 = 43;
const STORE: u32 = 44;
const ATOMIC_STORE: u32 = 45;
const COMPARE_EXCHANGE: u32 = 46;
const LANDING_PAD: u32 = 47;
const FUNCLETS: std::ops::Range<u32> = 48..53;
const NEGATE: u32 = 56;
const CALL_BRANCH: u32 = 57;
const FREEZE: u32 = 58;
const ATOMIC_RMW: u32 = 59;

#[inline]
pub fn binary_op(number: u64, ty: Type) -> Result<BinaryOp> {
    use BinaryOp::*;
    let op = *lookup(&[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor], number, "operation")?;
    Ok(match op {
        _ if !ty.scalar().is_float() => op,
        Add => FAdd,
        Sub => FSub,
        Mul => FMul,
        SDiv => FDiv,
        SRem => FRem,
        _ => op,
    })
}

#[inline]
pub fn cast_op(number: u64) -> Result<CastOp> {
    use CastOp::*;
    #[rustfmt::skip]
    const ALL: [CastOp; 14] = [
        Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, Bitcast, AddrSpaceCast,
        PtrToAddr,
    ];
    lookup(&ALL, number, "cast").copied()
}

#[inline]
pub fn comparison(number: u64, lhs: Value, rhs: Value) -> Result<InstKind> {
    if let Some(number) = number.checked_sub(32) {
        use IntPredicate::*;
        let predicate = *lookup(&[Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle], number, "predicate")?;
        return Ok(InstKind::ICmp { predicate, lhs, rhs });
    }
    use FloatPredicate::*;
    let all = [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True];
    Ok(InstKind::FCmp { predicate: *lookup(&all, number, "predicate")?, lhs, rhs })
}

fn rmw_op(number: u64) -> Result<RmwOp> {
    use RmwOp::*;
    #[rustfmt::skip]
    const ALL: [RmwOp; 21] = [
        Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin, FAdd, FSub, FMax, FMin, UIncWrap, UDecWrap, USubCond,
        USubSat, FMaximum, FMinimum,
    ];
    lookup(&ALL, number, "atomic operation").copied()
}

fn ordering(number: u64) -> Result<Ordering> {
    use Ordering::*;
    lookup(&[Unordered, Monotonic, Acquire, Release, AcqRel, SeqCst], number.wrapping_sub(1), "ordering").copied()
}

/// The flags whose bits are set, the first being the lowest.
#[inline]
fn flags_of(bits: u64, all: &[Flags]) -> Flags {
    all.iter().zip(0..).filter(|&(_, bit)| bits >> bit & 1 != 0).map(|(&flag, _)| flag).collect()
}

#[inline]
pub fn fast_math(bits: u64) -> Flags {
    use Flags as F;
    flags_of(bits, &[F::FAST, F::NNAN, F::NINF, F::NSZ, F::ARCP, F::CONTRACT, F::AFN, F::REASSOC])
}

const WRAP: &[Flags] = &[Flags::NUW, Flags::NSW];

impl Reader<'_> {
    #[inline]
    pub fn instruction(&mut self, code: u32, mut fields: Fields, flags: &mut Flags) -> Made {
        let (fields, module) = (&mut fields, self.constants.module);
        Ok(match code {
            LOAD | ATOMIC_LOAD => {
                let (address, ty) = (self.typed_value(fields)?, self.ty(fields)?);
                (InstKind::Load { address, access: self.access(fields, ty, code == ATOMIC_LOAD)? }, ty)
            }
            STORE | ATOMIC_STORE => {
                let (address, value) = (self.typed_value(fields)?, self.typed_value(fields)?);
                let access = self.access(fields, self.type_of(value), code == ATOMIC_STORE)?;
                (InstKind::Store { value, address, access }, Type::VOID)
            }
            GEP => {
                *flags = flags_of(fields.next()?, &[Flags::INBOUNDS | Flags::NUSW, Flags::NUSW, Flags::NUW]);
                let (pointee, base) = (self.ty(fields)?, self.typed_value(fields)?);
                let mut gep = GepMaker::new(self.constants.body, pointee, base)?;
                while !fields.is_empty() {
                    let index = self.typed_value(fields)?;
                    gep.index(module, self.constants.body, index)?;
                }
                gep.finish(module, self.constants.body)
            }
            BRANCH => match *fields.0 {
                [target] => (InstKind::Br { target: self.block(target)? }, Type::VOID),
                _ => {
                    let (if_true, if_false) = (self.block(fields.next()?)?, self.block(fields.next()?)?);
                    let condition = self.value(fields, Type::I1)?;
                    (InstKind::CondBr { condition, if_true, if_false, weights: [0; 2] }, Type::VOID)
                }
            },
            COMPARE => {
                let (ty, lhs, rhs) = self.operand_pair(fields)?;
                let (kind, bits) = (comparison(fields.next()?, lhs, rhs)?, fields.or_zero());
                *flags = if ty.scalar().is_float() { fast_math(bits) } else { flags_of(bits, &[Flags::SAMESIGN]) };
                (kind, ty.with_scalar(Type::I1))
            }
            BINARY => {
                let (ty, lhs, rhs) = self.operand_pair(fields)?;
                let (op, bits) = (binary_op(fields.next()?, ty)?, fields.or_zero());
                *flags = match op {
                    BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => flags_of(bits, WRAP),
                    BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr => {
                        flags_of(bits, &[Flags::EXACT])
                    }
                    BinaryOp::Or => flags_of(bits, &[Flags::DISJOINT]),
                    _ if op.is_float() => fast_math(bits),
                    _ => Flags::empty(),
                };
                (InstKind::Binary { op, lhs, rhs }, ty)
            }
            CAST => {
                let (value, ty) = (self.typed_value(fields)?, self.ty(fields)?);
                let (op, bits) = (cast_op(fields.next()?)?, fields.or_zero());
                *flags = match op {
                    CastOp::Trunc => flags_of(bits, WRAP),
                    CastOp::ZExt | CastOp::UiToFp => flags_of(bits, &[Flags::NNEG]),
                    CastOp::FpTrunc | CastOp::FpExt => fast_math(bits),
                    _ => Flags::empty(),
                };
                (InstKind::Cast { op, value }, ty)
            }
            PHI => {
                let (ty, start) = (self.ty(fields)?, self.constants.body.incoming.len());
                let (entries, bits) = fields.0.as_chunks();
                for &[distance, block] in entries {
                    let entry =
                        Incoming { value: self.numbered(self.back(signed(distance)), ty)?, block: self.block(block)? };
                    self.constants.body.incoming.push(entry);
                }
                *flags = bits.first().copied().map_or(Flags::empty(), fast_math);
                (InstKind::Phi { incoming: List::since(start, &self.constants.body.incoming) }, ty)
            }
            SELECT => {
                let ((ty, if_true, if_false), condition) = (self.operand_pair(fields)?, self.typed_value(fields)?);
                *flags = fast_math(fields.or_zero());
                (InstKind::Select { condition, if_true, if_false }, ty)
            }
            CALL => return self.call(*fields, flags),
            _ => return self.less_common_instruction(code, fields, flags),
        })
    }

    fn less_common_instruction(&mut self, code: u32, fields: &mut Fields, flags: &mut Flags) -> Made {
        let module = self.constants.module;
        Ok(match code {
            RETURN if fields.is_empty() => (InstKind::Ret { value: None }, Type::VOID),
            RETURN => {
                let value = self.typed_value(fields)?;
                (InstKind::Ret { value: Some(value) }, Type::VOID)
            }
            UNREACHABLE => (InstKind::Unreachable, Type::VOID),
            ALLOCA => self.alloca(fields)?,
            SWITCH => (self.switch(fields)?, Type::VOID),
            NEGATE => {
                let (value, _) = (self.typed_value(fields)?, fields.next()?);
                *flags = fast_math(fields.or_zero());
                (InstKind::FNeg { value }, self.type_of(value))
            }
            FREEZE => self.typed_value(fields).map(|value| (InstKind::Freeze { value }, self.type_of(value)))?,
            EXTRACT_VALUE => {
                let aggregate = self.typed_value(fields)?;
                let (ty, first_leaf) = self.member_path(fields, aggregate)?;
                (InstKind::ExtractValue { aggregate, first_leaf }, ty)
            }
            INSERT_VALUE => {
                let (aggregate, element) = (self.typed_value(fields)?, self.typed_value(fields)?);
                let (ty, first_leaf) = self.member_path(fields, aggregate)?;
                let element = self.expect(element, ty)?;
                (InstKind::InsertValue { aggregate, element, first_leaf }, self.type_of(aggregate))
            }
            EXTRACT_ELEMENT => {
                let (vector, index) = (self.typed_value(fields)?, self.typed_value(fields)?);
                (InstKind::ExtractElement { vector, index }, self.type_of(vector).scalar())
            }
            INSERT_ELEMENT => {
                let vector = self.typed_value(fields)?;
                let ty = self.type_of(vector);
                let (element, index) = (self.value(fields, ty.scalar())?, self.typed_value(fields)?);
                (InstKind::InsertElement { vector, element, index }, ty)
            }
            SHUFFLE => {
                let ((_, lhs, rhs), mask) = (self.operand_pair(fields)?, self.typed_value(fields)?);
                self.constants.spend(self.type_of(mask).lanes().unwrap_or(0).into(), 0)?;
                self.constants.body.shuffle_vector([lhs, rhs, mask])?
            }
            INVOKE => self.invoke(*fields)?,
            CALL_BRANCH => self.call_branch(*fields)?,
            LANDING_PAD => self.landing_pad(fields)?,
            RESUME => (InstKind::Resume { value: self.typed_value(fields)? }, Type::VOID),
            INDIRECT_BRANCH => {
                let address = self.value_after_type(fields)?;
                (InstKind::IndirectBr { address, targets: self.blocks(fields.0)? }, Type::VOID)
            }
            VA_ARG => (InstKind::VaArg { list: self.value_after_type(fields)? }, self.ty(fields)?.checked_sized()?),
            FENCE => {
                let [order, scope] = fields.array()?;
                (InstKind::Fence { ordering: ordering(order)?, scope: self.scope(scope)? }, Type::VOID)
            }
            ATOMIC_RMW => {
                let (address, value) = (self.typed_value(fields)?, self.typed_value(fields)?);
                let [op, volatile, order, scope, align] = fields.array()?;
                let access = self.access(&mut Fields(&[align, volatile, order, scope]), self.type_of(value), true)?;
                (InstKind::AtomicRmw { op: rmw_op(op)?, address, value, access }, self.type_of(value))
            }
            COMPARE_EXCHANGE => {
                let (address, (ty, expected, new)) = (self.typed_value(fields)?, self.operand_pair(fields)?);
                let [volatile, order, scope, failure, weak, align] = fields.array()?;
                let access = self.access(&mut Fields(&[align, volatile, order, scope]), ty, true)?;
                let body = &mut *self.constants.body;
                body.compare_exchange(module, [address, expected, new], access, ordering(failure)?, weak != 0)?
            }
            _ if FUNCLETS.contains(&code) => {
                return Err(Error::new("exception handling with funclets, as on Windows, is not supported"));
            }
            _ => return Err(missing("instruction")),
        })
    }

    #[inline]
    fn operand_pair(&mut self, fields: &mut Fields) -> Result<(Type, Value, Value)> {
        let lhs = self.typed_value(fields)?;
        let ty = self.type_of(lhs);
        Ok((ty, lhs, self.value(fields, ty)?))
    }

    fn value_after_type(&mut self, fields: &mut Fields) -> Result<Value> {
        let ty = self.ty(fields)?;
        self.value(fields, ty)
    }

    pub fn blocks(&mut self, numbers: &[u64]) -> Result<List<Block>> {
        let start = self.constants.body.block_lists.len();
        for &number in numbers {
            let block = self.block(number)?;
            self.constants.body.block_lists.push(block);
        }
        Ok(List::since(start, &self.constants.body.block_lists))
    }

    fn scope(&self, number: u64) -> Result<SyncScope> {
        lookup(&self.constants.outline.sync_scopes, number, "scope of synchronisation").copied()
    }

    #[inline]
    fn access(&self, fields: &mut Fields, ty: Type, is_atomic: bool) -> Result<Access> {
        let [align, volatile] = fields.array()?;
        let align = alignment(align)?.unwrap_or_else(|| self.constants.body.types(self.constants.module).align(ty));
        let (ordering, scope) = match is_atomic {
            true => (ordering(fields.next()?)?, self.scope(fields.next()?)?),
            false => (Ordering::NotAtomic, SyncScope::System),
        };
        Ok(Access { align, volatile: volatile != 0, ordering, scope })
    }

    fn alloca(&mut self, fields: &mut Fields) -> Made {
        const FOREIGN_ABI: u64 = 1 << 5 | 1 << 7;
        let (ty, count_type) = (self.ty(fields)?.checked_sized()?, self.ty(fields)?);
        let (count, bits) = (self.numbered(fields.next()? as u32, count_type)?, fields.next()?);
        if bits & FOREIGN_ABI != 0 {
            return Err(Error::new("`inalloca` and `swifterror` are not supported"));
        }
        let (module, align) = (self.constants.module, alignment(bits & 31 | bits >> 8 << 5)?);
        let space = fields.0.first().copied().unwrap_or(module.data_layout.alloca_address_space.into());
        Ok((self.constants.body.alloca(module, ty, Some(count), align)?, types::pointer(space)?))
    }

    fn switch(&mut self, fields: &mut Fields) -> Result<InstKind> {
        let (value, default) = (self.value_after_type(fields)?, self.block(fields.next()?)?);
        let start = self.constants.body.cases.len();
        while !fields.is_empty() {
            let [number, target] = fields.array()?;
            let case = Case { value: self.constants.value(number)?, target: self.block(target)?, weight: 0 };
            self.constants.body.cases.push(case);
        }
        Ok(InstKind::Switch {
            value,
            default,
            cases: List::since(start, &self.constants.body.cases),
            default_weight: 0,
        })
    }

    /// The type and the first leaf of the member that the rest of the record names.
    fn member_path(&self, fields: &mut Fields, aggregate: Value) -> Result<(Type, u32)> {
        let step = |member, index| self.constants.body.member(self.constants.module, member, index);
        let first = step((self.type_of(aggregate), 0), fields.next()?)?;
        fields.0.iter().copied().try_fold(first, step)
    }

    fn landing_pad(&mut self, fields: &mut Fields) -> Made {
        let (ty, [cleanup, count]) = (self.ty(fields)?.checked_sized()?, fields.array()?);
        let start = self.constants.body.clauses.len();
        for _ in 0..count {
            let (is_filter, value) = (fields.next()? != 0, self.typed_value(fields)?);
            self.constants.body.constant(value).ok_or_else(|| corrupt("a clause is not a constant"))?;
            self.constants.body.clauses.push(if is_filter { Clause::Filter(value) } else { Clause::Catch(value) });
        }
        Ok((
            InstKind::LandingPad { cleanup: cleanup != 0, clauses: List::since(start, &self.constants.body.clauses) },
            ty,
        ))
    }
}
