//! Our own programs as cases, and the search for one that uses a given rule.

use crate::lab::{Case, Lab, Sources, Way, verdict};
use crate::program::{Patterns, Program};
use dagsel_harness::Failure;
use std::time::Duration;

/// How long a witness may take.
const PATIENCE: Duration = Duration::from_secs(15);
const SEARCH_ROUNDS: u64 = 12;
const ATTEMPTS_IN_A_ROUND: u64 = 4;

impl Case for Program {
    const IS_PORTABLE: bool = true;

    fn sources(cases: &[&Self], lab: &Lab) -> Result<Sources, Failure> {
        Ok(Self::module(cases, lab.machine))
    }

    fn suits_llc(&self) -> bool {
        self.suits_llc()
    }

    fn self_checking(&self, _: &Lab) -> Result<Vec<String>, Failure> {
        Ok(vec![self.self_checking()])
    }

    fn expected(&self) -> &[u8] {
        self.memory()
    }

    fn weight(&self) -> (usize, usize) {
        self.weight()
    }

    fn bulk(&self) -> usize {
        self.bulk()
    }

    fn smaller(&self, first: usize) -> impl Iterator<Item = (usize, Self)> {
        self.smaller(first)
    }

    /// All inputs are constants, so the optimiser folds most of a program before llc sees it.
    fn witness(&self, lab: &Lab, way: &Way) -> Result<Option<&'static str>, Failure> {
        let (triple, layout) = (&lab.machine.recipe.triple, lab.machine.description.data_layout);
        let module = self.foldable();
        lab.workshop.write("witness.ll", format!("target datalayout = \"{layout}\"\n{module}"))?;
        let eagerly = "-inline-threshold=1000000 -unroll-threshold=1000000 -vectorize-slp=0 -vectorize-loops=0";
        let opt = |passes: &str| {
            let words =
                format!("-mtriple={triple} -passes={passes} -internalize-public-api-list=main,memory {eagerly}");
            verdict(lab.workshop.llvm("opt", &words).words("-S witness.ll").working_for(PATIENCE).run())
        };
        // Some operations are folded only on scalars.
        let scalarize = "function(scalarizer<load-store>)";
        for first in ["default<O3>", scalarize] {
            if let Ok(folded) = opt(&format!("internalize,{first},default<O3>"))?
                && lab.succeeds(&[folded], "", &way.by_llc(2))?
            {
                return Ok(Some("opt-22"));
            }
        }
        lab.workshop.write("scalars.ll", opt(scalarize)?.unwrap_or_default())?;
        let lli = lab.workshop.llvm("lli", "-force-interpreter -disable-symbolication scalars.ll");
        if verdict(lli.working_for(PATIENCE).run())?.is_ok() {
            return Ok(Some("the interpreter of lli-22"));
        }
        // Last, llc may contradict itself.
        for variant in lab.machine.recipe.variants.iter().map(String::as_str).chain([""]) {
            for level in [2, 0].into_iter().filter(|&level| (level, variant) != (way.level, way.variant)) {
                if lab.succeeds(std::slice::from_ref(&module), "", &Way { variant, ..way.by_llc(level) })? {
                    return Ok(Some("llc-22 with other options"));
                }
            }
        }
        Ok(None)
    }
}

/// For each number and seed, a program in which its rule is used, or else the last that was tried.
pub fn for_rules(
    lab: &Lab,
    patterns: &Patterns,
    wanted: &[(usize, u64)],
    ways: &[Way],
) -> Result<Vec<(usize, Program)>, Failure> {
    let rule_of = |index: usize| patterns.rule_of(index);
    let (mut best, mut open) = (vec![None; wanted.len()], Vec::from_iter(0..wanted.len()));
    for round in 0..SEARCH_ROUNDS {
        let attempts = |&at: &usize| {
            let seeds = (0..ATTEMPTS_IN_A_ROUND * 8).map(move |attempt| wanted[at].1 ^ (round << 8 | attempt));
            let programs = seeds.filter_map(move |seed| patterns.attempt(rule_of(wanted[at].0), seed));
            programs.take(ATTEMPTS_IN_A_ROUND as usize).map(move |program| (at, program))
        };
        let attempts: Vec<_> = open.iter().flat_map(attempts).collect();
        attempts.iter().for_each(|(at, program)| best[*at] = Some(program.clone()));
        let sources = Program::module(&Vec::from_iter(attempts.iter().map(|attempt| &attempt.1)), lab.machine);
        // Few entries need `-O0`, so only the first round tries it.
        for way in ways.iter().filter(|way| !attempts.is_empty() && (round == 0 || way.level > 0)) {
            let Ok(fired) = verdict(lab.compile(&sources.modules[0], 0, &Way { is_assembly: false, ..way.clone() }))?
            else {
                // One of these is a failure, which the comparison will find.
                return Ok(attempts.into_iter().map(|(at, program)| (wanted[at].0, program)).collect());
            };
            for (case, number) in sources.executed(&fired) {
                let (at, program) = &attempts[case];
                if number == rule_of(wanted[*at].0) && open.contains(at) {
                    open.retain(|other| other != at);
                    best[*at] = Some(program.clone());
                }
            }
        }
    }
    Ok(wanted.iter().zip(best).filter_map(|(wanted, program)| Some((wanted.0, program?))).collect())
}
