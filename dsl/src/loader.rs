//! The way in: options, then a file or a text.

use std::path::{Path, PathBuf};

use crate::eval::Evaluator;
use crate::syntax::{Input, on_deep_stack, parse, preprocess};
use crate::{Diagnostic, Errors, Records, Severity, SourceMap};

/// Reads TableGen. One loader can load many files, each on its own.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) macros: Vec<String>,
    pub(crate) unsaved: Vec<(PathBuf, String)>,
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

    /// Takes `text` for the contents of a file, as an editor has them. `path` must be canonical, if the file exists.
    pub fn unsaved(mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> Loader {
        self.unsaved.push((path.into(), text.into()));
        self
    }

    /// Reads and evaluates a file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Records, Errors> {
        self.run(Input::File(path.as_ref()))
    }

    /// Evaluates `text`, which messages call `name`.
    pub fn load_text(&self, name: &str, text: &str) -> Result<Records, Errors> {
        self.run(Input::Text { name, text })
    }

    fn run(&self, input: Input<'_>) -> Result<Records, Errors> {
        on_deep_stack(|| self.evaluate(input)).unwrap_or_else(|cause| {
            Err(Errors::fatal(SourceMap::default(), Diagnostic::error(format!("cannot start a thread: {cause}"))))
        })
    }

    fn evaluate(&self, input: Input<'_>) -> Result<Records, Errors> {
        let (program, sources) = preprocess(self, input);
        let program = match program {
            Ok(program) => program,
            Err(error) => return Err(Errors::fatal(sources, *error)),
        };
        let mut evaluator = Evaluator::new();
        let syntax_errors = parse(&program, |statements| evaluator.run(statements));
        let has_reached_end = syntax_errors.is_empty() && !evaluator.is_over();
        let (store, mut remarks) = evaluator.finish();
        remarks.extend(syntax_errors);
        let records = Records { store, sources, remarks };
        if records.remarks.iter().any(|remark| remark.severity() == Severity::Error) {
            return Err(Errors { records: Box::new(records), has_reached_end });
        }
        Ok(records)
    }
}
