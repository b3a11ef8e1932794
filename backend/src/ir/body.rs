//! A function's blocks, instructions and values, in flat arrays that are reused from function to function.
//!
//! Index a body with any of its ids or lists: `body[inst]`, `body[call]`, `&body[call.args]`.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

use super::{
    AggregateTable, Arg, BlockAddressId, Bundle, Call, Callee, Case, Clause, Declare, GepIndex, GlobalId, Incoming,
    InlineAsm, Inst, InstKind, Location, LocationId, MetadataId, Module, Type, Types, sign_extend,
};
use crate::cfg::Cfg;

id! {
    /// An argument, the result of an instruction, or one mention of a constant. Dense, so it can index a `Vec`.
    Value, "%"
}
id! {
    /// A block, numbered in source order from the entry. The number is also its index in the CFG.
    Block, "block"
}
id! {
    /// An instruction, numbered in source order.
    InstId, "inst"
}
id!(CallId, "call");
id!(AsmId, "asm");
id!(ExprId, "expr");

impl Block {
    pub const ENTRY: Self = Self(0);
}

/// A run of items in one of a body's pools.
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    /// The items that were pushed on `pool` since its length was `start`.
    #[inline]
    pub(crate) fn since(start: usize, pool: &[T]) -> Self {
        Self { start: start as u32, len: (pool.len() - start) as u32, item: PhantomData }
    }

    pub(crate) fn append(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len();
        pool.extend(items);
        Self::since(start, pool)
    }

    pub(crate) fn without_first(self, count: usize) -> Self {
        let count = self.len.min(count as u32);
        Self { start: self.start + count, len: self.len - count, ..self }
    }

    pub(crate) fn truncated(self, len: usize) -> Self {
        Self { len: self.len.min(len as u32), ..self }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range()
    }
}

impl<T> Eq for List<T> {}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range().fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// An integer of up to 64 bits, zero-extended.
    Int(u64),
    /// The bits of a float of up to 64 bits.
    Float(u64),
    /// The bits of a wider integer or float, least significant word first, zero-extended to whole words.
    Wide(List<u64>),
    /// A null pointer, `none`, or a vector or aggregate of zeros. Never a scalar integer or float.
    Zero,
    Undef,
    Poison,
    /// The address of a symbol plus a number of bytes.
    Global {
        symbol: GlobalId,
        addend: i64,
    },
    BlockAddress(BlockAddressId),
    /// A vector with this constant in every lane.
    Splat(Value),
    /// The constant lanes of a vector, or members of an aggregate.
    Elements(List<Value>),
    /// A cast, binary operation, `getelementptr` or vector operation on constants. `body[id]` is its [`InstKind`].
    Expr(ExprId),
    /// A metadata argument: the text of `!"text"` or of a node that holds just that. Other metadata has no text.
    Metadata(List<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    Argument(u32),
    Inst(InstId),
    Constant(Constant),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueData {
    pub def: Def,
    pub ty: Type,
}

const _: () = assert!(size_of::<ValueData>() <= 24);

/// Declares `Body` with its pools, so that each is cleared and can be indexed.
macro_rules! body {
    (lists { $($list:ident: $item:ty,)* } tables { $($table:ident: $id:ty => $entry:ty,)* }) => {
        #[derive(Clone, Debug, Default)]
        pub struct Body {
            pub(crate) values: Vec<ValueData>,
            pub(crate) argument_count: u32,
            /// Where each block's instructions start, and then their total.
            pub(crate) block_starts: Vec<u32>,
            pub(crate) address_taken: Vec<(BlockAddressId, Block)>,
            pub(crate) aggregates: AggregateTable,
            pub(crate) cfg: Cfg,
            pub(crate) subprogram: Option<MetadataId>,
            pub(crate) declares: Vec<Declare>,
            $(pub(crate) $list: Vec<$item>,)*
            $(pub(crate) $table: Vec<$entry>,)*
        }

        impl Body {
            /// Empties everything but the types.
            pub(crate) fn clear_code(&mut self) {
                self.values.clear();
                self.argument_count = 0;
                self.block_starts.clear();
                self.address_taken.clear();
                self.declares.clear();
                $(self.$list.clear();)*
                $(self.$table.clear();)*
            }
        }

        $(impl Index<List<$item>> for Body {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$list[list.range()]
            }
        }

        impl IndexMut<List<$item>> for Body {
            #[inline]
            fn index_mut(&mut self, list: List<$item>) -> &mut [$item] {
                &mut self.$list[list.range()]
            }
        })*

        $(impl Index<$id> for Body {
            type Output = $entry;

            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.index()]
            }
        })*
    };
}

body! {
    lists {
        value_lists: Value,
        block_lists: Block,
        incoming: Incoming,
        gep_indices: GepIndex,
        cases: Case,
        clauses: Clause,
        args: Arg,
        bundles: Bundle,
        masks: i32,
        words: u64,
        bytes: u8,
    }
    tables {
        insts: InstId => Inst,
        calls: CallId => Call,
        asms: AsmId => InlineAsm,
        exprs: ExprId => InstKind,
        locations: LocationId => Location,
    }
}

impl Body {
    /// The module's types together with those that only this body mentions.
    #[inline]
    pub fn types<'a>(&'a self, module: &'a Module) -> Types<'a> {
        Types { layout: &module.data_layout, shared: &module.aggregates, local: &self.aggregates }
    }

    #[inline]
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.block_starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        (0..self.block_count() as u32).map(Block)
    }

    /// The function's arguments, which are its first values.
    pub fn arguments(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + use<> {
        (0..self.argument_count).map(Value)
    }

    #[inline]
    fn inst_range(&self, block: Block) -> Range<u32> {
        self.block_starts[block.index()]..self.block_starts[block.index() + 1]
    }

    /// A block's instructions: its phis, the others, and one terminator.
    #[inline]
    pub fn insts(&self, block: Block) -> &[Inst] {
        let range = self.inst_range(block);
        &self.insts[range.start as usize..range.end as usize]
    }

    /// The instructions of all blocks, in source order.
    #[inline]
    pub fn all_insts(&self) -> &[Inst] {
        &self.insts
    }

    #[inline]
    pub fn phis(&self, block: Block) -> &[Inst] {
        let insts = self.insts(block);
        &insts[..insts.iter().take_while(|inst| matches!(inst.kind, InstKind::Phi { .. })).count()]
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> &Inst {
        &self.insts[self.inst_range(block).end as usize - 1]
    }

    /// The block that holds an instruction, by binary search.
    pub fn block_of(&self, inst: InstId) -> Block {
        Block(self.block_starts.partition_point(|&start| start <= inst.0) as u32 - 1)
    }

    /// The blocks that a `blockaddress` anywhere in the module names. They may be unreachable.
    pub fn address_taken(&self) -> &[(BlockAddressId, Block)] {
        &self.address_taken
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    #[inline]
    pub fn def(&self, value: Value) -> Def {
        self.values[value.index()].def
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<Constant> {
        match self.def(value) {
            Def::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// An integer constant of up to 64 bits, zero-extended.
    #[inline]
    pub fn as_u64(&self, value: Value) -> Option<u64> {
        match self.def(value) {
            Def::Constant(Constant::Int(bits)) => Some(bits),
            _ => None,
        }
    }

    /// An integer constant of up to 64 bits, sign-extended.
    #[inline]
    pub fn as_i64(&self, value: Value) -> Option<i64> {
        Some(sign_extend(self.as_u64(value)?, self.type_of(value).int_bits()?))
    }

    #[inline]
    pub(crate) fn push_value(&mut self, ty: Type, def: Def) -> Value {
        self.values.push(ValueData { def, ty });
        Value(self.values.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn push_location(&mut self, location: Location) -> LocationId {
        if self.locations.last() != Some(&location) {
            self.locations.push(location);
        }
        LocationId::from_u32(self.locations.len() as u32 - 1)
    }

    /// Visits every value that an instruction or a constant expression uses, the entries of a phi included.
    #[inline]
    pub fn for_each_operand(&self, kind: &InstKind, mut visit: impl FnMut(Value)) {
        use InstKind::*;
        match *kind {
            FNeg { value: a }
            | Freeze { value: a }
            | Cast { value: a, .. }
            | Alloca { count: Some(a), .. }
            | Load { address: a, .. }
            | ExtractValue { aggregate: a, .. }
            | VaArg { list: a }
            | Ret { value: Some(a) }
            | CondBr { condition: a, .. }
            | Switch { value: a, .. }
            | IndirectBr { address: a, .. }
            | Resume { value: a } => visit(a),
            Binary { lhs: a, rhs: b, .. }
            | ICmp { lhs: a, rhs: b, .. }
            | FCmp { lhs: a, rhs: b, .. }
            | Store { value: a, address: b, .. }
            | AtomicRmw { address: a, value: b, .. }
            | ExtractElement { vector: a, index: b }
            | ShuffleVector { lhs: a, rhs: b, .. }
            | InsertValue { aggregate: a, element: b, .. } => {
                visit(a);
                visit(b);
            }
            Select { condition: a, if_true: b, if_false: c }
            | CmpXchg { address: a, expected: b, new: c, .. }
            | InsertElement { vector: a, element: b, index: c } => [a, b, c].into_iter().for_each(visit),
            Phi { incoming } => self[incoming].iter().for_each(|entry| visit(entry.value)),
            Gep { base, indices, .. } => {
                visit(base);
                self[indices].iter().for_each(|term| visit(term.index));
            }
            Call { call } | Invoke { call, .. } | CallBr { call, .. } => {
                let call = &self[call];
                if let Callee::Indirect(callee) = call.callee {
                    visit(callee);
                }
                self[call.args].iter().for_each(|arg| visit(arg.value));
                self[call.bundles].iter().flat_map(|bundle| &self[bundle.operands]).copied().for_each(visit);
            }
            LandingPad { clauses, .. } => {
                self[clauses].iter().for_each(|&(Clause::Catch(value) | Clause::Filter(value))| visit(value))
            }
            Alloca { count: None, .. } | Fence { .. } | Ret { value: None } | Br { .. } | Unreachable => {}
        }
    }

    /// Visits the target of every edge that leaves a terminator, repeats included.
    #[inline]
    pub fn for_each_target(&self, kind: &InstKind, mut visit: impl FnMut(Block)) {
        match *kind {
            InstKind::Br { target } => visit(target),
            InstKind::CondBr { if_true: a, if_false: b, .. } | InstKind::Invoke { normal: a, unwind: b, .. } => {
                visit(a);
                visit(b);
            }
            InstKind::Switch { default, cases, .. } => {
                visit(default);
                self[cases].iter().for_each(|case| visit(case.target));
            }
            InstKind::IndirectBr { targets, .. } => self[targets].iter().copied().for_each(visit),
            InstKind::CallBr { fallthrough, targets, .. } => {
                visit(fallthrough);
                self[targets].iter().copied().for_each(visit);
            }
            _ => {}
        }
    }
}
