//! What the legality table, and the checks that compare patterns, need to know of each.

use super::tree::{Check, Kind, Tree};
use super::{Variant, Written};
use crate::fields::Fields;
use crate::machine::operands::Range;
use crate::model::Model;
use crate::model::types::TypeSet;

pub struct Summary<'a> {
    pub written: Written<'a>,
    /// The operation at the root.
    pub node: usize,
    /// By slot: the types that what is matched there can have.
    pub types: Vec<(u8, TypeSet)>,
    /// The legality keys at which it matches whatever the operands are, with no condition but features.
    pub covers: Option<[TypeSet; 2]>,
    pub builds: Vec<Built>,
    /// The source with the types of all its parts, if the model is for a person.
    pub typed: String,
}

/// An operation that a result makes.
pub struct Built {
    pub node: usize,
    pub keys: [KeyType; 2],
}

#[derive(Clone, Copy)]
pub enum KeyType {
    /// The operation has no such key.
    None,
    /// That of the root's key with this number.
    Root(usize),
    Among(TypeSet),
    Boolean,
}

impl<'a> Summary<'a> {
    pub(super) fn new(model: &Model<'a>, written: &Written<'a>, variant: Variant<'_, 'a>) -> Self {
        let types = variant.tests.matched.iter().map(|it| (it.slot, variant.inference.types(it.tree.variable)));
        let covers = (written.record.def("Condition").is_err() && variant.takes_any_operands(model)).then(|| {
            let key = |index| variant.key(model, index).map(|variable| variant.inference.types(variable));
            let inner = variant.source.checks.iter().find_map(|check| match check {
                &Check::Inner(inner) => Some(TypeSet::of(inner)),
                _ => None,
            });
            [key(0), key(1).or(inner)].map(|types| types.unwrap_or(TypeSet(!0)))
        });
        let typed = if model.is_commented { variant.typed(model, variant.source) } else { String::new() };
        Self { typed, written: *written, node: variant.node(), types: types.collect(), covers, builds: variant.builds }
    }
}

impl<'a> Variant<'_, 'a> {
    fn node(&self) -> usize {
        let Kind::Node(node) = self.source.kind else { unreachable!("a pattern starts with an operation") };
        node
    }

    fn typed(&self, model: &Model<'a>, tree: &Tree<'a>) -> String {
        let name = tree.names.first().map_or(String::new(), |name| format!("${name}"));
        let literal =
            tree.checks.iter().find_map(|check| if let Check::Equals(number) = check { Some(number) } else { None });
        let mut parts = vec![match tree.kind {
            _ if let Some(number) = literal => number.to_string(),
            Kind::Node(node) if name.is_empty() || !tree.children.is_empty() => {
                model.nodes.list[node].record.to_string()
            }
            _ => name,
        }];
        let types = self.inference.types(tree.variable);
        if types != model.types.named("Void") {
            let list = model.types.describe(types);
            parts[0] += &if types.slots().count() > 6 { ": many types".into() } else { format!(": {list}") };
        }
        parts.extend(tree.children.iter().map(|child| self.typed(model, child)));
        format!("({})", parts.join(" "))
    }

    /// The type variable of one of the root's legality keys.
    fn key(&self, model: &Model<'a>, index: usize) -> Option<usize> {
        let info = &model.nodes.list[self.node()];
        let operand = info.keys.get(index)?.checked_sub(info.results);
        Some(operand.map_or(self.source, |operand| &self.source.children[operand]).variable)
    }

    fn takes_any_operands(&self, model: &Model<'a>) -> bool {
        let (source, info) = (self.source, &model.nodes.list[self.node()]);
        let width =
            |tree: &Tree<'a>| self.inference.types(tree.variable).slots().map(|s| model.types.list[s].width).max();
        let is_unchecked = |tree: &Tree<'a>| {
            tree.checks.iter().all(|check| match check {
                Check::Inner(_) => true,
                &Check::InRange(Range { width: bits, shift: 0, .. }) => width(tree) <= Some(bits.into()),
                _ => false,
            })
        };
        let is_free = |(position, child): (usize, &Tree<'a>)| match child.kind {
            _ if !is_unchecked(child) => false,
            Kind::Any => true,
            Kind::Complex(record) => record.flag("AlwaysMatches").unwrap_or(false),
            Kind::Node(_) if child.is_constant(model) => info.constant_operands.contains(&position),
            Kind::Node(leaf) => model.nodes.list[leaf].record.name() == "bb",
        };
        is_unchecked(source)
            && self.tests.matched.len() == source.children.len() + 1
            && source.children.iter().enumerate().all(is_free)
    }

    /// Notes that the result makes an operation. `result` and `operands` are type variables.
    pub(super) fn note_built(
        &mut self,
        model: &Model<'a>,
        node: usize,
        inner: Option<usize>,
        result: Option<usize>,
        operands: &[usize],
    ) {
        let info = &model.nodes.list[node];
        let key = |index: usize| {
            let variable = info.keys.get(index).and_then(|position| match position.checked_sub(info.results) {
                Some(operand) => operands.get(operand).copied(),
                None => result,
            });
            let like = |variable| {
                (0..2).find(|&k| self.key(model, k).is_some_and(|key| self.inference.are_same(key, variable)))
            };
            match variable {
                None if index == 1 && info.is("InnerType") => {
                    inner.map_or(KeyType::Root(1), |inner| KeyType::Among(TypeSet::of(inner)))
                }
                None => KeyType::None,
                Some(variable) if let Some(key) = like(variable) => KeyType::Root(key),
                Some(variable) if self.inference.is_boolean(variable) => KeyType::Boolean,
                Some(variable) => KeyType::Among(self.inference.types(variable)),
            }
        };
        let keys = [key(0), key(1)];
        self.builds.push(Built { node, keys });
    }
}
