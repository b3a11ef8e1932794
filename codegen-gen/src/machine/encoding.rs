//! The assembly text and the bytes of instructions.

use super::assembly::hook;
use super::instructions::Instruction;
use super::operands::Operand;
use crate::errors::{Result, fail, refuse, unknown};
use crate::fields::{Fields, number, operator};
use dagsel_dsl::{Bit, Dag, DagArg, Record, Span};
use proc_macro2::TokenStream;
use quote::quote;

pub fn assembly(instruction: &Instruction<'_>) -> Result<TokenStream> {
    let find = |name: &str, span| instruction.find(name, span).map(|operand| (operand.record, operand.first));
    let pieces = text_pieces(instruction.record, &find)?;
    Ok(quote!(&[#(#pieces),*]))
}

/// Gives the kind and the index of the operand with a name.
type Finder<'f, 'a> = dyn Fn(&str, Span) -> Result<(Record<'a>, usize)> + 'f;

/// The pieces of the `AsmString` of an instruction or a compound operand.
fn text_pieces<'a>(record: Record<'a>, find: &Finder<'_, 'a>) -> Result<Vec<TokenStream>> {
    let (mut rest, span) = (record.text("AsmString")?, record.place("AsmString"));
    let (mut text, mut pieces) = (String::new(), Vec::new());
    while let Some((before, after)) = rest.split_once('$') {
        text.push_str(before);
        if let Some(after) = after.strip_prefix('$') {
            text.push('$');
            rest = after;
            continue;
        }
        let end_of_word = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len());
        let braced = after.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let name;
        (name, rest) = braced.unwrap_or(after.split_at(end_of_word));
        let (kind, first) = find(name, span)?;
        let index = number(first);
        text.push_str(kind.text("AsmPrefix").unwrap_or(""));
        pieces.extend((!text.is_empty()).then(|| quote!(AsmPiece::Text(#text))));
        text.clear();
        if kind.text("AsmString").is_ok() {
            let parts = kind.dag("MIOperandInfo")?.args();
            let find = |name: &str, span| {
                let found = parts.iter().zip(first..).find(|(part, _)| part.name == Some(name));
                let found = found.and_then(|(part, index)| Some((part.value.as_def()?, index)));
                found.ok_or_else(|| unknown("part", name, span, parts.iter().filter_map(|part| part.name)))
            };
            pieces.extend(text_pieces(kind, &find)?);
        } else if kind.is_a("CompoundOperand") {
            if kind.text("ParseMethod")?.is_empty() {
                kind.ident("PrintMethod")?;
            }
            let (print, parse) = (hook(kind, "PrintMethod")?, hook(kind, "ParseMethod")?);
            pieces.push(quote!(AsmPiece::Custom(#print, #parse, #index)));
        } else if let Ok(names @ [_, ..]) = kind.list("Names", |value| value.as_str()).as_deref() {
            pieces.push(quote!(AsmPiece::Named(#index, &[#(#names),*])));
        } else {
            pieces.push(quote!(AsmPiece::Operand(#index)));
        }
    }
    text.push_str(rest);
    pieces.extend((!text.is_empty()).then(|| quote!(AsmPiece::Text(#text))));
    Ok(pieces)
}

pub fn encoding(instruction: &Instruction<'_>) -> Result<TokenStream> {
    let record = instruction.record;
    let mut pieces = Vec::new();
    if let Some(bits) = record.get("Inst").and_then(|value| value.as_bits()) {
        pieces.push(word(instruction, &bits)?);
    }
    for dag in record.dags("Encoding")? {
        pieces.extend(piece(instruction, dag)?);
    }
    if pieces.is_empty()
        && record.dags("Expansion")?.is_empty()
        && !record.is_a("GenericInstruction")
        && !record.is_a("VirtualInstruction")
    {
        return fail("the instruction has no encoding", record.span(), "give it `Inst`, `Encoding` or `Expansion`");
    }
    Ok(quote!(&[#(#pieces),*]))
}

fn byte(argument: &DagArg<'_>) -> Result<proc_macro2::Literal> {
    match argument.value.as_int().map(u8::try_from) {
        Some(Ok(byte)) => Ok(number(byte)),
        _ => fail("expected a byte", argument.span, format!("this is `{}`", argument.value)),
    }
}

fn piece(instruction: &Instruction<'_>, dag: Dag<'_>) -> Result<Vec<TokenStream>> {
    let (record, arguments) = (operator(dag)?, dag.args());
    if record.is_a("EncoderPiece") {
        let arguments = arguments.iter().map(|argument| match argument.name {
            None => byte(argument).map(|value| quote!(Argument::Number(#value))),
            Some(name) => instruction.find(name, argument.span).map(|operand| {
                let index = number(operand.first);
                if operand.count == 1 { quote!(Argument::Operand(#index)) } else { quote!(Argument::Compound(#index)) }
            }),
        });
        let (function, arguments) = (record.ident("Function")?, arguments.collect::<Result<Vec<_>>>()?);
        return Ok(vec![quote!(Piece::Custom { write: hooks::#function, arguments: &[#(#arguments),*] })]);
    }
    let each = |argument: &DagArg<'_>| match record.name() {
        "bytes" => byte(argument).map(|value| quote!(Piece::Byte(#value))),
        "value" => {
            let operand = instruction.find(argument.name.unwrap_or(""), argument.span)?;
            let [Operand::Immediate(range) | Operand::Label(range, _)] = instruction.parts(operand) else {
                return fail("`value` takes immediates", argument.span, "this is not one");
            };
            let (index, bytes) = (number(operand.first), number((range.width + range.shift).div_ceil(8)));
            Ok(quote!(Piece::Operand { index: #index, bytes: #bytes }))
        }
        _ => fail("not a piece of an encoding", dag.operator_span(), "expected `bytes`, `value` or an `EncoderPiece`"),
    };
    arguments.iter().map(each).collect()
}

/// The index of an operand, or of the part `offset` of a compound operand `address` as `address_offset`.
pub fn field_operand(instruction: &Instruction<'_>, name: &str) -> Result<usize> {
    for named in instruction.named.iter().filter(|named| named.record.is_a("CompoundOperand")) {
        let parts = named.record.dag("MIOperandInfo")?.args();
        let is_it = |part: &DagArg<'_>| format!("{}_{}", named.name, part.name.unwrap_or("")) == name;
        if let Some(position) = parts.iter().position(is_it) {
            return Ok(named.first + position);
        }
    }
    Ok(instruction.find(name, instruction.record.place(name))?.first)
}

fn word(instruction: &Instruction<'_>, bits: &[Bit<'_>]) -> Result<TokenStream> {
    let span = instruction.record.span();
    if bits.len() > 64 || !bits.len().is_multiple_of(8) {
        return fail("`Inst` must have from 1 to 8 whole bytes", span, format!("it has {} bits", bits.len()));
    }
    let mut fixed = 0u64;
    // Operand, first bit in it, first bit in the word, width.
    let mut fields: Vec<[usize; 4]> = Vec::new();
    for (position, bit) in bits.iter().enumerate() {
        match *bit {
            Bit::Zero => {}
            Bit::One => fixed |= 1 << position,
            Bit::Unset => {
                let count = bits[position..].iter().take_while(|&&bit| bit == Bit::Unset).count();
                let range = crate::checks::bit_range(position..position + count);
                let help = format!("set it with `let Inst{{{range}}} = ...;`");
                return refuse(format!("`Inst{{{range}}}` is not set"), span, "in this instruction", help);
            }
            Bit::Field(name, from) => {
                let (operand, from) = (field_operand(instruction, name)?, from as usize);
                match fields.last_mut() {
                    Some([o, f, t, width]) if (*o, *f + *width, *t + *width) == (operand, from, position) => {
                        *width += 1
                    }
                    _ => fields.push([operand, from, position, 1]),
                }
            }
        }
    }
    let fields = fields.into_iter().map(|field| {
        let [operand, from, to, width] = field.map(number);
        quote!(Field { operand: #operand, from: #from, to: #to, width: #width })
    });
    let (bytes, fixed) = (number(bits.len() / 8), number(fixed));
    Ok(quote!(Piece::Word { bytes: #bytes, bits: #fixed, fields: &[#(#fields),*] }))
}
