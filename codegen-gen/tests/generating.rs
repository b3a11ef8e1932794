//! What a build script sees: when a target is generated again, and what rustc says of its Rust.

use dagsel_codegen_gen::refresh_target;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A copy of the toy that also includes `NAME-extra.td`.
fn target(folder: &Path, name: &str, extra: &str) -> PathBuf {
    let source = folder.join(format!("{name}.td"));
    fs::write(&source, format!("{}include \"{name}-extra.td\"\n", include_str!("toy.td"))).unwrap();
    fs::write(folder.join(format!("{name}-extra.td")), extra).unwrap();
    source
}

#[test]
fn only_a_changed_target_is_generated_again() {
    let folder = tempfile::tempdir().unwrap();
    let (sources, extra) = (["a", "b"].map(|name| target(folder.path(), name, "")), folder.path().join("b-extra.td"));
    let build = || {
        let refresh = |source: &PathBuf| refresh_target(source, &source.with_extension("rs"));
        sources.each_ref().map(|source| refresh(source).ok().map(|refreshed| refreshed.was_generated))
    };
    assert_eq!(build(), [Some(true), Some(true)]);
    assert_eq!(build(), [Some(false), Some(false)]);
    fs::write(&extra, "def double : Pat<(add GPR:$a, $a), (SHLI $a, 1)>;").unwrap();
    assert_eq!(build(), [Some(false), Some(true)]);
    assert!(fs::read_to_string(folder.path().join("b.rs")).unwrap().contains("double at b-extra.td:1"));
    fs::write(&extra, "def : Pat<(add GPR:$a, $a), (SHLI $a)>;").unwrap();
    assert_eq!([build(), build()], [[Some(false), None]; 2], "a mistake fails every build");
    fs::remove_file(folder.path().join("a.rs")).unwrap();
    assert_eq!(build()[0], Some(true));
}

/// As much of the pipeline as the guards below use.
const PIPELINE: &str =
    "pub struct Dag; type Slots = [u32; 32]; impl Dag { fn constant_bits(&self, _: u32) -> i64 { 0 } }";

#[test]
fn rustc_leads_back_to_the_line() {
    let extra = r#"def : Pat<(add GPR:$a, uimm5:$c), (ORI $a, $c)>, If<[{ c + 1 }]> { let AddedComplexity = 1; }
def : Pat<(sub GPR:$a, imm:$c), (ADDI $a, [{
  let negated = -c;
  negated.no_such_method()
}])>;
def : Pat<(mul GPR:$a, imm:$c), (SHLI $a, 1)>, If<[{ c == 2; }]>;
"#;
    let folder = tempfile::tempdir().unwrap();
    let (source, output) = (target(folder.path(), "toy", extra), folder.path().join("toy.rs"));
    refresh_target(&source, &output).unwrap_or_else(|error| panic!("{error}"));
    let code = fs::read_to_string(&output).unwrap();
    let (_tables, functions) = code.split_once('\n').unwrap();
    fs::write(&output, format!("{PIPELINE}{functions}")).unwrap();
    let arguments = ["--edition=2024", "--crate-type=lib", "--emit=metadata", "--color=never", "toy.rs"];
    let rustc = Command::new("rustc").current_dir(folder.path()).args(arguments).output().unwrap();
    let messages = String::from_utf8(rustc.stderr).unwrap();
    let errors: Vec<_> = messages.split("error[").skip(1).collect();
    assert_eq!(errors.len(), 3, "{messages}");
    for place in ["/* toy-extra.td:1 */ c + 1", "/* toy-extra.td:4 */ negated.no_such", "toyextra_td_line_6"] {
        assert!(errors.iter().any(|error| error.contains(place)), "no `{place}` in {messages}");
    }
}
