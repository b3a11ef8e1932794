//! The type of each function that the output of a virtual machine names.

use super::contents::Contents;
use super::names::Label;
use crate::error::{Error, Result};
use crate::mir::{Function, Operand, Signature, SymbolRef};
use foldhash::HashMap;

pub(super) struct Signatures<'a> {
    /// In the order of their first mention.
    pub list: Vec<(Label<'a>, Signature)>,
    pub positions: HashMap<Label<'a>, usize>,
}

/// The symbols of code that is only printed.
pub(super) fn references(function: &Function) -> Vec<(u32, SymbolRef)> {
    let symbol =
        |it: &Operand| if let Operand::Symbol(index) = *it { Some(function.symbols[index as usize]) } else { None };
    function.code.iter().flat_map(|&inst| function.operands_of(inst)).filter_map(symbol).map(|it| (0, it)).collect()
}

impl<'a> Signatures<'a> {
    pub fn of(contents: &Contents<'a>) -> Result<Self> {
        let (module, mut this) = (contents.emitter.module, Self { list: Vec::new(), positions: HashMap::default() });
        let own = contents.functions.iter().map(|code| (code.id, &code.signatures[0], true));
        let named = contents.functions.iter().flat_map(|code| code.signatures[1..].iter().map(|it| (code.id, it)));
        let by_call = named.clone().filter(|(_, it)| !it.is_declared).map(|(id, it)| (id, it, true));
        let declared = named.filter(|(_, it)| it.is_declared).map(|(id, it)| (id, it, false));
        let of_data = contents.emitter.declarations.iter().map(|(id, it)| (*id, it, false));
        for (user, signature, is_binding) in own.chain(by_call).chain(declared).chain(of_data) {
            let Some(function) = signature.function else { continue };
            let label = match contents.namespace.resolve(Label::of(function, user, &[])) {
                Label::Global(id) if !contents.namespace.is_used(id) => continue,
                Label::Global(id) => Label::Global(module.aliased(id)),
                external => external,
            };
            let position = *this.positions.entry(label).or_insert(this.list.len());
            match this.list.get(position) {
                None => this.list.push((label, signature.clone())),
                Some((_, known)) if is_binding && !known.agrees_with(signature) => {
                    let mut name = Vec::new();
                    contents.emitter.names.write(&mut name, label);
                    let message = format!("`{}` is used with two different types", name.escape_ascii());
                    return Err(Error::at(module[user].offset, message));
                }
                Some(_) => {}
            }
        }
        Ok(this)
    }
}
