//! Reads the source of each rule back from a matcher table.

use crate::dag::{Flags, Op, Ty, TypeSet};
use crate::matcher::{Build, Matcher, Test};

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
    let shape = |(outcome, path): (usize, Vec<Test>)| {
        let mut slots = [Slot::default(); 32];
        path.into_iter().for_each(|test| note(table, test, &mut slots));
        Shape { outcome, slots }
    };
    table.paths().into_iter().enumerate().map(shape).collect()
}

fn note(table: &Matcher<Build>, test: Test, slots: &mut [Slot; 32]) {
    match test {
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
}
