//! Which convention a call has, and what it makes of the IR's types and attributes.

use crate::Result;
use crate::build::{Lowering, unsupported};
use crate::dag::{Argument, Op, Parts, Ty, Value, op};
use crate::ir::{self, Aggregate, Align, ParamAttrs, ParamFlags, Type};
use crate::target::Marks;
use smallvec::{SmallVec, smallvec};

pub(super) fn extension(attrs: &ParamAttrs) -> Op {
    match attrs.flags {
        flags if flags.contains(ParamFlags::ZEROEXT) => op::ZEXT,
        flags if flags.contains(ParamFlags::SIGNEXT) => op::SEXT,
        _ => op::ANYEXT,
    }
}

/// How a value with these attributes is passed.
pub(super) fn argument(value: Value, attrs: &ParamAttrs) -> Result<Argument> {
    if attrs.flags.intersects(ParamFlags::FOREIGN_ABI) {
        return unsupported("an argument with a Swift, `inalloca` or `preallocated` attribute");
    }
    let pairs = [
        (ParamFlags::BYVAL, Marks::BY_VALUE),
        (ParamFlags::NEST, Marks::NEST),
        (ParamFlags::SRET, Marks::STRUCT_RETURN),
        (ParamFlags::INREG, Marks::IN_REGISTER),
    ];
    let marks = pairs.iter().filter(|(flag, _)| attrs.flags.contains(*flag)).fold(0, |all, (_, mark)| all | mark.0);
    let align = attrs.stack_align.or(attrs.align).unwrap_or(Align::ONE);
    let by_value = attrs.flags.contains(ParamFlags::BYVAL).then_some((attrs.byval_size, align));
    Ok(Argument {
        value,
        extension: extension(attrs),
        marks: Marks(marks),
        by_value,
        array_length: 0,
        is_packed: false,
    })
}

impl Lowering<'_> {
    pub(in crate::build) fn convention(&self, convention: ir::CallingConv, is_variadic: bool) -> Result<u8> {
        let name = convention.keyword().unwrap_or("");
        let found =
            self.dag.find_convention(|known| known.names.contains(&name) && !(is_variadic && known.except_variadic));
        found.map_or_else(|| unsupported(format_args!("the calling convention `{convention}`")), Ok)
    }

    pub(in crate::build) fn returns_in_memory(&self, convention: u8, ty: Type) -> Result<bool> {
        Ok(self.dag.result_passing(convention, &self.passed_types(convention, ty)?)?.is_none())
    }

    /// The integer that an aggregate or a vector is passed as, if it is.
    fn packed_type(&self, convention: u8, ty: Type) -> Option<Ty> {
        let known = self.dag.convention(convention);
        let fills_words = |ty: Type| !ty.is_vector() && self.types.size(ty) >= self.dag.pointer_type().bytes().into();
        let is_packed = known.packs_aggregates && (ty.is_aggregate() || ty.is_vector())
            || known.joins_words
                && ty.is_aggregate()
                && self.types.leaf_count(ty) <= 4
                && self.types.leaves(ty).all(|leaf| fills_words(leaf.ty));
        let bytes = is_packed.then(|| self.types.size(ty))?;
        (1..=u64::from(Ty::MAX_BITS / 8)).contains(&bytes).then(|| Ty::int(bytes as u32 * 8))
    }

    #[inline]
    pub(in crate::build) fn check_passed(&self, convention: u8, ty: Type) -> Result<()> {
        let known = self.dag.convention(convention);
        let is_refused = |leaf: &&Ty| leaf.is_vector() && leaf.total_bits() >= known.refused_vector_bits;
        if known.refuses_vectors_with.0 & self.dag.function.features.0 != 0
            && let Some(bits) = self.leaf_types(ty)?.iter().find(is_refused).map(|leaf| leaf.total_bits())
        {
            return unsupported(format_args!("a vector of {bits} bits as an argument or a result on this processor"));
        }
        Ok(())
    }

    pub(in crate::build) fn passed_types(&self, convention: u8, ty: Type) -> Result<SmallVec<[Ty; 2]>> {
        self.check_passed(convention, ty)?;
        self.packed_type(convention, ty).map_or_else(|| self.leaf_types(ty), |packed| Ok(smallvec![packed]))
    }

    pub(super) fn passed_values(&mut self, convention: u8, value: ir::Value) -> Result<Parts> {
        let (ty, leaves) = (self.body.type_of(value), self.leaves(value)?);
        self.check_passed(convention, ty)?;
        let Some(packed) = self.packed_type(convention, ty) else { return Ok(leaves) };
        let mut whole = self.dag.constant(packed, 0);
        for (value, leaf) in leaves.into_iter().zip(self.types.leaves(ty)) {
            let bits = self.dag.bitconvert(value, Ty::int(self.dag.ty(value).total_bits()));
            let wide = self.dag.resize(op::ZEXT, bits, packed);
            let placed = self.dag.by_constant(op::SHL, wide, leaf.offset as u32 * 8);
            whole = self.dag.merge_bits(whole, placed);
        }
        Ok(smallvec![whole])
    }

    /// The value of type `ty` that was passed as `values`.
    pub(super) fn unpack(&mut self, convention: u8, ty: Type, mut values: Parts) -> Result<Value> {
        if self.packed_type(convention, ty).is_some() {
            let whole = values.remove(0);
            for (leaf, own) in self.types.leaves(ty).zip(self.leaf_types(ty)?) {
                let bits = self.dag.bit_field(whole, leaf.offset as u32 * 8, Ty::int(own.total_bits()));
                values.push(self.dag.bitconvert(bits, own));
            }
        }
        Ok(self.gather(ty, &values))
    }

    fn is_group_of_floats(&self, ty: Type) -> bool {
        let first = self.types.leaves(ty).next().map(|leaf| leaf.ty);
        self.types.leaf_count(ty) <= 4
            && first.is_some_and(|first| self.ty(first).is_ok_and(|it| it.is_float() || it.is_vector()))
            && self.types.leaves(ty).all(|leaf| Some(leaf.ty) == first)
    }

    /// Adds to `how` what follows from the place of a leaf in an argument of type `ty`.
    pub(super) fn in_argument(
        &self,
        convention: u8,
        how: Argument,
        ty: Type,
        leaf: usize,
        is_variadic: bool,
    ) -> Argument {
        let marks = if is_variadic { how.marks.union(Marks::OF_VARIADIC) } else { how.marks };
        let is_array = ty.is_aggregate()
            && (matches!(self.types.aggregate(ty), Some(Aggregate::Array { .. }))
                || self.dag.convention(convention).groups_floats && self.is_group_of_floats(ty));
        let is_packed = self.packed_type(convention, ty).is_some();
        if !is_array || is_packed {
            return Argument { marks, is_packed, ..how };
        }
        let array_length = if leaf == 0 { self.types.leaf_count(ty) } else { 0 };
        Argument { marks: marks.union(Marks::IN_ARRAY), array_length, ..how }
    }

    /// The address for a result that no registers hold.
    pub(super) fn hidden_argument(address: Value, is_variadic: bool) -> Argument {
        let marks = if is_variadic { Marks::STRUCT_RETURN.union(Marks::OF_VARIADIC) } else { Marks::STRUCT_RETURN };
        Argument { marks, ..Argument::plain(address) }
    }
}
