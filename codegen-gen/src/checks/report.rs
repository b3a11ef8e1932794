//! Lists what the model of the legalizer makes of each operation.

use super::coverage::{keys, roots};
use super::legalizer::{Legalizer, Ways};
use crate::errors::{Result, unknown};
use crate::fields::Fields;
use crate::machine::Machine;
use crate::model::Model;
use crate::pattern::origin;
use crate::table::Entry;
use dagsel_dsl::{Record, Span};
use std::fmt::Write;

pub fn report<'a>(
    model: &Model<'a>,
    machine: &Machine<'a>,
    patterns: &[Entry<'a>],
    expansions: &[Entry<'a>],
    features: &[String],
) -> Result<String> {
    let name_of = |record: Record<'a>| record.text("Name").unwrap_or("");
    let known = || model.records.derived_from("Feature").filter(|&record| !name_of(record).is_empty());
    let find = |name: &String| {
        let found = known().find(|&record| name_of(record) == name.trim_start_matches('+'));
        found.ok_or_else(|| unknown("feature", name, Span::default(), known().map(name_of)))
    };
    let mask = machine.features.closure(features.iter().map(find).collect::<Result<_>>()?)?;
    let (ways, mut out) = (Ways::new(model, patterns, expansions), String::new());
    let Some(legalizer) = Legalizer::new(&ways, machine, mask) else { return Ok(out) };
    let mut goals = roots(&legalizer);
    goals.sort_by_key(|goal| (model.nodes.list[goal.node].record.name(), goal.keys));
    goals.dedup();
    for goals in goals.chunk_by(|a, b| a.node == b.node) {
        let mut rows: Vec<(String, Vec<String>)> = Vec::new();
        for &goal in goals {
            let how = legalizer.way(goal).map_or("unsupported".into(), |way| match way.pattern.or(way.rule) {
                Some(record) => format!("{}: {}", way.how, origin(model, record)),
                None => way.how.into(),
            });
            let types = keys(model, goal).replace(" and ", "/");
            match rows.iter_mut().find(|row| row.0 == how) {
                Some(row) => row.1.push(types),
                None => rows.push((how, vec![types])),
            }
        }
        for (how, types) in rows.into_iter().filter(|(how, _)| !how.is_empty()) {
            _ = writeln!(out, "{:<18} {:<24} {how}", model.nodes.list[goals[0].node].record, types.join(" "));
        }
    }
    Ok(out)
}
