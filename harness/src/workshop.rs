//! A scratch folder in which a recipe's commands run. Files are named relative to it.

use crate::{Failure, Recipe, Tool};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};
use tempfile::TempDir;

pub struct Workshop {
    pub recipe: &'static Recipe,
    folder: TempDir,
}

/// Fills in the folders that a recipe can name.
pub fn expand(words: &str) -> String {
    let pip = env::home_dir().unwrap_or_default().join(".cache/dagsel/pip");
    // A test is one folder further down than the commands.
    let own = env::current_exe().unwrap_or_default();
    let tools = own.ancestors().skip(1).find(|folder| !folder.ends_with("deps")).unwrap_or(&own).display().to_string();
    words.replace("{tools}", &tools).replace("{pip}", &pip.display().to_string()).replace("{files}", ".")
}

impl Workshop {
    pub fn new(recipe: &'static Recipe) -> io::Result<Self> {
        let workshop = Self { recipe, folder: TempDir::with_prefix("dagsel-")? };
        recipe.files.iter().try_for_each(|(name, text)| workshop.write(name, text))?;
        Ok(workshop)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<()> {
        fs::write(self.path(name), contents)
    }

    /// One of LLVM's commands, with its arguments.
    pub fn llvm(&self, program: &str, words: &str) -> Tool {
        let package = if program == "clang" { "clang-22" } else { "llvm-22" };
        self.tool(&format!("{program}-22 {words}"), package)
    }

    fn tool(&self, command: &str, packages: &str) -> Tool {
        let mut words = command.split_whitespace().map(expand);
        let tool = Tool::new(words.next().unwrap_or_default(), packages).inside(self.folder());
        words.fold(tool, Tool::arg)
    }

    fn step(&self, command: &str) -> Tool {
        let Recipe { packages, pip, .. } = self.recipe;
        let from_pip = if pip.is_empty() { String::new() } else { format!(", and {pip} by `scripts/test`") };
        self.tool(command, &format!("{packages}{from_pip}"))
    }

    pub fn assemble(&self, assembly: &str, object: &str) -> Result<(), Failure> {
        self.step(&self.recipe.assemble.replace("{asm}", assembly).replace("{obj}", object)).run().map(drop)
    }

    pub fn compile_c(&self, command: &str, source: &str, object: &str) -> Result<(), Failure> {
        self.step(&command.replace("{c}", source).replace("{obj}", object)).run().map(drop)
    }

    /// Links objects and C files that were compiled for a relocation model.
    pub fn link(&self, inputs: &str, model: &str, executable: &str) -> Result<(), Failure> {
        let inputs = format!("{} {inputs}", self.recipe.models.get(model).map_or("", String::as_str));
        self.step(&self.recipe.link.replace("{objs}", &inputs).replace("{exe}", executable)).run().map(drop)
    }

    /// What a program prints, if it ends with status 0.
    pub fn run(&self, executable: &str, limit: Duration) -> Result<String, Failure> {
        self.step(&self.recipe.run.replace("{exe}", &format!("./{executable}"))).working_for(limit).run()
    }
}
