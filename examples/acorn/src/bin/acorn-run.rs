//! The simulator: `acorn-run FILE.o` loads one object, executes its `main`, and prints the result.

use object::{Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget};
use std::collections::HashMap;
use std::error::Error;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MEMORY_BYTES: usize = 1 << 20;
const MOST_STEPS: u32 = 100_000_000;

struct Memory(Vec<u8>);

impl Memory {
    fn bytes(&mut self, address: u32, count: usize) -> Result<&mut [u8]> {
        let bytes = self.0.get_mut(address as usize..address as usize + count);
        Ok(bytes.ok_or_else(|| format!("there is no memory at {address:#x}"))?)
    }

    fn load(&mut self, address: u32, count: usize) -> Result<u32> {
        Ok(self.bytes(address, count)?.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
    }

    fn store(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        self.bytes(address, bytes.len()).map(|place| place.copy_from_slice(bytes))
    }
}

/// Places and relocates the sections, and gives the address of `main`.
fn link(object: &[u8], memory: &mut Memory) -> Result<u32> {
    let (file, mut starts, mut end) = (object::File::parse(object)?, HashMap::new(), 4u32);
    for section in file.sections() {
        let start = end.next_multiple_of(section.align().max(4) as u32);
        memory.store(start, section.data()?)?;
        starts.insert(section.index(), start);
        end = start + section.size() as u32;
    }
    let address = |symbol: object::Symbol<'_, '_>| -> Result<u32> {
        let section =
            symbol.section_index().ok_or_else(|| format!("`{}` is not defined", symbol.name().unwrap_or("")))?;
        Ok(starts[&section] + symbol.address() as u32)
    };
    for section in file.sections() {
        for (offset, relocation) in section.relocations() {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
            let place = starts[&section.index()] + offset as u32;
            let is_distance = matches!(relocation.flags(), RelocationFlags::Elf { r_type } if r_type.0 == 2);
            let value = address(file.symbol_by_index(symbol)?)?.wrapping_add(relocation.addend() as u32);
            memory.store(place, &value.wrapping_sub(if is_distance { place } else { 0 }).to_le_bytes())?;
        }
    }
    address(file.symbol_by_name("main").ok_or("there is no `main`")?)
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or("usage: acorn-run FILE.o")?;
    println!("{}", run(&std::fs::read(path)?)?);
    Ok(())
}

fn run(object: &[u8]) -> Result<i32> {
    let mut memory = Memory(vec![0; MEMORY_BYTES]);
    let (mut next, mut r) = (link(object, &mut memory)?, [0u32; 16]);
    r[14] = MEMORY_BYTES as u32;
    for _ in 0..MOST_STEPS {
        // `main` returns to address 0.
        if next == 0 {
            return Ok(r[1] as i32);
        }
        let (here, word) = (next, memory.load(next, 4)?);
        let (opcode, d, a, constant) =
            (word as u8, word as usize >> 8 & 15, r[word as usize >> 12 & 15], (word as i32 >> 16) as u32);
        let b = if opcode % 2 == 0 { r[constant as usize & 15] } else { constant };
        let (address, destination) = (a.wrapping_add(constant), here.wrapping_add(constant << 2));
        next += 4;
        match opcode {
            0x02 | 0x03 => r[d] = a.wrapping_add(b),
            0x04 | 0x05 => r[d] = a.wrapping_sub(b),
            0x06 | 0x07 => r[d] = a & b,
            0x08 | 0x09 => r[d] = a | b,
            0x0A | 0x0B => r[d] = a ^ b,
            0x0C | 0x0D => r[d] = a.wrapping_shl(b),
            0x0E | 0x0F => r[d] = a.wrapping_shr(b),
            0x10 | 0x11 => r[d] = (a as i32).wrapping_shr(b) as u32,
            0x12 | 0x13 => r[d] = (a == b).into(),
            0x14 | 0x15 => r[d] = ((a as i32) < b as i32).into(),
            0x16 | 0x17 => r[d] = (a < b).into(),
            0x18 | 0x19 => r[d] = a.wrapping_mul(b),
            0x20 => (r[d], next) = (memory.load(next, 4)?, next + 4),
            0x22 | 0x24 | 0x26 => r[d] = memory.load(address, 1 << ((opcode - 0x22) / 2))?,
            0x23 | 0x25 | 0x27 => memory.store(address, &r[d].to_le_bytes()[..1 << ((opcode - 0x22) / 2)])?,
            0x30 | 0x31 if (a == 0) != (opcode == 0x31) => {}
            0x30..=0x32 => next = destination,
            0x33 => next = a,
            0x34 => (r[15], next) = (next, a),
            _ => return Err(format!("a trap at {here:#x}").into()),
        }
        r[0] = 0;
    }
    Err("the program does not end".into())
}
