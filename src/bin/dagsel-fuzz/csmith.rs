//! Csmith's programs, by way of clang. Each prints a checksum.

use crate::judge::{Finding, Party, Report, blame};
use crate::lab::{Lab, Outcome, Way, checksum, verdict};
use dagsel_harness::{Failure, Tool};
use std::time::Duration;

const INCLUDE: &str = "-I/usr/include/csmith";

fn outcome(lab: &Lab, modules: &[String], c: &str, way: &Way) -> Result<Outcome, Failure> {
    Ok(match verdict(lab.build(modules, c, way))? {
        Err(why) => Outcome::Refused(why),
        Ok(_) => verdict(lab.run(if lab.machine.recipe.is_native() { 5 } else { 20 }))?
            .map_or_else(Outcome::Crashed, |text| Outcome::Gave(checksum(text.as_bytes()))),
    })
}

/// `judge` is the command line that, given a way's number and a file, asks [`still_fails`].
pub fn check(
    lab: &Lab,
    (index, seed): (usize, u64),
    ways: &[Way],
    judge: &[String],
    limit: Duration,
) -> Result<Report, Failure> {
    let bytes = lab.machine.pointer_bits / 8;
    lab.workshop.write("platform.info", format!("integer size = {}\npointer size = {bytes}\n", bytes.min(4)))?;
    let words = format!("--seed {} --no-argc --no-packed-struct", seed >> 32);
    let c = Tool::new("csmith", "csmith and libcsmith-dev").words(&words).inside(lab.workshop.folder()).run()?;
    let modules = [lab.translate(&c, &format!("{INCLUDE} -fPIC -O{}", ["0", "1", "2", "2", "3", "s"][index % 6]))?];
    let theirs = outcome(lab, &modules, "", &ways[0].by_llc(2))?;
    if !matches!(theirs, Outcome::Gave(_)) {
        return Ok(Report { skipped: 1, ..Report::default() });
    }
    let mut report = Report::of(1, &modules);
    for (number, way) in ways.iter().enumerate() {
        let ours = outcome(lab, &modules, "", way)?;
        if ours == theirs || ours.is_too_large() {
            report.too_large += usize::from(ours.is_too_large());
            continue;
        }
        lab.workshop.write("csmith.c", &c)?;
        let mut finding = Finding {
            index,
            party: Party::Llc,
            summary: ours.to_string(),
            remarks: Vec::new(),
            way: way.clone(),
            modules: modules.to_vec(),
        };
        if matches!(ours, Outcome::Gave(_)) && outcome(lab, &[], &format!("{INCLUDE} -w csmith.c"), way)? == ours {
            finding.summary = "llc is at fault, as the target's C compiler confirms".into();
            report.findings.push(Finding { way: way.by_llc(2), ..finding });
            return Ok(report);
        }
        let kind = if ours.is_refusal() { "refusal" } else { "result" };
        finding.modules = vec![reduce(lab, &modules[0], &[judge, &[format!("{number}:{kind}")]].concat(), limit)?];
        if !ours.is_refusal() {
            let theirs = outcome(lab, &finding.modules, "", &way.by_llc(2))?;
            let is_right = |way: &Way| {
                Ok(Some(outcome(lab, &finding.modules, "", way)?).filter(|it| !it.is_refusal()).map(|it| it == theirs))
            };
            finding.remarks = blame(lab, &finding.modules, way, is_right)?;
        }
        return Ok(Report { failed: 1, findings: vec![Finding { party: Party::Dagsel, ..finding }], ..report });
    }
    Ok(report)
}

/// llvm-reduce writes each improvement, so it may be stopped at any time.
fn reduce(lab: &Lab, module: &str, judge: &[String], limit: Duration) -> Result<String, Failure> {
    lab.workshop.write("whole.ll", module)?;
    lab.workshop.write("reduced.ll", module)?;
    let tool = lab.workshop.llvm("llvm-reduce", "whole.ll -o reduced.ll --test").arg(std::env::current_exe()?);
    _ = verdict(judge.iter().fold(tool, |tool, word| tool.arg(format!("--test-arg={word}"))).within(limit).run())?;
    Ok(std::fs::read_to_string(lab.workshop.path("reduced.ll"))?)
}

/// llvm-reduce may bring in undefined behaviour. That is unlikely to go unseen by three builds that must all agree.
pub fn still_fails(lab: &Lab, module: String, way: &Way, is_refusal: bool) -> Result<bool, Failure> {
    let modules = [module];
    if is_refusal {
        let compiles = |way: &Way| verdict(lab.compile(&modules[0], 0, way)).map(|result| result.is_ok());
        return Ok(!compiles(way)? && compiles(&way.by_llc(2))?);
    }
    let (ours, theirs) = (outcome(lab, &modules, "", way)?, outcome(lab, &modules, "", &way.by_llc(2))?);
    if ours.is_refusal() || ours == theirs || !matches!(theirs, Outcome::Gave(_)) {
        return Ok(false);
    }
    let optimized = lab.workshop.llvm("opt", "-O2 -S part0.ll").run()?;
    let unoptimized = way.by_llc(if lab.machine.has("llc-O0") { 0 } else { 1 });
    Ok(outcome(lab, &modules, "", &unoptimized)? == theirs && outcome(lab, &[optimized], "", &way.by_llc(2))? == theirs)
}
