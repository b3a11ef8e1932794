// Simplifications that hold on every target. Constants are already folded and stand on the right.

class NameOf<SDNode node> { string Name = !cast<string>(node); }
def BeforeLegalizing : Guard<[{ !dag.is_legalized }]>;
def TakesSeveralRegisters : Guard<[{ dag.takes_several_registers(dag.key_type(root)) }]>;

// Sums. The constant of a sum moves outwards, where an address can take it.
def sub_of_constant : Combine<(sub $x, imm:$c), (add $x, [{ c.wrapping_neg() }])>;
def add_of_constants : Combine<(add (add_like $x, imm:$a), imm:$b), (add $x, [{ a.wrapping_add(b) }])>;
def add_constant_last : Combine<(add (one_use (add $x, imm:$c)), $y), (add (add $x, $y), $c)>,
    If<[{ dag.constant_value(y).is_none() && dag.is_as_hot(x, root) }]>;
def shl_constant_last
  : Combine<(shl (one_use (add_like $x, imm:$c)), imm:$n), (add (shl $x, $n), [{ c.wrapping_shl(n as u32) }])>,
    If<[{ (1..=3).contains(&n) && i32::try_from(c << n).is_ok() }]>;
def add_to_difference : Combine<(add (one_use (sub imm:$a, $x)), imm:$b), (sub [{ a.wrapping_add(b) }], $x)>;
def sum_from_constant : Combine<(sub imm:$a, (one_use (add $x, imm:$b))), (sub [{ a.wrapping_sub(b) }], $x)>;
def add_of_negation : Combine<(add $x, (ineg $y)), (sub $x, $y)>;
def add_of_sub : Combine<(add (sub $x, $y), $y), (replace $x)>;
def add_one_to_not : Combine<(add (not $x), 1), (sub 0, $x)>;
def sub_of_add : Combine<(sub (add $x, $y), $y), (replace $x)>;
def sub_of_own_sum : Combine<(sub $x, (add $x, $y)), (sub 0, $y)>;
def sub_of_own_difference : Combine<(sub $x, (sub $x, $y)), (replace $y)>;
def sub_of_negation : Combine<(sub $x, (ineg $y)), (add $x, $y)>;
def sub_from_all_ones : Combine<(sub -1, $x), (xor $x, -1)>;
def negation_of_sub : Combine<(ineg (one_use (sub $x, $y))), (sub $y, $x)>;
def add_of_mask : Combine<(add $x, (one_use (sext i1:$c))), (sub $x, (zext $c))>, If<[{ !dag.is_constant(x) }]>;
def sub_of_mask : Combine<(sub $x, (one_use (sext i1:$c))), (add $x, (zext $c))>;
foreach node = [sub, xor] in
  def NameOf<node>.Name # "_of_same" : Combine<(node $x, $x), (replace 0)>;
foreach node = [and, or, smin, smax, umin, umax] in
  def NameOf<node>.Name # "_of_same" : Combine<(node $x, $x), (replace $x)>;

// Products and quotients.
def mul_of_constants : Combine<(mul (one_use (mul $x, imm:$a)), imm:$b), (mul $x, [{ a.wrapping_mul(b) }])>;
def mul_by_power_of_two : Combine<(mul $x, imm:$c), (shl $x, [{ unsigned(c, bits).trailing_zeros().into() }])>,
    If<[{ unsigned(c, bits).is_power_of_two() }]>;
def mul_by_minus_one : Combine<(mul $x, -1), (sub 0, $x)>;
def mul_by_shifts : Combine<(mul $x, imm:$c), (rust [{ products::by_constant(dag, x, c) }])>;
def mulhu_by_power_of_two
  : Combine<(mulhu $x, imm:$c), (srl $x, [{ (bits - c.trailing_zeros()).into() }])>,
    If<[{ unsigned(c, bits).is_power_of_two() && c & 1 == 0 }]>;
def udiv_by_constant : Combine<(udiv $x, imm:$c), (rust [{ division::unsigned(dag, root, x, c) }])>;
def sdiv_by_constant : Combine<(sdiv $x, imm:$c), (rust [{ division::signed(dag, root, x, c) }])>;
def udiv_by_single_bit : Combine<(udiv $x, (shl 1, $n)), (srl $x, $n)>;
def urem_by_single_bit : Combine<(urem $x, (shl 1, $_n):$bit), (and $x, (add $bit, -1))>;
foreach node = [urem, srem] in {
  def NameOf<node>.Name # "_by_constant"
    : Combine<(node $x, imm:$c), (rust [{ division::remainder(dag, root, x, c) }])>;
  def NameOf<node>.Name # "_from_quotient"
    : Combine<(node $a, $b), (rust [{ products::remainder_from_quotient(dag, root, a, b) }])>;
}

// Overflow.
foreach node = [saddo, uaddo, ssubo, smulo, umulo] in
  def NameOf<node>.Name # "_with_zero" : Combine<(node $_x, 0), (replace 0)>;
def umulo_by_two : Combine<(umulo $x, 2), (uaddo $x, $x)>, If<[{ bits > 1 }]>;
def smulo_by_two : Combine<(smulo $x, 2), (saddo $x, $x)>, If<[{ bits > 2 }]>;
def uaddo_of_narrow : Combine<(uaddo $a, $b), (replace 0)>,
    If<[{ dag.unsigned_width(a).max(dag.unsigned_width(b)) < bits }]>;
def umulo_of_narrow : Combine<(umulo $a, $b), (replace 0)>,
    If<[{ dag.unsigned_width(a) + dag.unsigned_width(b) <= bits }]>;
def smulo_of_narrow : Combine<(smulo $a, $b), (replace 0)>,
    If<[{ dag.signed_width(a) + dag.signed_width(b) <= bits }]>;

// Logic.
def and_of_constants : Combine<(and (and $x, imm:$a), imm:$b), (and $x, [{ a & b }])>;
def or_of_constants : Combine<(or (or $x, imm:$a), imm:$b), (or $x, [{ a | b }])>;
def xor_of_constants : Combine<(xor (xor $x, imm:$a), imm:$b), (xor $x, [{ a ^ b }])>;
def xor_of_own_xor : Combine<(xor (xor $x, $y), $y), (replace $x)>;
def and_of_own_or : Combine<(and (or $x, $_y), $x), (replace $x)>;
def or_of_own_and : Combine<(or (and $x, $_y), $x), (replace $x)>;
def or_of_masks : Combine<(or (and $x, imm:$a), (and $x, imm:$b)), (and $x, [{ a | b }])>;
def and_of_known_zeros : Combine<(and $x, imm:$c), (rust [{ demanded::mask(dag, x, c) }])>;
def and_of_anyext : Combine<(and (anyext $x), imm:$c), (zext (and $x, [{ c }]))>,
    If<[{ unsigned(c, bits) >> dag.ty(x).bits() == 0 }]>;
def and_of_sext_inreg : Combine<(and (sext_inreg $x):$wide, imm:$c), (and $x, $c)>,
    If<[{ unsigned(c, bits) >> dag.inner_type(wide).bits() == 0 }]>;
def or_of_bytes : Combine<(or $a, $b), (rust [{ bytes::gather(dag, root) }])>,
    If<[{ !dag.is_legalized && !dag.is_constant(b) }]>;

// Shifts.
def AreAmounts : Guard<[{ (0..bits.into()).contains(&a) && (0..bits.into()).contains(&b) }]>;
foreach node = [shl, srl] in
  def NameOf<node>.Name # "_twice" : Combine<(node (node $x, imm:$a), imm:$b), (node $x, [{ a + b }])>,
      If<[{ a >= 0 && b >= 0 && a.saturating_add(b) < bits.into() }]>;
def sra_twice : Combine<(sra (sra $x, imm:$a), imm:$b), (sra $x, [{ (a + b).min(i64::from(bits) - 1) }])>,
    When<AreAmounts>;
foreach node = [srl, sra] in
  def "shl_of_exact_" # NameOf<node>.Name
    : Combine<(shl (exact (node $x, imm:$a)), imm:$b), (shl $x, [{ b - a }])>, If<AreAmounts.Test # "&& a <= b">;
foreach node = [shl, srl, sra, rotl, rotr] in
  def NameOf<node>.Name # "_of_zero" : Combine<(node 0, $_n), (replace 0)>;
// The upper part of a product is shifted once.
foreach node = [srl, sra] in
  def NameOf<node>.Name # "_of_upper_part"
    : Combine<(node (one_use (trunc (one_use (srl $x, imm:$a)))), imm:$b), (trunc (node $x, [{ a + b }]))>,
      If<[{ dag.ty(x).bits() <= dag.register_bits() && a == (dag.ty(x).bits() - bits).into()
            && (0..bits.into()).contains(&b) }]>;
def sra_of_shl
  : Combine<(sra (one_use (shl $x, imm:$n)), $n), (rust [{ narrow::sign_extension(dag, x, n) }])>;
def bswap_twice : Combine<(bswap (bswap $x)), (replace $x)>;
foreach node = [ctlz, cttz] in {
  defvar ofNonzero = !cast<SDNode>(NameOf<node>.Name # "_zero_undef");
  def NameOf<node>.Name # "_of_nonzero" : Combine<(node $x), (ofNonzero $x)>, IfLegal<[ofNonzero]>,
      If<[{ dag.known_bits(x).ones != 0 }]>;
  def NameOf<node>.Name # "_from_select" : Combine<(select (seteq $x, 0), imm:$c, (ofNonzero $x)), (node $x)>,
      If<[{ c == bits.into() }]>, IfLegal<[node]>;
}

// Rotates and funnel shifts.
def FillTheWidth : Guard<[{ a > 0 && b > 0 && a.checked_add(b) == Some(bits.into()) }]>;
def IsWidth : Guard<[{ c == bits.into() }]>;
def IsAmountMask : Guard<[{ bits.is_power_of_two() && c == i64::from(bits - 1) }]>;
def rotl_from_constants : Combine<(or (shl $x, imm:$a), (srl $x, imm:$b)), (rotl $x, $a)>, When<FillTheWidth>,
    IfLegal<[rotl]>;
def rotr_from_constants : Combine<(or (shl $x, imm:$a), (srl $x, imm:$b)), (rotr $x, $b)>, When<FillTheWidth>,
    IfLegal<[rotr]>;
def fshl_from_constants : Combine<(or (one_use (shl $x, imm:$a)), (one_use (srl $y, imm:$b))), (fshl $x, $y, $a)>,
    When<FillTheWidth>, IfLegal<[fshl]>;
multiclass RotateFromShifts<SDNode rotate, SDNode along, SDNode back> {
  def _from_shifts : Combine<(or (along $x, $n), (back $x, (sub imm:$c, $n))), (rotate $x, $n)>, When<IsWidth>,
      IfLegal<[rotate]>;
  def _from_masked_shifts
    : Combine<(or (along $x, (and $n, imm:$c)), (back $x, (and (ineg $n), $c))), (rotate $x, $n)>, When<IsAmountMask>,
      IfLegal<[rotate]>;
  def _of_masked_amount : Combine<(rotate $x, (and $n, imm:$c)), (rotate $x, $n)>, When<IsAmountMask>;
}
defm rotl : RotateFromShifts<rotl, shl, srl>;
defm rotr : RotateFromShifts<rotr, srl, shl>;
def fshl_of_one_value : Combine<(fshl $x, $x, $n), (rotl $x, $n)>, IfLegal<[rotl]>;
def fshr_of_one_value : Combine<(fshr $x, $x, $n), (rotr $x, $n)>, IfLegal<[rotr]>;

// Changes of width. One to the type that the value already has builds nothing.
foreach node = [zext, sext, anyext] in {
  def NameOf<node>.Name # "_twice" : Combine<(node (node $x)), (node $x)>;
  def "trunc_of_" # NameOf<node>.Name : Combine<(trunc (node $x)), (node $x)>, If<[{ dag.ty(x).bits() <= bits }]>;
  def "trunc_through_" # NameOf<node>.Name : Combine<(trunc (node $x)), (trunc $x)>, If<[{ dag.ty(x).bits() > bits }]>;
}
def trunc_twice : Combine<(trunc (trunc $x)), (trunc $x)>;
def sext_of_zext : Combine<(sext (zext $x)), (zext $x)>;
foreach node = [zext, sext] in
  def "anyext_of_" # NameOf<node>.Name : Combine<(anyext (one_use (node $x))), (node $x)>;
def anyext_of_trunc : Combine<(anyext (trunc $x)), (replace $x)>, If<[{ dag.ty(x) == dag.ty(root) }]>;
def zext_of_trunc : Combine<(zext (trunc $x):$cut), (replace $x)>,
    If<[{ dag.ty(x) == dag.ty(root) && dag.fits_unsigned(x, dag.ty(cut).bits()) }]>;
def sext_of_trunc : Combine<(sext (trunc $x):$cut), (replace $x)>,
    If<[{ dag.ty(x) == dag.ty(root) && dag.fits_signed(x, dag.ty(cut).bits()) }]>;
def sext_inreg_of_extended : Combine<(sext_inreg $x), (replace $x)>,
    If<[{ dag.fits_signed(x, dag.inner_type(root).bits()) }]>;
def bitconvert_twice : Combine<(bitconvert (bitconvert $x)), (bitconvert $x)>;

// Loads.
foreach node = [zext, sext, anyext, sext_inreg] in
  def NameOf<node>.Name # "_into_load" : Combine<(node $x), (rust [{ loads::extend(dag, root, x) }])>;
def sext_into_shared_load
  : Combine<(sext $x), (rust [{ loads::extend_shared(dag, root, x) }])> { let AddedComplexity = -5; }
foreach node = [trunc, sext_inreg] in
  def NameOf<node>.Name # "_narrows_load" : Combine<(node $_x), (rust [{ loads::narrow(dag, root) }])>;
foreach node = [and, srl, sra] in
  def NameOf<node>.Name # "_narrows_load" : Combine<(node $_x, imm:$_c), (rust [{ loads::narrow(dag, root) }])>;
foreach node = [seteq, setne] in
  def NameOf<node>.Name # "_narrows_load"
    : Combine<(node (one_use (and $x, imm:$c)), 0), (rust [{ loads::test_byte(dag, root, x, c) }])>,
      When<BeforeLegalizing>;
def load_from_earlier : Combine<(load $_p), (rust [{ loads::forward(dag, root) }])>, When<BeforeLegalizing>;

// Stores.
def store_of_trunc : Combine<(store (trunc $x), $p), (rust [{ stores::truncating(dag, root, x) }])>;
def truncstore_of_trunc : Combine<(truncstore (trunc $x), $p), (rust [{ stores::truncating(dag, root, x) }])>;
def truncstore_of_mask : Combine<(truncstore (and $x, imm:$c), $p), (truncstore $x, $p)>,
    If<[{ unsigned(!c, dag.inner_type(root).bits()) == 0 }]>;
def truncstore_of_sext_inreg : Combine<(truncstore (sext_inreg $x):$wide, $p), (truncstore $x, $p)>,
    If<[{ dag.inner_type(root).bits() <= dag.inner_type(wide).bits() }]>;
def store_of_fpimm : Combine<(store fpimm:$c, $p), (rust [{ stores::as_integer(dag, root, c) }])>;
def bitwise : PatFrags<(ops node:$a, node:$b), [(and $a, $b), (or $a, $b), (xor $a, $b)]>;
def store_of_one_changed_byte
  : Combine<(store (one_use (bitwise $x, imm:$c)), $_p), (rust [{ stores::narrow_update(dag, root, x, c) }])>;
foreach node = [store, truncstore] in
  def NameOf<node>.Name # "_with_earlier"
    : Combine<(node $_x, $_p), (rust [{ stores::with_earlier(dag, root) }])>, When<BeforeLegalizing>;

// Conditions.
defvar integerComparisons = [seteq, setne, setlt, setle, setgt, setge, setult, setule, setugt, setuge];
def not_of_comparison : Combine<(xor $c, 1), (rust [{ conditions::invert(dag, c) }])>;
foreach node = [seteq, setle, setule] in
  def NameOf<node>.Name # "_of_same" : Combine<(node $x, $x), (replace 1)>;
foreach node = [setne, setlt, setult] in
  def NameOf<node>.Name # "_of_same" : Combine<(node $x, $x), (replace 0)>;
foreach node = integerComparisons in
  def NameOf<node>.Name # "_by_known_bits"
    : Combine<(node $x, imm:$c), (rust [{ conditions::by_known_bits(dag, root, x, c) }])>;
foreach node = [seteq, setne] in {
  def NameOf<node>.Name # "_of_xor" : Combine<(node (one_use (xor $a, $b)), 0), (node $a, $b)>;
  def NameOf<node>.Name # "_of_sub" : Combine<(node (one_use (sub $a, $b)), 0), (node $a, $b)>;
  def NameOf<node>.Name # "_of_sum"
    : Combine<(node (one_use (add $x, imm:$a)), imm:$b), (node $x, [{ b.wrapping_sub(a) }])>;
}
// Without an instruction that counts bits, a test for one at most clears the lowest.
let Condition = Guard<[{ !dag.legality.has(op::CTPOP, dag.legality.promoted(dag.ty(x))) && bits > 1 }]> in {
  def at_most_one_bit : Combine<(setult (one_use (ctpop $x)), 2), (seteq (and $x, (add $x, -1)), 0)>;
  def several_bits : Combine<(setugt (one_use (ctpop $x)), 1), (setne (and $x, (add $x, -1)), 0)>;
  def just_one_bit : Combine<(seteq (one_use (ctpop $x)), 1), (setugt (xor $x, (add $x, -1)), (add $x, -1))>;
  def not_just_one_bit : Combine<(setne (one_use (ctpop $x)), 1), (setule (xor $x, (add $x, -1)), (add $x, -1))>;
}
// A comparison with zero is the cheapest on most machines.
def setgt_minus_one : Combine<(setgt $x, -1), (setge $x, 0)>;
def setlt_one : Combine<(setlt $x, 1), (setle $x, 0)>, If<[{ bits > 1 }]>;
def setult_one : Combine<(setult $x, 1), (seteq $x, 0)>;
def setuge_one : Combine<(setuge $x, 1), (setne $x, 0)>;
def setugt_zero : Combine<(setugt $x, 0), (setne $x, 0)>;
def setule_zero : Combine<(setule $x, 0), (seteq $x, 0)>;

// Selections.
def FitsCondition : Guard<[{ dag.ty(c).bits() <= bits }]>;
def AddsCheaply : Guard<[{ dag.ty(c).bits() <= bits && bits <= dag.register_bits() && dag.register_bits() > 8 }]>;
def select_of_not : Combine<(select (xor $c, 1), $a, $b), (select $c, $b, $a)>;
def select_of_same : Combine<(select $_c, $a, $a), (replace $a)>;
def select_twice_if_true : Combine<(select $c, (select $c, $a, $_b), $d), (select $c, $a, $d)>;
def select_twice_if_false : Combine<(select $c, $a, (select $c, $_b, $d)), (select $c, $a, $d)>;
def select_of_one_or_zero : Combine<(select $c, 1, 0), (zext $c)>, When<FitsCondition>;
def select_of_all_or_none : Combine<(select $c, -1, 0), (sub 0, (zext $c))>, When<FitsCondition>;
def select_of_bit_or_zero : Combine<(select $c, imm:$a, 0), (shl (zext $c), [{ a.trailing_zeros().into() }])>,
    If<AddsCheaply.Test # "&& a > 0 && a.count_ones() == 1">;
def select_of_successor : Combine<(select $c, imm:$a, imm:$b), (add (zext $c), $b)>,
    If<AddsCheaply.Test # "&& b.checked_add(1) == Some(a)">;
def select_of_predecessor : Combine<(select (one_use $c), imm:$a, imm:$b), (add (zext (xor $c, 1)), $a)>,
    If<AddsCheaply.Test # "&& a.checked_add(1) == Some(b) && dag.is_comparison(c)">;
def select_as_and : Combine<(select i1:$c, i1:$a, 0), (and $c, $a)>;
def select_as_or : Combine<(select i1:$c, 1, i1:$b), (or $c, $b)>;
multiclass Extremes<SDNode less, SDNode least, SDNode most> {
  def _as_min : Combine<(select (less $a, $b), $a, $b), (least $a, $b)>, IfLegal<[least]>;
  def _as_max : Combine<(select (less $a, $b), $b, $a), (most $a, $b)>, IfLegal<[most]>;
}
defm select_of_setlt : Extremes<setlt, smin, smax>;
defm select_of_setle : Extremes<setle, smin, smax>;
defm select_of_setult : Extremes<setult, umin, umax>;
defm select_of_setule : Extremes<setule, umin, umax>;
def negative : PatFrags<(ops node:$x), [(setlt $x, 0), (setle $x, 0)]>;
def positive : PatFrags<(ops node:$x), [(setgt $x, 0), (setge $x, 0)]>;
def select_of_negative_as_abs : Combine<(select (negative $x), (ineg $x), $x), (abs $x)>, IfLegal<[abs]>;
def select_of_positive_as_abs : Combine<(select (positive $x), $x, (ineg $x)), (abs $x)>, IfLegal<[abs]>;
def abs_of_negation : Combine<(abs (ineg $x)), (abs $x)>;
def abs_of_positive : Combine<(abs $x), (replace $x)>, If<[{ dag.unsigned_width(x) < bits }]>;
def sign_of_setlt : Combine<(sext (setlt $x, 0)), (rust [{ Some(dag.by_constant(op::SRA, x, bits - 1)) }])>,
    If<[{ !dag.is_legalized && dag.ty(x) == dag.ty(root) }]>;

// Floats. Only `contract`, `arcp`, `nsz`, `nnan` and `reassoc` let a result change.
class IsPowerOfTwo<int exponent>
  : Guard<"unsigned(c, bits) == FloatFormat::of(dag.ty(root)).power_of_two(" # exponent # ") as u64">;
def fneg_twice : Combine<(fneg (fneg $x)), (replace $x)>;
foreach node = [fneg, fabs] in
  def "fabs_of_" # NameOf<node>.Name : Combine<(fabs (node $x)), (fabs $x)>;
def fadd_of_fneg : Combine<(fadd $x, (fneg $y)), (fsub $x, $y)>;
def fsub_of_fneg : Combine<(fsub $x, (fneg $y)), (fadd $x, $y)>;
def fmul_of_fnegs : Combine<(fmul (fneg $x), (fneg $y)), (fmul $x, $y)>;
def fneg_of_fsub : Combine<(fneg (one_use (nsz (fsub $x, $y)))), (fsub $y, $x)>;
def fadd_of_zero : Combine<(nsz (fadd $x, fpimm:$c)), (replace $x)>, If<[{ c == 0 }]>;
let Condition = BeforeLegalizing in {
  foreach node = [fadd, fmul] in
    def NameOf<node>.Name # "_of_constants"
      : Combine<(reassoc (nsz (node (reassoc (node $x, fpimm:$a)), fpimm:$b))),
                (reassoc (nsz (node $x, (node $a, $b))))>;
  def fsub_of_same : Combine<(nnan (fsub $x, $x)), (rust [{ Some(dag.constant(dag.ty(x), 0)) }])>;
}
def seto_of_numbers : Combine<(nnan (seto $_a, $_b)), (replace 1)>;
def setuo_of_numbers : Combine<(nnan (setuo $_a, $_b)), (replace 0)>;
def fmul_by_one : Combine<(fmul $x, fpimm:$c), (replace $x)>, When<IsPowerOfTwo<0>>;
def fmul_by_two : Combine<(fmul $x, fpimm:$c), (fadd $x, $x)>, When<IsPowerOfTwo<1>>;
def fdiv_by_constant : Combine<(fdiv $x, $d), (rust [{ products::by_reciprocal(dag, root, x, d) }])>,
    When<BeforeLegalizing>;
def fpround_of_fpextend : Combine<(fpround (fpextend $x)), (replace $x)>,
    If<[{ !dag.is_legalized && dag.ty(x) == dag.ty(root) }]>;
def product : PatFrag<(ops node:$a, node:$b), (one_use (contract (fmul $a, $b)))>;
let MustBeLegal = [fma] in {
  def fma_from_fadd : Combine<(contract (fadd (product $a, $b), $c)), (fma $a, $b, $c)>;
  def fma_from_fsub : Combine<(contract (fsub (product $a, $b), $c)), (fma $a, $b, (fneg $c))>;
  def fma_from_reverse_fsub : Combine<(contract (fsub $c, (product $a, $b))), (fma (fneg $a), $b, $c)>;
}

// Lanes.
let Condition = BeforeLegalizing in {
  def extractelt_from_source : Combine<(extractelt $_v, $_n), (rust [{ demanded::lane(dag, root) }])>;
  def insertelt_twice : Combine<(insertelt (insertelt $v, $_a, $n), $b, $n), (insertelt $v, $b, $n)>;
  def insertelt_of_own_lane : Combine<(insertelt $v, (extractelt $v, $n), $n), (replace $v)>;
  def shuffle_of_demanded_lanes : Combine<(shuffle $_a, $_b, $_order), (rust [{ demanded::lanes(dag, root) }])>;
}

// Last come the searches for bits that nothing needs, and for a narrower type.
let AddedComplexity = -10 in {
  foreach node = [and, or, shl, srl, sra] in
    def NameOf<node>.Name # "_of_demanded_bits" : Combine<(node $_x, imm:$_c), (rust [{ demanded::bits(dag, root) }])>;
  foreach node = [trunc, sext_inreg] in
    def NameOf<node>.Name # "_of_demanded_bits" : Combine<(node $_x), (rust [{ demanded::bits(dag, root) }])>;
  def truncstore_of_demanded_bits : Combine<(truncstore $_x, $_p), (rust [{ demanded::bits(dag, root) }])>;
  def trunc_of_operation : Combine<(trunc $x), (rust [{ narrow::truncation(dag, root, x) }])>;
  let Condition = TakesSeveralRegisters in {
    foreach node = [add, mul, and, or, xor, shl, srl, sra, udiv, urem, sdiv, srem] in
      def NameOf<node>.Name # "_in_fewer_bits" : Combine<(node $_a, $_b), (rust [{ narrow::operation(dag, root) }])>;
    def select_in_fewer_bits : Combine<(select $_c, $_a, $_b), (rust [{ narrow::operation(dag, root) }])>;
    foreach node = integerComparisons in
      def NameOf<node>.Name # "_in_fewer_bits"
        : Combine<(node $a, $b), (rust [{ narrow::comparison(dag, root, a, b) }])>;
  }
}
