//! Proves that every operation reaches a pattern or a library call.
//!
//! Only the operation at which a chain of lowerings stops is reported, not all that lead to it.

use super::legalizer::{Goal, Legalizer, Ways, is_scalar_integer, nodes};
use crate::errors::{Errors, error, used_by};
use crate::fields::Fields;
use crate::machine::Machine;
use crate::model::Model;
use crate::model::nodes::Node;
use crate::model::types::{Type, TypeSet};
use crate::output::is_in_prelude;
use crate::table::Entry;
use dagsel_dsl::{Diagnostic, Record};
use std::collections::{BTreeMap, HashSet};

/// `expansions` are in the order in which they are tried.
pub fn coverage<'a>(
    model: &Model<'a>,
    machine: &Machine<'a>,
    patterns: &[Entry<'a>],
    expansions: &[Entry<'a>],
    errors: &mut Errors,
) {
    let Some(target) = model.records.derived_from("Target").next().filter(|_| !errors.lacks_records) else { return };
    let (ways, entries) = (Ways::new(model, patterns, expansions), || patterns.iter().chain(expansions));
    // What a pattern with a mistake was meant to cover is no hole.
    let compiled: HashSet<_> = entries().map(|entry| entry.summary.written.record).collect();
    let failed = model.records.defs().filter(|record| errors.has_failed(*record) && !compiled.contains(record));
    let mut excused: HashSet<_> = failed.flat_map(used_by).collect();
    // A comparison also stands in for its mirror image, its opposite, and the mirror image of that.
    for relation in [|node: &Node<'_>| node.swapped, |node: &Node<'_>| node.inverse] {
        let related = model.nodes.list.iter().filter(|node| excused.contains(&node.record)).filter_map(relation);
        excused.extend(related.map(|other| model.nodes.list[other].record).collect::<Vec<_>>());
    }

    // A feature only adds ways, unless it makes a type legal or a pattern asks for its absence.
    let classes = machine.registers.classes.iter().map(|class| machine.features.test(class.record).unwrap_or_default());
    let risky = entries().map(|entry| entry.summary.written.features.without);
    let risky = risky.chain(classes.map(|test| test.with | test.without)).fold(0, |all, mask| all | mask);
    let features = machine.features.numbers.iter().zip(0..).filter(|(_, bit)| risky >> bit & 1 != 0);

    let (mut reported, mut circling) = (HashSet::new(), HashSet::new());
    for feature in [None].into_iter().chain(features.map(|(feature, _)| Some(feature))) {
        let mask = machine.features.closure(feature.into_iter().collect()).unwrap_or(0);
        let Some(legalizer) = Legalizer::new(&ways, machine, mask) else { continue };
        let (seen, path, holes, circles) = Default::default();
        let mut search = Search { legalizer: &legalizer, seen, path, holes, circles };
        roots(&legalizer).into_iter().for_each(|goal| search.visit(goal));
        let when = feature.map_or(String::new(), |feature| format!(" with the feature `{feature}`"));

        let mut holes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (goal, rule) in search.holes.into_iter().filter(|&(goal, _)| reported.insert(goal)) {
            holes.entry(model.nodes.list[goal.node].record).or_default().push((goal, rule));
        }
        for (_, goals) in holes.iter().filter(|(node, _)| !excused.contains(node)) {
            errors.push(hole(model, target, goals, &when));
        }
        for circle in search.circles {
            let is_excused = circle.iter().any(|(goal, _)| excused.contains(&model.nodes.list[goal.node].record));
            let Some(last) = circle.iter().filter_map(|&(_, rule)| rule).max() else { continue };
            if !is_excused && circling.insert(last) {
                errors.report(last, round(model, last, &circle, &when));
            }
        }
    }
}

/// All that IR can ask for.
pub(super) fn roots(legalizer: &Legalizer<'_, '_>) -> Vec<Goal> {
    let (ways, model) = (legalizer.ways, legalizer.ways.model);
    let (word, vectors) = (legalizer.ty(legalizer.word).width, model.types.filter(Type::is_vector));
    let proven = model.records.derived_from("Proven").filter_map(|record| model.types.field(record, "Types").ok());
    let integers = model.types.filter(|ty| is_scalar_integer(ty) && ty.width <= 2 * word);
    let values = model.types.filter(|ty| !ty.is_special() && !ty.is_vector());
    let scalars = proven.fold(legalizer.legal.or(integers), TypeSet::or).and(values);
    let mut roots = Vec::new();
    for (node, info) in model.nodes.list.iter().enumerate() {
        if !is_in_prelude(model.records, info.record) || ways.lowering("Optional", node).is_some() {
            continue;
        }
        let is_boolean =
            |it: &Record<'_>| it.is_a("SDTCisBool") && it.int("Operand").ok() == info.keys.first().copied();
        let types = match info.record.name() {
            // All else on vectors can be done lane by lane, through memory.
            "load" | "store" => scalars.or(legalizer.legal.and(vectors)),
            _ if info.constraints.iter().any(is_boolean) => TypeSet::of(legalizer.boolean),
            _ if info.is("Leaf") => scalars.and(legalizer.legal),
            _ => scalars,
        };
        for goal in ways.goals(node, types) {
            let outer = goal.keys[0].filter(|_| info.is("InnerType"));
            let with = |outer, inner| Goal { node, keys: [Some(outer), Some(inner)] };
            match outer.map(|outer| (outer, legalizer.ty(outer).width)) {
                None => roots.push(goal),
                Some((inner, width)) if info.has_effect() => {
                    roots.extend(
                        (8..=word).contains(&width).then(|| with(legalizer.promoted(inner).unwrap_or(inner), inner)),
                    );
                }
                Some((outer, width)) => {
                    let narrower = integers.slots().filter(|&inner| legalizer.ty(inner).width < width);
                    roots.extend(narrower.map(|inner| with(outer, inner)));
                }
            }
        }
    }
    roots
}

/// A goal, and a rule that lowers it or that builds it.
type Link<'a> = (Goal, Option<Record<'a>>);

struct Search<'s, 'a> {
    legalizer: &'s Legalizer<'s, 'a>,
    seen: HashSet<Goal>,
    path: Vec<Link<'a>>,
    holes: Vec<Link<'a>>,
    circles: Vec<Vec<Link<'a>>>,
}

impl Search<'_, '_> {
    fn visit(&mut self, goal: Goal) {
        if let Some(start) = self.path.iter().position(|&(earlier, _)| earlier == goal) {
            self.circles.push(self.path[start..].to_vec());
        } else if self.seen.insert(goal) {
            let Some(way) = self.legalizer.way(goal) else {
                let builder = self.path.last().and_then(|&(_, rule)| rule);
                self.holes
                    .extend((!is_declared_unsupported(self.legalizer.ways.model, goal)).then_some((goal, builder)));
                return;
            };
            self.path.push((goal, way.rule));
            way.builds.into_iter().for_each(|built| self.visit(built));
            self.path.pop();
        }
    }
}

fn is_declared_unsupported(model: &Model<'_>, goal: Goal) -> bool {
    model.records.derived_from("Unsupported").any(|record| {
        let (nodes, types) = (nodes(model, record, "Nodes"), model.types.field(record, "Types").unwrap_or_default());
        (nodes.is_empty() || nodes.contains(&goal.node))
            && (types.is_empty() || goal.keys.into_iter().flatten().any(|key| types.has(key)))
    })
}

pub(super) fn keys(model: &Model<'_>, goal: Goal) -> String {
    let names = goal.keys.into_iter().flatten().map(|key| model.types.describe(TypeSet::of(key)));
    names.collect::<Vec<_>>().join(" and ")
}

fn hole(model: &Model<'_>, target: Record<'_>, goals: &[Link<'_>], when: &str) -> Diagnostic {
    let info = &model.nodes.list[goals[0].0.node];
    let (node, at) = (info.record, goals.iter().map(|&(goal, _)| keys(model, goal)).collect::<Vec<_>>().join("; "));
    let at = if at.is_empty() { at } else { format!(" of {at}") };
    let [first, second] = [0, 1].map(|key| goals.iter().filter_map(|(goal, _)| goal.keys[key]).collect::<TypeSet>());
    let types = if second.is_empty() || first.slots().count() < second.slots().count() { first } else { second };
    let types = types.slots().map(|slot| model.types.describe(TypeSet::of(slot))).collect::<Vec<_>>().join(", ");
    let mut diagnostic = error(format!("nothing covers `{node}`{at}{when}"), target.span(), "in this target");
    if let Some(rule) = goals.iter().find_map(|&(_, rule)| rule).filter(|_| !is_in_prelude(model.records, node)) {
        diagnostic = diagnostic.secondary(rule.span(), "this builds it");
    }
    let others = if info.is("Leaf") { "" } else { ", an `Expand` rule or a `Libcall`" };
    diagnostic
        .note("a pattern counts only if it takes any operands, has no guard and needs no further feature")
        .help(format!("add a pattern{others}, or `def : Unsupported<[{node}], [{types}], \"the reason\">;`"))
}

fn round(model: &Model<'_>, last: Record<'_>, circle: &[Link<'_>], when: &str) -> Diagnostic {
    let name = |goal: Goal| format!("`{}`", model.nodes.list[goal.node].record);
    let first = circle[0].0;
    let message = format!("the expansions of {} of {} never reach a pattern{when}", name(first), keys(model, first));
    let mut diagnostic = Diagnostic::error(message);
    for (&(goal, rule), &(next, _)) in circle.iter().zip(circle.iter().cycle().skip(1)) {
        let label = format!("{} becomes {}", name(goal), name(next));
        diagnostic = match rule {
            Some(rule) if rule == last => diagnostic.primary(rule.span(), label),
            Some(rule) => diagnostic.secondary(rule.span(), label),
            None => diagnostic.note(format!("in the legalizer, {label}")),
        };
    }
    diagnostic.help("add a pattern for one of them, or limit a rule with `IfLegal`")
}
