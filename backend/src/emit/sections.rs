//! Chooses the section of everything that a module defines.

use std::io::Write;
use std::ops::Index;

use foldhash::HashMap;
use object::elf::{self, SectionFlags, SectionType};
use smallvec::SmallVec;

use super::Emitter;
use super::inline::Part;
use super::symbols::complain;
use crate::error::Result;
use crate::ir::{Address, ComdatId, ComdatSelection, Initializer, Symbol, UnnamedAddr, Variable};

/// From this size on, a constant that is all zero gives up write protection to take no room in the file.
const LARGE_ZERO_CONSTANT: u64 = 1 << 20;

type Name = SmallVec<[u8; 32]>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct SectionId(pub u32);

pub(super) struct Section {
    pub name: Name,
    pub group: Option<ComdatId>,
    pub kind: SectionType,
    pub flags: SectionFlags,
    /// The size of what the linker may merge, or 0.
    pub entry_size: u64,
    /// The section that it describes, and whose order it follows.
    pub described: Option<SectionId>,
}

const READ: u64 = elf::SHF_ALLOC.0;
const WRITE: u64 = READ | elf::SHF_WRITE.0;
const THREAD: u64 = WRITE | elf::SHF_TLS.0;
const MERGE: u64 = elf::SHF_MERGE.0 | elf::SHF_STRINGS.0;

/// What assemblers and linkers take a section to be from the start of its name.
const CONVENTIONS: &[(&str, SectionType, u64)] = &[
    (".text", elf::SHT_PROGBITS, READ | elf::SHF_EXECINSTR.0),
    (".data", elf::SHT_PROGBITS, WRITE),
    (".bss", elf::SHT_NOBITS, WRITE),
    (".sbss", elf::SHT_NOBITS, WRITE),
    (".noinit", elf::SHT_NOBITS, WRITE),
    (".tdata", elf::SHT_PROGBITS, THREAD),
    (".tbss", elf::SHT_NOBITS, THREAD),
    (".init_array", elf::SHT_INIT_ARRAY, WRITE),
    (".fini_array", elf::SHT_FINI_ARRAY, WRITE),
    (".preinit_array", elf::SHT_PREINIT_ARRAY, WRITE),
    (".note", elf::SHT_NOTE, READ),
];

impl Section {
    fn named(name: &[u8], group: Option<ComdatId>) -> Self {
        let begins = |start: &str| matches!(name.strip_prefix(start.as_bytes()), Some([] | [b'.', ..]));
        let convention = CONVENTIONS.iter().find(|convention| begins(convention.0));
        let (kind, flags) = convention.map_or((elf::SHT_PROGBITS, READ), |&(_, kind, flags)| (kind, flags));
        let flags = SectionFlags(flags | group.map_or(0, |_| elf::SHF_GROUP.0));
        Self { name: Name::from_slice(name), group, kind, flags, entry_size: 0, described: None }
    }

    fn merged(name: std::fmt::Arguments, entry_size: u64, flags: u64) -> Self {
        let mut spelled = Name::new();
        spelled.write_fmt(name).expect("a vector takes any bytes");
        let section = Self::named(&spelled, None);
        Self { flags: SectionFlags(READ | flags), entry_size, ..section }
    }

    fn constants(size: u64) -> Self {
        Self::merged(format_args!(".rodata.cst{size}"), size, elf::SHF_MERGE.0)
    }

    pub fn has(&self, flag: SectionFlags) -> bool {
        self.flags.0 & flag.0 != 0
    }

    pub fn is_zeroed(&self) -> bool {
        self.kind == elf::SHT_NOBITS
    }
}

pub(super) struct Sections<'a> {
    emitter: &'a Emitter<'a>,
    pub list: Vec<Section>,
    /// The groups that only assembly names. Their numbers follow those of the module's.
    pub assembled_groups: Vec<&'a [u8]>,
    ids: HashMap<(Name, Option<ComdatId>), SectionId>,
}

impl Index<SectionId> for Sections<'_> {
    type Output = Section;

    fn index(&self, id: SectionId) -> &Section {
        &self.list[id.0 as usize]
    }
}

impl<'a> Sections<'a> {
    pub fn new(emitter: &'a Emitter<'a>) -> Self {
        Self { emitter, list: Vec::new(), assembled_groups: Vec::new(), ids: HashMap::default() }
    }

    /// A section that is asked for in several ways permits what any of them does, and merges only if all agree.
    fn add(&mut self, section: Section) -> SectionId {
        let fresh = SectionId(self.list.len() as u32);
        let id = *self.ids.entry((section.name.clone(), section.group)).or_insert(fresh);
        match self.list.get_mut(id.0 as usize) {
            Some(known) => {
                known.flags.0 |= section.flags.0;
                if known.entry_size != section.entry_size || known.entry_size == 0 {
                    (known.entry_size, known.flags.0) = (0, known.flags.0 & !MERGE);
                }
            }
            None => self.list.push(section),
        }
        id
    }

    fn group(&self, symbol: &Symbol) -> Result<Option<ComdatId>> {
        let Some(id) = symbol.comdat else { return Ok(None) };
        match self.emitter.module[id].selection {
            ComdatSelection::Any => Ok(Some(id)),
            ComdatSelection::NoDeduplicate => Ok(None),
            other => Err(complain(symbol, format!("is in a comdat of the kind `{other}`, which ELF does not have"))),
        }
    }

    /// The section `base`, or one of that kind for `symbol` alone.
    fn of_kind(&self, base: &str, symbol: &Symbol, is_alone: bool) -> Result<Section> {
        let mut section = Section::named(base.as_bytes(), self.group(symbol)?);
        if is_alone || symbol.comdat.is_some() {
            section.name.push(b'.');
            section.name.extend_from_slice(&symbol.name);
        }
        Ok(section)
    }

    /// Adds `section` for `symbol`, unless the symbol names its own.
    fn for_symbol(&mut self, symbol: &Symbol, mut section: Section, is_retained: bool) -> SectionId {
        if let Some(name) = &symbol.section {
            let flags = section.flags.0;
            section = Section::named(name, section.group);
            section.flags.0 |= flags;
        }
        if is_retained {
            section.flags.0 |= elf::SHF_GNU_RETAIN.0;
        }
        self.add(section)
    }

    pub fn for_function(&mut self, symbol: &Symbol, is_retained: bool) -> Result<SectionId> {
        let section = self.of_kind(".text", symbol, is_retained || self.emitter.options.function_sections)?;
        Ok(self.for_symbol(symbol, section, is_retained))
    }

    /// Tables are discarded with their function.
    pub fn for_tables(&mut self, base: &str, symbol: &Symbol) -> Result<SectionId> {
        Ok(self.add(self.of_kind(base, symbol, self.emitter.options.function_sections)?))
    }

    pub fn for_unwind_index(&mut self, base: &str, code: SectionId) -> SectionId {
        let mut section = Section::named(base.as_bytes(), self[code].group);
        section.name.extend_from_slice(if *self[code].name == *b".text" { b"" } else { &self[code].name });
        section.flags.0 |= elf::SHF_LINK_ORDER.0;
        self.add(Section { kind: SectionType(super::unwind_index::SECTION_TYPE), described: Some(code), ..section })
    }

    pub fn for_debug_info(&mut self, name: &str) -> SectionId {
        let (flags, entry_size) = if name.ends_with("_str") { (MERGE, 1) } else { (0, 0) };
        self.add(Section { flags: SectionFlags(flags), entry_size, ..Section::named(name.as_bytes(), None) })
    }

    pub fn for_vector(&mut self, name: &str) -> SectionId {
        self.add(Section { flags: SectionFlags(READ | elf::SHF_EXECINSTR.0), ..Section::named(name.as_bytes(), None) })
    }

    pub fn for_pointers(&mut self) -> SectionId {
        self.add(Section::named(b".data.rel.ro", None))
    }

    /// The loader has to write the addresses of code that may be anywhere.
    pub fn for_stack_maps(&mut self) -> SectionId {
        let flags = SectionFlags(if self.emitter.options.position_independent { WRITE } else { READ });
        self.add(Section { flags, ..Section::named(super::stack_maps::SECTION, None) })
    }

    /// `own` is the section of the function, if there is one.
    pub fn for_assembly(&mut self, part: &'a Part, own: Option<SectionId>) -> SectionId {
        if let Some(own) = own.filter(|_| part.section.name.is_empty()) {
            return own;
        }
        let (name, comdats) = (&part.section.name, &self.emitter.module.comdats);
        let group = part.section.group.as_deref().map(|group| {
            let known = comdats
                .iter()
                .map(|it| &*it.name)
                .chain(self.assembled_groups.iter().copied())
                .position(|it| it == group);
            self.assembled_groups.extend(known.is_none().then_some(group));
            ComdatId::from_u32(known.unwrap_or(comdats.len() + self.assembled_groups.len() - 1) as u32)
        });
        let usual = Section::named(name, group);
        let is_usual = usual.flags.0 & !elf::SHF_GROUP.0 != READ || name.starts_with(b".rodata");
        let flags = usual.flags.0 & if is_usual { u64::MAX } else { elf::SHF_GROUP.0 } | part.flags.unwrap_or(0);
        self.add(Section {
            kind: part.kind.unwrap_or(usual.kind),
            flags: SectionFlags(flags),
            entry_size: part.entry_size,
            ..usual
        })
    }

    pub fn for_constant(&mut self, size: u64) -> SectionId {
        self.add(Section::constants(size))
    }

    /// `base` is `.init_array` or `.fini_array`, or else `.ctors` or `.dtors`, which run backwards.
    pub fn for_structor(&mut self, base: &str, priority: u32, associated: Option<&Symbol>) -> Result<SectionId> {
        let rank = if base.ends_with("_array") { priority } else { 65_535u32.saturating_sub(priority) };
        let name = if priority == 65_535 { base.into() } else { format!("{base}.{rank:05}") };
        let group = associated.map_or(Ok(None), |symbol| self.group(symbol))?;
        Ok(self.add(Section::named(name.as_bytes(), group)))
    }

    pub fn for_variable(
        &mut self,
        symbol: &Symbol,
        variable: &Variable,
        data: &Initializer,
        is_retained: bool,
    ) -> Result<SectionId> {
        let is_constant = variable.is_constant && !variable.externally_initialized;
        let is_zero = data.is_zero();
        let base = match () {
            _ if let Some(space) = self.emitter.target.address_space(symbol.address_space) => match space.section {
                "" => {
                    return Err(complain(
                        symbol,
                        format!("is in address space {}, which is not supported", space.number),
                    ));
                }
                section => section,
            },
            _ if symbol.thread_local.is_some() => [".tdata", ".tbss"][usize::from(is_zero)],
            _ if !is_constant => [".data", ".bss"][usize::from(is_zero)],
            _ if is_zero && variable.size >= LARGE_ZERO_CONSTANT && symbol.section.is_none() => ".bss",
            _ if self.needs_loader(data) => ".data.rel.ro",
            _ => ".rodata",
        };
        let may_merge = base == ".rodata"
            && symbol.unnamed_addr == UnnamedAddr::Global
            && !is_retained
            && symbol.section.is_none()
            && symbol.comdat.is_none()
            && data.relocations().next().is_none();
        let (size, align) = (variable.size, variable.align.bytes());
        let section = match variable.string_unit.map(u64::from) {
            Some(unit) if may_merge && align >= unit => {
                Section::merged(format_args!(".rodata.str{unit}.{align}"), unit, MERGE)
            }
            _ if may_merge && matches!(size, 4 | 8 | 16 | 32) && align <= size => Section::constants(size),
            _ => self.of_kind(base, symbol, is_retained || self.emitter.options.data_sections)?,
        };
        let id = self.for_symbol(symbol, section, is_retained);
        if self[id].is_zeroed() && !is_zero {
            return Err(complain(symbol, "is not zero, but its section can hold only zeros"));
        }
        Ok(id)
    }

    /// Whether the dynamic loader may have to write to the data.
    fn needs_loader(&self, data: &Initializer) -> bool {
        let is_local = |address| match address {
            Address::Symbol(id) => self.emitter.module[id].dso_local,
            Address::Block(_) => true,
        };
        self.emitter.options.position_independent
            && data.relocations().any(|relocation| relocation.minus.is_none() || !is_local(relocation.target))
    }
}
