//! All that the generator makes of one target description.

use crate::Error;
use crate::dag::{Op, OpInfo, Ty, TypeSet};
use crate::matcher::{Build, Matcher};
use crate::select::Emit;
use crate::target::{ClassId, FeatureTest, Target};
use std::fmt::Display;

pub struct Description {
    pub summary: &'static str,
    /// The first word of each triple that means this target.
    pub architectures: &'static [&'static str],
    /// A triple that ends otherwise means another ABI.
    pub triple_ending: &'static str,
    pub data_layout: &'static str,
    pub default_processor: &'static str,
    /// Whether that can stand in for a processor that is not described.
    pub default_suits_all: bool,
    /// Each with its sign.
    pub refused_features: &'static [&'static str],
    /// Whether code can call the routines of a run-time library.
    pub has_library: bool,
    pub unaligned_access: bool,
    /// If it is not 0, an access must be aligned to its size or to this.
    pub strict_alignment: u32,
    #[doc(hidden)]
    pub order: crate::schedule::Order,
    /// By opcode.
    #[doc(hidden)]
    pub latencies: &'static [u8],
    #[doc(hidden)]
    pub target: &'static Target,
    #[doc(hidden)]
    pub ops: &'static [OpInfo],
    #[doc(hidden)]
    pub legal_types: &'static [(Ty, ClassId)],
    #[doc(hidden)]
    pub covered: &'static [Covered],
    #[doc(hidden)]
    pub unsupported: &'static [Unsupported],
    /// The target's own. They come before the generic ones.
    #[doc(hidden)]
    pub rules: Rules,
    #[doc(hidden)]
    pub selection: Matcher<Emit>,
}

/// An operation that a pattern covers at these keys, whatever its operands are.
pub struct Covered(pub Op, pub [TypeSet; 2], pub FeatureTest);

/// Operations that the target can't do where a key is one of these types, and why. Either may be empty, for all.
pub struct Unsupported(pub &'static [Op], pub TypeSet, pub &'static str);

impl Description {
    /// The error for an operation that nothing covers. `what` names it.
    pub fn refusal(&self, what: impl Display, op: Op, keys: [Ty; 2]) -> Error {
        let declared = self.unsupported.iter().find(|Unsupported(ops, types, _)| {
            (ops.is_empty() || ops.contains(&op)) && (types.0 == 0 || keys.iter().any(|&key| types.contains(key)))
        });
        let reason = declared.map_or(String::new(), |Unsupported(.., reason)| format!(": {reason}"));
        Error::new(format!("{what} is not supported on this target{reason}"))
    }
}

pub struct Rules {
    pub combines: Matcher<Build>,
    pub expansions: Matcher<Build>,
    pub libcalls: &'static [Libcall],
}

/// The routine that does an operation at these keys.
pub struct Libcall(pub Op, pub [Ty; 2], pub &'static str);

/// What generated code, the Rust in descriptions and a target's hooks can name.
pub mod vocabulary {
    pub use super::{Covered, Description, Libcall, Rules, Unsupported};
    pub use crate::combine::{bytes, carries, conditions, demanded, division, loads, narrow, products, stores};
    pub use crate::dag::float_format::FloatFormat;
    pub use crate::dag::{
        Address, Dag, Flags, Key, Lanes, Op, OpInfo, OperandParts, Part, Ty, TypeSet, Value, unsigned,
    };
    pub use crate::emit::{Encoder, Expression, Parser, Printer, byte_float};
    pub use crate::ir::Ordering;
    pub use crate::legalize::{arithmetic, conversions, floats, vectors};
    pub use crate::matcher::{Build, Matcher, Outcome, Slots, Step, Test, TypeOf};
    pub use crate::mir::{Operand, Role, StackKind};
    pub use crate::schedule::Order;
    pub use crate::select::{Emit, FlagsInput, RotatedField};
    pub use crate::target::*;
}

pub(crate) use generic::GENERIC;
#[cfg(test)]
pub(crate) use generic::OPS;

mod generic {
    use super::vocabulary::*;
    use crate::dag::op;

    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}
