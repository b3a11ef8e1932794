//! The target-independent pipeline. [`pipeline`] shows it whole.

pub mod read;

pub mod build;
pub mod combine;
pub mod legalize;
pub mod select;

pub mod schedule;

pub mod debug;
pub mod emit;
pub mod frame;
pub mod layout;
pub mod regalloc;

pub mod cfg;
pub mod dag;
pub mod description;
pub mod error;
pub mod evaluate;
pub mod graph;
pub mod ir;
pub mod matcher;
pub mod mir;
pub mod pipeline;
pub mod report;
mod subtarget;
pub mod target;
pub mod vm;

pub use error::{Error, Result};
