// The constraints and modifiers of inline assembly, and what only the assembler needs.

def : AlsoNames<[GPR], [SP, LR, PC]>;
foreach pair = [["sb", "R9"], ["sl", "R10"], ["fp", "R11"], ["ip", "R12"], ["r13", "SP"], ["r14", "LR"],
                ["r15", "PC"]] in
  def : RegisterAlias<pair[0], !cast<Register>(pair[1])>;
// For clobbers.
foreach n = 0...15 in
  def : RegisterAlias<"q" # !div(n, 2), !cast<Register>("D" # n), 1>;

foreach letter = ["r", "l"] in
  def : RegisterConstraint<letter, [GPR]>;
foreach letter = ["w", "t"] in
  def : RegisterConstraint<letter, [SPR, DPR, HPR]>;
def : ConstraintAlias<"X", ["w"]>;
foreach letter = ["m", "Q", "Uv"] in
  def : MemoryConstraint<letter, GPR, "[{}]">;
def : NumberConstraint<"I"> { let Test = "is_rotated"; }
def : NumberConstraint<"J", -4095, 4095>;
def : NumberConstraint<"K"> { let Test = "is_rotated_inverse"; }
def : NumberConstraint<"L"> { let Test = "is_rotated_opposite"; }
def : NumberConstraint<"M", 0, 32>;
def : NumberConstraint<"j", 0, 65535>;

def : AsmModifier<"a"> { let OfRegister = "[{}]"; let OfMemory = "{}"; }
def : AsmModifier<"P"> { let OfRegister = "{}"; }
def : AsmModifier<"Q"> { let OfRegister = "{}"; let Part = 0; }
foreach letter = ["R", "H"] in
  def : AsmModifier<letter> { let OfRegister = "{}"; let Part = 1; }

def : AssemblerSyntax {
  let ImmediatePrefix = "#";
  let OptionalMark = "#";
  let DataDirectives = [[], [".hword"], [".word", ".inst"], []];
  let IgnoredDirectives = [".arch", ".arch_extension", ".arm", ".cpu", ".fpu", ".syntax", ".eabi_attribute", ".ltorg",
                           ".fnstart", ".cantunwind", ".fnend"];
}
def : Respelling<"]", ",0]">;
def : Respelling<",lsl 0", "">;
def : Respelling<"(plt)", "">;
foreach pair = [["ldmia", "ldm"], ["ldmfd", "ldm"], ["stmia", "stm"], ["swi", "svc"]] in
  def : MnemonicAlias<pair[0], pair[1]>;
def : SymbolOperand<callee, [Call], [BL]>;
def : SymbolOperand<callee, [Jump]>;
def : SymbolOperand<half_of_symbol, [Low], [MOVW_SYMBOL]>;
def : SymbolOperand<half_of_symbol, [High]>;

foreach suffix = ["", "s"] in {
  defvar flags = !if(!empty(suffix), "", "_S");
  foreach kind = 0...3 in {
    defvar text = shiftNames[kind] # suffix # "\t$rd, $a, $n";
    def : InstAlias<(ins GPR:$rd, GPR:$a, Named<!foreach(n, !range(1, 32), "#" # n), 5>:$n), text,
                    [(Form<"MOV" # flags, "s">.Is $rd, $a, (Plus<!add(!mul(kind, 32), 1)> $n))]>;
    def : InstAlias<(ins GPR:$rd, GPR:$a, GPR:$n), text, [(Form<"MOV" # flags, "r">.Is $rd, $a, kind, $n)]>;
  }
  // The result may stand for the first operand too.
  foreach name = ["and", "eor", "sub", "rsb", "add", "adc", "sbc", "orr", "bic"] in {
    defvar own = !toupper(name) # flags;
    def : InstAlias<(ins GPR:$rd, rotated:$imm), name # suffix # "\t$rd, $imm", [(Form<own, "i">.Is $rd, $rd, $imm)]>;
    def : InstAlias<(ins GPR:$rd, GPR:$b), name # suffix # "\t$rd, $b", [(Form<own, "s">.Is $rd, $rd, $b, 0)]>;
  }
}
// An assembler takes the opposite instruction for a constant that only that can hold.
def inverted : CompoundOperand<(ops UImm<12>:$code)> { let ParseMethod = "parse_inverted"; }
def opposite : CompoundOperand<(ops UImm<12>:$code)> { let ParseMethod = "parse_opposite"; }
def : InstAlias<(ins GPR:$rd, inverted:$imm), "mov\t$rd, $imm", [(MVN_i $rd, $imm)]>;
def : InstAlias<(ins GPR:$rd, Unsigned<16>:$imm), "mov\t$rd, $imm", [(MOVW $rd, $imm)]>;
def : InstAlias<(ins GPR:$rd, GPR:$a, inverted:$imm), "and\t$rd, $a, $imm", [(BIC_i $rd, $a, $imm)]>;
def : InstAlias<(ins GPR:$rd, GPR:$a, opposite:$imm), "add\t$rd, $a, $imm", [(SUB_i $rd, $a, $imm)]>;
def : InstAlias<(ins GPR:$rd, GPR:$a, opposite:$imm), "sub\t$rd, $a, $imm", [(ADD_i $rd, $a, $imm)]>;
def : InstAlias<(ins GPR:$a, opposite:$imm), "cmp\t$a, $imm", [(CMN_i $a, $imm)]>;
def : InstAlias<(ins GPR:$rd, SImm<33>:$imm), "ldr\t$rd, =$imm", [(MOV32 $rd, (BitField<0, 32, true> $imm))]>;
def : InstAlias<(ins GPR:$rd, GPR:$a), "neg\t$rd, $a", [(RSB_i $rd, $a, (ops 0))]>;

class Hint<string text, int word> : Fixed<text, word>, AssemblerOnly;
defvar hints = ["nop", "yield", "wfe", "wfi", "sev"];
foreach n = !range(hints) in
  def HINT # n : Hint<hints[n], !add(0xE320F000, n)>;
def CLREX : Hint<"clrex", 0xF57FF01F>;
defvar barriers = ["dsb", "dmb", "isb"];
foreach n = !range(barriers) in {
  defvar mnemonic = barriers[n];
  defvar word = !add(0xF57FF040, !mul(n, 16));
  def BARRIER # n : Hint<mnemonic, !add(word, 15)>;
  foreach option = !if(!eq(n, 2), [15], [15, 14, 11, 10]) in
    def BARRIER # n # "_" # option
      : Hint<mnemonic # "\t" # !cond(!eq(option, 15): "sy", !eq(option, 14): "st", !eq(option, 11): "ish",
                                     true: "ishst"),
             !add(word, option)>;
}
def SVC : Word<(outs), (ins Unsigned<24>:$n), "svc\t$n">, AssemblerOnly {
  bits<24> n;
  bits<32> Inst = { cc, 0b1111, n };
}
def PLD : Word<(outs), (ins Displaced<true, 12>:$p), "pld\t$p">, AssemblerOnly {
  bits<4> p_base;
  bits<12> p_offset;
  bits<32> Inst = { 0b111101011101, p_base, 0b1111, p_offset };
}
def VMRS : Word<(outs GPR:$rd), (ins), "vmrs\t$rd, fpscr">, AssemblerOnly {
  bits<32> Inst = { cc, 0b111011110001, rd, 0b101000010000 };
}
def VMSR : Word<(outs), (ins GPR:$a), "vmsr\tfpscr, $a">, AssemblerOnly {
  bits<32> Inst = { cc, 0b111011100001, a, 0b101000010000 };
}
def UMAAL : LongProduct<"umaal", 0x04>, AssemblerOnly;
def UMLAL : LongProduct<"umlal", 0x0A>, AssemblerOnly;
def SMULL : LongProduct<"smull", 0x0C>, AssemblerOnly;
def SMLAL : LongProduct<"smlal", 0x0E>, AssemblerOnly;
def LDM_STEPPING : Several<true, 0b01, true, (ins GPR:$a), "ldm\t$a!, ">, AssemblerOnly;
def STM_STEPPING : Several<false, 0b01, true, (ins GPR:$a), "stm\t$a!, ">, AssemblerOnly;
def STMDB_STEPPING : Several<false, 0b10, true, (ins GPR:$a), "stmdb\t$a!, ">, AssemblerOnly;
