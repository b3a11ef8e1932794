//! Where instructions go: sinking, constants before loops, and the final order of the code.

use super::{Hoisted, NONE, Selector};
use crate::Result;
use crate::dag::{Dag, Value, op};
use crate::mir::{Operand, VirtReg};
use crate::target::Properties;

/// Work moves only to a block that runs at most this part as often.
const COLDER: f32 = 0.9;
/// With so many, even a small constant is worth keeping in one through a loop.
const PLENTY_OF_REGISTERS: usize = 24;

impl Selector {
    pub(super) fn register_of(&mut self, dag: &mut Dag, value: Value) -> VirtReg {
        let state = &mut self.states[value.index()];
        if state.register == VirtReg::NONE {
            state.register = dag.function.new_register(dag.legality.class(dag.ty(value)));
        }
        state.register
    }

    /// The register with `value`, for an instruction in the current block.
    #[inline]
    pub(super) fn demand(&mut self, dag: &mut Dag, value: Value) -> Result<VirtReg> {
        if dag.is_floating(value) {
            return self.hoist(dag, value).map_or_else(|| self.make_shared(dag, value), Ok);
        }
        let state = &mut self.states[value.index()];
        let home = dag[value].block;
        if state.block == NONE || dag.block == home || !dag.optimize {
            state.block = dag.block;
        } else if state.block != home {
            state.block = common_dominator(dag, state.block, dag.block).unwrap_or(home);
        }
        Ok(self.register_of(dag, value))
    }

    /// Makes a floating node just before its user.
    pub(super) fn make_here(&mut self, dag: &mut Dag, value: Value) -> Result<VirtReg> {
        let register = dag.function.new_register(dag.legality.class(dag.ty(value)));
        self.make_floating(dag, value, register)?;
        Ok(register)
    }

    pub(super) fn make_floating(&mut self, dag: &mut Dag, value: Value, register: VirtReg) -> Result<()> {
        let first = self.group.len();
        self.select_here(dag, value, register)?;
        if let [only] = self.group[first..] {
            let operands = dag.function.operands_of(only);
            // On a virtual machine the frame's address is a value like any other.
            let is_value = |it: &Operand| {
                it.virt().is_some() || matches!(it, Operand::Slot(_)) && dag.description.target.is_virtual()
            };
            let stands_alone = !operands[1..].iter().any(is_value);
            if stands_alone && !dag.description.target.instruction(only.opcode).has(Properties::WRITES_FLAGS) {
                // Its own copy, since the allocator fills in the registers of the one that is placed.
                let operands: smallvec::SmallVec<[Operand; 8]> = operands.into();
                let copy = dag.function.new_inst(only.opcode, &operands, only.source);
                dag.function.registers[register.index()].remat = Some(copy);
            }
        }
        Ok(())
    }

    /// A constant that takes one instruction is left to the allocator, which makes it on the edge.
    pub(super) fn phi_input(&mut self, dag: &mut Dag, value: Value) -> Result<VirtReg> {
        if !dag.is_floating(value) {
            return self.demand(dag, value);
        }
        let register = self.make_here(dag, value)?;
        self.group.clear();
        if dag.function.registers[register.index()].remat.is_none() {
            self.add_hoisted(dag.block, value, register);
        }
        Ok(register)
    }

    /// Moves a floating node out of the loops around its user, if that is worth a register.
    fn hoist(&mut self, dag: &mut Dag, value: Value) -> Option<VirtReg> {
        let target = dag.description.target;
        let has_few_registers = target.class(target.pointer_class).registers.len() < PLENTY_OF_REGISTERS;
        let is_cheap = dag.op(value) == op::UNDEF
            || target.is_virtual()
            || has_few_registers
                && dag.constant_value(value).is_some_and(|c| i32::try_from(c).is_ok() || u32::try_from(c).is_ok());
        if !dag.optimize
            || is_cheap
            || value.index() >= self.states.len()
            || self.root.is_none_or(|root| dag[root].has_list)
        {
            return None;
        }
        let before = dag.cfg.idom(dag.loops.header(dag.block)?)?;
        if 2.0 * frequency(dag, before) > frequency(dag, dag.block) {
            return None;
        }
        if self.states[value.index()].block != before {
            let register = dag.function.new_register(dag.legality.class(dag.ty(value)));
            (self.states[value.index()].block, self.states[value.index()].register) = (before, register);
            self.add_hoisted(before, value, register);
        }
        Some(self.states[value.index()].register)
    }

    fn add_hoisted(&mut self, block: u32, value: Value, register: VirtReg) {
        let next = std::mem::replace(&mut self.first_hoisted[block as usize], self.hoisted.len() as u32);
        self.hoisted.push(Hoisted { value, register, next });
    }

    pub(super) fn select_hoisted(&mut self, dag: &mut Dag, block: u32) -> Result<()> {
        let mut next = self.first_hoisted[block as usize];
        (self.root, dag.block) = (None, block);
        while let Some(&hoisted) = self.hoisted.get(next as usize) {
            self.make_floating(dag, hoisted.value, hoisted.register)?;
            self.place_group(block);
            next = hoisted.next;
        }
        Ok(())
    }

    /// The coldest of the blocks between a node and its uses.
    pub(super) fn sunk_block(&self, dag: &Dag, value: Value) -> u32 {
        let (home, mut block) = (dag[value].block, self.states[value.index()].block);
        if !dag.optimize || block == home || dag.has_effect(value) || dag.info(dag.op(value)).reads {
            return home;
        }
        let (mut best, mut least) = (home, frequency(dag, home) * COLDER);
        for _ in 0..8 {
            let is_outside_other_loops = dag.loops.innermost(block).is_none_or(|index| dag.loops.contains(index, home));
            if frequency(dag, block) < least
                && is_outside_other_loops
                && dag.function.blocks[block as usize].address.is_none()
            {
                (best, least) = (block, frequency(dag, block) * COLDER);
            }
            match dag.cfg.idom(block) {
                Some(parent) if parent != home => block = parent,
                _ => break,
            }
        }
        best
    }

    pub(super) fn place_group(&mut self, block: u32) {
        self.placed.extend(self.group.drain(..).rev().map(|inst| (block, inst)));
    }

    /// Sorts the instructions into their blocks, and renames the registers that are aliases.
    pub(super) fn assemble(&mut self, dag: &mut Dag) {
        let function = &mut dag.function;
        let all =
            || self.phis.iter().chain(self.placed.iter().rev().filter(|&&(_, inst)| !self.shared.is_dropped(inst)));
        self.counts.clear();
        self.counts.resize(function.blocks.len(), 0);
        all().for_each(|&(block, _)| self.counts[block as usize] += 1);
        let mut start = 0;
        for (block, count) in function.blocks.iter_mut().zip(&self.counts) {
            block.code = start..start;
            start += count;
        }
        function.code.extend(all().map(|&(_, inst)| inst));
        for &(block, inst) in all() {
            let end = &mut function.blocks[block as usize].code.end;
            function.code[*end as usize] = inst;
            *end += 1;
        }
        if self.aliases.is_empty() {
            return;
        }
        let names = &mut self.counts;
        names.clear();
        names.extend(0..function.registers.len() as u32);
        // Sources were selected after their users, so this order resolves chains.
        for &(alias, same) in self.aliases.iter().rev() {
            names[alias.index()] = names[same.index()];
        }
        for operand in &mut function.operands {
            if let Operand::Register { virt, .. } = operand
                && let Some(&name) = names.get(virt.index())
            {
                *virt = VirtReg(name);
            }
        }
    }
}

/// A phi that the current block's branch has found equal to `constant`, on its edge to `to`. It keeps its register.
pub(super) fn equal_phi(dag: &Dag, constant: Value, to: u32) -> Option<Value> {
    let &branch =
        dag.order[dag.order_range(dag.block)].last().filter(|_| dag.optimize && dag.op(constant) == op::IMM)?;
    let test = (dag.op(branch) == op::BRCOND).then(|| dag.operand(branch, 0))?;
    let wanted = if dag.function.successors(dag.block)[0].to == to { op::SETEQ } else { op::SETNE };
    let &[phi, other] = dag[test].operands() else { return None };
    (dag.op(test) == wanted && other == constant && dag.op(phi) == op::PHI && dag.loops.innermost(to).is_some())
        .then_some(phi)
}

fn frequency(dag: &Dag, block: u32) -> f32 {
    dag.function.blocks[block as usize].frequency
}

/// Gives up after a few steps, so that deep dominator trees cost no more than shallow ones.
fn common_dominator(dag: &Dag, a: u32, b: u32) -> Option<u32> {
    let (earlier, later) = (a.min(b), a.max(b));
    std::iter::successors(Some(earlier), |&block| dag.cfg.idom(block)).take(16).find(|&up| dag.cfg.dominates(up, later))
}
