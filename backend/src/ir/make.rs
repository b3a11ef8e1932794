//! What every reader builds in the same way: the types, constants and instructions that take arithmetic to make.
//!
//! Errors have no place here; the reader gives them one.

use smallvec::SmallVec;

use super::{
    Access, Aggregate, AggregateKey, Align, Body, Call, CallId, Callee, Constant, Def, ExprId, FunctionFlags, GepIndex,
    InstKind, List, MAX_LANES, MAX_TYPE_SIZE, Module, Ordering, Type, Value, check_operation, sign_extend,
};
use crate::error::{Error, Result};

/// An instruction or a constant expression, with the type of its result.
pub(crate) type Made = Result<(InstKind, Type)>;

impl Type {
    pub(crate) fn checked_vector(element: Self, lanes: u64) -> Result<Self> {
        if !element.is_scalar() {
            return Err(Error::new("the elements of a vector must be integers, floats or pointers"));
        }
        if !(1..=u64::from(MAX_LANES)).contains(&lanes) {
            return Err(Error::new(format!("{lanes} lanes are outside the limit of 1 to {MAX_LANES}")));
        }
        Ok(Self::vector(element, lanes as u32))
    }

    pub(crate) fn checked_member(self) -> Result<Self> {
        if self.is_sized() || self == Self::OPAQUE {
            return Ok(self);
        }
        Err(Error::new(format!("`{self}` can't be part of another type")))
    }

    pub(crate) fn checked_sized(self) -> Result<Self> {
        if self.is_sized() { Ok(self) } else { Err(Error::new(format!("the type `{self}` has no size"))) }
    }
}

impl Body {
    pub(crate) fn aggregate_type(&mut self, module: &Module, key: AggregateKey) -> Result<Type> {
        let is_opaque = match key {
            AggregateKey::Array { element, .. } => element == Type::OPAQUE,
            AggregateKey::Struct { fields, .. } => fields.contains(&Type::OPAQUE),
        };
        if is_opaque { Ok(Type::OPAQUE) } else { self.aggregates.intern(&module.aggregates, &module.data_layout, key) }
    }

    #[inline]
    pub(crate) fn push_constant(&mut self, ty: Type, constant: Constant) -> Value {
        self.push_value(ty, Def::Constant(constant))
    }

    #[inline]
    pub(crate) fn require_type(&self, module: &Module, found: Type, expected: Type) -> Result<()> {
        if found == expected { Ok(()) } else { Err(self.wrong_type(module, found, expected)) }
    }

    #[cold]
    fn wrong_type(&self, module: &Module, found: Type, expected: Type) -> Error {
        let [found, expected] = [found, expected].map(|ty| self.types(module).display(ty));
        Error::new(format!("expected a value of type `{expected}`, found one of type `{found}`"))
    }

    /// An integer or a float of type `ty`, from just as many words as it needs.
    pub(crate) fn number(&mut self, ty: Type, words: &[u64]) -> Constant {
        match *words {
            [bits] if ty.is_int() => Constant::Int(bits),
            [bits] => Constant::Float(bits),
            _ => Constant::Wide(List::append(&mut self.words, words.iter().copied())),
        }
    }

    pub(crate) fn expression(&mut self, module: &Module, kind: InstKind, ty: Type) -> Result<Value> {
        check_operation(self, self.types(module), &kind, ty)?;
        if let InstKind::Gep { base, offset, indices } = kind
            && indices.is_empty()
            && let Some(space) = ty.address_space()
            && let Some(Constant::Global { symbol, addend }) = self.constant(base)
        {
            let addend = sign_extend(addend.wrapping_add(offset) as u64, module.data_layout.pointer(space).bits);
            return Ok(self.push_constant(ty, Constant::Global { symbol, addend }));
        }
        let id = ExprId::from_u32(self.exprs.len() as u32);
        self.exprs.push(kind);
        Ok(self.push_constant(ty, Constant::Expr(id)))
    }

    pub(crate) fn shuffle_vector(&mut self, [lhs, rhs, mask]: [Value; 3]) -> Made {
        let (ty, mask_type) = (self.type_of(lhs), self.type_of(mask));
        let malformed = || Error::new("`shufflevector` needs two vectors and a constant vector of `i32` lanes");
        let lanes =
            mask_type.lanes().filter(|_| ty.is_vector() && mask_type.scalar() == Type::I32).ok_or_else(malformed)?;
        let start = self.masks.len();
        for lane in 0..lanes as usize {
            let element = match self.constant(mask) {
                Some(Constant::Elements(list)) => self[list][lane],
                Some(Constant::Splat(element)) => element,
                _ => mask,
            };
            self.masks.push(match self.constant(element) {
                Some(Constant::Int(lane)) => lane.min(i32::MAX as u64) as i32,
                Some(Constant::Zero) => 0,
                Some(Constant::Undef | Constant::Poison) => -1,
                _ => return Err(malformed()),
            });
        }
        let mask = List::since(start, &self.masks);
        Ok((InstKind::ShuffleVector { lhs, rhs, mask }, Type::vector(ty.scalar(), lanes)))
    }

    /// One step of an `extractvalue` or an `insertvalue`: from a type and its first leaf to those of a member.
    pub(crate) fn member(&self, module: &Module, (ty, first_leaf): (Type, u32), index: u64) -> Result<(Type, u32)> {
        let types = self.types(module);
        let missing = || Error::new(format!("`{}` has no member {index}", types.display(ty)));
        let member = types.member(ty, index).ok_or_else(missing)?;
        Ok((member.ty, first_leaf.saturating_add(member.first_leaf)))
    }

    pub(crate) fn alloca(
        &self,
        module: &Module,
        ty: Type,
        mut count: Option<Value>,
        align: Option<Align>,
    ) -> Result<InstKind> {
        let types = self.types(module);
        let mut size = types.size(ty);
        if let Some(constant) = count.and_then(|count| self.as_u64(count)) {
            let total = size.checked_mul(constant).filter(|&total| total <= MAX_TYPE_SIZE);
            size = total.ok_or_else(|| Error::new("this `alloca` is larger than the limit of 2^61 bytes"))?;
            count = None;
        }
        Ok(InstKind::Alloca { size, count, align: align.unwrap_or_else(|| types.preferred_align(ty)) })
    }

    pub(crate) fn compare_exchange(
        &mut self,
        module: &Module,
        [address, expected, new]: [Value; 3],
        access: Access,
        failure: Ordering,
        weak: bool,
    ) -> Made {
        let fields = &[self.type_of(new).checked_sized()?, Type::I1];
        let ty = self.aggregate_type(module, AggregateKey::Struct { fields, packed: false })?;
        Ok((InstKind::CmpXchg { address, expected, new, access, failure, weak }, ty))
    }

    pub(crate) fn callee(&self, value: Value) -> Callee {
        match self.constant(value) {
            Some(Constant::Global { symbol, addend: 0 }) => Callee::Direct(symbol),
            _ => Callee::Indirect(value),
        }
    }

    /// Adds a call, with the attributes of its callee's declaration.
    pub(crate) fn push_call(&mut self, module: &Module, mut call: Call, result: Type) -> Result<CallId> {
        let mut declared = &[][..];
        if let Callee::Direct(symbol) = call.callee
            && let Some(function) = module.function(symbol)
        {
            let mut pairs = function.params.iter().zip(&self[call.args]);
            let matches = function.result == result
                && function.variadic == call.variadic
                && function.params.len() == call.fixed_args as usize
                && pairs.all(|(param, arg)| param.ty == self.type_of(arg.value));
            if matches {
                declared = &function.params;
                call.result_attrs.inherit(&function.result_attrs);
                let mut flags = function.attrs.flags;
                if !call.bundles.is_empty() {
                    // A bundle may touch memory that the callee does not.
                    flags -= FunctionFlags::NO_READS | FunctionFlags::NO_WRITES;
                }
                call.flags |= flags;
            } else if function.is_intrinsic {
                let name = module[symbol].display_name();
                return Err(Error::new(format!("this call does not match the declaration of `@{name}`")));
            }
        }
        for index in 0..call.args.len() {
            let mut attrs = self[call.args][index].attrs;
            if let Some(param) = declared.get(index) {
                attrs.inherit(&param.attrs);
            }
            attrs.complete_byval(self.types(module));
            self[call.args][index].attrs = attrs;
        }
        self.calls.push(call);
        Ok(CallId::from_u32(self.calls.len() as u32 - 1))
    }

    /// The value of a constant integer, or of every lane of a constant vector.
    #[inline]
    fn uniform_integer(&self, value: Value) -> Option<i64> {
        match self.constant(value)? {
            Constant::Zero => Some(0),
            Constant::Splat(element) => self.as_i64(element),
            Constant::Elements(list) => {
                let first = self.as_i64(*self[list].first()?);
                first.filter(|_| self[list].iter().all(|&element| self.as_i64(element) == first))
            }
            _ => self.as_i64(value),
        }
    }
}

/// Reduces a `getelementptr` to bytes, index by index. Each index that is not a constant becomes a scaled term.
pub(crate) struct GepMaker {
    base: Value,
    space: u32,
    current: Type,
    result: Type,
    offset: u64,
    terms: SmallVec<[GepIndex; 4]>,
    is_first: bool,
}

impl GepMaker {
    #[inline]
    pub fn new(body: &Body, pointee: Type, base: Value) -> Result<Self> {
        let result = body.type_of(base);
        let Some(space) = result.scalar().address_space() else {
            return Err(Error::new("the base of `getelementptr` must be a pointer or a vector of pointers"));
        };
        Ok(Self { base, space, current: pointee, result, offset: 0, terms: SmallVec::new(), is_first: true })
    }

    #[inline]
    pub fn index(&mut self, module: &Module, body: &Body, index: Value) -> Result<()> {
        let index_type = body.type_of(index);
        if !index_type.is_int() {
            if !index_type.scalar().is_int() || self.result.is_vector() && self.result.lanes() != index_type.lanes() {
                return Err(Error::new("an index must be an integer, or a vector of one for each lane"));
            }
            self.result = index_type.with_scalar(self.result.scalar());
        }
        let (types, constant, current) = (body.types(module), body.uniform_integer(index), self.current);
        let fail = |complaint: &str| Err(Error::new(format!("`{}` {complaint}", types.display(current))));
        if !std::mem::take(&mut self.is_first) {
            match types.aggregate(current) {
                Some(Aggregate::Struct { fields, .. }) => {
                    let Some(field) = constant.filter(|_| index_type.scalar() == Type::I32) else {
                        return fail("is a struct, so its index must be a constant `i32`");
                    };
                    let Some(field) = fields.get(field as usize) else { return fail("has no such field") };
                    (self.current, self.offset) = (field.ty, self.offset.wrapping_add(field.offset));
                    return Ok(());
                }
                Some(Aggregate::Array { element, .. }) => self.current = element,
                None if current.is_vector() && types.layout.bits(current.scalar()).is_multiple_of(8) => {
                    self.current = current.scalar();
                }
                None => return fail("has no elements to index"),
            }
        } else if !current.is_sized() {
            return fail("has no size");
        }
        let scale = if self.current == Type::I8 { 1 } else { types.size(self.current) };
        match constant {
            Some(constant) => self.offset = self.offset.wrapping_add(scale.wrapping_mul(constant as u64)),
            None if scale != 0 => self.terms.push(GepIndex { index, scale }),
            None => {}
        }
        Ok(())
    }

    #[inline]
    pub fn finish(&self, module: &Module, body: &mut Body) -> (InstKind, Type) {
        let offset = sign_extend(self.offset, module.data_layout.pointer(self.space).index_bits);
        let indices = List::append(&mut body.gep_indices, self.terms.iter().copied());
        (InstKind::Gep { base: self.base, offset, indices }, self.result)
    }
}
