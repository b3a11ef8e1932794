//! Instructions that address or touch memory.

use super::instructions::Parsed;
use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Access, Align, GepMaker, InstKind, Ordering, RmwOp, SyncScope, Type, Value};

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
        let made = self.body.compare_exchange(self.module, [address, expected, new], access, failure, weak);
        made.map_err(|error| error.or_at(offset))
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
        let kind = self.body.alloca(self.module, ty, count, align).map_err(|error| error.or_at(offset))?;
        Ok((kind, Type::pointer(space)))
    }

    pub fn gep(&mut self) -> Parsed {
        let start = self.lexer.offset();
        let (pointee, base) = (self.ty()?, self.next_typed_value()?);
        let mut gep = GepMaker::new(self.body, pointee, base).map_err(|error| error.or_at(start))?;
        while self.more_operands() {
            // Before version 19, this marked an index of a constant expression.
            if self.depth != 0 {
                self.lexer.eat_word("inrange");
            }
            let offset = self.lexer.offset();
            let index = self.typed_value()?;
            gep.index(self.module, self.body, index).map_err(|error| error.or_at(offset))?;
        }
        Ok(gep.finish(self.module, self.body))
    }
}
