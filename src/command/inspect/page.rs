//! The DAGs as one web page. Each block is laid out on its own, which keeps large functions quick and readable.
//!
//! The page holds them as JSON, and its script only ever sets text, so nothing in the input can become markup.

use super::Lines;
use crate::report::{Graph, GraphBlock};
use rust_sugiyama::configure::{Config, RankingType};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};

const MOST_NODES: usize = 100_000;
/// A longer block is drawn in several parts.
const NODES_IN_A_PART: usize = 60;
const MOST_LETTERS: usize = 44;
const LETTER_WIDTH: f64 = 7.3;
const HEIGHT: f64 = 24.0;
const GAP: f64 = 22.0;

pub fn page(lines: &Lines<'_>, graphs: &[Graph]) -> Result<String, String> {
    if graphs.iter().flat_map(|graph| &graph.blocks).map(|block| block.nodes.len()).sum::<usize>() > MOST_NODES {
        return Err(format!("the page would have over {MOST_NODES} nodes; choose one function with `--function`"));
    }
    let phase = |graph: &Graph| {
        let blocks: Vec<_> = graph.blocks.iter().map(|block| lay_out(lines, block)).collect();
        json!({ "name": graph.phase.name(), "blocks": blocks })
    };
    let function =
        |phases: &[Graph]| json!({ "name": phases[0].function, "phases": Value::from_iter(phases.iter().map(phase)) });
    let functions: Value = graphs.chunk_by(|a, b| a.function == b.function).map(function).collect();
    Ok(include_str!("page.html").replace("FUNCTIONS_AS_JSON", &functions.to_string().replace('<', "\\u003c")))
}

fn lay_out(lines: &Lines<'_>, block: &GraphBlock) -> Value {
    let chain: Vec<_> = super::chain(block).collect();
    let (mut nodes, mut top) = (Vec::new(), 0.0);
    for part in block.nodes.chunks(NODES_IN_A_PART) {
        let positions: HashMap<_, _> =
            part.iter().zip(0u32..).map(|(node, position)| (node.number, position)).collect();
        let label = |text: &str| match text.char_indices().nth(MOST_LETTERS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.into(),
        };
        let width = |position: usize| label(&part[position].text).chars().count() as f64 * LETTER_WIDTH + 12.0;
        let uses = part.iter().flat_map(|node| node.operands.iter().map(|&operand| (operand, node.number)));
        let within = uses
            .chain(chain.iter().copied())
            .filter_map(|(from, to)| Some((*positions.get(&from)?, *positions.get(&to)?)));
        let edges: Vec<_> = within.filter(|(from, to)| from < to).collect::<BTreeSet<_>>().into_iter().collect();
        let sizes: Vec<_> = (0..part.len()).map(|position| (position as u32, (width(position), HEIGHT))).collect();
        let config =
            Config { vertex_spacing: GAP, dummy_vertices: false, ranking_type: RankingType::Down, ..Config::default() };
        let (mut left, mut bottom) = (0.0, top);
        for (places, ..) in rust_sugiyama::from_vertices_and_edges(&sizes, &edges, &config) {
            let least = |of: &dyn Fn(usize, f64, f64) -> f64| {
                places.iter().map(|&(at, (x, y))| of(at, x, y)).fold(f64::MAX, f64::min)
            };
            let (across, down) = (left - least(&|at, x, _| x - width(at) / 2.0), top - least(&|_, _, y| y));
            for &(position, (x, y)) in &places {
                let (node, width) = (&part[position], width(position));
                let (x, y, (place, line)) = (x + across - width / 2.0, y + down, lines.at(node.offset));
                (left, bottom) = (f64::max(left, x + width + GAP), f64::max(bottom, y + HEIGHT + GAP));
                nodes.push(json!({
                    "number": node.number, "text": node.text, "label": label(&node.text), "operands": node.operands,
                    "chained": node.is_chained, "x": x.round(), "y": y.round(), "width": width.round(),
                    "offset": node.offset, "place": place, "line": line, "instructions": node.instructions,
                    "rule": node.rule.map(|rule| [rule.origin, rule.text]),
                }));
            }
        }
        top = bottom;
    }
    json!({ "successors": block.successors, "nodes": nodes, "chain": chain, "height": top })
}
