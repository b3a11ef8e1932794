// The constraints and modifiers of inline assembly, and the syntax that the assembler reads.

def VLow : RegisterClass<[f128], (sequence "V%u", 0, 7)>, Requires<[HasFP]>;
def : Moves<VLow, (MOVQ $dst, $src), (STRQ $reg, inSlot), (LDRQ $reg, inSlot)>;

def : AlsoNames<[GPR64, GPR32, GPRAny], [X16, X17, X18, X29, X30, XZR]>;
def : AlsoNames<[GPR64sp, GPR32sp], [X16, X17, X18, X29, X30, SP]>;
def : AlsoNames<[V128, Q], !foreach(n, !range(8, 16), !cast<Register>("V" # n))>;
def : RegisterAlias<"fp", X29>;
def : RegisterAlias<"lr", X30>;
def : RegisterAlias<"ip0", X16>;
def : RegisterAlias<"ip1", X17>;
// To clobber a scalable register is to clobber its low bits.
foreach n = 0...31 in
  def : RegisterAlias<"z" # n, !cast<Register>("V" # n), 6>;

def : RegisterConstraint<"r", [GPR64]>;
def : RegisterConstraint<"{sp}", [GPR64sp]> { let Fixed = [SP]; }
let View = V128 in {
  def : RegisterConstraint<"w", [FPR16, FPR32, D, Q]>;
  foreach letter = ["x", "y"] in
    def : RegisterConstraint<letter, [FPR16, FPR32, D, Q]> { let Within = VLow; }
}
def : ConstraintAlias<"X", ["w"]>;
foreach letter = ["m", "Q"] in
  def : MemoryConstraint<letter, GPR64sp, "[{}]">;
def : NumberConstraint<"I", 0, 4095>;
def : NumberConstraint<"I", 0, 0xFFF000> { let Test = "is_page"; }
def : NumberConstraint<"J", -4095, 0>;
def : NumberConstraint<"J", -16773120, 0> { let Test = "is_page"; }
def : NumberConstraint<"K", 0, 0xFFFFFFFF> { let Test = "is_narrow_mask"; }
def : NumberConstraint<"L"> { let Test = "is_wide_mask"; }
def : NumberConstraint<"M", 0, 0xFFFFFFFF> { let Test = "is_narrow_move"; }
def : NumberConstraint<"N"> { let Test = "is_wide_move"; }
foreach letter = ["z", "Z"] in
  def : NumberConstraint<letter, 0, 0> { let StandIn = XZR; }
def : SymbolConstraint<"S">;
foreach name = condition.Names # ["cs", "cc"] in
  def : FlagConstraint<"{@cc" # name # "}", GPR32, "cset {}, " # name>;

foreach view = [GPR32sp, GPR32] in
  def : ViewModifier<"w", view>;
foreach view = [GPR64sp, GPR64] in
  def : ViewModifier<"x", view>;
def : ViewModifier<"b", FPR8>;
def : ViewModifier<"h", FPR16>;
def : ViewModifier<"s", FPR32>;
def : ViewModifier<"d", D>;
def : ViewModifier<"q", Q>;
def : AsmModifier<"a"> { let OfRegister = "[{}]"; let OfMemory = "{}"; }
def : AsmModifier<"H"> { let OfRegister = "{}"; let Part = 1; }

def : AssemblerSyntax {
  let OptionalMark = "#";
  let DataDirectives = [[], [], [".word", ".inst"], [".dword", ".xword"]];
  let IgnoredDirectives = [".arch", ".arch_extension", ".cpu", ".ltorg"];
  let Check = "check_instruction";
}
def : Respelling<"]", ",0]">;
def : Respelling<",0]", "]">;
def : Respelling<",lsl 0", "">;
foreach sign = ["u", "s"] in
  foreach size = ["b", "h", "w", "x"] in
    def : Respelling<sign # "xt" # size, sign # "xt" # size # " 0">;
foreach pair = [["cs", "hs"], ["cc", "lo"]] in {
  def : Respelling<pair[0], pair[1]>;
  foreach stem = ["b", "b."] in
    def : MnemonicAlias<stem # pair[0], "b." # pair[1]>;
}
foreach name = condition.Names in
  def : MnemonicAlias<"b" # name, "b." # name>;
foreach suffix = ["", "b", "h", "sb", "sh", "sw"] in
  foreach stem = ["ld", "st"] in
    def : MnemonicAlias<stem # "r" # suffix, stem # "ur" # suffix>;
foreach name = ["ins", "umov", "dup"] in
  def : MnemonicAlias<"mov", name>;
foreach name = ["lsl", "lsr", "asr", "ror"] in
  def : MnemonicAlias<name # "v", name>;

def Near    : Relocation<280, 4, "Field">;
def Nearest : Relocation<279, 4, "Field">;
def Literal : Relocation<273, 4, "Field">;
def Nearby  : Relocation<274, 4, "Field">;
def ThreadLowChecked : Marked<550, ":tprel_lo12:"> { let NeedsSymbol = true; }
def : SymbolOperand<near, [Near]>;
def : SymbolOperand<nearest, [Nearest]>;
def : SymbolOperand<literal, [Literal]>;
def : SymbolOperand<nearby, [Nearby]>;
def : SymbolOperand<callee, [Call], [BL]>;
def : SymbolOperand<page, [Page, GOTPage, ThreadGOTPage]>;
def : SymbolOperand<uimm12, [ThreadHigh], [ADDXhigh]>;
def : SymbolOperand<uimm12, [Low, ThreadLow, ThreadLowChecked], [ADDXi, ADDWi]>;
foreach size = 0...4 in
  def : SymbolOperand<Unsigned<12, size>,
                      [!cast<Relocation>("Low" # size)] # !if(!eq(size, 3), [GOTLow, ThreadGOTLow], []<Marked>)>;
foreach name = !listconcat(!foreach(name, codes, "B" # name),
                           ["CBZW", "CBZX", "CBNZW", "CBNZX", "TBZW", "TBZX", "TBNZW", "TBNZX"]) in
  def : RelaxesAs<!cast<Instruction>(name), !cast<Instruction>(name # "_FAR")>;
