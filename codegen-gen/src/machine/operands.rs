//! The operands of instructions.

use crate::errors::{Result, fail, refuse};
use crate::fields::{Fields, number};
use crate::model::types::TypeSet;
use dagsel_dsl::{Record, Span};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub width: u8,
    pub signed: bool,
    pub shift: u8,
    pub spare: u8,
}

impl Range {
    pub fn of(record: Record<'_>) -> Result<Self> {
        let range = Self {
            width: record.int("Width")?,
            signed: record.flag("Signed")?,
            shift: record.int("Shift")?,
            spare: record.int("Spare")?,
        };
        if range.width == 0 || u32::from(range.width) + u32::from(range.shift) > 64 {
            return fail("an immediate has from 1 to 64 bits", record.span(), "declared here");
        }
        Ok(range)
    }

    pub fn bounds(self) -> (i128, i128) {
        let count = 1i128 << self.width;
        let least = if self.signed { -count / 2 } else { 0 };
        (least << self.shift, (least + count - 1 - i128::from(self.spare)) << self.shift)
    }

    pub fn expect(self, value: i64, span: Span) -> Result<()> {
        let (least, most) = self.bounds();
        if (least..=most).contains(&value.into()) && value.trailing_zeros() >= self.shift.into() {
            return Ok(());
        }
        let steps = if self.shift == 0 { String::new() } else { format!(", in steps of {}", 1u64 << self.shift) };
        let help = "use an instruction with a wider operand, or make the constant in a register";
        refuse(format!("{value} does not fit the operand"), span, format!("it holds {least} to {most}{steps}"), help)
    }
}

impl ToTokens for Range {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (bits, signed, shift) = (number(self.width), self.signed, number(self.shift));
        let spare = number(self.spare);
        tokens.extend(quote!(Range { bits: #bits, signed: #signed, shift: #shift, spare: #spare }));
    }
}

/// A reference to the `BitField` that a record describes.
pub fn bit_field(record: Record<'_>) -> Result<TokenStream> {
    let (first, width) = (record.int::<u8>("First")?, record.int::<u8>("Width")?);
    if width == 0 || u32::from(first) + u32::from(width) > 64 {
        return fail("a field has from 1 to 64 bits, all below bit 64", record.span(), "declared here");
    }
    let (first, width, bias) = (number(first), number(width), number(record.int::<i32>("Bias")?));
    let (negates, signed, in_place) = (record.flag("Negates")?, record.flag("Signed")?, record.flag("InPlace")?);
    Ok(quote! {
        &BitField { negates: #negates, bias: #bias, first: #first, width: #width, signed: #signed, in_place: #in_place }
    })
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Role {
    Use,
    Def,
    EarlyDef,
    TiedDef,
    TiedUse,
}

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    /// `record` is the class or the fixed register, as written.
    Register {
        record: Record<'a>,
        role: Role,
        class: usize,
        fixed: usize,
        types: TypeSet,
    },
    Immediate(Range),
    /// With the number of its relocation.
    Label(Range, usize),
}

impl ToTokens for Operand<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match *self {
            Operand::Register { role, class, fixed, .. } => {
                let (role, class, fixed) = (format_ident!("{role:?}"), number(class), number(fixed));
                quote!(OperandInfo::Register { role: Role::#role, class: ClassId(#class), fixed: PhysReg(#fixed) })
            }
            Operand::Immediate(range) => quote!(OperandInfo::Immediate(#range)),
            Operand::Label(range, relocation) => {
                let relocation = number(relocation);
                quote!(OperandInfo::Label { range: #range, relocation: RelocationId(#relocation) })
            }
        });
    }
}

/// An operand as it was written, which is several if it is compound.
pub struct Named<'a> {
    pub name: &'a str,
    pub record: Record<'a>,
    pub span: Span,
    pub first: usize,
    pub count: usize,
}
