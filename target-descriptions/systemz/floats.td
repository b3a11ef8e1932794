// Floating point, in all three sizes. An `fp128` takes two registers whose numbers are two apart.

def LDR : RR<0x28, (outs FPR:$t), (ins FPR:$b), "ldr\t$t, $b">;
def LXR : RRE<0xB365, (outs FP128:$t), (ins FP128:$b), "lxr\t$t, $b">;
// The offset leaves room for that of the second half.
def pair_offset : SImm<20> { let Spare = 8; }
def pair_address : Indexed<pair_offset>;
def LX : Pseudo<(outs FP128:$t), (ins pair_address:$p),
                [(LD (hi $t), $p), (LD (lo $t), (ops $p_base, (Plus<8> $p_offset), $p_index))]>, Loads,
    Selects<(set FP128:$t, (load at_index:$p))>;
def STX : Pseudo<(outs), (ins FP128:$t, pair_address:$p),
                 [(STD (hi $t), $p), (STD (lo $t), (ops $p_base, (Plus<8> $p_offset), $p_index))]>, Stores,
    Selects<(store FP128:$t, at_index:$p)>;
def : FarIndexed<LX, (ops $t)>;
def : FarIndexed<STX, (ops $t)>;
def : Moves<FPR, (LDR $dst, $src), (STD $reg, inSlot), (LD $reg, inSlot)>;
def : Moves<FP128, (LXR $dst, $src), (STX $reg, inSlot), (LX $reg, inSlot)>;

// Many opcodes grow by one from size to size, and others by `step`.
class Precision<string letter, ValueType type, RegisterClass class_, int index, int step> {
  string Letter = letter;
  string Infix = !tolower(letter);
  ValueType Type = type;
  RegisterClass Class = class_;
  int Index = index;
  int Step = step;
}
def Single   : Precision<"E", f32, FPR, 0, 0>;
def Double   : Precision<"D", f64, FPR, 1, 0x10>;
def Extended : Precision<"X", f128, FP128, 2, 0x40>;
defvar precisions = [Single, Double, Extended];

class Converts<string mnemonic, int opcode, RegisterClass to, RegisterClass from, list<dag> sources = []>
  : RRE<opcode, (outs to:$t), (ins from:$b), mnemonic # "\t$t, $b"> {
  let Pattern = !foreach(source, sources, (set to:$t, source));
}
// `$m` is the way of rounding, and `$n` may suppress the exception for an inexact result.
class Rounds<string mnemonic, int opcode, RegisterClass to, RegisterClass from>
  : RRF<opcode, (outs to:$t), (ins uimm4:$m, from:$b, uimm4:$n), mnemonic # "\t$t, $m, $b, $n">;
class FloatBinary<Precision f, string stem, int opcode, SDNode operation>
  : RRE<opcode, (outs f.Class:$t), (ins f.Class:$a, f.Class:$b), stem # f.Infix # "br\t$t, $b">, Tied,
    Selects<(set f.Class:$t, (operation f.Type:$a, $b))> {
  let isCommutable = !or(!eq(operation, fadd), !eq(operation, fmul));
  let Latency = 7;
}
class Fused<Precision f, string stem, bits<16> opcode, dag pattern>
  : Format<(outs FPR:$t), (ins FPR:$a, FPR:$m, FPR:$b), stem # f.Infix # "br\t$t, $m, $b">, Tied,
    Selects<(set FPR:$t, (f.Type pattern))> {
  bits<4> m;
  bits<32> Inst = { opcode, t, 0b0000, m, b };
  let Latency = 7;
}
defvar towardsZero = 5;
foreach f = precisions in {
  defvar RC = f.Class;
  def A # f.Letter # BR : FloatBinary<f, "a", !add(0xB30A, f.Step), fadd>, WritesFlags;
  def S # f.Letter # BR : FloatBinary<f, "s", !add(0xB30B, f.Step), fsub>, WritesFlags;
  def M # f.Letter # BR : FloatBinary<f, !if(f.Index, "m", "me"), !if(f.Index, !add(0xB30C, f.Step), 0xB317), fmul>;
  def D # f.Letter # BR : FloatBinary<f, "d", !add(0xB30D, f.Step), fdiv>;
  def SQ # f.Letter # BR : Converts<"sq" # f.Infix # "br", !add(0xB314, f.Index), RC, RC, [(fsqrt f.Type:$b)]>;
  if !ne(f, Extended) then {
    def MA # f.Letter # BR : Fused<f, "ma", !add(0xB30E, f.Step), (fma $m, $b, $a)>;
    def MS # f.Letter # BR : Fused<f, "ms", !add(0xB30F, f.Step), (fma $m, $b, (fneg $a))>;
  }

  def FI # f.Letter # BRA : Rounds<"fi" # f.Infix # "bra", !cond(!eq(f, Single): 0xB357, !eq(f, Double): 0xB35F,
                                                                 true: 0xB347), RC, RC>;
  defvar rounding = !cast<Instruction>("FI" # f.Letter # "BRA");
  def : Pat<(frint f.Type:$a), (rounding 0, $a, 0)>;
  defvar roundings = [fnearbyint, fround, froundeven, ftrunc, fceil, ffloor];
  defvar modes = [0, 1, 4, 5, 6, 7];
  foreach n = !range(roundings) in
    def : Pat<(roundings[n] f.Type:$a), (rounding modes[n], $a, 4)>;

  foreach w = widths in {
    defvar integer = !if(w.IsLong, "G", "F");
    defvar infix = !tolower(integer);
    defvar first = !add(!if(w.IsLong, 0xB3A0, 0xB390), f.Index);
    def C # f.Letter # L # integer # BR : Rounds<"c" # f.Infix # "l" # infix # "br", first, RC, GPR>;
    def C # f.Letter # integer # BR
      : Converts<"c" # f.Infix # infix # "br", !add(first, 4), RC, GPR, [(f.Type (sint_to_fp w.Type:$b))]>;
    def C # integer # f.Letter # BR
      : RRF<!add(first, 8), (outs GPR:$t), (ins uimm4:$m, RC:$b), "c" # infix # f.Infix # "br\t$t, $m, $b">,
        WritesFlags {
      let n = 0;
    }
    def CL # integer # f.Letter # BR : Rounds<"cl" # infix # f.Infix # "br", !add(first, 12), GPR, RC>, WritesFlags;
    def : Pat<(f.Type (uint_to_fp w.Type:$a)), (!cast<Instruction>("C" # f.Letter # "L" # integer # "BR") 0, $a, 0)>;
    def : Pat<(w.Type (fp_to_sint f.Type:$a)), (!cast<Instruction>("C" # integer # f.Letter # "BR") towardsZero, $a)>;
    def : Pat<(w.Type (fp_to_uint f.Type:$a)),
              (!cast<Instruction>("CL" # integer # f.Letter # "BR") towardsZero, $a, 0)>;
  }
}

def LCDFR : Converts<"lcdfr", 0xB373, FPR, FPR, [(fneg $b)]>;
def LPDFR : Converts<"lpdfr", 0xB370, FPR, FPR, [(fabs $b)]>;
def LCXBR : Converts<"lcxbr", 0xB343, FP128, FP128, [(fneg $b)]>, WritesFlags;
def LPXBR : Converts<"lpxbr", 0xB340, FP128, FP128, [(fabs $b)]>, WritesFlags;
def CPSDR : RRF<0xB372, (outs FPR:$t), (ins FPR:$m, FPR:$b), "cpsdr\t$t, $m, $b">,
    Selects<(set FPR:$t, (fcopysign $b, $m))> { let n = 0; }
def LZDR : RRE<0xB375, (outs FPR:$t), (ins), "lzdr\t$t"> { let b = 0; }
def : Pat<(FPR fpimm:$c), (LZDR)>, If<[{ c == 0 }]>;

def LDEBR : Converts<"ldebr", 0xB304, FPR, FPR, [(f64 (fpextend f32:$b))]>;
def LXDBR : Converts<"lxdbr", 0xB305, FP128, FPR, [(fpextend f64:$b)]>;
def LXEBR : Converts<"lxebr", 0xB306, FP128, FPR, [(fpextend f32:$b)]>;
def LEDBR : Converts<"ledbr", 0xB344, FPR, FPR, [(f32 (fpround f64:$b))]>;
// These two name a pair for their result, and write its first register.
foreach f = [Single, Double] in {
  def L # f.Letter # XBR : Converts<"l" # f.Infix # "xbr", !sub(0xB346, f.Index), FP128, FP128>;
  def ROUND_TO_ # f.Letter
    : Pseudo<(outs FPR:$t, FP128:$pair), (ins FP128:$b),
             [(!cast<Instruction>("L" # f.Letter # "XBR") $pair, $b), (LDR $t, (hi $pair))]>;
  def : Pat<(f.Type (fpround f128:$a)), (!cast<Instruction>("ROUND_TO_" # f.Letter) $a)>;
}

def LDGR : Converts<"ldgr", 0xB3C1, FPR, GPR, [(f64 (bitconvert i64:$b))]>;
def LGDR : Converts<"lgdr", 0xB3CD, GPR, FPR, [(i64 (bitconvert f64:$b))]>;
def : Pat<(f32 (bitconvert i32:$a)), (LDGR (SLLG $a, 32))>;
def : Pat<(i32 (bitconvert f32:$a)), (SRLG (LGDR $a), 32)>;
