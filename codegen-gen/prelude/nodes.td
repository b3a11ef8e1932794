// The generic operations.

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty;
def SDNPMayLoad     : SDNodeProperty;
def SDNPMayStore    : SDNodeProperty;
// Stays even if unused, and no memory access moves past it.
def SDNPSideEffect  : SDNodeProperty;
// Has no operands and no place: it is made wherever it is needed.
def SDNPLeaf        : SDNodeProperty;
// Patterns may cover it even if it has other uses or stands outside the loop.
def SDNPFreeToFold  : SDNodeProperty;
// Carries a second, narrower type, which is the second key of its legality. See `Narrow`.
def SDNPInnerType   : SDNodeProperty;
// The pipeline deals with it, so it needs no pattern.
def SDNPStructural  : SDNodeProperty;

// What can head a pattern: a node, a narrow node or a fragment.
class SDPatternOperator;

class SDNode<SDTypeProfile profile, list<SDNodeProperty> properties = []> : SDPatternOperator {
  SDTypeProfile Profile = profile;
  list<SDNodeProperty> Properties = properties;
  // The operands that are always constants.
  list<int> ConstantOperands = [];
  // For a comparison: the one that holds with the operands exchanged, and the one that holds when this does not.
  string Swapped = "";
  string Inverse = "";
}

// An operation together with its inner type.
class Narrow<SDNode node, ValueType type> : SDPatternOperator {
  SDNode Node = node;
  ValueType InnerType = type;
}

def SDTNone       : SDTypeProfile<0, 0, [], []>;
def SDTLeaf       : SDTypeProfile<1, 0, []>;
def SDTIntLeaf    : SDTypeProfile<1, 0, [SDTCisInt<0>, SDTCisScalar<0>]>;
def SDTFPLeaf     : SDTypeProfile<1, 0, [SDTCisFP<0>, SDTCisScalar<0>]>;
def SDTPtrLeaf    : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTUnaryOp    : SDTypeProfile<1, 1, [SDTCisSameAs<0, 1>]>;
def SDTJump       : SDTypeProfile<0, 1, [SDTCisPtrTy<0>]>;
def SDTIntUnaryOp : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisSameAs<0, 1>]>;
def SDTIntBinOp   : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;
def SDTIntTernOp  : SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;
def SDTFPUnaryOp  : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisSameAs<0, 1>]>;
def SDTFPBinOp    : SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;
def SDTFPTernOp   : SDTypeProfile<1, 3, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;
def SDTIntTest    : SDTypeProfile<1, 2, [SDTCisBool<0>, SDTCisInt<1>, SDTCisSameAs<1, 2>], [1]>;
def SDTFPTest     : SDTypeProfile<1, 2, [SDTCisBool<0>, SDTCisFP<1>, SDTCisSameAs<1, 2>], [1]>;
class SDTConvert<list<SDTypeConstraint> constraints>
  : SDTypeProfile<1, 1, constraints # [SDTCisSameNumEltsAs<0, 1>], [0, 1]>;
// For a target's own node that compares two scalars of a kind, such as `SDTCisInt<1>`, and gives the flags.
class FlagsOf<SDTypeConstraint kind>
  : SDNode<SDTypeProfile<1, 2, [SDTCisVT<0, Flags>, kind, SDTCisScalar<1>, SDTCisSameAs<1, 2>], [1]>>;

// Leaves.
def imm        : SDNode<SDTIntLeaf, [SDNPLeaf]>;                 // At most 64 bits wide.
def wide_imm   : SDNode<SDTLeaf, [SDNPLeaf, SDNPStructural]>;    // Any wider scalar, or a vector.
def fpimm      : SDNode<SDTFPLeaf, [SDNPLeaf]>;                  // To guards, its bits as an integer.
def undef      : SDNode<SDTLeaf, [SDNPLeaf, SDNPStructural]>;
def symbol     : SDNode<SDTPtrLeaf, [SDNPLeaf]>;                 // An address within this linked module.
def got_symbol : SDNode<SDTPtrLeaf, [SDNPLeaf]>;                 // One that the dynamic linker may supply.
// Thread-local variables: the address of one in the executable, and the offset of one from the thread pointer. In a
// shared library, either a `call` of the third gives that offset, or the fourth is the argument of `__tls_get_addr`.
foreach name = ["local_tls_symbol", "got_tls_symbol", "descriptor_symbol", "dynamic_tls_symbol", "thread_pointer"] in
  def name : SDNode<SDTPtrLeaf, [SDNPLeaf]>;
// The address of the stack protector's value, if that is not the variable `__stack_chk_guard`.
def guard_address : SDNode<SDTPtrLeaf, [SDNPLeaf]>;
// Where a `call` of these has a pattern, they are `__builtin_setjmp` and `__builtin_longjmp`.
def builtin_setjmp  : SDNode<SDTPtrLeaf, [SDNPLeaf]>;
def builtin_longjmp : SDNode<SDTPtrLeaf, [SDNPLeaf]>;
def frameindex : SDNode<SDTPtrLeaf, [SDNPLeaf]>;
def bb         : SDNode<SDTypeProfile<1, 0, [SDTCisVT<0, Void>]>, [SDNPLeaf, SDNPStructural]>;
def outgoing_bytes : SDNode<SDTPtrLeaf, [SDNPLeaf, SDNPStructural]>;

// Structure.
def removed     : SDNode<SDTNone, [SDNPStructural]>;
def replaced    : SDNode<SDTNone, [SDNPStructural]>;
def phi         : SDNode<SDTLeaf, [SDNPStructural]>;
def entry       : SDNode<SDTNone, [SDNPStructural, SDNPSideEffect]>;
def result      : SDNode<SDTUnaryOp, [SDNPStructural]>;          // One result of a call or of the entry.
def freeze      : SDNode<SDTUnaryOp, [SDNPStructural]>;
def assert_zext : SDNode<SDTIntUnaryOp, [SDNPStructural, SDNPInnerType]>;
def assert_sext : SDNode<SDTIntUnaryOp, [SDNPStructural, SDNPInnerType]>;
def inline_asm  : SDNode<SDTNone, [SDNPStructural, SDNPSideEffect]>;
def asm_goto    : SDNode<SDTNone, [SDNPStructural, SDNPSideEffect]>;
def read_stack_pointer  : SDNode<SDTPtrLeaf, [SDNPStructural, SDNPSideEffect]>;
def write_stack_pointer : SDNode<SDTJump, [SDNPStructural, SDNPSideEffect]>;

// Control. The register arguments of calls and returns follow the operands shown, and are no concern of patterns.
def brcond    : SDNode<SDTypeProfile<0, 2, [SDTCisBool<0>, SDTCisVT<1, Void>]>, [SDNPSideEffect]>;
def brind     : SDNode<SDTJump, [SDNPSideEffect]>;
def call      : SDNode<SDTJump, [SDNPSideEffect]>;
def tail_call : SDNode<SDTJump, [SDNPSideEffect]>;
def ret       : SDNode<SDTNone, [SDNPSideEffect]>;
def trap      : SDNode<SDTNone, [SDNPSideEffect]>;
def prefetch  : SDNode<SDTJump, [SDNPSideEffect]>;
def debugtrap : SDNode<SDTNone, [SDNPSideEffect]>;
// With a `RegisterWindow`: writes each window to the reserved bytes of its frame. Those end with its frame pointer and
// its return address.
def flush_windows : SDNode<SDTNone, [SDNPSideEffect]>;
// Where a type has these two, results of it are passed on a stack of registers. The address is of a scratch slot.
def push_result : SDNode<SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>, [SDNPSideEffect]>;
def pop_result  : SDNode<SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>, [SDNPSideEffect]>;

// Integers. A shift by the width or more has no defined result; rotates and funnel shifts wrap their amount.
foreach name = ["add", "mul", "mulhu", "mulhs", "and", "or", "xor", "smin", "smax", "umin", "umax", "saddsat",
                "uaddsat"] in
  def name : SDNode<SDTIntBinOp, [SDNPCommutative]>;
foreach name = ["sub", "sdiv", "udiv", "srem", "urem", "shl", "srl", "sra", "rotl", "rotr", "ssubsat", "usubsat",
                "sshlsat", "ushlsat"] in
  def name : SDNode<SDTIntBinOp>;
def fshl : SDNode<SDTIntTernOp>;
def fshr : SDNode<SDTIntTernOp>;
foreach name = ["abs", "ctpop", "ctlz", "cttz", "ctlz_zero_undef", "cttz_zero_undef", "bswap", "bitreverse"] in
  def name : SDNode<SDTIntUnaryOp>;

// Whether the operation overflows. Its value is a separate `add`, `sub` or `mul`.
foreach name = ["saddo", "uaddo", "smulo", "umulo"] in
  def name : SDNode<SDTIntTest, [SDNPCommutative]>;
def ssubo : SDNode<SDTIntTest>;

class Comparison<SDTypeProfile profile, string swapped, string inverse> : SDNode<profile, [SDNPFreeToFold]> {
  let Swapped = swapped;
  let Inverse = inverse;
}
def seteq : Comparison<SDTIntTest, "seteq", "setne">;
def setne : Comparison<SDTIntTest, "setne", "seteq">;
multiclass Orderings<SDTypeProfile profile, string opposite> {
  def lt : Comparison<profile, NAME # "gt", opposite # "ge">;
  def le : Comparison<profile, NAME # "ge", opposite # "gt">;
  def gt : Comparison<profile, NAME # "lt", opposite # "le">;
  def ge : Comparison<profile, NAME # "le", opposite # "lt">;
}
defm set  : Orderings<SDTIntTest, "set">;
defm setu : Orderings<SDTIntTest, "setu">;

// With a NaN, the `seto` comparisons are false and the `setfu` ones true.
defm seto  : Orderings<SDTFPTest, "setfu">;
defm setfu : Orderings<SDTFPTest, "seto">;
def setoeq  : Comparison<SDTFPTest, "setoeq", "setfune">;
def setfune : Comparison<SDTFPTest, "setfune", "setoeq">;
def setone  : Comparison<SDTFPTest, "setone", "setfueq">;
def setfueq : Comparison<SDTFPTest, "setfueq", "setone">;
def seto    : Comparison<SDTFPTest, "seto", "setuo">;
def setuo   : Comparison<SDTFPTest, "setuo", "seto">;

// Chains of carries, for integers wider than a register. They are made only if the target has `adde`, and then need
// all but the last two. The third operand of `adde` or `sube` is the link before it; a result takes its `flags_of`.
def addc : SDNode<SDTIntBinOp, [SDNPCommutative]>;
def subc : SDNode<SDTIntBinOp>;
def adde : SDNode<SDTIntTernOp>;
def sube : SDNode<SDTIntTernOp>;
def cmpc : SDNode<SDTypeProfile<1, 2, [SDTCisVT<0, Flags>, SDTCisInt<1>, SDTCisSameAs<1, 2>], [1]>>;
def cmpe : SDNode<SDTypeProfile<1, 3, [SDTCisVT<0, Flags>, SDTCisInt<1>, SDTCisSameAs<1, 2>, SDTCisVT<3, Flags>], [1]>>;
class ChainTest<string inverse> : SDNode<SDTypeProfile<1, 1, [SDTCisBool<0>, SDTCisVT<1, Flags>]>> {
  let Inverse = inverse;
}
def chain_lt  : ChainTest<"chain_ge">;
def chain_ge  : ChainTest<"chain_lt">;
def chain_ult : ChainTest<"chain_uge">;
def chain_uge : ChainTest<"chain_ult">;
def chain_eq  : ChainTest<"chain_ne">;
def chain_ne  : ChainTest<"chain_eq">;
// What the flags of a link say, as 0 or 1. These and `mulc` are made only by the rules of `UsesCarries`.
class LinkTest<string inverse> : SDNode<SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisScalar<0>, SDTCisInt<1>]>> {
  let Inverse = inverse;
}
foreach name = ["carry", "borrow", "overflow"] in {
  def name : LinkTest<"no_" # name>;
  def "no_" # name : LinkTest<name>;
}
def mulc : SDNode<SDTIntBinOp, [SDNPCommutative]>;

def select : SDNode<SDTypeProfile<1, 3, [SDTCisBool<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;

// Floating point.
def fadd : SDNode<SDTFPBinOp, [SDNPCommutative]>;
def fmul : SDNode<SDTFPBinOp, [SDNPCommutative]>;
foreach name = ["fsub", "fdiv", "frem", "fcopysign", "fminnum", "fmaxnum", "fminimum", "fmaximum", "fminimumnum",
                "fmaximumnum", "fpow", "fatan2"] in
  def name : SDNode<SDTFPBinOp>;
foreach name = ["fneg", "fabs", "fsqrt", "ffloor", "fceil", "ftrunc", "frint", "fnearbyint", "fround", "froundeven",
                "fsin", "fcos", "ftan", "fexp", "fexp2", "fexp10", "flog", "flog2", "flog10", "fasin", "facos",
                "fatan", "fsinh", "fcosh", "ftanh", "fcanonicalize"] in
  def name : SDNode<SDTFPUnaryOp>;
// The exponent is C's `int`, in the type that it is promoted to.
foreach name = ["fpowi", "fldexp"] in
  def name : SDNode<SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisInt<2>]>>;
def fma     : SDNode<SDTFPTernOp>;
def fmuladd : SDNode<SDTFPTernOp>;  // Fused or not, whichever is faster.

// Conversions.
foreach name = ["zext", "sext", "anyext"] in
  def name : SDNode<SDTConvert<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>]>>;
def trunc    : SDNode<SDTConvert<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>>;
def fpextend : SDNode<SDTConvert<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<1, 0>]>>;
def fpround  : SDNode<SDTConvert<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<0, 1>]>>;
// The last two give the nearest integer of the type for a number out of range, and zero for a NaN.
foreach name = ["fp_to_sint", "fp_to_uint", "fp_to_sint_sat", "fp_to_uint_sat"] in
  def name : SDNode<SDTConvert<[SDTCisInt<0>, SDTCisFP<1>]>>;
foreach name = ["sint_to_fp", "uint_to_fp"] in
  def name : SDNode<SDTConvert<[SDTCisFP<0>, SDTCisInt<1>]>>;
def bitconvert : SDNode<SDTypeProfile<1, 1, [SDTCisSameSizeAs<0, 1>], [0, 1]>>;
// What `bitconvert` becomes if the integer is promoted. The float is in its low bits, and the rest are undefined.
def float_to_bits : SDNode<SDTConvert<[SDTCisInt<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<1, 0>]>>;
def bits_to_float : SDNode<SDTConvert<[SDTCisFP<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>>;
def sext_inreg : SDNode<SDTIntUnaryOp, [SDNPInnerType]>;

// Memory.
def SDTLoad       : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTStore      : SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>;
def SDTIntLoad    : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisScalar<0>, SDTCisPtrTy<1>]>;
def SDTIntStore   : SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisScalar<0>, SDTCisPtrTy<1>]>;
def load       : SDNode<SDTLoad, [SDNPMayLoad]>;
def store      : SDNode<SDTStore, [SDNPMayStore]>;
def zextload   : SDNode<SDTIntLoad, [SDNPMayLoad, SDNPInnerType]>;
def sextload   : SDNode<SDTIntLoad, [SDNPMayLoad, SDNPInnerType]>;
def truncstore : SDNode<SDTIntStore, [SDNPMayStore, SDNPInnerType]>;
// With `StrictAlignment`: an access at any address, for a machine that has instructions for that.
def unaligned_load  : SDNode<SDTIntLoad, [SDNPMayLoad]>;
def unaligned_store : SDNode<SDTIntStore, [SDNPMayStore]>;

// Atomics work on their inner type, which may be the whole type; the bits of a result above it are undefined. A
// pattern for one must be right for the strongest ordering, unless a guard asks `dag.ordering(root)`. An
// access that has none calls the `__atomic` library.
class Atomic<SDTypeProfile profile> : SDNode<profile, [SDNPMayLoad, SDNPMayStore, SDNPSideEffect, SDNPInnerType]>;
def SDTAtomicUpdate : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisScalar<0>, SDTCisPtrTy<1>, SDTCisSameAs<0, 2>]>;
def atomic_load  : SDNode<SDTIntLoad, [SDNPMayLoad, SDNPSideEffect, SDNPInnerType]>;
def atomic_store : SDNode<SDTIntStore, [SDNPMayStore, SDNPSideEffect, SDNPInnerType]>;
// Where a target lacks one of these, it becomes a loop around `atomic_cmp_swap`, as all other updates do.
def atomic_swap     : Atomic<SDTAtomicUpdate>;
def atomic_load_add : Atomic<SDTAtomicUpdate>;
def atomic_load_and : Atomic<SDTAtomicUpdate>;
def atomic_load_or  : Atomic<SDTAtomicUpdate>;
def atomic_load_xor : Atomic<SDTAtomicUpdate>;
// Address, expected value, new value; gives the old value.
def atomic_cmp_swap : Atomic<SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisScalar<0>, SDTCisPtrTy<1>, SDTCisSameAs<0, 2>,
                                                  SDTCisSameAs<0, 3>]>>;
// The same for two registers. The second address is of the expected and the new value; the old replaces the first.
def atomic_cmp_swap_pair : SDNode<SDTypeProfile<0, 2, [SDTCisPtrTy<0>, SDTCisPtrTy<1>], [0]>,
                                  [SDNPMayLoad, SDNPMayStore, SDNPSideEffect]>;
def atomic_fence : SDNode<SDTNone, [SDNPSideEffect]>;

foreach type = [i8, i16, i32, i64] in {
  defvar suffix = !cast<string>(type);
  foreach node = [zextload, sextload, truncstore] in
    def !cast<string>(node) # suffix : Narrow<node, type>;
  foreach node = [sext_inreg, atomic_load, atomic_store, atomic_swap, atomic_load_add, atomic_load_and, atomic_load_or,
                  atomic_load_xor, atomic_cmp_swap] in
    def !cast<string>(node) # "_" # suffix : Narrow<node, type>;
}
