// Arithmetic and constants.

class Operation<string mnemonic, int function, SDPatternOperator operation> : Binary<mnemonic, function> {
  let Pattern = [(set GPR:$d, (operation $s, $t))];
}
class WithConstant<string mnemonic, int opcode, SDNode operation, Immediate kind> : IType<mnemonic, opcode, kind> {
  let Pattern = [(set GPR:$t, (operation $s, kind:$imm))];
}
def ADDU  : Operation<"addu", 0x21, add>;
def SUBU  : Operation<"subu", 0x23, sub>;
def AND   : Operation<"and", 0x24, and>;
def OR    : Operation<"or", 0x25, or>;
def XOR   : Operation<"xor", 0x26, xor>;
def NOR   : Operation<"nor", 0x27, PatFrag<(ops node:$a, node:$b), (not (or $a, $b))>>;
def SLT   : Binary<"slt", 0x2A>;
def SLTU  : Binary<"sltu", 0x2B>;
def ADDIU : WithConstant<"addiu", 9, add, simm16>;
def SLTI  : IType<"slti", 10, simm16>;
def SLTIU : IType<"sltiu", 11, simm16>;
def ANDI  : WithConstant<"andi", 12, and, uimm16>;
def ORI   : WithConstant<"ori", 13, or, uimm16>;
def XORI  : WithConstant<"xori", 14, xor, uimm16>;
def MOVE  : RType<(outs GPR:$d), (ins GPR:$s), "move\t$d, $s", 0, 0x25> { let t = 0; let n = 0; }
def : Pat<(not $a), (NOR $a, ZERO)>;

multiclass Shift<string mnemonic, int function, int rotates, SDNode operation> {
  def "" : RType<(outs GPR:$d), (ins GPR:$t, uimm5:$n), mnemonic # "\t$d, $t, $n", 0, function> {
    let s = rotates;
    let Pattern = [(set GPR:$d, (operation $t, uimm5:$n))];
  }
  def V : RType<(outs GPR:$d), (ins GPR:$t, GPR:$s), mnemonic # "v\t$d, $t, $s", 0, !add(function, 4)> {
    let n = rotates;
    let Pattern = [(set GPR:$d, (operation $t, $s))];
  }
  if !not(rotates) then
    def : Pat<(operation $a, (and $n, 31)), (!cast<Instruction>(NAME # "V") $a, $n)>;
}
defm SLL  : Shift<"sll", 0, 0, shl>;
defm SRL  : Shift<"srl", 2, 0, srl>;
defm SRA  : Shift<"sra", 3, 0, sra>;
defm ROTR : Shift<"rotr", 2, 1, rotr>;

def LUI : Inst<(outs GPR:$t), (ins uimm16:$imm), "lui\t$t, $imm"> {
  bits<5> t;
  bits<16> imm;
  bits<32> Inst = { 0b00111100000, t, imm };
}
// As one pseudo-instruction, the allocator can make it again rather than spill it.
def LI : Pseudo<(outs GPR:$d), (ins simm32:$c), [(LUI $d, (Upper $c)), (ORI $d, $d, (Lower $c))]>;
def : Pat<(i32 simm16:$c), (ADDIU ZERO, $c)>;
def : Pat<(i32 uimm16:$c), (ORI ZERO, $c)>;
def : Pat<(i32 SImm<16, 16>:$c), (LUI (Upper $c))>;
def : Pat<(i32 imm:$c), (LI $c)>;
def : Widen<(ADDIU $d, $a, $c), [(LI AT, $c), (ADDU $d, $a, AT)]>;

// Bytes and fields.
class Shuffle<string mnemonic, int kind> : RType<(outs GPR:$d), (ins GPR:$t), mnemonic # "\t$d, $t", 0x1F, 0x20> {
  let s = 0;
  let n = kind;
}
def WSBH : Shuffle<"wsbh", 2>;
def SEB  : Shuffle<"seb", 0x10> { let Pattern = [(set GPR:$d, (sext_inreg_i8 $t))]; }
def SEH  : Shuffle<"seh", 0x18> { let Pattern = [(set GPR:$d, (sext_inreg_i16 $t))]; }
def : Pat<(bswap $a), (ROTR (WSBH $a), 16)>;
class Count<string mnemonic, bits<6> function> : Inst<(outs GPR:$d), (ins GPR:$s), mnemonic # "\t$d, $s"> {
  bits<5> s;
  bits<5> d;
  bits<32> Inst = { 0b011100, s, d, d, 0b00000, function };
}
def CLZ : Count<"clz", 0x20> { let Pattern = [(set GPR:$d, (ctlz $s))]; }
def CLO : Count<"clo", 0x21> { let Pattern = [(set GPR:$d, (ctlz (not $s)))]; }
def : Expand<(cttz i32:$a), (sub 32, (ctlz (and (xor $a, -1), (add $a, -1))))>;

// The number of the last bit, written as a width.
def last_bit : UImm<5> { let Names = !foreach(n, !range(1, 33), !cast<string>(n)); }
def EXT : RType<(outs GPR:$t), (ins GPR:$s, uimm5:$n, last_bit:$d), "ext\t$t, $s, $n, $d", 0x1F, 0>;
def INS_LOW : RType<(outs GPR:$t), (ins GPR:$old, GPR:$s, last_bit:$d), "ins\t$t, $s, 0, $d", 0x1F, 4> {
  let n = 0;
  let Constraints = "$old = $t";
}
def low_mask  : PatLeaf<(imm), [{ imm > 0 && imm & (imm + 1) == 0 }]>;
def high_mask : PatLeaf<(imm), [{ imm < -1 && !imm & -imm == 0 }]>;
defvar lastOne = [{ i64::from(c.trailing_ones()) - 1 }];
def : Pat<(and $a, low_mask:$c), (EXT $a, 0, lastOne)>, If<[{ c > 0xFFFF }]>;
def : Pat<(and (srl $a, uimm5:$n), low_mask:$c), (EXT $a, $n, lastOne)>,
    If<[{ n + i64::from(c.trailing_ones()) <= 32 }]>;
def : Pat<(and $a, high_mask:$c), (INS_LOW $a, ZERO, [{ i64::from(c.trailing_zeros()) - 1 }])>;
def : Pat<(or (and $a, high_mask:$kept), (and $b, low_mask:$c)), (INS_LOW $a, $b, lastOne)>, If<[{ kept == !c }]>;

// Products and quotients leave in `hi` and `lo`, where no value stays. What reads them is said to write them too,
// which keeps it after what does.
let Defs = [HI, LO] in {
  def MUL : Binary<"mul", 2, 0x1C> { let Pattern = [(set GPR:$d, (mul $s, $t))]; }
  foreach n = 0...1 in {
    defvar half = ["hi", "lo"][n];
    def MF # !toupper(half) : Inst<(outs GPR:$d), (ins), "mf" # half # "\t$d"> {
      bits<5> d;
      bits<6> Function = !add(0x10, !mul(n, 2));
      bits<32> Inst = { 0b0000000000000000, d, 0b00000, Function };
    }
    def MT # !toupper(half) : Inst<(outs), (ins GPR:$s), "mt" # half # "\t$s"> {
      bits<5> s;
      bits<6> Function = !add(0x11, !mul(n, 2));
      bits<32> Inst = { 0b000000, s, 0b000000000000000, Function };
    }
  }
}
class IntoHalves<string text, int opcode, int function> : RType<(outs), (ins GPR:$s, GPR:$t), text # "$s, $t", opcode,
                                                                function> {
  let d = 0;
  let n = 0;
  let Defs = [HI, LO];
}
class Trap<string mnemonic, bits<6> function>
  : Inst<(outs), (ins GPR:$s, GPR:$t, UImm<10>:$code_), mnemonic # "\t$s, $t, $code_"> {
  bits<5> s;
  bits<5> t;
  bits<10> code_;
  bits<32> Inst = { 0b000000, s, t, code_, function };
  let hasSideEffects = true;
}
def TEQ : Trap<"teq", 0x34>;

class FromHalves<dag outputs, list<dag> work> : Pseudo<outputs, (ins GPR:$a, GPR:$b), work> { let Defs = [HI, LO]; }
multiclass Joined<Instruction low, Instruction high, list<dag> work> {
  def _BOTH : FromHalves<(outs GPR:$low, GPR:$high), work # [(MFLO $low), (MFHI $high)]>;
  defvar both = [(!cast<Instruction>(NAME # "_BOTH") $low, $high, $a, $b)];
  def : Fuse<(low $low, $a, $b), (high $high, $a, $b), both> { let Apart = ["low"]; }
  def : Fuse<(high $high, $a, $b), (low $low, $a, $b), both> { let Apart = ["high"]; }
}
foreach isUnsigned = [0, 1] in {
  defvar U = !if(isUnsigned, "U", "");
  def MULT # U : IntoHalves<"mult" # !tolower(U) # "\t", 0, !add(0x18, isUnsigned)>;
  def DIV # U  : IntoHalves<"div" # !tolower(U) # "\t$$zero, ", 0, !add(0x1A, isUnsigned)>;
  def MADD # U : IntoHalves<"madd" # !tolower(U) # "\t", 0x1C, isUnsigned>;
  def MSUB # U : IntoHalves<"msub" # !tolower(U) # "\t", 0x1C, !add(4, isUnsigned)>;
  defvar multiply = [(!cast<Instruction>("MULT" # U) $a, $b)];
  // The code 7 tells the kernel of a division by zero.
  defvar divide = [(!cast<Instruction>("DIV" # U) $a, $b), (TEQ $b, ZERO, 7)];
  def MULH # U : FromHalves<(outs GPR:$d), multiply # [(MFHI $d)]> {
    let Pattern = [(set GPR:$d, (!cast<SDNode>(!if(isUnsigned, mulhu, mulhs)) $a, $b))];
  }
  def QUOTIENT # U : FromHalves<(outs GPR:$d), divide # [(MFLO $d)]> {
    let Pattern = [(set GPR:$d, (!cast<SDNode>(!if(isUnsigned, udiv, sdiv)) $a, $b))];
  }
  def REMAINDER # U : FromHalves<(outs GPR:$d), divide # [(MFHI $d)]> {
    let Pattern = [(set GPR:$d, (!cast<SDNode>(!if(isUnsigned, urem, srem)) $a, $b))];
  }
  defm MULT # U : Joined<MUL, !cast<Instruction>("MULH" # U), multiply>;
  defm DIV # U : Joined<!cast<Instruction>("QUOTIENT" # U), !cast<Instruction>("REMAINDER" # U), divide>;
}
