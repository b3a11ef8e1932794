//! Tables derived from a target's registers.
//!
//! A set of register units is a row of 64-bit words, one for each *plane* of 64 units.

use super::refill;
use crate::mir::Function;
use crate::target::{ClassId, PhysReg, Target};
use smallvec::SmallVec;

pub type Units = SmallVec<[u64; 4]>;

#[derive(Default)]
pub struct Registers {
    target: Option<&'static Target>,
    pub planes: usize,
    class_count: usize,
    units: Vec<u64>,
    /// For each convention, the units that a call overwrites.
    clobbered: Vec<u64>,
    members: Vec<bool>,
    /// For each class, the units of all its registers.
    class_units: Vec<u64>,
    /// For each two classes, the largest class within both.
    meets: Vec<Option<ClassId>>,
    /// For each opcode, one bit for each operand that a spill form can replace.
    pub foldable: Vec<u8>,
    /// The units that this function's frame keeps.
    pub reserved: Units,
    /// The units that this function must save before it uses them.
    pub callee_saved: Units,
}

impl Registers {
    pub fn prepare(&mut self, target: &'static Target, function: &Function) {
        if !self.target.is_some_and(|known| std::ptr::eq(known, target)) {
            self.derive(target);
        }
        self.reserved = self.union(function.reserved_registers(target));
        let clobbered = self.clobbered(function.frame.convention);
        self.callee_saved =
            clobbered.iter().map(|&word| if target.frame.window.is_some() { 0 } else { !word }).collect();
    }

    fn derive(&mut self, target: &'static Target) {
        self.target = Some(target);
        self.planes = usize::from(target.unit_count).div_ceil(64).max(1);
        self.class_count = target.classes.len();
        refill(&mut self.units, target.registers.len() * self.planes, 0);
        for (row, register) in self.units.chunks_mut(self.planes).zip(target.registers) {
            for &unit in register.units {
                row[usize::from(unit / 64)] |= 1 << (unit % 64);
            }
        }
        let saved = target.conventions.iter().map(|convention| self.union(convention.callee_saved.iter().copied()));
        self.clobbered = saved.flatten().map(|word| !word).collect();

        self.class_units =
            target.classes.iter().flat_map(|class| self.union(class.registers.iter().copied())).collect();
        refill(&mut self.members, target.registers.len() * self.class_count, false);
        for (index, class) in target.classes.iter().enumerate() {
            for register in class.registers {
                self.members[register.index() * self.class_count + index] = true;
            }
        }
        let classes = || (0..target.classes.len()).map(|index| ClassId(index as u8));
        let pairs = || classes().flat_map(|a| classes().map(move |b| (a, b)));
        let is_subset = |(a, b)| target.class(a).registers.iter().all(|&register| self.contains(b, register));
        let subsets: Vec<bool> = pairs().map(is_subset).collect();
        let within = |a: ClassId, b: ClassId| subsets[a.index() * target.classes.len() + b.index()];
        let size = |class: &ClassId| target.class(*class).registers.len();
        let meet = |(a, b)| match (within(a, b), within(b, a)) {
            (true, _) => Some(a),
            (_, true) => Some(b),
            _ => classes().filter(|&c| size(&c) != 0 && within(c, a) && within(c, b)).max_by_key(size),
        };
        self.meets = pairs().map(meet).collect();
        let forms = target.instructions.iter().map(|instruction| instruction.spill_forms);
        self.foldable = forms.map(|forms| forms.iter().fold(0, |bits, form| bits | form.operands)).collect();
    }

    fn union(&self, registers: impl Iterator<Item = PhysReg>) -> Units {
        let mut set = Units::from_elem(0, self.planes);
        registers.for_each(|register| self.add(&mut set, register));
        set
    }

    #[inline]
    pub fn units(&self, register: PhysReg) -> &[u64] {
        &self.units[register.index() * self.planes..][..self.planes]
    }

    #[inline]
    pub fn class_units(&self, class: ClassId) -> &[u64] {
        &self.class_units[class.index() * self.planes..][..self.planes]
    }

    pub fn clobbered(&self, convention: u8) -> &[u64] {
        &self.clobbered[usize::from(convention) * self.planes..][..self.planes]
    }

    #[inline]
    pub fn overlaps(&self, set: &[u64], register: PhysReg) -> bool {
        match *set {
            [word] => word & self.units[register.index()] != 0,
            _ => set.iter().zip(self.units(register)).any(|(a, b)| a & b != 0),
        }
    }

    #[inline]
    pub fn add(&self, set: &mut [u64], register: PhysReg) {
        set.iter_mut().zip(self.units(register)).for_each(|(word, units)| *word |= units);
    }

    #[inline]
    pub fn contains(&self, class: ClassId, register: PhysReg) -> bool {
        self.members[register.index() * self.class_count + class.index()]
    }

    /// The largest class within both; `a` itself if it is within `b`.
    #[inline]
    pub fn meet(&self, a: ClassId, b: ClassId) -> Option<ClassId> {
        self.meets[a.index() * self.class_count + b.index()]
    }

    #[inline]
    pub fn is_within(&self, a: ClassId, b: ClassId) -> bool {
        self.meet(a, b) == Some(a)
    }

    /// The one of two classes that can copy and spill the values of both.
    pub fn join(&self, target: &Target, a: ClassId, b: ClassId) -> Option<ClassId> {
        let covers =
            |wide, narrow| self.is_within(narrow, wide) && target.class(wide).bytes >= target.class(narrow).bytes;
        covers(a, b).then_some(a).or(covers(b, a).then_some(b))
    }
}
