//! Value types, and sets of them.
//!
//! Each type of the prelude has a slot. Two more slots stand for all other integers and all other vectors.

use crate::errors::{Errors, Result, fail};
use crate::fields::{Fields, constant_name, number};
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub struct TypeSet(pub u64);

impl TypeSet {
    pub fn of(slot: usize) -> Self {
        Self(1 << slot)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, slot: usize) -> bool {
        self.0 >> slot & 1 != 0
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn slots(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }

    pub fn only(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as usize)
    }
}

impl FromIterator<usize> for TypeSet {
    fn from_iter<I: IntoIterator<Item = usize>>(slots: I) -> Self {
        slots.into_iter().map(Self::of).fold(Self(0), Self::or)
    }
}

impl ToTokens for TypeSet {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mask = number(self.0);
        tokens.extend(quote!(TypeSet(#mask)));
    }
}

#[derive(Clone, Copy)]
pub struct Type<'a> {
    /// `None` for the two that stand for many; their width means nothing.
    pub record: Option<Record<'a>>,
    pub kind: &'a str,
    pub width: u32,
    pub lanes: u32,
}

impl Type<'_> {
    pub fn is_integer(self) -> bool {
        matches!(self.kind, "Integer" | "Any")
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, "Float" | "OtherFloat" | "Any")
    }

    pub fn is_vector(self) -> bool {
        self.lanes != 0
    }

    pub fn is_special(self) -> bool {
        self.kind == "Special"
    }

    pub fn size(self) -> u32 {
        self.width * self.lanes.max(1)
    }
}

pub struct Types<'a> {
    pub list: Vec<Type<'a>>,
    /// Every scalar integer, as long as there is no target.
    pub pointer: TypeSet,
}

impl<'a> Types<'a> {
    pub fn read(records: &'a Records, errors: &mut Errors) -> Option<Self> {
        let mut list = vec![
            Type { record: None, kind: "Integer", width: 0, lanes: 0 },
            Type { record: None, kind: "Any", width: 0, lanes: 1 },
        ];
        let declared = records.derived_from("ValueType").filter(|record| record.name() != "iPTR");
        let declared = errors.each_or(
            declared,
            |_| None,
            |record| {
                if !crate::output::is_in_prelude(records, record) {
                    return fail("only the prelude can declare value types", record.span(), "declared here");
                }
                let (kind, width, lanes) = (record.text("Kind")?, record.int("Width")?, record.int("Lanes")?);
                Ok(Some(Type { record: Some(record), kind, width, lanes }))
            },
        );
        list.extend(declared.into_iter().flatten());
        let mut types = Self { list, pointer: TypeSet(0) };
        types.pointer = types.filter(|ty| ty.is_integer() && !ty.is_vector());
        if let Some(target) = records.derived_from("Target").next() {
            types.pointer = types.set(errors.note(target, target.def("PointerType"))?);
        }
        Some(types)
    }

    pub fn filter(&self, test: impl Fn(Type<'a>) -> bool) -> TypeSet {
        (0..self.list.len()).filter(|&slot| test(self.list[slot])).collect()
    }

    /// What a `ValueType` record stands for.
    pub fn set(&self, record: Record<'a>) -> TypeSet {
        if record.name() == "iPTR" { self.pointer } else { self.filter(|ty| ty.record == Some(record)) }
    }

    pub fn named(&self, name: &str) -> TypeSet {
        self.filter(|ty| ty.record.is_some_and(|record| record.name() == name))
    }

    pub fn field(&self, record: Record<'a>, field: &str) -> Result<TypeSet> {
        Ok(record.defs(field)?.into_iter().map(|ty| self.set(ty)).fold(TypeSet(0), TypeSet::or))
    }

    pub fn describe(&self, set: TypeSet) -> String {
        let name = |slot: usize| self.list[slot].record.map_or(["iN", "any other vector"][slot % 2], |r| r.name());
        match &set.slots().map(name).collect::<Vec<_>>()[..] {
            [] => "nothing".into(),
            [only] => (*only).into(),
            [rest @ .., last] => format!("{} or {last}", rest.join(", ")),
        }
    }

    /// The Rust for the one type in `set`.
    pub fn path(&self, set: TypeSet) -> Option<TokenStream> {
        let name = constant_name(self.list[set.only()?].record?);
        Some(quote!(Ty::#name))
    }

    /// The constants of `Ty`, and the function that finds a type's slot.
    pub fn declarations(&self) -> TokenStream {
        let (mut constants, mut arms, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for (slot, ty) in self.list.iter().enumerate() {
            let Some(record) = ty.record else { continue };
            let (name, kind) = (constant_name(record), format_ident!("{}", ty.kind));
            let (width, lanes, slot) = (number(ty.width), number(ty.lanes), number(slot));
            constants.push(quote!(pub const #name: Ty = Ty::new(Kind::#kind, #width, #lanes);));
            arms.push(quote!((Kind::#kind, #width, #lanes) => #slot,));
            names.push(name);
        }
        quote! {
            impl Ty {
                #(#constants)*
                /// By slot.
                pub const DECLARED: &[Ty] = &[Ty::VOID, Ty::VOID, #(Ty::#names),*];
                pub(super) const fn slot_of(kind: Kind, width: u32, lanes: u32) -> u32 {
                    match (kind, width, lanes) { #(#arms)* (_, _, 0) => 0, _ => 1 }
                }
            }
        }
    }
}
