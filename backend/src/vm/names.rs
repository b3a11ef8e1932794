//! Finishes a function whose virtual registers are the output: phis become copies, and jumps explicit.
//!
//! No block or instruction is moved or repeated, which convergent operations count on. Each phi has a register of its
//! own for its inputs, so no edge needs splitting; whoever reads the output allocates, and removes the copies.

use crate::cfg::Cfg;
use crate::mir::{Function, Inst, Operand, Role, VirtReg};
use crate::target::{Opcode, Properties, Target};

pub fn finish(target: &Target, function: &mut Function, cfg: &Cfg, spare: &mut Vec<Inst>) {
    let (first_carrier, mut phis) = (function.registers.len() as u32, Vec::new());
    let mut starts = vec![0];
    for block in 0..function.blocks.len() as u32 {
        phis.extend(function.block_code(block).iter().take_while(|inst| inst.opcode == Opcode::PHI));
        starts.push(phis.len());
    }
    let class_of = |function: &Function, phi: Inst| {
        function.operands_of(phi)[0].virt().map_or(target.pointer_class, |(_, it)| function.registers[it.index()].class)
    };
    for &phi in &phis {
        function.new_register(class_of(function, phi));
    }
    let carrier = |function: &Function, index: usize| {
        Operand::virtual_register(Role::Def, class_of(function, phis[index]), VirtReg(first_carrier + index as u32))
    };
    let copy = |function: &mut Function, new: &mut Vec<Inst>, index: usize, holes: [Operand; 2]| {
        let template = target.class(class_of(function, phis[index])).copy;
        function.instantiate(target, template, &holes, phis[index].source, |inst| new.push(inst));
    };
    function.rewrite_code(spare, |function, block, old, new| {
        let own = starts[block as usize]..starts[block as usize + 1];
        for index in own.clone() {
            copy(function, new, index, [function.operands_of(phis[index])[0], carrier(function, index)]);
        }
        let branch = old.last().copied().filter(|last| target.instruction(last.opcode).has(Properties::BRANCH));
        let body = &old[own.len()..old.len() - usize::from(branch.is_some())];
        new.extend(body.iter().filter(|inst| inst.opcode != Opcode::IMPLICIT_DEF));
        let successors: Vec<_> = function.successors(block).iter().map(|edge| edge.to).collect();
        for &to in &successors {
            for (index, &phi) in (starts[to as usize]..starts[to as usize + 1]).zip(&phis[starts[to as usize]..]) {
                let input = function.operands_of(phi)[1 + cfg.predecessor_index(block, to).unwrap_or(0)];
                match input.virt().and_then(|(_, input)| function.registers[input.index()].remat) {
                    Some(constant) => {
                        let mut operands = function.operands_of(constant).to_vec();
                        operands[0] = carrier(function, index);
                        new.push(function.new_inst(constant.opcode, &operands, constant.source));
                    }
                    None => copy(function, new, index, [carrier(function, index), input]),
                }
            }
        }
        if let Some(branch) = branch {
            let destinations = function.operands[branch.operand_range()].iter_mut();
            destinations.filter(|it| **it == Operand::Successor(0)).for_each(|it| *it = Operand::Block(successors[0]));
            new.push(branch);
        }
        if let Some(&to) = successors.last().filter(|&&to| to != block + 1) {
            new.push(function.new_inst(target.frame.jump, &[Operand::Block(to)], 0));
        }
    });
}
