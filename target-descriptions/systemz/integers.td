// Integer arithmetic, logic and constants. A `g` in a mnemonic means 64 bits.

// Constants.
class Makes<string mnemonic, int opcode, Immediate kind> : RI<opcode, (outs GPR:$t), (ins kind:$imm), mnemonic
                                                              # "\t$t, $imm">;
class MakesLong<string mnemonic, int opcode> : RIL<opcode, (outs GPR:$t), (ins uimm32:$imm), mnemonic # "\t$t, $imm">;
def LGHI : Makes<"lghi", 0xA79, simm16>, Selects<(set GPR:$t, simm16:$imm)>;
defvar quarters = ["LL", "LH", "HL", "HH"];
class InQuarter<int index> : PatLeaf<(imm), "unsigned(imm, bits) & !(0xFFFF << " # !mul(index, 16) # ") == 0">;
foreach index = 0...3 in {
  defvar name = quarters[index];
  def LLI # name : Makes<"lli" # !tolower(name), !sub(0xA5F, index), uimm16>;
  def : Pat<(!cast<RegisterClass>(!if(!lt(index, 2), "GPR", "GR64")) InQuarter<index>:$c),
            (!cast<Instruction>("LLI" # name) (Quarter<index> $c))>;
}
def LLILF : MakesLong<"llilf", 0xC0F>;
def LLIHF : MakesLong<"llihf", 0xC0E>;
// It keeps the upper half.
def IILF : MakesLong<"iilf", 0xC09>;
// As one pseudo-instruction, the allocator can make it again rather than spill it.
def LI64 : Pseudo<(outs GPR:$t), (ins SImm<64>:$imm), [(LLIHF $t, (High32 $imm)), (IILF $t, (Low32 $imm))]>;
def low_word  : PatLeaf<(imm), [{ unsigned(imm, bits) >> 32 == 0 }]>;
def high_word : PatLeaf<(imm), [{ imm as u32 == 0 }]>;
def : Pat<(i32 imm:$c), (LGFI $c)>;
def : Pat<(i64 simm32:$c), (LGFI $c)>;
def : Pat<(i64 low_word:$c), (LLILF (Low32 $c))>;
def : Pat<(i64 high_word:$c), (LLIHF (High32 $c))>;
def : Pat<(i64 imm:$c), (LI64 $c)>;

// Changes of width, and other operations on one register.
class Unary<string mnemonic, int opcode, list<dag> sources = []>
  : RRE<opcode, (outs GPR:$t), (ins GPR:$b), mnemonic # "\t$t, $b"> {
  let Pattern = !foreach(source, sources, (set GPR:$t, source));
}
def LGBR  : Unary<"lgbr", 0xB906, [(sext_inreg_i8 $b)]>;
def LGHR  : Unary<"lghr", 0xB907, [(sext_inreg_i16 $b)]>;
def LGFR  : Unary<"lgfr", 0xB914, [(sext_inreg_i32 i64:$b), (i64 (sext i32:$b))]>;
def LLGCR : Unary<"llgcr", 0xB984, [(and $b, 0xFF), (i64 (zext (and i32:$b, 0xFF)))]>;
def LLGHR : Unary<"llghr", 0xB985, [(and $b, 0xFFFF), (i64 (zext (and i32:$b, 0xFFFF)))]>;
def LLGFR : Unary<"llgfr", 0xB916, [(and i64:$b, 0xFFFFFFFF), (i64 (zext i32:$b))]>;
def : Pat<(i64 (anyext i32:$a)), (retype $a)>;
def : Pat<(i32 (trunc i64:$a)), (retype $a)>;
def LRVR  : Unary<"lrvr", 0xB91F, [(bswap i32:$b)]>;
def LRVGR : Unary<"lrvgr", 0xB90F, [(bswap i64:$b)]>;
let Defs = [CC] in {
  def LCR  : RR<0x13, (outs GPR:$t), (ins GPR:$b), "lcr\t$t, $b">, Selects<(set GPR:$t, (ineg i32:$b))>;
  def LPR  : RR<0x10, (outs GPR:$t), (ins GPR:$b), "lpr\t$t, $b">, Selects<(set GPR:$t, (abs i32:$b))>;
  def LCGR : Unary<"lcgr", 0xB903, [(ineg i64:$b)]>;
  def LPGR : Unary<"lpgr", 0xB900, [(abs i64:$b)]>;
  // It counts in each byte.
  def POPCNT : Unary<"popcnt", 0xB9E1>;
}

// On 32 bits, the form that overwrites an input is the shorter.
class Binary<string mnemonic, int opcode> : RRE<opcode, (outs GPR:$t), (ins GPR:$a, GPR:$b), mnemonic # "\t$t, $b">,
    Tied;
class Distinct<string mnemonic, int opcode>
  : RRF<opcode, (outs GPR:$t), (ins GPR:$b, GPR:$m), mnemonic # "\t$t, $b, $m">, WritesFlags { let n = 0; }
class Updating<list<Register> writes> : Usage<(outs GPR:$t), (ins GPR:$a), (ops $t, $a)> {
  let Ties = "$a = $t";
  let Writes = writes;
}
multiclass WithMemory<string mnemonic, int long, int short, SDNode operation, SDPatternOperator load_>
  : Forms<mnemonic, long, short, Updating<!if(!eq(operation, mul), []<Register>, [CC])>> {
  def : Pat<(operation $a, (load_ at_index:$p)), (!cast<Instruction>(NAME) $a, $p)>;
}
multiclass Operation<string stem, SDNode operation, int short, int distinct, int long> {
  def R : RR<short, (outs GPR:$t), (ins GPR:$a, GPR:$b), stem # "r\t$t, $b">, Tied, WritesFlags,
      Selects<(set GPR:$t, (operation i32:$a, $b))> {
    let isCommutable = !ne(operation, sub);
  }
  def RK : Distinct<stem # "rk", distinct>;
  def : Untie<(!cast<Instruction>(NAME # "R") $t, $a, $b), (!cast<Instruction>(NAME # "RK") $t, $a, $b)>;
  def GRK : Distinct<stem # "grk", !sub(distinct, 0x10)>, Selects<(set GPR:$t, (operation i64:$b, $m))>;
  def GR : Binary<stem # "gr", !add(0xB900, long)>, WritesFlags, AssemblerOnly;
  defm _MEMORY : WithMemory<stem, !add(0xE340, short), !add(0x40, short), operation, LoadOf<i32>>;
  defm G_MEMORY : WithMemory<stem # "g", !add(0xE300, long), 0, operation, LoadOf<i64>>;
}
defm A : Operation<"a", add, 0x1A, 0xB9F8, 0x08>;
defm S : Operation<"s", sub, 0x1B, 0xB9F9, 0x09>;
defm N : Operation<"n", and, 0x14, 0xB9F4, 0x80>;
defm O : Operation<"o", or, 0x16, 0xB9F6, 0x81>;
defm X : Operation<"x", xor, 0x17, 0xB9F7, 0x82>;
def AGFR  : Binary<"agfr", 0xB918>, WritesFlags, Selects<(set GPR:$t, (add i64:$a, (sext i32:$b)))>;
def ALGFR : Binary<"algfr", 0xB91A>, WritesFlags, Selects<(set GPR:$t, (add i64:$a, (zext i32:$b)))>;

class WithNumber<string mnemonic, int opcode, Immediate kind>
  : RI<opcode, (outs GPR:$t), (ins GPR:$a, kind:$imm), mnemonic # "\t$t, $imm">, Tied;
class WithLongNumber<string mnemonic, int opcode, Immediate kind>
  : RIL<opcode, (outs GPR:$t), (ins GPR:$a, kind:$imm), mnemonic # "\t$t, $imm">, Tied;
foreach w = widths in {
  defvar g = !cast<int>(w.IsLong);
  def A # w.Letter # HI : WithNumber<"a" # w.Infix # "hi", !add(0xA7A, g), simm16>, WritesFlags,
      Selects<(set GPR:$t, (add w.Type:$a, simm16:$imm))>;
  def A # w.Letter # FI : WithLongNumber<"a" # w.Infix # "fi", !sub(0xC29, g), simm32>, WritesFlags,
      Selects<(set GPR:$t, (add w.Type:$a, simm32:$imm))>;
  def A # w.Letter # HIK : Format<(outs GPR:$t), (ins GPR:$b, simm16:$imm), "a" # w.Infix # "hik\t$t, $b, $imm">,
      WritesFlags {
    bits<16> imm;
    bits<48> Inst = { 0b11101100, t, b, imm, 0b000000001101100, w.IsLong };
  }
  defvar tied = !cast<Instruction>("A" # w.Letter # "HI");
  def : Untie<(tied $t, ADDR:$a, uimm12:$n), (LA $t, (ops $a, $n, R0))>;
  def : Untie<(tied $t, $a, $n), (!cast<Instruction>("A" # w.Letter # "HIK") $t, $a, $n)>;

  let Latency = 6 in {
    def MS # w.Letter # R : Binary<"ms" # w.Infix # "r", !if(w.IsLong, 0xB90C, 0xB252)>,
        Selects<(set GPR:$t, (mul w.Type:$a, $b))> { let isCommutable = true; }
    def M # w.Letter # HI : WithNumber<"m" # w.Infix # "hi", !add(0xA7C, g), simm16>,
        Selects<(set GPR:$t, (mul w.Type:$a, simm16:$imm))>;
    def MS # w.Letter # FI : WithLongNumber<"ms" # w.Infix # "fi", !sub(0xC21, g), simm32>,
        Selects<(set GPR:$t, (mul w.Type:$a, simm32:$imm))>;
  }
}
def : Widen<(AGHI $t, $a, $imm), [(AGFI $t, $a, $imm)]>;
defm MS  : WithMemory<"ms", 0xE351, 0x71, mul, LoadOf<i32>>;
defm MSG : WithMemory<"msg", 0xE30C, 0, mul, LoadOf<i64>>;

// Logic with a constant changes a part of the register. For the rest of it, the constant must be `idle`.
class Only<string mask, int idle> : PatLeaf<(imm), "unsigned(imm ^ " # idle # ", bits) & !" # mask # " == 0">;
multiclass OnWords<string stem, SDNode operation, int opcode, int idle> {
  def HF : WithLongNumber<stem # "hf", opcode, uimm32>, WritesFlags;
  def LF : WithLongNumber<stem # "lf", !add(opcode, 1), uimm32>, WritesFlags;
  defvar high = !cast<Instruction>(NAME # "HF");
  defvar low = !cast<Instruction>(NAME # "LF");
  def : Pat<(operation i32:$a, imm:$c), (low $a, (Low32 $c))>;
  def : Pat<(operation i64:$a, Only<"0xFFFF_FFFF", idle>:$c), (low $a, (Low32 $c))>;
  def : Pat<(operation i64:$a, Only<"(0xFFFF_FFFF << 32)", idle>:$c), (high $a, (High32 $c))>;
  def : Pat<(operation i64:$a, imm:$c), (high (low $a, (Low32 $c)), (High32 $c))>;
}
multiclass OnQuarters<string stem, SDNode operation, int opcode, int idle> {
  foreach index = 0...1 in {
    defvar name = quarters[index];
    def name : WithNumber<stem # !tolower(name), !sub(opcode, index), uimm16>, WritesFlags;
    def : Pat<(operation GPR:$a, Only<!if(index, "0xFFFF_0000", "0xFFFF"), idle>:$c),
              (!cast<Instruction>(NAME # name) $a, (Quarter<index> $c))> {
      let AddedComplexity = 2;
    }
  }
}
defm NI : OnWords<"ni", and, 0xC0A, -1>, OnQuarters<"ni", and, 0xA57, -1>;
defm OI : OnWords<"oi", or, 0xC0C, 0>, OnQuarters<"oi", or, 0xA5B, 0>;
defm XI : OnWords<"xi", xor, 0xC06, 0>;

// These work on an even register and the odd one after it. Patterns give them r0 and r1.
class OnPair<string mnemonic, int opcode> : RRE<opcode, (outs EVEN:$t), (ins GPR:$b), mnemonic # "\t$t, $b">;
def MLGR  : OnPair<"mlgr", 0xB986>;
def DLGR  : OnPair<"dlgr", 0xB987>;
def DLR   : OnPair<"dlr", 0xB997>;
def DSGR  : OnPair<"dsgr", 0xB90D>;
def DSGFR : OnPair<"dsgfr", 0xB91D>;
def FLOGR : OnPair<"flogr", 0xB983>, WritesFlags;
class InPair<list<dag> code_, Register result, dag pattern>
  : Pseudo<(outs GPR:$t), (ins GPR:$a, ADDR:$b), code_ # [(LGR $t, result)]>, Selects<(set GPR:$t, pattern)> {
  let Defs = [R0];
  let Latency = 20;
}
multiclass Division<list<dag> code_, ValueType type, SDNode quotient, SDNode remainder> {
  def _QUOTIENT  : InPair<code_, R1, (quotient type:$a, $b)>;
  def _REMAINDER : InPair<code_, R0, (remainder type:$a, $b)>;
}
defm SIGNED32   : Division<[(LGFR R1, $a), (DSGFR R0, $b)], i32, sdiv, srem>;
defm SIGNED64   : Division<[(LGR R1, $a), (DSGR R0, $b)], i64, sdiv, srem>;
defm UNSIGNED32 : Division<[(LR R1, $a), (LGHI R0, 0), (DLR R0, $b)], i32, udiv, urem>;
defm UNSIGNED64 : Division<[(LGR R1, $a), (LGHI R0, 0), (DLGR R0, $b)], i64, udiv, urem>;
def HIGH_PRODUCT : InPair<[(LGR R1, $a), (MLGR R0, $b)], R0, (mulhu i64:$a, $b)>;
def LEADING_ZEROS : Pseudo<(outs GPR:$t), (ins GPR:$a), [(FLOGR R0, $a), (LGR $t, R0)]> { let Defs = [R0, CC]; }
foreach operation = [ctlz, ctlz_zero_undef] in {
  def : Pat<(operation i64:$a), (LEADING_ZEROS $a)>;
  def : Pat<(operation i32:$a), (AHI (LEADING_ZEROS (LLGFR $a)), -32)>;
}
