// Floating point.

class Precision<string letter, RegisterClass class_, ValueType type> {
  string Letter = letter;
  RegisterClass Class = class_;
  ValueType Type = type;
  bit IsDouble = !eq(type, f64);
  string Suffix = ".f" # type.Width;
}
def Single : Precision<"S", SPR, f32>;
def Double : Precision<"D", DPR, f64>;
defvar precisions = [Single, Double];

// A register's number has four bits in one place, and one in another: the highest of a double's, or a single's lowest.
class Float<dag outputs, dag inputs, string text, bit dIsDouble, bit mIsDouble = dIsDouble>
  : Word<outputs, inputs, text> {
  bits<5> d;
  bits<5> n;
  bits<5> m;
  bits<5> Vd = !if(dIsDouble, d, { d{0}, d{4-1} });
  bits<5> Vn = !if(dIsDouble, n, { n{0}, n{4-1} });
  bits<5> Vm = !if(mIsDouble, m, { m{0}, m{4-1} });
}
// `size` is the bit that says that the operation is on doubles.
class FloatUnary<string mnemonic, bits<5> opcode, Precision to, Precision from, bit size, list<dag> sources = []>
  : Float<(outs to.Class:$d), (ins from.Class:$m), mnemonic # "\t$d, $m", to.IsDouble, from.IsDouble> {
  bits<32> Inst = { cc, 0b11101, Vd{4}, 0b11, opcode{4-1}, Vd{3-0}, 0b101, size, opcode{0}, 0b1, Vm{4}, 0b0, Vm{3-0} };
  let Pattern = !foreach(source, sources, (set to.Class:$d, source));
}
class FloatFunction<Precision f, string mnemonic, int opcode, list<dag> sources = []>
  : FloatUnary<mnemonic # f.Suffix, opcode, f, f, f.IsDouble, sources>;
class FloatBinary<Precision f, string mnemonic, bits<4> opcode, dag source, dag kept = (ins)>
  : Float<(outs f.Class:$d), !con(kept, (ins f.Class:$n, f.Class:$m)), mnemonic # f.Suffix # "\t$d, $n, $m",
          f.IsDouble> {
  bits<32> Inst = { cc, 0b1110, opcode{3}, Vd{4}, opcode{2-1}, Vn{3-0}, Vd{3-0}, 0b101, f.IsDouble, Vn{4}, opcode{0},
                    Vm{4}, 0b0, Vm{3-0} };
  let Pattern = [(set f.Class:$d, source)];
  let Latency = 4;
}
class Accumulating<Precision f, string mnemonic, int opcode, dag source>
  : FloatBinary<f, mnemonic, opcode, source, (ins f.Class:$sum)> {
  let Constraints = "$sum = $d";
}

// Moves between the two kinds of register.
class MoveWord<bit toCore, dag outputs, dag inputs, string text> : Float<outputs, inputs, "vmov\t" # text, false> {
  bits<32> Inst = { cc, 0b1110000, toCore, Vn{3-0}, a, 0b1010, Vn{4}, 0b0010000 };
}
def VMOV_TO_S : MoveWord<false, (outs SPR:$n), (ins GPR:$a), "$n, $a">;
def VMOV_FROM_S : MoveWord<true, (outs GPR:$a), (ins SPR:$n), "$a, $n">;
class MovePair<bit toCore, dag outputs, dag inputs, string text> : Float<outputs, inputs, "vmov\t" # text, true> {
  bits<32> Inst = { cc, 0b1100010, toCore, b, a, 0b101100, Vm{4}, 0b1, Vm{3-0} };
}
def VMOV_TO_D : MovePair<false, (outs DPR:$m), (ins GPR:$a, GPR:$b), "$m, $a, $b">;
def VMOV_FROM_D : MovePair<true, (outs GPR:$a, GPR:$b), (ins DPR:$m), "$a, $b, $m">;
def : Pat<(f32 (bitconvert i32:$a)), (VMOV_TO_S $a)>;
def : Pat<(i32 (bitconvert f32:$a)), (VMOV_FROM_S $a)>;
def : Pat<(HPR (bits_to_float i32:$a)), (retype (VMOV_TO_S $a))>;
def : Pat<(i32 (float_to_bits HPR:$a)), (VMOV_FROM_S (retype $a))>;

def join_words : SDNode<SDTypeProfile<1, 2, [SDTCisVT<0, f64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;
def : Pat<(join_words $low, $high), (VMOV_TO_D $low, $high)>;
foreach half = [0, 1] in {
  defvar name = !if(half, "high_word", "low_word");
  def name : SDNode<SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, f64>]>>;
  def "VMOV_FROM_HALF" # half : Pseudo<(outs GPR:$a), (ins DPR:$m), [(VMOV_FROM_S $a, (SubRegister<half> $m))]>;
  def : Pat<(!cast<SDNode>(name) $m), (!cast<Instruction>("VMOV_FROM_HALF" # half) $m)>;
}
def : Fuse<(VMOV_FROM_HALF0 $a, $m), (VMOV_FROM_HALF1 $b, $m), [(VMOV_FROM_D $a, $b, $m)]> { let Apart = ["a"]; }
def : Expand<(f64 (bitconvert i64:$x)), (join_words (i32 (trunc $x)), (i32 (trunc (srl $x, 32))))>;
def : Expand<(i64 (bitconvert f64:$x)), (or (i64 (zext (low_word $x))), (shl (i64 (zext (high_word $x))), 32))>;

// A sign, three bits of exponent and four of fraction.
def small_float : CompoundOperand<(ops UImm<8>:$code), "small_float"> { let ParseMethod = "parse_small_float"; }

class FloatAccess<Precision f, bit isLoad, bit isUp>
  : Float<!if(isLoad, (outs f.Class:$d), (outs)),
          !con(!if(isLoad, (ins), (ins f.Class:$d)), (ins Displaced<isUp, 8, 2>:$p)),
          !if(isLoad, "vldr", "vstr") # "\t$d, $p", f.IsDouble> {
  bits<4> p_base;
  bits<10> p_offset;
  bits<32> Inst = { cc, 0b1101, isUp, Vd{4}, 0b0, isLoad, p_base, Vd{3-0}, 0b101, f.IsDouble, p_offset{9-2} };
  let mayLoad = isLoad;
  let mayStore = !not(isLoad);
}
multiclass FloatAccesses<Precision f, bit isLoad> {
  def _DOWN : FloatAccess<f, isLoad, false>;
  def "" : FloatAccess<f, isLoad, true>;
  defvar up = !cast<Instruction>(NAME);
  defvar down = !cast<Instruction>(NAME # "_DOWN");
  let Condition = IsAligned in {
    def : AccessPattern<!if(isLoad, load, store), f.Class, down, Backward<1020>>;
    def : AccessPattern<!if(isLoad, load, store), f.Class, up, Upward<1020>>;
  }
  defm : FarOffsets<up, down, 10>;
}

foreach f = precisions in {
  defvar S = f.Letter;
  def VMOV # S : FloatFunction<f, "vmov", 0>;
  def VABS # S : FloatFunction<f, "vabs", 1, [(fabs $m)]>;
  def VNEG # S : FloatFunction<f, "vneg", 2, [(fneg $m)]>;
  def VSQRT # S : FloatFunction<f, "vsqrt", 3, [(fsqrt $m)]>;
  def VMUL # S : FloatBinary<f, "vmul", 0b0100, (fmul $n, $m)>;
  def VNMUL # S : FloatBinary<f, "vnmul", 0b0101, (fneg (fmul $n, $m))>;
  def VADD # S : FloatBinary<f, "vadd", 0b0110, (fadd $n, $m)>;
  def VSUB # S : FloatBinary<f, "vsub", 0b0111, (fsub $n, $m)>;
  def VDIV # S : FloatBinary<f, "vdiv", 0b1000, (fdiv $n, $m)>;
  // These two round the product.
  def VMLA # S : Accumulating<f, "vmla", 0b0000, (fadd $sum, (fmul $n, $m))>;
  def VMLS # S : Accumulating<f, "vmls", 0b0001, (fsub $sum, (fmul $n, $m))>;
  let Predicates = [HasVFP4] in {
    def VFMA # S : Accumulating<f, "vfma", 0b1100, (fma $n, $m, $sum)>;
    def VFMS # S : Accumulating<f, "vfms", 0b1101, (fma (fneg $n), $m, $sum)>;
  }

  // Integers are converted in a single's register, and saturate.
  foreach sign = ["s", "u"] in {
    defvar isSigned = !eq(sign, "s");
    def VCVT # S # sign : FloatUnary<"vcvt" # f.Suffix # "." # sign # "32", !add(16, isSigned), f, Single, f.IsDouble>;
    def VCVT # sign # "_" # S : FloatUnary<"vcvt." # sign # "32" # f.Suffix, !add(25, isSigned, isSigned), Single, f,
                                           f.IsDouble>;
    def : Pat<(f.Type (!cast<SDNode>(sign # "int_to_fp") i32:$a)),
              (!cast<Instruction>("VCVT" # S # sign) (VMOV_TO_S $a))>;
    foreach kind = ["int", "int_sat"] in
      def : Pat<(i32 (!cast<SDNode>("fp_to_" # sign # kind) f.Type:$a)),
                (VMOV_FROM_S (!cast<Instruction>("VCVT" # sign # "_" # S) $a))>;
  }

  def VMOV # S # _i : Float<(outs f.Class:$d), (ins small_float:$imm), "vmov" # f.Suffix # "\t$d, $imm", f.IsDouble> {
    bits<8> imm_code;
    bits<32> Inst = { cc, 0b11101, Vd{4}, 0b11, imm_code{7-4}, Vd{3-0}, 0b101, f.IsDouble, 0b0000, imm_code{3-0} };
  }
  def : Pat<(f.Type fpimm:$c), (!cast<Instruction>("VMOV" # S
                                                   # "_i") (ops [{ hooks::float_code(c, bits).unwrap_or(0) }]))>,
      If<[{ hooks::float_code(c, bits).is_some() }]>;

  defm VLDR # S : FloatAccesses<f, true>;
  defm VSTR # S : FloatAccesses<f, false>;
  def : Moves<f.Class, (!cast<Instruction>("VMOV" # S) $dst, $src), (!cast<Instruction>("VSTR" # S) $reg, inSlot),
              (!cast<Instruction>("VLDR" # S) $reg, inSlot)>;
}
def : Moves<HPR, (VMOVS $dst, $src), (VSTRS $reg, inSlot), (VLDRS $reg, inSlot)>;
def VCVT_UP : FloatUnary<"vcvt.f64.f32", 15, Double, Single, false, [(fpextend f32:$m)]>;
def VCVT_DOWN : FloatUnary<"vcvt.f32.f64", 15, Single, Double, true, [(fpround f64:$m)]>;
let Predicates = [HasHalf] in {
  def VCVTSH : FloatUnary<"vcvtb.f32.f16", 4, Single, Single, false>;
  def VCVTHS : FloatUnary<"vcvtb.f16.f32", 6, Single, Single, false>;
}
def : Pat<(f32 (fpextend f16:$a)), (VCVTSH (retype $a))>;
def : Pat<(f16 (fpround f32:$a)), (retype (VCVTHS $a))>;

// Other constants come through core registers, unless a double needs both of its words.
def : Pat<(f32 fpimm:$_c), (VMOV_TO_S (MOV_i (ops 0)))>, If<[{ _c == 0 }]>;
def : Pat<(f32 fpimm:$c), (VMOV_TO_S (MOV32 [{ c }]))>;
def VMOV_TO_BOTH : Pseudo<(outs DPR:$d), (ins GPR:$a), [(VMOV_TO_D $d, $a, $a)]>;
def : Pat<(f64 fpimm:$_c), (VMOV_TO_BOTH (MOV_i (ops 0)))>, If<[{ _c == 0 }]>;
def : Pat<(f64 fpimm:$c), (VMOV_TO_D (MOV_i (ops 0)), (MOV32 [{ c >> 32 }]))>, If<[{ c as i32 == 0 }]>;

// What may not be aligned goes through core registers.
def : Pat<(f32 (load Upward<4095>:$p)), (VMOV_TO_S (LDR_UNALIGNED $p))>;
def : Pat<(store f32:$r, Upward<4095>:$p), (STR_UNALIGNED (VMOV_FROM_S $r), $p)>;
def : Pat<(f64 (load $p)), (VMOV_TO_D (LDR_UNALIGNED (ops $p, 0)), (LDR_UNALIGNED (ops $p, 4)))>;
def VSTRD_UNALIGNED : Pseudo<(outs), (ins DPR:$r, GPR:$p), [(VMOV_FROM_HALF0 LR, $r), (STR LR, (ops $p, 0)),
                                                            (VMOV_FROM_HALF1 LR, $r), (STR LR, (ops $p, 4))]> {
  let mayStore = true;
  let Defs = [LR];
  let Pattern = [(store f64:$r, $p)];
}
def : Pat<(HPR (load Upward<255>:$p)), (retype (VMOV_TO_S (LDRH $p)))>;
def : Pat<(store HPR:$r, Upward<255>:$p), (STRH (VMOV_FROM_S (retype $r)), $p)>;

foreach mode = [Mode<f32, "f">, Mode<f64, "d">] in {
  def : Libcall<fp_to_sint, [i64, mode.Type], "__aeabi_" # mode.Name # "2lz">;
  def : Libcall<fp_to_uint, [i64, mode.Type], "__aeabi_" # mode.Name # "2ulz">;
  def : Libcall<sint_to_fp, [mode.Type, i64], "__aeabi_l2" # mode.Name>;
  def : Libcall<uint_to_fp, [mode.Type, i64], "__aeabi_ul2" # mode.Name>;
  def : Libcall<fpround, [f16, mode.Type], "__gnu_" # mode.Name # "2h_ieee">;
}
def : Libcall<fpextend, [f32, f16], "__gnu_h2f_ieee">;
// `long double` is a double.
defm : MathCalls<f128, "f128">;
