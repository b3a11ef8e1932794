//! Terminators other than switches and returns.

use super::blocks::Label;
use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Ty, Value, op};
use crate::ir::{self, BinaryOp, Def, InstKind, IntPredicate};

/// How many levels of `and` and `or` in a condition become branches.
const MOST_SPLITS: u32 = 6;

impl Lowering<'_> {
    pub(super) fn terminator(&mut self, kind: &InstKind) -> Result<()> {
        self.prepare_phi_inputs()?;
        match *kind {
            InstKind::Ret { value } => self.ret(value)?,
            InstKind::Br { target } => self.add_edge(target.into(), 1.0),
            InstKind::CondBr { if_true, if_false, .. } if if_true == if_false => self.add_edge(if_true.into(), 1.0),
            InstKind::CondBr { condition, if_true, if_false, .. }
                if let Some(constant) = self.body.as_u64(condition)
                    && self.may_drop_edges() =>
            {
                self.add_edge(if constant == 0 { if_false } else { if_true }.into(), 1.0);
            }
            InstKind::CondBr { condition, if_true, if_false, weights } => {
                let [taken, not_taken] = weights.map(|weight| weight as f32);
                let odds = (weights != [0, 0]).then(|| taken / (taken + not_taken));
                self.branch_on(condition, [if_true.into(), if_false.into()], odds, MOST_SPLITS)?;
            }
            InstKind::Switch { value, default, cases, default_weight } => {
                self.switch(value, &self.body[cases], default, default_weight)?;
            }
            InstKind::IndirectBr { address, .. } => self.indirect_branch(address)?,
            InstKind::Unreachable => self.block_info().is_cold = true,
            InstKind::Resume { value } => self.resume(value)?,
            _ => return unsupported("this terminator"),
        }
        Ok(())
    }

    /// Blocks are built in one pass, so none may be left with only ways in that come later, as a loop with two entries
    /// could.
    fn may_drop_edges(&mut self) -> bool {
        let cfg = self.body.cfg();
        let is_orderly = |from: u32, to: u32| cfg.rpo_index(from) < cfg.rpo_index(to) || cfg.dominates(to, from);
        *self.may_drop_edges.get_or_insert_with(|| {
            let mut blocks = cfg.reverse_postorder().iter();
            self.body.address_taken().is_empty()
                && blocks.all(|&from| cfg.successors(from).iter().all(|&to| is_orderly(from, to)))
        })
    }

    pub(super) fn branch(&mut self, condition: Value, [if_true, if_false]: [Label; 2], [taken, not_taken]: [f32; 2]) {
        if if_true == if_false {
            return self.add_edge(if_true, 1.0);
        }
        let destination = self.dag.taken_edge();
        self.dag.node(op::BRCOND, Ty::VOID, &[condition, destination]);
        self.add_edge(if_true, taken);
        self.add_edge(if_false, not_taken);
    }

    fn definition(&self, value: ir::Value) -> Option<InstKind> {
        if let Def::Inst(inst) = self.body.def(value) { Some(self.body[inst].kind) } else { None }
    }

    /// The two sides of a condition that is made in this block for this branch alone, and whether both must hold.
    fn compound(&self, condition: ir::Value) -> Option<(ir::Value, ir::Value, bool)> {
        let Def::Inst(inst) = self.body.def(condition) else { return None };
        let is_own = self.state.use_counts.get(condition.index()) == Some(&1) && self.body.block_of(inst) == self.block;
        match self.body[inst].kind {
            _ if !is_own => None,
            InstKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), lhs, rhs } => {
                Some((lhs, rhs, op == BinaryOp::And))
            }
            InstKind::Select { condition, if_true, if_false } if self.body.as_u64(if_false) == Some(0) => {
                Some((condition, if_true, true))
            }
            InstKind::Select { condition, if_true, if_false } if self.body.as_u64(if_true) == Some(1) => {
                Some((condition, if_false, false))
            }
            _ => None,
        }
    }

    /// `odds` are those that the condition holds, if the IR gives them.
    fn branch_on(&mut self, condition: ir::Value, to: [Label; 2], odds: Option<f32>, splits: u32) -> Result<()> {
        if let Some((first, second, is_and)) = self.compound(condition).filter(|_| splits > 0) {
            let middle = self.new_label();
            // Each side is taken to do half of the deciding.
            let [first_odds, second_odds] = match odds {
                Some(odds) if is_and => [(1.0 + odds) / 2.0, 2.0 * odds / (1.0 + odds)].map(Some),
                Some(odds) => [odds / 2.0, odds / (2.0 - odds)].map(Some),
                None => [None; 2],
            };
            self.branch_on(first, if is_and { [middle, to[1]] } else { [to[0], middle] }, first_odds, splits - 1)?;
            self.start_block(middle);
            return self.branch_on(second, to, second_odds, splits - 1);
        }
        self.block_info().has_weights = odds.is_some();
        let (odds, condition) = (odds.unwrap_or_else(|| self.guess_odds(condition)), self.value(condition)?);
        self.branch(condition, to, [odds, 1.0 - odds]);
        Ok(())
    }

    /// Pointers are seldom equal, and numbers are seldom zero or negative.
    fn guess_odds(&self, condition: ir::Value) -> f32 {
        let Some(InstKind::ICmp { predicate, rhs, .. }) = self.definition(condition) else { return 0.5 };
        let is_pointer = self.body.type_of(rhs).is_pointer();
        match (predicate, if is_pointer { Some(0) } else { self.body.as_i64(rhs) }) {
            (IntPredicate::Eq, Some(0 | -1)) | (IntPredicate::Slt, Some(0 | 1)) => 0.375,
            (IntPredicate::Ne | IntPredicate::Sgt, Some(0 | -1)) => 0.625,
            _ => 0.5,
        }
    }

    /// The edges of an indirect branch can't be split, so each address is that of a block which only the function's
    /// first such branch reaches. Any other compares the address with those that it may be.
    fn indirect_branch(&mut self, address: ir::Value) -> Result<()> {
        let (address, cfg) = (self.value(address)?, self.body.cfg());
        let mut successors = cfg.successors(self.block.as_u32()).to_vec();
        successors.sort_unstable();
        let taken = self.body.address_taken().iter();
        let is_successor = |block: ir::Block| successors.binary_search(&block.as_u32()).is_ok();
        let (targets, others): (Vec<_>, Vec<_>) = taken.copied().partition(|&(_, block)| is_successor(block));
        if successors.len() != targets.len() {
            return unsupported("an `indirectbr` to a block whose address is never taken");
        }
        if std::mem::replace(&mut self.has_indirect_branch, true) || self.dag.description.target.is_virtual() {
            for (position, &(id, block)) in targets.iter().enumerate().skip(1).rev() {
                let (candidate, next) = (self.block_address(self.id, id), self.new_label());
                let is_it = self.dag.compare(op::SETEQ, address, candidate);
                self.branch(is_it, [block.into(), next], [1.0, position as f32]);
                self.start_block(next);
            }
            targets.first().into_iter().for_each(|&(_, block)| self.add_edge(block.into(), 1.0));
            return Ok(());
        }
        self.dag.node(op::BRIND, Ty::VOID, &[address]);
        let landings: Vec<_> = targets.iter().chain(&others).map(|_| self.new_label()).collect();
        landings.iter().enumerate().for_each(|(at, &label)| self.add_edge(label, f32::from(at < targets.len())));
        for (at, (&(id, block), landing)) in targets.iter().chain(&others).zip(landings).enumerate() {
            self.start_block(landing);
            self.dag.function.blocks[self.dag.block as usize].address = Some(id.as_u32());
            if at < targets.len() {
                self.add_edge(block.into(), 1.0);
            } else {
                // It is there only so that the address is one of its own.
                self.dag.node(op::TRAP, Ty::VOID, &[]);
            }
        }
        Ok(())
    }
}
