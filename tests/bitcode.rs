//! Bitcode gives what its text gives, whichever version of LLVM wrote it.

use dagsel::{Format, Options};
use dagsel_harness::{Recipe, Tool, Workshop};
use std::time::Duration;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sources");

fn x86() -> Option<&'static Recipe> {
    dagsel_harness::recipes().iter().find(|it| it.name == "x86_64" && dagsel::description(&it.triple).is_ok())
}

fn compile(workshop: &Workshop, name: &str) -> dagsel::Result<Vec<u8>> {
    let triple = Some(workshop.recipe.triple.clone());
    let options =
        Options { triple, format: Format::Object, position_independent: true, verify: true, ..Default::default() };
    dagsel::compile(&std::fs::read(workshop.path(name)).unwrap(), &options).map(|output| output.bytes)
}

fn assembled(workshop: &Workshop, text: &str) -> Vec<u8> {
    workshop.write("in.ll", text).unwrap();
    workshop.llvm("llvm-as", "in.ll -o in.bc").run().unwrap();
    std::fs::read(workshop.path("in.bc")).unwrap()
}

#[test]
#[ignore = "needs llvm-22"]
fn every_test_program_gives_the_object_of_its_text() {
    let Some(recipe) = x86() else { return };
    let (workshop, mut compared) = (Workshop::new(recipe).unwrap(), 0);
    let layout = dagsel::description(&recipe.triple).unwrap().data_layout;
    for file in walkdir::WalkDir::new("tests/run").into_iter().map(|entry| entry.unwrap().into_path()) {
        let is_foreign = |text: String| text.contains("; TARGETS:") && !text.contains("x86_64");
        if file.extension().is_none_or(|extension| extension != "ll")
            || is_foreign(std::fs::read_to_string(&file).unwrap())
        {
            continue;
        }
        let assemble = workshop.llvm("llvm-as", &format!("-data-layout={layout} -o in.bc"));
        assemble.arg(file.canonicalize().unwrap()).run().unwrap();
        workshop.llvm("llvm-dis", "in.bc -o in.ll").run().unwrap();
        match (compile(&workshop, "in.bc"), compile(&workshop, "in.ll")) {
            (Err(ours), Err(of_text)) => assert!(ours.message().ends_with(of_text.message()), "{file:?}: {ours}"),
            (ours, of_text) => {
                assert!(ours == of_text, "{file:?}: {:?}", ours.err());
                compared += 1;
            }
        }
    }
    assert!(compared > 20);
}

#[test]
#[ignore = "needs clang-15, clang-19 and clang-22"]
fn all_versions_of_clang_give_working_programs() {
    let Some(recipe) = x86() else { return };
    let workshop = Workshop::new(recipe).unwrap();
    for (source, printed) in
        [("constants.c", "7 8\n1 4\n3 2 300\n-2 -1.250000 42\n1 11 1.25\none\n"), ("classes.cpp", "54 -6 2 2\n")]
    {
        for (version, flags) in [15, 19, 22].into_iter().flat_map(|it| [(it, "-O0"), (it, "-O2 -g")]) {
            let clang = format!("clang-{version}");
            for (form, name) in [("-c", "in.bc"), ("-S", "in.ll")] {
                let words = format!("--target={} {flags} {form} -emit-llvm -fPIE -o {name}", recipe.triple);
                Tool::new(&clang, &clang)
                    .inside(workshop.folder())
                    .words(&words)
                    .arg(format!("{SOURCES}/{source}"))
                    .run()
                    .unwrap();
            }
            let object = compile(&workshop, "in.bc").unwrap();
            assert!(object == compile(&workshop, "in.ll").unwrap(), "{source} from {clang} {flags}");
            workshop.write("in.o", object).unwrap();
            workshop.link("in.o -lstdc++", "pic", "program").unwrap();
            assert_eq!(workshop.run("program", Duration::from_secs(60)).unwrap(), printed, "{clang} {flags}");
        }
    }
}

#[test]
#[ignore = "needs llvm-22 and clang-15"]
fn wrappers_are_opened_and_errors_name_their_cause() {
    let Some(recipe) = x86() else { return };
    let workshop = Workshop::new(recipe).unwrap();
    let result = |bytes: &[u8]| workshop.write("in.bc", bytes).map(|()| compile(&workshop, "in.bc")).unwrap();
    let refusal = |bytes: &[u8]| result(bytes).unwrap_err().render("in.bc", bytes);

    let plain = assembled(&workshop, "define i32 @one() { ret i32 1 }");
    let header = [0x0b17_c0de, 0, 20, plain.len() as u32, 0].map(u32::to_le_bytes).concat();
    assert!(result(&[&header, &plain, &[0; 7][..]].concat()).unwrap() == result(&plain).unwrap());
    for length in 4..plain.len() - 4 {
        assert!(refusal(&plain[..length]).contains("cut short"), "{length}");
    }

    let unknown =
        assembled(&workshop, "declare void @llvm.odd()  define void @f() { call void @llvm.odd()  ret void }");
    assert_eq!(refusal(&unknown), "in.bc: in `@f`: the intrinsic `llvm.odd` is not supported");

    let typed = "-Xclang -no-opaque-pointers -c -emit-llvm -o old.bc";
    let clang = Tool::new("clang-15", "clang-15").inside(workshop.folder());
    clang.words(typed).arg(format!("{SOURCES}/classes.cpp")).run().unwrap();
    assert!(refusal(&std::fs::read(workshop.path("old.bc")).unwrap()).contains("typed pointers"));
}
