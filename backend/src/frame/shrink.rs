//! Shrink-wrapping: moves the prologue past early exits.
//!
//! The prologue goes to a block outside of any cycle that dominates all that needs the frame. All that this block
//! reaches has the frame. Those of them that are also reached without it, such as a shared return, are copied if they
//! are small.
//!
//! The entry block often moves arguments to callee-saved registers. Those copies wait for the prologue too, and until
//! then the arguments are read where they arrived.

use super::plan::Plan;
use crate::cfg::Cfg;
use crate::mir::{Block, Edge, FlagLiveness, FlagsRead, Function, Inst, Operand, Role};
use crate::target::{Features, Opcode, OperandInfo, PhysReg, Properties, Target};
use smallvec::SmallVec;

const MOST_TRIALS: u32 = 4;
/// Blocks and their instructions, counted together.
const MOST_COPIED: usize = 10;
/// A prologue that runs more often than this may as well stay in the entry block.
const MOST_FREQUENCY: f32 = 0.9;

#[derive(Default)]
pub struct Shrinker {
    /// The copies that must follow the prologue.
    pub delayed: Vec<Inst>,
    /// For each of them, its destination and its source.
    renames: Vec<(PhysReg, PhysReg)>,
    /// For each register unit, whether naming it needs the frame.
    is_guarded: Vec<bool>,
    cfg: Cfg,
    flags: FlagLiveness,
    is_reached: Vec<bool>,
    reached: Vec<u32>,
    /// The reached blocks that are also reached without the frame.
    shared: Vec<u32>,
}

impl Shrinker {
    /// Returns the block that starts with the prologue, and sets [`Block::has_frame`].
    pub fn place_prologue(&mut self, target: &Target, function: &mut Function, plan: &Plan, optimize: bool) -> u32 {
        let may_shrink = optimize && function.blocks.len() > 1 && !function.frame.calls_returns_twice;
        let Some(start) = may_shrink.then(|| self.choose(target, function, plan)).flatten() else {
            self.delayed.clear();
            function.blocks[1..].iter_mut().for_each(|block| block.has_frame = true);
            return 0;
        };
        let count = function.blocks.len();
        self.copy_shared_blocks(function);
        self.reached[1..].iter().for_each(|&block| function.blocks[block as usize].has_frame = true);
        if !self.delayed.is_empty() {
            let is_bare = |block: &usize| *block >= count || !self.is_reached[*block];
            (0..function.blocks.len()).filter(is_bare).for_each(|block| self.read_arguments_in_place(function, block));
        }
        start
    }

    fn choose(&mut self, target: &Target, function: &Function, plan: &Plan) -> Option<u32> {
        self.is_guarded.clear();
        self.is_guarded.resize(target.unit_count.into(), false);
        for register in plan.saved().chain([target.frame.stack_pointer]) {
            target.register(register).units.iter().for_each(|&unit| self.is_guarded[usize::from(unit)] = true);
        }
        self.delayed.clear();
        self.renames.clear();
        for &inst in function.block_code(0) {
            if let (Opcode::COPY, &[Operand::Register { role: Role::Def, phys: to, .. }, from]) =
                (inst.opcode, function.operands_of(inst))
                && let Operand::Register { role: Role::Use, phys: from, .. } = from
                && self.guards(target, to)
                && !self.guards(target, from)
                && !self.renames.iter().any(|&(earlier, _)| target.overlap(earlier, to))
            {
                self.delayed.push(inst);
                self.renames.push((to, from));
            } else if self.needs_frame(target, function, inst) {
                return None;
            }
        }

        function.compute_cfg(&mut self.cfg);
        let mut start = None;
        for block in 1..function.blocks.len() as u32 {
            if !start.is_some_and(|start| self.cfg.dominates(start, block))
                && function.block_code(block).iter().any(|&inst| self.needs_frame(target, function, inst))
            {
                start = Some(self.cfg.common_dominator(start.unwrap_or(block), block));
                start.filter(|&start| start != 0)?;
            }
        }
        let mut start = start?;
        self.flags.compute(target, function);
        for _ in 0..MOST_TRIALS {
            if self.fits(target, function, start) {
                return Some(start).filter(|&start| function.blocks[start as usize].frequency <= MOST_FREQUENCY);
            }
            let above = self.shared.iter().fold(start, |above, &block| self.cfg.common_dominator(above, block));
            start = if above == start { self.cfg.idom(start) } else { Some(above) }.filter(|&start| start != 0)?;
        }
        None
    }

    fn guards(&self, target: &Target, register: PhysReg) -> bool {
        target.register(register).units.iter().any(|&unit| self.is_guarded[usize::from(unit)])
    }

    fn needs_frame(&self, target: &Target, function: &Function, inst: Inst) -> bool {
        let info = target.instruction(inst.opcode);
        let mut needs = info.has(Properties::CALL) && !info.has(Properties::RETURN);
        function.for_each_written(target, inst, |written| {
            needs |=
                self.guards(target, written) || self.renames.iter().any(|&(_, from)| target.overlap(from, written));
        });
        needs
            || function.operands_of(inst).iter().enumerate().any(|(index, &operand)| {
                let Operand::Register { role, class, phys, .. } = operand else { return false };
                let is_free_choice = match info.operands.get(index) {
                    Some(&OperandInfo::Register { fixed, .. }) => fixed == PhysReg::NONE,
                    _ => inst.opcode == Opcode::COPY,
                };
                let stands_in = |&(to, from): &_| to == phys && target.class(class).registers.contains(&from);
                self.guards(target, phys)
                    && !(role == Role::Use && is_free_choice && self.renames.iter().any(stands_in))
            })
    }

    /// Finds the blocks that `start` reaches, and says whether the prologue can go there.
    fn fits(&mut self, target: &Target, function: &Function, start: u32) -> bool {
        self.is_reached.clear();
        self.is_reached.resize(function.blocks.len(), false);
        self.reached.clear();
        self.reached.push(start);
        self.is_reached[start as usize] = true;
        let (mut visited, mut is_in_cycle) = (0, false);
        while let Some(&block) = self.reached.get(visited) {
            visited += 1;
            for &to in self.cfg.successors(block) {
                is_in_cycle |= to == start;
                if !std::mem::replace(&mut self.is_reached[to as usize], true) {
                    self.reached.push(to);
                }
            }
        }
        self.shared.clear();
        self.shared.extend(self.reached.iter().filter(|&&block| !self.cfg.dominates(start, block)));
        let size = |&block: &u32| {
            let code = function.block_code(block);
            let is_unique = |inst: &Inst| {
                let info = target.instruction(inst.opcode);
                inst.opcode == Opcode::LABEL || info.has(Properties::BRANCH) && info.has(Properties::BARRIER)
            };
            let is_fixed = function.blocks[block as usize].address.is_some() || code.iter().any(is_unique);
            1 + if is_fixed { MOST_COPIED } else { code.len() }
        };
        let most = if function.features.has(Features::OPTIMIZE_FOR_SIZE) { 2 } else { MOST_COPIED };
        !is_in_cycle
            && self.flags.on_entry[start as usize] == FlagsRead::Nothing
            && self.shared.iter().map(size).sum::<usize>() <= most
    }

    fn copy_shared_blocks(&mut self, function: &mut Function) {
        self.shared.sort_unstable_by_key(|&block| self.cfg.rpo_index(block));
        let count = function.blocks.len();
        for &block in &self.shared {
            let Block { code, edges, .. } = function.blocks[block as usize].clone();
            let first_edge = function.edges.len() as u32;
            function.edges.extend_from_within(edges.start as usize..edges.end as usize);
            function.blocks.push(Block { code, edges: first_edge..function.edges.len() as u32, ..Block::default() });
        }
        for block in (0..function.blocks.len()).filter(|&block| block >= count || !self.is_reached[block]) {
            for index in function.blocks[block].edges.clone() {
                let Edge { to, probability } = function.edges[index as usize];
                if let Some(position) = self.shared.iter().position(|&shared| shared == to) {
                    let flow = function.blocks[block].frequency * probability;
                    function.edges[index as usize].to = (count + position) as u32;
                    function.blocks[count + position].frequency += flow;
                    let original = &mut function.blocks[to as usize].frequency;
                    *original = (*original - flow).max(0.0);
                }
            }
        }
    }

    /// Gives a block that runs without the frame code of its own, as a copied block shares its original's.
    fn read_arguments_in_place(&self, function: &mut Function, block: usize) {
        let start = function.code.len() as u32;
        for index in function.blocks[block].code.clone() {
            let inst = function.code[index as usize];
            if !self.delayed.contains(&inst) {
                let mut operands = SmallVec::<[Operand; 8]>::from_slice(function.operands_of(inst));
                for operand in &mut operands {
                    if let Operand::Register { phys, .. } = operand {
                        *phys = self.renames.iter().find(|(to, _)| to == phys).map_or(*phys, |&(_, from)| from);
                    }
                }
                let inst = function.new_inst(inst.opcode, &operands, inst.source);
                function.code.push(inst);
            }
        }
        function.blocks[block].code = start..function.code.len() as u32;
    }
}
