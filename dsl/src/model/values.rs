//! Values, and the expressions that still wait for a variable.
//!
//! Small integers, strings and defs live in the id itself; all else is an interned node. A node knows which
//! variables occur below it, so substitution passes over what it cannot change, and an id says without a look at the
//! node whether anything is left to do at all.

use std::ops::{BitOr, BitOrAssign};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::pool::IdTable;
use super::{Op, PoolId, RecordId, Site, Store, Symbol, Type};
use crate::source::Span;

/// A tag in the low three bits, and a number above them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Val(u32);

const CONSTANT: u32 = 0;
const SMALL_INT: u32 = 1;
const STRING: u32 = 2;
const DEF: u32 = 3;
const CLOSED_NODE: u32 = 4;
const OPEN_NODE: u32 = 5;

impl Val {
    pub const UNSET: Val = Val::pack(CONSTANT, 0);
    pub const FALSE: Val = Val::pack(CONSTANT, 1);
    pub const TRUE: Val = Val::pack(CONSTANT, 2);

    const fn pack(tag: u32, number: usize) -> Val {
        Val((number as u32) << 3 | tag)
    }

    fn tag(self) -> u32 {
        self.0 & 7
    }

    fn number(self) -> usize {
        (self.0 >> 3) as usize
    }

    pub fn bit(set: bool) -> Val {
        if set { Val::TRUE } else { Val::FALSE }
    }

    pub fn small_int(value: i64) -> Option<Val> {
        let packed = Val::pack(SMALL_INT, value as usize);
        (i64::from(packed.0 as i32 >> 3) == value).then_some(packed)
    }

    /// The `int` 0 or 1.
    pub fn flag(set: bool) -> Val {
        Val::pack(SMALL_INT, usize::from(set))
    }

    pub fn string(text: Symbol) -> Val {
        Val::pack(STRING, text.index())
    }

    pub fn def(record: RecordId) -> Val {
        Val::pack(DEF, record.index())
    }

    pub fn as_def(self) -> Option<RecordId> {
        (self.tag() == DEF).then(|| RecordId::new(self.number()))
    }

    /// The text of a quoted string, but not of code.
    pub fn as_string(self) -> Option<Symbol> {
        (self.tag() == STRING).then(|| Symbol::new(self.number()))
    }

    /// Whether a variable or an operator occurs in the value.
    pub fn is_open(self) -> bool {
        self.tag() == OPEN_NODE
    }

    fn is_node(self) -> bool {
        self.tag() >= CLOSED_NODE
    }
}

/// The name and place of a dag's operator or argument.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub name: Option<Symbol>,
    pub span: Span,
}

/// Which template parameter an argument is for, and how it was given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ArgKey {
    pub param: u32,
    pub by_name: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Unset,
    Bit(bool),
    /// Read it with [`Store::int`].
    Int([u32; 2]),
    String(Symbol),
    Code(Symbol, Site),
    Def(RecordId),
    /// Operands: the bits, least significant first.
    Bits,
    List,
    /// Operands: the operator, then the arguments.
    Dag(PoolId<Label>),
    /// `anonymous_N`, until its record is finished: a pattern that is expanded twice needs a second name.
    Anonymous(Symbol),
    Variable(Symbol),
    /// One bit of the operand.
    BitOf(u32),
    /// One field of the operand.
    FieldOf(Symbol),
    /// `Class<operands>`; the node's type names the class.
    Instance(PoolId<ArgKey>, Site),
    /// An operator, with the type between its angle brackets if it has one.
    Op(Op, Type),
}

/// What an open value waits for: a Bloom filter of variable names, and three flags.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Needs(u64);

impl Needs {
    /// Not a literal, though it may be that nothing can change it.
    pub const PENDING: Needs = Needs(1);
    /// Any substitution changes it.
    pub const ANY_PASS: Needs = Needs(2);
    /// The last pass over a def changes it.
    pub const LAST_PASS: Needs = Needs(4);
    pub const EVERYTHING: Needs = Needs(!Needs::PENDING.0);

    pub fn variable(name: Symbol) -> Needs {
        Needs(8 << (name.index() % 61))
    }

    pub fn meets(self, other: Needs) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Needs {
    type Output = Needs;

    fn bitor(self, other: Needs) -> Needs {
        Needs(self.0 | other.0)
    }
}

impl BitOrAssign for Needs {
    fn bitor_assign(&mut self, other: Needs) {
        self.0 |= other.0;
    }
}

pub(crate) struct Node {
    pub kind: Kind,
    pub ty: Type,
    first: u32,
    count: u32,
    pub needs: Needs,
    /// The size when written out in full, saturating.
    pub parts: u32,
    pub depth: u16,
    /// Whether a span is kept anywhere below.
    located: bool,
    /// See [`Store::is_concrete`].
    concrete: bool,
    /// The pass that last visited this node, and what it made of it.
    pub memo: (u32, Val),
}

const _: () = assert!(size_of::<Node>() == 48);

#[derive(Default)]
pub(crate) struct Values {
    nodes: Vec<Node>,
    operands: Vec<Val>,
    table: IdTable,
    /// What [`Store::without_spans`] has made of each node.
    plain: HashMap<Val, Val>,
}

impl Store {
    pub fn node(&self, value: Val) -> &Node {
        &self.values.nodes[value.number()]
    }

    pub fn node_mut(&mut self, value: Val) -> &mut Node {
        &mut self.values.nodes[value.number()]
    }

    #[inline]
    pub fn kind(&self, value: Val) -> Kind {
        match value.tag() {
            CONSTANT if value == Val::UNSET => Kind::Unset,
            CONSTANT => Kind::Bit(value == Val::TRUE),
            SMALL_INT => Kind::Int(halves(i64::from(value.0 as i32 >> 3))),
            STRING => Kind::String(Symbol::new(value.number())),
            DEF => Kind::Def(RecordId::new(value.number())),
            _ => self.node(value).kind,
        }
    }

    #[inline]
    pub fn type_of(&self, value: Val) -> Type {
        match value.tag() {
            CONSTANT if value == Val::UNSET => Type::UNKNOWN,
            CONSTANT => Type::BIT,
            SMALL_INT => Type::INT,
            STRING => Type::STRING,
            DEF => self[RecordId::new(value.number())].ty,
            _ => self.node(value).ty,
        }
    }

    #[inline]
    pub fn operands(&self, value: Val) -> &[Val] {
        if !value.is_node() {
            return &[];
        }
        let node = self.node(value);
        &self.values.operands[node.first as usize..][..node.count as usize]
    }

    /// The size of the value when written out in full.
    pub fn parts(&self, value: Val) -> usize {
        if value.is_node() { self.node(value).parts as usize } else { 0 }
    }

    pub fn new_int(&mut self, value: i64) -> Val {
        Val::small_int(value).unwrap_or_else(|| self.intern(Kind::Int(halves(value)), Type::INT, &[]))
    }

    /// The value of an `int` literal.
    #[inline]
    pub fn int(&self, value: Val) -> Option<i64> {
        let Kind::Int([low, high]) = self.kind(value) else { return None };
        Some(i64::from(high) << 32 | i64::from(low))
    }

    /// The value of an `int`, a `bit`, or `bits` that are all known.
    #[inline]
    pub fn number(&self, value: Val) -> Option<i64> {
        if value.is_open() {
            return None;
        }
        match self.kind(value) {
            Kind::Bit(set) => Some(i64::from(set)),
            Kind::Bits => self.operands(value).iter().enumerate().try_fold(0, |sum, (place, &bit)| {
                (bit != Val::UNSET).then(|| sum | i64::from(bit == Val::TRUE).wrapping_shl(place as u32))
            }),
            _ => self.int(value),
        }
    }

    /// The text of a string or of code.
    #[inline]
    pub fn text(&self, value: Val) -> Option<Symbol> {
        if let Kind::String(text) | Kind::Code(text, _) = self.kind(value) { Some(text) } else { None }
    }

    pub fn list(&self, value: Val) -> Option<&[Val]> {
        matches!(self.kind(value), Kind::List).then(|| self.operands(value))
    }

    /// The span of a dag, and the labels of its operands.
    pub fn dag(&self, value: Val) -> Option<(Span, &[Label])> {
        let Kind::Dag(labels) = self.kind(value) else { return None };
        let (whole, operands) = self.labels[labels].split_first()?;
        Some((whole.span, operands))
    }

    /// The class that a [`Kind::Instance`] instantiates.
    pub fn class_of(&self, instance: Val) -> RecordId {
        self.types.classes(self.type_of(instance)).expect("an instance has its class as its type")[0]
    }

    /// The one node with this content. Nothing is folded and no limit is checked.
    pub fn intern(&mut self, kind: Kind, ty: Type, operands: &[Val]) -> Val {
        let Values { nodes, operands: all, table, .. } = &mut self.values;
        let matches = |id: u32| {
            let node = &nodes[id as usize];
            node.kind == kind && node.ty == ty && all[node.first as usize..][..node.count as usize] == *operands
        };
        let fresh = nodes.len();
        let id = match table.find_or_enter(IdTable::hash((kind, ty, operands)), fresh as u32, matches) {
            Some(id) => id as usize,
            None => {
                let node = self.new_node(kind, ty, operands);
                self.values.nodes.push(node);
                self.values.operands.extend_from_slice(operands);
                fresh
            }
        };
        Val::pack(if self.values.nodes[id].needs == Needs::default() { CLOSED_NODE } else { OPEN_NODE }, id)
    }

    fn new_node(&self, kind: Kind, ty: Type, operands: &[Val]) -> Node {
        let mut node = Node {
            kind,
            ty,
            first: self.values.operands.len() as u32,
            count: operands.len() as u32,
            needs: self.own_needs(kind, ty, operands),
            parts: operands.len() as u32,
            depth: 0,
            located: matches!(kind, Kind::Code(..) | Kind::Dag(_) | Kind::Instance(..)),
            concrete: matches!(kind, Kind::Bits | Kind::List | Kind::Dag(_) | Kind::Op(Op::Cond, _)),
            memo: (0, Val::UNSET),
        };
        for &operand in operands {
            if let Some(text) = self.text(operand) {
                node.parts = node.parts.saturating_add(self.symbols[text].len() as u32 / 16);
            }
            if !operand.is_node() {
                continue;
            }
            node.concrete &= self.is_concrete(operand);
            let operand = self.node(operand);
            node.needs |= operand.needs;
            node.parts = node.parts.saturating_add(operand.parts);
            node.depth = node.depth.max(operand.depth.saturating_add(1));
            node.located |= operand.located;
        }
        node
    }

    fn own_needs(&self, kind: Kind, ty: Type, operands: &[Val]) -> Needs {
        let is_unwrapped = |&bit: &Val| bit.is_open() && matches!(self.kind(bit), Kind::Op(Op::Cond | Op::Foldl, _));
        let waits = match kind {
            Kind::Variable(name) => Needs::variable(name),
            Kind::Anonymous(_) | Kind::Op(Op::Exists | Op::Instances, _) => Needs::LAST_PASS,
            Kind::Op(Op::Cast, _) if self.types.is_record(ty) => Needs::LAST_PASS,
            Kind::Op(op, _) if op.is_settled_by(self.number(operands[0])) => Needs::ANY_PASS,
            Kind::Bits if operands.iter().any(is_unwrapped) => Needs::ANY_PASS,
            Kind::BitOf(_) | Kind::FieldOf(_) | Kind::Instance(..) | Kind::Op(..) => Needs::default(),
            _ => return Needs::default(),
        };
        waits | Needs::PENDING
    }

    /// The same value with no spans in it: two values are equal if these are.
    pub fn without_spans(&mut self, value: Val) -> Val {
        if !value.is_node() || !self.node(value).located {
            return value;
        } else if let Some(&plain) = self.values.plain.get(&value) {
            return plain;
        }
        let kind = match self.kind(value) {
            Kind::Code(text, _) => Kind::Code(text, Site::default()),
            Kind::Instance(keys, _) => Kind::Instance(keys, Site::default()),
            Kind::Dag(labels) => {
                let names = self.labels[labels].iter().map(|label| Label { name: label.name, ..Label::default() });
                let names: SmallVec<[Label; 8]> = names.collect();
                Kind::Dag(self.labels.intern(&names))
            }
            other => other,
        };
        let mut operands = SmallVec::<[Val; 16]>::from_slice(self.operands(value));
        for operand in &mut operands {
            *operand = self.without_spans(*operand);
        }
        let plain = self.intern(kind, self.type_of(value), &operands);
        self.values.plain.insert(value, plain);
        plain
    }

    /// Whether the value may stand in a finished def.
    pub fn is_concrete(&self, value: Val) -> bool {
        !value.is_open() || self.node(value).concrete
    }

    /// Whether the value can serve as the default of a template parameter.
    pub fn is_complete(&self, value: Val) -> bool {
        use Op::*;
        match self.kind(value) {
            Kind::Unset | Kind::Op(Foldl | IsA | Exists | Instances, _) => false,
            Kind::Bits
            | Kind::List
            | Kind::Op(
                Cond | Subst | Foreach | Filter | If | Dag | Range | Substr | Find | SetDagArg | SetDagName,
                _,
            ) => self.operands(value).iter().all(|&operand| self.is_complete(operand)),
            _ => true,
        }
    }
}

impl Op {
    /// Whether the first operand alone decides the result.
    pub fn is_settled_by(self, first: Option<i64>) -> bool {
        matches!((self, first), (Op::And, Some(0)) | (Op::Or, Some(-1)))
    }
}

fn halves(value: i64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}
