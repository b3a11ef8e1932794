//! Records which rules and patterns are applied, and passes over those that are switched off.

use super::{Inquiry, Matcher, Outcome};
use crate::dag::Value;
use crate::description::{Description, GENERIC};
use hashbrown::HashMap;
use std::cell::RefCell;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum RuleKind {
    Combine,
    Expansion,
    Pattern,
}

impl RuleKind {
    pub fn name(self) -> &'static str {
        ["combine", "expansion", "pattern"][self as usize]
    }
}

/// An entry of a matcher table. A record with fragments or commutative operations has several.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub kind: RuleKind,
    /// Its name, if it has one, and its `.td` line.
    pub origin: &'static str,
    /// Its source and its result.
    pub text: &'static str,
    address: usize,
}

/// One use of a rule.
#[derive(Clone, Copy, Debug)]
pub struct Applied {
    /// Its place in [`Description::rules`].
    pub number: usize,
    pub rule: Rule,
    /// The byte offset of the IR instruction that it was applied to.
    pub offset: u32,
}

impl<Action> Matcher<Action> {
    pub(super) fn rules(&self, kind: RuleKind) -> impl Iterator<Item = Rule> + use<Action> {
        self.outcomes.iter().zip(self.texts()).map(move |(outcome, text)| Rule {
            kind,
            origin: outcome.0,
            text,
            address: address_of(outcome),
        })
    }
}

fn address_of<Action>(outcome: &Outcome<Action>) -> usize {
    std::ptr::from_ref(outcome).addr()
}

impl Description {
    /// The target's own combines and expansions, and the generic ones.
    pub fn rewrites(&self) -> [(RuleKind, &Matcher<super::Build>); 4] {
        let (own, combine, expansion) = (&self.rules, RuleKind::Combine, RuleKind::Expansion);
        [
            (combine, &own.combines),
            (combine, &GENERIC.combines),
            (expansion, &own.expansions),
            (expansion, &GENERIC.expansions),
        ]
    }

    /// The entries of [`Self::rewrites`], and then those for selection.
    pub fn rules(&self) -> Vec<Rule> {
        let rewrites = self.rewrites().into_iter().flat_map(|(kind, table)| table.rules(kind));
        rewrites.chain(self.selection.rules(RuleKind::Pattern)).collect()
    }
}

/// Absent from a normal compilation, which then pays one test for each match.
pub struct Trace {
    rules: Vec<Rule>,
    /// By address.
    numbers: HashMap<usize, usize>,
    skipped: Vec<String>,
    /// The address of each entry, and the offset in the source.
    uses: RefCell<Vec<(usize, u32)>>,
    pub inquiry: Option<Inquiry>,
    /// By node: the last rule that built it, or chose it in another's place.
    pub(crate) makers: RefCell<HashMap<Value, Rule>>,
}

impl Trace {
    pub fn new(description: &Description, skipped: &[String]) -> Self {
        let rules = description.rules();
        let numbers = rules.iter().zip(0..).map(|(rule, number)| (rule.address, number)).collect();
        Self {
            rules,
            numbers,
            skipped: skipped.to_vec(),
            uses: RefCell::default(),
            inquiry: None,
            makers: RefCell::default(),
        }
    }

    /// Whether an entry that matches may be used. If so, the use is noted.
    #[cold]
    pub(super) fn accept<Action>(&self, outcome: &Outcome<Action>, offset: u32) -> bool {
        let is_on = !self.skipped.iter().any(|origin| origin == outcome.0);
        self.uses.borrow_mut().extend(is_on.then_some((address_of(outcome), offset)));
        is_on
    }

    /// An outcome's place in its table, and its rule.
    pub(crate) fn identify<Action>(&self, table: &Matcher<Action>, outcome: &Outcome<Action>) -> Option<(usize, Rule)> {
        Some((table.outcomes.element_offset(outcome)?, self.rules[*self.numbers.get(&address_of(outcome))?]))
    }

    /// Takes back the last use of a rule, as its result was no good.
    #[cold]
    pub(super) fn retract<Action>(&self, outcome: &Outcome<Action>) {
        let mut uses = self.uses.borrow_mut();
        if let Some(last) = uses.iter().rposition(|&(address, _)| address == address_of(outcome)) {
            uses.remove(last);
        }
    }

    /// The uses since the last call, in order.
    pub fn take(&self) -> Vec<Applied> {
        self.makers.take();
        let applied = |(address, offset)| {
            let number: usize = *self.numbers.get(&address)?;
            Some(Applied { number, rule: self.rules[number], offset })
        };
        self.uses.take().into_iter().filter_map(applied).collect()
    }
}
