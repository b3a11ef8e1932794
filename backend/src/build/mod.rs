//! Builds the DAG from a function's IR.
//!
//! Pointers become integers, and an aggregate becomes its scalars and vectors. The DAG has blocks of its own, since
//! switches, compound conditions and atomic updates need more than the IR has.

mod address_spaces;
mod assembly;
mod atomics;
mod blocks;
mod branches;
mod calls;
mod constraints;
mod debug_places;
mod division;
mod exceptions;
mod frequency;
mod hardening;
mod instructions;
mod intrinsics;
mod memory;
mod statepoints;
mod switch;
mod thread_locals;
mod values;
mod varargs;
mod vectors;
mod virtual_machine;

use crate::dag::{Dag, Kind, Ty, Value};
use crate::description::Description;
use crate::ir::{self, Body, FloatKind, GlobalId, Module, Type, TypeKind, Types};
use crate::mir::Signature;
use crate::target::{Features, PhysReg};
use crate::{Error, Result};
use blocks::{Blocks, Label};

/// Holds the buffers that are reused from function to function.
#[derive(Default)]
pub struct Builder {
    /// By IR value. For an aggregate, where its leaves start in `leaves`.
    values: Vec<Value>,
    leaves: Vec<Value>,
    /// By IR value, when optimising.
    use_counts: Vec<u32>,
    /// The stack objects that hold copies of pointers.
    kept_pointers: foldhash::HashMap<ir::Value, u32>,
    blocks: Blocks,
    frequencies: frequency::Estimator,
}

/// The work on one function.
struct Lowering<'a> {
    dag: &'a mut Dag,
    state: &'a mut Builder,
    module: &'a Module<'a>,
    body: &'a Body,
    types: Types<'a>,
    id: GlobalId,
    function: &'a ir::Function<'a>,
    /// The IR block in hand.
    block: ir::Block,
    /// Where the result goes, if it is returned in memory.
    result_address: Option<Value>,
    var_args: Option<varargs::Start>,
    /// What a variadic function finds in the registers that no named argument took.
    forwarded: Vec<(Value, PhysReg)>,
    /// The size of the named arguments on the stack.
    argument_bytes: u64,
    has_indirect_branch: bool,
    may_drop_edges: Option<bool>,
    pads: exceptions::Pads,
    roots: statepoints::Roots,
    /// The stack protector's slot.
    guard: Option<Value>,
    pinning_slot: Option<Value>,
}

impl Builder {
    fn lowering<'a>(
        &'a mut self,
        dag: &'a mut Dag,
        module: &'a Module<'a>,
        (id, function): (GlobalId, &'a ir::Function<'a>),
        body: &'a Body,
    ) -> Lowering<'a> {
        Lowering {
            dag,
            state: self,
            module,
            body,
            types: body.types(module),
            id,
            function,
            block: ir::Block::ENTRY,
            result_address: None,
            var_args: None,
            forwarded: Vec::new(),
            argument_bytes: 0,
            has_indirect_branch: false,
            may_drop_edges: None,
            pads: Default::default(),
            roots: Default::default(),
            guard: None,
            pinning_slot: None,
        }
    }

    /// For a virtual machine: the signatures of the declared functions, but for those that it could not call.
    pub fn declarations(
        &mut self,
        description: &'static Description,
        features: Features,
        module: &Module<'_>,
    ) -> Vec<(GlobalId, Signature)> {
        let (mut dag, body, mut all) = (Dag::new(description), Body::default(), Vec::new());
        dag.reset(features, false);
        for (id, symbol) in module.symbols().filter(|(_, symbol)| !symbol.is_definition()) {
            let Some(function) = symbol.function().filter(|function| !function.is_intrinsic) else { continue };
            _ = self.lowering(&mut dag, module, (id, function), &body).note_declaration(id);
            all.extend(dag.function.signatures.pop().map(|signature| (id, signature)));
        }
        all
    }

    /// `dag` must have been reset.
    pub fn run(&mut self, dag: &mut Dag, module: &Module<'_>, id: GlobalId, body: &Body) -> Result<()> {
        let function = module.function(id).ok_or_else(|| Error::at(module[id].offset, "this is not a function"))?;
        self.values.clear();
        self.values.resize(body.value_count(), Value::NONE);
        self.leaves.clear();
        self.kept_pointers = Default::default();
        self.blocks.reset(body.block_count());
        self.use_counts.clear();
        if dag.optimize {
            self.use_counts.resize(body.value_count(), 0);
            for inst in body.all_insts() {
                body.for_each_operand(&inst.kind, |operand| self.use_counts[operand.index()] += 1);
            }
        }
        (dag.source, dag.function.source) = (module[id].offset, module[id].offset);
        let mut lowering = self.lowering(dag, module, (id, function), body);
        lowering.all_blocks().map_err(|error| error.or_at(dag.source))?;
        self.frequencies.run(dag, &self.blocks);
        Ok(())
    }
}

impl Lowering<'_> {
    fn all_blocks(&mut self) -> Result<()> {
        let body = self.body;
        for &block in body.cfg().reverse_postorder() {
            self.block = ir::Block::from_u32(block);
            // It is behind a constant condition, or it only returns and tail calls have taken over its work.
            if block != 0 && !self.is_reached(Label::from(self.block)) {
                continue;
            }
            self.start_block(self.block.into());
            if block == 0 {
                self.receive_arguments()?;
                self.harden()?;
                self.keep_indirect_arguments()?;
            }
            let insts = body.insts(self.block);
            for (position, inst) in insts.iter().enumerate() {
                self.dag.source = inst.offset;
                self.check_address_spaces(&inst.kind)?;
                if self.tail_call(inst, &insts[position + 1..])? {
                    break;
                }
                self.instruction(inst)?;
            }
        }
        self.finish_landing_pads();
        self.finish_blocks()
    }

    /// The type of a scalar or a vector.
    #[inline]
    fn ty(&self, ty: Type) -> Result<Ty> {
        match ty {
            Type::PTR => Ok(self.dag.pointer_type()),
            Type::I32 => Ok(Ty::I32),
            Type::I64 => Ok(Ty::I64),
            _ => self.other_type(ty),
        }
    }

    fn other_type(&self, ty: Type) -> Result<Ty> {
        Ok(match ty.kind() {
            TypeKind::Int(bits) if bits <= Ty::MAX_BITS => Ty::int(bits),
            TypeKind::Pointer(space)
                if self.module.data_layout.pointer(space).bits == self.dag.pointer_type().bits() =>
            {
                self.dag.pointer_type()
            }
            TypeKind::Float(FloatKind::BFloat) => Ty::BF16,
            TypeKind::Float(FloatKind::PpcFp128) => Ty::PPCF128,
            TypeKind::Float(kind) => Ty::new(Kind::Float, kind.bits(), 0),
            TypeKind::Vector { element, lanes }
                if lanes <= Ty::MAX_LANES && lanes * self.ty(element)?.bits() <= Ty::MAX_VECTOR_BITS =>
            {
                self.ty(element)?.with_lanes(lanes)
            }
            TypeKind::Int(_) | TypeKind::Vector { .. } => {
                let (bits, lanes, all) = (Ty::MAX_BITS, Ty::MAX_LANES, Ty::MAX_VECTOR_BITS);
                let limits = format!("{bits} bits in an integer, {lanes} lanes and {all} bits in a vector");
                return Err(Error::new(format!("{ty} is past the limits on values: {limits}")));
            }
            _ => return unsupported(format_args!("a value of type {ty}")),
        })
    }
}

fn unsupported<T>(what: impl std::fmt::Display) -> Result<T> {
    Err(Error::new(format!("{what} is not supported")))
}
