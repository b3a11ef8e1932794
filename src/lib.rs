//! A retargetable compiler back end: LLVM IR in, assembly or objects out.
//!
//! ```
//! let source = "define i32 @twice(i32 %x) {\n  %sum = add i32 %x, %x\n  ret i32 %sum\n}";
//! let options = dagsel::Options { triple: Some("x86_64-linux-gnu".into()), ..Default::default() };
//! let output = dagsel::compile(source.as_bytes(), &options)?;
//! assert!(String::from_utf8_lossy(&output.bytes).contains("twice:"));
//!
//! let broken = b"define void @f() {\n  ret i32 0\n}";
//! let error = dagsel::compile(broken, &options).unwrap_err();
//! assert_eq!(error.position(broken).map(|position| position.line), Some(2));
//! # Ok::<(), dagsel::Error>(())
//! ```
//!
//! [`Options`] has the command's options, and [`report`] what a compilation can tell of itself. For a target of your
//! own, `dagsel-codegen-gen` makes the [`Description`] that [`compile_for`] and [`command::main`] take.

#![warn(missing_docs)]

// Generated code names the crate as that of another does.
extern crate self as dagsel;

pub mod command;
mod targets;

pub use dagsel_backend::description::Description;
#[doc(hidden)]
pub use dagsel_backend::description::vocabulary;
pub use dagsel_backend::emit::Format;
pub use dagsel_backend::error::{Error, Position, Result};
pub use dagsel_backend::schedule::Order;

/// Times, listings, the rules that were used and drawings of the DAG. [`Options`] asks for each.
///
/// ```
/// let source = b"define i32 @eighth(i32 %x) {\n  %y = udiv i32 %x, 8\n  ret i32 %y\n}";
/// let options = dagsel::Options { record_rules: true, ..Default::default() };
/// let report = dagsel::compile(source, &options)?.report;
/// assert!(report.rules.iter().any(|used| used.rule.kind == dagsel::report::RuleKind::Combine));
/// # Ok::<(), dagsel::Error>(())
/// ```
pub mod report {
    pub use dagsel_backend::graph::{Graph, GraphBlock, GraphNode};
    pub use dagsel_backend::matcher::{Applied, Finding, Rule, RuleKind};
    pub use dagsel_backend::report::{Phase, Report};
}

#[cfg(doc)]
use report::Rule;
use report::{Phase, Report};

use dagsel_backend::emit;
use dagsel_backend::pipeline::{self, Settings};

/// The targets in this build.
pub static TARGETS: &[&Description] = targets::ALL;

/// How to compile. The default is what the command does with no options.
#[derive(Clone, Debug)]
pub struct Options {
    /// False for `-O0`, and true for all other levels.
    pub optimize: bool,
    /// Stands in for the module's own triple. If neither has one, that of this machine is used.
    pub triple: Option<String>,
    /// Stands in for each function's `target-cpu`.
    pub processor: Option<String>,
    /// Such as `+popcnt,-sse4.1`. It applies after each function's `target-features`.
    pub features: String,
    /// Such as `lp64d`, where a target has several.
    pub abi: Option<String>,
    /// The order of instructions within a block, in place of the target's own choice.
    pub order: Option<Order>,
    /// Such as `medium`. It stands in for the module's own.
    pub code_model: Option<String>,
    /// `all` or `non-leaf`: which functions keep a frame pointer, of those that don't say.
    pub frame_pointer: Option<String>,
    /// Whether the code may be loaded at any address, as shared libraries and most executables are.
    pub position_independent: bool,
    /// Assembly or an object.
    pub format: Format,
    /// Whether each function gets a section of its own.
    pub function_sections: bool,
    /// Whether each variable does.
    pub data_sections: bool,
    /// The most threads; 0 for one on each core. The output does not depend on it.
    pub threads: usize,
    /// Whether to check the DAG after each phase, and the register allocation.
    pub verify: bool,
    /// Whether [`Report::time`] is filled in.
    pub time_phases: bool,
    /// The phases after which [`Report::listing`] shows each function.
    pub print_after: Vec<Phase>,
    /// Whether [`Report::rules`] is filled in.
    pub record_rules: bool,
    /// The rules and patterns to do without, by their [`Rule::origin`].
    pub skipped_rules: Vec<String>,
    /// The pattern, rule, instruction or `file.td:line` that [`Report::findings`] is about.
    pub explain: Option<String>,
    /// Whether each line of assembly says which pattern made it.
    pub annotate: bool,
    /// Whether [`Report::graphs`] is filled in.
    pub record_graphs: bool,
    /// Limits the report, but for its times, to this function.
    pub function: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimize: true,
            triple: None,
            processor: None,
            features: String::new(),
            abi: None,
            order: None,
            code_model: None,
            frame_pointer: None,
            position_independent: false,
            format: Format::Assembly,
            function_sections: false,
            data_sections: false,
            threads: 0,
            verify: false,
            time_phases: false,
            print_after: Vec::new(),
            record_rules: false,
            skipped_rules: Vec::new(),
            explain: None,
            annotate: false,
            record_graphs: false,
            function: None,
        }
    }
}

/// What a compilation gives.
#[derive(Clone, Debug)]
pub struct Output {
    /// The assembly or the object.
    pub bytes: Vec<u8>,
    /// What the options asked to know.
    pub report: Report,
}

/// Compiles a module of LLVM IR, which is text or bitcode.
pub fn compile(source: &[u8], options: &Options) -> Result<Output> {
    compile_for(targets::choose(TARGETS, source, options)?, source, options)
}

/// The same for a given target, such as one that your own crate has built. The triple is not checked.
pub fn compile_for(description: &'static Description, source: &[u8], options: &Options) -> Result<Output> {
    let &Options { format, position_independent, function_sections, data_sections, .. } = options;
    let settings = Settings {
        optimize: options.optimize,
        triple: options.triple.as_deref(),
        processor: options.processor.as_deref(),
        features: &options.features,
        abi: options.abi.as_deref(),
        order: options.order,
        code_model: options.code_model.as_deref(),
        frame_pointer: options.frame_pointer.as_deref(),
        emit: emit::Options { format, position_independent, function_sections, data_sections },
        threads: options.threads,
        verify: options.verify,
        time_phases: options.time_phases,
        print_after: &options.print_after,
        record_rules: options.record_rules,
        skipped_rules: &options.skipped_rules,
        explain: options.explain.as_deref(),
        annotate: options.annotate,
        record_graphs: options.record_graphs,
        function: options.function.as_deref(),
    };
    pipeline::compile(description, source, &settings).map(|(bytes, report)| Output { bytes, report })
}

/// The target in this build that a triple means.
///
/// ```
/// assert!(dagsel::description("x86_64-linux-gnu").is_ok());
/// assert!(dagsel::description("x86_64-apple-darwin").is_err());
/// ```
pub fn description(triple: &str) -> Result<&'static Description> {
    targets::find(TARGETS, triple)
}
