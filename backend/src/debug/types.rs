//! The entries of types, and of their members.

use gimli::write::{AttributeValue, Expression};
use gimli::{DwAt, constants as dw};

use super::entries::{Entry, tag};
use super::unit::UnitWriter;
use crate::error::Result;
use crate::ir::debug_flags::*;
use crate::ir::{Field, MetadataId, Node, NodeKind, Operand};

/// How many typedefs and qualifiers are looked through for the sign of an integer.
const MOST_ALIASES: usize = 32;

impl<'a> UnitWriter<'a, '_> {
    /// Adds what is particular to a type, or to a part of one.
    pub fn fill_type(&mut self, entry: Entry, node: &Node<'a>) -> Result<()> {
        self.refer(entry, dw::DW_AT_type, node.node(Field::BaseType))?;
        match node.kind {
            NodeKind::BasicType => {
                if let Ok(encoding @ 1..) = u8::try_from(node.number(Field::Encoding)) {
                    self.set(entry, dw::DW_AT_encoding, AttributeValue::Encoding(gimli::DwAte(encoding)));
                    self.set_size(entry, node);
                }
            }
            NodeKind::DerivedType => self.derived_type(entry, node)?,
            NodeKind::CompositeType => self.composite_type(entry, node)?,
            NodeKind::SubroutineType => {
                let has_prototype = self.signature(entry, node, true)?;
                self.set_flag(entry, dw::DW_AT_prototyped, self.is_c && has_prototype);
            }
            NodeKind::Enumerator => {
                let value = node.get(Field::Value).int().unwrap_or(0);
                self.set_constant(entry, dw::DW_AT_const_value, value, node.number(Field::IsUnsigned) == 0);
            }
            NodeKind::Subrange => {
                for (field, name) in [
                    (Field::LowerBound, dw::DW_AT_lower_bound),
                    (Field::UpperBound, dw::DW_AT_upper_bound),
                    (Field::Count, dw::DW_AT_count),
                ] {
                    match *node.get(field) {
                        Operand::Int(-1) if field == Field::Count => {}
                        Operand::Int(bound) => self.set_constant(entry, name, bound, bound < 0),
                        ref variable => self.refer(entry, name, variable.node())?,
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn set_size(&mut self, entry: Entry, node: &Node) {
        self.set(entry, dw::DW_AT_byte_size, AttributeValue::Udata(node.number(Field::Size).div_ceil(8)));
    }

    fn derived_type(&mut self, entry: Entry, node: &Node) -> Result<()> {
        let (flags, offset) = (node.number(Field::Flags), node.number(Field::Offset));
        match self.unit.get(entry.id).tag() {
            _ if flags & STATIC_MEMBER != 0 => {
                self.set_flag(entry, dw::DW_AT_external, true);
                self.set_flag(entry, dw::DW_AT_declaration, true);
                if let Operand::Int(value) = *node.get(Field::ExtraData) {
                    self.set_typed_constant(entry, dw::DW_AT_const_value, value, node.node(Field::BaseType))?;
                }
            }
            // The table of virtual functions holds the base's offset, this many bytes before its start.
            dw::DW_TAG_inheritance if flags & VIRTUAL != 0 => {
                let mut place = Expression::new();
                [dw::DW_OP_dup, dw::DW_OP_deref].into_iter().for_each(|op| place.op(op));
                place.op_constu(offset);
                [dw::DW_OP_minus, dw::DW_OP_deref, dw::DW_OP_plus].into_iter().for_each(|op| place.op(op));
                self.set(entry, dw::DW_AT_data_member_location, AttributeValue::Exprloc(place));
                self.set(entry, dw::DW_AT_virtuality, AttributeValue::Virtuality(dw::DW_VIRTUALITY_virtual));
            }
            dw::DW_TAG_member if flags & BIT_FIELD != 0 => {
                self.set(entry, dw::DW_AT_bit_size, AttributeValue::Udata(node.number(Field::Size)));
                self.set(entry, dw::DW_AT_data_bit_offset, AttributeValue::Udata(offset));
            }
            dw::DW_TAG_member | dw::DW_TAG_inheritance => {
                self.set(entry, dw::DW_AT_data_member_location, AttributeValue::Udata(offset / 8));
            }
            dw::DW_TAG_ptr_to_member_type => {
                self.refer(entry, dw::DW_AT_containing_type, node.node(Field::ExtraData))?
            }
            dw::DW_TAG_pointer_type | dw::DW_TAG_reference_type | dw::DW_TAG_rvalue_reference_type
                if self.shared.pointer_bytes != self.shared.encoding.address_size =>
            {
                self.set_number(entry, dw::DW_AT_byte_size, self.shared.pointer_bytes.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn composite_type(&mut self, entry: Entry, node: &Node) -> Result<()> {
        let (own_tag, flags) = (self.unit.get(entry.id).tag(), node.number(Field::Flags));
        let has_size = flags & DECLARATION == 0 && !matches!(own_tag, dw::DW_TAG_array_type | dw::DW_TAG_variant_part);
        if has_size || flags & VECTOR != 0 {
            self.set_size(entry, node);
        }
        if flags & (PASS_BY_VALUE | PASS_BY_REFERENCE) != 0 {
            let how = if flags & PASS_BY_VALUE != 0 { dw::DW_CC_pass_by_value } else { dw::DW_CC_pass_by_reference };
            self.set(entry, dw::DW_AT_calling_convention, AttributeValue::CallingConvention(how));
        }
        self.refer(entry, dw::DW_AT_containing_type, node.node(Field::VtableHolder))?;
        let discriminator = node.node(Field::Discriminator).map(|id| self.module.node(id)).transpose()?;
        if let Some(member) = discriminator.as_ref().filter(|member| member.kind == NodeKind::DerivedType) {
            let own = self.add(entry, dw::DW_TAG_member);
            self.fill(own, member)?;
            self.set(entry, dw::DW_AT_discr, AttributeValue::UnitRef(own.id));
        }
        for id in self.list(node, Field::Elements)? {
            let element = self.module.node(id)?;
            // Nothing refers to these, and types may share them.
            let is_part = match element.kind {
                NodeKind::DerivedType => {
                    matches!(tag(&element), Some(dw::DW_TAG_member | dw::DW_TAG_inheritance))
                        && element.number(Field::Flags) & STATIC_MEMBER == 0
                }
                kind => matches!(kind, NodeKind::Enumerator | NodeKind::Subrange),
            };
            let Some(tag) = tag(&element).filter(|_| is_part) else {
                self.entry_of(id, Some(element))?;
                continue;
            };
            let mut parent = entry;
            if own_tag == dw::DW_TAG_variant_part {
                parent = self.add(entry, dw::DW_TAG_variant);
                if let (Some(value), Some(member)) = (element.get(Field::ExtraData).int(), &discriminator) {
                    self.set_typed_constant(parent, dw::DW_AT_discr_value, value, member.node(Field::BaseType))?;
                }
            }
            let own = self.add(parent, tag);
            self.fill(own, &element)?;
        }
        Ok(())
    }

    /// The result and then the parameters, where a last one that is absent stands for `...`.
    fn signature_types(&self, ty: &Node) -> Result<Vec<Option<MetadataId>>> {
        let Some(list) = ty.node(Field::Types) else { return Ok(Vec::new()) };
        Ok(self.module.node(list)?.items().map(Operand::node).collect())
    }

    /// Gives a function or its type the result, and tells whether it has a prototype.
    pub fn signature(&mut self, entry: Entry, ty: &Node, with_parameters: bool) -> Result<bool> {
        let types = self.signature_types(ty)?;
        self.refer(entry, dw::DW_AT_type, types.first().copied().flatten())?;
        if let Ok(convention @ 1..) = u8::try_from(ty.number(Field::Convention)) {
            self.set(entry, dw::DW_AT_calling_convention, AttributeValue::CallingConvention(gimli::DwCc(convention)));
        }
        for &ty in types.iter().skip(1).filter(|_| with_parameters) {
            let own = self.add(entry, ty.map_or(dw::DW_TAG_unspecified_parameters, |_| dw::DW_TAG_formal_parameter));
            self.refer(own, dw::DW_AT_type, ty)?;
            let is_artificial = ty.is_some_and(|ty| self.entries[&ty].is_artificial);
            self.set_flag(own, dw::DW_AT_artificial, is_artificial);
        }
        Ok(!matches!(types[..], [_, None]))
    }

    pub fn mark_variadic(&mut self, entry: Entry, subprogram: &Node) -> Result<()> {
        if let Some(ty) = subprogram.node(Field::Type)
            && let [_, .., None] = self.signature_types(&self.module.node(ty)?)?[..]
        {
            self.add(entry, dw::DW_TAG_unspecified_parameters);
        }
        Ok(())
    }

    /// `value` has been sign-extended, whatever the sign of its type.
    pub fn set_typed_constant(
        &mut self,
        entry: Entry,
        name: DwAt,
        value: i128,
        mut ty: Option<MetadataId>,
    ) -> Result<()> {
        for _ in 0..MOST_ALIASES {
            let Some(node) = ty.map(|id| self.module.node(id)).transpose()? else { break };
            if node.kind == NodeKind::BasicType {
                let encoding = gimli::DwAte(node.number(Field::Encoding) as u8);
                if matches!(encoding, dw::DW_ATE_signed | dw::DW_ATE_signed_char) {
                    break;
                }
                let unused = 128 - node.number(Field::Size).clamp(1, 128);
                self.set_constant(entry, name, ((value as u128) << unused >> unused) as i128, false);
                return Ok(());
            }
            ty = node.node(Field::BaseType);
        }
        self.set_constant(entry, name, value, true);
        Ok(())
    }

    fn set_constant(&mut self, entry: Entry, name: DwAt, value: i128, is_signed: bool) {
        let value = match (i64::try_from(value), u64::try_from(value)) {
            (Ok(value), _) if is_signed => AttributeValue::Sdata(value),
            (_, Ok(value)) => AttributeValue::Udata(value),
            _ if self.module.data_layout.big_endian => AttributeValue::Block(value.to_be_bytes().into()),
            _ => AttributeValue::Block(value.to_le_bytes().into()),
        };
        self.set(entry, name, value);
    }
}
