//! All that a build script has to do for its targets.

use crate::{Refreshed, refresh_target, write_if_changed};
use quote::{format_ident, quote};
use rayon::prelude::*;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Generates each of these descriptions, in parallel, with the `hooks.rs` beside it if there is one. Mistakes go to
/// standard error. The crate then has `ALL: &[&dagsel::Description]`, in the same order, by
/// `include!(concat!(env!("OUT_DIR"), "/targets.rs"));`.
pub fn build_targets(descriptions: &[impl AsRef<Path>]) -> ExitCode {
    let targets = descriptions.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>();
    let Err(error) = targets.map_err(Into::into).and_then(|targets| run(&targets)) else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn run(targets: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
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
    Ok(write_if_changed(&out.join("targets.rs"), &index(targets, &out)?)?)
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn tables_of(target: &Path, out: &Path) -> PathBuf {
    out.join(format!("{}.rs", name_of(target)))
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
                use dagsel::vocabulary::*;
                #hooks
                include!(#tables);
            }
        }
    });
    let all = targets.iter().map(module);
    let file = quote!(#(#modules)* pub static ALL: &[&dagsel::Description] = &[#(&#all::DESCRIPTION),*];);
    Ok(prettyplease::unparse(&syn::parse2(file)?))
}
