//! Allocated functions of the made-up machine, from and to a short text.

use super::machine::*;
use crate::mir::{Block, Edge, Function, JumpTable, Operand, Role, VirtReg};
use crate::target::{Opcode, OperandInfo, PhysReg, Target};

/// Appends a block. `code` is instructions between semicolons, whose operands are registers (`r1`), slots (`s0`),
/// numbers, or `>` for the first successor.
pub fn add_block(target: &Target, function: &mut Function, frequency: f32, code: &str, edges: &[(u32, f32)]) {
    let (start, first_edge) = (function.code.len() as u32, function.edges.len() as u32);
    for line in code.split(';').filter(|line| !line.trim().is_empty()) {
        let mut words = line.split_whitespace();
        let name = words.next().unwrap();
        let opcode = Opcode(target.instructions.iter().position(|info| info.name == name).unwrap() as u16);
        let mut operands: Vec<_> =
            words.enumerate().map(|(index, word)| operand(target, opcode, index, word)).collect();
        if name == "dispatch" {
            operands.push(Operand::Immediate(function.jump_tables.len() as i32));
            let entries = (0..edges.len() as u32).rev().chain([0]).collect();
            function.jump_tables.push(JumpTable { block: function.blocks.len() as u32, entries });
        }
        function.frame.has_calls |= name == "call";
        let inst = function.new_inst(opcode, &operands, 0);
        function.code.push(inst);
    }
    function.edges.extend(edges.iter().map(|&(to, probability)| Edge { to, probability }));
    let (code, edges) = (start..function.code.len() as u32, first_edge..function.edges.len() as u32);
    function.blocks.push(Block { code, edges, frequency, ..Block::default() });
}

fn operand(target: &Target, opcode: Opcode, index: usize, word: &str) -> Operand {
    match word.split_at(1) {
        (">", _) => Operand::Successor(0),
        ("s", slot) => Operand::Slot(slot.parse().unwrap()),
        ("r", number) => {
            let phys = PhysReg(number.parse().unwrap());
            let role = match target.instruction(opcode).operands.get(index) {
                _ if phys.0 == STACK_POINTER => Role::Physical,
                Some(&OperandInfo::Register { role, .. }) => role,
                _ if index == 0 && opcode != Opcode::SPILL => Role::Def,
                _ => Role::Use,
            };
            let class = if target.class(FLOAT).registers.contains(&phys) { FLOAT } else { INTEGER };
            Operand::Register { role, class, phys, virt: VirtReg::NONE }
        }
        _ => Operand::Immediate(word.parse().unwrap()),
    }
}

/// One string for each block, without unwind steps. An aligned block starts with `align`.
pub fn show(target: &Target, function: &Function) -> Vec<String> {
    let show_block = |(index, block): (u32, &Block)| {
        let code = function.block_code(index).iter().filter(|inst| inst.opcode != Opcode::UNWIND);
        let lines = code.map(|&inst| function.display_inst(target, inst).to_string().replace(['=', '%', ','], ""));
        block.is_aligned.then(|| "align".into()).into_iter().chain(lines).collect::<Vec<_>>().join("; ")
    };
    (0..).zip(&function.blocks).map(show_block).collect()
}
