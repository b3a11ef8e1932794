//! Matches the assembly of each file in `tests/codegen` against its `CHECK` lines. `docs/testing.md` has the format.

mod common;

use libtest_mimic::{Arguments, Failed, Trial};
use regex_lite::Regex;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut trials = vec![Trial::test("checks_can_fail", checks_can_fail)];
    for (path, name, text) in common::cases("tests/codegen") {
        for recipe in common::targets(&text) {
            let (path, text) = (path.clone(), text.clone());
            trials.push(Trial::test(format!("{}::{name}", recipe.name), move || {
                let assembly = common::compiler(recipe, "-o -", &text).arg(&path).run()?;
                Ok(check(&text, &assembly).map_err(|complaint| format!("{}:{complaint}", path.display()))?)
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

struct Check<'a> {
    line: usize,
    kind: &'a str,
    text: &'a str,
    pattern: Regex,
}

impl Check<'_> {
    fn find(&self, lines: &[String]) -> Option<usize> {
        lines.iter().position(|line| self.pattern.is_match(line))
    }

    fn fails(&self, lines: &[String]) -> String {
        format!("{}: `{}: {}` fails in\n{}", self.line, self.kind, self.text, lines.join("\n"))
    }
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn parse(source: &str) -> Result<Vec<Check<'_>>, String> {
    let mut checks = Vec::new();
    for (line, kind, text) in common::directives(source) {
        match kind {
            "TARGETS" | "EXCEPT" | "FLAGS" => continue,
            "CHECK" | "CHECK-NEXT" | "CHECK-NOT" | "CHECK-LABEL" if !text.is_empty() => {}
            _ => return Err(format!("{line}: `{kind}` is unknown, or has nothing after it")),
        }
        let piece = |piece: &str| match piece.rsplit_once("}}") {
            Some((regex, literal)) => format!("(?:{regex}){}", regex_lite::escape(literal)),
            None => regex_lite::escape(piece),
        };
        let pattern = Regex::new(&squeeze(text).split("{{").map(piece).collect::<String>());
        checks.push(Check { line, kind, text, pattern: pattern.map_err(|error| format!("{line}: {error}"))? });
    }
    if checks.is_empty() { Err("1: the file has no `CHECK` line".into()) } else { Ok(checks) }
}

/// Labels are found first, and bound the lines that the checks between them see.
fn check(source: &str, assembly: &str) -> Result<(), String> {
    let lines: Vec<_> = assembly.lines().map(squeeze).filter(|line| !line.is_empty()).collect();
    let (checks, mut rest) = (parse(source)?, &lines[..]);
    for group in checks.split_inclusive(|check| check.kind == "CHECK-LABEL") {
        match group.split_last() {
            Some((label, before)) if label.kind == "CHECK-LABEL" => {
                let at = label.find(rest).ok_or_else(|| label.fails(rest))?;
                check_in_order(before, &rest[..at])?;
                rest = &rest[at + 1..];
            }
            _ => check_in_order(group, rest)?,
        }
    }
    Ok(())
}

fn check_in_order(checks: &[Check<'_>], lines: &[String]) -> Result<(), String> {
    let mut rest = lines;
    for group in checks.split_inclusive(|check| check.kind != "CHECK-NOT") {
        let mut end = rest.len();
        if let Some(wanted) = group.last().filter(|check| check.kind != "CHECK-NOT") {
            let found = wanted.find(rest).filter(|&at| wanted.kind == "CHECK" || at == 0);
            end = found.ok_or_else(|| wanted.fails(lines))?;
        }
        if let Some(check) = group.iter().find(|it| it.kind == "CHECK-NOT" && it.find(&rest[..end]).is_some()) {
            return Err(check.fails(lines));
        }
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    Ok(())
}

fn checks_can_fail() -> Result<(), Failed> {
    let passes = |checks: &str| check(&checks.replace('|', "\n; "), "f:\n\tadd\ta, b\n\tret\ng:\n\tmul\n").is_ok();
    assert!(passes("|CHECK-LABEL: f:|CHECK-NEXT: add  {{[a-z]}}, b|CHECK-NOT: mul|CHECK-LABEL: g:|CHECK: mul"));
    assert!(!passes("|CHECK: ret|CHECK: add"));
    assert!(!passes("|CHECK: f:|CHECK-NEXT: ret"));
    assert!(!passes("|CHECK-NOT: add|CHECK: ret"));
    assert!(!passes("|CHECK: ret|CHECK-NOT: mul"));
    assert!(!passes("|CHECK-LABEL: f:|CHECK: mul|CHECK-LABEL: g:"));
    assert!(!passes("|CHECK: ret|CHEKC: ret") && !passes(""));
    Ok(())
}
