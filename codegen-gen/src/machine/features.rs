//! Features, processors and the predicates that test them.

use crate::errors::{Errors, Result, fail};
use crate::fields::{Fields, Numbered, number};
use dagsel_dsl::{Record, Records};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

#[derive(Clone, Copy, PartialEq, Default)]
pub struct FeatureTest {
    pub with: u64,
    pub without: u64,
}

impl FeatureTest {
    pub fn and(self, other: Self) -> Self {
        Self { with: self.with | other.with, without: self.without | other.without }
    }
}

impl ToTokens for FeatureTest {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (with, without) = (number(self.with), number(self.without));
        tokens.extend(match *self == Self::default() {
            true => quote!(FeatureTest::ALWAYS),
            false => quote!(FeatureTest { with: #with, without: #without }),
        });
    }
}

pub struct Features<'a> {
    pub numbers: Numbered<'a>,
}

impl<'a> Features<'a> {
    pub fn read(records: &'a Records, errors: &mut Errors) -> Option<Self> {
        let numbers = Numbered::new(records, "Feature");
        errors.each(numbers.iter().skip(64), |extra| fail::<()>("too many features", extra.span(), "64 at most"))?;
        Some(Self { numbers })
    }

    pub fn mask(&self, features: Vec<Record<'a>>) -> u64 {
        features.into_iter().fold(0, |mask, feature| mask | 1 << self.numbers.number(feature))
    }

    /// The features with all that they imply.
    pub fn closure(&self, mut pending: Vec<Record<'a>>) -> Result<u64> {
        let mut mask = 0;
        while let Some(feature) = pending.pop() {
            let bit = self.mask(vec![feature]);
            if mask & bit == 0 {
                mask |= bit;
                pending.extend(feature.defs("Implies")?);
            }
        }
        Ok(mask)
    }

    /// What the record's `Predicates` ask for.
    pub fn test(&self, record: Record<'a>) -> Result<FeatureTest> {
        record.defs("Predicates")?.into_iter().try_fold(FeatureTest::default(), |test, predicate| {
            let (with, without) = (self.mask(predicate.defs("With")?), self.mask(predicate.defs("Without")?));
            Ok(test.and(FeatureTest { with, without }))
        })
    }

    pub fn abi(&self, record: Record<'a>) -> Result<TokenStream> {
        let (name, own, needs) =
            (record.text("AbiName")?, number(self.mask(vec![record])), number(self.closure(record.defs("Implies")?)?));
        Ok(quote!(Abi { name: #name, feature: Features(#own), needs: Features(#needs) }))
    }

    /// The row of a `Feature` or a `Processor`.
    pub fn group(&self, record: Record<'a>) -> Result<TokenStream> {
        let features = if record.is_a("Feature") { vec![record] } else { record.defs("Features")? };
        let (name, features) = (record.text("Name")?, number(self.closure(features)?));
        let description = record.text("Description").unwrap_or("");
        Ok(quote!(FeatureGroup { name: #name, description: #description, features: Features(#features) }))
    }
}
