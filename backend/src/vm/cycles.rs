//! Gives every cycle one way in.
//!
//! An edge that goes back to a block which does not dominate it sets a variable instead, and goes to a switch at the
//! top of the function. That opens the loops around that block too, so a second round takes their edges.

use super::locals::add_variable;
use crate::cfg::Cfg;
use crate::mir::{Block, Edge, Function, Inst, JumpTable, Operand};
use crate::target::{PhysReg, StackMachine, Target};

fn add_block(function: &mut Function, code: &[Inst], successors: &[u32]) -> u32 {
    let (first, edge) = (function.code.len() as u32, function.edges.len() as u32);
    function.code.extend_from_slice(code);
    function.edges.extend(successors.iter().map(|&to| Edge { to, probability: 0.0 }));
    let (code, edges) = (first..function.code.len() as u32, edge..function.edges.len() as u32);
    function.blocks.push(Block { code, edges, ..Block::default() });
    function.blocks.len() as u32 - 1
}

/// Leaves `cfg` describing the result.
pub(super) fn make_reducible(target: &Target, machine: &StackMachine, function: &mut Function, cfg: &mut Cfg) {
    function.compute_cfg(cfg);
    let edges_of = |&from: &u32| function.blocks[from as usize].edges.clone().map(move |edge| (from, edge as usize));
    let goes_back = |&(from, edge): &(u32, usize)| cfg.rpo_index(function.edges[edge].to) <= cfg.rpo_index(from);
    let mut backward: Vec<_> = cfg.reverse_postorder().iter().flat_map(edges_of).filter(goes_back).collect();
    let mut switch = None;
    let (mut destinations, mut numbers) = (Vec::new(), vec![0; function.blocks.len()]);
    loop {
        let stray = backward.extract_if(.., |&mut (from, edge)| !cfg.dominates(function.edges[edge].to, from));
        let stray: Vec<_> = stray.collect();
        if stray.is_empty() {
            return;
        }
        let (block, variable) = *switch.get_or_insert_with(|| {
            // The variable starts as 0, which is for the old entry.
            let (block, entry) = (add_block(function, &[], &[]), add_block(function, &[], &[]));
            let top = add_block(function, &[], &[block]);
            function.blocks.swap(0, top as usize);
            function.blocks.swap(top as usize, entry as usize);
            function.jump_tables.iter_mut().filter(|table| table.block == 0).for_each(|table| table.block = entry);
            function.jump_tables.push(JumpTable { block, entries: Vec::new() });
            destinations.push(entry);
            (block, Operand::Immediate(add_variable(function, target.pointer_class)))
        });
        let on_stack = Operand::physical(target.pointer_class, PhysReg::NONE);
        for (_, edge) in stray {
            let to = function.edges[edge].to;
            if numbers[to as usize] == 0 {
                numbers[to as usize] = destinations.len() as i32;
                destinations.push(to);
            }
            let number = function.new_inst(machine.constant, &[on_stack, Operand::Immediate(numbers[to as usize])], 0);
            let code = [number, function.new_inst(machine.set, &[variable], 0)];
            function.edges[edge].to = add_block(function, &code, &[block]);
        }
        let code = [function.new_inst(machine.get, &[variable], 0), function.new_inst(machine.table, &[on_stack], 0)];
        let fresh = add_block(function, &code, &destinations);
        function.blocks.swap_remove(block as usize);
        debug_assert_eq!(fresh as usize, function.blocks.len());
        function
            .jump_tables
            .last_mut()
            .into_iter()
            .for_each(|it| it.entries = (0..destinations.len() as u32).collect());
        function.compute_cfg(cfg);
    }
}
