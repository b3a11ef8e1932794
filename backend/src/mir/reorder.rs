//! Whether allocated instructions may change places.

use super::{Function, Inst};
use crate::target::{Opcode, PhysReg, Properties, Target};

pub const MEMORY: Properties = Properties::MAY_LOAD.union(Properties::MAY_STORE);
pub const FLAGS: Properties = Properties::READS_FLAGS.union(Properties::WRITES_FLAGS);
/// Nothing moves past an instruction with one of these.
pub const BARRIERS: Properties =
    Properties::CALL.union(Properties::BRANCH).union(Properties::RETURN).union(Properties::SIDE_EFFECTS);

/// Whether two neighbours may change places. An `IMPLICIT_DEF` stands for an instruction that is gone.
pub fn commute(target: &Target, function: &Function, a: Inst, b: Inst, minds_flags: bool) -> bool {
    let disturbs = |writer: Inst, other: Inst| {
        let (own, theirs) = (target.instruction(writer.opcode), target.instruction(other.opcode));
        let is_named = |register: PhysReg| {
            let named = function.operands_of(other).iter().filter_map(|operand| operand.phys());
            named.chain(theirs.clobbers.iter().copied()).any(|it| target.overlap(it, register))
        };
        let mut disturbs = own.has(Properties::MAY_STORE) && theirs.has(MEMORY)
            || minds_flags && own.has(Properties::WRITES_FLAGS) && theirs.has(FLAGS);
        function.for_each_written(target, writer, |written| {
            disturbs |= is_named(written) || written == target.frame.stack_pointer && theirs.has(MEMORY);
        });
        disturbs
    };
    matches!(a.opcode, Opcode::IMPLICIT_DEF | Opcode::UNWIND) || !disturbs(a, b) && !disturbs(b, a)
}
