//! Takes functions of a made-up machine through all phases between allocation and emission.

mod machine;
mod random;
mod simulate;
mod text;

use super::Layout;
use crate::mir::{Function, StackKind};
use crate::target::{Target, mock};
use crate::{frame::FrameBuilder, lower::Lowerer, peephole::Peephole};

#[derive(Default)]
struct LatePhases(Lowerer, FrameBuilder, Peephole, Layout);

impl LatePhases {
    fn run(&mut self, target: &Target, function: &mut Function, optimize: bool) -> crate::Result<()> {
        let Self(lowerer, frame, peephole, layout) = self;
        lowerer.run(target, function, optimize);
        frame.build(target, function, optimize)?;
        if optimize {
            peephole.run(target, function);
        }
        layout.run(target, function, frame, optimize);
        Ok(())
    }
}

type BlockText<'a> = (f32, &'a str, &'a [(u32, f32)]);

fn function_of(locals: &[u64], blocks: &[BlockText<'_>]) -> Function {
    let (target, mut function) = (machine::target(false), Function::default());
    for &bytes in locals {
        function.frame.add(StackKind::Local, bytes, 8);
    }
    blocks.iter().for_each(|&(frequency, code, edges)| text::add_block(&target, &mut function, frequency, code, edges));
    function
}

fn laid_out(locals: &[u64], blocks: &[BlockText<'_>]) -> Vec<String> {
    let (target, mut function) = (machine::target(false), function_of(locals, blocks));
    LatePhases::default().run(&target, &mut function, true).unwrap();
    text::show(&target, &function)
}

#[test]
fn random_functions_behave_the_same_and_unwind_everywhere() {
    let targets = [false, true].map(machine::target);
    let mut phases = LatePhases::default();
    for seed in 0..mock::seed_count(1500) {
        let target = &targets[usize::from(seed % 3 == 0)];
        let (before, mut after) = (random::function(target, seed), random::function(target, seed));
        phases.run(target, &mut after, seed % 8 != 0).unwrap();
        let outcome = std::panic::catch_unwind(|| {
            for input in [0, 11, 22, 29, 54] {
                let expected = simulate::run(target, &before, false, input, 100);
                let found = simulate::run(target, &after, true, input, 600);
                assert!(found.observed.starts_with(&expected.observed), "{found:?}, not {expected:?}");
                assert!(!expected.has_returned || found == expected, "{found:?}, not {expected:?}");
            }
        });
        assert!(outcome.is_ok(), "{}\n{}\nseed {seed}", before.display(target), after.display(target));
    }
}

#[test]
fn a_loop_is_rotated_and_aligned_and_its_cold_block_goes_last() {
    let code = laid_out(
        &[],
        &[
            (1.0, "set r2 1", &[(1, 1.0)]),
            (30.0, "observe r1; observe r2; compare r1 r2; if_equal >", &[(5, 0.03), (2, 0.97)]),
            (29.0, "test r3 r3; if_unequal >", &[(3, 0.0005), (4, 0.9995)]),
            (0.01, "observe r3", &[(4, 1.0)]),
            (29.0, "addi r1 r1 1", &[(1, 1.0)]),
            (1.0, "return r1", &[]),
        ],
    );
    let expected = [
        "set r2 1; jump block3",
        "align; test r3 r3; if_unequal block5",
        "addi r1 r1 1",
        "observe r1; observe r2; compare r1 r2; if_unequal block1",
        "return r1",
        "observe r3; jump block2",
    ];
    assert_eq!(code, expected);
}

#[test]
fn empty_blocks_vanish_and_a_pseudo_branch_is_inverted_before_it_is_expanded() {
    let code = laid_out(
        &[],
        &[
            (1.0, "compare r1 r2; if_not_above >", &[(1, 0.7), (2, 0.3)]),
            (0.7, "observe r1", &[(3, 1.0)]),
            (0.3, "COPY r1 r1", &[(3, 1.0)]),
            (1.0, "return r1", &[]),
        ],
    );
    assert_eq!(code, ["compare r1 r2; if_equal label0; if_not_below block2; LABEL label0", "observe r1", "return r1"]);
}

#[test]
fn each_handler_gets_its_own_dispatch() {
    let code = laid_out(
        &[],
        &[
            (1.0, "", &[(1, 1.0)]),
            (30.0, "addi r1 r1 1; dispatch r1", &[(2, 0.49), (3, 0.49), (4, 0.02)]),
            (15.0, "observe r2", &[(1, 1.0)]),
            (15.0, "observe r3", &[(1, 1.0)]),
            (1.0, "return r1", &[]),
        ],
    );
    assert_eq!(code[1], "align; observe r2; addi r1 r1 1; dispatch r1 0");
    assert_eq!(code[2..4], ["observe r3", "addi r1 r1 1; dispatch r1 0"]);
}

#[test]
fn flags_are_reused_and_kept() {
    let code = laid_out(
        &[],
        &[
            (1.0, "compare r1 r2; is_below r3; set r4 0; compare r1 r2; if_equal >", &[(3, 0.1), (1, 0.9)]),
            (0.9, "compare r1 r2; is_below r4; addi r1 r1 1; test r1 r1; if_equal >", &[(3, 0.1), (2, 0.9)]),
            (0.8, "COPY r3 r1; add r3 r3 r2; addi r1 r1 1; test r1 r1; set r2 0; if_below >", &[(3, 0.1), (4, 0.9)]),
            (0.3, "return r1", &[]),
            (0.7, "return r2", &[]),
        ],
    );
    assert_eq!(code[0], "compare r1 r2; is_below r3; set r4 0; if_equal block4");
    assert_eq!(code[1], "is_below r4; addi r1 r1 1; if_equal block4");
    assert_eq!(code[2], "sum r3 r1 r2; addi r1 r1 1; zero r2; test r1 r1; if_below block4");
}

#[test]
fn an_early_exit_needs_no_frame() {
    let code = laid_out(
        &[],
        &[
            (1.0, "COPY r5 r1; test r5 r5; if_equal >", &[(2, 0.4), (1, 0.6)]),
            (0.6, "call", &[(2, 1.0)]),
            (1.0, "COPY r2 r5; return r2", &[]),
        ],
    );
    let expected = [
        "test r1 r1; if_equal block3",
        "push r5; move r5 r1; call",
        "move r2 r5; pop r5; return r2",
        "move r2 r1; return r2",
    ];
    assert_eq!(code, expected);
}

#[test]
fn small_objects_lie_nearest_and_unused_ones_take_no_room() {
    let code = laid_out(&[4000, 8, 64], &[(1.0, "store r1 s0 8; store r1 s1 0; call; return r1", &[])]);
    assert_eq!(code, ["addi r11 r11 -4008; store r1 r11 16; store r1 r11 0; call; addi r11 r11 4008; return r1"]);
}

#[test]
fn a_leaf_uses_the_red_zone() {
    assert_eq!(laid_out(&[8], &[(1.0, "store r1 s0 0; return r1", &[])]), ["store r1 r11 -8; return r1"]);
}

#[test]
fn a_frame_out_of_reach_is_an_error() {
    for bytes in [1 << 19, 1 << 31, u64::MAX] {
        let mut function = function_of(&[bytes], &[(1.0, "store r1 s0 0; call; return r1", &[])]);
        let error = LatePhases::default().run(&machine::target(false), &mut function, true).unwrap_err();
        assert_eq!(error.message(), "the stack frame is too large for the instructions of mock");
    }
}
