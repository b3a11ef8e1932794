//! `dagsel-fuzz`: finds wrong code on any target. `docs/fuzzing.md` is its manual.

mod abi;
mod campaign;
mod coverage;
mod csmith;
mod intrinsics;
mod judge;
mod lab;
mod program;
mod programs;

use campaign::Campaign;
use clap::{CommandFactory, Parser, ValueEnum};
use lab::{Lab, Machine};
use std::collections::BTreeSet;
use std::error::Error;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{fmt, fs};

/// Compiles random programs with dagsel and with llc, runs them, and reduces any that differ.
#[derive(Parser)]
#[command(name = "dagsel-fuzz", version)]
struct Options {
    /// The target, as its recipe names it
    #[arg(long, default_value = std::env::consts::ARCH)]
    target: String,
    /// The kinds of program, each in turn
    #[arg(long, value_delimiter = ',', default_value = "ir")]
    mode: Vec<Mode>,
    /// The same seed gives the same programs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many cases of each mode, over all shards [default: ir 1000, patterns one for each, abi 500, csmith 20]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Start no more cases of a mode after N seconds
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// Check only the Ith of N equal shares, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (usize, usize),
    /// Check only the case of this number
    #[arg(long, value_name = "N", conflicts_with_all = ["count", "shard"])]
    only: Option<usize>,
    /// What to compare with
    #[arg(long, default_value = "llc")]
    reference: Reference,
    /// List the rules and patterns whose code was never executed
    #[arg(long)]
    coverage: bool,
    /// Types and operations to leave out, such as half,frem,vectors
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    without: Vec<String>,
    /// Where to save what is found
    #[arg(long, short, value_name = "FOLDER", default_value = "fuzz-findings")]
    output: PathBuf,
    /// Stop after reducing N failures
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = |text: &str| text.parse().map(NonZeroUsize::get))]
    max_failures: usize,
    /// The most time for reducing a Csmith program
    #[arg(long, value_name = "N", default_value_t = 300)]
    reduce_seconds: u64,
    /// Test this `dagsel` command in place of the compiler that is built in
    #[arg(long, value_name = "PATH")]
    compiler: Option<PathBuf>,
    /// Use N threads [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// How llvm-reduce asks whether a file still fails.
    #[arg(long, hide = true, num_args = 2, requires = "only")]
    judge: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    /// Random functions
    Ir,
    /// A function for each selection pattern and rule
    Patterns,
    /// Calls between dagsel's code and llc's, with random signatures
    Abi,
    /// Programs from Csmith and clang
    Csmith,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Reference {
    Llc,
    /// Our own, which needs no LLVM
    Evaluator,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let pair = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    pair.filter(|&(index, count)| (1..=count).contains(&index) && count < 1 << 20)
        .ok_or("expected I/N, with I from 1 to N")
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // It runs itself under this name to compile.
    if std::env::args_os().next().is_some_and(|name| name == "dagsel") {
        return dagsel::command::main(dagsel::TARGETS);
    }
    match run(&dagsel::command::shared::parse_options(Options::command())) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn machine(options: &Options) -> Result<Machine, Box<dyn Error>> {
    let built = dagsel_harness::recipes()
        .iter()
        .filter(|it| it.can_run())
        .filter_map(|it| Some((it, dagsel::description(&it.triple).ok()?)));
    let Some((recipe, description)) = built.clone().find(|(recipe, _)| recipe.name == options.target) else {
        let names: Vec<_> = built.map(|(recipe, _)| recipe.name.as_str()).collect();
        return Err(format!("no target is named `{}`; this build has {}", options.target, names.join(", ")).into());
    };
    let mut without: Vec<_> = recipe.without.split_whitespace().map(String::from).collect();
    without.extend(options.without.iter().cloned());
    without.extend((!description.data_layout.contains("f80")).then(|| "x86_fp80".into()));
    if let Some(name) = without.iter().find(|name| !program::can_leave_out(name)) {
        return Err(format!("`{name}` is not a type, operation or class that can be left out").into());
    }
    let find = |path| fs::canonicalize(path).map_err(|cause| format!("cannot find the compiler: {cause}"));
    Ok(Machine {
        recipe,
        description,
        pointer_bits: u32::from(description.target.pointer_bytes) * 8,
        big_endian: description.target.big_endian,
        code_space: description.data_layout.split('-').find_map(|item| item.strip_prefix('P')),
        capacity: recipe.capacity.unwrap_or(usize::MAX),
        without,
        counts_rules: options.coverage,
        compiler: options.compiler.as_ref().map(find).transpose()?,
    })
}

/// Whether all passed.
fn run(options: &Options) -> Result<bool, Box<dyn Error>> {
    let machine: &Machine = Box::leak(machine(options)?.into());
    if let ([how, file], Some(only)) = (&options.judge[..], options.only) {
        let (number, kind) = how.split_once(':').ok_or("expected a way and a kind of failure")?;
        let ways = Campaign::new(options, machine, Mode::Csmith).ways(only);
        let way = ways.get(number.parse::<usize>()?).ok_or("no such way")?;
        return Ok(csmith::still_fails(&Lab::new(machine)?, fs::read_to_string(file)?, way, kind == "refusal")?);
    }
    if options.reference == Reference::Evaluator && options.mode.contains(&Mode::Csmith) {
        return Err("the evaluator can't run Csmith's programs; they need `--reference llc`".into());
    }
    let (mut passed, mut used) = (true, BTreeSet::new());
    for &mode in &options.mode {
        let report = Campaign::new(options, machine, mode).run()?;
        passed &= report.failed == 0;
        used.extend(report.rules);
    }
    if options.coverage {
        // A trap may share its line with code that ran, but no passing case can have run it.
        let patterns = program::Patterns::new(machine);
        used.retain(|&rule| !patterns.is_trap(rule));
        write!(io::stdout(), "{}", coverage::report(machine.description, &used))?;
    }
    Ok(passed)
}
