//! The routines of the C library and of the compiler's run-time library, and calls of them.

use super::{Action, Argument, CallSite, Dag, Op, Ty, Value, op};
use crate::description::{GENERIC, Libcall};
use crate::mir::{StackKind, Symbol};
use crate::target::{CallingConv, Marks};
use crate::{Error, Result};
use smallvec::{SmallVec, smallvec};

/// The widest integer that the run-time library has routines for.
pub fn widest_integer(dag: &Dag) -> u32 {
    64.max(2 * dag.legality.word.bits())
}

/// The routine for an operation. Integers that are promoted have none, so that no argument needs an extension.
pub fn routine(dag: &Dag, op: Op, keys: [Ty; 2]) -> Option<&'static str> {
    let is_passed = |ty: Ty| {
        !ty.is_integer() || ty.bits() <= widest_integer(dag) && !matches!(dag.legality.action(ty), Action::Promote(_))
    };
    let rules = [&dag.description.rules, &GENERIC].into_iter().filter(|_| dag.description.has_library);
    let mut all = rules.flat_map(|rules| rules.libcalls);
    let found = all.find(|&&Libcall(known, types, _)| known == op && types == keys);
    found.map(|libcall| libcall.2).filter(|name| !name.is_empty() && keys.into_iter().all(is_passed))
}

/// C's `int`.
pub fn c_int(dag: &Dag) -> Ty {
    Ty::int(dag.pointer_type().bits().clamp(16, 32))
}

impl Dag {
    pub fn call_library(&mut self, name: &'static str, operands: &[Value], result: Ty) -> Result<Value> {
        if !self.description.has_library {
            return Err(Error::new(format!("this needs the routine `{name}`, and the target has no library")));
        }
        let is_its_own = |convention: &CallingConv| convention.routines.iter().any(|start| name.starts_with(start));
        let convention = self.find_convention(is_its_own).or_else(|| self.find_convention(|_| true)).unwrap_or(0);
        // A convention that widens an `int` to its register does so by its sign.
        let extension = |value: Value| if self.ty(value) == Ty::I32 { op::SEXT } else { op::ANYEXT };
        let argument = |&value: &Value| Argument { extension: extension(value), ..Argument::plain(value) };
        let mut arguments: SmallVec<[_; 3]> = operands.iter().map(argument).collect();
        let (access, mut slot) = (self.stack_access(), None);
        if result != Ty::VOID && self.result_passing(convention, &[result])?.is_none() {
            let place = *slot.insert(self.stack_object(StackKind::Local, result.bytes().into(), access.align));
            arguments.insert(0, Argument { marks: Marks::STRUCT_RETURN, ..Argument::plain(place) });
        }
        let results: SmallVec<[_; 1]> =
            if result == Ty::VOID || slot.is_some() { smallvec![] } else { smallvec![result] };
        let callee = self.symbol(Symbol::External(name), false);
        let returned = self
            .call(&CallSite::new(callee, convention, &arguments, &results))?
            .first()
            .copied()
            .unwrap_or(Value::NONE);
        Ok(slot.map_or(returned, |slot| self.load(result, slot, 0, access)))
    }
}
