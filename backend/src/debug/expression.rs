//! Where variables are, as DWARF expressions.

use gimli::write::{AttributeValue, Expression};
use gimli::{DwOp, constants as dw};
use smallvec::SmallVec;

use super::entries::Entry;
use super::unit::UnitWriter;
use super::{Anchor, Home, Piece};
use crate::error::Result;
use crate::ir::debug_flags::FRAGMENT;
use crate::ir::{MetadataId, Operand};
use crate::mir::StackAddress;

/// A `DIExpression` whose operations all mean the same in DWARF.
#[derive(Default)]
struct Steps {
    /// Each with its operand, if it has one.
    operations: SmallVec<[(DwOp, u64); 2]>,
    /// An offset and a size, in bits.
    fragment: Option<(u64, u64)>,
}

impl Steps {
    fn of(mut numbers: impl Iterator<Item = u64>) -> Option<Self> {
        let mut steps = Self::default();
        while let Some(number) = numbers.next() {
            if number == FRAGMENT {
                steps.fragment = Some((numbers.next()?, numbers.next()?));
                continue;
            }
            let op = DwOp(number.try_into().ok()?);
            let operand = match op {
                dw::DW_OP_plus_uconst | dw::DW_OP_constu | dw::DW_OP_consts | dw::DW_OP_deref_size => numbers.next()?,
                dw::DW_OP_deref | dw::DW_OP_stack_value => 0,
                dw::DW_OP_pick | dw::DW_OP_bra | dw::DW_OP_skip => return None,
                // Arithmetic, comparisons, literals, and shuffles of the stack.
                _ if (dw::DW_OP_dup..=dw::DW_OP_lit31).contains(&op) => 0,
                _ => return None,
            };
            steps.operations.push((op, operand));
        }
        Some(steps)
    }

    fn append_to(&self, expression: &mut Expression) {
        for &(op, operand) in &self.operations {
            match op {
                dw::DW_OP_plus_uconst => expression.op_plus_uconst(operand),
                dw::DW_OP_constu => expression.op_constu(operand),
                dw::DW_OP_consts => expression.op_consts(operand as i64),
                dw::DW_OP_deref_size => expression.op_deref_size(operand as u8),
                _ => expression.op(op),
            }
        }
    }
}

fn end_piece(expression: &mut Expression, bits: u64) {
    if bits.is_multiple_of(8) { expression.op_piece(bits / 8) } else { expression.op_bit_piece(bits, 0) }
}

impl UnitWriter<'_, '_> {
    fn steps(&self, id: Option<MetadataId>) -> Result<Option<Steps>> {
        let Some(id) = id else { return Ok(Some(Steps::default())) };
        Ok(Steps::of(self.module.node(id)?.items().filter_map(Operand::int).map(|number| number as u64)))
    }

    /// Says where a variable is. What can't be said is left out, and so shows as optimised away.
    pub fn locate(&mut self, entry: Entry, pieces: &[Piece]) -> Result<()> {
        let mut known = SmallVec::<[(Home, Steps); 1]>::new();
        for piece in pieces {
            let Some(mut steps) = self.steps(piece.expression)? else { continue };
            if piece.fragment != piece.expression {
                let Some(other) = self.steps(piece.fragment)? else { continue };
                steps.fragment = other.fragment;
            }
            if piece.is_indirect {
                steps.operations.insert(0, (dw::DW_OP_deref, 0));
            }
            let is_known = match piece.home {
                Home::Nowhere => !steps.operations.is_empty(),
                Home::Symbol(id) => self.module[id].thread_local.is_none() || self.shared.locates_thread_locals,
                _ => true,
            };
            known.extend(is_known.then_some((piece.home, steps)));
        }
        // A piece that is the whole variable comes first, and is the only one. So is a constant's value.
        known.sort_by_key(|(home, steps)| (steps.fragment, matches!(home, Home::Nowhere)));
        if let Some((Home::Nowhere, Steps { operations, fragment: None })) = known.first()
            && let [(dw::DW_OP_constu, value), (dw::DW_OP_stack_value, _)] = operations[..]
        {
            self.set(entry, dw::DW_AT_const_value, AttributeValue::Udata(value));
            return Ok(());
        }
        let (mut expression, mut end) = (Expression::new(), 0);
        for (home, steps) in &known {
            let (start, size) = steps.fragment.unwrap_or((0, u64::MAX));
            if start < end {
                continue;
            } else if start > end {
                end_piece(&mut expression, start - end);
            }
            self.push_home(&mut expression, *home);
            steps.append_to(&mut expression);
            steps.fragment.inspect(|_| end_piece(&mut expression, size));
            end = start.saturating_add(size);
        }
        if !known.is_empty() {
            self.set(entry, dw::DW_AT_location, AttributeValue::Exprloc(expression));
        }
        Ok(())
    }

    pub fn push_home(&mut self, expression: &mut Expression, home: Home) {
        match home {
            Home::Stack(StackAddress::Frame(offset)) => expression.op_fbreg(offset),
            Home::Stack(StackAddress::Register(number, offset)) => expression.op_breg(gimli::Register(number), offset),
            Home::Symbol(id) if self.module[id].thread_local.is_some() => {
                expression.op_addr(self.shared.address(Anchor::ThreadOffset(id)));
                expression.op(dw::DW_OP_form_tls_address);
            }
            Home::Symbol(id) => expression.op_addr(self.shared.address(Anchor::Symbol(id))),
            Home::Nowhere => {}
        }
    }
}
