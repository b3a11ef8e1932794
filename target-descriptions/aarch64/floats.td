// Floating point. f128 is only moved here; the library computes with it.

class Precision<string letter, RegisterClass class_, ValueType type, Width integer> {
  string Letter = letter;
  RegisterClass Class = class_;
  ValueType Type = type;
  Width Integer = integer;
  bit IsDouble = integer.SF;
}
def Single : Precision<"S", FPR32, f32, W>;
def Double : Precision<"D", D, f64, X>;
defvar precisions = [Single, Double];

class Float<dag outputs, dag inputs, string text> : Word<outputs, inputs, text>, Requires<[HasFP]>;
class FloatUnary<Precision f, string mnemonic, bits<6> opcode, Precision result = f>
  : Float<(outs result.Class:$rd), (ins f.Class:$a), mnemonic # "\t$rd, $a"> {
  bits<32> Inst = { 0b000111100, f.IsDouble, 0b1, opcode, 0b10000, a, rd };
}
class FloatFunction<Precision f, string mnemonic, int opcode, SDNode operation, Precision result = f>
  : FloatUnary<f, mnemonic, opcode, result> {
  let Pattern = [(set result.Class:$rd, (result.Type (operation f.Type:$a)))];
}
class FloatBinary<Precision f, string mnemonic, bits<4> opcode, dag pattern>
  : Float<(outs f.Class:$rd), (ins f.Class:$a, f.Class:$b), mnemonic # "\t$rd, $a, $b"> {
  bits<32> Inst = { 0b000111100, f.IsDouble, 0b1, b, opcode, 0b10, a, rd };
  let Latency = 4;
  let Pattern = [(set f.Class:$rd, (f.Type pattern))];
}
class Fused<Precision f, string mnemonic, bits<2> opcode, dag pattern>
  : Float<(outs f.Class:$rd), (ins f.Class:$a, f.Class:$b, f.Class:$c), mnemonic # "\t$rd, $a, $b, $c"> {
  bits<5> c;
  bits<32> Inst = { 0b000111110, f.IsDouble, opcode{1}, b, opcode{0}, c, a, rd };
  let Pattern = [(set f.Class:$rd, (f.Type pattern))];
}
class Conversion<Precision f, Width w, string mnemonic, bits<5> opcode, bit toFloat, SDNode operation>
  : Float<(outs !if(toFloat, f.Class, w.Class):$rd), (ins !if(toFloat, w.Class, f.Class):$a), mnemonic # "\t$rd, $a"> {
  bits<32> Inst = { w.SF, 0b00111100, f.IsDouble, 0b1, opcode, 0b000000, a, rd };
  let Pattern = [!if(toFloat, (f.Type (operation w.Type:$a)), (w.Type (operation f.Type:$a)))];
}

// A sign, three bits of exponent and four of fraction.
def small_float : CompoundOperand<(ops UImm<8>:$code), "small_float"> { let ParseMethod = "parse_small_float"; }

foreach f = precisions in {
  defvar S = f.Letter;
  def FMOV # S : FloatUnary<f, "fmov", 0>;
  def FABS # S : FloatFunction<f, "fabs", 1, fabs>;
  def FNEG # S : FloatFunction<f, "fneg", 2, fneg>;
  def FSQRT # S : FloatFunction<f, "fsqrt", 3, fsqrt>;
  def FRINTN # S : FloatFunction<f, "frintn", 8, froundeven>;
  def FRINTP # S : FloatFunction<f, "frintp", 9, fceil>;
  def FRINTM # S : FloatFunction<f, "frintm", 10, ffloor>;
  def FRINTZ # S : FloatFunction<f, "frintz", 11, ftrunc>;
  def FRINTA # S : FloatFunction<f, "frinta", 12, fround>;
  def FRINTX # S : FloatFunction<f, "frintx", 14, frint>;
  def FRINTI # S : FloatFunction<f, "frinti", 15, fnearbyint>;
  def FMUL # S : FloatBinary<f, "fmul", 0, (fmul $a, $b)>;
  def FDIV # S : FloatBinary<f, "fdiv", 1, (fdiv $a, $b)>;
  def FADD # S : FloatBinary<f, "fadd", 2, (fadd $a, $b)>;
  def FSUB # S : FloatBinary<f, "fsub", 3, (fsub $a, $b)>;
  def FMAX # S : FloatBinary<f, "fmax", 4, (fmaximum $a, $b)>;
  def FMIN # S : FloatBinary<f, "fmin", 5, (fminimum $a, $b)>;
  def FMAXNM # S : FloatBinary<f, "fmaxnm", 6, (fmaxnum $a, $b)>;
  def FMINNM # S : FloatBinary<f, "fminnm", 7, (fminnum $a, $b)>;
  def FMADD # S : Fused<f, "fmadd", 0, (fma $a, $b, $c)>;
  def FMSUB # S : Fused<f, "fmsub", 1, (fma (fneg $a), $b, $c)>;
  def FNMSUB # S : Fused<f, "fnmsub", 3, (fma $a, $b, (fneg $c))>;
  foreach w = widths in {
    def SCVTF # S # w.Letter : Conversion<f, w, "scvtf", 2, true, sint_to_fp>;
    def UCVTF # S # w.Letter : Conversion<f, w, "ucvtf", 3, true, uint_to_fp>;
    def FCVTZS # w.Letter # S : Conversion<f, w, "fcvtzs", 24, false, fp_to_sint>;
    def FCVTZU # w.Letter # S : Conversion<f, w, "fcvtzu", 25, false, fp_to_uint>;
  }
  def FROM # S : Conversion<f, f.Integer, "fmov", 6, false, bitconvert>;
  def TO # S : Conversion<f, f.Integer, "fmov", 7, true, bitconvert>;
  def FMOV # S # i : Float<(outs f.Class:$rd), (ins small_float:$imm), "fmov\t$rd, $imm"> {
    bits<8> imm_code;
    bits<32> Inst = { 0b000111100, f.IsDouble, 0b1, imm_code, 0b10000000, rd };
  }
  def : Pat<(f.Type fpimm:$c), (!cast<Instruction>("TO" # S) XZR)>, If<[{ c == 0 }]>;
  def : Pat<(f.Type fpimm:$c),
            (!cast<Instruction>("FMOV" # S # "i") (ops [{ hooks::float_code(c, bits).unwrap_or(0) }]))>,
      If<[{ hooks::float_code(c, bits).is_some() }]>;
}
def FCVTDS : FloatFunction<Single, "fcvt", 5, fpextend, Double>;
def FCVTSD : FloatFunction<Double, "fcvt", 4, fpround, Single>;

// Floats of 16 bits are only converted.
foreach f = precisions in {
  def FCVT # f.Letter # H : Float<(outs f.Class:$rd), (ins FPR16:$a), "fcvt\t$rd, $a"> {
    bits<32> Inst = { 0b0001111011100010, f.IsDouble, 0b10000, a, rd };
    let Pattern = [(f.Type (fpextend f16:$a))];
  }
  def FCVTH # f.Letter : Float<(outs FPR16:$rd), (ins f.Class:$a), "fcvt\t$rd, $a"> {
    bits<32> Inst = { 0b000111100, f.IsDouble, 0b100011110000, a, rd };
    let Pattern = [(f16 (fpround f.Type:$a))];
  }
}
def : Pat<(FPR16 (bits_to_float i32:$a)), (retype (TOS $a))>;
def : Pat<(i32 (float_to_bits FPR16:$a)), (FROMS (retype $a))>;

def MOVQ : Word<(outs V128:$rd), (ins V128:$a), "mov\t$rd.16b, $a.16b">, Requires<[HasNEON]> {
  bits<32> Inst = { 0b01001110101, a, 0b000111, a, rd };
}
def : Moves<FPR32, (FMOVS $dst, $src), (STRS $reg, inSlot), (LDRS $reg, inSlot)>;
foreach RC = [D, V64] in
  def : Moves<RC, (FMOVD $dst, $src), (STRD $reg, inSlot), (LDRD $reg, inSlot)>;
foreach RC = [Q, V128] in
  def : Moves<RC, (MOVQ $dst, $src), (STRQ $reg, inSlot), (LDRQ $reg, inSlot)>;
def : Moves<FPR16, (FMOVS $dst, $src), (STRF16 $reg, inSlot), (LDRF16 $reg, inSlot)>;
