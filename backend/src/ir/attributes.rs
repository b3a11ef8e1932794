//! Calling conventions, and the attributes of functions and parameters that matter to code generation.

use std::fmt;
use std::sync::Arc;

use bitflags::bitflags;

use super::{Align, Text, Type, Types};
use crate::error::{Error, Result};

/// A calling convention, by the number that `cc N` and bitcode give it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallingConv(pub u16);

impl CallingConv {
    pub const C: Self = Self(0);
    pub const PTX_KERNEL: Self = Self(71);

    #[rustfmt::skip]
    const KEYWORDS: &[(&str, u16)] = &[
        ("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("anyregcc", 13), ("preserve_mostcc", 14),
        ("preserve_allcc", 15), ("swiftcc", 16), ("cxx_fast_tlscc", 17), ("tailcc", 18), ("cfguard_checkcc", 19),
        ("swifttailcc", 20), ("preserve_nonecc", 21), ("x86_stdcallcc", 64), ("x86_fastcallcc", 65),
        ("arm_apcscc", 66), ("arm_aapcscc", 67), ("arm_aapcs_vfpcc", 68), ("msp430_intrcc", 69),
        ("x86_thiscallcc", 70), ("ptx_kernel", 71), ("ptx_device", 72), ("spir_func", 75), ("spir_kernel", 76),
        ("intel_ocl_bicc", 77), ("x86_64_sysvcc", 78), ("win64cc", 79), ("x86_vectorcallcc", 80), ("hhvmcc", 81),
        ("hhvm_ccc", 82), ("x86_intrcc", 83), ("avr_intrcc", 84), ("avr_signalcc", 85), ("amdgpu_vs", 87),
        ("amdgpu_gs", 88), ("amdgpu_ps", 89), ("amdgpu_cs", 90), ("amdgpu_kernel", 91), ("x86_regcallcc", 92),
        ("amdgpu_hs", 93), ("amdgpu_ls", 95), ("amdgpu_es", 96), ("aarch64_vector_pcs", 97),
        ("aarch64_sve_vector_pcs", 98), ("amdgpu_gfx", 100), ("aarch64_sme_preservemost_from_x0", 102),
        ("aarch64_sme_preservemost_from_x2", 103), ("amdgpu_cs_chain", 104), ("amdgpu_cs_chain_preserve", 105),
        ("m68k_rtdcc", 106), ("graalcc", 107), ("riscv_vector_cc", 110), ("aarch64_sme_preservemost_from_x1", 111),
    ];

    pub fn from_keyword(word: &[u8]) -> Option<Self> {
        Self::KEYWORDS.iter().find(|entry| entry.0.as_bytes() == word).map(|entry| Self(entry.1))
    }

    /// The name in the text form, such as `fastcc`.
    pub fn keyword(self) -> Option<&'static str> {
        Self::KEYWORDS.iter().find(|entry| entry.1 == self.0).map(|entry| entry.0)
    }
}

impl fmt::Display for CallingConv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.keyword() {
            Some(keyword) => f.write_str(keyword),
            None => write!(f, "cc {}", self.0),
        }
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParamFlags: u16 {
        const ZEROEXT = 1 << 0;
        const SIGNEXT = 1 << 1;
        const INREG = 1 << 2;
        const SRET = 1 << 3;
        const NEST = 1 << 4;
        const BYVAL = 1 << 5;
        const BYREF = 1 << 6;
        const RETURNED = 1 << 7;
        const NOEXT = 1 << 8;
        const SWIFTSELF = 1 << 9;
        const SWIFTASYNC = 1 << 10;
        const SWIFTERROR = 1 << 11;
        const INALLOCA = 1 << 12;
        const PREALLOCATED = 1 << 13;
        const IMMARG = 1 << 14;
    }
}

impl ParamFlags {
    /// Attributes that change the ABI for Swift or for 32-bit Windows.
    pub const FOREIGN_ABI: Self =
        Self::SWIFTSELF.union(Self::SWIFTASYNC).union(Self::SWIFTERROR).union(Self::INALLOCA).union(Self::PREALLOCATED);
}

/// The attributes of a parameter, an argument or a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParamAttrs {
    pub flags: ParamFlags,
    /// The alignment of what a pointer points to. Always present with `byval`.
    pub align: Option<Align>,
    /// `alignstack`: the alignment of the argument's stack slot.
    pub stack_align: Option<Align>,
    /// The type in `byval`, `byref`, `sret` or `elementtype`; otherwise void.
    pub pointee: Type,
    /// How many bytes `byval` copies.
    pub byval_size: u32,
}

impl ParamAttrs {
    pub(crate) fn set_byval_type(&mut self, types: Types, ty: Type) -> Result<()> {
        let size = i32::try_from(types.size(ty.checked_sized()?));
        (self.pointee, self.byval_size) =
            (ty, size.map_err(|_| Error::new("`byval` is over the limit of 2 GiB"))? as u32);
        Ok(())
    }

    /// Gives `byval` the alignment of its type if it states none.
    #[inline]
    pub(crate) fn complete_byval(&mut self, types: Types) {
        if self.flags.contains(ParamFlags::BYVAL) {
            self.align.get_or_insert_with(|| types.align(self.pointee));
        }
    }

    /// Adds what the callee's declaration says to what a call site says.
    #[inline]
    pub(crate) fn inherit(&mut self, declared: &Self) {
        self.flags |= declared.flags;
        self.align = self.align.or(declared.align);
        self.stack_align = self.stack_align.or(declared.stack_align);
        if self.pointee.is_void() {
            (self.pointee, self.byval_size) = (declared.pointee, declared.byval_size);
        }
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FunctionFlags: u32 {
        const NORETURN = 1 << 0;
        const NOUNWIND = 1 << 1;
        const RETURNS_TWICE = 1 << 2;
        const COLD = 1 << 3;
        const HOT = 1 << 4;
        const OPTNONE = 1 << 5;
        const OPTSIZE = 1 << 6;
        const MINSIZE = 1 << 7;
        const NAKED = 1 << 8;
        const NOREDZONE = 1 << 9;
        /// Any `uwtable`.
        const UWTABLE = 1 << 10;
        /// `uwtable(sync)`: the table need only be right at calls.
        const UWTABLE_SYNC = 1 << 11;
        const SSP = 1 << 12;
        const SSPSTRONG = 1 << 13;
        const SSPREQ = 1 << 14;
        const STRICTFP = 1 << 15;
        const NOBUILTIN = 1 << 16;
        const BUILTIN = 1 << 17;
        const NOIMPLICITFLOAT = 1 << 18;
        const NONLAZYBIND = 1 << 19;
        const NOCF_CHECK = 1 << 20;
        const CONVERGENT = 1 << 21;
        const NODUPLICATE = 1 << 22;
        const NOMERGE = 1 << 23;
        const WILLRETURN = 1 << 24;
        const SAFESTACK = 1 << 25;
        const SHADOWCALLSTACK = 1 << 26;
        const SPECULATIVE_LOAD_HARDENING = 1 << 27;
        const FN_RET_THUNK_EXTERN = 1 << 28;
        const NULL_POINTER_IS_VALID = 1 << 29;
        /// Reads no memory, by its `memory(...)` attribute.
        const NO_READS = 1 << 30;
        /// Writes no memory, by its `memory(...)` attribute.
        const NO_WRITES = 1 << 31;
    }
}

#[derive(Clone, Debug, Default)]
pub struct FunctionAttrs<'s> {
    pub flags: FunctionFlags,
    /// `alignstack`.
    pub stack_align: Option<Align>,
    /// `align`, which the reader also copies to the function's symbol.
    pub(crate) align: Option<Align>,
    /// Keys and values. Functions that name one attribute group share the list.
    pub(crate) strings: Option<Arc<Vec<(Text<'s>, Text<'s>)>>>,
}

impl FunctionAttrs<'_> {
    pub(crate) fn merge(&mut self, other: &Self) {
        self.flags |= other.flags;
        self.stack_align = other.stack_align.or(self.stack_align);
        self.align = other.align.or(self.align);
        match (&mut self.strings, &other.strings) {
            (Some(own), Some(more)) => Arc::make_mut(own).extend(more.iter().cloned()),
            (own @ None, more) => own.clone_from(more),
            (Some(_), None) => {}
        }
    }

    /// The value of a string attribute such as `"frame-pointer"`; empty for one without a value.
    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.strings().rfind(|entry| entry.0 == key.as_bytes())?;
        str::from_utf8(value).ok()
    }

    pub fn strings(&self) -> impl DoubleEndedIterator<Item = (&[u8], &[u8])> {
        self.strings.iter().flat_map(|list| list.iter()).map(|(key, value)| (&**key, &**value))
    }
}
