//! The record that makes a target a virtual machine.

use super::{Machine, snake_case};
use crate::errors::Result;
use crate::fields::Fields;
use dagsel_dsl::Records;
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Machine<'a> {
    pub fn virtual_machine(&self, records: &'a Records) -> Result<TokenStream> {
        if let Some(record) = records.derived_from("PtxMachine").next() {
            let routines = record.list("Routines", |pair| {
                let [name, text] = pair.as_list()?[..] else { return None };
                let (name, text) = (name.as_str()?, text.as_str()?);
                Some(quote!((#name, #text)))
            })?;
            return Ok(quote!(Some(VirtualMachine::Ptx(&[#(#routines),*]))));
        }
        let Some(record) = records.derived_from("StackMachine").next() else { return Ok(quote!(None)) };
        let fields =
            "Get Set Tee Discard Constant Not OpenBlock OpenLoop EndBlock EndLoop Table Unreachable".split(' ');
        let opcodes = fields.clone().map(|field| Ok(self.opcode(record.def(field)?))).collect::<Result<Vec<_>>>()?;
        let names = fields.map(snake_case);
        Ok(quote!(Some(VirtualMachine::WebAssembly(StackMachine { #(#names: #opcodes),* }))))
    }
}
