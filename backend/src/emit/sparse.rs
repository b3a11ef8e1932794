//! The bytes of an object, in which a long run of zeros takes no memory.

const LEAST_HOLE: usize = 4096;

#[derive(Default)]
pub(super) struct SparseBytes {
    /// All but the holes. What is pushed here comes after them.
    pub stored: Vec<u8>,
    holes: Vec<Hole>,
}

#[derive(Clone, Copy)]
struct Hole {
    stored_before: usize,
    /// The zeros of this hole and of all before it.
    zeros_so_far: usize,
}

impl From<Vec<u8>> for SparseBytes {
    fn from(stored: Vec<u8>) -> Self {
        Self { stored, holes: Vec::new() }
    }
}

fn zeros_in(holes: &[Hole]) -> usize {
    holes.last().map_or(0, |hole| hole.zeros_so_far)
}

impl SparseBytes {
    pub fn len(&self) -> usize {
        self.stored.len() + zeros_in(&self.holes)
    }

    pub fn push_zeros(&mut self, count: usize) {
        if count < LEAST_HOLE {
            self.stored.resize(self.stored.len() + count, 0);
        } else {
            self.holes.push(Hole { stored_before: self.stored.len(), zeros_so_far: zeros_in(&self.holes) + count });
        }
    }

    pub fn append(&mut self, other: &Self) {
        let (stored, zeros) = (self.stored.len(), zeros_in(&self.holes));
        let moved =
            |it: &Hole| Hole { stored_before: stored + it.stored_before, zeros_so_far: zeros + it.zeros_so_far };
        self.holes.extend(other.holes.iter().map(moved));
        self.stored.extend_from_slice(&other.stored);
    }

    /// The stored bytes from `offset` on, which is in no hole.
    pub fn patch_at(&mut self, offset: u64) -> &mut [u8] {
        let before = self.holes.partition_point(|hole| hole.stored_before + hole.zeros_so_far <= offset as usize);
        &mut self.stored[offset as usize - zeros_in(&self.holes[..before])..]
    }

    pub fn into_vec(self) -> Vec<u8> {
        if self.holes.is_empty() {
            return self.stored;
        }
        // Fresh pages of zeros cost nothing until they are written.
        let (mut all, mut done, mut zeros) = (vec![0; self.len()], 0, 0);
        for hole in self.holes.iter().chain([&Hole { stored_before: self.stored.len(), zeros_so_far: 0 }]) {
            all[done + zeros..hole.stored_before + zeros].copy_from_slice(&self.stored[done..hole.stored_before]);
            (done, zeros) = (hole.stored_before, hole.zeros_so_far);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_read_as_zeros_and_offsets_count_them() {
        let mut inner = SparseBytes::from(vec![1]);
        [LEAST_HOLE, LEAST_HOLE, 2].into_iter().for_each(|count| inner.push_zeros(count));
        inner.patch_at(2 * LEAST_HOLE as u64 + 1)[0] = 2;
        let mut outer = SparseBytes::default();
        (0..2).for_each(|_| outer.append(&inner));
        outer.push_zeros(LEAST_HOLE);
        assert_eq!(outer.stored, [1, 2, 0, 1, 2, 0]);
        let (hole, one) = ([0; LEAST_HOLE], [&[1][..], &[0; 2 * LEAST_HOLE], &[2, 0]].concat());
        assert!(outer.into_vec() == [&one[..], &one, &hole].concat());
    }
}
