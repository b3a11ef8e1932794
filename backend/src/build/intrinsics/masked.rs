//! Loads and stores of only some lanes.
//!
//! Where the target has no such instruction they take no branches: a lane that is off goes to a slot on the stack.

use super::{Intrinsic, Use, one};
use crate::Result;
use crate::build::Lowering;
use crate::dag::{Access, Action, Dag, Node, Op, Parts, Ty, Value, op};
use crate::ir::Align;
use crate::mir::StackKind;

/// Where the lanes are.
#[derive(Clone, Copy)]
pub(super) enum Places {
    /// A vector at this address, or else a vector of addresses.
    At(Value),
    /// The lanes that are on stand side by side.
    Packed(Value),
}

/// Before LLVM 22, the alignment was an argument.
pub(super) fn by_name(name: &[u8], argument_count: usize) -> Option<Intrinsic> {
    use Intrinsic::Built;
    let either = |new, old| if argument_count == 4 { old } else { new };
    Some(match name {
        b"masked.load" => Built(either("pmV:V", "pkmV:V"), |it, call| it.load_or_keep(Places::At(call[0]), call)),
        b"masked.gather" => Built(either("qmV:V", "qkmV:V"), |it, call| it.load_or_keep(Places::At(call[0]), call)),
        b"masked.expandload" => Built("pmV:V", |it, call| it.load_or_keep(Places::Packed(call[0]), call)),
        b"masked.store" => Built(either("Vpm:", "Vpkm:"), |it, call| it.store_lanes(Places::At(call[1]), call)),
        b"masked.scatter" => Built(either("Vqm:", "Vqkm:"), |it, call| it.store_lanes(Places::At(call[1]), call)),
        b"masked.compressstore" => Built("Vpm:", |it, call| it.store_lanes(Places::Packed(call[1]), call)),
        _ => return None,
    })
}

impl Lowering<'_> {
    /// The alignment that the argument at `position` is said to have.
    pub(super) fn alignment(&self, call: &Use<'_>, position: usize) -> Access {
        Access::aligned(self.body[call.call.args].get(position).and_then(|arg| arg.attrs.align).unwrap_or(Align::ONE))
    }

    fn load_or_keep(&mut self, places: Places, call: &Use<'_>) -> Result<Parts> {
        let (count, access) = (call.arguments.len(), self.alignment(call, 0));
        let (mask, kept) = (call[count - 2], call[count - 1]);
        let loaded = load(self.dag, call.result(), places, mask, access);
        one(if self.dag.op(kept) == op::UNDEF { loaded } else { self.dag.select(mask, loaded, kept) })
    }

    fn store_lanes(&mut self, places: Places, call: &Use<'_>) -> Result<Parts> {
        let access = self.alignment(call, 1);
        store(self.dag, call[0], places, call[call.arguments.len() - 1], access);
        Ok(Parts::new())
    }
}

/// The type, the address and the mask of each instruction, if the target has one for the access.
fn native_parts(dag: &mut Dag, op: Op, ty: Ty, places: Places, mask: Value) -> Option<Vec<(Ty, Value, Value)>> {
    let part = if let Action::Split(part) = dag.legality.action(ty) { part } else { ty };
    let Places::At(address) = places else { return None };
    if dag.ty(address).is_vector() || !dag.legality.has_type(part) || !dag.legality.has(op, part) {
        return None;
    }
    let (mask, off) = (dag.resize(op::SEXT, mask, ty.as_integer()), dag.constant(ty.as_integer(), 0));
    let of_part = |first: u32| {
        let lanes = (first..first + part.lanes()).map(|lane| Some(lane.min(ty.lanes())));
        (part, dag.offset(address, (first * ty.element().bytes()).into()), dag.shuffle([mask, off], lanes))
    };
    Some((0..ty.lanes()).step_by(part.lanes() as usize).map(of_part).collect())
}

/// The address of each lane that may be on.
fn addresses(dag: &mut Dag, ty: Ty, places: Places, mask: Value, access: Access) -> Vec<Option<Value>> {
    let size = ty.element().bytes();
    let (nowhere, mut next) = (dag.stack_object(StackKind::Local, size.into(), access.align), None);
    let address_of = |lane: u32| {
        let is_on = dag.extract_lane(mask, lane);
        let address = match places {
            _ if dag.constant_value(is_on) == Some(0) => return None,
            Places::At(addresses) if dag.ty(addresses).is_vector() => dag.extract_lane(addresses, lane),
            Places::At(first) => dag.offset(first, (lane * size).into()),
            Places::Packed(first) => {
                let address = next.unwrap_or(first);
                let after = dag.offset(address, size.into());
                next = Some(dag.select(is_on, after, address));
                address
            }
        };
        Some(dag.select(is_on, address, nowhere))
    };
    (0..ty.lanes()).map(address_of).collect()
}

fn lane_access(dag: &Dag, ty: Ty, access: Access) -> Access {
    Access::aligned(access.at_offset(ty.element().bytes().into()).align.min(dag.stack_access().align))
}

/// The lanes that are off are undefined.
pub(super) fn load(dag: &mut Dag, ty: Ty, places: Places, mask: Value, access: Access) -> Value {
    if let Some(parts) = native_parts(dag, op::MASKED_LOAD, ty, places, mask) {
        let load = |(part, address, mask)| dag.push(Node::new(op::MASKED_LOAD, part, &[address, mask]));
        let parts: Vec<_> = parts.into_iter().map(load).collect();
        return dag.join_vectors(&parts, ty.lanes());
    }
    let access = lane_access(dag, ty, access);
    let lanes = addresses(dag, ty, places, mask, access).into_iter().map(|address| match address {
        Some(address) => dag.load(ty.element(), address, 0, access),
        None => dag.undef(ty.element()),
    });
    let lanes: Vec<_> = lanes.collect();
    dag.build_vector(ty, &lanes)
}

pub(super) fn store(dag: &mut Dag, vector: Value, places: Places, mask: Value, access: Access) {
    let ty = dag.ty(vector);
    if let Some(parts) = native_parts(dag, op::MASKED_STORE, ty, places, mask) {
        for ((part, address, mask), index) in parts.into_iter().zip(0..) {
            let lanes = dag.permute(vector, part.lanes(), |lane| index * part.lanes() + lane);
            dag.push(Node::new(op::MASKED_STORE, Ty::VOID, &[lanes, address, mask]));
        }
        return;
    }
    let access = lane_access(dag, ty, access);
    for (address, lane) in addresses(dag, ty, places, mask, access).into_iter().zip(0..) {
        if let Some(address) = address {
            let element = dag.extract_lane(vector, lane);
            dag.store(element, address, 0, access);
        }
    }
}
