//! The arenas that hold names, types, values and records. Everything refers to everything else by a 32-bit id.

mod operator;
mod pool;
mod record;
mod types;
mod values;

use std::borrow::Cow;

use foldhash::HashMap;
pub(crate) use operator::Op;
pub(crate) use pool::{Pool, PoolId};
pub(crate) use record::{Check, Field, Health, Layout, Param, RecordData, RecordId, Role, Slot};
pub(crate) use types::{Type, TypeKind, Types};
pub(crate) use values::{ArgKey, Kind, Label, Needs, Val, Values};

use crate::source::Span;

/// An interned name or string. Strings are bytes, because `!substr` may cut a character in two.
pub(crate) type Symbol = PoolId<u8>;

/// A span by number, for the places that hold millions of them. The default is nowhere.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Site(u32);

#[derive(Default)]
pub(crate) struct Store {
    pub symbols: Pool<u8>,
    pub types: Types,
    pub values: Values,
    /// The span of a dag, then the name and span of its operator and of each argument.
    pub labels: Pool<Label>,
    pub arg_keys: Pool<ArgKey>,
    /// Classes, multiclasses, defs, and the patterns of defs inside multiclasses and loops.
    pub records: Vec<RecordData>,
    pub classes: HashMap<Symbol, RecordId>,
    /// Finished defs, in order of definition.
    pub defs: Vec<RecordId>,
    /// Each `let Field{bits} = ...` in a body, by the span of the class or def, which its instances share.
    pub bit_lets: HashMap<Span, Vec<(Symbol, Vec<usize>, Site)>>,
    def_by_symbol: Vec<Option<RecordId>>,
    sites: Vec<Span>,
}

impl Store {
    pub fn symbol(&mut self, text: &str) -> Symbol {
        self.symbols.intern(text.as_bytes())
    }

    /// The text of a symbol that is used as a name.
    pub fn name(&self, symbol: Symbol) -> &str {
        str::from_utf8(&self.symbols[symbol]).unwrap_or("\u{fffd}")
    }

    pub fn lossy(&self, symbol: Symbol) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.symbols[symbol])
    }

    pub fn site(&mut self, span: Span) -> Site {
        self.sites.push(span);
        Site(self.sites.len() as u32)
    }

    pub fn span(&self, site: Site) -> Span {
        self.sites.get((site.0 as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    pub fn def(&self, name: Symbol) -> Option<RecordId> {
        self.def_by_symbol.get(name.index()).copied().flatten()
    }

    pub fn add_def(&mut self, name: Symbol, record: RecordId) {
        if self.def_by_symbol.len() <= name.index() {
            self.def_by_symbol.resize(name.index() + 1, None);
        }
        self.def_by_symbol[name.index()] = Some(record);
        self[record].order = self.defs.len() as u32;
        self.defs.push(record);
    }
}
