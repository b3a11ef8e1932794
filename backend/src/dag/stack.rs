//! The leaves that stand for stack objects, and for the size of the outgoing arguments.

use super::{Dag, Value, op};
use crate::ir::Align;
use crate::mir::StackKind;

impl Dag {
    pub fn stack_object(&mut self, kind: StackKind, bytes: u64, align: Align) -> Value {
        let object = self.function.frame.add(kind, bytes, align.bytes().min(1 << 31) as u32);
        self.frame_index(object)
    }

    /// Sixteen bytes that any one instruction may use while it runs.
    pub fn scratch_slot(&mut self) -> Value {
        let frame = &mut self.function.frame;
        let object = *self.scratch.get_or_insert_with(|| frame.add(StackKind::Local, 16, 8));
        self.frame_index(object)
    }

    pub(super) fn frame_index(&mut self, object: u32) -> Value {
        self.leaf(op::FRAMEINDEX, self.pointer_type(), 0, [object, 0, 0])
    }

    pub fn stack_object_of(&self, value: Value) -> u32 {
        self[value].words[0].0
    }

    /// The size of the area for outgoing arguments, which is not known until the last call is made.
    pub fn outgoing_bytes(&mut self) -> Value {
        self.leaf(op::OUTGOING_BYTES, self.pointer_type(), 0, [0; 3])
    }

    /// What rounds an address down for that area, if it needs more alignment than the stack has.
    pub fn outgoing_mask(&mut self) -> Value {
        self.leaf(op::OUTGOING_BYTES, self.pointer_type(), 1, [0; 3])
    }

    pub fn settle_outgoing_bytes(&mut self) {
        let area = self.outgoing.map(|object| &self.function.frame.objects[object as usize]);
        let usual = self.description.target.frame.stack_alignment;
        let bytes = area.map_or(0, |area| area.bytes.next_multiple_of(usual.into())) as i64;
        let mask = area.filter(|area| area.alignment > usual).map_or(-1, |area| -i64::from(area.alignment));
        for (leaf, number) in [(self.outgoing_bytes(), bytes), (self.outgoing_mask(), mask)] {
            let constant = self.constant(self.pointer_type(), number);
            self[leaf] = self[constant];
        }
    }
}
