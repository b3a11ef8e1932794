//! Takes registers away from lighter pieces.

use super::assign::{Assigner, Hints, Piece};
use super::liveness::Segment;
use super::registers::Units;
use super::{Context, NONE, refill};
use crate::target::{Opcode, PhysReg};
use crate::{Error, Result};
use smallvec::SmallVec;

/// How much heavier than its victims a piece must be. The margin stops near equals from taking turns.
const MARGIN: f32 = 1.05;
/// How many registers may be tried for the temporaries of one instruction.
const MOST_TRIALS: u32 = 100_000;

type Pieces = SmallVec<[u32; 16]>;

/// The points that a piece holds of one unit in one chunk of 64.
#[derive(Clone, Copy)]
struct Holding {
    points: u64,
    piece: u32,
    next: u32,
}

/// Which piece holds each unit where.
#[derive(Default)]
pub struct Owners {
    unit_count: usize,
    /// For each chunk and unit, a list of holdings.
    lists: Vec<u32>,
    holdings: Vec<Holding>,
}

/// Calls `visit` with the chunks that `segments` touch and their points there, while it returns true.
#[inline]
fn all_chunks(segments: &[Segment], mut visit: impl FnMut(usize, u64) -> bool) -> bool {
    let (mut chunk, mut points) = (0, 0);
    for &Segment { mut start, end } in segments {
        while start < end {
            if start / 64 != chunk {
                if points != 0 && !visit(chunk as usize, points) {
                    return false;
                }
                (chunk, points) = (start / 64, 0);
            }
            let stop = end.min((start | 63) + 1);
            points |= u64::MAX >> (64 - (stop - start)) << (start % 64);
            start = stop;
        }
    }
    visit(chunk as usize, points)
}

impl Owners {
    pub fn reset(&mut self, context: Context<'_>) {
        self.unit_count = context.target.unit_count.into();
        refill(&mut self.lists, context.live.point_count().div_ceil(64) as usize * self.unit_count, NONE);
        self.holdings.clear();
    }

    #[inline]
    pub fn insert(&mut self, units: &[u16], segments: &[Segment], piece: u32) {
        all_chunks(segments, |chunk, points| {
            for &unit in units {
                let list = &mut self.lists[chunk * self.unit_count + usize::from(unit)];
                let next = std::mem::replace(list, self.holdings.len() as u32);
                self.holdings.push(Holding { points, piece, next });
            }
            true
        });
    }

    pub fn remove(&mut self, units: &[u16], segments: &[Segment], piece: u32) {
        all_chunks(segments, |chunk, _| {
            for &unit in units {
                let list = chunk * self.unit_count + usize::from(unit);
                let (mut before, mut at) = (NONE, self.lists[list]);
                while self.holdings[at as usize].piece != piece {
                    (before, at) = (at, self.holdings[at as usize].next);
                }
                let next = self.holdings[at as usize].next;
                match self.holdings.get_mut(before as usize) {
                    Some(before) => before.next = next,
                    None => self.lists[list] = next,
                }
            }
            true
        });
    }

    /// Calls `visit`, perhaps more than once, with each piece that is in the way, while it returns true.
    #[inline]
    fn all(&self, units: &[u16], segments: &[Segment], mut visit: impl FnMut(u32) -> bool) -> bool {
        all_chunks(segments, |chunk, points| {
            units.iter().all(|&unit| {
                let mut next = self.lists[chunk * self.unit_count + usize::from(unit)];
                while let Some(holding) = self.holdings.get(next as usize) {
                    if holding.points & points != 0 && !visit(holding.piece) {
                        return false;
                    }
                    next = holding.next;
                }
                true
            })
        })
    }
}

impl Assigner {
    /// Assigns the register whose heaviest owner is lightest, if the piece outweighs it.
    pub(super) fn evict_for(&mut self, context: Context<'_>, index: u32, hints: &Hints) -> bool {
        let piece = &self.pieces[index as usize];
        let segments = self.segments_of(piece);
        let fixed = self.fixed_units(context, piece);
        let (mut best, mut limit, mut work) = (None, piece.weight / MARGIN, 0);
        let candidates = hints.iter().map(|hint| &hint.0).chain(context.target.class(piece.class).registers);
        for &register in candidates.filter(|&&register| !context.registers.overlaps(&fixed, register)) {
            let mut heaviest = f32::MIN;
            let is_lighter = self.owners.all(context.target.register(register).units, segments, |owner| {
                work += 1;
                heaviest = heaviest.max(self.pieces[owner as usize].weight);
                heaviest < limit
            });
            if is_lighter {
                (best, limit) = (Some(register), heaviest);
            }
        }
        self.work_left -= work + i64::from(piece.length / 8);
        best.map(|register| self.seize(context, index, register)).is_some()
    }

    fn fixed_units(&self, context: Context<'_>, piece: &Piece) -> Units {
        let mut fixed = Units::from_slice(&context.registers.reserved);
        context.live.fixed.collect(self.segments_of(piece), &mut fixed, context.registers.class_units(piece.class));
        fixed
    }

    fn owners_within(&self, units: &[u16], segments: &[Segment]) -> Pieces {
        let mut owners = Pieces::new();
        self.owners.all(units, segments, |owner| {
            owners.push(owner);
            true
        });
        owners
    }

    fn seize(&mut self, context: Context<'_>, index: u32, register: PhysReg) {
        let segments = self.segments_of(&self.pieces[index as usize]);
        for victim in self.owners_within(context.target.register(register).units, segments) {
            if self.pieces[victim as usize].register != PhysReg::NONE {
                self.unassign(context, victim);
                self.enqueue(victim);
            }
        }
        self.assign(context, index, register);
    }

    /// Places a temporary that other temporaries keep out, by searching for registers for all those of its
    /// instruction at once. So allocation fails only where the instruction's own constraints can't be met.
    pub(super) fn rearrange_step(&mut self, context: Context<'_>, index: u32) -> Result<()> {
        let step = self.segments_of(&self.pieces[index as usize])[0].start / 2;
        let units: Vec<u16> = (0..context.target.unit_count).collect();
        let mut temporaries = self.owners_within(&units, &[Segment { start: 2 * step, end: 2 * step + 2 }]);
        temporaries.retain(|&mut owner| self.pieces[owner as usize].is_temporary());
        temporaries.sort_unstable();
        temporaries.dedup();
        temporaries.iter().for_each(|&temporary| self.unassign(context, temporary));
        temporaries.push(index);
        let choices = |piece: u32| context.target.class(self.pieces[piece as usize].class).registers;
        temporaries.sort_by_key(|&temporary| choices(temporary).len());

        let fits = |chosen: &[usize], register: PhysReg| {
            let piece = &self.pieces[temporaries[chosen.len()] as usize];
            let segment = self.segments_of(piece)[0];
            let mut busy = self.fixed_units(context, piece);
            for (&other, &choice) in temporaries.iter().zip(chosen) {
                let theirs = self.segments_of(&self.pieces[other as usize])[0];
                if theirs.start < segment.end && segment.start < theirs.end {
                    context.registers.add(&mut busy, choices(other)[choice]);
                }
            }
            !context.registers.overlaps(&busy, register)
        };
        let (mut chosen, mut next) = (Vec::new(), 0);
        for _ in 0..MOST_TRIALS {
            let Some(&temporary) = temporaries.get(chosen.len()) else {
                let registers: Vec<_> = temporaries.iter().zip(chosen).map(|(&it, at)| (it, choices(it)[at])).collect();
                registers.into_iter().for_each(|(temporary, register)| self.seize(context, temporary, register));
                return Ok(());
            };
            next = match choices(temporary).get(next) {
                Some(&register) if fits(&chosen, register) => {
                    chosen.push(next);
                    0
                }
                Some(_) => next + 1,
                None => match chosen.pop() {
                    Some(choice) => choice + 1,
                    None => break,
                },
            };
        }
        let inst = context.function.code[context.live.steps[step as usize].inst as usize];
        let name = context.target.instruction(inst.opcode).name;
        let name = if inst.opcode == Opcode::INLINE_ASM { "inline assembly".into() } else { format!("`{name}`") };
        Err(Error::at(inst.source, format!("the operands of {name} need more registers than the target has")))
    }
}
