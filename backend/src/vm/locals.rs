//! Turns the allocator's registers and spill slots into the numbered variables of a stack machine.

use super::stack::parameter_registers;
use crate::mir::{Function, Inst, Operand, expand};
use crate::target::{ClassId, Opcode, StackMachine, Target};
use foldhash::HashMap;

const NONE: i32 = -1;

struct Numbering {
    by_register: Vec<i32>,
    by_slot: HashMap<(u32, ClassId), i32>,
}

pub(super) fn add_variable(function: &mut Function, class: ClassId) -> i32 {
    function.variables.push(class);
    (function.signatures[0].parameters.len() + function.variables.len()) as i32 - 1
}

impl Numbering {
    /// `class` is that of the value.
    fn number(&mut self, function: &mut Function, place: Operand, class: ClassId) -> Operand {
        let known = match place {
            Operand::Register { phys, .. } => &mut self.by_register[phys.index()],
            Operand::Slot(slot) => self.by_slot.entry((slot, class)).or_insert(NONE),
            _ => return place,
        };
        if *known == NONE {
            *known = add_variable(function, class);
        }
        Operand::Immediate(*known)
    }
}

/// Also expands pseudo-instructions.
pub(super) fn number(target: &Target, machine: &StackMachine, function: &mut Function, spare: &mut Vec<Inst>) {
    let mut numbering = Numbering { by_register: vec![NONE; target.registers.len()], by_slot: HashMap::default() };
    for (position, register) in (0..).zip(parameter_registers(target, function)) {
        register.into_iter().for_each(|register| numbering.by_register[register.index()] = position);
    }
    function.rewrite_code(spare, |function, _, old, new| {
        let start = new.len();
        for &inst in old {
            let [first, second] = [0, 1].map(|index| function.operands_of(inst).get(index).copied());
            let class = if let Some(Operand::Register { class, .. }) = first { class } else { target.pointer_class };
            let steps = match inst.opcode {
                Opcode::ENTRY | Opcode::IMPLICIT_DEF => continue,
                Opcode::COPY if first.and_then(Operand::phys) == second.and_then(Operand::phys) => continue,
                Opcode::COPY | Opcode::RELOAD => [(machine.get, second), (machine.set, first)],
                Opcode::SPILL => [(machine.get, first), (machine.set, second)],
                own if [machine.get, machine.set, machine.tee].contains(&own) => [(own, first), (own, None)],
                _ => {
                    expand(target, function, inst, new);
                    // The allocator has made a constant for a phi.
                    [(machine.set, first.filter(|it| it.virt().is_some())), (machine.set, None)]
                }
            };
            for (opcode, place) in steps {
                let Some(variable) = place.map(|place| numbering.number(function, place, class)) else { continue };
                match new[start..].last_mut() {
                    Some(last)
                        if (last.opcode, opcode) == (machine.set, machine.get)
                            && function.operands_of(*last) == [variable] =>
                    {
                        last.opcode = machine.tee
                    }
                    _ => new.push(function.new_inst(opcode, &[variable], inst.source)),
                }
            }
        }
    });
}

/// Variables of one type are declared together.
pub(super) fn group(machine: &StackMachine, function: &mut Function) {
    let first = function.signatures[0].parameters.len();
    let mut order: Vec<_> = (0..function.variables.len()).collect();
    order.sort_by_key(|&index| function.variables[index]);
    let mut numbers: Vec<_> = (0..first + order.len()).collect();
    order.iter().enumerate().for_each(|(new, &old)| numbers[first + old] = first + new);
    function.variables.sort();
    for inst in function.code.iter().filter(|inst| [machine.get, machine.set, machine.tee].contains(&inst.opcode)) {
        if let Operand::Immediate(number) = &mut function.operands[inst.first_operand as usize] {
            *number = numbers[*number as usize] as i32;
        }
    }
}
