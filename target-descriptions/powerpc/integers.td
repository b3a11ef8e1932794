// Integer arithmetic, logic and constants.

class WithNumber<string mnemonic, int opcode>
  : DForm<opcode, (outs GPR:$t), (ins GPR:$a, simm16:$imm), mnemonic # "\t$t, $a, $imm">;
def ADDI  : WithNumber<"addi", 14>, Selects<(set GPR:$t, (add $a, simm16:$imm))>;
def ADDIS : WithNumber<"addis", 15>;
def MULLI : WithNumber<"mulli", 7>, Selects<(set GPR:$t, (mul $a, simm16:$imm))> { let Latency = 4; }
def SUBFIC : WithNumber<"subfic", 8>, WritesFlags, Selects<(set GPR:$t, (sub simm16:$imm, $a))>;
def ADDIC  : WithNumber<"addic", 12>, WritesFlags;
def ADDIC_ : WithNumber<"addic.", 13>, WritesFlags;
def : Pat<(add GPR:$a, SImm<16, 16>:$c), (ADDIS $a, (SignedHigh16 $c))>;

class Arithmetic<string mnemonic, int extended>
  : XForm<31, extended, (outs GPR:$t), (ins GPR:$a, GPR:$b), mnemonic # "\t$t, $a, $b">;
class UnaryArithmetic<string mnemonic, int extended>
  : XForm<31, extended, (outs GPR:$t), (ins GPR:$a), mnemonic # "\t$t, $a"> { let b = 0; }
def ADD   : Arithmetic<"add", 266>, Selects<(set GPR:$t, (add $a, $b))>;
def ADD_  : Arithmetic<"add.", 266>;
def SUBF  : Arithmetic<"subf", 40>, Selects<(set GPR:$t, (sub $b, $a))>;
def SUBF_ : Arithmetic<"subf.", 40>;
def NEG   : UnaryArithmetic<"neg", 104>, Selects<(set GPR:$t, (ineg $a))>;
class Slow<Width w, string mnemonic, int extended, SDNode operation, int latency>
  : Arithmetic<mnemonic, !sub(extended, !if(w.IsLong, 2, 0))>, Selects<(set GPR:$t, (operation w.Type:$a, $b))> {
  let Latency = latency;
}
foreach w = widths in {
  def MULL # w.Letter : Slow<w, "mull" # w.Suffix, 235, mul, 4>;
  def MULH # w.Letter : Slow<w, "mulh" # w.Suffix, 75, mulhs, 4>;
  def MULHU # w.Letter : Slow<w, "mulh" # w.Suffix # "u", 11, mulhu, 4>;
  def DIV # w.Letter : Slow<w, "div" # w.Suffix, 491, sdiv, 16>;
  def DIVU # w.Letter : Slow<w, "div" # w.Suffix # "u", 459, udiv, 16>;
}

// A large constant is added in two steps, of which an access can take on the second.
def add_high : SDNode<SDTIntBinOp>;
def : Pat<(add_high GPR:$a, $b), (ADD $a, $b)>;
def : Pat<(add_high GPR:$a, SImm<16, 16>:$c), (ADDIS $a, (SignedHigh16 $c))>;
def : Combine<(add GPR:$a, imm:$c), (add (add_high $a, [{ (c + 0x8000) & !0xFFFF }]), [{ (c << 48) >> 48 }])>,
    If<[{ dag.is_legalized && (0x8001..0x7FFF_0000).contains(&c.unsigned_abs()) && c & 0xFFFF != 0
            && !matches!(dag.op(a), op::FRAMEINDEX | op::PHI) }]>;

// Chains of carries.
let Defs = [CR0] in {
  def ADDC  : Arithmetic<"addc", 10>, Selects<(set GPR:$t, (addc i64:$a, $b))>;
  def SUBFC : Arithmetic<"subfc", 8>, Selects<(set GPR:$t, (subc i64:$b, $a))>;
  def ADDE  : Arithmetic<"adde", 138>, ReadsFlags;
  def SUBFE : Arithmetic<"subfe", 136>, ReadsFlags;
  def ADDZE : UnaryArithmetic<"addze", 202>, ReadsFlags;
}
def : Pat<(addc i64:$a, simm16:$c), (ADDIC $a, $c)>;
def : Pat<(adde i64:$a, $b, $before), (ADDE $a, $b, (flags_of $before))>;
def : Pat<(adde i64:$a, 0, $before), (ADDZE $a, (flags_of $before))>;
def : Pat<(sube i64:$a, $b, $before), (SUBFE $b, $a, (flags_of $before))>;

// In logic and shifts, the result is in the second field.
class Logic<string mnemonic, int extended>
  : XForm<31, extended, (outs GPR:$a), (ins GPR:$t, GPR:$b), mnemonic # "\t$a, $t, $b">;
class UnaryLogic<string mnemonic, int extended>
  : XForm<31, extended, (outs GPR:$a), (ins GPR:$t), mnemonic # "\t$a, $t"> { let b = 0; }
class LogicWithNumber<string mnemonic, int opcode>
  : DForm<opcode, (outs GPR:$a), (ins GPR:$t, uimm16:$imm), mnemonic # "\t$a, $t, $imm"> {
  let Defs = !if(Records<AsmString>.Dot, [CR0], []<Register>);
}
multiclass Bitwise<string mnemonic, int extended, SDNode operation> {
  def "" : Logic<mnemonic, extended>, Selects<(set GPR:$a, (operation $t, $b))>;
  def _ : Logic<mnemonic # ".", extended>;
}
defm AND : Bitwise<"and", 28, and>;
defm OR  : Bitwise<"or", 444, or>;
defm XOR : Bitwise<"xor", 316, xor>;
def NAND : Logic<"nand", 476>, Selects<(set GPR:$a, (not (and $t, $b)))>;
def NOR  : Logic<"nor", 124>, Selects<(set GPR:$a, (not (or $t, $b)))>;
def EQV  : Logic<"eqv", 284>, Selects<(set GPR:$a, (not (xor $t, $b)))>;
def ANDC : Logic<"andc", 60>, Selects<(set GPR:$a, (and $t, (not $b)))>;
def ORC  : Logic<"orc", 412>, Selects<(set GPR:$a, (or $t, (not $b)))>;
def : Pat<(not GPR:$a), (NOR $a, $a)>;
def MR : Word<(outs GPR:$a), (ins GPR:$t), "mr\t$a, $t">, AliasOf<OR> {
  bits<32> Inst = { 0b011111, t, a, t, 0b01101111000 };
}

def low_word  : PatLeaf<(imm), [{ unsigned(imm, bits) >> 32 == 0 }]>;
def upper_half : PatLeaf<(imm), [{ unsigned(imm, bits) & !0xFFFF_0000 == 0 }]>;
multiclass WithHalves<string mnemonic, string dot, int opcode, SDNode operation> {
  def I  : LogicWithNumber<mnemonic # "i" # dot, opcode>, Selects<(set GPR:$a, (operation $t, uimm16:$imm))>;
  def IS : LogicWithNumber<mnemonic # "is" # dot, !add(opcode, 1)>;
  def : Pat<(operation GPR:$a, upper_half:$c), (!cast<Instruction>(NAME # "IS") $a, (High16 $c))>;
}
defm OR  : WithHalves<"or", "", 24, or>;
defm XOR : WithHalves<"xor", "", 26, xor>;
defm AND : WithHalves<"and", ".", 28, and>;
def : Pat<(or GPR:$a, low_word:$c), (ORI (ORIS $a, (High16 $c)), (Low16 $c))>,
    If<[{ c & 0xFFFF != 0 && c >> 15 != -1 && c >> 16 != 0 }]>;

def EXTSB : UnaryLogic<"extsb", 954>, Selects<(set GPR:$a, (sext_inreg_i8 $t))>;
def EXTSH : UnaryLogic<"extsh", 922>, Selects<(set GPR:$a, (sext_inreg_i16 $t))>;
def EXTSW : UnaryLogic<"extsw", 986>, Selects<(set GPR:$a, (sext_inreg_i32 i64:$t))>;
foreach w = widths in {
  def CNTLZ # w.Letter : UnaryLogic<"cntlz" # w.Suffix, !if(w.IsLong, 58, 26)> {
    let Pattern = [(set GPR:$a, (ctlz w.Type:$t)), (set GPR:$a, (ctlz_zero_undef w.Type:$t))];
  }
  def POPCNT # w.Letter : UnaryLogic<"popcnt" # w.Suffix, !if(w.IsLong, 506, 378)>,
      Selects<(set GPR:$a, (ctpop w.Type:$t))>;
}

// Constants. As one pseudo-instruction, the allocator can make them again rather than spill them.
let a = 0 in {
  def LI  : DForm<14, (outs GPR:$t), (ins simm16:$imm), "li\t$t, $imm">, Selects<(set GPR:$t, simm16:$imm)>;
  def LIS : DForm<15, (outs GPR:$t), (ins simm16:$imm), "lis\t$t, $imm">;
}
def LI32 : Pseudo<(outs GPR:$t), (ins simm32:$imm), [(LIS $t, (SignedHigh16 $imm)), (ORI $t, $t, (Low16 $imm))]>;
def : Shorten<(LI32 $t, simm16:$imm), (LI $t, $imm)>;
def : Pat<(GPR SImm<16, 16>:$c), (LIS (SignedHigh16 $c))>;
def : Pat<(i32 imm:$c), (LI32 $c)>;
def : Pat<(i64 simm32:$c), (LI32 $c)>;

// Addresses.
def ADDRESS : Pseudo<(outs GPR:$t), (ins simm16:$high, simm16:$low), [(ADDIS $t, R2, $high), (ADDI $t, $t, $low)]>;
def : Pat<(i64 symbol:$s), (ADDRESS (TocHigh $s), (TocLow $s))>;
def : Pat<(i64 frameindex:$object), (ADDI $object, 0)>;
def : Pat<(add_like frameindex:$object, simm16:$c), (ADDI $object, $c)>;
def : Widen<(ADDI $t, $a, $imm), [(LI32 R0, $imm), (ADD $t, $a, R0)]>;
