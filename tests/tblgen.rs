//! The command `dagsel-tblgen`. `TRYCMD=overwrite cargo test` renews the transcripts.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

#[test]
fn transcripts() {
    trycmd::TestCases::new().case("tests/tblgen/*.trycmd").case("tests/tblgen/*.toml");
}

fn succeeds(folder: &Path, arguments: &[&str]) -> bool {
    let output = Command::new(env!("CARGO_BIN_EXE_dagsel-tblgen")).current_dir(folder).args(arguments).output();
    output.unwrap().status.success()
}

#[test]
fn the_depfile_names_the_includes() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("my target")).unwrap();
    fs::write(folder.join("my target/main.td"), "include \"dagsel/prelude.td\"\ninclude \"part.td\"").unwrap();
    fs::write(folder.join("my target/part.td"), "def from_part;").unwrap();
    assert!(succeeds(folder, &["my target/main.td", "-o", "out.txt", "-d", "out.d"]));
    assert!(fs::read_to_string(folder.join("out.txt")).unwrap().contains("def from_part {"));
    assert_eq!(fs::read_to_string(folder.join("out.d")).unwrap(), "out.txt: my\\ target/part.td\n");
}

#[test]
fn output_is_replaced_only_by_a_new_result() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, output) = (folder.path(), folder.path().join("out.txt"));
    let run = |source: &str| {
        fs::write(folder.join("main.td"), source).unwrap();
        succeeds(folder, &["main.td", "-o", "out.txt", "--write-if-changed"])
    };
    let is_untouched = || fs::metadata(&output).unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH;
    assert!(run("def a;"));
    File::options().write(true).open(&output).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert!(run("def a; // the same records") && is_untouched());
    assert!(!run("def a : Missing;") && is_untouched());
    assert!(run("def b;") && !is_untouched());
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2, "a temporary file is left");
}
