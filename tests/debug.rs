//! Debug information is valid, leaves the code alone, and tells gdb the truth.

use dagsel_harness::{Recipe, Tool, Workshop};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sources");

fn built() -> impl Iterator<Item = &'static Recipe> {
    dagsel_harness::recipes().iter().filter(|recipe| {
        recipe.can_run()
            && recipe.runs.is_empty()
            && dagsel::description(&recipe.triple).is_ok_and(|it| !it.target.is_virtual())
    })
}

/// Makes `in.ir` of a source.
fn translate(workshop: &Workshop, source: &str, flags: &str) {
    let Recipe { triple, clang_flags, .. } = workshop.recipe;
    let tool = if source.ends_with(".rs") {
        let words = format!("--edition=2024 --crate-type=lib -Cpanic=abort -Cdebug-assertions=no {flags} -o in.ir");
        Tool::new("rustc", "Rust").inside(workshop.folder()).words(&words)
    } else {
        workshop.llvm("clang", &format!("--target={triple} {clang_flags} {flags} -emit-llvm -o in.ir"))
    };
    tool.arg(format!("{SOURCES}/{source}")).run().unwrap();
}

/// Makes an object, by way of assembly or not.
fn compile(workshop: &Workshop, input: &str, flags: &str, as_assembly: bool, object: &str) {
    let output = if as_assembly { "-o out.s".into() } else { format!("-filetype=obj -o {object}") };
    let compiler = Tool::new(env!("CARGO_BIN_EXE_dagsel"), "").inside(workshop.folder());
    compiler.words(&format!("{} {input} {flags} {output}", workshop.recipe.target_flags())).run().unwrap();
    if as_assembly {
        workshop.assemble("out.s", object).unwrap();
    }
}

fn verify(workshop: &Workshop, file: &str, case: &str) {
    let outcome = workshop.llvm("llvm-dwarfdump", &format!("--verify {file}")).run_for_both();
    let report = outcome.unwrap_or_else(|failure| panic!("{case}: {}", failure.stdout())).concat();
    // The tool itself lacks these relocations.
    let is_real = |line: &str| {
        line.contains("warning")
            && !["R_ARM_TLS_LDO32", "R_390_PC32", "R_MIPS_PC32", "R_SPARC_DISP32", "R_HEX_32_PCREL"]
                .iter()
                .any(|name| line.contains(name))
    };
    assert!(!report.lines().any(is_real), "{case}: {report}");
}

#[test]
#[ignore = "needs clang-22 and llvm-22"]
fn it_is_valid_and_leaves_the_code_alone() {
    for recipe in built() {
        let workshop = Workshop::new(recipe).unwrap();
        for (source, flags, own_flags) in [
            ("locals.c", "-O0 -g -S", ""),
            ("locals.c", "-O2 -gdwarf-4 -c", "-function-sections"),
            ("locals.c", "-O1 -gdwarf-2 -gline-tables-only -c", ""),
            ("classes.cpp", "-O2 -g -c", ""),
            ("classes.cpp", "-O0 -gdwarf-4 -S", "-O0"),
        ] {
            // Small machines have no exceptions.
            if source == "classes.cpp" && recipe.capacity.is_some() {
                continue;
            }
            let case = format!("{source} {flags} for {}", recipe.name);
            translate(&workshop, source, flags);
            for as_assembly in [true, false] {
                compile(&workshop, "in.ir", own_flags, as_assembly, "out.o");
                verify(&workshop, "out.o", &case);
                let lines = workshop.llvm("llvm-dwarfdump", "--debug-line out.o").run().unwrap();
                assert!(lines.contains(source) && lines.contains("prologue_end"), "{case}: {lines}");
            }
            let code = || workshop.llvm("llvm-objdump", "-d -r out.o").run().unwrap();
            let with_it = code();
            workshop.llvm("opt", "-strip-debug in.ir -o plain.bc").run().unwrap();
            compile(&workshop, "plain.bc", own_flags, false, "out.o");
            assert_eq!(with_it, code(), "{case}");
        }
    }
}

/// Runs gdb on `in.ir`, up to the line with a comment. Each command must print the text that goes with it.
fn debug(workshop: &Workshop, source: &str, comment: &str, session: &[(&str, &str)]) {
    let text = std::fs::read_to_string(format!("{SOURCES}/{source}")).unwrap();
    // Unlike clang, rustc does not mark functions as unoptimised.
    let flags = format!("-relocation-model=pic -O{}", if source.ends_with(".rs") { 0 } else { 2 });
    let line = text.lines().position(|line| line.ends_with(comment)).unwrap() + 1;
    for as_assembly in [false, true] {
        compile(workshop, "in.ir", &flags, as_assembly, "out.o");
        workshop.link("out.o -lstdc++", "pic", "program").unwrap();
        verify(workshop, "out.o", source);
        let commands: String = session.iter().map(|(command, _)| format!("echo ---\\n\n{command}\n")).collect();
        workshop.write("commands", format!("break {source}:{line}\nrun\n{commands}")).unwrap();
        let printed =
            Tool::new("gdb", "gdb").inside(workshop.folder()).words("-nx -batch -x commands program").run().unwrap();
        let answers: Vec<_> = printed.split("---\n").collect();
        assert!(answers[0].contains(&format!("{source}:{line}\n")) && answers.len() == session.len() + 1, "{printed}");
        for ((command, expected), answer) in session.iter().zip(&answers[1..]) {
            assert!(
                regex_lite::Regex::new(&format!("(?s){expected}")).unwrap().is_match(answer),
                "{command}: {answer}"
            );
        }
    }
}

fn native() -> Option<Workshop> {
    built().find(|recipe| recipe.run == "{exe}").map(|recipe| Workshop::new(recipe).unwrap())
}

#[test]
#[ignore = "needs clang-22 and gdb"]
fn gdb_follows_c() {
    let Some(workshop) = native() else { return };
    translate(&workshop, "locals.c", "-O0 -g -fPIE -S");
    let record = concat!(
        r"\{corners = \{\{x = 1, y = 2\}, \{x = 3, y = 4\}\}, ",
        r#"name = \w+ "global", low = 5, high = 300, state = off\}"#
    );
    debug(
        &workshop,
        "locals.c",
        "at break",
        &[
            ("backtrace", r"#0  inspect \(copy=..., count=10\).*#1 .* in main \(\) at \S*locals.c:41"),
            ("info locals", "square = 9\nindex = 3\n.*total = 14"),
            ("print copy", record),
            ("print global", record),
            ("print hidden", r"\{10, 20, 30\}"),
            ("print calls + per_thread", "= 117"),
            ("next", "after loop"),
            ("info locals", r"^\w+ = \d+\n\w+ = \d+\n$"),
            ("next", "observe"),
            ("step", r"observe \(pointer=0x7.*in observe"),
        ],
    );
    debug(&workshop, "locals.c", "in stretch", &[("print list", r"\{1, 2, 3\}")]);
    translate(&workshop, "locals.c", "-O2 -g -fPIE -c");
    debug(
        &workshop,
        "locals.c",
        "in observe",
        &[
            ("continue 2", "in observe"),
            (
                "backtrace",
                r"#0  observe .*#1 .* in inlined \(factor=.*locals.c:16.*#2  inspect .*locals.c:32.*#3 .* in main",
            ),
            ("up", "observe"),
            ("print scaled", r"\{x = 6, y = 9\}"),
            ("up", "return total"),
            ("print total", "= 14"),
        ],
    );
}

#[test]
#[ignore = "needs clang-22 and gdb"]
fn gdb_follows_cpp() {
    let Some(workshop) = native() else { return };
    translate(&workshop, "classes.cpp", "-O0 -g -fPIE -c");
    debug(
        &workshop,
        "classes.cpp",
        "in area",
        &[
            ("backtrace", r"#0  shapes::Square<short, 2>::area \(this=.*operator\(\).*extra=3.* in measure .* in main"),
            ("print *this", "colour = shapes::Colour::green.*side = 4, filled = 1, shade = 17"),
            ("print shapes::Shape::count + Scale", "= 4"),
            ("print word.parts[1][0]", "= 2 "),
            ("ptype shapes::Shape", r"virtual int area\(void\) const"),
        ],
    );
}

#[test]
#[ignore = "needs llvm-22 and gdb"]
fn gdb_follows_rust() {
    let Some(workshop) = native() else { return };
    translate(&workshop, "enums.rs", "-g --emit=llvm-ir");
    debug(
        &workshop,
        "enums.rs",
        "in size",
        &[
            ("backtrace", r#"#0  enums::size \(figure=\w+, name=.*#1 .* in enums::main"#),
            ("print *figure", r"Figure<i32>::Line\(-2, 5\)"),
            ("print disc", r"Disc\{radius: 200\}"),
            ("print large", r"\[3, 3, 3, 3, 3\]"),
            ("print niche", "None"),
            ("print wide.1", "'x'"),
            ("print enums::LIMIT", r"Some\(9\)"),
        ],
    );
}

#[test]
#[ignore = "needs clang-22, llvm-22 and gdb"]
fn linked_modules_keep_their_units() {
    let Some(workshop) = native() else { return };
    translate(&workshop, "classes.cpp", "-O0 -g -fPIE -c -Dmain=unused");
    std::fs::rename(workshop.path("in.ir"), workshop.path("other.bc")).unwrap();
    translate(&workshop, "locals.c", "-O0 -g -fPIE -c");
    workshop.llvm("llvm-link", "other.bc in.ir -o in.ir").run().unwrap();
    debug(
        &workshop,
        "locals.c",
        "after loop",
        &[("info source", "language is c\\."), ("print total", "= 14"), ("info line measure", "classes.cpp")],
    );
}

/// A function whose last call is `depth` blocks or inlined calls deep, with a variable whose type is as deep.
fn deep_module(depth: usize, is_inlined: bool, outermost: usize) -> String {
    let mut text = format!(
        "define void @f() !dbg !3 {{
           %x = alloca i8
           #dbg_declare(ptr %x, !4, !DIExpression(), !{last})
           store volatile i8 1, ptr %x, !dbg !{last}
           ret void, !dbg !{last}
         }}
         !llvm.dbg.cu = !{{!0}}
         !llvm.module.flags = !{{!1}}
         !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
         !1 = !{{i32 2, !\"Debug Info Version\", i32 3}}
         !2 = !DIFile(filename: \"a \\22b\\0A.c\", directory: \"\")
         !3 = distinct !DISubprogram(name: \"f\", file: !2, line: 1, unit: !0)
         !4 = !DILocalVariable(name: \"x\", scope: !{block}, type: !{ty})
         !10 = !DILocation(line: 1, scope: !3)
         !11 = distinct !DILexicalBlock(scope: !{outermost}, file: !2)
         !12 = !DICompositeType(tag: DW_TAG_structure_type, size: 8)\n",
        last = 10 + 3 * depth,
        block = if is_inlined { 3 } else { 11 + 3 * depth },
        ty = 12 + 3 * depth,
    );
    for location in (1..=depth).map(|level| 10 + 3 * level) {
        let [call, outer, member, block, ty] = [location - 3, location - 2, location - 1, location + 1, location + 2];
        let scope = if is_inlined { format!("!3, inlinedAt: !{call}") } else { format!("!{block}") };
        text += &format!(
            "!{location} = !DILocation(line: 2, scope: {scope})
             !{block} = distinct !DILexicalBlock(scope: !{outer}, file: !2)
             !{ty} = !DICompositeType(tag: DW_TAG_structure_type, size: 8, scope: !{member})\n"
        );
    }
    text
}

#[test]
#[ignore = "needs llvm-22"]
fn any_depth_is_written_and_a_cycle_is_refused() {
    let Some(workshop) = native() else { return };
    for (is_inlined, as_assembly) in [(false, false), (true, false), (false, true)] {
        workshop.write("in.ir", deep_module(20_000, is_inlined, 3)).unwrap();
        compile(&workshop, "in.ir", "", as_assembly, "out.o");
        verify(&workshop, "out.o", "deep scopes");
        assert!(workshop.llvm("llvm-dwarfdump", "out.o").run().unwrap().contains("DW_OP_fbreg"));
    }
    let error = dagsel::compile(deep_module(2, false, 17).as_bytes(), &Default::default()).unwrap_err();
    assert!(error.message().contains("lies within itself"), "{error}");
}
