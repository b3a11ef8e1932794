//! Switches: cases are gathered into ranges, jump tables and bit tests, and a search tree chooses among those.

use super::Lowering;
use super::blocks::Label;
use crate::Result;
use crate::dag::{Access, Ty, Value, op};
use crate::ir::{self, Align, Case, InstKind};
use crate::mir::{JumpTable, Symbol};
use crate::target::{Features, RelocationBase};
use std::ops::Range;

const LEAST_TABLE_RUNS: usize = 4;
const MOST_TABLE_ENTRIES: i128 = 1 << 16;
/// How many runs past the last dense point are tried for a table. This keeps the search linear.
const LOOKAHEAD: usize = 32;
/// So many clusters are tested in turn, not by halving.
const MOST_IN_TURN: usize = 3;

/// Consecutive values with one destination.
#[derive(Clone, Copy)]
struct Run {
    low: i64,
    high: i64,
    to: Label,
    weight: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Compare,
    Table,
    Bits,
}

struct Cluster<'r> {
    runs: &'r [Run],
    method: Method,
}

fn span(runs: &[Run]) -> i128 {
    i128::from(runs[runs.len() - 1].high) - i128::from(runs[0].low) + 1
}

fn weight(runs: &[Run]) -> f32 {
    runs.iter().map(|run| run.weight).sum()
}

/// Each destination once, with its weight.
fn destinations(runs: impl Iterator<Item = (Label, f32)>) -> Vec<(Label, f32)> {
    let mut all: Vec<_> = runs.collect();
    all.sort_by_key(|&(to, _)| to);
    all.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|run| run.1).sum())).collect()
}

/// How many of the first runs make a table in which at least `density` percent of the entries are cases.
fn table_length(runs: &[Run], density: i128) -> usize {
    let (mut cases, mut best) = (0, 0);
    for length in 1..=runs.len() {
        cases += span(&runs[length - 1..length]);
        let entries = span(&runs[..length]);
        if entries > MOST_TABLE_ENTRIES || length > best + LOOKAHEAD {
            break;
        }
        if cases * 100 >= entries * density {
            best = length;
        }
    }
    if best >= LEAST_TABLE_RUNS { best } else { 0 }
}

/// How many of the first runs are better told apart by masks in a word than by comparisons.
fn bits_length(runs: &[Run], word_bits: u32) -> usize {
    let (mut seen, mut comparisons, mut best) = (Vec::new(), 0, 0);
    for length in (1..=runs.len()).take_while(|&length| span(&runs[..length]) <= word_bits.into()) {
        let run = runs[length - 1];
        comparisons += if run.low == run.high { 1 } else { 2 };
        if !seen.contains(&run.to) {
            seen.push(run.to);
        }
        match (seen.len(), comparisons) {
            (4.., _) => break,
            (1, 3..) | (2, 5..) | (3, 6..) if length > 1 => best = length,
            _ => {}
        }
    }
    best
}

/// What is being switched on.
#[derive(Clone, Copy)]
struct Subject {
    value: Value,
    default: Label,
    default_weight: f32,
    /// Whether the default can't happen.
    is_exhaustive: bool,
    has_weights: bool,
}

impl Lowering<'_> {
    pub(super) fn switch(
        &mut self,
        value: ir::Value,
        cases: &[Case],
        default: ir::Block,
        default_weight: u32,
    ) -> Result<()> {
        let has_weights = default_weight != 0 || cases.iter().any(|case| case.weight != 0);
        let weight = |weight: u32| if has_weights { weight as f32 } else { 1.0 };
        let subject = Subject {
            value: self.value(value)?,
            default: default.into(),
            default_weight: weight(default_weight),
            is_exhaustive: matches!(self.body.insts(default), [only] if only.kind == InstKind::Unreachable),
            has_weights,
        };
        if self.dag.ty(subject.value).bits() > 64 {
            return self.compare_each(subject, cases);
        }
        let mut runs: Vec<Run> = Vec::with_capacity(cases.len());
        for case in cases.iter().filter(|case| case.target != default) {
            let number = self.body.as_i64(case.value).unwrap_or(0);
            runs.push(Run { low: number, high: number, to: case.target.into(), weight: weight(case.weight) });
        }
        runs.sort_unstable_by_key(|run| run.low);
        runs.dedup_by(|next, run| {
            let continues = run.to == next.to && run.high + 1 == next.low;
            if continues {
                (run.high, run.weight) = (next.high, run.weight + next.weight);
            }
            continues
        });
        let clusters = self.clusters(&runs);
        self.search(subject, &clusters);
        Ok(())
    }

    fn compare_each(&mut self, subject: Subject, cases: &[Case]) -> Result<()> {
        for (position, case) in cases.iter().enumerate() {
            let (number, next) = (self.value(case.value)?, self.new_label());
            let is_it = self.dag.compare(op::SETEQ, subject.value, number);
            self.branch(is_it, [case.target.into(), next], [1.0, (cases.len() - position) as f32]);
            self.start_block(next);
        }
        self.add_edge(subject.default, 1.0);
        Ok(())
    }

    fn clusters<'r>(&self, mut runs: &'r [Run]) -> Vec<Cluster<'r>> {
        let (pointer, target) = (self.dag.pointer_type(), self.dag.description.target);
        let has_tables = self.dag.legality.has(op::BRIND, pointer)
            && (target.is_virtual() || target.data_relocation(4, RelocationBase::Field, true).is_some())
            && self.function.attrs.get("no-jump-tables") != Some("true");
        let density = if self.dag.has_features(Features::OPTIMIZE_FOR_SIZE) { 40 } else { 10 };
        let mut clusters = Vec::new();
        while !runs.is_empty() {
            let table = if has_tables { table_length(runs, density) } else { 0 };
            let (length, method) = match bits_length(runs, pointer.bits()) {
                0 if table == 0 => (1, Method::Compare),
                bits if bits >= table => (bits, Method::Bits),
                _ => (table, Method::Table),
            };
            clusters.push(Cluster { runs: &runs[..length], method });
            runs = &runs[length..];
        }
        clusters
    }

    fn search(&mut self, subject: Subject, clusters: &[Cluster<'_>]) {
        let mut before = vec![0.0];
        for cluster in clusters {
            before.push(before[before.len() - 1] + f64::from(weight(cluster.runs)));
        }
        let total = |part: &Range<usize>| (before[part.end] - before[part.start]) as f32;
        let mut pending = vec![(None, 0..clusters.len(), subject.default_weight)];
        while let Some((label, part, default_weight)) = pending.pop() {
            label.into_iter().for_each(|label| self.start_block(label));
            if part.len() <= MOST_IN_TURN {
                self.test_in_turn(Subject { default_weight, ..subject }, &clusters[part]);
                continue;
            }
            // Halves by weight, but not so unevenly that the tree grows deep.
            let (half, margin) = ((before[part.start] + before[part.end]) / 2.0, part.len().div_ceil(8));
            let middle = before.partition_point(|&sum| sum < half).clamp(part.start + margin, part.end - margin);
            let (below, above) = (part.start..middle, middle..part.end);
            let is_below = self.dag.compare_with(op::SETLT, subject.value, clusters[middle].runs[0].low);
            let labels = [self.new_label(), self.new_label()];
            self.block_info().has_weights = subject.has_weights;
            self.branch(is_below, labels, [&below, &above].map(|part| total(part) + default_weight / 2.0));
            pending.push((Some(labels[1]), above, default_weight / 2.0));
            pending.push((Some(labels[0]), below, default_weight / 2.0));
        }
    }

    fn test_in_turn(&mut self, subject: Subject, clusters: &[Cluster<'_>]) {
        let mut by_weight: Vec<_> = clusters.iter().collect();
        by_weight.sort_by(|a, b| weight(b.runs).total_cmp(&weight(a.runs)));
        if clusters.is_empty() {
            self.add_edge(subject.default, 1.0);
        }
        for (position, &Cluster { runs, method }) in by_weight.iter().copied().enumerate() {
            let later = &by_weight[position + 1..];
            let weights =
                [weight(runs), subject.default_weight + later.iter().map(|next| weight(next.runs)).sum::<f32>()];
            let next = if later.is_empty() { subject.default } else { self.new_label() };
            let inside = if method == Method::Compare { runs[0].to } else { self.new_label() };
            // Masks and tables start at zero if they can, which saves the subtraction.
            let (low, high) = (runs[0].low, runs[runs.len() - 1].high);
            let is_near_zero = match method {
                Method::Bits => low > 0 && high < self.dag.pointer_type().bits().into(),
                Method::Table => (1..=4).contains(&low),
                Method::Compare => false,
            };
            let first = if is_near_zero && later.is_empty() { 0 } else { low };
            let index = self.dag.by_constant(op::ADD, subject.value, first.wrapping_neg());
            let is_inside = match high.wrapping_sub(first) {
                0 => self.dag.compare_with(op::SETEQ, subject.value, first),
                last => self.dag.compare_with(op::SETULE, index, last),
            };
            self.block_info().has_weights = subject.has_weights;
            self.branch(
                is_inside,
                [inside, if later.is_empty() && subject.is_exhaustive { inside } else { next }],
                weights,
            );
            if method != Method::Compare {
                self.start_block(inside);
                let index = self.dag.resize(op::ZEXT, index, self.dag.pointer_type());
                if method == Method::Table {
                    self.jump_table(subject, runs, first, index)
                } else {
                    self.bit_tests(subject, runs, first, index)
                }
            }
            if !later.is_empty() {
                self.start_block(next);
            }
        }
    }

    fn jump_table(&mut self, subject: Subject, runs: &[Run], first: i64, index: Value) {
        let mut entries = Vec::new();
        for run in runs {
            entries.resize((run.low - first) as usize, subject.default);
            entries.resize((run.high - first + 1) as usize, run.to);
        }
        let gaps = entries.contains(&subject.default).then_some((subject.default, subject.default_weight / 2.0));
        let successors = destinations(runs.iter().map(|run| (run.to, run.weight)).chain(gaps));
        successors.iter().for_each(|&(to, weight)| self.add_edge(to, weight));
        self.block_info().has_weights = subject.has_weights;

        let dag = &mut *self.dag;
        let entries = entries.iter().map(|&to| successors.partition_point(|&(other, _)| other < to) as u32).collect();
        let table = dag.symbol(Symbol::JumpTable(dag.function.jump_tables.len() as u32), true);
        dag.function.jump_tables.push(JumpTable { block: dag.block, entries });
        // There the branch holds the table.
        if dag.description.target.is_virtual() {
            dag.node(op::BRIND, Ty::VOID, &[index]);
            return;
        }
        let offset = dag.by_constant(op::SHL, index, 2);
        let entry = dag.binary(op::ADD, table, offset);
        let distance = dag.load(Ty::I32, entry, 0, Access::aligned(Align::covering(4)));
        let distance = dag.resize(op::SEXT, distance, dag.pointer_type());
        let destination = dag.binary(op::ADD, distance, table);
        dag.node(op::BRIND, Ty::VOID, &[destination]);
    }

    fn bit_tests(&mut self, subject: Subject, runs: &[Run], first: i64, index: Value) {
        let mut successors = destinations(runs.iter().map(|run| (run.to, run.weight)));
        successors.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (position, &(to, weight)) in successors.iter().enumerate() {
            let values = runs.iter().filter(|run| run.to == to).flat_map(|run| run.low..=run.high);
            let mask = self.dag.constant(self.dag.ty(index), values.fold(0, |mask, value| mask | 1 << (value - first)));
            let shifted = self.dag.binary(op::SRL, mask, index);
            let bit = self.dag.by_constant(op::AND, shifted, 1);
            let (is_set, later) = (self.dag.compare_with(op::SETNE, bit, 0), &successors[position + 1..]);
            let next = if later.is_empty() { subject.default } else { self.new_label() };
            let rest = subject.default_weight / 2.0 + later.iter().map(|&(_, weight)| weight).sum::<f32>();
            self.block_info().has_weights = subject.has_weights;
            self.branch(is_set, [to, next], [weight, rest]);
            if !later.is_empty() {
                self.start_block(next);
            }
        }
    }
}
