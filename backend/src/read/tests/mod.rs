use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::Index;

use super::{BodyReader, module, triple};
use crate::error::Result;
use crate::ir::{Address, Body, Chunk, FunctionFlags, GlobalId, Relocation, TlsModel};

const SAMPLE: &str = include_str!("sample.ll");

/// Reads a whole module and prints its bodies.
fn read(source: &[u8]) -> Result<String> {
    let module = module(source, "")?;
    let (mut reader, mut body, mut text) = (BodyReader::new(), Body::default(), String::new());
    for id in module.defined_functions() {
        reader.read(&module, id, &mut body)?;
        write!(text, "{}", body.display(&module, id)).unwrap();
    }
    Ok(text)
}

#[test]
fn reads_bodies() {
    assert_eq!(read(SAMPLE.as_bytes()).unwrap(), include_str!("sample.txt"));
}

#[test]
fn reads_the_top_level() {
    assert_eq!(triple(SAMPLE.as_bytes()).as_deref(), Some("toy-unknown-linux"));
    let module = module(SAMPLE.as_bytes(), "").unwrap();
    let symbol = |name: &str| module.symbols.iter().find(|symbol| *symbol.name == *name.as_bytes()).unwrap();
    let chunks = |name| symbol(name).variable().unwrap().initializer.as_ref().unwrap().chunks().collect::<Vec<_>>();
    let pointer = Relocation { size: 8, target: Address::Symbol(GlobalId::from_u32(0)), minus: None, addend: 2 };
    assert_eq!(chunks("text"), [Chunk::Bytes(b"a\n\\\0")]);
    assert_eq!(symbol("text").variable().unwrap().string_unit, Some(1));
    assert_eq!(
        chunks("table"),
        [
            Chunk::Bytes(&[255, 0, 0, 0, 0, 0, 0, 0]),
            Chunk::Relocation(pointer),
            Chunk::Bytes(&[0, 0, 0x80, 0x3f, 0, 0, 0, 0])
        ]
    );
    assert_eq!(chunks("shared"), [Chunk::Bytes(&(-2i128).to_le_bytes())]);
    assert_eq!(symbol("shared").thread_local, Some(TlsModel::InitialExec));
    let attrs = &symbol("arithmetic").function().unwrap().attrs;
    assert_eq!(attrs.flags, FunctionFlags::NOUNWIND | FunctionFlags::NO_WRITES | FunctionFlags::UWTABLE);
    assert_eq!(attrs.get("frame-pointer"), Some("all"));
    assert_eq!(module.used, [GlobalId::from_u32(2)]);
    assert_eq!(module.int_flag("PIC Level"), Some(2));
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let variants = [
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace('\n', " ; \"} é\n").replace("  ", "\t"),
        SAMPLE.replace(", ", ", /* } */"),
        SAMPLE.trim_end().into(),
    ];
    variants.iter().for_each(|variant| assert_eq!(read(variant.as_bytes()), read(SAMPLE.as_bytes())));
}

/// `^` marks where the error must point.
fn assert_refused(marked: &str, message: &str) {
    let error = read(marked.replace('^', "").as_bytes()).expect_err(marked);
    assert!(error.message().contains(message), "{marked}: {error}");
    assert_eq!(error.offset(), marked.find('^').map(|offset| offset as u32), "{marked}: {error}");
}

#[test]
fn bad_modules_are_refused_with_place_and_cause() {
    for (source, message) in [
        ("^int main() {}", "if this is C"),
        ("\x7fELF", "ELF file"),
        ("@a = global i8 0  ^@a = global i8 0", "defined twice"),
        ("@a = global ptr ^@b", "not defined"),
        ("@a = global i8^* null", "typed pointers"),
        ("@a = global [2 x i8] ^[i8 1]", "needs 2 elements"),
        ("@a = global float ^0.1", "not an exact value"),
        ("@a = global ^i99999 0", "limit"),
        ("^@a = alias i8, ptr @a", "cycle"),
        ("define void @f() ^{ ret void", "never closed"),
    ] {
        assert_refused(source, message);
    }
}

#[test]
fn bad_bodies_are_refused_with_place_and_cause() {
    for (body, message) in [
        ("^frob i32 1", "expected an instruction"),
        ("ret i32 ^%nothing", "not defined"),
        ("br label ^%nowhere", "not defined"),
        ("%y = add i64 ^%x, 1  ret i32 0", "has type `i32`"),
        ("^%x = add i32 1, 1  ret i32 0", "defined twice"),
        ("^%y = fadd i32 %x, %x  ret i32 0", "floating-point"),
        ("^%y = zext i32 %x to i8  ret i32 0", "can't turn"),
        ("^ret i64 0", "returns `i32`"),
        ("%y = add i32 1, 1  ^next: ret i32 0", "terminator"),
        ("^%y = add i32 %y, 1  ret i32 0", "every path"),
        ("br i1 %c, label %a, label %b  a: %y = add i32 1, 1  br label %b  b: ^ret i32 %y", "every path"),
        ("br i1 %c, label %a, label %b  a: br label %b  b: ^%y = phi i32 [1, %a]  ret i32 %y", "2 edges"),
        ("^switch i32 %x, label %a [i32 1, label %a  i32 1, label %a]  a: ret i32 0", "same case twice"),
        ("top: ^br label %top", "entry block"),
    ] {
        assert_refused(&format!("define i32 @f(i32 %x, i1 %c) {{ {body} }}"), message);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let named: String = (0..10_000).map(|index| format!("%t{index} = type {{ %t{} }}\n", index + 1)).collect();
    for source in [
        format!("@a = global {}i8{} undef", "[1 x ".repeat(10_000), "]".repeat(10_000)),
        format!("@a = global i8 {}1{}", "add (i8 1, i8 ".repeat(10_000), ")".repeat(10_000)),
        named + "%t10000 = type {}",
        "%t = type { %t }".into(),
    ] {
        assert!(read(source.as_bytes()).unwrap_err().message().contains("limit of 128"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    /// Words are dropped, replaced, spoilt or moved, or the file is cut short.
    #[test]
    fn damaged_input_is_read_or_refused(edits in prop::collection::vec(any::<(u8, Index, Index, u8)>(), 1..3)) {
        let words = SAMPLE.as_bytes().split_inclusive(|byte| b" \n(".contains(byte));
        let mut words: Vec<_> = words.map(Vec::from).collect();
        for (kind, at, other, byte) in edits {
            let at = at.index(words.len());
            match kind % 9 {
                0 | 1 => words[at].clear(),
                2..=4 => words[at] = other.get(&words).clone(),
                5 | 6 => other.get_mut(&mut words).iter_mut().take(1).for_each(|first| *first = byte),
                7 => words[at..].rotate_left(1),
                _ => words.truncate(at + 1),
            }
        }
        let source = words.concat();
        if let Err(error) = read(&source) {
            prop_assert!(error.offset().is_some_and(|offset| offset as usize <= source.len()), "{}", error);
        }
    }
}
