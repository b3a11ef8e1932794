//! The machine: everything in a description but its patterns, read into the rows of a `Target`.

mod assembly;
mod calling;
pub mod encoding;
pub mod features;
mod frame;
pub mod instructions;
mod object;
pub mod operands;
mod packets;
mod predication;
pub mod registers;
mod templates;
mod virtual_machine;

use crate::errors::{Errors, Result, error, fail};
use crate::fields::{Fields, Numbered, constant_name, number};
use crate::model::Model;
use dagsel_dsl::{Record, Records};
use features::Features;
use instructions::{Instruction, Instructions};
use proc_macro2::TokenStream;
use quote::quote;
use registers::Registers;
use std::collections::HashMap;
use templates::{holes, holes_of};

pub struct Machine<'a> {
    pub features: Features<'a>,
    pub registers: Registers<'a>,
    pub relocations: Numbered<'a>,
    pub instructions: Instructions<'a>,
}

/// Rows by the opcode that they belong to.
type ByOpcode = HashMap<usize, Vec<TokenStream>>;

impl<'a> Machine<'a> {
    pub fn read(model: &Model<'a>, errors: &mut Errors) -> Option<Self> {
        let (features, registers) = (Features::read(model.records, errors), Registers::read(model, errors));
        let (features, registers, relocations) = (features?, registers?, Numbered::new(model.records, "Relocation"));
        let instructions = Instructions::read(model.records, &features, &registers, &relocations, errors)?;
        Some(Self { features, registers, relocations, instructions })
    }

    /// Modules that name the registers, classes, opcodes and relocations, for the tables and for hooks.
    pub fn constants(&self) -> TokenStream {
        let module = |name: TokenStream, ty: TokenStream, records: &Numbered<'a>| {
            let (names, numbers) = (records.iter().map(constant_name), (0..records.list.len()).map(number));
            quote!(#[allow(dead_code)] pub mod #name { use super::#ty; #(pub const #names: #ty = #ty(#numbers);)* })
        };
        let registers = module(quote!(register), quote!(PhysReg), &self.registers.numbers);
        let opcodes = module(quote!(opcode), quote!(Opcode), &self.instructions.numbers);
        let relocations = module(quote!(relocation), quote!(RelocationId), &self.relocations);
        let classes = module(quote!(class), quote!(ClassId), &self.registers.class_numbers);
        quote!(#registers #classes #opcodes #relocations)
    }

    /// The `Target` expression.
    pub fn tables(&self, model: &Model<'a>, errors: &mut Errors) -> Option<TokenStream> {
        let records = model.records;
        let features = errors.each(self.features.numbers.iter(), |record| self.features.group(record));
        let abis = errors.each(records.derived_from("Abi"), |record| self.features.abi(record));
        let processors = errors.each(records.derived_from("Processor"), |record| self.features.group(record));
        let registers = errors.each(self.registers.numbers.iter(), |record| self.registers.row(record));
        let classes = errors.each(self.registers.class_numbers.iter(), |record| self.class(records, record));
        let instructions = self.instruction_rows(records, errors);
        let relocations = errors.each(self.relocations.iter(), |record| self.relocation(record));
        let conventions = errors.each(records.derived_from("CallingConv"), |record| self.convention(model, record));
        if conventions.as_ref().is_some_and(Vec::is_empty) {
            errors.push(dagsel_dsl::Diagnostic::error("the description has no `CallingConv`"));
        }
        let frame = errors.only(records, "Frame", |record| self.frame(model, record));
        let general = errors.only(records, "Target", |record| self.general(model, record));
        let (features, processors, registers, classes) = (features?, processors?, registers?, classes?);
        let (instructions, relocations, conventions, frame, general) =
            (instructions?, relocations?, conventions?, frame?, general?);
        let (abis, unit_count) = (abis?, number(self.registers.unit_count));
        Some(quote! {
            Target {
                #general, abis: &[#(#abis),*], features: &[#(#features),*], processors: &[#(#processors),*],
                registers: &[#(#registers),*],
                unit_count: #unit_count, classes: &[#(#classes),*], instructions: &[#(#instructions),*],
                relocations: &[#(#relocations),*], conventions: &[#(#conventions),*], frame: #frame,
            }
        })
    }

    fn general(&self, model: &Model<'a>, record: Record<'a>) -> Result<TokenStream> {
        let (name, elf_machine) = (record.text("Name")?, number(record.int::<u16>("ElfMachine")?));
        let pointer_bytes = number(record.def("PointerType")?.int::<u8>("Width")? / 8);
        let Some(pointer_class) = self.registers.class_of(model.types.pointer).map(number) else {
            return fail("no register class holds pointers", record.place("PointerType"), "this type needs one");
        };
        let (big_endian, comment) = (record.flag("BigEndian")?, record.text("CommentString")?);
        let (register_prefix, dollar) = (record.text("RegisterPrefix")?, record.flag("DollarInNames")?);
        let brackets = record.flag("BracketsQuotedNames")?;
        let nops = record.list("Nops", |nop| {
            let bytes = nop.as_list()?.into_iter().map(|byte| u8::try_from(byte.as_int()?).ok().map(number));
            bytes.collect::<Option<Vec<_>>>().map(|bytes| quote!(&[#(#bytes),*]))
        })?;
        let [unwind, functions, loops] = ["UnwindSectionType", "FunctionAlignment", "LoopAlignment"]
            .map(|field| record.int::<u32>(field).map(number));
        let (unwind, functions, loops) = (unwind?, functions?, loops?);
        let object = self.object(model.records, record)?;
        let (assembly, virtual_machine) = (self.assembly(model)?, self.virtual_machine(model.records)?);
        let (predication, packets) = (self.predication(model.records)?, self.packets(model.records)?);
        Ok(quote! {
            #predication, packets: #packets,
            #assembly, object: #object, name: #name, elf_machine: #elf_machine, pointer_bytes: #pointer_bytes,
            big_endian: #big_endian, pointer_class: ClassId(#pointer_class), virtual_machine: #virtual_machine,
            syntax: Syntax {
                comment: #comment, register_prefix: #register_prefix, nops: &[#(#nops),*], unwind_section_type: #unwind,
                function_alignment: #functions, loop_alignment: #loops, dollar_in_names: #dollar,
                brackets_quoted_names: #brackets,
            }
        })
    }

    fn class(&self, records: &'a Records, record: Record<'a>) -> Result<TokenStream> {
        let Some(moves) = records.derived_from("Moves").find(|moves| moves.def("Class").ok() == Some(record)) else {
            let diagnostic = error("the class has no way to copy and spill", record.span(), "declared here");
            return Err(diagnostic.help(format!("add `def : Moves<{}, copy, spill, reload>;`", record.name())).into());
        };
        let copy = self.template(&moves.dags("Copy")?, &holes(&["dst", "src"]))?;
        let spill = self.template(&moves.dags("Spill")?, &holes(&["reg", "slot"]))?;
        let reload = self.template(&moves.dags("Reload")?, &holes(&["reg", "slot"]))?;
        let members = &self.registers.classes[self.registers.class_numbers.number(record)].members;
        let name_index: usize = record.int("NameIndex")?;
        for register in members.iter().map(|&member| self.registers.numbers.list[member]) {
            if register.list("AltNames", Some)?.len() < name_index {
                return fail(
                    format!("`{}` has no name {name_index}", register.name()),
                    record.span(),
                    "asked for here",
                );
            }
        }
        let (name, name_index) = (record.name(), number(name_index));
        let bytes = number(record.int::<u16>("Size")?.div_ceil(8));
        let (members, features) =
            (members.iter().map(|&member| self.registers.path(member)), self.features.test(record)?);
        Ok(quote! {
            RegisterClass {
                name: #name, registers: &[#(#members),*], features: #features, name_index: #name_index, bytes: #bytes,
                copy: #copy, spill: #spill, reload: #reload,
            }
        })
    }

    fn instruction_rows(&self, records: &'a Records, errors: &mut Errors) -> Option<Vec<TokenStream>> {
        let rewrites = ["Shorten", "Untie", "SpillForm", "Widen", "Fuse"].map(|class| {
            let mut rows = ByOpcode::new();
            for (opcode, row) in errors.each(records.derived_from(class), |r| self.rewrite(r)).unwrap_or_default() {
                rows.entry(opcode).or_default().push(row);
            }
            rows
        });
        let opposites = errors.each(records.derived_from("OppositeBranches"), |record| {
            let (a, b) = (record.def("First")?, record.def("Second")?);
            let (a, b) = (self.instructions.numbers.number(a), self.instructions.numbers.number(b));
            Ok([(a, b), (b, a)])
        })?;
        let opposites: HashMap<_, _> = opposites.into_iter().flatten().collect();
        errors.each(self.instructions.numbers.iter(), |record| {
            let opcode = self.instructions.numbers.number(record);
            let rewrites = rewrites.each_ref().map(|rows| rows.get(&opcode).map_or(&[][..], Vec::as_slice));
            self.instruction(&self.instructions.list[opcode], opposites.get(&opcode).copied(), rewrites)
        })
    }

    fn instruction(
        &self,
        instruction: &Instruction<'a>,
        opposite: Option<usize>,
        [shorter, untied, spill_forms, wider, fusions]: [&[TokenStream]; 5],
    ) -> Result<TokenStream> {
        let Instruction { record, operands, features, .. } = instruction;
        let (name, properties) = (record.name(), instruction.properties()?);
        let clobbers = record.defs("Defs")?.into_iter().filter(|register| !register.is_a("FlagsRegister"));
        let clobbers = clobbers.map(|register| self.registers.path(self.registers.numbers.number(register)));
        let inverse =
            opposite.map(|opcode| self.instructions.path(opcode)).map_or(quote!(None), |path| quote!(Some(#path)));
        let (assembly, encoding) = (encoding::assembly(instruction)?, encoding::encoding(instruction)?);
        let expansion = match &record.dags("Expansion")?[..] {
            [] => quote!(None),
            lines => self.template(lines, &holes_of(instruction)).map(|template| quote!(Some(#template)))?,
        };
        Ok(quote! {
            Instruction {
                name: #name, operands: &[#(#operands),*], properties: #properties, features: #features,
                clobbers: &[#(#clobbers),*], inverse: #inverse, assembly: #assembly, encoding: #encoding,
                expansion: #expansion, shorter: &[#(#shorter),*], untied: &[#(#untied),*],
                spill_forms: &[#(#spill_forms),*], wider: &[#(#wider),*], fusions: &[#(#fusions),*],
            }
        })
    }

    pub fn opcode(&self, instruction: Record<'a>) -> TokenStream {
        self.instructions.path(self.instructions.numbers.number(instruction))
    }
}

/// The name in Rust of a record's field.
fn snake_case(field: &str) -> proc_macro2::Ident {
    let words =
        field.chars().flat_map(|c| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]));
    quote::format_ident!("{}", words.skip(1).collect::<String>())
}

/// Fields of a record that are bits, as those of a struct.
fn flags(record: Record<'_>, fields: &[&str]) -> Result<TokenStream> {
    let values = fields.iter().map(|field| record.flag(field)).collect::<Result<Vec<_>>>()?;
    let names = fields.iter().map(|field| snake_case(field));
    Ok(quote!(#(#names: #values),*))
}
