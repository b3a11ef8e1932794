//! What can be checked of WebAssembly and PTX without running them.

use dagsel_harness::{Failure, Tool, expand};
use std::path::{Path, PathBuf};

fn compile(file: &Path, flags: &str, output: &Path) -> Result<String, Failure> {
    let tool = Tool::new(env!("CARGO_BIN_EXE_dagsel"), "dagsel").words(flags).arg("-verify-machineinstrs");
    tool.arg(file).arg("-o").arg(output).run()
}

fn programs() -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new("tests/run").sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
    let has_foreign_assembly = |text: String| text.contains("; TARGETS:") && text.contains(" asm ");
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "ll"))
        .filter(move |path| !has_foreign_assembly(std::fs::read_to_string(path).unwrap()))
}

/// The programs use much that these machines lack. That must be a plain error.
fn is_refused(result: Result<String, Failure>) -> bool {
    match result {
        Err(Failure::Failed { status, stderr, .. }) if status.code() == Some(1) && !stderr.contains("internal") => true,
        other => other.map(|_| false).unwrap(),
    }
}

#[test]
#[cfg(any(feature = "all-targets", feature = "nvptx"))]
#[ignore = "needs ptxas"]
fn ptxas_accepts_all_output() {
    let (folder, mut accepted) = (tempfile::tempdir().unwrap(), 0);
    let ptx = folder.path().join("out.ptx");
    let own = ["examples/gpu/kernels.ll", "tests/codegen/nvptx/kernels.ll"].map(PathBuf::from);
    for (file, [chip, level]) in
        own.iter().cloned().chain(programs()).flat_map(|it| [(it.clone(), ["sm_70", "-O0"]), (it, ["sm_90", "-O2"])])
    {
        if is_refused(compile(&file, &format!("-mtriple=nvptx64-nvidia-cuda -mcpu={chip} {level}"), &ptx)) {
            assert!(!own.contains(&file), "{}", file.display());
            continue;
        }
        let ptxas = Tool::new(expand("{pip}/nvidia/cuda_nvcc/bin/ptxas"), "what `scripts/test` installs");
        let result = ptxas.words(&format!("-c -O0 -arch {chip} -o out.cubin out.ptx")).inside(folder.path()).run();
        result.unwrap_or_else(|failure| panic!("{} for {chip}: {failure}", file.display()));
        accepted += 1;
    }
    assert!(accepted >= 30, "{accepted}");
}

#[test]
#[cfg(any(feature = "all-targets", feature = "wasm"))]
#[ignore = "needs llvm-22"]
fn webassembly_is_encoded_as_llvm_mc_encodes_its_text() {
    let (folder, mut compared) = (tempfile::tempdir().unwrap(), 0);
    let llvm =
        |command: &str, words: &str| Tool::new(command, "llvm-22").words(words).inside(folder.path()).run().unwrap();
    // The linker fills in these operands, so they may differ.
    let linked = regex_lite::Regex::new(
        r"(?m)(call|call_indirect|global\..et)\s.*$|^.*\n.*R_WASM_(MEMORY|TABLE_INDEX).*$|R_WASM.*",
    )
    .unwrap();
    let code = |object: &str| -> Vec<String> {
        let listing = llvm("llvm-objdump-22", &format!("-dr --no-leading-addr --no-show-raw-insn {object}"));
        let listing = linked.replace_all(listing.split_once("CODE").map_or("", |it| it.1), "$1");
        // An assembler orders functions by their first mention.
        let mut functions: Vec<_> = listing.split("\n<").collect();
        functions.sort_unstable();
        let lines = functions
            .into_iter()
            .flat_map(str::lines)
            .filter(|line| !line.ends_with(':') && !line.trim_end().ends_with(':'));
        lines
            .map(|line| line.split('#').next().unwrap().trim().into())
            .filter(|line: &String| !line.is_empty())
            .collect()
    };
    for file in programs() {
        if !is_refused(compile(&file, "-mtriple=wasm32-wasip1", &folder.path().join("text.s"))) {
            compile(&file, "-mtriple=wasm32-wasip1 -filetype=obj", &folder.path().join("ours.o")).unwrap();
            llvm("llvm-mc-22", "-triple=wasm32 -mcpu=generic -filetype=obj text.s -o theirs.o");
            let (ours, theirs) = (code("ours.o"), code("theirs.o"));
            assert_eq!(ours.iter().zip(&theirs).find(|(a, b)| a != b), None, "{}", file.display());
            assert_eq!(ours.len(), theirs.len());
            compared += ours.len();
        }
    }
    assert!(compared > 5_000, "{compared}");
}
