//! Turns the Rust in `[{ }]` blocks into functions over the matcher's slots.

use crate::errors::{Result, fail, refuse};
use crate::fields::Fields;
use dagsel_dsl::{Record, Records, Span, Value};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};
use std::collections::HashMap;
use std::path::Path;

/// Code that TableGen pastes together may well shift by zero.
const ALLOWED: &str = "unused_variables, clippy::let_and_return, clippy::identity_op";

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
    /// The source of all functions so far.
    pub text: String,
}

impl<'a> Snippets<'a> {
    pub fn new(records: &'a Records) -> Self {
        Self { records, names: HashMap::new(), text: String::new() }
    }

    /// The function for `code`.
    pub fn function(&mut self, kind: Kind, code: Code<'_>, scope: &Scope<'_>) -> Result<Ident> {
        let block: syn::Block = syn::parse_str(&format!("{{{}\n}}", code.text)).or_else(|error| {
            let help = "write what would stand between the braces of a function";
            refuse("this is not valid Rust", code.span, error.to_string(), help)
        })?;
        let statements = block.stmts;
        let body = quote!(#(#statements)*);
        let is_used =
            |name: &str| has_token(body.clone(), &|token| matches!(token, TokenTree::Ident(it) if it == name));
        let bindings = scope.iter().filter(|(name, ..)| is_used(name)).map(|&(name, meaning, slot)| match meaning {
            Meaning::Value => format!("    let {name} = slots[{slot}];\n"),
            Meaning::Constant => format!("    let {name} = dag.constant_bits(slots[{slot}]);\n"),
            Meaning::Width => format!("    let {name} = dag.key_type(slots[{slot}]).bits();\n"),
        });
        let signature = match kind {
            Kind::Guard => "(dag: &Dag, slots: &Slots) -> bool",
            Kind::Number => "(dag: &Dag, slots: &Slots) -> i64",
            Kind::Builder => "(dag: &mut Dag, slots: &Slots) -> Option<Value>",
        };
        // A marker inside a string would change it.
        let is_long_string =
            |token: &TokenTree| matches!(token, TokenTree::Literal(it) if it.to_string().contains('\n'));
        let lines =
            if has_token(body.clone(), &is_long_string) { vec![code.text] } else { code.text.lines().collect() };
        Ok(self.define(code.span, format!("{signature} {{\n{}", bindings.collect::<String>()), &lines))
    }

    /// A function that runs a complex pattern and hands on its parts.
    pub fn complex(&mut self, record: Record<'_>) -> Result<Ident> {
        let found = if record.is_a("BaseAndOffset") {
            let (least, most) = (record.int::<i64>("Least")?, record.int::<i64>("Most")?);
            let step = record.int::<i64>("Step")?;
            if step < 1 || !(least..=most).contains(&0) {
                return fail("the offsets must include 0, and their step be positive", record.span(), "declared here");
            }
            let is_multiple = if step == 1 { String::new() } else { format!(" && offset % {step} == 0") };
            format!("Some(dag.base_and_immediate(value, |offset| ({least}..={most}).contains(&offset){is_multiple}))")
        } else {
            let argument = record.int::<i64>("Argument").map_or(String::new(), |argument| format!(", {argument}"));
            format!("hooks::{}(dag, value{argument})", record.ident("Function")?)
        };
        let count = record.int::<u8>("NumOperands")?;
        let call = format!("{found}.map(|found: [Part; {count}]| parts.extend(found)).is_some()");
        Ok(self.define(
            record.span(),
            "(dag: &Dag, value: Value, parts: &mut OperandParts) -> bool {\n".into(),
            &[&call],
        ))
    }

    /// rustc quotes the line at fault, so the function's name and each line of its body say where they were written.
    fn define(&mut self, span: Span, head: String, lines: &[&str]) -> Ident {
        let count = self.names.len();
        let name = self.names.entry(format!("{head}{}", lines.join("\n"))).or_insert_with(|| {
            let place = self.records.sources().location(span);
            let stem = Path::new(place.file).file_stem().unwrap_or_default().to_string_lossy();
            let stem = stem.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_ .".contains(c), "");
            let word = stem.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
            let name = format_ident!("code{count}_in_{word}_td_line_{}", place.line);
            self.text += &format!("\n#[allow({ALLOWED})]\nfn {name}{head}");
            for (text, line) in lines.iter().zip(place.line..).filter(|(text, _)| !text.trim().is_empty()) {
                self.text += &format!("    /* {stem}.td:{line} */ {}\n", text.trim());
            }
            self.text += "}\n";
            name
        });
        name.clone()
    }
}

fn has_token(tokens: TokenStream, is_wanted: &dyn Fn(&TokenTree) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_token(group.stream(), is_wanted),
        _ => is_wanted(&token),
    })
}
