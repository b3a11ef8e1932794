//! The intrinsics that look at stack frames, or jump between them.

use super::{Intrinsic, Use, one};
use crate::Result;
use crate::build::{Lowering, unsupported};
use crate::dag::{Argument, CallSite, Node, Op, Parts, Ty, Value, op};
use crate::mir::StackKind;
use crate::target::PhysReg;

const MOST_FRAMES_UP: u64 = 4096;

pub(super) fn by_name(name: &[u8]) -> Option<Intrinsic> {
    use Intrinsic::Built;
    Some(match name {
        b"frameaddress" => Built("k:p", |it, call| one(it.frame_address(it.dag.constant_bits(call[0]) as u64)?)),
        b"returnaddress" => Built("k:p", |it, call| {
            let place = it.place_of_return_address(it.dag.constant_bits(call[0]) as u64)?;
            one(it.dag.load(call.result(), place, 0, it.pointer_access()))
        }),
        b"addressofreturnaddress" => Built(":p", |it, _| one(it.place_of_return_address(0)?)),
        b"sponentry" => Built(":p", |it, _| one(it.stack_pointer_on_entry(0)?)),
        b"eh.dwarf.cfa" => Built("k:p", |it, call| {
            let (top, bias) = (it.stack_pointer_on_entry(0)?, it.dag.description.target.frame.frame_address_bias);
            one(it.dag.offset(top, it.dag.constant_bits(call[0]).wrapping_add(bias.into()) as u64))
        }),
        b"eh.sjlj.setjmp" => Built("p:s", |it, call| it.builtin_jump(op::BUILTIN_SETJMP, call)),
        b"eh.sjlj.longjmp" => Built("p:", |it, call| it.builtin_jump(op::BUILTIN_LONGJMP, call)),
        b"clear_cache" => Built("pp:", |it, call| {
            it.dag.call_library("__clear_cache", call.arguments, Ty::VOID).map(|_| Parts::new())
        }),
        _ => return None,
    })
}

impl Lowering<'_> {
    /// The distance from a frame pointer to the caller's, which the return address follows.
    fn record_offset(&self) -> u64 {
        let target = self.dag.description.target;
        if target.frame.frame_pointer_at_top { (2 * u64::from(target.pointer_bytes)).wrapping_neg() } else { 0 }
    }

    /// Those of callers are known only where the frames form a chain.
    fn stack_pointer_on_entry(&mut self, frames_up: u64) -> Result<Value> {
        let info = &self.dag.description.target.frame;
        if frames_up > if info.push_frame.is_empty() { 0 } else { MOST_FRAMES_UP } {
            return unsupported("the address of this frame");
        }
        let (area, access) = (self.dag.incoming_area(), self.pointer_access());
        let own = self.dag.offset(area, u64::from(info.reserved_bytes).wrapping_neg());
        Ok((0..frames_up).fold(own, |frame, _| self.dag.load(self.dag.pointer_type(), frame, 0, access)))
    }

    /// Where a frame's register window has its frame pointer, which the return address follows.
    fn window_record(&mut self, frames_up: u64) -> Value {
        let (info, access, pointer) =
            (&self.dag.description.target.frame, self.pointer_access(), self.dag.pointer_type());
        let offset = u64::from(info.stack_bias + info.reserved_bytes - 2 * pointer.bytes());
        self.dag.function.frame.keeps_frame_pointer = true;
        self.dag.push(Node::new(op::FLUSH_WINDOWS, Ty::VOID, &[]));
        let top = (0..frames_up).fold(self.stack_pointer(), |top, _| self.dag.load(pointer, top, offset, access));
        self.dag.offset(top, offset)
    }

    fn frame_address(&mut self, frames_up: u64) -> Result<Value> {
        let info = &self.dag.description.target.frame;
        if info.window.is_some() && frames_up <= MOST_FRAMES_UP {
            let record = self.window_record(frames_up);
            let biased = self.dag.load(self.dag.pointer_type(), record, 0, self.pointer_access());
            return Ok(self.dag.offset(biased, info.stack_bias.into()));
        }
        if !info.homes.is_empty() {
            // In a chain, it is where the link is.
            let Some(frames_up) = frames_up.checked_sub((!info.push_frame.is_empty()).into()) else {
                self.dag.function.frame.has_calls = true;
                return Ok(self.stack_pointer());
            };
            return self.stack_pointer_on_entry(frames_up);
        }
        if self.dag.description.target.frame.frame_pointer == PhysReg::NONE || frames_up > MOST_FRAMES_UP {
            return unsupported("the address of this frame");
        }
        self.dag.function.frame.keeps_frame_pointer = true;
        let (offset, access) = (self.record_offset(), self.pointer_access());
        let own = self.dag.stack_object(StackKind::FrameRecord, 0, access.align);
        Ok((0..frames_up).fold(own, |frame, _| self.dag.load(self.dag.pointer_type(), frame, offset, access)))
    }

    fn place_of_return_address(&mut self, frames_up: u64) -> Result<Value> {
        let info = &self.dag.description.target.frame;
        if info.window.is_some() && frames_up <= MOST_FRAMES_UP {
            let record = self.window_record(frames_up);
            return Ok(self.dag.offset(record, self.dag.pointer_type().bytes().into()));
        }
        if let Some(home) = info.home(info.return_address) {
            self.dag.function.frame.has_calls = true;
            let top = self.stack_pointer_on_entry(frames_up)?;
            return Ok(self.dag.offset(top, home as u64));
        }
        let (frame, bytes) = (self.frame_address(frames_up)?, self.dag.pointer_type().bytes());
        Ok(self.dag.offset(frame, self.record_offset().wrapping_add(bytes.into())))
    }

    fn builtin_jump(&mut self, routine: Op, call: &Use<'_>) -> Result<Parts> {
        let Some(convention) = self.dag.find_convention(|known| known.names.contains(&"builtin-setjmp")) else {
            return unsupported("`__builtin_setjmp` on this target");
        };
        self.dag.function.frame.keeps_frame_pointer = true;
        let callee = self.dag.special_address(routine, 0);
        self.dag.call(&CallSite::new(callee, convention, &[Argument::plain(call[0])], call.results))
    }
}
