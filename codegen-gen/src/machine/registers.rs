//! Registers, their units and their classes.

use super::operands::{Operand, Role};
use crate::errors::{Errors, Result, fail, unknown};
use crate::fields::{Fields, Numbered, constant_name, number, operator};
use crate::model::Model;
use crate::model::types::TypeSet;
use dagsel_dsl::{Record, Records, Span, Value};
use proc_macro2::TokenStream;
use quote::quote;

pub struct Class<'a> {
    pub record: Record<'a>,
    pub types: TypeSet,
    pub members: Vec<usize>,
}

pub struct Registers<'a> {
    pub numbers: Numbered<'a>,
    pub class_numbers: Numbered<'a>,
    pub classes: Vec<Class<'a>>,
    units: Vec<Vec<usize>>,
    pub unit_count: usize,
}

impl<'a> Registers<'a> {
    pub fn read(model: &Model<'a>, errors: &mut Errors) -> Option<Self> {
        let numbers = Numbered::new(model.records, "Register");
        let class_numbers = Numbered::new(model.records, "RegisterClass");
        let (mut units, mut unit_count): (Vec<Vec<usize>>, _) = (Vec::new(), 0);
        errors.each(numbers.iter(), |register| {
            let parts = register.defs("SubRegs").unwrap_or_default();
            let mut own: Vec<_> =
                parts.iter().filter_map(|&part| units.get(numbers.number(part))).flatten().copied().collect();
            if parts.is_empty() && register.name() != "noreg" && !register.is_a("FlagsRegister") {
                own.push(unit_count);
                unit_count += 1;
            }
            units.push(own);
            Ok(())
        })?;
        let types = |record| model.types.field(record, "RegTypes").unwrap_or_default();
        let stand_in = |record| Class { record, types: types(record), members: Vec::new() };
        let classes = errors.each_or(class_numbers.iter(), stand_in, |record| {
            let list = record.read("MemberList", Some)?;
            let members = members(model.records, list, record.place("MemberList"))?;
            let members: Vec<_> = members.into_iter().map(|register| numbers.number(register)).collect();
            if members.is_empty() {
                return fail("a register class needs a register", record.span(), "this has none");
            }
            Ok(Class { record, types: model.types.field(record, "RegTypes")?, members })
        });
        if classes.is_empty() {
            errors.push(dagsel_dsl::Diagnostic::error("the description has no `RegisterClass`"));
            return None;
        }
        Some(Self { numbers, class_numbers, classes, units, unit_count })
    }

    pub fn legal_types(&self) -> TypeSet {
        self.classes.iter().fold(TypeSet(0), |types, class| types.or(class.types))
    }

    /// The class in which values of one of the types live.
    pub fn class_of(&self, types: TypeSet) -> Option<usize> {
        self.classes.iter().position(|class| !class.types.and(types).is_empty())
    }

    /// The operand for a class or for one fixed register.
    pub fn operand(&self, record: Record<'a>, role: Role) -> Option<Operand<'a>> {
        if let Some(class) = self.class_numbers.find(record) {
            return Some(Operand::Register { record, role, class, fixed: 0, types: self.classes[class].types });
        }
        let fixed = self.numbers.find(record)?;
        let holders = || self.classes.iter().enumerate().filter(|(_, class)| class.members.contains(&fixed));
        let types = holders().fold(TypeSet(0), |types, (_, class)| types.or(class.types));
        Some(Operand::Register { record, role, class: holders().next()?.0, fixed, types })
    }

    /// The register that stands for the constant 0 in an operand.
    pub fn zero(&self, operand: Operand<'a>) -> Option<TokenStream> {
        let Operand::Register { record, role: Role::Use, .. } = operand else { return None };
        let zero = record.def("Zero").ok().filter(|zero| zero.name() != "noreg")?;
        Some(self.path(self.numbers.number(zero)))
    }

    /// A register of any type, and never the one that stands for zero.
    pub fn any_operand(&self) -> Operand<'a> {
        Operand::Register {
            record: self.classes[0].record,
            role: Role::TiedUse,
            class: 0,
            fixed: 0,
            types: TypeSet(!0),
        }
    }

    pub fn path(&self, register: usize) -> TokenStream {
        let name = constant_name(self.numbers.list[register]);
        quote!(register::#name)
    }

    pub fn path_of(&self, value: Value<'a>) -> Option<TokenStream> {
        Some(self.path(self.numbers.find(value.as_def()?)?))
    }

    pub fn field(&self, record: Record<'a>, field: &str) -> Result<TokenStream> {
        record.read(field, |value| self.path_of(value))
    }

    pub fn list_field(&self, record: Record<'a>, field: &str) -> Result<TokenStream> {
        let paths = record.list(field, |value| self.path_of(value))?;
        Ok(quote!(&[#(#paths),*]))
    }

    pub fn row(&self, record: Record<'a>) -> Result<TokenStream> {
        let (name, others) = (record.text("AsmName")?, record.list("AltNames", |value| value.as_str())?);
        let (encoding, dwarf) = (number(record.int::<u16>("HWEncoding")?), number(record.int::<u16>("DwarfNumber")?));
        let units = self.units[self.numbers.number(record)].iter().copied().map(number);
        let parts = self.list_field(record, "SubRegs")?;
        Ok(quote! {
            Register {
                names: &[#name, #(#others),*], encoding: #encoding, dwarf_number: #dwarf, units: &[#(#units),*],
                parts: #parts,
            }
        })
    }

    /// Each legal type with its class.
    pub fn type_table(&self, model: &Model<'a>) -> TokenStream {
        let rows = self.legal_types().slots().map(TypeSet::of).map(|ty| {
            let (ty, class) = (model.types.path(ty), self.class_of(ty).map(number));
            quote!((#ty, ClassId(#class)))
        });
        quote!(&[#(#rows),*])
    }
}

/// Evaluates a set of registers.
fn members<'a>(records: &'a Records, value: Value<'a>, span: Span) -> Result<Vec<Record<'a>>> {
    let Some(dag) = value.as_dag() else {
        return match (value.as_def(), value.as_list()) {
            (Some(register), _) if register.is_a("Register") => Ok(vec![register]),
            (Some(class), _) if class.is_a("RegisterClass") => members(records, class.read("MemberList", Some)?, span),
            (_, Some(list)) => {
                Ok(list.into_iter().map(|item| members(records, item, span)).collect::<Result<Vec<_>>>()?.concat())
            }
            _ => fail("expected a register or a class", span, "neither"),
        };
    };
    let arguments = dag.args();
    let sets =
        || arguments.iter().map(|argument| members(records, argument.value, argument.span)).collect::<Result<Vec<_>>>();
    match (operator(dag)?.name(), &arguments[..]) {
        ("add", _) => Ok(sets()?.concat().into_iter().fold(Vec::new(), |mut all, register| {
            all.extend((!all.contains(&register)).then_some(register));
            all
        })),
        ("sub", [_, ..]) => {
            let sets = sets()?;
            Ok(sets[0].iter().copied().filter(|register| !sets[1..].concat().contains(register)).collect())
        }
        ("sequence", [format, first, last])
            if let (Some(format), Some(first), Some(last)) =
                (format.value.as_str(), first.value.as_int(), last.value.as_int()) =>
        {
            let step = if first <= last { 1 } else { -1 };
            let numbers = std::iter::successors(Some(first), |&number| (number != last).then(|| number + step));
            let known = || records.derived_from("Register").map(|register| register.name());
            let find = |name: String| {
                let register = records.def(&name).filter(|record| record.is_a("Register"));
                register.ok_or_else(|| unknown("register", &name, dag.span(), known()))
            };
            numbers.map(|number| find(format.replace("%u", &number.to_string()))).collect()
        }
        _ => fail("not a set of registers", dag.span(), "expected `add`, `sub` or `(sequence \"X%u\", first, last)`"),
    }
}
