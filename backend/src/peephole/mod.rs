//! Improves allocated code a few instructions at a time, once the frame has fixed all offsets.

mod flags;
mod fuse;
mod multiple;
mod shorten;

use crate::mir::{FlagLiveness, Function, Inst};
use crate::target::Target;

/// Holds the buffers that are reused from function to function.
#[derive(Default)]
pub struct Peephole {
    flags: FlagLiveness,
    reuse: flags::Reuse,
    spare: Vec<Inst>,
}

impl Peephole {
    pub fn run(&mut self, target: &Target, function: &mut Function) {
        self.reuse.run(target, function, &mut self.flags, &mut self.spare);
        multiple::run(target, function, &mut self.spare);
        fuse::run(target, function, &mut self.spare);
        shorten::run(target, function, &mut self.flags, &mut self.spare);
    }
}
