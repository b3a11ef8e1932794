// C: forms of 16 bits, which take the place of others once registers are allocated.

def simm6 : SImm<6>;
def nearest : BranchTarget<8, 1, Branch>;
def nearer  : BranchTarget<11, 1, Branch>;

class Short<dag outputs, dag inputs, string text> : Inst<outputs, inputs, "c." # text>, Requires<[HasC]>;
class ShortImmediate<string mnemonic, bits<3> funct3, bits<2> quadrant, Immediate kind>
  : Short<(outs GPR:$rd), (ins kind:$imm), mnemonic # "\t$rd, $imm"> {
  bits<5> rd;
  bits<6> imm;
  bits<16> Inst = { funct3, !if(!eq(kind.Width, 6), imm{5}, 0b0), rd, imm{4-0}, quadrant };
}
class ShortUpdate<string mnemonic, bits<3> funct3, bits<2> quadrant, Immediate kind>
  : ShortImmediate<mnemonic, funct3, quadrant, kind> {
  let InOperandList = (ins GPR:$a, kind:$imm);
  let Constraints = "$a = $rd";
}
class ShortLogic<string mnemonic, bits<2> funct2, Immediate kind>
  : Short<(outs GPRC:$rd), (ins GPRC:$a, kind:$imm), mnemonic # "\t$rd, $imm"> {
  bits<3> rd;
  bits<6> imm;
  bits<16> Inst = { 0b100, !if(!eq(kind.Width, 6), imm{5}, 0b0), funct2, rd, imm{4-0}, 0b01 };
  let Constraints = "$a = $rd";
}

def C_LI : ShortImmediate<"li", 2, 1, simm6>;
def C_LUI : ShortImmediate<"lui", 3, 1, uimm5>;
def C_ADDI : ShortUpdate<"addi", 0, 1, simm6>;
def C_SLLI : ShortUpdate<"slli", 0, 2, shamt>;
def C_SRLI : ShortLogic<"srli", 0, shamt>;
def C_SRAI : ShortLogic<"srai", 1, shamt>;
def C_ANDI : ShortLogic<"andi", 2, simm6>;
def C_MV : Short<(outs GPR:$rd), (ins GPR:$b), "mv\t$rd, $b"> {
  bits<5> rd;
  bits<5> b;
  bits<16> Inst = { 0b1000, rd, b, 0b10 };
}
def C_ADD : Short<(outs GPR:$rd), (ins GPR:$a, GPR:$b), "add\t$rd, $b"> {
  bits<5> rd;
  bits<5> b;
  bits<16> Inst = { 0b1001, rd, b, 0b10 };
  let Constraints = "$a = $rd";
}
def C_ADDI16SP : Short<(outs), (ins SImm<6, 4>:$imm), "addi16sp\tsp, $imm"> {
  bits<10> imm;
  bits<16> Inst = { 0b011, imm{9}, 0b00010, imm{4}, imm{6}, imm{8-7}, imm{5}, 0b01 };
  let Defs = [X2];
}
def C_ADDI4SPN : Short<(outs GPRC:$rd), (ins UImm<8, 2>:$imm), "addi4spn\t$rd, sp, $imm"> {
  bits<3> rd;
  bits<10> imm;
  bits<16> Inst = { 0b000, imm{5-4}, imm{9-6}, imm{2}, imm{3}, rd, 0b00 };
}
def : Shorten<(ADDI $rd, X0, simm6:$imm), (C_LI $rd, $imm)>;
def : Shorten<(ADDI $rd, $a, 0), (C_MV $rd, $a)>;
def : Shorten<(ADDI $rd, $rd, simm6:$imm), (C_ADDI $rd, $rd, $imm)>;
def : Shorten<(ADDI X2, X2, SImm<6, 4>:$imm), (C_ADDI16SP $imm)>;
def : Shorten<(ADDI GPRC:$rd, X2, UImm<8, 2>:$imm), (C_ADDI4SPN $rd, $imm)>;
// No instruction may load zero into the upper bits in this form.
def : Shorten<(LUI $rd, 0), (C_LI $rd, 0)>;
def : Shorten<(LUI $rd, uimm5:$imm), (C_LUI $rd, $imm)>;
def : Shorten<(SLLI GPR:$rd, $rd, $imm), (C_SLLI $rd, $rd, $imm)>;
def : Shorten<(SRLI GPRC:$rd, $rd, $imm), (C_SRLI $rd, $rd, $imm)>;
def : Shorten<(SRAI GPRC:$rd, $rd, $imm), (C_SRAI $rd, $rd, $imm)>;
def : Shorten<(ANDI GPRC:$rd, $rd, simm6:$imm), (C_ANDI $rd, $rd, $imm)>;
def : Shorten<(ADD $rd, $rd, GPR:$b), (C_ADD $rd, $rd, $b)>;
def : Shorten<(ADD $rd, GPR:$b, $rd), (C_ADD $rd, $rd, $b)>;

multiclass ShortOperation<Instruction long, bit isWord, bits<2> funct2, bit commutes = true> {
  def "" : Short<(outs GPRC:$rd), (ins GPRC:$a, GPRC:$b), !tolower(!cast<string>(long)) # "\t$rd, $b"> {
    bits<3> rd;
    bits<3> b;
    bits<16> Inst = { 0b100, isWord, 0b11, rd, funct2, b, 0b01 };
    let Constraints = "$a = $rd";
  }
  def : Shorten<(long GPRC:$rd, $rd, GPRC:$b), (!cast<Instruction>(NAME) $rd, $rd, $b)>;
  if commutes then
    def : Shorten<(long GPRC:$rd, GPRC:$b, $rd), (!cast<Instruction>(NAME) $rd, $rd, $b)>;
}
defm C_SUB : ShortOperation<SUB, false, 0, false>;
defm C_XOR : ShortOperation<XOR, false, 1>;
defm C_OR  : ShortOperation<OR, false, 2>;
defm C_AND : ShortOperation<AND, false, 3>;
#ifdef RV64
defm C_SUBW : ShortOperation<SUBW, true, 0, false>;
defm C_ADDW : ShortOperation<ADDW, true, 1>;
def C_ADDIW : ShortUpdate<"addiw", 1, 1, simm6>;
def : Shorten<(ADDIW GPR:$rd, $rd, simm6:$imm), (C_ADDIW $rd, $rd, $imm)>;
#endif

// `size` is 2 for words and 3 for twice that.
multiclass ShortAccess<Instruction long, bits<3> funct3, int size, RegisterClass any, RegisterClass few> {
  defvar mnemonic = !tolower(!cast<string>(long));
  defvar isStore = funct3{2};
  defvar isWord = !eq(size, 2);
  let mayLoad = !not(isStore), mayStore = isStore, Predicates = !listconcat([HasC], any.Predicates) in {
    def "" : Short<!if(isStore, (outs), (outs few:$r)),
                   !con(!if(isStore, (ins few:$r), (ins)), (ins Memory<UImm<5, size>, GPRC>:$p)),
                   mnemonic # "\t$r, $p"> {
      bits<3> r;
      bits<3> p_base;
      bits<8> p_offset;
      bits<16> Inst = { funct3, p_offset{5-3}, p_base, !if(isWord, p_offset{2}, p_offset{7}), p_offset{6}, r, 0b00 };
    }
    def SP : Short<!if(isStore, (outs), (outs any:$r)),
                   !con(!if(isStore, (ins any:$r), (ins)), (ins UImm<6, size>:$at)), mnemonic # "sp\t$r, $at(sp)"> {
      bits<5> r;
      bits<9> at;
      bits<16> Inst;
      let Inst{15-12} = { funct3, at{5} };
      let Inst{11-2} = !if(isStore, { at{4-3}, !if(isWord, at{2}, at{8}), at{7-6}, r },
                           { r, at{4-3}, !if(isWord, at{2}, at{8}), at{7-6} });
      let Inst{1-0} = 0b10;
    }
  }
  def : Shorten<(long $r, (ops X2, UImm<6, size>:$at)), (!cast<Instruction>(NAME # "SP") $r, $at)>;
  def : Shorten<(long few:$r, (ops GPRC:$base, UImm<5, size>:$at)), (!cast<Instruction>(NAME) $r, (ops $base, $at))>;
}
defm C_FLD : ShortAccess<FLD, 1, 3, FPR64, FPR64C>;
defm C_LW  : ShortAccess<LW, 2, 2, GPR, GPRC>;
defm C_FSD : ShortAccess<FSD, 5, 3, FPR64, FPR64C>;
defm C_SW  : ShortAccess<SW, 6, 2, GPR, GPRC>;
#ifdef RV64
defm C_LD : ShortAccess<LD, 3, 3, GPR, GPRC>;
defm C_SD : ShortAccess<SD, 7, 3, GPR, GPRC>;
#endif

def C_JALR : Short<(outs), (ins GPRJump:$to), "jalr\t$to"> {
  bits<5> to;
  bits<16> Inst = { 0b1001, to, 0b0000010 };
  let isCall = true;
}
def C_RET : Inst<(outs), (ins), "c.jr\tra">, Requires<[HasC]> {
  bits<16> Inst = 0x8082;
  let isReturn = true;
  let isBarrier = true;
}
def : Shorten<(RET), (C_RET)>;
def : Shorten<(JALR $to), (C_JALR $to)>;

// Branches take the first of their forms that reaches.
def C_J : Short<(outs), (ins nearer:$to), "j\t$to"> {
  bits<12> to;
  bits<16> Inst = { 0b101, to{11}, to{4}, to{9-8}, to{10}, to{6}, to{7}, to{3-1}, to{5}, 0b01 };
  let isBranch = true;
  let isBarrier = true;
}
def : Shorten<(JUMP nearer:$to), (C_J $to)>;
def : Shorten<(JUMP far:$to), (J $to)>;
foreach cc = conditions in {
  defvar long = !cast<Instruction>("B" # cc # "_ANY");
  if !or(!eq(cc, "EQ"), !eq(cc, "NE")) then {
    def C_B # cc # Z : Short<(outs), (ins GPRC:$a, nearest:$to), "b" # !tolower(cc) # "z\t$a, $to"> {
      bits<3> a;
      bits<9> to;
      bits<16> Inst = { 0b11, !eq(cc, "NE"), to{8}, to{4-3}, a, to{7-6}, to{2-1}, to{5}, 0b01 };
      let isBranch = true;
    }
    def : Shorten<(long GPRC:$a, X0, nearest:$to), (!cast<Instruction>("C_B" # cc # "Z") $a, $to)>;
  }
  def : Shorten<(long $a, $b, near:$to), (!cast<Instruction>("B" # cc) $a, $b, $to)>;
  def : Shorten<(long $a, $b, far:$to), (!cast<Instruction>("B" # cc # "_FAR") $a, $b, $to)>;
}
