//! Runs a function of the made-up machine, as allocated or as laid out.
//!
//! Laid-out code must also keep the calling convention, and be possible to unwind before every instruction.

use super::machine::*;
use crate::mir::{Function, Operand, StackKind, UnwindStep};
use crate::target::{Opcode, PhysReg, Target};
use std::collections::BTreeMap;

const FRAME_ADDRESS: i64 = 0x10_0000 + 16;
const SP: usize = STACK_POINTER as usize;
const RA: usize = RETURN_ADDRESS as usize;

#[derive(Default, PartialEq, Debug)]
pub struct Trace {
    pub observed: Vec<i64>,
    pub has_returned: bool,
}

#[derive(Clone)]
struct UnwindRow {
    frame_address: (PhysReg, i32),
    saved: BTreeMap<PhysReg, i32>,
}

/// The row before each instruction.
fn unwind_table(target: &Target, function: &Function) -> Vec<UnwindRow> {
    let pushed = target.frame.return_address_bytes as i32;
    let saved = (pushed != 0).then_some((PhysReg(RETURN_ADDRESS), -pushed)).into_iter().collect();
    let mut row = UnwindRow { frame_address: (PhysReg(STACK_POINTER), pushed), saved };
    let rows = function.code.iter().map(|&inst| {
        if let (Opcode::UNWIND, &[Operand::Immediate(step)]) = (inst.opcode, function.operands_of(inst)) {
            match function.unwind_steps[step as usize] {
                UnwindStep::FrameAddress(base, offset) => row.frame_address = (base, offset),
                UnwindStep::FrameAddressOffset(offset) => row.frame_address.1 = offset,
                UnwindStep::Saved(register, offset) => drop(row.saved.insert(register, offset)),
                UnwindStep::Restored(register) => drop(row.saved.remove(&register)),
                UnwindStep::Window(..) => unreachable!("the machine has no windows"),
            }
        }
        row.clone()
    });
    rows.collect()
}

struct State {
    registers: [i64; RA + 1],
    /// Each word, and whether it was pushed. Those read as zero, as do words never written.
    memory: BTreeMap<i64, (i64, bool)>,
    is_zero: bool,
    is_below: bool,
}

impl State {
    fn push(&mut self, value: i64) {
        self.registers[SP] -= 8;
        self.memory.insert(self.registers[SP], (value, true));
    }

    fn load(&self, address: i64) -> i64 {
        self.memory.get(&address).filter(|word| !word.1).map_or(0, |word| word.0)
    }

    /// The carry is not that of a comparison with zero.
    fn result(&mut self, value: i64) -> Option<i64> {
        (self.is_zero, self.is_below) = (value == 0, true);
        Some(value)
    }

    fn check_unwinding(&self, row: &UnwindRow, at_entry: &[i64]) {
        let (base, offset) = row.frame_address;
        assert_eq!(self.registers[base.index()] + i64::from(offset), FRAME_ADDRESS, "the frame address is wrong");
        for register in CALLEE_SAVED.into_iter().chain([RETURN_ADDRESS]).map(PhysReg) {
            let found = match row.saved.get(&register) {
                Some(&offset) => self.memory.get(&(FRAME_ADDRESS + i64::from(offset))).map(|word| word.0),
                None => Some(self.registers[register.index()]),
            };
            assert_eq!(found, Some(at_entry[register.index()]), "unwinding loses {register:?}");
        }
    }
}

pub fn run(target: &Target, function: &Function, is_laid_out: bool, input: i64, steps: u32) -> Trace {
    let rows = unwind_table(target, function);
    let mut at_entry: [i64; RA + 1] =
        std::array::from_fn(|index| if index < 5 { input >> index & 3 } else { 77 * index as i64 });
    at_entry[SP] = if is_laid_out { FRAME_ADDRESS } else { FRAME_ADDRESS / 2 };
    let memory = BTreeMap::from([(FRAME_ADDRESS, (41, false)), (FRAME_ADDRESS + 8, (42, false))]);
    let mut state = State { registers: at_entry, memory, is_zero: false, is_below: false };
    if target.frame.return_address_bytes != 0 {
        state.push(at_entry[RA]);
    }
    let sp_at_entry = state.registers[SP];
    let red_zone = if function.frame.forbids_red_zone { 0 } else { target.frame.red_zone.into() };
    let slot_address = |slot: u32| match function.frame.objects[slot as usize].kind {
        StackKind::Incoming => FRAME_ADDRESS,
        StackKind::Outgoing => 1 << 30,
        _ => i64::from(slot + 2) << 30,
    };
    let mut trace = Trace::default();
    let (mut block, mut next) = (0, function.blocks[0].code.start);
    for _ in 0..steps {
        if next == function.blocks[block as usize].code.end {
            block = if is_laid_out { block + 1 } else { function.successors(block).last().unwrap().to };
            next = function.blocks[block as usize].code.start;
            continue;
        }
        let inst = function.code[next as usize];
        let (name, operands) = (target.instruction(inst.opcode).name, function.operands_of(inst));
        if is_laid_out && inst.opcode != Opcode::UNWIND {
            // A signal handler may run at any time.
            state.memory = state.memory.split_off(&(state.registers[SP] - red_zone));
            state.check_unwinding(&rows[next as usize], &at_entry);
            assert!(inst.opcode >= Opcode::LABEL && target.instruction(inst.opcode).expansion.is_none());
            assert!(!operands.iter().any(|operand| matches!(operand, Operand::Slot(_) | Operand::Successor(_))));
        }
        next += 1;
        let [a, b, c] = [0, 1, 2].map(|index| match operands.get(index) {
            Some(&Operand::Register { phys, .. }) => state.registers[phys.index()],
            Some(&Operand::Slot(slot)) => slot_address(slot),
            operand => operand.and_then(|&it| function.immediate_value(it)).unwrap_or(0),
        });
        let (mut output, mut destination) = (None, None);
        let mut branch_if = |condition: bool| destination = condition.then(|| operands[0]);
        match name {
            "ENTRY" | "LABEL" | "UNWIND" => {}
            "COPY" | "move" | "set" => output = Some(b),
            "zero" => output = state.result(0),
            "add" | "addi" => output = state.result(b.wrapping_add(c)),
            "andi" => output = state.result(b & c),
            "sum" | "address" => output = Some(b.wrapping_add(c)),
            "RELOAD" | "load" => output = Some(state.load(b + c)),
            "SPILL" | "store" => drop(state.memory.insert(b + c, (a, false))),
            "push" => state.push(a),
            "pop" => {
                output = Some(state.memory[&state.registers[SP]].0);
                state.registers[SP] += 8;
            }
            "compare" => (state.is_zero, state.is_below) = (a == b, a < b),
            "test" => (state.is_zero, state.is_below) = (a & b == 0, false),
            "is_below" => output = Some(state.is_below.into()),
            "if_equal" => branch_if(state.is_zero),
            "if_unequal" => branch_if(!state.is_zero),
            "if_below" => branch_if(state.is_below),
            "if_not_below" => branch_if(!state.is_below),
            "if_not_above" => branch_if(state.is_below || state.is_zero),
            "if_above" => branch_if(!state.is_below && !state.is_zero),
            "jump" => branch_if(true),
            "dispatch" => {
                let entries = &function.jump_tables[b as usize].entries;
                let entry = entries[a as usize % entries.len()];
                destination = Some(if is_laid_out { Operand::Block(entry) } else { Operand::Successor(entry) });
            }
            "observe" => trace.observed.push(a),
            "expect_aligned" => assert_eq!((a + b) % c, 0, "an object is misaligned"),
            "call" => {
                if function.frame.objects.iter().any(|object| object.kind == StackKind::Outgoing) {
                    trace.observed.push(state.load(if is_laid_out { state.registers[SP] } else { 1 << 30 }));
                }
                assert!(!is_laid_out || state.registers[SP] % 16 == 0, "the stack is misaligned");
                state.memory = state.memory.split_off(&state.registers[SP]);
                let count = trace.observed.len();
                [1, 2, 3, 4, 9, RA].iter().for_each(|&index| state.registers[index] = ((count + index) % 3) as i64);
                state.result(1);
            }
            "return" => {
                assert!(!is_laid_out || state.registers[SP] == sp_at_entry);
                assert!(
                    !is_laid_out
                        || CALLEE_SAVED.iter().all(|&it| state.registers[it as usize] == at_entry[it as usize])
                );
                trace.observed.push(a);
                trace.has_returned = true;
                break;
            }
            _ => panic!("`{name}` can't run"),
        }
        if let Some(value) = output {
            state.registers[operands[0].phys().unwrap().index()] = value;
        }
        match destination {
            None => continue,
            Some(Operand::Block(to)) => block = to,
            Some(Operand::Successor(position)) => block = function.successors(block)[position as usize].to,
            Some(label) => {
                let is_it = |index: &u32| {
                    let inst = function.code[*index as usize];
                    inst.opcode == Opcode::LABEL && function.operands_of(inst) == [label]
                };
                next = (0..function.code.len() as u32).find(is_it).unwrap();
                continue;
            }
        }
        next = function.blocks[block as usize].code.start;
    }
    trace
}
