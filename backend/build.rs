//! Generates the types, operations and generic rules from the prelude.

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    let files = match dagsel_codegen_gen::generate_generic() {
        Ok(files) => files,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    };
    for (name, code) in ["declarations.rs", "rules.rs"].into_iter().zip(files) {
        std::fs::write(out.join(name), code).expect("OUT_DIR is writable");
    }
    ExitCode::SUCCESS
}
