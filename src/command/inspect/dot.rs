//! The DAGs for Graphviz: one graph for each function and phase.

use crate::report::Graph;
use std::fmt::Write;

fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
    )
}

pub fn dot(graphs: &[Graph]) -> String {
    let mut out = String::new();
    for graph in graphs {
        let title = quoted(&format!("{} after {}", graph.function, graph.phase.name()));
        _ = writeln!(out, "digraph {title} {{\n  label={title};\n  node [shape=box, fontname=monospace];");
        for (number, block) in graph.blocks.iter().enumerate() {
            _ = writeln!(out, "  subgraph cluster{number} {{\n    label=block{number};");
            for node in &block.nodes {
                let names: String = node.instructions.iter().map(|(name, _)| format!(" [{name}]")).collect();
                _ = writeln!(out, "    n{} [label={}];", node.number, quoted(&(node.text.clone() + &names)));
            }
            out += "  }\n";
        }
        for block in &graph.blocks {
            super::chain(block)
                .for_each(|(from, to)| _ = writeln!(out, "  n{from} -> n{to} [style=dashed, color=blue];"));
            for node in &block.nodes {
                node.operands.iter().for_each(|operand| _ = writeln!(out, "  n{operand} -> n{};", node.number));
            }
        }
        out += "}\n";
    }
    out
}
