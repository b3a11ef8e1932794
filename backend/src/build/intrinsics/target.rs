//! The intrinsics that a target's description declares.

use crate::build::assembly::Source;
use crate::build::{Lowering, unsupported};
use crate::dag::{Node, Parts, Ty, Value, op};
use crate::ir::{Call, Type};
use crate::target::{Intrinsic, Meaning};
use crate::{Error, Result};

impl Lowering<'_> {
    /// `name` is what follows `llvm.`.
    #[cold]
    pub(super) fn target_intrinsic(&mut self, name: &[u8], call: &Call, ty: Type) -> Result<Value> {
        let (target, shown, given) = (self.dag.description.target, name.escape_ascii(), &self.body[call.args]);
        let Ok(position) = target.intrinsics.binary_search_by(|known| known.name.as_bytes().cmp(name)) else {
            return unsupported(format_args!("the intrinsic `llvm.{shown}`"));
        };
        let Intrinsic { results, operands, features, meaning, .. } = &target.intrinsics[position];
        let types = given.iter().map(|argument| self.ty(self.body.type_of(argument.value)).ok());
        if !types.eq(operands.iter().copied().map(Some)) || self.leaf_types(ty)?[..] != **results {
            return Err(Error::new(format!("`llvm.{shown}` is declared with the wrong types")));
        }
        let lacking = features.with & !self.dag.function.features.0;
        if let Some(feature) = target.features.get(lacking.trailing_zeros() as usize) {
            return Err(Error::new(format!("`llvm.{shown}` needs the feature `{}`", feature.name)));
        }
        let leaves = match *meaning {
            Meaning::Assembly(template, constraints) => self.assembly_statement(&Source {
                template: template.as_bytes(),
                constraints: constraints.as_bytes(),
                is_second_dialect: false,
                arguments: given,
                results,
                successors: &[],
            })?,
            Meaning::Nodes(nodes, constants) => {
                let mut inputs = Parts::new();
                for (position, argument) in given.iter().enumerate() {
                    let value = self.value(argument.value)?;
                    if constants >> position & 1 != 0 && self.dag.op(value) != op::IMM {
                        return Err(Error::new(format!("operand {position} of `llvm.{shown}` must be a constant")));
                    }
                    inputs.push(self.dag.resize(op::ZEXT, value, self.dag.legality.promoted(self.dag.ty(value))));
                }
                if inputs.len() > 3 {
                    let bits = inputs[2..].iter().map(|&input| self.dag.ty(input).bits()).sum();
                    let rest = self.dag.concatenate(&inputs[2..], Ty::int(bits));
                    inputs.truncate(2);
                    inputs.push(rest);
                }
                let each = |(position, &node)| {
                    let ty = results.get(position).copied().unwrap_or(Ty::VOID);
                    let wide = self.dag.add(Node::new(node, self.dag.legality.promoted(ty), &inputs));
                    self.dag.resize(op::ZEXT, wide, ty)
                };
                nodes.iter().enumerate().map(each).collect()
            }
        };
        Ok(self.gather(ty, &leaves[..results.len()]))
    }
}
