//! Which bytes an access touches, as base + index + offset, and whether two accesses may touch the same.
//!
//! The chain is the order of a block, so relaxing it is asking what lies between two nodes. No question looks further
//! back than [`WINDOW`] nodes, which keeps the cost linear.

use super::{Dag, Flags, Ty, Value, op};
use crate::ir::sign_extend;
use crate::mir::{StackKind, Symbol};

const WINDOW: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Base {
    Pointer(Value),
    /// These two overlap no other of either kind.
    Local(u32),
    Variable(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    base: Base,
    index: Value,
    offset: i64,
    pub bytes: u32,
    space: u8,
    address_bits: u8,
}

impl Place {
    /// How far after this place the other starts.
    #[inline]
    pub fn distance_to(&self, other: &Self) -> Option<i64> {
        ((self.base, self.index, self.space) == (other.base, other.index, other.space))
            .then(|| sign_extend(other.offset.wrapping_sub(self.offset) as u64, self.address_bits.into()))
    }

    /// Where within this place all of the other lies.
    pub fn position_of(&self, other: &Self) -> Option<u32> {
        let distance = u32::try_from(self.distance_to(other)?).ok()?;
        (distance <= self.bytes.checked_sub(other.bytes)?).then_some(distance)
    }

    pub fn may_overlap(&self, other: &Self) -> bool {
        let is_object = |place: &Self| !matches!(place.base, Base::Pointer(_));
        match self.distance_to(other) {
            Some(distance) => -i64::from(other.bytes) < distance && distance < self.bytes.into(),
            None => !(is_object(self) && is_object(other) && self.base != other.base && self.index == other.index),
        }
    }
}

impl Dag {
    /// The type that a load or store has in memory.
    #[inline]
    pub fn memory_type(&self, access: Value) -> Option<Ty> {
        match self.op(access) {
            op::LOAD => Some(self.ty(access)),
            op::STORE => Some(self.ty(self.operand(access, 0))),
            op::ZEXTLOAD | op::SEXTLOAD | op::TRUNCSTORE => Some(self.inner_type(access)),
            _ => None,
        }
    }

    #[inline]
    pub fn address_of(&self, access: Value) -> Value {
        self.operand(access, usize::from(self[access].count) - 1)
    }

    /// `None` for all but plain loads and stores of whole bytes, which are the ones that may be changed.
    pub fn place(&self, access: Value) -> Option<Place> {
        let (node, ty) = (&self[access], self.memory_type(access)?);
        if node.flags.has(Flags::VOLATILE) || !ty.bits().is_multiple_of(8) || ty.element() == Ty::F80 {
            return None;
        }
        let (mut base, mut offset) = self.base_and_offset(self.address_of(access), 0, |_| true);
        let mut index = Value::NONE;
        if self.op(base) == op::ADD {
            (index, offset) = self.base_and_offset(self.operand(base, 1), offset, |_| true);
            (base, offset) = self.base_and_offset(self.operand(base, 0), offset, |_| true);
            if (self.is_floating(index), base.0) > (self.is_floating(base), index.0) {
                (base, index) = (index, base);
            }
        }
        let is_local = |object: u32| self.function.frame.objects[object as usize].kind == StackKind::Local;
        let base = match self.op(base) {
            op::FRAMEINDEX if is_local(self.stack_object_of(base)) => Base::Local(self.stack_object_of(base)),
            op::SYMBOL | op::GOT_SYMBOL
                if self[base].flags.has(Flags::VARIABLE)
                    && let (Symbol::Global(number), addend) = self.symbol_of(base) =>
            {
                offset = offset.wrapping_add(addend);
                Base::Variable(number)
            }
            _ => Base::Pointer(base),
        };
        let address_bits = self.pointer_type().bits() as u8;
        Some(Place { base, index, offset, bytes: ty.bytes(), space: node.space, address_bits })
    }

    /// The nodes of the current block that a sweep has passed.
    #[inline]
    pub(crate) fn passed(&self) -> &[Value] {
        &self.order[self.block.checked_sub(1).map_or(0, |previous| self.order_ends[previous as usize] as usize)..]
    }

    /// The last accesses among `nodes`, from the newest, as far back as all have a place.
    #[inline]
    pub(crate) fn last_accesses<'a>(&'a self, nodes: &'a [Value]) -> impl Iterator<Item = (Value, Place)> + 'a {
        let touches_memory = |&&value: &&Value| self.info(self.op(value)).reads || self.info(self.op(value)).writes;
        nodes.iter().rev().take(WINDOW).filter(touches_memory).map_while(|&value| Some((value, self.place(value)?)))
    }

    /// Whether a load among `nodes` would give the same after them, if the store `except` were not there.
    pub(crate) fn is_unchanged(&self, load: Value, nodes: &[Value], except: Value) -> bool {
        let Some(place) = self.place(load) else { return false };
        let is_harmless = |&(value, other): &(Value, Place)| {
            self.ty(value) != Ty::VOID || value == except || !place.may_overlap(&other)
        };
        self.last_accesses(nodes).take_while(is_harmless).any(|(value, _)| value == load)
    }
}
