//! The nodes that stand for IR values and constants.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Parts, Ty, Value};
use crate::ir::{self, Constant, Flags, GlobalId, Linkage, Type};
use crate::mir::Symbol;
use crate::target::GotScope;
use smallvec::SmallVec;

impl Lowering<'_> {
    /// A scalar or a vector.
    #[inline]
    pub(super) fn value(&mut self, value: ir::Value) -> Result<Value> {
        match self.state.values[value.index()] {
            Value::NONE => self.constant(value),
            known => Ok(known),
        }
    }

    /// The scalars and vectors of a value of any type.
    pub(super) fn leaves(&mut self, value: ir::Value) -> Result<Parts> {
        let (ty, first) = (self.body.type_of(value), self.value(value)?);
        Ok(match ty.is_aggregate() {
            true => self.state.leaves[first.index()..][..self.types.leaf_count(ty) as usize].into(),
            false => Parts::from_slice(&[first]),
        })
    }

    pub(super) fn leaf_types(&self, ty: Type) -> Result<SmallVec<[Ty; 2]>> {
        match ty {
            Type::VOID => Ok(SmallVec::new()),
            _ if ty.is_aggregate() => self.types.leaves(ty).map(|leaf| self.ty(leaf.ty)).collect(),
            _ => Ok(SmallVec::from_slice(&[self.ty(ty)?])),
        }
    }

    /// What `values` holds for a value of type `ty` with these leaves.
    pub(super) fn gather(&mut self, ty: Type, leaves: &[Value]) -> Value {
        if !ty.is_aggregate() {
            return leaves.first().copied().unwrap_or(Value::NONE);
        }
        self.state.leaves.extend_from_slice(leaves);
        Value((self.state.leaves.len() - leaves.len()) as u32)
    }

    /// Each mention of a constant is a value of its own, so what is built for it is in the right block.
    fn constant(&mut self, value: ir::Value) -> Result<Value> {
        let (body, ty) = (self.body, self.body.type_of(value));
        let Some(constant) = body.constant(value) else { return unsupported(format_args!("a value of type {ty}")) };
        let made = match constant {
            Constant::Int(bits) | Constant::Float(bits) => self.dag.constant(self.ty(ty)?, bits as i64),
            Constant::Wide(words) => self.dag.constant_from(self.ty(ty)?, |index| body[words][index as usize]),
            Constant::Zero | Constant::Undef | Constant::Poison => {
                let types = self.leaf_types(ty)?.into_iter();
                let leaf = |ty| if constant == Constant::Zero { self.dag.constant(ty, 0) } else { self.dag.undef(ty) };
                let leaves: Parts = types.map(leaf).collect();
                self.gather(ty, &leaves)
            }
            Constant::Global { symbol, addend } => {
                self.ty(ty)?;
                let address = self.global(symbol)?;
                self.dag.offset(address, addend as u64)
            }
            Constant::BlockAddress(id) => self.block_address(self.module.block_addresses[id.index()], id),
            Constant::Splat(lane) => {
                let lane = self.value(lane)?;
                self.splat(lane, self.ty(ty)?)
            }
            Constant::Elements(elements) => {
                let mut leaves = Parts::new();
                for &element in &body[elements] {
                    leaves.extend(self.leaves(element)?);
                }
                if ty.is_aggregate() { self.gather(ty, &leaves) } else { self.dag.build_vector(self.ty(ty)?, &leaves) }
            }
            Constant::Expr(id) => self.operation(&body[id], ty, Flags::empty())?,
            Constant::Metadata(_) => return unsupported("metadata as a value"),
        };
        self.state.values[value.index()] = made;
        Ok(made)
    }

    /// A scalar in as many lanes as `like` has. Anything else stays as it is.
    pub(super) fn splat(&mut self, value: Value, like: Ty) -> Value {
        if self.dag.ty(value).is_vector() || !like.is_vector() {
            return value;
        }
        self.dag.build_vector(like.with_element(self.dag.ty(value)), &vec![value; like.lanes() as usize])
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Result<Value> {
        let symbol = &self.module[id];
        if let Some(model) = symbol.thread_local {
            return self.thread_local(id, model);
        }
        if self.dag.description.target.is_virtual() {
            self.note_declaration(id)?;
        }
        // An undefined weak symbol is at zero, which may be out of the reach of relative addressing.
        let is_local = symbol.dso_local && symbol.linkage != Linkage::ExternWeak;
        let scope = self.dag.description.target.object.got_scope;
        let is_local = if scope == GotScope::Globals { symbol.linkage.is_local() } else { is_local };
        let base = match symbol.kind {
            ir::SymbolKind::Alias { target, .. } => &self.module[target],
            _ => symbol,
        };
        let least = 1 << self.dag.description.target.object.symbol_shift;
        let align = symbol.align.or(symbol.variable().map(|variable| variable.align));
        let is_aligned = symbol.function().is_some() || align.map_or(1, ir::Align::bytes) >= least;
        let bytes = symbol.variable().map_or(0, |variable| variable.size.min(u32::MAX.into()) as u32);
        let address = self.dag.sized_symbol(Symbol::Global(id.as_u32()), bytes, is_local && is_aligned);
        let is_final = matches!(symbol.linkage, Linkage::External | Linkage::Internal | Linkage::Private);
        if is_local && is_final && symbol.function().is_some() && symbol.is_definition() {
            self.dag[address].flags = crate::dag::Flags::CODE.union(crate::dag::Flags::DEFINED);
        } else if base.variable().is_none() {
            self.dag[address].flags = crate::dag::Flags::CODE;
        } else if symbol.variable().is_some() {
            self.dag[address].flags = crate::dag::Flags::VARIABLE;
            self.dag[address].align = symbol.align.unwrap_or(ir::Align::ONE);
        }
        if scope == GotScope::Globals && !symbol.is_definition() && (symbol.dso_local || !self.module.asm.is_empty()) {
            self.dag[address].flags = self.dag[address].flags.union(crate::dag::Flags::MAY_BE_LOCAL);
        }
        Ok(address)
    }
}
