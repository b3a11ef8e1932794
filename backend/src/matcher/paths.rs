//! Reads back from a table what each of its entries asks for.

use super::{Matcher, Step, Test};
use crate::dag::{Op, Ty};

impl<Action> Matcher<Action> {
    /// For each outcome, the tests that lead to it. A switch appears as the test for its case.
    pub fn paths(&self) -> Vec<Vec<Test>> {
        let mut paths = vec![Vec::new(); self.outcomes.len()];
        // Each is a step, the step at which its alternatives end, and the tests that lead to it.
        let mut stack = vec![(0, self.steps.len() as u32 - 1, Vec::new())];
        while let Some((at, end, path)) = stack.pop() {
            let Step(test, otherwise) = self.steps[at as usize];
            if otherwise != end {
                stack.push((otherwise, end, path.clone()));
            }
            let mut follow = |to: u32, test: Test| {
                stack.extend((to != otherwise).then(|| (to, otherwise, [&path[..], &[test]].concat())));
            };
            let cases_of =
                |lowest: u16, count: u16, cases: u32| (lowest..).zip(&self.cases[cases as usize..][..count.into()]);
            match test {
                Test::SwitchOp { slot, first, lowest, count, cases } => {
                    cases_of(lowest, count, cases).for_each(|(op, &to)| follow(to, Test::Open(slot, Op(op), first)));
                }
                Test::SwitchType { slot, lowest, count, cases } => {
                    let is = |ty: u16| Test::Type(slot, Ty::DECLARED[usize::from(ty)]);
                    cases_of(lowest, count, cases).for_each(|(ty, &to)| follow(to, is(ty)));
                }
                Test::Accept(outcome) => paths[outcome as usize] = path,
                Test::Fail => {}
                _ => follow(at + 1, test),
            }
        }
        paths
    }

    /// For each outcome, its source and result as they were written.
    pub fn texts(&self) -> impl Iterator<Item = &'static str> + use<Action> {
        self.texts.split('\n').chain(std::iter::repeat("")).scan("", |last, line| {
            *last = if line.is_empty() { *last } else { line };
            Some(*last)
        })
    }
}
