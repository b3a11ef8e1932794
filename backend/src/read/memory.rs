//! Instructions that address or touch memory.

use smallvec::SmallVec;

use super::instructions::Parsed;
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{
    Access, Aggregate, AggregateKey, Align, Constant, GepIndex, InstKind, List, Ordering, RmwOp, SyncScope, Type,
    Value, sign_extend,
};

impl Parser<'_, '_> {
    pub fn load(&mut self) -> Parsed {
        let (atomic, volatile) = (self.lexer.eat_word("atomic"), self.lexer.eat_word("volatile"));
        let ty = self.ty()?;
        let address = self.next_typed_value()?;
        Ok((InstKind::Load { address, access: self.load_or_store_access(ty, atomic, volatile)? }, ty))
    }

    pub fn store(&mut self) -> Parsed {
        let (atomic, volatile) = (self.lexer.eat_word("atomic"), self.lexer.eat_word("volatile"));
        let (value, address) = (self.typed_value()?, self.next_typed_value()?);
        let access = self.load_or_store_access(self.body.type_of(value), atomic, volatile)?;
        Ok((InstKind::Store { value, address, access }, Type::VOID))
    }

    #[inline]
    fn load_or_store_access(&mut self, ty: Type, atomic: bool, volatile: bool) -> Result<Access> {
        let (scope, ordering) =
            if atomic { (self.sync_scope()?, self.ordering()?) } else { (SyncScope::System, Ordering::NotAtomic) };
        let align = match self.trailing_alignment()? {
            Some(align) => align,
            None if atomic => return Err(self.lexer.expected("the `, align` that an atomic access needs")),
            None => self.types().align(ty),
        };
        Ok(Access { align, volatile, ordering, scope })
    }

    #[inline]
    fn trailing_alignment(&mut self) -> Result<Option<Align>> {
        if !self.more_operands() {
            return Ok(None);
        }
        self.lexer.expect_word("align")?;
        self.alignment().map(Some)
    }

    fn sync_scope(&mut self) -> Result<SyncScope> {
        if !self.lexer.eat_word("syncscope") {
            return Ok(SyncScope::System);
        }
        let name = self.parenthesized(|parser| parser.lexer.string())?;
        Ok(SyncScope::from_keyword(&name).unwrap_or(SyncScope::System))
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let lookup = |word: &[u8]| Ordering::from_keyword(word).filter(|&ordering| ordering != Ordering::NotAtomic);
        self.lexer.expect_keyword("an ordering such as `seq_cst`", lookup)
    }

    /// Without a stated alignment, a read-modify-write is aligned to its size.
    fn update_alignment(&mut self, value: Value) -> Result<Align> {
        let natural = Align::covering(self.types().store_size(self.body.type_of(value)));
        Ok(self.trailing_alignment()?.unwrap_or(natural))
    }

    pub fn atomic_rmw(&mut self) -> Parsed {
        let volatile = self.lexer.eat_word("volatile");
        let op = self.lexer.expect_keyword("an operation such as `add`", RmwOp::from_keyword)?;
        let (address, value) = (self.typed_value()?, self.next_typed_value()?);
        let (scope, ordering) = (self.sync_scope()?, self.ordering()?);
        let access = Access { align: self.update_alignment(value)?, volatile, ordering, scope };
        Ok((InstKind::AtomicRmw { op, address, value, access }, self.body.type_of(value)))
    }

    pub fn compare_exchange(&mut self) -> Parsed {
        let offset = self.lexer.offset();
        let (weak, volatile) = (self.lexer.eat_word("weak"), self.lexer.eat_word("volatile"));
        let (address, expected, new) = (self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?);
        let (scope, ordering, failure) = (self.sync_scope()?, self.ordering()?, self.ordering()?);
        let access = Access { align: self.update_alignment(new)?, volatile, ordering, scope };
        let fields = [self.body.type_of(new), Type::I1];
        let ty = self.aggregate_type(offset, &fields, AggregateKey::Struct { fields: &fields, packed: false })?;
        Ok((InstKind::CmpXchg { address, expected, new, access, failure, weak }, ty))
    }

    pub fn fence(&mut self) -> Parsed {
        let (scope, ordering) = (self.sync_scope()?, self.ordering()?);
        Ok((InstKind::Fence { ordering, scope }, Type::VOID))
    }

    pub fn alloca(&mut self) -> Parsed {
        if let b"inalloca" | b"swifterror" = self.lexer.word() {
            return Err(self.lexer.complain("is not supported"));
        }
        let offset = self.lexer.offset();
        let ty = self.sized_type()?;
        let (mut count, mut align, mut space) = (None, None, 0);
        while self.more_operands() {
            if self.lexer.eat_word("align") {
                align = Some(self.alignment()?);
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else if count.is_none() {
                count = Some(self.typed_value()?);
            } else {
                return Err(self.lexer.expected("`align` or `addrspace`"));
            }
        }
        let mut size = self.types().size(ty);
        if let Some(constant) = count.and_then(|count| self.body.as_u64(count)) {
            let total = size.checked_mul(constant).filter(|&total| total <= crate::ir::MAX_TYPE_SIZE);
            size = total.ok_or_else(|| Error::at(offset, "this `alloca` is larger than the limit of 2^61 bytes"))?;
            count = None;
        }
        let align = align.unwrap_or_else(|| self.types().preferred_align(ty));
        Ok((InstKind::Alloca { size, count, align }, Type::pointer(space)))
    }

    /// Reduces a `getelementptr` to bytes. Each index that is not a constant becomes a scaled term.
    pub fn gep(&mut self) -> Parsed {
        let start = self.lexer.offset();
        let mut current = self.ty()?;
        let base = self.next_typed_value()?;
        let mut result = self.body.type_of(base);
        let Some(space) = result.scalar().address_space() else {
            return Err(Error::at(start, "the base of `getelementptr` must be a pointer or a vector of pointers"));
        };
        let (mut offset, mut terms, mut is_first) = (0u64, SmallVec::<[GepIndex; 4]>::new(), true);
        while self.more_operands() {
            let position = self.lexer.offset();
            let index = self.typed_value()?;
            let index_type = self.body.type_of(index);
            if !index_type.is_int() {
                if !index_type.scalar().is_int() || result.is_vector() && result.lanes() != index_type.lanes() {
                    return Err(Error::at(position, "an index must be an integer, or a vector of one for each lane"));
                }
                result = index_type.with_scalar(result.scalar());
            }
            let (types, constant) = (self.types(), self.uniform_integer(index));
            let fail = |complaint: &str| Err(Error::at(position, format!("`{}` {complaint}", types.display(current))));
            if !std::mem::take(&mut is_first) {
                match types.aggregate(current) {
                    Some(Aggregate::Struct { fields, .. }) => {
                        let Some(field) = constant.filter(|_| index_type.scalar() == Type::I32) else {
                            return fail("is a struct, so its index must be a constant `i32`");
                        };
                        let Some(field) = fields.get(field as usize) else { return fail("has no such field") };
                        (current, offset) = (field.ty, offset.wrapping_add(field.offset));
                        continue;
                    }
                    Some(Aggregate::Array { element, .. }) => current = element,
                    None if current.is_vector() && types.layout.bits(current.scalar()).is_multiple_of(8) => {
                        current = current.scalar();
                    }
                    None => return fail("has no elements to index"),
                }
            } else if !current.is_sized() {
                return fail("has no size");
            }
            let scale = if current == Type::I8 { 1 } else { types.size(current) };
            match constant {
                Some(constant) => offset = offset.wrapping_add(scale.wrapping_mul(constant as u64)),
                None if scale != 0 => terms.push(GepIndex { index, scale }),
                None => {}
            }
        }
        let offset = sign_extend(offset, self.module.data_layout.pointer(space).index_bits);
        let indices = List::append(&mut self.body.gep_indices, terms.iter().copied());
        Ok((InstKind::Gep { base, offset, indices }, result))
    }

    /// The value of a constant integer, or of every lane of a constant vector.
    #[inline]
    fn uniform_integer(&self, value: Value) -> Option<i64> {
        let body = &*self.body;
        match body.constant(value)? {
            Constant::Zero => Some(0),
            Constant::Splat(element) => body.as_i64(element),
            Constant::Elements(list) => {
                let first = body.as_i64(*body[list].first()?);
                first.filter(|_| body[list].iter().all(|&element| body.as_i64(element) == first))
            }
            _ => body.as_i64(value),
        }
    }
}
