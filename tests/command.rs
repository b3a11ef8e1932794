//! The command `dagsel`, and the examples in the docs. `TRYCMD=overwrite cargo test` renews the transcripts.

use dagsel_harness::{Failure, Tool};
use std::fs;
use std::path::Path;

fn dagsel(folder: &Path, words: &str) -> Result<String, Failure> {
    Tool::new(env!("CARGO_BIN_EXE_dagsel"), "dagsel").words(words).inside(folder).run()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().display().to_string());
    entries.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn transcripts() {
    trycmd::TestCases::new()
        .case("tests/command/*.trycmd")
        .case("tests/command/*.toml")
        .case("docs/command.md")
        .case("docs/architecture.md");
}

#[test]
fn the_first_command_of_the_readme_works() {
    let (_, rest) = include_str!("../README.md").split_once("cargo run --release -- ").unwrap();
    assert!(dagsel(Path::new("."), rest.lines().next().unwrap()).unwrap().contains("element:"));
}

#[test]
fn an_object_links_with_cc() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::copy("examples/collatz.ll", folder.join("hello.ll")).unwrap();
    dagsel(folder, "-relocation-model=pic -filetype=obj hello.ll").unwrap();
    Tool::new("cc", "gcc").words("hello.o -o hello").inside(folder).run().unwrap();
    assert_eq!(Tool::new(folder.join("hello"), "").run().unwrap(), "27 takes 111 steps\n");
}

#[test]
#[ignore = "needs clang-22 and make"]
fn the_makefile_builds_its_program_through_dagsel() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Makefile", "main.c", "sieve.c", "sieve.h"] {
        fs::copy(Path::new("examples/make").join(name), folder.path().join(name)).unwrap();
    }
    let make = Tool::new("make", "make").arg("CLANG=clang-22").arg(concat!("DAGSEL=", env!("CARGO_BIN_EXE_dagsel")));
    assert_eq!(make.inside(folder.path()).run().unwrap().matches("-filetype=obj").count(), 2);
    assert_eq!(Tool::new(folder.path().join("primes"), "").run().unwrap(), "78498 primes are below a million\n");
}

#[test]
fn the_output_is_named_after_the_input() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.ll", "b.s"] {
        fs::copy("examples/element.ll", folder.path().join(name)).unwrap();
    }
    for words in ["a.ll", "a.ll -filetype=obj", "b.s", "a.ll -filetype=null -o dropped"] {
        dagsel(folder.path(), words).unwrap();
    }
    assert_eq!(names_in(folder.path()), ["a.ll", "a.o", "a.s", "b.s", "b.s.s"]);
}

#[test]
fn a_failure_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let source = [include_str!("../examples/element.ll"), include_str!("command/options.in/ill-typed.ll")].concat();
    fs::write(folder.join("late.ll"), source).unwrap();
    fs::write(folder.join("old.s"), "precious").unwrap();
    for words in ["late.ll", "late.ll -filetype=obj", "late.ll -o old.s", "late.ll -o -"] {
        let Err(Failure::Failed { status, stdout, stderr, .. }) = dagsel(folder, words) else { panic!("{words}") };
        assert_eq!((status.code(), stdout.as_str()), (Some(1), ""));
        assert!(stderr.contains("late.ll:12:"), "{stderr}");
    }
    assert_eq!(names_in(folder), ["late.ll", "old.s"]);
    assert_eq!(fs::read_to_string(folder.join("old.s")).unwrap(), "precious");
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    // Large enough to be shared out, with jump tables, and with constants that some functions have in common.
    let copy = |n: usize| {
        let (x, switches) = (n % 7, include_str!("run/switches.ll").replace('@', &format!("@n{n}_")));
        format!("{switches}define double @f{n}(double %x) {{\n%y = fmul double %x, {x}.5\nret double %y\n}}\n")
    };
    fs::write(folder.path().join("many.ll"), (0..200).map(copy).collect::<String>()).unwrap();
    for filetype in ["asm", "obj"] {
        let [one, two, many] = [1, 2, 7].map(|threads| {
            dagsel(folder.path(), &format!("many.ll -mtriple=x86_64 -filetype={filetype} -j{threads} -o out")).unwrap();
            fs::read(folder.path().join("out")).unwrap()
        });
        assert!(one == two && one == many && one.len() > 10_000);
    }
}

#[test]
fn a_rule_can_be_switched_off() {
    let compile = |option: &str| {
        let tool = Tool::new(env!("CARGO_BIN_EXE_dagsel"), "dagsel").arg(option);
        tool.words("-mtriple=x86_64 tests/command/options.in/eighth.ll -o -").run_for_both().unwrap()
    };
    let [assembly, rules] = compile("-print-rules");
    let (_, first) = rules.lines().find(|line| line.contains(":2: combine #")).unwrap().rsplit_once(": ").unwrap();
    assert!(assembly.contains("shr"));
    assert_ne!(compile(&format!("-skip-rule={first}"))[0], assembly);
}
