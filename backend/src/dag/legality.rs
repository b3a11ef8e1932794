//! Which types and operations a target has, given its features.

use super::{Dag, Key, Kind, Node, Op, Ty, TypeSet, Value, op};
use crate::description::{Covered, Description};
use crate::target::{ClassId, Features};

/// What becomes of values of a type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Action {
    Legal,
    /// They live in the low bits of this wider integer; the other bits are undefined.
    Promote(Ty),
    /// They are two of this integer.
    Expand(Ty),
    /// They are floats whose bits are kept in this integer.
    Soften(Ty),
    /// Their lanes fill as many of this legal vector as it takes.
    Split(Ty),
    /// They are vectors of `i1`, and live in one of integers whose lanes are all ones or all zeros, such as this.
    Mask(Ty),
    /// Each lane is a value of its own.
    Scalarize,
    Unsupported,
}

pub struct Legality {
    features: Option<Features>,
    /// The legal types, and the special ones.
    pub types: TypeSet,
    pub pointer: Ty,
    /// The narrowest and the widest legal integer.
    pub boolean: Ty,
    pub word: Ty,
    classes: [ClassId; 64],
    /// Whether the target's library has routines for `ppc_fp128`.
    has_double_double: bool,
    /// By operation and the slot of its first key: the second keys with which it is legal.
    operations: Vec<TypeSet>,
}

impl Legality {
    pub fn new(description: &Description) -> Self {
        let pointer = Ty::int(u32::from(description.target.pointer_bytes) * 8);
        let (types, classes) = (TypeSet(0), [ClassId(0); 64]);
        let has_double_double = description.rules.libcalls.iter().any(|libcall| libcall.1[0] == Ty::PPCF128);
        Self {
            has_double_double,
            features: None,
            types,
            pointer,
            boolean: pointer,
            word: pointer,
            classes,
            operations: Vec::new(),
        }
    }

    pub(super) fn set_features(&mut self, description: &Description, features: Features) {
        if self.features.replace(features) == Some(features) {
            return;
        }
        self.types = TypeSet(1 << Ty::VOID.slot() | 1 << Ty::FLAGS.slot());
        for &(ty, class) in description.legal_types {
            self.types.0 |= u64::from(description.target.class(class).features.passes(features)) << ty.slot();
            self.classes[ty.slot()] = class;
        }
        self.boolean = self.integers().next().unwrap_or(self.pointer);
        self.word = self.integers().last().unwrap_or(self.pointer);
        self.operations.clear();
        self.operations.resize(description.ops.len() * Ty::DECLARED.len(), TypeSet(0));
        for &Covered(op, [first, second], test) in description.covered {
            for slot in first.slots().filter(|_| test.passes(features)) {
                self.operations[usize::from(op.0) * Ty::DECLARED.len() + slot].0 |= second.0;
            }
        }
    }

    #[inline]
    pub fn has_type(&self, ty: Ty) -> bool {
        self.types.contains(ty)
    }

    #[inline]
    pub fn class(&self, ty: Ty) -> ClassId {
        self.classes[ty.slot()]
    }

    #[inline]
    pub fn has_operation(&self, op: Op, [first, second]: [Ty; 2]) -> bool {
        self.operations[usize::from(op.0) * Ty::DECLARED.len() + first.slot()].contains(second)
    }

    /// For an operation with one key.
    pub fn has(&self, op: Op, ty: Ty) -> bool {
        self.has_operation(op, [ty, Ty::VOID])
    }

    /// The legal scalar integers, from the narrowest.
    pub fn integers(&self) -> impl Iterator<Item = Ty> + use<> {
        self.types.types().filter(|ty| ty.is_integer() && !ty.is_vector())
    }

    pub fn vectors(&self) -> impl Iterator<Item = Ty> + use<> {
        self.types.types().filter(|ty| ty.is_vector())
    }

    pub fn action(&self, ty: Ty) -> Action {
        if self.has_type(ty) {
            Action::Legal
        } else if ty.is_vector() {
            self.vector_action(ty)
        } else if ty == Ty::F80 || ty == Ty::PPCF128 && !self.has_double_double {
            Action::Unsupported
        } else if ty.kind() != Kind::Integer {
            Action::Soften(ty.as_integer())
        } else if ty.bits() < self.boolean.bits() {
            Action::Promote(self.boolean)
        } else if ty.bits() < self.word.bits() {
            Action::Promote(self.integers().find(|wider| wider.bits() > ty.bits()).unwrap_or(self.word))
        } else if ty.bits().is_power_of_two() {
            Action::Expand(Ty::int(ty.bits() / 2))
        } else {
            Action::Promote(Ty::int(ty.bits().next_power_of_two()))
        }
    }

    fn vector_action(&self, ty: Ty) -> Action {
        let candidates = |element: Ty| self.vectors().filter(move |part| part.element() == element && ty.lanes() > 1);
        if let Some(widest) = candidates(Ty::I8).last().filter(|_| ty.element() == Ty::I1) {
            let width = widest.total_bits() / ty.lanes().next_power_of_two();
            return Action::Mask(ty.with_element(Ty::int(width.clamp(8, 64))));
        }
        let holds_all = candidates(ty.element()).find(|part| part.lanes() >= ty.lanes());
        holds_all.or_else(|| candidates(ty.element()).last()).map_or(Action::Scalarize, Action::Split)
    }

    /// The type that `ty` is promoted to, or else `ty`.
    pub fn promoted(&self, ty: Ty) -> Ty {
        if let Action::Promote(wide) = self.action(ty) { wide } else { ty }
    }
}

impl Dag {
    #[inline]
    fn key(&self, node: &Node, key: Key) -> Ty {
        match key {
            Key::None => Ty::VOID,
            Key::Result => node.ty,
            Key::Operand(index) => self.ty(node.words[usize::from(index)]),
            Key::Inner => Ty::int(node.inner.into()),
        }
    }

    #[inline]
    pub fn keys(&self, node: &Node) -> [Ty; 2] {
        self.info(node.op).keys.map(|key| self.key(node, key))
    }

    pub fn key_type(&self, value: Value) -> Ty {
        self.key(&self[value], self.info(self.op(value)).keys[0])
    }

    #[inline]
    pub fn has_legal_types(&self, node: &Node) -> bool {
        let is_legal = |&operand: &Value| self.legality.has_type(self.ty(operand));
        self.legality.has_type(node.ty) && node.operands().iter().all(is_legal)
    }

    /// Whether it can be selected, whatever its operands are.
    #[inline]
    pub fn is_legal(&self, node: &Node) -> bool {
        self.has_legal_types(node)
            && (self.info(node.op).structural || self.legality.has_operation(node.op, self.keys(node)))
            && (self.description.strict_alignment == 0 || self.misaligned_type(node).is_none())
    }

    /// The type in memory of a load or store that the machine refuses for its alignment.
    pub fn misaligned_type(&self, node: &Node) -> Option<Ty> {
        let ty = match node.op {
            op::LOAD => node.ty,
            op::STORE => self.ty(node.words[0]),
            op::ZEXTLOAD | op::SEXTLOAD | op::TRUNCSTORE => Ty::int(node.inner.into()),
            _ => return None,
        };
        (node.align.bytes() < ty.bytes().min(self.description.strict_alignment).into()).then_some(ty)
    }

    /// The operation and its keys, for messages.
    pub fn describe(&self, node: &Node) -> String {
        let name = self.info(node.op).name;
        match self.keys(node) {
            [Ty::VOID, _] => format!("`{name}`"),
            [only, Ty::VOID] => format!("`{name}` of {only}"),
            [first, second] => format!("`{name}` of {first} and {second}"),
        }
    }
}
