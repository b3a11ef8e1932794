// The constraints and modifiers of inline assembly, and what else the assembler reads.

def : AlsoNames<[GPR, GPROrZero], [R0, R1, R2, R13]>;
def : AlsoNames<[VR, VSR], RegisterList<"V", !range(20, 32)>.List>;
foreach n = 0...31 in
  foreach prefix = ["r", "f", "v"] in
    def : RegisterAlias<prefix # n, !cast<Register>(!toupper(prefix) # n)>;
foreach n = 0...31 in {
  def : RegisterAlias<"vs" # n, !cast<Register>("F" # n)>;
  def : RegisterAlias<"vs" # !add(n, 32), !cast<Register>("V" # n), 1>;
}
foreach name = ["cr3", "cr4"] in
  def : RegisterAlias<name, CR2>;

foreach letter = ["r", "b"] in
  def : RegisterConstraint<letter, [GPR]>;
foreach letter = ["f", "d"] in
  def : RegisterConstraint<letter, [FPR]>;
def : RegisterConstraint<"v", [VR]>;
def : ConstraintAlias<"X", ["f"]>;
foreach letter = ["m", "Q", "Z"] in
  def : MemoryConstraint<letter, GPR, "0({})">;
def : NumberConstraint<"I", -32768, 32767>;
def : NumberConstraint<"K", 0, 0xFFFF>;
def : NumberConstraint<"O", 0, 0>;
def : NumberConstraint<"P", -32767, 32768>;
// A memory operand never updates its base, and has no index.
foreach letter = ["U", "X"] in
  def : AsmModifier<letter> { let OfMemory = ""; }
def : AsmModifier<"I"> { let OfRegister = ""; let OfNumber = "i"; }
def : AsmModifier<"a"> { let OfRegister = "0({})"; let OfMemory = "{}"; }

def : AssemblerSyntax {
  let OptionalMark = "%";
  let DataDirectives = [[], [".word"], [], [".llong"]];
  let IgnoredDirectives = [".machine", ".abiversion"];
}
def : SymbolOperand<simm16, [TocHigh, GOTHigh, ThreadHigh, ThreadGOTHigh, DynamicHigh], [ADDIS]>;
def : SymbolOperand<simm16, [TocLow, ThreadLow, DynamicLow]>;
def : SymbolOperand<aligned16, [TocLowAligned, GOTLow, ThreadGOTLow]>;
def : SymbolOperand<callee, [Call]>;
def : SymbolOperand<UImm<1>, [ThreadAdd], [ADD_THREAD]>;
def : SymbolOperand<UImm<1>, [DynamicCall], [CALL_DYNAMIC]>;

def : InstAlias<(ins GPR:$t, GPR:$a, GPR:$b), "sub\t$t, $a, $b", [(SUBF $t, $b, $a)]>;
def : InstAlias<(ins GPR:$t, GPR:$a, GPR:$b), "subc\t$t, $a, $b", [(SUBFC $t, $b, $a)]>;
def : InstAlias<(ins GPR:$t, GPR:$a, simm32:$n), "subi\t$t, $a, $n", [(ADDI $t, $a, (Negated $n))]>;
def : InstAlias<(ins GPR:$t, GPR:$a), "not\t$t, $a", [(NOR $t, $a, $a)]>;
def : InstAlias<(ins GPR:$t, GPR:$a), "mr.\t$t, $a", [(OR_ $t, $a, $a)]>;
def : MnemonicAlias<"hwsync", "sync">;
class ByNumber<string mnemonic, Immediate amount, dag result>
  : InstAlias<(ins GPR:$t, GPR:$a, amount:$n), mnemonic # "\t$t, $a, $n", [result]>;
class Back<int width> : BitField<0, width> { let Negates = true; }
def : ByNumber<"slwi", uimm5, (RLWINM $t, $a, $n, 0, (Minus<31> $n))>;
def : ByNumber<"srwi", uimm5, (RLWINM $t, $a, (Back<5> $n), $n, 31)>;
def : ByNumber<"rotlwi", uimm5, (RLWINM $t, $a, $n, 0, 31)>;
def : ByNumber<"clrlwi", uimm5, (RLWINM $t, $a, 0, $n, 31)>;
def : ByNumber<"sldi", uimm6, (RLDICR $t, $a, $n, (Minus<63> $n))>;
def : ByNumber<"srdi", uimm6, (RLDICL $t, $a, (Back<6> $n), $n)>;
def : ByNumber<"rotldi", uimm6, (RLDICL $t, $a, $n, 0)>;
def : ByNumber<"clrldi", uimm6, (RLDICL $t, $a, 0, $n)>;

def ISYNC : Fixed<"isync", 0x4C00012C>, AssemblerOnly;
def EIEIO : Fixed<"eieio", 0x7C0006AC>, AssemblerOnly;
def SC : Fixed<"sc", 0x44000002>, AssemblerOnly;
def MFCTR : Special<(outs GPR:$t), (ins), "mfctr", 0x902A6>, AssemblerOnly;
def MFTB  : Special<(outs GPR:$t), (ins), "mfspr", 0xC42A6>, AssemblerOnly { let AsmString = "mfspr\t$t, 268"; }
def : InstAlias<(ins GPR:$t), "mftb\t$t", [(MFTB $t)]>;
def CMPB : Logic<"cmpb", 508>, AssemblerOnly;
def LHBRX : IndexedAccess<"lhbrx", 790>, AssemblerOnly;
def STHBRX : IndexedAccess<"sthbrx", 918>, AssemblerOnly;
def BDNZ : Inst<(outs), (ins near:$to), "bdnz\t$to">, AssemblerOnly {
  bits<16> to;
  bits<32> Inst = { 0b0100001000000000, to{15-2}, 0b00 };
  let isBranch = true;
}
foreach number = !range(conditions) in {
  defvar name = conditions[number];
  def B # name # _IN : Conditional<number, (ins crField:$field_), "\t$field_, $to">, AssemblerOnly;
  let field_ = 0 in {
    def B # name # _RARELY : Conditional<number, (ins), "-\t$to", 0b10>, AssemblerOnly;
    def B # name # _MOSTLY : Conditional<number, (ins), "+\t$to", 0b11>, AssemblerOnly;
  }
}
