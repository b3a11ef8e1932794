//! Small made-up targets.

use crate::target::mock::{self, instruction, leak, registers};
use crate::target::*;

/// Every machine has these after the generic opcodes. Their operands are as a test gives them.
pub const PLAIN: Opcode = Opcode(8);
/// Tied output, tied input, input.
pub const ADD: Opcode = Opcode(9);
/// Output, input.
pub const WIDEN: Opcode = Opcode(10);
/// Output, immediate.
pub const CONSTANT: Opcode = Opcode(11);
/// Overwrites register 3.
pub const DIVIDE: Opcode = Opcode(12);
pub const CALL: Opcode = Opcode(13);
pub const BRANCH: Opcode = Opcode(14);
pub const RETURN: Opcode = Opcode(15);
pub const IN_MEMORY: Opcode = Opcode(16);

pub struct Machine {
    pub target: &'static Target,
    /// The classes of values. Those in one family may be operands of each other's classes.
    pub families: Vec<Family>,
}

pub struct Family {
    pub values: Vec<ClassId>,
    /// Smaller classes that an operand may ask for.
    pub narrow: Vec<ClassId>,
    /// Registers that operands may be fixed to.
    pub fixed: Vec<PhysReg>,
}

fn classes<const N: usize>(numbers: [u8; N]) -> Vec<ClassId> {
    numbers.map(ClassId).into()
}

fn form(operands: u8, bytes: u8, holes: &[u8]) -> SpillForm {
    let sources = leak(holes.iter().map(|&hole| Source::Hole(hole)));
    SpillForm { operands, bytes, result: leak([TemplateInst { opcode: IN_MEMORY, operands: sources }]) }
}

fn target(
    units: Vec<Vec<u16>>,
    classes: Vec<(u8, Vec<PhysReg>)>,
    saved: Vec<PhysReg>,
    form_bytes: u8,
) -> &'static Target {
    let none = Properties(0);
    let add_forms = leak([form(0b100, form_bytes, &[0, 1, 2]), form(0b011, form_bytes, &[0, 2])]);
    let widen_forms = leak([form(0b10, form_bytes, &[0, 1]), form(0b01, form_bytes, &[0, 1])]);
    let instructions = [
        instruction("PLAIN", none),
        Instruction { spill_forms: add_forms, ..instruction("ADD", Properties::COMMUTABLE) },
        Instruction { spill_forms: widen_forms, ..instruction("WIDEN", none) },
        instruction("CONSTANT", none),
        Instruction { clobbers: &[PhysReg(3)], ..instruction("DIVIDE", none) },
        instruction("CALL", Properties::CALL),
        instruction("BRANCH", Properties::BRANCH),
        instruction("RETURN", Properties::RETURN),
        instruction("IN_MEMORY", none),
    ];
    Box::leak(Box::new(mock::target(units, classes, saved, instructions)))
}

/// `count` integer registers at two widths, a third of them callee-saved, and five vector registers.
pub fn flat(count: u16) -> Machine {
    let (integers, vectors) = (registers(1..=count), registers(count + 1..=count + 5));
    let target = target(
        (0..count + 5).map(|unit| vec![unit]).collect(),
        vec![(8, integers.clone()), (4, integers), (4, registers(1..=4)), (16, vectors.clone()), (8, vectors.clone())],
        registers(count - count / 3 + 1..=count),
        4,
    );
    let families = vec![
        Family { values: classes([0, 1]), narrow: classes([2]), fixed: registers(1..=4) },
        Family { values: classes([3, 4]), narrow: vec![], fixed: vectors[..2].into() },
    ];
    Machine { target, families }
}

/// Twelve byte registers that also form six pairs, with small classes of each, some of them disjoint.
pub fn paired() -> Machine {
    let units = (0..12).map(|unit| vec![unit]).chain((0..6).map(|pair| vec![2 * pair, 2 * pair + 1]));
    let target = target(
        units.collect(),
        vec![
            (1, registers(1..=12)),
            (1, registers(5..=10)),
            (2, registers(13..=18)),
            (2, registers(16..=17)),
            (2, registers([15])),
        ],
        registers(9..=12),
        2,
    );
    let families = vec![
        Family { values: classes([0]), narrow: classes([1]), fixed: registers(1..=2) },
        Family { values: classes([2]), narrow: classes([3, 4]), fixed: registers([14]) },
    ];
    Machine { target, families }
}
