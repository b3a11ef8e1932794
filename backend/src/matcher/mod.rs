//! The interpreter that walks a matcher table over the DAG, for combines, expansions and selection alike.
//!
//! The root is in slot 0, and opening a node puts its operands in further slots. A step that passes goes on to the
//! next; one that fails says where to go instead, so there is no stack. Tests change nothing.

mod explain;
mod paths;
mod rules;
mod trace;

pub use explain::{Finding, Inquiry};
pub use rules::{Build, TypeOf};
pub use trace::{Applied, Rule, RuleKind, Trace};

use crate::dag::{Dag, Flags, Op, OperandParts, Ty, TypeSet, Value, unsigned};
use crate::ir::sign_extend;
use crate::target::{FeatureTest, Range};

pub type Slots = [Value; 32];
pub type ComplexPattern = fn(&Dag, Value, &mut OperandParts) -> bool;

pub struct Matcher<Action: 'static> {
    pub steps: &'static [Step],
    /// The destinations of all switches.
    pub cases: &'static [u32],
    pub numbers: &'static [i64],
    pub type_sets: &'static [TypeSet],
    pub features: &'static [FeatureTest],
    pub guards: &'static [fn(&Dag, &Slots) -> bool],
    pub complex: &'static [ComplexPattern],
    pub outcomes: &'static [Outcome<Action>],
    /// A line for each outcome, with its source and result. An empty one repeats the one before.
    pub texts: &'static str,
}

/// A test, and the step to go to if it fails.
#[derive(Clone, Copy)]
pub struct Step(pub Test, pub u32);

const _: () = assert!(size_of::<Step>() <= 16);

/// The first number of each is a slot, if it needs one.
#[derive(Clone, Copy)]
pub enum Test {
    /// Passes if the node has this operation, and puts its operands in the slots from the last number on.
    Open(u8, Op, u8),
    SwitchOp {
        slot: u8,
        first: u8,
        lowest: u16,
        count: u16,
        cases: u32,
    },
    SwitchType {
        slot: u8,
        lowest: u16,
        count: u16,
        cases: u32,
    },
    Type(u8, Ty),
    TypeIn(u8, u16),
    Inner(u8, Ty),
    Equals(u8, u16),
    InRange(u8, Range),
    Same(u8, u8),
    HasFlags(u8, Flags),
    OneUse(u8),
    /// Whether the node's work may be done by the instruction for the root.
    Foldable(u8),
    Complex(u8, u16),
    HasFeatures(u16),
    Guard(u16),
    Accept(u32),
    Fail,
}

/// Where a pattern was written, and the program that makes its result.
pub struct Outcome<Action: 'static>(pub &'static str, pub &'static [Action]);

#[inline]
fn at(slots: &Slots, slot: u8) -> Value {
    slots[usize::from(slot) % slots.len()]
}

impl<Action> Matcher<Action> {
    /// False if the table's first step already turns the operation away.
    #[inline]
    fn may_match(&self, op: Op) -> bool {
        match self.steps[0] {
            Step(Test::SwitchOp { lowest, count, cases, .. }, otherwise) => {
                let index = Some(op.0.wrapping_sub(lowest)).filter(|&index| index < count);
                let next = index.map_or(otherwise, |index| self.cases[cases as usize + usize::from(index)]);
                !matches!(self.steps[next as usize].0, Test::Fail)
            }
            _ => true,
        }
    }

    /// The first pattern that matches from step `next` on. Afterwards `next` is where to look for another.
    #[inline]
    pub fn find(
        &self,
        dag: &Dag,
        slots: &mut Slots,
        next: &mut u32,
        mut is_foldable: impl FnMut(Value) -> bool,
    ) -> Option<&'static Outcome<Action>> {
        let case = |key: usize, lowest: u16, count: u16, cases: u32| {
            let index = key.wrapping_sub(lowest.into());
            (index < count.into()).then(|| self.cases[cases as usize + index])
        };
        let mut position = *next;
        loop {
            let Step(test, otherwise) = self.steps[position as usize];
            let passes = match test {
                Test::SwitchOp { slot, first, lowest, count, cases } => {
                    let node = &dag[at(slots, slot)];
                    slots[first.into()..][..3].copy_from_slice(&node.words);
                    position = case(node.op.0.into(), lowest, count, cases).unwrap_or(otherwise);
                    continue;
                }
                Test::SwitchType { slot, lowest, count, cases } => {
                    position = case(dag.ty(at(slots, slot)).slot(), lowest, count, cases).unwrap_or(otherwise);
                    continue;
                }
                Test::Accept(outcome) => {
                    let outcome = &self.outcomes[outcome as usize];
                    if dag.trace.as_ref().is_none_or(|trace| trace.accept(outcome, dag.source)) {
                        *next = otherwise;
                        return Some(outcome);
                    }
                    false
                }
                Test::Fail => return None,
                _ => self.passes(test, dag, slots, &mut is_foldable),
            };
            position = if passes { position + 1 } else { otherwise };
        }
    }

    /// A switch, or the end of a path, is no such test.
    #[inline(always)]
    fn passes(&self, test: Test, dag: &Dag, slots: &mut Slots, is_foldable: &mut impl FnMut(Value) -> bool) -> bool {
        match test {
            Test::Open(slot, op, first) => {
                let node = &dag[at(slots, slot)];
                slots[first.into()..][..3].copy_from_slice(&node.words);
                node.op == op
            }
            Test::Type(slot, ty) => dag.ty(at(slots, slot)) == ty,
            Test::TypeIn(slot, set) => self.type_sets[usize::from(set)].contains(dag.ty(at(slots, slot))),
            Test::Inner(slot, ty) => u32::from(dag[at(slots, slot)].inner) == ty.bits(),
            Test::Equals(slot, number) => {
                let (value, number) = (at(slots, slot), self.numbers[usize::from(number)]);
                dag.constant_bits(value) == sign_extend(number as u64, dag.ty(value).bits())
            }
            Test::InRange(slot, range) => range.contains(number(dag, at(slots, slot), range.signed)),
            Test::Same(a, b) => at(slots, a) == at(slots, b),
            Test::HasFlags(slot, flags) => dag[at(slots, slot)].flags.has(flags),
            Test::OneUse(slot) => dag[at(slots, slot)].uses == 1,
            Test::Foldable(slot) => is_foldable(at(slots, slot)),
            Test::Complex(slot, index) => {
                self.complex[usize::from(index)](dag, at(slots, slot), &mut OperandParts::new())
            }
            Test::HasFeatures(index) => self.features[usize::from(index)].passes(dag.function.features),
            Test::Guard(index) => self.guards[usize::from(index)](dag, slots),
            Test::SwitchOp { .. } | Test::SwitchType { .. } | Test::Accept(_) | Test::Fail => false,
        }
    }
}

/// A constant, read as signed or unsigned.
#[inline]
pub fn number(dag: &Dag, constant: Value, signed: bool) -> i64 {
    let bits = dag.constant_bits(constant);
    if signed { bits } else { unsigned(bits, dag.ty(constant).bits()) as i64 }
}
