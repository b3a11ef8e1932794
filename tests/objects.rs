//! What needs a generated program or a look into the object: far branches, libraries, and ELF headers.

use dagsel::{Format, Options};
use dagsel_harness::{Failure, Recipe, Tool, Workshop};
use std::time::Duration;

fn built() -> impl Iterator<Item = &'static Recipe> {
    dagsel_harness::recipes().iter().filter(|recipe| {
        recipe.can_run()
            && recipe.runs.is_empty()
            && dagsel::description(&recipe.triple).is_ok_and(|it| !it.target.is_virtual())
    })
}

fn compile(recipe: &Recipe, workshop: &Workshop, flags: &str) -> Result<(), Failure> {
    let compiler = Tool::new(env!("CARGO_BIN_EXE_dagsel"), "").inside(workshop.folder());
    format!("{} {flags}", recipe.target_flags()).split_whitespace().fold(compiler, Tool::arg).run().map(drop)
}

/// A loop that runs three times, and on odd rounds branches over `count` stores of a wide value.
fn long_loop(count: usize) -> String {
    let filler = "  store volatile i256 %wide, ptr @sink\n".repeat(count);
    format!(
        "@sink = global i256 0, align 16
define i8 @rounds() {{
entry:
  br label %loop
loop:
  %round = phi i8 [ 0, %entry ], [ %next, %join ]
  %runs = phi i8 [ 0, %entry ], [ %total, %join ]
  %bit = and i8 %round, 1
  %odd = icmp ne i8 %bit, 0
  br i1 %odd, label %join, label %long, !prof !0
long:
  %wide = zext i8 %round to i256
{filler}  %more = add i8 %runs, 10
  br label %join
join:
  %total = phi i8 [ %runs, %loop ], [ %more, %long ]
  %next = add i8 %round, 1
  %again = icmp ult i8 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i8 %total
}}
!0 = !{{!\"branch_weights\", i32 1, i32 9}}\n"
    )
}

#[test]
#[ignore = "needs the emulators"]
fn branches_reach_over_any_distance() {
    for recipe in built() {
        let workshop = Workshop::new(recipe).unwrap();
        workshop.write("main.c", "unsigned char rounds(void);\nint main(void) { return rounds() != 20; }\n").unwrap();
        // Only on these is a mebibyte beyond the reach of the usual long branch.
        let beyond_jumps = ["riscv64", "sparc64"].contains(&&*recipe.name).then_some((76_000, "obj"));
        let long = if recipe.capacity.is_some() { 100 } else { 4200 };
        for (count, filetype) in [(20, "asm"), (long, "asm"), (long, "obj")].into_iter().chain(beyond_jumps) {
            workshop.write("case.ll", long_loop(count)).unwrap();
            let attempt = || {
                compile(recipe, &workshop, &format!("-O0 -filetype={filetype} case.ll"))?;
                if filetype == "asm" {
                    workshop.assemble("case.s", "case.o")?;
                }
                workshop.link("case.o main.c", "static", "case")?;
                workshop.run("case", Duration::from_secs(60))
            };
            attempt().unwrap_or_else(|failure| panic!("{}, {count} stores, {filetype}: {failure}", recipe.name));
        }
    }
}

#[test]
fn elf_flags_name_the_processor_and_the_abi() {
    let cases = [
        ("riscv64", None, "", None, 0),
        ("riscv64", None, "+d,+c", None, 5),
        ("riscv32", None, "+d", Some("ilp32"), 0),
        ("avr", Some("atmega1284p"), "", None, 51),
        ("avr", Some("attiny85"), "", None, 25),
    ];
    for (triple, processor, features, abi, flags) in cases.into_iter().filter(|it| dagsel::description(it.0).is_ok()) {
        let options = Options {
            triple: Some(triple.into()),
            processor: processor.map(String::from),
            features: features.into(),
            abi: abi.map(String::from),
            format: Format::Object,
            ..Default::default()
        };
        let object = dagsel::compile(b"", &options).unwrap().bytes;
        assert_eq!(object[if triple == "riscv64" { 48 } else { 36 }], flags, "{triple} {features}");
    }
}

#[test]
fn what_an_abi_rules_out_is_refused() {
    let far_jump = "declare void @far()\ndefine void @f() {\nmusttail call void @far()\nret void\n}";
    let vector = r#"define void @f(<4 x i32> %v) "target-features"="+vector" { ret void }"#;
    for (name, text, cause) in [("ppc64le", far_jump, "may leave the module"), ("s390x", vector, "a vector of 128")] {
        let Some(recipe) = built().find(|recipe| recipe.name == name) else { continue };
        let workshop = Workshop::new(recipe).unwrap();
        workshop.write("case.ll", text).unwrap();
        let failure = compile(recipe, &workshop, "case.ll").unwrap_err().to_string();
        assert!(failure.contains(cause), "{name}: {failure}");
    }
}

#[test]
#[ignore = "needs the emulators"]
fn the_example_collector_moves_what_is_alive() {
    for recipe in built().filter(|recipe| ["x86_64", "aarch64", "riscv64"].contains(&&*recipe.name)) {
        let workshop = Workshop::new(recipe).unwrap();
        workshop.write("list.ll", include_str!("../examples/collector/list.ll")).unwrap();
        workshop.write("collector.c", include_str!("../examples/collector/collector.c")).unwrap();
        for flags in ["-O0", "-O2", "-O2 -frame-pointer=all"] {
            let attempt = || {
                compile(recipe, &workshop, &format!("{flags} -relocation-model=pic -filetype=obj list.ll"))?;
                workshop.link("list.o collector.c", "pic", "list")?;
                workshop.run("list", Duration::from_secs(60))
            };
            attempt().unwrap_or_else(|failure| panic!("{}, {flags}: {failure}", recipe.name));
        }
    }
}

/// The library's variable, its resolver and its calls all go through the dynamic linker.
#[test]
fn a_shared_library_can_be_overridden() {
    let recipe = built().find(|recipe| recipe.is_native()).expect("this machine's target is built");
    let workshop = Workshop::new(recipe).unwrap();
    let library = "@count = global i32 1
@per_thread = thread_local global i32 20
@own = internal thread_local(localdynamic) global i32 300
@chosen = ifunc i32 (), ptr @choose
define internal ptr @choose() { ret ptr @total }
define i32 @hook() { ret i32 0 }
define internal i32 @total() {
  %a = load i32, ptr @count
  %b = load i32, ptr @per_thread
  %c = load i32, ptr @own
  %d = call i32 @hook()
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %all = add i32 %ab, %cd
  ret i32 %all
}";
    let main = "extern int count, chosen(void); extern _Thread_local int per_thread;
int hook(void) { return 4000; }
int main(void) { count++; per_thread += 10; return chosen() != 4332; }";
    workshop.write("library.ll", library).unwrap();
    workshop.write("main.c", main).unwrap();
    compile(recipe, &workshop, "-relocation-model=pic -filetype=obj library.ll").unwrap();
    workshop.link("-shared -Wl,-z,text library.o", "", "library.so").unwrap();
    workshop.link("main.c ./library.so", "static", "main").unwrap();
    workshop.run("main", Duration::from_secs(60)).unwrap();
}

/// No dynamic linker for Hexagon is at hand, but the static one says whether the code would need to be changed.
#[test]
#[ignore = "needs lld-22"]
fn code_for_hexagon_can_be_shared() {
    for recipe in built().filter(|recipe| recipe.name == "hexagon") {
        let workshop = Workshop::new(recipe).unwrap();
        for text in [include_str!("codegen/hexagon-pic.ll"), include_str!("run/switches.ll")] {
            workshop.write("library.ll", text).unwrap();
            compile(recipe, &workshop, "-relocation-model=pic -filetype=obj library.ll").unwrap();
            workshop.llvm("ld.lld", "-shared -z text library.o -o library.so").run().unwrap();
        }
    }
}

/// Lazy binding and the dynamic model of thread-local storage both need to find the table.
#[test]
#[ignore = "needs the emulators"]
fn a_shared_library_finds_its_offset_table() {
    let library = "@per_thread = thread_local global i32 20
@own = internal global [20000 x i32] zeroinitializer
declare i32 @hook(i32)
define i32 @total() {
  store volatile i32 300, ptr getelementptr (i32, ptr @own, i32 19000)
  %first = call i32 @hook(i32 1)
  %a = load i32, ptr @per_thread
  %b = load volatile i32, ptr getelementptr (i32, ptr @own, i32 19000)
  %ab = add i32 %a, %b
  %all = add i32 %ab, %first
  %second = tail call i32 @hook(i32 %all)
  ret i32 %second
}";
    let main = "extern int total(void); extern _Thread_local int per_thread;
int hook(int x) { return x + 4000; }
int main(void) { per_thread += 10; return total() != 8331; }";
    let names = ["arm", "mips", "mipsel", "ppc64le", "s390x", "sparc64"];
    for recipe in built().filter(|recipe| names.contains(&&*recipe.name)) {
        let (workshop, triple) = (Workshop::new(recipe).unwrap(), recipe.triple.replace("armv7", "arm"));
        workshop.write("library.ll", library).unwrap();
        workshop.write("main.c", main).unwrap();
        let run = |command: String| {
            let (program, words) = command.split_once(' ').unwrap();
            Tool::new(program, &recipe.packages).words(words).inside(workshop.folder()).run().unwrap()
        };
        let link =
            |inputs, output| recipe.link.replace(" -static", "").replace("{objs}", inputs).replace("{exe}", output);
        compile(recipe, &workshop, "-relocation-model=pic -filetype=obj library.ll").unwrap();
        run(link("-shared -Wl,-z,text library.o", "library.so"));
        run(link("main.c ./library.so", "main"));
        run(recipe.run.replace("{exe}", &format!("-L /usr/{triple} -E LD_LIBRARY_PATH=/usr/{triple}/lib ./main")));
    }
}
