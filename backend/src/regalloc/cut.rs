//! Chooses the set of nodes with the greatest profit: a minimum cut.
//!
//! Choosing a node earns its gain, which may be negative, and a link costs its price when its first node is chosen
//! and its second is not. Each round searches outwards from the nodes that still gain, and pulls losses back towards
//! them along the links, which never changes the profit of any set. When no loss can be reached, the nodes reached are
//! the smallest best set. The rounds are bounded; an early stop gives a good set instead of the best.

use super::{NONE, refill};

/// A gain that forbids a node, or a price that is never paid.
pub const IMMENSE: f32 = 1e30;
const MOST_ROUNDS: u32 = 8;

#[derive(Clone, Copy)]
struct Arc {
    to: u32,
    next: u32,
    price: f32,
}

#[derive(Default)]
pub struct Cut {
    pub gains: Vec<f32>,
    first_arcs: Vec<u32>,
    /// In pairs, one for each direction.
    arcs: Vec<Arc>,
    is_chosen: Vec<bool>,
    /// Nodes in the order of the search, each with the arc that led to it.
    reached: Vec<(u32, u32)>,
}

impl Cut {
    pub fn reset(&mut self, nodes: usize) {
        refill(&mut self.gains, nodes, 0.0);
        refill(&mut self.first_arcs, nodes, NONE);
        self.arcs.clear();
    }

    /// Charges `forward` if only `a` is chosen, and `backward` if only `b` is.
    #[inline]
    pub fn link(&mut self, a: u32, b: u32, forward: f32, backward: f32) {
        if a != b {
            let index = self.arcs.len() as u32;
            let after_a = std::mem::replace(&mut self.first_arcs[a as usize], index);
            let after_b = std::mem::replace(&mut self.first_arcs[b as usize], index + 1);
            self.arcs
                .extend([Arc { to: b, next: after_a, price: forward }, Arc { to: a, next: after_b, price: backward }]);
        }
    }

    /// Chooses, and returns the profit.
    pub fn solve(&mut self) -> f32 {
        for round in 1..=MOST_ROUNDS {
            if !self.search(round < MOST_ROUNDS) {
                break;
            }
            for &(node, arc) in self.reached.iter().rev().filter(|(_, arc)| *arc != NONE) {
                let (node, arc) = (node as usize, arc as usize);
                if self.gains[node] < 0.0 {
                    let pulled = self.arcs[arc].price.min(-self.gains[node]);
                    self.gains[node] += pulled;
                    self.gains[self.arcs[arc ^ 1].to as usize] -= pulled;
                    self.arcs[arc].price -= pulled;
                    self.arcs[arc ^ 1].price += pulled;
                }
            }
        }
        self.reached.iter().map(|&(node, _)| self.gains[node as usize]).sum()
    }

    pub fn chosen(&self) -> &[bool] {
        &self.is_chosen
    }

    /// Says whether it reached a loss.
    fn search(&mut self, enters_losses: bool) -> bool {
        self.is_chosen.clear();
        self.is_chosen.extend(self.gains.iter().map(|&gain| gain > 0.0));
        self.reached.clear();
        self.reached.extend((0..).zip(&self.is_chosen).filter(|(_, chosen)| **chosen).map(|(node, _)| (node, NONE)));
        let (mut visited, mut found_loss) = (0, false);
        while let Some(&(node, _)) = self.reached.get(visited) {
            visited += 1;
            let mut index = self.first_arcs[node as usize];
            while let Some(arc) = self.arcs.get(index as usize) {
                if arc.price > 0.0 && !self.is_chosen[arc.to as usize] {
                    let is_loss = self.gains[arc.to as usize] < 0.0;
                    if enters_losses || !is_loss {
                        found_loss |= is_loss;
                        self.is_chosen[arc.to as usize] = true;
                        self.reached.push((arc.to, index));
                    }
                }
                index = arc.next;
            }
        }
        found_loss
    }
}
