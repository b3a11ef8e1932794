//! Which register units are taken at each point.
//!
//! There is one set of units for each point, under a tree of unions, so one query tells all the registers that are
//! free over a range. Taking a range costs its length, and all that is taken at once is at most points × registers.

use super::liveness::Segment;
use super::refill;

const FAN_OUT_BITS: u32 = 4;
const FAN_OUT: usize = 1 << FAN_OUT_BITS;

#[derive(Default)]
pub struct Occupancy {
    /// For each plane, the points and then each level of unions.
    words: Vec<u64>,
    plane_size: usize,
    level_starts: Vec<usize>,
}

fn union(words: &[u64]) -> u64 {
    words.iter().fold(0, |all, word| all | word)
}

impl Occupancy {
    pub fn reset(&mut self, planes: usize, points: u32) {
        self.level_starts.clear();
        self.plane_size = 0;
        let mut size = points as usize;
        loop {
            self.level_starts.push(self.plane_size);
            self.plane_size += size.next_multiple_of(FAN_OUT);
            if size <= FAN_OUT {
                break;
            }
            size = size.div_ceil(FAN_OUT);
        }
        refill(&mut self.words, planes * self.plane_size, 0);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.level_starts.clone_from(&other.level_starts);
        self.plane_size = other.plane_size;
    }

    #[inline]
    pub fn at(&self, plane: usize, point: u32) -> u64 {
        self.words[plane * self.plane_size + point as usize]
    }

    /// The units of a plane that are taken anywhere in `start..end`.
    #[inline]
    pub fn within(&self, plane: usize, start: u32, end: u32) -> u64 {
        let (mut start, mut end) = (start as usize, end as usize);
        let mut level = &self.words[plane * self.plane_size..];
        let mut taken = 0;
        let mut depth = 0;
        while end - start >= 2 * FAN_OUT {
            let (inner_start, inner_end) = (start.next_multiple_of(FAN_OUT), end & !(FAN_OUT - 1));
            taken |= union(&level[start..inner_start]) | union(&level[inner_end..end]);
            (start, end) = (inner_start / FAN_OUT, inner_end / FAN_OUT);
            depth += 1;
            level = &self.words[plane * self.plane_size + self.level_starts[depth]..];
        }
        taken | union(&level[start..end])
    }

    /// Adds to `set` the units that are taken anywhere in `segments`, but stops once it has all that are `wanted`.
    #[inline]
    pub fn collect(&self, segments: &[Segment], set: &mut [u64], wanted: &[u64]) {
        for (plane, (word, wanted)) in set.iter_mut().zip(wanted).enumerate() {
            for segment in segments {
                *word |= self.within(plane, segment.start, segment.end);
                if wanted & !*word == 0 {
                    break;
                }
            }
        }
    }

    #[inline]
    pub fn take(&mut self, units: &[u64], segment: Segment) {
        for (plane, &units) in units.iter().enumerate().filter(|(_, units)| **units != 0) {
            let (mut first, mut last) = (segment.start as usize, segment.end as usize - 1);
            for &level_start in &self.level_starts {
                let base = plane * self.plane_size + level_start;
                if first == last {
                    let word = &mut self.words[base + first];
                    // The levels above already have it.
                    if std::mem::replace(word, *word | units) & units == units {
                        break;
                    }
                } else {
                    self.words[base + first..base + last + 1].iter_mut().for_each(|word| *word |= units);
                }
                (first, last) = (first / FAN_OUT, last / FAN_OUT);
            }
        }
    }

    /// Frees `units` over a segment, except where `floor` has them.
    pub fn release(&mut self, units: &[u64], segment: Segment, floor: &Self) {
        for (plane, &units) in units.iter().enumerate().filter(|(_, units)| **units != 0) {
            let base = plane * self.plane_size;
            let range = base + segment.start as usize..base + segment.end as usize;
            for (word, kept) in self.words[range.clone()].iter_mut().zip(&floor.words[range]) {
                *word = *word & !units | kept;
            }
            let (mut first, mut last) = (segment.start as usize, segment.end as usize - 1);
            for levels in self.level_starts.windows(2) {
                (first, last) = (first / FAN_OUT, last / FAN_OUT);
                for index in first..=last {
                    self.words[base + levels[1] + index] =
                        union(&self.words[base + levels[0] + index * FAN_OUT..][..FAN_OUT]);
                }
            }
        }
    }
}
