//! Inline assembly on a virtual machine, where no allocator puts tied operands in one register.

use crate::mir::{Function, Inst, Operand, Role};
use crate::target::{Opcode, Target};
use crate::{Error, Result};

/// Copies each tied input to its output. A stack machine takes only statements with no text, and drops them.
pub fn untie(target: &Target, function: &mut Function, spare: &mut Vec<Inst>) -> Result<()> {
    if function.assembly.statements.is_empty() {
        return Ok(());
    }
    let keeps_text = target.is_ptx();
    for &inst in &function.code {
        let what = match (inst.opcode, function.operands_of(inst)) {
            (Opcode::ASM_GOTO, _) => "inline assembly that jumps",
            (Opcode::INLINE_ASM, &[Operand::Immediate(number), ..])
                if !keeps_text && !function.assembly.statements[number as usize].template.trim_ascii().is_empty() =>
            {
                "inline assembly with instructions"
            }
            _ => continue,
        };
        return Err(Error::at(inst.source, format!("{what} is not supported on {}", target.name)));
    }
    function.rewrite_code(spare, |function, _, old, new| {
        for &inst in old {
            if inst.opcode != Opcode::INLINE_ASM {
                new.push(inst);
                continue;
            }
            let operands = function.operands_of(inst).to_vec();
            let mut registers = operands.iter().filter_map(|operand| operand.virt());
            let mut tied = registers.clone().filter(|&(role, _)| role == Role::TiedUse);
            while let Some((role, output)) = registers.find(|(role, _)| role.is_def()) {
                let class = function.registers[output.index()].class;
                let output = Operand::virtual_register(Role::Def, class, output);
                let input = if role == Role::TiedDef { tied.next() } else { None };
                new.push(match input.map(|(_, input)| Operand::virtual_register(Role::Use, class, input)) {
                    Some(input) => function.new_inst(Opcode::COPY, &[output, input], inst.source),
                    None => function.new_inst(Opcode::IMPLICIT_DEF, &[output], inst.source),
                });
            }
            new.extend(keeps_text.then_some(inst));
        }
    });
    Ok(())
}
