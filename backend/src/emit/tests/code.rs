//! Encoding, relaxation, and what functions bring with them.

use proptest::prelude::*;

use super::toy::*;
use super::{ASSEMBLY, OBJECT, assert_contains, relocations, section};
use crate::mir::{JumpTable, Operand, Symbol, UnwindStep};
use crate::target::{ClassId, Opcode};

const FUNCTION: &str = "define void @f() { ret void }";

fn code(big_endian: bool, build: impl Fn(&mut Builder)) -> crate::Result<Vec<u8>> {
    let object = emit(&target(8, big_endian), OBJECT, FUNCTION, |_, builder| build(builder))?;
    Ok(section(&object, ".text").to_vec())
}

#[test]
fn a_branch_is_short_up_to_the_edge_of_its_range() {
    let forward = |distance| {
        code(false, |f| {
            f.inst(JUMP, &[Operand::Block(1)]);
            f.filler(distance);
            f.block();
        })
    };
    let backward = |distance| {
        code(false, |f| {
            f.filler(distance);
            f.inst(JUMP, &[Operand::Block(0)]);
        })
    };
    assert_eq!(forward(127).unwrap()[..2], [0xeb, 127]);
    assert_eq!(forward(128).unwrap()[..5], [0xe9, 128, 0, 0, 0]);
    assert_eq!(backward(126).unwrap()[126..], [0xeb, 0x80]);
    assert_eq!(backward(127).unwrap()[127..], [0xe9, 0x7c, 0xff, 0xff, 0xff]);
}

/// Each block is a jump to another and then filler. Checks where every jump lands, and returns the sizes of the jumps.
fn check_jumps(blocks: &[(usize, usize, bool)]) -> Vec<usize> {
    let bytes = code(false, |f| {
        for &(destination, filler, is_aligned) in blocks {
            f.block().is_aligned = is_aligned;
            f.inst(JUMP, &[Operand::Block(1 + (destination % blocks.len()) as u32)]);
            f.filler(filler);
        }
    });
    let (bytes, mut at) = (bytes.unwrap(), 0usize);
    let jumps = blocks.iter().map(|&(_, filler, is_aligned)| {
        let start = if is_aligned { at.next_multiple_of(8) } else { at };
        let (size, distance) = match bytes[start..] {
            [0xeb, distance, ..] => (2, (distance as i8).into()),
            [0xe9, a, b, c, d, ..] => (5, i32::from_le_bytes([a, b, c, d])),
            _ => panic!("no jump at {start}"),
        };
        at = start + size + filler;
        (start, size, (start + size).wrapping_add_signed(distance as isize))
    });
    let jumps: Vec<_> = jumps.collect();
    jumps.iter().zip(blocks).for_each(|(jump, block)| assert_eq!(jump.2, jumps[block.0 % blocks.len()].0));
    jumps.iter().map(|jump| jump.1).collect()
}

proptest! {
    #[test]
    fn jumps_land_on_their_blocks(blocks in prop::collection::vec((0..60usize, 0..30usize, any::<bool>()), 1..60)) {
        check_jumps(&blocks);
    }
}

#[test]
fn a_long_chain_of_growing_branches_settles() {
    // Each jump just reaches over the next, until that one grows.
    let mut blocks: Vec<_> = (0..2000).map(|index| (index + 2, 62, false)).collect();
    blocks.extend([(0, 62, false), (2001, 0, false)]);
    let sizes = check_jumps(&blocks);
    assert!(sizes[..2001].iter().all(|&size| size == 5));
    assert_eq!(sizes[2001], 2);
}

fn small_loop(f: &mut Builder, filler: usize) {
    f.0.label_count = 1;
    f.inst(Opcode::LABEL, &[Operand::Label(0)]);
    f.filler(filler);
    f.inst(LOOP, &[Operand::physical(ClassId(0), R1), Operand::Label(0)]);
}

#[test]
fn fields_are_scattered_in_either_byte_order() {
    assert_eq!(code(false, |f| small_loop(f, 3)).unwrap()[3..], [0x9d, 0xfa]);
    assert_eq!(code(true, |f| small_loop(f, 3)).unwrap()[3..], [0xfa, 0x9d]);
    let text = emit(&target(8, false), ASSEMBLY, FUNCTION, |_, f| small_loop(f, 1)).unwrap();
    assert_contains(&text, &[".L0_1:\n\tret\n\tloop %w1, .L0_1\n"]);
}

#[test]
fn code_that_cant_be_encoded_is_an_error() {
    assert!(code(false, |f| small_loop(f, 129)).unwrap_err().message().contains("`LOOP` can't go -129 bytes"));
    assert!(code(false, |f| f.inst(Opcode::COPY, &[])).is_err());
    assert!(code(false, |f| f.inst(CALL, &[Operand::Slot(0)])).is_err());
}

const PROGRAM: &str = r#"
    $g = comdat any
    @s = private global i8 0
    @labels = global [2 x ptr] [ptr blockaddress(@f, %kept), ptr blockaddress(@f, %removed)]
    @distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@f, %kept) to i64),
                                             i64 ptrtoint (ptr @f to i64)) to i32)
    define void @f() { br label %kept  kept: ret void  removed: ret void }
    define linkonce_odr void @g() nounwind optsize comdat { ret void }
    declare extern_weak void @memcpy()
    declare hidden void @unused()"#;

fn program(name: &str, f: &mut Builder) {
    f.0.constants.push([1, 2, 3, 4][..].into());
    f.0.jump_tables.push(JumpTable { block: 0, entries: vec![1, 0] });
    f.0.unwind_steps.push(UnwindStep::FrameAddressOffset(48));
    f.inst(JUMP, &[Operand::Block(1)]);
    f.inst(Opcode::UNWIND, &[Operand::Immediate(0)]);
    let block = f.block();
    (block.is_aligned, block.address) = (name == "f", (name == "f").then_some(0));
    for (symbol, addend) in [(Symbol::Global(0), 3), (Symbol::Constant(0), 0), (Symbol::JumpTable(0), 0)] {
        let address = f.symbol(symbol, addend);
        f.inst(STORE, &[address, Operand::Immediate(-1)]);
    }
    let callee = f.symbol(Symbol::External(if name == "f" { "memcpy" } else { "memset" }), 0);
    f.inst(CALL, &[callee, Operand::Clobbers(0)]);
}

#[test]
fn functions_bring_tables_constants_and_addresses() {
    let object = emit(&target(8, false), OBJECT, PROGRAM, program).unwrap();
    assert_eq!(section(&object, ".text")[..10], [0xeb, 6, 0x66, 0x90, 0x66, 0x90, 0x66, 0x90, 0xc6, 5]);
    assert_eq!(relocations(&object, ".text"), ["10 .bss-2", "17 .L0x01020304-5", "24 .rodata-5", "30 memcpy-4"]);
    assert_eq!(section(&object, ".rodata.cst4"), [1, 2, 3, 4]);
    assert_eq!(relocations(&object, ".rodata"), ["0 .text+8", "4 .text+4"]);
    assert_eq!(section(&object, ".rodata")[8..], [8, 0, 0, 0]);
    assert_eq!(relocations(&object, ".rodata.g"), ["0 .text.g+2", "4 .text.g+4"]);
    assert_eq!(relocations(&object, ".data"), ["0 .text+8", "8 .text+0"]);
    // The flag, and two sections with their relocations.
    assert_eq!(section(&object, ".group").len(), 5 * 4);
    assert_eq!(relocations(&object, ".eh_frame"), ["32 .text+0"]);
    // Two bytes on, the frame is 48 bytes.
    assert_eq!(section(&object, ".eh_frame")[41..44], [0x42, 0x0e, 48]);
}

#[test]
fn functions_in_assembly() {
    let text = emit(&target(8, false), ASSEMBLY, PROGRAM, program).unwrap();
    assert_contains(
        &text,
        &[
            "\t.p2align\t4\n\t.globl\tf\n\t.type\tf,@function\nf:\n\t.cfi_startproc\n.L1_address:\n.L3_0:\n",
            "\tjmp .L3_1\n\t.cfi_def_cfa_offset 48\n\t.p2align\t3\n.L0_address:\n.L3_1:\n\tmovb $-1, .Ls+3(%rip)\n",
            ".L3_table0:\n\t.long\t.L3_1-.L3_table0\n",
            "\t.section\t.text.g,\"axG\",@progbits,g,comdat\n\t.weak\tg\n\t.type\tg,@function\ng:\n.L4_0:\n",
            "\t.weak\tmemcpy\n",
        ],
    );
    assert!(!String::from_utf8_lossy(&text).contains("unused"));
}
