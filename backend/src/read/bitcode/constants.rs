//! Constants. They stay records until they are mentioned, since a body has a value of its own for each mention.

use std::ops::Range;

use smallvec::SmallVec;

use super::instructions::{binary_op, cast_op, comparison};
use super::stream::{Block, Fields, lookup, missing, signed};
use super::types::TypeTable;
use super::{Outline, corrupt};
use crate::error::{Error, Result};
use crate::ir::{
    Aggregate, AsmId, Body, Callee, Constant, FloatKind, GepMaker, GlobalId, InitializerWriter, InlineAsm, InstKind,
    List, MAX_NESTING, Made, Module, Type, Value,
};

const SET_TYPE: u32 = 1;
const NULL: u32 = 2;
const UNDEF: u32 = 3;
const INTEGER: u32 = 4;
const WIDE_INTEGER: u32 = 5;
const FLOAT: u32 = 6;
const AGGREGATE: u32 = 7;
const STRING: u32 = 8;
const TERMINATED_STRING: u32 = 9;
const BINARY: u32 = 10;
const CAST: u32 = 11;
const PLAIN_GEP: u32 = 12;
const SELECT: u32 = 13;
const EXTRACT_ELEMENT: u32 = 14;
const INSERT_ELEMENT: u32 = 15;
const SHUFFLE: u32 = 16;
const COMPARE: u32 = 17;
const RESIZING_SHUFFLE: u32 = 19;
const INBOUNDS_GEP: u32 = 20;
const BLOCK_ADDRESS: u32 = 21;
const DATA: u32 = 22;
const GEP_WITH_MARKED_INDEX: u32 = 24;
const NEGATE: u32 = 25;
const POISON: u32 = 26;
const LOCAL_EQUIVALENT: u32 = 27;
const NO_CFI: u32 = 29;
const INLINE_ASM: u32 = 30;
const GEP_WITH_RANGE: u32 = 31;
const GEP: u32 = 32;
const POINTER_AUTHENTICATION: Range<u32> = 33..35;

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// One that needs nothing from a body's pools.
    Plain(Constant),
    /// Can only be called.
    Intrinsic(GlobalId),
    /// A part of `bytes`.
    Bytes { start: usize, len: u32 },
    /// A part of `numbers`.
    Record { code: u32, start: usize, len: u32 },
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub ty: Type,
    pub form: Form,
}

/// The symbols, then the module's constants, and then those of each function.
#[derive(Debug, Default)]
pub struct ConstantTable {
    pub entries: Vec<Entry>,
    /// How many of them the module has.
    pub shared: u32,
    numbers: Vec<u64>,
    bytes: Vec<u8>,
}

impl ConstantTable {
    /// `block_address` gives an id to a block of a function.
    pub fn read(
        &mut self,
        block: Block,
        types: &TypeTable,
        mut block_address: impl FnMut(GlobalId, u32) -> Constant,
    ) -> Result<()> {
        let mut ty = Type::I32;
        block.each_record(|code, record| {
            let mut fields = Fields(&record.numbers);
            let len = u32::try_from(fields.0.len() + 1).map_err(|_| corrupt("a constant is too long"))? - 1;
            let low_bits = ty.int_bits().or(ty.float_kind().map(FloatKind::bits)).filter(|&bits| bits <= 64);
            let form = match (code, low_bits) {
                (SET_TYPE, _) => {
                    ty = types.get(fields.next()?)?;
                    return if ty == Type::TOKEN { Ok(()) } else { ty.checked_sized().map(drop) };
                }
                (UNDEF, _) => Form::Plain(Constant::Undef),
                (POISON, _) => Form::Plain(Constant::Poison),
                (NULL, _) if !ty.is_int() && !ty.is_float() => Form::Plain(Constant::Zero),
                (NULL | INTEGER, Some(bits)) if ty.is_int() => {
                    Form::Plain(Constant::Int(signed(fields.or_zero()) & u64::MAX >> (64 - bits)))
                }
                (NULL | FLOAT, Some(bits)) if ty.is_float() => {
                    Form::Plain(Constant::Float(fields.or_zero() & u64::MAX >> (64 - bits)))
                }
                (LOCAL_EQUIVALENT | NO_CFI | BLOCK_ADDRESS, _) => {
                    let [_, number] = fields.array()?;
                    match *lookup(&self.entries, number, "symbol")? {
                        Entry { ty: own, form: form @ Form::Plain(Constant::Global { symbol, .. }) } if own == ty => {
                            if code == BLOCK_ADDRESS {
                                Form::Plain(block_address(symbol, fields.next()? as u32))
                            } else {
                                form
                            }
                        }
                        _ => return Err(missing("symbol")),
                    }
                }
                (STRING | TERMINATED_STRING, _) => {
                    let (start, zero) = (self.bytes.len(), (code == TERMINATED_STRING).then_some(0));
                    self.bytes.extend(fields.0.iter().map(|&byte| byte as u8).chain(zero));
                    Form::Bytes { start, len: len + u32::from(zero.is_some()) }
                }
                _ => {
                    self.numbers.extend_from_slice(fields.0);
                    Form::Record { code, start: self.numbers.len() - fields.0.len(), len }
                }
            };
            self.entries.push(Entry { ty, form });
            Ok(())
        })
    }

    fn fields(&self, start: usize, len: u32) -> Fields<'_> {
        Fields(&self.numbers[start..][..len as usize])
    }

    /// An integer, sign-extended from its type; a truth is 0 or 1.
    pub fn integer(&self, entry: Entry) -> Option<i128> {
        let bits = entry.ty.int_bits()?;
        let number = match entry.form {
            Form::Plain(Constant::Int(number)) if bits == 1 => return Some(number.into()),
            Form::Plain(Constant::Int(number)) => number.into(),
            Form::Record { code: NULL | WIDE_INTEGER, start, len } => wide_integer(self.fields(start, len)),
            _ => return None,
        };
        let unused = 128u32.saturating_sub(bits);
        Some(number << unused >> unused)
    }
}

/// The low 128 bits of an integer that is given word by word.
pub fn wide_integer(mut words: Fields) -> i128 {
    i128::from(signed(words.or_zero())) | i128::from(signed(words.or_zero())) << 64
}

/// Makes values of constants, in a body.
pub struct Constants<'a> {
    pub module: &'a Module<'a>,
    pub outline: &'a Outline<'a>,
    pub body: &'a mut Body,
    /// The function's own constants, and the number of the first.
    pub own: &'a [Entry],
    pub first_own: u32,
    /// How many more parts may be made. Constants share their parts, so a small file could stand for any number.
    pub fuel: u64,
}

impl<'a> Constants<'a> {
    #[inline]
    pub fn entry(&self, number: u64) -> Result<Entry> {
        let table = &self.outline.constants;
        if number < table.shared.into() {
            return Ok(table.entries[number as usize]);
        }
        lookup(self.own, number.wrapping_sub(self.first_own.into()), "constant").copied()
    }

    #[inline]
    pub fn value(&mut self, number: u64) -> Result<Value> {
        match self.entry(number)? {
            Entry { ty, form: Form::Plain(constant) } => Ok(self.body.push_constant(ty, constant)),
            entry => self.make(entry, 0),
        }
    }

    pub fn spend(&mut self, parts: u64, depth: u32) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(Error::new(format!(
                "a constant nests deeper than the limit of {MAX_NESTING}, or contains itself"
            )));
        }
        let exhausted = || Error::new("the constants that share parts are past the limit on their whole size");
        self.fuel = self.fuel.checked_sub(parts).ok_or_else(exhausted)?;
        Ok(())
    }

    fn part(&mut self, number: u64, depth: u32) -> Result<Value> {
        self.make(self.entry(number)?, depth + 1)
    }

    fn typed_entry(&self, number: u64, ty: Type) -> Result<Entry> {
        let entry = self.entry(number)?;
        self.body.require_type(self.module, entry.ty, ty).map(|()| entry)
    }

    /// The type and the offset of each member or lane, if there are `count` of them.
    fn members(&self, ty: Type, count: usize) -> Result<impl Fn(&Self, usize) -> (Type, u64) + use<'a>> {
        let expected = ty.lanes().map_or_else(|| self.body.types(self.module).member_count(ty), u64::from);
        if count as u64 != expected || !(ty.is_vector() || ty.is_aggregate()) {
            return Err(corrupt("a constant has the wrong number of elements"));
        }
        Ok(move |this: &Self, index: usize| {
            let member = this.body.types(this.module).member(ty, index as u64);
            member.map_or((ty.scalar(), 0), |member| (member.ty, member.offset))
        })
    }

    /// An element of a `DATA` record.
    fn datum(&self, ty: Type, bits: u64) -> Result<Entry> {
        let width =
            Some(self.module.data_layout.bits(ty)).filter(|&width| width <= 64 && (ty.is_int() || ty.is_float()));
        let bits = bits & u64::MAX >> (64 - width.ok_or_else(|| corrupt("data has elements of the wrong type"))?);
        Ok(Entry { ty, form: Form::Plain(if ty.is_int() { Constant::Int(bits) } else { Constant::Float(bits) }) })
    }

    fn element(&self, code: u32, ty: Type, number: u64) -> Result<Entry> {
        if code == DATA { self.datum(ty, number) } else { self.typed_entry(number, ty) }
    }

    fn string(&self, ty: Type, start: usize, len: u32) -> Result<&'a [u8]> {
        if self.body.types(self.module).aggregate(ty) != Some(Aggregate::Array { element: Type::I8, len: len.into() }) {
            return Err(corrupt("a string has the wrong type"));
        }
        Ok(&self.outline.constants.bytes[start..][..len as usize])
    }

    fn make(&mut self, Entry { ty, form }: Entry, depth: u32) -> Result<Value> {
        self.spend(1, depth)?;
        let mut elements = SmallVec::<[Value; 16]>::new();
        let constant = match form {
            Form::Plain(constant) => constant,
            Form::Intrinsic(_) => return Err(Error::new("an intrinsic has no address")),
            Form::Bytes { start, len } => {
                self.spend(len.into(), depth)?;
                let bytes = self.string(ty, start, len)?.iter();
                elements.extend(bytes.map(|&byte| self.body.push_constant(Type::I8, Constant::Int(byte.into()))));
                Constant::Elements(List::append(&mut self.body.value_lists, elements))
            }
            Form::Record { code, start, len } => {
                let fields = self.outline.constants.fields(start, len);
                match code {
                    NULL | INTEGER | WIDE_INTEGER | FLOAT if ty.is_vector() => {
                        Constant::Splat(self.make(Entry { ty: ty.scalar(), form }, depth)?)
                    }
                    NULL | INTEGER | WIDE_INTEGER | FLOAT => self.number(code, ty, fields)?,
                    AGGREGATE | DATA => {
                        let member = self.members(ty, fields.0.len())?;
                        for (index, &number) in fields.0.iter().enumerate() {
                            elements.push(self.make(self.element(code, member(self, index).0, number)?, depth + 1)?);
                        }
                        Constant::Elements(List::append(&mut self.body.value_lists, elements))
                    }
                    _ => {
                        let (kind, made) = self.operation(code, ty, fields, depth)?;
                        self.body.require_type(self.module, made, ty)?;
                        return self.body.expression(self.module, kind, ty);
                    }
                }
            }
        };
        Ok(self.body.push_constant(ty, constant))
    }

    fn number(&mut self, code: u32, ty: Type, mut fields: Fields) -> Result<Constant> {
        if !(ty.is_int() && code != FLOAT || ty.is_float() && matches!(code, NULL | FLOAT)) {
            return Err(corrupt("a number has the wrong type"));
        }
        let bits = self.module.data_layout.bits(ty);
        let word = |_| if ty.is_int() { signed(fields.or_zero()) } else { fields.or_zero() };
        let mut words: SmallVec<[u64; 2]> = (0..bits.div_ceil(64)).map(word).collect();
        // The 80 bits come from the top down.
        if let (Some(FloatKind::X86Fp80), [first, second]) = (ty.float_kind(), &mut words[..]) {
            (*first, *second) = (*first << 16 | *second & 0xffff, *first >> 48);
        }
        words[(bits as usize - 1) / 64] &= u64::MAX >> (bits.wrapping_neg() % 64);
        self.spend(words.len() as u64 / 4, 0)?;
        Ok(self.body.number(ty, &words))
    }

    fn operation(&mut self, code: u32, ty: Type, mut fields: Fields, depth: u32) -> Made {
        Ok(match code {
            PLAIN_GEP | INBOUNDS_GEP | GEP_WITH_MARKED_INDEX | GEP_WITH_RANGE | GEP => {
                let pointee = self.outline.types.get(fields.next()?)?;
                fields.take((!matches!(code, PLAIN_GEP | INBOUNDS_GEP)).into())?;
                if code == GEP_WITH_RANGE {
                    let bits = fields.next()?;
                    fields.skip_range(bits)?;
                }
                let base = self.part(fields.array::<2>()?[1], depth)?;
                let mut gep = GepMaker::new(self.body, pointee, base)?;
                while !fields.is_empty() {
                    let index = self.part(fields.array::<2>()?[1], depth)?;
                    gep.index(self.module, self.body, index)?;
                }
                gep.finish(self.module, self.body)
            }
            CAST => {
                let [op, _, value] = fields.array()?;
                (InstKind::Cast { op: cast_op(op)?, value: self.part(value, depth)? }, ty)
            }
            BINARY => {
                let [op, lhs, rhs] = fields.array()?;
                let (lhs, rhs) = (self.part(lhs, depth)?, self.part(rhs, depth)?);
                (InstKind::Binary { op: binary_op(op, ty)?, lhs, rhs }, self.body.type_of(lhs))
            }
            NEGATE => {
                let value = self.part(fields.array::<2>()?[1], depth)?;
                (InstKind::FNeg { value }, self.body.type_of(value))
            }
            COMPARE => {
                let [_, lhs, rhs, predicate] = fields.array()?;
                let lhs = self.part(lhs, depth)?;
                let compared = self.body.type_of(lhs);
                let rhs = self.make(self.typed_entry(rhs, compared)?, depth + 1)?;
                (comparison(predicate, lhs, rhs)?, compared.with_scalar(Type::I1))
            }
            SELECT => {
                let [condition, if_true, if_false] = self.parts(fields.array()?, depth)?;
                (InstKind::Select { condition, if_true, if_false }, self.body.type_of(if_true))
            }
            EXTRACT_ELEMENT => {
                let [_, vector, _, index] = fields.array()?;
                let (vector, index) = (self.part(vector, depth)?, self.part(index, depth)?);
                (InstKind::ExtractElement { vector, index }, self.body.type_of(vector).scalar())
            }
            INSERT_ELEMENT => {
                let [vector, element, _, index] = fields.array()?;
                let [vector, element, index] = self.parts([vector, element, index], depth)?;
                (InstKind::InsertElement { vector, element, index }, self.body.type_of(vector))
            }
            SHUFFLE | RESIZING_SHUFFLE => {
                fields.take((code == RESIZING_SHUFFLE).into())?;
                let operands = self.parts(fields.array()?, depth)?;
                self.spend(ty.lanes().unwrap_or(0).into(), depth)?;
                self.body.shuffle_vector(operands)?
            }
            INLINE_ASM => return Err(Error::new("inline assembly can only be called")),
            _ if POINTER_AUTHENTICATION.contains(&code) => {
                return Err(Error::new("`ptrauth` constants are not supported"));
            }
            _ => return Err(corrupt("a constant is of an unknown kind")),
        })
    }

    fn parts(&mut self, [a, b, c]: [u64; 3], depth: u32) -> Result<[Value; 3]> {
        Ok([self.part(a, depth)?, self.part(b, depth)?, self.part(c, depth)?])
    }

    /// Writes a constant straight into an initialiser, so that a large array is never held as values.
    pub fn initializer(&mut self, entry: Entry, offset: u64, writer: &mut InitializerWriter) -> Result<()> {
        match entry.form {
            Form::Bytes { start, len } => {
                self.spend(1 + u64::from(len) / 64, 0)?;
                writer.write_bytes(offset, self.string(entry.ty, start, len)?);
            }
            // The limit on the nesting of types bounds the recursion.
            Form::Record { code: code @ (AGGREGATE | DATA), start, len } if entry.ty.is_aggregate() => {
                self.spend(1, 0)?;
                let member = self.members(entry.ty, len as usize)?;
                for (index, &number) in self.outline.constants.fields(start, len).0.iter().enumerate() {
                    let (ty, within) = member(self, index);
                    self.initializer(self.element(code, ty, number)?, offset + within, writer)?;
                }
            }
            _ => {
                let value = self.make(entry, 0)?;
                writer.write(offset, self.body, self.body.types(self.module), value)?;
                self.body.clear_code();
            }
        }
        Ok(())
    }

    #[inline]
    pub fn intrinsic(&self, number: u32) -> Option<GlobalId> {
        let table = &self.outline.constants;
        match table.entries[..table.shared as usize].get(number as usize)?.form {
            Form::Intrinsic(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// What a call of the constant with this number calls.
    #[inline]
    pub fn callee(&mut self, number: u64) -> Result<Callee> {
        match self.entry(number)?.form {
            Form::Intrinsic(symbol) | Form::Plain(Constant::Global { symbol, .. }) => Ok(Callee::Direct(symbol)),
            Form::Record { code: INLINE_ASM, start, len } => {
                self.spend(u64::from(len) / 16, 0)?;
                self.inline_asm(self.outline.constants.fields(start, len)).map(Callee::Asm)
            }
            _ => self.value(number).map(|value| self.body.callee(value)),
        }
    }

    fn inline_asm(&mut self, mut fields: Fields) -> Result<AsmId> {
        let [_, flags] = fields.array()?;
        let [side_effects, align_stack, intel_dialect, unwinds] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
        let mut string = || {
            let length = fields.next()?;
            fields.take(length).map(|text| List::append(&mut self.body.bytes, text.iter().map(|&byte| byte as u8)))
        };
        let (template, constraints) = (string()?, string()?);
        self.body.asms.push(InlineAsm { template, constraints, side_effects, align_stack, intel_dialect, unwinds });
        Ok(AsmId::from_u32(self.body.asms.len() as u32 - 1))
    }
}
