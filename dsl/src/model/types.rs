//! Types, and the rules by which one stands for another.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Pool, PoolId, RecordId, Store, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind {
    Unknown,
    Bit,
    Int,
    String,
    Dag,
    /// Any record that derives from all of these classes, which are sorted by name.
    Record(PoolId<RecordId>),
    Bits(u32),
    List(Type),
}

impl Type {
    /// The type of `?`.
    pub const UNKNOWN: Type = Type(0);
    pub const BIT: Type = Type(1);
    pub const INT: Type = Type(2);
    pub const STRING: Type = Type(3);
    pub const DAG: Type = Type(4);
    pub const ANY_RECORD: Type = Type(5);
    pub const INTS: Type = Type(6);
    pub const STRINGS: Type = Type(7);
}

pub(crate) struct Types {
    kinds: Vec<TypeKind>,
    ids: HashMap<TypeKind, Type>,
    class_sets: Pool<RecordId>,
}

impl Default for Types {
    fn default() -> Types {
        use TypeKind::*;
        let mut types = Types { kinds: Vec::new(), ids: HashMap::default(), class_sets: Pool::default() };
        let any_record = Record(types.class_sets.intern(&[]));
        for kind in [Unknown, Bit, Int, String, Dag, any_record, List(Type::INT), List(Type::STRING)] {
            types.intern(kind);
        }
        types
    }
}

impl Types {
    fn intern(&mut self, kind: TypeKind) -> Type {
        *self.ids.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            Type(self.kinds.len() as u32 - 1)
        })
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        self.kinds[ty.0 as usize]
    }

    pub fn bits(&mut self, width: usize) -> Type {
        self.intern(TypeKind::Bits(width as u32))
    }

    pub fn list(&mut self, element: Type) -> Type {
        self.intern(TypeKind::List(element))
    }

    pub fn element(&self, ty: Type) -> Option<Type> {
        if let TypeKind::List(element) = self.kind(ty) { Some(element) } else { None }
    }

    pub fn width(&self, ty: Type) -> Option<usize> {
        if let TypeKind::Bits(width) = self.kind(ty) { Some(width as usize) } else { None }
    }

    pub fn classes(&self, ty: Type) -> Option<&[RecordId]> {
        if let TypeKind::Record(set) = self.kind(ty) { Some(&self.class_sets[set]) } else { None }
    }

    pub fn is_record(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Record(_))
    }

    /// How many `list<>` stand around the innermost type.
    pub fn depth(&self, ty: Type) -> usize {
        std::iter::successors(self.element(ty), |&inner| self.element(inner)).count()
    }
}

impl Store {
    pub fn record_type(&mut self, classes: &[RecordId]) -> Type {
        let mut sorted = SmallVec::<[RecordId; 8]>::from_slice(classes);
        sorted.sort_by_key(|&class| self.record_name(class));
        let set = self.types.class_sets.intern(&sorted);
        self.types.intern(TypeKind::Record(set))
    }

    fn any_derives(&self, classes: &[RecordId], base: RecordId) -> bool {
        classes.contains(&base) || classes.iter().any(|&class| self.derives(class, base))
    }

    /// Whether every value of `from` is, unchanged, a value of `to`.
    pub fn is_subtype(&self, from: Type, to: Type) -> bool {
        if from == to {
            return true;
        }
        match (self.types.kind(from), self.types.kind(to)) {
            (TypeKind::List(from), TypeKind::List(to)) => self.is_subtype(from, to),
            (TypeKind::Record(from), TypeKind::Record(to)) => {
                let sets = &self.types.class_sets;
                sets[to].iter().all(|&base| self.any_derives(&sets[from], base))
            }
            _ => false,
        }
    }

    /// Whether some values of `from` can be turned into values of `to`.
    pub fn converts(&self, from: Type, to: Type) -> bool {
        use TypeKind::*;
        match (self.types.kind(from), self.types.kind(to)) {
            (Bit | Bits(_), Int) | (Int, Bit | Bits(_)) | (Bit, Bits(1)) | (Bits(1), Bit) => true,
            (List(from), List(to)) => self.converts(from, to),
            _ => self.is_subtype(from, to),
        }
    }

    /// The type that values of both types convert to.
    pub fn common_type(&mut self, left: Type, right: Type) -> Option<Type> {
        if left == right {
            return Some(left);
        }
        if let (Some(lefts), Some(rights)) = (self.types.classes(left), self.types.classes(right)) {
            let mut pending = SmallVec::<[RecordId; 16]>::from_slice(lefts);
            let mut shared = SmallVec::<[RecordId; 8]>::new();
            while let Some(class) = pending.pop() {
                if self.any_derives(rights, class) {
                    shared.push(class);
                } else {
                    pending.extend_from_slice(&self[class].parents);
                }
            }
            return Some(self.record_type(&shared));
        }
        if self.converts(left, right) {
            return Some(right);
        }
        if self.converts(right, left) {
            return Some(left);
        }
        let element = self.common_type(self.types.element(left)?, self.types.element(right)?)?;
        Some(self.types.list(element))
    }

    /// The type of `field` in any record of type `ty`.
    pub fn field_type(&self, ty: Type, field: Symbol) -> Option<Type> {
        self.types.classes(ty)?.iter().find_map(|&class| Some(self[class].field(field)?.0.ty))
    }
}
