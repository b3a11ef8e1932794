//! The text form of machine code.

use super::{Function, Inst, Operand, Role, VirtReg};
use crate::target::{PhysReg, Target};
use std::fmt::{self, Display, Formatter};

impl Function {
    pub fn display<'a>(&'a self, target: &'a Target) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            for (index, block) in self.blocks.iter().enumerate() {
                write!(f, "block{index}: frequency {:.3}", block.frequency)?;
                for edge in self.successors(index as u32) {
                    write!(f, ", to block{} {:.0}%", edge.to, edge.probability * 100.0)?;
                }
                writeln!(f)?;
                for &inst in self.block_code(index as u32) {
                    writeln!(f, "    {}", self.display_inst(target, inst))?;
                }
            }
            Ok(())
        })
    }

    pub fn display_inst<'a>(&'a self, target: &'a Target, inst: Inst) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            f.write_str(target.instruction(inst.opcode).name)?;
            for (index, &operand) in self.operands_of(inst).iter().enumerate() {
                f.write_str(if index == 0 { " " } else { ", " })?;
                self.write_operand(f, target, operand)?;
            }
            Ok(())
        })
    }

    fn write_operand(&self, f: &mut Formatter<'_>, target: &Target, operand: Operand) -> fmt::Result {
        match operand {
            Operand::Register { role, phys, virt, .. } => {
                f.write_str(if role.is_def() { "=" } else { "" })?;
                if virt != VirtReg::NONE {
                    write!(f, "v{}", virt.0)?;
                }
                if let Some(position) = phys.position() {
                    write!(f, "#{position}")?;
                } else if phys != PhysReg::NONE || role == Role::Physical {
                    write!(f, "%{}", target.register(phys).names[0])?;
                }
                Ok(())
            }
            Operand::Immediate(value) => write!(f, "{value}"),
            Operand::WideImmediate(index) => write!(f, "{}", self.wide_immediates[index as usize]),
            Operand::Symbol(index) => {
                let reference = self.symbols[index as usize];
                write!(f, "{:?}{:+}", reference.symbol, reference.addend)
            }
            Operand::Slot(index) => write!(f, "slot{index}"),
            Operand::Successor(position) => write!(f, "successor{position}"),
            Operand::Block(index) => write!(f, "block{index}"),
            Operand::Label(index) => write!(f, "label{index}"),
            Operand::Expression(index) => write!(f, "expression{index}"),
            Operand::Condition(index) => write!(f, "if condition{index}"),
            Operand::Clobbers(convention) => {
                write!(f, "clobbers {}", target.conventions[usize::from(convention)].names[0])
            }
        }
    }
}
