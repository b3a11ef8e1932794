//! Generates each target in `target-descriptions/`, and a file that lists them.

use dagsel_codegen_gen::{Refreshed, refresh_target, write_if_changed};
use quote::{format_ident, quote};
use rayon::prelude::*;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("target-descriptions");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=target-descriptions");
    let targets = enabled_targets(&root)?;
    let all: Vec<_> = targets.par_iter().map(|path| refresh_target(path, &tables_of(path, &out))).collect();
    let mut mistakes = Vec::new();
    for refreshed in all {
        match refreshed {
            Ok(Refreshed { files, .. }) => {
                files.iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
            }
            Err(error) => mistakes.push(error.to_string()),
        }
    }
    if !mistakes.is_empty() {
        return Err(mistakes.join("\n\n").into());
    }
    Ok(write_if_changed(&out.join("targets.rs"), &index(&targets, &out)?)?)
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn tables_of(target: &Path, out: &Path) -> PathBuf {
    out.join(format!("{}.rs", name_of(target)))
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

fn index(targets: &[PathBuf], out: &Path) -> Result<String, Box<dyn Error>> {
    let module = |target: &PathBuf| {
        format_ident!("target_{}", name_of(target).replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
    };
    let modules = targets.iter().map(|target| {
        let (module, tables) = (module(target), tables_of(target, out).display().to_string());
        let hooks = Some(target.with_file_name("hooks.rs")).filter(|path| path.exists());
        let hooks = hooks.map(|path| path.display().to_string());
        let hooks = hooks.map(|path| quote!(#[allow(clippy::duplicate_mod)] #[path = #path] mod hooks;));
        quote! {
            // Rust that a description pastes together may add zero or multiply by one.
            #[allow(clippy::identity_op)]
            mod #module {
                use dagsel_backend::description::vocabulary::*;
                #hooks
                include!(#tables);
            }
        }
    });
    let all = targets.iter().map(module);
    let file = quote!(#(#modules)* pub static ALL: &[&Description] = &[#(&#all::DESCRIPTION),*];);
    Ok(prettyplease::unparse(&syn::parse2(file)?))
}
