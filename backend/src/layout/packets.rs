//! Fills packets: a list scheduler over a window of each block, which knows the slots that each instruction can take.
//!
//! All instructions of a packet read before any writes, so one may overwrite what an earlier one reads. A branch joins
//! the last packet, and takes flags from it by a forwarded form. It comes first there, as it measures from the start.

use crate::mir::reorder::{BARRIERS, MEMORY, commute};
use crate::mir::{Function, Inst, Operand};
use crate::target::{Opcode, Packets, Piece, Properties, Target};
use smallvec::SmallVec;
use std::collections::VecDeque;

const WINDOW: usize = 10;

type Packet = SmallVec<[Inst; 4]>;

struct Packer<'a> {
    target: &'a Target,
    machine: &'a Packets,
}

/// Each packet of several instructions stands between two labels, which [`Function::packets`] has the numbers of.
pub fn fill(target: &Target, function: &mut Function, spare: &mut Vec<Inst>) {
    let Some(machine) = &target.packets else { return };
    let (packer, first) = (Packer { target, machine }, function.label_count);
    function.rewrite_code(spare, |function, _, old, new| {
        let mut waiting: VecDeque<_> = old.iter().copied().collect();
        while let Some(first) = waiting.pop_front() {
            let packet = packer.gather(function, first, &mut waiting);
            if let [only] = packet[..] {
                new.push(only);
                continue;
            }
            let labels = [0, 1].map(|next| Operand::Label(function.label_count + next));
            let [open, close] = labels.map(|label| function.new_inst(Opcode::LABEL, &[label], first.source));
            function.label_count += 2;
            new.extend([open].into_iter().chain(packet).chain([close]));
        }
    });
    function.packets = first..function.label_count;
}

impl Packer<'_> {
    fn slots(&self, inst: Inst) -> u8 {
        self.machine.slots[inst.opcode.index()]
    }

    fn has(&self, inst: Inst, properties: Properties) -> bool {
        self.target.instruction(inst.opcode).has(properties)
    }

    fn gather(&self, function: &Function, first: Inst, waiting: &mut VecDeque<Inst>) -> Packet {
        let (mut packet, mut position) = (Packet::from_slice(&[first]), 0);
        if self.slots(first) == 0 || self.has(first, BARRIERS) {
            return packet;
        }
        while let Some(&next) = waiting.get(position).filter(|&&next| position < WINDOW && self.slots(next) != 0) {
            let ends = self.has(next, BARRIERS);
            let is_volatile =
                |inst: Inst| self.has(inst, MEMORY) && function.volatile_sources.binary_search(&inst.source).is_ok();
            let may_pass = |&other: &Inst| {
                !ends
                    && commute(self.target, function, other, next, true)
                    && !(is_volatile(next) && self.has(other, MEMORY))
            };
            let joined = (waiting.range(..position).all(may_pass)
                && !(is_volatile(next) && packet.iter().any(|&it| self.has(it, MEMORY))))
            .then(|| self.join(function, &packet, next))
            .flatten();
            match joined {
                Some(joined) => (packet, _) = (joined, waiting.remove(position)),
                None => position += 1,
            }
            if ends {
                break;
            }
        }
        packet
    }

    /// The packet with one more instruction, which comes after all of them, in the order of their slots.
    fn join(&self, function: &Function, packet: &Packet, mut next: Inst) -> Option<Packet> {
        let target = self.target;
        // A call's arguments are read once the packet is done.
        let own = &function.operands_of(next)[..target.instruction(next.opcode).operands.len()];
        let link = self.has(next, Properties::CALL).then_some(target.frame.return_address);
        for &earlier in packet {
            let mut clashes = self.has(earlier, Properties::MAY_STORE) && self.has(next, MEMORY);
            function.for_each_written(target, earlier, |written| {
                clashes |= own.iter().filter_map(|it| it.phys()).chain(link).any(|it| target.overlap(it, written));
            });
            let sets_flags = self.has(earlier, Properties::WRITES_FLAGS);
            if clashes || sets_flags && self.has(next, Properties::WRITES_FLAGS) {
                return None;
            } else if sets_flags && self.has(next, Properties::READS_FLAGS) {
                next.opcode = self.machine.forwarded.iter().find(|(plain, _)| *plain == next.opcode)?.1;
            }
        }
        let mut joined = packet.clone();
        joined.push(next);
        let has_destination = |inst: Inst| {
            self.has(inst, BARRIERS) && function.operands_of(inst).first().is_some_and(|it| it.phys().is_none())
        };
        joined.sort_by_key(|&inst| {
            (!has_destination(inst), !self.slots(inst).trailing_zeros(), self.slots(inst).leading_zeros())
        });
        // Each takes the highest of its slots that is below the one before.
        joined.iter().try_fold(u8::MAX, |free, &inst| Some((1 << (self.slots(inst) & free).checked_ilog2()?) - 1))?;
        let pieces = joined.iter().flat_map(|inst| target.instruction(inst.opcode).encoding);
        let bytes: u32 =
            pieces.map(|piece| if let Piece::Word { bytes, .. } = *piece { bytes.into() } else { 0 }).sum();
        (bytes <= u32::from(self.machine.most_words) * target.syntax.instruction_unit()).then_some(joined)
    }
}
