// The operations that exist only on vectors. A target has patterns for those that suit it, and the legalizer makes the
// rest from them. Lanes are numbered by constants.

class SDTVector<int operands, list<SDTypeConstraint> constraints, list<int> keys = [0]>
  : SDTypeProfile<1, operands, [SDTCisVec<0>] # constraints, keys>;
def SDTVecBinOp : SDTVector<2, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;

// Between lanes and scalars.
def build_vector : SDNode<SDTVector<-1, []>>;
def splat        : SDNode<SDTVector<1, [SDTCisEltOfVec<1, 0>]>>;
// Only the first lane is defined.
def scalar_to_vector : SDNode<SDTVector<1, [SDTCisEltOfVec<1, 0>]>>;
let ConstantOperands = [1] in
  def extractelt : SDNode<SDTypeProfile<1, 2, [SDTCisVec<1>, SDTCisEltOfVec<0, 1>, SDTCisPtrTy<2>], [1]>>;
let ConstantOperands = [2] in
  def insertelt : SDNode<SDTVector<3, [SDTCisSameAs<0, 1>, SDTCisEltOfVec<2, 0>, SDTCisPtrTy<3>]>>;

// Any lanes of two vectors, which `dag.shuffle_lanes(root)` lists. It takes no patterns: it becomes the nodes below, or
// what a target's `Expand` rules make of it. Those see one type throughout, with lanes as wide as they can be.
def lane_list : SDNode<SDTypeProfile<1, 0, [SDTCisVT<0, Void>]>, [SDNPLeaf, SDNPStructural]>;
def shuffle   : SDNode<SDTVector<3, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisVT<3, Void>]>>;
// The first or the second halves of two vectors, their lanes taken in turn; and every other lane of both.
foreach name = ["interleave_low", "interleave_high", "even_lanes", "odd_lanes"] in
  def name : SDNode<SDTVecBinOp>;
let ConstantOperands = [1] in
  def splat_lane : SDNode<SDTVector<2, [SDTCisSameAs<0, 1>, SDTCisPtrTy<2>]>>;
// The lanes of the first vector from the given one on, and then those of the second.
let ConstantOperands = [2] in
  def slide : SDNode<SDTVector<3, [SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisPtrTy<3>]>>;
// The bytes of the first vector that those of the second name; zero for -1.
def lookup_bytes : SDNode<SDTVecBinOp>;
// Between vectors of two sizes. The wider one is the key.
foreach name = ["low_half", "high_half"] in
  def name : SDNode<SDTVector<1, [SDTCisVec<1>], [1]>>;
def concat : SDNode<SDTVector<2, [SDTCisVec<1>, SDTCisSameAs<1, 2>]>>;

// A mask has lanes of all ones or all zeros, as wide as those that it is about. Vectors of i1 become masks.
foreach name = ["mask_gt", "mask_ge", "mask_ugt", "mask_uge"] in
  def name : SDNode<SDTVector<2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>>;
def mask_eq : SDNode<SDTVector<2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>, [SDNPCommutative]>;
class MaskOf<int mask, int data> {
  list<SDTypeConstraint> Holds = [SDTCisInt<mask>, SDTCisSameSizeAs<mask, data>, SDTCisSameNumEltsAs<mask, data>];
}
foreach name = ["mask_oeq", "mask_ogt", "mask_oge", "mask_ordered"] in
  def name : SDNode<SDTVector<2, MaskOf<0, 1>.Holds # [SDTCisFP<1>, SDTCisSameAs<1, 2>], [1]>>;
// `select`, lane by lane.
def blend : SDNode<SDTVector<3, MaskOf<1, 0>.Holds # [SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>>;
// One bit for each lane of a mask, from the lowest.
def mask_bits : SDNode<SDTypeProfile<1, 1, [SDTCisBool<0>, SDTCisVec<1>, SDTCisInt<1>], [1]>>;
// These touch only the lanes that the mask names. The others load as zero.
def masked_load  : SDNode<SDTVector<2, MaskOf<2, 0>.Holds # [SDTCisPtrTy<1>]>, [SDNPMayLoad]>;
def masked_store : SDNode<SDTypeProfile<0, 3, MaskOf<2, 0>.Holds # [SDTCisVec<0>, SDTCisPtrTy<1>]>, [SDNPMayStore]>;

// Conversions between vectors with different numbers of lanes, which work on as many as the shorter has.
foreach name = ["zext_low", "sext_low", "fpextend_low", "fpround_low", "sint_to_fp_low", "fp_to_sint_low"] in
  def name : SDNode<SDTVector<1, [SDTCisVec<1>], [0, 1]>>;

// All lanes shifted by one constant.
let ConstantOperands = [1] in
  foreach name = ["shl_lanes", "srl_lanes", "sra_lanes"] in
    def name : SDNode<SDTVector<2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisPtrTy<2>]>>;

def IsByOneConstant : Guard<[{ dag.ty(root).is_vector() && dag.splat_value(n).is_some() }]>;
defvar amountOfAll = [{ dag.splat_value(n).unwrap_or(0) & i64::from(bits - 1) }];
class ShiftOfSplat<SDNode shift, SDNode lanes>
  : Expand<(shift $v, wide_imm:$n), (lanes $v, amountOfAll)>, When<IsByOneConstant>, IfLegal<[lanes]>;
def shl_of_splat : ShiftOfSplat<shl, shl_lanes>;
def srl_of_splat : ShiftOfSplat<srl, srl_lanes>;
def sra_of_splat : ShiftOfSplat<sra, sra_lanes>;
def sra_to_sign : Expand<(sra $v, wide_imm:$n), (mask_gt 0, $v)>,
    If<[{ dag.splat_value(n) == Some(i64::from(bits - 1)) }]>, IfLegal<[mask_gt]>;
defvar movedSign = [{ 1 << ((i64::from(bits - 1).wrapping_sub(dag.splat_value(n).unwrap_or(0))) & 63) }];
def sra_by_srl : Expand<(sra $v, wide_imm:$n), (sub (xor (srl $v, $n), movedSign:$sign), $sign)>, When<IsByOneConstant>;
foreach node = [shl, srl] in
  def !cast<string>(node) # "_of_byte_pairs"
    : Expand<(node $v, wide_imm:$n), (rust [{ vectors::shift_bytes(dag, root) }])>, When<IsByOneConstant>;
def IsOnVectors : Guard<[{ dag.ty(root).is_vector() }]>;
let Condition = IsOnVectors in {
  def mul_of_byte_pairs : Expand<(mul $a, $b), (rust [{ vectors::multiply_bytes(dag, a, b) }])>;
  def bswap_by_shuffle : Expand<(bswap $x), (rust [{ vectors::swap_bytes(dag, x) }])>;
  foreach node = [mulhu, mulhs] in
    def !cast<string>(node) # "_by_wider_lanes" : Expand<(node $a, $b), (rust [{ vectors::high_product(dag, root) }])>;
}
let Condition = IsByOneConstant in {
  def udiv_of_splat
    : Expand<(udiv $x, wide_imm:$n), (rust [{ division::unsigned(dag, root, x, dag.splat_value(n)?) }])>;
  def sdiv_of_splat
    : Expand<(sdiv $x, wide_imm:$n), (rust [{ division::signed(dag, root, x, dag.splat_value(n)?) }])>;
  foreach node = [urem, srem] in
    def !cast<string>(node) # "_of_splat"
      : Expand<(node $x, wide_imm:$n), (rust [{ division::remainder(dag, root, x, dag.splat_value(n)?) }])>;
}

defvar signOfLane = [{ 1 << (bits - 1) }];
def mask_ge_by_gt : Expand<(mask_ge $a, $b), (xor (mask_gt $b, $a), -1)>;
def mask_uge_by_umax : Expand<(mask_uge $a, $b), (mask_eq (umax $a, $b), $a)>, IfLegal<[umax]>;
def mask_uge_by_ugt : Expand<(mask_uge $a, $b), (xor (mask_ugt $b, $a), -1)>;
def mask_ugt_by_gt : Expand<(mask_ugt $a, $b), (mask_gt (xor $a, signOfLane), (xor $b, signOfLane))>;
def mask_ordered_by_oeq : Expand<(mask_ordered $a, $b), (and (mask_oeq $a, $a), (mask_oeq $b, $b))>;
def blend_by_logic : Expand<(blend $mask, $a, $b), (rust [{ vectors::blend(dag, mask, a, b) }])>,
    Building<[bitconvert, and, or, xor]>;
