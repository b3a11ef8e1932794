//! Numbers the sections and symbols of a relocatable ELF file, and writes it through `object`.
//!
//! The sections come in this order: groups, contents, relocations, and the tables of symbols and names.

use std::borrow::Cow;

use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, Rel, SectionHeader, Sym};
use object::{Endian, Endianness, elf};

use crate::emit::sparse::SparseBytes;
use crate::error::{Error, Result};
use crate::target::Target;

/// Sections and symbols refer to each other by their positions here.
pub(super) struct ElfFile<'a> {
    pub sections: Vec<ElfSection<'a>>,
    pub symbols: Vec<ElfSymbol<'a>>,
    pub groups: Vec<ElfGroup>,
}

pub(super) struct ElfSection<'a> {
    pub name: &'a [u8],
    /// Its size counts only zeros that are not stored.
    pub header: SectionHeader,
    pub bytes: SparseBytes,
    pub relocations: Vec<Rel>,
}

impl<'a> ElfSection<'a> {
    pub fn new(name: &'a [u8], header: SectionHeader) -> Self {
        Self { name, header, bytes: SparseBytes::default(), relocations: Vec::new() }
    }

    pub fn size(&self) -> u64 {
        self.header.sh_size + self.bytes.len() as u64
    }
}

#[derive(Clone, Copy)]
pub(super) enum Home {
    Undefined,
    Absolute,
    Common,
    Section(u32),
}

pub(super) struct ElfSymbol<'a> {
    pub name: Cow<'a, [u8]>,
    pub binding: elf::SymbolBind,
    pub kind: elf::SymbolType,
    pub visibility: elf::SymbolVisibility,
    /// The target's own bits of `st_other`.
    pub other: u8,
    pub home: Home,
    pub value: u64,
    pub size: u64,
}

impl<'a> ElfSymbol<'a> {
    pub fn local(name: Cow<'a, [u8]>, kind: elf::SymbolType, home: Home) -> Self {
        Self { name, binding: elf::STB_LOCAL, kind, visibility: elf::STV_DEFAULT, other: 0, home, value: 0, size: 0 }
    }
}

/// A comdat.
pub(super) struct ElfGroup {
    pub signature: u32,
    pub sections: Vec<u32>,
}

/// The file so far, with the headers and the names that end it.
struct Output {
    encoder: Encoder<Endianness>,
    bytes: SparseBytes,
    headers: Vec<SectionHeader>,
    /// Of sections and symbols alike.
    names: Vec<u8>,
}

impl Output {
    fn name(&mut self, parts: &[&[u8]]) -> u32 {
        let offset = self.names.len() as u32;
        parts.iter().for_each(|part| self.names.extend_from_slice(part));
        if self.names.len() as u32 == offset {
            return 0;
        }
        self.names.push(0);
        offset
    }

    /// Readers need no more than their own words aligned, whatever a section asks for in memory.
    fn align(&mut self) -> u64 {
        self.bytes.push_zeros(self.bytes.len().wrapping_neg() % self.encoder.address_size() as usize);
        self.bytes.len() as u64
    }

    fn word(&mut self, word: u32) {
        self.bytes.stored.extend_from_slice(&self.encoder.endian().write_u32(word));
    }

    fn section(&mut self, name: &[&[u8]], header: SectionHeader, write: impl FnOnce(&mut Self)) {
        let (sh_name, sh_offset) = (self.name(name), self.align());
        write(self);
        let sh_size = header.sh_size + self.bytes.len() as u64 - sh_offset;
        self.headers.push(SectionHeader { sh_name, sh_offset, sh_size, ..header });
    }
}

impl<'a> ElfFile<'a> {
    pub fn add_symbol(&mut self, symbol: ElfSymbol<'a>) -> u32 {
        self.symbols.push(symbol);
        self.symbols.len() as u32 - 1
    }

    pub fn write(&self, target: &Target, flags: u32) -> Result<Vec<u8>> {
        let endian = if target.big_endian { Endianness::Big } else { Endianness::Little };
        let encoder = Encoder::new(endian, target.pointer_bytes == 8, elf::Machine(target.elf_machine));
        let stored =
            self.sections.iter().map(|section| 160 + section.bytes.stored.len() + 24 * section.relocations.len());
        let mut bytes = Vec::with_capacity(1024 + stored.sum::<usize>() + 64 * self.symbols.len());
        bytes.resize(encoder.file_header_size() as usize, 0);
        let mut out = Output { encoder, bytes: bytes.into(), headers: Vec::new(), names: vec![0] };

        let has_addends = !target.object.addends_in_place;
        let first_section = 1 + self.groups.len() as u32;
        let mut symbol_table = first_section + self.sections.len() as u32;
        let mut next_index = || {
            symbol_table += 1;
            symbol_table - 1
        };
        let relocation_sections: Vec<_> =
            self.sections.iter().map(|section| (!section.relocations.is_empty()).then(&mut next_index)).collect();
        let (locals, globals): (Vec<_>, Vec<_>) =
            (0..self.symbols.len()).partition(|&position| self.symbols[position].binding == elf::STB_LOCAL);
        let mut symbol_indices = vec![0; self.symbols.len()];
        locals.iter().chain(&globals).zip(1..).for_each(|(&position, index)| symbol_indices[position] = index);

        for group in &self.groups {
            let sh_info = symbol_indices[group.signature as usize];
            let header = SectionHeader { sh_link: symbol_table, sh_info, ..encoder.comdat_section_header() };
            out.section(&[b".group"], header, |out| {
                out.word(elf::GRP_COMDAT.0);
                for &section in &group.sections {
                    out.word(first_section + section);
                    relocation_sections[section as usize].inspect(|&index| out.word(index));
                }
            });
        }
        for section in &self.sections {
            let mut header = section.header.clone();
            header.sh_link += if header.sh_flags.0 & elf::SHF_LINK_ORDER.0 == 0 { 0 } else { first_section };
            out.section(&[section.name], header, |out| out.bytes.append(&section.bytes));
        }
        for (sh_info, section) in (first_section..).zip(&self.sections).filter(|entry| !entry.1.relocations.is_empty())
        {
            let mut header =
                SectionHeader { sh_link: symbol_table, sh_info, ..encoder.relocation_section_header(has_addends) };
            header.sh_flags.0 |= section.header.sh_flags.0 & elf::SHF_GROUP.0;
            out.section(&[if has_addends { b".rela" } else { b".rel" }, section.name], header, |out| {
                for relocation in &section.relocations {
                    let r_sym = symbol_indices[relocation.r_sym as usize];
                    encoder.relocation(&mut out.bytes.stored, has_addends, &Rel { r_sym, ..*relocation });
                }
            });
        }
        self.write_symbols(&mut out, &locals, &globals, first_section);
        self.write_headers(out, target, flags, symbol_table + 1)
    }

    fn write_symbols(&self, out: &mut Output, locals: &[usize], globals: &[usize], first_section: u32) {
        let (encoder, symbol_table) = (out.encoder, out.headers.len() as u32 + 1);
        let mut large_indices = vec![0];
        out.section(&[b".symtab"], encoder.symtab_section_header(symbol_table + 1, locals.len() as u32 + 1), |out| {
            encoder.null_symbol(&mut out.bytes.stored);
            for symbol in locals.iter().chain(globals).map(|&position| &self.symbols[position]) {
                let (section, st_shndx) = match symbol.home {
                    Home::Undefined => (None, elf::SHN_UNDEF),
                    Home::Absolute => (None, elf::SHN_ABS),
                    Home::Common => (None, elf::SHN_COMMON),
                    Home::Section(section) => (Some(first_section + section), elf::SHN_UNDEF),
                };
                let entry = Sym {
                    section,
                    st_name: out.name(&[&symbol.name]),
                    st_info: elf::SymbolInfo::new(symbol.binding, symbol.kind),
                    st_other: elf::SymbolOther(elf::SymbolOther::from(symbol.visibility).0 | symbol.other),
                    st_shndx,
                    st_value: symbol.value,
                    st_size: symbol.size,
                };
                large_indices.push(encoder.symbol(&mut out.bytes.stored, &entry).unwrap_or(0));
            }
        });
        let needs_large_indices = large_indices.iter().any(|&index| index != 0);
        let large_name = out.name(&[if needs_large_indices { b".symtab_shndx" } else { b"" }]);
        out.section(&[b".strtab"], encoder.strtab_section_header(), |out| {
            out.bytes.stored.extend_from_slice(&out.names)
        });
        if needs_large_indices {
            let header = encoder.symtab_shndx_section_header(symbol_table);
            out.section(&[], header, |out| large_indices.iter().for_each(|&index| out.word(index)));
            out.headers.last_mut().expect("a section was just added").sh_name = large_name;
        }
    }

    fn write_headers(&self, mut out: Output, target: &Target, flags: u32, name_table: u32) -> Result<Vec<u8>> {
        let uses_gnu_extensions = self.symbols.iter().any(|symbol| symbol.kind == elf::STT_GNU_IFUNC)
            || self.sections.iter().any(|section| section.header.sh_flags.0 & elf::SHF_GNU_RETAIN.0 != 0);
        let header = FileHeader {
            os_abi: if uses_gnu_extensions { elf::ELFOSABI_GNU } else { elf::ELFOSABI_NONE },
            e_type: elf::ET_REL,
            e_machine: elf::Machine(target.elf_machine),
            e_flags: elf::FileFlags(flags),
            ..Default::default()
        };
        let (e_shoff, section_num) = (out.align(), out.headers.len() as u32 + 1);
        let layout = FileHeaderLayout { e_shoff, section_num, shstrtab_index: name_table, ..Default::default() };
        let Output { encoder, mut bytes, headers, .. } = out;
        encoder.null_section_header(&mut bytes.stored, &layout);
        headers.iter().for_each(|header| encoder.section_header(&mut bytes.stored, header));
        let mut start = Vec::new();
        encoder.file_header(&mut start, &header, &layout).map_err(|error| Error::new(error.to_string()))?;
        bytes.stored[..start.len()].copy_from_slice(&start);
        Ok(bytes.into_vec())
    }
}
