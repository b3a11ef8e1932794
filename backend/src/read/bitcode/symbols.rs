//! Comdats, global variables, aliases, ifuncs and the headers of functions.

use super::constants::{Constants, Entry, Form};
use super::stream::{Fields, lookup, missing, text};
use super::{corrupt, in_symbol, types};
use crate::error::{Error, Result};
use crate::ir::{
    Align, CallingConv, Comdat, ComdatId, ComdatSelection, Constant, Function, FunctionAttrs, GlobalId,
    InitializerWriter, Linkage, Module, Param, Symbol, TlsModel, UnnamedAddr, Visibility,
};
use crate::read::definitions::{self, Data, Directives, new_symbol};

const SECTION_NAME: u32 = 5;
const VARIABLE: u32 = 7;
const FUNCTION: u32 = 8;
const GC_NAME: u32 = 11;
const COMDAT: u32 = 12;
const ALIAS: u32 = 14;
const IFUNC: u32 = 18;

/// About how many bytes of text one of bitcode stands for.
const TEXT_RATIO: usize = 6;
/// The most fields that follow a symbol's name.
const FIELDS: usize = 20;

struct SymbolRecord<'s> {
    code: u32,
    name: &'s [u8],
    /// Those that an older version leaves out are 0.
    fields: [u64; FIELDS],
}

pub struct SymbolTable<'s> {
    names: &'s [u8],
    sections: Vec<Vec<u8>>,
    collectors: Vec<Vec<u8>>,
    /// In the order of their numbers as values.
    records: Vec<SymbolRecord<'s>>,
    ids: Vec<GlobalId>,
    /// The record of each id.
    order: Vec<usize>,
    unnamed: u32,
}

/// 0 for none, or else the logarithm plus 1.
#[inline]
pub fn alignment(number: u64) -> Result<Option<Align>> {
    match number {
        0 => Ok(None),
        1..=33 => Ok(Some(Align::from_log2(number as u8 - 1))),
        _ => Err(Error::new("an alignment is past the limit of 2^32")),
    }
}

pub fn calling_convention(number: u64) -> CallingConv {
    CallingConv(number as u16 & 1023)
}

fn linkage(number: u64) -> Result<Linkage> {
    Ok(match number {
        0 => Linkage::External,
        2 => Linkage::Appending,
        3 => Linkage::Internal,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        9 => Linkage::Private,
        12 => Linkage::AvailableExternally,
        16 => Linkage::Weak,
        17 => Linkage::WeakOdr,
        18 => Linkage::LinkOnce,
        19 => Linkage::LinkOnceOdr,
        _ => return Err(missing("linkage")),
    })
}

fn thread_local(number: u64) -> Result<Option<TlsModel>> {
    use TlsModel::*;
    optional(&[GeneralDynamic, LocalDynamic, InitialExec, LocalExec], number, "TLS model")
}

fn unnamed_addr(number: u64) -> Result<UnnamedAddr> {
    lookup(&[UnnamedAddr::No, UnnamedAddr::Global, UnnamedAddr::Local], number, "kind of address").copied()
}

/// An entry of a table that counts from 1.
fn optional<T: Clone>(table: &[T], number: u64, what: &str) -> Result<Option<T>> {
    number.checked_sub(1).map(|index| lookup(table, index, what).cloned()).transpose()
}

fn refuse(field: u64, what: &str) -> Result<()> {
    if field == 0 { Ok(()) } else { Err(Error::new(format!("{what} is not supported"))) }
}

fn bind(symbol: &mut Symbol, [linkage_number, visibility, dso_local, partition]: [u64; 4]) -> Result<()> {
    use Visibility::*;
    symbol.linkage = linkage(linkage_number)?;
    symbol.visibility = *lookup(&[Default, Hidden, Protected], visibility, "visibility")?;
    refuse(partition, "`partition`")?;
    definitions::bind(symbol, dso_local != 0)
}

impl<'s> SymbolTable<'s> {
    pub fn new(names: &'s [u8]) -> Self {
        let (sections, collectors, records, ids, order, unnamed) = Default::default();
        Self { names, sections, collectors, records, ids, order, unnamed }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn id(&self, number: u64) -> Result<GlobalId> {
        lookup(&self.ids, number, "symbol").copied()
    }

    fn name(&self, fields: &mut Fields) -> Result<&'s [u8]> {
        let [start, len] = fields.array()?.map(|number| usize::try_from(number).unwrap_or(usize::MAX));
        self.names.get(start..).and_then(|rest| rest.get(..len)).ok_or_else(|| missing("name"))
    }

    /// Takes in a record of the module.
    pub fn add(&mut self, module: &mut Module<'s>, code: u32, mut fields: Fields) -> Result<()> {
        match code {
            SECTION_NAME => self.sections.push(text(fields.0)),
            GC_NAME => self.collectors.push(text(fields.0)),
            COMDAT => {
                use ComdatSelection::*;
                let name = self.name(&mut fields)?.into();
                let kinds = [Any, ExactMatch, Largest, NoDeduplicate, SameSize];
                let selection = *lookup(&kinds, fields.next()?.wrapping_sub(1), "kind of comdat")?;
                module.comdats.push(Comdat { name, selection });
            }
            VARIABLE | FUNCTION | ALIAS | IFUNC => {
                let name = self.name(&mut fields)?;
                self.records.push(SymbolRecord { code, name, fields: std::array::from_fn(|_| fields.or_zero()) });
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives the symbols ids, in the order that text has them, and makes them the first values. Returns the functions
    /// that have bodies.
    pub fn declare(&mut self, values: &mut Vec<Entry>) -> Result<Vec<GlobalId>> {
        self.order.extend(0..self.records.len());
        self.order
            .sort_by_key(|&index| [VARIABLE, ALIAS, IFUNC, FUNCTION].map(|code| code != self.records[index].code));
        self.ids.resize(self.records.len(), GlobalId::from_u32(0));
        self.order.iter().zip(0..).for_each(|(&index, id)| self.ids[index] = GlobalId::from_u32(id));
        let mut defined = Vec::new();
        for (&SymbolRecord { code, name, ref fields }, &symbol) in self.records.iter().zip(&self.ids) {
            let space = match code {
                VARIABLE => fields[1] >> 2,
                FUNCTION => fields[16],
                _ => fields[1],
            };
            let is_intrinsic = code == FUNCTION && name.starts_with(b"llvm.");
            let form = if is_intrinsic {
                Form::Intrinsic(symbol)
            } else {
                Form::Plain(Constant::Global { symbol, addend: 0 })
            };
            values.push(Entry { ty: types::pointer(space)?, form });
            if code == FUNCTION && fields[2] == 0 {
                defined.push(symbol);
            }
        }
        Ok(defined)
    }

    /// Makes the symbol whose id is `index`.
    pub fn define(
        &mut self,
        index: usize,
        constants: &mut Constants,
        groups: &[FunctionAttrs<'s>],
        directives: &mut Directives,
    ) -> Result<Symbol<'s>> {
        let (record, mut symbol) = (&self.records[self.order[index]], new_symbol(index as u32));
        if record.name.is_empty() {
            definitions::number(&mut symbol, self.unnamed);
            self.unnamed += 1;
        } else {
            definitions::name(&mut symbol, record.name.into())?;
        }
        let ty = constants.entry(self.order[index] as u64)?.ty;
        symbol.address_space = ty.address_space().unwrap_or(0);
        let defined = match record.code {
            VARIABLE => self.variable(&mut symbol, record.fields, constants, groups, directives),
            FUNCTION => self.function(&mut symbol, record.fields, constants, groups),
            code => alias(&mut symbol, code, record.fields, constants),
        };
        defined.map_err(|error| in_symbol(Some(&symbol.name), &error))?;
        Ok(symbol)
    }

    fn place(&self, symbol: &mut Symbol<'s>, module: &Module, [align, section, comdat]: [u64; 3]) -> Result<()> {
        symbol.align = alignment(align)?;
        definitions::section(symbol, optional(&self.sections, section, "section")?.unwrap_or_default().into())?;
        if let Some(index) = comdat.checked_sub(1) {
            lookup(&module.comdats, index, "comdat")?;
            symbol.comdat = Some(ComdatId::from_u32(index as u32));
        }
        Ok(())
    }

    fn variable(
        &self,
        symbol: &mut Symbol<'s>,
        fields: [u64; FIELDS],
        constants: &mut Constants,
        groups: &[FunctionAttrs<'s>],
        directives: &mut Directives,
    ) -> Result<()> {
        let [ty, bits, contents, linkage, align, section, visibility, model, unnamed, external, rest @ ..] = fields;
        let [_, comdat, attrs, dso_local, _, partition, sanitizers, code_model, ..] = rest;
        let (module, outline) = (constants.module, constants.outline);
        bind(symbol, [linkage, visibility, dso_local, partition])?;
        self.place(symbol, module, [align, section, comdat])?;
        (symbol.thread_local, symbol.unnamed_addr) = (thread_local(model)?, unnamed_addr(unnamed)?);
        refuse(sanitizers & 4, "`sanitize_memtag`")?;

        let (ty, mut initializer) = (outline.types.get(ty)?, None);
        match contents.checked_sub(1) {
            None if matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak) => {}
            None => return Err(corrupt("a variable lacks its contents")),
            Some(_) if symbol.linkage == Linkage::ExternWeak => return Err(corrupt("a declaration has contents")),
            Some(number) if symbol.linkage == Linkage::Appending => {
                let value = constants.value(number)?;
                directives.add(constants.body, symbol, value)?;
            }
            Some(number) => {
                let (entry, mut writer) = (constants.entry(number)?, InitializerWriter::default());
                constants.body.require_type(module, entry.ty, ty.checked_sized()?)?;
                constants.initializer(entry, 0, &mut writer)?;
                initializer = Some(writer.finish(module.types().size(ty)));
            }
        }
        let code_model = optional(&["tiny", "small", "kernel", "medium", "large"], code_model, "code model")?;
        let data = Data {
            ty,
            is_constant: bits & 1 != 0,
            externally_initialized: external != 0,
            initializer,
            code_model: code_model.map(|name| name.as_bytes().into()),
            attrs: outline.attributes.get(attrs)?.function.map(|id| groups[id.index()].clone()).unwrap_or_default(),
        };
        definitions::variable(symbol, module.types(), data)
    }

    fn function(
        &self,
        symbol: &mut Symbol<'s>,
        fields: [u64; FIELDS],
        constants: &mut Constants,
        groups: &[FunctionAttrs<'s>],
    ) -> Result<()> {
        let [ty, convention, _, linkage, attrs, align, section, visibility, gc, unnamed, rest @ ..] = fields;
        let [prologue, _, comdat, prefix, personality, dso_local, _, _, partition, _] = rest;
        let (module, outline) = (constants.module, constants.outline);
        bind(symbol, [linkage, visibility, dso_local, partition])?;
        self.place(symbol, module, [align, section, comdat])?;
        symbol.unnamed_addr = unnamed_addr(unnamed)?;
        refuse(prefix, "`prefix` data")?;
        refuse(prologue, "`prologue` data")?;

        let (signature, attrs) = (outline.types.signature(ty)?, outline.attributes.get(attrs)?);
        constants.spend(signature.params.len() as u64, 0)?;
        let personality = personality.checked_sub(1).map(|number| constants.value(number)).transpose()?;
        let body = outline.bodies.get(&GlobalId::from_u32(symbol.offset));
        let function = Function {
            result: signature.result,
            result_attrs: attrs.result(),
            params: signature.params.iter().enumerate().map(|(at, &ty)| Param { ty, attrs: attrs.param(at) }).collect(),
            variadic: signature.variadic,
            convention: calling_convention(convention),
            attrs: attrs.function.map(|id| groups[id.index()].clone()).unwrap_or_default(),
            personality: personality.map(|value| definitions::personality(constants.body, value)).transpose()?,
            gc: optional(&self.collectors, gc, "collector")?.map(Into::into),
            body_size: body.map(|body| (body.span.bytes() * TEXT_RATIO).try_into().unwrap_or(u32::MAX)),
            ..Function::default()
        };
        definitions::function(symbol, module.types(), function)
    }
}

fn alias(symbol: &mut Symbol, code: u32, fields: [u64; FIELDS], constants: &mut Constants) -> Result<()> {
    let [ty, _, target, linkage, visibility, rest @ ..] = fields;
    let (ty, target) = (constants.outline.types.get(ty)?, constants.value(target)?);
    if code == IFUNC {
        let [dso_local, _, partition, ..] = rest;
        bind(symbol, [linkage, visibility, dso_local, partition])?;
    } else {
        let [_, model, unnamed, dso_local, _, partition, ..] = rest;
        bind(symbol, [linkage, visibility, dso_local, partition])?;
        (symbol.thread_local, symbol.unnamed_addr) = (thread_local(model)?, unnamed_addr(unnamed)?);
    }
    definitions::alias(symbol, constants.body, (code == ALIAS).then_some(ty), target)
}
