//! Input past a limit is refused with a message that names it, and damaged input never panics.

use std::fs;

use dagsel_dsl::{Loader, limits};
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[track_caller]
fn assert_refused(source: &str, expected: &str) {
    let errors = Loader::new().load_text("bad.td", source).unwrap_err();
    let last = errors.diagnostics().last().unwrap().message();
    assert!(last.contains(expected), "{last}");
}

#[track_caller]
fn assert_past(limit: usize, source: &str) {
    assert_refused(source, &format!("than the limit of {limit}"));
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn absurd_nesting() {
    const DEPTH: usize = 100_000;
    for source in [
        format!("defvar x = {};", nested("[", "1", "]", DEPTH)),
        format!("defvar x = {};", nested("A<", "1", ">", DEPTH)),
        format!("deftype x = {};", nested("list<", "int", ">", DEPTH)),
        nested("if 1 then ", "def a;", "", DEPTH),
    ] {
        assert_past(limits::NESTING, &source);
    }
    assert_past(limits::VALUE_DEPTH, "def op; defvar x = !foldl((op), !range(9999), inner, i, (op inner));");
    let chain: String = (0..9999).map(|level| format!("class C{} : C{level};", level + 1)).collect();
    assert_past(limits::SUPERCLASSES, &format!("class C0; {chain}"));
}

#[test]
fn nesting_below_the_limit_works() {
    let dag = nested("(op ", "1", ")", limits::NESTING - 10);
    let records = Loader::new().load_text("deep.td", &format!("def op; def a {{ dag Deep = {dag}; }}")).unwrap();
    assert_eq!(records.def("a").unwrap().get("Deep").unwrap().to_string(), dag);
}

#[test]
fn the_deepest_value_prints_on_an_ordinary_stack() {
    let depth = limits::VALUE_DEPTH;
    let source = format!("def a {{ list<dag> Deep = [!foldl((?), !range({}), inner, i, (? inner))]; }}", depth - 1);
    let records = Loader::new().load_text("deep.td", &source).unwrap();
    let mut json = Vec::new();
    records.write_json(&mut json).unwrap();
    assert_eq!(String::from_utf8(json).unwrap().matches(r#""kind":"dag""#).count(), depth);
    assert_eq!(records.def("a").unwrap().get("Deep").unwrap().to_string().matches('(').count(), depth);
}

#[test]
fn recursion_ends_or_is_refused() {
    let sum = "class Sum<int n> { int Value = !if(n, !add(n, Sum<!sub(n, 1)>.Value), 0); }";
    let records = Loader::new().load_text("sum.td", &format!("{sum} def a : Sum<2000>;")).unwrap();
    assert_eq!(records.def("a").unwrap().get("Value").unwrap().as_int(), Some(2_001_000));
    assert_past(limits::RECURSION, &format!("{sum} def a : Sum<-1>;"));
}

#[test]
fn absurd_sizes() {
    assert_past(limits::LIST_LENGTH, "foreach i = 0...9999999999 in def a # i;");
    assert_past(limits::LIST_LENGTH, "defvar x = !range(9223372036854775807);");
    assert_past(limits::LIST_LENGTH, "defvar x = !listsplat(0, 9999999999);");
    assert_past(limits::BITS_WIDTH, "def a { bits<9999999999> Wide; }");
    assert_past(limits::STRING_BYTES, r#"defvar x = !foldl("a", !range(99), half, i, half # half);"#);
    assert_past(limits::VALUE_PARTS, "def op; defvar x = !foldl((op), !range(99), half, i, (op half, half));");
}

#[test]
fn absurd_work() {
    assert_past(limits::STATEMENT_STEPS, r#"foreach i = 0...99999 in foreach j = 0...99999 in assert true, "";"#);
    let long = r#"defvar long = !foldl("a", !range(16), half, i, half # half);"#;
    assert_past(limits::STATEMENT_STEPS, &format!(r#"{long} defvar x = !match(long, "(a{{200}}){{40}}b");"#));
}

#[test]
fn floods_of_messages_stop() {
    let source: String = (0..500).map(|place| format!("def a{place} : Missing;\n")).collect();
    assert_eq!(Loader::new().load_text("bad.td", &source).unwrap_err().diagnostics().len(), limits::ERRORS);
    let source: String = (0..500).map(|place| format!("class A{place}<int unused>;\n")).collect();
    assert_eq!(Loader::new().load_text("odd.td", &source).unwrap().remarks().len(), limits::ERRORS);
    assert_refused("foreach i = 0...9999 in def same;", &format!("{} more times", limits::REPEATED_ERRORS));
}

#[test]
fn unfinished_text() {
    assert_refused("/* /* */", "this comment has no end");
    assert_refused("def a { string S = \"open; }\n", "does not end on its line");
    assert_refused("def a { code C = [{ open; }", "this code has no end");
    assert_refused("#ifdef A\n", "has no `#endif`");
    assert_refused("def a {", "but the input ends");
}

#[test]
fn include_cycles_need_a_guard() {
    let load = |text| {
        let loader = Loader::new().builtin("a.td", text).builtin("b.td", "include \"a.td\"");
        loader.load_text("main.td", "include \"a.td\"")
    };
    let errors = load("include \"b.td\"").unwrap_err();
    assert_eq!(errors.diagnostics()[0].message(), "includes go round in a cycle: a.td -> b.td -> a.td");
    assert_eq!(load("#ifndef A\n#define A\ninclude \"b.td\"\ndef once;\n#endif").unwrap().defs().count(), 1);
}

#[test]
fn text_that_is_not_utf8_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, b"// gr\xf6\xdfer\ndef a;").unwrap();
    assert!(Loader::new().load(&file).unwrap_err().to_string().contains("UTF-8"));
}

const SAMPLES: &[&str] = &[
    include_str!("language/bits.td"),
    include_str!("language/classes.td"),
    include_str!("language/operators.td"),
    include_str!("language/preprocessor.td"),
    include_str!("language/statements.td"),
];
const SLIPS: &[&str] = &["", "?", "#", "#{0}", "[0]", "{1}", ".x", "<>", "=", "...", ":$a", ",", ";", "\"", "é", "-1"];

proptest! {
    #[test]
    fn damage_is_accepted_or_located(sample in select(SAMPLES), at: Index, cut in 0..4_usize, new in select(SLIPS)) {
        let start = sample.floor_char_boundary(at.index(sample.len()));
        let damaged = [&sample[..start], new, &sample[sample.ceil_char_boundary(start + cut)..]].concat();
        match Loader::new().load_text("damaged.td", &damaged) {
            Ok(records) => records.write_json(std::io::sink()).and(records.write_text(std::io::sink())).unwrap(),
            Err(errors) => prop_assert!(errors.to_string().contains("--> damaged.td:"), "{errors}"),
        }
    }
}
