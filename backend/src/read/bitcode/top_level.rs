//! The file and its module: finds the blocks, and reads them in the order in which they need each other.

use std::collections::hash_map::Entry;

use super::constants::Constants;
use super::metadata::Mentions;
use super::stream::{Block, BlockInfo, Fields, Item, Record, Span, text};
use super::symbols::SymbolTable;
use super::{BodyPlace, Outline, corrupt, in_symbol, too_old, types};
use crate::error::{Error, Result};
use crate::ir::{BlockAddressId, Body, Constant, DataLayout, GlobalId, Module, SyncScope};
use crate::read::definitions::{self, Directives};
use crate::read::metadata::{self, Attachment};

const BLOCK_INFO: u32 = 0;
const MODULE: u32 = 8;
const ATTRIBUTE_LISTS: u32 = 9;
const ATTRIBUTE_GROUPS: u32 = 10;
const CONSTANTS: u32 = 11;
const FUNCTION: u32 = 12;
const IDENTIFICATION: u32 = 13;
const METADATA: u32 = 15;
const TYPES: u32 = 17;
const BUNDLE_TAGS: u32 = 21;
const METADATA_KINDS: u32 = 22;
const NAMES: u32 = 23;
const SYNC_SCOPES: u32 = 26;

/// Records of the module.
const VERSION: u32 = 1;
const TRIPLE: u32 = 2;
const DATA_LAYOUT: u32 = 3;
const ASSEMBLY: u32 = 4;
const SOURCE_FILENAME: u32 = 16;

/// The record that starts a function.
pub const DECLARE_BLOCKS: u32 = 1;

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";
const LLVM_VERSIONS: std::ops::RangeInclusive<u32> = 15..=22;

pub fn is_bitcode(source: &[u8]) -> bool {
    source.starts_with(MAGIC) || source.starts_with(WRAPPER_MAGIC)
}

/// What a wrapper holds, by the offset and the size in its header.
fn unwrapped(source: &[u8]) -> Option<&[u8]> {
    if source.starts_with(MAGIC) {
        return Some(source);
    }
    let word = |at: usize| Some(u32::from_le_bytes(*source.get(at..)?.first_chunk()?) as usize);
    source.get(word(8)?..)?.get(..word(12)?).filter(|inner| inner.starts_with(MAGIC))
}

/// The bitstream, its module, and the table that holds the names of symbols.
fn parts(source: &[u8]) -> Result<(&[u8], Span, &[u8])> {
    let source =
        unwrapped(source).ok_or_else(|| Error::new("this wrapper holds no bitcode; is the file cut short?"))?;
    let (mut file, info) = (Block::outermost(source), BlockInfo::default());
    let (mut module, mut is_identified) = (None, false);
    // What follows the names is for linkers, or is padding.
    while file.bits_left() > 0 {
        let Item::Block(span) = file.next(&mut Record::default())? else {
            return Err(corrupt("it is not made of blocks"));
        };
        match (span.id, module) {
            (IDENTIFICATION, _) => {
                Block::open(source, &info, span).each_record(check_producer)?;
                is_identified = true;
            }
            (MODULE, None) if is_identified => module = Some(span),
            (MODULE, None) => return Err(too_old()),
            (MODULE, Some(_)) => return Err(Error::new("bitcode that holds several modules is not supported")),
            (NAMES, Some(module)) => {
                let mut names = &source[..0];
                Block::open(source, &info, span).each_record(|_, record| {
                    names = &source[record.blob.clone()];
                    Ok(())
                })?;
                return Ok((source, module, names));
            }
            _ => {}
        }
    }
    Err(Error::new("the bitcode lacks its module or its names; is the file cut short?"))
}

fn check_producer(code: u32, record: &Record) -> Result<()> {
    const PRODUCER: u32 = 1;
    let producer = String::from_utf8(text(&record.numbers)).ok().filter(|_| code == PRODUCER);
    match producer.and_then(|name| name.strip_prefix("LLVM")?.split('.').next()?.parse::<u32>().ok()) {
        Some(version) if version < *LLVM_VERSIONS.start() => Err(too_old()),
        Some(version) if version > *LLVM_VERSIONS.end() => Err(Error::new(format!(
            "bitcode from LLVM {version} is not supported; the newest is {}",
            LLVM_VERSIONS.end()
        ))),
        _ => Ok(()),
    }
}

fn lossy(numbers: &[u64]) -> Option<String> {
    Some(String::from_utf8_lossy(&text(numbers)).into_owned()).filter(|text| !text.is_empty())
}

pub fn triple(source: &[u8]) -> Option<String> {
    let ((source, span, _), info) = (parts(source).ok()?, BlockInfo::default());
    let (mut block, mut record) = (Block::open(source, &info, span), Record::default());
    loop {
        match block.next(&mut record).ok()? {
            Item::End => return None,
            Item::Record(TRIPLE) => return lossy(&record.numbers),
            _ => {}
        }
    }
}

pub fn read<'s>(source: &'s [u8], target_data_layout: &str) -> Result<Module<'s>> {
    let mut module = Module::default();
    match read_into(&mut module, source, target_data_layout) {
        Ok(()) => Ok(module),
        Err(error) => {
            let symbol = error.offset().and_then(|number| module.symbols.get(number as usize));
            Err(in_symbol(symbol.map(|symbol| &*symbol.name), &error))
        }
    }
}

fn read_into<'s>(module: &mut Module<'s>, source: &'s [u8], target_data_layout: &str) -> Result<()> {
    let (source, span, names) = parts(source)?;
    let (mut symbols, mut blocks, mut layout) = (SymbolTable::new(names), Vec::new(), None);
    let mut outline = Outline { source, ..Outline::default() };
    let (mut block, mut record) = (Block::open(source, &outline.block_info, span), Record::default());
    loop {
        match block.next(&mut record)? {
            Item::End => break,
            Item::Block(span) => blocks.push(span),
            Item::Record(VERSION) if record.numbers != [2] => return Err(too_old()),
            Item::Record(TRIPLE) => module.triple = lossy(&record.numbers),
            Item::Record(DATA_LAYOUT) => {
                layout = lossy(&record.numbers).map(|text| DataLayout::parse(&text)).transpose()?
            }
            Item::Record(SOURCE_FILENAME) => module.source_filename = Some(text(&record.numbers).into()),
            Item::Record(ASSEMBLY) => module.asm = text(&record.numbers),
            Item::Record(code) => symbols.add(module, code, Fields(&record.numbers))?,
        }
    }
    module.asm.extend(module.asm.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
    module.data_layout = DataLayout::of_module(layout, target_data_layout)?;

    let find = |id: u32| blocks.iter().copied().find(|span| span.id == id);
    if let Some(span) = find(BLOCK_INFO) {
        outline.block_info = BlockInfo::read(source, span)?;
    }
    let mut scratch = Body::default();
    outline.read_tables(module, &mut scratch, find)?;
    module.aggregates = std::mem::take(&mut scratch.aggregates);
    let defined = symbols.declare(&mut outline.constants.entries)?;
    let mentions = outline.read_values(module, find)?;
    let bodies: Vec<_> = blocks.iter().copied().filter(|span| span.id == FUNCTION).collect();
    if bodies.len() != defined.len() {
        return Err(corrupt("its functions and their bodies do not match"));
    }
    for (id, span) in defined.into_iter().zip(bodies) {
        outline.read_function_tables(module, id, span)?;
    }

    let mut directives = Directives::default();
    let mut fuel = (1 << 24) + 64 * source.len() as u64;
    for index in 0..symbols.len() {
        let mut constants = Constants { module, outline: &outline, body: &mut scratch, own: &[], first_own: 0, fuel };
        let groups = &module.attribute_groups;
        let symbol = symbols.define(index, &mut constants, groups, &mut directives)?;
        fuel = constants.fuel;
        module.symbols.push(symbol);
    }
    for [number, kind, node] in mentions.attachments {
        if outline.metadata.kind(kind)? == Attachment::Debug {
            module.symbols[symbols.id(number)?.index()].debug_info.push(outline.metadata.shared_id(node)?);
        }
    }
    let mut named = Vec::new();
    for (name, numbers) in &mentions.named {
        for &number in numbers {
            named.push((name, outline.metadata.shared_id(number)?));
        }
    }
    module.bitcode = Some(outline);
    named.into_iter().try_for_each(|(name, id)| metadata::add_named(module, name, id))?;
    metadata::finish_named(module);
    definitions::finish(module, directives, |module, id| module.block_addresses[id.index()].as_u32())
}

impl Outline<'_> {
    /// Reads the blocks that refer to no value.
    fn read_tables(
        &mut self,
        module: &mut Module,
        scratch: &mut Body,
        find: impl Fn(u32) -> Option<Span>,
    ) -> Result<()> {
        let open = |id| find(id).map(|span| Block::open(self.source, &self.block_info, span));
        open(TYPES).map_or(Ok(()), types::refuse_typed_pointers)?;
        open(TYPES).map_or(Ok(()), |block| self.types.read(block, module, scratch))?;
        if let Some(block) = open(ATTRIBUTE_GROUPS) {
            module.attribute_groups = self.attributes.read_groups(block, &self.types, scratch.types(module))?;
        }
        open(ATTRIBUTE_LISTS).map_or(Ok(()), |block| self.attributes.read_lists(block))?;
        open(METADATA_KINDS).map_or(Ok(()), |block| self.metadata.read_kinds(block))?;
        let strings = |id| {
            let mut strings = Vec::new();
            let push = |_, record: &Record| {
                strings.push(text(&record.numbers));
                Ok(())
            };
            open(id).map_or(Ok(()), |block| block.each_record(push)).map(|()| strings)
        };
        self.bundle_tags = strings(BUNDLE_TAGS)?;
        let scope = |name: &Vec<u8>| SyncScope::from_keyword(name).unwrap_or(SyncScope::System);
        self.sync_scopes = strings(SYNC_SCOPES)?.iter().map(scope).collect();
        Ok(())
    }

    /// Reads the module's constants and metadata.
    fn read_values(&mut self, module: &mut Module, find: impl Fn(u32) -> Option<Span>) -> Result<Mentions> {
        find(CONSTANTS).map_or(Ok(()), |span| self.read_constants(module, span))?;
        self.constants.shared = self.constants.entries.len() as u32;
        let block = find(METADATA).map(|span| Block::open(self.source, &self.block_info, span));
        block.map_or(Ok(Mentions::default()), |block| self.metadata.read_shared(self.source, block))
    }

    fn read_constants(&mut self, module: &mut Module, span: Span) -> Result<()> {
        self.constants.read(Block::open(self.source, &self.block_info, span), &self.types, |function, block| {
            Constant::BlockAddress(match self.block_address_ids.entry((function, block)) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    module.block_addresses.push(function);
                    self.block_numbers.push(block);
                    *entry.insert(BlockAddressId::from_u32(self.block_numbers.len() as u32 - 1))
                }
            })
        })?;
        if self.constants.entries.len() < i32::MAX as usize {
            Ok(())
        } else {
            Err(corrupt("there are too many constants"))
        }
    }

    /// Reads the constants and the metadata that come before a function's instructions. The first may take the
    /// address of any block, and the second may describe types, so both concern the whole module.
    fn read_function_tables(&mut self, module: &mut Module, id: GlobalId, span: Span) -> Result<()> {
        let (mut block, mut record) = (Block::open(self.source, &self.block_info, span), Record::default());
        let (mut constants, mut nodes) = (None, None);
        loop {
            match block.next(&mut record)? {
                Item::Record(DECLARE_BLOCKS) => {}
                Item::Block(span) if span.id == CONSTANTS => constants = Some(span),
                Item::Block(span) if span.id == METADATA => nodes = Some(span),
                _ => break,
            }
        }
        let first = self.constants.entries.len() as u32;
        constants.map_or(Ok(()), |span| self.read_constants(module, span))?;
        let block = nodes.map(|span| Block::open(self.source, &self.block_info, span));
        let nodes = block.map(|block| self.metadata.read(self.source, block, &mut Mentions::default())).transpose()?;
        let (constants, first_node) =
            (first..self.constants.entries.len() as u32, nodes.map_or(u32::MAX, |nodes| nodes.start));
        self.bodies.insert(id, BodyPlace { span, constants, first_node });
        Ok(())
    }
}
