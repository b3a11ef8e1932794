//! The target-independent pipeline.

pub mod dag;
pub mod emit;
pub mod frame;
pub mod layout;
pub mod mir;
pub mod read;
pub mod regalloc;
pub mod target;

pub mod cfg;
pub mod error;
pub mod ir;

pub use error::{Error, Result};
