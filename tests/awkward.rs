//! Files as people save them, files given by mistake, input past the limits, and output that can't be written.

use dagsel::{Format, Options};
use dagsel_harness::Tool;
use std::fs::{self, File};
use std::process::{Command, Stdio};

const DAGSEL: &str = env!("CARGO_BIN_EXE_dagsel");

fn compile(source: impl AsRef<[u8]>, triple: &str) -> dagsel::Result<Vec<u8>> {
    let options = Options { triple: Some(triple.into()), format: Format::Object, ..Default::default() };
    dagsel::compile(source.as_ref(), &options).map(|output| output.bytes)
}

fn saved_otherwise(clean: &str) -> [String; 4] {
    [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean.replace("  ", "\t"), clean.trim_end().into()]
}

#[test]
fn ir_gives_the_same_however_it_is_saved() {
    let clean = format!("; Zähler\n@\"größe\" = global i8 1\n{}", include_str!("../examples/element.ll"));
    let expected = compile(&clean, "x86_64").unwrap();
    assert!(expected.windows("größe".len()).any(|bytes| bytes == "größe".as_bytes()));
    for source in saved_otherwise(&clean) {
        assert!(compile(&source, "x86_64").unwrap() == expected, "{source:?}");
    }
}

#[test]
fn a_description_gives_the_same_however_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let generate = |text: &str| {
        fs::write(folder.path().join("größe.td"), text).unwrap();
        let tool = Tool::new(env!("CARGO_BIN_EXE_dagsel-tblgen"), "dagsel");
        tool.words("--gen-dag-isel größe.td").inside(folder.path()).run().unwrap()
    };
    let clean = format!("// Zähler\n{}", include_str!("../src/bin/dagsel-tblgen/template.td"));
    let expected = generate(&clean);
    for text in saved_otherwise(&clean) {
        assert!(generate(&text) == expected, "{:?}", &text[..40]);
    }
}

#[test]
fn an_empty_module_compiles_for_every_target() {
    for target in dagsel::TARGETS {
        assert!(dagsel::compile_for(target, b"", &Options::default()).is_ok(), "{}", target.summary);
    }
}

#[test]
fn each_mistake_has_a_message_that_names_it() {
    let function = |ty: &str| format!("define {ty} @f({ty} %x) {{\n  ret {ty} %x\n}}");
    let nested = format!("@a = global {}i8{} undef", "[1 x ".repeat(100_000), "]".repeat(100_000));
    for (source, cause) in [
        (&include_bytes!("../examples/collatz.ll")[..400], "cut short"),
        (b"BC\xc0\xde", "cut short"),
        (b"#include <stdio.h>\nint main() {}", "if this is C"),
        (function("i8*").as_bytes(), "typed pointers"),
        (b"target datalayout = \"E-p:32:32\"", "data layout"),
        (nested.as_bytes(), "limit of 128"),
        (function("i8388608").as_bytes(), "65535 bits"),
        (function("i4097").as_bytes(), "4096 bits in an integer"),
        (function("<100000000 x i8>").as_bytes(), "lanes"),
        (function("<1024 x i4096>").as_bytes(), "65536 bits in a vector"),
    ] {
        let error = compile(source, "x86_64").unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn what_would_change_the_meaning_is_refused_and_not_dropped() {
    let empty = |attribute: &str| format!("define void @f() {attribute} {{ ret void }}");
    let wide = r#"define void @f(<16 x i32> %x) "target-features"="+avx512f" { ret void }"#;
    let flag = r#"!llvm.module.flags = !{!0}  !0 = !{i32 1, !"override-stack-alignment", i32 64}"#;
    for (triple, source, cause) in [
        ("riscv64", empty(r#""interrupt"="machine""#), "`interrupt`"),
        ("x86_64", empty(r#""no_caller_saved_registers""#), "`no_caller_saved_registers`"),
        ("x86_64", empty(r#""instrument-function-entry-inlined"="mcount""#), "`instrument-function"),
        ("aarch64", empty(r#""aarch64_pstate_sm_enabled""#), "`aarch64_pstate_sm_enabled`"),
        ("aarch64", empty("") + &flag.replace("override-stack-alignment", "sign-return-address"), "`sign-return"),
        ("x86_64", wide.into(), "a vector of 512 bits"),
        ("s390x", wide.replace("avx512f", "vector"), "a vector of 512 bits"),
        ("x86_64", format!("{}\n{flag}", empty("")), "aligned to more than 16"),
    ] {
        let error = compile(source, triple).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_triple_of_another_object_format_or_abi_is_refused() {
    let systems = "apple-macosx14.0.0 pc-windows-msvc19.33.0 w64-mingw32 pc-cygwin unknown-uefi linux-muslx32 ibm-zos";
    for system in systems.split(' ') {
        let error = compile("", &format!("x86_64-{system}")).unwrap_err();
        assert!(error.message().contains("object format or ABI"), "{error}");
    }
}

#[test]
fn a_closed_pipe_and_a_full_disk_are_errors() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let full = File::create("/dev/full").unwrap();
    for (out, cause) in [(Stdio::from(writer), "Broken pipe"), (full.into(), "No space left")] {
        let output = Command::new(DAGSEL).args(["examples/element.ll", "-o", "-"]).stdout(out).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
        assert!(message.starts_with("error: cannot write") && message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs time"]
fn a_gigabyte_of_zeros_takes_no_memory() {
    let folder = tempfile::tempdir().unwrap();
    let zeros = "[1073741824 x i8]";
    let source = format!(
        "@zero = global {zeros} zeroinitializer\n\
         @mixed = global {{ [5000 x i8], ptr, {zeros} }} {{ [5000 x i8] undef, ptr @mixed, {zeros} zeroinitializer }}"
    );
    fs::write(folder.path().join("all.ll"), &source).unwrap();
    fs::write(folder.path().join("one.ll"), source.lines().next().unwrap()).unwrap();
    for words in ["all.ll -march=x86-64", "all.ll -march=arm -filetype=obj", "one.ll -march=wasm32 -filetype=obj"] {
        let tool = Tool::new("time", "time").words("-f %M").arg(DAGSEL).words(words).words("-o /dev/null");
        let [_, peak] = tool.inside(folder.path()).run_for_both().unwrap();
        assert!(peak.trim().parse::<u32>().unwrap() < 200_000, "{words}: {peak} KiB");
    }
}
