//! Decides which values share a register and a slot.
//!
//! Phis and ties link values into families. One sweep over a family finds the pairs that are live at once; then its
//! links are honoured from the hottest down, unless that would join such a pair.

use super::liveness::{Liveness, Origin, Segment, value_of};
use super::{Context, NONE, Partition, edge_cost, refill};
use crate::cfg::Cfg;
use crate::mir::{Function, Operand};
use crate::target::{ClassId, PhysReg};

/// A value that meets more of its family than this at once stays alone, which keeps the sweep linear.
const MOST_OVERLAPS: usize = 16;

#[derive(Clone, Copy)]
struct Link {
    a: u32,
    b: u32,
    cost: f32,
}

#[derive(Clone, Copy)]
struct Conflicts {
    first: u32,
    last: u32,
    count: u32,
}

#[derive(Default)]
pub struct Coalescer {
    /// The result: sets of values that are never live at once.
    pub webs: Partition,
    /// At the root of each set, the class that covers all its values.
    pub classes: Vec<ClassId>,
    families: Partition,
    links: Vec<Link>,
    /// Family, start, end and value.
    sweep: Vec<(u64, u32, u32)>,
    active: Vec<(u32, u32)>,
    is_linked: Vec<bool>,
    conflicts: Vec<Conflicts>,
    /// A value, and the next entry of the list.
    conflict_entries: Vec<(u32, u32)>,
    /// For each value, the family of phis or the fixed register that it comes from, and that it flows to.
    sources: Vec<u32>,
    goals: Vec<u32>,
}

impl Coalescer {
    /// Exchanges the inputs of commutable instructions where that saves a copy.
    pub fn commute(&mut self, function: &mut Function, live: &mut Liveness, cfg: &Cfg) {
        if !live.ties.iter().any(|tie| tie.is_commutable) {
            return;
        }
        self.find_goals(function, live, cfg);
        for index in 0..live.ties.len() {
            let tie = live.ties[index];
            let input = tie.input as usize;
            let (output, mut tied) =
                (value_of(function.operands[tie.output as usize]), value_of(function.operands[input]));
            if tie.is_commutable && !live.values[tied].is_remat() {
                let other = value_of(function.operands[input + 1]);
                let tied_end = live.segment_ending(tied, 2 * tie.step);
                let goal = self.goals[output];
                if let Some(other_end) = live.segment_ending(other, 2 * tie.step + 1)
                    && let is_remat = live.values[other].is_remat()
                    && (!is_remat
                        || live.values[other].mentions == 2 && live.values[other].home.end == 2 * tie.step + 1)
                    && (tied_end.is_none()
                        || !is_remat && goal != NONE && self.sources[other] == goal && self.sources[tied] != goal)
                {
                    live.segments[other_end].end -= 1;
                    if is_remat {
                        live.values[other].segments = 0..0;
                    }
                    if let Some(tied_end) = tied_end {
                        live.segments[tied_end].end += 1;
                    }
                    if let [Operand::Register { virt: a, .. }, Operand::Register { virt: b, .. }] =
                        &mut function.operands[input..input + 2]
                    {
                        std::mem::swap(a, b);
                    }
                    tied = other;
                }
            }
            if live.segment_ending(tied, 2 * tie.step).is_some() {
                self.sources[output] = self.sources[tied];
            }
        }
    }

    fn find_goals(&mut self, function: &Function, live: &Liveness, cfg: &Cfg) {
        let count = live.values.len();
        refill(&mut self.sources, count, NONE);
        refill(&mut self.goals, count, NONE);
        for operand in &function.operands {
            if let Operand::Register { role, phys, virt, .. } = *operand
                && phys != PhysReg::NONE
                && let Some(tag) =
                    (if role.is_def() { &mut self.sources } else { &mut self.goals }).get_mut(virt.index())
            {
                *tag = count as u32 + u32::from(phys.0);
            }
        }
        self.families.reset(count);
        let phis = || (0..cfg.block_count() as u32).flat_map(|block| live.phis(function, block));
        for &phi in phis() {
            let operands = function.operands_of(phi);
            for &input in operands.iter().filter(|&&input| live.values[value_of(input)].origin == Origin::Phi) {
                self.families.union(value_of(operands[0]) as u32, value_of(input) as u32);
            }
        }
        for &phi in phis() {
            let operands = function.operands_of(phi);
            let family = self.families.find(value_of(operands[0]) as u32);
            self.sources[value_of(operands[0])] = family;
            operands[1..].iter().for_each(|&input| self.goals[value_of(input)] = family);
        }
        for tie in live.ties.iter().rev() {
            let goal = self.goals[value_of(function.operands[tie.output as usize])];
            for input in tie.input..=tie.input + u32::from(tie.is_commutable) {
                let input = &mut self.goals[value_of(function.operands[input as usize])];
                if *input == NONE {
                    *input = goal;
                }
            }
        }
    }

    pub fn run(&mut self, context: Context<'_>) {
        let Context { target, registers, function, live, .. } = context;
        self.webs.reset(live.values.len());
        self.classes.clear();
        self.classes.extend(function.registers.iter().map(|register| register.class));
        // After a second return, a value must still be in its slot although it seemed dead.
        if function.frame.calls_returns_twice {
            return;
        }
        self.collect_links(context);
        if self.links.is_empty() {
            return;
        }
        self.find_conflicts(live);
        if !self.conflict_entries.is_empty() {
            self.links.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        }
        for index in 0..self.links.len() {
            let Link { a, b, .. } = self.links[index];
            if !self.is_linked[a as usize] || !self.is_linked[b as usize] {
                continue;
            }
            let (a, b) = (self.webs.find(a), self.webs.find(b));
            if a != b
                && let Some(class) = registers.join(target, self.classes[a as usize], self.classes[b as usize])
                && !self.in_conflict(a, b)
            {
                let root = self.webs.union(a, b) as usize;
                self.classes[root] = class;
                let (a, b) = (self.conflicts[a as usize], self.conflicts[b as usize]);
                self.conflicts[root] = match (a.count, b.count) {
                    (0, _) => b,
                    (_, 0) => a,
                    _ => {
                        self.conflict_entries[a.last as usize].1 = b.first;
                        Conflicts { first: a.first, last: b.last, count: a.count + b.count }
                    }
                };
            }
        }
    }

    fn collect_links(&mut self, context: Context<'_>) {
        let Context { function, live, cfg, .. } = context;
        self.links.clear();
        for tie in &live.ties {
            let (a, b) =
                (value_of(function.operands[tie.output as usize]), value_of(function.operands[tie.input as usize]));
            let dies =
                live.segment_ending(b, 2 * tie.step).or_else(|| live.segment_ending(b, 2 * tie.step + 1)).is_some();
            if dies && !live.values[a].is_remat() && !live.values[b].is_remat() {
                let cost = super::cost(function, live.steps[tie.step as usize].block);
                self.links.push(Link { a: a as u32, b: b as u32, cost });
            }
        }
        for from in 0..cfg.block_count() as u32 {
            for &edge in function.successors(from) {
                for (phi, input) in context.phi_inputs(from, edge.to) {
                    if !live.values[input].is_remat() {
                        self.links.push(Link { a: phi as u32, b: input as u32, cost: edge_cost(context, from, edge) });
                    }
                }
            }
        }
    }

    fn find_conflicts(&mut self, live: &Liveness) {
        let count = live.values.len();
        self.families.reset(count);
        refill(&mut self.is_linked, count, false);
        refill(&mut self.conflicts, count, Conflicts { first: NONE, last: NONE, count: 0 });
        self.conflict_entries.clear();
        for link in &self.links {
            self.families.union(link.a, link.b);
            self.is_linked[link.a as usize] = true;
            self.is_linked[link.b as usize] = true;
        }
        self.sweep.clear();
        for value in (0..count).filter(|&value| self.is_linked[value]) {
            let family = u64::from(self.families.find(value as u32)) << 32;
            for &Segment { start, end } in live.segments_of(value).iter().filter(|it| it.start != it.end) {
                self.sweep.push((family | u64::from(start), end, value as u32));
            }
        }
        self.sweep.sort_unstable_by_key(|entry| entry.0);
        let mut family = u64::MAX;
        for &(key, end, value) in &self.sweep {
            if std::mem::replace(&mut family, key >> 32) != key >> 32 {
                self.active.clear();
            }
            self.active.retain(|&(end, _)| end > key as u32);
            if self.active.len() == MOST_OVERLAPS {
                self.is_linked[value as usize] = false;
                continue;
            }
            for &(_, other) in &self.active {
                for (owner, foe) in [(value, other), (other, value)] {
                    let list = &mut self.conflicts[owner as usize];
                    let entry = self.conflict_entries.len() as u32;
                    self.conflict_entries.push((foe, list.first));
                    *list = Conflicts { first: entry, last: list.last.min(entry), count: list.count + 1 };
                }
            }
            self.active.push((end, value));
        }
    }

    fn in_conflict(&mut self, a: u32, b: u32) -> bool {
        let (few, many) =
            if self.conflicts[a as usize].count <= self.conflicts[b as usize].count { (a, b) } else { (b, a) };
        let mut next = self.conflicts[few as usize].first;
        while let Some(&(foe, after)) = self.conflict_entries.get(next as usize) {
            if self.webs.find(foe) == many {
                return true;
            }
            next = after;
        }
        false
    }
}
