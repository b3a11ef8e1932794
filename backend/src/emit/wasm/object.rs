//! A relocatable WebAssembly module, by the tool conventions that wasm-ld reads. Each data section is a segment.

use super::{HOST_NAMES, type_of};
use crate::emit::contents::{Contents, Datum, Writer};
use crate::emit::names::Label;
use crate::emit::sections::SectionId;
use crate::emit::signatures::Signatures;
use crate::emit::sparse::SparseBytes;
use crate::emit::symbols::{self, Kind, complain};
use crate::emit::{FunctionCode, MAX_OBJECT_BYTES};
use crate::error::{Error, Result};
use crate::ir::{GlobalId, Linkage, Visibility};
use crate::mir::{Operand, Signature};
use foldhash::{HashMap, HashSet};
use object::elf;
use wasm_encoder::{
    ConstExpr, CustomSection, Encode, EntityType, ExportKind, ExportSection, FunctionSection, GlobalType,
    ImportSection, MemoryType, Module, RawSection, RefType, Section, SectionId as Id, TableType, ValType,
};

// Kinds of symbol, their flags, and the relocations that no description names.
const FUNCTION: u8 = 0;
const DATA: u8 = 1;
const GLOBAL: u8 = 2;
const WEAK: u32 = 1;
const LOCAL: u32 = 2;
const HIDDEN: u32 = 4;
const UNDEFINED: u32 = 0x10;
const EXPORTED: u32 = 0x20;
const OWN_NAME: u32 = 0x40;
const KEPT: u32 = 0x80;
const TYPE_INDEX: u8 = 6;
const GLOBAL_INDEX: u8 = 7;
const OF_DATA: std::ops::RangeInclusive<u8> = 3..=5;

/// A vector of the binary format.
#[derive(Default)]
struct List {
    count: u32,
    bytes: Vec<u8>,
}

impl List {
    fn add(&mut self) -> &mut Vec<u8> {
        self.count += 1;
        &mut self.bytes
    }

    fn finish(&self) -> Vec<u8> {
        let mut all = Vec::with_capacity(self.bytes.len() + 5);
        self.count.encode(&mut all);
        all.extend_from_slice(&self.bytes);
        all
    }
}

struct Segment<'a> {
    section: SectionId,
    alignment: u64,
    bytes: SparseBytes,
    references: Vec<(usize, Datum<'a>)>,
}

/// Gathers the data. Code and constructors have sections of their own.
struct Data<'c, 'a> {
    contents: &'c Contents<'a>,
    segments: Vec<Segment<'a>>,
    numbers: HashMap<u32, usize>,
    current: Option<usize>,
    /// The segment, offset and size of each variable.
    places: HashMap<GlobalId, [usize; 3]>,
}

impl<'a> Data<'_, 'a> {
    fn change(&mut self, change: impl FnOnce(&mut Segment<'a>)) {
        self.current.into_iter().zip([change]).for_each(|(number, change)| change(&mut self.segments[number]));
    }
}

impl<'a> Writer<'a> for Data<'_, 'a> {
    fn enter(&mut self, section: SectionId) {
        let own = &self.contents.sections[section];
        let is_data = !own.has(elf::SHF_EXECINSTR) && own.kind != elf::SHT_INIT_ARRAY;
        self.current = is_data.then(|| *self.numbers.entry(section.0).or_insert(self.segments.len()));
        if self.current == Some(self.segments.len()) {
            self.segments.push(Segment {
                section,
                alignment: 1,
                bytes: SparseBytes::default(),
                references: Vec::new(),
            });
        }
    }

    fn align(&mut self, bytes: u64) {
        self.change(|it| {
            it.alignment = it.alignment.max(bytes);
            it.bytes.push_zeros(it.bytes.len().wrapping_neg() % bytes.max(1) as usize);
        });
    }

    fn define(&mut self, label: Label<'a>) {
        if let (Label::Global(id), Some(number)) = (label, self.current) {
            let size = self.contents.emitter.module[id].variable().map_or(0, |variable| variable.size);
            self.places.insert(id, [number, self.segments[number].bytes.len(), size as usize]);
        }
    }

    fn end(&mut self, _: GlobalId) {}

    fn code(&mut self, _: &'a FunctionCode) {}

    fn bytes(&mut self, bytes: &[u8]) {
        self.change(|it| it.bytes.stored.extend_from_slice(bytes));
    }

    fn zeros(&mut self, count: u64) {
        self.change(|it| it.bytes.push_zeros(count as usize));
    }

    fn datum(&mut self, datum: Datum<'a>) {
        self.change(|it| it.references.push((it.bytes.len(), datum)));
        self.zeros(datum.size.into());
    }
}

struct Object<'c, 'a> {
    contents: &'c Contents<'a>,
    types: List,
    type_numbers: HashMap<Vec<u8>, u32>,
    imports: ImportSection,
    exports: ExportSection,
    symbols: List,
    symbol_numbers: HashMap<Label<'a>, u32>,
    function_numbers: HashMap<Label<'a>, u32>,
}

pub fn write(contents: &Contents) -> Result<Vec<u8>> {
    if contents
        .items
        .iter()
        .try_fold(0u64, |all, it| all.checked_add(it.size)?.checked_add(it.alignment))
        .is_none_or(|all| all > MAX_OBJECT_BYTES)
    {
        return Err(Error::new("the module has over 2 GiB of code and data"));
    }
    let (segments, numbers, places) = Default::default();
    let mut data = Data { contents, segments, numbers, current: None, places };
    contents.write(&mut data)?;
    let (types, type_numbers, imports, exports, symbols, symbol_numbers, function_numbers) = Default::default();
    let mut object =
        Object { contents, types, type_numbers, imports, exports, symbols, symbol_numbers, function_numbers };
    let functions = object.number_functions()?;
    object.list_symbols(&data)?;
    let (code, code_relocations) = object.code()?;
    let (segments, data_relocations) = object.data(&data.segments)?;

    let mut module = Module::new();
    let raw = |module: &mut Module, id: Id, data: &[u8]| _ = module.section(&RawSection { id: id.into(), data });
    raw(&mut module, Id::Type, &object.types.finish());
    module.section(&object.imports).section(&functions).section(&object.exports);
    raw(&mut module, Id::Code, &code);
    let mut out = SparseBytes::from(module.finish());
    out.stored.push(Id::Data.into());
    segments.len().encode(&mut out.stored);
    out.append(&segments);
    // Each list of relocations starts with the position of its section.
    let lists = [("reloc.CODE", 4, code_relocations), ("reloc.DATA", 5, data_relocations)];
    let relocations = lists.map(|(name, position, list)| (name, [vec![position], list.finish()].concat()));
    for (name, data) in [("linking", object.linking(&data.segments))].into_iter().chain(relocations) {
        CustomSection { name: name.into(), data: data.into() }.append_to(&mut out.stored);
    }
    Ok(out.into_vec())
}

impl<'a> Object<'_, 'a> {
    fn type_number(&mut self, signature: &Signature) -> u32 {
        let mut bytes = vec![0x60];
        for classes in [&signature.parameters[..], &signature.results] {
            classes.len().encode(&mut bytes);
            bytes.extend(classes.iter().map(|&class| type_of(self.contents.emitter.target, class).encoding as u8));
        }
        *self.type_numbers.entry(bytes).or_insert_with_key(|bytes| {
            self.types.add().extend(bytes);
            self.types.count - 1
        })
    }

    fn name(&self, label: Label<'a>) -> Result<String> {
        let (emitter, mut made_up) = (self.contents.emitter, Vec::new());
        let name = match label {
            Label::Global(id) if emitter.module[id].linkage != Linkage::Private => &emitter.module[id].name,
            Label::External(name) => name,
            _ => {
                emitter.names.write(&mut made_up, label);
                &made_up[..]
            }
        };
        String::from_utf8(name.into())
            .map_err(|_| Error::new(format!("the name `{}` is not UTF-8", name.escape_ascii())))
    }

    fn host_names(&self, label: Label<'a>) -> [Option<&'a str>; 3] {
        let function = if let Label::Global(id) = label { self.contents.emitter.module.function(id) } else { None };
        HOST_NAMES.map(|(attribute, _)| function?.attrs.get(attribute))
    }

    /// Imports come first.
    fn number_functions(&mut self) -> Result<FunctionSection> {
        let target = self.contents.emitter.target;
        let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
        let table =
            TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum: None, shared: false };
        let global = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
        self.imports.import("env", "__linear_memory", memory).import("env", "__indirect_function_table", table);
        self.imports.import("env", target.register(target.frame.stack_pointer).names[0], global);
        self.symbols.add().extend([GLOBAL, UNDEFINED as u8, 0]);
        let (all, mut functions) = (Signatures::of(self.contents)?.list, FunctionSection::new());
        let (defined, imported) = all.split_at(self.contents.functions.len());
        for (number, (label, signature)) in (0..).zip(imported.iter().chain(defined)) {
            let (ty, [module, name, exported]) = (self.type_number(signature), self.host_names(*label));
            self.function_numbers.insert(*label, number);
            if (number as usize) < imported.len() {
                let own = self.name(*label)?;
                self.imports.import(module.unwrap_or("env"), name.unwrap_or(&own), EntityType::Function(ty));
            } else {
                functions.function(ty);
                exported.into_iter().for_each(|name| _ = self.exports.export(name, ExportKind::Func, number));
            }
        }
        for (label, _) in imported.iter().filter(|(label, _)| matches!(label, Label::External(_))) {
            self.add_symbol(*label, FUNCTION, UNDEFINED).map(|_| ())?;
            self.function_numbers[label].encode(&mut self.symbols.bytes);
        }
        Ok(functions)
    }

    fn add_symbol(&mut self, label: Label<'a>, kind: u8, flags: u32) -> Result<String> {
        self.symbol_numbers.insert(label, self.symbols.count);
        self.symbols.add().push(kind);
        flags.encode(&mut self.symbols.bytes);
        self.name(label)
    }

    fn list_symbols(&mut self, data: &Data) -> Result<()> {
        let (contents, module) = (self.contents, self.contents.emitter.module);
        let used: HashSet<_> = module.used.iter().collect();
        for (id, symbol) in contents.namespace.symbols() {
            let (label, (base, offset)) = (Label::Global(id), symbols::base(module, id));
            let [_, imported, exported] = self.host_names(label);
            let flags = [
                (symbols::is_weak(symbol), WEAK),
                (symbol.linkage.is_local(), LOCAL),
                (symbol.visibility == Visibility::Hidden, HIDDEN),
                (!symbol.is_definition(), UNDEFINED),
                (exported.is_some() && symbol.is_definition(), EXPORTED),
                (imported.is_some() && !symbol.is_definition(), OWN_NAME),
                (used.contains(&id), KEPT),
            ];
            let flags = flags.iter().filter(|(is_set, _)| *is_set).fold(0, |all, (_, flag)| all | flag);
            let is_function = symbols::kind(module, symbol) == Kind::Function;
            let name = self.add_symbol(label, if is_function { FUNCTION } else { DATA }, flags)?;
            let out = &mut self.symbols.bytes;
            if is_function {
                let number = self.function_numbers.get(&Label::Global(base)).filter(|_| offset == 0);
                number.ok_or_else(|| complain(symbol, "is not the start of a function"))?.encode(out);
            }
            if !is_function || flags & (UNDEFINED | OWN_NAME) != UNDEFINED {
                name.as_str().encode(out);
            }
            if let Some(&[segment, start, size]) = data.places.get(&base) {
                let within = usize::try_from(offset).ok().filter(|&within| within <= size);
                let within = within.ok_or_else(|| complain(symbol, "lies outside of its variable"))?;
                let size = contents.alias_size(id).map_or(size, |own| own as usize).min(size - within);
                [segment, start + within, size].iter().for_each(|number| number.encode(out));
            }
        }
        Ok(())
    }

    fn relocate(&self, list: &mut List, kind: u8, offset: usize, (label, addend): (Label<'a>, i64)) -> Result<()> {
        let symbol = self.symbol_numbers.get(&self.contents.namespace.resolve(label));
        let symbol = symbol.filter(|_| addend == 0 || OF_DATA.contains(&kind));
        let refusal = || Error::new("an address within a function is not supported on this target");
        let out = list.add();
        out.push(kind);
        offset.encode(out);
        symbol.ok_or_else(refusal)?.encode(out);
        OF_DATA.contains(&kind).then(|| (addend as i32).encode(out));
        Ok(())
    }

    fn code(&mut self) -> Result<(Vec<u8>, List)> {
        let (contents, mut out, mut list) = (self.contents, Vec::new(), List::default());
        contents.functions.len().encode(&mut out);
        for code in contents.functions {
            code.bytes.as_slice().encode(&mut out);
            let (start, mut indices) = (out.len() - code.bytes.len(), code.indices.iter().peekable());
            for reference in code.references.iter().map(Some).chain([None]) {
                while let Some(&(offset, operand)) = indices.next_if(|it| reference.is_none_or(|next| it.0 < next.0)) {
                    let (kind, number) = match operand {
                        Operand::Immediate(index) => (TYPE_INDEX, self.type_number(&code.signatures[index as usize])),
                        _ => (GLOBAL_INDEX, 0),
                    };
                    list.add().push(kind);
                    [start + offset as usize, number as usize].iter().for_each(|it| it.encode(&mut list.bytes));
                }
                if let Some((offset, it)) = reference {
                    let kind = contents.emitter.target.relocation(it.relocation).elf_type as u8;
                    self.relocate(
                        &mut list,
                        kind,
                        start + *offset as usize,
                        (Label::of(it.symbol, code.id, &[]), it.addend),
                    )?;
                }
            }
        }
        Ok((out, list))
    }

    fn data(&self, segments: &[Segment<'a>]) -> Result<(SparseBytes, List)> {
        let (mut out, mut list, mut address) = (SparseBytes::default(), List::default(), 0u64);
        segments.len().encode(&mut out.stored);
        for segment in segments {
            address = address.next_multiple_of(segment.alignment);
            out.stored.push(0);
            ConstExpr::i32_const(address as i32).encode(&mut out.stored);
            segment.bytes.len().encode(&mut out.stored);
            out.append(&segment.bytes);
            address += segment.bytes.len() as u64;
            for &(offset, Datum { target, addend, relocation, .. }) in &segment.references {
                let relocation =
                    relocation.ok_or_else(|| Error::new("a distance in data is not supported on this target"))?;
                let kind = self.contents.emitter.target.relocation(relocation).elf_type as u8;
                self.relocate(&mut list, kind, out.len() - segment.bytes.len() + offset, (target, addend))?;
            }
        }
        Ok((out, list))
    }

    fn linking(&self, segments: &[Segment<'a>]) -> Vec<u8> {
        let (contents, module) = (self.contents, self.contents.emitter.module);
        let (mut infos, mut constructors, mut comdats) = (List::default(), List::default(), List::default());
        let mut members: Vec<List> = module.comdats.iter().map(|_| List::default()).collect();
        let mut join = |group: Option<crate::ir::ComdatId>, kind: u8, number: u32| {
            let Some(out) = group.map(|group| members[group.index()].add()) else { return };
            out.push(kind);
            number.encode(out);
        };
        for (number, segment) in (0..).zip(segments) {
            let section = &contents.sections[segment.section];
            String::from_utf8_lossy(&section.name).as_ref().encode(infos.add());
            infos.bytes.extend([segment.alignment.ilog2() as u8, 0]);
            join(section.group, 0, number);
        }
        for code in contents.functions {
            join(module[code.id].comdat, 1, self.function_numbers[&Label::Global(code.id)]);
        }
        for (comdat, members) in module.comdats.iter().zip(members).filter(|(_, members)| members.count != 0) {
            String::from_utf8_lossy(&comdat.name).as_ref().encode(comdats.add());
            comdats.bytes.push(0);
            comdats.bytes.extend(members.finish());
        }
        for it in module.constructors.iter().filter(|it| it.associated.is_none_or(|id| module[id].is_definition())) {
            it.priority.encode(constructors.add());
            self.symbol_numbers[&contents.namespace.resolve(Label::Global(it.function))]
                .encode(&mut constructors.bytes);
        }
        // The version, and then parts that each have a number.
        let mut out = vec![2];
        for (kind, list) in [(8, &self.symbols), (5, &infos), (6, &constructors), (7, &comdats)] {
            out.push(kind);
            list.finish().as_slice().encode(&mut out);
        }
        out
    }
}
