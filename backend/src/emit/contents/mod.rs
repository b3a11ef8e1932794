//! Lists what goes into each section.

mod write;

pub(super) use write::{Datum, Writer};

use foldhash::HashSet;
use object::elf;

use super::handlers::Handlers;
use super::inline::{AsmSymbol, Definition, Unit, complaint};
use super::names::Label;
use super::sections::{Section, SectionId, Sections};
use super::symbols::{self, Kind, Namespace, complain};
use super::{Emitter, Format, FunctionCode, debug, unwind_index};
use crate::error::{Error, Result};
use crate::ir::{Address, GlobalId, Initializer, SymbolKind};
use crate::target::{Features, GotScope, UnwindIndex};

#[derive(Clone, Copy)]
enum Item<'a> {
    Function(&'a FunctionCode),
    JumpTable(&'a FunctionCode, u32),
    Handlers(GlobalId, &'a Handlers),
    /// A function's entry in the unwind index, and what does not fit in that.
    UnwindEntry(&'a UnwindIndex, &'a FunctionCode),
    UnwindTable(&'a UnwindIndex, &'a FunctionCode),
    Pointer(GlobalId),
    /// Those of all functions, of which this is the first.
    StackMaps(GlobalId),
    Constant(&'a [u8]),
    Assembled(Label<'a>, &'a [u8]),
    Variable(GlobalId, &'a Initializer),
    /// A pointer to a constructor, a destructor or an interrupt handler.
    Structor(GlobalId),
    /// A section of debug information, by its index.
    Debug(usize),
}

pub(super) struct Placed<'a> {
    item: Item<'a>,
    pub section: SectionId,
    pub alignment: u64,
    /// For a function in assembly, the size of its text.
    pub size: u64,
}

pub(super) struct Contents<'a> {
    pub emitter: &'a Emitter<'a>,
    pub functions: &'a [FunctionCode],
    pub sections: Sections<'a>,
    pub namespace: Namespace<'a>,
    pub items: Vec<Placed<'a>>,
    pub debug_info: crate::debug::Output,
    /// The section of each function and variable that has one.
    homes: Vec<Option<SectionId>>,
}

fn label_of(address: Address) -> Label<'static> {
    match address {
        Address::Symbol(id) => Label::Global(id),
        Address::Block(id) => Label::BlockAddress(id.as_u32()),
    }
}

impl<'a> Contents<'a> {
    pub fn plan(emitter: &'a Emitter<'a>, functions: &'a [FunctionCode]) -> Result<Self> {
        let module = emitter.module;
        if !functions.iter().map(|code| code.id).eq(module.defined_functions()) {
            return Err(Error::new("internal error: the code is not that of the module's functions, in their order"));
        }
        let mut contents = Self {
            emitter,
            functions,
            sections: Sections::new(emitter),
            namespace: Namespace::new(module),
            items: Vec::with_capacity(module.symbols.len()),
            debug_info: debug::sections(emitter, functions)?,
            homes: vec![None; module.symbols.len()],
        };
        let retained = module.used.iter().map(|&id| symbols::base(module, id).0).collect();
        contents.plan_functions(&retained)?;
        contents.plan_variables(&retained)?;
        contents.plan_structors()?;
        contents.plan_assembly()?;
        for (index, section) in contents.debug_info.sections.iter().enumerate() {
            let (section, size) = (contents.sections.for_debug_info(section.name), section.bytes.len() as u64);
            contents.items.push(Placed { item: Item::Debug(index), section, alignment: 1, size });
        }
        contents.check_symbols()?;
        Ok(contents)
    }

    fn place(&mut self, item: Item<'a>, section: SectionId, alignment: u64, size: u64) {
        self.items.push(Placed { item, section, alignment, size });
    }

    fn plan_functions(&mut self, retained: &HashSet<GlobalId>) -> Result<()> {
        let (mut constants, mut seen, mut pointers) = (Vec::new(), HashSet::default(), Vec::new());
        for code in self.functions {
            let symbol = &self.emitter.module[code.id];
            let section = self.sections.for_function(symbol, retained.contains(&code.id))?;
            self.homes[code.id.index()] = Some(section);
            self.place(Item::Function(code), section, code.alignment, code.bytes.len() as u64);
            for (index, table) in (0..).zip(&code.jump_tables) {
                let section = self.sections.for_tables(".rodata", symbol)?;
                self.place(Item::JumpTable(code, index), section, 4, 4 * table.len() as u64);
            }
            let index = self.emitter.target.object.unwind_index.as_ref();
            if let Some(index) = index.filter(|_| self.emitter.options.format == Format::Object) {
                self.plan_unwinding(index, code, section)?;
            }
            if let Some(handlers) = &code.handlers {
                pointers.extend(handlers.exceptions.types.iter().flatten().map(|&id| GlobalId::from_u32(id)));
                self.namespace.note_use(Label::Global(handlers.personality))?;
                if index.is_none() {
                    let section = self.sections.for_tables(".gcc_except_table", symbol)?;
                    self.place(Item::Handlers(code.id, handlers), section, 4, handlers.most_bytes());
                    pointers.push(handlers.personality);
                }
            }
            for (_, reference) in &code.references {
                match Label::of(reference.symbol, code.id, &code.constants) {
                    Label::Constant(bytes) => constants.extend(seen.insert(bytes).then_some(bytes)),
                    label => self.namespace.note_use(label)?,
                }
            }
        }
        if let Some(first) = self.functions.iter().find(|code| !code.stack_maps.list.is_empty()) {
            let (section, sizes) =
                (self.sections.for_stack_maps(), self.functions.iter().map(|it| it.stack_maps.most_bytes()));
            self.place(Item::StackMaps(first.id), section, 8, sizes.sum());
        }
        pointers.sort_unstable();
        pointers.dedup();
        for id in pointers {
            let (section, size) = (self.sections.for_pointers(), self.emitter.target.pointer_bytes.into());
            self.place(Item::Pointer(id), section, size, size);
            self.namespace.note_use(Label::Global(id))?;
        }
        constants.sort_by_key(|bytes| bytes.len());
        for bytes in constants {
            let size = bytes.len() as u64;
            let section = self.sections.for_constant(size);
            self.place(Item::Constant(bytes), section, size, size);
        }
        Ok(())
    }

    /// In assembly, directives do this.
    fn plan_unwinding(&mut self, index: &'a UnwindIndex, code: &'a FunctionCode, home: SectionId) -> Result<()> {
        if unwind_index::has_table(code) {
            let section = self.sections.for_tables(index.table_section, &self.emitter.module[code.id])?;
            self.place(Item::UnwindTable(index, code), section, 4, 64);
            if let Some(handlers) = &code.handlers {
                self.place(Item::Handlers(code.id, handlers), section, 4, handlers.most_bytes());
            }
        }
        let section = self.sections.for_unwind_index(index.index_section, home);
        self.place(Item::UnwindEntry(index, code), section, 4, 8);
        unwind_index::standard_personality(index, code).map_or(Ok(()), |routine| self.namespace.note_use(routine))
    }

    fn plan_variables(&mut self, retained: &HashSet<GlobalId>) -> Result<()> {
        for (id, symbol) in self.emitter.module.symbols() {
            let Some(variable) = symbol.variable().filter(|_| symbol.is_definition()) else { continue };
            if let Some(model) = variable.code_model.as_deref().filter(|&model| model != b"small") {
                let model = model.escape_ascii();
                return Err(complain(symbol, format!("asks for the code model `{model}`, which is not supported")));
            }
            if let Some((key, _)) = variable.attrs.strings().find(|(key, _)| key.ends_with(b"-section")) {
                let key = key.escape_ascii();
                return Err(complain(symbol, format!("has the attribute `{key}`, which is not supported")));
            }
            let Some(data) = variable.initializer.as_ref().filter(|_| symbols::as_common(symbol).is_none()) else {
                continue;
            };
            let section = self.sections.for_variable(symbol, variable, data, retained.contains(&id))?;
            self.homes[id.index()] = Some(section);
            // The linker cuts a section of merged entries at multiples of their size.
            let alignment = variable.align.bytes().max(self.sections[section].entry_size);
            self.place(Item::Variable(id, data), section, alignment, variable.size);
            data.relocations().try_for_each(|relocation| self.namespace.note_use(label_of(relocation.target)))?;
        }
        Ok(())
    }

    fn plan_structors(&mut self) -> Result<()> {
        let (module, size) = (self.emitter.module, self.emitter.target.pointer_bytes.into());
        let bases = if self.emitter.target.object.startup.len() > 2 {
            [".ctors", ".dtors"]
        } else {
            [".init_array", ".fini_array"]
        };
        for (base, list) in bases.into_iter().zip([&module.constructors, &module.destructors]) {
            for structor in list {
                let associated = structor.associated.map(|id| &module[id]);
                // Whoever defines the symbol has the entry too.
                if associated.is_none_or(|symbol| symbol.is_definition()) {
                    let section = self.sections.for_structor(base, structor.priority, associated)?;
                    self.place(Item::Structor(structor.function), section, size, size);
                    self.namespace.note_use(Label::Global(structor.function))?;
                }
            }
        }
        let start = self.emitter.target.object.vector_section;
        for id in module.defined_functions().filter(|_| !start.is_empty()) {
            if let Some(number) = module.function(id).and_then(|function| function.attrs.get("interrupt")) {
                let section = self.sections.for_vector(&format!("{start}{number}"));
                self.place(Item::Structor(id), section, size, size);
            }
        }
        Ok(())
    }

    /// The module's own assembly, and then that of each function.
    pub fn units(&self) -> impl Iterator<Item = (Option<GlobalId>, &'a Unit)> + use<'a> {
        let inline = self.functions.iter().filter_map(|code| Some((Some(code.id), code.assembled.as_deref()?)));
        self.emitter.assembled.iter().map(|unit| (None, unit)).chain(inline)
    }

    fn plan_assembly(&mut self) -> Result<()> {
        for (index, (function, unit)) in (0..).zip(self.units()) {
            for symbol in unit.symbols.iter().filter(|symbol| symbol.is_used && !symbol.name.is_empty()) {
                self.namespace.note_use(match symbol.definition {
                    Definition::Operand(operand) => Label::of(operand, GlobalId::from_u32(0), &[]),
                    _ => Label::External(&symbol.name),
                })?;
            }
            // The code that reaches such a name through the table was made for one that other objects can see.
            let is_hidden = |it: &&AsmSymbol| it.definition != Definition::Elsewhere && it.binding.is_none();
            let declared = unit.symbols.iter().filter(is_hidden).find_map(|it| self.namespace.find(&it.name));
            if let Some(symbol) = declared.map(|id| &self.emitter.module[id])
                && self.emitter.target.object.got_scope == GotScope::Globals
                && self.emitter.options.position_independent
                && !(symbol.dso_local || symbol.is_definition() || self.emitter.assembled.is_some())
            {
                return Err(complain(symbol, "is a local label of inline assembly, so it must be `dso_local`"));
            }
            let mut parts: Vec<_> = (0..).zip(&unit.parts).skip(function.is_some().into()).collect();
            parts.sort_by_key(|(_, part)| part.section.subsection);
            for (position, part) in parts {
                let section = self.sections.for_assembly(part, function.and_then(|id| self.homes[id.index()]));
                if self.sections[section].is_zeroed()
                    && (!part.holes.is_empty() || part.bytes.iter().any(|&it| it != 0))
                {
                    return Err(complaint(None, format!("`{}` can hold only zeros", part.section.name.escape_ascii())));
                }
                let unit = self.emitter.target.syntax.instruction_unit();
                let alignment =
                    part.alignment.max(if self.sections[section].has(elf::SHF_EXECINSTR) { unit } else { 1 });
                let item = Item::Assembled(Label::Assembled { unit: index, part: position }, &part.bytes);
                self.place(item, section, alignment.into(), part.bytes.len() as u64);
            }
        }
        Ok(())
    }

    fn check_symbols(&self) -> Result<()> {
        let module = self.emitter.module;
        for (id, symbol) in module.symbols().filter(|(_, symbol)| symbol.is_definition()) {
            let kind = symbols::kind(module, symbol);
            let complaint = match self.home(Label::Global(id)).map(|section| &self.sections[section]) {
                None if symbols::as_common(symbol).is_some() => continue,
                None => "must stand for a function or a variable that is not `common`",
                Some(section) if section.has(elf::SHF_TLS) != (kind == Kind::ThreadLocal) => {
                    "is not thread-local, but its section is"
                }
                Some(section) if section.is_zeroed() && kind == Kind::Function => "is in a section for zeros",
                Some(_) => continue,
            };
            return Err(complain(symbol, complaint));
        }
        Ok(())
    }

    pub fn features(&self) -> Features {
        Features(self.functions.iter().fold(self.emitter.features.0, |all, code| all | code.features.0))
    }

    /// The routines of the start-up code that the module's data needs.
    pub fn startup_routines(&self) -> impl Iterator<Item = &'static str> {
        let object = &self.emitter.target.object;
        let is_data = |section: &&Section| {
            section.has(elf::SHF_ALLOC)
                && !section.has(elf::SHF_EXECINSTR)
                && !object.address_spaces.iter().any(|space| section.name.starts_with(space.section.as_bytes()))
        };
        let has = move |zeroed: bool| self.sections.list.iter().filter(is_data).any(|it| it.is_zeroed() == zeroed);
        let module = self.emitter.module;
        let needs = [
            has(false),
            has(true) || module.symbols.iter().any(|it| symbols::as_common(it).is_some()),
            !module.constructors.is_empty(),
            !module.destructors.is_empty(),
        ];
        object.startup.iter().zip(needs).filter_map(|(&name, is_needed)| is_needed.then_some(name))
    }

    /// The size that an alias states, if it is not that of a function.
    pub fn alias_size(&self, id: GlobalId) -> Option<u64> {
        match self.emitter.module[id].kind {
            SymbolKind::Alias { ty, .. } if ty.is_sized() => Some(self.emitter.module.types().size(ty)),
            _ => None,
        }
    }

    fn home(&self, label: Label) -> Option<SectionId> {
        let module = self.emitter.module;
        match label {
            Label::Global(id) => self.homes[symbols::base(module, id).0.index()],
            Label::BlockAddress(id) => self.homes[module.block_addresses[id as usize].index()],
            _ => None,
        }
    }
}
