//! Compiles patterns and rules to table entries: parse the source, infer types through both sides, list the tests of
//! each variant, and write the program that makes the result.

mod checks;
mod infer;
pub mod rule;
pub mod selection;
mod sequence;
mod summary;
mod tree;

pub use infer::keys_of;
pub use summary::{Built, KeyType, Summary};

use crate::errors::{Result, fail};
use crate::fields::Fields;
use crate::machine::features::FeatureTest;
use crate::model::Model;
use crate::snippet::{self, Code, Snippets};
use crate::table::{Entry, Test};
use dagsel_dsl::{Dag, DagArg, Record, Span};
use infer::{Inference, Universe};
use proc_macro2::TokenStream;
use sequence::Tests;
use tree::{Kind, Tree};

/// One pattern or rule as it was written.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub record: Record<'a>,
    pub source: DagArg<'a>,
    pub features: FeatureTest,
}

impl<'a> Written<'a> {
    fn new(record: Record<'a>, source: Dag<'a>, features: FeatureTest) -> Self {
        Self { record, source: DagArg { value: source.as_value(), name: None, span: source.span() }, features }
    }

    /// `None` for the pattern of an instruction, whose result is that instruction.
    fn result(&self) -> Option<Dag<'a>> {
        self.record.dag("Result").ok().filter(|_| !self.record.is_a("Instruction"))
    }
}

impl std::fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let result = self.result().map_or(self.record.to_string(), |result| result.to_string());
        let text = format!("{} becomes {result}", self.source.value).replace("?:$", "$");
        // A class that is used in place, as `LoadOf<i32>` is, goes by that class's name.
        text.split_inclusive([' ', '(', ')', ':', ',']).try_for_each(|part| {
            let (word, rest) = part.split_at(part.trim_end_matches([' ', '(', ')', ':', ',']).len());
            let anonymous = self.record.records().def(word).filter(|record| record.is_anonymous());
            write!(f, "{}{rest}", anonymous.and_then(|record| record.superclasses().last()).unwrap_or(word))
        })
    }
}

/// The half of compiling that differs between patterns and rules.
trait Outcome<'a> {
    /// The result, parsed and typed.
    type Typed;

    fn infer(&mut self, inference: &mut Inference<'_, 'a>, source: &Tree<'a>) -> Result<Self::Typed>;

    fn program(&mut self, typed: &Self::Typed, variant: &mut Variant<'_, 'a>) -> Result<Vec<TokenStream>>;
}

struct Variant<'v, 'a> {
    inference: &'v Inference<'v, 'a>,
    source: &'v Tree<'a>,
    tests: &'v Tests<'v, 'a>,
    snippets: &'v mut Snippets<'a>,
    /// The operations that the result makes.
    builds: Vec<Built>,
}

fn compile<'a>(
    model: &Model<'a>,
    universe: Universe,
    written: &Written<'a>,
    outcome: &mut impl Outcome<'a>,
    snippets: &mut Snippets<'a>,
) -> Result<Vec<Entry<'a>>> {
    let record = written.record;
    let guard = record.def("Condition").ok().map(|guard| Code::field(guard, "Test")).transpose()?;
    let mut entries: Vec<Entry<'a>> = Vec::new();
    for mut source in tree::parse(model, written.source)? {
        if !matches!(source.kind, Kind::Node(_)) {
            return fail("a pattern must start with an operation", source.span, "this matches any value");
        }
        let mut inference = Inference::new(model, universe);
        inference.source(&mut source, true)?;
        inference.solve()?;
        let typed = outcome.infer(&mut inference, &source)?;
        inference.solve()?;
        let names: Vec<_> = source.walk().into_iter().flat_map(|tree| tree.names.clone()).collect();
        let is_repeated = |name: &str| names.iter().filter(|&&other| other == name).count() > 1;
        for source in &source.commuted(model, &is_repeated)? {
            let tests = Tests::new(model, universe, &inference, source, snippets)?;
            let mut list = tests.list.clone();
            if written.features != FeatureTest::default() {
                list.push(Test::Features(written.features));
            }
            if let Some(code) = guard {
                list.push(Test::Guard(snippets.function(snippet::Kind::Guard, code, &tests.scope(model))?));
            }
            if entries.iter().all(|entry| entry.tests != list) {
                let mut variant =
                    Variant { inference: &inference, source, tests: &tests, snippets, builds: Vec::new() };
                entries.push(Entry {
                    tests: list,
                    priority: tests.complexity + record.int::<i64>("AddedComplexity")?,
                    origin: origin(model, record),
                    program: outcome.program(&typed, &mut variant)?,
                    summary: Summary::new(model, written, variant),
                });
            }
        }
        checks::constants_fit(model, &inference, &source)?;
        checks::nothing_is_dropped(model, written, &source, guard, &is_repeated)?;
        if universe.is_legal {
            checks::accesses_have_one_size(model, &inference, &source)?;
            checks::effects_agree(model, written, &source)?;
        }
    }
    Ok(entries)
}

/// The name, if it has one, and the place where it was written.
pub fn origin(model: &Model<'_>, record: Record<'_>) -> String {
    let place = |span: Span| {
        let place = model.records.sources().location(span);
        format!("{}:{}", std::path::Path::new(place.file).file_name().unwrap_or_default().display(), place.line)
    };
    match (record.is_anonymous(), record.instantiations().last()) {
        (false, _) => format!("{} at {}", record.name(), place(record.span())),
        (true, None) => place(record.span()),
        (true, Some(&outermost)) => format!("{} from {}", place(record.span()), place(outermost)),
    }
}

fn unknown_operand(inference: &Inference<'_, '_>, name: &str, span: Span) -> Box<dagsel_dsl::Diagnostic> {
    crate::errors::unknown("operand", name, span, inference.names())
}
