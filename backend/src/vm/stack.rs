//! Passes values on the operand stack where it can, and through variables where it must.
//!
//! A block is rebuilt from its end. A value is computed right at its first use if that keeps the order of memory, and
//! a constant at every use. Afterwards only phis, the entry and `get`, `set` and `tee` have virtual registers.

use crate::mir::{Function, Holes, Inst, Operand, Role, VirtReg};
use crate::target::{Opcode, PhysReg, Properties, StackMachine, Target};

#[derive(Clone, Copy, Default)]
struct Value {
    uses: u32,
    /// The uses in the block in hand that are not written yet.
    left: u32,
    /// Its block counting from 1, and its instruction there.
    block: u32,
    position: u32,
}

#[derive(Default)]
pub struct Stacker {
    values: Vec<Value>,
    is_written: Vec<bool>,
    /// The positions of the instructions with effects, and of those and the loads.
    effects: Vec<u32>,
    accesses: Vec<u32>,
    /// The inputs that are still to be pushed, the last on top.
    wanted: Vec<VirtReg>,
    pub spare: Vec<Inst>,
}

fn registers(function: &Function, inst: Inst, is_def: bool) -> impl Iterator<Item = VirtReg> {
    let all = function.operands_of(inst).iter().filter_map(|operand| operand.virt());
    all.filter(move |(role, _)| role.is_def() == is_def).map(|(_, register)| register)
}

fn variable(function: &mut Function, opcode: Opcode, role: Role, register: VirtReg, source: u32) -> Inst {
    let operand = Operand::virtual_register(role, function.registers[register.index()].class, register);
    function.new_inst(opcode, &[operand], source)
}

/// The signature of a call follows its own operands.
fn signature(target: &Target, function: &Function, call: Inst) -> Option<usize> {
    let further = function.operands_of(call).get(target.instruction(call.opcode).operands.len()..)?;
    further.iter().find_map(|&it| if let Operand::Immediate(index) = it { Some(index as usize) } else { None })
}

impl Stacker {
    pub fn run(&mut self, target: &Target, machine: &StackMachine, function: &mut Function) {
        self.values.clear();
        self.values.resize(function.registers.len(), Value::default());
        for register in function.code.iter().flat_map(|&inst| registers(function, inst, false)) {
            self.values[register.index()].uses += 1;
        }
        let mut spare = std::mem::take(&mut self.spare);
        function.rewrite_code(&mut spare, |function, block, old, new| {
            let head = old.iter().take_while(|inst| inst.opcode == Opcode::PHI || inst.opcode == Opcode::ENTRY).count();
            for &inst in &old[..head] {
                if inst.opcode == Opcode::ENTRY {
                    receive(target, machine, function, inst, new)
                } else {
                    new.push(inst)
                }
            }
            let start = new.len();
            self.survey(target, function, block + 1, &old[head..]);
            self.write_backwards(target, machine, function, (block + 1, &old[head..]), new);
            new[start..].reverse();
        });
        self.spare = spare;
    }

    fn survey(&mut self, target: &Target, function: &Function, block: u32, code: &[Inst]) {
        self.is_written.clear();
        self.is_written.resize(code.len(), false);
        self.effects.clear();
        self.accesses.clear();
        for (position, &inst) in (0..).zip(code) {
            registers(function, inst, false).for_each(|input| self.values[input.index()].left += 1);
            for output in registers(function, inst, true).filter(|_| inst.opcode != Opcode::IMPLICIT_DEF) {
                let value = &mut self.values[output.index()];
                *value = Value { left: 0, block, position, ..*value };
                self.is_written[position as usize] = function.registers[output.index()].remat.is_some();
            }
            let info = target.instruction(inst.opcode);
            let is_volatile =
                info.has(Properties::MAY_LOAD) && function.volatile_sources.binary_search(&inst.source).is_ok();
            if is_volatile || info.has(Properties::MAY_STORE.union(Properties::SIDE_EFFECTS).union(Properties::CALL)) {
                self.effects.push(position);
            }
            if info.has(Properties::MAY_LOAD) || self.effects.last() == Some(&position) {
                self.accesses.push(position);
            }
        }
    }

    /// Whether the instruction at `position` may run after all that is not written yet.
    fn may_wait(&mut self, position: u32) -> bool {
        let last = |list: &mut Vec<u32>| {
            while list.pop_if(|at| self.is_written[*at as usize]).is_some() {}
            list.last().copied()
        };
        let (effect, access) = (last(&mut self.effects), last(&mut self.accesses));
        match (self.effects.binary_search(&position), self.accesses.binary_search(&position)) {
            (Ok(_), _) => access == Some(position),
            (_, Ok(_)) => effect < Some(position),
            _ => true,
        }
    }

    fn write_backwards(
        &mut self,
        target: &Target,
        machine: &StackMachine,
        function: &mut Function,
        (block, code): (u32, &[Inst]),
        new: &mut Vec<Inst>,
    ) {
        for (position, &root) in code.iter().enumerate().rev() {
            if std::mem::replace(&mut self.is_written[position], true) {
                continue;
            } else if root.opcode == Opcode::IMPLICIT_DEF {
                new.push(root);
                continue;
            }
            let output = registers(function, root, true).next();
            let is_call = target.instruction(root.opcode).has(Properties::CALL);
            let has_result = is_call
                && signature(target, function, root).is_some_and(|it| !function.signatures[it].results.is_empty());
            match output.filter(|output| self.values[output.index()].uses != 0) {
                Some(output) => new.push(variable(function, machine.set, Role::Def, output, root.source)),
                None if output.is_some() || has_result => {
                    new.push(function.new_inst(machine.discard, &[], root.source))
                }
                None => {}
            }
            self.write(target, function, root, new);
            while let Some(input) = self.wanted.pop() {
                let value = &mut self.values[input.index()];
                value.left = value.left.saturating_sub(1);
                let Value { uses, left, position, block: home } = *value;
                // An undefined value is whatever its variable holds.
                let remat = function.registers[input.index()].remat;
                if let Some(constant) = remat.filter(|inst| inst.opcode != Opcode::IMPLICIT_DEF) {
                    self.write(target, function, constant, new);
                } else if home == block && left == 0 && self.may_wait(position) {
                    self.is_written[position as usize] = true;
                    new.extend((uses > 1).then(|| variable(function, machine.tee, Role::Def, input, root.source)));
                    self.write(target, function, code[position as usize], new);
                } else {
                    new.push(variable(function, machine.get, Role::Use, input, root.source));
                }
            }
        }
    }

    /// Writes an instruction with its values on the stack. A call takes its arguments before its callee.
    fn write(&mut self, target: &Target, function: &mut Function, inst: Inst, new: &mut Vec<Inst>) {
        let (own, further) = function.operands_of(inst).split_at(target.instruction(inst.opcode).operands.len());
        let inputs = further.iter().chain(own).filter_map(|operand| operand.virt()).filter(|(role, _)| role.is_use());
        self.wanted.extend(inputs.map(|(_, register)| register));
        if inst.opcode == Opcode::COPY {
            return;
        }
        let on_stack = |&operand: &Operand| match operand {
            Operand::Register { class, role, .. } if role != Role::Physical => Operand::physical(class, PhysReg::NONE),
            other => other,
        };
        let operands: Holes =
            own.iter().map(on_stack).chain(further.iter().copied().filter(|it| it.virt().is_none())).collect();
        new.push(function.new_inst(inst.opcode, &operands, inst.source));
    }
}

/// The register that stands for each parameter, while its class has any left.
pub(super) fn parameter_registers(target: &Target, function: &Function) -> Vec<Option<PhysReg>> {
    let mut unused: Vec<_> = target.classes.iter().map(|class| class.registers.iter().copied()).collect();
    function.signatures[0].parameters.iter().map(|class| unused[class.index()].next()).collect()
}

fn receive(target: &Target, machine: &StackMachine, function: &mut Function, entry: Inst, new: &mut Vec<Inst>) {
    let (homes, mut kept, start) = (parameter_registers(target, function), Holes::new(), new.len());
    for operand in Holes::from_slice(function.operands_of(entry)) {
        let Operand::Register { role, class, phys, virt } = operand else { continue };
        let position = phys.position().unwrap_or(0);
        match homes[position] {
            _ if virt == VirtReg::NONE => {}
            Some(phys) => kept.push(Operand::Register { role, class, phys, virt }),
            None => {
                new.push(function.new_inst(machine.get, &[Operand::Immediate(position as i32)], entry.source));
                new.push(variable(function, machine.set, Role::Def, virt, entry.source));
            }
        }
    }
    new.insert(start, function.new_inst(Opcode::ENTRY, &kept, entry.source));
}
