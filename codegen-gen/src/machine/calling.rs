//! Calling conventions.

use super::Machine;
use crate::errors::Result;
use crate::fields::{Fields, number};
use crate::model::Model;
use crate::model::types::TypeSet;
use dagsel_dsl::Record;
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Machine<'a> {
    pub fn convention(&self, model: &Model<'a>, record: Record<'a>) -> Result<TokenStream> {
        let names = record.list("Names", |value| value.as_str())?;
        let assignments = |field| -> Result<Vec<_>> {
            record.defs(field)?.into_iter().map(|action| self.assignment(model, action)).collect()
        };
        let (arguments, results) = (assignments("Arguments")?, assignments("Results")?);
        let callee_saved = self.registers.list_field(record, "CalleeSaved")?;
        let returns_struct_pointer = record.flag("ReturnsStructPointer")?;
        let vector_count_register = self.registers.field(record, "VectorCountRegister")?;
        let var_args = record.def("VarArgs").ok().map(|list| self.var_args(model, list)).transpose()?;
        let var_args = var_args.map_or(quote!(None), |var_args| quote!(Some(#var_args)));
        Ok(quote! {
            CallingConv {
                names: &[#(#names),*], arguments: &[#(#arguments),*], results: &[#(#results),*],
                callee_saved: #callee_saved, returns_struct_pointer: #returns_struct_pointer,
                vector_count_register: #vector_count_register, var_args: #var_args,
            }
        })
    }

    fn assignment(&self, model: &Model<'a>, mut action: Record<'a>) -> Result<TokenStream> {
        let (mut types, mut marks) = (TypeSet(!0), Vec::new());
        while action.is_a("CCIf") {
            if action.is_a("CCIfType") {
                types = types.and(model.types.field(action, "Types")?);
            } else {
                marks.push(action.ident("Mark")?);
            }
            action = action.def("Action")?;
        }
        let place = if action.is_a("CCAssignToReg") {
            let registers = self.registers.list_field(action, "Registers")?;
            quote!(Place::Registers(#registers))
        } else {
            let (bytes, alignment) = (number(action.int::<u32>("Bytes")?), number(action.int::<u32>("Alignment")?));
            quote!(Place::Stack { bytes: #bytes, alignment: #alignment })
        };
        Ok(quote!(Assignment { types: #types, marks: Marks(0) #(.union(Marks::#marks))*, place: #place }))
    }

    fn var_args(&self, model: &Model<'a>, record: Record<'a>) -> Result<TokenStream> {
        let groups = record.defs("Groups")?.into_iter().map(|group| {
            let (registers, types) =
                (self.registers.list_field(group, "Registers")?, model.types.field(group, "Types")?);
            let saved_as = model.types.path(model.types.set(group.def("SavedAs")?));
            Ok(quote!(SavedGroup { registers: #registers, saved_as: #saved_as, types: #types }))
        });
        let fields = record.defs("Fields")?.into_iter().map(|field| {
            let offset = number(field.int::<u32>("Offset")?);
            Ok(if field.is_a("VaRegisterOffset") {
                let group = number(field.int::<u8>("Group")?);
                quote!(VaField::RegisterOffset { offset: #offset, group: #group })
            } else if field.is_a("VaNextOnStack") {
                quote!(VaField::NextOnStack { offset: #offset })
            } else {
                quote!(VaField::SaveArea { offset: #offset })
            })
        });
        let (groups, fields) = (groups.collect::<Result<Vec<_>>>()?, fields.collect::<Result<Vec<_>>>()?);
        let bytes = number(record.int::<u32>("Bytes")?);
        Ok(quote!(VarArgs { groups: &[#(#groups),*], fields: &[#(#fields),*], bytes: #bytes }))
    }
}
