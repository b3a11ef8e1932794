//! What the command tells a target's author: rules that were used, findings, and drawings of the DAG.

mod dot;
mod page;

pub use dot::dot;
pub use page::page;

use crate::report::{Applied, Finding, GraphBlock};
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

/// The input, by byte offset.
pub struct Lines<'a> {
    name: &'a str,
    source: &'a [u8],
    ends: OnceCell<Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn new(name: &'a str, source: &'a [u8]) -> Self {
        Self { name, source, ends: OnceCell::new() }
    }

    /// The file and line, and the start of its text. Bitcode has no lines.
    fn at(&self, offset: u32) -> (String, String) {
        if dagsel_backend::read::is_bitcode(self.source) {
            return (self.name.into(), String::new());
        }
        let ends = self.ends.get_or_init(|| (0..self.source.len()).filter(|&at| self.source[at] == b'\n').collect());
        let text = self.source.get(offset as usize..).unwrap_or_default().split(|&byte| byte == b'\n').next();
        let text = String::from_utf8_lossy(text.map_or(&[], |text| &text[..text.len().min(200)]));
        let line = ends.partition_point(|&end| end < offset as usize) + 1;
        (format!("{}:{line}", self.name), text.trim().replace(char::is_control, " "))
    }
}

pub fn list_rules(lines: &Lines<'_>, rules: &[Applied]) -> String {
    let describe = |&Applied { number, rule, offset }| {
        format!("{}: {} #{number}: {}\n", lines.at(offset).0, rule.kind.name(), rule.origin)
    };
    rules.iter().map(describe).collect()
}

pub fn count_rules(rules: &[Applied]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    rules.iter().for_each(|it| *counts.entry((it.rule.kind, it.rule.origin)).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&((kind, _), count)| (kind, Reverse(count)));
    counts.iter().map(|((kind, origin), count)| format!("{count:>8} {:<9} {origin}\n", kind.name())).collect()
}

pub fn list_findings(lines: &Lines<'_>, query: &str, findings: &[Finding]) -> String {
    let mut out = String::new();
    for same_node in findings.chunk_by(|a, b| (a.offset, &a.node) == (b.offset, &b.node)) {
        let (place, text) = lines.at(same_node[0].offset);
        _ = writeln!(out, "{place}: {text}\n  node: {}", same_node[0].node);
        for Finding { rule, verdict, .. } in same_node {
            _ = writeln!(out, "  {} {}\n    {}\n    => {verdict}", rule.kind.name(), rule.origin, rule.text);
        }
        if let Some(rival) = same_node[0].rival {
            _ = writeln!(out, "  used: {}\n    {}", rival.origin, rival.text);
        }
    }
    if findings.is_empty() {
        let query = query.escape_debug();
        _ = writeln!(
            out,
            "no node has the operation that `{query}` starts with; `-print-after=combine-legal` shows the nodes"
        );
    }
    out
}

/// Each node of a block that has an effect, with the next.
fn chain(block: &GraphBlock) -> impl Iterator<Item = (u32, u32)> {
    let chained = block.nodes.iter().filter(|node| node.is_chained).map(|node| node.number);
    chained.clone().zip(chained.skip(1))
}
