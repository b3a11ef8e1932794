//! Instructions. Operands are inline, or lists in the pools of the [`Body`](super::Body).

use bitflags::bitflags;
use cranelift_entity::packed_option::PackedOption;

use super::{
    Align, AsmId, AttributeGroupId, Block, CallId, CallingConv, FunctionFlags, GlobalId, List, LocationId, ParamAttrs,
    Type, Value,
};

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub kind: InstKind,
    /// The type of the result, or void.
    pub ty: Type,
    /// Absent when the type is void.
    pub result: PackedOption<Value>,
    pub flags: Flags,
    /// Grows from each instruction of a function to the next. In text it is where the instruction starts.
    pub offset: u32,
    /// The `!dbg` attachment.
    pub location: PackedOption<LocationId>,
}

const _: () = assert!(size_of::<Inst>() <= 48);

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NSW = 1 << 0;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const NNAN = 1 << 8;
        const NINF = 1 << 9;
        const NSZ = 1 << 10;
        const ARCP = 1 << 11;
        const CONTRACT = 1 << 12;
        const AFN = 1 << 13;
        const REASSOC = 1 << 14;
        /// `!invariant.load`.
        const INVARIANT = 1 << 15;
        /// `!nontemporal`.
        const NONTEMPORAL = 1 << 16;
        /// `!unpredictable`.
        const UNPREDICTABLE = 1 << 17;
    }
}

impl Flags {
    /// All the fast-math flags.
    pub const FAST: Self = Self::from_bits_retain(0x7f << 8);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum InstKind {
    Binary { op: BinaryOp, lhs: Value, rhs: Value },
    FNeg { value: Value },
    Freeze { value: Value },
    Cast { op: CastOp, value: Value },
    ICmp { predicate: IntPredicate, lhs: Value, rhs: Value },
    FCmp { predicate: FloatPredicate, lhs: Value, rhs: Value },
    /// The condition is an `i1`, or a vector of them.
    Select { condition: Value, if_true: Value, if_false: Value },
    /// One entry for each of the block's distinct predecessors, in the order of the body's CFG.
    Phi { incoming: List<Incoming> },

    /// `size` bytes, times the unsigned `count` if that is not a constant.
    Alloca { size: u64, count: Option<Value>, align: Align },
    Load { address: Value, access: Access },
    Store { value: Value, address: Value, access: Access },
    /// `base + offset + Σ index × scale`, wrapping at the pointer's index width. When the result is a vector,
    /// a scalar base or index stands for all lanes.
    Gep { base: Value, offset: i64, indices: List<GepIndex> },
    AtomicRmw { op: RmwOp, address: Value, value: Value, access: Access },
    /// Yields `{ old value, i1 success }`. `access` holds the ordering on success.
    CmpXchg { address: Value, expected: Value, new: Value, access: Access, failure: Ordering, weak: bool },
    Fence { ordering: Ordering, scope: SyncScope },

    /// The index may be out of range, and the result is then poison.
    ExtractElement { vector: Value, index: Value },
    InsertElement { vector: Value, element: Value, index: Value },
    /// Each entry of the mask is a lane of `lhs` followed by `rhs`, or -1 for any value.
    ShuffleVector { lhs: Value, rhs: Value, mask: List<i32> },
    /// The member whose leaves start at `first_leaf`; see [`Types::leaf_range`](super::Types::leaf_range).
    ExtractValue { aggregate: Value, first_leaf: u32 },
    InsertValue { aggregate: Value, element: Value, first_leaf: u32 },

    Call { call: CallId },
    VaArg { list: Value },
    LandingPad { cleanup: bool, clauses: List<Clause> },

    Ret { value: Option<Value> },
    Br { target: Block },
    /// The weights are those of `if_true` and `if_false`, both 0 if unknown.
    CondBr { condition: Value, if_true: Block, if_false: Block, weights: [u32; 2] },
    /// All weights are 0 if they are unknown.
    Switch { value: Value, default: Block, cases: List<Case>, default_weight: u32 },
    IndirectBr { address: Value, targets: List<Block> },
    Invoke { call: CallId, normal: Block, unwind: Block },
    CallBr { call: CallId, fallthrough: Block, targets: List<Block> },
    Resume { value: Value },
    Unreachable,
}

impl InstKind {
    #[inline]
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Self::Ret { .. }
                | Self::Br { .. }
                | Self::CondBr { .. }
                | Self::Switch { .. }
                | Self::IndirectBr { .. }
                | Self::Invoke { .. }
                | Self::CallBr { .. }
                | Self::Resume { .. }
                | Self::Unreachable
        )
    }

    /// The call that a `call`, `invoke` or `callbr` makes.
    #[inline]
    pub fn call(&self) -> Option<CallId> {
        match *self {
            Self::Call { call } | Self::Invoke { call, .. } | Self::CallBr { call, .. } => Some(call),
            _ => None,
        }
    }
}

keywords! {
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinaryOp {
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

keywords! {
    CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
        FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
        PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
        Bitcast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

keywords! {
    /// As a number, a predicate is a set of outcomes: 1 equal, 2 greater, 4 less, 8 unordered.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

keywords! {
    RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    }
}

impl RmwOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMax | Self::FMin | Self::FMaximum | Self::FMinimum)
    }
}

keywords! {
    Ordering {
        NotAtomic = "notatomic", Unordered = "unordered", Monotonic = "monotonic",
        Acquire = "acquire", Release = "release", AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

keywords! {
    /// The threads that an atomic operation synchronises with, narrowest first. A scope with any
    /// other name is read as `System`, which is always strong enough.
    SyncScope {
        SingleThread = "singlethread", Wavefront = "wavefront", Workgroup = "workgroup", Block = "block",
        Cluster = "cluster", Agent = "agent", Device = "device", System = "",
    }
}

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Align,
    pub volatile: bool,
    pub ordering: Ordering,
    pub scope: SyncScope,
}

impl Access {
    #[inline]
    pub fn is_atomic(self) -> bool {
        self.ordering != Ordering::NotAtomic
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incoming {
    pub block: Block,
    pub value: Value,
}

/// An integer, sign-extended or truncated to the pointer's index width, and the bytes that each step of it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GepIndex {
    pub index: Value,
    pub scale: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// An integer constant.
    pub value: Value,
    pub target: Block,
    pub weight: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    /// A constant pointer to type information, or null for any exception.
    Catch(Value),
    /// A constant array of such pointers.
    Filter(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A symbol of any kind. Its declared signature may differ from the call's, except for an intrinsic.
    Direct(GlobalId),
    Indirect(Value),
    Asm(AsmId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TailKind {
    None,
    Tail,
    MustTail,
    NoTail,
}

/// A call. Its attributes include those of a direct callee whose signature is the call's.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub callee: Callee,
    pub convention: CallingConv,
    pub tail: TailKind,
    /// Whether the callee's type ends in `...`.
    pub variadic: bool,
    /// How many arguments the callee's type names.
    pub fixed_args: u32,
    pub args: List<Arg>,
    pub result_attrs: ParamAttrs,
    pub flags: FunctionFlags,
    /// The call site's attribute group, for its string attributes.
    pub attribute_group: Option<AttributeGroupId>,
    pub bundles: List<Bundle>,
}

#[derive(Clone, Copy, Debug)]
pub struct Arg {
    pub value: Value,
    pub attrs: ParamAttrs,
}

/// An operand bundle, such as `"deopt"(i32 1)`.
#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    pub tag: List<u8>,
    pub operands: List<Value>,
}

#[derive(Clone, Copy, Debug)]
pub struct InlineAsm {
    pub template: List<u8>,
    pub constraints: List<u8>,
    pub side_effects: bool,
    pub align_stack: bool,
    pub intel_dialect: bool,
    pub unwinds: bool,
}
