//! A model of the legalizer: what becomes of one operation at its legality keys, given some features.
//!
//! The order of the ways is that of the pipeline. Which operations each way is for stands in `coverage.td`.

use crate::fields::Fields;
use crate::machine::Machine;
use crate::machine::features::FeatureTest;
use crate::model::Model;
use crate::model::types::{Type, TypeSet};
use crate::pattern::{Built, KeyType, keys_of};
use crate::table::Entry;
use dagsel_dsl::Record;
use std::cell::RefCell;
use std::collections::HashMap;

/// An operation, and the slots of its keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Goal {
    pub node: usize,
    pub keys: [Option<usize>; 2],
}

/// What a goal turns into, and the rule that does it.
pub struct Way<'a> {
    /// For a person.
    pub how: &'static str,
    pub pattern: Option<Record<'a>>,
    pub rule: Option<Record<'a>>,
    pub builds: Vec<Goal>,
}

/// All that does not depend on features, by operation.
pub struct Ways<'w, 'a> {
    pub model: &'w Model<'a>,
    patterns: HashMap<usize, Vec<&'w Entry<'a>>>,
    expansions: HashMap<usize, Vec<&'w Entry<'a>>>,
    /// Whether there is a routine. The target's own records overrule the prelude's.
    routines: HashMap<Goal, bool>,
    /// By class of `Lowering` too: what it builds.
    lowerings: HashMap<(&'a str, usize), Vec<usize>>,
    /// By first key too.
    possible_keys: RefCell<HashMap<(usize, usize), Option<TypeSet>>>,
}

impl<'w, 'a> Ways<'w, 'a> {
    pub fn new(model: &'w Model<'a>, patterns: &'w [Entry<'a>], expansions: &'w [Entry<'a>]) -> Self {
        let by_node = |entries: &'w [Entry<'a>]| {
            let mut map: HashMap<_, Vec<_>> = HashMap::new();
            let certain = entries.iter().filter(|entry| entry.summary.covers.is_some());
            certain.for_each(|entry| map.entry(entry.summary.node).or_default().push(entry));
            map
        };
        let routines = model.records.derived_from("Libcall").filter_map(|record| {
            let types = record.defs("Types").ok()?;
            let keys = [0, 1].map(|index| model.types.set(*types.get(index)?).only());
            let node = model.nodes.numbers.find(record.def("Node").ok()?)?;
            Some((Goal { node, keys }, !record.text("Name").ok()?.is_empty()))
        });
        let mut lowerings: HashMap<_, Vec<_>> = HashMap::new();
        for record in model.records.derived_from("Lowering") {
            for node in nodes(model, record, "Nodes") {
                let class = record.superclasses().last().unwrap_or("");
                lowerings.entry((class, node)).or_default().extend(nodes(model, record, "Builds"));
            }
        }
        let (patterns, expansions, routines) = (by_node(patterns), by_node(expansions), routines.collect());
        Self { model, patterns, expansions, routines, lowerings, possible_keys: RefCell::default() }
    }

    pub fn lowering(&self, class: &'a str, node: usize) -> Option<&[usize]> {
        self.lowerings.get(&(class, node)).map(Vec::as_slice)
    }

    /// The goals of an operation whose keys are among `types`, as far as its profile allows. Inner types are left out.
    pub fn goals(&self, node: usize, types: TypeSet) -> Vec<Goal> {
        let mut goals = Vec::new();
        let count = self.model.nodes.list[node].keys.len();
        for first in types.slots().filter(|_| count > 0) {
            let second_keys = || keys_of(self.model, node, TypeSet::of(first)).map(|[_, second]| second);
            match *self.possible_keys.borrow_mut().entry((node, first)).or_insert_with(second_keys) {
                None => {}
                Some(_) if count == 1 => goals.push(Goal { node, keys: [Some(first), None] }),
                Some(second) => {
                    goals.extend(
                        second.and(types).slots().map(|second| Goal { node, keys: [Some(first), Some(second)] }),
                    );
                }
            }
        }
        // A conversion to the type that a value has builds nothing.
        goals.retain(|goal| goal.keys[0] != goal.keys[1]);
        goals.extend((count == 0).then_some(Goal { node, keys: [None; 2] }));
        goals
    }
}

pub fn nodes<'a>(model: &Model<'a>, record: Record<'a>, field: &str) -> Vec<usize> {
    record.defs(field).unwrap_or_default().into_iter().filter_map(|node| model.nodes.numbers.find(node)).collect()
}

pub struct Legalizer<'w, 'a> {
    pub ways: &'w Ways<'w, 'a>,
    features: u64,
    pub legal: TypeSet,
    /// The narrowest and the widest legal integer.
    pub boolean: usize,
    pub word: usize,
}

impl<'w, 'a> Legalizer<'w, 'a> {
    /// `None` if no integer is legal.
    pub fn new(ways: &'w Ways<'w, 'a>, machine: &Machine<'a>, features: u64) -> Option<Self> {
        let classes = machine.registers.classes.iter();
        let classes = classes.filter(|class| passes(machine.features.test(class.record).unwrap_or_default(), features));
        let legal = classes.fold(ways.model.types.filter(Type::is_special), |types, class| types.or(class.types));
        let integers = legal.and(ways.model.types.filter(is_scalar_integer));
        Some(Self { ways, features, legal, boolean: integers.slots().next()?, word: integers.slots().last()? })
    }

    pub fn ty(&self, slot: usize) -> Type<'a> {
        self.ways.model.types.list[slot]
    }

    fn integer(&self, width: u32) -> Option<usize> {
        self.ways.model.types.filter(|ty| is_scalar_integer(ty) && ty.width == width).only()
    }

    /// The legal integer that a narrower one lives in.
    pub fn promoted(&self, slot: usize) -> Option<usize> {
        let holds = |&wide: &usize| is_scalar_integer(self.ty(wide)) && self.ty(wide).width >= self.ty(slot).width;
        self.legal.slots().find(holds).filter(|&wide| wide != slot && is_scalar_integer(self.ty(slot)))
    }

    /// The entries that are sure to match.
    fn matching(
        &self,
        entries: &'w HashMap<usize, Vec<&'w Entry<'a>>>,
        goal: Goal,
    ) -> impl Iterator<Item = &'w Entry<'a>> {
        entries.get(&goal.node).into_iter().flatten().copied().filter(move |Entry { summary, .. }| {
            let mut keys = goal.keys.into_iter().zip(summary.covers.unwrap_or_default());
            passes(summary.written.features, self.features)
                && keys.all(|(key, types)| key.is_none_or(|key| types.has(key)))
        })
    }

    fn illegal_key(&self, goal: Goal) -> Option<usize> {
        let count = self.ways.model.nodes.list[goal.node].keys.len();
        goal.keys.into_iter().take(count).flatten().find(|&key| !self.legal.has(key))
    }

    fn pattern(&self, goal: Goal) -> Option<&'w Entry<'a>> {
        self.matching(&self.ways.patterns, goal).next().filter(|_| self.illegal_key(goal).is_none())
    }

    fn is_legal(&self, goal: Goal) -> bool {
        self.ways.model.nodes.list[goal.node].is("Structural") || self.pattern(goal).is_some()
    }

    fn has_routine(&self, goal: Goal) -> bool {
        let widest = 64.max(2 * self.ty(self.word).width);
        let is_passed =
            |key: usize| !self.ty(key).is_integer() || self.ty(key).width <= widest && self.promoted(key).is_none();
        self.ways.routines.get(&goal) == Some(&true) && goal.keys.into_iter().flatten().all(is_passed)
    }

    /// `None` if nothing can be made of it.
    pub fn way(&self, goal: Goal) -> Option<Way<'a>> {
        let info = &self.ways.model.nodes.list[goal.node];
        let by = |how, builds| Some(Way { how, pattern: None, rule: None, builds });
        if let Some(Entry { summary, .. }) = self.pattern(goal) {
            let builds = summary.builds.iter().filter_map(|built| self.place(built, goal)).collect();
            return Some(Way { how: "pattern", pattern: Some(summary.written.record), rule: None, builds });
        } else if info.is("Structural") {
            return by("", Vec::new());
        } else if info.is("Leaf") {
            return None;
        } else if let Some((key, builds)) = self.illegal_key(goal).and_then(|key| Some((key, self.by_type(goal, key)?)))
        {
            let how = match self.ty(key) {
                ty if ty.is_vector() => "by parts",
                ty if ty.is_float() => "as an integer",
                _ if self.promoted(key).is_some() => "promotion",
                _ if self.has_routine(goal) => "library call",
                _ => "in halves",
            };
            return by(how, builds);
        } else if let Some(way) = self.matching(&self.ways.expansions, goal).find_map(|entry| self.by_rule(entry, goal))
        {
            return Some(way);
        }
        let other = |node: Option<usize>| node.map(|node| Goal { node, ..goal });
        let opposite = info.inverse.and_then(|inverse| self.ways.model.nodes.list[inverse].swapped);
        let is_rearranged =
            [info.swapped, info.inverse, opposite].into_iter().filter_map(other).any(|it| self.is_legal(it));
        let is_call = self.has_routine(goal) || other(info.inverse).is_some_and(|it| self.has_routine(it));
        if is_rearranged || is_call {
            return by(if is_rearranged { "another comparison" } else { "library call" }, Vec::new());
        } else if self.is_widened(goal) {
            return by("on a wider type", Vec::new());
        }
        let is_on_floats =
            goal.keys.into_iter().flatten().map(|key| self.ty(key)).any(|ty| ty.is_float() && !ty.is_vector());
        let rebuilt = || self.ways.lowering("Rebuilt", goal.node).map(|builds| self.at_like_types(builds, goal));
        by("other operations", self.on_wider_float(goal).or_else(rebuilt).filter(|_| is_on_floats)?)
    }

    fn by_type(&self, goal: Goal, key: usize) -> Option<Vec<Goal>> {
        let ty = self.ty(key);
        if ty.is_vector() {
            Some(Vec::new())
        } else if ty.is_float() {
            self.ways.lowering("Softened", goal.node).map(|_| Vec::new())
        } else if let Some(wide) = self.promoted(key) {
            // Memory is accessed in whole bytes.
            let keys = [Some(wide), self.integer(ty.width.max(8))];
            let builds = self.ways.lowering("Promoted", goal.node)?.iter().filter(|_| keys[0] != keys[1]);
            Some(builds.map(|&node| Goal { node, keys }).collect())
        } else {
            let builds = self.ways.lowering("Halved", goal.node)?.iter().chain([&goal.node]);
            let builds = builds.filter(|_| goal.keys[1].is_none() && !self.has_routine(goal));
            Some(builds.map(|&node| Goal { node, keys: [self.integer(ty.width / 2), None] }).collect())
        }
    }

    /// Rust that builds a result is taken at its word: it builds what its rule declares.
    fn by_rule(&self, entry: &Entry<'a>, goal: Goal) -> Option<Way<'a>> {
        let (model, rule) = (self.ways.model, entry.summary.written.record);
        let mut builds: Vec<_> = entry.summary.builds.iter().filter_map(|built| self.place(built, goal)).collect();
        let must_be_legal = nodes(model, rule, "MustBeLegal");
        if builds.iter().any(|&built| must_be_legal.contains(&built.node) && !self.is_legal(built)) {
            return None;
        }
        builds.extend(self.at_like_types(&nodes(model, rule, "Builds"), goal));
        Some(Way { how: "expansion", pattern: None, rule: Some(rule), builds })
    }

    /// `None` if the root's keys don't decide those of what is built.
    fn place(&self, built: &Built, root: Goal) -> Option<Goal> {
        let [first, second] = built.keys.map(|key| match key {
            KeyType::None => Some(None),
            KeyType::Root(index) => root.keys[index].map(Some),
            KeyType::Among(types) => types.only().map(Some),
            KeyType::Boolean => Some(Some(self.boolean)),
        });
        Some(Goal { node: built.node, keys: [first?, second?] })
    }

    /// Operations at the types of the root's keys, and at the integers of their widths. An operation that Rust builds
    /// in its own place must be at some other type.
    fn at_like_types(&self, nodes: &[usize], root: Goal) -> Vec<Goal> {
        let types = root.keys.into_iter().flatten().flat_map(|key| [Some(key), self.integer(self.ty(key).width)]);
        let types = types.flatten().collect();
        nodes.iter().filter(|&&node| node != root.node).flat_map(|&node| self.ways.goals(node, types)).collect()
    }

    fn is_widened(&self, goal: Goal) -> bool {
        let Some(wide) = self.ways.lowering("Widened", goal.node) else { return false };
        let is_integer = |key: Option<usize>| key.is_some_and(|key| is_scalar_integer(self.ty(key)));
        let Some(position) = goal.keys.into_iter().position(is_integer) else { return false };
        let narrow = goal.keys[position].map_or(0, |key| self.ty(key).width);
        self.ways.model.types.filter(|ty| is_scalar_integer(ty) && ty.width > narrow).slots().any(|slot| {
            let mut wider = Goal { node: wide.first().copied().unwrap_or(goal.node), ..goal };
            wider.keys[position] = Some(slot);
            self.is_legal(wider) || self.has_routine(wider)
        })
    }

    fn on_wider_float(&self, goal: Goal) -> Option<Vec<Goal>> {
        let (model, single) = (self.ways.model, self.ways.model.types.named("f32").only());
        let is_short = |key: usize| self.ty(key).is_float() && self.ty(key).size() == 16;
        let short = goal.keys.into_iter().flatten().find(|&key| is_short(key))?;
        let extension = Goal { node: model.nodes.named("fpextend"), keys: [single, Some(short)] };
        let wider = Goal { keys: goal.keys.map(|key| key.filter(|&key| !is_short(key)).or(key.and(single))), ..goal };
        (goal != extension && self.ways.lowering("NeverOnWiderFloat", goal.node).is_none())
            .then(|| vec![extension, wider])
    }
}

fn passes(test: FeatureTest, features: u64) -> bool {
    test.with & !features == 0 && test.without & features == 0
}

pub fn is_scalar_integer(ty: Type<'_>) -> bool {
    ty.record.is_some() && ty.is_integer() && !ty.is_vector()
}
