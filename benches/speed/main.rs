//! Measures `dagsel` beside `llc-22`, each as a whole process. `docs/performance.md` says how to run it.

mod plot;

use clap::Parser;
use dagsel_harness::{Failure, Tool};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

const DAGSEL: &str = env!("CARGO_BIN_EXE_dagsel");
/// The first is what the others are compared with.
const COMPILERS: [(&str, &str, &str); 4] =
    [("llc", "llc-22", "-O2"), ("llc", "llc-22", "-O0"), ("dagsel", DAGSEL, "-O2"), ("dagsel", DAGSEL, "-O0")];

#[derive(Parser)]
struct Options {
    /// The .ll or .bc files to compile [default: Csmith programs, optimised by clang]
    files: Vec<PathBuf>,
    /// Options for both compilers
    #[arg(long, default_value = "-relocation-model=pic -filetype=obj", allow_hyphen_values = true)]
    flags: String,
    /// The threads of dagsel
    #[arg(short = 'j', default_value_t = 1)]
    threads: usize,
    /// Link each with c++, and time it with these arguments
    #[arg(long, value_name = "ARGUMENTS", allow_hyphen_values = true)]
    run: Option<String>,
    /// Draw compile time against run time
    #[arg(long, value_name = "FILE.svg", requires = "run")]
    plot: Option<PathBuf>,
    /// Of so many rounds, the fastest counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Seconds to compile, KiB of memory, bytes of code, and seconds to run. What was not measured is NaN.
type Figures = [f64; 4];

fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run(mut options: Options) -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    if options.files.is_empty() {
        time_small_module()?;
        options.files.push(generate(folder.path())?);
    }
    println!("{:<30}{:>12}{:>9}{:>9}{:>9}{:>9}", "against llc -O2", "compile", "faster", "memory", ".text", "run");
    let mut all = Vec::new();
    for file in &options.files {
        let figures = measure(&options, file, folder.path())?;
        let ratios = figures.map(|own| std::array::from_fn(|at| own[at] / figures[0][at]));
        let name = file.file_stem().unwrap_or_default().display().to_string();
        (0..4).for_each(|at| print_row(&name, at, &format!("{:.0} ms", figures[at][0] * 1e3), ratios[at]));
        all.push(ratios);
    }
    let mean = |compiler: usize, at: usize| {
        (all.iter().map(|ratios| ratios[compiler][at].ln()).sum::<f64>() / all.len() as f64).exp()
    };
    let means: [Figures; 4] = std::array::from_fn(|compiler| std::array::from_fn(|at| mean(compiler, at)));
    (1..4).for_each(|at| print_row("geometric mean", at, "", means[at]));
    Ok(options.plot.map_or(Ok(()), |path| std::fs::write(path, plot::draw(&means, &all)))?)
}

fn label(compiler: usize) -> String {
    format!("{} {}", COMPILERS[compiler].0, COMPILERS[compiler].2)
}

fn print_row(name: &str, compiler: usize, time: &str, [compile, memory, code, run]: Figures) {
    let row =
        format!("{name:<19}{:<11}{time:>12}{:>9.1}{memory:>9.2}{code:>9.3}{run:>9.3}", label(compiler), 1.0 / compile);
    println!("{}", row.replace("NaN", "  -"));
}

fn timed(tool: Tool) -> Result<(f64, [String; 2]), Failure> {
    let start = Instant::now();
    tool.within(std::time::Duration::from_secs(3600)).run_for_both().map(|text| (start.elapsed().as_secs_f64(), text))
}

/// The compilers take turns, so that a change in the machine's speed meets them all.
fn measure(options: &Options, file: &Path, folder: &Path) -> Result<[Figures; 4], Failure> {
    let mut figures = [[f64::NAN; 4]; 4];
    for round in 0..options.rounds {
        for (at, ((name, program, level), [compile, memory, code, run])) in
            COMPILERS.iter().zip(&mut figures).enumerate()
        {
            let (object, executable) = (folder.join(format!("{at}.o")), folder.join(at.to_string()));
            let tool = Tool::new("time", "time").words("-f %M").arg(program).arg(level).words(&options.flags);
            let tool = if *name == "dagsel" { tool.arg(format!("-j{}", options.threads)) } else { tool };
            let (seconds, [_, report]) = timed(tool.arg(file).arg("-o").arg(&object))?;
            *compile = compile.min(seconds);
            *memory = report.lines().last().and_then(|line| line.parse().ok()).unwrap_or(f64::NAN);
            if options.flags.contains("=obj") {
                *code = bytes_of_code(&object)?;
            }
            let Some(arguments) = &options.run else { continue };
            if round == 0 {
                Tool::new("c++", "g++").arg(&object).arg("-o").arg(&executable).run()?;
            }
            *run = run.min(timed(Tool::new(&executable, "").words(arguments).inside(folder))?.0);
        }
    }
    Ok(figures)
}

fn bytes_of_code(object: &Path) -> Result<f64, Failure> {
    let sections = Tool::new("llvm-size-22", "llvm-22").arg("-A").arg(object).run()?;
    let code = sections.lines().filter(|line| line.starts_with(".text"));
    Ok(code.filter_map(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok()).sum())
}

/// Here starting up is nearly all the work.
fn time_small_module() -> Result<(), Box<dyn std::error::Error>> {
    const FILE: &str = "examples/element.ll";
    for (name, program) in [("llc", "llc-22"), ("dagsel", DAGSEL)] {
        let start = Instant::now();
        for _ in 0..100 {
            let status =
                Command::new(program).args([FILE, "-filetype=obj", "-o", "-"]).stdout(Stdio::null()).status()?;
            status.success().then_some(()).ok_or_else(|| format!("`{program}` ended with {status}"))?;
        }
        println!("{FILE}: {:.2?} by {name}", start.elapsed() / 100);
    }
    let (source, options) =
        (std::fs::read(FILE)?, dagsel::Options { format: dagsel::Format::Object, ..Default::default() });
    let start = Instant::now();
    (0..10_000).try_for_each(|_| dagsel::compile(&source, &options).map(drop))?;
    println!("{FILE}: {:.2?} by the library\n", start.elapsed() / 10_000);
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
