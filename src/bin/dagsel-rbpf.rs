//! `dagsel-rbpf OBJECT...` links little-endian BPF objects and runs their `main` under `rbpf`, for tests and fuzzing.
//!
//! With `--link` first, it only says whether they can run. Helper 1 writes a byte. The address of a function is its
//! offset in the code as it is linked.

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind};
use std::collections::HashMap;
use std::io::Write;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MEMORY_BYTES: usize = 1 << 22;
const CALL: u8 = 0x85;
const CALL_REGISTER: u8 = 0x8D;
const MOVE: u8 = 0xB0;
const WIDE_CONSTANT: u8 = 0x18;
const EXIT: [u8; 8] = [0x95, 0, 0, 0, 0, 0, 0, 0];

fn instruction(opcode: u8, registers: u8, offset: i16, constant: u64) -> [u8; 8] {
    (u64::from(opcode) | u64::from(registers) << 8 | u64::from(offset as u16) << 16 | constant << 32).to_le_bytes()
}

fn call(from: usize, to: u64) -> [u8; 8] {
    instruction(CALL, 0x10, 0, ((to as i64 - from as i64) / 8 - 1) as u64)
}

/// Gives the code, which starts by moving the stack to the end of `memory` and calling `main`.
fn link(files: &[object::File], memory: &mut [u8]) -> Result<Vec<u8>> {
    let (base, mut used) = (memory.as_ptr() as u64, 0);
    let top = (base + memory.len() as u64) & !7;
    let mut code = [instruction(WIDE_CONSTANT, 10, 0, top), instruction(0, 0, 0, top >> 32), EXIT, EXIT].concat();
    let (mut starts, mut globals, mut functions) = (HashMap::new(), HashMap::new(), Vec::new());
    for (number, file) in files.iter().enumerate() {
        for section in file.sections().filter(|section| section.kind() != SectionKind::Metadata) {
            let (bytes, address) = (section.data()?, (base + used).next_multiple_of(section.align().max(1)));
            if section.kind() == SectionKind::Text {
                starts.insert((number, section.index()), code.len() as u64);
                code.extend(bytes);
            } else {
                starts.insert((number, section.index()), address);
                used = address - base + section.size();
                let place = memory.get_mut((address - base) as usize..used as usize).ok_or("the data will not fit")?;
                place[..bytes.len()].copy_from_slice(bytes);
            }
        }
        for symbol in file.symbols() {
            let Some(start) = symbol.section_index().and_then(|index| starts.get(&(number, index))) else { continue };
            functions.extend((symbol.kind() == SymbolKind::Text).then_some(start + symbol.address()));
            globals.extend(symbol.is_global().then_some((symbol.name()?, start + symbol.address())));
        }
    }
    let global = |name: &str| globals.get(name).copied().ok_or_else(|| format!("`{name}` is not defined"));
    code[16..24].copy_from_slice(&call(16, global("main")?));
    for (number, file) in files.iter().enumerate() {
        for section in file.sections() {
            for (offset, relocation) in section.relocations() {
                let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
                let (symbol, place) = (file.symbol_by_index(symbol)?, starts[&(number, section.index())] + offset);
                let own = symbol.section_index().map(|index| Ok(starts[&(number, index)] + symbol.address()));
                let address = own.unwrap_or_else(|| global(symbol.name().unwrap_or("")))?;
                if section.kind() == SectionKind::Text {
                    relocate(&mut code[place as usize..], place as usize, address)?;
                } else {
                    let word: &mut [u8; 8] = (&mut memory[(place - base) as usize..][..8]).try_into()?;
                    *word = u64::from_le_bytes(*word).wrapping_add(address).to_le_bytes();
                }
            }
        }
    }
    replace_indirect_calls(&mut code, &functions);
    replace_atomics(code.as_chunks().0)
}

fn relocate(code: &mut [u8], place: usize, address: u64) -> Result<()> {
    let addend = i64::from(i32::from_le_bytes(code[4..8].try_into()?));
    if code[0] == CALL {
        code[..8].copy_from_slice(&call(place, address.wrapping_add_signed((addend + 1) * 8)));
    } else {
        let value = address.wrapping_add_signed(addend).to_le_bytes();
        code[4..8].copy_from_slice(&value[..4]);
        code[12..16].copy_from_slice(&value[4..]);
    }
    Ok(())
}

/// `rbpf` has none, so each calls a routine that compares its register with the address of every function.
fn replace_indirect_calls(code: &mut Vec<u8>, functions: &[u64]) {
    let mut routines = HashMap::new();
    for place in (0..code.len()).step_by(8) {
        let &[CALL_REGISTER, register] = &code[place..place + 2] else { continue };
        let routine = *routines.entry(register).or_insert_with(|| {
            let start = code.len() as u64;
            for &function in functions {
                code.extend([instruction(0x55, register, 2, function), call(code.len() + 8, function), EXIT].concat());
            }
            code.extend(EXIT);
            start
        });
        code[place..place + 8].copy_from_slice(&call(place, routine));
    }
}

/// What an atomic instruction does where there is one thread. It borrows two registers, and keeps them below the frame.
fn without_atomic(word: [u8; 8]) -> Vec<[u8; 8]> {
    let [opcode @ (0xC3 | 0xDB), registers, low, high, action, ..] = word else { return vec![word] };
    let (base, value, offset) = (registers & 15, registers >> 4, i16::from_le_bytes([low, high]));
    let free: Vec<_> = (1..=4).filter(|&it| it != base && it != value).collect();
    let (old, new, size) = (free[0], free[1], opcode & 0x18);
    let (arithmetic, branch) = if size == 0 { (4, 6) } else { (7, 5) };
    let compute = |operation: u8, to: u8, from: u8| instruction(operation | 8 | arithmetic, from << 4 | to, 0, 0);
    let store = |from: u8| instruction(0x63 | size, from << 4 | base, offset, 0);
    let borrowed = [(old, -520), (new, -528)];
    let mut code = Vec::from(borrowed.map(|(it, at)| instruction(0x7B, it << 4 | 10, at, 0)));
    code.push(instruction(0x61 | size, base << 4 | old, offset, 0));
    match action {
        0xF1 => code.extend([instruction(0x58 | branch, old, 1, 0), store(value), compute(MOVE, 0, old)]),
        0xE1 => code.extend([store(value), compute(MOVE, value, old)]),
        _ => {
            code.extend([compute(MOVE, new, old), compute(action & 0xF0, new, value), store(new)]);
            code.extend((action & 1 == 1).then(|| compute(MOVE, value, old)));
        }
    }
    code.extend(borrowed.map(|(it, at)| instruction(0x79, 10 << 4 | it, at, 0)));
    code
}

/// `rbpf` has only the atomic addition that gives no result. Branches and calls grow with the code that they pass.
fn replace_atomics(code: &[[u8; 8]]) -> Result<Vec<u8>> {
    let (mut starts, mut longer) = (Vec::new(), Vec::new());
    for &word in code {
        starts.push(longer.len());
        longer.extend(without_atomic(word));
    }
    starts.push(longer.len());
    // It counts them in 16 bits when it branches.
    i16::try_from(longer.len()).map_err(|_| "the code will not fit in the 32,767 instructions that `rbpf` can run")?;
    for (index, word) in code.iter().enumerate() {
        let distance =
            |old: i32| starts[(index + 1).wrapping_add_signed(old as isize)] as i64 - starts[index + 1] as i64;
        let moved = &mut longer[starts[index]];
        match *word {
            [CALL, 0x10, _, _, old @ ..] => {
                moved[4..].copy_from_slice(&i32::try_from(distance(i32::from_le_bytes(old)))?.to_le_bytes());
            }
            [opcode, _, low, high, ..] if matches!(opcode & 7, 5 | 6) => {
                let new = i16::try_from(distance(i16::from_le_bytes([low, high]).into()))?;
                moved[2..4].copy_from_slice(&new.to_le_bytes());
            }
            _ => {}
        }
    }
    Ok(longer.concat())
}

fn main() -> Result<ExitCode> {
    let mut arguments = std::env::args().skip(1).peekable();
    let only_links = arguments.next_if_eq("--link").is_some();
    let objects = arguments.map(std::fs::read).collect::<std::io::Result<Vec<_>>>()?;
    let files = objects.iter().map(|bytes| object::File::parse(&**bytes)).collect::<object::Result<Vec<_>>>()?;
    let mut memory = vec![0; MEMORY_BYTES];
    let code = link(&files, &mut memory)?;
    if only_links {
        return Ok(ExitCode::SUCCESS);
    }
    let mut machine = rbpf::EbpfVmRaw::new(None)?;
    // Its own stack has 512 bytes for all calls together, and its verifier lets no program use another.
    machine.set_verifier(|_| Ok(()))?;
    machine.set_stack_usage_calculator(|_, _, _| 512, Box::new(()))?;
    machine.set_program(&code)?;
    machine.register_helper(1, |byte, _, _, _, _| std::io::stdout().write_all(&[byte as u8]).is_err().into())?;
    Ok(ExitCode::from(u8::from(machine.execute_program(&mut memory)? as u32 != 0)))
}
