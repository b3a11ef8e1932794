//! Each file in `tests/assembler/` is for the target of its name. Once linked, it must be the same program whether we
//! or `llvm-mc-22` assembled it.

use dagsel_harness::{Tool, Workshop};

fn listing(workshop: &Workshop, object: &str, flags: &str) -> String {
    let places = "--image-base=0 -Ttext=0x10000 --section-start=.rodata=0x20000 -Tdata=0x30000";
    let words = format!("{object} {places} -o linked -e 0 --no-relax --unresolved-symbols=ignore-all --discard-locals");
    Tool::new("ld.lld-22", "lld-22").words(&words).inside(workshop.folder()).run().unwrap();
    let code = format!("-dz --no-show-raw-insn {} linked", flags.replace("-m", "--m"));
    let views = [("llvm-objdump", &*code), ("llvm-objdump", "-s -j .rodata -j .data linked"), ("llvm-nm", "-S linked")];
    views.map(|(tool, words)| workshop.llvm(tool, words).run().unwrap()).concat()
}

#[test]
#[ignore = "needs llvm-22 and lld-22"]
fn files_assemble_as_with_llvm_mc() {
    for file in std::fs::read_dir("tests/assembler").unwrap().map(|entry| entry.unwrap().path()) {
        let recipe = dagsel_harness::recipes().iter().find(|it| file.file_stem().unwrap() == &*it.name).unwrap();
        if dagsel::description(&recipe.triple).is_err() {
            continue;
        }
        let (workshop, text) = (Workshop::new(recipe).unwrap(), std::fs::read_to_string(&file).unwrap());
        let line = |line: &str| format!("module asm \"{}\"\n", line.replace('\\', "\\5C").replace('"', "\\22"));
        workshop.write("all.ll", text.lines().map(line).collect::<String>()).unwrap();
        workshop.write("all.s", &text).unwrap();
        let words = format!("{} all.ll -filetype=obj -o ours.o", recipe.target_flags());
        Tool::new(env!("CARGO_BIN_EXE_dagsel"), "dagsel").words(&words).inside(workshop.folder()).run().unwrap();
        let words = format!("-triple={} {} -filetype=obj all.s -o theirs.o", recipe.triple, recipe.mc_flags);
        workshop.llvm("llvm-mc", &words).run().unwrap();
        let [ours, theirs] = ["ours.o", "theirs.o"].map(|object| listing(&workshop, object, &recipe.mc_flags));
        ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{}", recipe.name));
        assert!(ours.len() == theirs.len() && ours.lines().count() > 20);
    }
}
