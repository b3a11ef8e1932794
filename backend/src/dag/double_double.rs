//! `ppc_fp128`, the sum of two doubles. The first, in the low bits, is that sum rounded.

use super::{Dag, Ty, Value};

pub fn words(dag: &mut Dag, x: Value) -> [Value; 2] {
    let bits = dag.bitconvert(x, Ty::I128);
    [0, 64].map(|first| dag.bit_field(bits, first, Ty::I64))
}

pub fn halves(dag: &mut Dag, x: Value) -> [Value; 2] {
    words(dag, x).map(|word| dag.bitconvert(word, Ty::F64))
}

/// Each half is a double, or its bits.
pub fn pair(dag: &mut Dag, halves: [Value; 2]) -> Value {
    let words = halves.map(|half| dag.bitconvert(half, Ty::I64));
    let bits = dag.concatenate(&words, Ty::I128);
    dag.bitconvert(bits, Ty::PPCF128)
}
