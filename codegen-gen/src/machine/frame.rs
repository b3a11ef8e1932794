//! The frame, with its register window and its global pointer.

use super::templates::holes;
use super::{Machine, snake_case};
use crate::errors::{Result, fail};
use crate::fields::{Fields, number};
use crate::model::Model;
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl<'a> Machine<'a> {
    pub fn frame(&self, model: &Model<'a>, record: Record<'a>) -> Result<TokenStream> {
        let mut fields = Vec::new();
        for field in ["StackPointer", "StackPointerCopy", "FramePointer", "BasePointer", "ReturnAddress"] {
            fields.push((field, self.registers.field(record, field)?));
        }
        for field in [
            "StackAlignment",
            "StackBias",
            "ReturnAddressBytes",
            "RedZone",
            "GivenBytes",
            "SaveReach",
            "ReservedBytes",
            "FrameAddressBias",
        ] {
            fields.push((field, number(record.int::<u32>(field)?).into_token_stream()));
        }
        for (field, names) in [
            ("Push", &["reg"][..]),
            ("Pop", &["reg"]),
            ("PushSeveral", &["mask"]),
            ("PopSeveral", &["mask"]),
            ("PopAndReturn", &["mask"]),
            ("ReadStackPointer", &["dst", "src"]),
            ("WriteStackPointer", &["dst", "src"]),
            ("Probe", &["imm"]),
            ("StoreRange", &["first", "last", "slot"]),
            ("LoadRange", &["first", "last", "slot"]),
            ("PushFrame", &["reg", "imm"]),
            ("AddImmediate", &["reg", "imm"]),
            ("AndImmediate", &["reg", "imm"]),
            ("OffsetRegister", &["dst", "src", "imm"]),
        ] {
            let lines = record.dags(field)?;
            let is_needed =
                ["AndImmediate", "OffsetRegister"].contains(&field) && record.def("FramePointer")?.name() != "noreg";
            if is_needed && lines.is_empty() {
                return fail(format!("a frame with a frame pointer needs `{field}`"), record.span(), "this has none");
            }
            fields.push((field, self.template(&lines, &holes(names))?));
        }
        let push_class = record.def("PushClass").ok().map(|class| self.registers.class_numbers.number(class));
        let push_class = number(push_class.or(self.registers.class_of(model.types.pointer)).unwrap_or(0));
        fields.push(("ExceptionRegisters", self.registers.list_field(record, "ExceptionRegisters")?));
        let filler = record.def("SlotFiller").ok().map(|it| self.opcode(it));
        fields.push(("SlotFiller", filler.map_or(quote!(None), |filler| quote!(Some(#filler)))));
        fields.push(("Window", self.window(model.records)?));
        fields.push(("GlobalPointers", self.global_pointers(model.records)?));
        let homes = record.defs("Homes")?.into_iter().map(|home| {
            let (register, offset) = (self.registers.field(home, "Saved")?, number(home.int::<i32>("Offset")?));
            Ok(quote!((#register, #offset)))
        });
        let homes = homes.collect::<Result<Vec<_>>>()?;
        fields.push(("Homes", quote!(&[#(#homes),*])));
        fields.push(("PushClass", quote!(ClassId(#push_class))));
        fields.push(("FramePointerAtTop", record.flag("FramePointerAtTop")?.into_token_stream()));
        fields.push(("ReturnAddressIsScratch", record.flag("ReturnAddressIsScratch")?.into_token_stream()));
        fields.push(("Jump", self.instructions.path(self.instructions.numbers.number(record.def("Jump")?))));
        let (names, values): (Vec<_>, Vec<_>) =
            fields.into_iter().map(|(name, value)| (snake_case(name), value)).unzip();
        Ok(quote!(FrameInfo { #(#names: #values),* }))
    }

    fn window(&self, records: &'a Records) -> Result<TokenStream> {
        let Some(record) = records.derived_from("RegisterWindow").next() else { return Ok(quote!(None)) };
        if record.defs("Outer")?.len() != record.defs("Inner")?.len() {
            return fail("a window needs as many inner registers as outer", record.place("Inner"), "count them");
        }
        let [outer, inner, locals] = ["Outer", "Inner", "Locals"].map(|field| self.registers.list_field(record, field));
        let (outer, inner, locals, link) = (outer?, inner?, locals?, self.registers.field(record, "ReturnAddress")?);
        let open = self.template(&record.dags("Open")?, &holes(&["imm"]))?;
        let exits = records.derived_from("ClosesWindow").map(|exit| {
            let (plain, closing) = (self.opcode(exit.def("Plain")?), self.opcode(exit.def("Closing")?));
            Ok(quote!((#plain, #closing)))
        });
        let exits = exits.collect::<Result<Vec<_>>>()?;
        Ok(quote! {
            Some(Window {
                outer: #outer, inner: #inner, locals: #locals, return_address: #link, open: #open,
                exits: &[#(#exits),*],
            })
        })
    }

    fn global_pointers(&self, records: &'a Records) -> Result<TokenStream> {
        let rows = records.derived_from("GlobalPointer").map(|record| {
            let (register, until_call) =
                (self.registers.field(record, "Kept")?, self.registers.field(record, "UntilCall")?);
            let [high, low] = record.defs("Relocations")?[..] else {
                return fail(
                    "a global pointer needs two relocations",
                    record.span(),
                    "one for `$high`, one for `$low`",
                );
            };
            let [high, low] = [high, low].map(|it| number(self.relocations.number(it)));
            let template = |field| self.template(&record.dags(field)?, &holes(&["high", "low"]));
            let (at_entry, in_prologue) = (template("AtEntry")?, template("InPrologue")?);
            let (features, symbol) = (self.features.test(record)?, record.text("Symbol")?);
            let mut local_entry = quote!(None);
            if record.is_a("SharedGlobalPointer") {
                let (bits, directive) = (number(record.int::<u8>("SymbolBits")?), record.text("Directive")?);
                local_entry = quote!(Some(LocalEntry { symbol_bits: #bits, directive: #directive }));
            }
            Ok(quote! {
                GlobalPointer {
                    features: #features, register: #register, until_call: #until_call, symbol: #symbol,
                    relocations: [RelocationId(#high), RelocationId(#low)], at_entry: #at_entry,
                    in_prologue: #in_prologue, local_entry: #local_entry,
                }
            })
        });
        rows.collect::<Result<Vec<_>>>().map(|rows| quote!(&[#(#rows),*]))
    }
}
