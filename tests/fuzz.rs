//! `dagsel-fuzz`: short seeded runs on every target, and that it finds, reduces and reports a fault.

use dagsel_harness::Tool;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

const FUZZER: &str = env!("CARGO_BIN_EXE_dagsel-fuzz");

/// Whether it succeeds, and what it prints.
fn fuzz(folder: &Path, words: &str) -> (bool, String) {
    let output = Command::new(FUZZER).args(words.split(' ')).current_dir(folder).output().unwrap();
    let text = if output.stdout.is_empty() { output.stderr } else { output.stdout };
    (output.status.success(), String::from_utf8(text).unwrap())
}

fn passes(words: &str) -> String {
    let (passed, text) = fuzz(tempfile::tempdir().unwrap().path(), words);
    assert!(passed && !text.contains("the evaluator"), "dagsel-fuzz {words}\n{text}");
    text
}

#[test]
#[ignore = "needs llvm-22, clang-22, csmith and each target's packages"]
fn short_runs_pass_on_every_target() {
    for recipe in dagsel_harness::recipes()
        .iter()
        .filter(|recipe| recipe.can_run() && dagsel::description(&recipe.triple).is_ok())
    {
        // Each link for another machine is slow, and the last two modes need many. On a small machine llc often goes
        // wrong, and each such case takes a reduction.
        let first = if recipe.capacity.is_some() { "ir --reference evaluator" } else { "ir" };
        let modes = [(first, 12), ("abi", 4), ("patterns", 2), ("csmith", 1)];
        for (mode, count) in
            modes.into_iter().take(if recipe.is_native() { 4 } else { 1 + usize::from(recipe.runs.is_empty()) })
        {
            let text = passes(&format!("--target {} --mode {mode} --count {count} --seed 3", recipe.name));
            assert!(text.contains(" 0 failed") && !text.contains(": 0 cases"), "{text}");
        }
    }
}

#[test]
fn shards_make_up_the_whole() {
    let instructions = |shard: &str| -> usize {
        let text = passes(&format!("--reference evaluator --count 210 --without vectors,floats,wide {shard}"));
        text.split(' ').nth(5).unwrap().parse().unwrap()
    };
    let (first, second) = (instructions("--shard 1/2"), instructions("--shard 2/2"));
    assert!(first > 0 && second > 0);
    assert_eq!(first + second, instructions("-j 1"));
}

#[test]
fn coverage_lists_what_never_fired() {
    let text = passes("--target x86_64 --reference evaluator --count 2 --coverage");
    assert!(text.contains("never fired: pattern UD2 at control.td:") && !text.contains("pattern RET at"), "{text}");
}

/// A compiler that first runs a shell command, which sees the input as `$input`.
fn plant(folder: &Path, fault: &str) {
    let real = env!("CARGO_BIN_EXE_dagsel");
    let script = format!("#!/bin/sh\ninput=part0.ll\n{fault}\nexec '{real}' \"$@\"\n");
    // Written by another process, as a file that this one has open can't be executed by its other threads' children.
    Tool::new("sh", "").words("-c").arg("printf %s \"$0\" > faulty").arg(script).inside(folder).run().unwrap();
    fs::set_permissions(folder.join("faulty"), fs::Permissions::from_mode(0o755)).unwrap();
}

/// What the fuzzer prints, and the file that it saves, of which it must be true that it is small.
fn find(folder: &Path) -> (String, String) {
    let (passed, text) =
        fuzz(folder, "--reference evaluator --count 20 --without vectors,floats --compiler faulty -o .");
    let word_after = |start: &str| text.split_once(start).and_then(|(_, rest)| rest.split([' ', ':']).next());
    assert!(!passed && word_after(" to ").unwrap().parse::<u32>().unwrap() < 12, "{text}");
    let saved = fs::read_to_string(folder.join(word_after("FAILURE ").unwrap())).unwrap();
    (text, saved)
}

#[test]
fn wrong_code_is_reduced_and_blamed_on_its_rule() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // Subtraction goes wrong unless a certain combine is off.
    let fault = r#"case "$*" in *-O0* | *-skip-rule=sub_of_constant*) ;;
                   *) sed -i -E 's/(= sub .*i(8|16|32|64) %v[0-9]+, )[0-9]+$/\13/' $input; esac"#;
    plant(folder, fault);
    let (text, saved) = find(folder);
    assert!(text.contains("wrong result") && text.contains("right without the combine sub_of_constant"), "{text}");

    // The saved command passes with the real compiler, and fails once the file is spoilt.
    let command = saved.lines().find_map(|line| line.strip_prefix("; dagsel ")).unwrap();
    let run = || {
        let line = format!("'{}' {command}", env!("CARGO_BIN_EXE_dagsel"));
        Tool::new("sh", "").arg("-c").arg(line).inside(folder).run().is_ok()
    };
    assert!(run());
    let file = command.split(' ').find(|word| word.ends_with(".ll")).unwrap();
    fs::write(folder.join(file), saved.replace("= sub ", "= add ")).unwrap();
    assert!(!run());
}

#[test]
fn a_crash_of_the_compiler_is_reduced() {
    let folder = tempfile::tempdir().unwrap();
    plant(folder.path(), "grep -q ' = xor ' $input && echo 'no xor today' >&2 && exit 101");
    let (text, saved) = find(folder.path());
    assert!(text.contains("not compiled: no xor today") && saved.contains(" = xor "), "{text}");
}

#[test]
fn a_missing_tool_is_an_error_that_names_its_package() {
    for (mode, package) in [("ir", "install llvm-22"), ("csmith", "install csmith")] {
        let output = Command::new(FUZZER).args(["--count=1", "--mode", mode]).env("PATH", "/absent").output().unwrap();
        assert!(!output.status.success() && String::from_utf8(output.stderr).unwrap().contains(package));
    }
}

#[test]
fn wrong_options_are_refused() {
    let refusals = [
        ("--target vax", "no target is named `vax`"),
        ("--shard 0/2", "expected I/N"),
        ("--without hlaf", "`hlaf` is not a type"),
        ("--mode csmith --reference evaluator", "need `--reference llc`"),
    ];
    for (words, message) in refusals {
        let (passed, text) = fuzz(Path::new("."), words);
        assert!(!passed && text.contains(message), "{text}");
    }
}
