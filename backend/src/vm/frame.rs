//! The stack frame of a virtual machine, in SSA form: one value holds its address, and nothing needs saving.

use crate::mir::{Function, Inst, Operand, Role};
use crate::target::{Opcode, Properties, Target};
use crate::{Error, Result};

const MOST_BYTES: u64 = 1 << 30;

/// Where the stack pointer can't be written, reading it gives a place of the frame's size.
pub fn build(target: &Target, function: &mut Function, spare: &mut Vec<Inst>) -> Result<()> {
    let (info, class) = (&target.frame, target.pointer_class);
    let can_move = !info.write_stack_pointer.is_empty();
    if function.frame.has_dynamic_size && !can_move || function.frame.is_naked || !function.stack_maps.is_empty() {
        let what = "a stack of variable size, a stack map or a `naked` function";
        return Err(Error::at(function.source, format!("{what} is not supported on {}", target.name)));
    }
    let value = |function: &mut Function| Operand::virtual_register(Role::Use, class, function.new_register(class));
    let base = value(function);
    let bytes = resolve_slots(function, base)?.next_multiple_of(info.stack_alignment.into()) as i32;
    function.frame.bytes = Some(bytes as u32);
    let (is_dynamic, stack_pointer) = (function.frame.has_dynamic_size, Operand::physical(class, info.stack_pointer));
    let moves = can_move && (is_dynamic || bytes != 0 && (function.frame.has_calls || bytes as u32 > info.red_zone));
    function.rewrite_code(spare, |function, block, old, new| {
        for &inst in old {
            let write = |function: &mut Function, new: &mut Vec<Inst>, template, holes: &[Operand]| {
                function.instantiate(target, template, holes, inst.source, |inst| new.push(inst));
            };
            if moves && target.instruction(inst.opcode).has(Properties::RETURN) {
                let top = value(function);
                write(function, new, info.offset_register, &[top, base, Operand::Immediate(bytes)]);
                write(function, new, info.write_stack_pointer, &[stack_pointer, top]);
            }
            match (inst.opcode, function.operands_of(inst)) {
                (Opcode::COPY, &[to @ Operand::Register { class, .. }, from]) => {
                    let template = target.copy(
                        target.class(class),
                        to.phys().unwrap_or_default(),
                        from.phys().unwrap_or_default(),
                    );
                    write(function, new, template, &[to, from]);
                }
                _ => new.push(inst),
            }
            if block == 0 && inst.opcode == Opcode::ENTRY && (bytes != 0 || moves) {
                let top = if can_move { value(function) } else { base };
                write(function, new, info.read_stack_pointer, &[top, stack_pointer]);
                if can_move {
                    write(function, new, info.offset_register, &[base, top, Operand::Immediate(-bytes)]);
                }
                if moves {
                    write(function, new, info.write_stack_pointer, &[stack_pointer, base]);
                }
            }
        }
    });
    Ok(())
}

/// Places the objects that the code names, the smallest first, and gives the size of all.
fn resolve_slots(function: &mut Function, base: Operand) -> Result<u64> {
    let objects = &function.frame.objects;
    let slot = |operand: &Operand| if let Operand::Slot(slot) = *operand { Some(slot as usize) } else { None };
    let mut used: Vec<_> = function.code.iter().flat_map(|&inst| function.operands_of(inst)).filter_map(slot).collect();
    used.sort_unstable_by_key(|&slot| (objects[slot].bytes, slot));
    used.dedup();
    let (mut offsets, mut end) = (vec![0; objects.len()], 0u64);
    for slot in used {
        offsets[slot] = end.next_multiple_of(objects[slot].alignment.max(1).into());
        end = offsets[slot].saturating_add(objects[slot].bytes.max(1));
        if end > MOST_BYTES {
            return Err(Error::at(function.source, "the stack frame is too large"));
        }
    }
    for index in 0..function.operands.len() {
        if let Some(slot) = slot(&function.operands[index]) {
            let within = function.immediate_value(function.operands[index + 1]).unwrap_or(0);
            function.operands[index] = base;
            function.operands[index + 1] = function.immediate(within.wrapping_add(offsets[slot] as i64));
        }
    }
    Ok(end)
}
