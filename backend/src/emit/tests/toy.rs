//! A machine with just enough to exercise emission.

use crate::emit::{Emitter, Encoder, Options, Printer};
use crate::error::Result;
use crate::mir::{self, Operand, Role, Symbol, SymbolRef};
use crate::target::*;

pub const RET: Opcode = Opcode(8);
pub const JUMP: Opcode = Opcode(9);
pub const SHORT_JUMP: Opcode = Opcode(10);
pub const CALL: Opcode = Opcode(11);
/// Stores a byte at a symbol, so that the instruction goes on after its fixup.
pub const STORE: Opcode = Opcode(12);
/// One word with a register and a destination that is scattered over two fields.
pub const LOOP: Opcode = Opcode(13);

pub const DISTANCE: RelocationId = RelocationId(0);
pub const R1: PhysReg = PhysReg(1);

const BYTE: Range = Range { bits: 8, signed: true, shift: 0, spare: 0 };
const LONG: Range = Range { bits: 32, ..BYTE };

const PSEUDO: Instruction = crate::target::mock::instruction("PSEUDO", Properties(0));

fn encode_address(encoder: &mut Encoder, arguments: &[Argument]) {
    if let &[Argument::Number(mode), Argument::Operand(address)] = arguments {
        encoder.byte(mode);
        encoder.value(address.into(), 4);
    }
}

fn print_address(printer: &mut Printer, index: usize) {
    printer.print(index);
    printer.text("(%rip)");
}

#[rustfmt::skip]
static INSTRUCTIONS: &[Instruction] = &[
    PSEUDO, PSEUDO, PSEUDO, PSEUDO, PSEUDO, PSEUDO, PSEUDO, PSEUDO,
    Instruction { assembly: &[AsmPiece::Text("ret")], encoding: &[Piece::Byte(0xc3)], ..PSEUDO },
    Instruction {
        operands: &[OperandInfo::Label { range: LONG, relocation: DISTANCE }],
        properties: Properties::BRANCH,
        assembly: &[AsmPiece::Text("jmp.d32 "), AsmPiece::Operand(0)],
        encoding: &[Piece::Byte(0xe9), Piece::Operand { index: 0, bytes: 4 }],
        shorter: &[Rewrite {
            checks: &[OperandCheck::Fits(0, BYTE)],
            features: FeatureTest::ALWAYS,
            result: &[TemplateInst { opcode: SHORT_JUMP, operands: &[Source::Hole(0)] }],
        }],
        ..PSEUDO
    },
    Instruction {
        operands: &[OperandInfo::Label { range: BYTE, relocation: DISTANCE }],
        properties: Properties::BRANCH,
        assembly: &[AsmPiece::Text("jmp "), AsmPiece::Operand(0)],
        encoding: &[Piece::Byte(0xeb), Piece::Operand { index: 0, bytes: 1 }],
        ..PSEUDO
    },
    Instruction {
        operands: &[OperandInfo::Immediate(LONG)],
        assembly: &[AsmPiece::Text("call "), AsmPiece::Operand(0)],
        encoding: &[Piece::Byte(0xe8), Piece::Operand { index: 0, bytes: 4 }],
        ..PSEUDO
    },
    Instruction {
        operands: &[OperandInfo::Immediate(LONG), OperandInfo::Immediate(BYTE)],
        assembly: &[
            AsmPiece::Text("movb $"), AsmPiece::Operand(1), AsmPiece::Text(", "),
            AsmPiece::Custom(Some(print_address), None, 0),
        ],
        encoding: &[
            Piece::Byte(0xc6),
            Piece::Custom { write: encode_address, arguments: &[Argument::Number(5), Argument::Operand(0)] },
            Piece::Operand { index: 1, bytes: 1 },
        ],
        ..PSEUDO
    },
    Instruction {
        name: "LOOP",
        operands: &[
            OperandInfo::Register { role: Role::Use, class: ClassId(0), fixed: PhysReg::NONE },
            OperandInfo::Label { range: BYTE, relocation: RelocationId(1) },
        ],
        properties: Properties::BRANCH,
        assembly: &[AsmPiece::Text("loop "), AsmPiece::Operand(0), AsmPiece::Text(", "), AsmPiece::Operand(1)],
        encoding: &[Piece::Word { bytes: 2, bits: 0x0a00, fields: &[
            Field { operand: 1, from: 0, to: 0, width: 4 },
            Field { operand: 0, from: 0, to: 4, width: 4 },
            Field { operand: 1, from: 4, to: 12, width: 4 },
        ] }],
        ..PSEUDO
    },
];

const fn relocation(elf_type: u32, bytes: u8, base: RelocationBase, for_data: bool) -> Relocation {
    Relocation {
        companion_shares_symbol: false,
        elf_type,
        bytes,
        base,
        prefix: "",
        suffix: "",
        for_data,
        needs_symbol: false,
        for_code: false,
        for_thread_offset: false,
        signed_low_bits: 0,
        comes_last: false,
        ahead: 0,
        addend: &[],
        addend_bits: 64,
        companion: None,
        companion_routine: "",
        skipped: 0,
    }
}

static RELOCATIONS: &[Relocation] = &[
    relocation(2, 4, RelocationBase::InstructionEnd, false),
    relocation(2, 4, RelocationBase::Field, true),
    relocation(1, 8, RelocationBase::Absolute, true),
    relocation(10, 4, RelocationBase::Absolute, true),
];

pub fn target(pointer_bytes: u8, big_endian: bool) -> Target {
    const NONE: Register = Register { names: &["none"], encoding: 0, dwarf_number: 16, units: &[], parts: &[] };
    Target {
        name: "toy",
        elf_machine: 62,
        pointer_bytes,
        big_endian,
        registers: &[NONE, Register { names: &["r1", "w1"], encoding: 9, dwarf_number: 7, ..NONE }],
        classes: &[RegisterClass {
            name: "W",
            registers: &[R1],
            features: FeatureTest::ALWAYS,
            name_index: 1,
            bytes: 4,
            copy: &[],
            spill: &[],
            reload: &[],
        }],
        instructions: INSTRUCTIONS,
        relocations: RELOCATIONS,
        frame: FrameInfo {
            stack_pointer: R1,
            frame_pointer: R1,
            base_pointer: R1,
            return_address: PhysReg::NONE,
            stack_alignment: 16,
            return_address_bytes: pointer_bytes.into(),
            jump: JUMP,
            ..Default::default()
        },
        syntax: Syntax {
            comment: "#",
            dollar_in_names: false,
            brackets_quoted_names: false,
            register_prefix: "%",
            nops: &[&[0x90], &[0x66, 0x90]],
            unwind_section_type: 1,
            function_alignment: 16,
            loop_alignment: 8,
        },
        ..mock::blank_target()
    }
}

/// Builds machine code, starting in the entry block.
pub struct Builder(pub mir::Function);

impl Builder {
    pub fn new() -> Self {
        let mut builder = Self(mir::Function::default());
        builder.block();
        builder
    }

    pub fn block(&mut self) -> &mut mir::Block {
        let start = self.0.code.len() as u32;
        self.0.blocks.push(mir::Block { code: start..start, ..Default::default() });
        self.0.blocks.last_mut().unwrap()
    }

    pub fn inst(&mut self, opcode: Opcode, operands: &[Operand]) {
        let inst = self.0.new_inst(opcode, operands, 0);
        self.0.code.push(inst);
        self.0.blocks.last_mut().unwrap().code.end += 1;
    }

    pub fn filler(&mut self, bytes: usize) {
        (0..bytes).for_each(|_| self.inst(RET, &[]));
    }

    pub fn symbol(&mut self, symbol: Symbol, addend: i64) -> Operand {
        self.0.symbols.push(SymbolRef { symbol, addend, relocation: DISTANCE });
        Operand::Symbol(self.0.symbols.len() as u32 - 1)
    }
}

/// Emits a module, with the code that `build` makes for each function, given its name.
pub fn emit(target: &Target, options: Options, source: &str, build: impl Fn(&str, &mut Builder)) -> Result<Vec<u8>> {
    let layout =
        format!("{}-p:{bits}:{bits}", if target.big_endian { "E" } else { "e" }, bits = 8 * target.pointer_bytes);
    let module = crate::read::module(source.as_bytes(), &layout)?;
    let emitter = Emitter::new(target, &module, options)?;
    let mut assembler = Default::default();
    let functions = module.defined_functions().map(|id| {
        let mut builder = Builder::new();
        build(&module[id].display_name(), &mut builder);
        emitter.function(&mut assembler, id, &mut builder.0, None)
    });
    emitter.finish(&functions.collect::<Result<Vec<_>>>()?)
}
