//! Leads edges past empty blocks, which leaves those unreachable.

use crate::mir::Function;

const UNKNOWN: u32 = u32::MAX;

#[derive(Default)]
pub struct Threader {
    /// For each block, where an edge to it should go.
    destinations: Vec<u32>,
    path: Vec<u32>,
}

impl Threader {
    pub fn run(&mut self, function: &mut Function) {
        self.destinations.clear();
        self.destinations.resize(function.blocks.len(), UNKNOWN);
        for index in 0..function.edges.len() {
            function.edges[index].to = self.follow(function, function.edges[index].to);
        }
    }

    fn follow(&mut self, function: &Function, mut block: u32) -> u32 {
        // A block on the path stands for itself meanwhile, which ends a walk around an empty loop.
        while self.destinations[block as usize] == UNKNOWN {
            self.destinations[block as usize] = block;
            let info = &function.blocks[block as usize];
            if let [only] = function.successors(block)
                && info.code.is_empty()
                && info.address.is_none()
            {
                self.path.push(block);
                block = only.to;
            }
        }
        let destination = self.destinations[block as usize];
        self.path.drain(..).for_each(|passed| self.destinations[passed as usize] = destination);
        destination
    }
}
