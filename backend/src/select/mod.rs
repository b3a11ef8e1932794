//! Selects instructions by the target's patterns, and decides the block of each.
//!
//! Nodes are visited last to first, and only if an instruction needs their value, so a node that all its users have
//! folded costs nothing. By then all its uses are known, and a pure node sinks to them if that is colder. Within a
//! block the order stays that of the source.

mod assembly;
mod emit;
mod links;
mod place;
mod rotated_field;
mod share;

pub use emit::{Emit, FlagsInput};
pub use rotated_field::RotatedField;

use crate::Result;
use crate::dag::{Dag, Flags, Value, op};
use crate::matcher::{Outcome, Slots};
use crate::mir::{Inst, Operand, Role, VirtReg};
use crate::target::{Opcode, PhysReg};
use std::ops::Range;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct NodeState {
    /// `VirtReg::NONE` until something needs the value.
    register: VirtReg,
    /// The block that dominates all uses so far. For a floating node, where it was last hoisted to.
    block: u32,
    /// How many effects come before it.
    epoch: u32,
}

/// An instruction that is made for a floating node before a loop. Those of a block form a list.
#[derive(Clone, Copy)]
struct Hoisted {
    value: Value,
    register: VirtReg,
    next: u32,
}

#[derive(Default)]
pub struct Selector {
    states: Vec<NodeState>,
    /// The node that is being selected.
    root: Option<Value>,
    /// The part of the order that is still to come in this block.
    unvisited: Range<usize>,
    has_folded_load: bool,
    restoring: Option<links::Restoring>,
    shared: share::Shared,
    stack: Vec<Operand>,
    /// The instructions for the root, first to last.
    group: Vec<Inst>,
    /// All instructions with their blocks, last to first.
    placed: Vec<(u32, Inst)>,
    /// The outputs of the call or entry that comes next.
    results: Vec<Operand>,
    /// Phis and entries, which come first in their blocks.
    phis: Vec<(u32, Inst)>,
    hoisted: Vec<Hoisted>,
    first_hoisted: Vec<u32>,
    /// A register that turned out to be another one.
    aliases: Vec<(VirtReg, VirtReg)>,
    counts: Vec<u32>,
}

impl Selector {
    /// Fills in the code of `dag.function`.
    pub fn run(&mut self, dag: &mut Dag) -> Result<()> {
        dag.count_uses();
        self.prepare(dag);
        self.select_phis(dag)?;
        for block in (0..dag.block_count()).rev() {
            self.unvisited = dag.order_range(block);
            // What is hoisted goes between the block's branch and all else.
            if let Some(&last) = dag.order[self.unvisited.clone()].last().filter(|&&last| {
                matches!(dag.op(last), op::BRCOND | op::BRIND | op::ASM_GOTO)
                    || dag.function.blocks[block as usize].action.is_some()
            }) {
                self.unvisited.end -= 1;
                self.visit(dag, last)?;
            }
            self.select_hoisted(dag, block)?;
            while let Some(position) = self.unvisited.next_back() {
                self.visit(dag, dag.order[position])?;
            }
        }
        self.assemble(dag);
        dag.function.volatile_sources.sort_unstable();
        dag.function.origins.sort_by_key(|origin| origin.source);
        Ok(())
    }

    fn prepare(&mut self, dag: &Dag) {
        self.states.clear();
        self.states.resize(dag.nodes.len(), NodeState { register: VirtReg::NONE, block: NONE, epoch: 0 });
        let mut epoch = 0;
        for &value in &dag.order {
            self.states[value.index()].epoch = epoch;
            epoch += u32::from(dag.has_effect(value));
        }
        self.first_hoisted.clear();
        self.first_hoisted.resize(dag.block_count() as usize, NONE);
        self.restoring = None;
        self.stack.clear();
        self.group.clear();
        self.placed.clear();
        self.results.clear();
        self.phis.clear();
        self.hoisted.clear();
        self.aliases.clear();
        self.shared.reset(dag.nodes.len());
    }

    /// Phis come first, because their inputs may be later in the order than they are.
    fn select_phis(&mut self, dag: &mut Dag) -> Result<()> {
        for position in 0..dag.order.len() {
            let phi = dag.order[position];
            if dag.op(phi) != op::PHI || dag.is_dead(phi) {
                continue;
            }
            let (block, class) = (dag[phi].block, dag.legality.class(dag.ty(phi)));
            (self.root, dag.source) = (Some(phi), dag[phi].source);
            let output = self.register_of(dag, phi);
            self.stack.push(Operand::virtual_register(Role::Def, class, output));
            for (index, at) in dag[phi].list_range().enumerate() {
                dag.block = dag.cfg.predecessors(block)[index];
                let input = dag.resolve(dag.lists[at]);
                let input = self.phi_input(dag, place::equal_phi(dag, input, block).unwrap_or(input))?;
                self.stack.push(Operand::virtual_register(Role::Use, class, input));
            }
            self.phis.push((block, dag.function.new_inst(Opcode::PHI, &self.stack, dag.source)));
            self.stack.clear();
        }
        Ok(())
    }

    fn visit(&mut self, dag: &mut Dag, value: Value) -> Result<()> {
        let (node, register) = (dag[value], self.states[value.index()].register);
        if register == VirtReg::NONE && !dag.has_effect(value) || node.op == op::PHI {
            if let Some(inquiry) = dag.trace.as_ref().and_then(|trace| trace.inquiry.as_ref()) {
                inquiry.note_covered(dag, value);
            }
            return Ok(());
        }
        (self.root, self.has_folded_load, dag.block, dag.source) = (Some(value), false, node.block, node.source);
        let (class, stack_pointer) = (dag.legality.class(node.ty), dag.description.target.frame.stack_pointer);
        let stack_pointer = Operand::physical(dag.description.target.pointer_class, stack_pointer);
        match node.op {
            op::RESULT => {
                self.results.push(Operand::Register {
                    role: Role::Def,
                    class,
                    phys: PhysReg(node.inner),
                    virt: register,
                });
            }
            op::ENTRY => {
                self.phis.push((node.block, dag.function.new_inst(Opcode::ENTRY, &self.results, dag.source)));
                self.results.clear();
            }
            op::FREEZE | op::ASSERT_ZEXT | op::ASSERT_SEXT if !dag.legality.has(node.op, node.ty) => {
                dag.block = self.sunk_block(dag, value);
                let same = self.demand(dag, node.words[0])?;
                self.aliases.push((register, same));
            }
            op::INLINE_ASM => self.inline_assembly(dag, value)?,
            op::ASM_GOTO => self.push_inst(dag, Opcode::ASM_GOTO, &[]),
            op::CARRY | op::BORROW
                if self.restoring.take_if(|it| it.carry == value).is_some_and(|it| self.drop_restoring(dag, it)) =>
            {
                self.select_flags(dag, node.words[0])?
            }
            op::READ_STACK_POINTER if register == VirtReg::NONE => {}
            op::READ_STACK_POINTER => {
                self.push_inst(
                    dag,
                    Opcode::COPY,
                    &[Operand::virtual_register(Role::Def, class, register), stack_pointer],
                );
            }
            op::WRITE_STACK_POINTER => {
                let source = self.input(dag, node.words[0])?;
                self.push_inst(dag, Opcode::COPY, &[stack_pointer, source]);
            }
            _ => {
                let (program, slots) = self.find(dag, value)?;
                if node.flags.has(Flags::VOLATILE) || node.ordering != crate::ir::Ordering::NotAtomic {
                    dag.function.volatile_sources.push(node.source);
                }
                if !self.has_folded_load && !matches!(node.op, op::ADDE | op::SUBE) {
                    dag.block = self.sunk_block(dag, value);
                }
                self.emit(dag, program, &slots, register)?;
            }
        }
        self.place_group(dag.block);
        self.shared.pass(matches!(node.op, op::CALL | op::INLINE_ASM));
        Ok(())
    }

    fn find(&mut self, dag: &Dag, value: Value) -> Result<(&'static Outcome<Emit>, Slots)> {
        let (mut slots, mut has_folded_load) = ([value; 32], false);
        let is_foldable = |inner: Value| {
            let is_foldable = self.obstacle(dag, inner).is_none();
            has_folded_load |= is_foldable && dag.info(dag.op(inner)).reads && !dag.is_floating(inner);
            is_foldable
        };
        let found = dag.description.selection.find(dag, &mut slots, &mut 0, is_foldable);
        self.has_folded_load |= has_folded_load;
        if dag.trace.is_some() {
            self.explain(dag, value, found);
        }
        let node = &dag[value];
        let refusal = || dag.description.refusal(dag.describe(node), node.op, dag.keys(node)).or_at(dag.source);
        found.map(|outcome| (outcome, slots)).ok_or_else(refusal)
    }

    #[cold]
    fn explain(&self, dag: &Dag, root: Value, found: Option<&Outcome<Emit>>) {
        let Some((trace, inquiry)) = dag.trace.as_ref().and_then(|trace| Some((trace, trace.inquiry.as_ref()?))) else {
            return;
        };
        let (table, obstacle) = (&dag.description.selection, |value| self.obstacle(dag, value));
        let winner = found.and_then(|outcome| trace.identify(table, outcome));
        inquiry.conclude(inquiry.examine(table, dag, root, obstacle), winner);
        winner.into_iter().for_each(|(_, rule)| inquiry.note_pattern(dag, root, rule));
    }

    /// Why the instruction for the root can't do the work of `value`, in words that its text can follow.
    #[inline]
    fn obstacle(&self, dag: &Dag, value: Value) -> Option<&'static str> {
        let (node, info) = (&dag[value], dag.info(dag.op(value)));
        if dag.is_floating(value) {
            None
        } else if node.uses != 1 {
            Some("second use: something else needs")
        } else if info.writes || node.space != 0 || node.flags.has(Flags::VOLATILE) {
            Some("memory order: it is volatile, atomic or in another address space:")
        } else if info.reads {
            let epoch = |value: Value| self.states[value.index()].epoch;
            let passes_stores =
                || dag.optimize && dag.is_unchanged(value, &dag.order[self.unvisited.clone()], Value::NONE);
            let reaches =
                |root: Value| dag[root].block == node.block && (epoch(root) == epoch(value) || passes_stores());
            let is_in_order = node.block == dag.block && self.root.is_some_and(reaches);
            (!is_in_order).then_some("memory order: a store, a call or the end of a block comes after")
        } else {
            let is_as_hot = node.block == dag.block || dag.loops.depth(node.block) >= dag.loops.depth(dag.block);
            (!is_as_hot).then_some("placement: it would move into a loop the work of")
        }
    }

    fn push_inst(&mut self, dag: &mut Dag, opcode: Opcode, operands: &[Operand]) {
        self.group.push(dag.function.new_inst(opcode, operands, dag.source));
    }
}
