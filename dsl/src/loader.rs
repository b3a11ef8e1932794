//! The way in: options, then a file or a text.

use std::path::{Path, PathBuf};

use crate::{Diagnostic, Errors, Records};

/// Reads TableGen. One loader can load many files, each on its own.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) macros: Vec<String>,
    pub(crate) builtins: Vec<(String, &'static str)>,
}

impl Loader {
    /// A loader with no include directories and no macros.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// Adds a directory in which `include` looks, after the working directory and those added before.
    pub fn include_dir(mut self, directory: impl AsRef<Path>) -> Loader {
        self.include_dirs.push(directory.as_ref().to_owned());
        self
    }

    /// Defines a macro for `#ifdef`.
    pub fn define(mut self, name: impl Into<String>) -> Loader {
        self.macros.push(name.into());
        self
    }

    /// Adds a file that `include "name"` finds before any on disk.
    pub fn builtin(mut self, name: &str, text: &'static str) -> Loader {
        self.builtins.push((name.to_owned(), text));
        self
    }

    /// Reads and evaluates a file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Records, Errors> {
        self.load_text(&path.as_ref().to_string_lossy(), "")
    }

    /// Evaluates `text`, which messages call `name`.
    pub fn load_text(&self, name: &str, _text: &str) -> Result<Records, Errors> {
        Err(Errors {
            sources: Default::default(),
            diagnostics: vec![Diagnostic::error(format!("{name}: no evaluator"))],
        })
    }
}
