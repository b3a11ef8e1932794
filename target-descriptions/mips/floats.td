// The floating-point unit.

class FloatUnary<string mnemonic, int format, int function, RegisterClass result, RegisterClass source>
  : FloatType<(outs result:$d), (ins source:$s), mnemonic # "\t$d, $s", format, function> {
  let t = 0;
}
class Transfer<dag outputs, dag inputs, string mnemonic, int kind>
  : FloatType<outputs, inputs, mnemonic # "\t$t, $s", kind, 0> {
  let d = 0;
}
def MFC1  : Transfer<(outs GPR:$t), (ins FPR32:$s), "mfc1", 0> { let Pattern = [(set GPR:$t, (bitconvert f32:$s))]; }
def MTC1  : Transfer<(outs FPR32:$s), (ins GPR:$t), "mtc1", 4> { let Pattern = [(set FPR32:$s, (bitconvert i32:$t))]; }
def MFHC1 : Transfer<(outs GPR:$t), (ins FPR64:$s), "mfhc1", 3>;
def MTHC1 : Transfer<(outs FPR64:$s), (ins FPR64:$old, GPR:$t), "mthc1", 7> { let Constraints = "$old = $s"; }

// A double and its two words.
def SDTWordOf : SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, f64>]>;
def low_word  : SDNode<SDTWordOf>;
def high_word : SDNode<SDTWordOf>;
def of_words  : SDNode<SDTypeProfile<1, 2, [SDTCisVT<0, f64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;
def OF_WORDS : Pseudo<(outs FPR64:$d), (ins GPR:$low, GPR:$high), [(MTC1 $d, $low), (MTHC1 $d, $d, $high)]> {
  let Pattern = [(set FPR64:$d, (of_words $low, $high))];
}
def : Pat<(low_word $a), (MFC1 (retype $a))>;
def : Pat<(high_word $a), (MFHC1 $a)>;
def : Expand<(f64 (bitconvert i64:$a)), (of_words (trunc $a), (trunc (srl $a, 32)))>;
def : Expand<(i64 (bitconvert f64:$a)), (or (zext (low_word $a)), (shl (zext (high_word $a)), 32))>;
def : Combine<(low_word (of_words $low, $_high)), (replace $low)>;
def : Combine<(high_word (of_words $_low, $high)), (replace $high)>;
def : Pat<(f32 fpimm:$_c), (MTC1 ZERO)>, If<[{ _c == 0 }]>;
def : Pat<(f32 fpimm:$c), (MTC1 (LUI [{ c >> 16 & 0xFFFF }]))>, If<[{ c & 0xFFFF == 0 }]>;
def : Pat<(f64 fpimm:$_c), (OF_WORDS ZERO, ZERO)>, If<[{ _c == 0 }]>;

def CVT_S_D : FloatUnary<"cvt.s.d", 0x11, 0x20, FPR32, FPR64> { let Pattern = [(set FPR32:$d, (fpround $s))]; }
def CVT_D_S : FloatUnary<"cvt.d.s", 0x10, 0x21, FPR64, FPR32> { let Pattern = [(set FPR64:$d, (fpextend $s))]; }

// What reads the condition has a form for false, and then one for true.
let Uses = [FCC] in
  foreach isTrue = [0, 1] in {
    defvar letter = !if(isTrue, "t", "f");
    def BC1 # !toupper(letter) : BranchType<(ins), "bc1" # letter # "\t", 0x11> { let s = 8; let t = isTrue; }
    let Constraints = "$old = $d" in {
      def MOV # !toupper(letter) : RType<(outs GPR:$d), (ins GPR:$old, GPR:$s), "mov" # letter # "\t$d, $s, $$fcc0", 0,
                                         1> {
        let t = isTrue;
        let n = 0;
      }
      foreach f = precisions in
        def MOV # !toupper(letter) # f.Suffix
          : FloatType<(outs f.Class:$d), (ins f.Class:$old, f.Class:$s),
                      "mov" # letter # "." # f.Letter # "\t$d, $s, $$fcc0", f.Format, 0x11> {
          let t = isTrue;
        }
    }
  }
defm "" : Opposites<BC1F, BC1T, (ins), (ops)>;

multiclass OnCondition<dag test, dag compare, string truth> {
  def : Pat<(brcond test, bb:$to), (!cast<Instruction>("BC1" # truth # "_FAR") $to, compare)>;
  def : Pat<test, (!cast<Instruction>(!if(!eq(truth, "T"), MOVF, MOVT)) (ADDIU ZERO, 1), ZERO, compare)>;
  def : Pat<(select test, i32:$yes, $no), (!cast<Instruction>("MOV" # truth) $no, $yes, compare)>;
  foreach f = precisions in
    def : Pat<(select test, f.Type:$yes, $no), (!cast<Instruction>("MOV" # truth # f.Suffix) $no, $yes, compare)>;
}
defvar conditions = ["f", "un", "eq", "ueq", "olt", "ult", "ole", "ule", "sf", "ngle", "seq", "ngl", "lt", "nge", "le",
                     "ngt"];
defvar comparisons = [setuo, setoeq, setfueq, setolt, setfult, setole, setfule];

foreach f = precisions in {
  defvar RC = f.Class;
  defvar dot = "." # f.Letter;
  foreach n = 0...3 in {
    defvar operation = [fadd, fsub, fmul, fdiv][n];
    defvar stem = !substr(!cast<string>(operation), 1);
    def !toupper(stem) # f.Suffix : FloatType<(outs RC:$d), (ins RC:$s, RC:$t), stem # dot # "\t$d, $s, $t", f.Format,
                                              n> {
      let Pattern = [(set RC:$d, (operation $s, $t))];
    }
  }
  def SQRT # f.Suffix : FloatUnary<"sqrt" # dot, f.Format, 4, RC, RC> { let Pattern = [(set RC:$d, (fsqrt $s))]; }
  // It may keep the sign of a NaN.
  def ABS # f.Suffix : FloatUnary<"abs" # dot, f.Format, 5, RC, RC> { let Pattern = [(set RC:$d, (nnan (fabs $s)))]; }
  def MOV # f.Suffix : FloatUnary<"mov" # dot, f.Format, 6, RC, RC>;
  def NEG # f.Suffix : FloatUnary<"neg" # dot, f.Format, 7, RC, RC> { let Pattern = [(set RC:$d, (fneg $s))]; }
  def TRUNC_W # f.Suffix : FloatUnary<"trunc.w" # dot, f.Format, 0x0D, FPR32, RC>;
  def CVT # f.Suffix # _W : FloatUnary<"cvt" # dot # ".w", 0x14, !add(f.Format, 0x10), RC, FPR32>;
  def : Pat<(fp_to_sint f.Type:$a), (MFC1 (!cast<Instruction>("TRUNC_W" # f.Suffix) $a))>;
  def : Pat<(f.Type (sint_to_fp $a)), (!cast<Instruction>("CVT" # f.Suffix # "_W") (MTC1 $a))>;

  // Some processors round the product, and some don't.
  foreach subtracts = [0, 1] in {
    defvar stem = !if(subtracts, "msub", "madd");
    def !toupper(stem) # f.Suffix : Inst<(outs RC:$d), (ins RC:$r, RC:$s, RC:$t), stem # dot # "\t$d, $r, $s, $t">,
        Requires<[Predicate<[], [NoMadd]>]> {
      bits<5> r;
      bits<5> s;
      bits<5> t;
      bits<5> d;
      bits<6> Function = !add(f.Format, 0x10, !mul(subtracts, 8));
      bits<32> Inst = { 0b010011, r, t, s, d, Function };
      let Pattern = [(set RC:$d, (fmuladd $s, $t, !if(subtracts, (fneg $r), (f.Type $r))))];
    }
  }

  foreach n = !range(conditions) in
    def C_ # !toupper(conditions[n]) # f.Suffix
      : FloatType<(outs), (ins RC:$s, RC:$t), "c." # !tolower(conditions[n]) # dot # "\t$s, $t", f.Format,
                  !add(0x30, n)> {
      let d = 0;
      let Defs = [FCC];
    }
  foreach n = !range(comparisons) in
    foreach isTrue = [0, 1] in {
      defvar compare = !cast<Instruction>(!strconcat("C_", !toupper(conditions[!add(n, 1)]), f.Suffix));
      defvar test = !if(isTrue, comparisons[n], !cast<SDNode>(comparisons[n].Inverse));
      defm : OnCondition<(test f.Type:$a, $b), (compare $a, $b), !if(isTrue, "T", "F")>;
    }
}
def : Moves<FPR32, (MOV_S $dst, $src), (SWC1 $reg, inSlot), (LWC1 $reg, inSlot)>;
def : Moves<FPR64, (MOV_D $dst, $src), (SDC1 $reg, inSlot), (LDC1 $reg, inSlot)>;

// `long double` is a double.
defm : MathCalls<f128, "f128">;
