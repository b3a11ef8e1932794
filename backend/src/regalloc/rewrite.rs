//! Writes the registers into the operands, and the moves between the instructions.

use super::assign::Assigner;
use super::liveness::{FOLLOWS_TIE, Liveness, Origin, Segment, tied_partner};
use super::moves::{Move, Place, Sequencer, Site};
use super::places::Places;
use super::registers::{Registers, Units};
use super::{NONE, cost, phi_inputs, size_cost};
use crate::cfg::Cfg;
use crate::mir::{Block, Edge, Function, Inst, Operand, Role, StackKind};
use crate::target::{PhysReg, Target};
use crate::{Error, Result};
use smallvec::SmallVec;

/// What the jump of an edge's own block costs, in moves.
const JUMP_COST: f32 = 2.5;

#[derive(Clone, Copy)]
pub struct Allocation<'a> {
    pub target: &'static Target,
    pub registers: &'a Registers,
    pub cfg: &'a Cfg,
    pub live: &'a Liveness,
    pub assigner: &'a Assigner,
    pub places: &'a Places,
}

impl Allocation<'_> {
    #[inline]
    fn place(self, value: usize, point: u32) -> Place {
        self.register_or_slot(value, self.places.register(value, point))
    }

    #[inline]
    fn register_or_slot(self, value: usize, register: PhysReg) -> Place {
        if register == PhysReg::NONE { Place::Slot(self.places.slot(value)) } else { Place::Register(register) }
    }

    /// Adds a move of `value` into a place of the web of `receiver`, unless it has no effect.
    #[inline]
    fn push_move(self, moves: &mut Vec<Move>, to: Place, receiver: usize, from: Place, value: usize) {
        if to != from && self.live.values[value].origin != Origin::Undefined {
            let (to_class, from_class) = (self.places.homes[receiver].class, self.places.homes[value].class);
            moves.push(Move { to, from, value: value as u32, to_class, from_class });
        }
    }

    fn collect_edge_moves(self, function: &Function, from: u32, to: u32, moves: &mut Vec<Move>) {
        let (leaving, arriving) = (self.live.block_points(from).end - 1, self.live.block_points(to).start);
        for (phi, input) in phi_inputs(function, self.live, self.cfg, from, to) {
            let home = self.places.homes[phi];
            if home.web != self.places.homes[input].web && self.live.values[phi].home.end > arriving + 1 {
                let source = if self.live.values[input].is_remat() { Place::Remat } else { self.place(input, leaving) };
                self.push_move(moves, self.place(phi, arriving), phi, source, input);
                if home.is_stored_on_edges {
                    self.push_move(moves, Place::Slot(self.places.slot(phi)), phi, source, input);
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Rewriter {
    code: Vec<Inst>,
    /// The moves for the gap before this step, and before the next.
    moves: Vec<Move>,
    next_moves: Vec<Move>,
    /// For each value, the operand that it was defined in.
    birthplaces: Vec<Place>,
    next_transfer: usize,
    /// The edges that need blocks of their own: the source, and the index of the edge.
    crowded_edges: Vec<(u32, u32)>,
    sequencer: Sequencer,
}

impl Rewriter {
    pub fn run(&mut self, allocation: Allocation<'_>, function: &mut Function) -> Result<()> {
        let Allocation { target, assigner, places, .. } = allocation;
        for &bytes in &places.slot_bytes {
            // It is too late to realign the frame, as that takes a register.
            function.frame.add(StackKind::Spill, bytes.into(), target.frame.stack_alignment.min(bytes.into()));
        }
        for piece in
            assigner.pieces.iter().rev().take_while(|piece| !std::ptr::eq(*piece, &assigner.pieces[piece.web as usize]))
        {
            for it in assigner.uses_of(piece).iter().filter(|_| piece.is_temporary()) {
                if let Operand::Register { phys, .. } = &mut function.operands[it.link as usize] {
                    *phys = piece.register;
                }
            }
        }
        self.code.clear();
        self.crowded_edges.clear();
        self.birthplaces.resize(function.registers.len(), Place::Remat);
        self.sequencer.reset(target, function);
        self.next_transfer = 0;

        // Phis are read until the last edge is done, so the blocks get their new ranges only then.
        let mut ends = Vec::with_capacity(function.blocks.len());
        for block in 0..function.blocks.len() as u32 {
            self.rewrite_block(allocation, function, block);
            ends.push(self.code.len() as u32);
        }
        for index in 0..self.crowded_edges.len() {
            let (from, edge) = self.crowded_edges[index];
            self.split_edge(allocation, function, from, edge as usize)?;
        }
        let mut start = 0;
        for (block, end) in function.blocks.iter_mut().zip(ends) {
            block.code = std::mem::replace(&mut start, end)..end;
        }
        std::mem::swap(&mut function.code, &mut self.code);
        Ok(())
    }

    #[inline]
    fn flush(&mut self, allocation: Allocation<'_>, function: &mut Function, point: u32, source: u32) {
        if !self.moves.is_empty() {
            self.sequencer
                .run(&mut Site { allocation, function, code: &mut self.code, point, source }, &mut self.moves);
        }
    }

    fn rewrite_block(&mut self, allocation: Allocation<'_>, function: &mut Function, block: u32) {
        let Allocation { live, cfg, places, .. } = allocation;
        let Segment { start, end } = live.block_points(block);
        let mut source = function.block_code(block).first().map_or(0, |inst| inst.source);
        if let &[from] = cfg.predecessors(block) {
            allocation.collect_edge_moves(function, from, block, &mut self.moves);
            self.flush(allocation, function, start, source);
        }
        let last = end / 2 - 1;
        for step in start / 2 + 1..=last {
            if !self.next_moves.is_empty() {
                std::mem::swap(&mut self.moves, &mut self.next_moves);
            }
            while let Some(transfer) = places.transfers.get(self.next_transfer).filter(|it| it.step == step) {
                self.next_transfer += 1;
                let value = transfer.value as usize;
                self.fill(allocation, allocation.register_or_slot(value, transfer.to), value, step);
            }
            let inst = function.code.get(live.steps[step as usize].inst as usize).copied();
            source = inst.map_or(source, |inst| inst.source);
            let inst = inst.and_then(|inst| self.rewrite_inst(allocation, function, inst, step));
            self.flush(allocation, function, 2 * step, source);
            if step == last {
                self.leave_block(allocation, function, block, source);
            }
            self.code.extend(inst);
        }
    }

    /// Moves a value to a place in the gap before `step`.
    #[inline]
    fn fill(&mut self, allocation: Allocation<'_>, to: Place, value: usize, step: u32) {
        let info = &allocation.live.values[value];
        let from = match info.origin {
            Origin::Remat | Origin::Undefined => Place::Remat,
            Origin::Instruction if info.step + 1 == step => self.birthplaces[value],
            _ => allocation.place(value, 2 * step - 1),
        };
        allocation.push_move(&mut self.moves, to, value, from, value);
    }

    /// Returns the instruction to emit, if any.
    #[inline]
    fn rewrite_inst(
        &mut self,
        allocation: Allocation<'_>,
        function: &mut Function,
        inst: Inst,
        step: u32,
    ) -> Option<Inst> {
        let Allocation { target, live, assigner, places, .. } = allocation;
        let form = assigner.forms[step as usize].checked_sub(1);
        let form = form.map(|index| &target.instruction(inst.opcode).spill_forms[usize::from(index)]);
        let folded = form.map_or(0, |form| u32::from(form.operands));
        let operands = &mut function.operands[inst.operand_range()];
        let (mut is_wanted, mut slot) = (true, NONE);
        for index in 0..operands.len() {
            let Operand::Register { role, phys: given, virt, .. } = operands[index] else { continue };
            let value = virt.index();
            let mut register = given;
            if folded >> index.min(8) & 1 != 0 {
                slot = places.slot(value);
            }
            match role {
                Role::Physical => continue,
                Role::Use if given == PhysReg::NONE => register = places.register(value, 2 * step),
                Role::Use if given == FOLLOWS_TIE => {
                    let is_leader = |operand: &Operand| operand.virt() == Some((Role::TiedUse, virt));
                    let leader = operands.iter().position(is_leader)?;
                    register = operands[tied_partner(operands, leader, Role::TiedUse)?].phys()?;
                }
                Role::Use | Role::TiedUse => {
                    if role == Role::TiedUse {
                        register = operands[tied_partner(operands, index, role)?].phys()?;
                    }
                    self.fill(allocation, allocation.register_or_slot(value, register), value, step);
                }
                Role::Def | Role::EarlyDef | Role::TiedDef => {
                    let info = &live.values[value];
                    if given == PhysReg::NONE {
                        register = places.register(value, 2 * step + 1);
                    }
                    let mut from = allocation.register_or_slot(value, register);
                    if info.is_remat() && (register == PhysReg::NONE || info.segments.is_empty()) {
                        (is_wanted, from) = (false, Place::Remat);
                    }
                    self.birthplaces[value] = from;
                    if (given != PhysReg::NONE || places.homes[value].register == PhysReg::NONE)
                        && live.segments_of(value).last().is_some_and(|last| last.end > 2 * step + 2)
                    {
                        let to = allocation.place(value, 2 * step + 2);
                        if !info.is_remat() || matches!(to, Place::Register(_)) {
                            allocation.push_move(&mut self.next_moves, to, value, from, value);
                        }
                    }
                }
            }
            if let Operand::Register { phys, .. } = &mut operands[index] {
                *phys = register;
            }
        }
        let Some(form) = form else { return is_wanted.then_some(inst) };
        let hole =
            |(index, &operand): (usize, _)| if folded >> index.min(8) & 1 != 0 { Operand::Slot(slot) } else { operand };
        let holes: SmallVec<[Operand; 8]> = operands.iter().enumerate().map(hole).collect();
        let mut result = None;
        function.instantiate(target, form.result, &holes, inst.source, |inst| result = Some(inst));
        result
    }

    /// Makes the moves for the phis of successors that have other predecessors, just before the terminator.
    fn leave_block(&mut self, allocation: Allocation<'_>, function: &mut Function, block: u32, source: u32) {
        let Allocation { live, cfg, registers, assigner, .. } = allocation;
        let end = live.block_points(block).end;
        let edges = function.blocks[block as usize].edges.clone();
        let just_ends = edges.len() == 1 && live.steps[end as usize / 2 - 1].inst == NONE;
        for index in edges {
            let Edge { to, probability } = function.edges[index as usize];
            if live.phi_counts[to as usize] == 0 || cfg.predecessors(to).len() == 1 {
                continue;
            }
            let hoisted = self.moves.len();
            allocation.collect_edge_moves(function, block, to, &mut self.moves);
            if just_ends {
                return self.flush(allocation, function, live.block_points(to).start, source);
            }
            let (earlier, own) = self.moves.split_at(hoisted);
            if own.is_empty() {
                continue;
            }
            // The other successors don't notice moves into registers that are free at the terminator.
            let mut busy: Units =
                (0..registers.planes).map(|plane| assigner.taken.within(plane, end - 2, end)).collect();
            for it in earlier {
                if let Place::Register(register) = it.to {
                    registers.add(&mut busy, register);
                }
            }
            let is_safe =
                |it: &Move| matches!(it.to, Place::Register(register) if !registers.overlaps(&busy, register));
            let count = own.len() as f32;
            let apart = (count + JUMP_COST) * (cost(function, block) * probability + size_cost(function));
            // Edges that bring the same constants end up sharing one block.
            let is_shared =
                cfg.predecessors(to).len() >= 3 && probability < 0.65 && own.iter().all(|it| it.from == Place::Remat);
            if is_shared || count * cost(function, block) > apart || !own.iter().all(is_safe) {
                self.moves.truncate(hoisted);
                self.crowded_edges.push((block, index));
            }
        }
        self.flush(allocation, function, end - 2, source);
    }

    fn split_edge(
        &mut self,
        allocation: Allocation<'_>,
        function: &mut Function,
        from: u32,
        edge: usize,
    ) -> Result<()> {
        let Edge { to, probability } = function.edges[edge];
        let source = function.block_code(to).first().map_or(0, |phi| phi.source);
        if function.blocks[to as usize].address.is_some() {
            return Err(Error::at(source, "internal error: an edge of an indirect branch needs moves"));
        }
        let start = self.code.len() as u32;
        allocation.collect_edge_moves(function, from, to, &mut self.moves);
        self.flush(allocation, function, allocation.live.block_points(to).start, source);
        let (first_edge, frequency) =
            (function.edges.len() as u32, function.blocks[from as usize].frequency * probability);
        function.edges[edge].to = function.blocks.len() as u32;
        function.edges.push(Edge { to, probability: 1.0 });
        let (code, edges) = (start..self.code.len() as u32, first_edge..first_edge + 1);
        function.blocks.push(Block { code, edges, frequency, ..Block::default() });
        Ok(())
    }
}
