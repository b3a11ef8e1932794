//! Made-up targets and random choices for tests.

use super::*;

pub fn leak<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    items.into_iter().collect::<Vec<_>>().leak()
}

pub fn registers(numbers: impl IntoIterator<Item = u16>) -> Vec<PhysReg> {
    numbers.into_iter().map(PhysReg).collect()
}

pub const fn instruction(name: &'static str, properties: Properties) -> Instruction {
    Instruction {
        name,
        operands: &[],
        properties,
        features: FeatureTest::ALWAYS,
        clobbers: &[],
        inverse: None,
        assembly: &[],
        encoding: &[],
        expansion: None,
        shorter: &[],
        untied: &[],
        spill_forms: &[],
        wider: &[],
        fusions: &[],
    }
}

/// A little-endian target of 64 bits that has nothing yet.
pub fn blank_target() -> Target {
    Target {
        name: "mock",
        elf_machine: 0,
        pointer_bytes: 8,
        big_endian: false,
        features: &[],
        processors: &[],
        abis: &[],
        registers: &[],
        unit_count: 0,
        classes: &[],
        pointer_class: ClassId(0),
        instructions: &[],
        relocations: &[],
        conventions: &[],
        frame: FrameInfo::default(),
        predication: None,
        multiples: &[],
        packets: None,
        virtual_machine: None,
        object: ObjectInfo::default(),
        assembly: AssemblyInfo::default(),
        intrinsics: &[],
        syntax: Syntax {
            comment: "#",
            dollar_in_names: false,
            brackets_quoted_names: false,
            register_prefix: "",
            nops: &[],
            unwind_section_type: 0,
            function_alignment: 1,
            loop_alignment: 1,
        },
    }
}

/// `units` are those of registers 1 and up. The last register of the first class is the frame pointer.
pub fn target(
    units: Vec<Vec<u16>>,
    classes: Vec<(u8, Vec<PhysReg>)>,
    saved: Vec<PhysReg>,
    instructions: impl IntoIterator<Item = Instruction>,
) -> Target {
    let unit_count = units.iter().flatten().max().unwrap() + 1;
    let frame_pointer = *classes[0].1.last().unwrap();
    let register = |(index, units): (usize, Vec<u16>)| Register {
        names: leak([&*format!("r{index}").leak()]),
        encoding: 0,
        dwarf_number: 0,
        units: leak(units),
        parts: &[],
    };
    let class = |(bytes, registers): (u8, Vec<PhysReg>)| RegisterClass {
        name: "class",
        registers: leak(registers),
        features: FeatureTest::ALWAYS,
        name_index: 0,
        bytes,
        copy: &[],
        spill: &[],
        reload: &[],
    };
    let generic = ["PHI", "COPY", "IMPLICIT_DEF", "ENTRY", "SPILL", "RELOAD", "LABEL", "UNWIND"];
    let instructions = generic.map(|name| instruction(name, Properties(0))).into_iter().chain(instructions);
    Target {
        registers: leak([vec![]].into_iter().chain(units).enumerate().map(register)),
        unit_count,
        classes: leak(classes.into_iter().map(class)),
        instructions: leak(instructions),
        conventions: leak([CallingConv { names: &["ccc"], callee_saved: leak(saved), ..Default::default() }]),
        frame: FrameInfo { frame_pointer, stack_alignment: 16, return_address_bytes: 8, ..Default::default() },
        ..blank_target()
    }
}

/// `DAGSEL_SEEDS` asks for a longer run.
pub fn seed_count(usual: u64) -> u64 {
    std::env::var("DAGSEL_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 20) as usize % limit
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// The successors in any graph whose blocks are all reachable by forward edges, irreducible ones included.
    pub fn graph(&mut self, most_blocks: usize) -> Vec<Vec<u32>> {
        let count = 1 + self.below(most_blocks);
        let mut successors = vec![Vec::new(); count];
        for block in 1..count {
            let from = block - 1 - self.below(block.min(3));
            successors[from].push(block as u32);
        }
        let has_cycles = self.below(3) != 0;
        for (from, list) in (0..).zip(&mut successors) {
            for _ in 0..self.below(3) {
                let to = self.below(count) as u32;
                if to != 0 && (has_cycles || to > from) && !list.contains(&to) {
                    list.push(to);
                }
            }
        }
        successors
    }
}
