//! Decides which registers are saved, and where each stack object lies.

use super::too_large;
use crate::mir::{Function, Inst, Operand, Role, StackAddress, StackKind, StackObject, Whereabouts};
use crate::target::{ClassId, Opcode, OperandInfo, PhysReg, Properties, Range, RegisterClass, Target};
use crate::{Error, Result};

/// Unwind steps hold 32-bit offsets, and a pattern may add to the offset of an object.
const MOST_BYTES: u64 = (1 << 31) - (1 << 25);

/// A callee-saved register that has a slot instead of a push.
#[derive(Clone, Copy)]
pub struct Stored {
    pub register: PhysReg,
    pub class: ClassId,
    pub slot: u32,
    /// The same place, as an epilogue reaches it.
    pub reloaded_slot: u32,
    pub depth: i32,
}

impl Stored {
    /// The registers that unwind tables know it as, each with its depth. A tuple may have only its parts' numbers.
    pub fn described(self, target: &Target) -> impl Iterator<Item = (PhysReg, i32)> + use<> {
        let (whole, is_reversed) = (target.register(self.register), target.big_endian);
        let is_unknown = whole.parts.first().is_some_and(|&it| target.register(it).dwarf_number == whole.dwarf_number);
        let (parts, bytes) = (if is_unknown { whole.parts } else { &[] }, usize::from(target.class(self.class).bytes));
        let each = parts.iter().enumerate().map(move |(index, &part)| {
            let position = if is_reversed { parts.len() - 1 - index } else { index };
            (part, self.depth - (position * bytes / parts.len()) as i32)
        });
        each.chain((!is_unknown).then_some((self.register, self.depth)))
    }
}

/// A *depth* is a distance below the canonical frame address.
#[derive(Default)]
pub struct Plan {
    /// In order, each with its depth.
    pub pushed: Vec<(PhysReg, i32)>,
    pub stored: Vec<Stored>,
    /// The room for saved arguments that is made before the pushes.
    pub above_pushes: i32,
    /// The depth of the stack pointer after the pushes.
    pub pushed_depth: i32,
    /// On a target without pushes, how far the prologue lowers it before the stores.
    pub first_adjustment: i32,
    /// How far the prologue lowers it from there.
    pub adjustment: i32,
    pub frame_pointer_depth: Option<i32>,
    pub opens_window: bool,
    /// Whether objects are addressed from the target's copy of the stack pointer.
    pub copies_stack_pointer: bool,
    /// Whether the stack pointer is among the stored registers, so that reloading them leaves the frame.
    pub reloads_stack_pointer: bool,
    /// What it is then rounded down to.
    pub realignment: Option<u32>,
    /// Whether the pushed registers stay readable below the stack pointer once they are popped.
    pub pushes_outlast_pops: bool,
    /// For each stack object, a base register and an offset.
    addresses: Vec<(PhysReg, i64)>,
    /// For each stack object, how many operands name it.
    mentions: Vec<u32>,
    slot_users: Vec<Inst>,
    /// For each register unit.
    is_written: Vec<bool>,
    also_saved: Vec<PhysReg>,
    locals: Vec<u32>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.pushed.is_empty()
            && self.stored.is_empty()
            && self.above_pushes + self.first_adjustment + self.adjustment == 0
    }

    pub fn saved(&self) -> impl Iterator<Item = PhysReg> {
        self.pushed.iter().map(|&(register, _)| register).chain(self.stored.iter().map(|stored| stored.register))
    }

    pub fn compute(&mut self, target: &Target, function: &mut Function) -> Result<()> {
        self.survey(target, function)?;
        let saves_depth = if let Some(window) = &target.frame.window {
            self.opens_window = !super::window::leave_out(target, window, function, &self.mentions);
            self.frame_pointer_depth = self.opens_window.then_some(0);
            0
        } else if target.frame.given_bytes != 0 {
            0
        } else {
            self.choose_saves(target, function)
        };
        self.place_objects(target, function, saves_depth)
    }

    fn survey(&mut self, target: &Target, function: &Function) -> Result<()> {
        self.is_written.clear();
        self.is_written.resize(target.unit_count.into(), false);
        self.mentions.clear();
        self.mentions.resize(function.frame.objects.len(), 0);
        for value in function.stack_maps.iter().flat_map(|map| &map.values) {
            if let Whereabouts::Stack { slot, .. } = *value {
                self.mentions[slot as usize] += 1;
            }
        }
        self.slot_users.clear();
        let is_written = &mut self.is_written[..];
        let mut mark =
            |register| target.register(register).units.iter().for_each(|&it| is_written[usize::from(it)] = true);
        function.reserved_registers(target).for_each(&mut mark);
        let own = function.frame.convention;
        self.also_saved.clear();
        self.also_saved.extend(target.conventions[usize::from(own)].also_saved);
        for &inst in &function.code {
            let leaves = target.instruction(inst.opcode).has(Properties::RETURN);
            let mut has_slot = false;
            if !leaves {
                function.for_each_written(target, inst, &mut mark);
            }
            for &operand in function.operands_of(inst) {
                match operand {
                    Operand::Slot(_) if leaves => {
                        return Err(Error::at(
                            inst.source,
                            "internal error: a tail call reads the frame that it leaves",
                        ));
                    }
                    Operand::Slot(slot) => {
                        self.mentions[slot as usize] += 1;
                        has_slot = true;
                    }
                    Operand::Register { phys, .. } if leaves => self.also_saved.retain(|&saved| saved != phys),
                    Operand::Clobbers(callee) if callee != own && !leaves && target.frame.window.is_none() => {
                        let [ours, theirs] = [own, callee].map(|it| target.conventions[usize::from(it)].callee_saved);
                        if function.reserved_registers(target).any(|register| !theirs.contains(&register)) {
                            return Err(Error::at(inst.source, "this call overwrites a register that the frame needs"));
                        }
                        ours.iter().copied().filter(|register| !theirs.contains(register)).for_each(&mut mark);
                    }
                    _ => {}
                }
            }
            if has_slot {
                self.slot_users.push(inst);
            }
        }
        let (copy, frame) = (target.frame.stack_pointer_copy, &function.frame);
        let has_outgoing = || frame.objects.iter().any(|object| object.kind == StackKind::Outgoing);
        self.copies_stack_pointer =
            copy != PhysReg::NONE && (!self.slot_users.is_empty() || frame.has_dynamic_size || has_outgoing());
        if self.copies_stack_pointer {
            mark(copy);
        }
        Ok(())
    }

    /// Returns the depth of the last save.
    fn choose_saves(&mut self, target: &Target, function: &mut Function) -> u64 {
        let (info, features, frame) = (&target.frame, function.features, &mut function.frame);
        self.pushed.clear();
        self.stored.clear();
        let saved_arguments = frame.objects.iter().filter(|object| object.kind == StackKind::SavedArguments);
        let top = saved_arguments.map(|object| object.bytes).max().unwrap_or(0);
        let top = top.next_multiple_of(info.stack_alignment.into()) as i32;
        self.above_pushes = if info.push.is_empty() { 0 } else { top };
        let has_frame_pointer = frame.has_frame_pointer(target);
        let is_written =
            |register: PhysReg| target.register(register).units.iter().any(|&unit| self.is_written[usize::from(unit)]);
        let kept = target.conventions[usize::from(frame.convention)].callee_saved;
        let changes_link = is_written(info.return_address)
            || info.return_address_is_scratch && (!self.slot_users.is_empty() || kept.iter().copied().any(is_written));
        let saves_link = info.return_address_bytes == 0 && (frame.has_calls || has_frame_pointer || changes_link);
        self.reloads_stack_pointer = info.home(info.stack_pointer).is_some()
            && (frame.has_calls || has_frame_pointer || !self.slot_users.is_empty());
        let special = [
            (saves_link, info.return_address),
            (has_frame_pointer, info.frame_pointer),
            (self.reloads_stack_pointer, info.stack_pointer),
        ];
        let is_changed = |&register: &PhysReg| {
            is_written(register) && register != info.stack_pointer && !special.contains(&(true, register))
        };
        let changed = target.conventions[usize::from(frame.convention)].callee_saved.iter().copied().filter(is_changed);
        let changed = changed.chain(self.also_saved.iter().copied());
        let mut depth = info.return_address_bytes as i32 + self.above_pushes;
        for register in
            special.into_iter().filter_map(|(is_saved, register)| is_saved.then_some(register)).chain(changed)
        {
            let holds = |class: &RegisterClass| class.registers.contains(&register) && class.features.passes(features);
            let holders = (0..=u8::MAX).zip(target.classes).filter(|(_, class)| holds(class));
            let class = holders.max_by_key(|(_, class)| class.bytes).map(|(class, _)| ClassId(class));
            if !info.push.is_empty() && (class.is_none() || holds(target.class(info.push_class))) {
                depth += i32::from(target.class(info.push_class).bytes);
                self.pushed.push((register, depth));
            } else {
                let class = class.unwrap_or(target.pointer_class);
                self.stored.push(Stored { register, class, slot: 0, reloaded_slot: 0, depth: 0 });
            }
        }
        if !info.push_several.is_empty() && frame.has_calls && self.slot_users.is_empty() && self.stored.is_empty() {
            depth = self.align_by_pushing(target, frame.convention, depth);
        }
        self.pushed_depth = depth;
        self.pushes_outlast_pops = !frame.forbids_red_zone && depth as u32 <= info.red_zone;
        let mut depth = (depth + top - self.above_pushes) as u64;
        for stored in &mut self.stored {
            // Unwind tables count in pointers.
            let bytes = target.class(stored.class).bytes.max(target.pointer_bytes);
            let alignment = u32::from(bytes).min(info.stack_alignment);
            let home = info.home(stored.register);
            if home.is_none() {
                depth = (depth + u64::from(bytes)).next_multiple_of(alignment.into());
            }
            stored.depth = home.map_or(depth as i32, |offset| -offset);
            let mut slot = || frame.add(StackKind::Spill, bytes.into(), alignment);
            stored.slot = slot();
            stored.reloaded_slot = if self.reloads_stack_pointer { slot() } else { stored.slot };
        }
        let places = self.pushed.iter().copied().chain(self.stored.iter().map(|it| (it.register, it.depth)));
        let own = places.filter(|_| has_frame_pointer).find(|&(register, _)| register == info.frame_pointer);
        self.frame_pointer_depth = own.map(|(_, depth)| if info.frame_pointer_at_top { top } else { depth });
        depth
    }

    /// One more register in the list is cheaper than moving the stack pointer. Returns the new depth.
    fn align_by_pushing(&mut self, target: &Target, convention: u8, depth: i32) -> i32 {
        let (class, number) = (target.class(target.frame.push_class), |register| target.register(register).encoding);
        let mut kept = target.conventions[usize::from(convention)].callee_saved.iter().rev().copied();
        let spare = kept.find(|it| class.registers.contains(it) && !self.saved().any(|saved| saved == *it));
        let (bytes, last) = (i32::from(class.bytes), self.pushed.len());
        let Some(spare) = spare.filter(|_| ((depth + bytes) as u32).is_multiple_of(target.frame.stack_alignment))
        else {
            return depth;
        };
        let place = self.pushed.iter().position(|&(register, _)| number(register) < number(spare)).unwrap_or(last);
        self.pushed.insert(place, (spare, self.pushed.get(place).map_or(depth + bytes, |&(_, depth)| depth)));
        self.pushed[place + 1..].iter_mut().for_each(|(_, depth)| *depth += bytes);
        depth + bytes
    }

    fn place_objects(&mut self, target: &Target, function: &Function, saves_depth: u64) -> Result<()> {
        let (info, frame) = (&target.frame, &function.frame);
        if frame.objects.iter().any(|object| object.bytes > MOST_BYTES) {
            return Err(too_large(target));
        }
        let stack_alignment = u64::from(info.stack_alignment);
        let of_kind = |kind| frame.objects.iter().filter(move |object| object.kind == kind);
        // Dynamic allocations take over the old outgoing area, at its rounded size.
        let outgoing = of_kind(StackKind::Outgoing).map(|object| object.bytes).max().unwrap_or(0);
        let outgoing = if frame.has_dynamic_size { outgoing.next_multiple_of(stack_alignment) } else { outgoing };
        let alignments = frame.objects.iter().map(|it| it.alignment).chain([frame.forced_alignment]);
        self.realignment = alignments.max().filter(|_| frame.is_realigned(target));
        let most_alignment = self.realignment.unwrap_or(info.stack_alignment);
        // Where offsets are mostly unsigned, the stack pointer is the better base.
        let prefers_frame_pointer = frame.has_dynamic_size || !info.push.is_empty() || self.opens_window;

        let is_local = |(slot, (object, mentions)): (u32, (&StackObject, &u32))| {
            (*mentions != 0 && matches!(object.kind, StackKind::Local | StackKind::Spill)).then_some(slot)
        };
        self.locals.clear();
        self.locals.extend((0..).zip(frame.objects.iter().zip(&self.mentions)).filter_map(is_local));
        self.locals.sort_unstable_by_key(|&slot| {
            ((frame.objects[slot as usize].bytes << 16) / u64::from(self.mentions[slot as usize]), slot)
        });

        self.addresses.clear();
        self.addresses.resize(frame.objects.len(), (info.stack_pointer, 0));
        let guard_bytes = of_kind(StackKind::Guard).next().map_or(0, |guard| guard.bytes);
        let guard_depth = (saves_depth + guard_bytes).next_multiple_of(guard_bytes.clamp(1, stack_alignment));
        let (mut depth, mut height) = (guard_depth, outgoing);
        let base = if frame.has_base_pointer(target) { info.base_pointer } else { info.stack_pointer };
        for &slot in &self.locals {
            let StackObject { bytes, alignment, .. } = frame.objects[slot as usize];
            let alignment = u64::from(alignment.clamp(1, most_alignment));
            self.addresses[slot as usize] = match self.frame_pointer_depth {
                Some(pointer_depth) if self.realignment.is_none() && prefers_frame_pointer => {
                    depth = (depth + bytes).next_multiple_of(alignment);
                    (info.frame_pointer, i64::from(pointer_depth) - depth as i64)
                }
                _ => {
                    height = height.next_multiple_of(alignment) + bytes;
                    (base, (height - bytes) as i64)
                }
            };
        }

        let pushed_depth = self.pushed_depth as u64;
        let is_leaf = !frame.has_calls && !frame.has_dynamic_size && self.realignment.is_none() && outgoing == 0;
        let mut total = depth + height;
        if !is_leaf || total > pushed_depth {
            total = total.next_multiple_of(stack_alignment);
        }
        let mut red_zone = if is_leaf && !frame.forbids_red_zone { info.red_zone } else { 0 };
        // Wherever the stack pointer moves to, the reserved bytes are above it.
        let mut reserved = 0;
        if info.reserved_bytes != 0 && (!is_leaf || self.opens_window || total - pushed_depth > red_zone.into()) {
            (reserved, red_zone) = (info.reserved_bytes.next_multiple_of(most_alignment), 0);
            total += u64::from(reserved);
        }
        if total > MOST_BYTES.min(u64::MAX >> (64 - 8 * target.pointer_bytes)) {
            return Err(too_large(target));
        }
        if info.given_bytes != 0 && (total > info.given_bytes.into() || frame.has_dynamic_size) {
            let most = info.given_bytes;
            return Err(Error::at(
                function.source,
                format!("this function may need more than its {most} bytes of stack"),
            ));
        }
        let in_red_zone = (total - pushed_depth).min(red_zone.max(info.given_bytes).into());
        let all = total - pushed_depth - in_red_zone;
        let first = match () {
            _ if !info.push.is_empty() || !info.homes.is_empty() => 0,
            _ if all <= info.save_reach.into() || self.opens_window => all,
            _ => (saves_depth - pushed_depth).next_multiple_of(stack_alignment),
        };
        (self.first_adjustment, self.adjustment) = (first as i32, (all - first) as i32);
        for &slot in &self.locals {
            let (own_base, offset) = &mut self.addresses[slot as usize];
            if *own_base == base {
                *offset += i64::from(reserved) - in_red_zone as i64;
            }
        }

        let (base, base_depth) = match self.realignment.is_some() || prefers_frame_pointer {
            true => self.frame_address(target),
            false => (info.stack_pointer, self.stack_pointer_depth()),
        };
        for (address, object) in self.addresses.iter_mut().zip(&frame.objects) {
            match object.kind {
                StackKind::Incoming => *address = (base, i64::from(base_depth) + i64::from(info.reserved_bytes)),
                StackKind::Outgoing => address.1 = info.reserved_bytes.into(),
                StackKind::FrameRecord => *address = (info.frame_pointer, 0),
                StackKind::Guard => *address = (base, i64::from(base_depth) - guard_depth as i64),
                StackKind::SavedArguments => *address = (base, i64::from(base_depth) - object.bytes as i64),
                _ => {}
            }
        }
        for stored in &self.stored {
            self.addresses[stored.reloaded_slot as usize] = (base, (base_depth - stored.depth).into());
        }
        let (base, base_depth) = if info.push.is_empty() {
            (info.stack_pointer, self.pushed_depth + self.first_adjustment)
        } else {
            (base, base_depth)
        };
        for stored in &self.stored {
            self.addresses[stored.slot as usize] = (base, (base_depth - stored.depth).into());
        }
        let is_biased = |base: PhysReg| base == info.stack_pointer || info.window.is_some();
        for (base, offset) in self.addresses.iter_mut().filter(|(base, _)| is_biased(*base)) {
            *offset += i64::from(info.stack_bias);
            *base = if self.copies_stack_pointer { info.stack_pointer_copy } else { *base };
        }
        Ok(())
    }

    pub fn stack_pointer_depth(&self) -> i32 {
        self.pushed_depth + self.first_adjustment + self.adjustment
    }

    /// The register and offset that give the canonical frame address between the prologue and an epilogue.
    pub fn frame_address(&self, target: &Target) -> (PhysReg, i32) {
        match self.frame_pointer_depth {
            Some(depth) => (target.frame.frame_pointer, depth),
            None => (target.frame.stack_pointer, self.stack_pointer_depth()),
        }
    }

    /// Told from the canonical frame address where that is known, so that it holds in prologues and epilogues too.
    pub fn address_of(&self, target: &Target, slot: u32, within: i64) -> Option<StackAddress> {
        let (base, offset) = *self.addresses.get(slot as usize).filter(|_| self.is_placed(slot))?;
        let depth = match self.frame_pointer_depth {
            _ if target.unwind_relocation().is_none() => None,
            Some(depth) if base == target.frame.frame_pointer => Some(depth),
            _ => (base == target.frame.stack_pointer && self.realignment.is_none()).then(|| self.stack_pointer_depth()),
        };
        let offset = offset.wrapping_add(within);
        let by_register = StackAddress::Register(target.register(base).dwarf_number, offset);
        let bias = i64::from(target.frame.stack_bias) + i64::from(target.frame.frame_address_bias);
        Some(depth.map_or(by_register, |depth| StackAddress::Frame(offset.wrapping_sub(i64::from(depth) + bias))))
    }

    fn is_placed(&self, slot: u32) -> bool {
        self.mentions.get(slot as usize).is_some_and(|&mentions| mentions != 0)
    }

    /// Collectors walk frames by their sizes, so offsets are from the stack pointer wherever that is fixed.
    pub fn resolve_stack_maps(&self, target: &Target, function: &mut Function) {
        let is_fixed = !function.frame.has_dynamic_size && self.realignment.is_none();
        function.frame.bytes = is_fixed.then(|| self.stack_pointer_depth() as u32 - target.frame.return_address_bytes);
        for value in function.stack_maps.iter_mut().flat_map(|map| &mut map.values) {
            let Whereabouts::Stack { slot, base, offset, .. } = value else { continue };
            (*base, *offset) = self.addresses[*slot as usize];
            if let Some(depth) = self.frame_pointer_depth.filter(|_| is_fixed && *base == target.frame.frame_pointer) {
                (*base, *offset) =
                    (target.frame.stack_pointer, *offset + i64::from(self.stack_pointer_depth() - depth));
            }
        }
    }

    pub fn resolve_all_slots(&self, target: &Target, function: &mut Function) -> Result<bool> {
        self.slot_users
            .iter()
            .try_fold(true, |all_fit, &inst| Ok(self.resolve_slots(target, function, inst)? && all_fit))
    }

    /// Says whether the offsets are in range.
    pub fn resolve_slots(&self, target: &Target, function: &mut Function, inst: Inst) -> Result<bool> {
        let mut all_fit = true;
        let infos = target.instruction(inst.opcode).operands;
        for (position, index) in inst.operand_range().enumerate() {
            let Operand::Slot(slot) = function.operands[index] else { continue };
            let extra = function.operands_of(inst).get(position + 1).and_then(|&it| function.immediate_value(it));
            let any = [
                OperandInfo::Register { role: Role::Use, class: target.pointer_class, fixed: PhysReg::NONE },
                OperandInfo::Immediate(Range { bits: 64, signed: true, shift: 0, spare: 0 }),
            ];
            let infos =
                if inst.opcode == Opcode::INLINE_ASM { Some(&any[..]) } else { infos.get(position..position + 2) };
            let (Some(&[OperandInfo::Register { class, .. }, OperandInfo::Immediate(range)]), Some(extra)) =
                (infos, extra)
            else {
                return Err(Error::at(inst.source, "internal error: no offset follows a stack slot"));
            };
            let (base, offset) = self.addresses[slot as usize];
            let offset = offset.wrapping_add(extra);
            all_fit &= range.contains(offset);
            function.operands[index] = Operand::physical(class, base);
            function.operands[index + 1] = function.immediate(offset);
        }
        Ok(all_fit)
    }
}
