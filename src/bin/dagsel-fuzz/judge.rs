//! Compares what the compilers make of cases, and looks into each difference.

use crate::lab::{Case, Compiler, Lab, Outcome, Trial, Way, verdict};
use dagsel_harness::Failure;

/// How many edits are tried in one executable, and how many executables a reduction may take.
const EDITS_AT_ONCE: usize = 32;
const MOST_TRIES: usize = 600;

#[derive(Clone, Copy, PartialEq)]
pub enum Party {
    Dagsel,
    /// Something independent agrees with dagsel.
    Llc,
    /// Nothing confirms that llc is the one at fault, so this counts against us.
    Unconfirmed,
    /// The two compilers agree, but not with the evaluator.
    Evaluator,
}

pub struct Finding {
    pub index: usize,
    pub party: Party,
    pub summary: String,
    pub remarks: Vec<String>,
    pub way: Way,
    pub modules: Vec<String>,
}

#[derive(Default)]
pub struct Report {
    pub checked: usize,
    pub functions: usize,
    pub instructions: usize,
    pub failed: usize,
    /// Cases with which llc can't cope. Only their known result is compared.
    pub beyond_llc: usize,
    /// Csmith programs that don't end in time.
    pub skipped: usize,
    /// Builds by dagsel that don't fit in a small machine.
    pub too_large: usize,
    pub findings: Vec<Finding>,
    /// The rules whose code was executed in a case that passed.
    pub rules: Vec<usize>,
}

impl Report {
    /// Each case has one function that only calls the others, and is not counted.
    pub fn of(checked: usize, modules: &[String]) -> Self {
        let defined = modules.iter().flat_map(|module| module.lines()).filter(|line| line.starts_with("define "));
        Self { checked, functions: defined.count() - checked, instructions: instructions(modules), ..Self::default() }
    }
}

impl Party {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Dagsel | Self::Unconfirmed)
    }
}

/// Of the cases that fail, only the smallest is reduced.
pub fn compare<C: Case>(lab: &Lab, numbered: &[(usize, C)], ways: &[Way], with_llc: bool) -> Result<Report, Failure> {
    let cases: Vec<_> = numbered.iter().map(|(_, case)| case).collect();
    let mut report = Report::of(cases.len(), &C::sources(&cases, lab)?.modules);
    let by_llc = ways[0].by_llc(if lab.machine.has("llc-O0") { 0 } else { 2 });
    let theirs = if with_llc { reference(lab, &cases, &by_llc)? } else { Vec::new() };
    let (mut failures, mut outvoted) = (Vec::new(), Vec::new());
    for way in ways {
        for (at, trial) in lab.try_all(&cases, way)?.into_iter().enumerate() {
            let is_theirs = matches!(theirs.get(at), Some(same @ Outcome::Gave(_)) if *same == trial.outcome);
            match (cases[at].is_right(&trial.outcome), is_theirs) {
                _ if trial.outcome.is_too_large() => report.too_large += 1,
                // Where llc fails on its own, it is no partner.
                _ if way.compilers.contains(&Compiler::Llc) && !cases[at].is_right(&theirs[at]) => {}
                (true, _) => report.rules.extend(trial.rules),
                (false, true) => outvoted.push((at, way, trial.outcome)),
                (false, false) => failures.push((at, way, trial.outcome)),
            }
        }
    }
    report.rules.sort_unstable();
    report.rules.dedup();
    let has_failed = |at: usize| failures.iter().any(|failure| failure.0 == at);
    report.failed = (0..cases.len()).filter(|&at| has_failed(at)).count();
    report.beyond_llc = theirs.iter().filter(|outcome| outcome.is_refusal()).count();
    let is_disputed = |&at: &usize| {
        let is_wrong = !theirs[at].is_refusal() && !cases[at].is_right(&theirs[at]);
        is_wrong && !has_failed(at) && outvoted.iter().all(|it| it.0 != at)
    };
    let disputed: Vec<_> = (0..theirs.len()).filter(is_disputed).collect();
    let witnesses = on_host(lab, &Vec::from_iter(disputed.iter().map(|&at| cases[at])), &by_llc)?;
    for (at, witness) in disputed.into_iter().zip(witnesses) {
        let finding = arbitrate(lab, &numbered[at], &by_llc, &theirs[at], witness)?;
        report.failed += usize::from(finding.party.is_failure());
        report.findings.push(finding);
    }
    for (party, mut list) in [(Party::Dagsel, failures), (Party::Evaluator, outvoted)] {
        list.sort_by_cached_key(|it| cases[it.0].weight());
        // A case that fails only beside others is the victim of one of them.
        let fails_alone = |it: &&(usize, &Way, _)| lab.try_one(cases[it.0], it.1).is_ok_and(|alone| alone == it.2);
        if let Some((at, way, outcome)) = list.iter().take(8).find(fails_alone).or(list.first()) {
            report.findings.push(Finding { party, ..investigate(lab, &numbered[*at], way, outcome)? });
        }
    }
    Ok(report)
}

/// What llc makes of each case.
fn reference<C: Case>(lab: &Lab, cases: &[&C], way: &Way) -> Result<Vec<Outcome>, Failure> {
    let suited: Vec<_> = (0..cases.len()).filter(|&at| cases[at].suits_llc()).collect();
    let mut outcomes = vec![Outcome::Refused(String::new()); cases.len()];
    for (&at, trial) in suited.iter().zip(lab.try_all(&Vec::from_iter(suited.iter().map(|&at| cases[at])), way)?) {
        outcomes[at] = trial.outcome;
    }
    Ok(outcomes)
}

/// The cheapest witness: one native executable for all the cases, from another of LLVM's code generators.
fn on_host<C: Case>(lab: &Lab, cases: &[&C], way: &Way) -> Result<Vec<Option<&'static str>>, Failure> {
    let Some(host) = lab.machine.host().filter(|_| C::IS_PORTABLE && !cases.is_empty()) else {
        return Ok(vec![None; cases.len()]);
    };
    let trials = Lab::new(&host)?.try_all(cases, &Way { model: "static", variant: "", ..way.by_llc(2) })?;
    let confirms = |(case, trial): (&&C, Trial)| case.is_right(&trial.outcome).then_some("a native build at -O2");
    Ok(cases.iter().zip(trials).map(confirms).collect())
}

/// For a case that dagsel gets as expected, and llc does not.
fn arbitrate<C: Case>(
    lab: &Lab,
    (index, case): &(usize, C),
    way: &Way,
    outcome: &Outcome,
    mut witness: Option<&'static str>,
) -> Result<Finding, Failure> {
    let mut case = case.clone();
    if witness.is_none() {
        witness = case.witness(lab, way)?;
    }
    if witness.is_none() {
        case = reduce(lab, case, way, outcome)?;
        witness = on_host(lab, &[&case], way)?[0].map_or_else(|| case.witness(lab, way), |it| Ok(Some(it)))?;
    }
    let (party, summary) = match witness {
        Some(witness) => (Party::Llc, format!("llc is at fault, as {witness} confirms: {outcome}")),
        None => (Party::Unconfirmed, "llc differs, and nothing confirms that it is at fault".into()),
    };
    let modules = case.self_checking(lab)?;
    Ok(Finding { index: *index, party, summary, remarks: Vec::new(), way: way.clone(), modules })
}

fn investigate<C: Case>(
    lab: &Lab,
    (index, case): &(usize, C),
    way: &Way,
    outcome: &Outcome,
) -> Result<Finding, Failure> {
    let reduced = reduce(lab, case.clone(), way, outcome)?;
    let outcome = Some(lab.try_one(&reduced, way)?).filter(|it| !reduced.is_right(it)).unwrap_or(outcome.clone());
    let (whole, modules) = (C::sources(&[case], lab)?.modules, C::sources(&[&reduced], lab)?.modules);
    let mut remarks = vec![format!("reduced from {} to {} instructions", instructions(&whole), instructions(&modules))];
    if !outcome.is_refusal() {
        let is_right = |way: &Way| {
            Ok(Some(lab.try_one(&reduced, way)?).filter(|it| !it.is_refusal()).map(|it| reduced.is_right(&it)))
        };
        remarks.extend(blame(lab, &modules, way, is_right)?);
    }
    let (summary, modules) = (outcome.to_string(), reduced.self_checking(lab)?);
    Ok(Finding { index: *index, party: Party::Dagsel, summary, remarks, way: way.clone(), modules })
}

fn instructions(modules: &[String]) -> usize {
    modules.iter().flat_map(|module| module.lines()).filter(|line| line.starts_with("  ")).count()
}

/// Goes through the edits again and again. After one that helps, it goes on from about there.
fn reduce<C: Case>(lab: &Lab, mut case: C, way: &Way, outcome: &Outcome) -> Result<C, Failure> {
    let fails = |case: &C, now: &Outcome| {
        !case.is_right(now) && now.is_refusal() == outcome.is_refusal() && !now.is_too_large()
    };
    // Each that is refused is built alone, so few are worth trying together.
    let at_once = if outcome.is_refusal() { 4 } else { EDITS_AT_ONCE };
    let (mut next, mut has_gained) = (0, false);
    for _ in 0..MOST_TRIES {
        let mut some: Vec<_> = case.smaller(next).take(at_once).collect();
        let Some(&(last, _)) = some.last() else {
            if !has_gained {
                break;
            }
            (next, has_gained) = (0, false);
            continue;
        };
        some.sort_by_cached_key(|(_, smaller)| smaller.weight());
        let trials = lab.try_all(&Vec::from_iter(some.iter().map(|(_, smaller)| smaller)), way)?;
        let has_crash = trials.iter().any(|trial| matches!(trial.outcome, Outcome::Crashed(_)));
        let first = std::mem::replace(&mut next, last + 1);
        for ((_, smaller), _) in some.into_iter().zip(trials).filter(|(it, trial)| fails(&it.1, &trial.outcome)) {
            if !has_crash || fails(&smaller, &lab.try_one(&smaller, way)?) {
                (case, next, has_gained) = (smaller, first, true);
                break;
            }
        }
    }
    Ok(case)
}

/// Finds the rule without which a program is right. `is_right` gives `None` if it can't then be compiled.
///
/// A combine may only expose a fault further on. So patterns and expansions are switched off first, one at a time, and
/// then the combines are bisected, from the last that was used.
pub fn blame(
    lab: &Lab,
    modules: &[String],
    way: &Way,
    is_right: impl Fn(&Way) -> Result<Option<bool>, Failure>,
) -> Result<Vec<String>, Failure> {
    let (mut combines, mut others) = (Vec::new(), Vec::new());
    for (part, module) in modules.iter().enumerate() {
        for fired in verdict(lab.compile(module, part, way))?.unwrap_or_default().into_iter().rev() {
            let list = if fired.is_combine { &mut combines } else { &mut others };
            if !list.contains(&fired.origin) {
                list.push(fired.origin);
            }
        }
    }
    let without = |origins: &[String]| is_right(&Way { skipped: origins.to_vec(), ..way.clone() });
    let (mut remarks, mut needed) = (Vec::new(), Vec::new());
    for origin in others.iter().take(60) {
        match without(std::slice::from_ref(origin))? {
            Some(true) => remarks.push(format!("right without {origin}")),
            Some(false) => {}
            None => needed.push(origin.as_str()),
        }
    }
    if !combines.is_empty() && without(&combines)? == Some(true) {
        let (mut too_few, mut enough) = (0, combines.len());
        while too_few + 1 < enough {
            let middle = too_few.midpoint(enough);
            *(if without(&combines[..middle])? == Some(true) { &mut enough } else { &mut too_few }) = middle;
        }
        remarks.push(format!("right without the combine {}", combines[too_few]));
    }
    if remarks.len() > 5 {
        return Ok(vec![format!(
            "right without any of {} rules, so the fault is likely after selection",
            remarks.len()
        )]);
    } else if remarks.is_empty() {
        remarks.push(format!("no rule that can be switched off is at fault; these can't be: {}", needed.join(", ")));
    }
    Ok(remarks)
}
