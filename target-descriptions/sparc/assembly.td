// Inline assembly, and what only the assembler knows.

def : AlsoNames<[GPR], [G0, G1, G6, G7, SP, O7, FP, I7]>;
def : RegisterAlias<"o6", SP>;
def : RegisterAlias<"i6", FP>;
foreach n = 0...31 in
  def : RegisterAlias<"r" # n, !cast<Register>(!substr("GOLI", !div(n, 8), 1) # !and(n, 7))>;

def : RegisterConstraint<"r", [GPR]>;
foreach letter = ["f", "e"] in
  def : RegisterConstraint<letter, [FPR32, FPR64, FPR128]>;
def : ConstraintAlias<"X", ["e"]>;
def : MemoryConstraint<"m", GPR, "[%{}]">;
def : NumberConstraint<"I", -4096, 4095>;
def : AsmModifier<"r"> { let OfRegister = "{}"; }
def : AsmModifier<"a"> { let OfRegister = "[{}]"; let OfMemory = "{}"; }

def : AssemblerSyntax {
  let AlignTakesBytes = true;
  let DataDirectives = [[], [".half", ".uahalf"], [".word", ".uaword"], [".xword", ".uaxword", ".nword"]];
  let IgnoredDirectives = [".register", ".proc"];
}
def : Respelling<"]", "+%g0]">;
def : Respelling<"-", "+-">;

def : SymbolOperand<routine, [LinkedCall]>;
def : SymbolOperand<uimm22, [High, GOTHigh, RelativeHigh, DynamicHigh, ThreadGOTHigh, ThreadHigh]>;
def : SymbolOperand<simm13, [Low, GOTLow, RelativeLow, DynamicLow, ThreadGOTLow, ThreadLow]>;
def : SymbolOperand<marker, [ThreadGOTLoad], [LDX_MARKED]>;
def : SymbolOperand<marker, [DynamicAdd], [ADD_MARKED]>;
def : SymbolOperand<marker, [DynamicCall], [CALL_MARKED]>;

let Defs = [CC] in
  foreach pair = [["addcc", "0"], ["andcc", "1"], ["orcc", "2"], ["xorcc", "3"], ["subcc", "4"]] in
    defm !toupper(pair[0]) : Binary<pair[0], !add(0x10, !find("01234", pair[1]))>;
defm ADDC : Binary<"addc", 0x08>;
defm SUBC : Binary<"subc", 0x0C>;
defm RESTORE : Binary<"restore", 0x3D>;
def RET : Fixed<"ret", 0x81C7E008> { let hasDelaySlot = true; }
def TA : WithNumber<(outs), (ins UImm<7>:$imm), "ta\t$imm", 0x3A> { let d = 8; let a = 0; }
def READ_TICK : OfRegisters<(outs GPR:$d), (ins), "rd\t%tick, $d", 0x28> { let a = 4; let b = 0; }
def FLUSH : OfRegisters<(outs), (ins GPR:$a), "flush\t$a", 0x3B> { let d = 0; let b = 0; }
def LDSTUB : AtIndex<(outs GPR:$d), (ins), "ldstub\t$p, $d", 0x0D>;
def SWAP : AtIndex<(outs GPR:$d), (ins), "swap\t$p, $d", 0x0F>;
def : InstAlias<(ins), "restore", [(RESTORE G0, G0, G0)]>;
def : InstAlias<(ins GPR:$d), "clr\t$d", [(MOV $d, G0)]>;
def : InstAlias<(ins GPR:$d), "inc\t$d", [(ADDI $d, $d, 1)]>;
def : InstAlias<(ins GPR:$d), "dec\t$d", [(SUBI $d, $d, 1)]>;
def : InstAlias<(ins GPR:$a), "tst\t$a", [(ORCC G0, $a, G0)]>;
def : InstAlias<(ins GPR:$d, GPR:$a), "neg\t$a, $d", [(SUB $d, G0, $a)]>;
def : InstAlias<(ins GPR:$d, GPR:$a), "not\t$a, $d", [(XNOR $d, $a, G0)]>;
def : InstAlias<(ins GPR:$d, UImm<32>:$c), "set\t$c, $d", [(SET $d, $c)]>;
foreach n = realConditions in
  def : InstAlias<(ins far:$to), "b" # !tolower(onIntegers[n]) # "\t$to",
                  [(!cast<Instruction>("BI_" # !toupper(onIntegers[n])) $to)]>;
foreach pair = [["lduw", "ld"], ["stw", "st"], ["b", "ba"], ["bz", "be"], ["bnz", "bne"], ["blu", "bcs"],
                ["bgeu", "bcc"],
                ["addx", "addc"], ["subx", "subc"]] in
  def : MnemonicAlias<pair[0], pair[1]>;
defvar barriers = ["LoadLoad", "StoreLoad", "LoadStore", "StoreStore", "Lookaside", "MemIssue", "Sync"];
foreach n = !range(barriers) in
  def : Respelling<!strconcat("#", barriers[n]), !cast<string>(!shl(1, n))>;
