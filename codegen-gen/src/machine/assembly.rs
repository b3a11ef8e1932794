//! The tables for inline assembly, the assembler and the target's intrinsics.

use super::Machine;
use super::operands::Operand;
use crate::errors::{Result, fail};
use crate::fields::{Fields, number};
use crate::model::Model;
use dagsel_dsl::Record;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

fn rows<'a>(model: &Model<'a>, class: &str, row: impl Fn(Record<'a>) -> Result<TokenStream>) -> Result<TokenStream> {
    let rows = model.records.derived_from(class).map(row).collect::<Result<Vec<_>>>()?;
    Ok(quote!(&[#(#rows),*]))
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

fn texts(record: Record<'_>, field: &str) -> Result<TokenStream> {
    let texts = record.list(field, |value| value.as_str())?;
    Ok(quote!(&[#(#texts),*]))
}

/// The function in hooks.rs that a field names, unless it is empty.
pub fn hook(record: Record<'_>, field: &str) -> Result<TokenStream> {
    let name = (!record.text(field)?.is_empty()).then(|| record.ident(field)).transpose()?;
    Ok(optional(name.map(|name| quote!(hooks::#name))))
}

fn type_path<'a>(model: &Model<'a>, ty: Record<'a>) -> Option<TokenStream> {
    model.types.path(model.types.set(ty))
}

fn types<'a>(model: &Model<'a>, record: Record<'a>, field: &str) -> Result<TokenStream> {
    let types = record.list(field, |value| type_path(model, value.as_def()?))?;
    Ok(quote!(&[#(#types),*]))
}

impl<'a> Machine<'a> {
    fn class_id(&self, class: Record<'a>) -> TokenStream {
        let number = number(self.registers.class_numbers.number(class));
        quote!(ClassId(#number))
    }

    fn optional_class(&self, record: Record<'a>, field: &str) -> TokenStream {
        optional(record.def(field).ok().map(|class| self.class_id(class)))
    }

    fn opcode_in(&self, record: Record<'a>, field: &str) -> Result<TokenStream> {
        Ok(self.instructions.path(self.instructions.numbers.number(record.def(field)?)))
    }

    fn holder(&self, model: &Model<'a>, class: Record<'a>) -> Result<TokenStream> {
        let (id, types) = (self.class_id(class), types(model, class, "RegTypes")?);
        Ok(quote!(Holder { class: #id, types: #types }))
    }

    fn constraint(&self, model: &Model<'a>, record: Record<'a>) -> Result<TokenStream> {
        let kind = if record.is_a("RegisterConstraint") {
            let holders = record.defs("Classes")?.into_iter().map(|class| self.holder(model, class));
            let (holders, fixed) = (holders.collect::<Result<Vec<_>>>()?, self.registers.list_field(record, "Fixed")?);
            let [within, view] = ["Within", "View"].map(|field| self.optional_class(record, field));
            quote!(Registers(Bank { holders: &[#(#holders),*], within: #within, fixed: #fixed, view: #view }))
        } else if record.is_a("NumberConstraint") {
            let (least, most) = (number(record.int::<i64>("Least")?), number(record.int::<i64>("Most")?));
            let (test, stand_in) = (hook(record, "Test")?, self.registers.field(record, "StandIn")?);
            quote!(Number { least: #least, most: #most, test: #test, stand_in: #stand_in })
        } else if record.is_a("MemoryConstraint") {
            let (base, text) = (self.class_id(record.def("Base")?), record.text("Text")?);
            quote!(Memory(MemoryForm::Register(#base, #text)))
        } else if record.is_a("AddressConstraint") {
            let address = record.def("Address")?;
            let (function, count) = (address.ident("Function")?, number(address.int::<u8>("NumOperands")?));
            let printers = record.list("Printers", |value| syn::parse_str::<syn::Ident>(value.as_str()?).ok())?;
            quote! {
                Memory(MemoryForm::Address {
                    find: |dag, value, parts| hooks::#function(dag, value).map(|found| parts.extend(found)).is_some(),
                    parts: #count, printers: &[#(hooks::#printers),*],
                })
            }
        } else if record.is_a("FlagConstraint") {
            let (holder, text) = (self.holder(model, record.def("Class")?)?, record.text("Text")?);
            quote!(Flag(#holder, #text))
        } else if record.is_a("StackConstraint") {
            let position = optional(record.int::<u8>("Position").ok().map(number));
            let (ty, names) = (type_path(model, record.def("Type")?), texts(record, "Names")?);
            quote!(Stack { position: #position, ty: #ty, names: #names })
        } else if record.is_a("ConstraintAlias") {
            let codes = texts(record, "Codes")?;
            quote!(Alias(#codes))
        } else {
            quote!(Symbol)
        };
        let code = record.text("Code")?;
        Ok(quote!((#code, Constraint::#kind)))
    }

    fn modifier(&self, record: Record<'a>) -> Result<TokenStream> {
        let texts = ["OfRegister", "OfNumber", "OfSymbol", "OfMemory"].map(|field| optional(record.text(field).ok()));
        let (letter, view, negates) =
            (record.text("Letter")?, self.optional_class(record, "View"), record.flag("Negates")?);
        let zero = record.def("View").map_or(Ok(quote!(PhysReg::NONE)), |view| self.registers.field(view, "Zero"))?;
        let (part, offset) =
            (optional(record.int::<u8>("Part").ok().map(number)), number(record.int::<i32>("Offset")?));
        Ok(quote! {
            Modifier {
                letter: #letter, texts: [#(#texts),*], view: #view, zero: #zero, part: #part, negates: #negates,
                offset: #offset,
            }
        })
    }

    /// The instructions that have a text, in the order of its first word.
    fn by_mnemonic(&self) -> TokenStream {
        let mnemonic = |opcode: &usize| {
            let text = self.instructions.list[*opcode].record.text("AsmString").unwrap_or("");
            text.split(['\t', ' ']).next().filter(|word| !word.is_empty() && !word.contains('$'))
        };
        let mut opcodes: Vec<_> = (0..self.instructions.list.len()).filter(|it| mnemonic(it).is_some()).collect();
        opcodes.sort_by_key(mnemonic);
        let opcodes = opcodes.into_iter().map(number);
        quote!(&[#(#opcodes),*])
    }

    fn symbol_operands(&self, model: &Model<'a>) -> Result<TokenStream> {
        let read = |record: Record<'a>| Ok((record.def("Kind")?, record.defs("Only")?, record.defs("Relocations")?));
        let rules = model.records.derived_from("SymbolOperand").map(read).collect::<Result<Vec<_>>>()?;
        let mut rows = Vec::new();
        for (opcode, instruction) in self.instructions.list.iter().enumerate() {
            for named in &instruction.named {
                let parts = named.record.dag("MIOperandInfo").ok().map(|parts| parts.args());
                let kinds: Vec<_> = match parts {
                    Some(_) if named.record.text("AsmString").is_err() => continue,
                    Some(parts) => parts.iter().filter_map(|part| part.value.as_def()).collect(),
                    None => vec![named.record],
                };
                for (kind, index) in kinds.into_iter().zip(named.first..) {
                    let applies = |only: &[Record<'a>]| only.is_empty() || only.contains(&instruction.record);
                    let rule = rules.iter().find(|(known, only, _)| *known == kind && applies(only));
                    let relocations: Vec<_> = match (rule, instruction.operands[index]) {
                        (Some((.., all)), _) => all.iter().map(|&it| number(self.relocations.number(it))).collect(),
                        (None, Operand::Label(_, fixup)) => vec![number(fixup)],
                        _ => continue,
                    };
                    let (opcode, index) = (number(opcode), number(index));
                    rows.push(quote!((Opcode(#opcode), #index, &[#(RelocationId(#relocations)),*])));
                }
            }
        }
        Ok(quote!(&[#(#rows),*]))
    }

    pub fn assembly(&self, model: &Model<'a>) -> Result<TokenStream> {
        let constraints = rows(model, "AsmConstraint", |record| self.constraint(model, record))?;
        let modifiers = rows(model, "AsmModifier", |record| self.modifier(record))?;
        let [mnemonic_aliases, respellings] = ["MnemonicAlias", "Respelling"].map(|class| {
            rows(model, class, |record| {
                let (written, meant) = (record.text("Written")?, record.text("Meant")?);
                Ok(quote!((#written, #meant)))
            })
        });
        let register_aliases = rows(model, "RegisterAlias", |record| {
            let (name, index) = (record.text("Name")?, number(record.int::<u8>("Index")?));
            let register = self.registers.field(record, "Meant")?;
            Ok(quote!((#name, #register, #index)))
        })?;
        let named_numbers = rows(model, "NamedNumber", |record| {
            let (mnemonics, name) = (record.list("Mnemonics", |it| it.as_str())?.join(" "), record.text("Name")?);
            let value = number(record.int::<i64>("Number")?);
            Ok(quote!((#name, #value, #mnemonics)))
        })?;
        let also_named = rows(model, "AlsoNames", |record| {
            let classes = record.defs("Classes")?.into_iter().map(|class| self.class_id(class));
            let registers = self.registers.list_field(record, "Registers")?;
            Ok(quote!((&[#(#classes),*], #registers)))
        })?;
        let relaxed = rows(model, "RelaxesAs", |record| {
            let (written, relaxed) = (self.opcode_in(record, "Written")?, self.opcode_in(record, "Relaxed")?);
            Ok(quote!((#written, #relaxed)))
        })?;
        let (mnemonic_aliases, respellings) = (mnemonic_aliases?, respellings?);
        let (by_mnemonic, symbol_operands, syntax) = (self.by_mnemonic(), self.symbol_operands(model)?, syntax(model)?);
        let intrinsics = self.intrinsics(model)?;
        Ok(quote! {
            intrinsics: #intrinsics,
            assembly: AssemblyInfo {
                constraints: #constraints, modifiers: #modifiers, by_mnemonic: #by_mnemonic,
                mnemonic_aliases: #mnemonic_aliases, respellings: #respellings, register_aliases: #register_aliases,
                also_named: #also_named, symbol_operands: #symbol_operands, relaxed: #relaxed,
                named_numbers: #named_numbers, syntax: #syntax,
            }
        })
    }

    /// In the order of their names.
    fn intrinsics(&self, model: &Model<'a>) -> Result<TokenStream> {
        let mut rows = Vec::new();
        for record in model.records.derived_from("IntrinsicFor") {
            let nodes = if record.is_a("SDNode") { vec![record] } else { record.defs("Nodes")? };
            let nodes: Vec<_> = nodes.into_iter().map(|node| model.nodes.numbers.number(node)).collect();
            let (results, operands) = (record.defs("ResultTypes")?.len(), record.defs("OperandTypes")?.len());
            let fits = |&node: &usize| model.nodes.list[node].operands == Some(operands.min(3));
            let meaning = if let (Ok(text), Ok(constraints)) = (record.text("Template"), record.text("Constraints")) {
                quote!(Assembly(#text, #constraints))
            } else if nodes.len() == results.max(1) && nodes.iter().all(fits) {
                let constants = nodes.iter().flat_map(|&node| &model.nodes.list[node].constant_operands);
                let constants = number(constants.fold(0u8, |mask, position| mask | 1 << position));
                let nodes = nodes.iter().map(|&node| model.nodes.path(node));
                quote!(Nodes(&[#(#nodes),*], #constants))
            } else {
                return fail("an intrinsic needs a node for each result, with all its operands", record.span(), "here");
            };
            let (name, features) = (record.text("IntrinsicName")?, self.features.test(record)?);
            let (results, operands) = (types(model, record, "ResultTypes")?, types(model, record, "OperandTypes")?);
            let row = quote! {
                Intrinsic {
                    name: #name, results: #results, operands: #operands, features: #features,
                    meaning: Meaning::#meaning,
                }
            };
            rows.push((name, row));
        }
        rows.sort_by_key(|&(name, _)| name);
        let rows = rows.iter().map(|(_, row)| row);
        Ok(quote!(&[#(#rows),*]))
    }
}

fn syntax(model: &Model<'_>) -> Result<TokenStream> {
    let Some(record) = model.records.derived_from("AssemblerSyntax").next() else {
        return Ok(quote!(AssemblerSyntax::PLAIN));
    };
    let mut fields = Vec::new();
    for field in ["ImmediatePrefix", "OptionalMark", "Separator"] {
        fields.push((field, record.text(field)?.into_token_stream()));
    }
    for field in
        ["Suffixes", "Prefixes", "Preamble", "IgnoredDirectives", "SetOptions", "AroundStatement", "DialectDirectives"]
    {
        fields.push((field, texts(record, field)?));
    }
    for field in ["Check", "Translate"] {
        fields.push((field, hook(record, field)?));
    }
    let data = record.list("DataDirectives", |names| {
        let names = names.as_list()?.into_iter().map(|name| name.as_str()).collect::<Option<Vec<_>>>()?;
        Some(quote!(&[#(#names),*]))
    })?;
    fields.push(("DataDirectives", quote!(&[#(#data),*])));
    for field in ["AlignTakesBytes", "DotFollowsInstruction"] {
        fields.push((field, record.flag(field)?.into_token_stream()));
    }
    let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().map(|(name, it)| (super::snake_case(name), it)).unzip();
    Ok(quote!(AssemblerSyntax { #(#names: #values),* }))
}
