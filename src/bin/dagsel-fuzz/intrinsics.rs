//! Calls of a target's own intrinsics, for the patterns that only they reach. llc's result is the expected one.

use crate::judge::{self, Report};
use crate::lab::{Case, Lab, MEMORY_BYTES, Outcome, Sources, Way};
use crate::program::{Patterns, llvm_type};
use dagsel_backend::target::Intrinsic;
use dagsel_harness::Failure;
use fastrand::Rng;

const ROUNDS: usize = 12;
/// The operands lie before this place in the memory, and each result has this much room after it.
const INPUT_BYTES: usize = 256;
const RESULT_BYTES: usize = 64;

#[derive(Clone)]
pub struct Calls {
    intrinsic: &'static Intrinsic,
    /// One bit for each operand that is a constant.
    constants: u8,
    seed: u64,
    theirs: Option<Outcome>,
}

impl Calls {
    fn body(&self) -> Option<Vec<String>> {
        let (Intrinsic { name, results, operands, .. }, mut rng) = (self.intrinsic, Rng::with_seed(self.seed));
        let results = results.iter().map(|&ty| llvm_type(ty)).collect::<Option<Vec<_>>>()?;
        let result = if results.len() == 1 { results.concat() } else { format!("{{ {} }}", results.join(", ")) };
        let (mut lines, at) = (Vec::new(), |offset| format!("ptr getelementptr (i8, ptr @memory, i32 {offset})"));
        for round in 0..ROUNDS {
            let mut arguments = Vec::new();
            for (position, &operand) in operands.iter().enumerate() {
                let (ty, bits, value) =
                    (llvm_type(operand)?, llvm_type(operand.as_integer())?, format!("%v{round}.{position}"));
                if self.constants >> position & 1 != 0 {
                    arguments.push(format!("{ty} {}", rng.u32(1..8)));
                    continue;
                }
                // Floats are whole numbers, since it is not certain which of two NaNs an operation gives.
                lines.push(format!("{value}.bits = load {bits}, {}, align 1", at(rng.usize(..INPUT_BYTES - 32))));
                lines.push(format!(
                    "{value} = {} {bits} {value}.bits to {ty}",
                    if ty == bits { "bitcast" } else { "sitofp" }
                ));
                arguments.push(format!("{ty} {value}"));
            }
            lines.push(format!("%r{round} = call {result} @llvm.{name}({})", arguments.join(", ")));
            lines.push(format!("store {result} %r{round}, {}, align 1", at(INPUT_BYTES + round * RESULT_BYTES)));
        }
        Some(lines)
    }
}

impl Case for Calls {
    fn sources(cases: &[&Self], lab: &Lab) -> Result<Sources, Failure> {
        let (mut text, mut lines) = (String::new(), Vec::new());
        for (number, case) in cases.iter().enumerate() {
            let features = lab.machine.description.target.features.iter().enumerate();
            let needed =
                features.filter(|(bit, it)| case.intrinsic.features.with >> bit & 1 != 0 && !it.name.is_empty());
            let needed: Vec<_> = needed.map(|(_, feature)| format!("+{}", feature.name)).collect();
            let body: String = case.body().unwrap_or_default().iter().map(|line| format!("  {line}\n")).collect();
            let head = format!("define void @case{number}() \"target-features\"=\"{}\"", needed.join(","));
            let function = format!("{head} {{\n{body}  ret void\n}}\n");
            lines.extend(function.lines().map(|_| (number, true)));
            text += &function;
        }
        text += &format!("@memory = dso_local global [{MEMORY_BYTES} x i8] zeroinitializer, align 16\n");
        Ok(Sources { modules: vec![text], lines })
    }

    /// It has no `main`, as only llc knows the result.
    fn self_checking(&self, lab: &Lab) -> Result<Vec<String>, Failure> {
        Self::sources(&[self], lab).map(|sources| sources.modules)
    }

    /// Only the length counts.
    fn expected(&self) -> &[u8] {
        &[0; INPUT_BYTES + ROUNDS * RESULT_BYTES]
    }

    fn is_right(&self, outcome: &Outcome) -> bool {
        self.theirs.as_ref() == Some(outcome)
    }

    fn weight(&self) -> (usize, usize) {
        (ROUNDS * 6, 0)
    }

    fn smaller(&self, _: usize) -> impl Iterator<Item = (usize, Self)> {
        std::iter::empty()
    }

    fn witness(&self, _: &Lab, _: &Way) -> Result<Option<&'static str>, Failure> {
        Ok(None)
    }
}

/// Checks each numbered entry by the intrinsics that may lead to it.
pub fn check(lab: &Lab, patterns: &Patterns, wanted: &[(usize, u64)], ways: &[Way]) -> Result<Report, Failure> {
    let of_entry = |&(index, seed): &(usize, u64)| {
        let calls = move |(intrinsic, constants)| (index, Calls { intrinsic, constants, seed, theirs: None });
        patterns.intrinsics(patterns.rule_of(index)).into_iter().map(calls)
    };
    let mut cases: Vec<_> = wanted.iter().flat_map(of_entry).filter(|(_, calls)| calls.body().is_some()).collect();
    let theirs = lab.try_all(&Vec::from_iter(cases.iter().map(|case| &case.1)), &ways[0].by_llc(2))?;
    for ((_, calls), trial) in cases.iter_mut().zip(theirs) {
        calls.theirs = Some(trial.outcome).filter(|outcome| matches!(outcome, Outcome::Gave(_)));
    }
    let skipped = cases.extract_if(.., |(_, calls)| calls.theirs.is_none()).count();
    let report = judge::compare(lab, &cases, &ways[..2], false)?;
    Ok(Report { skipped, functions: cases.len(), ..report })
}
