//! From files to syntax trees: the preprocessor makes one text of all files, and pest parses it in batches of
//! statements, on other threads while the evaluator works through the batches before.

mod preprocess;
mod tree;

use std::io;
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

pub(crate) use preprocess::{Input, Program, preprocess, unescape};
use tree::Tree;
pub(crate) use tree::{Cursor, Rule, Syntax};

use crate::{Diagnostic, limits};

pub(crate) const STATEMENT_WORDS: [&str; 12] =
    ["def", "defm", "let", "class", "defvar", "foreach", "if", "multiclass", "assert", "defset", "deftype", "dump"];

/// Small enough that pest's token queue stays in the cache.
const BATCH_BYTES: usize = 8 << 10;
/// Parsing is rarely more than this many times the work of evaluating.
const MOST_HELPERS: usize = 3;

/// A thread with room for the deepest input that the limits let through, in an unoptimised build.
fn deep_thread() -> thread::Builder {
    thread::Builder::new().stack_size(128 << 20)
}

/// Runs `work` on a [`deep_thread`], because the caller's stack may be small.
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        Ok(deep_thread().spawn_scoped(scope, work)?.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Hands `consume` the statements in order, up to the first syntax error, and returns all syntax errors.
pub(crate) fn parse(program: &Program, mut consume: impl FnMut(Cursor<'_>) -> ControlFlow<()>) -> Vec<Diagnostic> {
    let mut batches = Vec::new();
    let mut bounds = &program.statement_bounds[..];
    while bounds.len() > 1 {
        let last = bounds.partition_point(|&bound| bound < bounds[0] + BATCH_BYTES).min(bounds.len() - 1);
        batches.push((&bounds[..=last], OnceLock::new()));
        bounds = &bounds[last..];
    }
    let claimed = AtomicUsize::new(0);
    let parse_next = || {
        let Some((bounds, trees)) = batches.get(claimed.fetch_add(1, Ordering::Relaxed)) else { return false };
        trees.get_or_init(|| parse_batch(&program.text, bounds));
        true
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        for _ in 1..cores.min(batches.len()).min(MOST_HELPERS + 1) {
            // Without helpers, this thread parses everything itself.
            _ = deep_thread().spawn_scoped(scope, || while parse_next() {});
        }
        let mut errors = Vec::new();
        let results = batches.iter().flat_map(|(_, trees)| {
            while trees.get().is_none() && parse_next() {}
            trees.wait()
        });
        for result in results {
            match result {
                Ok(tree) if errors.is_empty() && consume(tree.roots()).is_break() => break,
                Ok(_) => {}
                Err(_) if errors.len() == limits::ERRORS => break,
                Err(error) => errors.push(Diagnostic::clone(error)),
            }
        }
        claimed.store(batches.len(), Ordering::Relaxed);
        errors
    })
}

fn parse_batch<'t>(text: &'t str, bounds: &[usize]) -> Vec<Result<Tree<'t>, Box<Diagnostic>>> {
    match Tree::parse(text, bounds[0]..bounds[bounds.len() - 1]) {
        // Each statement may have an error of its own.
        Err(_) if bounds.len() > 2 => bounds.windows(2).map(|pair| Tree::parse(text, pair[0]..pair[1])).collect(),
        whole => vec![whole],
    }
}
