//! Control-flow graphs over plain block indices: edges, reverse postorder, dominators and natural loops.
//!
//! Block 0 is the entry. Every step is near-linear on any shape, nothing recurses, and computing
//! again into the same value reuses its buffers.

mod loops;
#[cfg(test)]
mod tests;

pub use loops::{Loop, Loops};

const NONE: u32 = u32::MAX;

fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

/// One list of blocks for each block, stored end to end.
#[derive(Clone, Debug, Default)]
struct Adjacency {
    starts: Vec<u32>,
    blocks: Vec<u32>,
}

impl Adjacency {
    #[inline]
    fn of(&self, block: u32) -> &[u32] {
        &self.blocks[self.starts[block as usize] as usize..self.starts[block as usize + 1] as usize]
    }
}

#[derive(Clone, Copy, Debug)]
struct BlockInfo {
    rpo_index: u32,
    idom: u32,
    dominator_depth: u32,
    /// The blocks that this one dominates are numbered `tree_start..tree_start + tree_size`.
    tree_start: u32,
    tree_size: u32,
    preorder: u32,
}

/// Lengauer and Tarjan's state for one reachable block. All links are preorder numbers.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    block: u32,
    parent: u32,
    semi: u32,
    ancestor: u32,
    best: u32,
    idom: u32,
    bucket_head: u32,
    bucket_next: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Cfg {
    successors: Adjacency,
    predecessors: Adjacency,
    reverse_postorder: Vec<u32>,
    info: Vec<BlockInfo>,
    vertices: Vec<Vertex>,
    stack: Vec<(u32, u32)>,
    scratch: Vec<u32>,
}

impl Cfg {
    /// Builds the graph. `successors(block, list)` pushes the successors of `block`, and may repeat them.
    pub fn compute(&mut self, block_count: usize, successors: impl FnMut(u32, &mut Vec<u32>)) {
        self.collect_successors(block_count, successors);
        self.invert_edges();
        self.search();
        self.find_dominators();
        self.number_dominator_tree();
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.info.len()
    }

    /// The distinct successors, in the order of their first mention.
    #[inline]
    pub fn successors(&self, block: u32) -> &[u32] {
        self.successors.of(block)
    }

    /// The distinct predecessors in increasing order, unreachable ones included.
    #[inline]
    pub fn predecessors(&self, block: u32) -> &[u32] {
        self.predecessors.of(block)
    }

    /// Where `from` stands among the predecessors of `to`.
    #[inline]
    pub fn predecessor_index(&self, from: u32, to: u32) -> Option<usize> {
        self.predecessors(to).binary_search(&from).ok()
    }

    /// The reachable blocks. Where the edges leave a choice, a block's first successor comes first.
    #[inline]
    pub fn reverse_postorder(&self) -> &[u32] {
        &self.reverse_postorder
    }

    /// The block's place in the reverse postorder; `u32::MAX` if it is unreachable.
    #[inline]
    pub fn rpo_index(&self, block: u32) -> u32 {
        self.info[block as usize].rpo_index
    }

    #[inline]
    pub fn is_reachable(&self, block: u32) -> bool {
        self.rpo_index(block) != NONE
    }

    /// The immediate dominator. The entry and unreachable blocks have none.
    #[inline]
    pub fn idom(&self, block: u32) -> Option<u32> {
        some(self.info[block as usize].idom)
    }

    /// The block's number in a preorder walk of the dominator tree; `u32::MAX` if it is unreachable.
    #[inline]
    pub fn dominator_preorder(&self, block: u32) -> u32 {
        self.info[block as usize].tree_start
    }

    /// Whether every path from the entry to `b` passes `a`. True if they are equal; false if either is unreachable.
    #[inline]
    pub fn dominates(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.info[a as usize], &self.info[b as usize]);
        b.tree_start.wrapping_sub(a.tree_start) < a.tree_size
    }

    /// The nearest block that dominates two reachable blocks. Costs one step for each level that `a` climbs.
    pub fn common_dominator(&self, mut a: u32, b: u32) -> u32 {
        while !self.dominates(a, b) {
            a = self.info[a as usize].idom;
        }
        a
    }

    fn collect_successors(&mut self, block_count: usize, mut successors: impl FnMut(u32, &mut Vec<u32>)) {
        let Adjacency { starts, blocks } = &mut self.successors;
        let last_seen_from = &mut self.scratch;
        refill(last_seen_from, block_count, NONE);
        refill(starts, 1, 0);
        blocks.clear();
        for block in 0..block_count as u32 {
            let first = blocks.len();
            let mut kept = first;
            successors(block, blocks);
            for index in first..blocks.len() {
                let successor = blocks[index];
                if std::mem::replace(&mut last_seen_from[successor as usize], block) != block {
                    blocks[kept] = successor;
                    kept += 1;
                }
            }
            blocks.truncate(kept);
            starts.push(kept as u32);
        }
        let unreachable = BlockInfo {
            rpo_index: NONE,
            idom: NONE,
            dominator_depth: 0,
            tree_start: NONE,
            tree_size: 0,
            preorder: NONE,
        };
        refill(&mut self.info, block_count, unreachable);
    }

    fn invert_edges(&mut self) {
        let Adjacency { starts, blocks } = &mut self.predecessors;
        refill(starts, self.info.len() + 1, 0);
        refill(blocks, self.successors.blocks.len(), 0);
        for &successor in &self.successors.blocks {
            starts[successor as usize] += 1;
        }
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        for block in (0..self.info.len() as u32).rev() {
            for &successor in self.successors.of(block) {
                starts[successor as usize] -= 1;
                blocks[starts[successor as usize] as usize] = block;
            }
        }
    }

    /// A depth-first search that numbers the blocks in preorder and in reverse postorder.
    fn search(&mut self) {
        self.vertices.clear();
        self.reverse_postorder.clear();
        if !self.info.is_empty() {
            self.enter(0, NONE);
        }
        while let Some((block, next_edge)) = self.stack.last_mut() {
            let block = *block;
            if *next_edge == self.successors.starts[block as usize] {
                self.reverse_postorder.push(block);
                self.stack.pop();
                continue;
            }
            *next_edge -= 1;
            let successor = self.successors.blocks[*next_edge as usize];
            if self.info[successor as usize].preorder == NONE {
                self.enter(successor, self.info[block as usize].preorder);
            }
        }
        self.reverse_postorder.reverse();
    }

    fn enter(&mut self, block: u32, parent: u32) {
        let number = self.vertices.len() as u32;
        self.info[block as usize].preorder = number;
        self.vertices.push(Vertex {
            block,
            parent,
            semi: number,
            ancestor: NONE,
            best: number,
            idom: NONE,
            bucket_head: NONE,
            bucket_next: NONE,
        });
        self.stack.push((block, self.successors.starts[block as usize + 1]));
    }

    /// Lengauer and Tarjan's algorithm with path compression. The simpler iterative ones are quadratic on some shapes.
    fn find_dominators(&mut self) {
        let vertices = &mut self.vertices[..];
        for current in (1..vertices.len()).rev() {
            let Vertex { block, parent, .. } = vertices[current];
            let mut semi = parent;
            for &predecessor in self.predecessors.of(block) {
                if let Some(number) = some(self.info[predecessor as usize].preorder) {
                    semi = semi.min(vertices[lowest_semi_above(vertices, number, &mut self.scratch)].semi);
                }
            }
            vertices[current].semi = semi;
            vertices[current].ancestor = parent;
            vertices[current].bucket_next = std::mem::replace(&mut vertices[semi as usize].bucket_head, current as u32);

            let mut waiting = std::mem::replace(&mut vertices[parent as usize].bucket_head, NONE);
            while waiting != NONE {
                let lowest = lowest_semi_above(vertices, waiting, &mut self.scratch);
                let lowest_semi = vertices[lowest].semi;
                let vertex = &mut vertices[waiting as usize];
                vertex.idom = if lowest_semi < vertex.semi { lowest as u32 } else { parent };
                waiting = vertex.bucket_next;
            }
        }
        for current in 1..vertices.len() {
            let Vertex { block, semi, mut idom, .. } = vertices[current];
            if idom != semi {
                idom = vertices[idom as usize].idom;
                vertices[current].idom = idom;
            }
            self.info[block as usize].idom = vertices[idom as usize].block;
        }
    }

    fn number_dominator_tree(&mut self) {
        let info = &mut self.info[..];
        for &block in self.reverse_postorder.iter().rev() {
            info[block as usize].tree_size += 1;
            let BlockInfo { idom, tree_size, .. } = info[block as usize];
            if idom != NONE {
                info[idom as usize].tree_size += tree_size;
            }
        }
        let next_child_start = &mut self.scratch;
        refill(next_child_start, info.len(), 0);
        for (index, &block) in self.reverse_postorder.iter().enumerate() {
            let BlockInfo { idom, tree_size, .. } = info[block as usize];
            let (mut start, mut depth) = (0, 0);
            if idom != NONE {
                start = next_child_start[idom as usize];
                next_child_start[idom as usize] += tree_size;
                depth = info[idom as usize].dominator_depth + 1;
            }
            next_child_start[block as usize] = start + 1;
            let info = &mut info[block as usize];
            (info.rpo_index, info.tree_start, info.dominator_depth) = (index as u32, start, depth);
        }
    }
}

/// The vertex with the lowest semidominator on the linked path above `start`. Compresses that path.
#[inline]
fn lowest_semi_above(vertices: &mut [Vertex], start: u32, path: &mut Vec<u32>) -> usize {
    path.clear();
    let mut current = start;
    while let Some(ancestor) = some(vertices[current as usize].ancestor)
        && vertices[ancestor as usize].ancestor != NONE
    {
        path.push(current);
        current = ancestor;
    }
    for &below in path.iter().rev() {
        let above = vertices[vertices[below as usize].ancestor as usize];
        if vertices[above.best as usize].semi < vertices[vertices[below as usize].best as usize].semi {
            vertices[below as usize].best = above.best;
        }
        vertices[below as usize].ancestor = above.ancestor;
    }
    vertices[start as usize].best as usize
}
