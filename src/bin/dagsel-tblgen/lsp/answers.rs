//! What the server says of the place under the cursor. Names are found by their tokens, and made-up ones by record.

use super::project::Project;
use super::{range_of, uri_of};
use dagsel_dsl::{Bit, OPERATORS, Record, Token, TokenKind, tokens};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

const DECLARING: [&str; 8] = ["class", "multiclass", "def", "defm", "defvar", "deftype", "foreach", "defset"];
const TYPES: [&str; 6] = ["bit", "int", "string", "code", "dag", ">"];
const KEYWORDS: [&str; 9] = ["include", "let", "in", "if", "then", "else", "assert", "bits", "list"];
const MOST_SHOWN: usize = 12;

pub struct Cursor<'a> {
    pub project: &'a Project,
    pub path: &'a Path,
    pub text: &'a str,
    pub offset: usize,
}

/// A name where it is declared.
struct Declaration<'a> {
    file: &'a str,
    text: &'a str,
    keyword: &'a str,
    name: Token<'a>,
}

impl<'a> Cursor<'a> {
    fn token(&self) -> Option<Token<'a>> {
        let near = tokens(self.text).take_while(|token| token.bytes.start <= self.offset);
        near.filter(|token| token.bytes.end >= self.offset && matches!(token.kind, TokenKind::Word | TokenKind::String))
            .last()
    }

    /// A field or a parameter follows its type, which may be a class.
    fn declarations(&self) -> impl Iterator<Item = Declaration<'a>> {
        self.project.sources().texts().flat_map(|(file, text)| {
            let is_declaration = |[before, name, after]: &[Token<'_>; 3]| {
                let follows_type = TYPES.contains(&before.text)
                    || before.kind == TokenKind::Word && before.text.starts_with(char::is_uppercase);
                name.kind == TokenKind::Word
                    && !name.text.starts_with(['$', '!'])
                    && (DECLARING.contains(&before.text) || follows_type && matches!(after.text, "=" | ";" | "," | ">"))
            };
            let all: Vec<_> = tokens(text).collect();
            let found = all.array_windows().filter(|window| is_declaration(window));
            found
                .map(|[before, name, _]| Declaration { file, text, keyword: before.text, name: name.clone() })
                .collect::<Vec<_>>()
        })
    }

    /// The nearest before the cursor in this file hides the others. Failing that, a record comes before a field.
    fn declaration(&self, word: &str) -> Option<Declaration<'a>> {
        self.declarations().filter(|it| it.name.text == word).max_by_key(|it| {
            let is_near = self.project.path_of(it.file) == self.path && it.name.bytes.start <= self.offset;
            (is_near.then_some(it.name.bytes.start), DECLARING.contains(&it.keyword))
        })
    }

    fn location(&self, file: &str, text: &str, token: &Token<'_>) -> Value {
        json!({ "uri": uri_of(&self.project.path_of(file)), "range": range_of(text, token.bytes.clone()) })
    }
}

pub fn definition(cursor: &Cursor<'_>) -> Option<Value> {
    let (project, word) = (cursor.project, cursor.token()?.text);
    if let Some(included) = word.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
        let (file, _) = project.sources().texts().find(|(file, _)| Path::new(file).ends_with(included))?;
        return Some(json!({ "uri": uri_of(&project.path_of(file)), "range": range_of("", 0..0) }));
    }
    match project.records().and_then(|records| records.def(word)) {
        Some(record) => Some(
            record
                .instantiations()
                .iter()
                .rev()
                .chain([&record.span()])
                .filter_map(|&span| project.location(span))
                .collect(),
        ),
        None => cursor.declaration(word).map(|it| cursor.location(it.file, it.text, &it.name)),
    }
}

pub fn references(cursor: &Cursor<'_>) -> Option<Value> {
    let word = cursor.token()?.text;
    let within = |(file, text)| {
        tokens(text).filter(|token| token.text == word).map(move |token| cursor.location(file, text, &token))
    };
    Some(cursor.project.sources().texts().flat_map(within).collect())
}

pub fn completion(cursor: &Cursor<'_>) -> Option<Value> {
    let typed =
        cursor.token().filter(|token| token.kind == TokenKind::Word).map_or(cursor.offset, |token| token.bytes.start)
            ..cursor.offset;
    let mut names: BTreeMap<String, &str> =
        DECLARING.iter().chain(&TYPES[..5]).chain(&KEYWORDS).map(|&word| (word.into(), "keyword")).collect();
    names.extend(OPERATORS.iter().map(|name| (format!("!{name}"), "operator")));
    names.extend(
        cursor
            .declarations()
            .map(|it| (it.name.text.into(), if DECLARING.contains(&it.keyword) { it.keyword } else { "field" })),
    );
    let defs =
        cursor.project.records().into_iter().flat_map(|records| records.defs()).filter(|record| !record.is_anonymous());
    names.extend(defs.map(|record| (record.name().into(), record.superclasses().last().unwrap_or("def"))));
    let (start, range) = (cursor.text[typed.clone()].to_lowercase(), range_of(cursor.text, typed));
    let item =
        |(name, detail)| json!({ "label": name, "detail": detail, "textEdit": { "range": range, "newText": name } });
    Some(names.iter().filter(|(name, _)| name.to_lowercase().starts_with(&start)).map(item).collect())
}

pub fn formatting(cursor: &Cursor<'_>) -> Option<Value> {
    let whole = range_of(cursor.text, 0..cursor.text.len());
    Some(json!([{ "range": whole, "newText": dagsel_dsl::format(cursor.text).ok()? }]))
}

pub fn hover(cursor: &Cursor<'_>) -> Option<Value> {
    let (project, word) = (cursor.project, cursor.token().map_or("", |token| token.text));
    let (record, mut out) = (project.records().and_then(|records| records.def(word)), String::new());
    let is_here = |span| {
        let place = project.sources().place(span).filter(|(.., bytes)| bytes.contains(&cursor.offset));
        place.is_some_and(|(file, ..)| project.path_of(file) == cursor.path)
    };
    let is_meant = |(source, own, _): &&(_, _, String)| {
        is_here(*source) || is_here(*own) && record.is_none() || record.is_some_and(|it| it.span() == *own)
    };
    let mut typings: Vec<_> = project.analysis.typings.iter().filter(is_meant).map(|(.., typed)| &**typed).collect();
    typings.sort_unstable();
    typings.dedup();
    if !typings.is_empty() {
        let rest = Some(typings.len().saturating_sub(MOST_SHOWN))
            .filter(|&count| count > 0)
            .map(|count| format!("and {count} more\n"));
        typings.truncate(MOST_SHOWN);
        _ = write!(out, "Matches:\n```\n{}\n```\n{}", typings.join("\n"), rest.unwrap_or_default());
    }
    if let Some(record) = record {
        describe(&mut out, record);
    } else if let Some(Declaration { text, name, .. }) = cursor.declaration(word) {
        let start = text[..name.bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let comments = text[..start].lines().rev().take_while(|line| line.trim_start().starts_with("//"));
        let mut lines: Vec<_> = text[start..].lines().take(1).chain(comments).map(str::trim).collect();
        lines.reverse();
        _ = write!(out, "```tablegen\n{}\n```\n", lines.join("\n"));
    }
    (!out.is_empty()).then(|| json!({ "contents": { "kind": "markdown", "value": out } }))
}

fn describe(out: &mut String, record: Record<'_>) {
    if let Some(bits) = record.get("Inst").and_then(|value| value.as_bits()) {
        _ = write!(out, "Encoding, from bit {} down:\n```\n{}\n```\n", bits.len().saturating_sub(1), encoding(&bits));
    }
    _ = writeln!(out, "```tablegen\ndef {record} : {} {{", record.superclasses().collect::<Vec<_>>().join(", "));
    for (name, value) in record.fields().filter(|(_, value)| value.as_bits().is_none() || value.as_int().is_some()) {
        let shown = value.as_bits().and(value.as_int()).map_or_else(|| value.to_string(), |number| number.to_string());
        _ = writeln!(out, "  {name} = {shown};");
    }
    *out += "}\n```\n";
}

fn encoding(bits: &[Bit<'_>]) -> String {
    let belong_together = |low: &Bit<'_>, high: &Bit<'_>| match (low, high) {
        (Bit::Field(name, low), Bit::Field(other, high)) => name == other && low + 1 == *high,
        _ => !matches!(low, Bit::Field(..)) && !matches!(high, Bit::Field(..)),
    };
    let run = |run: &[Bit<'_>]| match run[0] {
        Bit::Field(name, low) => format!("{name}{{{}-{low}}}", low as usize + run.len() - 1),
        _ => run
            .iter()
            .rev()
            .map(|&bit| if bit == Bit::Unset { '?' } else { char::from(b'0' + u8::from(bit == Bit::One)) })
            .collect(),
    };
    bits.chunk_by(belong_together).rev().map(run).collect::<Vec<_>>().join(" ")
}
