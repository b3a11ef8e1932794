//! The slots of a machine that issues packets.

use super::Machine;
use crate::errors::Result;
use crate::fields::{Fields, number};
use dagsel_dsl::Records;
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Machine<'a> {
    pub fn packets(&self, records: &'a Records) -> Result<TokenStream> {
        let Some(record) = records.derived_from("Packets").next() else { return Ok(quote!(None)) };
        let (words, bit) = (number(record.int::<u8>("MostWords")?), number(record.int::<u8>("EndBit")?));
        let slots =
            self.instructions.numbers.iter().map(|it| if it.is_a("InSlots") { it.int::<u8>("Slots") } else { Ok(0) });
        let slots = slots.map(|slots| slots.map(number)).collect::<Result<Vec<_>>>()?;
        let forwarded = records.derived_from("Forwarded").map(|it| {
            let (plain, new) = (self.opcode(it.def("Plain")?), self.opcode(it.def("New")?));
            Ok(quote!((#plain, #new)))
        });
        let forwarded = forwarded.collect::<Result<Vec<_>>>()?;
        let lists = quote!(slots: &[#(#slots),*], forwarded: &[#(#forwarded),*]);
        Ok(quote!(Some(Packets { most_words: #words, end_bit: #bit, #lists })))
    }
}
