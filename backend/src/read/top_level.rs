//! The second pass over a module: reads the definitions that the outline found, and checks them against each other.

use foldhash::HashSet;

use super::constants::check_mention;
use super::lexer::{Lexer, Token};
use super::locals::Locals;
use super::outline::{self, Form};
use super::parser::Parser;
use super::symbols::Directives;
use crate::error::{Error, Result};
use crate::ir::{BlockAddressId, Body, FunctionAttrs, Linkage, Module, Symbol, SymbolKind};

pub fn read<'s>(source: &'s [u8], default_data_layout: &str) -> Result<Module<'s>> {
    let mut module = outline::scan(source, default_data_layout)?;
    let (mut constants, mut locals) = (Body::default(), Locals::default());

    let mut parser = Parser::new(Lexer::new(source, 0..0), &module, &mut constants, &mut locals);
    for named in &module.outline.types {
        parser.named_type(named)?;
    }
    let groups = module.outline.attribute_groups.iter().map(|&offset| {
        let mut attrs = FunctionAttrs::default();
        parser.lexer = Lexer::at(source, offset);
        parser.lexer.expect(Token::OpenBrace)?;
        parser.function_attrs(&mut attrs)?;
        if parser.lexer.token == Token::CloseBrace { Ok(attrs) } else { Err(parser.lexer.expected("an attribute")) }
    });
    module.attribute_groups = groups.collect::<Result<_>>()?;

    let (mut early_mentions, mut directives) = (Vec::new(), Directives::default());
    module.symbols.reserve_exact(module.outline.symbols.len());
    for text in &module.outline.symbols {
        let mut parser = Parser::new(Lexer::new(source, text.range.clone()), &module, &mut constants, &mut locals);
        let symbol = match text.form {
            Form::Data => parser.data_symbol(&mut directives)?,
            Form::Declaration => parser.function_symbol(None)?,
            Form::Definition { body, .. } => parser.function_symbol(Some(body..text.range.end))?,
            Form::Called => parser.called_intrinsic()?,
        };
        early_mentions.append(&mut parser.early_mentions);
        module.symbols.push(symbol);
    }
    module.aggregates = constants.aggregates;
    Directives {
        constructors: module.constructors,
        destructors: module.destructors,
        used: module.used,
        compiler_used: module.compiler_used,
    } = directives;

    for (symbol, address_space, offset) in early_mentions {
        check_mention(&module, symbol, address_space, offset)?;
    }
    super::metadata::read_named(&mut module)?;
    resolve_aliases(&mut module)?;
    assign_block_addresses(&mut module)?;
    check_renamed_symbols(&module)?;
    Ok(module)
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

fn assign_block_addresses(module: &mut Module) -> Result<()> {
    for (index, id) in module.block_addresses.iter().enumerate() {
        match &mut module.symbols[id.index()].kind {
            SymbolKind::Function(function) if function.body_size.is_some() => {
                function.address_taken.push(BlockAddressId::from_u32(index as u32));
            }
            _ => {
                return Err(Error::at(
                    module.outline.block_labels[index].1,
                    "`blockaddress` needs a function with a body",
                ));
            }
        }
    }
    Ok(())
}

/// Names are distinct in the source, but `@"\01f"` and `@f`, or `@0` and `@__unnamed_0`, are one name in the output.
fn check_renamed_symbols(module: &Module) -> Result<()> {
    if module.symbols.iter().any(|symbol| symbol.verbatim_name || symbol.name.starts_with(b"__unnamed_")) {
        let mut defined = HashSet::default();
        let mut definitions = module.symbols.iter().filter(|symbol| symbol.is_definition());
        if let Some(symbol) = definitions.find(|symbol| !defined.insert(&*symbol.name)) {
            return Err(complain(symbol, "is defined twice"));
        }
    }
    Ok(())
}
