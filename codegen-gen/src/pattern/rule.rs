//! The results of `Combine` and `Expand` rules: programs that build nodes on a stack.

use super::infer::{Inference, Universe};
use super::sequence::SLOT_COUNT;
use super::tree::{Tree, demand, expect_count, operation};
use super::{Outcome, Variant, Written, unknown_operand};
use crate::errors::{Result, error, fail};
use crate::fields::{Fields, constant_name, number, operator};
use crate::machine::features::FeatureTest;
use crate::model::Model;
use crate::snippet::{self, Code, Snippets};
use crate::table::Entry;
use dagsel_dsl::{Dag, DagArg, Record, Span};
use proc_macro2::TokenStream;
use quote::quote;

pub fn compile<'a>(
    model: &Model<'a>,
    record: Record<'a>,
    features: FeatureTest,
    snippets: &mut Snippets<'a>,
) -> Result<Vec<Entry<'a>>> {
    let (universe, written) =
        (Universe::before_legalizing(model), Written::new(record, record.dag("Source")?, features));
    super::compile(model, universe, &written, &mut Rule { model, record, steps: Vec::new() }, snippets)
}

#[derive(Clone)]
enum Action<'a> {
    Operand(&'a str),
    Literal(i64),
    Computed(Code<'a>),
    Rust(Code<'a>),
    Node { node: usize, inner: Option<usize>, operands: Vec<usize>, flags: Vec<Record<'a>> },
    Keep(&'a str),
}

struct Step<'a> {
    action: Action<'a>,
    variable: usize,
    span: Span,
}

struct Rule<'r, 'a> {
    model: &'r Model<'a>,
    record: Record<'a>,
    steps: Vec<Step<'a>>,
}

impl<'a> Rule<'_, 'a> {
    fn push(&mut self, action: Action<'a>, variable: usize, span: Span) -> usize {
        self.steps.push(Step { action, variable, span });
        variable
    }

    fn dag(&mut self, inference: &mut Inference<'_, 'a>, dag: Dag<'a>) -> Result<usize> {
        let (record, span, arguments) = (operator(dag)?, dag.operator_span(), dag.args());
        if let Some((node, inner)) = operation(self.model, record)? {
            expect_count(dag, self.model.nodes.list[node].operands.unwrap_or(arguments.len()))?;
            let operands = arguments.iter().map(|a| self.argument(inference, a)).collect::<Result<Vec<_>>>()?;
            let variable = inference.fresh();
            inference.operation(node, variable, &operands, span)?;
            return Ok(self.push(Action::Node { node, inner, operands, flags: Vec::new() }, variable, span));
        }
        let demand = demand(self.model, record, span)?;
        if demand.is_none() && !record.is_a("NodeFlag") && !matches!(record.name(), "rust" | "replace") {
            return fail(format!("a rule can't build `{}`", record.name()), span, "not a node or a type");
        }
        expect_count(dag, 1)?;
        if record.name() == "rust" {
            let Some(code) = Code::of(arguments[0].value, span) else {
                return fail("`rust` takes code", arguments[0].span, "expected `[{ ... }]`");
            };
            return Ok(self.push(Action::Rust(code), inference.fresh(), span));
        }
        let variable = self.argument(inference, &arguments[0])?;
        match (demand, self.steps.last_mut()) {
            (Some(demand), _) => inference.limit(variable, &demand)?,
            _ if record.name() == "replace" => {}
            (_, Some(Step { action: Action::Node { flags, .. }, .. })) => flags.push(record),
            _ => return fail("only a new node can be given a flag", span, "applied to something else"),
        }
        Ok(variable)
    }

    fn argument(&mut self, inference: &mut Inference<'_, 'a>, argument: &DagArg<'a>) -> Result<usize> {
        let DagArg { value, name, span } = *argument;
        let variable = if let Some(dag) = value.as_dag() {
            self.dag(inference, dag)?
        } else if let Some(code) = Code::of(value, span) {
            self.push(Action::Computed(code), inference.fresh(), span)
        } else if let Some(literal) = value.as_int() {
            self.push(Action::Literal(literal), inference.fresh(), span)
        } else if let Some(name) = name {
            let variable = inference.named(name).ok_or_else(|| unknown_operand(inference, name, span))?;
            return Ok(self.push(Action::Operand(name), variable, span));
        } else {
            return fail("a rule can't build this", span, "expected a node, a `$name`, a number or code");
        };
        if let Some(name) = name {
            if inference.named(name).is_some() {
                return fail(format!("`${name}` is taken"), span, "give this value another name");
            }
            inference.bind(name, variable, span)?;
            self.push(Action::Keep(name), variable, span);
        }
        Ok(variable)
    }

    fn type_of(&self, step: &Step<'a>, variant: &Variant<'_, 'a>) -> Result<TokenStream> {
        let inference = variant.inference;
        let like = variant.tests.matched.iter().find(|other| inference.are_same(other.tree.variable, step.variable));
        if let Some(slot) = like.map(|matched| number(matched.slot)) {
            Ok(quote!(TypeOf::Slot(#slot)))
        } else if let Some(ty) = self.model.types.path(inference.types(step.variable)) {
            Ok(quote!(TypeOf::Fixed(#ty)))
        } else if inference.is_pointer(step.variable) {
            Ok(quote!(TypeOf::Pointer))
        } else if inference.is_boolean(step.variable) {
            Ok(quote!(TypeOf::Boolean))
        } else {
            let diagnostic = error("the type of this value can't be inferred", step.span, "nothing decides it");
            Err(diagnostic.help("state it, as in `(i32 ...)`").into())
        }
    }
}

impl<'a> Outcome<'a> for Rule<'_, 'a> {
    type Typed = Vec<Step<'a>>;

    fn infer(&mut self, inference: &mut Inference<'_, 'a>, source: &Tree<'a>) -> Result<Self::Typed> {
        let result = self.record.dag("Result")?;
        let variable = self.dag(inference, result)?;
        inference.unify(source.variable, variable, result.span())?;
        Ok(std::mem::take(&mut self.steps))
    }

    fn program(&mut self, steps: &Self::Typed, variant: &mut Variant<'_, 'a>) -> Result<Vec<TokenStream>> {
        let must_be_legal = self.record.defs("MustBeLegal")?;
        let scope = variant.tests.scope(self.model);
        let mut kept: Vec<&str> = Vec::new();
        let mut program = Vec::new();
        for step in steps {
            let kept_slot = |position: usize| number(usize::from(variant.tests.slots_used) + position);
            program.push(match &step.action {
                Action::Operand(name) => {
                    let slot = variant.tests.find(name).map(|matched| number(matched.slot));
                    let slot = slot.or_else(|| kept.iter().position(|other| other == name).map(kept_slot));
                    quote!(Build::Value(#slot))
                }
                Action::Keep(name) => {
                    if usize::from(variant.tests.slots_used) + kept.len() >= SLOT_COUNT.into() {
                        return fail(
                            "the rule is too large",
                            step.span,
                            format!("more than {SLOT_COUNT} names and nodes"),
                        );
                    }
                    let slot = kept_slot(kept.len());
                    kept.push(name);
                    quote!(Build::Keep(#slot))
                }
                &Action::Literal(value) => {
                    let (ty, value) = (self.type_of(step, variant)?, number(value));
                    quote!(Build::Constant(#ty, #value))
                }
                &Action::Computed(code) => {
                    let ty = self.type_of(step, variant)?;
                    let function = variant.snippets.function(snippet::Kind::Number, code, &scope)?;
                    quote!(Build::Computed(#ty, #function))
                }
                &Action::Rust(code) => {
                    let function = variant.snippets.function(snippet::Kind::Builder, code, &scope)?;
                    quote!(Build::Rust(#function))
                }
                Action::Node { node, inner, operands, flags } => {
                    variant.note_built(self.model, *node, *inner, Some(step.variable), operands);
                    let (op, ty, count) =
                        (self.model.nodes.path(*node), self.type_of(step, variant)?, number(operands.len()));
                    let (inner, flags) = (number(inner.unwrap_or(0)), flags.iter().copied().map(constant_name));
                    let must_be_legal = must_be_legal.contains(&self.model.nodes.list[*node].record);
                    quote! {
                        Build::Node {
                            op: #op, ty: #ty, count: #count, inner: #inner,
                            flags: Flags::NONE #(.union(Flags::#flags))*, must_be_legal: #must_be_legal,
                        }
                    }
                }
            });
        }
        Ok(program)
    }
}
