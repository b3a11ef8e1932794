//! Assembles, links and runs programs by the recipe in each target's `run.toml`. `docs/testing.md` has the format.

mod process;
mod recipe;
mod workshop;

pub use process::{Failure, Tool};
pub use recipe::{Recipe, recipes};
pub use workshop::{Workshop, expand};
