//! Operations that the target lacks: a rule, a library call, a wider type, or one lane at a time.

use super::{Legalizer, NONE, comparisons, conversions, double_double, library, memory, soften, wide, widen};
use crate::dag::{Dag, Node, Value, op};
use crate::description::GENERIC;
use crate::{Error, Result};

/// What the first `Expand` rule that applies makes of a node. The target's come first.
pub(super) fn by_rule(dag: &mut Dag, value: Value) -> Option<Value> {
    [&dag.description.rules, &GENERIC].iter().find_map(|rules| Some(rules.expansions.rewrite(dag, value, false)?.0))
}

impl Legalizer {
    pub(super) fn lower_operation(&mut self, dag: &mut Dag, value: Value, node: &Node) -> Result<Value> {
        if let Some(value) = memory::split_misaligned(dag, node) {
            return Ok(value);
        }
        if dag.keys(node).iter().any(|ty| ty.is_vector()) {
            return self.lower_vector_operation(dag, value, node);
        }
        if let Some(value) = double_double::lower(dag, node) {
            return Ok(value);
        }
        if let Some(value) = widen::conversion(dag, node, widen::has_instruction).or_else(|| by_rule(dag, value)) {
            return Ok(value);
        }
        if let Some(value) = comparisons::rearrange(dag, node) {
            return Ok(value);
        }
        if dag.legality.has_operation(op::SETOEQ, dag.keys(node))
            && let Some(value) = comparisons::compose(dag, node)
        {
            return Ok(value);
        }
        if let Some(value) = library::call(dag, node)? {
            return Ok(value);
        }
        let lowered = match node.op {
            op::BITCONVERT => Some(soften::reinterpret(dag, node.words[0], node.ty)),
            op::SELECT if node.ty.is_float() => Some(soften::select_bits(dag, node)),
            _ => widen::float_operation(dag, node)
                .or_else(|| widen::conversion(dag, node, widen::has_routine))
                .or_else(|| widen::integer_operation(dag, node, widen::has_instruction))
                .or_else(|| widen::integer_operation(dag, node, widen::has_routine))
                .or_else(|| comparisons::compose(dag, node))
                .or_else(|| conversions::on_bits(dag, node))
                .or_else(|| wide::small_remainder(dag, node)),
        };
        lowered.ok_or_else(|| dag.description.refusal(dag.describe(node), node.op, dag.keys(node)))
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
        dag.types_in_use.0 |= 1 << dag.ty(made).slot();
        self.set_first_piece(constant, made.0);
        Ok(made)
    }
}
