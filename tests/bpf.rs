//! BPF objects, as a loader sees them.
#![cfg(any(feature = "all-targets", feature = "bpf"))]

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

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

#[test]
fn maps_and_sections_reach_the_loader_in_both_byte_orders() {
    for (triple, is_little) in [("bpfel", true), ("bpfeb", false)] {
        let object = compile(include_str!("run/bpf-helper.ll"), triple, true).unwrap();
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
