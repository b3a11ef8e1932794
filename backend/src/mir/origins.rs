//! Traces a final instruction back to the pattern that selected it.

use super::{Function, Inst};
use crate::dag::Value;
use crate::target::{Opcode, Target};

/// An instruction as selection made it.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub source: u32,
    pub opcode: Opcode,
    pub first_operand: u32,
    pub node: Value,
    pub pattern: &'static str,
}

/// How many rewrites and expansions may lie between the two.
const MOST_STEPS: u32 = 4;

fn leads_to(target: &Target, from: Opcode, to: Opcode, steps: u32) -> bool {
    let info = target.instruction(from);
    let rewrites =
        [info.shorter, info.untied, info.wider].into_iter().flatten().chain(info.fusions.iter().map(|it| &it.rewrite));
    let templates =
        rewrites.map(|it| it.result).chain(info.spill_forms.iter().map(|it| it.result)).chain(info.expansion);
    let mut next = templates.flatten().map(|line| line.opcode).chain(info.inverse);
    if steps == 0 { from == to } else { next.any(|next| leads_to(target, next, to, steps - 1)) }
}

impl Function {
    /// `origins` must be in the order of their sources.
    pub fn describe_origin(&self, target: &Target, inst: Inst) -> String {
        let first = self.origins.partition_point(|origin| origin.source < inst.source);
        let own = || self.origins[first..].iter().take_while(|origin| origin.source == inst.source).take(256);
        let is_related = |steps| own().find(|origin| leads_to(target, origin.opcode, inst.opcode, steps));
        // Its operands stay where they are until it is rewritten.
        let same = own().find(|origin| origin.first_operand == inst.first_operand && inst.operand_count != 0);
        let found = same.or_else(|| (0..=MOST_STEPS).find_map(is_related));
        match found {
            Some(origin) if origin.opcode == inst.opcode => origin.pattern.into(),
            Some(origin) => format!("{}, as {}", origin.pattern, target.instruction(inst.opcode).name),
            None => format!("{} of the allocator, frame or layout", target.instruction(inst.opcode).name),
        }
    }
}
