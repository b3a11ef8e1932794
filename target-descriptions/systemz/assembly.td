// The constraints and modifiers of inline assembly, and what else the assembler reads.

def : AlsoNames<[GPR, GR64, GR32], [R1, R15]>;
def : AlsoNames<[ADDR], [R0, R1, R15]>;
def : AlsoNames<[EVEN], [R14]>;
// For clobbers.
foreach n = 0...15 in
  def : RegisterAlias<"v" # n, !cast<Register>("F" # n), 1>;

foreach letter = ["r", "d"] in
  def : RegisterConstraint<letter, [GR32, GR64]>;
def : RegisterConstraint<"a", [ADDR]>;
def : RegisterConstraint<"f", [FPR, FP128]>;
def : ConstraintAlias<"X", ["f"]>;
foreach letter = ["m", "Q", "R", "S", "T"] in
  def : MemoryConstraint<letter, ADDR, "0(%{})">;
def : NumberConstraint<"I", 0, 255>;
def : NumberConstraint<"J", 0, 4095>;
def : NumberConstraint<"K", -32768, 32767>;
def : NumberConstraint<"L", -524288, 524287>;
def : AsmModifier<"a"> { let OfRegister = "0({})"; let OfMemory = "{}"; }

def : AssemblerSyntax {
  let AlignTakesBytes = true;
  let DataDirectives = [[], [".word"], [], []];
  let IgnoredDirectives = [".machine", ".machinemode"];
}
def : SymbolOperand<relative, [Call, Relative], [BRASL, TAIL]>;
def : SymbolOperand<relative, [Relative, GOT, ThreadGOT]>;
def : SymbolOperand<UImm<1>, [DynamicCall], [CALL_DYNAMIC]>;

let Defs = [CC] in {
  def LTR   : RR<0x12, (outs GPR:$t), (ins GPR:$b), "ltr\t$t, $b">, AssemblerOnly;
  def LTGR  : Unary<"ltgr", 0xB902>, AssemblerOnly;
  def ALGR  : Binary<"algr", 0xB90A>, AssemblerOnly;
  def SLGR  : Binary<"slgr", 0xB90B>, AssemblerOnly;
  def ALCGR : Binary<"alcgr", 0xB988>, AssemblerOnly;
  def SLBGR : Binary<"slbgr", 0xB989>, AssemblerOnly;
  def CS_SHORT : Short<0xBA, (outs GPR:$t), (ins GPR:$b, Based<uimm12>:$p), "cs\t$t, $b, $p">, AssemblerOnly {
    let Second = { t, b };
  }
}
def LHI : Makes<"lhi", 0xA78, simm16>, AssemblerOnly;
def IPM : RRE<0xB222, (outs GPR:$t), (ins), "ipm\t$t">, AssemblerOnly { let b = 0; }
def SVC : Inst<(outs), (ins uimm8:$imm), "svc\t$imm">, AssemblerOnly {
  bits<8> imm;
  bits<16> Inst = { 0b00001010, imm };
}
def : InstAlias<(ins EVEN:$b), "nopr\t$b", [(BCR 0, $b)]>;
