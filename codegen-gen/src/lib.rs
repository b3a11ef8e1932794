//! Turns target descriptions into checked tables, as Rust source for a build script to write out.
//!
//! ```text
//! records -> model (types, nodes, machine) -> patterns (tree, types, tests) -> matcher tables -> Rust
//! ```

mod errors;
mod fields;
mod machine;
mod model;
mod output;
mod pattern;
mod snippet;
mod table;

use dagsel_dsl::{Loader, Records};
use errors::Errors;
use proc_macro2::TokenStream;
use std::fmt;
use std::path::{Path, PathBuf};

macro_rules! prelude_files {
    ($($name:literal),*) => { [$((concat!("dagsel/", $name), include_str!(concat!("../prelude/", $name)))),*] };
}

const PRELUDE: [(&str, &str); 9] = prelude_files!(
    "prelude.td",
    "types.td",
    "nodes.td",
    "patterns.td",
    "machine.td",
    "calling.td",
    "combines.td",
    "expansions.td",
    "libcalls.td"
);

/// Every mistake that was found, rendered with its source.
#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The outcome of generating one target.
pub struct Generated {
    pub code: Result<String, Error>,
    /// The files that were read. The outcome may change when one of them does.
    pub files: Vec<PathBuf>,
}

/// A loader that finds `include "dagsel/prelude.td"`.
pub fn loader() -> Loader {
    PRELUDE.into_iter().fold(Loader::new(), |loader, (name, text)| loader.builtin(name, text))
}

/// Generates the target that `path` describes. It includes files from its own folder.
pub fn generate_target(path: &Path) -> Generated {
    match loader().include_dir(path.parent().unwrap_or(Path::new("."))).load(path) {
        Ok(records) => Generated { code: target_code(&records), files: records.files().map(Path::to_owned).collect() },
        Err(errors) => {
            Generated { code: Err(Error(errors.to_string())), files: errors.files().map(Path::to_owned).collect() }
        }
    }
}

/// The Rust for the target among `records`: a static `DESCRIPTION`, in a module that has a submodule `hooks`.
pub fn target_code(records: &Records) -> Result<String, Error> {
    generate(records, output::target).map(|[code]| code)
}

/// The Rust that the pipeline takes from the prelude: its types and operations, and its rules.
pub fn generate_generic() -> Result<[String; 2], Error> {
    let records = loader().load_text("generic.td", "include \"dagsel/prelude.td\"\n");
    generate(&records.map_err(|errors| Error(errors.to_string()))?, output::generic)
}

fn generate<const N: usize>(
    records: &Records,
    build: fn(&Records, &mut Errors) -> Option<[TokenStream; N]>,
) -> Result<[String; N], Error> {
    let mut errors = Errors::default();
    match build(records, &mut errors) {
        Some(files) if errors.is_empty() => Ok(files.map(|tokens| {
            prettyplease::unparse(&syn::parse2(tokens).expect("generated tokens are made of parsed parts"))
        })),
        _ => Err(Error(errors.render(records))),
    }
}
