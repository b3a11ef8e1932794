//! Relocations, and what else an object says about the machine.

use super::{Machine, flags};
use crate::errors::{Result, unknown};
use crate::fields::{Fields, number};
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Machine<'a> {
    pub fn relocation(&self, record: Record<'a>) -> Result<TokenStream> {
        let (elf_type, bytes) = (number(record.int::<u32>("ElfType")?), number(record.int::<u8>("Bytes")?));
        let (base, bases) = (record.text("Base")?, ["Absolute", "Field", "InstructionEnd"]);
        if !bases.contains(&base) {
            return Err(unknown("base", base, record.span(), bases));
        }
        let (base, prefix, suffix) = (record.ident("Base")?, record.text("AsmPrefix")?, record.text("AsmSuffix")?);
        let (flags, low_bits) = (
            flags(
                record,
                &["ForData", "ForCode", "ForThreadOffset", "NeedsSymbol", "ComesLast", "CompanionSharesSymbol"],
            )?,
            number(record.int::<u8>("SignedLowBits")?),
        );
        let companion = record.def("Companion").ok().map(|other| number(self.relocations.number(other)));
        let companion = companion.map_or(quote!(None), |other| quote!(Some(RelocationId(#other))));
        let addend = record.defs("Addend")?.into_iter().map(|field| {
            let [from, to, width] = ["From", "To", "Width"].map(|name| field.int::<u8>(name).map(number));
            let (from, to, width) = (from?, to?, width?);
            Ok(quote!(Field { operand: 0, from: #from, to: #to, width: #width }))
        });
        let addend = addend.collect::<Result<Vec<_>>>()?;
        let (ahead, addend_bits) = (number(record.int::<i8>("Ahead")?), number(record.int::<u8>("AddendBits")?));
        let (routine, skipped) = (record.text("CompanionRoutine")?, number(record.int::<u8>("Skipped")?));
        Ok(quote! {
            Relocation {
                companion_routine: #routine, skipped: #skipped,
                elf_type: #elf_type, bytes: #bytes, base: RelocationBase::#base, prefix: #prefix, suffix: #suffix,
                #flags, signed_low_bits: #low_bits, companion: #companion, ahead: #ahead, addend: &[#(#addend),*],
                addend_bits: #addend_bits,
            }
        })
    }

    fn unwind_index(&self, record: Record<'a>) -> Result<TokenStream> {
        let (index, table) = (record.text("IndexSection")?, record.text("TableSection")?);
        let [distance, mention] =
            [record.def("Distance")?, record.def("Mention")?].map(|it| number(self.relocations.number(it)));
        let personalities = record.list("Personalities", |value| value.as_str())?;
        Ok(quote! {
            UnwindIndex {
                index_section: #index, table_section: #table, distance: RelocationId(#distance),
                mention: RelocationId(#mention), personalities: [#(#personalities),*],
            }
        })
    }

    pub fn object(&self, records: &'a Records, target: Record<'a>) -> Result<TokenStream> {
        let rows = |class, row: &dyn Fn(Record<'a>) -> Result<TokenStream>| {
            records.derived_from(class).map(row).collect::<Result<Vec<_>>>().map(|rows| quote!(&[#(#rows),*]))
        };
        let flags = rows("ElfFlags", &|record| {
            let (features, bits) = (self.features.test(record)?, number(record.int::<u32>("Bits")?));
            Ok(quote!((#features, #bits)))
        })?;
        let attributes = rows("BuildAttribute", &|record| {
            let (features, text) = (self.features.test(record)?, record.text("Text")?);
            let (tag, value) = (number(record.int::<i8>("Tag")?), number(record.int::<i8>("Number")?));
            Ok(quote!(BuildAttribute { features: #features, tag: #tag, text: #text, number: #value }))
        })?;
        let directives = rows("DirectivesAroundFunction", &|record| {
            let (features, before, after) =
                (self.features.test(record)?, record.text("Before")?, record.text("After")?);
            Ok(quote!((#features, #before, #after)))
        })?;
        let opening = rows("DirectivesAtStart", &|record| {
            let (features, lines) = (self.features.test(record)?, record.text("Lines")?);
            Ok(quote!((#features, #lines)))
        })?;
        let sections = rows("FixedSection", &|record| {
            let (features, name, kind) =
                (self.features.test(record)?, record.text("Name")?, record.int::<u32>("Type")?);
            let bytes = record.list("Bytes", |byte| u8::try_from(byte.as_int()?).ok().map(number))?;
            Ok(quote!(FixedSection { features: #features, name: #name, kind: #kind, bytes: &[#(#bytes),*] }))
        })?;
        let (scope, scopes) = (target.text("GotScope")?, ["Preemptible", "Globals", "Everything"]);
        if !scopes.contains(&scope) {
            return Err(unknown("scope", scope, target.place("GotScope"), scopes));
        }
        let scope = target.ident("GotScope")?;
        let spaces = rows("AddressSpace", &|record| {
            let (number, section) = (number(record.int::<u32>("Number")?), record.text("Section")?);
            Ok(quote!(AddressSpace { number: #number, section: #section }))
        })?;
        let (vendor, startup) =
            (target.text("AttributeVendor")?, target.list("StartupRoutines", |value| value.as_str())?);
        let symbol_shift = number(target.int::<u8>("SymbolAlignment")?.max(1).ilog2());
        let vector_section = target.text("VectorSection")?;
        let addends_in_place = target.flag("AddendsInPlace")?;
        let mapping = target.list("MappingSymbols", |value| value.as_str())?;
        let (section, directive) = (target.text("AttributeSection")?, target.text("AttributeDirective")?);
        let index = records.derived_from("UnwindIndex").next().map(|record| self.unwind_index(record)).transpose()?;
        let index = index.map_or(quote!(None), |index| quote!(Some(#index)));
        Ok(quote! {
            ObjectInfo {
                mapping_symbols: &[#(#mapping),*], attribute_section: #section,
                attribute_directive: #directive, unwind_index: #index,
                vector_section: #vector_section, addends_in_place: #addends_in_place,
                flags: #flags, vendor: #vendor, attributes: #attributes, directives: #directives,
                opening: #opening, sections: #sections, got_scope: GotScope::#scope, symbol_shift: #symbol_shift,
                startup: &[#(#startup),*], address_spaces: #spaces,
            }
        })
    }
}
