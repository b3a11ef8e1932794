// F and D. An instruction that rounds takes its mode from the control register, unless it names one.

class Precision<string letter, RegisterClass class_, int format> {
  string Letter = letter;
  RegisterClass Class = class_;
  ValueType Type = class_.RegTypes[0];
  int Format = format;
}
def Single : Precision<"s", FPR32, 0>;
def Double : Precision<"d", FPR64, 1>;
defvar OpFP = 0b1010011;
defvar Dynamic = 7;

class FloatBinary<Precision f, string stem, int funct5, int funct3, SDNode operation, RegisterClass result = f.Class>
  : RType<stem # "." # f.Letter, OpFP, funct3, !add(!mul(funct5, 4), f.Format), result, f.Class> {
  let Pattern = [(set result:$rd, (operation $a, $b))];
}
class FloatUnary<Precision f, string mnemonic, int funct5, int variant, int funct3, RegisterClass result,
                 RegisterClass source, dag pattern>
  : UnaryType<mnemonic, OpFP, funct3, !or(!shl(funct5, 7), !shl(f.Format, 5), variant), result, source,
              !if(!eq(funct5, 0x18), ", rtz", "")> {
  let Pattern = [(set result:$rd, pattern)];
}
class Fused<Precision f, string stem, int opcode, dag pattern>
  : WithResult<(outs f.Class:$rd), (ins f.Class:$a, f.Class:$b, f.Class:$c),
               stem # "." # f.Letter # "\t$rd, $a, $b, $c",
               opcode, Dynamic> {
  bits<5> b;
  bits<5> c;
  let Inst{31-27} = c;
  let Inst{26-25} = f.Format;
  let Inst{24-20} = b;
  let Pattern = [(set f.Class:$rd, pattern)];
}

defm FLW : Load<"flw", 2, LoadOf<f32>, FPR32>;
defm FLD : Load<"fld", 3, LoadOf<f64>, FPR64>;
defm FSW : Store<"fsw", 2, StoreOf<f32>, FPR32>;
defm FSD : Store<"fsd", 3, StoreOf<f64>, FPR64>;

foreach f = [Single, Double] in {
  defvar S = "_" # !toupper(f.Letter);
  defvar RC = f.Class;
  let Predicates = RC.Predicates in {
    def FADD # S : FloatBinary<f, "fadd", 0, Dynamic, fadd>;
    def FSUB # S : FloatBinary<f, "fsub", 1, Dynamic, fsub>;
    def FMUL # S : FloatBinary<f, "fmul", 2, Dynamic, fmul>;
    def FDIV # S : FloatBinary<f, "fdiv", 3, Dynamic, fdiv> { let Latency = 20; }
    def FSGNJ # S : FloatBinary<f, "fsgnj", 4, 0, fcopysign>;
    def FSGNJN # S : RType<"fsgnjn." # f.Letter, OpFP, 1, !add(0x10, f.Format), RC>;
    def FSGNJX # S : RType<"fsgnjx." # f.Letter, OpFP, 2, !add(0x10, f.Format), RC>;
    def FMIN # S : FloatBinary<f, "fmin", 5, 0, fminnum>;
    def FMAX # S : FloatBinary<f, "fmax", 5, 1, fmaxnum>;
    def FLE # S : FloatBinary<f, "fle", 0x14, 0, setole, GPR>;
    def FLT # S : FloatBinary<f, "flt", 0x14, 1, setolt, GPR>;
    def FEQ # S : FloatBinary<f, "feq", 0x14, 2, setoeq, GPR>;
    def FSQRT # S : FloatUnary<f, "fsqrt." # f.Letter, 0x0B, 0, Dynamic, RC, RC, (fsqrt $a)>;
    def FMADD # S : Fused<f, "fmadd", 0b1000011, (fma $a, $b, $c)>;
    def FMSUB # S : Fused<f, "fmsub", 0b1000111, (fma $a, $b, (fneg $c))>;
    def FNMSUB # S : Fused<f, "fnmsub", 0b1001011, (fma (fneg $a), $b, $c)>;
    foreach variant = !range(!div(XLen, 16)) in {
      defvar name = ["w", "wu", "l", "lu"][variant];
      defvar type = !if(!lt(variant, 2), i32, i64);
      defvar toInteger = !if(!and(variant, 1), fp_to_uint, fp_to_sint);
      defvar toFloat = !if(!and(variant, 1), uint_to_fp, sint_to_fp);
      defvar isExact = !and(f.Format, !lt(variant, 2));
      def FCVT_ # !toupper(name) # S
        : FloatUnary<f, "fcvt." # name # "." # f.Letter, 0x18, variant, 1, GPR, RC, (type (toInteger $a))>;
      def FCVT # S # "_" # !toupper(name)
        : FloatUnary<f, "fcvt." # f.Letter # "." # name, 0x1A, variant, !if(isExact, 0, Dynamic), RC, GPR,
                     (toFloat type:$a)>;
    }
    if !le(f.Type.Width, XLen) then {
      defvar name = !if(f.Format, "d", "w");
      defvar type = !if(f.Format, i64, i32);
      def FMV_X # S : FloatUnary<f, "fmv.x." # name, 0x1C, 0, 0, GPR, RC, (type (bitconvert $a))>;
      def FMV # S # "_X" : FloatUnary<f, "fmv." # name # ".x", 0x1E, 0, 0, RC, GPR, (bitconvert type:$a)>;
    }
    def KEEP # S : Pseudo<(outs RC:$rd), (ins RC:$yes, RC:$no, GPR:$c),
                          [(BNE_ANY $c, X0, label:$done), (!cast<Instruction>("FSGNJ" # S) $rd, $no, $no),
                           (LABEL label:$done)]> {
      let Constraints = "$yes = $rd";
      let Pattern = [(set RC:$rd, (select $c, $yes, $no))];
    }
  }
  def : Pat<(fneg RC:$a), (!cast<Instruction>("FSGNJN" # S) $a, $a)>;
  def : Pat<(fabs RC:$a), (!cast<Instruction>("FSGNJX" # S) $a, $a)>;
  def : Pat<(f.Type fpimm:$c), (!cast<Instruction>("FCVT" # S # "_W") X0)>, If<[{ c == 0 }]>;
}
let Predicates = [HasD] in {
  def FCVT_S_D : FloatUnary<Single, "fcvt.s.d", 8, 1, Dynamic, FPR32, FPR64, (fpround $a)>;
  def FCVT_D_S : FloatUnary<Double, "fcvt.d.s", 8, 0, 0, FPR64, FPR32, (fpextend $a)>;
}

// In a register, a short float has ones above it.
class Boxed<dag bits_> { dag Code = (retype (FMV_S_X (OR bits_, (LUI 0xFFFF0)))); }
def : Pat<(FPR16 (bits_to_float i32:$a)), Boxed<(replace $a)>.Code>;
def : Pat<(i32 (float_to_bits FPR16:$a)), (FMV_X_S (retype $a))>;
def : Pat<(FPR16 (load addr:$p)), Boxed<(LH $p)>.Code>;
def : Pat<(store FPR16:$a, addr:$p), (SH (FMV_X_S (retype $a)), $p)>;

foreach RC = [FPR16, FPR32] in
  def : Moves<RC, (FSGNJ_S $dst, $src, $src), (FSW $reg, inSlot), (FLW $reg, inSlot)>;
foreach RC = [FPR64, FPR64C] in
  def : Moves<RC, (FSGNJ_D $dst, $src, $src), (FSD $reg, inSlot), (FLD $reg, inSlot)>;
