//! Makes types and operations legal, in one sweep.
//!
//! A node whose type is not legal leaves the order, and a side table says which values hold its bits; its users look
//! them up. What is built on the way is visited at once, so each step need only get nearer to what the target has.
//!
//! Only the basic operations have code here for each kind of type. All others go through the `Expand` rules, which hold
//! at any width, or become library calls.

pub mod arithmetic;
mod comparisons;
pub mod conversions;
mod double_double;
mod expand;
pub mod floats;
mod library;
mod memory;
mod operations;
mod promote;
mod soften;
pub mod vectors;
mod wide;
mod widen;

use crate::dag::{Action, Dag, Node, Value, op};
use crate::{Error, Result};

/// Far more steps than the widest type needs. Only rules that go round in circles get here.
const MOST_DEPTH: u32 = 200;

#[derive(Default)]
pub struct Legalizer {
    /// By node: where its pieces start in `pieces`. For a constant of a legal type, the value that makes it.
    first_piece: Vec<u32>,
    /// One promoted value, a low and a high half, or the parts or lanes of a vector.
    pieces: Vec<Value>,
    /// Each new phi, the phi that it came from, and which piece of that it is.
    phis: Vec<(Value, Value, u32)>,
    /// The vectors of `i1` that phis take, in order. They are looked for when the first such vector is met.
    masks_in_phis: Option<Vec<u32>>,
    depth: u32,
}

const NONE: u32 = u32::MAX;

/// What a node becomes.
enum Lowered {
    /// A value of the same type.
    Value(Value),
    Promoted(Value),
    Halves(Value, Value),
    /// The parts or the lanes of a vector.
    Pieces(Vec<Value>),
}

impl Legalizer {
    pub fn run(&mut self, dag: &mut Dag) -> Result<()> {
        self.first_piece.clear();
        self.pieces.clear();
        self.phis.clear();
        (self.masks_in_phis, self.depth) = (None, 0);
        dag.types_in_use.0 = 0;
        // The combiner keeps the counts.
        if !dag.optimize {
            dag.count_uses();
        }
        dag.sweep(|dag, value| {
            if dag.is_dead(value) { Ok(()) } else { self.visit(dag, value).map_err(|error| error.or_at(dag.source)) }
        })?;
        self.finish_phis(dag)?;
        dag.settle_outgoing_bytes();
        dag.is_legalized = true;
        Ok(())
    }

    #[inline]
    fn visit(&mut self, dag: &mut Dag, value: Value) -> Result<()> {
        dag.resolve_operands(value);
        let node = dag[value];
        if dag.is_legal(&node) && !(node.ty.is_vector() && vectors::has_better_form(dag, &node)) {
            if node.op == op::PHI {
                self.phis.push((value, value, 0));
            } else {
                self.load_constant_operands(dag, value)?;
            }
            dag.types_in_use.0 |= 1 << node.ty.slot();
            dag.order.push(value);
            return Ok(());
        }
        self.replace(dag, value)
    }

    #[inline(never)]
    fn replace(&mut self, dag: &mut Dag, value: Value) -> Result<()> {
        let (node, first) = (dag[value], dag.pending.len());
        let lowered = self.lower(dag, value, &node)?;
        match if node.ty.is_vector() { self.settle_mask(dag, value, lowered) } else { lowered } {
            Lowered::Value(new) => dag.forward(value, new),
            Lowered::Promoted(wide) => self.record(value, &[wide]),
            Lowered::Halves(low, high) => self.record(value, &[low, high]),
            Lowered::Pieces(pieces) => self.record(value, &pieces),
        }
        if self.depth == MOST_DEPTH {
            return Err(Error::new(format!("the target's rules for {} never reach a pattern", dag.describe(&node))));
        }
        self.depth += 1;
        for index in first..dag.pending.len() {
            self.visit(dag, dag.pending[index])?;
        }
        self.depth -= 1;
        dag.pending.truncate(first);
        Ok(())
    }

    fn lower(&mut self, dag: &mut Dag, value: Value, node: &Node) -> Result<Lowered> {
        // The result's type comes first, and then the first operand's that is not legal.
        let mut types = std::iter::once(node.ty).chain(node.operands().iter().map(|&operand| dag.ty(operand)));
        let Some(ty) = types.find(|&ty| !dag.legality.has_type(ty)) else {
            return self.lower_operation(dag, value, node).map(Lowered::Value);
        };
        let is_result = ty == node.ty;
        let has_illegal_vector = ty.is_vector() || types.any(|ty| ty.is_vector() && !dag.legality.has_type(ty));
        let lowered = match dag.legality.action(ty) {
            Action::Unsupported => {
                return Err(dag.description.refusal(format_args!("the type {ty}"), node.op, [ty; 2]));
            }
            _ if node.op == op::PHI => Some(self.split_phi(dag, value)),
            _ if has_illegal_vector => Some(self.lower_vector_type(dag, value, node)?),
            _ if node.op == op::BITCONVERT && (node.ty.is_vector() || dag.ty(node.words[0]).is_vector()) => None,
            _ if node.op == op::BITCONVERT
                && let Action::Soften(_) = dag.legality.action(dag.ty(node.words[0])) =>
            {
                self.soften_operands(dag, node).map(Lowered::Value)
            }
            Action::Soften(integer) if is_result => self.soften_result(dag, node, integer),
            Action::Soften(_) => self.soften_operands(dag, node).map(Lowered::Value),
            _ if let Some(split) = memory::split_odd_size(dag, node) => Some(Lowered::Value(split)),
            Action::Promote(wide) if is_result => self.promote_result(dag, node, wide),
            Action::Promote(_) => self.promote_operands(dag, node).map(Lowered::Value),
            Action::Expand(_) if library::is_preferred(dag, node) => None,
            Action::Expand(_) if let Some(shifted) = wide::shift(dag, node) => Some(Lowered::Value(shifted)),
            Action::Expand(half) if is_result => self.expand_result(dag, node, half),
            _ => self.expand_operands(dag, node).map(Lowered::Value),
        };
        lowered.map_or_else(|| self.lower_operation(dag, value, node).map(Lowered::Value), Ok)
    }

    fn set_first_piece(&mut self, value: Value, first: u32) {
        if self.first_piece.len() <= value.index() {
            self.first_piece.resize(value.index() + 1, NONE);
        }
        self.first_piece[value.index()] = first;
    }

    fn record(&mut self, value: Value, pieces: &[Value]) {
        self.set_first_piece(value, self.pieces.len() as u32);
        self.pieces.extend_from_slice(pieces);
    }

    /// One of the values that hold a value whose type is not legal.
    fn piece(&self, dag: &mut Dag, value: Value, index: u32) -> Value {
        let value = dag.resolve(value);
        if !dag.is_floating(value) {
            return dag.resolve(self.pieces[(self.first_piece[value.index()] + index) as usize]);
        }
        let ty = piece_type(dag, value);
        match dag.constant_value(value) {
            Some(number) if index == 0 && dag.ty(value).bits() > 1 => dag.constant(ty, number),
            _ if ty.is_vector() && dag.ty(value).bits() == 1 => vectors::constant_mask(dag, value, ty),
            _ => dag.constant_part(value, index * ty.total_bits(), ty),
        }
    }

    fn split_phi(&mut self, dag: &mut Dag, phi: Value) -> Lowered {
        let (whole, ty) = (dag.ty(phi), piece_type(dag, phi));
        let count =
            if whole.is_vector() { whole.lanes().div_ceil(ty.lanes()) } else { whole.bits().div_ceil(ty.bits()) };
        let pieces: Vec<_> = (0..count).map(|_| dag.phi(ty)).collect();
        self.phis.extend(pieces.iter().zip(0..).map(|(&piece, index)| (piece, phi, index)));
        Lowered::Pieces(pieces)
    }

    /// A phi's inputs may come after it, so they are filled in last.
    fn finish_phis(&mut self, dag: &mut Dag) -> Result<()> {
        let mut inputs = Vec::new();
        for position in 0..self.phis.len() {
            let (phi, whole, index) = self.phis[position];
            if phi == whole {
                dag.resolve_operands(phi);
                self.load_constant_operands(dag, phi).map_err(|error| error.or_at(dag[phi].source))?;
            } else {
                inputs.clear();
                inputs.extend(dag[whole].list_range().map(|at| self.piece(dag, dag.lists[at], index)));
                dag.set_inputs(phi, &inputs);
            }
        }
        Ok(())
    }
}

fn piece_type(dag: &Dag, value: Value) -> crate::dag::Ty {
    match dag.legality.action(dag.ty(value)) {
        Action::Promote(ty) | Action::Expand(ty) | Action::Soften(ty) => ty,
        Action::Split(ty) | Action::Mask(ty) => ty,
        _ => dag.ty(value).element(),
    }
}
