//! Type handles. Everything but arrays and structs is encoded in the handle itself.

use std::fmt;

use super::{MAX_ADDRESS_SPACE, MAX_INT_BITS, MAX_LANES};

keywords! {
    FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    const ALL: [Self; 7] =
        [Self::Half, Self::BFloat, Self::Float, Self::Double, Self::X86Fp80, Self::Fp128, Self::PpcFp128];

    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// A type. Equal handles are equal types, and structs with the same fields are one type whatever their names.
///
/// The top 3 bits are a tag. An aggregate keeps a table index below them; other types keep 13 bits of
/// lane count (0 for a scalar) and 16 bits of width, float kind or address space.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Type(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Void,
    Label,
    Metadata,
    Token,
    /// A struct without a body, or a function: something with an address and no size.
    Opaque,
    Int(u32),
    Float(FloatKind),
    /// A pointer into this address space.
    Pointer(u32),
    Vector {
        element: Type,
        lanes: u32,
    },
    /// An array or a struct; ask [`Types`](super::Types) about it.
    Aggregate,
}

const TAG_SHIFT: u32 = 29;
const LANES_SHIFT: u32 = 16;
const TAG_MASK: u32 = 7 << TAG_SHIFT;
const PAYLOAD_MASK: u32 = (1 << LANES_SHIFT) - 1;
const LANES_MASK: u32 = !(TAG_MASK | PAYLOAD_MASK);
const INT: u32 = 1 << TAG_SHIFT;
const FLOAT: u32 = 2 << TAG_SHIFT;
const POINTER: u32 = 3 << TAG_SHIFT;
const AGGREGATE: u32 = 4 << TAG_SHIFT;

impl Type {
    pub const VOID: Self = Self(0);
    pub const LABEL: Self = Self(1);
    pub const METADATA: Self = Self(2);
    pub const TOKEN: Self = Self(3);
    pub const OPAQUE: Self = Self(4);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F32: Self = Self::float(FloatKind::Float);
    pub const F64: Self = Self::float(FloatKind::Double);
    pub const PTR: Self = Self::pointer(0);

    #[inline]
    pub const fn int(bits: u32) -> Self {
        debug_assert!(bits >= 1 && bits <= MAX_INT_BITS);
        Self(INT | bits)
    }

    #[inline]
    pub const fn float(kind: FloatKind) -> Self {
        Self(FLOAT | kind as u32)
    }

    #[inline]
    pub const fn pointer(address_space: u32) -> Self {
        debug_assert!(address_space <= MAX_ADDRESS_SPACE);
        Self(POINTER | address_space)
    }

    #[inline]
    pub fn vector(element: Self, lanes: u32) -> Self {
        debug_assert!(element.is_scalar() && (1..=MAX_LANES).contains(&lanes));
        Self(element.0 | lanes << LANES_SHIFT)
    }

    pub(super) fn aggregate(index: usize) -> Self {
        Self(AGGREGATE | index as u32)
    }

    #[inline]
    pub(super) fn aggregate_index(self) -> Option<usize> {
        self.is_aggregate().then_some((self.0 & !TAG_MASK) as usize)
    }

    #[inline]
    pub fn kind(self) -> TypeKind {
        if let Some(lanes) = self.lanes() {
            return TypeKind::Vector { element: self.scalar(), lanes };
        }
        let payload = self.0 & PAYLOAD_MASK;
        match self.0 & TAG_MASK {
            INT => TypeKind::Int(payload),
            FLOAT => TypeKind::Float(FloatKind::ALL[payload as usize]),
            POINTER => TypeKind::Pointer(payload),
            AGGREGATE => TypeKind::Aggregate,
            _ => match self {
                Self::VOID => TypeKind::Void,
                Self::LABEL => TypeKind::Label,
                Self::METADATA => TypeKind::Metadata,
                Self::TOKEN => TypeKind::Token,
                _ => TypeKind::Opaque,
            },
        }
    }

    #[inline]
    pub fn is_void(self) -> bool {
        self == Self::VOID
    }

    /// Whether this is a scalar integer. Ask `scalar().is_int()` to admit vectors too.
    #[inline]
    pub fn is_int(self) -> bool {
        self.0 & !PAYLOAD_MASK == INT
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self.0 & !PAYLOAD_MASK == FLOAT
    }

    #[inline]
    pub fn is_pointer(self) -> bool {
        self.0 & !PAYLOAD_MASK == POINTER
    }

    /// Whether this is one integer, float or pointer.
    #[inline]
    pub fn is_scalar(self) -> bool {
        self.is_sized() && self.0 & (AGGREGATE | LANES_MASK) == 0
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        !self.is_aggregate() && self.0 & LANES_MASK != 0
    }

    #[inline]
    pub fn is_aggregate(self) -> bool {
        self.0 >= AGGREGATE
    }

    /// Whether values of this type can be in memory.
    #[inline]
    pub fn is_sized(self) -> bool {
        self.0 >= INT
    }

    #[inline]
    pub fn lanes(self) -> Option<u32> {
        self.is_vector().then_some((self.0 & LANES_MASK) >> LANES_SHIFT)
    }

    /// The element of a vector; any other type itself.
    #[inline]
    pub fn scalar(self) -> Self {
        if self.is_aggregate() { self } else { Self(self.0 & !LANES_MASK) }
    }

    /// `scalar`, in as many lanes as this type has.
    #[inline]
    pub fn with_scalar(self, scalar: Self) -> Self {
        self.lanes().map_or(scalar, |lanes| Self::vector(scalar, lanes))
    }

    /// The width of a scalar integer.
    #[inline]
    pub fn int_bits(self) -> Option<u32> {
        self.is_int().then_some(self.0 & PAYLOAD_MASK)
    }

    /// The kind of a scalar float.
    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        self.is_float().then(|| FloatKind::ALL[(self.0 & PAYLOAD_MASK) as usize])
    }

    /// The address space of a scalar pointer.
    #[inline]
    pub fn address_space(self) -> Option<u32> {
        self.is_pointer().then_some(self.0 & PAYLOAD_MASK)
    }
}

/// Aggregates show as an index; [`Types::display`](super::Types::display) spells them out.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Label => f.write_str("label"),
            TypeKind::Metadata => f.write_str("metadata"),
            TypeKind::Token => f.write_str("token"),
            TypeKind::Opaque => f.write_str("opaque"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Float(kind) => write!(f, "{kind}"),
            TypeKind::Pointer(0) => f.write_str("ptr"),
            TypeKind::Pointer(space) => write!(f, "ptr addrspace({space})"),
            TypeKind::Vector { element, lanes } => write!(f, "<{lanes} x {element}>"),
            TypeKind::Aggregate => write!(f, "aggregate{}", self.0 & !TAG_MASK),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
