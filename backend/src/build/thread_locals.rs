//! The addresses of thread-local variables.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{CallSite, Op, Value, op};
use crate::ir::{GlobalId, Linkage, TlsModel};
use crate::target::Features;

impl Lowering<'_> {
    fn has_leaf(&self, op: Op) -> bool {
        self.dag.legality.has(op, self.dag.pointer_type())
    }

    pub(super) fn thread_pointer(&mut self) -> Result<Value> {
        if !self.has_leaf(op::THREAD_POINTER) {
            return unsupported("thread-local storage on this target");
        }
        Ok(self.dag.special_address(op::THREAD_POINTER, 0))
    }

    /// Takes the fastest model that the variable asks for or that the kind of module allows. Both dynamic models make
    /// one call for each address.
    pub(super) fn thread_local(&mut self, id: GlobalId, asked: TlsModel) -> Result<Value> {
        let (symbol, thread, pointer) = (&self.module[id], self.thread_pointer()?, self.dag.pointer_type());
        let is_shared = self.dag.has_features(Features::POSITION_INDEPENDENT)
            && self.module.int_flag("PIE Level").unwrap_or(0) == 0;
        let is_here = symbol.dso_local && symbol.linkage != Linkage::ExternWeak;
        let offset = match asked {
            _ if asked == TlsModel::LocalExec || !is_shared && is_here => {
                return Ok(self.dag.special_address(op::LOCAL_TLS_SYMBOL, id.as_u32()));
            }
            _ if asked == TlsModel::InitialExec || !is_shared => {
                self.dag.special_address(op::GOT_TLS_SYMBOL, id.as_u32())
            }
            _ if self.has_leaf(op::DYNAMIC_TLS_SYMBOL) => {
                let index = self.dag.special_address(op::DYNAMIC_TLS_SYMBOL, id.as_u32());
                return self.dag.call_library("__tls_get_addr", &[index], pointer);
            }
            _ => {
                let callee = self.dag.special_address(op::DESCRIPTOR_SYMBOL, id.as_u32());
                let convention = self.dag.find_convention(|_| true).unwrap_or(0);
                self.dag.call(&CallSite::new(callee, convention, &[], &[pointer]))?[0]
            }
        };
        Ok(self.dag.binary(op::ADD, thread, offset))
    }
}
