//! The entry for each node that is not a type. An entry is made blank, within those of its scopes, and filled later,
//! so that no chain of references leads to recursion.

use std::collections::hash_map;

use gimli::write::{AttributeValue, Expression, Unit, UnitEntryId};
use gimli::{DwAt, DwTag, constants as dw};
use smallvec::SmallVec;

use super::lines::until_nul;
use super::unit::UnitWriter;
use super::{Home, MAX_DEPTH};
use crate::error::Result;
use crate::ir::debug_flags::*;
use crate::ir::{Field, MetadataId, Node, NodeKind, Operand};

#[derive(Clone, Copy)]
pub struct Entry {
    pub id: UnitEntryId,
    depth: u32,
    /// Whether it stands in for a node that has none of its own.
    pub is_borrowed: bool,
    /// Whether the compiler made it up, as it does the type of `this`.
    pub is_artificial: bool,
}

impl Entry {
    pub fn root(unit: &Unit) -> Self {
        Self { id: unit.root(), depth: 0, is_borrowed: true, is_artificial: false }
    }
}

/// The attributes that stand for a bit of `flags`, whatever the node.
const FLAGS: [(u64, DwAt); 9] = [
    (ARTIFICIAL, dw::DW_AT_artificial),
    (DECLARATION, dw::DW_AT_declaration),
    (EXPLICIT, dw::DW_AT_explicit),
    (VECTOR, dw::DW_AT_GNU_vector),
    (LVALUE_REFERENCE, dw::DW_AT_reference),
    (RVALUE_REFERENCE, dw::DW_AT_rvalue_reference),
    (EXPORT_SYMBOLS, dw::DW_AT_export_symbols),
    (NO_RETURN, dw::DW_AT_noreturn),
    (ENUM_CLASS, dw::DW_AT_enum_class),
];

/// `None` for a node that has no entry.
pub fn tag(node: &Node) -> Option<DwTag> {
    let stated = u16::try_from(node.number(Field::Tag)).ok().filter(|&tag| tag != 0).map(DwTag);
    Some(match node.kind {
        NodeKind::BasicType => stated.unwrap_or(dw::DW_TAG_base_type),
        NodeKind::TemplateValueParameter => stated.unwrap_or(dw::DW_TAG_template_value_parameter),
        NodeKind::DerivedType | NodeKind::CompositeType | NodeKind::ImportedEntity => stated?,
        NodeKind::TemplateTypeParameter => dw::DW_TAG_template_type_parameter,
        NodeKind::SubroutineType => dw::DW_TAG_subroutine_type,
        NodeKind::Subrange => dw::DW_TAG_subrange_type,
        NodeKind::Enumerator => dw::DW_TAG_enumerator,
        NodeKind::Subprogram => dw::DW_TAG_subprogram,
        NodeKind::LexicalBlock => dw::DW_TAG_lexical_block,
        NodeKind::Namespace => dw::DW_TAG_namespace,
        NodeKind::Module => dw::DW_TAG_module,
        NodeKind::LocalVariable if node.number(Field::Arg) != 0 => dw::DW_TAG_formal_parameter,
        NodeKind::LocalVariable | NodeKind::GlobalVariable => dw::DW_TAG_variable,
        _ => return None,
    })
}

impl<'a> UnitWriter<'a, '_> {
    pub fn add(&mut self, parent: Entry, tag: DwTag) -> Entry {
        Entry { id: self.unit.add(parent.id, tag), depth: parent.depth + 1, is_borrowed: false, is_artificial: false }
    }

    pub fn entry(&mut self, id: MetadataId) -> Result<Entry> {
        self.entry_of(id, None)
    }

    /// `decoded` is the node, if the caller has it at hand.
    pub fn entry_of(&mut self, id: MetadataId, mut decoded: Option<Node<'a>>) -> Result<Entry> {
        let (mut path, mut next) = (SmallVec::<[_; 2]>::new(), Some(id));
        let mut entry = loop {
            let Some(id) = next else { break self.root };
            // The root stands in until the entry is made, which breaks a cycle of scopes.
            match self.entries.entry(id) {
                hash_map::Entry::Occupied(known) => break *known.get(),
                hash_map::Entry::Vacant(vacant) => vacant.insert(self.root),
            };
            let node = decoded.take().map_or_else(|| self.module.node(id), Ok)?;
            // A definition lies outside of the class that declares it.
            next = node.node(Field::Scope).filter(|_| node.node(Field::Declaration).is_none());
            path.push((id, node));
        };
        while let Some((id, node)) = path.pop() {
            let is_in_block = self.unit.get(entry.id).tag() == dw::DW_TAG_lexical_block;
            entry = match tag(&node) {
                Some(dw::DW_TAG_lexical_block) if entry.depth >= MAX_DEPTH => Entry { is_borrowed: true, ..entry },
                Some(tag) => {
                    let fits = entry.depth < 2 * MAX_DEPTH && !(is_in_block && tag == dw::DW_TAG_subprogram);
                    let own = self.add(if fits { entry } else { self.root }, tag);
                    let is_artificial = node.number(Field::Flags) & ARTIFICIAL != 0;
                    self.blank.push((own, id, node));
                    Entry { is_artificial, ..own }
                }
                None => Entry { is_borrowed: true, ..entry },
            };
            self.entries.insert(id, entry);
        }
        Ok(entry)
    }

    pub fn entry_of_kind(&mut self, id: MetadataId, tag: DwTag) -> Result<Option<Entry>> {
        Ok(Some(self.entry(id)?).filter(|entry| !entry.is_borrowed && self.unit.get(entry.id).tag() == tag))
    }

    pub fn fill_blank_entries(&mut self) -> Result<()> {
        while let Some((entry, id, node)) = self.blank.pop() {
            self.fill(entry, &node)?;
            if node.kind == NodeKind::Subprogram {
                self.retained(entry, id, &node)?;
            }
        }
        Ok(())
    }

    /// The nodes in the tuple that a field holds.
    pub fn list(&self, node: &Node, field: Field) -> Result<Vec<MetadataId>> {
        let Some(id) = node.node(field) else { return Ok(Vec::new()) };
        Ok(self.module.node(id)?.items().filter_map(Operand::node).collect())
    }

    pub fn set(&mut self, entry: Entry, name: DwAt, value: AttributeValue) {
        self.unit.get_mut(entry.id).set(name, value);
    }

    pub fn set_flag(&mut self, entry: Entry, name: DwAt, is_set: bool) {
        if is_set {
            self.set(entry, name, AttributeValue::FlagPresent);
        }
    }

    /// Leaves out 0.
    pub fn set_number(&mut self, entry: Entry, name: DwAt, number: u64) {
        if number != 0 {
            self.set(entry, name, AttributeValue::Udata(number));
        }
    }

    pub fn set_text(&mut self, entry: Entry, name: DwAt, text: &[u8]) {
        let text = self.strings.add(until_nul(text));
        self.set(entry, name, AttributeValue::StringRef(text));
    }

    pub fn copy_text(&mut self, entry: Entry, name: DwAt, node: &Node, field: Field) {
        node.text(field).inspect(|text| self.set_text(entry, name, text));
    }

    pub fn refer(&mut self, entry: Entry, name: DwAt, to: Option<MetadataId>) -> Result<()> {
        if let Some(to) = to.map(|id| self.entry(id)).transpose()?.filter(|to| !to.is_borrowed) {
            self.set(entry, name, AttributeValue::UnitRef(to.id));
        }
        Ok(())
    }

    pub fn fill(&mut self, entry: Entry, node: &Node<'a>) -> Result<()> {
        if node.kind == NodeKind::LexicalBlock {
            return Ok(());
        }
        self.unit.get_mut(entry.id).reserve(6);
        // A definition has only what its declaration lacks.
        let declaration = node.node(Field::Declaration);
        if declaration.is_some() {
            self.refer(entry, dw::DW_AT_specification, declaration)?;
        } else {
            self.copy_text(entry, dw::DW_AT_name, node, Field::Name);
            self.copy_flags(entry, node.number(Field::Flags));
        }
        let linkage_name =
            if self.shared.encoding.version >= 4 { dw::DW_AT_linkage_name } else { dw::DW_AT_MIPS_linkage_name };
        self.copy_text(entry, linkage_name, node, Field::LinkageName);
        if let (line @ 1.., file @ Some(_)) = (node.number(Field::Line), node.node(Field::File)) {
            let file = self.file(file)?;
            self.set(entry, dw::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
            self.set_number(entry, dw::DW_AT_decl_line, line);
        }
        self.set_number(entry, dw::DW_AT_alignment, node.number(Field::Align) / 8);
        self.set_flag(entry, dw::DW_AT_export_symbols, node.number(Field::ExportSymbols) != 0);
        self.template_parameters(entry, node, Field::TemplateParams)?;
        match node.kind {
            NodeKind::Subprogram => self.subprogram(entry, node),
            NodeKind::LocalVariable => self.refer(entry, dw::DW_AT_type, node.node(Field::Type)),
            NodeKind::GlobalVariable => {
                self.set_flag(entry, dw::DW_AT_external, declaration.is_none() && node.number(Field::IsLocal) == 0);
                self.set_flag(entry, dw::DW_AT_declaration, node.get(Field::IsDefinition).int() == Some(0));
                self.refer(entry, dw::DW_AT_type, node.node(Field::Type))
            }
            NodeKind::ImportedEntity => self.refer(entry, dw::DW_AT_import, node.node(Field::Entity)),
            _ => self.fill_type(entry, node),
        }
    }

    fn copy_flags(&mut self, entry: Entry, flags: u64) {
        FLAGS.iter().for_each(|&(bit, name)| self.set_flag(entry, name, flags & bit != 0));
        self.set_flag(entry, dw::DW_AT_prototyped, self.is_c && flags & PROTOTYPED != 0);
        let access = [None, Some(dw::DW_ACCESS_private), Some(dw::DW_ACCESS_protected), Some(dw::DW_ACCESS_public)];
        if let Some(access) = access[(flags & ACCESS) as usize] {
            self.set(entry, dw::DW_AT_accessibility, AttributeValue::Accessibility(access));
        }
    }

    fn subprogram(&mut self, entry: Entry, node: &Node) -> Result<()> {
        let flags = node.number(Field::SpFlags);
        let is_definition = flags & DEFINITION != 0 || node.node(Field::Unit).is_some();
        // Even with a declaration, since the result may have been deduced since.
        if let Some(ty) = node.node(Field::Type) {
            self.signature(entry, &self.module.node(ty)?, !is_definition)?;
        }
        if node.node(Field::Declaration).is_some() {
            return Ok(());
        }
        self.set_flag(entry, dw::DW_AT_declaration, !is_definition);
        self.set_flag(entry, dw::DW_AT_external, flags & LOCAL_TO_UNIT == 0 && node.number(Field::IsLocal) == 0);
        self.set_flag(entry, dw::DW_AT_main_subprogram, flags & MAIN_SUBPROGRAM != 0);
        self.set_flag(entry, dw::DW_AT_deleted, flags & DELETED != 0);
        if flags & VIRTUALITY != 0 {
            // Debuggers know this form only, and gimli would shorten it.
            let mut bytes = vec![dw::DW_OP_constu.0];
            bytes.extend_from_slice(gimli::leb128::write::Leb128::unsigned(node.number(Field::VirtualIndex)).bytes());
            self.set(
                entry,
                dw::DW_AT_virtuality,
                AttributeValue::Virtuality(gimli::DwVirtuality((flags & VIRTUALITY) as u8)),
            );
            self.set(entry, dw::DW_AT_vtable_elem_location, AttributeValue::Exprloc(Expression::raw(bytes)));
            self.refer(entry, dw::DW_AT_containing_type, node.node(Field::ContainingType))?;
        }
        Ok(())
    }

    /// What a function declares. Unless it is inlined, its variables are those that its code has a scope for.
    fn retained(&mut self, entry: Entry, id: MetadataId, node: &Node) -> Result<()> {
        let is_inlined = self.inlined.contains(&id);
        for id in self.list(node, Field::RetainedNodes)? {
            if is_inlined || self.module.node(id)?.kind != NodeKind::LocalVariable {
                self.entry(id)?;
            }
        }
        if is_inlined {
            self.set(entry, dw::DW_AT_inline, AttributeValue::Inline(dw::DW_INL_inlined));
            self.mark_variadic(entry, node)?;
        }
        Ok(())
    }

    /// A pack holds parameters, but no further packs.
    fn template_parameters(&mut self, parent: Entry, node: &Node, field: Field) -> Result<()> {
        for id in self.list(node, field)? {
            let node = self.module.node(id)?;
            let is_parameter = matches!(node.kind, NodeKind::TemplateTypeParameter | NodeKind::TemplateValueParameter);
            let Some(tag) = tag(&node).filter(|_| is_parameter) else { continue };
            let entry = self.add(parent, tag);
            self.copy_text(entry, dw::DW_AT_name, &node, Field::Name);
            self.refer(entry, dw::DW_AT_type, node.node(Field::Type))?;
            self.set_flag(
                entry,
                dw::DW_AT_default_value,
                node.number(Field::Defaulted) != 0 && self.shared.encoding.version >= 5,
            );
            match *node.get(Field::Value) {
                Operand::Int(value) => {
                    self.set_typed_constant(entry, dw::DW_AT_const_value, value, node.node(Field::Type))?
                }
                Operand::Text(ref name) => self.set_text(entry, dw::DW_AT_GNU_template_name, name),
                Operand::Node(_) if field == Field::TemplateParams => {
                    self.template_parameters(entry, &node, Field::Value)?
                }
                Operand::Symbol(id) if self.module[id].is_definition() && self.module[id].thread_local.is_none() => {
                    let mut address = Expression::new();
                    self.push_home(&mut address, Home::Symbol(id));
                    address.op(dw::DW_OP_stack_value);
                    self.set(entry, dw::DW_AT_location, AttributeValue::Exprloc(address));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
