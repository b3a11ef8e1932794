// Inline assembly, and what only the assembler knows.

def : AlsoNames<[GPR], [ZERO, AT, K0, K1, GP, SP, RA]>;
def : AlsoNames<[FPR32], !foreach(n, !range(1, 32, 2), !cast<Register>("HALF" # n))>;
foreach n = 0...31 in
  def : RegisterAlias<!cast<string>(n), !cast<Register>(!toupper(integerNames[n]))>;
def : RegisterAlias<"s8", FP>;
// For clobbers.
foreach n = !range(0, 32, 2) in
  def : RegisterAlias<"w" # n, !cast<Register>("F" # n), 1>;

foreach letter = ["r", "d", "y"] in
  def : RegisterConstraint<letter, [GPR]>;
def : RegisterConstraint<"c", [GPR]> { let Fixed = [T9]; }
def : RegisterConstraint<"f", [FPR32, FPR64]>;
def : ConstraintAlias<"X", ["f"]>;
foreach letter = ["m", "R", "ZC"] in
  def : MemoryConstraint<letter, GPR, "0(${})">;
def : NumberConstraint<"I", -32768, 32767>;
def : NumberConstraint<"J", 0, 0>;
def : NumberConstraint<"K", 0, 65535>;
def : NumberConstraint<"N", -65535, -1>;
def : NumberConstraint<"O", -16384, 16383>;
def : NumberConstraint<"P", 1, 65535>;

def : ViewModifier<"z", GPR>;
def : AsmModifier<"d"> { let OfNumber = "{}"; }
def : AsmModifier<"L"> { let OfRegister = "{}"; let Part = 0; }
def : AsmModifier<"M"> { let OfRegister = "{}"; let Part = 1; }
def : AsmModifier<"a"> { let OfRegister = "0({})"; let OfMemory = "{}"; }

def : AssemblerSyntax {
  let DataDirectives = [[], [".half"], [".word"], [".dword"]];
  let IgnoredDirectives = [".abicalls", ".option", ".module", ".ent", ".end", ".frame", ".mask", ".fmask", ".insn"];
  let SetOptions = ["push", "pop", "reorder", "noreorder", "at", "noat", "macro", "nomacro", "nomips16", "nomicromips",
                    "hardfloat", "mips0", "mips1", "mips2", "mips3", "mips32", "mips32r2"];
  let AroundStatement = [".set push; .set at; .set reorder", ".set pop"];
}
def : Respelling<",(", ",0(">;

def : SymbolOperand<region, [Jump]>;
def : SymbolOperand<uimm16, [High, GOTHigh, ThreadHigh]>;
def : SymbolOperand<simm16, [Low, GOTPage, GOTLow, LazyGOT, ThreadLow, ThreadGOT, ThreadDynamic]>;

class Alias<dag operands, string mnemonic, list<dag> result>
  : InstAlias<operands,
              mnemonic # "\t" # !interleave(!foreach(n, !range(!size(operands)), "$" # !getdagname(operands, n)), ", "),
              result>;
defvar twoRegisters = (ins GPR:$d, GPR:$a);

def ADD  : Binary<"add", 0x20>;
def SUB  : Binary<"sub", 0x22>;
def ADDI : IType<"addi", 8, simm16>;
def : Alias<(ins GPR:$d, simm16:$c), "li", [(ADDIU $d, ZERO, $c)]>;
def : Alias<(ins GPR:$d, uimm16:$c), "li", [(ORI $d, ZERO, $c)]>;
def : Alias<(ins GPR:$d, SImm<17, 16>:$c), "li", [(LUI $d, (Upper $c))]>;
def : Alias<(ins GPR:$d, SImm<33>:$c), "li", [(LUI $d, (Upper $c)), (ORI $d, $d, (Lower $c))]>;
def : Alias<twoRegisters, "not", [(NOR $d, $a, ZERO)]>;
def : Alias<twoRegisters, "neg", [(SUB $d, ZERO, $a)]>;
def : Alias<twoRegisters, "negu", [(SUBU $d, ZERO, $a)]>;
def : Alias<(ins GPR:$d, GPR:$a, SImm<15>:$c), "subu", [(ADDIU $d, $a, (Negated $c))]>;
def : Alias<(ins GPR:$d, simm16:$c), "addiu", [(ADDIU $d, $d, $c)]>;
foreach name = ["addu", "subu", "and", "or", "xor"] in
  def : Alias<twoRegisters, name, [(!cast<Instruction>(!toupper(name)) $d, $d, $a)]>;
foreach pair = [["addu", "addiu"], ["add", "addi"], ["and", "andi"], ["or", "ori"], ["xor", "xori"], ["slt", "slti"],
               ["sltu", "sltiu"], ["sll", "sllv"], ["srl", "srlv"], ["sra", "srav"], ["rotr", "rotrv"], ["ror", "rotr"],
                ["j", "jr"], ["jal", "jalr"], ["l.s", "lwc1"], ["l.d", "ldc1"], ["s.s", "swc1"], ["s.d", "sdc1"]] in
  def : MnemonicAlias<pair[0], pair[1]>;
def INS : Inst<(outs GPR:$t), (ins GPR:$s, UImm<5>:$first, last_bit:$last), "ins\t$t, $s, $first, $last">,
    AssemblerOnly {
  let Encoding = [(EncoderPiece<"insert"> $t, $s, $first, $last)];
}

def : Alias<(ins GPR:$a, near:$to), "beqz", [(BEQ $a, ZERO, $to)]>;
def : Alias<(ins GPR:$a, near:$to), "bnez", [(BNE $a, ZERO, $to)]>;
foreach u = ["", "u"] in {
  defvar less = !cast<Instruction>("SLT" # !toupper(u));
  defvar compared = (ins GPR:$a, GPR:$b, near:$to);
  def : Alias<compared, "blt" # u, [(less AT, $a, $b), (BNE AT, ZERO, $to)]>;
  def : Alias<compared, "bge" # u, [(less AT, $a, $b), (BEQ AT, ZERO, $to)]>;
  def : Alias<compared, "bgt" # u, [(less AT, $b, $a), (BNE AT, ZERO, $to)]>;
  def : Alias<compared, "ble" # u, [(less AT, $b, $a), (BEQ AT, ZERO, $to)]>;
}
def BAL : BranchType<(ins), "bal\t", 1> { let s = 0; let t = 0x11; }
def TNE : Trap<"tne", 0x36>;
def : Fixed<"syscall", 0x0000000C>;
def : Fixed<"ehb", 0x000000C0>;
def : Fixed<"ssnop", 0x00000040>;
def : Fixed<"pause", 0x00000140>;
def BREAK_WITH : Inst<(outs), (ins UImm<10>:$code_), "break\t$code_"> {
  bits<10> code_;
  bits<32> Inst = { 0b000000, code_, 0b0000000000001101 };
}
def PREF : Access<(outs), (ins uimm5:$t), "pref", 0x33>;
def CFC1 : Transfer<(outs GPR:$t), (ins uimm5:$s), "cfc1", 2> { let AsmString = "cfc1\t$t, $$$s"; }
def CTC1 : Transfer<(outs), (ins GPR:$t, uimm5:$s), "ctc1", 6> { let AsmString = "ctc1\t$t, $$$s"; }
