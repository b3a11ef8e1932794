// What operations become where they are not legal. Each holds at every width, and lane by lane on vectors.

defvar topBit = [{ i64::from(bits - 1) }];
defvar width = [{ i64::from(bits) }];

def smin_by_select : Expand<(smin $a, $b), (select (setlt $a, $b), $a, $b)>;
def smax_by_select : Expand<(smax $a, $b), (select (setgt $a, $b), $a, $b)>;
def umin_by_select : Expand<(umin $a, $b), (select (setult $a, $b), $a, $b)>;
def umax_by_select : Expand<(umax $a, $b), (select (setugt $a, $b), $a, $b)>;
def abs_by_sign : Expand<(abs $x), (sub (xor $x, (sra $x, topBit):$sign), $sign)>;

def urem_by_mask : Expand<(urem $a, $b), (and $a, [{ dag.splat_value(b).unwrap_or(0) - 1 }])>,
    If<[{ dag.splat_value(b).is_some_and(|b| b > 0 && b.count_ones() == 1) }]>;
def srem_by_sdiv : Expand<(srem $a, $b), (sub $a, (mul (sdiv $a, $b), $b))>, IfLegal<[sdiv]>;
def urem_by_udiv : Expand<(urem $a, $b), (sub $a, (mul (udiv $a, $b), $b))>, IfLegal<[udiv]>;
// One call of a routine is better than four.
def mulhu_by_product : Expand<(mulhu $a, $b), (rust [{ arithmetic::double_product(dag, a, b) }])>,
    Building<[zext, mul, srl, trunc]>;
def mulhu_by_halves : Expand<(mulhu $a, $b), (rust [{ arithmetic::high_product(dag, a, b) }])>,
    Building<[mul, add, and, srl]>;
def mulhs_by_mulhu
  : Expand<(mulhs $a, $b), (sub (sub (mulhu $a, $b), (and (sra $a, topBit), $b)), (and (sra $b, topBit), $a))>;

def uaddo_by_compare : Expand<(uaddo $a, $b), (setult (add $a, $b), $a)>;
def saddo_by_signs : Expand<(saddo $a, $b), (setlt (and (xor (add $a, $b):$sum, $a), (xor $sum, $b)), 0)>;
def ssubo_by_signs : Expand<(ssubo $a, $b), (setlt (and (xor $a, $b), (xor $a, (sub $a, $b))), 0)>;
def umulo_by_high_half : Expand<(umulo $a, $b), (setne (mulhu $a, $b), 0)>;
def smulo_by_high_half : Expand<(smulo $a, $b), (setne (mulhs $a, $b), (sra (mul $a, $b), topBit))>;

// The limit on the side of the sign of $a.
defvar signedLimit = (xor (sra $a, topBit), (xor (shl 1, topBit), -1));
def uaddsat_by_select : Expand<(uaddsat $a, $b), (select (setult (add $a, $b):$sum, $a), -1, $sum)>;
def usubsat_by_select : Expand<(usubsat $a, $b), (select (setult $a, $b), 0, (sub $a, $b))>;
def saddsat_by_select : Expand<(saddsat $a, $b), (select (saddo $a, $b), signedLimit, (add $a, $b))>;
def ssubsat_by_select : Expand<(ssubsat $a, $b), (select (ssubo $a, $b), signedLimit, (sub $a, $b))>;
def ushlsat_by_select : Expand<(ushlsat $a, $n), (select (setne (srl (shl $a, $n):$r, $n), $a), -1, $r)>;
def sshlsat_by_select : Expand<(sshlsat $a, $n), (select (setne (sra (shl $a, $n):$r, $n), $a), signedLimit, $r)>;

def rotl_by_rotr : Expand<(rotl $x, $n), (rotr $x, (sub 0, $n))>, When<WidthIsPowerOfTwo>, IfLegal<[rotr]>;
def rotr_by_rotl : Expand<(rotr $x, $n), (rotl $x, (sub 0, $n))>, When<WidthIsPowerOfTwo>, IfLegal<[rotl]>;
def rotl_by_funnel : Expand<(rotl $x, $n), (fshl $x, $x, $n)>;
def rotr_by_funnel : Expand<(rotr $x, $n), (fshr $x, $x, $n)>;
foreach node = [fshl, fshr] in
  def !cast<string>(node) # "_by_constant"
    : Expand<(node $a, $b, $n), (rust [{ arithmetic::funnel_by_constant(dag, root) }])>, If<[{ dag.is_constant(n) }]>;
// The extra step of one bit keeps every amount below the width. It leaves nothing of a single bit.
defvar halfOfB = (srl (and $b, [{ -i64::from(bits > 1) }]), [{ (bits > 1).into() }]);
def fshl_by_shifts : Expand<(fshl $a, $b, $n), (or (shl $a, (urem $n, width):$m), (srl halfOfB, (sub topBit, $m)))>;
def fshr_by_shifts
  : Expand<(fshr $a, $b, $n), (or (srl $b, (urem $n, width):$m), (shl (add $a, $a), (sub topBit, $m)))>;

def ctlz_by_select : Expand<(ctlz $x), (select (seteq $x, 0), width, (ctlz_zero_undef $x))>,
    IfLegal<[ctlz_zero_undef]>;
def cttz_by_select : Expand<(cttz $x), (select (seteq $x, 0), width, (cttz_zero_undef $x))>,
    IfLegal<[cttz_zero_undef]>;
def ctlz_zero_undef_by_ctlz : Expand<(ctlz_zero_undef $x), (ctlz $x)>;
def cttz_zero_undef_by_cttz : Expand<(cttz_zero_undef $x), (cttz $x)>;
def cttz_by_ctpop : Expand<(cttz $x), (ctpop (and (xor $x, -1), (add $x, -1)))>;
def ctlz_by_ctpop : Expand<(ctlz $x), (rust [{ arithmetic::leading_zeros(dag, x) }])>, Building<[or, srl, xor, ctpop]>;
def ctpop_by_sums : Expand<(ctpop $x), (rust [{ arithmetic::count_ones(dag, x) }])>,
    Building<[and, srl, add, sub, mul]>;
def bswap_by_shifts : Expand<(bswap $x), (rust [{ arithmetic::swap_bytes(dag, x) }])>, Building<[and, or, shl, srl]>;
def bitreverse_by_shifts : Expand<(bitreverse $x), (rust [{ arithmetic::reverse_bits(dag, x) }])>,
    Building<[bswap, and, or, shl, srl]>;
def sext_inreg_by_shifts
  : Expand<(sext_inreg $x), (sra (shl $x, [{ i64::from(bits - dag.inner_type(root).bits()) }]:$n), $n)>;

def fmuladd_fused : Expand<(fmuladd $a, $b, $c), (fma $a, $b, $c)>, IfLegal<[fma]>;
def fmuladd_apart : Expand<(fmuladd $a, $b, $c), (fadd (fmul $a, $b), $c)>;
def fneg_by_xor : Expand<(fneg $x), (rust [{ floats::negate(dag, x) }])>, Building<[bitconvert, xor]>;
def fabs_by_and : Expand<(fabs $x), (rust [{ floats::absolute(dag, x) }])>, Building<[bitconvert, and]>;
def fcopysign_by_masks : Expand<(fcopysign $a, $b), (rust [{ floats::copy_sign(dag, a, b) }])>,
    Building<[bitconvert, and, or]>;
foreach node = [fminimum, fmaximum] in
  def !cast<string>(node) # "_by_select" : Expand<(node $a, $b), (rust [{ floats::extreme(dag, root) }])>,
      Building<[bitconvert, and, or, select, setolt, setoeq, setuo, fadd]>;
def fpextend_of_bf16
  : Expand<(f32 (fpextend bf16:$x)), (bitconvert (shl (i32 (anyext (i16 (bitconvert $x)))), 16))>;
def fp_to_uint_by_signed : Expand<(fp_to_uint $x), (rust [{ conversions::to_unsigned(dag, root) }])>,
    Building<[fp_to_sint, fsub, setolt, select, xor]>;
def uint_to_fp_by_signed : Expand<(uint_to_fp $x), (rust [{ conversions::from_unsigned(dag, root) }])>,
    Building<[sint_to_fp, fadd, setlt, select, srl, and, or]>;
foreach node = [fp_to_sint_sat, fp_to_uint_sat] in
  def !cast<string>(node) # "_by_select" : Expand<(node $x), (rust [{ conversions::saturate(dag, root) }])>,
      Building<[fp_to_sint, fp_to_uint, setoge, setogt, setole, setuo, select]>;
def fpround_to_bf16 : Expand<(bf16 (fpround $x)), (rust [{ conversions::to_bfloat(dag, x) }])>,
    Building<[bitconvert, add, and, or, srl, setugt, select, trunc]>;
def fma_in_double : Expand<(fma $a, $b, $c), (rust [{ floats::short_fma(dag, root) }])>, If<[{ bits == 16 }]>,
    Building<[fpextend, fpround, fmul, fadd, fsub, setone, setolt, select, bitconvert]>;
foreach node = [fminimumnum, fmaximumnum] in
  def !cast<string>(node) # "_by_select" : Expand<(node $a, $b), (rust [{ floats::extreme_number(dag, root) }])>,
      Building<[setuo, select, fminimum, fmaximum]>;
def HasArithmetic : Guard<[{ dag.legality.has(op::FADD, dag.ty(root)) }]>;
def fminnum_of_numbers : Expand<(nnan (fminnum $a, $b)), (select (setolt $a, $b), $a, $b)>, When<HasArithmetic>;
def fmaxnum_of_numbers : Expand<(nnan (fmaxnum $a, $b)), (select (setogt $a, $b), $a, $b)>, When<HasArithmetic>;
def fminnum_by_select : Expand<(fminnum $a, $b), (select (setuo $a, $a), $b, (select (setolt $b, $a), $b, $a))>,
    When<HasArithmetic>;
def fmaxnum_by_select : Expand<(fmaxnum $a, $b), (select (setuo $a, $a), $b, (select (setogt $b, $a), $b, $a))>,
    When<HasArithmetic>;
def fround_by_ftrunc
  : Expand<(fround $x), (ftrunc (fadd $x, (fcopysign (rust [{ floats::almost_half(dag, x) }]), $x)))>,
    IfLegal<[ftrunc]>;
def fcanonicalize_by_select : Expand<(fcanonicalize $x), (rust [{ floats::canonicalize(dag, x) }])>,
    Building<[bitconvert, or, setuo, select]>;
