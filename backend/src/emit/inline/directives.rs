//! The directives for data, symbols and sections. Each gives `None` if its arguments are wrong.

use gimli::leb128::write::Leb128;
use object::elf;

use super::instructions::Unknown;
use super::lines::is_word;
use super::unit::{AsmSymbol, Definition, Expression, Part, SectionName};
use super::{Draft, Parser};
use crate::emit::encoder::in_order;
use crate::mir::{Directive, Padding};

const DATA: [&[&str]; 4] =
    [&[".byte"], &[".short", ".hword", ".2byte"], &[".long", ".int", ".4byte"], &[".quad", ".8byte"]];
/// They say nothing that the code or the linker depends on.
const REMARKS: [&str; 7] = [".file", ".ident", ".loc", ".addrsig", ".addrsig_sym", ".warning", ".print"];
const MOST_ALIGNMENT: i64 = 1 << 24;

type Done = Option<Result<(), String>>;

impl Parser<'_> {
    /// Says whether `name` is one of them. The arguments are loaded.
    pub(super) fn directive(&mut self, name: &str) -> Result<bool, String> {
        let syntax = &self.target.assembly.syntax;
        let size = |names: &[&[&str]]| names.iter().position(|names| names.contains(&name)).map(|log| 1u8 << log);
        let dialect = syntax.dialect_directives.iter().position(|line| line.split(' ').next() == Some(name));
        let done = match name {
            _ if let Some(size) = size(&DATA).or(size(syntax.data_directives)) => self.each(|it| it.datum(size)),
            _ if REMARKS.contains(&name) || syntax.ignored_directives.contains(&name) => return Ok(true),
            _ if let Some(position) = dialect => {
                self.state.is_second_dialect = position == 0;
                self.eat(if position == 0 { "noprefix" } else { "prefix" });
                Some(Ok(()))
            }
            ".set" if let Some(&option) = syntax.set_options.iter().find(|it| it.as_bytes() == self.rest()) => {
                let states = &mut self.state.fills_slots;
                let last = states.len() - 1;
                match option {
                    "push" => states.push(states[last]),
                    "pop" => states.truncate(last.max(1)),
                    "reorder" | "noreorder" => states[last] = option == "reorder",
                    _ => {}
                }
                return Ok(true);
            }
            ".ascii" | ".asciz" | ".string" => self.each(|parser| {
                let mut text = parser.string()?;
                text.extend(std::iter::from_fn(|| parser.string()).flatten().chain((name != ".ascii").then_some(0)));
                Some(parser.bytes(text, 1))
            }),
            ".uleb128" | ".sleb128" => self.each(|parser| {
                let number = parser.number()?;
                let code = if name == ".uleb128" { Leb128::unsigned(number as u64) } else { Leb128::signed(number) };
                Some(parser.bytes(code.bytes().to_vec(), 1))
            }),
            ".float" | ".single" | ".double" => self.each(|parser| parser.float(name == ".double")),
            ".zero" | ".skip" | ".space" => self.fill(false),
            ".fill" => self.fill(true),
            ".balign" | ".p2align" | ".align" => {
                self.align(name == ".balign" || name == ".align" && syntax.align_takes_bytes)
            }
            ".globl" | ".global" => self.each(|it| it.describe(|symbol| symbol.binding = Some(elf::STB_GLOBAL))),
            ".weak" => self.each(|it| it.describe(|symbol| symbol.binding = Some(elf::STB_WEAK))),
            ".local" => self.each(|it| it.describe(|symbol| symbol.binding = Some(elf::STB_LOCAL))),
            ".extern" => self.each(|it| it.name().map(|_| Ok(()))),
            ".hidden" => self.each(|it| it.describe(|symbol| symbol.visibility = Some(elf::STV_HIDDEN))),
            ".protected" => self.each(|it| it.describe(|symbol| symbol.visibility = Some(elf::STV_PROTECTED))),
            ".internal" => self.each(|it| it.describe(|symbol| symbol.visibility = Some(elf::STV_INTERNAL))),
            ".type" | ".size" | ".symver" | ".set" | ".equ" | ".equiv" | ".comm" | ".lcomm" => self.about_symbol(name),
            ".text" | ".data" | ".bss" | ".rodata" => {
                let subsection = self.number().unwrap_or(0);
                self.enter(SectionName { name: name.into(), group: None, subsection });
                Some(Ok(()))
            }
            ".subsection" => self.number().map(|subsection| {
                self.enter(SectionName { subsection, ..self.state.unit.parts[self.state.part].section.clone() });
                Ok(())
            }),
            ".section" => self.section(),
            ".pushsection" => {
                self.state.pushed.push((self.state.part, self.state.previous));
                self.section()
            }
            ".popsection" => {
                (self.state.part, self.state.previous) =
                    self.state.pushed.pop().ok_or("`.popsection` has no `.pushsection`")?;
                Some(Ok(()))
            }
            ".previous" => {
                std::mem::swap(&mut self.state.part, &mut self.state.previous);
                Some(Ok(()))
            }
            ".error" | ".err" => Some(Err(self.string().unwrap_or(b"`.error`".into()).escape_ascii().to_string())),
            _ if let Some(name) = name.strip_prefix(".cfi_") => self.unwinding(name),
            _ => return Ok(false),
        };
        match done {
            Some(Err(message)) => Err(message),
            Some(Ok(())) if self.rest().is_empty() => Ok(true),
            _ => Err(format!("`{name}` can't take the arguments `{}`", self.state.text.escape_ascii())),
        }
    }

    fn each(&mut self, mut read: impl FnMut(&mut Self) -> Done) -> Done {
        while !self.rest().is_empty() {
            if let Err(message) = read(self)? {
                return Some(Err(message));
            }
            (self.eat(",") || self.rest().is_empty()).then_some(())?;
        }
        Some(Ok(()))
    }

    fn datum(&mut self, size: u8) -> Done {
        let target = self.target;
        let mut marked =
            (0..).zip(target.relocations).filter(|(_, it)| it.for_data && it.bytes == size && !it.prefix.is_empty());
        let marked = marked.find(|(_, it)| self.eat(it.prefix));
        let value =
            self.expression().filter(|it| it.suffix.is_empty() && self.eat(marked.map_or("", |it| it.1.suffix)))?;
        self.define_here();
        let number = value.number().filter(|_| marked.is_none());
        if number.is_none() {
            let relocation = marked.map(|(id, _)| crate::target::RelocationId(id));
            let label = self.new_label();
            self.state.drafts[self.state.part].data.push((
                label,
                size,
                Unknown { value, relocation, source: self.state.source },
            ));
        }
        let number = number.unwrap_or(0);
        (size == 8 || (-1 << (8 * size - 1)..1 << (8 * size)).contains(&number)).then_some(())?;
        Some(self.bytes(in_order(number as u64, size, target.big_endian)[..size.into()].to_vec(), 1))
    }

    fn float(&mut self, is_double: bool) -> Done {
        let text = String::from_utf8(self.take_while(|byte| byte != b',')).ok()?;
        let (bits, size) = match is_double {
            true => (text.parse::<f64>().ok()?.to_bits(), 8),
            false => (text.parse::<f32>().ok()?.to_bits().into(), 4),
        };
        Some(self.bytes(in_order(bits, size, self.target.big_endian)[..size.into()].to_vec(), 1))
    }

    /// A further number, which may be left out.
    fn option(&mut self) -> Option<i64> {
        self.eat(",").then(|| self.number())?
    }

    fn fill(&mut self, has_size: bool) -> Done {
        let count = self.number()?.max(0).try_into().unwrap_or(u32::MAX);
        let size = if has_size { self.option().unwrap_or(1).clamp(0, 8) as u8 } else { 1 };
        let value = in_order(self.option().unwrap_or(0) as u32 as u64, size.max(1), self.target.big_endian);
        Some(self.bytes(value[..size.into()].to_vec(), count))
    }

    fn align(&mut self, takes_bytes: bool) -> Done {
        let number = self.number()?;
        let alignment = if takes_bytes { number.max(1) } else { 1i64.checked_shl(number.try_into().ok()?)? };
        let alignment =
            (alignment.count_ones() == 1 && (1..=MOST_ALIGNMENT).contains(&alignment)).then_some(alignment as u32)?;
        let (fill, most) = (self.option(), self.option().filter(|&most| most > 0));
        let (part, nops) = (&self.state.unit.parts[self.state.part], self.target.syntax.nops);
        let name = &part.section.name;
        let is_code =
            name.is_empty() || name.starts_with(b".text") || part.flags.unwrap_or(0) & elf::SHF_EXECINSTR.0 != 0;
        // In code, a filler that is the shortest instruction asks for any that do nothing.
        let fill = fill.map(|byte| byte as u8).filter(|&byte| !is_code || nops.first() != Some(&&[byte][..]));
        let most = most.map_or(u32::MAX, |most| most.try_into().unwrap_or(u32::MAX));
        Some(self.pad(Padding { alignment, most, fill: fill.or((!is_code).then_some(0)) }))
    }

    fn pad(&mut self, padding: Padding) -> Result<(), String> {
        let part = &mut self.state.unit.parts[self.state.part];
        part.alignment = part.alignment.max(padding.alignment);
        self.add_directive(Directive::Align(padding), padding.alignment.into())
    }

    fn described(&mut self) -> Option<&mut AsmSymbol> {
        let symbol = self.name().map(|name| self.symbol(name))?;
        self.state.unit.symbols[symbol as usize].is_used = true;
        Some(&mut self.state.unit.symbols[symbol as usize])
    }

    fn describe(&mut self, change: impl FnOnce(&mut AsmSymbol)) -> Done {
        self.described().map(change).map(Ok)
    }

    /// A word such as `@function`, in any of the ways to mark it.
    fn type_name(&mut self) -> Option<Vec<u8>> {
        let _ = self.eat("@") || self.eat("%");
        self.name()
    }

    pub(super) fn assign(&mut self, symbol: u32) -> Done {
        let value = self.expression()?;
        self.define_here();
        self.note_use(value);
        let entry = &mut self.state.unit.symbols[symbol as usize];
        // What has been written of it so far keeps the old value.
        if matches!(entry.definition, Definition::Value(_)) {
            entry.definition = Definition::Value(value);
            return Some(Ok(()));
        }
        Some(self.define(symbol, Definition::Value(value)))
    }

    fn about_symbol(&mut self, directive: &str) -> Done {
        let symbol = self.name().map(|name| self.symbol(name))?;
        let index = symbol as usize;
        self.state.unit.symbols[index].is_used = true;
        (self.eat(",") || directive == ".type").then_some(())?;
        self.eat(" ");
        match directive {
            ".type" => {
                self.state.unit.symbols[index].kind = Some(match &self.type_name()?[..] {
                    b"function" | b"STT_FUNC" => elf::STT_FUNC,
                    b"object" | b"STT_OBJECT" => elf::STT_OBJECT,
                    b"notype" | b"STT_NOTYPE" => elf::STT_NOTYPE,
                    b"tls_object" | b"STT_TLS" => elf::STT_TLS,
                    b"gnu_indirect_function" | b"STT_GNU_IFUNC" => elf::STT_GNU_IFUNC,
                    _ => return None,
                });
            }
            ".size" => {
                let size: Expression = self.expression()?;
                self.define_here();
                self.note_use(size);
                self.state.unit.symbols[index].size = Some(size);
            }
            ".symver" => {
                let name = self.take_while(|byte| is_word(byte) || byte == b'@');
                self.state.unit.symbols[index].versions.push(name.contains(&b'@').then_some(name)?);
            }
            ".comm" | ".lcomm" => return self.common(symbol, directive == ".lcomm"),
            _ => return self.assign(symbol),
        }
        Some(Ok(()))
    }

    fn common(&mut self, symbol: u32, is_local: bool) -> Done {
        let size = u32::try_from(self.number()?).ok()?;
        let alignment = self.option().unwrap_or(1 << size.clamp(1, 16).ilog2());
        (alignment.count_ones() == 1 && (1..=MOST_ALIGNMENT).contains(&alignment)).then_some(())?;
        let entry = &mut self.state.unit.symbols[symbol as usize];
        (entry.kind, entry.size) = (Some(elf::STT_OBJECT), Some(Expression::constant(size.into())));
        if !is_local && entry.binding != Some(elf::STB_LOCAL) {
            return Some(self.define(symbol, Definition::Common { size: size.into(), alignment: alignment as u64 }));
        }
        let before = (self.state.part, self.state.previous);
        self.enter(SectionName { name: ".bss".into(), ..SectionName::default() });
        let done = self.pad(Padding { alignment: alignment as u32, most: u32::MAX, fill: Some(0) });
        let done = done.and(self.define_label(symbol)).and(self.bytes(vec![0], size));
        (self.state.part, self.state.previous) = before;
        Some(done)
    }

    fn enter(&mut self, mut section: SectionName) {
        if section.group.is_none() && self.own_names.contains(&&section.name[..]) {
            section.name.clear();
        }
        let next = self.state.unit.parts.len();
        let part = *self.state.by_section.entry(section.clone()).or_insert(next);
        if part == next {
            self.state.unit.parts.push(Part { section, alignment: 1, ..Part::default() });
            self.state.drafts.push(Draft::default());
        }
        self.state.previous = std::mem::replace(&mut self.state.part, part);
    }

    fn section(&mut self) -> Done {
        let name = self.string().unwrap_or_else(|| self.take_while(|byte| byte != b','));
        (!name.is_empty() && !name.contains(&0)).then_some(())?;
        let (mut flags, mut kind, mut entry_size, mut group) = (None, None, 0, None);
        if self.eat(",") {
            let letters = self.string()?;
            for letter in &letters {
                let flag = match letter {
                    b'a' => elf::SHF_ALLOC,
                    b'w' => elf::SHF_WRITE,
                    b'x' => elf::SHF_EXECINSTR,
                    b'M' => elf::SHF_MERGE,
                    b'S' => elf::SHF_STRINGS,
                    b'T' => elf::SHF_TLS,
                    b'R' => elf::SHF_GNU_RETAIN,
                    b'e' => elf::SHF_EXCLUDE,
                    b'G' | b'?' => continue,
                    _ => return None,
                };
                *flags.get_or_insert(0) |= flag.0;
            }
            flags.get_or_insert(0);
            if self.eat(",") {
                kind = Some(match &self.type_name()?[..] {
                    b"progbits" => elf::SHT_PROGBITS,
                    b"nobits" => elf::SHT_NOBITS,
                    b"note" => elf::SHT_NOTE,
                    b"init_array" => elf::SHT_INIT_ARRAY,
                    b"fini_array" => elf::SHT_FINI_ARRAY,
                    b"preinit_array" => elf::SHT_PREINIT_ARRAY,
                    _ => return None,
                });
            }
            if letters.contains(&b'M') {
                entry_size = self.option()?.try_into().ok()?;
            }
            if letters.contains(&b'G') {
                self.expect(",")?;
                group = Some(self.name().filter(|_| self.eat(",comdat"))?);
            } else if letters.contains(&b'?') {
                let current = &self.state.unit.parts[self.state.part].section;
                group = if current.name.is_empty() { self.own_group.map(Vec::from) } else { current.group.clone() };
            }
        }
        self.enter(SectionName { name, group, subsection: 0 });
        let part = &mut self.state.unit.parts[self.state.part];
        (part.flags, part.kind, part.entry_size) =
            (part.flags.or(flags), part.kind.or(kind), part.entry_size.max(entry_size));
        Some(Ok(()))
    }
}
