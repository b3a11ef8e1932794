// The bit manipulation instructions. Those of BMI2 shift by any register, and leave the flags alone.

// `operands` is the last three arguments of `vex`.
class Bits<Width w, string mnemonic, int prefix, int opcode, dag inputs, string text, dag operands, Predicate needs,
           int map = 0x38, list<dag> immediate = []>
  : Inst<(outs w.Class:$dst), inputs, mnemonic # w.Suffix # "\t" # text # ", $dst",
         [!con((vex prefix, w.W, map, opcode, 0), operands)] # immediate>, Requires<[needs]>;
class LowestBit<Width w, string mnemonic, int digit>
  : Bits<w, mnemonic, 0, 0xF3, (ins w.Class:$a), "$a", (vex digit, $dst, $a), HasBMI>, WritesFlags;
class ByCount<Width w, string mnemonic, int prefix, int opcode>
  : Bits<w, mnemonic, prefix, opcode, (ins w.Class:$a, w.Class:$n), "$n, $a", (vex $dst, $n, $a), HasBMI2>;

multiclass FreeShift<Width w, string mnemonic, int prefix, SDNode operation> {
  defvar countMask = !sub(w.Bits, 1);
  def "" : ByCount<w, mnemonic, prefix, 0xF7> {
    let Pattern = [(set w.Class:$dst, (operation $a, $n)), (set w.Class:$dst, (operation $a, (and $n, countMask)))];
    let AddedComplexity = 1;
  }
}

foreach w = legalWidths in {
  defvar RC = w.Class;
  def ANDN # w.Bits : Bits<w, "andn", 0, 0xF2, (ins RC:$a, RC:$b), "$b, $a", (vex $dst, $a, $b), HasBMI>, WritesFlags;
  def : Pat<(and (not RC:$a), $b), (!cast<Instruction>("ANDN" # w.Bits) $a, $b)>, If<[{ !dag.is_constant(b) }]>;
  def BLSR # w.Bits : LowestBit<w, "blsr", 1> { let Pattern = [(set RC:$dst, (and (add $a, -1), $a))]; }
  def BLSMSK # w.Bits : LowestBit<w, "blsmsk", 2> { let Pattern = [(set RC:$dst, (xor (add $a, -1), $a))]; }
  def BLSI # w.Bits : LowestBit<w, "blsi", 3> { let Pattern = [(set RC:$dst, (and (ineg $a), $a))]; }
  def BZHI # w.Bits : ByCount<w, "bzhi", 0, 0xF5>, WritesFlags {
    let Pattern = [(set RC:$dst, (and $a, (add (shl 1, $n), -1))), (set RC:$dst, (and $a, (not (shl -1, $n))))];
  }
  defm SHLX # w.Bits : FreeShift<w, "shlx", 0x66, shl>;
  defm SHRX # w.Bits : FreeShift<w, "shrx", 0xF2, srl>;
  defm SARX # w.Bits : FreeShift<w, "sarx", 0xF3, sra>;
  def RORX # w.Bits : Bits<w, "rorx", 0xF2, 0xF0, (ins RC:$a, u8imm:$imm), "$imm, $a", (vex $dst, 0, $a), HasBMI2, 0x3A,
                           withImmediate>;
  defvar rotate = !cast<Instruction>("RORX" # w.Bits);
  let AddedComplexity = 1 in {
    def : Pat<(rotr RC:$a, u8imm:$n), (rotate $a, $n)>;
    def : Pat<(rotl RC:$a, u8imm:$n), (rotate $a, [{ -n & i64::from(bits - 1) }])>;
  }
}
