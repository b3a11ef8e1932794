//! Address spaces that differ from the usual one. Only plain loads can reach them.

use super::{Lowering, unsupported};
use crate::Result;
use crate::ir::{self, InstKind};
use crate::target::AddressSpace;

impl Lowering<'_> {
    /// The space that a pointer, or a vector of them, points into.
    #[inline]
    pub(super) fn address_space(&self, pointer: ir::Value) -> Option<&'static AddressSpace> {
        let number = self.body.type_of(pointer).address_space().filter(|&number| number != 0)?;
        self.dag.description.target.address_space(number)
    }

    /// What the patterns for an access get to know.
    #[inline]
    pub(super) fn space_of(&self, pointer: ir::Value) -> u8 {
        if self.dag.description.target.is_ptx() {
            return self.known_space(pointer);
        }
        self.address_space(pointer).map_or(0, |space| space.number as u8)
    }

    #[inline]
    pub(super) fn check_address_spaces(&self, kind: &InstKind) -> Result<()> {
        let space = match *kind {
            InstKind::Load { address, access } => {
                self.address_space(address).filter(|space| space.section.is_empty() || access.is_atomic())
            }
            InstKind::Store { address, .. }
            | InstKind::AtomicRmw { address, .. }
            | InstKind::CmpXchg { address, .. } => self.address_space(address),
            InstKind::Call { call } if self.intrinsic_name(&self.body[call]).is_some_and(touches_memory) => {
                self.body[self.body[call].args].iter().find_map(|arg| self.address_space(arg.value))
            }
            _ => None,
        };
        space.map_or(Ok(()), |space| unsupported(format_args!("this access to address space {}", space.number)))
    }
}

fn touches_memory(intrinsic: &[u8]) -> bool {
    [&b"mem"[..], b"masked.", b"vp.", b"load."].iter().any(|start| intrinsic.starts_with(start))
}
