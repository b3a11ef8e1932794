//! Times `dagsel` beside `llc-22`, each as a whole process on one thread. `docs/performance.md` says how to run it.

use clap::Parser;
use dagsel_harness::{Failure, Tool};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

#[derive(Parser)]
struct Options {
    /// The .ll files to compile [default: Csmith programs, optimised by clang]
    files: Vec<PathBuf>,
    /// Options for both compilers
    #[arg(long, default_value = "-O2", allow_hyphen_values = true)]
    flags: String,
    /// Of so many runs, the fastest counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let Err(failure) = run(Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {failure}");
    ExitCode::FAILURE
}

fn run(mut options: Options) -> Result<(), Failure> {
    let folder = tempfile::tempdir()?;
    if options.files.is_empty() {
        options.files.push(generate(folder.path())?);
    }
    println!("{:<24}{:>12}{:>12}{:>8}", "", "llc-22", "dagsel", "ratio");
    let mut logarithms = 0.0;
    for file in &options.files {
        let time = |tool: Tool| {
            let tool = tool.words(&options.flags).words("-filetype=obj -o").arg(folder.path().join("out.o")).arg(file);
            let start = Instant::now();
            tool.within(Duration::from_secs(3600)).run().map(|_| start.elapsed().as_secs_f64() * 1e3)
        };
        let (mut theirs, mut ours) = (f64::MAX, f64::MAX);
        for _ in 0..options.runs {
            theirs = theirs.min(time(Tool::new("llc-22", "llvm-22"))?);
            ours = ours.min(time(Tool::new(env!("CARGO_BIN_EXE_dagsel"), "dagsel").arg("-j1"))?);
        }
        let name = file.file_name().unwrap_or_default().display().to_string();
        println!("{name:<24}{theirs:>9.1} ms{ours:>9.1} ms{:>8.1}", theirs / ours);
        logarithms += (theirs / ours).ln();
    }
    println!("{:<48}{:>8.1}", "geometric mean", (logarithms / options.files.len() as f64).exp());
    Ok(())
}

/// One module of many programs, so that starting the process counts for little.
fn generate(folder: &Path) -> Result<PathBuf, Failure> {
    let mut link = Tool::new("llvm-link-22", "llvm-22").words("-S -o csmith.ll").inside(folder);
    for seed in 1..=40 {
        Tool::new("csmith", "csmith").words(&format!("--seed {seed} -o {seed}.c")).inside(folder).run()?;
        let words = format!("-O2 -w -S -emit-llvm -I/usr/include/csmith -Dmain=main{seed} {seed}.c");
        Tool::new("clang-22", "clang-22").words(&words).inside(folder).run()?;
        link = link.arg(format!("{seed}.ll"));
    }
    link.run().map(|_| folder.join("csmith.ll"))
}
