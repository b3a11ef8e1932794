//! The code by which a function that is called from another module finds its own table of addresses.

use crate::mir::{Function, Holes, Inst, Operand, Symbol, SymbolRef};
use crate::target::{Properties, Target};

/// Call it once the code is final. A callee in the same module counts on the table too.
pub fn add_global_entry(target: &Target, function: &mut Function, spare: &mut Vec<Inst>) {
    let Some(entry) = target.frame.global_entry.as_ref().filter(|_| !function.frame.is_naked) else { return };
    function.frame.has_global_entry = function.code.iter().any(|&inst| {
        target.instruction(inst.opcode).has(Properties::CALL)
            || function.operands_of(inst).iter().any(|operand| operand.phys() == Some(entry.pointer))
    });
    if !function.frame.has_global_entry {
        return;
    }
    let (symbol, first) = (Symbol::External(entry.symbol), function.symbols.len() as u32);
    function.symbols.extend(entry.relocations.iter().map(|&relocation| SymbolRef { symbol, addend: 0, relocation }));
    let holes: Holes = (first..function.symbols.len() as u32).map(Operand::Symbol).collect();
    function.rewrite_code(spare, |function, block, old, new| {
        if block == 0 {
            function.instantiate(target, entry.code, &holes, function.source, |inst| new.push(inst));
        }
        new.extend_from_slice(old);
    });
}
