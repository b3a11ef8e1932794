//! The results of selection patterns: programs that make instructions from a stack of operands.

use super::infer::{Inference, Universe};
use super::tree::{Check, Demand, Kind, Tree, demand, expect_count, operation};
use super::{Outcome, Variant, Written, checks, unknown_operand};
use crate::errors::{Result, error, fail};
use crate::fields::{Fields, number, operator};
use crate::machine::Machine;
use crate::machine::features::FeatureTest;
use crate::machine::operands::{Named, Operand};
use crate::model::Model;
use crate::snippet::{self, Code, Meaning, Snippets};
use crate::table::Entry;
use dagsel_dsl::{Dag, DagArg, Record, Span};
use proc_macro2::TokenStream;
use quote::quote;

pub struct Selector<'s, 'a> {
    pub model: &'s Model<'a>,
    pub machine: &'s Machine<'a>,
}

impl<'a> Selector<'_, 'a> {
    /// Compiles a `Pat`, or the patterns of an `Instruction`.
    pub fn compile(&self, record: Record<'a>, snippets: &mut Snippets<'a>) -> Result<Vec<Entry<'a>>> {
        let (model, machine) = (self.model, self.machine);
        let legal = machine.registers.legal_types();
        let narrowest = legal.slots().find(|&slot| model.types.list[slot].is_integer());
        let universe = Universe {
            types: legal.or(model.types.filter(|ty| ty.is_special())),
            booleans: narrowest.into_iter().collect(),
            is_legal: true,
        };
        let features = machine.features.test(record)?;
        let sources = if record.is_a("Pat") { vec![record.dag("Source")?] } else { record.dags("Pattern")? };
        let mut entries = Vec::new();
        for source in sources {
            let (mut written, mut output) = (Written::new(record, source, features), None);
            if operator(source)?.name() == "set" {
                expect_count(source, 2)?;
                (output, written.source) = (Some(source.args()[0]), source.args()[1]);
            }
            let mut result = Emitter { selector: self, record, output, features, steps: Vec::new() };
            let mut compiled = super::compile(model, universe, &written, &mut result, snippets)?;
            // A pattern needs whatever its instructions need.
            if result.features != features {
                for entry in &mut compiled {
                    entry.tests.push(crate::table::Test::Features(result.features));
                    entry.summary.written.features = result.features;
                }
            }
            entries.append(&mut compiled);
        }
        Ok(entries)
    }
}

#[derive(Clone)]
enum Step<'a> {
    /// A matched value, as what the operand needs.
    Matched {
        name: &'a str,
        operands: Vec<Operand<'a>>,
        span: Span,
    },
    Symbol {
        name: &'a str,
        relocation: usize,
        span: Span,
    },
    Transformed {
        name: &'a str,
        code: Code<'a>,
        span: Span,
    },
    Bits {
        name: &'a str,
        field: Record<'a>,
        span: Span,
    },
    Computed(Code<'a>),
    MatchedFlags(&'a str),
    /// A node that gives flags, selected on the spot; its operands are names or numbers.
    NewFlags {
        node: usize,
        operands: Vec<DagArg<'a>>,
    },
    Plain(TokenStream),
}

struct Emitter<'e, 's, 'a> {
    selector: &'e Selector<'s, 'a>,
    record: Record<'a>,
    /// The first operand of `set`.
    output: Option<DagArg<'a>>,
    features: FeatureTest,
    steps: Vec<Step<'a>>,
}

impl<'a> Emitter<'_, '_, 'a> {
    fn variable(inference: &Inference<'_, 'a>, name: &str, span: Span) -> Result<usize> {
        inference.named(name).ok_or_else(|| unknown_operand(inference, name, span))
    }

    fn limit_to(&self, inference: &mut Inference<'_, 'a>, variable: usize, to: Operand<'a>, span: Span) -> Result<()> {
        let Operand::Register { types, record, .. } = to else { return Ok(()) };
        let reason = format!("{} holds {}", record.name(), self.selector.model.types.describe(types));
        inference.limit(variable, &Demand { types, span, reason })
    }

    /// Something that leaves a register on the stack. Gives its type variable.
    fn register(&mut self, inference: &mut Inference<'_, 'a>, dag: Dag<'a>, is_root: bool) -> Result<usize> {
        let (record, arguments) = (operator(dag)?, dag.args());
        if record.name() == "retype" || record.name() == "replace" {
            expect_count(dag, 1)?;
            let inner = match (arguments[0].value.as_dag(), arguments[0].name) {
                (Some(inner), _) => self.register(inference, inner, is_root)?,
                (None, Some(name)) => {
                    let (operands, span) = (vec![self.selector.machine.registers.any_operand()], arguments[0].span);
                    self.steps.push(Step::Matched { name, operands, span });
                    self.steps.extend(is_root.then(|| Step::Plain(quote!(Emit::Alias))));
                    Self::variable(inference, name, span)?
                }
                _ => return fail("expected an instruction or a `$name`", arguments[0].span, "neither"),
            };
            return Ok(if record.name() == "retype" { inference.fresh() } else { inner });
        }
        let (dag, output) = match arguments.first().and_then(|argument| argument.value.as_dag()) {
            Some(inner) if record.is_a("Output") => (inner, record.int("Index")?),
            _ => (dag, 0),
        };
        let opcode = self.inputs(inference, dag)?;
        self.finish(inference, opcode, output, is_root, dag.operator_span())
    }

    fn finish(
        &mut self,
        inference: &mut Inference<'_, 'a>,
        opcode: usize,
        output: usize,
        is_root: bool,
        span: Span,
    ) -> Result<usize> {
        let (model, instruction) = (self.selector.model, &self.selector.machine.instructions.list[opcode]);
        self.features = self.features.and(instruction.features);
        let variable = inference.fresh();
        let path = self.selector.machine.instructions.path(opcode);
        if instruction.outputs == 0 && output == 0 && is_root {
            let reason = format!("{} has no output", instruction.record.name());
            inference.limit(variable, &Demand { types: model.types.filter(|ty| ty.is_special()), span, reason })?;
        } else if output >= instruction.outputs {
            return fail(
                format!("`{}` has no output {output}", instruction.record.name()),
                span,
                "its value is needed",
            );
        } else {
            self.limit_to(inference, variable, instruction.operands[output], span)?;
        }
        let output = number(output);
        self.steps.push(Step::Plain(if is_root {
            quote!(Emit::Root(#path, #output))
        } else {
            quote!(Emit::Inst(#path, #output))
        }));
        Ok(variable)
    }

    /// Leaves an instruction's inputs on the stack, with its flags ready. Gives its opcode.
    fn inputs(&mut self, inference: &mut Inference<'_, 'a>, dag: Dag<'a>) -> Result<usize> {
        let (record, machine) = (operator(dag)?, self.selector.machine);
        let Some(opcode) = machine.instructions.numbers.find(record) else {
            return fail(
                format!("`{}` is not an instruction", record.name()),
                dag.operator_span(),
                "in a pattern's result",
            );
        };
        let instruction = &machine.instructions.list[opcode];
        expect_count(dag, instruction.inputs().count() + usize::from(instruction.reads_flags))?;
        let arguments = dag.args();
        for (input, argument) in instruction.inputs().zip(&arguments) {
            self.argument(inference, argument, instruction.parts(input))?;
        }
        if let Some(flags) = arguments.last().filter(|_| instruction.reads_flags) {
            self.flags(inference, flags)?;
        }
        Ok(opcode)
    }

    fn argument(
        &mut self,
        inference: &mut Inference<'_, 'a>,
        argument: &DagArg<'a>,
        wanted: &[Operand<'a>],
    ) -> Result<()> {
        let (&DagArg { value, name, span }, machine) = (argument, self.selector.machine);
        let dag = value.as_dag();
        let head = dag.map(operator).transpose()?;
        let inner_name = || match &dag.map(|dag| dag.args()).unwrap_or_default()[..] {
            [DagArg { name: Some(name), span, .. }] => Self::variable(inference, name, *span).map(|_| *name),
            _ => fail("expected one `$name`", span, "as the operand of this"),
        };
        let step = match (dag.zip(head), wanted) {
            (Some((dag, head)), _) if head.name() == "ops" => {
                expect_count(dag, wanted.len())?;
                return dag.args().iter().zip(wanted.chunks(1)).try_for_each(|(a, w)| self.argument(inference, a, w));
            }
            (Some((_, head)), [Operand::Immediate(_) | Operand::Label(..)]) if head.is_a("Relocation") => {
                Step::Symbol { name: inner_name()?, relocation: machine.relocations.number(head), span }
            }
            (Some((_, head)), [Operand::Immediate(_)]) if head.is_a("SDNodeXForm") => {
                Step::Transformed { name: inner_name()?, code: Code::field(head, "Body")?, span }
            }
            (Some((_, field)), [Operand::Immediate(_)]) if field.is_a("BitField") => {
                Step::Bits { name: inner_name()?, field, span }
            }
            (Some((dag, _)), &[operand @ Operand::Register { .. }]) => {
                let variable = self.register(inference, dag, false)?;
                return self.limit_to(inference, variable, operand, span);
            }
            (None, [Operand::Immediate(range)]) if let Some(literal) = value.as_int() => {
                range.expect(literal, span)?;
                let literal = number(literal);
                Step::Plain(quote!(Emit::Number(#literal)))
            }
            (None, [Operand::Immediate(_)]) if let Some(code) = Code::of(value, span) => Step::Computed(code),
            (None, [Operand::Register { .. }]) if let Some(register) = machine.registers.path_of(value) => {
                Step::Plain(quote!(Emit::Physical(#register)))
            }
            (None, _) if let Some(name) = name => {
                let variable = Self::variable(inference, name, span)?;
                if let &[operand] = wanted {
                    self.limit_to(inference, variable, operand, span)?;
                }
                Step::Matched { name, operands: wanted.to_vec(), span }
            }
            _ => return Err(misplaced(span, wanted, "something else")),
        };
        self.steps.push(step);
        Ok(())
    }

    fn flags(&mut self, inference: &mut Inference<'_, 'a>, argument: &DagArg<'a>) -> Result<()> {
        let (model, span) = (self.selector.model, argument.span);
        let is_flags = Demand { types: model.types.named("Flags"), span, reason: "the flags are needed here".into() };
        let Some(dag) = argument.value.as_dag() else {
            let name = argument.name.unwrap_or("");
            self.steps.push(Step::MatchedFlags(name));
            let variable = Self::variable(inference, name, span)?;
            return inference.limit(variable, &is_flags);
        };
        if operator(dag)?.name() == "flags_of" {
            expect_count(dag, 1)?;
            let name = dag.args().iter().find_map(|link| link.name).unwrap_or("");
            self.steps.push(Step::MatchedFlags(name));
            return Self::variable(inference, name, span).map(drop);
        }
        if let Some((node, _)) = operation(model, operator(dag)?)? {
            expect_count(dag, model.nodes.list[node].operands.unwrap_or(0))?;
            let mut operands = Vec::new();
            for operand in dag.args() {
                operands.push(match operand.name {
                    None if operand.value.as_int().is_some() && !operands.is_empty() => operands[0],
                    name => Self::variable(inference, name.unwrap_or(""), operand.span)?,
                });
            }
            let result = inference.fresh();
            inference.operation(node, result, &operands, dag.operator_span())?;
            self.steps.push(Step::NewFlags { node, operands: dag.args() });
            return inference.limit(result, &is_flags);
        }
        let opcode = self.inputs(inference, dag)?;
        let instructions = &self.selector.machine.instructions;
        if !instructions.list[opcode].writes_flags {
            return fail("the flags are needed here", span, "this instruction does not set them");
        }
        self.features = self.features.and(instructions.list[opcode].features);
        let path = instructions.path(opcode);
        self.steps.push(Step::Plain(quote!(Emit::ForFlags(#path))));
        Ok(())
    }

    /// The result of an instruction's own pattern: the instruction, with the operands of the same names.
    fn itself(&mut self, inference: &mut Inference<'_, 'a>, span: Span) -> Result<usize> {
        let instructions = &self.selector.machine.instructions;
        let opcode = instructions.numbers.number(self.record);
        let instruction = &instructions.list[opcode];
        if instruction.reads_flags {
            return fail(
                "an instruction that reads the flags needs a `Pat`",
                span,
                "it can't say where they come from",
            );
        }
        let in_pattern = |error: Box<dagsel_dsl::Diagnostic>| error.secondary(span, "this must name every input");
        for input @ &Named { name, span, .. } in instruction.inputs() {
            let variable = Self::variable(inference, name, span).map_err(in_pattern)?;
            if let &[operand] = instruction.parts(input) {
                self.limit_to(inference, variable, operand, span)?;
            }
            self.steps.push(Step::Matched { name, operands: instruction.parts(input).to_vec(), span });
        }
        let output = match self.output {
            Some(DagArg { name: Some(name), span, .. }) => instruction.find(name, span)?.first,
            _ => 0,
        };
        self.finish(inference, opcode, output, true, span)
    }

    fn matched(
        &self,
        variant: &mut Variant<'_, 'a>,
        name: &str,
        wanted: &[Operand<'a>],
        span: Span,
    ) -> Result<TokenStream> {
        let matched = variant.tests.find(name).expect("inference has seen the name");
        let slot = number(matched.slot);
        let leaf = match matched.tree.kind {
            Kind::Complex(record) if record.int::<usize>("NumOperands")? == wanted.len() => {
                let function = variant.snippets.complex(record)?;
                return Ok(quote!(Emit::Complex(#slot, #function)));
            }
            Kind::Complex(record) => return Err(misplaced(span, wanted, &format!("`{}`", record.name()))),
            Kind::Node(node) if self.selector.model.nodes.list[node].is("Leaf") => {
                self.selector.model.nodes.list[node].record.name()
            }
            _ => "",
        };
        match (leaf, wanted) {
            ("imm" | "fpimm", &[Operand::Immediate(range)]) => {
                checks::immediate_fits(self.selector.model, variant, matched.tree, range, span)?;
                let signed = matched.tree.checks.iter().fold(range.signed, |signed, check| match check {
                    Check::InRange(matched) => matched.signed,
                    _ => signed,
                });
                Ok(quote!(Emit::Immediate(#slot, #signed)))
            }
            ("bb", [Operand::Label(..)]) | ("frameindex", [Operand::Register { .. }]) => Ok(quote!(Emit::Place(#slot))),
            ("", &[operand @ Operand::Register { .. }]) if matched.slot != 0 => {
                Ok(match self.selector.machine.registers.zero(operand) {
                    Some(zero) => quote!(Emit::RegisterOrZero(#slot, #zero)),
                    None => quote!(Emit::Register(#slot)),
                })
            }
            ("symbol" | "got_symbol", _) => {
                let diagnostic = error("a symbol needs a relocation", span, "used as it is");
                Err(diagnostic.help(format!("write `(RELOCATION ${name})`")).into())
            }
            ("", _) => Err(misplaced(span, wanted, "a register")),
            ("imm" | "fpimm", _) => Err(misplaced(span, wanted, "an immediate")),
            _ => Err(misplaced(span, wanted, &format!("`{leaf}`"))),
        }
    }
}

fn misplaced(span: Span, wanted: &[Operand<'_>], found: &str) -> Box<dagsel_dsl::Diagnostic> {
    let (wanted, help) = match wanted {
        [Operand::Register { .. }] => {
            ("a register".into(), "match it with a register class, or make it with an instruction")
        }
        [Operand::Immediate(_)] => ("an immediate".into(), "match it with the operand's `Immediate`"),
        [Operand::Label(..)] => ("a branch destination".into(), "match it as `bb`"),
        parts => {
            (format!("an operand of {} parts", parts.len()), "match it with a `ComplexPattern`, or write `(ops ...)`")
        }
    };
    error(format!("the instruction needs {wanted} here"), span, format!("this is {found}")).help(help).into()
}

impl<'a> Outcome<'a> for Emitter<'_, '_, 'a> {
    type Typed = Vec<Step<'a>>;

    fn infer(&mut self, inference: &mut Inference<'_, 'a>, source: &Tree<'a>) -> Result<Self::Typed> {
        let special = self.selector.model.types.filter(|ty| ty.is_special());
        let variable = if self.record.is_a("Pat") {
            self.register(inference, self.record.dag("Result")?, true)?
        } else {
            self.itself(inference, source.span)?
        };
        if let Some(DagArg { value, span, .. }) = self.output
            && let Some(record) = value.as_def()
            && let Some(demand) = demand(self.selector.model, record, span)?
        {
            inference.limit(source.variable, &demand)?;
        }
        // An instruction may be there for its flags or its effect alone, whatever else it gives.
        if inference.types(source.variable).or(special) != special {
            inference.unify(source.variable, variable, source.span)?;
        }
        Ok(std::mem::take(&mut self.steps))
    }

    fn program(&mut self, steps: &Self::Typed, variant: &mut Variant<'_, 'a>) -> Result<Vec<TokenStream>> {
        let (model, tests) = (self.selector.model, variant.tests);
        let find = |name: &str| tests.find(name).expect("inference has seen the name");
        let mut program = Vec::new();
        for step in steps {
            program.push(match step {
                Step::Plain(tokens) => tokens.clone(),
                Step::Matched { name, operands, span } => self.matched(variant, name, operands, *span)?,
                &Step::Symbol { name, relocation, span } => {
                    let is_symbol = |node: usize| model.nodes.list[node].record.name().ends_with("symbol");
                    if !matches!(find(name).tree.kind, Kind::Node(node) if is_symbol(node)) {
                        return fail("only a symbol has a relocation", span, format!("match it as `symbol:${name}`"));
                    }
                    let (slot, relocation) = (number(find(name).slot), number(relocation));
                    quote!(Emit::Symbol(#slot, RelocationId(#relocation)))
                }
                &Step::Transformed { name, span, .. } | &Step::Bits { name, span, .. }
                    if !find(name).tree.is_constant(model) =>
                {
                    return fail("only a constant can be transformed", span, format!("match it as `imm:${name}`"));
                }
                &Step::Bits { name, field, .. } => {
                    let (slot, field) = (number(find(name).slot), crate::machine::operands::bit_field(field)?);
                    quote!(Emit::Bits(#slot, #field))
                }
                &Step::Transformed { name, code, .. } => {
                    let scope =
                        [("imm", Meaning::Constant, find(name).slot), ("bits", Meaning::Width, find(name).slot)];
                    let function = variant.snippets.function(snippet::Kind::Number, code, &scope)?;
                    quote!(Emit::Computed(#function))
                }
                &Step::Computed(code) => {
                    let function = variant.snippets.function(snippet::Kind::Number, code, &tests.scope(model))?;
                    quote!(Emit::Computed(#function))
                }
                Step::MatchedFlags(name) => {
                    let slot = number(find(name).slot);
                    quote!(Emit::Flags(#slot))
                }
                Step::NewFlags { node, operands } => {
                    let inputs = operands.iter().map(|operand| Some(find(operand.name?).tree));
                    let plain = inputs.map(|tree| tree.filter(|tree| tree.kind == Kind::Any).map(|tree| tree.variable));
                    if let Some(variables) = plain.collect::<Option<Vec<_>>>() {
                        variant.note_built(model, *node, None, None, &variables);
                    }
                    let operands = operands.iter().map(|operand| match operand.name {
                        Some(name) => {
                            let slot = number(find(name).slot);
                            quote!(FlagsInput::Slot(#slot))
                        }
                        None => {
                            let literal = operand.value.as_int().map(number);
                            quote!(FlagsInput::Constant(#literal))
                        }
                    });
                    let op = model.nodes.path(*node);
                    quote!(Emit::NewFlags(#op, &[#(#operands),*]))
                }
            });
        }
        Ok(program)
    }
}
