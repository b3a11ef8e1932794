//! The DAG of one function.
//!
//! A node has a place in the order of its block, after its operands, or it floats: leaves and loads of constants are
//! made wherever they are needed. The order of the nodes with effects is the chain. Blocks are numbered so that only
//! back edges go to a lower number, and all are reachable. A phi's list follows the order of the predecessors.
//!
//! A phase sweeps over the order and writes a new one. New nodes wait in `pending` until the sweep has visited them.
//! A replaced node forwards to its replacement, and each user is updated when its own turn comes.

mod address;
mod alias;
mod bulk_memory;
mod calling;
mod constants;
pub mod double_double;
pub mod float_format;
mod fold;
mod known;
mod legality;
pub mod library;
pub mod links;
mod make;
mod node;
mod print;
mod stack;
mod sweep;
mod symbols;
mod ty;
mod vectors;
mod verify;

pub use address::{Address, OperandParts, Part};
pub use alias::Place;
pub use bulk_memory::{NO_ROUTINE, copy_memory, fill_memory};
pub use calling::{Argument, Assigner, CallSite, Location, Parts, Passing};
pub use constants::unsigned;
pub use known::Known;
pub use legality::{Action, Legality};
pub use node::*;
pub use ty::*;
pub use vectors::Lanes;

use crate::cfg::{Cfg, Loops};
use crate::description::Description;
use crate::ir::Ordering;
use crate::mir;
use crate::target::{Features, PhysReg};
use hashbrown::HashTable;
use std::ops::{Index, IndexMut, Range};

pub struct Dag {
    pub description: &'static Description,
    pub legality: Legality,
    /// The blocks, edges, frame, constants and jump tables. Selection adds the code.
    pub function: mir::Function,
    pub cfg: Cfg,
    pub loops: Loops,
    pub optimize: bool,
    /// Whether integers may go through vector registers, which a kernel does not save.
    pub may_add_vectors: bool,
    /// Whether types and operations are legal, and must stay so.
    pub is_legalized: bool,
    /// The types that values have, as the legalizer leaves them.
    pub types_in_use: TypeSet,
    /// Where new nodes go, and where they come from.
    pub block: u32,
    pub source: u32,
    pub trace: Option<Box<crate::matcher::Trace>>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) order: Vec<Value>,
    /// Where each block's part of `order` ends.
    pub(crate) order_ends: Vec<u32>,
    pub(crate) pending: Vec<Value>,
    pub(crate) lists: Vec<Value>,
    /// Beside `lists`: the register in which a call or return has the value.
    pub(crate) list_registers: Vec<PhysReg>,
    wide_words: Vec<u64>,
    externals: Vec<&'static str>,
    leaves: HashTable<Value>,
    incoming: Option<u32>,
    /// On a virtual machine, where the unnamed arguments are.
    pub(crate) unnamed_arguments: Option<Value>,
    outgoing: Option<u32>,
    scratch: Option<u32>,
    spare_order: Vec<Value>,
    worklist: Vec<Value>,
}

impl Dag {
    pub fn new(description: &'static Description) -> Self {
        Self {
            description,
            legality: Legality::new(description),
            function: mir::Function::default(),
            cfg: Cfg::default(),
            loops: Loops::default(),
            optimize: false,
            may_add_vectors: true,
            is_legalized: false,
            types_in_use: TypeSet(0),
            block: 0,
            source: 0,
            trace: None,
            nodes: Vec::new(),
            order: Vec::new(),
            order_ends: Vec::new(),
            pending: Vec::new(),
            lists: Vec::new(),
            list_registers: Vec::new(),
            wide_words: Vec::new(),
            externals: Vec::new(),
            leaves: HashTable::new(),
            incoming: None,
            unnamed_arguments: None,
            outgoing: None,
            scratch: None,
            spare_order: Vec::new(),
            worklist: Vec::new(),
        }
    }

    pub fn reset(&mut self, features: Features, optimize: bool) {
        self.legality.set_features(self.description, features);
        self.function.clear();
        self.function.features = features;
        (self.optimize, self.is_legalized, self.outgoing) = (optimize, false, None);
        (self.incoming, self.scratch, self.unnamed_arguments) = (None, None, None);
        self.nodes.clear();
        self.order.clear();
        self.order_ends.clear();
        self.pending.clear();
        self.lists.clear();
        self.list_registers.clear();
        self.wide_words.clear();
        self.externals.clear();
        self.leaves.clear();
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Ty {
        self[value].ty
    }

    #[inline]
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self[value].words[index]
    }

    /// The inputs of a phi, the lanes of a `build_vector`, or the register arguments of a call or return.
    #[inline]
    pub fn list(&self, value: Value) -> &[Value] {
        &self.lists[self[value].list_range()]
    }

    #[inline]
    pub fn info(&self, op: Op) -> &'static OpInfo {
        &self.description.ops[usize::from(op.0)]
    }

    pub fn inner_type(&self, value: Value) -> Ty {
        Ty::int(self[value].inner.into())
    }

    pub fn ordering(&self, value: Value) -> Ordering {
        self[value].ordering
    }

    /// The number of the space that a load reads, if the description lists it, and otherwise 0.
    pub fn address_space(&self, value: Value) -> u32 {
        self[value].space.into()
    }

    pub fn alignment(&self, value: Value) -> u64 {
        self[value].align.bytes()
    }

    pub fn is_comparison(&self, value: Value) -> bool {
        self.info(self.op(value)).inverse.is_some()
    }

    #[inline]
    pub fn is_floating(&self, value: Value) -> bool {
        self[value].block == FLOATING
    }

    /// Whether it must stay even if nothing uses it, and no load may move past it.
    #[inline]
    pub fn has_effect(&self, value: Value) -> bool {
        self.info(self.op(value)).writes || self[value].flags.has(Flags::VOLATILE)
    }

    /// Whether `value` is made in at least as many loops as `other`.
    pub fn is_as_hot(&self, value: Value, other: Value) -> bool {
        self.is_floating(value) || self.loops.depth(self[value].block) >= self.loops.depth(self[other].block)
    }

    pub fn has_features(&self, features: Features) -> bool {
        self.function.features.has(features)
    }

    pub fn is_big_endian(&self) -> bool {
        self.description.target.big_endian
    }

    pub fn pointer_type(&self) -> Ty {
        self.legality.pointer
    }

    /// The type of a comparison of two values of type `compared`.
    pub fn boolean_type(&self, compared: Ty) -> Ty {
        if self.is_legalized && !compared.is_vector() { self.legality.boolean } else { compared.with_element(Ty::I1) }
    }

    pub fn block_count(&self) -> u32 {
        self.order_ends.len() as u32
    }

    pub(crate) fn order_range(&self, block: u32) -> Range<usize> {
        let start = block.checked_sub(1).map_or(0, |previous| self.order_ends[previous as usize]);
        start as usize..self.order_ends[block as usize] as usize
    }
}

impl Index<Value> for Dag {
    type Output = Node;

    #[inline]
    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl IndexMut<Value> for Dag {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.index()]
    }
}
