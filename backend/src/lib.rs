//! The target-independent pipeline.

pub mod dag;
pub mod emit;
pub mod mir;
pub mod target;
