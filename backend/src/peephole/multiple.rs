//! Joins neighbouring loads, or stores, of consecutive words into one that takes a list of registers.

use crate::mir::{Function, Holes, Inst, Operand};
use crate::target::{Multiple, Target};
use smallvec::SmallVec;

const MOST_JOINED: usize = 8;

pub fn run(target: &Target, function: &mut Function, spare: &mut Vec<Inst>) {
    if target.multiples.is_empty() {
        return;
    }
    function.rewrite_code(spare, |function, _, mut old, new| {
        while let [first, ..] = *old {
            let mut forms = target.multiples.iter().filter(|form| form.single == first.opcode);
            let (inst, count) = forms.find_map(|form| join(target, function, form, old)).unwrap_or((first, 1));
            new.push(inst);
            old = &old[count..];
        }
    });
}

/// The instruction that does the most of the start of `code`, and how many it stands for.
fn join(target: &Target, function: &mut Function, form: &Multiple, code: &[Inst]) -> Option<(Inst, usize)> {
    let (base, mut accesses) = (function.operands_of(code[0])[1], SmallVec::<[_; MOST_JOINED]>::new());
    for &inst in code.iter().take(MOST_JOINED).take_while(|inst| inst.opcode == form.single) {
        let &[value, own_base, Operand::Immediate(offset)] = function.operands_of(inst) else { break };
        if own_base.phys() != base.phys() || function.volatile_sources.binary_search(&inst.source).is_ok() {
            break;
        }
        accesses.push((offset, target.register(value.phys()?).encoding, value));
        if value.phys() == base.phys() {
            break;
        }
    }
    let joined = (2..=accesses.len()).rev().find_map(|count| {
        let mut sorted = SmallVec::<[_; MOST_JOINED]>::from_slice(&accesses[..count]);
        sorted.sort_unstable_by_key(|&(offset, ..)| offset);
        let follows = |[a, b]: &[(i32, u16, _); 2]| b.0 == a.0 + i32::from(target.pointer_bytes) && b.1 > a.1;
        (sorted[0].0 == form.start && sorted.array_windows().all(follows)).then_some(sorted)
    })?;
    let mask = joined.iter().fold(0, |mask, &(_, number, _)| mask | 1 << number);
    // The registers follow, so that later phases see what is read and written.
    let operands: Holes = [base, Operand::Immediate(mask)].into_iter().chain(joined.iter().map(|it| it.2)).collect();
    Some((function.new_inst(form.multiple, &operands, code[0].source), joined.len()))
}
