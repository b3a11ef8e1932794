//! What the linker is told about a module's symbols.

use std::fmt::Display;

use foldhash::HashMap;

use super::names::Label;
use crate::error::{Error, Result};
use crate::ir::{GlobalId, Linkage, Module, Symbol, SymbolKind, Variable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Function,
    /// A function whose address a resolver returns.
    Indirect,
    Object,
    ThreadLocal,
}

#[cold]
pub(super) fn complain(symbol: &Symbol, complaint: impl Display) -> Error {
    Error::at(symbol.offset, format!("`@{}` {complaint}", symbol.display_name().escape_debug()))
}

pub(super) fn kind(module: &Module, symbol: &Symbol) -> Kind {
    let symbol = if let SymbolKind::Alias { target, .. } = symbol.kind { &module[target] } else { symbol };
    match symbol.kind {
        SymbolKind::Function(_) => Kind::Function,
        SymbolKind::IFunc { .. } => Kind::Indirect,
        _ if symbol.thread_local.is_some() => Kind::ThreadLocal,
        _ => Kind::Object,
    }
}

/// The variable, if the linker allocates it. A `common` one that needs a certain section is a weak definition.
pub(super) fn as_common<'a>(symbol: &'a Symbol) -> Option<&'a Variable<'a>> {
    let is_free = symbol.thread_local.is_none() && symbol.section.is_none() && symbol.comdat.is_none();
    symbol.variable().filter(|_| symbol.linkage == Linkage::Common && is_free)
}

pub(super) fn is_weak(symbol: &Symbol) -> bool {
    symbol.linkage.is_weak() || symbol.linkage == Linkage::Common && as_common(symbol).is_none()
}

/// The symbol and the offset that an alias or an ifunc stands for; any other symbol stands for itself.
pub(super) fn base(module: &Module, mut id: GlobalId) -> (GlobalId, i64) {
    let mut offset = 0i64;
    // At most an alias of an ifunc whose resolver is an alias.
    for _ in 0..3 {
        match module[id].kind {
            SymbolKind::Alias { target, addend, .. } => (id, offset) = (target, offset.wrapping_add(addend)),
            SymbolKind::IFunc { resolver } => id = resolver,
            _ => break,
        }
    }
    (id, offset)
}

/// Finds what a name means to the linker, and keeps track of the declarations that are used.
pub(super) struct Namespace<'a> {
    module: &'a Module<'a>,
    by_name: HashMap<&'a [u8], GlobalId>,
    is_used: Vec<bool>,
}

impl<'a> Namespace<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        let mut by_name = HashMap::default();
        by_name.reserve(module.symbols.len());
        for (id, symbol) in module.symbols().filter(|(_, symbol)| symbol.linkage != Linkage::Private) {
            // `@"\01f"` and `@f` are one symbol, and a definition speaks for both.
            let known = by_name.entry(&*symbol.name).or_insert(id);
            if symbol.is_definition() {
                *known = id;
            }
        }
        let is_used = module.symbols.iter().map(Symbol::is_definition).collect();
        Self { module, by_name, is_used }
    }

    /// The symbol of this name, if the output has it.
    pub fn find(&self, name: &[u8]) -> Option<GlobalId> {
        self.by_name.get(name).copied().filter(|id| self.is_used[id.index()])
    }

    pub fn is_used(&self, id: GlobalId) -> bool {
        self.is_used[id.index()]
    }

    /// The same label for all ways of naming one symbol.
    #[inline]
    pub fn resolve<'l>(&self, label: Label<'l>) -> Label<'l> {
        let name = match label {
            Label::Global(id) if !self.is_used[id.index()] => &*self.module[id].name,
            Label::External(name) => name,
            _ => return label,
        };
        self.by_name.get(name).map_or(label, |&id| Label::Global(id))
    }

    #[inline]
    pub fn note_use(&mut self, label: Label) -> Result<()> {
        match self.resolve(label) {
            Label::Global(id) if !self.is_used[id.index()] => {
                if let SymbolKind::Directive = self.module[id].kind {
                    return Err(complain(&self.module[id], "is used, but is only a note to the compiler"));
                }
                self.is_used[id.index()] = true;
            }
            Label::BlockAddress(id) => {
                let function = &self.module[self.module.block_addresses[id as usize]];
                if !function.is_definition() {
                    return Err(complain(function, "is compiled elsewhere, so its blocks have no address here"));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The definitions, and the declarations that are used.
    pub fn symbols(&self) -> impl Iterator<Item = (GlobalId, &'a Symbol<'a>)> {
        self.module.symbols().filter(|(id, _)| self.is_used[id.index()])
    }
}
