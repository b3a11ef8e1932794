// Comparisons, and the branches and selections that depend on them.

def Signed   : FlagsOf<SDTCisInt<1>>;
def Unsigned : FlagsOf<SDTCisInt<1>>;
// Only the bit for equality need be right.
def Equality : FlagsOf<SDTCisInt<1>>;

// The form with `_IN` names its field of the condition register.
class Compare<Width w, dag inputs, string text, bits<6> opcode> : Word<(outs), inputs, text>, WritesFlags {
  bits<3> field_;
  bits<16> Rest;
  bits<32> Inst = { opcode, field_, 0b0, w.IsLong, a, Rest };
}
class CompareRegisters<Width w, dag field_, string text, bit isUnsigned>
  : Compare<w, !con(field_, (ins GPR:$a, GPR:$b)), text # "$a, $b", 31> {
  let Rest = { b, 0b0000, isUnsigned, 0b000000 };
}
class CompareNumber<Width w, dag field_, string text, bit isUnsigned>
  : Compare<w, !con(field_, (ins GPR:$a, !if(isUnsigned, uimm16, simm16):$imm)), text # "$a, $imm",
            !if(isUnsigned, 10, 11)> {
  bits<16> imm;
  let Rest = imm;
}
multiclass Compares<Width w, string mnemonic, bit isUnsigned, SDNode flags> {
  def _IN : CompareRegisters<w, (ins crField:$field_), mnemonic # "\t$field_, ", isUnsigned>;
  def I_IN : CompareNumber<w, (ins crField:$field_), mnemonic # "i\t$field_, ", isUnsigned>;
  let field_ = 0 in {
    def "" : CompareRegisters<w, (ins), mnemonic # "\t", isUnsigned>, Selects<(flags w.Type:$a, $b)>;
    def I : CompareNumber<w, (ins), mnemonic # "i\t", isUnsigned> {
      let Pattern = !foreach(node, [flags, Equality], (node w.Type:$a, !if(isUnsigned, uimm16, simm16):$imm));
    }
  }
}
foreach w = widths in {
  defm CMP # w.Letter : Compares<w, "cmp" # w.Suffix, false, Signed>;
  defm CMPL # w.Letter : Compares<w, "cmpl" # w.Suffix, true, Unsigned>;
  def : Pat<(Equality w.Type:$a, $b), (!cast<Instruction>("CMP" # w.Letter) $a, $b)>;
}
def TEST_LOW : Pseudo<(outs), (ins GPR:$a, uimm16:$c), [(ANDI R0, $a, $c)]>, WritesFlags,
    Selects<(Equality (and $a, uimm16:$c), 0)>;
def TEST_HIGH : Pseudo<(outs), (ins GPR:$a, uimm16:$c), [(ANDIS R0, $a, $c)]>, WritesFlags;
def : Pat<(Equality (and GPR:$a, upper_half:$c), 0), (TEST_HIGH $a, (High16 $c))>;

// A doubleword's comparison with zero becomes part of the instruction that made it.
foreach name = ["ADD", "SUBF", "AND", "OR", "XOR"] in
  def : Fuse<(!cast<Instruction>(name) $t, $a, $b), (CMPDI $t, 0), [(!cast<Instruction>(name # "_") $t, $a, $b)]>;
def : Fuse<(ADDI $t, $a, simm16:$imm), (CMPDI $t, 0), [(ADDIC_ $t, $a, $imm)]>;

class OnBits<string mnemonic, int extended>
  : XForm<19, extended, (outs), (ins uimm5:$t, uimm5:$a, uimm5:$b), mnemonic # "\t$t, $a, $b">, ReadsFlags {
  let Defs = [CR0];
}
def CRAND : OnBits<"crand", 257>;
def CROR  : OnBits<"cror", 449>;
def FCMPU : Word<(outs), (ins crField:$field_, FPR:$a, FPR:$b), "fcmpu\t$field_, $a, $b">, WritesFlags {
  bits<3> field_;
  bits<32> Inst = { 0b111111, field_, 0b00, a, b, 0b00000000000 };
}
// Leaves in the bit for equality whether either of two bits was set.
def FCMP_EITHER : Pseudo<(outs), (ins FPR:$a, FPR:$b, uimm5:$one, uimm5:$other),
                         [(FCMPU 0, $a, $b), (CROR 2, $one, $other)]>, WritesFlags;

// Gives `$a` if the bit is set, and else `$b`.
def ISEL : Word<(outs GPR:$t), (ins GPROrZero:$a, GPR:$b, uimm5:$n), "isel\t$t, $a, $b, $n">, ReadsFlags {
  bits<5> n;
  bits<32> Inst = { 0b011111, t, a, b, n, 0b011110 };
}
def READ_FLAGS : Word<(outs GPR:$t), (ins), "mfocrf\t$t, 128">, ReadsFlags {
  bits<32> Inst = { 0b011111, t, 0b110000000000000100110 };
}
// Keeps `$yes` if the condition holds.
foreach name = conditions in
  def KEEP # name : Pseudo<(outs FPR:$t), (ins FPR:$yes, FPR:$no),
                           [(!cast<Instruction>("B" # name) label:$done), (FMR $t, $no), (LABEL label:$done)]>,
      ReadsFlags {
    let Constraints = "$yes = $t";
  }

class Code<string name> {
  int Number = !head(!filter(n, !range(conditions), !eq(conditions[n], name)));
  int Bit = !srl(Number, 1);
  bit IsClear = !and(Number, 1);
}
// `test` holds exactly when the condition `name` does after `flags`.
multiclass Decides<dag test, string name, dag flags> {
  defvar c = Code<name>;
  def : Pat<(brcond test, bb:$to), (!cast<Instruction>("B" # name # "_FAR") $to, flags)>;
  def : Pat<(select test, GPR:$yes, $no),
            !if(c.IsClear, (ISEL $no, $yes, c.Bit, flags), (ISEL $yes, $no, c.Bit, flags))>;
  def : Pat<(select test, FPR:$yes, $no), (!cast<Instruction>("KEEP" # name) $yes, $no, flags)>;
}
multiclass Condition<dag test, string name, dag flags> : Decides<test, name, flags> {
  defvar c = Code<name>;
  def : Pat<(i32 test),
            !if(c.IsClear, (ISEL R0, (LI 1), c.Bit, flags), (RLWINM (READ_FLAGS flags), !add(c.Bit, 1), 31, 31))>;
}
defm : Decides<(i32 $a), "NE", (Equality $a, 0)>;
defm : Condition<(seteq $a, $b), "EQ", (Equality $a, $b)>;
defm : Condition<(setne $a, $b), "NE", (Equality $a, $b)>;
foreach name = ["LT", "GE", "GT", "LE"] in {
  defm : Condition<(!cast<SDNode>("set" # !tolower(name)) $a, $b), name, (Signed $a, $b)>;
  defm : Condition<(!cast<SDNode>("setu" # !tolower(name)) $a, $b), name, (Unsigned $a, $b)>;
}
def : Pat<(i32 (seteq i32:$a, 0)), (RLWINM (CNTLZW $a), 27, 5, 31)>;
def : Pat<(i32 (seteq i64:$a, 0)), (RLDICL (CNTLZD $a), 58, 6)>;
def : Pat<(i32 (setlt i32:$a, 0)), (RLWINM $a, 1, 31, 31)>;
def : Pat<(i32 (setlt i64:$a, 0)), (RLDICL $a, 1, 63)>;

foreach test = [["olt", "LT"], ["fuge", "GE"], ["ogt", "GT"], ["fule", "LE"], ["oeq", "EQ"], ["fune", "NE"],
                ["uo", "UN"], ["o", "NU"]] in
  defm : Condition<(!cast<SDNode>("set" # test[0]) FPR:$a, $b), test[1], (FCMPU 0, $a, $b)>;
foreach test = [["ole", "fugt", "LT", "EQ"], ["oge", "fult", "GT", "EQ"], ["one", "fueq", "LT", "GT"]] in {
  defvar flags = (FCMP_EITHER $a, $b, Code<test[2]>.Bit, Code<test[3]>.Bit);
  defm : Condition<(!cast<SDNode>("set" # test[0]) FPR:$a, $b), "EQ", flags>;
  defm : Condition<(!cast<SDNode>("set" # test[1]) FPR:$a, $b), "NE", flags>;
}

// After each link of a wide comparison, LT says that the first operand is less with its sign, and GT without.
def COMPARE_NEXT : Pseudo<(outs), (ins GPR:$a, GPR:$b),
                          [(CMPLD_IN 1, $a, $b), (CMPD_IN 5, $a, $b), (CRAND 2, 6, 1), (CROR 0, 2, 20),
                           (CROR 1, 2, 4)]>, WritesFlags, ReadsFlags;
def : Pat<(cmpc i64:$a, $b), (CMPLD $b, $a)>;
def : Pat<(cmpe i64:$a, $b, $before), (COMPARE_NEXT $a, $b, $before)>;
foreach test = [["lt", "LT"], ["ge", "GE"], ["ult", "GT"], ["uge", "LE"]] in {
  defvar node = !cast<SDNode>("chain_" # test[0]);
  defvar c = Code<test[1]>;
  def : Pat<(brcond (node $flags), bb:$to), (!cast<Instruction>("B" # test[1] # "_FAR") $to, $flags)>;
  def : Pat<(node $flags),
            !if(c.IsClear, (ISEL R0, (LI 1), c.Bit, $flags), (RLWINM (READ_FLAGS $flags), !add(c.Bit, 1), 31, 31))>;
}
