//! Every intrinsic of every target compiles. Those that only compute give what they give with `llc-22`.

use dagsel_backend::dag::Ty;
use dagsel_backend::description::Description;
use dagsel_backend::target::{Intrinsic, Meaning};
use dagsel_harness::{Tool, Workshop};
use std::time::Duration;

const ROUNDS: usize = 24;

fn spelled(ty: Ty) -> String {
    let element =
        if ty.is_integer() { format!("i{}", ty.bits()) } else { ["float", "double"][ty.bits() as usize / 64].into() };
    if ty.is_vector() { format!("<{} x {element}>", ty.lanes()) } else { element }
}

fn is_constant(intrinsic: &Intrinsic, position: usize) -> bool {
    match intrinsic.meaning {
        Meaning::Nodes(_, constants) => constants >> position & 1 != 0,
        Meaning::Assembly(_, constraints) => {
            constraints.split(',').nth(intrinsic.results.len() + position) == Some("n")
        }
    }
}

fn only_computes(description: &Description, intrinsic: &Intrinsic) -> bool {
    let has_effect = match intrinsic.meaning {
        Meaning::Nodes(nodes, _) => description.ops[usize::from(nodes[0].0)].writes,
        Meaning::Assembly(template, _) => template.contains("($") || template.contains("[$"),
    };
    !has_effect && !intrinsic.results.is_empty() && !intrinsic.operands.is_empty()
}

/// A function that takes operands from `%in`, and stores the results at `%out`.
fn function(number: usize, intrinsic: &Intrinsic) -> String {
    let list = |types: &[Ty]| types.iter().copied().map(spelled).collect::<Vec<_>>().join(", ");
    let result = match intrinsic.results {
        [] => "void".into(),
        [only] => spelled(*only),
        several => format!("{{ {} }}", list(several)),
    };
    let (mut body, mut arguments) = (String::new(), Vec::new());
    for (position, ty) in intrinsic.operands.iter().copied().map(spelled).enumerate() {
        body += &format!("%p{position} = getelementptr i8, ptr %in, i32 {}\n", 32 * position);
        body += &format!("%a{position} = load {ty}, ptr %p{position}, align 1\n");
        arguments.push(if is_constant(intrinsic, position) { format!("{ty} 4") } else { format!("{ty} %a{position}") });
    }
    let call = format!("call {result} @llvm.{}({})", intrinsic.name, arguments.join(", "));
    body += &if result == "void" { call } else { format!("%r = {call}\nstore {result} %r, ptr %out, align 1") };
    let declaration = format!("declare {result} @llvm.{}({})", intrinsic.name, list(intrinsic.operands));
    format!("{declaration}\ndefine void @f{number}(ptr %in, ptr %out) {{\n{body}\nret void\n}}\n")
}

/// The operands are any bits, small numbers, or floats of modest size.
fn driver(intrinsics: &[&Intrinsic]) -> String {
    let each = |(number, it): (usize, &&Intrinsic)| format!("void f{number}(); try(\"{}\", f{number});\n", it.name);
    let calls: String = intrinsics.iter().enumerate().map(each).collect();
    format!(
        r#"#include <stdio.h>
        static void try(const char *name, void (*f)(void *, void *)) {{
            unsigned long long seed = 1, in[32], sum = 0;
            unsigned long long masks[] = {{ -1, 15, 0x0000001f0000001f, 0x83ffffff83ffffff }};
            for (int round = 0; round < {ROUNDS}; round++) {{
                unsigned long long out[16] = {{ 0 }};
                for (int i = 0; i < 32; i++) {{
                    seed = seed * 6364136223846793005u + 1442695040888963407u;
                    in[i] = (seed ^ seed >> 29) & masks[round % 4 == 3 ? 3 : i < 4 ? 0 : round % 4];
                    in[i] = round % 4 == 3 ? in[i] | 0x4000000040000000 : in[i];
                }}
                f(in, out);
                for (int i = 0; i < 16; i++) sum = sum * 31 + out[i];
            }}
            printf("%s %llx\n", name, sum);
        }}
        int main(void) {{ {calls} }}"#
    )
}

#[test]
#[ignore = "needs llvm-22, and the packages of each recipe"]
fn intrinsics_agree_with_llc() {
    for recipe in dagsel_harness::recipes().iter().filter(|recipe| !recipe.intrinsic_variants.is_empty()) {
        let Ok(description) = dagsel::description(&recipe.triple) else { continue };
        let (workshop, all) = (Workshop::new(recipe).unwrap(), description.target.intrinsics);
        let compile = |program: &str, flags: &str, intrinsics: &[&Intrinsic]| {
            let functions = intrinsics.iter().enumerate().map(|(number, it)| function(number, it));
            workshop.write("all.ll", functions.collect::<String>()).unwrap();
            let words =
                format!("{} {flags} -relocation-model=pic -filetype=obj all.ll -o all.o", recipe.target_flags());
            Tool::new(program, "llvm-22").words(&words).inside(workshop.folder()).run().unwrap();
        };
        let dagsel = env!("CARGO_BIN_EXE_dagsel");
        for (position, [flags, names]) in recipe.intrinsic_variants.iter().enumerate() {
            if position == 0 {
                compile(dagsel, &format!("{flags} -O0 -verify-machineinstrs"), &all.iter().collect::<Vec<_>>());
            }
            let names = regex_lite::Regex::new(names).unwrap();
            let run: Vec<_> =
                all.iter().filter(|it| only_computes(description, it) && names.is_match(it.name)).collect();
            workshop.write("driver.c", driver(&run)).unwrap();
            let [ours, theirs] = [dagsel, "llc-22"].map(|program| {
                compile(program, &format!("{flags} -verify-machineinstrs"), &run);
                workshop.link("all.o driver.c", "pic", "all").unwrap();
                workshop.run("all", Duration::from_secs(60)).unwrap()
            });
            let wrong: Vec<_> = ours.lines().zip(theirs.lines()).filter(|(a, b)| a != b).collect();
            assert!(wrong.is_empty() && !run.is_empty() && ours.lines().count() == run.len(), "{flags}: {wrong:?}");
        }
    }
}
