//! The checks that look at several records together, or at more of one than its table row needs.
//!
//! None can see through Rust, and none assumes anything of it: a guarded pattern covers nothing and beats nothing.

mod coverage;
mod encodings;
mod legalizer;
mod operands;
mod report;
mod rivals;

pub use coverage::coverage;
pub use encodings::encodings;
pub use report::report;
pub use rivals::{beaten_patterns, repeated_rules};

use dagsel_dsl::{Diagnostic, Record, Span};
use std::ops::Range;

/// As TableGen writes it between braces.
pub fn bit_range(bits: Range<usize>) -> String {
    if bits.len() == 1 { bits.start.to_string() } else { format!("{}-{}", bits.end - 1, bits.start) }
}

/// Points at a part of another record, and at the `defm` that made that.
fn with_other(diagnostic: Diagnostic, other: Record<'_>, span: Span, label: &str) -> Diagnostic {
    let site = other.instantiations().last().copied().unwrap_or(other.span());
    let diagnostic = diagnostic.secondary(span, label);
    if site > span && !diagnostic.marks(site) {
        diagnostic.secondary(site, "the other is made here")
    } else {
        diagnostic
    }
}
