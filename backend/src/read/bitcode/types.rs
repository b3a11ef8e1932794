//! The table of types.

use super::stream::{Block, Fields, lookup};
use super::{corrupt, too_old};
use crate::error::{Error, Result};
use crate::ir::{AggregateKey, Body, FloatKind, MAX_ADDRESS_SPACE, MAX_INT_BITS, Module, Type};

const COUNT: u32 = 1;
const VOID: u32 = 2;
const FLOAT: u32 = 3;
const DOUBLE: u32 = 4;
const LABEL: u32 = 5;
const OPAQUE: u32 = 6;
const INTEGER: u32 = 7;
const TYPED_POINTER: u32 = 8;
const HALF: u32 = 10;
const ARRAY: u32 = 11;
const VECTOR: u32 = 12;
const X86_FP80: u32 = 13;
const FP128: u32 = 14;
const PPC_FP128: u32 = 15;
const METADATA: u32 = 16;
const X86_MMX: u32 = 17;
const STRUCT: u32 = 18;
const STRUCT_NAME: u32 = 19;
const NAMED_STRUCT: u32 = 20;
const FUNCTION: u32 = 21;
const TOKEN: u32 = 22;
const BFLOAT: u32 = 23;
const X86_AMX: u32 = 24;
const POINTER: u32 = 25;
const TARGET: u32 = 26;

#[derive(Debug)]
pub struct Signature {
    pub result: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

#[derive(Debug, Default)]
pub struct TypeTable {
    /// A function type is opaque here.
    types: Vec<Type>,
    signatures: Vec<Option<Signature>>,
}

impl TypeTable {
    /// The aggregates are added to `body`.
    pub fn read(&mut self, block: Block, module: &Module, body: &mut Body) -> Result<()> {
        block.each_record(|code, record| {
            let (mut fields, mut signature) = (Fields(&record.numbers), None);
            let ty = match code {
                COUNT | STRUCT_NAME => return Ok(()),
                FUNCTION => {
                    let (variadic, result) = (fields.next()? != 0, self.get(fields.next()?)?);
                    let params = fields.0.iter().map(|&number| self.get(number)).collect::<Result<_>>()?;
                    signature = Some(Signature { result, params, variadic });
                    Type::OPAQUE
                }
                ARRAY => {
                    let (len, element) = (fields.next()?, self.get(fields.next()?)?.checked_member()?);
                    body.aggregate_type(module, AggregateKey::Array { element, len })?
                }
                STRUCT | NAMED_STRUCT => {
                    let packed = fields.next()? != 0;
                    let members = fields.0.iter().map(|&number| self.get(number)?.checked_member());
                    body.aggregate_type(
                        module,
                        AggregateKey::Struct { fields: &members.collect::<Result<Vec<_>>>()?, packed },
                    )?
                }
                _ => self.plain_type(code, fields)?,
            };
            self.types.push(ty);
            self.signatures.push(signature);
            Ok(())
        })
    }

    fn plain_type(&self, code: u32, mut fields: Fields) -> Result<Type> {
        Ok(match code {
            VOID => Type::VOID,
            LABEL => Type::LABEL,
            METADATA => Type::METADATA,
            TOKEN => Type::TOKEN,
            OPAQUE => Type::OPAQUE,
            HALF => Type::float(FloatKind::Half),
            BFLOAT => Type::float(FloatKind::BFloat),
            FLOAT => Type::F32,
            DOUBLE => Type::F64,
            X86_FP80 => Type::float(FloatKind::X86Fp80),
            FP128 => Type::float(FloatKind::Fp128),
            PPC_FP128 => Type::float(FloatKind::PpcFp128),
            POINTER => pointer(fields.next()?)?,
            INTEGER => match fields.next()? {
                bits if (1..=MAX_INT_BITS.into()).contains(&bits) => Type::int(bits as u32),
                bits => return Err(Error::new(format!("`i{bits}` is outside the limit of 1 to {MAX_INT_BITS} bits"))),
            },
            VECTOR => match (fields.next()?, self.get(fields.next()?)?, fields.or_zero()) {
                (lanes, element, 0) => Type::checked_vector(element, lanes)?,
                _ => return Err(Error::new("scalable vectors are not supported")),
            },
            TYPED_POINTER => return Err(too_old()),
            TARGET => return Err(Error::new("target extension types are not supported")),
            X86_MMX | X86_AMX => return Err(Error::new("`x86_mmx` and `x86_amx` are not supported")),
            _ => return Err(corrupt("a type is of an unknown kind")),
        })
    }

    #[inline]
    pub fn get(&self, number: u64) -> Result<Type> {
        lookup(&self.types, number, "type").copied()
    }

    #[inline]
    pub fn signature(&self, number: u64) -> Result<&Signature> {
        lookup(&self.signatures, number, "type")?.as_ref().ok_or_else(|| corrupt("a function has another kind of type"))
    }
}

/// Typed pointers refer to types that come later, so they must be found before any type is read.
pub fn refuse_typed_pointers(block: Block) -> Result<()> {
    block.each_record(|code, _| if code == TYPED_POINTER { Err(too_old()) } else { Ok(()) })
}

pub fn pointer(address_space: u64) -> Result<Type> {
    if address_space > MAX_ADDRESS_SPACE.into() {
        return Err(Error::new(format!("an address space is past the limit of {MAX_ADDRESS_SPACE}")));
    }
    Ok(Type::pointer(address_space as u32))
}
