// Simplifications that hold on every target. Constants are already folded and stand on the right.

// Sums. The constant of a sum moves outwards, where an address can take it.
def sub_of_constant : Combine<(sub $x, imm:$c), (add $x, [{ c.wrapping_neg() }])>;
def add_of_constants : Combine<(add (add_like $x, imm:$a), imm:$b), (add $x, [{ a.wrapping_add(b) }])>;
def add_constant_last : Combine<(add (one_use (add $x, imm:$c)), $y), (add (add $x, $y), $c)>,
                        If<[{ dag.constant_value(y).is_none() && dag.is_as_hot(x, root) }]>;
def shl_constant_last
  : Combine<(shl (one_use (add_like $x, imm:$c)), imm:$n), (add (shl $x, $n), [{ c.wrapping_shl(n as u32) }])>,
    If<[{ (1..=3).contains(&n) && i32::try_from(c << n).is_ok() }]>;
def add_of_negation : Combine<(add $x, (ineg $y)), (sub $x, $y)>;
def sub_of_add : Combine<(sub (add $x, $y), $y), (replace $x)>;

// Products and quotients by constants.
def mul_by_power_of_two : Combine<(mul $x, imm:$c), (shl $x, [{ unsigned(c, bits).trailing_zeros().into() }])>,
                          If<[{ unsigned(c, bits).is_power_of_two() }]>;
def mul_by_minus_one : Combine<(mul $x, -1), (sub 0, $x)>;
def udiv_by_constant : Combine<(udiv $x, imm:$c), (rust [{ division::unsigned(dag, root, x, c) }])>;
def sdiv_by_constant : Combine<(sdiv $x, imm:$c), (rust [{ division::signed(dag, root, x, c) }])>;
foreach node = [urem, srem] in
  def !cast<string>(node) # "_by_constant"
    : Combine<(node $x, imm:$c), (rust [{ division::remainder(dag, root, x, c) }])>;

// Masks and shifts.
def and_of_constants : Combine<(and (and $x, imm:$a), imm:$b), (and $x, [{ a & b }])>;
def and_of_known_zeros : Combine<(and $x, imm:$c), (replace $x)>,
                         If<[{ unsigned(!c, bits) & !dag.known_zeros(x) == 0 }]>;
def and_of_anyext : Combine<(and (anyext $x), imm:$c), (zext (and $x, [{ c }]))>,
                    If<[{ unsigned(c, bits) >> dag.ty(x).bits() == 0 }]>;
def and_of_sext_inreg : Combine<(and (sext_inreg $x):$wide, imm:$c), (and $x, $c)>,
                        If<[{ unsigned(c, bits) >> dag.inner_type(wide).bits() == 0 }]>;
foreach node = [shl, srl] in
  def !cast<string>(node) # "_twice" : Combine<(node (node $x, imm:$a), imm:$b), (node $x, [{ a + b }])>,
                                       If<[{ a >= 0 && b >= 0 && a.saturating_add(b) < bits.into() }]>;
def fshl_of_one_value : Combine<(fshl $x, $x, $n), (rotl $x, $n)>, IfLegal<[rotl]>;
def fshr_of_one_value : Combine<(fshr $x, $x, $n), (rotr $x, $n)>, IfLegal<[rotr]>;

// Changes of width. One to the type that the value already has builds nothing.
foreach node = [zext, sext, anyext] in {
  def !cast<string>(node) # "_twice" : Combine<(node (node $x)), (node $x)>;
  def "trunc_of_" # !cast<string>(node) : Combine<(trunc (node $x)), (node $x)>,
                                          If<[{ dag.ty(x).bits() <= bits }]>;
}
def trunc_twice : Combine<(trunc (trunc $x)), (trunc $x)>;
def sext_of_zext : Combine<(sext (zext $x)), (zext $x)>;
def anyext_of_trunc : Combine<(anyext (trunc $x)), (replace $x)>, If<[{ dag.ty(x) == dag.ty(root) }]>;
def zext_of_trunc : Combine<(zext (trunc $x):$narrow), (replace $x)>,
                    If<[{ dag.ty(x) == dag.ty(root) && dag.fits_unsigned(x, dag.ty(narrow).bits()) }]>;
def sext_of_trunc : Combine<(sext (trunc $x):$narrow), (replace $x)>,
                    If<[{ dag.ty(x) == dag.ty(root) && dag.fits_signed(x, dag.ty(narrow).bits()) }]>;
def sext_inreg_of_extended : Combine<(sext_inreg $x), (replace $x)>,
                             If<[{ dag.fits_signed(x, dag.inner_type(root).bits()) }]>;
def bitconvert_twice : Combine<(bitconvert (bitconvert $x)), (bitconvert $x)>;

// Loads that take on what is done to their value, and stores that need less done to theirs.
foreach node = [zext, sext, anyext, sext_inreg] in
  def !cast<string>(node) # "_into_load" : Combine<(node $x), (rust [{ memory::extend_load(dag, root, x) }])>;
def store_of_trunc : Combine<(store (trunc $x), $p), (rust [{ memory::store_narrow(dag, root, x) }])>;
def truncstore_of_mask : Combine<(truncstore (and $x, imm:$c), $p), (truncstore $x, $p)>,
                         If<[{ unsigned(!c, dag.inner_type(root).bits()) == 0 }]>;
def truncstore_of_sext_inreg : Combine<(truncstore (sext_inreg $x):$wide, $p), (truncstore $x, $p)>,
                               If<[{ dag.inner_type(root).bits() <= dag.inner_type(wide).bits() }]>;
def store_of_fpimm : Combine<(store fpimm:$c, $p), (rust [{ memory::store_bits(dag, root, c) }])>;

// Conditions.
def not_of_comparison : Combine<(xor $c, 1), (rust [{ conditions::invert(dag, c) }])>;
def select_of_not : Combine<(select (xor $c, 1), $a, $b), (select $c, $b, $a)>;
def select_of_same : Combine<(select $_c, $a, $a), (replace $a)>;
def select_of_one_or_zero : Combine<(select $c, 1, 0), (zext $c)>, If<[{ dag.ty(c).bits() <= bits }]>;
def select_of_all_or_none : Combine<(select $c, -1, 0), (sub 0, (zext $c))>, If<[{ dag.ty(c).bits() <= bits }]>;
def select_as_and : Combine<(select i1:$c, i1:$a, 0), (and $c, $a)>;
def select_as_or : Combine<(select i1:$c, 1, i1:$b), (or $c, $b)>;
def setne_of_boolean : Combine<(setne $x, 0), (replace $x)>,
                       If<[{ dag.ty(x) == dag.ty(root) && dag.is_comparison(x) }]>;
foreach node = [seteq, setne] in {
  def !cast<string>(node) # "_of_xor" : Combine<(node (one_use (xor $a, $b)), 0), (node $a, $b)>;
  def !cast<string>(node) # "_of_sub" : Combine<(node (one_use (sub $a, $b)), 0), (node $a, $b)>;
}
// A comparison with zero is the cheapest on most machines.
def setgt_minus_one : Combine<(setgt $x, -1), (setge $x, 0)>;
def setlt_one : Combine<(setlt $x, 1), (setle $x, 0)>, If<[{ bits > 1 }]>;
