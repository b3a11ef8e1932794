//! Joins the recipes of all targets, so that an installed fuzzer needs no source tree.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=targets");
    let mut recipes = String::new();
    for folder in fs::read_dir("targets")? {
        let file = folder?.path().join("run.toml");
        if file.exists() {
            recipes += &(fs::read_to_string(file)? + "\n");
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("run.toml"), recipes)?)
}
