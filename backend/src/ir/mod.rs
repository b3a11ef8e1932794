//! LLVM IR in memory: a [`Module`] that all threads share, and a [`Body`] for the function in hand.
//!
//! A body is flat arrays with 32-bit ids, and is always verified, so later phases trust it. It keeps
//! only what code generation needs: address arithmetic is in bytes, and values have no names.

/// Declares a 32-bit index.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

/// Declares an enum whose variants each have a keyword in the text form.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            #[inline]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $keyword.as_bytes() {
                    return Some(Self::$variant);
                })*
                None
            }

            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.keyword())
            }
        }
    };
}

mod aggregates;
mod attributes;
mod body;
mod data_layout;
mod initializer;
mod instruction;
mod make;
mod metadata;
mod module;
mod print;
mod type_rules;
mod types;
mod verify;

pub use aggregates::*;
pub use attributes::*;
pub use body::*;
pub use data_layout::*;
pub use initializer::*;
pub use instruction::*;
pub(crate) use make::{GepMaker, Made};
pub use metadata::*;
pub use module::*;
pub(crate) use type_rules::{check_operation, check_param};
pub use types::*;
pub(crate) use verify::Verifier;

/// The widest integer type, in bits.
pub const MAX_INT_BITS: u32 = 65_535;
/// The most lanes in a vector type.
pub const MAX_LANES: u32 = 4096;
/// The highest address space.
pub const MAX_ADDRESS_SPACE: u32 = 65_535;
/// How deep types and constants may nest. This bounds all recursion over them.
pub const MAX_NESTING: u32 = 128;
/// The most scalars and vectors in an aggregate that is used as a value. Aggregates in memory have no such limit.
pub const MAX_VALUE_LEAVES: u32 = 65_536;
/// The largest type, in bytes.
pub const MAX_TYPE_SIZE: u64 = 1 << 61;

/// Sign-extends the low `bits` of `value`. Widths above 64 leave it as it is.
#[inline]
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    let shift = 64u32.saturating_sub(bits);
    ((value << shift) as i64) >> shift
}
