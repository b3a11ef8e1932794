//! What each instruction requires of its operands' types.
//!
//! A reader derives result types, the indices of aggregates and the arithmetic of `getelementptr`
//! from the operands, so those are right by construction and are not checked again.

use super::{
    Access, Body, CastOp, Clause, Constant, InstKind, MAX_VALUE_LEAVES, Ordering, ParamAttrs, ParamFlags, RmwOp, Type,
    Types, Value,
};
use crate::error::{Error, Result};

#[inline]
pub(super) fn require(holds: bool, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(message)) }
}

#[cold]
fn wrong_type(types: Types, role: &str, wanted: &str, found: Type) -> Error {
    Error::new(format!("{role} must be {wanted}, not `{}`", types.display(found)))
}

#[inline]
pub(super) fn check_value_size(types: Types, ty: Type) -> Result<()> {
    if ty.is_aggregate() && types.leaf_count(ty) > MAX_VALUE_LEAVES {
        let ty = types.display(ty);
        return Err(Error::new(format!("a value of type `{ty}` has more parts than the limit of {MAX_VALUE_LEAVES}")));
    }
    Ok(())
}

/// Checks the type of a parameter, an argument or a result against its attributes.
#[inline]
pub(crate) fn check_param(types: Types, ty: Type, attrs: &ParamAttrs, of_intrinsic: bool) -> Result<()> {
    if !(ty.is_sized() || of_intrinsic && matches!(ty, Type::METADATA | Type::TOKEN)) {
        return Err(Error::new(format!("a function can't take or return `{ty}`")));
    }
    let flags = attrs.flags;
    if flags.intersects(ParamFlags::BYVAL | ParamFlags::SRET | ParamFlags::BYREF) && !ty.is_pointer() {
        return Err(wrong_type(types, "a value with `byval`, `byref` or `sret`", "a pointer", ty));
    }
    if flags.intersects(ParamFlags::ZEROEXT | ParamFlags::SIGNEXT) {
        if !ty.scalar().is_int() {
            return Err(wrong_type(types, "a value with `zeroext` or `signext`", "an integer", ty));
        }
        require(
            !flags.contains(ParamFlags::ZEROEXT | ParamFlags::SIGNEXT),
            "a value can't be `zeroext` and `signext`",
        )?;
    }
    check_value_size(types, ty)
}

fn is_valid_cast(types: Types, op: CastOp, from: Type, to: Type) -> bool {
    let (a, b) = (from.scalar(), to.scalar());
    let bits = |ty| types.layout.bits(ty);
    if op == CastOp::Bitcast {
        return if a.is_pointer() || b.is_pointer() {
            a == b && from.lanes().unwrap_or(1) == to.lanes().unwrap_or(1)
        } else {
            bits(from) == bits(to) && bits(to) != 0
        };
    }
    from.lanes() == to.lanes()
        && match op {
            CastOp::Trunc => b.is_int() && a.int_bits() > b.int_bits(),
            CastOp::ZExt | CastOp::SExt => a.is_int() && a.int_bits() < b.int_bits(),
            CastOp::FpTrunc => a.is_float() && b.is_float() && bits(a) > bits(b),
            CastOp::FpExt => a.is_float() && b.is_float() && bits(a) < bits(b),
            CastOp::FpToUi | CastOp::FpToSi => a.is_float() && b.is_int(),
            CastOp::UiToFp | CastOp::SiToFp => a.is_int() && b.is_float(),
            CastOp::PtrToInt => a.is_pointer() && b.is_int(),
            CastOp::PtrToAddr => {
                a.address_space().is_some_and(|space| b.int_bits() == Some(types.layout.pointer(space).index_bits))
            }
            CastOp::IntToPtr => a.is_int() && b.is_pointer(),
            CastOp::AddrSpaceCast | CastOp::Bitcast => a.is_pointer() && b.is_pointer() && a != b,
        }
}

#[derive(Clone, Copy)]
struct Rules<'a> {
    body: &'a Body,
    types: Types<'a>,
}

impl Rules<'_> {
    #[inline]
    fn is(self, value: Value, role: &str, wanted: &str, test: impl FnOnce(Type) -> bool) -> Result<()> {
        let ty = self.body.type_of(value);
        if test(ty) { Ok(()) } else { Err(wrong_type(self.types, role, wanted, ty)) }
    }

    #[inline]
    fn has_type(self, value: Value, role: &str, wanted: Type) -> Result<()> {
        let ty = self.body.type_of(value);
        if ty == wanted { Ok(()) } else { Err(self.mismatch(role, wanted, ty)) }
    }

    #[cold]
    fn mismatch(self, role: &str, wanted: Type, found: Type) -> Error {
        wrong_type(self.types, role, &format!("`{}`", self.types.display(wanted)), found)
    }

    #[inline]
    fn sized(self, role: &str, ty: Type) -> Result<()> {
        if ty.is_sized() { Ok(()) } else { Err(wrong_type(self.types, role, "of a type with a size", ty)) }
    }

    #[inline]
    fn access(self, address: Value, ty: Type, access: Access, forbidden: &[Ordering]) -> Result<()> {
        self.is(address, "the address", "a pointer", Type::is_pointer)?;
        self.sized("a value in memory", ty)?;
        if access.is_atomic() {
            let bits = self.types.layout.bits(ty);
            if bits < 8 || !bits.is_power_of_two() {
                return Err(wrong_type(self.types, "an atomic value", "a power of two of bytes in size", ty));
            }
            check_ordering(access.ordering, forbidden)?;
        }
        Ok(())
    }

    fn lane(self, vector: Value, index: Value) -> Result<()> {
        self.is(vector, "the first operand", "a vector", Type::is_vector)?;
        self.is(index, "the index", "an integer", Type::is_int)
    }
}

fn check_ordering(ordering: Ordering, forbidden: &[Ordering]) -> Result<()> {
    if forbidden.contains(&ordering) {
        return Err(Error::new(format!("the ordering `{ordering}` is not allowed here")));
    }
    Ok(())
}

/// Checks an instruction or a constant expression with the result type `ty`.
#[inline]
pub(crate) fn check_operation(body: &Body, types: Types, kind: &InstKind, ty: Type) -> Result<()> {
    use Ordering::{AcqRel, Acquire, Monotonic, Release, Unordered};
    let rules = Rules { body, types };
    let is_float = |ty: Type| ty.scalar().is_float();
    match *kind {
        InstKind::Binary { op, lhs, rhs } => {
            if op.is_float() {
                rules.is(lhs, "the operands", "floating-point", is_float)?;
            } else {
                rules.is(lhs, "the operands", "integers", |ty| ty.scalar().is_int())?;
            }
            rules.has_type(rhs, "the second operand", ty)
        }
        InstKind::FNeg { value } | InstKind::FCmp { lhs: value, .. } => {
            rules.is(value, "the operands", "floating-point", is_float)
        }
        InstKind::ICmp { lhs, .. } => {
            rules.is(lhs, "the operands", "integers or pointers", |ty| ty.scalar().is_int() || ty.scalar().is_pointer())
        }
        InstKind::Cast { op, value } => {
            let from = body.type_of(value);
            if is_valid_cast(types, op, from, ty) {
                return Ok(());
            }
            Err(Error::new(format!("`{op}` can't turn `{}` into `{}`", types.display(from), types.display(ty))))
        }
        InstKind::Select { condition, if_false, .. } => {
            let fits = |condition| condition == Type::I1 || condition == ty.with_scalar(Type::I1);
            rules.is(condition, "the condition", "`i1`, or one `i1` for each lane", fits)?;
            rules.has_type(if_false, "the third operand", ty)?;
            rules.sized("the result", ty)
        }
        InstKind::Phi { .. } | InstKind::Freeze { .. } => rules.sized("the result", ty),
        InstKind::Alloca { count: Some(count), .. } => rules.is(count, "the count", "an integer", Type::is_int),
        InstKind::Load { address, access } => rules.access(address, ty, access, &[Release, AcqRel]),
        InstKind::Store { value, address, access } => {
            rules.access(address, body.type_of(value), access, &[Acquire, AcqRel])
        }
        InstKind::AtomicRmw { op, address, value, access } => {
            match op {
                RmwOp::Xchg => rules.is(value, "the operand", "a scalar", Type::is_scalar)?,
                _ if op.is_float() => rules.is(value, "the operand", "floating-point", is_float)?,
                _ => rules.is(value, "the operand", "an integer", Type::is_int)?,
            }
            rules.access(address, ty, access, &[Unordered])
        }
        InstKind::CmpXchg { address, expected, new, access, failure, .. } => {
            rules.is(new, "the operands", "integers or pointers", |ty| ty.is_int() || ty.is_pointer())?;
            rules.has_type(expected, "the expected value", body.type_of(new))?;
            check_ordering(failure, &[Unordered, Release, AcqRel])?;
            rules.access(address, body.type_of(new), access, &[Unordered])
        }
        InstKind::Fence { ordering, .. } => check_ordering(ordering, &[Unordered, Monotonic]),
        InstKind::ExtractElement { vector, index } => rules.lane(vector, index),
        InstKind::InsertElement { vector, element, index } => {
            rules.lane(vector, index)?;
            rules.has_type(element, "the element", ty.scalar())
        }
        InstKind::ShuffleVector { lhs, rhs, mask } => {
            let lanes = 2 * body.type_of(lhs).lanes().unwrap_or(0) as i32;
            rules.has_type(rhs, "the second operand", body.type_of(lhs))?;
            require(body[mask].iter().all(|&lane| lane < lanes), "the mask names a lane that the operands lack")
        }
        InstKind::VaArg { list: address } | InstKind::IndirectBr { address, .. } => {
            rules.is(address, "the operand", "a pointer", Type::is_pointer)
        }
        InstKind::LandingPad { cleanup, clauses } => {
            require(cleanup || !clauses.is_empty(), "a `landingpad` needs a clause or `cleanup`")?;
            body[clauses].iter().try_for_each(|clause| {
                match *clause {
                Clause::Catch(value) => rules.is(value, "what `catch` names", "a pointer", Type::is_pointer),
                Clause::Filter(value) => rules.is(value, "a `filter`", "an array of pointers", |ty| {
                    matches!(types.aggregate(ty), Some(super::Aggregate::Array { element, .. }) if element.is_pointer())
                }),
            }
            })
        }
        InstKind::CondBr { condition, .. } => rules.has_type(condition, "the condition", Type::I1),
        InstKind::Switch { value, cases, .. } => {
            rules.is(value, "the operand", "an integer", Type::is_int)?;
            body[cases].iter().try_for_each(|case| {
                rules.has_type(case.value, "a case", body.type_of(value))?;
                let is_number = matches!(body.constant(case.value), Some(Constant::Int(_) | Constant::Wide(_)));
                require(is_number, "a case must be a number")
            })
        }
        InstKind::Resume { value } => rules.sized("the operand", body.type_of(value)),
        _ => Ok(()),
    }
}
