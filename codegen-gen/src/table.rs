//! Merges the test sequences of many patterns into one matcher table.
//!
//! Entries keep their order of priority. One joins an earlier entry's test only if it can't match together with
//! anything in between. Every step says where to go on if it fails, so the interpreter needs no stack.

use crate::fields::number;
use crate::machine::features::FeatureTest;
use crate::machine::operands::Range;
use crate::model::Model;
use crate::model::types::TypeSet;
use crate::pattern::Summary;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// Fewer alternatives than this are tried in turn.
const LEAST_CASES: usize = 3;

#[derive(Clone, PartialEq)]
pub enum Test {
    Open { slot: u8, node: usize, first: u8 },
    Type(u8, TypeSet),
    Inner(u8, usize),
    Equals(u8, i64),
    InRange(u8, Range),
    Same(u8, u8),
    HasFlag(u8, Ident),
    OneUse(u8),
    Foldable(u8),
    Features(FeatureTest),
    Guard(Ident),
    Complex(u8, Ident),
}

impl Test {
    fn excludes(&self, other: &Test) -> bool {
        match (self, other) {
            (Test::Open { slot: a, node: x, .. }, Test::Open { slot: b, node: y, .. }) => a == b && x != y,
            (Test::Type(a, x), Test::Type(b, y)) => a == b && x.and(*y).is_empty(),
            (Test::Inner(a, x), Test::Inner(b, y)) => a == b && x != y,
            _ => false,
        }
    }

    fn describe(&self, model: &Model<'_>) -> String {
        match self {
            &Test::Open { slot, node, first } => {
                let node = &model.nodes.list[node];
                let operands = format!(", with its operands from slot {first} on");
                format!("is slot {slot} `{}`{}?", node.record, if node.operands == Some(0) { "" } else { &operands })
            }
            &Test::Type(slot, types) => format!("has slot {slot} the type {}?", model.types.describe(types)),
            &Test::Inner(slot, inner) => {
                format!("has slot {slot} the inner type {}?", model.types.describe(TypeSet::of(inner)))
            }
            Test::Equals(slot, value) => format!("is slot {slot} the constant {value}?"),
            Test::InRange(slot, range) => format!("is slot {slot} from {} to {}?", range.bounds().0, range.bounds().1),
            Test::Same(a, b) => format!("are slots {a} and {b} the same value?"),
            Test::HasFlag(slot, flag) => format!("has slot {slot} the flag {flag}?"),
            Test::OneUse(slot) => format!("has slot {slot} no other use?"),
            Test::Foldable(slot) => format!("may the root's instruction do the work of slot {slot}?"),
            Test::Features(test) => {
                let features = model.records.derived_from("Feature").zip(0..64);
                let named = features.filter(|(_, bit)| (test.with | test.without) >> bit & 1 != 0);
                let states = named.map(|(it, bit)| format!("{it} {}", ["off", "on"][(test.with >> bit & 1) as usize]));
                format!("is {}?", states.collect::<Vec<_>>().join(" and "))
            }
            Test::Guard(function) => format!("does {function} hold?"),
            Test::Complex(slot, function) => format!("does {function} take slot {slot} apart?"),
        }
    }

    /// The case of a switch that this test is.
    fn case(&self) -> Option<usize> {
        match self {
            Test::Open { node, .. } => Some(*node),
            Test::Type(_, types) => types.only(),
            _ => None,
        }
    }
}

pub struct Entry<'a> {
    pub tests: Vec<Test>,
    pub priority: i64,
    pub origin: String,
    pub program: Vec<TokenStream>,
    pub summary: Summary<'a>,
}

/// The tests that an entry has yet to pass, and its number.
type Rest<'e> = (&'e [Test], usize);

/// Entries that go on with the same test, or one entry that has none left.
struct Group<'e> {
    test: Option<&'e Test>,
    entries: Vec<Rest<'e>>,
}

fn group<'e>(entries: &[Rest<'e>]) -> Vec<Group<'e>> {
    let mut groups: Vec<Group<'e>> = Vec::new();
    for &(tests, number) in entries {
        let (test, rest) = (tests.first(), (tests.get(1..).unwrap_or_default(), number));
        let passes = |group: &&mut Group<'e>| group.test.is_some_and(|own| tests.iter().any(|test| own.excludes(test)));
        match groups.iter_mut().rev().find(|group| !passes(group)) {
            Some(group) if test.is_some() && group.test == test => group.entries.push(rest),
            _ => groups.push(Group { test, entries: vec![rest] }),
        }
    }
    groups
}

#[derive(Default)]
struct Pool(Vec<(String, TokenStream)>);

impl Pool {
    fn add(&mut self, item: impl ToTokens) -> proc_macro2::Literal {
        let tokens = item.into_token_stream();
        let key = tokens.to_string();
        number(self.0.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            self.0.push((key, tokens));
            self.0.len() - 1
        }))
    }
}

impl ToTokens for Pool {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let items = self.0.iter().map(|(_, item)| item);
        tokens.extend(quote!(&[#(#items),*]));
    }
}

/// An index into `Writer::places`.
type Label = usize;

struct Writer<'w, 'a> {
    model: &'w Model<'a>,
    entries: &'w [Entry<'a>],
    steps: Vec<(TokenStream, Label)>,
    comments: Vec<Option<TokenStream>>,
    places: Vec<usize>,
    cases: Vec<Label>,
    numbers: Pool,
    type_sets: Pool,
    features: Pool,
    guards: Pool,
    complex: Pool,
}

impl Writer<'_, '_> {
    fn label(&mut self) -> Label {
        self.places.push(0);
        self.places.len() - 1
    }

    fn step(&mut self, test: TokenStream, failure: Label, meaning: impl FnOnce(&Self) -> String) {
        self.comments.push(self.model.comment(|| format!("{}: {}", self.steps.len(), meaning(self))));
        self.steps.push((test, failure));
    }

    fn alternatives(&mut self, entries: &[Rest<'_>], failure: Label) {
        let groups = group(entries);
        let mut groups = &groups[..];
        while let Some(first) = groups.first() {
            let rivals = groups.iter().skip(1).take_while(|other| match (first.test, other.test) {
                (Some(a), Some(b)) => a.excludes(b) && a.case().is_some() && b.case().is_some(),
                _ => false,
            });
            let count = Some(1 + rivals.count()).filter(|&count| count >= LEAST_CASES).unwrap_or(1);
            let (these, rest) = groups.split_at(count);
            let next = if rest.is_empty() { failure } else { self.label() };
            match first.test {
                Some(test) if count > 1 => self.switch(test, these, next),
                Some(test) => {
                    let tokens = self.test(test);
                    self.step(tokens, next, |this| test.describe(this.model));
                    self.alternatives(&first.entries, next);
                }
                None => {
                    let (index, entry) = (first.entries[0].1, number(first.entries[0].1));
                    self.step(quote!(Accept(#entry)), next, |this| format!("take {}", this.entries[index].origin));
                }
            }
            if !rest.is_empty() {
                self.places[next] = self.steps.len();
            }
            groups = rest;
        }
    }

    fn switch(&mut self, test: &Test, groups: &[Group<'_>], failure: Label) {
        let keys: Vec<_> = groups.iter().filter_map(|group| group.test?.case()).collect();
        let (least, most) = keys.iter().fold((usize::MAX, 0), |(least, most), &key| (least.min(key), most.max(key)));
        let start = self.cases.len();
        self.cases.resize(start + most - least + 1, failure);
        let (cases, count, lowest) = (number(start), number(most - least + 1), number(least));
        let step = match *test {
            Test::Open { slot, first, .. } => {
                let (slot, first) = (number(slot), number(first));
                quote!(SwitchOp { slot: #slot, first: #first, lowest: #lowest, count: #count, cases: #cases })
            }
            Test::Type(slot, _) => {
                let slot = number(slot);
                quote!(SwitchType { slot: #slot, lowest: #lowest, count: #count, cases: #cases })
            }
            _ => unreachable!("only these have cases"),
        };
        let switch = self.steps.len();
        self.step(step, failure, |_| String::new());
        for (group, &key) in groups.iter().zip(&keys) {
            let label = self.label();
            self.places[label] = self.steps.len();
            self.cases[start + key - least] = label;
            self.alternatives(&group.entries, failure);
        }
        self.comments[switch] = self.model.comment(|| {
            let name = |key: usize| match test {
                Test::Open { .. } => self.model.nodes.list[key].record.to_string(),
                _ => self.model.types.describe(TypeSet::of(key)),
            };
            let cases =
                keys.iter().map(|&key| format!("{}->{}", name(key), self.places[self.cases[start + key - least]]));
            format!("{switch}: go to the step for what the slot holds: {}", cases.collect::<Vec<_>>().join(", "))
        });
    }

    fn test(&mut self, test: &Test) -> TokenStream {
        let on_slot = |name: TokenStream, slot: u8, argument: &dyn ToTokens| {
            let slot = number(slot);
            quote!(#name(#slot, #argument))
        };
        match test {
            &Test::Open { slot, node, first } => {
                let (op, first) = (self.model.nodes.path(node), number(first));
                on_slot(quote!(Open), slot, &quote!(#op, #first))
            }
            &Test::Type(slot, types) => match self.model.types.path(types) {
                Some(ty) => on_slot(quote!(Type), slot, &ty),
                None => on_slot(quote!(TypeIn), slot, &self.type_sets.add(types)),
            },
            &Test::Inner(slot, inner) => on_slot(quote!(Inner), slot, &self.model.types.path(TypeSet::of(inner))),
            &Test::Equals(slot, value) => on_slot(quote!(Equals), slot, &self.numbers.add(number(value))),
            Test::InRange(slot, range) => on_slot(quote!(InRange), *slot, range),
            &Test::Same(a, b) => on_slot(quote!(Same), a, &number(b)),
            Test::HasFlag(slot, flag) => on_slot(quote!(HasFlags), *slot, &quote!(Flags::#flag)),
            &Test::OneUse(slot) => on_slot(quote!(OneUse), slot, &quote!()),
            &Test::Foldable(slot) => on_slot(quote!(Foldable), slot, &quote!()),
            Test::Complex(slot, function) => on_slot(quote!(Complex), *slot, &self.complex.add(function)),
            Test::Features(test) => {
                let index = self.features.add(test);
                quote!(HasFeatures(#index))
            }
            Test::Guard(function) => {
                let index = self.guards.add(function);
                quote!(Guard(#index))
            }
        }
    }
}

/// Puts entries in the order in which they are tried.
pub fn rank(mut entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.priority));
    entries
}

/// A `Matcher` expression for ranked entries.
pub fn matcher<'a>(model: &Model<'a>, entries: &[Entry<'a>]) -> TokenStream {
    let (steps, comments, places, cases, numbers, type_sets, features, guards, complex) = Default::default();
    let mut writer =
        Writer { model, entries, steps, comments, places, cases, numbers, type_sets, features, guards, complex };
    let failure = writer.label();
    let all: Vec<Rest<'_>> = entries.iter().map(|entry| &entry.tests[..]).zip(0..).collect();
    writer.alternatives(&all, failure);
    writer.places[failure] = writer.steps.len();
    writer.step(quote!(Fail), failure, |_| "nothing matches".into());

    let Writer { steps, comments, places, cases, numbers, type_sets, features, guards, complex, .. } = writer;
    let steps = steps.iter().zip(comments).map(|((test, label), comment)| {
        let otherwise = number(places[*label]);
        quote!(#comment Step(Test::#test, #otherwise))
    });
    let cases = cases.iter().map(|&label| number(places[label]));
    let outcomes = entries.iter().enumerate().map(|(index, Entry { origin, program, summary, priority, .. })| {
        let comment = model.comment(|| format!("{index}, of priority {priority}: {}", summary.written));
        quote!(#comment Outcome(#origin, &[#(#program),*]))
    });
    let (mut texts, mut last) = (String::new(), None);
    for Entry { summary: Summary { written, .. }, .. } in entries {
        if last.replace((written.record, written.source.span)) != Some((written.record, written.source.span)) {
            texts += &written.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        }
        texts.push('\n');
    }
    quote! {
        Matcher {
            steps: &[#(#steps),*], cases: &[#(#cases),*], numbers: #numbers, type_sets: #type_sets,
            features: #features, guards: #guards, complex: #complex, outcomes: &[#(#outcomes),*], texts: #texts,
        }
    }
}
