//! `call`, `invoke` and `callbr`, and the bundles before them.

use smallvec::SmallVec;

use super::body::Reader;
use super::constants::Constants;
use super::corrupt;
use super::instructions::fast_math;
use super::stream::{Fields, lookup};
use super::symbols::calling_convention;
use crate::error::Result;
use crate::ir::{
    Arg, Bundle, Call, CallId, Callee, CallingConv, Flags, FunctionFlags, InstKind, List, Made, TailKind, Type, Value,
};
use crate::read::metadata::{self, DebugRecord};

/// Bits beside the calling convention.
const TAIL: u64 = 1;
const MUST_TAIL: u64 = 1 << 14;
const NO_TAIL: u64 = 1 << 16;
const HAS_FLAGS: u64 = 1 << 17;

/// Stands before an operand of a bundle that is metadata.
const METADATA_MARK: u64 = 1 << 31;

impl Reader<'_> {
    pub fn call(&mut self, mut fields: Fields, flags: &mut Flags) -> Made {
        let [attrs, bits] = fields.array()?;
        if bits & HAS_FLAGS != 0 {
            *flags = fast_math(fields.next()?);
        }
        let tail = match bits {
            _ if bits & MUST_TAIL != 0 => TailKind::MustTail,
            _ if bits & NO_TAIL != 0 => TailKind::NoTail,
            _ if bits & TAIL != 0 => TailKind::Tail,
            _ => TailKind::None,
        };
        if self.debug_call(fields)? {
            return Ok((InstKind::Unreachable, Type::VOID));
        }
        let (call, ty) = self.call_site(fields, attrs, calling_convention(bits >> 1), tail)?;
        Ok((InstKind::Call { call }, ty))
    }

    pub fn invoke(&mut self, mut fields: Fields) -> Made {
        let [attrs, convention, normal, unwind] = fields.array()?;
        let (call, ty) = self.call_site(fields, attrs, calling_convention(convention), TailKind::None)?;
        Ok((InstKind::Invoke { call, normal: self.block(normal)?, unwind: self.block(unwind)? }, ty))
    }

    pub fn call_branch(&mut self, mut fields: Fields) -> Made {
        let [attrs, bits, fallthrough, count] = fields.array()?;
        let targets = self.blocks(fields.take(count)?)?;
        let (call, ty) = self.call_site(fields, attrs, calling_convention(bits >> 1), TailKind::None)?;
        Ok((InstKind::CallBr { call, fallthrough: self.block(fallthrough)?, targets }, ty))
    }

    /// Takes in a call of `llvm.dbg.*`, if this is one.
    #[inline]
    fn debug_call(&mut self, mut fields: Fields) -> Result<bool> {
        let ([_, callee], module) = (fields.array()?, self.constants.module);
        let callee = self.constants.intrinsic(self.back(callee));
        let Some(record) = callee.and_then(|callee| DebugRecord::of_callee(module, callee)) else { return Ok(false) };
        self.declares_before_call = Some(self.constants.body.declares.len());
        if record != DebugRecord::Other && module.has_debug_info() {
            let operands = fields.0.iter().map(|&distance| self.debug_operand(self.back(distance).into()));
            let operands = operands.collect::<Result<SmallVec<[_; 6]>>>()?;
            record.add(self.constants.body, &operands, None);
        }
        Ok(true)
    }

    /// From the function type on.
    fn call_site(
        &mut self,
        mut fields: Fields,
        attrs: u64,
        convention: CallingConv,
        tail: TailKind,
    ) -> Result<(CallId, Type)> {
        let Constants { module, outline, .. } = self.constants;
        let (attrs, signature) = (outline.attributes.get(attrs)?, outline.types.signature(fields.next()?)?);
        let callee = self.callee(&mut fields)?;
        let start = self.constants.body.args.len();
        while !fields.is_empty() {
            let index = self.constants.body.args.len() - start;
            let value = match signature.params.get(index) {
                Some(&Type::METADATA) => self.metadata_argument(&mut fields)?,
                Some(&ty) => self.value(&mut fields, ty)?,
                None => self.typed_value(&mut fields)?,
            };
            self.constants.body.args.push(Arg { value, attrs: attrs.param(index) });
        }
        let body = &mut *self.constants.body;
        let (args, fixed) = (List::since(start, &body.args), signature.params.len());
        if args.len() < fixed || args.len() > fixed && !signature.variadic {
            return Err(corrupt("a call has the wrong number of arguments"));
        }
        let call = Call {
            callee,
            convention,
            tail,
            variadic: signature.variadic,
            fixed_args: fixed as u32,
            args,
            result_attrs: attrs.result(),
            flags: attrs.function.map_or(FunctionFlags::empty(), |group| module[group].flags),
            attribute_group: attrs.function,
            bundles: List::since(std::mem::replace(&mut self.first_bundle, body.bundles.len()), &body.bundles),
        };
        Ok((body.push_call(module, call, signature.result)?, signature.result))
    }

    #[inline]
    fn callee(&mut self, fields: &mut Fields) -> Result<Callee> {
        let number = self.back({ *fields }.next()?);
        let callee = if self.is_constant(number) {
            fields.next()?;
            self.constants.callee(number.into())?
        } else {
            Callee::Indirect(self.typed_value(fields)?)
        };
        match callee {
            Callee::Indirect(value) if !self.type_of(value).is_pointer() => Err(corrupt("a callee is not a pointer")),
            _ => Ok(callee),
        }
    }

    fn metadata_argument(&mut self, fields: &mut Fields) -> Result<Value> {
        let operand = self.constants.outline.operand(self.node(self.back(fields.next()?).into())?);
        let before = self.constants.body.bytes.len();
        let value = metadata::argument(self.constants.module, self.constants.body, operand)?;
        self.constants.spend((self.constants.body.bytes.len() - before) as u64, 0).map(|()| value)
    }

    pub fn bundle(&mut self, mut fields: Fields) -> Result<()> {
        let tag = lookup(&self.constants.outline.bundle_tags, fields.next()?, "tag of a bundle")?;
        self.constants.spend(tag.len() as u64, 0)?;
        let mut operands = SmallVec::<[Value; 8]>::new();
        while let Some(&first) = fields.0.first() {
            fields.take((first == METADATA_MARK).into())?;
            let read = if first == METADATA_MARK { Self::metadata_argument } else { Self::typed_value };
            operands.push(read(self, &mut fields)?);
        }
        let body = &mut *self.constants.body;
        let tag = List::append(&mut body.bytes, tag.iter().copied());
        body.bundles.push(Bundle { tag, operands: List::append(&mut body.value_lists, operands) });
        Ok(())
    }
}
