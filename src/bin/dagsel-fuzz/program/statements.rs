//! Random programs: the instructions within a block.

use super::generate::{Generator, allows};
use super::idioms::any_lanes;
use super::operations::{Guard, OPERATIONS, Operation, Shape};
use super::types::Type;
use super::{Access, Op, Operand};

pub const UPDATES: [&str; 9] = ["add", "sub", "and", "or", "xor", "smin", "smax", "umin", "umax"];

impl Generator<'_> {
    pub fn any_type(&mut self) -> Type {
        self.to.random.pick(&self.palette.types)
    }

    fn keep(&mut self, value: Operand) -> Operand {
        if let Operand::Var(var) = value {
            self.scope.push(var);
        }
        value
    }

    /// A variable whose type passes a test. Without pressure, it is likely to be a recent one that is not yet used.
    fn find(&mut self, fits: impl Fn(Type) -> bool) -> Option<Operand> {
        let all: Vec<_> = self.scope.iter().copied().filter(|&var| fits(self.to.function.types[var])).collect();
        let unused = all.iter().rev().take(4).find(|&&var| !self.to.is_used[var]).copied();
        let window = if self.palette.has_pressure { 40 } else { self.to.random.pick(&[2, 4, 16]) };
        let any = (!all.is_empty()).then(|| self.to.random.pick(&all[all.len().saturating_sub(window)..]));
        let var = Operand::Var(unused.filter(|_| self.to.random.one_in(window as u32 / 16 + 1)).or(any)?);
        self.to.mark_used(&var);
        Some(var)
    }

    pub fn operand(&mut self, ty: Type) -> Operand {
        if ty == Type::POINTER {
            return self.pointer();
        }
        let found = if self.to.random.one_in(12) { None } else { self.find(|other| other == ty) };
        match found {
            Some(value) => value,
            None if self.to.random.one_in(3) => self.to.constant(ty),
            None if ty.is_loadable() && self.to.random.rng.bool() => self.load(ty),
            None => self.converted(ty).unwrap_or_else(|| self.to.constant(ty)),
        }
    }

    fn converted(&mut self, ty: Type) -> Option<Operand> {
        let casts: Vec<_> = OPERATIONS.iter().filter(|it| it.arity() == 1 && self.to.machine.has(it.name)).collect();
        let value = self.find(|from| from != ty && casts.iter().any(|cast| cast.gives(from, ty)))?;
        let fitting: Vec<_> = casts.into_iter().filter(|cast| cast.gives(self.to.type_of(&value), ty)).collect();
        let cast = self.to.random.pick(&fitting);
        Some(self.to.push(ty, Op::Lanewise(cast, 0), vec![value]))
    }

    /// An i1, or a vector of them.
    pub fn condition(&mut self, lanes: u32) -> Operand {
        let ty = Type::BOOL.with_lanes(lanes);
        for _ in 0..if self.to.random.one_in(5) { 0 } else { 40 } {
            let (operation, from) = (self.to.random.pick(&self.palette.operations), self.any_type());
            if operation.arity() == 2 && operation.gives(from, ty) {
                let test = self.apply(operation, from, ty);
                if !self.to.random.one_in(5) {
                    return self.keep(test);
                }
                let (other, name) = (self.condition(lanes), self.to.random.pick(&["and", "or", "xor"]));
                return self.to.binary(name, test, other);
            }
        }
        self.operand(ty)
    }

    fn apply(&mut self, operation: &'static Operation, from: Type, to: Type) -> Operand {
        let mut args: Vec<_> = (1..operation.arity()).map(|_| self.operand(from)).collect();
        let last = match operation.guard {
            Guard::Shift if !self.to.random.one_in(3) => Operand::splat(from, self.to.random.rng.u32(..from.bits())),
            _ if operation.arity() > 1 && self.to.random.one_in(3) => self.to.constant(from),
            _ => self.operand(from),
        };
        args.push(last);
        match operation.shape {
            Shape::Int(3) if self.to.random.rng.bool() => args[1] = args[0].clone(),
            _ if self.to.random.one_in(8) && operation.guard != Guard::Shift => args.reverse(),
            _ => {}
        }
        let flags = self.to.random.rng.u8(..4);
        self.to.push(to, Op::Lanewise(operation, flags), args)
    }

    pub fn statement(&mut self) {
        let made = if self.to.random.rng.u32(..16) < self.palette.memory_share {
            self.access()
        } else if self.to.random.one_in(4) {
            self.rearrange()
        } else {
            let (operation, from) = (self.to.random.pick(&self.palette.operations), self.any_type());
            let results = [from, from.with_bits(1), self.any_type().with_lanes(from.lanes)];
            let skip = usize::from(!matches!(operation.shape, Shape::Int(_) | Shape::Float(_)));
            let to = results.into_iter().skip(skip).rev().find(|&to| operation.gives(from, to));
            to.filter(|to| to.lanes == 0 || to.bits() <= 64).map(|to| self.apply(operation, from, to))
        };
        if let Some(value) = made {
            self.keep(value);
        }
    }

    fn lane_number(&mut self, vector: Type) -> Operand {
        if self.to.random.one_in(5) {
            self.operand(Type::int(32))
        } else {
            Operand::int(32, self.to.random.rng.u32(..vector.lanes))
        }
    }

    /// Something that is not lane by lane arithmetic.
    fn rearrange(&mut self) -> Option<Operand> {
        let ty = self.any_type();
        let (ty, op, args) = match self.to.random.rng.u32(..if ty.lanes > 0 { 18 } else { 9 }) {
            0..4 => {
                let lanes = self.to.random.pick(&[0, ty.lanes, ty.lanes]);
                (ty, Op::Select, vec![self.condition(lanes), self.operand(ty), self.operand(ty)])
            }
            4 => {
                let half = Type::int((ty.total_bits() / 2).max(1)).with_lanes(2);
                let others = [self.any_type(), ty.with_bits(ty.bits()), Type::int(ty.total_bits()), half];
                let fits = |it: &Type| it.total_bits() == ty.total_bits() && *it != ty && allows(self.to.machine, *it);
                let other = others.into_iter().find(fits).filter(|other| other.bits() <= 256)?;
                let is_reversed = self.to.random.rng.bool() && (ty.is_int() || ty.is_loadable());
                let (from, to) = if is_reversed { (other, ty) } else { (ty, other) };
                (to.is_int() || to.is_loadable()).then(|| (to, Op::BitCast, vec![self.operand(from)]))?
            }
            5 if ty.is_int() && ty.lanes == 0 && (8..=64).contains(&ty.bits()) && self.to.random.rng.bool() => {
                return Some(self.carry_chain(ty));
            }
            5 => (ty, if self.to.random.one_in(3) { Op::Opaque } else { Op::Freeze }, vec![self.operand(ty)]),
            6 if ty.is_int() => {
                let (value, name) = (self.operand(ty), self.to.random.pick(&["zext", "sext"]));
                let narrow = self.to.random.pick(&[1, 8, 16, 32]).min(ty.bits());
                let narrow = self.to.resize(name, value, narrow);
                return Some(self.to.resize(name, narrow, ty.bits()));
            }
            6..9 => {
                let callees = self.callees;
                let callee = callees.get(self.to.random.rng.usize(..callees.len() + 1))?;
                self.calls = self.calls.checked_sub(1)?;
                return self.call(callee, false);
            }
            9..11 => (ty.element(), Op::Extract, vec![self.operand(ty), self.lane_number(ty)]),
            11..13 => (ty, Op::Insert, vec![self.operand(ty), self.operand(ty.element()), self.lane_number(ty)]),
            13 if ty.is_int() => {
                let name = self.to.random.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]);
                (ty.element(), Op::Reduce(Operation::named(name)), vec![self.operand(ty)])
            }
            _ => {
                let other = self.any_type().lanes.max(1);
                let lanes = self.to.random.pick(&[ty.lanes, ty.lanes, ty.lanes, other, ty.lanes.div_ceil(2)]);
                let mask = any_lanes(self.to.random, ty.count(), lanes as usize);
                (ty.with_lanes(lanes), Op::Shuffle(mask), vec![self.operand(ty), self.operand(ty)])
            }
        };
        Some(self.to.push(ty, op, args))
    }

    /// A sum or difference of a few limbs. It gives the last carry, or a further limb that has none.
    fn carry_chain(&mut self, ty: Type) -> Operand {
        let subtracts = self.to.random.one_in(3);
        let is_wide = !subtracts && self.to.random.one_in(3) && allows(self.to.machine, Type::int(2 * ty.bits()));
        let (a, b) = (self.operand(ty), self.operand(ty));
        let (mut value, carry) = self.to.with_carry(subtracts, a, b);
        let mut carry = self.to.resize("zext", carry, ty.bits());
        for _ in 0..self.to.random.rng.u32(..3) {
            if self.to.random.rng.bool() {
                self.to.output(value)
            } else {
                drop(self.keep(value))
            }
            let (a, b) = (self.operand(ty), self.operand(ty));
            (value, carry) =
                if is_wide { self.to.wide_limb([carry, a, b]) } else { self.to.limb(subtracts, a, b, carry) };
        }
        self.keep(value);
        let mut top = self.operand(ty);
        let name = if subtracts { "sub" } else { "add" };
        match self.to.random.rng.u32(..3) {
            0 => return carry,
            1 => {}
            _ => {
                let other = self.operand(ty);
                top = self.to.binary(name, top, other);
            }
        }
        self.to.binary(name, top, carry)
    }

    /// An address with room after it, in the scratch part of the memory or in a stack object.
    fn pointer(&mut self) -> Operand {
        let found = if self.to.random.one_in(4) { None } else { self.find(|ty| ty == Type::POINTER) };
        let offset = self.to.random.pick(&[0, 0, 1, 4, 8, 16, 18]);
        found.unwrap_or_else(|| Operand::Memory { is_local: !self.to.random.one_in(4), offset })
    }

    /// A number of no more than `mask`.
    fn small(&mut self, mask: u8) -> Operand {
        let any = self.find(|ty| ty.is_int() && ty.lanes == 0 && ty.bits() > 5);
        let Some(any) = any else { return Operand::int(16, self.to.random.rng.u8(..) & mask) };
        let mask = Operand::splat(self.to.type_of(&any), mask);
        self.to.binary("and", any, mask)
    }

    fn place(&mut self) -> (Operand, Access) {
        let mut pointer = self.pointer();
        if self.to.random.one_in(4) {
            let (index, scale) = (self.small(3), self.to.random.pick(&[1, 2, 3, 4, 8, 16]));
            pointer = self.to.push(Type::POINTER, Op::Address(scale), vec![pointer, index]);
        }
        let random = &mut *self.to.random;
        let mut offset = random.pick(&[0, 0, 0, 1, 2, 3, 4, 4, 6, 8, 8, 12, 16]);
        let (align, is_volatile) = (random.pick(&[1, 16, 16]), random.one_in(12));
        // A large offset, from a base that is as far in the other direction.
        if random.one_in(12) {
            let bits = self.to.machine.pointer_bits.min(32) - 1;
            let far = i64::try_from(random.integer(bits)).unwrap_or(0) * random.pick(&[1, -1]) / 2;
            let base = self.to.push(Type::POINTER, Op::Opaque, vec![pointer]);
            let base = self.to.push(Type::POINTER, Op::Address(1), vec![base, Operand::int(32, -far)]);
            (pointer, offset) = (self.to.push(Type::POINTER, Op::Opaque, vec![base]), offset + far);
        }
        (pointer, Access { offset, align, is_volatile, ordering: None })
    }

    fn load(&mut self, ty: Type) -> Operand {
        if self.to.machine.code_space.is_some() && ty.bytes() <= 4 && self.to.random.one_in(16) {
            let offset = self.small(31);
            let offset = self.to.resize("zext", offset, 8);
            return self.to.push(ty, Op::Lookup, vec![offset]);
        }
        let (pointer, access) = self.place();
        self.to.push(ty, Op::Load(access), vec![pointer])
    }

    fn access(&mut self) -> Option<Operand> {
        let narrow = Type::int(self.to.random.pick(&[8, 16, 32]));
        let ty = Some(self.any_type()).filter(|ty| ty.is_loadable() && !self.to.random.one_in(4)).unwrap_or(narrow);
        match self.to.random.rng.u32(..24) {
            choice @ (0 | 7) if ty.lanes > 0 && ty.bits() >= 8 && ty.bits().is_power_of_two() => {
                let args = vec![self.pointer(), self.condition(ty.lanes), self.operand(ty)];
                if choice == 0 {
                    return Some(self.to.push(ty, Op::MaskedLoad, args));
                }
                self.to.effect(Op::MaskedStore, args);
            }
            0..7 => return Some(self.load(ty)),
            7..13 => {
                let ((pointer, access), count) = (self.place(), self.to.random.pick(&[1, 1, 1, 2, 4]));
                for offset in (0..count.min(64 / ty.bytes()).max(1)).map(|at| access.offset + (at * ty.bytes()) as i64)
                {
                    let value = if self.to.random.one_in(3) { self.to.constant(ty) } else { self.operand(ty) };
                    self.to.effect(Op::Store(Access { offset, ..access }), vec![pointer.clone(), value]);
                }
            }
            13..17 if ty.is_int() => {
                let (pointer, access) = self.place();
                let other = if self.to.random.rng.bool() { self.to.constant(ty) } else { self.operand(ty) };
                let old = self.to.push(ty, Op::Load(access), vec![pointer.clone()]);
                let name = self.to.random.pick(&UPDATES[..5]);
                let new = self.to.binary(name, old, other);
                self.to.effect(Op::Store(access), vec![pointer, new]);
            }
            17 => {
                let (name, to) = (self.to.random.pick(&["memcpy", "memmove", "memset"]), self.pointer());
                let from = if name == "memset" { self.operand(Type::int(8)) } else { self.pointer() };
                let size = if self.to.random.one_in(4) && self.to.machine.has("variable-lengths") {
                    self.small(31)
                } else {
                    Operand::int(8, self.to.random.rng.u8(..70))
                };
                let size = self.to.resize("zext", size, self.to.machine.pointer_bits);
                self.to.effect(Op::Bulk(name), vec![to, from, size]);
            }
            18 | 19 => {
                let (base, step) = (self.pointer(), Operand::int(16, self.to.random.pick(&[1, 2, 4, 8])));
                let (op, args) = match self.to.random.one_in(4) {
                    true => (Op::Select, vec![self.condition(0), base, self.pointer()]),
                    false => (Op::Address(1), vec![base, step]),
                };
                return Some(self.to.push(Type::POINTER, op, args));
            }
            20 | 21 if self.to.block == 0 || self.to.random.one_in(8) => return Some(self.stack_object()),
            22 if self.to.machine.has("atomics") => return self.atomic(),
            _ => {}
        }
        None
    }

    fn stack_object(&mut self) -> Operand {
        let mut size = Operand::int(16, self.to.random.pick(&[160, 161, 200, 300]));
        if self.to.random.one_in(6) && self.to.machine.has("variable-lengths") {
            let extra = self.small(31);
            let extra = self.to.resize("zext", extra, 16);
            size = self.to.binary("add", extra, size);
        }
        let align = self.to.random.pick(&[1, 4, 8, 8, 16, 16, 64]);
        let object = self.to.push(Type::POINTER, Op::Alloca { align }, vec![size]);
        let size = Operand::int(self.to.machine.pointer_bits, 160);
        self.to.effect(Op::Bulk("memcpy"), vec![object.clone(), Operand::memory(0), size]);
        object
    }

    fn atomic(&mut self) -> Option<Operand> {
        let ty = Type::int(self.to.random.pick(&[8, 16, 32, 64]).min(self.to.machine.pointer_bits));
        let ty = if self.to.machine.has_atomics_of(ty.bits()) { ty } else { Type::int(32) };
        let pointer = Operand::memory(self.to.random.rng.usize(..4) * ty.bytes());
        let (kind, random) = (self.to.random.rng.usize(..7), &mut *self.to.random);
        let weak = if kind == 0 { "acquire" } else { "release" };
        let ordering = random.pick(&["monotonic", weak, "seq_cst"]);
        let access = Access { align: ty.bytes() as u32, ordering: Some(ordering), ..Access::default() };
        let operation = UPDATES.get(random.rng.usize(..11)).map(|name| Operation::named(name));
        let (result, op, count) = match kind {
            0 => (Some(ty), Op::Load(access), 0),
            1 => (None, Op::Store(access), 1),
            2 => (Some(random.pick(&[ty, Type::BOOL])), Op::CompareAndSwap(access), 2),
            3 if self.to.machine.has_fences() => {
                let ordering = random.pick(&["acquire", "release", "acq_rel", "seq_cst"]);
                self.to.effect(Op::Fence(ordering), Vec::new());
                return None;
            }
            _ => (Some(ty), Op::Update(operation, access), 1),
        };
        let mut args = vec![pointer];
        args.extend((0..count).map(|_| self.operand(ty)));
        if count == 2 && self.to.random.rng.bool() {
            args[1] = self.to.push(ty, Op::Load(Access { ordering: None, ..access }), vec![args[0].clone()]);
        }
        let Some(ty) = result else {
            self.to.effect(op, args);
            return None;
        };
        Some(self.to.push(ty, op, args))
    }
}
