//! The second pass over a module: reads the definitions that the outline found, and checks them against each other.

use super::constants::check_mention;
use super::lexer::{Lexer, Token};
use super::locals::Locals;
use super::outline::{self, Form};
use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Body, FunctionAttrs, Module};
use crate::read::definitions::{self, Directives};

pub fn read<'s>(source: &'s [u8], target_data_layout: &str) -> Result<Module<'s>> {
    let mut module = outline::scan(source, target_data_layout)?;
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
    for (symbol, address_space, offset) in early_mentions {
        check_mention(&module, symbol, address_space, offset)?;
    }
    super::metadata::read_named(&mut module)?;
    module.outline.has_debug_calls = module.symbols.iter().any(|symbol| symbol.name.starts_with(b"llvm.dbg."));
    definitions::finish(&mut module, directives, |module, id| module.outline.block_labels[id.index()].1)?;
    Ok(module)
}
