//! `dagsel-tblgen`: TableGen to records or to a selector, with the options of llvm-tblgen.

mod lsp;
mod sources;

use std::error::Error;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser};
use dagsel::command::shared::{Outcome, is_standard, parse_options, write_file};
use dagsel_codegen_gen::Loaded;
use dagsel_dsl::{Loader, Records, Severity, limits};

/// Reads a TableGen file, and prints its records or the selector of the target that it describes.
#[derive(Parser)]
#[command(name = "dagsel-tblgen", version, args_override_self = true)]
struct Options {
    /// The file to read; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Further files to format
    #[arg(requires = "format")]
    further: Vec<PathBuf>,
    /// Check the target as --gen-dag-isel does, or with --format the layout, and write nothing
    #[arg(long, conflicts_with_all = ["output", "depfile", "print_records", "dump_json", "gen_dag_isel", "report"])]
    check: bool,
    /// The features that --report counts on, such as m,a
    #[arg(long, value_name = "FEATURES", value_delimiter = ',', requires = "report")]
    mattr: Vec<String>,
    /// Look for included files in DIR, after the working directory and before the folder of FILE
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define the macro NAME
    #[arg(short = 'D', value_name = "NAME")]
    macros: Vec<String>,
    /// Write to OUT; `-` is standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Write a Makefile rule that makes OUT depend on the included files
    #[arg(short, value_name = "DEPFILE")]
    depfile: Option<PathBuf>,
    /// Leave OUT untouched if it already holds the output
    #[arg(long)]
    write_if_changed: bool,
    /// Do not warn of template parameters that are never used
    #[arg(long)]
    no_warn_on_unused_template_args: bool,
    #[command(flatten)]
    action: Action,
}

#[derive(Args)]
#[group(multiple = false)]
struct Action {
    /// Print every class and def (the default)
    #[arg(long)]
    print_records: bool,
    /// Print every def as JSON
    #[arg(long)]
    dump_json: bool,
    /// Read the file and print nothing
    #[arg(long)]
    null_backend: bool,
    /// Print the Rust that is generated for the target
    #[arg(long)]
    gen_dag_isel: bool,
    /// Print how the target handles each operation at each type
    #[arg(long)]
    report: bool,
    /// Lay out the files in place, or standard input to standard output
    #[arg(long)]
    format: bool,
    /// Write a small target to start from into target-descriptions/NAME/, or into the folder OUT
    #[arg(long, value_name = "NAME")]
    new_target: Option<String>,
    /// Serve an editor over standard input and output
    #[arg(long)]
    lsp: bool,
    /// Print the reference for the prelude
    #[arg(long)]
    reference: bool,
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Err(error) = run(&parse_options(Options::command())) else { return ExitCode::SUCCESS };
    // These two come rendered, each mistake under a heading of its own.
    if error.is::<dagsel_dsl::Errors>() || error.is::<dagsel_codegen_gen::Error>() {
        _ = writeln!(io::stderr(), "{error}");
    } else {
        _ = writeln!(io::stderr(), "error: {error}");
    }
    ExitCode::FAILURE
}

fn run(options: &Options) -> Outcome {
    match &options.action {
        Action { lsp: true, .. } => return lsp::serve(options),
        Action { new_target: Some(name), .. } => return sources::new_target(name, &options.output),
        Action { format: true, .. } => {
            return sources::format([&options.file].into_iter().chain(&options.further), options.check);
        }
        Action { reference: true, .. } => {
            return write_file(&options.output, false, |out| out.write_all(dagsel_codegen_gen::reference().as_bytes()));
        }
        _ => {}
    }
    if options.depfile.is_some() && is_standard(&options.output) {
        return Err("-d needs -o, to name the file that depends on the includes".into());
    }
    let loaded = load(options)?;
    if let Ok(records) = &loaded {
        for remark in records.remarks() {
            if remark.severity() != Severity::Warning || !options.no_warn_on_unused_template_args {
                _ = writeln!(io::stderr(), "{}\n", records.sources().render(remark));
            }
        }
    }
    if options.check {
        dagsel_codegen_gen::check(&loaded)?;
    }
    let code = options.action.gen_dag_isel.then(|| dagsel_codegen_gen::readable_code(&loaded)).transpose()?;
    let report = options.action.report.then(|| dagsel_codegen_gen::report(&loaded, &options.mattr)).transpose()?;
    let records = loaded?;
    if let Some(depfile) = &options.depfile {
        write_file(depfile, false, |out| out.write_all(dependency_rule(options, &records).as_bytes()))?;
    }
    write_file(&options.output, options.write_if_changed, |out| match options.action {
        _ if options.action.null_backend || options.check => Ok(()),
        _ if let Some(text) = code.as_ref().or(report.as_ref()) => out.write_all(text.as_bytes()),
        Action { dump_json: true, .. } => records.write_json(out),
        _ => records.write_text(out),
    })?;
    // The process is about to end, which frees the records faster.
    std::mem::forget(records);
    Ok(())
}

/// A target includes files from its own folder, as it does in `cargo build`.
fn loader(options: &Options, file: &Path) -> Loader {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let directories = options.include_dirs.iter().map(PathBuf::as_path).chain(folder);
    let loader = directories.fold(dagsel_codegen_gen::loader(), Loader::include_dir);
    options.macros.iter().fold(loader, Loader::define)
}

fn read_standard_input() -> Result<String, String> {
    let text = io::read_to_string(io::stdin().take(limits::SOURCE_BYTES as u64 + 1));
    text.map_err(|cause| format!("cannot read standard input: {cause}"))
}

fn load(options: &Options) -> Result<Loaded, Box<dyn Error>> {
    let loader = loader(options, &options.file);
    if !is_standard(&options.file) {
        return Ok(loader.load(&options.file));
    }
    Ok(loader.load_text("<stdin>", &read_standard_input()?))
}

fn dependency_rule(options: &Options, records: &Records) -> String {
    let escaped = |path: &Path| path.display().to_string().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    let mut included: Vec<_> = records.files().filter(|&file| file != options.file).map(escaped).collect();
    included.sort();
    format!("{}:{}\n", escaped(&options.output), included.iter().map(|file| format!(" {file}")).collect::<String>())
}
