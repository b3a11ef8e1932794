//! Patterns and rules that can never be taken.

use super::with_other;
use crate::errors::{Errors, error};
use crate::machine::Machine;
use crate::table::{Entry, Test};
use std::collections::{BTreeMap, HashMap};

/// An entry's tests with each slot renamed after its place in the tree, so that two entries can be compared.
struct Shape<'e, 'a> {
    entry: &'e Entry<'a>,
    tests: Vec<Test>,
    places: [u8; 32],
    /// The features that hold whenever it matches.
    implied: u64,
}

/// Numbers the places in the trees of one operation, by parent and position.
type Places = HashMap<(u8, u8), u8>;

impl<'e, 'a> Shape<'e, 'a> {
    /// `None` if the operation's patterns have too many places between them.
    fn new(machine: &Machine<'a>, entry: &'e Entry<'a>, known: &mut Places) -> Option<Self> {
        let (mut places, mut tests) = ([0; 32], Vec::new());
        for mut test in entry.tests.iter().cloned() {
            let rename = |slot: &mut u8| *slot = places[usize::from(*slot)];
            match &mut test {
                Test::Open { slot, first, .. } => {
                    rename(slot);
                    for position in 0..3 {
                        let next = u8::try_from(known.len() + 1).ok()?;
                        places[usize::from(*first + position)] = *known.entry((*slot, position)).or_insert(next);
                    }
                    *first = 0;
                }
                Test::Same(a, b) => [a, b].into_iter().for_each(rename),
                Test::Type(slot, _)
                | Test::Inner(slot, _)
                | Test::Equals(slot, _)
                | Test::InRange(slot, _)
                | Test::HasFlag(slot, _)
                | Test::OneUse(slot)
                | Test::Foldable(slot)
                | Test::Complex(slot, _) => rename(slot),
                Test::Features(_) | Test::Guard(_) => {}
            }
            tests.push(test);
        }
        let with = entry.summary.written.features.with;
        let features = machine.features.numbers.iter().zip(0..).filter(|(_, bit)| with >> bit & 1 != 0);
        let implied = machine.features.closure(features.map(|(feature, _)| feature).collect()).ok()?;
        Some(Self { entry, tests, places, implied })
    }

    /// Whether all that this matches passes `test`.
    fn implies(&self, test: &Test) -> bool {
        match *test {
            Test::Guard(_) => false,
            Test::Features(test) => {
                test.with & !self.implied == 0 && test.without & !self.entry.summary.written.features.without == 0
            }
            Test::Type(place, wanted) => {
                let mut types = self.entry.summary.types.iter();
                types.any(|&(slot, types)| self.places[usize::from(slot)] == place && types.and(wanted) == types)
            }
            Test::InRange(place, wanted) => self.tests.iter().any(|own| match *own {
                Test::Equals(at, value) => at == place && wanted.expect(value, Default::default()).is_ok(),
                Test::InRange(at, range) => {
                    let ((least, most), (first, last)) = (range.bounds(), wanted.bounds());
                    at == place && first <= least && most <= last && range.shift >= wanted.shift
                }
                _ => false,
            }),
            _ => self.tests.contains(test),
        }
    }

    fn beats(&self, later: &Self) -> bool {
        self.entry.tests == later.entry.tests || self.tests.iter().all(|test| later.implies(test))
    }
}

/// Reports each pattern all of whose variants lose to others. `entries` are ranked.
pub fn beaten_patterns<'a>(machine: &Machine<'a>, entries: &[Entry<'a>], errors: &mut Errors) {
    let mut operations: HashMap<usize, (Places, Vec<Shape<'_, 'a>>)> = HashMap::new();
    let winners = entries.iter().map(|entry| {
        let (places, earlier) = operations.entry(entry.summary.node).or_default();
        let shape = Shape::new(machine, entry, places)?;
        let winner = earlier.iter().find(|other| other.beats(&shape)).map(|other| (other.entry, shape.beats(other)));
        earlier.push(shape);
        winner
    });
    let winners = winners.collect();
    report(entries, winners, "pattern", errors);
}

/// A rule can decline, so one that matches the same nodes as an earlier one is dead only if it builds the same.
pub fn repeated_rules(entries: &[Entry<'_>], errors: &mut Errors) {
    let program = |entry: &Entry<'_>| entry.program.iter().map(ToString::to_string).collect::<Vec<_>>();
    let winners = entries.iter().enumerate().map(|(index, entry)| {
        let is_same = |other: &&Entry<'_>| other.tests == entry.tests && program(other) == program(entry);
        entries[..index].iter().find(is_same).map(|other| (other, true))
    });
    report(entries, winners.collect(), "rule", errors);
}

/// `winners` has, for each entry, one that beats it and whether the two match the same.
fn report<'a>(entries: &[Entry<'a>], winners: Vec<Option<(&Entry<'a>, bool)>>, what: &str, errors: &mut Errors) {
    let mut written = BTreeMap::new();
    for (entry, winner) in entries.iter().zip(winners) {
        let key = (entry.summary.written.record, entry.summary.written.source.span);
        let (_, first) = written.entry(key).or_insert((entry, winner));
        *first = first.filter(|_| winner.is_some());
    }
    for ((record, span), (entry, winner)) in written {
        let Some((winner, is_same)) = winner else { continue };
        let (other, gap) = (winner.summary.written, winner.priority - entry.priority + 1);
        let diagnostic = if is_same {
            let diagnostic = error(format!("this {what} repeats another"), span, "never taken");
            let diagnostic = diagnostic.help("remove one, or tell them apart by a type, a predicate or a guard");
            with_other(diagnostic, other.record, other.source.span, &format!("{} matches the same", winner.origin))
        } else {
            let diagnostic = error(format!("another {what} always beats this one"), span, "never taken");
            let diagnostic = diagnostic.help(format!("remove it, or raise its `AddedComplexity` by {gap}"));
            with_other(diagnostic, other.record, other.source.span, &format!("{} is tried first", winner.origin))
        };
        errors.report(record, diagnostic);
    }
}
