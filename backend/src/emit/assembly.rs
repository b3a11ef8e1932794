//! Writes a module in the syntax of GNU `as`.

use object::elf;

use super::contents::{Contents, Datum, Writer};
use super::names::{Label, can_be_quoted, write_addend, write_number, write_symbol};
use super::sections::SectionId;
use super::stack_maps;
use super::symbols::{self, Kind, complain};
use super::{FunctionCode, attributes, debug};
use crate::error::Result;
use crate::ir::{GlobalId, SymbolKind, Visibility};

const BYTES_PER_LINE: usize = 64;

pub(super) fn write(contents: &Contents) -> Result<Vec<u8>> {
    let module = contents.emitter.module;
    for (_, symbol) in contents.namespace.symbols() {
        let group = symbol.comdat.map(|id| &module[id].name);
        if !symbol.linkage.is_local() && !contents.emitter.names.can_spell(&symbol.name)
            || group.is_some_and(|name| !can_be_quoted(name))
        {
            return Err(complain(symbol, "has a name or a comdat that assembly can't spell; write an object file"));
        }
    }
    let code_size: usize = contents.functions.iter().map(|code| code.bytes.len()).sum();
    let mut text = Text { contents, out: Vec::with_capacity(code_size + 128 * contents.items.len()) };
    if let Some(name) = &module.source_filename {
        text.put("\t.file\t").string(name).put("\n");
    }
    for (number, directory, name) in contents.debug_info.files.iter().flat_map(|table| &table.files) {
        text.put("\t.file\t").number((*number).into()).put(" ");
        // Only DWARF 5 has the directory apart.
        if contents.debug_info.files.as_ref().is_some_and(|table| table.files[0].0 == 0) {
            text.string(directory).put(" ").string(name).put("\n");
        } else {
            text.string(&crate::debug::whole_path(directory, name)).put("\n");
        }
    }
    attributes::print(&mut text.out, contents.emitter.target, contents.features());
    for line in contents.emitter.target.assembly.syntax.preamble.iter().filter(|_| contents.units().next().is_some()) {
        text.put(line).put("\n");
    }
    if !module.asm.is_empty() {
        text.put("\t.text\n").out.extend_from_slice(&module.asm);
        if let Some(line) = contents.emitter.target.assembly.syntax.dialect_directives.last() {
            text.put("\t").put(line).put("\n");
        }
    }
    if text.is_virtual() {
        super::wasm::declarations(contents, &mut text.out)?;
    }
    contents.write(&mut text)?;
    for name in contents.startup_routines() {
        text.put("\t.globl\t").put(name).put("\n");
    }
    for (id, symbol) in contents.namespace.symbols() {
        if let Some(variable) = symbols::as_common(symbol) {
            text.declare(id);
            text.about(".comm", id).put(",").number(variable.size.max(1)).put(",");
            text.number(variable.align.bytes()).put("\n");
        } else if !symbol.is_definition() {
            text.declare(id);
        } else if let SymbolKind::Alias { .. } | SymbolKind::IFunc { .. } = symbol.kind {
            text.alias(id);
        }
    }
    if !text.is_virtual() {
        text.put("\t.section\t\".note.GNU-stack\",\"\",").type_name("progbits").put("\n");
    }
    Ok(text.out)
}

struct Text<'c, 'a> {
    contents: &'c Contents<'a>,
    out: Vec<u8>,
}

impl Text<'_, '_> {
    /// WebAssembly's assembler knows no kinds of section, and no sizes of functions.
    fn is_virtual(&self) -> bool {
        self.contents.emitter.target.is_virtual()
    }

    #[inline]
    fn put(&mut self, text: &str) -> &mut Self {
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    fn number(&mut self, number: u64) -> &mut Self {
        write_number(&mut self.out, number as i64);
        self
    }

    fn label(&mut self, label: Label) -> &mut Self {
        self.contents.emitter.names.write(&mut self.out, label);
        self
    }

    /// Starts a directive whose first operand is a symbol.
    fn about(&mut self, directive: &str, id: GlobalId) -> &mut Self {
        self.put("\t").put(directive).put("\t").label(Label::Global(id))
    }

    fn type_name(&mut self, name: &str) -> &mut Self {
        self.put(if self.contents.emitter.target.syntax.comment == "@" { "%" } else { "@" }).put(name)
    }

    fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push(b'"');
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => self.out.extend_from_slice(&[b'\\', byte]),
                b' '..=b'~' => self.out.push(byte),
                _ => {
                    self.out.extend_from_slice(&[b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)])
                }
            }
        }
        self.put("\"")
    }

    /// The name of a section or a group. Unlike a symbol, a section can have a line break as an escape.
    fn section_name(&mut self, name: &[u8]) -> &mut Self {
        if can_be_quoted(name) {
            write_symbol(&mut self.out, name);
            self
        } else {
            self.string(name)
        }
    }

    fn declare(&mut self, id: GlobalId) {
        let module = self.contents.emitter.module;
        let symbol = &module[id];
        if symbols::is_weak(symbol) {
            self.about(".weak", id).put("\n");
        } else if !symbol.linkage.is_local() && symbol.is_definition() {
            self.about(".globl", id).put("\n");
        }
        match symbol.visibility {
            Visibility::Default => {}
            Visibility::Protected if self.is_virtual() => {}
            Visibility::Hidden => drop(self.about(".hidden", id).put("\n")),
            Visibility::Protected => drop(self.about(".protected", id).put("\n")),
        }
        if symbol.is_definition() {
            let kind = match symbols::kind(module, symbol) {
                Kind::Function => "function",
                Kind::Indirect => "gnu_indirect_function",
                Kind::Object | Kind::ThreadLocal => "object",
            };
            self.about(".type", id).put(",").type_name(kind).put("\n");
        }
    }

    fn alias(&mut self, id: GlobalId) {
        let (base, offset) = symbols::base(self.contents.emitter.module, id);
        self.declare(id);
        self.about(".set", id).put(", ").label(Label::Global(base));
        write_addend(&mut self.out, offset);
        self.put("\n");
        if let Some(size) = self.contents.alias_size(id) {
            self.about(".size", id).put(", ").number(size).put("\n");
        }
    }
}

impl Text<'_, '_> {
    /// The directives that end a function, for a target with an unwind index.
    fn unwind_entry(&mut self, code: &FunctionCode) {
        match code.unwind_codes.as_deref() {
            None => drop(self.put("\t.cantunwind\n")),
            Some([]) => {}
            Some(codes) => {
                self.put("\t.unwind_raw\t0");
                self.out.extend(codes.iter().flat_map(|byte| format!(", {byte:#04x}").into_bytes()));
                self.put("\n");
            }
        }
        if let Some((handlers, relocation)) =
            code.handlers.as_ref().zip(self.contents.emitter.target.unwind_relocation())
        {
            self.about(".personality", handlers.personality).put("\n\t.handlerdata\n");
            handlers.write(self, code.id, relocation, true);
            self.align(4);
        }
        self.put("\t.fnend\n");
    }
}

impl<'a> Writer<'a> for Text<'_, 'a> {
    fn enter(&mut self, section: SectionId) {
        let section = &self.contents.sections[section];
        self.put("\t.section\t").section_name(&section.name).put(",\"");
        if self.is_virtual() {
            let module = self.contents.emitter.module;
            match section.group {
                Some(group) => self.put("G\",@,").section_name(&module[group].name).put(",comdat\n"),
                None => self.put("\",@\n"),
            };
            return;
        }
        for (flag, letter) in [
            (elf::SHF_ALLOC, b'a'),
            (elf::SHF_WRITE, b'w'),
            (elf::SHF_EXECINSTR, b'x'),
            (elf::SHF_MERGE, b'M'),
            (elf::SHF_STRINGS, b'S'),
            (elf::SHF_TLS, b'T'),
            (elf::SHF_GROUP, b'G'),
            (elf::SHF_GNU_RETAIN, b'R'),
        ] {
            self.out.extend(section.has(flag).then_some(letter));
        }
        self.put("\",").type_name(match section.kind {
            elf::SHT_NOBITS => "nobits",
            elf::SHT_NOTE => "note",
            elf::SHT_INIT_ARRAY => "init_array",
            elf::SHT_FINI_ARRAY => "fini_array",
            elf::SHT_PREINIT_ARRAY => "preinit_array",
            _ => "progbits",
        });
        if section.entry_size != 0 {
            self.put(",").number(section.entry_size);
        }
        if let Some(group) = section.group {
            let name = &self.contents.emitter.module[group].name;
            self.put(",").section_name(name).put(",comdat");
        }
        // LLVM's assembler has a section of this name already, which is not writable.
        if *section.name == *stack_maps::SECTION && section.has(elf::SHF_WRITE) {
            self.put(",unique,1");
        }
        self.put("\n");
    }

    fn align(&mut self, bytes: u64) {
        if bytes > 1 {
            self.put("\t.p2align\t").number(bytes.ilog2().into()).put("\n");
        }
    }

    fn define(&mut self, label: Label<'a>) {
        match label {
            Label::Global(id) => self.declare(id),
            Label::Section(_) => return,
            _ => {}
        }
        self.label(label).put(":\n");
    }

    fn end(&mut self, id: GlobalId) {
        if self.is_virtual() {
            let size = self.contents.emitter.module[id].variable().map(|variable| variable.size);
            return size.into_iter().for_each(|size| _ = self.about(".size", id).put(", ").number(size).put("\n"));
        }
        self.about(".size", id).put(", .-").label(Label::Global(id)).put("\n\n");
    }

    fn code(&mut self, code: &'a FunctionCode) {
        let has_index = self.contents.emitter.target.object.unwind_index.is_some();
        self.put(if has_index { "\t.fnstart\n" } else { "" });
        debug::print_code(&mut self.out, self.contents.emitter, code, self.contents.debug_info.files.as_ref());
        if has_index {
            self.unwind_entry(code);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for line in bytes.chunks(BYTES_PER_LINE) {
            self.put("\t.ascii\t").string(line).put("\n");
        }
    }

    fn zeros(&mut self, count: u64) {
        if count > 0 {
            self.put("\t.zero\t").number(count).put("\n");
        }
    }

    fn datum(&mut self, datum: Datum<'a>) {
        let relocation = datum.relocation.map(|id| self.contents.emitter.target.relocation(id));
        let (prefix, suffix) = relocation.map_or(("", ""), |relocation| (relocation.prefix, relocation.suffix));
        // These mean the same size on every target, unlike `.word`.
        self.put(["\t.byte\t", "\t.short\t", "\t.long\t", "\t.quad\t"][datum.size.ilog2() as usize]);
        self.put(prefix).label(datum.target);
        if let Some(minus) = datum.minus {
            self.put("-").label(minus);
        }
        write_addend(&mut self.out, datum.addend);
        self.put(suffix).put("\n");
    }
}
