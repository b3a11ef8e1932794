//! Variables, sections and symbols.

use object::{Object, ObjectSection, ObjectSymbol};

use super::toy::{RET, emit, target};
use super::{ASSEMBLY, OBJECT, assert_contains, relocations, section};
use crate::emit::Options;

fn output(options: Options, source: &str) -> crate::Result<Vec<u8>> {
    emit(&target(8, false), options, source, |_, f| f.inst(RET, &[]))
}

/// `section+offset size kind scope`
fn describe(object: &[u8], name: &str) -> String {
    let file = object::File::parse(object).unwrap();
    let symbol = file.symbol_by_name(name).expect(name);
    let home = match symbol.section_index() {
        Some(index) => format!("{}+{}", file.section_by_index(index).unwrap().name().unwrap(), symbol.address()),
        None => format!("{:?}", symbol.section()),
    };
    let weak = if symbol.is_weak() { " weak" } else { "" };
    format!("{home} {} {:?} {:?}{weak}", symbol.size(), symbol.kind(), symbol.scope())
}

const VARIABLES: &str = r#"
    @data = global i16 258
    @zero = internal global [1099511627776 x i8] zeroinitializer
    @empty = constant [1099511627776 x i8] zeroinitializer, align 1
    @number = hidden constant i32 1
    @merged = unnamed_addr constant i64 1
    @text = internal unnamed_addr constant [3 x i8] c"a\0A\00"
    @pointers = weak constant [2 x ptr] [ptr getelementptr (i8, ptr @data, i64 1), ptr @maybe]
    @relative = constant [2 x i32] [i32 0,
        i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
    @thread = thread_local global i32 1
    @thread_zero = thread_local global i32 0
    @shared = common global i32 0
    @first = constant i8 1, section "mixed"
    @second = global i8 0, section "mixed"
    @kept = internal global i8 1
    @half = alias i8, getelementptr (i8, ptr @data, i64 1)
    @chosen = ifunc void (), ptr @f
    @maybe = extern_weak global i8
    @llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
    @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
        { i32, ptr, ptr } { i32 65535, ptr @f, ptr null }, { i32, ptr, ptr } { i32 101, ptr @f, ptr null }]
    define internal ptr @f() { ret ptr null }"#;

#[test]
fn variables_find_their_sections() {
    let object = output(OBJECT, VARIABLES).unwrap();
    for (name, expected) in [
        ("data", ".data+0 2 Data Dynamic"),
        ("zero", ".bss+0 1099511627776 Data Compilation"),
        ("empty", ".bss+1099511627776 1099511627776 Data Dynamic"),
        ("number", ".rodata+0 4 Data Linkage"),
        ("merged", ".rodata.cst8+0 8 Data Dynamic"),
        ("text", ".rodata.str1.1+0 3 Data Compilation"),
        ("pointers", ".data.rel.ro+0 16 Data Dynamic weak"),
        ("thread", ".tdata+0 4 Tls Dynamic"),
        ("thread_zero", ".tbss+0 4 Tls Dynamic"),
        ("shared", "Common 4 Data Dynamic"),
        ("second", "mixed+1 1 Data Dynamic"),
        ("kept", ".data.kept+0 1 Data Compilation"),
        ("half", ".data+1 1 Data Dynamic"),
        ("chosen", ".text+0 1 Text Dynamic"),
        ("maybe", "Undefined 0 Unknown Unknown weak"),
    ] {
        assert_eq!(describe(&object, name), expected, "{name}");
    }
    assert_eq!(relocations(&object, ".data.rel.ro"), ["0 data+1", "8 maybe+0"]);
    assert_eq!(relocations(&object, ".rodata"), ["8 text+4"]);
    assert_eq!(relocations(&object, ".init_array.00101"), ["0 f+0"]);
    assert!(object.len() < 4096);

    let fixed = output(Options { position_independent: false, ..OBJECT }, VARIABLES).unwrap();
    assert!(describe(&fixed, "pointers").starts_with(".rodata+"));
}

#[test]
fn variables_in_assembly() {
    assert_contains(
        &output(ASSEMBLY, VARIABLES).unwrap(),
        &[
            "zero:\n\t.zero\t1099511627776\n\t.size\tzero, .-zero\n",
            "\t.section\t.rodata.str1.1,\"aMS\",@progbits,1\n\t.type\ttext,@object\ntext:\n\t.ascii\t\"a\\012\\000\"\n",
            "\t.quad\tdata+1\n\t.quad\tmaybe\n",
            "\t.long\ttext-relative\n",
            "\t.section\tmixed,\"aw\",@progbits\n\t.globl\tfirst\n",
            "\t.section\t.data.kept,\"awR\",@progbits\n",
            "\t.comm\tshared,4,4\n",
            "\t.set\thalf, data+1\n\t.size\thalf, 1\n",
            "\t.section\t\".note.GNU-stack\",\"\",@progbits\n",
        ],
    );
}

#[test]
fn every_class_and_byte_order() {
    for (pointer_bytes, big_endian) in [(4, false), (4, true), (8, true)] {
        let source = "@p = global { i16, ptr } { i16 258, ptr @f }  define void @f() { ret void }";
        let object = emit(&target(pointer_bytes, big_endian), OBJECT, source, |_, f| f.inst(RET, &[])).unwrap();
        let file = object::File::parse(&*object).unwrap();
        assert_eq!((file.is_64(), file.is_little_endian()), (pointer_bytes == 8, !big_endian));
        assert_eq!(section(&object, ".data")[..2], if big_endian { [1, 2] } else { [2, 1] });
        assert_eq!(relocations(&object, ".data"), [format!("{pointer_bytes} f+0")]);
        assert_eq!(relocations(&object, ".eh_frame").len(), 1);
    }
}

const NAMES: &str = r#"
    source_filename = "a\22\0A.c"
    @"a b\22\5C; ret" = global ptr @"\01$x", section "s\22 t"
    @"$x" = global ptr @"1\0A"
    @"1\0A" = private global ptr @.Lp
    @.Lp = global ptr @p
    @p = private global i8 1
    @"\01$x" = external global ptr"#;

#[test]
fn odd_names_stay_names() {
    assert_contains(
        &output(ASSEMBLY, NAMES).unwrap(),
        &[
            "\t.file\t\"a\\\"\\012.c\"\n",
            "\t.section\t\"s\\\" t\",",
            "\n\"a b\\\"\\\\; ret\":\n\t.quad\t\"$x\"\n",
            "\n.L_2_private:\n\t.quad\t.Lp\n",
            "\n.Lp:\n\t.quad\t.L_p\n",
        ],
    );
    let object = output(OBJECT, NAMES).unwrap();
    assert_eq!(describe(&object, "a b\"\\; ret"), "s\" t+0 8 Data Dynamic");
    assert_eq!(object::File::parse(&*object).unwrap().symbols().filter(|it| it.name() == Ok("$x")).count(), 1);
}

#[test]
fn more_sections_than_sixteen_bits_count() {
    let source: String = (0..66_000).map(|index| format!("@v{index} = global i8 1\n")).collect();
    let object = output(Options { data_sections: true, ..OBJECT }, &source).unwrap();
    assert_eq!(describe(&object, "v65999"), ".data.v65999+0 1 Data Dynamic");
}

#[test]
fn what_cant_be_written_is_an_error() {
    for (options, source, message) in [
        (OBJECT, r#"module asm "nop""#, "unknown instruction `nop`"),
        (OBJECT, "$v = comdat largest  @v = global i8 0, comdat", "`largest`"),
        (OBJECT, r#"@v = global i8 1, section ".bss.v""#, "only zeros"),
        (OBJECT, r#"@v = global i8 1, section ".tdata""#, "not thread-local"),
        (OBJECT, r#"define void @f() section ".bss" { ret void }"#, "section for zeros"),
        (OBJECT, "@v = global { i8, [4294967296 x i8] } { i8 1, [4294967296 x i8] undef }", "limit of 2 GiB"),
        (OBJECT, "@v = global i16 ptrtoint (ptr @v to i16)", "an address in 2 bytes"),
        (OBJECT, "@c = common global i8 0  @a = alias i8, ptr @c", "not `common`"),
        (ASSEMBLY, r#"@"a\0Ab" = global i8 0"#, "can't spell"),
        (ASSEMBLY, r#"@"%r1" = global i8 0"#, "can't spell"),
        (
            ASSEMBLY,
            "@e = external global i8  @v = global i64 sub (i64 ptrtoint (ptr @v to i64), i64 ptrtoint (ptr @e to i64))",
            "subtracts an address",
        ),
    ] {
        let error = output(options, source).unwrap_err();
        assert!(error.message().contains(message), "{source}: {error}");
    }
}
