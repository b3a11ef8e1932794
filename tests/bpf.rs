//! BPF objects, loaded as a loader would and run under `rbpf`.
#![cfg(any(feature = "all-targets", feature = "bpf"))]

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind};
use std::collections::HashMap;

fn compile(source: &str, triple: &str, optimize: bool) -> Result<Vec<u8>, String> {
    let options = dagsel::Options {
        triple: Some(triple.into()),
        format: dagsel::Format::Object,
        optimize,
        verify: true,
        ..Default::default()
    };
    dagsel::compile(source.as_bytes(), &options).map(|output| output.bytes).map_err(|error| error.to_string())
}

/// Runs the function `entry`, with all data in the packet and a helper 7 that gives its first argument squared.
fn run(object: &[u8]) -> u64 {
    let (file, mut data, mut starts) = (object::File::parse(object).unwrap(), vec![0u8; 1 << 16], HashMap::new());
    // A call of the entry, and an exit.
    let (mut code, mut used) = (vec![0x85, 0x10, 0, 0, 0, 0, 0, 0, 0x95, 0, 0, 0, 0, 0, 0, 0], 0);
    for section in file.sections().filter(|section| section.kind() != SectionKind::Metadata) {
        let bytes = section.data().unwrap();
        if section.kind() == SectionKind::Text {
            starts.insert(section.index(), code.len() as u64);
            code.extend(bytes);
        } else {
            starts.insert(section.index(), data[used..].as_ptr() as u64);
            data[used..][..bytes.len()].copy_from_slice(bytes);
            used += section.size().next_multiple_of(16) as usize;
        }
    }
    let address = |symbol: object::Symbol| starts[&symbol.section_index().unwrap()] + symbol.address();
    let mut places = vec![(0, address(file.symbol_by_name("entry").unwrap()))];
    for section in file.sections().filter(|section| section.kind() == SectionKind::Text) {
        for (offset, relocation) in section.relocations() {
            let RelocationTarget::Symbol(symbol) = relocation.target() else { panic!("no symbol") };
            places.push(((starts[&section.index()] + offset) as usize, address(file.symbol_by_index(symbol).unwrap())));
        }
    }
    for (place, address) in places {
        let addend = i32::from_le_bytes(code[place + 4..place + 8].try_into().unwrap());
        let is_call = code[place] == 0x85;
        let value = if is_call { (address as i64 - place as i64) / 8 - 1 } else { address as i64 + i64::from(addend) };
        code[place + 4..place + 8].copy_from_slice(&value.to_le_bytes()[..4]);
        if !is_call {
            code[place + 12..place + 16].copy_from_slice(&value.to_le_bytes()[4..]);
        }
    }
    let mut machine = rbpf::EbpfVmRaw::new(Some(&code)).unwrap();
    machine.register_helper(7, |a, _, _, _, _| a * a).unwrap();
    machine.execute_program(&mut data).unwrap()
}

#[test]
fn a_program_runs() {
    for optimize in [false, true] {
        assert_eq!(run(&compile(include_str!("bpf/checksum.ll"), "bpfel", optimize).unwrap()), 0x3100_0000_0000_8FD2);
    }
}

#[test]
fn maps_and_sections_reach_the_loader_in_both_byte_orders() {
    for (triple, is_little) in [("bpfel", true), ("bpfeb", false)] {
        let object = compile(include_str!("bpf/checksum.ll"), triple, true).unwrap();
        let file = object::File::parse(&*object).unwrap();
        assert_eq!(file.is_little_endian(), is_little);
        let named = file.section_by_name("socket").unwrap().relocations().map(|(_, it)| match it.target() {
            RelocationTarget::Symbol(symbol) => file.symbol_by_index(symbol).unwrap().name().unwrap(),
            _ => "",
        });
        let named: Vec<_> = named.collect();
        assert!(named.contains(&"counts") && named.contains(&"mix") && file.section_by_name(".maps").is_some());
    }
}

#[test]
fn what_the_machine_lacks_is_a_clear_error() {
    for (body, cause) in [
        ("%sum = fadd float %x, %x\nstore float %sum, ptr %p", "no floats"),
        ("%big = alloca [513 x i8]\nstore ptr %big, ptr %p", "512 bytes"),
        ("%any = alloca i8, i32 %n\nstore ptr %any, ptr %p", "512 bytes"),
        ("%half = sdiv i32 7, %n\nstore i32 %half, ptr %p", "signed division"),
        ("call void %p(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6)", "no place for an argument"),
    ] {
        let error =
            compile(&format!("define void @f(ptr %p, float %x, i32 %n) {{\n{body}\nret void\n}}"), "bpfel", true);
        assert!(error.as_ref().is_err_and(|error| error.contains(cause)), "{body}: {error:?}");
    }
}
