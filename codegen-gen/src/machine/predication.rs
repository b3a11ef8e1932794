//! Conditional execution, and accesses of several registers.

use super::Machine;
use crate::errors::Result;
use crate::fields::{Fields, number};
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Machine<'a> {
    /// Two fields of the `Target`.
    pub fn predication(&self, records: &'a Records) -> Result<TokenStream> {
        let path = |instruction| self.instructions.path(self.instructions.numbers.number(instruction));
        let opcode = |record: Record<'a>, field| record.def(field).map(path);
        let conditions = records.derived_from("ConditionCode").map(|record| {
            let (suffix, code) = (record.text("Suffix")?, number(record.int::<u8>("Code")?));
            let branch = opcode(record, "Branch").map_or(quote!(None), |branch| quote!(Some(#branch)));
            Ok(quote!(Condition { suffix: #suffix, code: #code, branch: #branch }))
        });
        let conditions = conditions.collect::<Result<Vec<_>>>()?;
        let mut predication = quote!(None);
        if let Some(record) = records.derived_from("Predication").next() {
            let [first, width, always] = ["FirstBit", "Width", "Always"].map(|it| record.int::<u8>(it).map(number));
            let (first, width, always) = (first?, width?, always?);
            let except = record.defs("Except")?.into_iter().map(path);
            predication = quote! {
                Some(Predication {
                    first_bit: #first, width: #width, always: #always, conditions: &[#(#conditions),*],
                    except: &[#(#except),*],
                })
            };
        }
        let multiples = records.derived_from("Multiple").map(|record| {
            let (single, multiple) = (opcode(record, "Single")?, opcode(record, "Joined")?);
            let start = number(record.int::<i32>("Start")?);
            Ok(quote!(Multiple { single: #single, multiple: #multiple, start: #start }))
        });
        let multiples = multiples.collect::<Result<Vec<_>>>()?;
        Ok(quote!(predication: #predication, multiples: &[#(#multiples),*]))
    }
}
