//! Lays out the sections of an object, and turns labels into symbols and relocations.

mod assembled;
mod file;

use std::borrow::Cow;

use foldhash::HashMap;
use object::elf;
use object::write::elf::{Rel, SectionHeader};

use self::file::{ElfFile, ElfGroup, ElfSection, ElfSymbol, Home};
use super::assembler::pad_code;
use super::contents::{Contents, Datum, Writer};
use super::encoder::{in_order, place_addend};
use super::names::Label;
use super::sections::SectionId;
use super::symbols::{self, Kind};
use super::{FunctionCode, MAX_OBJECT_BYTES, attributes, stack_maps, unwind};
use crate::error::{Error, Result};
use crate::ir::{GlobalId, Linkage, MAX_TYPE_SIZE, SymbolKind, Visibility};
use crate::target::{RelocationBase, RelocationId};

/// Where a label is. It gets a symbol only if the linker needs one.
#[derive(Clone, Copy)]
struct Anchor<'a> {
    label: Label<'a>,
    section: Option<SectionId>,
    offset: u64,
    size: u64,
    symbol: Option<u32>,
}

/// Bytes that hold the address of an anchor, once all anchors are placed.
struct Pending {
    section: SectionId,
    offset: u64,
    anchor: u32,
    minus: Option<u32>,
    addend: i64,
    size: u8,
    relocation: Option<RelocationId>,
}

struct Layout<'c, 'a> {
    contents: &'c Contents<'a>,
    file: ElfFile<'c>,
    current: SectionId,
    /// The globals, then the block addresses, then the rest as they are met.
    anchors: Vec<Anchor<'a>>,
    later_anchors: HashMap<Label<'a>, u32>,
    section_symbols: Vec<Option<u32>>,
    pending: Vec<Pending>,
    /// The anchors that need a symbol although no relocation names them.
    implied: Vec<u32>,
}

pub(super) fn write(contents: &Contents) -> Result<Vec<u8>> {
    let name = contents.emitter.target.object.attribute_section;
    let mut layout = Layout::new(contents)?;
    contents.write(&mut layout)?;
    layout.add_unwind_table()?;
    let assembled = layout.place_assembled_symbols()?;
    layout.add_symbols();
    layout.finish_assembled(assembled)?;
    let has_maps = contents.functions.iter().any(|code| !code.stack_maps.list.is_empty());
    for name in contents.startup_routines().chain(has_maps.then_some(stack_maps::START)) {
        let anchor = layout.anchor(Label::External(name.as_bytes()));
        layout.symbol(anchor);
    }
    for anchor in std::mem::take(&mut layout.implied) {
        layout.symbol(anchor);
    }
    layout.add_groups();
    for pending in std::mem::take(&mut layout.pending) {
        layout.resolve(&pending)?;
    }
    layout.pair_relocations();
    let header = SectionHeader { sh_type: elf::SHT_PROGBITS, sh_addralign: 1, ..Default::default() };
    layout.file.sections.push(ElfSection::new(b".note.GNU-stack", header));
    let (target, features) = (contents.emitter.target, contents.features());
    if !target.object.attributes.is_empty() {
        let sh_type = elf::SectionType(attributes::SECTION_TYPE);
        let section =
            ElfSection::new(name.as_bytes(), SectionHeader { sh_type, sh_addralign: 1, ..Default::default() });
        layout.file.sections.push(ElfSection { bytes: attributes::section(target, features).into(), ..section });
    }
    for fixed in target.object.sections.iter().filter(|it| it.features.passes(features)) {
        let (sh_type, sh_entsize) = (elf::SectionType(fixed.kind), fixed.bytes.len() as u64);
        let header =
            SectionHeader { sh_type, sh_flags: elf::SHF_ALLOC, sh_addralign: 8, sh_entsize, ..Default::default() };
        layout
            .file
            .sections
            .push(ElfSection { bytes: fixed.bytes.to_vec().into(), ..ElfSection::new(fixed.name.as_bytes(), header) });
    }
    layout.file.write(target, attributes::flags(target, features))
}

/// An upper bound for the size of each section, so that an impossible one is refused before any of it is written.
fn section_sizes(contents: &Contents) -> Result<Vec<u64>> {
    let mut sizes = vec![0u64; contents.sections.list.len()];
    for placed in &contents.items {
        let size = &mut sizes[placed.section.0 as usize];
        *size = size.saturating_add(placed.size + placed.alignment - 1);
    }
    let address_space = MAX_TYPE_SIZE.min(u64::MAX >> (64 - 8 * contents.emitter.target.pointer_bytes.max(4)));
    let mut total = 0u64;
    for (section, &size) in contents.sections.list.iter().zip(&sizes) {
        total = total.saturating_add(if section.is_zeroed() { 0 } else { size });
        let problem = match () {
            _ if total > MAX_OBJECT_BYTES => "takes the object past the limit of 2 GiB",
            _ if size > address_space => "is larger than the address space",
            _ => continue,
        };
        return Err(Error::new(format!("the section `{}` {problem}", section.name.escape_ascii())));
    }
    Ok(sizes)
}

impl<'c, 'a> Layout<'c, 'a> {
    fn new(contents: &'c Contents<'a>) -> Result<Self> {
        let module = contents.emitter.module;
        let sections = contents.sections.list.iter().zip(section_sizes(contents)?).map(|(section, size)| {
            let (sh_type, sh_flags, sh_entsize) = (section.kind, section.flags, section.entry_size);
            let sh_link = section.described.map_or(0, |section| section.0);
            let header =
                SectionHeader { sh_type, sh_flags, sh_entsize, sh_link, sh_addralign: 1, ..Default::default() };
            let bytes = Vec::with_capacity(if section.is_zeroed() { 0 } else { size.min(1 << 26) as usize }).into();
            ElfSection { bytes, ..ElfSection::new(&section.name, header) }
        });
        let globals = module.symbols().map(|(id, _)| Label::Global(id));
        let labels = globals.chain((0..module.block_addresses.len() as u32).map(Label::BlockAddress));
        Ok(Self {
            contents,
            file: ElfFile { sections: sections.collect(), symbols: Vec::new(), groups: Vec::new() },
            current: SectionId(0),
            anchors: labels.map(|label| Anchor { label, section: None, offset: 0, size: 0, symbol: None }).collect(),
            later_anchors: HashMap::default(),
            implied: Vec::new(),
            section_symbols: vec![None; contents.sections.list.len()],
            pending: Vec::with_capacity(contents.functions.iter().map(|code| code.references.len() + 2).sum()),
        })
    }

    fn section(&mut self) -> &mut ElfSection<'c> {
        &mut self.file.sections[self.current.0 as usize]
    }

    fn new_anchor(&mut self, label: Label<'a>, section: Option<SectionId>, offset: u64) -> u32 {
        self.anchors.push(Anchor { label, section, offset, size: 0, symbol: None });
        self.anchors.len() as u32 - 1
    }

    /// An anchor in a function that is placed. Unlike the function's symbol, it can't be overridden.
    fn anchor_within(&mut self, function: GlobalId, index: u32, offset: u32) -> u32 {
        let start = self.anchors[function.index()];
        self.new_anchor(Label::Place { function, index }, start.section, start.offset + u64::from(offset))
    }

    fn anchor(&mut self, label: Label<'a>) -> u32 {
        match self.contents.namespace.resolve(label) {
            Label::Global(id) => id.as_u32(),
            Label::BlockAddress(id) => self.contents.emitter.module.symbols.len() as u32 + id,
            Label::Place { function, index } => {
                let functions = self.contents.functions;
                let code = &functions[functions.partition_point(|code| code.id < function)];
                self.anchor_within(function, index, code.block_offsets[index as usize])
            }
            _ if let Some(&known) = self.later_anchors.get(&label) => known,
            _ => {
                let anchor = self.new_anchor(label, None, 0);
                self.later_anchors.insert(label, anchor);
                anchor
            }
        }
    }

    fn define_at(&mut self, label: Label<'a>, offset: u64) {
        let anchor = self.anchor(label) as usize;
        (self.anchors[anchor].section, self.anchors[anchor].offset) = (Some(self.current), offset);
    }

    fn relocate(&mut self, offset: u64, anchor: u32, addend: i64, relocation: Option<RelocationId>) {
        self.pending.push(Pending { section: self.current, offset, anchor, minus: None, addend, size: 0, relocation });
    }

    /// Marks where code or data starts, if the target does that.
    fn map(&mut self, value: u64, is_data: bool) {
        if let Some(name) = self.contents.emitter.target.object.mapping_symbols.get(usize::from(is_data)) {
            let symbol = ElfSymbol::local(name.as_bytes().into(), elf::STT_NOTYPE, Home::Section(self.current.0));
            self.file.add_symbol(ElfSymbol { value, ..symbol });
        }
    }

    fn add_unwind_table(&mut self) -> Result<()> {
        let emitter = self.contents.emitter;
        let table = unwind::table(self.contents)?;
        if !table.references.is_empty() {
            let header = SectionHeader {
                sh_type: elf::SectionType(emitter.target.syntax.unwind_section_type),
                sh_flags: elf::SHF_ALLOC,
                sh_addralign: emitter.target.pointer_bytes.into(),
                ..Default::default()
            };
            self.current = SectionId(self.file.sections.len() as u32);
            self.file.sections.push(ElfSection { bytes: table.bytes.into(), ..ElfSection::new(b".eh_frame", header) });
            let relocation = emitter.target.unwind_relocation();
            for (offset, label, addend) in table.references {
                let anchor = if let Label::Global(function) = label {
                    self.anchor_within(function, 0, 0)
                } else {
                    self.anchor(label)
                };
                self.relocate(offset, anchor, addend, relocation);
            }
        }
        Ok(())
    }

    fn add_symbols(&mut self) {
        let module = self.contents.emitter.module;
        if let Some(name) = &module.source_filename {
            let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
            self.file.add_symbol(ElfSymbol::local(name.into(), elf::STT_FILE, Home::Absolute));
        }
        for (id, symbol) in self.contents.namespace.symbols() {
            if symbol.is_definition() && matches!(symbol.kind, SymbolKind::Alias { .. } | SymbolKind::IFunc { .. }) {
                let (base, offset) = symbols::base(module, id);
                let Anchor { section, offset: start, size, .. } = self.anchors[base.index()];
                let (offset, size) = (start.wrapping_add_signed(offset), self.contents.alias_size(id).unwrap_or(size));
                self.anchors[id.index()] = Anchor { label: Label::Global(id), section, offset, size, symbol: None };
            }
            if symbol.linkage != Linkage::Private {
                self.symbol(id.as_u32());
            }
        }
    }

    /// The symbol of an anchor, which is made when it is first needed.
    fn symbol(&mut self, anchor: u32) -> u32 {
        let Anchor { label, section, offset, size, symbol } = self.anchors[anchor as usize];
        if let Some(symbol) = symbol {
            return symbol;
        }
        let (module, names) = (self.contents.emitter.module, &self.contents.emitter.names);
        let name = match label {
            Label::Global(id) if module[id].linkage != Linkage::Private => Cow::Borrowed(&*module[id].name),
            Label::External(name) => Cow::Borrowed(name),
            _ => {
                let mut name = Vec::new();
                names.write(&mut name, label);
                Cow::Owned(name)
            }
        };
        let home = section.map_or(Home::Undefined, |section| Home::Section(section.0));
        let mut entry = ElfSymbol { value: offset, size, ..ElfSymbol::local(name, elf::STT_NOTYPE, home) };
        match label {
            Label::Global(id) if module[id].is_definition() || section.is_none() => self.describe(id, &mut entry),
            Label::External(_) if section.is_none() => entry.binding = elf::STB_GLOBAL,
            _ => {}
        }
        *self.anchors[anchor as usize].symbol.insert(self.file.add_symbol(entry))
    }

    fn describe(&self, id: GlobalId, entry: &mut ElfSymbol) {
        let module = self.contents.emitter.module;
        let symbol = &module[id];
        if !symbol.linkage.is_local() {
            entry.binding = if symbols::is_weak(symbol) { elf::STB_WEAK } else { elf::STB_GLOBAL };
        }
        entry.visibility = match symbol.visibility {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
        };
        entry.kind = match symbols::kind(module, symbol) {
            Kind::ThreadLocal => elf::STT_TLS,
            _ if !symbol.is_definition() => elf::STT_NOTYPE,
            Kind::Function => elf::STT_FUNC,
            Kind::Indirect => elf::STT_GNU_IFUNC,
            Kind::Object => elf::STT_OBJECT,
        };
        if let Some(local_entry) = self.contents.emitter.target.frame.local_entry()
            && entry.kind == elf::STT_FUNC
            && let (base, 0) = symbols::base(module, id)
            && let Ok(position) = self.contents.functions.binary_search_by_key(&base, |code| code.id)
            && self.contents.functions[position].has_global_entry
        {
            entry.other = local_entry.symbol_bits;
        }
        if let Some(variable) = symbols::as_common(symbol) {
            (entry.home, entry.value, entry.size) = (Home::Common, variable.align.bytes(), variable.size.max(1));
        }
    }

    fn add_groups(&mut self) {
        let (module, own) = (self.contents.emitter.module, &self.contents.sections.assembled_groups);
        let mut positions = vec![None; module.comdats.len() + own.len()];
        for (index, section) in (0..).zip(&self.contents.sections.list) {
            let Some(comdat) = section.group else { continue };
            let position = *positions[comdat.index()].get_or_insert_with(|| {
                let name = module
                    .comdats
                    .get(comdat.index())
                    .map_or_else(|| own[comdat.index() - module.comdats.len()], |it| &*it.name);
                let signature = match self.contents.namespace.find(name) {
                    Some(id) => self.symbol(id.as_u32()),
                    None => self.file.add_symbol(ElfSymbol::local(name.into(), elf::STT_NOTYPE, Home::Section(index))),
                };
                self.file.groups.push(ElfGroup { signature, sections: Vec::new() });
                self.file.groups.len() - 1
            });
            self.file.groups[position].sections.push(index);
        }
    }

    fn resolve(&mut self, pending: &Pending) -> Result<()> {
        let (target, anchor) = (self.contents.emitter.target, self.anchors[pending.anchor as usize]);
        let minus = pending.minus.map(|minus| self.anchors[minus as usize].offset);
        let from_minus = |offset: u64| minus.map_or(0, |minus| offset.wrapping_sub(minus) as i64);
        self.current = pending.section;
        let Some(relocation) = pending.relocation.map(|id| target.relocation(id)) else {
            let (value, size) = (from_minus(anchor.offset).wrapping_add(pending.addend), usize::from(pending.size));
            if size < 8 && !(-1 << (8 * size - 1)..1 << (8 * size)).contains(&value) {
                return Err(Error::new(format!("an initialiser holds the distance {value} in only {size} bytes")));
            }
            let bytes = in_order(value as u64, pending.size, target.big_endian);
            self.section().bytes.patch_at(pending.offset)[..size].copy_from_slice(&bytes[..size]);
            return Ok(());
        };
        let mut addend = pending.addend.wrapping_add(from_minus(pending.offset)).wrapping_sub(relocation.ahead.into());
        let r_sym = match anchor.section.filter(|_| anchor.symbol.is_none() && !relocation.needs_symbol) {
            Some(section) if !self.needs_symbols(section, anchor.label) => {
                addend = addend.wrapping_add_unsigned(anchor.offset);
                let symbol = || ElfSymbol::local(Cow::Borrowed(b""), elf::STT_SECTION, Home::Section(section.0));
                *self.section_symbols[section.0 as usize].get_or_insert_with(|| self.file.add_symbol(symbol()))
            }
            _ => self.symbol(pending.anchor),
        };
        if target.object.addends_in_place {
            if !matches!(addend >> (relocation.addend_bits - 1), 0 | -1) {
                let bits = relocation.addend_bits;
                return Err(Error::new(format!("a relocation has only {bits} bits for the offset {addend}")));
            }
            place_addend(relocation, self.section().bytes.patch_at(pending.offset), addend, target.big_endian);
        }
        let (r_type, r_offset) =
            (elf::RelocationType(relocation.elf_type), pending.offset + u64::from(relocation.skipped));
        let r_addend =
            addend.wrapping_add(if relocation.base == RelocationBase::Field { relocation.skipped.into() } else { 0 });
        self.section().relocations.push(Rel { r_offset, r_sym, r_type, r_addend });
        Ok(())
    }

    fn pair_relocations(&mut self) {
        let last = self.contents.emitter.target.relocations.iter().filter(|it| it.comes_last);
        let last: Vec<_> = last.map(|it| it.elf_type).collect();
        let comes_last = |relocation: &Rel| last.contains(&relocation.r_type.0);
        for section in self.file.sections.iter_mut().filter(|_| !last.is_empty()) {
            if section.relocations.iter().any(comes_last) {
                section.relocations.sort_by_key(|it| (it.r_sym, it.r_addend, comes_last(it)));
            }
        }
    }

    /// Whether an offset into the section would not tell the linker enough.
    fn needs_symbols(&self, section: SectionId, label: Label) -> bool {
        let (module, section) = (self.contents.emitter.module, &self.contents.sections[section]);
        section.has(elf::SHF_MERGE) && !matches!(label, Label::Section(_))
            || section.has(elf::SHF_TLS)
            || matches!(label, Label::Global(id) if symbols::kind(module, &module[id]) == Kind::Indirect)
    }
}

impl<'a> Writer<'a> for Layout<'_, 'a> {
    fn enter(&mut self, section: SectionId) {
        self.current = section;
        if self.section().size() == 0 && self.contents.sections[section].has(elf::SHF_EXECINSTR) {
            self.map(0, false);
        }
    }

    fn align(&mut self, bytes: u64) {
        let (target, is_code) =
            (self.contents.emitter.target, self.contents.sections[self.current].has(elf::SHF_EXECINSTR));
        let section = self.section();
        section.header.sh_addralign = section.header.sh_addralign.max(bytes);
        let padding = section.size().wrapping_neg() & (bytes - 1);
        if is_code { pad_code(target, &mut section.bytes.stored, padding as usize) } else { self.zeros(padding) }
    }

    fn define(&mut self, label: Label<'a>) {
        let offset = self.section().size();
        self.define_at(label, offset);
    }

    fn end(&mut self, id: GlobalId) {
        self.anchors[id.index()].size = self.section().size() - self.anchors[id.index()].offset;
    }

    fn code(&mut self, code: &'a FunctionCode) {
        let start = self.section().size();
        self.bytes(&code.bytes);
        for &(id, offset) in &code.block_addresses {
            self.define_at(Label::BlockAddress(id.as_u32()), start + u64::from(offset));
        }
        for &(offset, reference) in &code.references {
            let anchor = self.anchor(Label::of(reference.symbol, code.id, &code.constants));
            self.relocate(start + u64::from(offset), anchor, reference.addend, Some(reference.relocation));
            let relocation = self.contents.emitter.target.relocation(reference.relocation);
            if relocation.addend.is_empty() {
                self.map(start + u64::from(offset), true);
                self.map(start + u64::from(offset) + u64::from(relocation.bytes), false);
            }
            if relocation.companion.is_some() {
                let addend = if relocation.companion_shares_symbol { reference.addend } else { 0 };
                let anchor = match relocation.companion_routine {
                    _ if relocation.companion_shares_symbol => anchor,
                    "" => self.anchor_within(code.id, offset, offset),
                    name => self.anchor(Label::External(name.as_bytes())),
                };
                self.relocate(
                    start + u64::from(offset) + u64::from(relocation.bytes),
                    anchor,
                    addend,
                    relocation.companion,
                );
            } else if !relocation.companion_routine.is_empty() {
                let anchor = self.anchor(Label::External(relocation.companion_routine.as_bytes()));
                self.implied.push(anchor);
            }
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.section().bytes.stored.extend_from_slice(bytes);
    }

    fn zeros(&mut self, count: u64) {
        let section = self.section();
        if section.header.sh_type == elf::SHT_NOBITS {
            section.header.sh_size += count;
        } else {
            section.bytes.push_zeros(count as usize);
        }
    }

    fn datum(&mut self, Datum { size, target, minus, addend, relocation }: Datum<'a>) {
        let (anchor, minus) = (self.anchor(target), minus.map(|minus| self.anchor(minus)));
        let offset = self.section().size();
        self.pending.push(Pending { section: self.current, offset, anchor, minus, addend, size, relocation });
        self.zeros(size.into());
    }
}
