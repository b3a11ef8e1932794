//! Attributes. A group holds those of one function, result or parameter, and a list names the groups of one call or
//! declaration.

use std::sync::Arc;

use foldhash::HashMap;

use super::corrupt;
use super::stream::{Block, Fields, lookup, missing, text};
use super::types::TypeTable;
use crate::error::Result;
use crate::ir::{Align, AttributeGroupId, FunctionAttrs, FunctionFlags, ParamAttrs, Text, Type, Types};
use crate::read::attributes::{function_flag, param_flag};

/// By their numbers, which start at 1.
#[rustfmt::skip]
const KEYWORDS: [&str; 105] = [
    "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias", "nobuiltin",
    "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind",
    "optsize", "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq",
    "sspstrong", "sret", "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent",
    "safestack", "argmemonly", "swiftself", "swifterror", "norecurse", "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly", "allocsize", "writeonly", "speculatable", "strictfp", "sanitize_hwaddress",
    "nocf_check", "optforfuzzing", "shadowcallstack", "speculative_load_hardening", "immarg", "willreturn", "nofree",
    "nosync", "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref", "mustprogress",
    "nocallback", "hot", "noprofile", "vscale_range", "swiftasync", "nosanitize_coverage", "elementtype",
    "disable_sanitizer_instrumentation", "nosanitize_bounds", "allocalign", "allocptr", "allockind",
    "presplitcoroutine", "fn_ret_thunk_extern", "skipprofile", "memory", "nofpclass", "optdebug", "writable",
    "coro_only_destroy_when_complete", "dead_on_unwind", "range", "sanitize_numerical_stability", "initializes",
    "hybrid_patchable", "sanitize_realtime", "sanitize_realtime_blocking", "coro_elide_safe", "noext",
    "nodivergencesource", "sanitize_type", "captures", "dead_on_return", "sanitize_alloc_token",
    "nocreateundeforpoison",
];

/// The place of a group for a function. A result has 0, and parameters count from 1.
const OF_FUNCTION: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
enum Group {
    Function(AttributeGroupId),
    Param(u32, ParamAttrs),
}

#[derive(Debug, Default)]
pub struct AttributeList {
    pub function: Option<AttributeGroupId>,
    /// Sorted by place.
    params: Vec<(u32, ParamAttrs)>,
}

impl AttributeList {
    #[inline]
    fn at(&self, place: usize) -> ParamAttrs {
        let found = self.params.binary_search_by_key(&place, |entry| entry.0 as usize);
        found.map_or_else(|_| ParamAttrs::default(), |index| self.params[index].1)
    }

    #[inline]
    pub fn result(&self) -> ParamAttrs {
        self.at(0)
    }

    #[inline]
    pub fn param(&self, index: usize) -> ParamAttrs {
        self.at(index + 1)
    }
}

#[derive(Debug, Default)]
pub struct AttributeTable {
    groups: HashMap<u64, Group>,
    lists: Vec<AttributeList>,
    empty: AttributeList,
}

enum Attribute {
    Keyword { word: &'static str, number: u64, ty: Type },
    String(Text<'static>, Text<'static>),
}

impl AttributeTable {
    pub fn read_groups(
        &mut self,
        block: Block,
        table: &TypeTable,
        types: Types,
    ) -> Result<Vec<FunctionAttrs<'static>>> {
        let mut of_functions = Vec::new();
        block.each_record(|_, record| {
            let mut fields = Fields(&record.numbers);
            let (id, place) = (fields.next()?, fields.next()? as u32);
            let (mut function, mut param) = (FunctionAttrs::default(), ParamAttrs::default());
            while !fields.is_empty() {
                match attribute(&mut fields, table)? {
                    attribute if place == OF_FUNCTION => add_to_function(&mut function, attribute)?,
                    Attribute::Keyword { word, number, ty } => add_to_param(&mut param, types, word, number, ty)?,
                    Attribute::String(..) => {}
                }
            }
            let mut group = Group::Param(place, param);
            if place == OF_FUNCTION {
                group = Group::Function(AttributeGroupId::from_u32(of_functions.len() as u32));
                of_functions.push(function);
            }
            self.groups.insert(id, group);
            Ok(())
        })?;
        Ok(of_functions)
    }

    pub fn read_lists(&mut self, block: Block) -> Result<()> {
        block.each_record(|_, record| {
            let mut list = AttributeList::default();
            for id in &record.numbers {
                match *self.groups.get(id).ok_or_else(|| missing("group of attributes"))? {
                    Group::Function(id) => list.function = Some(id),
                    Group::Param(_, attrs) if attrs == ParamAttrs::default() => {}
                    Group::Param(place, attrs) => list.params.push((place, attrs)),
                }
            }
            list.params.sort_by_key(|entry| entry.0);
            self.lists.push(list);
            Ok(())
        })
    }

    /// Lists count from 1.
    #[inline]
    pub fn get(&self, number: u64) -> Result<&AttributeList> {
        number.checked_sub(1).map_or(Ok(&self.empty), |index| lookup(&self.lists, index, "list of attributes"))
    }
}

fn attribute(fields: &mut Fields, table: &TypeTable) -> Result<Attribute> {
    const PLAIN: u64 = 0;
    const WITH_NUMBER: u64 = 1;
    const KEY: u64 = 3;
    const KEY_AND_VALUE: u64 = 4;
    const WITHOUT_TYPE: u64 = 5;
    const WITH_TYPE: u64 = 6;
    const WITH_RANGE: u64 = 7;
    const WITH_RANGES: u64 = 8;
    let form = fields.next()?;
    if let KEY | KEY_AND_VALUE = form {
        let mut string = || -> Result<Text> {
            let length = fields.0.iter().take_while(|&&byte| byte != 0).count();
            Ok(text(&fields.take(length as u64 + 1)?[..length]).into())
        };
        return Ok(Attribute::String(string()?, if form == KEY { Text::default() } else { string()? }));
    }
    let word = lookup(&KEYWORDS, fields.next()?.wrapping_sub(1), "attribute")?;
    let (mut number, mut ty) = (0, Type::VOID);
    match form {
        PLAIN | WITHOUT_TYPE => {}
        WITH_NUMBER => number = fields.next()?,
        WITH_TYPE => ty = table.get(fields.next()?)?,
        WITH_RANGE | WITH_RANGES => {
            let (count, bits) = (if form == WITH_RANGE { 1 } else { fields.next()? }, fields.next()?);
            (0..count).try_for_each(|_| fields.skip_range(bits))?;
        }
        _ => return Err(corrupt("an attribute is malformed")),
    }
    Ok(Attribute::Keyword { word, number, ty })
}

fn alignment(bytes: u64) -> Result<Option<Align>> {
    Align::from_bytes(bytes).map(Some).ok_or_else(|| corrupt("an alignment is not a power of two"))
}

fn add_to_function(attrs: &mut FunctionAttrs, attribute: Attribute) -> Result<()> {
    // Two bits for each kind of memory, below a byte that holds a version.
    const READS: u64 = 0x55_5555_5555_5555;
    let (word, number) = match attribute {
        Attribute::Keyword { word, number, .. } => (word, number),
        Attribute::String(key, value) => {
            Arc::make_mut(attrs.strings.get_or_insert_default()).push((key, value));
            return Ok(());
        }
    };
    attrs.flags |= function_flag(word.as_bytes()).ok_or_else(|| corrupt("a function has a parameter's attribute"))?;
    match word {
        "align" => attrs.align = alignment(number)?,
        "alignstack" => attrs.stack_align = alignment(number)?,
        "uwtable" if number == 1 => attrs.flags |= FunctionFlags::UWTABLE_SYNC,
        "memory" => {
            attrs.flags.set(FunctionFlags::NO_READS, number & READS == 0);
            attrs.flags.set(FunctionFlags::NO_WRITES, number & READS << 1 == 0);
        }
        _ => {}
    }
    Ok(())
}

fn add_to_param(attrs: &mut ParamAttrs, types: Types, word: &str, number: u64, ty: Type) -> Result<()> {
    attrs.flags |= param_flag(word.as_bytes()).ok_or_else(|| corrupt("a parameter has a function's attribute"))?;
    match word {
        "align" => attrs.align = alignment(number)?,
        "alignstack" => attrs.stack_align = alignment(number)?,
        "byval" => attrs.set_byval_type(types, ty)?,
        "sret" | "byref" | "elementtype" => attrs.pointee = ty,
        _ => {}
    }
    Ok(())
}
