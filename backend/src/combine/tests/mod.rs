//! Checks rewriting against the evaluator. A new rule needs no test of its own: its source is read from the table.

mod generate;
mod interpret;
pub(crate) mod machines;
mod shapes;

use super::Combiner;
use crate::dag::{Dag, Ty, Value};
use crate::description::GENERIC;
use crate::matcher::{Build, Matcher, Outcome};
use crate::target::mock::{Random, seed_count};
pub(crate) use generate::edge_value;
use generate::{Constants, Generator};
use interpret::{Program, Verdict};
use rayon::prelude::*;
use shapes::Shape;
use std::collections::BTreeMap;

const WIDTHS: [u32; 7] = [1, 5, 8, 11, 16, 32, 64];
/// All values are tried where constants and variables have at most this many bits together.
const EXHAUSTIVE_BITS: u32 = if cfg!(debug_assertions) { 11 } else { 16 };
const SAMPLES: u64 = 12;

/// The bits of a counter, handed out in fields.
fn field(counter: &mut u64, ty: Ty) -> u128 {
    let field = crate::dag::unsigned(*counter as i64, ty.bits());
    *counter = counter.unbounded_shr(ty.bits());
    field.into()
}

/// Compares two forms of a function, and gives the number of inputs that showed them to agree.
fn compare(dag: &mut Dag, before: &Program, after: &Program, is_exhaustive: bool, seed: u64) -> Result<u64, String> {
    let (mut random, mut agreed) = (Random::new(seed), 0);
    for mut counter in 0..if is_exhaustive { 1 << before.input_bits() } else { SAMPLES } {
        let mut recent = Vec::new();
        let inputs = before.inputs(|ty| match is_exhaustive {
            true => field(&mut counter, ty),
            false => edge_value(&mut random, ty, &mut recent),
        });
        match interpret::judge(dag, before, after, &inputs, random.below(1 << 30) as u64) {
            Verdict::Undefined => {}
            Verdict::Agree => agreed += 1,
            Verdict::Differ(how) => {
                let [before, after] = [before, after].map(|program| program.text(dag));
                return Err(format!("with the inputs {inputs:x?}, {how}\n{before}became\n{after}"));
            }
        }
    }
    Ok(agreed)
}

struct Trial<'a> {
    table: &'a Matcher<Build>,
    shape: &'a Shape,
    width: u32,
    seed: u64,
    is_plain: bool,
}

impl Trial<'_> {
    fn source(&self, dag: &mut Dag, constants: Constants) -> Option<(Value, Vec<Value>, u32)> {
        let mut generator = Generator::new(dag, self.seed, self.width, self.is_plain, constants);
        let root = generator.instance(self.shape)?;
        Some((root, generator.operands, generator.constant_bits))
    }

    fn run(&self, dag: &mut Dag, constants: Constants) -> Result<u64, String> {
        let Some((root, operands, _)) = self.source(dag, constants) else { return Ok(0) };
        let (mut slots, mut next, wanted) = ([root; 32], 0, &self.table.outcomes[self.shape.outcome]);
        let mut found = std::iter::from_fn(|| self.table.find(dag, &mut slots, &mut next, |_| true));
        if dag.order.last() != Some(&root) || !found.any(|outcome| std::ptr::eq(outcome, wanted)) {
            return Ok(0);
        }
        let before = Program::new(dag, root, operands);
        dag.order.pop();
        let Some(result) = wanted.apply(dag, &mut slots) else { return Ok(0) };
        dag.order.append(&mut dag.pending);
        let after = Program::new(dag, result, Vec::new());
        compare(dag, &before, &after, matches!(constants, Constants::Counter(_)), self.seed)
    }

    fn run_exhaustively(&self, dag: &mut Dag) -> Option<Result<u64, String>> {
        let (root, _, constant_bits) = self.source(dag, Constants::Counter(0x5555_5555))?;
        let bits = constant_bits + Program::new(dag, root, Vec::new()).input_bits();
        (bits <= EXHAUSTIVE_BITS).then(|| (0..1 << constant_bits).map(|it| self.run(dag, Constants::Counter(it))).sum())
    }
}

/// Tries an entry of a table on every machine, and goes on for longer if it seldom applies.
fn check_entry(table: &Matcher<Build>, shape: &Shape, dags: &mut [Dag]) -> Result<u64, String> {
    let (mut agreed, usual) = (0, seed_count(200));
    for width in [1, 5, 8] {
        let trials = (0..8).map(|seed| Trial { table, shape, width, seed, is_plain: true });
        agreed += trials.filter_map(|trial| trial.run_exhaustively(&mut dags[0])).next().unwrap_or(Ok(0))?;
    }
    let mut random = Random::new(shape.outcome as u64);
    let mut applications = 0;
    for seed in 0..1000 * usual {
        let is_enough = |(times, least)| seed >= times * usual && applications >= least;
        // Some entries of a rule suit no machine, so only one that stands alone is given the longest search.
        let stands_alone = || table.outcomes.iter().filter(|it| it.0 == table.outcomes[shape.outcome].0).count() == 1;
        if [(1, usual / 10), (10, 3), (100, 1)].into_iter().any(is_enough) || seed == 100 * usual && !stands_alone() {
            break;
        }
        let trial = Trial { table, shape, width: random.one_of(&WIDTHS), seed, is_plain: random.below(3) == 0 };
        let count = trial.run(&mut dags[random.below(dags.len())], Constants::Random)?;
        (agreed, applications) = (agreed + count, applications + u64::from(count > 0));
    }
    Ok(agreed)
}

fn check_table(table: &Matcher<Build>, dags: fn() -> Vec<Dag>) {
    let shapes = shapes::of(table);
    assert_eq!(shapes.len(), table.outcomes.len());
    let results: Vec<_> = shapes.par_iter().map(|shape| check_entry(table, shape, &mut dags())).collect();
    let mut rules = BTreeMap::new();
    for (shape, result) in shapes.iter().zip(results) {
        let Outcome(origin, _) = table.outcomes[shape.outcome];
        let total = rules.entry(origin).or_insert(Ok(0));
        *total = total.clone().and_then(|total: u64| Ok(total + result?));
    }
    let failure = |(origin, total): (&str, Result<u64, String>)| match total {
        Ok(0) => Some(format!("{origin} was never checked: no input that `generate.rs` makes suits it\n")),
        Ok(_) => None,
        Err(how) => Some(format!("{origin} is wrong: {how}")),
    };
    let failures: Vec<_> = rules.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_combine_keeps_the_meaning() {
    check_table(&GENERIC.combines, machines::in_both_phases);
}

#[test]
fn every_expansion_keeps_the_meaning() {
    check_table(&GENERIC.expansions, machines::all);
}

#[test]
fn combining_keeps_what_random_programs_do() {
    let (mut dags, mut combiner, mut agreed) = (machines::in_both_phases(), Combiner::default(), 0);
    let seeds = seed_count(4000);
    for seed in 0..seeds {
        let mut random = Random::new(seed);
        let (machine, width) = (random.below(dags.len()), random.one_of(&WIDTHS));
        let dag = &mut dags[machine];
        let end = Generator::new(dag, seed, width, false, Constants::Random).program();
        let before = Program::new(dag, end, dag.order.clone());
        combiner.run(dag);
        let after = Program::new(dag, end, Vec::new());
        let has_legal_types = |program: &Program, dag: &mut Dag| !dag.is_legalized || program.has_legal_types(dag);
        if has_legal_types(&before, dag) && !has_legal_types(&after, dag) {
            panic!("seed {seed}: a type is not legal in\n{}", after.text(dag));
        }
        agreed += compare(dag, &before, &after, false, seed).unwrap_or_else(|how| panic!("seed {seed}: {how}"));
    }
    assert!(agreed > seeds * SAMPLES / 2, "most programs should be defined, but only {agreed} runs were");
}

#[test]
fn a_wrong_rule_is_caught() {
    let mut dags = machines::all();
    let shapes = shapes::of(&GENERIC.combines);
    let shape = shapes.iter().find(|it| GENERIC.combines.outcomes[it.outcome].0.starts_with("sub_of_add ")).unwrap();
    let wrong = GENERIC.combines.outcomes.iter().map(|outcome| Outcome(outcome.0, &[Build::Value(1)]));
    let table = Matcher { outcomes: wrong.collect::<Vec<_>>().leak(), ..GENERIC.combines };
    assert!(check_entry(&table, shape, &mut dags).unwrap_err().contains("became"));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "these rules undo each other: exchange")]
fn rules_that_loop_are_named() {
    use crate::dag::{Node, op};
    use crate::matcher::{Step, Test};
    const EXCHANGE: Build = Build::Rust(|dag, slots| Some(dag.binary(op::XOR, slots[2], slots[1])));
    let mut description = machines::description(&[32], false, false, &[]);
    description.rules.combines.steps =
        &[Step(Test::Open(0, op::XOR, 1), 2), Step(Test::Accept(0), 2), Step(Test::Fail, 2)];
    description.rules.combines.outcomes = &[Outcome("exchange", &[EXCHANGE])];
    let mut dag = machines::dag_for(description);
    let [a, b] = [0, 1].map(|_| dag.push(Node::new(op::READ_STACK_POINTER, Ty::I32, &[])));
    let both = dag.binary(op::XOR, a, b);
    dag.push(Node::new(op::WRITE_STACK_POINTER, Ty::VOID, &[both]));
    dag.order.append(&mut dag.pending);
    dag.order_ends.push(dag.order.len() as u32);
    Combiner::default().run(&mut dag);
}
