// The constraints and modifiers of inline assembly, and the syntax that the assembler reads.

def : AlsoNames<[GPR, GPRJump], [X0, X1, X2, X3, X4, X5, Scratch]>;
foreach n = 0...31 in {
  def : RegisterAlias<"x" # n, !cast<Register>("X" # n)>;
  def : RegisterAlias<"f" # n, !cast<Register>("F" # n)>;
}
def : RegisterAlias<"fp", X8>;

def : RegisterConstraint<"r", [GPR]>;
def : RegisterConstraint<"cr", [GPRC]>;
def : RegisterConstraint<"f", [FPR32, FPR64, FPR16]>;
def : RegisterConstraint<"cf", [FPR32, FPR64, FPR16]> { let Within = FPR64C; }
def : ConstraintAlias<"X", ["f"]>;
foreach letter = ["m", "A"] in
  def : MemoryConstraint<letter, GPR, "0({})">;
def : NumberConstraint<"I", -2048, 2047>;
def : NumberConstraint<"J", 0, 0>;
def : NumberConstraint<"K", 0, 31>;
def : SymbolConstraint<"S">;

def : AsmModifier<"z"> { let OfRegister = "{}"; let OfNumber = "{}"; let OfSymbol = "{}"; }
def : ViewModifier<"z", GPR>;
def : AsmModifier<"i"> { let OfRegister = ""; let OfNumber = "i"; let OfSymbol = "i"; }
def : AsmModifier<"N"> { let OfRegister = "{number}"; }
def : AsmModifier<"a"> { let OfRegister = "0({})"; let OfMemory = "{}"; }

def : AssemblerSyntax {
  let DataDirectives = [[], [".half"], [".word"], [".dword"]];
  // The assembler neither compresses nor lets the linker relax, so these have nothing to change.
  let IgnoredDirectives = [".option", ".attribute"];
}
def : Respelling<"(", "0(">;
def : Respelling<",0(", ",(">;
def : Respelling<"@plt", "">;

class RelativePart<int elfType, string name> : Part<elfType, name> { let NeedsSymbol = true; }
def RelativeHigh     : RelativePart<23, "pcrel_hi">;
def GOTHigh          : RelativePart<20, "got_pcrel_hi">;
def RelativeLowLoad  : RelativePart<24, "pcrel_lo">;
def RelativeLowStore : RelativePart<25, "pcrel_lo">;
def ThreadLowStore   : RelativePart<31, "tprel_lo">;
def Jump        : Relocation<17, 4, "Field">;
def ShortBranch : Relocation<44, 2, "Field">;
def ShortJump   : Relocation<45, 2, "Field">;
def : SymbolOperand<far, [Jump]>;
def : SymbolOperand<nearest, [ShortBranch]>;
def : SymbolOperand<nearer, [ShortJump]>;
def : SymbolOperand<uimm20, [RelativeHigh, GOTHigh], [AUIPC]>;
def : SymbolOperand<uimm20, [High, ThreadHigh]>;
def : SymbolOperand<simm12, [LowStore, RelativeLowStore, ThreadLowStore], !instances<StoreType>()>;
def : SymbolOperand<simm12, [LowLoad, RelativeLowLoad, ThreadLow]>;
def : SymbolOperand<UImm<1>, [ThreadAdd], [ADD_THREAD]>;
def : SymbolOperand<address, [Call], [CALL, TAIL]>;
def : SymbolOperand<address, [GOT], [LGA]>;
def : SymbolOperand<address, [ThreadGOT], [LA_TLS_IE]>;
def : SymbolOperand<address, [ThreadDynamic], [LA_TLS_GD]>;
def : SymbolOperand<address, [Relative]>;
