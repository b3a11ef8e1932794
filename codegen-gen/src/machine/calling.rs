//! Calling conventions.

use super::{Machine, flags};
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
        let routines = record.list("Routines", |value| value.as_str())?;
        let assignments = |field| -> Result<Vec<_>> {
            record.defs(field)?.into_iter().map(|action| self.assignment(model, action)).collect()
        };
        let (arguments, results) = (assignments("Arguments")?, assignments("Results")?);
        let callee_saved = self.registers.list_field(record, "CalleeSaved")?;
        let also_saved = self.registers.list_field(record, "AlsoSaved")?;
        let slot_registers = self.registers.list_field(record, "SlotRegisters")?;
        let flags = flags(
            record,
            &[
                "AlwaysHasSlots",
                "ReturnsStructPointer",
                "ExtendsResults",
                "PacksAggregates",
                "JoinsWords",
                "GroupsFloats",
                "ExceptVariadic",
            ],
        )?;
        let (attribute, features) = (record.text("Attribute")?, self.features.test(record)?);
        let refusing = number(self.features.mask(record.defs("RefusesVectorsWith")?));
        let refused_bits = number(record.int::<u32>("RefusedVectorBits")?);
        let [enter, leave] = ["Enter", "Leave"].map(|field| self.template(&record.dags(field)?, &Vec::new()));
        let (enter, leave) = (enter?, leave?);
        let vector_count_register = self.registers.field(record, "VectorCountRegister")?;
        let var_args = record.def("VarArgs").ok().map(|list| self.var_args(model, list)).transpose()?;
        let var_args = var_args.map_or(quote!(None), |var_args| quote!(Some(#var_args)));
        Ok(quote! {
            CallingConv {
                names: &[#(#names),*], arguments: &[#(#arguments),*], results: &[#(#results),*],
                callee_saved: #callee_saved, also_saved: #also_saved, #flags, attribute: #attribute,
                features: #features, enter: #enter, leave: #leave, slot_registers: #slot_registers,
                routines: &[#(#routines),*], refuses_vectors_with: Features(#refusing),
                refused_vector_bits: #refused_bits,
                vector_count_register: #vector_count_register, var_args: #var_args,
            }
        })
    }

    fn assignment(&self, model: &Model<'a>, mut action: Record<'a>) -> Result<TokenStream> {
        let (mut types, mut marks) = (TypeSet(!0), Vec::new());
        let (mut lacks, mut least_parts) = (Vec::new(), number(0));
        while action.is_a("CCIf") {
            if action.is_a("CCIfType") {
                types = types.and(model.types.field(action, "Types")?);
            } else if action.is_a("CCIfNotMarked") {
                lacks.push(action.ident("Lacks")?);
            } else if action.is_a("CCIfParts") {
                least_parts = number(action.int::<u8>("LeastParts")?);
            } else {
                marks.push(action.ident("Mark")?);
            }
            action = action.def("Action")?;
        }
        let place = if action.is_a("CCAssignToReg") {
            let registers = self.registers.list_field(action, "Registers")?;
            let flags = flags(
                action,
                &[
                    "AlignsPairs",
                    "MayStraddle",
                    "Closes",
                    "Descends",
                    "RoundsUp",
                    "Shadows",
                    "Leads",
                    "BackFills",
                    "StraddlesOnce",
                ],
            )?;
            quote!(Place::Registers(RegisterList { registers: #registers, #flags }))
        } else if action.is_a("CCAssignToPosition") {
            action.int::<i16>("Most").map(number).map(|most| quote!(Place::Position(#most)))?
        } else if action.is_a("CCPassAsInteger") {
            action.int::<u8>("LeastBits").map(number).map(|bits| quote!(Place::AsInteger(#bits)))?
        } else if action.is_a("CCRecastVector") {
            let (least, most) = (number(action.int::<u32>("LeastBits")?), number(action.int::<u32>("MostBits")?));
            let flags = flags(action, &["AsDoubles"])?;
            quote!(Place::RecastVector { least_bits: #least, most_bits: #most, #flags })
        } else if action.name() == "CCPassAtTop" {
            quote!(Place::AtTop)
        } else if action.name() == "CCPassByReference" {
            quote!(Place::ByReference)
        } else {
            let (bytes, alignment) = (number(action.int::<u32>("Bytes")?), number(action.int::<u32>("Alignment")?));
            let (flags, mirrors) = (flags(action, &["AtEnd"])?, self.registers.list_field(action, "Mirrors")?);
            let least = number(action.int::<u32>("Least")?);
            quote!(Place::Stack { bytes: #bytes, alignment: #alignment, least: #least, mirrors: #mirrors, #flags })
        };
        let [marks, lacks] = [marks, lacks].map(|names| quote!(Marks(0) #(.union(Marks::#names))*));
        Ok(quote!(Assignment { types: #types, marks: #marks, lacks: #lacks, least_parts: #least_parts, place: #place }))
    }

    fn var_args(&self, model: &Model<'a>, record: Record<'a>) -> Result<TokenStream> {
        let groups = record.defs("Groups")?.into_iter().map(|group| {
            let (registers, types) =
                (self.registers.list_field(group, "Registers")?, model.types.field(group, "Types")?);
            let saved_as = model.types.path(model.types.set(group.def("SavedAs")?));
            let start = number(group.int::<u32>("Start")?);
            Ok(quote!(SavedGroup { registers: #registers, saved_as: #saved_as, types: #types, start: #start }))
        });
        let fields = record.defs("Fields")?.into_iter().map(|field| {
            let offset = number(field.int::<u32>("Offset")?);
            Ok(if field.is_a("VaRegisterOffset") {
                let (group, counts) = (number(field.int::<u8>("Group")?), field.is_a("VaRegisterCount"));
                quote!(VaField::RegisterOffset { offset: #offset, group: #group, counts: #counts })
            } else if field.is_a("VaNextSaved") {
                quote!(VaField::NextSaved { offset: #offset })
            } else if field.is_a("VaNextOnStack") {
                quote!(VaField::NextOnStack { offset: #offset })
            } else {
                let group = field.int::<u8>("Group").map(number).map_or(quote!(None), |group| quote!(Some(#group)));
                quote!(VaField::SaveArea { offset: #offset, group: #group })
            })
        });
        let (groups, fields) = (groups.collect::<Result<Vec<_>>>()?, fields.collect::<Result<Vec<_>>>()?);
        let bytes = number(record.int::<u32>("Bytes")?);
        Ok(quote!(VarArgs { groups: &[#(#groups),*], fields: &[#(#fields),*], bytes: #bytes }))
    }
}
