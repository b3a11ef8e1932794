//! Random allocated functions.

use super::machine::*;
use super::text::add_block;
use crate::mir::{Function, StackKind};
use crate::target::mock::Random;
use crate::target::{Features, Target};

const CONDITIONS: [&str; 6] = ["if_equal", "if_unequal", "if_below", "if_not_below", "if_above", "if_not_above"];

struct Generator {
    random: Random,
    function: Function,
    registers: Vec<u16>,
    /// The last comparison, for repeating.
    comparison: String,
}

pub fn function(target: &Target, seed: u64) -> Function {
    let mut random = Random::new(seed);
    let mut function = Function::default();
    if random.below(8) == 0 {
        function.features = Features::OPTIMIZE_FOR_SIZE;
    }
    let frame = &mut function.frame;
    [frame.keeps_frame_pointer, frame.has_dynamic_size, frame.forbids_red_zone] =
        [(); 3].map(|()| random.below(5) == 0);
    frame.add(StackKind::Incoming, 16, 8);
    for _ in 0..3 {
        frame.add(StackKind::Local, random.one_of(&[8, 8, 24, 120]), random.one_of(&[8, 8, 8, 8, 8, 8, 16, 16, 64]));
    }
    if frame.has_dynamic_size || random.below(3) == 0 {
        frame.add(StackKind::Outgoing, 8, 8);
    }
    let reserved: Vec<_> = function.reserved_registers(target).collect();
    let registers = (1..=8).filter(|&it| reserved.iter().all(|reserved| reserved.0 != it)).collect();
    let mut generator = Generator { random, function, registers, comparison: "test r1 r1".into() };
    generator.write(target);
    generator.function
}

impl Generator {
    fn write(&mut self, target: &Target) {
        let most = self.random.one_of(&[3, 6, 20]);
        let successors = self.random.graph(most);
        let mut has_flags = vec![false; successors.len()];
        for (block, list) in successors.iter().enumerate() {
            let mut code = String::new();
            if block == 0 {
                code += self.random.one_of(&["ENTRY;", "COPY r5 r1;", "COPY r5 r2; COPY r6 r4;"]);
            } else if has_flags[block] && self.random.below(4) == 0 {
                code += "is_below r3; observe r3;";
            }
            // Blocks without need of a frame give shrink-wrapping a chance.
            let is_light = self.random.below(3) != 0;
            for _ in 0..self.random.one_of(&[0, 0, 1, 2, 6]) {
                code += &(self.instruction(is_light) + ";");
            }
            let register = self.register(true);
            match list.len() {
                0 => code += &format!("COPY r3 r{}; return r3", self.random.one_of(&[register, 5])),
                1 => {}
                2 if self.random.below(8) != 0 => {
                    let between = self.random.one_of(&["", "", "set r3 0", "COPY r3 r2"]);
                    code += &format!("{}; {between}; {} >", self.compare(is_light), self.random.one_of(&CONDITIONS));
                    for &to in list {
                        has_flags[to as usize] = successors.iter().filter(|other| other.contains(&to)).count() == 1;
                    }
                }
                _ => code += &format!("dispatch r{register}"),
            }
            let weights: Vec<f32> = list.iter().map(|_| self.random.one_of(&[0.001, 1.0, 1.0, 2.0, 30.0])).collect();
            let total: f32 = weights.iter().sum();
            let edges: Vec<_> = list.iter().zip(weights).map(|(&to, weight)| (to, weight / total)).collect();
            let frequency = self.random.one_of(&[0.001, 0.1, 0.5, 0.5, 1.0, 30.0]);
            add_block(target, &mut self.function, frequency, &code, &edges);
        }
    }

    fn register(&mut self, is_light: bool) -> u16 {
        self.random.one_of(if is_light { &[1, 2, 3, 3, 4] } else { &self.registers })
    }

    fn compare(&mut self, is_light: bool) -> String {
        let (a, b) = (self.register(is_light), self.random.one_of(&[1, 2, 5]));
        match self.random.below(4) {
            0 => self.comparison = format!("compare r{a} r{b}"),
            1 => self.comparison = format!("test r{a} r{a}"),
            2 => return format!("andi r{a} r{a} 1; test r{a} r{a}"),
            _ => {}
        }
        self.comparison.clone()
    }

    fn instruction(&mut self, is_light: bool) -> String {
        let [a, b, c] = [(); 3].map(|()| self.register(is_light));
        let slot = self.random.below(4);
        let object = self.function.frame.objects[slot];
        let offset = self.random.one_of(&[0, object.bytes - 8]);
        let has_outgoing = self.function.frame.objects.len() > 4;
        match self.random.below(if is_light { 7 } else { 14 }) {
            0 => format!("set r{a} {}", self.random.below(3)),
            1 => format!("COPY r{a} r{b}"),
            2 => format!("COPY r{a} r{b}; add r{a} r{a} r{c}"),
            3 => format!("{}; COPY r{a} r{b}; is_below r{c}", self.compare(is_light)),
            4 => format!("addi r{a} r{a} -1"),
            5 => format!("observe r{a}"),
            6 => "observe r5".into(),
            7 => format!("store r{a} s{slot} {offset}; expect_aligned s{slot} 0 {}", object.alignment),
            8 => format!("load r{a} s{slot} {offset}; observe r{a}"),
            9 => format!("SPILL r{a} s{slot}; RELOAD r10 s1; observe r10"),
            10 if self.function.frame.has_dynamic_size => {
                let sp = STACK_POINTER;
                format!("addi r{sp} r{sp} -16; store r{a} r{sp} 16; store r{b} r{sp} 24")
            }
            11 | 12 if has_outgoing => format!("store r{a} s4 0; call"),
            11 | 12 => "call".into(),
            _ => format!("add r{a} r{a} r{b}; observe r{a}"),
        }
    }
}
