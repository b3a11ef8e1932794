//! The natural loops of a graph, and how they nest.

use super::{Cfg, NONE, refill, some};

/// A natural loop: a header, and the blocks that reach one of its back edges without passing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: u32,
    /// The index of the enclosing loop.
    pub parent: Option<u32>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// This loop and those inside it are numbered `nest_start..nest_start + nest_size`.
    nest_start: u32,
    nest_size: u32,
}

/// The nesting of natural loops. A cycle with several entries is not a loop.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    loops: Vec<Loop>,
    innermost: Vec<u32>,
    /// A union-find forest that leads from a loop to the outermost one found around it so far.
    outermost: Vec<u32>,
    worklist: Vec<u32>,
}

impl Loops {
    pub fn compute(&mut self, cfg: &Cfg) {
        self.loops.clear();
        self.outermost.clear();
        refill(&mut self.innermost, cfg.block_count(), NONE);
        for &header in cfg.reverse_postorder().iter().rev() {
            self.worklist.clear();
            self.worklist.extend(cfg.predecessors(header).iter().filter(|&&latch| cfg.dominates(header, latch)));
            if !self.worklist.is_empty() {
                self.collect_loop(cfg, header);
            }
        }
        self.number_nests();
    }

    /// All loops, each before the one that encloses it.
    #[inline]
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// The index of the innermost loop that holds `block`.
    #[inline]
    pub fn innermost(&self, block: u32) -> Option<u32> {
        some(self.innermost[block as usize])
    }

    /// How many loops hold `block`.
    #[inline]
    pub fn depth(&self, block: u32) -> u32 {
        self.innermost(block).map_or(0, |index| self.loops[index as usize].depth)
    }

    /// The header of the innermost loop that holds `block`.
    #[inline]
    pub fn header(&self, block: u32) -> Option<u32> {
        self.innermost(block).map(|index| self.loops[index as usize].header)
    }

    #[inline]
    pub fn is_header(&self, block: u32) -> bool {
        self.header(block) == Some(block)
    }

    /// Whether the loop with this index holds `block`, at any depth.
    #[inline]
    pub fn contains(&self, index: u32, block: u32) -> bool {
        let outer = &self.loops[index as usize];
        self.innermost(block)
            .is_some_and(|inner| self.loops[inner as usize].nest_start.wrapping_sub(outer.nest_start) < outer.nest_size)
    }

    /// Walks backwards from the latches in the worklist, and steps over inner loops from header to header.
    fn collect_loop(&mut self, cfg: &Cfg, header: u32) {
        let index = self.loops.len() as u32;
        self.loops.push(Loop { header, parent: None, depth: 1, nest_start: 0, nest_size: 1 });
        self.outermost.push(index);
        self.innermost[header as usize] = index;
        while let Some(mut block) = self.worklist.pop() {
            if let Some(inner) = self.innermost(block) {
                let inner = self.find_outermost(inner);
                if inner == index as usize {
                    continue;
                }
                self.outermost[inner] = index;
                self.loops[inner].parent = Some(index);
                self.loops[index as usize].nest_size += self.loops[inner].nest_size;
                block = self.loops[inner].header;
            } else {
                self.innermost[block as usize] = index;
            }
            self.worklist.extend(cfg.predecessors(block).iter().filter(|&&before| cfg.is_reachable(before)));
        }
    }

    fn find_outermost(&mut self, index: u32) -> usize {
        let mut index = index as usize;
        while self.outermost[index] as usize != index {
            self.outermost[index] = self.outermost[self.outermost[index] as usize];
            index = self.outermost[index] as usize;
        }
        index
    }

    fn number_nests(&mut self) {
        let next_child_start = &mut self.outermost;
        let mut next_root_start = 0;
        for index in (0..self.loops.len()).rev() {
            let Loop { parent, nest_size, .. } = self.loops[index];
            let next = parent.map_or(&mut next_root_start, |parent| &mut next_child_start[parent as usize]);
            let start = std::mem::replace(next, *next + nest_size);
            next_child_start[index] = start + 1;
            self.loops[index].nest_start = start;
            self.loops[index].depth = parent.map_or(1, |parent| self.loops[parent as usize].depth + 1);
        }
    }
}
