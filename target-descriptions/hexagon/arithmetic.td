// Constants, integers and floats. The form with an extender is selected, and shortened where the constant fits.

def MOV : Plain<0x7060C000, Any, (outs GPR:$d), (ins GPR:$s), "$d = $s">;
def : Drop<(MOV $d, $d)>;
def COMBINE : Plain<0xF500C000, Any, (outs PAIR:$d), (ins GPR:$s, GPR:$t), "$d = combine($s,$t)">;
def MOV64 : Pseudo<(outs PAIR:$d), (ins PAIR:$s), [(COMBINE $d, (hi $s), (lo $s))]>;
def : Drop<(MOV64 $d, $d)>;

def SET : Plain<0x7800C000, Any, (outs GPR:$d), (ins SImm<16>:$i), "$d = #$i"> {
  let Inst{23-22} = i{15-14};
  let Inst{20-16} = i{13-9};
  let Inst{13-5} = i{8-0};
}
def SET_X : Extended<0x7800C000, Any, (outs GPR:$d), (ins word:$i), "$d = #$i">;
def : Shorten<(SET_X $d, SImm<16>:$i), (SET $d, $i)>;
def SET_PAIR : WithByte<0x7C00C000, Any, (outs PAIR:$d), (ins SImm<8>:$i, SImm<8>:$j), "$d = combine(#$i,#$j)"> {
  bits<8> j;
  let Inst{22-16} = j{7-1};
  let Inst{13} = j{0};
}
def SET64 : Pseudo<(outs PAIR:$d), (ins word:$high, word:$low), [(SET_X (lo $d), $low), (SET_X (hi $d), $high)]>;
def : Shorten<(SET64 $d, SImm<8>:$high, SImm<8>:$low), (SET_PAIR $d, $high, $low)>;
defvar low = [{ c as i32 as i64 }];
defvar high = [{ c >> 32 }];
def : Pat<(i32 imm:$c), (SET_X $c)>;
def : Pat<(f32 fpimm:$c), (SET_X low)>;
def : Pat<(i64 imm:$c), (SET64 high, low)>;
def : Pat<(f64 fpimm:$c), (SET64 high, low)>;

// Words.
def ADD : Binary<0xF300C000, Any, "add($s,$t)", add>;
def SUB : Binary<0xF320C000, Any, "sub($t,$s)", sub, GPR, i32, true>;
def AND : Binary<0xF100C000, Any, "and($s,$t)", and>;
def OR : Binary<0xF120C000, Any, "or($s,$t)", or>;
def XOR : Binary<0xF160C000, Any, "xor($s,$t)", xor>;
def ANDN : Binary<0xF180C000, Any, "and($t,~$s)", PatFrag<(ops node:$a, node:$b), (and (not $a), $b)>>;
def MPYI : Binary<0xED00C000, Upper, "mpyi($s,$t)", mul>;
def MPY : Binary<0xED00C020, Upper, "mpy($s,$t)", mulhs>;
def MPYU : Binary<0xED40C020, Upper, "mpyu($s,$t)", mulhu>;
def ASL : Binary<0xC640C080, Upper, "asl($s,$t)", shl>;
def ASR : Binary<0xC640C000, Upper, "asr($s,$t)", sra>;
def LSR : Binary<0xC640C040, Upper, "lsr($s,$t)", srl>;
def MAX : Binary<0xD5C0C000, Upper, "max($s,$t)", smax>;
def MAXU : Binary<0xD5C0C080, Upper, "maxu($s,$t)", umax>;
def MIN : Binary<0xD5A0C000, Upper, "min($t,$s)", smin>;
def MINU : Binary<0xD5A0C080, Upper, "minu($t,$s)", umin>;
def ABS : Unary<0x8C80C080, Upper, "abs", abs>;
def CL0 : Unary<0x8C00C0A0, Upper, "cl0", ctlz>;
def CT0 : Unary<0x8C40C080, Upper, "ct0", cttz>;
def BREV : Unary<0x8C40C0C0, Upper, "brev", bitreverse>;
def SWIZ : Unary<0x8C80C0E0, Upper, "swiz", bswap>;
def SXTB : Unary<0x70A0C000, Any, "sxtb", sext_inreg_i8>;
def SXTH : Unary<0x70E0C000, Any, "sxth", sext_inreg_i16>;
def ZXTH : Unary<0x70C0C000, Any, "zxth", PatFrag<(ops node:$a), (and $a, 0xFFFF)>>;

def ADDI : Plain<0xB000C000, Any, (outs GPR:$d), (ins GPR:$s, SImm<16>:$i), "$d = add($s,#$i)"> {
  let Inst{27-21} = i{15-9};
  let Inst{13-5} = i{8-0};
}
def ADDI_X : Extended<0xB000C000, Any, (outs GPR:$d), (ins GPR:$s, word:$i), "$d = add($s,#$i)">;
def : Shorten<(ADDI_X $d, $s, SImm<16>:$i), (ADDI $d, $s, $i)>;
def : Pat<(add i32:$a, imm:$c), (ADDI_X $a, $c)>;
def : Pat<(i32 frameindex:$object), (ADDI_X $object, 0)>;
def : Pat<(add_like frameindex:$object, SImm<16>:$c), (ADDI_X $object, $c)>;
multiclass Constant<int base, string text> {
  def "" : WithTen<base, (outs GPR:$d), (ins GPR:$s, SImm<10>:$i), text>;
  def _X : Extended<base, Any, (outs GPR:$d), (ins GPR:$s, word:$i), text>;
  def : Shorten<(!cast<Instruction>(NAME # "_X") $d, $s, SImm<10>:$i), (!cast<Instruction>(NAME) $d, $s, $i)>;
}
defm ANDI : Constant<0x7600C000, "$d = and($s,#$i)">;
defm ORI : Constant<0x7680C000, "$d = or($s,#$i)">;
defm SUBI : Constant<0x7640C000, "$d = sub(#$i,$s)">;
def : Pat<(and i32:$a, imm:$c), (ANDI_X $a, $c)>;
def : Pat<(or i32:$a, imm:$c), (ORI_X $a, $c)>;
def : Pat<(sub (i32 imm:$c), $a), (SUBI_X $a, $c)>;
def : Pat<(not i32:$a), (SUBI_X $a, -1)>;
def MPYI_I : WithByte<0xE000C000, Upper, (outs GPR:$d), (ins GPR:$s, UImm<8>:$i), "$d = +mpyi($s,#$i)">;
def : Pat<(mul i32:$a, UImm<8>:$c), (MPYI_I $a, $c)>;

multiclass Shift<int base, RegisterClass RC, string text, SDNode operation> {
  def "" : WithAmount<base, RC, (ins), text>;
  def : Pat<(operation RC:$a, UImm<!if(!eq(RC, PAIR), 6, 5)>:$n), (!cast<Instruction>(NAME) $a, $n)>;
}
defm ASL_I : Shift<0x8C00C040, GPR, "$d = asl($s,#$i)", shl>;
defm ASR_I : Shift<0x8C00C000, GPR, "$d = asr($s,#$i)", sra>;
defm LSR_I : Shift<0x8C00C020, GPR, "$d = lsr($s,#$i)", srl>;
def ROL_I : WithAmount<0x8C00C060, GPR, (ins), "$d = rol($s,#$i)">;
def : Pat<(rotl i32:$a, imm:$n), (ROL_I $a, [{ n & 31 }])>;
defm ASL64_I : Shift<0x8000C040, PAIR, "$d = asl($s,#$i)", shl>;
defm ASR64_I : Shift<0x8000C000, PAIR, "$d = asr($s,#$i)", sra>;
defm LSR64_I : Shift<0x8000C020, PAIR, "$d = lsr($s,#$i)", srl>;
def EXTRACTU : WithAmount<0x8D00C000, GPR, (ins UImm<5>:$j), "$d = extractu($s,#$i,#$j)"> {
  bits<5> j;
  let Inst{22-21} = j{4-3};
  let Inst{7-5} = j{2-0};
}
def mask : ImmLeaf<i32, [{ imm > 0 && (imm + 1).count_ones() == 1 }]>;
defvar ones = [{ c.count_ones().into() }];
def : Pat<(and (srl i32:$a, UImm<5>:$n), mask:$c), (EXTRACTU $n, $a, ones)>;
def : Pat<(and i32:$a, mask:$c), (EXTRACTU 0, $a, ones)>, If<[{ c > 511 && c != 0xFFFF }]>;

// These also take the old value of their result.
def ADDASL : Plain<0xC400C000, Upper, (outs GPR:$d), (ins GPR:$t, GPR:$s, UImm<3>:$i), "$d = addasl($t,$s,#$i)"> {
  let Inst{7-5} = i{2-0};
  let Pattern = [(set GPR:$d, (add GPR:$t, (shl GPR:$s, UImm<3>:$i)))];
}
class Accumulates<int base, string text, SDNode outer, SDNode inner>
  : Plain<base, Upper, (outs GPR:$d), (ins GPR:$a, GPR:$s, GPR:$t), text>, Tied {
  let Pattern = [(set GPR:$d, (outer GPR:$a, (inner GPR:$s, GPR:$t)))];
}
def MPYI_ADD : Accumulates<0xEF00C000, "$d += mpyi($s,$t)", add, mul>;
def ADD_ADD : Accumulates<0xEF00C020, "$d += add($s,$t)", add, add>;
def ASL_OR : Accumulates<0xCC00C080, "$d |= asl($s,$t)", or, shl>;
def XOR_XOR : Accumulates<0xEF80C060, "$d ^= xor($s,$t)", xor, xor>;
class ShiftsInto<int base, string text, SDNode outer, SDNode inner> : WithAmount<base, GPR, (ins GPR:$a), text>, Tied {
  let Pattern = [(set GPR:$d, (outer GPR:$a, (inner GPR:$s, UImm<5>:$i)))];
}
def ASL_I_OR : ShiftsInto<0x8E40C0C0, "$d |= asl($s,#$i)", or, shl>;
def LSR_I_XOR : ShiftsInto<0x8E80C020, "$d ^= lsr($s,#$i)", xor, srl>;

// Pairs.
def ADD64 : Binary<0xD300C0E0, Upper, "add($s,$t)", add, PAIR>;
def SUB64 : Binary<0xD320C0E0, Upper, "sub($t,$s)", sub, PAIR, i64, true>;
def AND64 : Binary<0xD3E0C000, Upper, "and($s,$t)", and, PAIR>;
def OR64 : Binary<0xD3E0C040, Upper, "or($s,$t)", or, PAIR>;
def XOR64 : Binary<0xD3E0C080, Upper, "xor($s,$t)", xor, PAIR>;
def MAX64 : Binary<0xD3C0C080, Upper, "max($s,$t)", smax, PAIR>;
def MAXU64 : Binary<0xD3C0C0A0, Upper, "maxu($s,$t)", umax, PAIR>;
def MIN64 : Binary<0xD3A0C0C0, Upper, "min($t,$s)", smin, PAIR>;
def MINU64 : Binary<0xD3A0C0E0, Upper, "minu($t,$s)", umin, PAIR>;
def NEG64 : Unary<0x8080C0A0, Upper, "neg", ineg, PAIR>;
def NOT64 : Unary<0x8080C080, Upper, "not", not, PAIR>;
def ABS64 : Unary<0x8080C0C0, Upper, "abs", abs, PAIR>;
def BREV64 : Unary<0x80C0C0C0, Upper, "brev", bitreverse, PAIR>;
def SXTW : Unary<0x8440C000, Upper, "sxtw", sext, PAIR, GPR>;
def ZXTW : WithByte<0x7320E000, Any, (outs PAIR:$d), (ins SImm<8>:$i, GPR:$s), "$d = combine(#$i,$s)">;
def LOW : Pseudo<(outs GPR:$d), (ins PAIR:$s), [(MOV $d, (lo $s))]>;
def HIGH : Pseudo<(outs GPR:$d), (ins PAIR:$s), [(MOV $d, (hi $s))]>;
foreach extend = [zext, anyext] in
  def : Pat<(i64 (extend $a)), (ZXTW 0, $a)>;
def : Pat<(i32 (trunc $a)), (LOW $a)>;
def : Pat<(i32 (trunc (srl $a, 32))), (HIGH $a)>;
def : Pat<(sext_inreg_i32 i64:$a), (SXTW (LOW $a))>;
def ASL64 : Plain<0xC380C080, Upper, (outs PAIR:$d), (ins PAIR:$s, GPR:$t), "$d = asl($s,$t)">;
def ASR64 : Plain<0xC380C000, Upper, (outs PAIR:$d), (ins PAIR:$s, GPR:$t), "$d = asr($s,$t)">;
def LSR64 : Plain<0xC380C040, Upper, (outs PAIR:$d), (ins PAIR:$s, GPR:$t), "$d = lsr($s,$t)">;
def : Pat<(shl i64:$a, $n), (ASL64 $a, (LOW $n))>;
def : Pat<(sra i64:$a, $n), (ASR64 $a, (LOW $n))>;
def : Pat<(srl i64:$a, $n), (LSR64 $a, (LOW $n))>;
def : Pat<(rotl i32:$a, $n), (HIGH (ASL64 (COMBINE $a, $a), (ANDI $n, 31)))>;
def CL0_64 : Plain<0x8840C040, Upper, (outs GPR:$d), (ins PAIR:$s), "$d = cl0($s)">;
def CT0_64 : Plain<0x88E0C040, Upper, (outs GPR:$d), (ins PAIR:$s), "$d = ct0($s)">;
def POPCOUNT : Plain<0x8860C060, Upper, (outs GPR:$d), (ins PAIR:$s), "$d = popcount($s)">;
def : Pat<(ctlz i64:$a), (ZXTW 0, (CL0_64 $a))>;
def : Pat<(cttz i64:$a), (ZXTW 0, (CT0_64 $a))>;
def : Pat<(ctpop i64:$a), (ZXTW 0, (POPCOUNT $a))>;
def : Pat<(ctpop i32:$a), (POPCOUNT (ZXTW 0, $a))>;
def : Pat<(bswap i64:$a), (COMBINE (SWIZ (LOW $a)), (SWIZ (HIGH $a)))>;
def MPY64 : Plain<0xE500C000, Upper, (outs PAIR:$d), (ins GPR:$s, GPR:$t), "$d = mpy($s,$t)">;
def MPYU64 : Plain<0xE540C000, Upper, (outs PAIR:$d), (ins GPR:$s, GPR:$t), "$d = mpyu($s,$t)">;
def : Pat<(mul (i64 (sext $a)), (sext $b)), (MPY64 $a, $b)>;
def : Pat<(mul (i64 (zext $a)), (zext $b)), (MPYU64 $a, $b)>;
def MUL64 : Pseudo<(outs PAIR:$d), (ins PAIR:$a, PAIR:$b),
                   [(MPYU64 $d, (lo $a), (lo $b)), (MPYI_ADD (hi $d), (hi $d), (lo $a), (hi $b)),
                    (MPYI_ADD (hi $d), (hi $d), (hi $a), (lo $b))]>, Early {
  let Pattern = [(set PAIR:$d, (mul PAIR:$a, $b))];
}

// Floats are in the same registers.
foreach types = [[i32, f32], [f32, i32], [i64, f64], [f64, i64]] in {
  defvar from = types[1];
  def : Pat<(types[0] (bitconvert from:$a)), (retype $a)>;
}
def SFADD : Binary<0xEB00C000, Upper, "sfadd($s,$t)", fadd, GPR, f32>;
def SFSUB : Binary<0xEB00C020, Upper, "sfsub($s,$t)", fsub, GPR, f32>;
def SFMPY : Binary<0xEB40C000, Upper, "sfmpy($s,$t)", fmul, GPR, f32>;
def DFADD : Binary<0xE800C060, Upper, "dfadd($s,$t)", fadd, PAIR, f64>;
def DFSUB : Binary<0xE880C060, Upper, "dfsub($s,$t)", fsub, PAIR, f64>;
def SFFMA : Plain<0xEF00C080, Upper, (outs GPR:$d), (ins GPR:$a, GPR:$s, GPR:$t), "$d += sfmpy($s,$t)">, Tied {
  let Pattern = [(set GPR:$d, (fma f32:$s, $t, $a))];
}
class Converts<int base, string text, SDNode operation, ValueType to, ValueType from>
  : Plain<base, Upper, (outs !if(!eq(to.Width, 64), PAIR, GPR):$d), (ins !if(!eq(from.Width, 64), PAIR, GPR):$s),
          text> {
  let Pattern = [(set to:$d, (operation from:$s))];
}
def SF2DF : Converts<0x8480C000, "$d = convert_sf2df($s)", fpextend, f64, f32>;
def DF2SF : Converts<0x8800C020, "$d = convert_df2sf($s)", fpround, f32, f64>;
def W2SF : Converts<0x8B40C000, "$d = convert_w2sf($s)", sint_to_fp, f32, i32>;
def SF2W : Converts<0x8B80C020, "$d = convert_sf2w($s):chop", fp_to_sint, i32, f32>;
def UW2SF : Converts<0x8B20C000, "$d = convert_uw2sf($s)", uint_to_fp, f32, i32>;
def SF2UW : Converts<0x8B60C020, "$d = convert_sf2uw($s):chop", fp_to_uint, i32, f32>;
def W2DF : Converts<0x8480C040, "$d = convert_w2df($s)", sint_to_fp, f64, i32>;
def DF2W : Converts<0x88E0C020, "$d = convert_df2w($s):chop", fp_to_sint, i32, f64>;
def UW2DF : Converts<0x8480C020, "$d = convert_uw2df($s)", uint_to_fp, f64, i32>;
def DF2UW : Converts<0x88A0C020, "$d = convert_df2uw($s):chop", fp_to_uint, i32, f64>;
def D2SF : Converts<0x8840C020, "$d = convert_d2sf($s)", sint_to_fp, f32, i64>;
def SF2D : Converts<0x8480C0C0, "$d = convert_sf2d($s):chop", fp_to_sint, i64, f32>;
def UD2SF : Converts<0x8820C020, "$d = convert_ud2sf($s)", uint_to_fp, f32, i64>;
def SF2UD : Converts<0x8480C0A0, "$d = convert_sf2ud($s):chop", fp_to_uint, i64, f32>;
def D2DF : Converts<0x80E0C060, "$d = convert_d2df($s)", sint_to_fp, f64, i64>;
def DF2D : Converts<0x80E0C0C0, "$d = convert_df2d($s):chop", fp_to_sint, i64, f64>;
def UD2DF : Converts<0x80E0C040, "$d = convert_ud2df($s)", uint_to_fp, f64, i64>;
def DF2UD : Converts<0x80E0C0E0, "$d = convert_df2ud($s):chop", fp_to_uint, i64, f64>;

// There is no division, and no product of doubles.
foreach mode = [Mode<i32, "si">, Mode<i64, "di">] in
  foreach n = 0...3 in {
    defvar operation = [sdiv, udiv, srem, urem][n];
    defvar name = ["div", "udiv", "mod", "umod"][n];
    def : Libcall<operation, [mode.Type], "__hexagon_" # name # mode.Name # "3">;
  }
def : Libcall<fdiv, [f32], "__hexagon_divsf3">;
def : Libcall<fdiv, [f64], "__hexagon_divdf3">;
def : Libcall<fmul, [f64], "__hexagon_muldf3">;

// A `long double` is shorter here.
defm : MathCalls<f128, "f128">;
