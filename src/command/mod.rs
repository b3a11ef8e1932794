//! The command `dagsel`: LLVM IR to assembly or an object, with the options of llc.

mod inspect;
mod processors;
#[doc(hidden)]
pub mod shared;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::report::Phase;
use crate::{Description, Format, Order};
use clap::{CommandFactory, Parser, ValueEnum};
use shared::{Outcome, is_standard, parse_options, write_file};

/// Compiles LLVM IR to assembly or to an object. A long option may have one dash or two.
#[derive(Parser)]
#[command(name = "dagsel", version, args_override_self = true)]
struct Options {
    /// The file to compile; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Write to OUT; `-` is standard output [default: FILE with .s or .o]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// 0 leaves out all optimisation; 1, 2 and 3 are the same
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=3))]
    level: u8,
    /// The target [default: the module's, or else this machine]
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The target's architecture, if no -mtriple is given
    #[arg(long, value_name = "ARCH")]
    march: Option<String>,
    /// The processor, in place of each function's own; `help` lists them
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    /// Features to add and to take away, such as +popcnt,-sse4.1; `help` lists them
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// The ABI, where a target has several
    #[arg(long, value_name = "ABI")]
    target_abi: Option<String>,
    /// Whether the code may be loaded at any address
    #[arg(long, value_name = "MODEL", default_value = "static")]
    relocation_model: RelocationModel,
    /// How to order the instructions of a block
    #[arg(long = "pre-RA-sched", value_name = "ORDER", default_value = "default")]
    scheduler: Scheduler,
    /// How far apart code and data may be [default: the module's, or else small]
    #[arg(long, value_name = "MODEL")]
    code_model: Option<String>,
    /// Which functions keep a frame pointer, of those that don't say
    #[arg(long, value_name = "WHICH", value_parser = ["all", "non-leaf", "reserved", "none"])]
    frame_pointer: Option<String>,
    /// What to write; `null` compiles to an object and drops it
    #[arg(long, value_name = "TYPE", default_value = "asm")]
    filetype: FileType,
    /// Give each function a section of its own
    #[arg(long)]
    function_sections: bool,
    /// Give each variable a section of its own
    #[arg(long)]
    data_sections: bool,
    /// Use at most N threads; 0 is one for each core
    #[arg(short = 'j', value_name = "N", default_value_t = 0)]
    threads: usize,
    /// Print the time of each phase to standard error
    #[arg(long)]
    time_passes: bool,
    /// Print each function to standard error after PHASE
    #[arg(long, value_name = "PHASE", value_delimiter = ',')]
    print_after: Vec<Phase>,
    /// Print each use of a rule or pattern to standard error
    #[arg(long)]
    print_rules: bool,
    /// Say why a pattern, rule, instruction or FILE.td:LINE did or did not match each node
    #[arg(long, value_name = "NAME")]
    explain: Option<String>,
    /// Comment each line of assembly with the pattern that made it
    #[arg(long)]
    annotate: bool,
    /// Print how often each rule and pattern was used to standard error
    #[arg(long)]
    stats: bool,
    /// Draw the DAG after each phase, as a web page
    #[arg(long, value_name = "PAGE")]
    view_dags: Option<PathBuf>,
    /// Write the same for Graphviz
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "-")]
    dot: Option<PathBuf>,
    /// Print, explain, count and draw only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Do without a rule or pattern, as -print-rules names it
    #[arg(long, value_name = "RULE")]
    skip_rule: Vec<String>,
    /// Check the DAG after each phase, and the register allocation
    #[arg(long)]
    verify_machineinstrs: bool,
    #[command(flatten)]
    _accepted: Accepted,
}

/// Options of llc that ask for nothing, or for what is done anyway.
#[derive(clap::Args)]
struct Accepted {
    #[arg(long, hide = true, value_parser = ["default", "hard"])]
    float_abi: Option<String>,
    #[arg(long, hide = true, value_parser = ["on", "fast"])]
    fp_contract: Option<String>,
    #[arg(long, hide = true, value_parser = ["posix", "single"])]
    thread_model: Option<String>,
    #[arg(long, hide = true, value_parser = ["default", "dwarf"])]
    exception_model: Option<String>,
    #[arg(short = 'x', hide = true, value_parser = ["ir"])]
    language: Option<String>,
    #[arg(long = "asm-verbose", hide = true, num_args = 0..=1, require_equals = true, default_missing_value = "",
          aliases = ["addrsig", "disable-verify", "relax-elf-relocations", "x86-relax-relocations", "debugger-tune",
                     "enable-misched", "fast-isel", "global-isel", "optimize-regalloc", "regalloc"])]
    hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RelocationModel {
    Static,
    Pic,
}

#[derive(Clone, Copy, ValueEnum)]
enum Scheduler {
    Default,
    Source,
    ListBurr,
    #[value(alias = "list-ilp")]
    ListHybrid,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FileType {
    Asm,
    Obj,
    Null,
}

/// Runs the command for these targets, which are [`TARGETS`](crate::TARGETS) or those of your own crate.
pub fn main(targets: &[&'static Description]) -> ExitCode {
    let list: String = targets.iter().map(|it| format!("\n  {:<12}{}", it.target.name, it.summary)).collect();
    let version: &str = format!("{}\n\nTargets:{list}", env!("CARGO_PKG_VERSION")).leak();
    let Err(error) = run(targets, parse_options(Options::command().long_version(version))) else {
        return ExitCode::SUCCESS;
    };
    _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

fn run(targets: &[&'static Description], options: Options) -> Outcome {
    let wants_help = options.mcpu.iter().chain(&options.mattr).any(|word| word == "help");
    let name = if is_standard(&options.file) { "<stdin>".into() } else { options.file.display().to_string() };
    let source = if wants_help && is_standard(&options.file) { Ok(Vec::new()) } else { read(&options.file) };
    let source = source.map_err(|cause| format!("cannot read `{name}`: {cause}"))?;
    let path = options.output.unwrap_or_else(|| default_output(&options.file, options.filetype));
    let settings = crate::Options {
        optimize: options.level > 0,
        triple: options.mtriple.or(options.march.map(|name| crate::targets::triple_of_architecture(targets, &name))),
        processor: options.mcpu,
        features: options.mattr.join(","),
        abi: options.target_abi,
        order: match options.scheduler {
            Scheduler::Default => None,
            Scheduler::Source => Some(Order::Source),
            Scheduler::ListBurr => Some(Order::Pressure),
            Scheduler::ListHybrid => Some(Order::Latency),
        },
        code_model: options.code_model,
        frame_pointer: options.frame_pointer,
        position_independent: options.relocation_model == RelocationModel::Pic,
        format: if options.filetype == FileType::Asm { Format::Assembly } else { Format::Object },
        function_sections: options.function_sections,
        data_sections: options.data_sections,
        threads: options.threads,
        verify: options.verify_machineinstrs,
        time_phases: options.time_passes,
        print_after: options.print_after,
        record_rules: options.print_rules || options.stats,
        explain: options.explain,
        annotate: options.annotate,
        record_graphs: options.view_dags.is_some() || options.dot.is_some(),
        function: options.function,
        skipped_rules: options.skip_rule,
    };
    let target = crate::targets::choose(targets, &source, &settings);
    if wants_help {
        let target = target?;
        return write_file(Path::new("-"), false, |out| processors::list(target, out));
    }
    let output = target.and_then(|target| crate::compile_for(target, &source, &settings));
    let output = output.map_err(|error| error.render(&name, &source))?;
    _ = io::stderr().write_all(output.report.listing.as_bytes());
    let (report, lines) = (&output.report, inspect::Lines::new(&name, &source));
    if options.print_rules {
        _ = io::stderr().write_all(inspect::list_rules(&lines, &report.rules).as_bytes());
    }
    if options.stats {
        _ = io::stderr().write_all(inspect::count_rules(&report.rules).as_bytes());
    }
    if let Some(query) = &settings.explain {
        _ = io::stderr().write_all(inspect::list_findings(&lines, query, &report.findings).as_bytes());
    }
    if let Some(page) = &options.view_dags {
        let html = inspect::page(&lines, &report.graphs)?;
        write_file(page, false, |out| out.write_all(html.as_bytes()))?;
    }
    if let Some(file) = &options.dot {
        write_file(file, false, |out| out.write_all(inspect::dot(&report.graphs).as_bytes()))?;
    }
    if options.time_passes {
        _ = write!(io::stderr(), "{}", output.report.time_table());
    }
    if options.filetype == FileType::Null {
        Ok(())
    } else {
        write_file(&path, false, |out| out.write_all(&output.bytes))
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !is_standard(path) {
        return std::fs::read(path);
    }
    let mut source = Vec::new();
    io::stdin().take(1 << 32).read_to_end(&mut source).map(|_| source)
}

/// Only `.ll` or `.bc` is replaced, so that the name is never that of the input.
fn default_output(input: &Path, filetype: FileType) -> PathBuf {
    let extension = if filetype == FileType::Obj { "o" } else { "s" };
    match input.extension() {
        _ if is_standard(input) => input.into(),
        Some(own) if own == "ll" || own == "bc" => input.with_extension(extension),
        _ => input.with_added_extension(extension),
    }
}
