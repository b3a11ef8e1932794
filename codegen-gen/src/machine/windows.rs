//! What a prologue does besides saving registers: it opens a register window, and sets the global pointer.

use super::Machine;
use super::templates::holes;
use crate::errors::{Result, fail};
use crate::fields::{Fields, number};
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Machine<'a> {
    pub fn opcode(&self, instruction: Record<'a>) -> TokenStream {
        self.instructions.path(self.instructions.numbers.number(instruction))
    }

    pub fn window(&self, records: &'a Records) -> Result<TokenStream> {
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

    pub fn global_pointers(&self, records: &'a Records) -> Result<TokenStream> {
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
            Ok(quote! {
                GlobalPointer {
                    features: #features, register: #register, until_call: #until_call, symbol: #symbol,
                    relocations: [RelocationId(#high), RelocationId(#low)], at_entry: #at_entry,
                    in_prologue: #in_prologue,
                }
            })
        });
        rows.collect::<Result<Vec<_>>>().map(|rows| quote!(&[#(#rows),*]))
    }
}
