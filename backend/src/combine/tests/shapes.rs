//! Reads the source of each rule back from a matcher table.

use crate::dag::{Flags, Op, Ty, TypeSet};
use crate::matcher::{Build, Matcher, Step, Test};

/// What is asked of the value in a slot.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    /// With the slot of its first operand.
    pub op: Option<(Op, u8)>,
    pub types: Option<TypeSet>,
    pub inner: Option<Ty>,
    pub number: Option<i64>,
    pub same_as: Option<u8>,
    pub flags: Option<Flags>,
}

pub struct Shape {
    pub outcome: usize,
    pub slots: [Slot; 32],
}

pub fn of(table: &Matcher<Build>) -> Vec<Shape> {
    let mut shapes = Vec::new();
    walk(table, 0, [Slot::default(); 32], &mut vec![false; table.steps.len()], &mut shapes);
    shapes
}

/// Failures are followed first, so that each step is met with just the tests that it depends on.
fn walk(table: &Matcher<Build>, position: u32, mut slots: [Slot; 32], seen: &mut [bool], shapes: &mut Vec<Shape>) {
    if std::mem::replace(&mut seen[position as usize], true) {
        return;
    }
    let Step(test, otherwise) = table.steps[position as usize];
    walk(table, otherwise, slots, seen, shapes);
    match test {
        Test::Fail => return,
        Test::Accept(outcome) => return shapes.push(Shape { outcome: outcome as usize, slots }),
        Test::SwitchOp { slot, lowest, count, cases, .. } | Test::SwitchType { slot, lowest, count, cases } => {
            for (key, &case) in (lowest..lowest + count).zip(&table.cases[cases as usize..]) {
                match test {
                    Test::SwitchOp { first, .. } => slots[usize::from(slot)].op = Some((Op(key), first)),
                    _ => slots[usize::from(slot)].types = Some(TypeSet(1 << key)),
                }
                walk(table, case, slots, seen, shapes);
            }
            return;
        }
        Test::Open(slot, op, first) => slots[usize::from(slot)].op = Some((op, first)),
        Test::Type(slot, ty) => slots[usize::from(slot)].types = Some(TypeSet(1 << ty.slot())),
        Test::TypeIn(slot, set) => slots[usize::from(slot)].types = Some(table.type_sets[usize::from(set)]),
        Test::Inner(slot, ty) => slots[usize::from(slot)].inner = Some(ty),
        Test::Equals(slot, number) => slots[usize::from(slot)].number = Some(table.numbers[usize::from(number)]),
        Test::Same(earlier, slot) => slots[usize::from(slot)].same_as = Some(earlier),
        Test::HasFlags(slot, flags) => {
            let all = &mut slots[usize::from(slot)].flags;
            *all = Some(all.unwrap_or(Flags::NONE).union(flags));
        }
        _ => {}
    }
    walk(table, position + 1, slots, seen, shapes);
}
