//! Function bodies: values and blocks by their numbers, and the records around instructions.
//!
//! A function's values are numbered on from the module's: its arguments, its constants, and then the results of its
//! instructions. An operand is mostly given by how far back it lies from the next of those.

use cranelift_entity::packed_option::{PackedOption, ReservedValue};

use super::constants::{Constants, Form};
use super::stream::{self, Fields, Item, Record, Span, missing};
use super::top_level::DECLARE_BLOCKS;
use super::{Outline, corrupt};
use crate::error::{Error, Result};
use crate::ir::{
    Block, Body, Constant, Def, Flags, Function, GlobalId, Inst, InstId, Location, LocationId, MetadataId, Module,
    Type, Value,
};
use crate::read::metadata::{self, Attachment, DebugOperand, DebugRecord};

const ATTACHMENTS: u32 = 16;

const SAME_LOCATION: u32 = 33;
const LOCATION: u32 = 35;
const BUNDLE: u32 = 55;
const BLOCK_ADDRESS_USERS: u32 = 60;
const DEBUG_VALUE: u32 = 61;
const DEBUG_DECLARE: u32 = 62;
const DEBUG_ASSIGN: u32 = 63;
const DEBUG_SIMPLE_VALUE: u32 = 64;
const DEBUG_LABEL: u32 = 65;
const DEBUG_DECLARE_VALUE: u32 = 66;

#[derive(Default)]
pub struct Buffers {
    record: Record,
    results: Vec<PackedOption<Value>>,
}

pub struct Reader<'a> {
    pub constants: Constants<'a>,
    /// The values of instructions, also those that are used before they are defined.
    results: &'a mut Vec<PackedOption<Value>>,
    first_result: u32,
    /// The number of the next result.
    next: u32,
    /// No result can have this number, for lack of room.
    limit: u32,
    block_count: u64,
    first_node: u32,
    /// Where the bundles of the next call start.
    pub first_bundle: usize,
    /// How many declares there were before the last instruction, if that was a call of `llvm.dbg.*`.
    pub declares_before_call: Option<usize>,
}

fn undefined() -> Def {
    Def::Inst(InstId::reserved_value())
}

pub fn read_body(
    module: &Module,
    outline: &Outline,
    id: GlobalId,
    function: &Function,
    body: &mut Body,
    Buffers { record, results }: &mut Buffers,
) -> Result<()> {
    let place = &outline.bodies[&id];
    for param in &function.params {
        body.push_value(param.ty, Def::Argument(body.argument_count));
        body.argument_count += 1;
    }
    let own = &outline.constants.entries[place.constants.start as usize..place.constants.end as usize];
    let first_own = outline.constants.shared.saturating_add(body.argument_count);
    let first_result = first_own.saturating_add(own.len() as u32);
    // Each instruction takes at least two bits.
    let limit = u32::try_from(first_result as usize + module.symbols.len() + place.span.bytes() * 4);
    let limit = limit.map_err(|_| Error::new("this function is too large"))?;
    let fuel = (1 << 18) + 256 * place.span.bytes() as u64;
    results.clear();
    let mut reader = Reader {
        constants: Constants { module, outline, body, own, first_own, fuel },
        results,
        first_result,
        next: first_result,
        limit,
        block_count: 0,
        first_node: place.first_node,
        first_bundle: 0,
        declares_before_call: None,
    };
    reader.records(place.span, record)?;
    for &id in &function.address_taken {
        match reader.block(outline.block_numbers[id.index()].into())? {
            Block::ENTRY => return Err(Error::new("the entry block's address can't be taken")),
            block => reader.constants.body.address_taken.push((id, block)),
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn records(&mut self, span: Span, record: &mut Record) -> Result<()> {
        let Constants { module, outline, .. } = self.constants;
        let mut block = stream::Block::open(outline.source, &outline.block_info, span);
        let (mut offset, mut location) = (module.symbols.len() as u32, None);
        self.constants.body.block_starts.push(0);
        loop {
            let code = match block.next(record)? {
                Item::End => break,
                Item::Block(span) if span.id == ATTACHMENTS => {
                    let block = stream::Block::open(outline.source, &outline.block_info, span);
                    block.each_record(|_, record| self.attach(Fields(&record.numbers)))?;
                    continue;
                }
                Item::Block(_) => continue,
                Item::Record(code) => code,
            };
            let mut fields = Fields(&record.numbers);
            match code {
                DECLARE_BLOCKS if self.block_count == 0 => self.block_count = fields.next()?.min(self.limit.into()),
                LOCATION | SAME_LOCATION if module.has_debug_info() => {
                    if code == LOCATION {
                        location = self.location(fields)?;
                    }
                    self.locate(location);
                }
                DEBUG_DECLARE | DEBUG_ASSIGN if module.has_debug_info() => self.debug_record(code, fields)?,
                LOCATION | SAME_LOCATION | DEBUG_DECLARE | DEBUG_ASSIGN | BLOCK_ADDRESS_USERS => {}
                DEBUG_VALUE | DEBUG_SIMPLE_VALUE | DEBUG_LABEL | DEBUG_DECLARE_VALUE => {}
                BUNDLE => self.bundle(fields)?,
                _ => {
                    self.statement(code, fields, offset)?;
                    offset += 1;
                }
            }
        }
        let body = &*self.constants.body;
        let is_whole = body.block_starts.last() == Some(&(body.insts.len() as u32));
        if !is_whole || self.block_count == 0 || body.block_count() as u64 != self.block_count {
            return Err(corrupt("a function has the wrong number of blocks"));
        }
        if self.results.len() > (self.next - self.first_result) as usize { Err(missing("value")) } else { Ok(()) }
    }

    #[inline]
    fn statement(&mut self, code: u32, fields: Fields, offset: u32) -> Result<()> {
        let mut flags = Flags::empty();
        self.declares_before_call = None;
        let (kind, ty) = self.instruction(code, fields, &mut flags)?;
        if self.declares_before_call.is_some() {
            return Ok(());
        }
        let result = if ty.is_void() { None } else { Some(self.define(ty)?) };
        let body = &mut *self.constants.body;
        body.insts.push(Inst { kind, ty, result: result.into(), flags, offset, location: None.into() });
        if kind.is_terminator() {
            body.block_starts.push(body.insts.len() as u32);
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, ty: Type) -> Result<Value> {
        let (body, index) = (&mut *self.constants.body, (self.next - self.first_result) as usize);
        let def = Def::Inst(InstId::from_u32(body.insts.len() as u32));
        self.next += 1;
        if index == self.results.len() {
            self.results.push(None.into());
        }
        if let Some(value) = self.results[index].expand() {
            body.values[value.index()].def = def;
            return body.require_type(self.constants.module, ty, body.type_of(value)).map(|()| value);
        }
        let value = body.push_value(ty, def);
        self.results[index] = value.into();
        Ok(value)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.constants.body.type_of(value)
    }

    #[inline]
    pub fn ty(&self, fields: &mut Fields) -> Result<Type> {
        self.constants.outline.types.get(fields.next()?)
    }

    #[inline]
    pub fn block(&self, number: u64) -> Result<Block> {
        if number < self.block_count { Ok(Block::from_u32(number as u32)) } else { Err(missing("block")) }
    }

    /// The number of the value that lies `distance` back.
    #[inline]
    pub fn back(&self, distance: u64) -> u32 {
        self.next.wrapping_sub(distance as u32)
    }

    #[inline]
    pub fn is_constant(&self, number: u32) -> bool {
        number < self.constants.outline.constants.shared
            || (self.constants.first_own..self.first_result).contains(&number)
    }

    /// An argument, a constant or an earlier result.
    #[inline]
    fn known(&mut self, number: u32) -> Result<Value> {
        if let Some(index) = number.checked_sub(self.first_result) {
            Ok(self.results[index as usize].unwrap())
        } else if self.is_constant(number) {
            self.constants.value(number.into())
        } else {
            Ok(Value::from_u32(number - self.constants.outline.constants.shared))
        }
    }

    fn later(&mut self, number: u32, ty: Type) -> Result<Value> {
        if number >= self.limit {
            return Err(missing("value"));
        }
        let index = (number - self.first_result) as usize;
        self.results.resize(self.results.len().max(index + 1), None.into());
        let value = self.results[index].expand().unwrap_or_else(|| self.constants.body.push_value(ty, undefined()));
        self.results[index] = value.into();
        self.expect(value, ty)
    }

    #[inline]
    pub fn expect(&self, value: Value, ty: Type) -> Result<Value> {
        self.constants.body.require_type(self.constants.module, self.type_of(value), ty).map(|()| value)
    }

    #[inline]
    pub fn numbered(&mut self, number: u32, ty: Type) -> Result<Value> {
        if number < self.next {
            self.known(number).and_then(|value| self.expect(value, ty))
        } else {
            self.later(number, ty)
        }
    }

    /// An operand whose type follows from the others.
    #[inline]
    pub fn value(&mut self, fields: &mut Fields, ty: Type) -> Result<Value> {
        self.numbered(self.back(fields.next()?), ty)
    }

    /// An operand that is followed by its type if it is not defined yet.
    #[inline]
    pub fn typed_value(&mut self, fields: &mut Fields) -> Result<Value> {
        let number = self.back(fields.next()?);
        if number < self.next { self.known(number) } else { self.later(number, self.ty(fields)?) }
    }

    #[inline]
    pub fn node(&self, number: u64) -> Result<MetadataId> {
        self.constants.outline.metadata.id(number, self.first_node)
    }

    fn location(&mut self, mut fields: Fields) -> Result<Option<LocationId>> {
        let [line, column, scope, inlined_at] = fields.array()?;
        let node = |number: u64| number.checked_sub(1).map(|number| self.node(number)).transpose();
        let (Some(scope), inlined_at) = (node(scope)?, node(inlined_at)?) else { return Ok(None) };
        Ok(Some(self.constants.body.push_location(Location {
            line: line as u32,
            column: column as u32,
            scope,
            inlined_at,
        })))
    }

    /// A location follows its instruction.
    fn locate(&mut self, location: Option<LocationId>) {
        let body = &mut *self.constants.body;
        match (self.declares_before_call, body.insts.last_mut()) {
            (Some(count), _) => {
                body.declares.get_mut(count).into_iter().for_each(|declare| declare.location = location)
            }
            (None, Some(inst)) => inst.location = location.into(),
            (None, None) => {}
        }
    }

    /// Pairs of a kind and a node, after the number of an instruction unless they are for the function.
    fn attach(&mut self, mut fields: Fields) -> Result<()> {
        let Constants { module, outline, .. } = self.constants;
        let offset =
            fields.take(fields.0.len() as u64 % 2)?.first().map(|at| at.saturating_add(module.symbols.len() as u64));
        for &[kind, node] in fields.0.as_chunks().0 {
            let (attachment, node) = (outline.metadata.kind(kind)?, self.node(node)?);
            let body = &mut *self.constants.body;
            match offset {
                _ if attachment == Attachment::Flags(Flags::empty()) => {}
                None if attachment == Attachment::Debug => body.subprogram = Some(node),
                Some(offset) if let Ok(index) = body.insts.binary_search_by_key(&offset, |inst| inst.offset.into()) => {
                    let mut inst = body.insts[index];
                    attachment.apply(module, body, &mut inst, node)?;
                    body.insts[index] = inst;
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn debug_operand(&mut self, number: u64) -> Result<DebugOperand> {
        let (id, outline) = (self.node(number)?, self.constants.outline);
        let Some([ty, number]) = outline.metadata.value(id) else { return Ok(DebugOperand::Node(id)) };
        if !self.is_constant(number as u32) {
            return self.numbered(number as u32, outline.types.get(ty)?).map(DebugOperand::Local);
        }
        let is_undefined =
            matches!(self.constants.entry(number)?.form, Form::Plain(Constant::Undef | Constant::Poison));
        Ok(if is_undefined { DebugOperand::Undefined } else { DebugOperand::Other })
    }

    fn debug_record(&mut self, code: u32, mut fields: Fields) -> Result<()> {
        let [location, variable, expression, value] = fields.array()?;
        let mut numbers = [value, variable, expression, value, value, expression];
        if code == DEBUG_ASSIGN {
            [numbers[3], numbers[5], numbers[4]] = fields.array()?;
        }
        let mut operands = [DebugOperand::Other; 6];
        for (operand, number) in operands.iter_mut().zip(numbers) {
            *operand = self.debug_operand(number)?;
        }
        let location = self.node(location)?;
        let location = metadata::location(self.constants.module, self.constants.body, location)?;
        let record = if code == DEBUG_ASSIGN { DebugRecord::Assign } else { DebugRecord::Declare };
        record.add(self.constants.body, &operands, location);
        Ok(())
    }
}
