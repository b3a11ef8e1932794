//! The target-independent pipeline.

pub mod dag;
pub mod emit;
pub mod mir;
pub mod target;

pub mod cfg;
pub mod error;
#[allow(dead_code)] // Until the reader fills it.
pub mod ir;

pub use error::{Error, Result};
