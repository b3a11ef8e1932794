//! Register windows, which a function without calls can often do without.
//!
//! Code is allocated as if the function opened one: its arguments arrive in the inner registers, and those of its
//! calls leave in the outer. Without a window, all its values must move to the outer registers.

use crate::mir::{Function, Operand, StackKind};
use crate::target::{Opcode, PhysReg, Target, Window};
use smallvec::SmallVec;

/// Renames the registers of a function that needs no window, and says whether it is one.
pub fn leave_out(target: &Target, window: &Window, function: &mut Function, mentions: &[u32]) -> bool {
    let frame = &function.frame;
    let has_objects =
        frame.objects.iter().zip(mentions).any(|(it, &count)| count != 0 && it.kind != StackKind::Incoming);
    if frame.has_calls || frame.has_frame_pointer(target) || frame.global_pointer.is_some() || has_objects {
        return false;
    }
    let mut named = SmallVec::<[PhysReg; 32]>::new();
    for &inst in &function.code {
        if inst.opcode == Opcode::INLINE_ASM {
            return false;
        }
        for register in function.operands_of(inst).iter().filter_map(|operand| operand.phys()) {
            named.extend((!named.contains(&register)).then_some(register));
        }
    }
    let pairs = window.inner.iter().copied().zip(window.outer.iter().copied());
    let mut renames: SmallVec<[_; 8]> = pairs.filter(|(inner, _)| named.contains(inner)).collect();
    for &register in named.iter().filter(|it| window.outer.contains(it) || window.locals.contains(it)) {
        match window.outer.iter().find(|&&free| renames.iter().all(|&(_, taken)| taken != free)) {
            Some(&free) => renames.push((register, free)),
            None => return false,
        }
    }
    if named.contains(&window.return_address) {
        return false;
    }
    for operand in &mut function.operands {
        if let Operand::Register { phys, .. } = operand {
            *phys = renames.iter().find(|(old, _)| old == phys).map_or(*phys, |&(_, new)| new);
        }
    }
    true
}
