// Floating point. The library computes with `fp128` and `ppc_fp128`.

class Precision<string letter, ValueType type, int opcode> {
  string Letter = letter;
  string Suffix = !tolower(letter);
  ValueType Type = type;
  int Opcode = opcode;
}
defvar precisions = [Precision<"S", f32, 59>, Precision<"", f64, 63>];

class FloatUnary<string mnemonic, int extended, int opcode = 63>
  : XForm<opcode, extended, (outs FPR:$t), (ins FPR:$b), mnemonic # "\t$t, $b"> { let a = 0; }
class FloatFunction<string mnemonic, int extended, SDNode operation>
  : FloatUnary<mnemonic, extended>, Selects<(set FPR:$t, (operation $b))>;
def FMR  : FloatUnary<"fmr", 72>;
def FNEG : FloatFunction<"fneg", 40, fneg>;
def FABS : FloatFunction<"fabs", 264, fabs>;
def FRIN : FloatFunction<"frin", 392, fround>;
def FRIZ : FloatFunction<"friz", 424, ftrunc>;
def FRIP : FloatFunction<"frip", 456, fceil>;
def FRIM : FloatFunction<"frim", 488, ffloor>;
def FCPSGN : XForm<63, 8, (outs FPR:$t), (ins FPR:$a, FPR:$b), "fcpsgn\t$t, $a, $b">,
    Selects<(set FPR:$t, (fcopysign $b, $a))>;
def FRSP : FloatUnary<"frsp", 12>, Selects<(set FPR:$t, (f32 (fpround f64:$b)))>;
def : Pat<(f64 (fpextend f32:$a)), (retype $a)>;

class AForm<Precision f, string mnemonic, bits<5> extended, dag inputs, string text, dag pattern>
  : Word<(outs FPR:$t), inputs, mnemonic # f.Suffix # "\t$t, " # text>, Selects<(set FPR:$t, (f.Type pattern))> {
  bits<5> c;
  bits<6> Opcode = f.Opcode;
  bits<32> Inst = { Opcode, t, a, b, c, extended, 0b0 };
  let Latency = 6;
}
class FloatBinary<Precision f, string mnemonic, int extended, SDNode operation>
  : AForm<f, mnemonic, extended, (ins FPR:$a, FPR:$b), "$a, $b", (operation $a, $b)> { let c = 0; }
class Fused<Precision f, string mnemonic, int extended, dag pattern>
  : AForm<f, mnemonic, extended, (ins FPR:$a, FPR:$c, FPR:$b), "$a, $c, $b", pattern>;

class ToFloats<string mnemonic, int extended> : XForm<31, extended, (outs FPR:$t), (ins GPR:$a), mnemonic
                                                      # "\t$t, $a"> {
  let b = 0;
}
class FromFloats<string mnemonic, int extended>
  : XForm<31, extended, (outs GPR:$a), (ins FPR:$t), mnemonic # "\t$a, $t"> { let b = 0; }
def MTFPRD  : ToFloats<"mtfprd", 179>, Selects<(set FPR:$t, (f64 (bitconvert i64:$a)))>;
def MTFPRWA : ToFloats<"mtfprwa", 211>;
def MTFPRWZ : ToFloats<"mtfprwz", 243>;
def MFFPRD  : FromFloats<"mffprd", 51>, Selects<(set GPR:$a, (i64 (bitconvert f64:$t)))>;
def MFFPRWZ : FromFloats<"mffprwz", 115>;
def FCTIWZ  : FloatUnary<"fctiwz", 15>;
def FCTIWUZ : FloatUnary<"fctiwuz", 143>;
def FCTIDZ  : FloatUnary<"fctidz", 815>;
def FCTIDUZ : FloatUnary<"fctiduz", 943>;
def : Pat<(i32 (fp_to_sint FPR:$a)), (MFFPRWZ (FCTIWZ $a))>;
def : Pat<(i32 (fp_to_uint FPR:$a)), (MFFPRWZ (FCTIWUZ $a))>;
def : Pat<(i64 (fp_to_sint FPR:$a)), (MFFPRD (FCTIDZ $a))>;
def : Pat<(i64 (fp_to_uint FPR:$a)), (MFFPRD (FCTIDUZ $a))>;

foreach f = precisions in {
  def FDIV # f.Letter : FloatBinary<f, "fdiv", 18, fdiv>;
  def FSUB # f.Letter : FloatBinary<f, "fsub", 20, fsub>;
  def FADD # f.Letter : FloatBinary<f, "fadd", 21, fadd>;
  def FSQRT # f.Letter : AForm<f, "fsqrt", 22, (ins FPR:$b), "$b", (fsqrt $b)> { let a = 0; let c = 0; }
  def FMUL # f.Letter : AForm<f, "fmul", 25, (ins FPR:$a, FPR:$c), "$a, $c", (fmul $a, $c)> { let b = 0; }
  def FMSUB # f.Letter : Fused<f, "fmsub", 28, (fma $a, $c, (fneg $b))>;
  def FMADD # f.Letter : Fused<f, "fmadd", 29, (fma $a, $c, $b)>;
  def FCFID # f.Letter : FloatUnary<"fcfid" # f.Suffix, 846, f.Opcode>;
  def FCFIDU # f.Letter : FloatUnary<"fcfidu" # f.Suffix, 974, f.Opcode>;
  defvar signed = !cast<Instruction>("FCFID" # f.Letter);
  def : Pat<(f.Type (sint_to_fp i32:$a)), (signed (MTFPRWA $a))>;
  def : Pat<(f.Type (uint_to_fp i32:$a)), (signed (MTFPRWZ $a))>;
  def : Pat<(f.Type (sint_to_fp i64:$a)), (signed (MTFPRD $a))>;
  def : Pat<(f.Type (uint_to_fp i64:$a)), (!cast<Instruction>("FCFIDU" # f.Letter) (MTFPRD $a))>;
}

// These two change between the form in a register and the bits of a `float`, in the upper word. They keep any NaN.
def XSCVDPSPN : FloatUnary<"xscvdpspn", 534, 60>;
def XSCVSPDPN : FloatUnary<"xscvspdpn", 662, 60>;
def : Pat<(i32 (bitconvert f32:$a)), (RLDICL (MFFPRD (XSCVDPSPN $a)), 32, 32)>;
def : Pat<(f32 (bitconvert i32:$a)), (XSCVSPDPN (MTFPRD (RLDICR $a, 32, 31)))>;
def FLOAT_ZERO : Word<(outs FPR:$t), (ins), "xxlxor\t$t, $t, $t"> { bits<32> Inst = { 0b111100, t, t, t,
                                                                                      0b10011010000 }; }
def : Pat<(FPR fpimm:$c), (FLOAT_ZERO)>, If<[{ c == 0 }]>;

def : Moves<FPR, (FMR $dst, $src), (STFD $reg, inSlot), (LFD $reg, inSlot)>;

// The routines whose names have `tf` are for `ppc_fp128`, and those for `fp128` have `kf`.
foreach node = [fadd, fsub, fmul, fdiv] in {
  def : Libcall<node, [ppcf128], "__gcc_q" # !substr(!cast<string>(node), 1)>;
  def : Libcall<node, [f128], "__" # !substr(!cast<string>(node), 1) # "kf3">;
}
foreach node = [setoeq, setolt, setole, setogt, setoge] in
  def : Libcall<node, [f128], "__" # !substr(!cast<string>(node), 4) # "kf2">;
def : Libcall<setuo, [f128], "__unordkf2">;
foreach narrow = [Mode<f32, "sf">, Mode<f64, "df">] in {
  def : Libcall<fpextend, [f128, narrow.Type], "__extend" # narrow.Name # "kf2">;
  def : Libcall<fpround, [narrow.Type, f128], "__trunckf" # narrow.Name # "2">;
}
def : Libcall<fpround, [f16, f128], "__trunckfhf2">;
// Arguments of routines are extended by their sign, so this one is made a doubleword first.
def : Libcall<uint_to_fp, [f128, i32], "">;
foreach float = [Mode<f128, "kf">, Mode<ppcf128, "tf">] in {
  def : Libcall<fpowi, [float.Type], "__powi" # float.Name # "2">;
  foreach mode = !if(!eq(float.Type, f128), integerModes, !tail(integerModes)) in {
    def : Libcall<fp_to_sint, [mode.Type, float.Type], "__fix" # float.Name # mode.Name>;
    def : Libcall<fp_to_uint, [mode.Type, float.Type], "__fixuns" # float.Name # mode.Name>;
    def : Libcall<sint_to_fp, [float.Type, mode.Type], "__float" # mode.Name # float.Name>;
    if !ne(mode.Type, i32) then
      def : Libcall<uint_to_fp, [float.Type, mode.Type], "__floatun" # mode.Name # float.Name>;
  }
}
defm : MathCalls<f128, "f128">;
defm : MathCalls<ppcf128, "l">;
