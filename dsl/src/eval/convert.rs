//! Turning a value into one of another type.

use super::{Eval, Evaluator, Vals};
use crate::model::{Kind, Op, Type, TypeKind, Val};

impl Evaluator {
    /// The value as a `to`, if that can be had now.
    pub(super) fn convert(&mut self, value: Val, to: Type) -> Eval<Option<Val>> {
        let from = self.store.type_of(value);
        if from == to || value == Val::UNSET {
            return Ok(Some(value));
        }
        Ok(match (self.store.kind(value), self.store.types.kind(to)) {
            (Kind::Bit(_) | Kind::Bits, TypeKind::Int) => self.store.number(value).map(|int| self.store.new_int(int)),
            (Kind::Bits, TypeKind::Bit) if let &[bit] = self.store.operands(value) => Some(bit),
            (Kind::Int(_), TypeKind::Bit) if let Some(int @ (0 | 1)) = self.store.int(value) => {
                Some(Val::bit(int == 1))
            }
            (Kind::Int(_), TypeKind::Bits(width)) => {
                let int = self.store.int(value).unwrap_or_default();
                if width < 64 && int >> width != 0 && (width == 0 || int >> (width - 1) != -1) {
                    return Ok(None);
                }
                let bits: Vals = (0..width).map(|place| Val::bit(place < 64 && int >> place & 1 == 1)).collect();
                Some(self.make(Kind::Bits, to, &bits)?)
            }
            (Kind::List, TypeKind::List(element)) => {
                let mut elements = Vals::from_slice(self.store.operands(value));
                self.spend(elements.len())?;
                for item in &mut elements {
                    let Some(converted) = self.convert(*item, element)? else { return Ok(None) };
                    *item = converted;
                }
                Some(if *elements == *self.store.operands(value) {
                    value
                } else {
                    self.make(Kind::List, to, &elements)?
                })
            }
            (_, TypeKind::Bits(1)) if from == Type::BIT => Some(self.make(Kind::Bits, to, &[value])?),
            _ => self.store.is_subtype(from, to).then_some(value),
        })
    }

    /// The value as a `to`, or a `!cast` that may yield one later.
    pub(super) fn cast(&mut self, value: Val, to: Type) -> Eval<Option<Val>> {
        let from = self.store.type_of(value);
        if self.store.is_subtype(from, to) {
            return Ok(Some(value));
        }
        match self.convert(value, to)? {
            None if self.store.converts(from, to) => self.make(Kind::Op(Op::Cast, to), to, &[value]).map(Some),
            converted => Ok(converted),
        }
    }

    /// The value as a field of type `to` holds it: a `bits` field holds each bit on its own.
    pub(super) fn fit(&mut self, value: Val, to: Type) -> Eval<Option<Val>> {
        let Some(value) = self.cast(value, to)? else { return Ok(None) };
        match self.store.types.width(to) {
            Some(width) if self.store.kind(value) != Kind::Bits => {
                let bits = (0..width).map(|place| self.bit_of(value, place)).collect::<Eval<Vals>>()?;
                self.make(Kind::Bits, to, &bits).map(Some)
            }
            _ => Ok(Some(value)),
        }
    }

    pub(super) fn bit_of(&mut self, value: Val, place: usize) -> Eval<Val> {
        match self.store.kind(value) {
            Kind::Unset | Kind::Bit(_) | Kind::BitOf(_) => Ok(value),
            Kind::Bits if let Some(&bit) = self.store.operands(value).get(place) => Ok(bit),
            Kind::Int(_) => Ok(Val::bit(self.store.int(value).unwrap_or_default().wrapping_shr(place as u32) & 1 == 1)),
            kind @ (Kind::Variable(_) | Kind::FieldOf(_) | Kind::Op(..)) => {
                if self.store.type_of(value) == Type::BIT && !matches!(kind, Kind::Op(Op::Cond | Op::Foldl, _)) {
                    return Ok(value);
                }
                self.make(Kind::BitOf(place as u32), Type::BIT, &[value])
            }
            _ => Err(self.error(format!("{} has no bit {place}", self.quote(value)))),
        }
    }
}
