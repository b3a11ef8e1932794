//! The data layout string: byte order, and the sizes and alignments of scalars and vectors.

use super::{MAX_ADDRESS_SPACE, MAX_INT_BITS, Type, TypeKind};
use crate::error::{Error, Result};

/// An alignment in bytes: a power of two up to 2^32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    pub const ONE: Self = Self(0);

    #[inline]
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes <= 1 << 32).then_some(Self(bytes.trailing_zeros() as u8))
    }

    #[inline]
    pub const fn from_log2(log2: u8) -> Self {
        Self(log2)
    }

    /// The smallest alignment that is at least `bytes`.
    #[inline]
    pub fn covering(bytes: u64) -> Self {
        Self(bytes.next_power_of_two().trailing_zeros() as u8)
    }

    #[inline]
    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    #[inline]
    pub fn round_up(self, offset: u64) -> u64 {
        (offset + (self.bytes() - 1)) & !(self.bytes() - 1)
    }

    /// The alignment of an address `offset` bytes past one with this alignment.
    #[inline]
    pub fn at_offset(self, offset: u64) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignments {
    pub abi: Align,
    pub preferred: Align,
}

impl Alignments {
    fn both(align: Align) -> Self {
        Self { abi: align, preferred: align }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerLayout {
    pub bits: u32,
    /// The width of address arithmetic.
    pub index_bits: u32,
    pub align: Alignments,
}

/// Entries sorted by a width or an address space.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Table<T>(Vec<(u32, T)>);

impl<T: Copy> Table<T> {
    fn set(&mut self, key: u32, value: T) {
        match self.0.binary_search_by_key(&key, |entry| entry.0) {
            Ok(index) => self.0[index].1 = value,
            Err(index) => self.0.insert(index, (key, value)),
        }
    }

    #[inline]
    fn get(&self, key: u32) -> Option<T> {
        self.0.binary_search_by_key(&key, |entry| entry.0).ok().map(|index| self.0[index].1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    pub stack_align: Option<Align>,
    /// Where functions are.
    pub program_address_space: u32,
    pub alloca_address_space: u32,
    pub globals_address_space: u32,
    /// The letter after `m:`, which selects the prefixes of private and other symbols.
    pub mangling: Option<char>,
    pub native_int_bits: Vec<u32>,
    pub(super) aggregate_align: Alignments,
    ints: Table<Alignments>,
    floats: Table<Alignments>,
    vectors: Table<Alignments>,
    pointers: Table<PointerLayout>,
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |bits: u32| (bits, Alignments::both(Align::covering(u64::from(bits / 8))));
        let i64_align = Alignments { abi: Align(2), preferred: Align(3) };
        Self {
            big_endian: false,
            stack_align: None,
            program_address_space: 0,
            alloca_address_space: 0,
            globals_address_space: 0,
            mangling: None,
            native_int_bits: Vec::new(),
            aggregate_align: Alignments { abi: Align::ONE, preferred: Align(3) },
            ints: Table(vec![natural(8), natural(16), natural(32), (64, i64_align)]),
            floats: Table([16, 32, 64, 128].map(natural).to_vec()),
            vectors: Table([64, 128].map(natural).to_vec()),
            pointers: Table(vec![(0, PointerLayout { bits: 64, index_bits: 64, align: Alignments::both(Align(3)) })]),
        }
    }
}

impl DataLayout {
    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self::default();
        for item in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(item).ok_or_else(|| Error::new(format!("`{item}` is not valid in a data layout")))?;
        }
        Ok(layout)
    }

    /// The layout of a module that states `own`, if anything, on a target whose layout is `target`.
    pub(crate) fn of_module(own: Option<Self>, target: &str) -> Result<Self> {
        let target = Self::parse(target)?;
        let Some(mut own) = own else { return Ok(target) };
        // Older versions of LLVM left the alignment of `i128` out, and with it broke the ABI of several targets.
        if let (None, Some(align)) = (own.ints.get(128), target.ints.get(128)) {
            own.ints.set(128, align);
        }
        Ok(own)
    }

    fn apply(&mut self, item: &str) -> Option<()> {
        let number = |text: &str, max: u32| text.parse().ok().filter(|&number| number <= max);
        let width = |text: &str| number(text, MAX_INT_BITS).filter(|&bits| bits > 0);
        let align = |text: &str| match number(text, 1 << 16)? {
            0 => Some(Align::ONE),
            bits if bits % 8 == 0 => Align::from_bytes(u64::from(bits / 8)),
            _ => None,
        };
        let alignments = |fields: &[&str]| {
            let abi = align(fields.first()?)?;
            let preferred = fields.get(1).map_or(Some(abi), |text| align(text))?;
            (preferred >= abi).then_some(Alignments { abi, preferred })
        };
        let (letter, rest) = item.split_at_checked(1)?;
        let fields: Vec<&str> = rest.split(':').collect();
        match letter {
            "e" | "E" if rest.is_empty() => self.big_endian = letter == "E",
            "S" => self.stack_align = Some(align(rest)?).filter(|_| rest != "0"),
            "P" => self.program_address_space = number(rest, MAX_ADDRESS_SPACE)?,
            "A" => self.alloca_address_space = number(rest, MAX_ADDRESS_SPACE)?,
            "G" => self.globals_address_space = number(rest, MAX_ADDRESS_SPACE)?,
            "m" => self.mangling = Some(rest.strip_prefix(':')?.parse().ok()?),
            "i" => self.ints.set(width(fields[0])?, alignments(&fields[1..])?),
            "f" => self.floats.set(width(fields[0])?, alignments(&fields[1..])?),
            "v" => self.vectors.set(width(fields[0])?, alignments(&fields[1..])?),
            "a" => self.aggregate_align = alignments(&fields[1..])?,
            "p" => {
                let space = fields[0].trim_start_matches(['u', 'e']);
                let space = if space.is_empty() { 0 } else { number(space, MAX_ADDRESS_SPACE)? };
                let bits = width(fields.get(1)?)?;
                let index_bits = fields.get(4).map_or(Some(bits), |text| width(text).filter(|&index| index <= bits))?;
                self.pointers.set(space, PointerLayout { bits, index_bits, align: alignments(&fields[2..])? });
            }
            // Function pointer alignment and non-integral address spaces only restrain optimisers.
            "F" => drop(align(rest.strip_prefix(['i', 'n'])?)?),
            "n" if fields[0] == "i" => {}
            "n" => self.native_int_bits = fields.iter().map(|text| width(text)).collect::<Option<_>>()?,
            _ => return None,
        }
        Some(())
    }

    #[inline]
    pub fn pointer(&self, address_space: u32) -> PointerLayout {
        let default = self.pointers.0[0].1;
        if address_space == 0 { default } else { self.pointers.get(address_space).unwrap_or(default) }
    }

    /// The width of a scalar or a vector; 0 for any other type.
    #[inline]
    pub fn bits(&self, ty: Type) -> u32 {
        let scalar_bits = match ty.scalar().kind() {
            TypeKind::Int(bits) => bits,
            TypeKind::Float(kind) => kind.bits(),
            TypeKind::Pointer(space) => self.pointer(space).bits,
            _ => 0,
        };
        scalar_bits * ty.lanes().unwrap_or(1)
    }

    /// The alignments of a scalar or a vector.
    #[inline]
    pub(super) fn alignments(&self, ty: Type) -> Alignments {
        let listed_or_natural = |table: &Table<Alignments>, bits: u32| {
            table.get(bits).unwrap_or_else(|| Alignments::both(Align::covering(u64::from(bits.div_ceil(8)))))
        };
        match ty.kind() {
            TypeKind::Int(bits) => {
                let ints = &self.ints.0;
                ints[ints.partition_point(|entry| entry.0 < bits).min(ints.len() - 1)].1
            }
            TypeKind::Float(kind) => listed_or_natural(&self.floats, kind.bits()),
            TypeKind::Pointer(space) => self.pointer(space).align,
            TypeKind::Vector { .. } => listed_or_natural(&self.vectors, self.bits(ty)),
            _ => Alignments::both(Align::ONE),
        }
    }
}
