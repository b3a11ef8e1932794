//! Runs the results of combines and expansions.

use super::{Matcher, Outcome, Slots, at};
use crate::dag::{Dag, Flags, Key, Node, Op, Ty, Value};
use smallvec::SmallVec;

/// A step of a program that works on a stack of values.
pub enum Build {
    Value(u8),
    /// Copies the top of the stack to a slot.
    Keep(u8),
    Constant(TypeOf, i64),
    Computed(TypeOf, fn(&Dag, &Slots) -> i64),
    Rust(fn(&mut Dag, &Slots) -> Option<Value>),
    /// `inner` is the slot of the inner type, or 0 for that of the root.
    Node {
        op: Op,
        ty: TypeOf,
        count: u8,
        inner: u8,
        flags: Flags,
        must_be_legal: bool,
    },
}

#[derive(Clone, Copy)]
pub enum TypeOf {
    Slot(u8),
    Fixed(Ty),
    Pointer,
    Boolean,
}

impl TypeOf {
    fn get(self, dag: &Dag, slots: &Slots) -> Ty {
        match self {
            Self::Slot(slot) => dag.ty(at(slots, slot)),
            Self::Fixed(ty) => ty,
            Self::Pointer => dag.pointer_type(),
            Self::Boolean => dag.boolean_type(dag.key_type(slots[0])),
        }
    }
}

impl Matcher<Build> {
    /// What the first rule that applies makes of `root`, and its origin. With `only_legal`, it builds nothing illegal.
    #[inline]
    pub fn rewrite(&self, dag: &mut Dag, root: Value, only_legal: bool) -> Option<(Value, &'static str)> {
        let (value, outcome) = match dag.trace {
            _ if !self.may_match(dag.op(root)) => None,
            None => self.try_rules(dag, root, only_legal),
            Some(_) => self.try_and_trace(dag, root, only_legal),
        }?;
        Some((value, outcome.0))
    }

    #[cold]
    fn try_and_trace(&self, dag: &mut Dag, root: Value, only_legal: bool) -> Option<(Value, &'static Outcome<Build>)> {
        let (inquiry, first) = (dag.trace.as_ref()?.inquiry.as_ref(), dag.pending.len());
        let examined = inquiry.map(|inquiry| inquiry.examine(self, dag, root, |_| None));
        let result = self.try_rules(dag, root, only_legal);
        let trace = dag.trace.as_ref()?;
        let winner = result.and_then(|(_, outcome)| trace.identify(self, outcome));
        trace.inquiry.iter().zip(examined).for_each(|(inquiry, examined)| inquiry.conclude(examined, winner));
        if let Some(((value, _), (_, rule))) = result.zip(winner) {
            trace.makers.borrow_mut().extend(dag.pending[first..].iter().chain([&value]).map(|&made| (made, rule)));
        }
        result
    }

    fn try_rules(&self, dag: &mut Dag, root: Value, only_legal: bool) -> Option<(Value, &'static Outcome<Build>)> {
        let (mut slots, mut next) = ([root; 32], 0);
        while let Some(outcome) = self.find(dag, &mut slots, &mut next, |_| true) {
            let first = dag.pending.len();
            let result = outcome.apply(dag, &mut slots);
            if result.is_some() && (!only_legal || dag.pending[first..].iter().all(|&new| dag.is_legal(&dag[new]))) {
                return result.map(|result| (result, outcome));
            }
            dag.abandon(first);
            dag.trace.iter().for_each(|trace| trace.retract(outcome));
        }
        None
    }
}

impl Outcome<Build> {
    /// Builds the result from what was matched.
    pub(crate) fn apply(&self, dag: &mut Dag, slots: &mut Slots) -> Option<Value> {
        run(dag, self.1, slots)
    }
}

fn run(dag: &mut Dag, program: &[Build], slots: &mut Slots) -> Option<Value> {
    let mut stack = SmallVec::<[Value; 8]>::new();
    for step in program {
        let value = match *step {
            Build::Value(slot) => at(slots, slot),
            Build::Keep(slot) => {
                slots[usize::from(slot)] = *stack.last()?;
                continue;
            }
            // Only the legalizer can make other constants selectable.
            Build::Constant(ty, _) | Build::Computed(ty, _)
                if dag.is_legalized && !ty.get(dag, slots).is_small_integer() =>
            {
                return None;
            }
            Build::Constant(ty, number) => dag.constant(ty.get(dag, slots), number),
            Build::Computed(ty, compute) => dag.constant(ty.get(dag, slots), compute(dag, slots)),
            Build::Rust(build) => build(dag, slots)?,
            Build::Node { op, ty, count, inner, flags, must_be_legal } => {
                let (first, info, root) = (stack.len() - usize::from(count), dag.info(op), dag[slots[0]]);
                let mut node = Node::new(op, ty.get(dag, slots), &stack[first..]);
                stack.truncate(first);
                if info.reads || info.writes {
                    node = node.with_access(root.access());
                }
                if matches!(info.keys[1], Key::Inner) {
                    node.inner = if inner == 0 { root.inner } else { Ty::DECLARED[usize::from(inner)].bits() as u16 };
                }
                if must_be_legal && !dag.is_legal(&node) {
                    return None;
                }
                dag.add(node.with_flags(flags))
            }
        };
        stack.push(value);
    }
    stack.pop()
}
