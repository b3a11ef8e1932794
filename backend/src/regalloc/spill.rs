//! Splits pieces within a block, and serves the uses of a value that stays in memory.

use super::assign::{Assigner, Piece};
use super::liveness::{FOLLOWS_TIE, Segment, tied_partner, value_of};
use super::registers::Units;
use super::webs::{UseKind, Webs};
use super::{Context, span};
use crate::mir::Role;
use crate::target::Properties;
use smallvec::SmallVec;
use std::ops::Range;

/// From this depth on, a piece is cut at every gap that no register bridges.
const THOROUGH_DEPTH: u8 = 10;
const LAST_DEPTH: u8 = 12;

impl Assigner {
    /// Cuts a piece within a block at the longest gaps between its uses that no free register bridges.
    pub(super) fn split_at_gaps(&mut self, context: Context<'_>, webs: &Webs, index: u32, spares_save: bool) {
        let piece = &self.pieces[index as usize];
        let uses = self.uses_of(piece);
        if piece.depth >= LAST_DEPTH || uses.is_empty() {
            return self.spill(context, webs, index);
        }
        let mut off_limits = Units::from_slice(&context.registers.reserved);
        if spares_save {
            off_limits.iter_mut().zip(&self.unsaved).for_each(|(word, unsaved)| *word |= unsaved);
        }
        let choices = context.target.class(piece.class).registers;
        let mut busy = off_limits.clone();
        // The use after each such gap, and the gap's length; the most, if a call is in it.
        let mut gaps = SmallVec::<[(u32, u32); 16]>::new();
        let (mut longest, mut covered, mut end) = (0, uses[0].point, uses[0].end());
        for (position, pair) in (piece.uses.start + 1..).zip(uses.windows(2)) {
            let next = &pair[1];
            let reach = end.max(next.end());
            self.taken.collect(
                &[Segment { start: covered, end: reach }],
                &mut busy,
                context.registers.class_units(piece.class),
            );
            covered = reach;
            if next.point > pair[0].point
                && next.point >= end
                && choices.iter().all(|&register| context.registers.overlaps(&busy, register))
            {
                let has_call = context.live.calls_crossed(&[Segment { start: end, end: next.point }]) > 0.0;
                gaps.push((position, if has_call { u32::MAX } else { next.point - end }));
                longest = longest.max(if has_call { 0 } else { next.point - end });
                busy.copy_from_slice(&off_limits);
                covered = next.point;
            }
            end = reach;
        }
        let shortest = if piece.depth >= THOROUGH_DEPTH || !context.optimize { 0 } else { longest / 2 };
        let Range { start: mut first, end: last } = piece.uses;
        for (position, _) in gaps.into_iter().filter(|gap| gap.1 >= shortest).chain([(last, 0)]) {
            self.keep_together(context, webs, index, first..position);
            first = position;
        }
    }

    /// Makes a piece that just spans some uses of `parent` in one block, if there is more than one.
    pub(super) fn keep_together(&mut self, context: Context<'_>, webs: &Webs, parent: u32, range: Range<u32>) {
        let uses = &self.uses[span(&range)];
        let (Some(first), Some(last)) = (uses.first(), uses.last()) else { return };
        let segment = Segment { start: first.point, end: uses.iter().map(|it| it.end()).max().unwrap_or(0) };
        let is_one_constant = || uses.len() == 2 && first.is_def() && first.cost < 0.0;
        if first.point / 2 == last.point / 2 || is_one_constant() {
            self.spill_uses(context, webs, parent, range);
        } else if let Some(child) = self.push_child(context, webs, parent, [segment].into_iter()) {
            self.enqueue(child);
        }
    }

    pub(super) fn spill(&mut self, context: Context<'_>, webs: &Webs, index: u32) {
        self.spill_uses(context, webs, index, self.pieces[index as usize].uses.clone());
    }

    /// Gives each use that needs a register a spill form or a temporary.
    fn spill_uses(&mut self, context: Context<'_>, webs: &Webs, index: u32, range: Range<u32>) {
        let Range { mut start, end } = span(&range);
        while start < end {
            let first = self.uses[start];
            let (mut class, mut count) = (first.class, 1);
            if first.needs_register() {
                // Inputs of one instruction share a temporary.
                while let Some(next) = self.uses[..end].get(start + count)
                    && (next.point, next.kind) == (first.point, UseKind::Read)
                    && let Some(meet) = context.registers.meet(class, next.class)
                {
                    (class, count) = (meet, count + 1);
                }
                if !self.fold(context, webs, index, start..start + count) {
                    self.push_temporary(context, webs, self.pieces[index as usize].web, start..start + count, class);
                }
            }
            start += count;
        }
    }

    /// Chooses a spill form for some uses at one point, if their instruction has one.
    fn fold(&mut self, context: Context<'_>, webs: &Webs, index: u32, uses: Range<usize>) -> bool {
        let Context { target, function, live, .. } = context;
        let piece @ &Piece { web, .. } = &self.pieces[index as usize];
        let first = self.uses[uses.start];
        let step = first.point as usize / 2;
        let inst = function.code[live.steps[step].inst as usize];
        let info = target.instruction(inst.opcode);
        let forms = info.spill_forms;
        // A tail call comes after the epilogue, when the slots are gone.
        if forms.is_empty() || self.forms[step] != 0 || webs.webs[web as usize].is_remat || info.has(Properties::RETURN)
        {
            return false;
        }
        let bit = |operand: usize| 1u32 << operand.min(8);
        let mut wanted = self.uses[uses].iter().fold(0, |bits, it| bits | bit((it.link - inst.first_operand) as usize));
        if first.kind == UseKind::EarlyWrite {
            let operands = function.operands_of(inst);
            let output = (first.link - inst.first_operand) as usize;
            let is_tied = matches!(operands[output].virt(), Some((Role::TiedDef, _)));
            let Some(input) = tied_partner(operands, output, Role::TiedDef).filter(|_| is_tied) else { return false };
            let segments = self.segments_of(piece);
            let before = segments.partition_point(|segment| segment.start < first.point).checked_sub(1);
            if webs.of_value[value_of(operands[input])] != web
                || before.is_none_or(|before| segments[before].end < first.point)
                || operands.iter().any(|operand| operand.phys() == Some(FOLLOWS_TIE))
            {
                return false;
            }
            wanted |= bit(input);
        }
        let bytes = target.class(webs.webs[web as usize].class).bytes;
        let may_be_narrower = first.kind == UseKind::Read && !target.big_endian;
        let found = forms.iter().position(|form| {
            u32::from(form.operands) == wanted
                && (form.bytes == bytes || may_be_narrower && form.bytes < bytes)
                && target.instruction(form.result[0].opcode).features.passes(function.features)
        });
        found.map(|form| self.forms[step] = form as u8 + 1).is_some()
    }
}
