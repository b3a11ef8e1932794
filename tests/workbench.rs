//! The tools for target authors, but for the language server.

use dagsel_harness::{Failure, Tool};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

fn dagsel() -> Tool {
    Tool::new(env!("CARGO_BIN_EXE_dagsel"), "dagsel")
}

fn tblgen() -> Tool {
    Tool::new(env!("CARGO_BIN_EXE_dagsel-tblgen"), "dagsel")
}

fn complaint(tool: Tool) -> String {
    let Err(Failure::Failed { stderr, .. }) = tool.run() else { panic!("it should have failed") };
    stderr
}

fn own_descriptions() -> Vec<PathBuf> {
    let folders = ["target-descriptions", "codegen-gen/prelude", "examples", "src"].map(walkdir::WalkDir::new);
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "td")).collect()
}

#[test]
fn transcripts() {
    trycmd::TestCases::new().case("docs/workbench.md").case("tests/workbench/*.trycmd");
}

#[test]
fn each_cause_of_a_miss_is_named() {
    let verdicts = |function: &str, query: &str| {
        let words = format!("tests/workbench/misses.ll -filetype=null --function={function} --explain={query}");
        let [_, findings] = dagsel().words(&words).run_for_both().unwrap();
        findings
    };
    for (function, query, verdict) in [
        ("folds", "ADD32rm", "=> matched"),
        ("folds", "ADD64rm", "=> type: "),
        ("folds", "ADD32rr", "=> fits, but is beaten"),
        ("used_twice", "ADD32rm", "=> second use: "),
        ("written_between", "ADD32rm", "=> memory order: "),
        ("times_three", "mul_by_power_of_two", "=> predicate: "),
        ("and_not", "ANDN32", "=> feature: `bmi` is off"),
    ] {
        let findings = verdicts(function, query);
        assert!(findings.contains(verdict), "{function}, {query}: {findings}");
    }
}

#[test]
fn annotations_are_only_comments() {
    let compile = |option: &str| dagsel().words(&format!("examples/collatz.ll -o - {option}")).run().unwrap();
    let (plain, annotated) = (compile(""), compile("--annotate"));
    assert!(annotated.contains("\t# RET at control.td:"));
    assert!(plain.lines().eq(annotated.lines().map(|line| line.split("\t# ").next().unwrap())));
}

#[test]
fn our_descriptions_are_formatted() {
    let files = own_descriptions();
    assert!(files.len() > 50);
    files.iter().fold(tblgen().words("--format --check"), Tool::arg).run().unwrap();
}

#[test]
fn formatting_keeps_records_and_comments_and_ends() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("acorn.td");
    let tidy = include_str!("../examples/acorn/acorn.td");
    let untidy: String = tidy.lines().map(|line| format!("\t{}  \r\n", line.trim_start())).collect();
    fs::write(&file, untidy).unwrap();
    let records = || tblgen().arg(&file).run().unwrap();
    let before = records();
    assert!(complaint(tblgen().words("--format --check").arg(&file)).contains("acorn.td:1"));
    tblgen().arg("--format").arg(&file).run().unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), tidy);
    assert_eq!(records(), before);

    fs::write(&file, "def a {\n").unwrap();
    assert!(complaint(tblgen().arg("--format").arg(&file)).contains("does not pair up"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "def a {\n");
}

#[test]
fn the_reference_is_current() {
    let mend = "run `dagsel-tblgen --reference -o docs/prelude.md`";
    assert!(tblgen().arg("--reference").run().unwrap() == include_str!("../docs/prelude.md"), "{mend}");
}

#[test]
fn a_new_target_is_complete_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(complaint(tblgen().words("--new-target acorn").inside(folder)).contains("no `target-descriptions/`"));
    fs::create_dir(folder.join("target-descriptions")).unwrap();
    assert!(complaint(tblgen().words("--new-target ../up").inside(folder)).contains("a target's name"));
    tblgen().words("--new-target acorn").inside(folder).run().unwrap();
    assert!(complaint(tblgen().words("--new-target acorn").inside(folder)).contains("exists already"));
    let file = folder.join("target-descriptions/acorn/acorn.td");
    tblgen().arg("--check").arg(&file).run().unwrap();
    assert!(include_str!("../examples/acorn/acorn.td").starts_with(&fs::read_to_string(file).unwrap()));
}

/// Runs each `sh` block. The `text` block after one has parts of lines that it must print.
#[test]
#[ignore = "builds a crate"]
fn the_tutorial_works() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("Cargo.lock", folder.path().join("Cargo.lock")).unwrap();
    let commands = Path::new(env!("CARGO_BIN_EXE_dagsel-tblgen")).parent().unwrap().display();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial");
    let settings = [
        format!("PATH={commands}:{}", std::env::var("PATH").unwrap()),
        format!("DAGSEL={}", env!("CARGO_MANIFEST_DIR")),
        format!("CARGO_TARGET_DIR={}", target.display()),
        "CARGO_PROFILE_DEV_DEBUG=false".into(),
    ];
    let mut printed = String::new();
    for block in include_str!("../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "text" {
            text.lines().for_each(|line| assert!(printed.contains(line), "no `{line}` in:\n{printed}"));
            continue;
        }
        let shell = settings.iter().fold(Tool::new("env", "coreutils"), Tool::arg).words("bash -ec").arg(text);
        printed = shell.inside(folder.path()).within(Duration::from_secs(1800)).run_for_both().unwrap().concat();
    }
    assert_eq!(printed, "76127\n");
}

const HOSTILE: &str = r#"</script><img src=x onerror=document.title=1>\22 ]; evil -> {"#;

fn hostile_module(folder: &Path) -> PathBuf {
    let source = include_str!("../examples/element.ll").replace("@element", &format!("@\"{HOSTILE}\""));
    let source = source.replace("%value", &format!("%\"{HOSTILE}\""));
    fs::write(folder.join("hostile.ll"), source).map(|()| folder.join("hostile.ll")).unwrap()
}

#[test]
#[ignore = "needs graphviz"]
fn graphviz_takes_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let graphs = folder.path().join("graphs.dot");
    let option = format!("--dot={}", graphs.display());
    dagsel().arg(hostile_module(folder.path())).arg("-filetype=null").arg(option).run().unwrap();
    let drawn = Tool::new("dot", "graphviz").arg("-Tplain").arg(graphs).run().unwrap();
    assert_eq!(drawn.lines().filter(|line| line.starts_with("graph ")).count(), 5);
    assert!(drawn.contains("[MOV32rm]") && drawn.contains("dashed") && !drawn.contains("node evil"), "{drawn}");
}

#[test]
#[ignore = "needs chromium"]
fn the_page_works_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    dagsel().arg(hostile_module(folder.path())).words("-filetype=null --view-dags").arg(&page).run().unwrap();
    let clicks = include_str!("workbench/clicks.html");
    fs::write(&page, fs::read_to_string(&page).unwrap().replace("</html>", clicks)).unwrap();
    let is_root = Tool::new("id", "coreutils").arg("-u").run().unwrap() == "0\n";
    let browser = Tool::new("chromium", "chromium")
        .words("--headless --disable-gpu --disable-background-networking --disable-component-update --dump-dom")
        .words(if is_root { "--no-sandbox" } else { "" })
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let document = browser.arg(&page).within(Duration::from_secs(300)).run().unwrap();
    let (_, seen) = document.rsplit_once("<output>").unwrap();
    for part in ["images: 0", "chains: 2", "hostile.ll:7", "&lt;/script&gt;&lt;img", "MOV32rm, by ", "new: true"] {
        assert!(seen.contains(part), "no `{part}` in {seen}");
    }
}
