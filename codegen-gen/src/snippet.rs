//! Turns the Rust in `[{ }]` blocks into functions over the matcher's slots.

use crate::errors::{Result, fail};
use crate::fields::{Fields, number};
use dagsel_dsl::{Record, Records, Span, Value};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use std::collections::HashMap;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub struct Code<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Code<'a> {
    pub fn of(value: Value<'a>, fallback: Span) -> Option<Self> {
        Some(Self { text: value.as_str()?, span: value.code_span().unwrap_or(fallback) })
    }

    pub fn field(record: Record<'a>, field: &str) -> Result<Self> {
        record.read(field, |value| Self::of(value, record.place(field)))
    }
}

/// What a name in a snippet stands for, given a slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Value,
    Constant,
    Width,
}

pub type Scope<'a> = [(&'a str, Meaning, u8)];

#[derive(Clone, Copy)]
pub enum Kind {
    Guard,
    Number,
    Builder,
}

pub struct Snippets<'a> {
    records: &'a Records,
    names: HashMap<String, Ident>,
    functions: Vec<TokenStream>,
}

impl<'a> Snippets<'a> {
    pub fn new(records: &'a Records) -> Self {
        Self { records, names: HashMap::new(), functions: Vec::new() }
    }

    /// The function for `code`. Its name has the file and line, so that rustc's messages lead back to them.
    pub fn function(&mut self, kind: Kind, code: Code<'_>, scope: &Scope<'_>) -> Result<Ident> {
        let block: syn::Block = syn::parse_str(&format!("{{{}\n}}", code.text))
            .or_else(|error| fail("this is not valid Rust", code.span, error.to_string()))?;
        let statements = block.stmts;
        let body = quote!(#(#statements)*);
        let bindings = scope.iter().filter(|(name, ..)| mentions(body.clone(), name)).map(|&(name, meaning, slot)| {
            let (name, slot) = (format_ident!("{name}"), number(slot));
            match meaning {
                Meaning::Value => quote!(let #name = slots[#slot];),
                Meaning::Constant => quote!(let #name = dag.constant_bits(slots[#slot]);),
                Meaning::Width => quote!(let #name = dag.key_type(slots[#slot]).bits();),
            }
        });
        let signature = match kind {
            Kind::Guard => quote!((dag: &Dag, slots: &Slots) -> bool),
            Kind::Number => quote!((dag: &Dag, slots: &Slots) -> i64),
            Kind::Builder => quote!((dag: &mut Dag, slots: &Slots) -> Option<Value>),
        };
        Ok(self.define(code.span, quote!(#signature { #(#bindings)* #body })))
    }

    /// A function that runs a complex pattern and hands on its parts.
    pub fn complex(&mut self, record: Record<'_>) -> Result<Ident> {
        let (function, count) = (record.ident("Function")?, number(record.int::<u8>("NumOperands")?));
        let definition = quote! {
            (dag: &Dag, value: Value, parts: &mut Parts) -> bool {
                hooks::#function(dag, value).map(|found: [Part; #count]| parts.extend(found)).is_some()
            }
        };
        Ok(self.define(record.span(), definition))
    }

    fn define(&mut self, span: Span, definition: TokenStream) -> Ident {
        let name = self.names.entry(definition.to_string()).or_insert_with(|| {
            let place = self.records.sources().location(span);
            let stem = Path::new(place.file).file_stem().unwrap_or_default().to_string_lossy();
            let stem = stem.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
            let name = format_ident!("code{}_in_{stem}_td_line_{}", self.functions.len(), place.line);
            self.functions.push(quote!(#[allow(unused_variables, clippy::let_and_return)] fn #name #definition));
            name
        });
        name.clone()
    }
}

impl ToTokens for Snippets<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.functions.iter().cloned());
    }
}

fn mentions(tokens: TokenStream, name: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}
