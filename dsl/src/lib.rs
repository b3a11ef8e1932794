//! TableGen source to records with source spans.
//!
//! The language is that of LLVM 22. A [`Loader`] reads a file and its includes and gives [`Records`], or
//! [`Errors`] ready to print. Records, fields, dags and code remember where they were written, so that a tool built
//! on this crate can point at the source with a [`Diagnostic`] of its own.
//!
//! ```
//! use dagsel_dsl::{Diagnostic, Loader};
//!
//! let source = "
//!     class Shape<int sides> { int Sides = sides; }
//!     foreach n = 2...4 in def Gon#n : Shape<n>;
//! ";
//! let records = Loader::new().load_text("shapes.td", source)?;
//! let names: Vec<_> = records.derived_from("Shape").map(|shape| shape.name()).collect();
//! assert_eq!(names, ["Gon2", "Gon3", "Gon4"]);
//!
//! let flat = records.def("Gon2").unwrap();
//! assert_eq!(flat.get("Sides").unwrap().as_int(), Some(2));
//! let complaint = Diagnostic::error("a shape needs three sides").primary(flat.span(), "has two");
//! assert!(records.sources().render(&complaint).contains("shapes.td:3:30"));
//! # Ok::<(), dagsel_dsl::Errors>(())
//! ```
//!
//! Inside, data flows from `syntax` (preprocessor and grammar) through `eval` into the arenas of `model`, which
//! `records`, `value` and `output` read.

mod diagnostic;
mod eval;
mod format;
pub mod limits;
mod loader;
mod model;
mod output;
mod records;
mod source;
mod syntax;
mod tokens;
mod value;

pub use diagnostic::{Diagnostic, Errors, Severity, closest};
pub use format::format;
pub use loader::Loader;
pub use records::{BitLet, Record, Records};
pub use source::{Location, SourceMap, Span};
pub use tokens::{Token, TokenKind, tokens};
pub use value::{Bit, Dag, DagArg, Value};

/// The names of the bang operators, without the `!`.
pub const OPERATORS: &[&str] = model::Op::NAMES;
