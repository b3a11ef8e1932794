//! Operations that the target lacks: a rule, a library call, a wider type, or one lane at a time.

use super::{Legalizer, Lowered, NONE};
use crate::dag::{Dag, Node, Op, Ty, Value, op};
use crate::description::{GENERIC, Libcall};
use crate::{Error, Result};

impl Legalizer {
    pub(super) fn lower_operation(&mut self, dag: &mut Dag, value: Value, node: &Node) -> Result<Value> {
        let rules = [&dag.description.rules, &GENERIC];
        let on_vectors = dag.keys(node).iter().any(|ty| ty.is_vector());
        if let Some(wider) = widen_conversion(dag, node) {
            return Ok(wider);
        }
        // On vectors, a rule that leads to more work is no better than doing this operation lane by lane.
        if let Some(expanded) = rules.iter().find_map(|rules| rules.expansions.rewrite(dag, value, on_vectors)) {
            return Ok(expanded);
        }
        if on_vectors {
            return self.lower_on_vectors(dag, node);
        }
        let keys = dag.keys(node);
        let mut libcalls = rules.iter().flat_map(|rules| rules.libcalls);
        match libcalls.find(|&&Libcall(op, types, _)| op == node.op && types == keys) {
            Some(Libcall(.., name)) => dag.call_library(name, node.operands(), node.ty),
            None => Err(Error::new(format!("{} is not supported on this target", dag.describe(node)))),
        }
    }

    fn lower_on_vectors(&mut self, dag: &mut Dag, node: &Node) -> Result<Value> {
        if let Some(value) = super::vectors::move_lanes(dag, node) {
            return Ok(value);
        }
        Ok(match self.unroll(dag, node)? {
            Lowered::Value(value) => value,
            _ => unreachable!("a legal type has no pieces"),
        })
    }

    /// Replaces each constant operand that no pattern makes by a load from read-only data.
    #[inline]
    pub(super) fn load_constant_operands(&mut self, dag: &mut Dag, user: Value) -> Result<()> {
        let is_candidate = |dag: &Dag, value| matches!(dag.op(value), op::FPIMM | op::WIDE_IMM);
        for index in 0..dag[user].operands().len() {
            if is_candidate(dag, dag.operand(user, index)) {
                dag[user].words[index] = self.selectable(dag, dag.operand(user, index))?;
            }
        }
        for index in dag[user].list_range() {
            if is_candidate(dag, dag.lists[index]) {
                dag.lists[index] = self.selectable(dag, dag.lists[index])?;
            }
        }
        Ok(())
    }

    fn selectable(&mut self, dag: &mut Dag, constant: Value) -> Result<Value> {
        if let Some(&known) = self.first_piece.get(constant.index()).filter(|&&known| known != NONE) {
            return Ok(Value(known));
        }
        let has_pattern = dag.description.selection.find(dag, &mut [constant; 32], &mut 0, |_| false).is_some();
        let made = if has_pattern { constant } else { dag.load_constant(constant) };
        if !has_pattern && !dag.is_legal(&dag[made]) {
            return Err(Error::new(format!("constants of type {} are not supported on this target", dag.ty(made))));
        }
        self.set_first_piece(constant, made.0);
        Ok(made)
    }
}

/// Converts between a float and an integer by way of a wider integer, where that is signed and legal.
fn widen_conversion(dag: &mut Dag, node: &Node) -> Option<Value> {
    let (signed, extension) = match node.op {
        op::FP_TO_SINT | op::FP_TO_UINT => (op::FP_TO_SINT, op::ANYEXT),
        op::SINT_TO_FP => (op::SINT_TO_FP, op::SEXT),
        op::UINT_TO_FP => (op::SINT_TO_FP, op::ZEXT),
        _ => return None,
    };
    let (value, from) = (node.words[0], dag.ty(node.words[0]));
    let wider = |op: Op, narrow: Ty, keys: &dyn Fn(Ty) -> [Ty; 2]| {
        dag.legality.integers().find(|&wide| wide.bits() > narrow.bits() && dag.legality.has_operation(op, keys(wide)))
    };
    Some(if signed == op::FP_TO_SINT {
        let wide = wider(signed, node.ty, &|wide| [wide, from])?;
        let converted = dag.node(signed, wide, &[value]);
        dag.resize(extension, converted, node.ty)
    } else {
        let wide = wider(signed, from, &|wide| [node.ty, wide])?;
        let extended = dag.resize(extension, value, wide);
        dag.node(signed, node.ty, &[extended])
    })
}
