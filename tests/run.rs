//! Compiles, links and runs each program in `tests/run`, for every target. `docs/testing.md` has the format.

mod common;

use dagsel_harness::{Recipe, Workshop};
use libtest_mimic::{Arguments, Failed, Trial};
use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

/// Each choice meets each of the others.
const WAYS: [(u8, &str, &str); 4] = [(0, "asm", "static"), (0, "obj", "pic"), (2, "asm", "pic"), (2, "obj", "static")];

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for (path, name, text) in common::cases("tests/run") {
        for recipe in common::targets(&text).into_iter().filter(|it| it.can_run_test(&name)) {
            let (path, text) = (path.clone(), text.clone());
            let trial = Trial::test(format!("{}::{name}", recipe.name), move || check(recipe, &path, &text));
            trials.push(trial.with_ignored_flag(!recipe.is_native()));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(recipe: &'static Recipe, path: &Path, text: &str) -> Result<(), Failed> {
    let workshop = Workshop::new(recipe)?;
    workshop.write("case.ll", with_driver(text)?)?;
    let mut c = include_str!("run/driver.c").to_owned();
    if path.with_extension("c").exists() {
        c += &std::fs::read_to_string(path.with_extension("c"))?;
    }
    workshop.write("driver.c", c)?;
    let libraries = common::directives(text).find(|it| it.1 == "LINK").map_or("", |it| it.2);
    let plain = WAYS.map(|way| (way, ""));
    let variants = recipe.variants.iter().map(|flags| ((2, "obj", "pic"), flags.as_str()));
    for ((level, filetype, model), variant) in plain.into_iter().chain(variants) {
        let model = if recipe.models.contains_key(model) { model } else { "static" };
        let flags = format!("-O{level} -filetype={filetype} -relocation-model={model} {variant}");
        let attempt = || {
            common::compiler(recipe, &flags, text).inside(workshop.folder()).arg("case.ll").run()?;
            if filetype == "asm" {
                workshop.assemble("case.s", "case.o")?;
            }
            workshop.link(&format!("case.o driver.c {libraries}"), model, "case")?;
            workshop.run("case", Duration::from_secs(60))
        };
        attempt().map_err(|failure| format!("{} with {flags}: {failure}{}", path.display(), failure.stdout()))?;
    }
    Ok(())
}

/// Adds `@run_checks`, which makes the call of each `EXPECT` line and then calls the file's own `@main`.
fn with_driver(text: &str) -> Result<String, Failed> {
    let mut out = text.replace("@main(", "@own_main(");
    out += "\ndeclare void @report(i32, i32, i64)\ndefine i32 @run_checks() {\n";
    let mut count = 0;
    for (line, name, value) in common::directives(text) {
        match name {
            "EXPECT" => count += 1,
            "TARGETS" | "EXCEPT" | "FLAGS" | "LINK" => continue,
            _ => return Err(format!("line {line}: unknown directive `{name}`").into()),
        }
        let form = || format!("line {line}: expected `TYPE @function(ARGUMENTS) == VALUE`");
        let (call, expected) = value.rsplit_once(" == ").ok_or_else(form)?;
        let (ty, bits) = result_type(call).ok_or_else(form)?;
        let to_64 = ["zext", "bitcast", "trunc"][usize::from(bits >= 64) + usize::from(bits > 64)];
        write!(
            out,
            "  %got{line} = call {call}
  %bits{line} = bitcast {ty} %got{line} to i{bits}
  %wanted{line} = bitcast {ty} {expected} to i{bits}
  %differs{line} = icmp ne i{bits} %bits{line}, %wanted{line}
  %failed{line} = zext i1 %differs{line} to i32
  %shown{line} = {to_64} i{bits} %bits{line} to i64
  call void @report(i32 %failed{line}, i32 {line}, i64 %shown{line})\n"
        )?;
    }
    match (text.contains("@main("), count) {
        (true, _) => Ok(out + "  %status = call i32 @own_main()\n  ret i32 %status\n}\n"),
        (false, 0) => Err("the file has neither `@main` nor an `EXPECT` line".into()),
        (false, _) => Ok(out + "  ret i32 0\n}\n"),
    }
}

/// The type that a call gives, and its width.
fn result_type(call: &str) -> Option<(&str, u32)> {
    let scalar = |name: &str| match name {
        "half" | "bfloat" => Some(16),
        "float" => Some(32),
        "double" => Some(64),
        "x86_fp80" => Some(80),
        "fp128" => Some(128),
        _ => name.strip_prefix('i')?.parse().ok(),
    };
    let head = call.split(['@', '(']).next()?.trim();
    let Some(start) = head.find('<') else { return head.split(' ').find_map(|word| Some((word, scalar(word)?))) };
    let (lanes, element) = head[start + 1..].strip_suffix('>')?.split_once(" x ")?;
    Some((&head[start..], lanes.parse::<u32>().ok()? * scalar(element)?))
}
