//! Random functions in SSA form.

use super::machines::*;
use crate::cfg::Cfg;
use crate::mir::{Block, Edge, Function, Operand, Role, VirtReg};
use crate::target::mock::Random;
use crate::target::{ClassId, Opcode, PhysReg};

struct Generator<'a> {
    machine: &'a Machine,
    random: Random,
    function: Function,
    /// The values that dominate the place being written, by family.
    available: Vec<Vec<VirtReg>>,
    /// How far back operands reach, which sets the pressure.
    reach: usize,
}

pub fn function(machine: &Machine, seed: u64) -> Function {
    let random = Random::new(seed);
    let mut generator = Generator { machine, random, function: Function::default(), available: Vec::new(), reach: 0 };
    generator.reach = 2 + generator.random.below(30);
    generator.write();
    generator.function
}

impl Generator<'_> {
    fn write_graph(&mut self) -> Cfg {
        let most = self.random.one_of(&[2, 6, 14, 40]);
        for list in &self.random.graph(most) {
            let start = self.function.edges.len() as u32;
            self.function.edges.extend(list.iter().map(|&to| Edge { to, probability: 1.0 / list.len() as f32 }));
            let frequency = self.random.one_of(&[0.001, 0.1, 0.5, 1.0, 1.0, 8.0, 100.0]);
            let edges = start..self.function.edges.len() as u32;
            self.function.blocks.push(Block { code: 0..0, edges, frequency, ..Block::default() });
        }
        let mut cfg = Cfg::default();
        self.function.compute_cfg(&mut cfg);
        cfg
    }

    fn write(&mut self) {
        let cfg = self.write_graph();
        self.function.frame.keeps_frame_pointer = self.random.below(4) == 0;
        self.function.frame.calls_returns_twice = self.random.below(16) == 0;
        let families = self.machine.families.len();
        let mut at_ends: Vec<Vec<Vec<VirtReg>>> = Vec::new();
        let mut phis = Vec::new();
        for block in 0..cfg.block_count() as u32 {
            let start = self.function.code.len() as u32;
            self.available = cfg.idom(block).map_or(vec![Vec::new(); families], |idom| at_ends[idom as usize].clone());
            if block == 0 {
                let arguments: Vec<_> = (0..families).map(|family| self.fixed_def(family, 0)).collect();
                self.push(Opcode::ENTRY, &arguments);
            } else {
                for _ in 0..self.random.one_of(&[0, 0, 1, 2, 4, 12]) {
                    let family = self.random.below(families);
                    let def = self.def(Role::Def, family);
                    self.push(Opcode::PHI, &vec![def; 1 + cfg.predecessors(block).len()]);
                    phis.push((block, family, *self.function.code.last().unwrap()));
                }
            }
            for _ in 0..self.random.one_of(&[0, 1, 2, 4, 8, 30]) {
                self.write_inst();
            }
            let operands = [self.input(Role::Use, 0), self.input(Role::Use, 0)];
            match cfg.successors(block).len() {
                0 => self.push(RETURN, &[fix(operands[0], self.machine.families[0].fixed[0]), operands[1]]),
                1 if self.random.below(8) != 0 => {}
                _ => {
                    let count = self.random.below(3);
                    self.push(BRANCH, &operands[..count]);
                }
            }
            self.function.blocks[block as usize].code = start..self.function.code.len() as u32;
            at_ends.push(self.available.clone());
        }
        for (block, family, phi) in phis {
            for (index, &from) in cfg.predecessors(block).iter().enumerate() {
                self.available.clone_from(&at_ends[from as usize]);
                let mut input = self.input(Role::Use, family);
                if self.random.below(5) == 0 {
                    let opcode = self.random.one_of(&[CONSTANT, CONSTANT, Opcode::IMPLICIT_DEF]);
                    input = with_role(self.remat(opcode, family)[0], Role::Use);
                }
                self.function.operands[phi.first_operand as usize + 1 + index] = input;
            }
        }
    }

    fn write_inst(&mut self) {
        let machine = self.machine;
        let family = if self.random.below(3) == 0 { self.random.below(machine.families.len()) } else { 0 };
        let [a, b, c] = [(); 3].map(|()| self.input(Role::Use, family));
        let other_family = self.random.below(machine.families.len());
        match self.random.below(14) {
            0..=3 => {
                let def = self.def(Role::TiedDef, family);
                let class = machine.families[family].values[self.random.below(machine.families[family].values.len())];
                let class = if machine.target.class(class).bytes <= 4 { class } else { class_of(def) };
                let operands = [def, with_role(a, Role::TiedUse), b].map(|operand| with_class(operand, class));
                // The spill forms of these machines have one width.
                let is_form_width = machine.target.class(class).bytes == form_bytes(machine);
                self.push(if is_form_width { ADD } else { PLAIN }, &operands);
            }
            4 => {
                let def = self.def(Role::Def, other_family);
                self.push(WIDEN, &[def, a]);
            }
            5 | 6 => {
                let role = self.random.one_of(&[Role::Def, Role::Def, Role::EarlyDef]);
                let def = self.def(role, other_family);
                let narrow = self.narrowed(a, family);
                self.push(PLAIN, &[def, narrow, b]);
            }
            7 => {
                let def = self.def(Role::Def, family);
                let (def, narrow) = (self.narrowed(def, family), self.narrowed(c, family));
                self.push(PLAIN, &[def, a, b, narrow]);
            }
            8 => {
                let operands = self.remat(CONSTANT, family);
                self.available[family].push(operands[0].virt().unwrap().1);
                self.push(CONSTANT, &operands);
            }
            9 | 10 => {
                let fixed = &machine.families[family].fixed;
                let count = self.random.below(fixed.len() + 1);
                let inputs: Vec<_> = fixed[..count].iter().map(|&it| fix(self.input(Role::Use, family), it)).collect();
                let result = self.fixed_def(other_family, 0);
                self.push(CALL, &[&[result, c][..], &inputs, &[Operand::Clobbers(0)]].concat());
            }
            11 => {
                let (a, b) = (self.input(Role::Use, 0), self.input(Role::Use, 0));
                let operands = [self.fixed_def(0, 0), self.fixed_def(0, 1), fix(a, machine.families[0].fixed[0]), b];
                self.push(DIVIDE, &operands);
            }
            12 => {
                let count = fix(self.input(Role::Use, 0), machine.families[0].fixed[1]);
                let def = self.def(Role::TiedDef, family);
                self.push(PLAIN, &[def, with_class(with_role(a, Role::TiedUse), class_of(def)), count]);
            }
            _ => {
                let def = self.def(Role::Def, family);
                self.push(Opcode::COPY, &[def, a]);
            }
        }
    }

    fn push(&mut self, opcode: Opcode, operands: &[Operand]) {
        let inst = self.function.new_inst(opcode, operands, 0);
        self.function.code.push(inst);
    }

    fn fresh(&mut self, role: Role, family: usize) -> Operand {
        let class = self.random.one_of(&self.machine.families[family].values);
        Operand::virtual_register(role, class, self.function.new_register(class))
    }

    fn def(&mut self, role: Role, family: usize) -> Operand {
        let def = self.fresh(role, family);
        self.available[family].push(def.virt().unwrap().1);
        def
    }

    fn fixed_def(&mut self, family: usize, which: usize) -> Operand {
        fix(self.def(Role::Def, family), self.machine.families[family].fixed[which])
    }

    fn remat(&mut self, opcode: Opcode, family: usize) -> [Operand; 2] {
        let def = self.fresh(Role::Def, family);
        let operands = [self.narrowed(def, family), Operand::Immediate(self.random.below(1000) as i32)];
        self.function.registers[def.virt().unwrap().1.index()].remat =
            Some(self.function.new_inst(opcode, &operands, 0));
        operands
    }

    fn input(&mut self, role: Role, family: usize) -> Operand {
        let count = self.available[family].len();
        let reach = if self.random.below(2) == 0 { 2 } else { self.reach };
        let back = self.random.below(count.min(reach));
        let class = self.random.one_of(&self.machine.families[family].values);
        Operand::virtual_register(role, class, self.available[family][count - 1 - back])
    }

    fn narrowed(&mut self, operand: Operand, family: usize) -> Operand {
        let narrow = &self.machine.families[family].narrow;
        if narrow.is_empty() || self.random.below(2) == 0 {
            operand
        } else {
            with_class(operand, self.random.one_of(narrow))
        }
    }
}

fn form_bytes(machine: &Machine) -> u8 {
    machine.target.instruction(ADD).spill_forms[0].bytes
}

fn class_of(operand: Operand) -> ClassId {
    let Operand::Register { class, .. } = operand else { panic!("not a register") };
    class
}

fn with_class(operand: Operand, class: ClassId) -> Operand {
    let (role, virt) = operand.virt().unwrap();
    Operand::virtual_register(role, class, virt)
}

fn with_role(operand: Operand, role: Role) -> Operand {
    Operand::virtual_register(role, class_of(operand), operand.virt().unwrap().1)
}

pub fn fix(operand: Operand, phys: PhysReg) -> Operand {
    let (role, virt) = operand.virt().unwrap();
    Operand::Register { role, class: class_of(operand), phys, virt }
}
