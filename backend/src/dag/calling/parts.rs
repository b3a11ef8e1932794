//! Cuts a value into the legal parts in which it is passed, and puts it together again.

use crate::dag::{Action, Dag, Node, Op, Ty, Value, double_double, op};
use crate::{Error, Result};
use smallvec::SmallVec;

pub type Parts = SmallVec<[Value; 2]>;

impl Dag {
    /// The legal type in which a value of type `ty` is passed, and how many of those it takes.
    pub fn part_type(&self, ty: Ty) -> Result<(Ty, usize)> {
        let word = self.legality.word;
        Ok(match self.legality.action(ty) {
            Action::Legal => (ty, 1),
            Action::Promote(wide) if ty.bits() < word.bits() => (wide, 1),
            Action::Promote(_) | Action::Expand(_) => (word, ty.bits().div_ceil(word.bits()) as usize),
            Action::Soften(_) if ty == Ty::PPCF128 => (Ty::F64, 2),
            Action::Soften(integer) => self.part_type(integer)?,
            Action::Split(part) => (part, ty.lanes().div_ceil(part.lanes()) as usize),
            Action::Mask(_) | Action::Scalarize => match self.vector_part_type(ty) {
                Some(part) => (part, ty.lanes().div_ceil(part.lanes()) as usize),
                None => self.part_type(ty.element()).map(|(part, count)| (part, count * ty.lanes() as usize))?,
            },
            Action::Unsupported => return Err(Error::new(format!("the type {ty} is not supported on this target"))),
        })
    }

    /// A legal vector with as many lanes, each a wider integer.
    fn vector_part_type(&self, ty: Ty) -> Option<Ty> {
        let mut vectors = self.legality.vectors().filter(|part| ty.lanes() > 1 && ty.is_integer() && part.is_integer());
        vectors.find(|part| part.lanes() == ty.lanes() && part.bits() > ty.bits())
    }

    fn split_parts(&mut self, value: Value, extension: Op) -> Result<Parts> {
        let ty = self.ty(value);
        let (part, count) = self.part_type(ty)?;
        let mut parts = Parts::new();
        if part == ty {
            parts.push(value);
        } else if ty == Ty::PPCF128 {
            parts.extend(double_double::halves(self, value));
        } else if !ty.is_vector() {
            let value = self.bitconvert(value, ty.as_integer());
            let whole = self.resize(extension, value, Ty::int(part.bits() * count as u32));
            parts.extend((0..count as u32).map(|index| self.bit_field(whole, index * part.bits(), part)));
            if self.is_big_endian() {
                parts.reverse();
            }
        } else if part.is_vector() {
            let (wide, each) = (self.resize(op::SEXT, value, ty.with_element(part.element())), part.lanes());
            parts.extend((0..count as u32).map(|index| self.permute(wide, each, |lane| index * each + lane)));
        } else {
            for lane in self.extract_lanes(value) {
                parts.extend(self.split_parts(lane, extension)?);
            }
        }
        Ok(parts)
    }

    /// The reverse of `split_parts`. `extension` says what is known of the bits above a narrow integer.
    pub fn join_parts(&mut self, parts: &[Value], ty: Ty, extension: Op) -> Value {
        let part = self.ty(parts[0]);
        if part == ty {
            return parts[0];
        }
        if part.is_vector() {
            let wide = self.join_vectors(parts, ty.lanes());
            return self.resize(op::ANYEXT, wide, ty);
        }
        if ty.is_vector() {
            let lanes = parts.chunks(parts.len() / ty.lanes() as usize);
            let lanes: Vec<_> = lanes.map(|parts| self.join_parts(parts, ty.element(), op::ANYEXT)).collect();
            return self.build_vector(ty, &lanes);
        }
        if ty == Ty::PPCF128 && part == Ty::F64 {
            return double_double::pair(self, [parts[0], parts[1]]);
        }
        if ty.is_float() {
            let bits = self.join_parts(parts, ty.as_integer(), op::ANYEXT);
            return self.bitconvert(bits, ty);
        }
        let whole = match (parts, extension) {
            (&[only], op::ZEXT) => self.add(Node::new(op::ASSERT_ZEXT, part, &[only]).with_inner(ty.bits())),
            (&[only], op::SEXT) => self.add(Node::new(op::ASSERT_SEXT, part, &[only]).with_inner(ty.bits())),
            (&[only], _) => only,
            _ if self.is_big_endian() => self.concatenate(&parts.iter().rev().copied().collect::<Parts>(), ty),
            _ => self.concatenate(parts, ty),
        };
        self.resize(op::ANYEXT, whole, ty)
    }

    /// The parts of a value, as it is passed.
    pub(super) fn pass_parts(&mut self, value: Value, ty: Ty, extension: Op) -> Result<Parts> {
        // Other compilers count on the rest of a boolean's byte being zero.
        let extension = if extension == op::ANYEXT && self.ty(value) == Ty::I1 { op::ZEXT } else { extension };
        // Whatever it is, its upper bits must keep the promise.
        let value = if extension != op::ANYEXT && self.op(value) == op::UNDEF {
            self.constant(self.ty(value), 0)
        } else {
            value
        };
        let wide = self.widen_argument(value, ty, extension);
        self.split_parts(wide, extension)
    }

    pub(super) fn widen_argument(&mut self, value: Value, ty: Ty, extension: Op) -> Value {
        if ty.total_bits() == self.ty(value).total_bits() {
            return self.bitconvert(value, ty);
        }
        let bits = self.bitconvert(value, self.ty(value).as_integer());
        self.resize(extension, bits, ty)
    }

    /// The reverse of `pass_parts`.
    pub fn receive_parts(&mut self, parts: &[Value], passed: Ty, ty: Ty, extension: Op) -> Value {
        let whole = self.join_parts(parts, passed, extension);
        if !ty.is_vector() {
            let extension = if passed.bits() > ty.bits() { extension } else { op::ANYEXT };
            return self.join_parts(&[whole], ty, extension);
        }
        self.narrow_argument(whole, ty)
    }

    /// The reverse of `widen_argument`.
    pub fn narrow_argument(&mut self, whole: Value, ty: Ty) -> Value {
        if ty.total_bits() == self.ty(whole).total_bits() {
            return self.bitconvert(whole, ty);
        }
        let bits = self.resize(op::ANYEXT, whole, if self.ty(whole).is_integer() { ty.as_integer() } else { ty });
        self.bitconvert(bits, ty)
    }
}
