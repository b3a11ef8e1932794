//! Allocates random functions for made-up machines, under the checker.

mod machines;
mod random;

use super::{Allocator, check};
use crate::cfg::{Cfg, Loops};
use crate::mir::{Function, Operand};
use crate::target::{Opcode, mock};
use machines::Machine;

fn graph_of(function: &Function) -> (Cfg, Loops) {
    let (mut cfg, mut loops) = (Cfg::default(), Loops::default());
    function.compute_cfg(&mut cfg);
    loops.compute(&cfg);
    (cfg, loops)
}

fn allocate_random_functions(machine: Machine) {
    let mut allocator = Allocator::default();
    for seed in 0..mock::seed_count(150) {
        let mut function = random::function(&machine, seed);
        let (cfg, loops) = graph_of(&function);
        if let Err(error) = allocator.run(machine.target, &mut function, &cfg, &loops, seed % 4 != 0, true) {
            let input = random::function(&machine, seed);
            panic!("{}\n{}\nseed {seed}: {error}", input.display(machine.target), function.display(machine.target));
        }
        assert!(function.code.iter().all(|inst| inst.opcode != Opcode::PHI));
    }
}

#[test]
fn random_functions_with_few_registers() {
    allocate_random_functions(machines::flat(6));
}

#[test]
fn random_functions_with_fifteen_registers() {
    allocate_random_functions(machines::flat(15));
}

#[test]
fn random_functions_with_three_hundred_registers() {
    allocate_random_functions(machines::flat(300));
}

#[test]
fn random_functions_with_pairs_and_small_classes() {
    allocate_random_functions(machines::paired());
}

#[test]
fn the_checker_notices_a_reload_from_the_wrong_slot() {
    let machine = machines::flat(6);
    let (mut tried, mut noticed) = (0, 0);
    for seed in 0..60 {
        let mut function = random::function(&machine, seed);
        let input = check::copy_input(&function);
        let (cfg, loops) = graph_of(&function);
        Allocator::default().run(machine.target, &mut function, &cfg, &loops, true, false).unwrap();
        let reload = function.code.iter().find(|inst| inst.opcode == Opcode::RELOAD).copied();
        if let Some(reload) = reload.filter(|_| check::check(machine.target, &input, &function, &cfg).is_ok()) {
            let unwritten = function.frame.add(crate::mir::StackKind::Spill, 16, 16);
            function.operands[reload.first_operand as usize + 1] = Operand::Slot(unwritten);
            tried += 1;
            noticed += usize::from(check::check(machine.target, &input, &function, &cfg).is_err());
        }
    }
    // A reload of a value that only a dead phi takes may go wrong unseen.
    assert!(tried >= 5 && noticed * 10 >= tried * 8, "{noticed} of {tried}");
}
