//! A made-up machine with flags and tied operands.

use crate::mir::Role;
use crate::target::mock::{self, instruction, leak, registers};
use crate::target::*;

pub const INTEGER: ClassId = ClassId(0);
pub const FLOAT: ClassId = ClassId(1);
/// Registers 1 to 8 hold integers, and 9 and 10 floats.
pub const CALLEE_SAVED: [u16; 5] = [5, 6, 7, 8, 10];
pub const BASE_POINTER: u16 = 7;
pub const FRAME_POINTER: u16 = 8;
pub const STACK_POINTER: u16 = 11;
pub const RETURN_ADDRESS: u16 = 12;

const LOADS: Properties = Properties::MAY_LOAD;
const FLAGS: Properties = Properties::WRITES_FLAGS;
const RESULT: Properties = FLAGS.union(Properties::FLAGS_FROM_RESULT);
const ON_FLAGS: Properties = Properties::BRANCH.union(Properties::READS_FLAGS);
const ON_ZERO: Properties = ON_FLAGS.union(Properties::READS_ONLY_ZERO_AND_SIGN);
const AWAY: Properties = Properties::BRANCH.union(Properties::BARRIER);
const NOTHING: Properties = Properties(0);

/// Operands are `d`efined, `u`sed, tied (`D` and `U`) or `i`mmediate.
const INSTRUCTIONS: [(&str, &str, Properties); 27] = [
    ("move", "du", NOTHING),
    ("set", "di", NOTHING),
    ("zero", "d", FLAGS),
    ("add", "DUu", RESULT),
    ("sum", "duu", NOTHING),
    ("addi", "DUi", RESULT),
    ("andi", "DUi", RESULT),
    ("address", "dui", NOTHING),
    ("load", "dui", LOADS),
    ("store", "uui", Properties::MAY_STORE),
    ("push", "u", Properties::MAY_STORE),
    ("pop", "d", LOADS),
    ("compare", "uu", FLAGS),
    ("test", "uu", FLAGS.union(Properties::TESTS_REGISTER)),
    ("is_below", "d", Properties::READS_FLAGS),
    ("if_equal", "i", ON_ZERO),
    ("if_unequal", "i", ON_ZERO),
    ("if_below", "i", ON_FLAGS),
    ("if_not_below", "i", ON_FLAGS),
    ("if_not_above", "i", ON_FLAGS),
    ("if_above", "i", ON_FLAGS),
    ("jump", "i", AWAY),
    ("dispatch", "ui", AWAY),
    ("call", "", Properties::CALL),
    ("return", "u", Properties::RETURN.union(Properties::BARRIER)),
    ("observe", "u", Properties::SIDE_EFFECTS),
    ("expect_aligned", "uii", Properties::SIDE_EFFECTS),
];

pub fn opcode(name: &str) -> Opcode {
    Opcode(Opcode::UNWIND.0 + 1 + INSTRUCTIONS.iter().position(|row| row.0 == name).unwrap() as u16)
}

fn line(name: &str, holes: &[u8]) -> TemplateInst {
    TemplateInst { opcode: opcode(name), operands: leak(holes.iter().map(|&hole| Source::Hole(hole))) }
}

fn template(name: &str, holes: &[u8]) -> Template {
    leak([line(name, holes)])
}

fn rewrite(checks: &'static [OperandCheck], result: Template) -> &'static [Rewrite] {
    leak([Rewrite { checks, features: FeatureTest::ALWAYS, result }])
}

fn operand(letter: char) -> OperandInfo {
    let role = match letter {
        'd' => Role::Def,
        'u' => Role::Use,
        'D' => Role::TiedDef,
        'U' => Role::TiedUse,
        _ => return OperandInfo::Immediate(Range { bits: 20, signed: true, shift: 0, spare: 0 }),
    };
    OperandInfo::Register { role, class: INTEGER, fixed: PhysReg::NONE }
}

fn describe((name, operands, properties): (&'static str, &str, Properties)) -> Instruction {
    let mut info = Instruction { operands: leak(operands.chars().map(operand)), ..instruction(name, properties) };
    for [a, b] in [["if_equal", "if_unequal"], ["if_below", "if_not_below"], ["if_above", "if_not_above"]] {
        info.inverse = info.inverse.or((name == a).then(|| opcode(b))).or((name == b).then(|| opcode(a)));
    }
    let with_label = |opcode| TemplateInst { opcode, operands: &[Source::Label(0)] };
    match name {
        "set" => info.shorter = rewrite(&[OperandCheck::Equals(1, 0)], template("zero", &[0])),
        "add" => info.untied = rewrite(&[], template("sum", &[0, 1, 2])),
        "if_not_above" => info.expansion = Some(leak([line("if_equal", &[0]), line("if_below", &[0])])),
        "if_above" => {
            let lines = [with_label(opcode("if_equal")), line("if_not_below", &[0]), with_label(Opcode::LABEL)];
            info.expansion = Some(leak(lines));
        }
        _ => {}
    }
    info
}

/// With a link register, it has no red zone either.
pub fn target(has_link_register: bool) -> Target {
    let units = (0..RETURN_ADDRESS).map(|unit| vec![unit]).collect();
    let classes = vec![(8, registers(1..=8)), (8, registers(9..=10))];
    let mut target = mock::target(units, classes, registers(CALLEE_SAVED), INSTRUCTIONS.map(describe));
    let access = |name| {
        leak([TemplateInst {
            opcode: opcode(name),
            operands: &[Source::Hole(0), Source::Hole(1), Source::Immediate(0)],
        }])
    };
    let (copy, spill, reload) = (template("move", &[0, 1]), access("store"), access("load"));
    target.classes = leak(target.classes.iter().map(|class| RegisterClass { copy, spill, reload, ..*class }));
    target.frame = FrameInfo {
        stack_pointer: PhysReg(STACK_POINTER),
        frame_pointer: PhysReg(FRAME_POINTER),
        base_pointer: PhysReg(BASE_POINTER),
        return_address: PhysReg(RETURN_ADDRESS),
        stack_alignment: 16,
        return_address_bytes: if has_link_register { 0 } else { 8 },
        red_zone: if has_link_register { 0 } else { 128 },
        push: template("push", &[0]),
        pop: template("pop", &[0]),
        add_immediate: template("addi", &[0, 0, 1]),
        and_immediate: template("andi", &[0, 0, 1]),
        offset_register: template("address", &[0, 1, 2]),
        jump: opcode("jump"),
        ..Default::default()
    };
    target
}
