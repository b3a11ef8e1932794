//! Templates, which list instructions with all their operands, and the rewrites that end in one.

use super::Machine;
use super::instructions::Instruction;
use super::operands::{Operand, Range, bit_field};
use crate::errors::{Result, fail, unknown};
use crate::fields::{Fields, number, operator};
use dagsel_dsl::{Dag, DagArg, Record, Span};
use proc_macro2::TokenStream;
use quote::quote;
use std::borrow::Cow;
use std::ops;

/// The names that a template can use, each with the holes that it stands for.
pub type Holes<'a> = Vec<(Cow<'a, str>, ops::Range<usize>)>;

pub fn holes<'a>(names: &[&'a str]) -> Holes<'a> {
    names.iter().zip(0..).map(|(&name, index)| (name.into(), index..index + 1)).collect()
}

pub fn holes_of<'a>(instruction: &Instruction<'a>) -> Holes<'a> {
    let mut holes = Holes::new();
    for named in &instruction.named {
        holes.push((named.name.into(), named.first..named.first + named.count));
        let parts = named.record.dag("MIOperandInfo").map(|parts| parts.args()).unwrap_or_default();
        let name = |part: &DagArg<'_>| format!("{}_{}", named.name, part.name.unwrap_or(""));
        holes.extend(parts.iter().zip(named.first..).map(|(part, index)| (name(part).into(), index..index + 1)));
    }
    holes
}

/// An argument with the operands of the instruction that it stands for.
type Placed<'a> = (DagArg<'a>, ops::Range<usize>);

fn is(argument: &DagArg<'_>, name: &str) -> bool {
    argument.value.as_def().is_some_and(|record| record.name() == name)
}

/// The `BitField` or `SubRegister` of an argument that is one, and the name that it applies to.
fn applied<'a>(argument: &DagArg<'a>) -> Option<(Record<'a>, &'a str)> {
    let dag = argument.value.as_dag()?;
    let record = dag.operator().as_def().filter(|record| record.is_a("BitField") || record.is_a("SubRegister"))?;
    Some((record, dag.args().first()?.name.unwrap_or("")))
}

fn hole(holes: &Holes<'_>, name: &str, span: Span) -> Result<ops::Range<usize>> {
    let found = holes.iter().find(|(known, _)| *known == name).map(|(_, range)| range.clone());
    found.ok_or_else(|| unknown("operand", name, span, holes.iter().map(|(name, _)| &**name)))
}

impl<'a> Machine<'a> {
    /// The opcode of a dag, and its arguments with each `(ops ...)` taken apart.
    fn line(&self, dag: Dag<'a>) -> Result<(usize, Vec<Placed<'a>>)> {
        let record = operator(dag)?;
        let Some(opcode) = self.instructions.numbers.find(record) else {
            return fail(
                format!("`{}` is not an instruction", record.name()),
                dag.operator_span(),
                "one is needed here",
            );
        };
        let arguments = dag.args();
        if record.is_a("GenericInstruction") {
            return Ok((opcode, arguments.into_iter().zip(0..).map(|(a, index)| (a, index..index + 1)).collect()));
        }
        let named = &self.instructions.list[opcode].named;
        if arguments.len() != named.len() {
            let message = format!("`{}` has {} operands, outputs included", record.name(), named.len());
            return fail(message, dag.span(), format!("{} given", arguments.len()));
        }
        let mut placed = Vec::new();
        for (argument, named) in arguments.into_iter().zip(named) {
            match argument.value.as_dag().filter(|_| applied(&argument).is_none()).map(|parts| parts.args()) {
                None => placed.push((argument, named.first..named.first + named.count)),
                Some(parts) if parts.len() == named.count => {
                    placed.extend(parts.into_iter().zip(named.first..).map(|(part, index)| (part, index..index + 1)));
                }
                Some(_) => return fail(format!("this operand has {} parts", named.count), argument.span, "count them"),
            }
        }
        Ok((opcode, placed))
    }

    pub fn template(&self, lines: &[Dag<'a>], holes: &Holes<'a>) -> Result<TokenStream> {
        let mut labels = Vec::new();
        let mut rows = Vec::new();
        for &line in lines {
            let (opcode, placed) = self.line(line)?;
            let mut sources = Vec::new();
            for (argument, place) in placed {
                let wanted = self.instructions.list[opcode].operands.get(place.clone()).unwrap_or_default();
                match (argument.name, wanted) {
                    _ if let Some((record, name)) = applied(&argument) => {
                        let hole = number(hole(holes, name, argument.span)?.start);
                        sources.push(if record.is_a("BitField") {
                            bit_field(record).map(|field| quote!(Source::Bits(#hole, #field)))?
                        } else {
                            record.int::<u8>("Index").map(number).map(|part| quote!(Source::Part(#hole, #part)))?
                        });
                    }
                    (Some(name), _) if is(&argument, "label") => {
                        labels.extend((!labels.contains(&name)).then_some(name));
                        let label = labels.iter().position(|&known| known == name).map(number);
                        sources.push(quote!(Source::Label(#label)));
                    }
                    (Some(name), _) => {
                        let range = hole(holes, name, argument.span)?;
                        if range.len() != place.len() {
                            return fail(
                                format!("this operand has {} parts", place.len()),
                                argument.span,
                                "use `(ops ...)`",
                            );
                        }
                        sources.extend(range.map(number).map(|hole| quote!(Source::Hole(#hole))));
                    }
                    (None, [Operand::Immediate(range)]) if let Some(value) = argument.value.as_int() => {
                        range.expect(value, argument.span)?;
                        let value = number(value);
                        sources.push(quote!(Source::Immediate(#value)));
                    }
                    (None, [Operand::Register { .. }]) if let Some(path) = self.registers.path_of(argument.value) => {
                        sources.push(quote!(Source::Register(#path)));
                    }
                    _ => return fail("this does not fit the operand", argument.span, "it is of another kind"),
                }
            }
            let opcode = self.instructions.path(opcode);
            rows.push(quote!(TemplateInst { opcode: #opcode, operands: &[#(#sources),*] }));
        }
        Ok(quote!(&[#(#rows),*]))
    }

    /// An `InstructionRewrite`: the opcode that it rewrites, and its row.
    pub fn rewrite(&self, record: Record<'a>) -> Result<(usize, TokenStream)> {
        let (sources, result) = (record.dags("Source")?, record.dags("Result")?);
        let (source, (opcode, mut placed)) = (sources[0], self.line(sources[0])?);
        let second = sources.get(1).map(|&second| self.line(second)).transpose()?;
        let count = self.instructions.list[opcode].operands.len();
        let later = second.iter().flat_map(|(_, placed)| placed.iter().cloned());
        placed.extend(later.map(|(argument, place)| (argument, place.start + count..place.end + count)));
        let (mut holes, mut checks, mut in_slot) = (Holes::new(), Vec::new(), Vec::new());
        for (argument, place) in placed {
            let index = number(place.start);
            match (argument.value.as_def(), argument.value.as_int()) {
                _ if is(&argument, "slot") => in_slot.push(place.start),
                _ if let Some((field, name)) = applied(&argument) => {
                    let (other, field) = (number(hole(&holes, name, argument.span)?.start), bit_field(field)?);
                    checks.push(quote!(OperandCheck::FieldOf(#index, #other, #field)));
                }
                (_, Some(value)) => {
                    let value = number(value);
                    checks.push(quote!(OperandCheck::Equals(#index, #value)));
                }
                (Some(range), _) if range.is_a("Immediate") => {
                    let range = Range::of(range)?;
                    checks.push(quote!(OperandCheck::Fits(#index, #range)));
                }
                (Some(class), _) if let Some(class) = self.registers.class_numbers.find(class).map(number) => {
                    checks.push(quote!(OperandCheck::InClass(#index, ClassId(#class))));
                }
                _ if let Some(register) = self.registers.path_of(argument.value) => {
                    checks.push(quote!(OperandCheck::IsRegister(#index, #register)));
                }
                _ if argument.value.is_unset() => {}
                _ => {
                    return fail(
                        "this can't be matched",
                        argument.span,
                        "expected a number, register, class or immediate",
                    );
                }
            }
            match holes.iter().find(|(name, _)| Some(&**name) == argument.name) {
                Some((_, earlier)) => {
                    let earlier = number(earlier.start);
                    checks.push(quote!(OperandCheck::Same(#index, #earlier)));
                }
                None => holes.extend(argument.name.map(|name| (name.into(), place))),
            }
        }
        for name in record.list("Apart", |value| value.as_str()).unwrap_or_default() {
            let own = number(hole(&holes, name, record.place("Apart"))?.start);
            let others = holes.iter().filter(|(other, _)| *other != name).map(|(_, place)| number(place.start));
            checks.extend(others.map(|other| quote!(OperandCheck::Apart(#own, #other))));
        }
        let template = self.template(&result, &holes)?;
        if !record.is_a("SpillForm") {
            let mut features = self.features.test(record)?;
            for &line in &result {
                features = features.and(self.instructions.list[self.line(line)?.0].features);
            }
            let rewrite = quote!(Rewrite { checks: &[#(#checks),*], features: #features, result: #template });
            let Some((second, _)) = second else { return Ok((opcode, rewrite)) };
            if result.len() > 1 {
                return fail("two instructions can be fused only into one", result[1].span(), "this is a second");
            }
            let second = self.instructions.path(second);
            return Ok((opcode, quote!(Fusion { second: #second, rewrite: #rewrite })));
        }
        let operand = in_slot.first().and_then(|&index| self.instructions.list[opcode].operands.get(index));
        let Some(&Operand::Register { class, .. }) =
            operand.filter(|_| checks.is_empty() && in_slot.iter().all(|&i| i < 8))
        else {
            return fail("a spill form has only names, and `slot` on a register", source.span(), "this does not");
        };
        let bytes = number(self.registers.classes[class].record.int::<u16>("Size")? / 8);
        let operands = number(in_slot.iter().fold(0u8, |mask, index| mask | 1 << index));
        Ok((opcode, quote!(SpillForm { operands: #operands, bytes: #bytes, result: #template })))
    }
}
