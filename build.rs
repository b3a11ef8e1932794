//! Generates each target in `target-descriptions/`, and a file that lists them.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    println!("cargo::rerun-if-changed=target-descriptions");
    // The tables are full of pointers, which the loader of a position-independent program rewrites at every start.
    if env::var("TARGET")?.ends_with("-linux-gnu") && !env::var("CARGO_CFG_TARGET_FEATURE")?.contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    Ok(dagsel_codegen_gen::build_targets(&enabled_targets(Path::new("target-descriptions"))?))
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// In each folder whose cargo feature is on, the .td files whose names start with the folder's.
fn enabled_targets(root: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let mut targets = Vec::new();
    for folder in fs::read_dir(root)? {
        let folder = folder?.path();
        let name = name_of(&folder);
        if !folder.is_dir() || !features.split(',').any(|feature| feature == name || feature == "all-targets") {
            continue;
        }
        for file in fs::read_dir(folder)? {
            let file = file?.path();
            if file.extension().is_some_and(|extension| extension == "td") && name_of(&file).starts_with(&name) {
                targets.push(file);
            }
        }
    }
    targets.sort();
    Ok(targets)
}
