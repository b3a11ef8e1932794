//! The target-independent pipeline. [`pipeline`] shows it whole, and `docs/architecture.md` is the map.
//!
//! A phase uses the forms and the tables, and hands its result to the next. What is public here serves the `dagsel`
//! crate, its generated tables and its tests; programs use that crate.

pub mod pipeline;

// The phases. `pipeline` has their order.
mod build;
mod combine;
mod debug;
pub mod emit;
mod frame;
mod layout;
mod legalize;
mod lower;
mod peephole;
pub mod read;
mod regalloc;
pub mod schedule;
mod select;
mod vm;

// The forms that a function takes.
pub mod cfg;
pub mod dag;
mod ir;
pub mod mir;

// The generated tables, and what interprets them.
pub mod description;
mod evaluate;
pub mod matcher;
mod subtarget;
pub mod target;

// What comes out besides the code.
pub mod error;
pub mod graph;
pub mod report;

pub use error::{Error, Result};
