//! The leaves that stand for the addresses of symbols.

use super::{Dag, Node, Op, Value, op};
use crate::mir::Symbol;
use crate::target::GotScope;

impl Dag {
    /// `is_local` says that the symbol is within the linked module.
    pub fn symbol(&mut self, symbol: Symbol, is_local: bool) -> Value {
        self.sized_symbol(symbol, 0, is_local)
    }

    /// The same for a global that is known to have so many bytes.
    pub fn sized_symbol(&mut self, symbol: Symbol, bytes: u32, is_local: bool) -> Value {
        let (kind, index, block) = match symbol {
            Symbol::Global(index) => (0, index, bytes),
            Symbol::Constant(index) => (1, index, 0),
            Symbol::JumpTable(index) => (2, index, 0),
            Symbol::BlockAddress { function, block } => (3, function, block),
            Symbol::Place(_) => unreachable!("only the assembler makes these"),
            Symbol::External(name) => {
                let known = self.externals.iter().position(|&known| known == name);
                self.externals.extend(known.is_none().then_some(name));
                (4, known.unwrap_or(self.externals.len() - 1) as u32, 0)
            }
        };
        let is_local = is_local && self.description.target.object.got_scope != GotScope::Everything
            || !self.legality.has(op::GOT_SYMBOL, self.pointer_type());
        self.leaf(if is_local { op::SYMBOL } else { op::GOT_SYMBOL }, self.pointer_type(), kind, [index, 0, block])
    }

    /// What a `symbol` or `got_symbol` names, and the offset from it.
    pub fn symbol_of(&self, value: Value) -> (Symbol, i64) {
        let [Value(index), Value(addend), Value(block)] = self[value].words;
        let symbol = match self[value].inner {
            0 => Symbol::Global(index),
            1 => Symbol::Constant(index),
            2 => Symbol::JumpTable(index),
            3 => Symbol::BlockAddress { function: index, block },
            _ => Symbol::External(self.externals[index as usize]),
        };
        (symbol, (addend as i32).into())
    }

    /// Whether a symbol with its offset is at a multiple of `bytes`, whatever an access claims. One that is never
    /// executed may claim too much, and the linker would then refuse its relocation.
    pub fn is_aligned_symbol(&self, value: Value, bytes: u64) -> bool {
        let (symbol, offset) = self.symbol_of(value);
        let is_ours = matches!(symbol, Symbol::Constant(_) | Symbol::JumpTable(_));
        self.alignment(value) >= bytes || is_ours && (offset as u64).is_multiple_of(bytes)
    }

    /// A leaf with no data, or one of the kinds of thread-local symbol.
    pub fn special_address(&mut self, op: Op, global: u32) -> Value {
        self.leaf(op, self.pointer_type(), 0, [global, 0, 0])
    }

    /// Whether a symbol can be called as it is: it names code, or a library routine.
    pub fn names_function(&self, value: Value) -> bool {
        self.names_code(value) || matches!(self.symbol_of(value).0, Symbol::External(_))
    }

    pub fn names_code(&self, symbol: Value) -> bool {
        self[symbol].flags.has(super::Flags::CODE) || matches!(self.symbol_of(symbol).0, Symbol::BlockAddress { .. })
    }

    /// A `symbol` plus `offset`, if the sum is small enough that it stays within reach of any code model.
    pub fn offset_symbol(&mut self, value: Value, offset: i64) -> Option<Value> {
        let Node { ty, inner, flags, align, words: [index, _, bytes], .. } = self[value];
        let ((symbol, addend), object) = (self.symbol_of(value), &self.description.target.object);
        // There the linker's table has an entry for each page of a section, and for none around it.
        let is_confined = object.got_scope == GotScope::Globals && matches!(symbol, Symbol::Global(_));
        let addend = addend
            .checked_add(offset)
            .filter(|sum| sum.unsigned_abs() < 1 << 20 && !self.names_code(value))
            .filter(|sum| !is_confined || (0..=i64::from(bytes.0)).contains(sum))
            .filter(|sum| sum.trailing_zeros() >= object.symbol_shift)?;
        let moved = self.leaf(op::SYMBOL, ty, inner, [index.0, addend as u32, bytes.0]);
        self[moved].flags = flags;
        self[moved].align = self[moved].align.max(align.at_offset(offset as u64));
        Some(moved)
    }
}
