//! One unit: its variables, and its functions with their scopes.
//!
//! The entry of a subprogram, a block or a variable says what the source says. If the function is inlined nowhere in
//! the unit, the same entries get the addresses. Otherwise each copy has entries that refer to those as their origin.

use foldhash::{HashMap, HashSet};
use gimli::write::{Address, AttributeValue, Expression, FileId, Range, RangeList, StringTable, Unit};
use gimli::{Encoding, constants as dw};

use super::entries::Entry;
use super::{Anchor, FunctionInfo, Home, Piece, Scope, lines};
use crate::error::Result;
use crate::ir::{Field, GlobalId, MetadataId, Module, Node, NodeKind};
use crate::target::Target;

/// What all units have in common.
pub struct Shared<'a> {
    module: &'a Module<'a>,
    pub encoding: Encoding,
    pub pointer_bytes: u8,
    pub is_assembly: bool,
    pub locates_thread_locals: bool,
    /// What gimli's symbols stand for.
    pub anchors: Vec<Anchor>,
    /// The symbols that hold each global variable.
    globals: HashMap<MetadataId, Vec<Piece>>,
}

impl<'a> Shared<'a> {
    pub fn new(target: &Target, module: &'a Module<'a>, is_assembly: bool) -> Result<Self> {
        let version = module.int_flag("Dwarf Version").unwrap_or(4).clamp(2, 5) as u16;
        // On small machines, linkers tell code from data by bits that no pointer has.
        let encoding = Encoding { format: gimli::Format::Dwarf32, version, address_size: target.pointer_bytes.max(4) };
        let mut globals = HashMap::<_, Vec<_>>::default();
        for (id, symbol) in module.symbols().filter(|(_, symbol)| symbol.variable().is_some() && symbol.is_definition())
        {
            for &attached in &symbol.debug_info {
                let node = module.node(attached)?;
                let (Some(variable), expression) = (node.node(Field::Var), node.node(Field::Expr)) else { continue };
                globals.entry(variable).or_default().push(Piece {
                    home: Home::Symbol(id),
                    is_indirect: false,
                    expression,
                    fragment: expression,
                });
            }
        }
        let (pointer_bytes, locates_thread_locals) =
            (target.pointer_bytes, target.thread_offset_relocation().is_some());
        Ok(Self { module, encoding, pointer_bytes, is_assembly, locates_thread_locals, anchors: Vec::new(), globals })
    }

    pub fn address(&mut self, anchor: Anchor) -> Address {
        self.anchors.push(anchor);
        Address::Symbol { symbol: self.anchors.len() - 1, addend: 0 }
    }

    /// The address of a row.
    pub fn place(&mut self, id: GlobalId, info: &FunctionInfo, row: u32) -> Address {
        if self.is_assembly {
            return self.address(Anchor::Row(id, row));
        }
        if !matches!(self.anchors.last(), Some(&Anchor::Code(last)) if last == id) {
            self.anchors.push(Anchor::Code(id));
        }
        Address::Symbol { symbol: self.anchors.len() - 1, addend: info.rows[row as usize].place.into() }
    }
}

pub struct UnitWriter<'a, 'w> {
    pub module: &'a Module<'a>,
    pub shared: &'w mut Shared<'a>,
    pub strings: &'w mut StringTable,
    pub unit: Unit,
    pub root: Entry,
    /// Whether the language has functions without prototypes.
    pub is_c: bool,
    pub entries: HashMap<MetadataId, Entry>,
    /// The entries that still lack their attributes.
    pub blank: Vec<(Entry, MetadataId, Node<'a>)>,
    pub files: HashMap<Option<MetadataId>, FileId>,
    pub paths: HashMap<Vec<u8>, FileId>,
    pub inlined: HashSet<MetadataId>,
}

impl<'a, 'w> UnitWriter<'a, 'w> {
    pub fn new(shared: &'w mut Shared<'a>, strings: &'w mut StringTable, node: &Node) -> Result<Self> {
        let module = shared.module;
        let file = node.node(Field::File).map(|id| module.node(id)).transpose()?;
        let unit = Unit::new(shared.encoding, lines::new_program(shared.encoding, file.as_ref()));
        let (root, language) = (Entry::root(&unit), language(node));
        let is_c =
            matches!(language, dw::DW_LANG_C89 | dw::DW_LANG_C | dw::DW_LANG_C99 | dw::DW_LANG_C11 | dw::DW_LANG_C17);
        let (entries, blank, files, paths, inlined) = Default::default();
        let mut writer = Self { module, shared, strings, unit, root, is_c, entries, blank, files, paths, inlined };
        let [directory, name] = lines::path(file.as_ref());
        writer.copy_text(root, dw::DW_AT_producer, node, Field::Producer);
        writer.set(root, dw::DW_AT_language, AttributeValue::Language(language));
        writer.set_text(root, dw::DW_AT_name, name);
        writer.set_text(root, dw::DW_AT_comp_dir, directory);
        writer.file(node.node(Field::File))?;
        Ok(writer)
    }

    pub fn write(&mut self, node: &Node, functions: &[(GlobalId, &FunctionInfo)], uses_directives: bool) -> Result<()> {
        let scopes = functions.iter().flat_map(|function| &function.1.scopes);
        self.inlined =
            scopes.filter(|scope| scope.call.is_some() && !scope.ranges.is_empty()).map(|scope| scope.node).collect();
        let mut ranges = Vec::new();
        for &(id, info) in functions {
            self.add_lines(id, info, uses_directives)?;
            self.add_function(id, info)?;
            ranges.extend(self.spans(info, &info.scopes[0]).map(|[begin, end]| self.whole_range(id, info, begin, end)));
        }
        if !ranges.is_empty() {
            self.set(self.root, dw::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
            self.set_ranges(self.root, ranges);
        }
        self.add_globals(node)?;
        for field in [Field::Enums, Field::RetainedTypes, Field::Imports] {
            self.list(node, field)?.into_iter().try_for_each(|id| self.entry(id).map(drop))?;
        }
        self.fill_blank_entries()
    }

    /// A variable is listed once for each of its fragments.
    fn add_globals(&mut self, unit: &Node) -> Result<()> {
        let (mut order, mut constants) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        for id in self.list(unit, Field::Globals)? {
            let node = self.module.node(id)?;
            let (Some(variable), expression) = (node.node(Field::Var), node.node(Field::Expr)) else { continue };
            let pieces = constants.entry(variable).or_insert_with(|| {
                order.push(variable);
                self.shared.globals.remove(&variable).unwrap_or_default()
            });
            if pieces.iter().all(|piece| piece.expression != expression) {
                pieces.push(Piece { home: Home::Nowhere, is_indirect: false, expression, fragment: expression });
            }
        }
        for variable in order {
            if let Some(entry) = self.entry_of_kind(variable, dw::DW_TAG_variable)? {
                self.locate(entry, &constants[&variable])?;
            }
        }
        Ok(())
    }

    fn add_function(&mut self, id: GlobalId, info: &FunctionInfo) -> Result<()> {
        // An inlined function lists its parameters when it is filled, which must be before any is asked for.
        for scope in
            info.scopes.iter().filter(|scope| !scope.ranges.is_empty() && (scope.depth == 0 || scope.call.is_some()))
        {
            self.entry(scope.node)?;
        }
        self.fill_blank_entries()?;
        let origins = info.variables.iter().map(|variable| self.entry(variable.node)).collect::<Result<Vec<_>>>()?;

        let has_origin = self.inlined.contains(&info.scopes[0].node);
        let mut entries: Vec<Entry> = Vec::with_capacity(info.scopes.len());
        for scope in &info.scopes {
            let parent = entries.get(scope.parent as usize).copied().unwrap_or(self.root);
            // A block has an entry only if something is declared in it.
            let origin = self.entries.get(&scope.node).copied().filter(|origin| !origin.is_borrowed);
            let Some(mut entry) = origin.filter(|_| !scope.ranges.is_empty()) else {
                entries.push(parent);
                continue;
            };
            if has_origin || scope.is_inlined {
                entry = self.copy_of(entry, parent, scope.call.map(|_| dw::DW_TAG_inlined_subroutine));
            }
            self.set_addresses(entry, id, info, scope);
            if let Some(call) = scope.call {
                let file = self.file(call.file)?;
                self.set(entry, dw::DW_AT_call_file, AttributeValue::FileIndex(Some(file)));
                self.set_number(entry, dw::DW_AT_call_line, call.line.into());
                self.set_number(entry, dw::DW_AT_call_column, call.column.into());
            }
            entries.push(entry);
        }
        let mut frame_base = Expression::new();
        frame_base.op(dw::DW_OP_call_frame_cfa);
        self.set(entries[0], dw::DW_AT_frame_base, AttributeValue::Exprloc(frame_base));

        for (variable, mut entry) in info.variables.iter().zip(origins) {
            if has_origin || info.scopes[variable.scope as usize].is_inlined {
                entry = self.copy_of(entry, entries[variable.scope as usize], None);
            }
            self.locate(entry, &variable.pieces)?;
        }
        let node = self.module.node(info.scopes[0].node)?;
        if !has_origin && node.kind == NodeKind::Subprogram {
            self.mark_variadic(entries[0], &node)?;
        }
        Ok(())
    }

    fn copy_of(&mut self, origin: Entry, parent: Entry, tag: Option<gimli::DwTag>) -> Entry {
        let entry = self.add(parent, tag.unwrap_or(self.unit.get(origin.id).tag()));
        self.set(entry, dw::DW_AT_abstract_origin, AttributeValue::UnitRef(origin.id));
        entry
    }

    /// The first and last rows of those ranges of a scope that may hold code.
    fn spans<'i>(&self, info: &'i FunctionInfo, scope: &Scope) -> impl Iterator<Item = [u32; 2]> + use<'i> {
        let ranges = &info.ranges[scope.ranges.start as usize..scope.ranges.end as usize];
        let is_assembly = self.shared.is_assembly;
        let spans = ranges.iter().map(|range| [range.start, range.end]);
        spans.filter(move |span| is_assembly || info.rows[span[0] as usize].place != info.rows[span[1] as usize].place)
    }

    fn whole_range(&mut self, id: GlobalId, info: &FunctionInfo, begin: u32, end: u32) -> Range {
        Range::StartEnd { begin: self.shared.place(id, info, begin), end: self.shared.place(id, info, end) }
    }

    fn set_addresses(&mut self, entry: Entry, id: GlobalId, info: &FunctionInfo, scope: &Scope) {
        let spans: smallvec::SmallVec<[_; 8]> = self.spans(info, scope).collect();
        let offset = |row: u32| u64::from(info.rows[row as usize].place);
        let (version, knows_offsets) = (self.shared.encoding.version, !self.shared.is_assembly);
        match spans[..] {
            [] => {}
            [[begin, end]] => {
                let low = AttributeValue::Address(self.shared.place(id, info, begin));
                let high = match knows_offsets && version >= 4 {
                    true => AttributeValue::Udata(offset(end) - offset(begin)),
                    false => AttributeValue::Address(self.shared.place(id, info, end)),
                };
                self.set(entry, dw::DW_AT_low_pc, low);
                self.set(entry, dw::DW_AT_high_pc, high);
            }
            // Before version 5, the offsets from a base that the linker has discarded would pass for addresses.
            _ if knows_offsets && version >= 5 => {
                let base = Range::BaseAddress { address: self.shared.place(id, info, 0) };
                let pairs =
                    spans.iter().map(|&[begin, end]| Range::OffsetPair { begin: offset(begin), end: offset(end) });
                self.set_ranges(entry, [base].into_iter().chain(pairs).collect());
            }
            _ => {
                let ranges = spans.iter().map(|&[begin, end]| self.whole_range(id, info, begin, end)).collect();
                self.set_ranges(entry, ranges);
            }
        }
    }

    fn set_ranges(&mut self, entry: Entry, ranges: Vec<Range>) {
        let list = self.unit.ranges.add(RangeList(ranges));
        self.set(entry, dw::DW_AT_ranges, AttributeValue::RangeListRef(list));
    }
}

fn language(unit: &Node) -> gimli::DwLang {
    // A unit may have a name from DWARF 6 instead, and C++ reads most programs well.
    u16::try_from(unit.number(Field::Language))
        .ok()
        .filter(|&number| number != 0)
        .map_or(dw::DW_LANG_C_plus_plus, gimli::DwLang)
}
