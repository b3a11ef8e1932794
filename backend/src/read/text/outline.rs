//! The first pass over a module: finds where each top-level definition is and numbers the names.
//!
//! It skips whatever is in brackets. Afterwards every name resolves, in whatever order the file has them.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use memchr::memmem;

use super::lexer::{Lexer, Name, Token};
use crate::error::{Error, Result};
use crate::ir::{
    AttributeGroupId, BlockAddressId, Comdat, ComdatId, ComdatSelection, DataLayout, GlobalId, Module, Text, Type,
};

#[derive(Debug, Default)]
pub(crate) struct Outline<'s> {
    pub(super) source: &'s [u8],
    /// Indexed by `GlobalId`.
    pub(super) symbols: Vec<SymbolText>,
    pub(super) symbol_ids: HashMap<Name<'s>, GlobalId>,
    pub(super) types: Vec<NamedType>,
    pub(super) type_indices: HashMap<Name<'s>, usize>,
    pub(super) comdat_ids: HashMap<Name<'s>, ComdatId>,
    pub(super) attribute_groups: Vec<u32>,
    pub(super) attribute_group_ids: HashMap<u32, AttributeGroupId>,
    /// The number and the offset of each metadata node, sorted.
    metadata: Vec<(u32, u32)>,
    /// The name, with its `!`, and the offset of each named node.
    pub(super) named_metadata: Vec<(&'s [u8], u32)>,
    /// Whether calls of `llvm.dbg.*` must be looked for.
    pub(super) has_debug_calls: bool,
    /// The label of each `BlockAddressId`, and where it is first mentioned.
    pub(super) block_labels: Vec<(Name<'s>, u32)>,
    pub(super) block_address_ids: HashMap<(GlobalId, Name<'s>), BlockAddressId>,
}

#[derive(Clone, Debug)]
pub(super) struct SymbolText {
    pub form: Form,
    /// The whole definition.
    pub range: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A variable, an alias or an ifunc.
    Data,
    Declaration,
    /// A function with the offsets of its `(` and its `{`.
    Definition {
        parameters: u32,
        body: u32,
    },
    /// An intrinsic without a declaration. The range starts at a call of it, which gives its signature.
    Called,
}

#[derive(Debug)]
pub(super) struct NamedType {
    /// What follows `type`.
    pub range: Range<u32>,
    /// Filled while the module is read.
    pub resolved: OnceLock<Type>,
}

impl Outline<'_> {
    /// Where the node with this number is, after its `=`.
    #[inline]
    pub(super) fn metadata_offset(&self, number: u32) -> Option<u32> {
        match self.metadata.get(number as usize) {
            Some(&(found, offset)) if found == number => Some(offset),
            _ => Some(self.metadata[self.metadata.binary_search_by_key(&number, |node| node.0).ok()?].1),
        }
    }
}

pub fn find_triple(source: &[u8]) -> Option<&str> {
    let mut lexer = Lexer::at(source, 0);
    while lexer.token != Token::End {
        if lexer.eat_word("target") && lexer.eat_word("triple") && lexer.eat(Token::Equals) {
            let text = lexer.text().strip_prefix(b"\"")?.strip_suffix(b"\"")?;
            return str::from_utf8(text).ok().filter(|triple| !triple.is_empty());
        }
        lexer.skip().ok()?;
    }
    None
}

/// Returns a module with its outline, and with the parts that refer to nothing else.
pub fn scan<'s>(source: &'s [u8], target_data_layout: &str) -> Result<Module<'s>> {
    let mut scanner = Scanner { lexer: Lexer::at(source, 0), module: Module::default(), data_layout: None };
    scanner.module.outline.source = source;
    while scanner.lexer.token != Token::End {
        scanner.statement()?;
    }
    let Scanner { mut module, data_layout, .. } = scanner;
    module.data_layout = DataLayout::of_module(data_layout, target_data_layout)?;

    let metadata = &mut module.outline.metadata;
    metadata.sort_unstable();
    if let Some(&[_, (number, offset)]) = metadata.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(Error::at(offset, format!("`!{number}` is defined twice")));
    }
    for range in ranges_with_hidden_definitions(&module.outline) {
        find_hidden_definitions(&mut module, range);
    }
    Ok(module)
}

struct Scanner<'s> {
    lexer: Lexer<'s>,
    module: Module<'s>,
    data_layout: Option<DataLayout>,
}

fn define<'s, T>(names: &mut HashMap<Name<'s>, T>, lexer: &mut Lexer<'s>, value: T) -> Result<()> {
    if names.insert(lexer.name(), value).is_some() {
        return Err(lexer.complain("is defined twice"));
    }
    lexer.advance();
    Ok(())
}

fn lossy(text: Text) -> String {
    String::from_utf8_lossy(&text).into_owned()
}

impl<'s> Scanner<'s> {
    fn statement(&mut self) -> Result<()> {
        let (lexer, outline) = (&mut self.lexer, &mut self.module.outline);
        let start = lexer.offset();
        match (lexer.token, lexer.text()) {
            (Token::Global, _) => {
                define(&mut outline.symbol_ids, lexer, GlobalId::from_u32(outline.symbols.len() as u32))?;
                lexer.expect(Token::Equals)?;
                outline.symbols.push(SymbolText { form: Form::Data, range: start..skip_statement(lexer)? });
            }
            (Token::Word, b"define" | b"declare") => self.function()?,
            (Token::MetadataNumber, _) => {
                let number = lexer.number as u32;
                lexer.advance();
                lexer.expect(Token::Equals)?;
                outline.metadata.push((number, lexer.offset()));
                lexer.eat_word("distinct");
                super::nodes::skip_node(lexer)?;
            }
            (Token::MetadataName, name) => {
                lexer.advance();
                lexer.expect(Token::Equals)?;
                outline.named_metadata.push((name, lexer.offset()));
                super::nodes::skip_node(lexer)?;
            }
            (Token::Local, _) => {
                define(&mut outline.type_indices, lexer, outline.types.len())?;
                lexer.expect(Token::Equals)?;
                if !lexer.eat_word("type") {
                    return Err(lexer.expected("`type` (instructions belong in a function)"));
                }
                let range = lexer.offset()..skip_statement(lexer)?;
                outline.types.push(NamedType { range, resolved: OnceLock::new() });
            }
            (Token::Comdat, _) => {
                let Name::Text(name) = lexer.name() else { return Err(lexer.complain("is not a name for a comdat")) };
                define(&mut outline.comdat_ids, lexer, ComdatId::from_u32(self.module.comdats.len() as u32))?;
                lexer.expect(Token::Equals)?;
                lexer.expect_word("comdat")?;
                let selection =
                    lexer.expect_keyword("a selection kind such as `any`", ComdatSelection::from_keyword)?;
                self.module.comdats.push(Comdat { name, selection });
            }
            (Token::Word, b"attributes") => {
                lexer.advance();
                let id = AttributeGroupId::from_u32(outline.attribute_groups.len() as u32);
                if lexer.token == Token::AttributeGroup
                    && outline.attribute_group_ids.insert(lexer.number as u32, id).is_some()
                {
                    return Err(lexer.complain("is defined twice"));
                }
                lexer.expect(Token::AttributeGroup)?;
                lexer.expect(Token::Equals)?;
                outline.attribute_groups.push(lexer.offset());
                lexer.skip()?;
            }
            (Token::Word, b"target") => self.target()?,
            (Token::Word, b"source_filename") => {
                lexer.advance();
                lexer.expect(Token::Equals)?;
                self.module.source_filename = Some(lexer.string()?);
            }
            (Token::Word, b"module") => {
                lexer.advance();
                lexer.expect_word("asm")?;
                self.module.asm.extend_from_slice(&lexer.string()?);
                self.module.asm.push(b'\n');
            }
            (Token::Summary, _) | (Token::Word, b"uselistorder" | b"uselistorder_bb") => {
                lexer.advance();
                skip_statement(lexer)?;
            }
            _ => return Err(self.not_a_statement()),
        }
        Ok(())
    }

    fn not_a_statement(&self) -> Error {
        let error = self.lexer.expected("a top-level definition");
        let looks_like_c = matches!(
            self.lexer.text(),
            b"#include"
                | b"#define"
                | b"#pragma"
                | b"#if"
                | b"#ifdef"
                | b"#ifndef"
                | b"int"
                | b"void"
                | b"char"
                | b"long"
                | b"unsigned"
                | b"double"
                | b"static"
                | b"extern"
                | b"const"
                | b"struct"
                | b"typedef"
                | b"/"
        );
        if looks_like_c && self.module.outline.symbols.is_empty() {
            return self.lexer.error(format!("{error}; if this is C, make LLVM IR with `clang -S -emit-llvm`"));
        }
        error
    }

    fn target(&mut self) -> Result<()> {
        let lexer = &mut self.lexer;
        lexer.advance();
        let is_triple = lexer.eat_word("triple");
        if !is_triple && !lexer.eat_word("datalayout") {
            return Err(lexer.expected("`triple` or `datalayout`"));
        }
        lexer.expect(Token::Equals)?;
        let offset = lexer.offset();
        let text = Some(lossy(lexer.string()?)).filter(|text| !text.is_empty());
        if is_triple {
            // `find_triple` stops at the first.
            if self.module.triple.is_some() && self.module.triple != text {
                return Err(Error::at(offset, "the module states two different triples"));
            }
            self.module.triple = text;
        } else if let Some(text) = text {
            self.data_layout = Some(DataLayout::parse(&text).map_err(|error| error.or_at(offset))?);
        }
        Ok(())
    }

    fn function(&mut self) -> Result<()> {
        let (lexer, outline) = (&mut self.lexer, &mut self.module.outline);
        let (start, has_body) = (lexer.offset(), lexer.text() == b"define");
        lexer.advance();
        while lexer.token != Token::Global {
            if starts_statement(lexer) {
                return Err(Error::at(start, "expected the function's name, such as `@f`"));
            }
            lexer.skip()?;
        }
        define(&mut outline.symbol_ids, lexer, GlobalId::from_u32(outline.symbols.len() as u32))?;
        let parameters = lexer.offset();
        if !has_body {
            outline.symbols.push(SymbolText { form: Form::Declaration, range: start..skip_statement(lexer)? });
            return Ok(());
        }
        while lexer.token != Token::OpenBrace {
            if starts_statement(lexer) {
                return Err(lexer.expected("the function's body"));
            }
            if let b"prefix" | b"prologue" = lexer.word() {
                return Err(lexer.complain("data is not supported"));
            }
            lexer.eat(Token::Exclaim);
            lexer.skip()?;
        }
        let form = Form::Definition { parameters, body: lexer.offset() };
        outline.symbols.push(SymbolText { form, range: start..lexer.skip_group()? });
        Ok(())
    }
}

fn starts_statement(lexer: &Lexer) -> bool {
    match lexer.token {
        Token::End | Token::Summary => true,
        Token::Global | Token::Local | Token::Comdat | Token::MetadataName | Token::MetadataNumber => {
            lexer.peek() == Token::Equals
        }
        Token::Word => match lexer.text() {
            b"define" | b"declare" | b"attributes" | b"module" | b"source_filename" => true,
            b"uselistorder" | b"uselistorder_bb" => true,
            b"target" => lexer.peek() != Token::OpenParen,
            _ => false,
        },
        _ => false,
    }
}

/// Skips to the next statement and returns its offset.
fn skip_statement(lexer: &mut Lexer) -> Result<u32> {
    while !starts_statement(lexer) {
        lexer.skip()?;
    }
    Ok(lexer.offset())
}

/// The definitions that may hold a `blockaddress` or call an undeclared intrinsic. Both define something
/// for the whole module, and both are rare, so a substring search picks the few definitions worth lexing.
fn ranges_with_hidden_definitions(outline: &Outline) -> Vec<Range<u32>> {
    let (block_address, intrinsic) = (memmem::Finder::new("blockaddress"), memmem::Finder::new("@llvm."));
    let is_undeclared = |offset: u32| !outline.symbol_ids.contains_key(&Lexer::at(outline.source, offset).name());
    let is_candidate = |range: &Range<u32>| {
        let text = &outline.source[range.start as usize..range.end as usize];
        block_address.find(text).is_some()
            || intrinsic.find_iter(text).any(|index| is_undeclared(range.start + index as u32))
    };
    outline.symbols.iter().map(|symbol| symbol.range.clone()).filter(is_candidate).collect()
}

/// Malformed mentions are passed over here, and reported when they are parsed.
fn find_hidden_definitions(module: &mut Module, range: Range<u32>) {
    let outline = &mut module.outline;
    let mut lexer = Lexer::new(outline.source, range.clone());
    let mut open_call = None;
    while lexer.token != Token::End {
        let offset = lexer.offset();
        if lexer.eat_word("blockaddress") {
            if lexer.eat(Token::OpenParen)
                && let Ok(function) = lexer.expect_name(Token::Global)
                && let Some(&function) = outline.symbol_ids.get(&function)
                && lexer.eat(Token::Comma)
                && let Ok(label) = lexer.expect_name(Token::Local)
                && let Entry::Vacant(entry) = outline.block_address_ids.entry((function, label.clone()))
            {
                entry.insert(BlockAddressId::from_u32(module.block_addresses.len() as u32));
                module.block_addresses.push(function);
                outline.block_labels.push((label, offset));
            }
            continue;
        }
        if let b"call" | b"invoke" = lexer.word() {
            open_call = Some(offset);
        } else if lexer.token == Token::Global
            && let Some(call) = open_call.take()
            && lexer.text().starts_with(b"@llvm.")
            && lexer.peek() == Token::OpenParen
            && let Entry::Vacant(entry) = outline.symbol_ids.entry(lexer.name())
        {
            entry.insert(GlobalId::from_u32(outline.symbols.len() as u32));
            outline.symbols.push(SymbolText { form: Form::Called, range: call..range.end });
        }
        lexer.advance();
    }
}
