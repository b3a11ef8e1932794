//! Emits modules for a made-up machine, and reads the output back.

mod code;
mod data;
mod toy;

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

use super::{Format, Options};

const ASSEMBLY: Options =
    Options { format: Format::Assembly, position_independent: true, function_sections: false, data_sections: false };
const OBJECT: Options = Options { format: Format::Object, ..ASSEMBLY };

fn section<'a>(object: &'a [u8], name: &str) -> &'a [u8] {
    object::File::parse(object).unwrap().section_by_name(name).expect(name).data().unwrap()
}

/// Each as `offset symbol+addend`, where a section stands for its symbol.
fn relocations(object: &[u8], name: &str) -> Vec<String> {
    let file = object::File::parse(object).unwrap();
    let describe = |(offset, relocation): (u64, object::Relocation)| {
        let RelocationTarget::Symbol(index) = relocation.target() else { panic!("no symbol") };
        let symbol = file.symbol_by_index(index).unwrap();
        let section = || file.section_by_index(symbol.section_index().unwrap()).unwrap().name();
        let name = if symbol.kind() == object::SymbolKind::Section { section() } else { symbol.name() };
        format!("{offset} {}{:+}", name.unwrap(), relocation.addend())
    };
    file.section_by_name(name).expect(name).relocations().map(describe).collect()
}

fn assert_contains(text: &[u8], parts: &[&str]) {
    let text = String::from_utf8_lossy(text);
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}
