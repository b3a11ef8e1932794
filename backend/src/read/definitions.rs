//! What makes a symbol of the parts that either form of input gives, and what symbols require of each other.

use std::borrow::Cow;

use foldhash::HashSet;

use crate::error::{Error, Result};
use crate::ir::{
    Aggregate, Align, BlockAddressId, Body, Constant, Function, FunctionAttrs, GlobalId, Initializer, InstKind,
    Linkage, Module, Structor, Symbol, SymbolKind, Text, Type, Types, UnnamedAddr, Value, Variable, Visibility,
    check_param,
};

/// What the variables with reserved names say.
#[derive(Default)]
pub struct Directives {
    pub constructors: Vec<Structor>,
    pub destructors: Vec<Structor>,
    pub used: Vec<GlobalId>,
    pub compiler_used: Vec<GlobalId>,
}

impl Directives {
    pub fn add(&mut self, body: &Body, symbol: &Symbol, value: Value) -> Result<()> {
        let elements = |value| match body.constant(value) {
            Some(Constant::Elements(list)) => &body[list],
            _ => &[],
        };
        let address = |value| match body.constant(value) {
            Some(Constant::Global { symbol, addend: 0 }) => Some(symbol),
            // A cast to another address space.
            Some(Constant::Expr(id)) if let InstKind::Cast { value, .. } = body[id] => {
                if let Some(Constant::Global { symbol, .. }) = body.constant(value) { Some(symbol) } else { None }
            }
            _ => None,
        };
        let malformed = || Error::at(symbol.offset, format!("`@{}` has a malformed entry", symbol.display_name()));
        let structors = |list: &mut Vec<Structor>| {
            for &entry in elements(value) {
                match *elements(entry) {
                    [] => {}
                    [_, function, _] if body.constant(function) == Some(Constant::Zero) => {}
                    [priority, function, associated] => list.push(Structor {
                        priority: body.as_u64(priority).ok_or_else(malformed)?.min(65_535) as u32,
                        function: address(function).ok_or_else(malformed)?,
                        associated: address(associated),
                    }),
                    _ => return Err(malformed()),
                }
            }
            Ok(())
        };
        let symbols =
            || elements(value).iter().map(|&entry| address(entry).ok_or_else(malformed)).collect::<Result<_>>();
        match &*symbol.name {
            b"llvm.global_ctors" => structors(&mut self.constructors)?,
            b"llvm.global_dtors" => structors(&mut self.destructors)?,
            b"llvm.used" => self.used = symbols()?,
            b"llvm.compiler.used" => self.compiler_used = symbols()?,
            b"llvm.global.annotations" => {}
            _ => return Err(Error::at(symbol.offset, "`appending` linkage is only for `@llvm.used` and its kin")),
        }
        Ok(())
    }
}

pub fn new_symbol<'s>(offset: u32) -> Symbol<'s> {
    Symbol {
        name: Cow::Borrowed(b""),
        verbatim_name: false,
        kind: SymbolKind::Directive,
        linkage: Linkage::External,
        visibility: Visibility::Default,
        dso_local: false,
        unnamed_addr: UnnamedAddr::No,
        thread_local: None,
        section: None,
        comdat: None,
        align: None,
        address_space: 0,
        debug_info: Vec::new(),
        offset,
    }
}

pub fn number(symbol: &mut Symbol, number: u32) {
    symbol.name = format!("__unnamed_{number}").into_bytes().into();
}

pub fn name<'s>(symbol: &mut Symbol<'s>, name: Text<'s>) -> Result<()> {
    symbol.verbatim_name = name.starts_with(b"\x01");
    symbol.name = if symbol.verbatim_name { name[1..].to_vec().into() } else { name };
    if symbol.name.is_empty() || symbol.name.contains(&0) {
        return Err(Error::new("a symbol's name must not be empty or hold a NUL"));
    }
    Ok(())
}

/// Checks the linkage against the visibility, and finds what they imply.
pub fn bind(symbol: &mut Symbol, stated_local: bool) -> Result<()> {
    let is_hidden = symbol.visibility != Visibility::Default;
    if symbol.linkage.is_local() && is_hidden {
        return Err(Error::at(
            symbol.offset,
            format!("a symbol can't be `{}` and `{}`", symbol.linkage, symbol.visibility),
        ));
    }
    symbol.dso_local = stated_local || symbol.linkage.is_local() || is_hidden && symbol.linkage != Linkage::ExternWeak;
    Ok(())
}

pub fn section<'s>(symbol: &mut Symbol<'s>, section: Text<'s>) -> Result<()> {
    if section.contains(&0) {
        return Err(Error::new("a section's name must not hold a NUL"));
    }
    symbol.section = Some(section).filter(|section| !section.is_empty());
    Ok(())
}

/// An alias of type `ty`, or an ifunc if there is none.
pub fn alias(symbol: &mut Symbol, body: &Body, ty: Option<Type>, value: Value) -> Result<()> {
    if matches!(symbol.linkage, Linkage::Common | Linkage::Appending | Linkage::ExternWeak) {
        return Err(complain(symbol, &format!("can't have `{}` linkage", symbol.linkage)));
    }
    symbol.address_space = body.type_of(value).address_space().unwrap_or(0);
    symbol.kind = match (body.constant(value), ty) {
        (Some(Constant::Global { symbol: target, addend }), Some(ty)) => SymbolKind::Alias { target, addend, ty },
        (Some(Constant::Global { symbol: resolver, addend: 0 }), None) => SymbolKind::IFunc { resolver },
        _ => return Err(Error::new("a target other than a symbol and an offset is not supported")),
    };
    Ok(())
}

/// What the input states of a variable.
pub struct Data<'s> {
    pub ty: Type,
    pub is_constant: bool,
    pub externally_initialized: bool,
    pub initializer: Option<Initializer>,
    pub code_model: Option<Text<'s>>,
    pub attrs: FunctionAttrs<'s>,
}

pub fn variable<'s>(symbol: &mut Symbol<'s>, types: Types, data: Data<'s>) -> Result<()> {
    let Data { ty, is_constant, externally_initialized, initializer, code_model, attrs } = data;
    if symbol.linkage == Linkage::Appending || symbol.section.as_deref() == Some(b"llvm.metadata") {
        return Ok(());
    }
    if symbol.linkage == Linkage::Common && (is_constant || !initializer.as_ref().is_some_and(|data| data.is_zero())) {
        return Err(Error::at(symbol.offset, "a `common` variable must be zero and not `constant`"));
    }
    let string_unit = match (types.aggregate(ty), &initializer) {
        (Some(Aggregate::Array { element: element @ (Type::I8 | Type::I16 | Type::I32), .. }), Some(data)) => {
            Some(types.size(element) as u8).filter(|&unit| data.is_terminated_string(unit.into()))
        }
        _ => None,
    };
    symbol.kind = SymbolKind::Variable(Variable {
        ty,
        size: types.size(ty),
        align: variable_align(types, symbol, ty, initializer.is_none()),
        is_constant,
        externally_initialized,
        initializer,
        string_unit,
        code_model,
        attrs,
    });
    Ok(())
}

fn variable_align(types: Types, symbol: &Symbol, ty: Type, is_declaration: bool) -> Align {
    match symbol.align {
        // Padding would break arrays that the linker gathers in a section, and others placed a declaration.
        Some(stated) if symbol.section.is_some() || is_declaration => stated,
        Some(stated) => stated.max(types.align(ty)),
        None if is_declaration => types.align(ty),
        None if types.size(ty) > 16 => types.preferred_align(ty).max(Align::covering(16)),
        None => types.preferred_align(ty),
    }
}

pub fn personality(body: &Body, value: Value) -> Result<GlobalId> {
    match body.constant(value) {
        Some(Constant::Global { symbol, addend: 0 }) => Ok(symbol),
        _ => Err(Error::new("a personality other than a symbol is not supported")),
    }
}

pub fn function<'s>(symbol: &mut Symbol<'s>, types: Types, mut function: Function<'s>) -> Result<()> {
    symbol.align = symbol.align.or(function.attrs.align);
    function.params.iter_mut().for_each(|param| param.attrs.complete_byval(types));
    function.is_intrinsic = !symbol.verbatim_name && symbol.name.starts_with(b"llvm.");
    if function.is_intrinsic {
        rename_intrinsic(&mut symbol.name);
    }
    let fail = |message: String| Err(Error::at(symbol.offset, message));
    let is_defined = function.body_size.is_some();
    let linkage_fits = match symbol.linkage {
        Linkage::External => true,
        Linkage::Common | Linkage::Appending => false,
        Linkage::ExternWeak => !is_defined,
        _ => is_defined,
    };
    if !linkage_fits {
        let form = if is_defined { "definition" } else { "declaration" };
        return fail(format!("a function {form} can't have `{}` linkage", symbol.linkage));
    }
    if is_defined && function.is_intrinsic {
        return fail("a name that begins with `llvm.` is an intrinsic, and can't be defined".into());
    }
    let check = |ty, attrs| check_param(types, ty, attrs, function.is_intrinsic);
    let params = function.params.iter().map(|param| (param.ty, &param.attrs));
    let result = Some((function.result, &function.result_attrs)).filter(|_| !function.result.is_void());
    params.chain(result).try_for_each(|(ty, attrs)| check(ty, attrs)).map_err(|error| error.or_at(symbol.offset))?;
    symbol.kind = SymbolKind::Function(function);
    Ok(())
}

/// Gives an intrinsic of an older version today's name.
fn rename_intrinsic(name: &mut Text) {
    const GRADUATES: [&str; 8] = [
        "vector.reverse",
        "vector.splice",
        "vector.interleave2",
        "vector.deinterleave2",
        "vector.insert",
        "vector.extract.",
        "vector.partial.reduce",
        "stepvector",
    ];
    if **name == *b"llvm.flt.rounds" {
        *name = Cow::Borrowed(b"llvm.get.rounding");
    } else if let Some(rest) = name.strip_prefix(b"llvm.experimental.")
        && GRADUATES.iter().any(|start| rest.starts_with(start.as_bytes()))
        && !rest.starts_with(b"vector.extract.last.")
    {
        *name = [b"llvm.", rest].concat().into();
    }
}

/// Completes a module whose symbols are all read. `mention` gives the offset of a `blockaddress`.
pub fn finish(module: &mut Module, directives: Directives, mention: fn(&Module, BlockAddressId) -> u32) -> Result<()> {
    Directives {
        constructors: module.constructors,
        destructors: module.destructors,
        used: module.used,
        compiler_used: module.compiler_used,
    } = directives;
    resolve_aliases(module)?;
    assign_block_addresses(module, mention)?;
    check_renamed_symbols(module)
}

fn complain(symbol: &Symbol, complaint: &str) -> Error {
    Error::at(symbol.offset, format!("`@{}` {complaint}", symbol.display_name()))
}

/// Points every alias straight at a definition.
fn resolve_aliases(module: &mut Module) -> Result<()> {
    let mut chain = Vec::new();
    for first in 0..module.symbols.len() {
        let symbols = &mut module.symbols;
        let mut last = first;
        let mut end = None;
        while let SymbolKind::Alias { target, .. } = symbols[last].kind {
            if chain.len() > symbols.len() {
                return Err(complain(&symbols[first], "is an alias that leads to a cycle"));
            }
            chain.push(last);
            (last, end) = (target.index(), Some(target));
        }
        if let SymbolKind::IFunc { resolver } = symbols[first].kind {
            let resolver = &symbols[resolver.index()];
            if !resolver.is_definition() || resolver.variable().is_some() {
                return Err(complain(&symbols[first], "needs a resolver that this module defines"));
            }
        }
        let Some(end) = end else { continue };
        if !symbols[last].is_definition() && symbols[first].linkage != Linkage::AvailableExternally {
            return Err(complain(&symbols[first], "is an alias of something that this module does not define"));
        }
        let mut total = 0i64;
        for index in chain.drain(..).rev() {
            if let SymbolKind::Alias { target, addend, .. } = &mut symbols[index].kind {
                total = total.wrapping_add(*addend);
                (*target, *addend) = (end, total);
            }
        }
    }
    Ok(())
}

fn assign_block_addresses(module: &mut Module, mention: fn(&Module, BlockAddressId) -> u32) -> Result<()> {
    for (index, id) in module.block_addresses.iter().enumerate() {
        match &mut module.symbols[id.index()].kind {
            SymbolKind::Function(function) if function.body_size.is_some() => {
                function.address_taken.push(BlockAddressId::from_u32(index as u32));
            }
            _ => {
                return Err(Error::at(
                    mention(module, BlockAddressId::from_u32(index as u32)),
                    "`blockaddress` needs a function with a body",
                ));
            }
        }
    }
    Ok(())
}

/// Names are distinct in text, but `@"\01f"` and `@f`, or `@0` and `@__unnamed_0`, are one name in the output.
fn check_renamed_symbols(module: &Module) -> Result<()> {
    let is_renamed = |symbol: &Symbol| symbol.verbatim_name || symbol.name.starts_with(b"__unnamed_");
    if module.bitcode.is_some() || module.symbols.iter().any(is_renamed) {
        let mut defined = HashSet::default();
        let mut definitions = module.symbols.iter().filter(|symbol| symbol.is_definition());
        if let Some(symbol) = definitions.find(|symbol| !defined.insert(&*symbol.name)) {
            return Err(complain(symbol, "is defined twice"));
        }
    }
    Ok(())
}
