//! Says why a pattern or rule did or did not match, by running its own tests on each node that it starts with.

use super::{Matcher, Rule, RuleKind, Slots, Test, at, number};
use crate::dag::{Dag, Value};
use crate::description::Description;
use crate::select::Emit;
use crate::target::Opcode;
use crate::{Error, Result};
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Of the records that fail at a node, only those that came nearest are shown.
const MOST_FAILURES: usize = 3;

/// What came of one pattern or rule at one node.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The byte offset of the node's IR instruction.
    pub offset: u32,
    pub node: String,
    pub rule: Rule,
    pub verdict: String,
    /// The pattern or rule that was used instead.
    pub rival: Option<Rule>,
}

struct Candidate {
    table: usize,
    rule: Rule,
    /// Its place in its table. Earlier entries win.
    rank: usize,
    tests: Vec<Test>,
}

/// The entries that a user has asked about.
pub struct Inquiry {
    candidates: Vec<Candidate>,
    findings: RefCell<Vec<Finding>>,
    /// For a node: the pattern of the nearest user that was selected.
    users: RefCell<HashMap<Value, Rule>>,
}

/// Findings that wait for the winner, each with its rank if all its tests passed.
pub struct Examined(Vec<(Finding, Option<usize>)>);

fn opcodes(program: &[Emit]) -> impl Iterator<Item = Opcode> {
    program.iter().filter_map(|step| match *step {
        Emit::Inst(opcode, _) | Emit::Root(opcode, _) | Emit::ForFlags(opcode) => Some(opcode),
        _ => None,
    })
}

impl Inquiry {
    /// `query` is the name of a pattern, a rule or an instruction, or the file and line at which one starts.
    pub fn new(description: &Description, query: &str) -> Result<Self> {
        let wanted = query.rsplit('/').next().unwrap_or(query);
        let is_named = |rule: &Rule| rule.origin.split(' ').step_by(2).any(|word| word == wanted);
        let mut candidates = Vec::new();
        for (kind, table) in description.rewrites() {
            candidates.extend(table.candidates(kind, |_, rule| is_named(rule)));
        }
        let (table, name_of) = (&description.selection, |opcode| description.target.instruction(opcode).name);
        let makes = |rank: usize| opcodes(table.outcomes[rank].1).any(|opcode| name_of(opcode) == wanted);
        candidates.extend(table.candidates(RuleKind::Pattern, |rank, rule| is_named(rule) || makes(rank)));
        if !candidates.is_empty() {
            return Ok(Self { candidates, findings: RefCell::default(), users: RefCell::default() });
        }
        let (rules, shown) = (description.rules(), query.escape_debug());
        if description.target.instructions.iter().any(|instruction| instruction.name == wanted) {
            return Err(Error::new(format!(
                "no pattern makes `{shown}`; `--annotate` shows what leads to it, if anything"
            )));
        }
        let made = table.outcomes.iter().flat_map(|outcome| opcodes(outcome.1)).map(name_of);
        let names = rules.iter().flat_map(|rule| rule.origin.split(' ').step_by(2)).chain(made);
        let nearest = names.min_by_key(|name| strsim::osa_distance(name, &wanted[..wanted.floor_char_boundary(100)]));
        let hint = nearest.map_or(String::new(), |name| format!("; the nearest is `{name}`"));
        Err(Error::new(format!("no pattern, rule or instruction is named or starts at `{shown}`{hint}")))
    }

    /// Call it before the table is used on `root`. `obstacle` says why a node can't be folded, if it can't.
    pub(crate) fn examine<Action>(
        &self,
        table: &Matcher<Action>,
        dag: &Dag,
        root: Value,
        obstacle: impl Fn(Value) -> Option<&'static str>,
    ) -> Examined {
        let starts_here = |it: &&Candidate| {
            it.table == table.steps.as_ptr().addr()
                && matches!(it.tests[..], [Test::Open(_, op, _), ..] if op == dag.op(root))
        };
        let mut tried = Vec::new();
        for candidate in self.candidates.iter().filter(starts_here) {
            let mut slots = [root; 32];
            let fails = |&test: &Test| !table.passes(test, dag, &mut slots, &mut |value| obstacle(value).is_none());
            let failure = candidate.tests.iter().position(fails);
            let verdict =
                failure.map(|at| table.why_not(candidate.tests[at], dag, &slots, &obstacle)).unwrap_or_default();
            let finding =
                Finding { offset: dag.source, node: dag.text_of(root), rule: candidate.rule, verdict, rival: None };
            tried.push((failure.unwrap_or(usize::MAX), finding, failure.is_none().then_some(candidate.rank)));
        }
        tried.sort_by_key(|&(progress, ..)| Reverse(progress));
        let mut kept: Vec<(Finding, Option<usize>)> = Vec::new();
        for (_, finding, rank) in tried {
            let has_room = rank.is_some() || kept.len() < MOST_FAILURES && kept.iter().all(|(_, rank)| rank.is_none());
            if has_room && kept.iter().all(|(other, _)| other.rule.origin != finding.rule.origin) {
                kept.push((finding, rank));
            }
        }
        Examined(kept)
    }

    /// `winner` comes with its rank.
    pub(crate) fn conclude(&self, examined: Examined, winner: Option<(usize, Rule)>) {
        for (mut finding, rank) in examined.0 {
            let is_own = winner.is_some_and(|(_, rule)| rule.origin == finding.rule.origin);
            finding.rival = winner.map(|(_, rule)| rule).filter(|_| !is_own);
            finding.verdict = match (rank, winner) {
                _ if is_own => "matched".into(),
                (Some(rank), Some((first, _))) if first < rank => {
                    "fits, but is beaten by one of higher priority".into()
                }
                (Some(_), _) => "fits, but its Rust declined, or its result is not legal".into(),
                (None, _) => finding.verdict,
            };
            self.findings.borrow_mut().push(finding);
        }
    }

    /// Notes the pattern for `root`, which may have covered some of what lies below.
    pub(crate) fn note_pattern(&self, dag: &Dag, root: Value, rule: Rule) {
        let mut level = vec![root];
        for _ in 0..4 {
            level = level.iter().flat_map(|&value| dag[value].operands()).copied().collect();
            self.users.borrow_mut().extend(level.iter().map(|&value| (value, rule)));
        }
    }

    /// For a node that selection passes over.
    pub(crate) fn note_covered(&self, dag: &Dag, value: Value) {
        let Some(&rule) = self.users.borrow().get(&value) else { return };
        for (finding, _) in self.examine(&dag.description.selection, dag, value, |_| None).0.into_iter().take(1) {
            let verdict = "was not tried, as the pattern for a user covers this node too".into();
            self.findings.borrow_mut().push(Finding {
                offset: dag[value].source,
                verdict,
                rival: Some(rule),
                ..finding
            });
        }
    }

    /// The findings since the last call, in the order of the source.
    pub fn take(&self) -> Vec<Finding> {
        self.users.take();
        let mut findings = self.findings.take();
        findings.sort_by_key(|finding| finding.offset);
        findings
    }
}

impl<Action> Matcher<Action> {
    fn candidates(&self, kind: RuleKind, is_wanted: impl Fn(usize, &Rule) -> bool) -> impl Iterator<Item = Candidate> {
        let (table, all) = (self.steps.as_ptr().addr(), self.rules(kind).zip(self.paths()).enumerate());
        all.filter_map(move |(rank, (rule, tests))| {
            is_wanted(rank, &rule).then_some(Candidate { table, rule, rank, tests })
        })
    }

    fn why_not(
        &self,
        test: Test,
        dag: &Dag,
        slots: &Slots,
        obstacle: impl Fn(Value) -> Option<&'static str>,
    ) -> String {
        let (node, ty) = (|slot| dag.text_of(at(slots, slot)), |slot| dag.ty(at(slots, slot)));
        match test {
            Test::Open(slot, op, _) => {
                format!("shape: it needs `{}` where there is `{}`", dag.info(op).name, node(slot))
            }
            Test::Type(slot, wanted) => format!("type: `{}` is {}, not {wanted}", node(slot), ty(slot)),
            Test::TypeIn(slot, set) => {
                let wanted: Vec<_> = self.type_sets[usize::from(set)].types().map(|ty| ty.to_string()).collect();
                format!("type: `{}` is {}, not {}", node(slot), ty(slot), wanted.join(" or "))
            }
            Test::Inner(slot, wanted) => format!("type: the inner type of `{}` is not {wanted}", node(slot)),
            Test::Equals(slot, wanted) => {
                format!("constant: it needs {}, not {}", self.numbers[usize::from(wanted)], node(slot))
            }
            Test::InRange(slot, range) => {
                let (found, sign) =
                    (number(dag, at(slots, slot), range.signed), if range.signed { "signed" } else { "unsigned" });
                let scale = if range.shift == 0 { String::new() } else { format!(", times {}", 1u64 << range.shift) };
                format!("constant: {found} does not fit in {} {sign} bits{scale}", range.bits)
            }
            Test::Same(a, b) => format!("shape: `{}` and `{}` are not one value", node(a), node(b)),
            Test::HasFlags(slot, flags) => format!("flag: `{}` lacks `{flags}`", node(slot)),
            Test::OneUse(slot) => format!("second use: something else needs `{}`", node(slot)),
            Test::Foldable(slot) => format!("{} `{}`", obstacle(at(slots, slot)).unwrap_or_default(), node(slot)),
            Test::Complex(slot, _) => format!("predicate: its `ComplexPattern` does not take `{}`", node(slot)),
            Test::HasFeatures(index) => {
                let (test, now) = (self.features[usize::from(index)], dag.function.features.0);
                let wrong = dag.description.target.features.iter().zip(0..).filter_map(|(feature, bit)| {
                    let unnamed = ["position independence", "optimising for size"].get(bit).unwrap_or(&"an ABI");
                    let name = if feature.name.is_empty() { (*unnamed).into() } else { format!("`{}`", feature.name) };
                    let is_on = now >> bit & 1 != 0;
                    ((if is_on { test.without } else { test.with }) >> bit & 1 != 0)
                        .then(|| format!("{name} is {}", if is_on { "on" } else { "off" }))
                });
                format!("feature: {}", wrong.collect::<Vec<_>>().join(", and "))
            }
            _ => "predicate: its Rust is false".into(),
        }
    }
}
