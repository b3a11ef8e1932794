//! Lists the rules and patterns whose code no passing case executed.

use dagsel::report::RuleKind;
use dagsel_backend::description::Description;
use std::collections::{BTreeMap, BTreeSet};

/// A rule is one place in a description. It has a table entry for each type, fragment and order of operands.
pub fn report(description: &Description, used: &BTreeSet<usize>) -> String {
    let (rules, mut listing, mut totals) = (description.rules(), String::new(), String::new());
    for kind in [RuleKind::Combine, RuleKind::Expansion, RuleKind::Pattern] {
        let mut places = BTreeMap::<_, (usize, usize)>::new();
        for (number, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.kind == kind) {
            let place = rule.origin.rsplit(" at ").next().and_then(|place| place.split_once(':'));
            let place =
                place.map(|(file, rest)| (file, rest.split(' ').next().and_then(|line| line.parse::<u32>().ok())));
            let (fired, all) = places.entry((place, rule.origin)).or_default();
            (*fired, *all) = (*fired + usize::from(used.contains(&number)), *all + 1);
        }
        let (name, missed) = (kind.name(), places.iter().filter(|(_, counts)| counts.0 == 0));
        listing.extend(missed.clone().map(|((_, origin), _)| format!("never fired: {name} {origin}\n")));
        let (fired, all) = (places.len() - missed.count(), places.len());
        let (entries, all_entries) = places.values().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let share = 100.0 * fired as f64 / all.max(1) as f64;
        totals +=
            &format!("{name}s: {fired} of {all} ({share:.1}%); their table entries: {entries} of {all_entries}\n");
    }
    listing + &totals
}
