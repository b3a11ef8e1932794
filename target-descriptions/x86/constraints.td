// The constraints and modifiers of inline assembly, and the syntax that the assembler reads.

foreach register = [RAX, RCX, RDX, RBX] in
  def !toupper(!substr(register.AsmName, 1, 1)) # H
    : Register<!substr(register.AsmName, 1, 1) # "h", !add(register.HWEncoding, 4)> { let SubRegs = [register]; }
def ABCD   : RegisterClass<[i64], (add RAX, RCX, RDX, RBX)>;
def LEGACY : RegisterClass<[i64], (add RAX, RCX, RDX, RSI, RDI, RBX, RBP)>;
// Its registers are only named, never allocated.
def GR8H   : RegisterClass<[i32], (add noreg)>;
foreach RC = [ABCD, LEGACY, GR8H] in
  def : Moves<RC, (MOV64rr $dst, $src), (MOV64mr inSlot, $reg), (MOV64rm $reg, inSlot)>;

defvar integerViews = [GR8, GR16, GR32, GR64];
defvar vectorViews = [FR32, FR64, VR128, FR16, FR128, VR256];
def : AlsoNames<integerViews, [RSP]>;
def : AlsoNames<[GR8, GR8H], [AH, CH, DH, BH]>;
foreach n = 0...15 in
  def : RegisterAlias<"zmm" # n, !cast<Register>("XMM" # n), 2>;

foreach letter = ["r", "q", "l"] in
  def : RegisterConstraint<letter, integerViews>;
def : RegisterConstraint<"Q", integerViews> { let Within = ABCD; }
def : RegisterConstraint<"R", integerViews> { let Within = LEGACY; }
defvar lettered = [RAX, RBX, RCX, RDX, RSI, RDI];
foreach n = !range(lettered) in
  def : RegisterConstraint<!substr("abcdSD", n, 1), integerViews> { let Fixed = [lettered[n]]; }
def : RegisterConstraint<"A", integerViews> { let Fixed = [RAX, RDX]; }
foreach letter = ["x", "v", "Yi", "Yt", "Y2", "X"] in
  def : RegisterConstraint<letter, vectorViews>;
def : RegisterConstraint<"Yz", vectorViews> { let Fixed = [XMM0]; }

defvar stackNames = !listconcat(["st"], !foreach(n, !range(1, 8), "st(" # n # ")"));
def : StackConstraint<"f", -1, f80, stackNames>;
foreach name = ["t", "{st}"] in
  def : StackConstraint<name, 0, f80, stackNames>;
def : StackConstraint<"u", 1, f80, stackNames>;
foreach n = 0...7 in
  def : StackConstraint<"{st(" # n # ")}", n, f80, stackNames>;

def : AddressConstraint<"m", addr, ["print_memory", "print_intel_memory"]>;
def : NumberConstraint<"I", 0, 31>;
def : NumberConstraint<"J", 0, 63>;
def : NumberConstraint<"K", -128, 127>;
foreach mask = [0xFF, 0xFFFF, 0xFFFFFFFF] in
  def : NumberConstraint<"L", mask, mask>;
def : NumberConstraint<"M", 0, 3>;
def : NumberConstraint<"N", 0, 255>;
def : NumberConstraint<"O", 0, 127>;
def : NumberConstraint<"e", -2147483648, 0x7FFFFFFF>;
def : NumberConstraint<"Z", 0, 0xFFFFFFFF>;
def : SymbolConstraint<"Ws">;

// Each condition, and its other names.
defvar conditionNames = [["o"], ["no"], ["b", "c", "nae"], ["ae", "nc", "nb"], ["e", "z"], ["ne", "nz"], ["be", "na"],
                         ["a", "nbe"], ["s"], ["ns"], ["p", "pe"], ["np", "po"], ["l", "nge"], ["ge", "nl"],
                         ["le", "ng"], ["g", "nle"]];
foreach names = conditionNames in {
  foreach name = names in
    def : FlagConstraint<"{@cc" # name # "}", GR8, "set" # names[0] # " {}">;
  foreach name = !tail(names) in {
    foreach stem = ["j", "set", "cmov"] in
      def : MnemonicAlias<stem # name, stem # names[0]>;
    foreach size = ["w", "l", "q"] in
      def : MnemonicAlias<"cmov" # name # size, "cmov" # names[0] # size>;
  }
}

def : ViewModifier<"b", GR8>;
def : ViewModifier<"h", GR8H>;
def : ViewModifier<"w", GR16>;
def : ViewModifier<"k", GR32>;
def : ViewModifier<"q", GR64>;
def : ViewModifier<"x", VR128>;
def : ViewModifier<"t", VR256>;
def : AsmModifier<"a"> { let OfRegister = "({})"; let OfNumber = "{bare}"; let OfSymbol = "{bare}(%rip)"; }
def : AsmModifier<"A"> { let OfRegister = "*{}"; let OfMemory = "*{}"; }
def : AsmModifier<"V"> { let OfRegister = "{bare}"; }
def : AsmModifier<"H"> { let OfMemory = "{}"; let Offset = 8; }
foreach letter = ["c", "p", "P"] in
  def : AsmModifier<letter> {
    let OfRegister = "{}";
    let OfNumber = "{bare}";
    let OfSymbol = "{bare}";
    let OfMemory = "{}";
  }

def : AssemblerSyntax {
  let ImmediatePrefix = "$";
  let Suffixes = ["b", "w", "l", "q"];
  let Prefixes = ["lock", "rep", "repe", "repz", "repne", "repnz", "notrack", "xacquire", "xrelease", "data16", "rex64",
                  "cs", "ds", "fs", "gs"];
  let AlignTakesBytes = true;
  let DataDirectives = [[], [".word", ".value"]];
  let IgnoredDirectives = [".code64", ".arch"];
  let Check = "check_instruction";
  let Translate = "from_intel";
  let DialectDirectives = [".intel_syntax noprefix", ".att_syntax"];
}
foreach pair = [["repe", "rep"], ["repz", "rep"], ["repnz", "repne"], ["xacquire", "repne"], ["xrelease", "rep"],
                ["notrack", "ds"], ["cbw", "cbtw"], ["cwde", "cwtl"], ["cdqe", "cltq"], ["cwd", "cwtd"],
                ["cdq", "cltd"],
                ["cqo", "cqto"], ["push", "pushq"], ["pop", "popq"], ["pushf", "pushfq"], ["popf", "popfq"],
                ["movzx", "movzb"], ["movzx", "movzw"], ["movsx", "movsb"], ["movsx", "movsw"], ["movsx", "movsl"],
                ["movsxd", "movsl"], ["movd", "movq"], ["vmovd", "vmovq"], ["ud2a", "ud2"], ["fwait", "wait"],
                ["loopz", "loope"], ["loopnz", "loopne"], ["fildq", "fildll"], ["fistpq", "fistpll"],
                ["fisttpq", "fisttpll"], ["fcomip", "fcompi"], ["fucomip", "fucompi"], ["nop", "nopl"]] in
  def : MnemonicAlias<pair[0], pair[1]>;
foreach size = ["", "b", "w", "l", "q"] in
  def : MnemonicAlias<"sal" # size, "shl" # size>;
foreach stem = ["movs", "stos", "lods", "cmps", "scas"] in
  def : MnemonicAlias<stem # "d", stem # "l">;
def : Respelling<"+(%", "(%">;
def : Respelling<"%st(0)", "%st">;
def : Respelling<"%es:(%rdi)", "(%rdi)">;
def : Respelling<"(%dx)", "%dx">;

let NeedsSymbol = true in {
  // One that no linker takes for a licence to change the instruction.
  def PlainGOT : Relocation<9, 4, "InstructionEnd"> { let AsmSuffix = "@GOTPCREL"; }
  def BlockOffset : Relocation<21, 4> { let AsmSuffix = "@DTPOFF"; }
  def ThreadDynamic : Relocation<19, 4, "InstructionEnd"> { let AsmSuffix = "@TLSGD"; }
  def ThreadBlock : Relocation<20, 4, "InstructionEnd"> { let AsmSuffix = "@TLSLD"; }
}
foreach kind = [far, displacement] in
  def : SymbolOperand<kind, [DirectCall, PLT]>;
def : SymbolOperand<i32imm, [Absolute32S, ThreadOffset]>;
def : SymbolOperand<i64imm, [Data64], [MOV64ri]>;
def : SymbolOperand<UImm<1>, [DescriptorCall], [CALL_DESCRIPTOR]>;
