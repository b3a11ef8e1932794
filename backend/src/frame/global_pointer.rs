//! The register through which a function finds the global offset table. Only a function that needs it sets it.

use crate::mir::{Function, Inst, Operand, Role, Symbol, SymbolRef};
use crate::target::{GlobalPointer, PhysReg, Properties, Target, Template};

fn chosen(target: &Target, function: &Function) -> Option<&'static GlobalPointer> {
    target.frame.global_pointers.iter().find(|pointer| pointer.features.passes(function.features))
}

/// Looks through selected code, and keeps the register from the allocator if it is needed.
pub fn reserve_global_pointer(target: &Target, function: &mut Function) {
    let Some(pointer) = chosen(target, function).filter(|pointer| pointer.local_entry.is_none()) else { return };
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

/// Sets a pointer that the module shares. Call it once the code is final, as the linker counts on the length.
pub fn add_global_entry(target: &Target, function: &mut Function, spare: &mut Vec<Inst>) {
    let Some(pointer) = chosen(target, function).filter(|pointer| pointer.local_entry.is_some()) else { return };
    // A callee in the same module counts on the pointer too.
    let needs_pointer = |&inst: &Inst| {
        target.instruction(inst.opcode).has(Properties::CALL)
            || function.operands_of(inst).iter().any(|operand| operand.phys() == Some(pointer.register))
    };
    function.frame.has_global_entry = !function.frame.is_naked && function.code.iter().any(needs_pointer);
    if function.frame.has_global_entry {
        set_at_entry(target, function, pointer, spare);
    }
}

pub fn set_at_entry(target: &Target, function: &mut Function, pointer: &GlobalPointer, spare: &mut Vec<Inst>) {
    function.rewrite_code(spare, |function, block, old, new| {
        if block == 0 {
            instantiate(target, function, pointer, pointer.at_entry, |inst| new.push(inst));
        }
        new.extend_from_slice(old);
    });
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
