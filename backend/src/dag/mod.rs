//! The selection DAG.

mod ty;

pub use ty::*;
