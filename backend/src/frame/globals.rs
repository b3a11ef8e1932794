//! The register through which a function finds the global offset table. Only a function that names it sets it.

use crate::mir::{Function, Inst, Operand, Role, Symbol, SymbolRef};
use crate::target::{GlobalPointer, PhysReg, Target, Template};

/// Looks through selected code, and keeps the register from the allocator if it is needed.
pub fn reserve_global_pointer(target: &Target, function: &mut Function) {
    let Some(pointer) = target.frame.global_pointers.iter().find(|it| it.features.passes(function.features)) else {
        return;
    };
    let is_kept = function.frame.has_calls || pointer.until_call == PhysReg::NONE;
    for operand in &mut function.operands {
        if let Operand::Register { role: Role::Physical, phys, .. } = operand
            && *phys == pointer.register
        {
            function.frame.global_pointer = Some((pointer, is_kept));
            *phys = if is_kept { *phys } else { pointer.until_call };
        }
    }
}

/// Fills one of the pointer's templates.
pub fn instantiate(
    target: &Target,
    function: &mut Function,
    pointer: &GlobalPointer,
    template: Template,
    emit: impl FnMut(Inst),
) {
    let holes = pointer.relocations.map(|relocation| {
        function.symbols.push(SymbolRef { symbol: Symbol::External(pointer.symbol), addend: 0, relocation });
        Operand::Symbol(function.symbols.len() as u32 - 1)
    });
    function.instantiate(target, template, &holes, function.source, emit);
}
