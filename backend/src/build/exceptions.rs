//! `invoke`, `landingpad` and `resume`.
//!
//! An `invoke` ends its block. Each of its two edges leads to a small block of its own, which takes what arrives in
//! registers. So no edge that can't be split ever needs a move, and a landing pad is just two phis.

use super::intrinsics::{Use, one};
use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{CallSite, Node, Parts, Ty, Value, op};
use crate::ir::{self, Clause, Constant, Inst, InstKind};
use foldhash::HashMap;

/// An exception is taken to be this much rarer than a return.
const UNWINDS: f32 = 1e-6;

#[derive(Default)]
pub struct Pads {
    /// By landing pad: its action, and the exception and selector from each `invoke` so far.
    arrivals: HashMap<ir::Block, (u32, Vec<[Value; 2]>)>,
    phis: Vec<(ir::Block, [Value; 2])>,
}

impl Lowering<'_> {
    pub(super) fn invoke(
        &mut self,
        inst: &Inst,
        call: &ir::Call,
        normal: ir::Block,
        unwind: ir::Block,
    ) -> Result<Value> {
        self.prepare_phi_inputs()?;
        let value = match self.intrinsic_name(call) {
            Some(name) => self.intrinsic(name, call, inst)?,
            None => self.call(call, inst.ty, Some(unwind))?,
        };
        self.add_edge(normal.into(), 1.0);
        Ok(value)
    }

    /// Makes the call, and gives its results in the block that it returns to.
    pub(super) fn call_or_unwind(&mut self, site: &CallSite<'_>, pad: ir::Block) -> Result<Parts> {
        let &[exception, selector] = self.dag.description.target.frame.exception_registers else {
            return unsupported("exception handling on this target");
        };
        let action = match self.pads.arrivals.get(&pad) {
            Some(&(action, _)) => action,
            None => self.action(pad)?,
        };
        self.dag.push_call(op::CALL, site)?;
        self.dag.function.blocks[self.dag.block as usize].action = Some(action);
        let (returned, landed) = (self.new_label(), self.new_label());
        self.block_info().has_weights = true;
        self.add_edge(returned, 1.0);
        self.add_edge(landed, UNWINDS);

        self.start_block(landed);
        let (entry, pointer) = (self.dag.push(Node::new(op::ENTRY, Ty::VOID, &[])), self.dag.pointer_type());
        let [exception, selector] = [exception, selector].map(|register| self.dag.result(entry, register, pointer));
        let selector = self.dag.resize(op::SEXT, selector, Ty::I32);
        self.pads.arrivals.entry(pad).or_insert((action, Vec::new())).1.push([exception, selector]);
        self.add_edge(pad.into(), 1.0);

        self.start_block(returned);
        let entry = self.dag.push(Node::new(op::ENTRY, Ty::VOID, &[]));
        self.dag.results_of(entry, site)
    }

    fn action(&mut self, pad: ir::Block) -> Result<u32> {
        let body = self.body;
        let first = body.insts(pad).get(body.phis(pad).len()).map(|inst| inst.kind);
        let Some(InstKind::LandingPad { cleanup, clauses }) = first.filter(|_| self.function.personality.is_some())
        else {
            return unsupported("an `invoke` without a `landingpad` and a personality");
        };
        let mut selectors = Vec::new();
        for &clause in &body[clauses] {
            selectors.push(match clause {
                Clause::Catch(value) => {
                    let type_info = self.type_info(value)?;
                    self.dag.function.exceptions.selector(type_info).into()
                }
                Clause::Filter(list) => {
                    let types = match body.constant(list) {
                        Some(Constant::Elements(all)) => body[all].iter().map(|&it| self.type_info(it)).collect(),
                        _ => Ok(vec![None; self.types.leaf_count(body.type_of(list)) as usize]),
                    };
                    self.dag.function.exceptions.filter(&types?)
                }
            });
        }
        selectors.extend(cleanup.then_some(0));
        Ok(self.dag.function.exceptions.action(&selectors))
    }

    fn type_info(&self, value: ir::Value) -> Result<Option<u32>> {
        match self.body.constant(value) {
            Some(Constant::Global { symbol, addend: 0 }) => Ok(Some(symbol.as_u32())),
            Some(Constant::Zero | Constant::Int(0)) => Ok(None),
            _ => unsupported("a type of exception that is neither a global nor null"),
        }
    }

    pub(super) fn selector_of(&mut self, used: &Use<'_>) -> Result<Parts> {
        let type_info = self.type_info(self.body[used.call.args][0].value)?;
        let selector = self.dag.function.exceptions.selector(type_info);
        one(self.dag.constant(used.result(), selector.into()))
    }

    pub(super) fn landing_pad(&mut self, ty: ir::Type) -> Result<Value> {
        if ty == ir::Type::TOKEN {
            return Ok(Value::NONE);
        }
        let types = [self.dag.pointer_type(), Ty::I32];
        if self.leaf_types(ty)?[..] != types {
            return unsupported(format_args!("a `landingpad` of type {}", self.types.display(ty)));
        }
        let phis = types.map(|ty| self.dag.phi(ty));
        self.pads.phis.push((self.block, phis));
        Ok(self.gather(ty, &phis))
    }

    /// Predecessors are in the order of their numbers, which is that of the arrivals.
    pub(super) fn finish_landing_pads(&mut self) {
        for (pad, phis) in std::mem::take(&mut self.pads.phis) {
            let arrivals = self.pads.arrivals.remove(&pad).unwrap_or_default().1;
            for (position, phi) in phis.into_iter().enumerate() {
                self.dag.set_inputs(phi, &arrivals.iter().map(|both| both[position]).collect::<Vec<_>>());
            }
        }
    }

    pub(super) fn resume(&mut self, value: ir::Value) -> Result<()> {
        let Some(&exception) = self.leaves(value)?.first() else { return unsupported("a `resume` of nothing") };
        self.block_info().is_cold = true;
        // Under the EHABI, C++ keeps its own list of the exceptions whose cleanups run.
        let is_cxx = |id: ir::GlobalId| *self.module[id].name == *b"__gxx_personality_v0";
        if self.dag.description.target.object.unwind_index.is_some() && self.function.personality.is_some_and(is_cxx) {
            return self.dag.call_library("__cxa_end_cleanup", &[], Ty::VOID).map(drop);
        }
        self.dag.call_library("_Unwind_Resume", &[exception], Ty::VOID).map(drop)
    }
}
