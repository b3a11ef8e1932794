//! `dagsel-rbpf OBJECT...` links little-endian BPF objects and runs their `main` under `rbpf`, for tests and the fuzzer.
//!
//! Helper 1 writes a byte. The address of a function is its offset in the code.

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind};
use std::collections::HashMap;
use std::io::Write;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const MEMORY_BYTES: usize = 1 << 22;
const CALL: u8 = 0x85;
const CALL_REGISTER: u8 = 0x8D;
const WIDE_CONSTANT: u8 = 0x18;
const EXIT: [u8; 8] = [0x95, 0, 0, 0, 0, 0, 0, 0];

fn instruction(opcode: u8, registers: u8, offset: u8, constant: u64) -> [u8; 8] {
    (u64::from_le_bytes([opcode, registers, offset, 0, 0, 0, 0, 0]) | constant << 32).to_le_bytes()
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
    Ok(code)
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

fn main() -> Result<ExitCode> {
    let objects = std::env::args().skip(1).map(std::fs::read).collect::<std::io::Result<Vec<_>>>()?;
    let files = objects.iter().map(|bytes| object::File::parse(&**bytes)).collect::<object::Result<Vec<_>>>()?;
    let mut memory = vec![0; MEMORY_BYTES];
    let code = link(&files, &mut memory)?;
    let mut machine = rbpf::EbpfVmRaw::new(None)?;
    // Its own stack has 512 bytes for all calls together, and its verifier lets no program use another.
    machine.set_verifier(|_| Ok(()))?;
    machine.set_stack_usage_calculator(|_, _, _| 512, Box::new(()))?;
    machine.set_program(&code)?;
    machine.register_helper(1, |byte, _, _, _, _| std::io::stdout().write_all(&[byte as u8]).is_err().into())?;
    Ok(ExitCode::from(u8::from(machine.execute_program(&mut memory)? as u32 != 0)))
}
