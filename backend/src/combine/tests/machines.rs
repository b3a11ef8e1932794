//! Made-up targets that differ in all that generic rules ask about.

use crate::dag::{Dag, Op, Ty, TypeSet, op};
use crate::description::{Covered, Description, GENERIC, OPS, Rules};
use crate::matcher::{Matcher, Step, Test};
use crate::target::mock::{self, leak};
use crate::target::{ClassId, FeatureTest, Features, Target};

pub const fn no_rules<Action>() -> Matcher<Action> {
    let steps = &[Step(Test::Fail, 0)];
    Matcher {
        steps,
        cases: &[],
        numbers: &[],
        type_sets: &[],
        features: &[],
        guards: &[],
        complex: &[],
        outcomes: &[],
        texts: "",
    }
}

pub fn description(integers: &[u32], has_vectors: bool, big_endian: bool, lacks: &[Op]) -> Description {
    let target = mock::target(vec![vec![0]], vec![(8, mock::registers([1]))], Vec::new(), []);
    let pointer_bytes = (integers[integers.len() - 1] / 8) as u8;
    let is_legal = |ty: &Ty| match ty.is_vector() {
        true => has_vectors && ty.total_bits() == 128,
        false => matches!(*ty, Ty::F32 | Ty::F64) || ty.is_integer() && integers.contains(&ty.bits()),
    };
    let ops = (0..OPS.len() as u16).map(Op).filter(|op| !lacks.contains(op));
    let types = TypeSet(Ty::DECLARED.iter().filter(|&ty| is_legal(ty)).map(|ty| 1 << ty.slot()).sum());
    // The first two slots are those of the types that the prelude lacks.
    let second_keys = TypeSet(!(3 | 1 << Ty::I1.slot()));
    Description {
        summary: "",
        architectures: &[],
        data_layout: "",
        default_processor: "",
        triple_ending: "",
        refused_features: &[],
        has_library: true,
        default_suits_all: true,
        unaligned_access: has_vectors,
        strict_alignment: 0,
        order: crate::schedule::Order::Source,
        latencies: &[],
        target: Box::leak(Box::new(Target { pointer_bytes, big_endian, ..target })),
        ops: OPS,
        legal_types: leak(types.types().map(|ty| (ty, ClassId(0)))),
        covered: leak(ops.map(|op| Covered(op, [types, second_keys], FeatureTest::ALWAYS))),
        unsupported: &[],
        rules: Rules { combines: no_rules(), expansions: no_rules(), libcalls: GENERIC.libcalls },
        selection: no_rules(),
    }
}

pub fn dag_for(description: Description) -> Dag {
    let mut dag = Dag::new(Box::leak(Box::new(description)));
    dag.reset(Features::default(), true);
    dag.cfg.compute(1, |_, _| {});
    dag.loops.compute(&dag.cfg);
    dag
}

pub fn all() -> Vec<Dag> {
    let descriptions = [
        description(&[8, 16, 32, 64], true, false, &[]),
        description(&[32, 64], true, true, &[op::ROTL]),
        description(&[32], false, false, &[op::BSWAP, op::FSHL]),
        description(&[8, 16], false, true, &[op::MUL, op::MULHU, op::MULHS]),
    ];
    descriptions.into_iter().map(dag_for).collect()
}

pub fn in_both_phases() -> Vec<Dag> {
    let mut legalized = all().split_off(1);
    legalized.iter_mut().for_each(|dag| dag.is_legalized = true);
    all().into_iter().chain(legalized).collect()
}
