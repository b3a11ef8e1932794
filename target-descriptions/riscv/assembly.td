// The instructions that only assembly has, the other names of all, and the intrinsics.

class Alias<dag operands, string mnemonic, dag result>
  : InstAlias<operands, mnemonic # "\t" # !interleave(!foreach(n, !range(!size(operands)),
                                                               "$" # !getdagname(operands, n)), ", "),
              [result]>;
defvar oneRegister = (ins GPR:$rd, GPR:$a);

// Constants and arithmetic.
def AUIPC : Inst<(outs GPR:$rd), (ins uimm20:$imm), "auipc\t$rd, $imm">, AssemblerOnly {
  bits<5> rd;
  bits<20> imm;
  bits<32> Inst = { imm, rd, 0b0010111 };
}
def MULHSU : RType<"mulhsu", Full.Op, 2, 1>, Requires<[HasZmmul]>;
def : InstAlias<(ins), "nop", [(ADDI X0, X0, 0)]>;
def : Alias<(ins GPR:$rd, simm12:$n), "li", (ADDI $rd, X0, $n)>;
def : Alias<(ins GPR:$rd, SImm<20, 12>:$n), "li", (LUI $rd, (High20 $n))>;
def : Alias<(ins GPR:$rd, simm32:$n), "li", (LI32 $rd, $n)>;
#ifdef RV64
// The top 32 bits, and then 11, 11 and 10 more.
def : InstAlias<(ins GPR:$rd, SImm<64>:$n), "li\t$rd, $n",
                [(LI32 $rd, (BitField<32, 32, true> $n)), (SLLI $rd, $rd, 11), (ORI $rd, $rd, (BitField<21, 11> $n)),
                 (SLLI $rd, $rd, 11), (ORI $rd, $rd, (BitField<10, 11> $n)), (SLLI $rd, $rd, 10),
                 (ORI $rd, $rd, (BitField<0, 10> $n))]>;
def : Alias<oneRegister, "negw", (SUBW $rd, X0, $a)>;
def : Alias<oneRegister, "sext.w", (ADDIW $rd, $a, 0)>;
def : InstAlias<oneRegister, "zext.w\t$rd, $a", [(SLLI $rd, $a, 32), (SRLI $rd, $rd, 32)]>;
#else
def : Alias<(ins GPR:$rd, UImm<32>:$n), "li", (LI32 $rd, (BitField<0, 32, true> $n))>;
#endif
def : Alias<oneRegister, "mv", (ADDI $rd, $a, 0)>;
def : Alias<oneRegister, "not", (XORI $rd, $a, -1)>;
def : Alias<oneRegister, "neg", (SUB $rd, X0, $a)>;
def : Alias<oneRegister, "zext.b", (ANDI $rd, $a, 255)>;
def : Alias<oneRegister, "seqz", (SLTIU $rd, $a, 1)>;
def : Alias<oneRegister, "snez", (SLTU $rd, X0, $a)>;
def : Alias<oneRegister, "sltz", (SLT $rd, $a, X0)>;
def : Alias<oneRegister, "sgtz", (SLT $rd, X0, $a)>;
def : Alias<(ins GPR:$rd, GPR:$a, GPR:$b), "sgt", (SLT $rd, $b, $a)>;
def : Alias<(ins GPR:$rd, GPR:$a, GPR:$b), "sgtu", (SLTU $rd, $b, $a)>;
foreach pair = !foreach(name, ["add", "and", "or", "xor", "sll", "srl", "sra", "slt", "ror"], [name, name # "i"])
    # !foreach(name, ["add", "sll", "srl", "sra", "ror"], [name # "w", name # "iw"])
    # [["sltu", "sltiu"], ["la", "lga"], ["move", "mv"], ["scall", "ecall"], ["fmv.x.s", "fmv.x.w"],
       ["fmv.s.x", "fmv.w.x"]] in
  def : MnemonicAlias<pair[0], pair[1]>;

// Branches and jumps.
foreach cc = conditions in {
  defvar branch = !cast<Instruction>("B" # cc);
  defvar relaxed = !cast<Instruction>("B" # cc # "_FAR");
  def : Shorten<(relaxed $a, $b, near:$to), (branch $a, $b, $to)>;
  def : RelaxesAs<branch, relaxed>;
  if !eq(!size(cc), 2) then
    def : Alias<(ins GPR:$a, near:$to), "b" # !tolower(cc) # "z", (branch $a, X0, $to)>;
}
foreach pair = [["bgt", "BLT"], ["ble", "BGE"], ["bgtu", "BLTU"], ["bleu", "BGEU"]] in
  def : Alias<(ins GPR:$a, GPR:$b, near:$to), pair[0], (!cast<Instruction>(pair[1]) $b, $a, $to)>;
def : Alias<(ins GPR:$a, near:$to), "bgtz", (BLT X0, $a, $to)>;
def : Alias<(ins GPR:$a, near:$to), "blez", (BGE X0, $a, $to)>;
def JAL : Inst<(outs GPR:$rd), (ins far:$to), "jal\t$rd, $to">, AssemblerOnly {
  bits<5> rd;
  bits<21> to;
  bits<32> Inst = { to{20}, to{10-1}, to{11}, to{19-12}, rd, 0b1101111 };
}
def JALR_ANY : LoadType<"jalr", 0b1100111, 0, GPR>, AssemblerOnly;
def : Alias<(ins far:$to), "jal", (JAL X1, $to)>;
def : Alias<(ins mem:$p), "jr", (JALR_ANY X0, $p)>;
def : Alias<(ins mem:$p), "jalr", (JALR_ANY X1, $p)>;
def : Alias<oneRegister, "jalr", (JALR_ANY $rd, (ops $a, 0))>;
def : Alias<(ins GPR:$rd, GPR:$a, simm12:$n), "jalr", (JALR_ANY $rd, (ops $a, $n))>;

// The system.
def ECALL : Fixed<"ecall", 0x00000073>;
def : Fixed<"wfi", 0x10500073>;
def : Fixed<"sret", 0x10200073>;
def : Fixed<"mret", 0x30200073>;
def : Fixed<"fence.i", 0x0000100F>;
def : Fixed<"fence.tso", 0x8330000F>;
def : RType<"sfence.vma", 0b1110011, 0, 9> {
  let OutOperandList = (outs);
  let AsmString = "sfence.vma\t$a, $b";
  let rd = 0;
}
def : Short<(outs), (ins), "nop"> { bits<16> Inst = 0x0001; }
def : Short<(outs), (ins), "ebreak"> { bits<16> Inst = 0x9002; }
def : Short<(outs), (ins), "unimp"> { bits<16> Inst = 0x0000; }
def : Short<(outs), (ins GPRJump:$to), "jr\t$to">, AssemblerOnly {
  bits<5> to;
  bits<16> Inst = { 0b1000, to, 0b0000010 };
}
def accesses : UImm<4> {
  let Names = !foreach(n, !range(16), !if(n, !if(!and(n, 8), "i", "") # !if(!and(n, 4), "o", "")
                                          # !if(!and(n, 2), "r", "") # !if(!and(n, 1), "w", ""), "0"));
}
def FENCE_ANY : Inst<(outs), (ins accesses:$before, accesses:$after), "fence\t$before, $after">, AssemblerOnly {
  bits<4> before;
  bits<4> after;
  bits<32> Inst = { 0b0000, before, after, 0b00000000000000001111 };
}
def : InstAlias<(ins), "fence", [(FENCE_ANY 15, 15)]>;
def : InstAlias<(ins), "pause", [(FENCE_ANY 1, 0)]>;

def csr : UImm<12>;
foreach n = 1...3 in
  foreach isConstant = [0, 1] in {
    defvar letters = !substr(" wsc", n, 1) # !if(isConstant, "i", "");
    defvar source = !if(isConstant, (ins uimm5:$a), (ins GPR:$a));
    defvar name = "CSRR" # !toupper(letters);
    def name : WithResult<(outs GPR:$rd), !con((ins csr:$csr), source), "csrr" # letters # "\t$rd, $csr, $a", 0b1110011,
                          !add(n, !mul(isConstant, 4))>, AssemblerOnly {
      bits<12> csr;
      let Inst{31-20} = csr;
    }
    def : Alias<!con((ins csr:$csr), source), "csr" # letters, (!cast<Instruction>(name) X0, $csr, $a)>;
    if !not(isConstant) then
      foreach stem = ["csr", "csrr"] in
        def : MnemonicAlias<stem # letters, stem # letters # "i">;
  }
def : Alias<(ins GPR:$rd, csr:$csr), "csrr", (CSRRS $rd, $csr, X0)>;
class Control<string name, int number>
  : NamedNumber<["csrr", "csrw", "csrs", "csrc", "csrwi", "csrsi", "csrci", "csrrw", "csrrs", "csrrc", "csrrwi",
                 "csrrsi",
                 "csrrci"], name, number>;
foreach n = 0...2 in {
  defvar counter = ["cycle", "time", "instret"][n];
  foreach isHigh = !if(is64, [0], [0, 1]) in {
    defvar name = counter # !if(isHigh, "h", "");
    def : Control<name, !add(0xC00, n, !mul(isHigh, 0x80))>;
    def : Alias<(ins GPR:$rd), "rd" # name, (CSRRS $rd, !add(0xC00, n, !mul(isHigh, 0x80)), X0)>;
  }
  defvar stem = ["flags", "rm", "csr"][n];
  defvar number = !add(n, 1);
  def : Control<"f" # stem, number>;
  def : Alias<(ins GPR:$rd), "fr" # stem, (CSRRS $rd, number, X0)>;
  def : Alias<(ins GPR:$a), "fs" # stem, (CSRRW X0, number, $a)>;
  def : Alias<oneRegister, "fs" # stem, (CSRRW $rd, number, $a)>;
  def : Alias<(ins uimm5:$a), "fs" # stem # "i", (CSRRWI X0, number, $a)>;
  def : Alias<(ins GPR:$rd, uimm5:$a), "fs" # stem # "i", (CSRRWI $rd, number, $a)>;
}
foreach level = [1, 3] in {
  defvar names = ["status", "ie", "tvec", "scratch", "epc", "cause", "tval", "ip"];
  defvar offsets = [0, 4, 5, 0x40, 0x41, 0x42, 0x43, 0x44];
  foreach n = !range(names) in
    def : Control<!if(!eq(level, 1), "s", "m") # names[n], !add(!shl(level, 8), offsets[n])>;
}
def : Control<"satp", 0x180>;
def : Control<"misa", 0x301>;
def : Control<"mcycle", 0xB00>;
def : Control<"vlenb", 0xC22>;
def : Control<"mhartid", 0xF14>;

// Any instruction, by its fields.
class ByFields<string format, dag operands, string text>
  : Inst<(outs), !con((ins UImm<7>:$opcode, UImm<3>:$funct3, GPR:$rd, GPR:$a), operands),
         ".insn\t" # format # " $opcode, $funct3, " # text>, AssemblerOnly {
  bits<7> opcode;
  bits<3> funct3;
  bits<5> rd;
  bits<5> a;
}
def INSN_R : ByFields<"r", (ins UImm<7>:$funct7, GPR:$b), "$funct7, $rd, $a, $b"> {
  bits<7> funct7;
  bits<5> b;
  bits<32> Inst = { funct7, b, a, funct3, rd, opcode };
}
def INSN_I : ByFields<"i", (ins simm12:$imm), "$rd, $a, $imm"> {
  bits<12> imm;
  bits<32> Inst = { imm, a, funct3, rd, opcode };
}

// Atomic updates in every ordering.
defvar updates = ["amoadd", "amoswap", "lr", "sc", "amoxor", "", "", "", "amoor", "", "", "", "amoand", "", "", "",
                  "amomin",
                  "", "", "", "amomax", "", "", "", "amominu", "", "", "", "amomaxu"];
foreach n = !filter(n, !range(updates), !not(!empty(updates[n]))) in
  foreach size = !if(is64, [2, 3], [2]) in
    foreach order = !range(!if(!lt(n, 4), 3, 4)) in {
      defvar suffix = ["", ".rl", ".aq", ".aqrl"][order];
      defvar isLoad = !eq(n, 2);
      def : AtomicType<updates[n], size, n, !if(isLoad, (ins GPR:$a), (ins GPR:$a, GPR:$b)), "">, Requires<[HasA]>,
          AssemblerOnly {
        bits<5> b = !if(isLoad, 0, ?);
        let AsmString = updates[n] # !if(!eq(size, 2), ".w", ".d") # suffix
            # !if(isLoad, "\t$rd, ($a)", "\t$rd, $b, ($a)");
        let Inst{26-25} = order;
        let Inst{24-20} = b;
      }
    }

// Floats.
def rounding : UImm<3> { let Names = [", rne", ", rtz", ", rdn", ", rup", ", rmm"]; let Spare = 3; }
class Rounded<Precision f, string mnemonic, int funct5, int variant, RegisterClass result, RegisterClass source>
  : FloatUnary<f, mnemonic, funct5, variant, 0, result, source, (ops)>, AssemblerOnly {
  bits<3> mode;
  let InOperandList = (ins source:$a, rounding:$mode);
  let AsmString = mnemonic # "\t$rd, $a$mode";
  let Inst{14-12} = mode;
}
foreach f = [Single, Double] in {
  defvar S = "_" # !toupper(f.Letter);
  defvar RC = f.Class;
  foreach pair = [["fmv.", "FSGNJ"], ["fneg.", "FSGNJN"], ["fabs.", "FSGNJX"]] in
    def : Alias<(ins RC:$rd, RC:$a), pair[0] # f.Letter, (!cast<Instruction>(pair[1] # S) $rd, $a, $a)>;
  foreach pair = [["fgt.", "FLT"], ["fge.", "FLE"]] in
    def : Alias<(ins GPR:$rd, RC:$a, RC:$b), pair[0] # f.Letter, (!cast<Instruction>(pair[1] # S) $rd, $b, $a)>;
  let Predicates = RC.Predicates, Pattern = []<dag> in {
    def : FloatUnary<f, "fclass." # f.Letter, 0x1C, 0, 1, GPR, RC, (ops)>;
    def : Fused<f, "fnmadd", 0b1001111, (ops)>;
    foreach n = 0...3 in {
      defvar stem = ["fadd", "fsub", "fmul", "fdiv"][n];
      def : FloatBinary<f, stem, n, 0, fadd>, AssemblerOnly {
        bits<3> mode;
        let InOperandList = (ins RC:$a, RC:$b, rounding:$mode);
        let AsmString = stem # "." # f.Letter # "\t$rd, $a, $b$mode";
        let Inst{14-12} = mode;
      }
    }
    def : Rounded<f, "fsqrt." # f.Letter, 0x0B, 0, RC, RC>;
    foreach variant = !range(!div(XLen, 16)) in {
      defvar name = ["w", "wu", "l", "lu"][variant];
      defvar mnemonic = "fcvt." # name # "." # f.Letter;
      def : Rounded<f, mnemonic, 0x18, variant, GPR, RC>;
      def : FloatUnary<f, mnemonic, 0x18, variant, Dynamic, GPR, RC, (ops)> { let AsmString = mnemonic # "\t$rd, $a"; }
      def : Rounded<f, "fcvt." # f.Letter # "." # name, 0x1A, variant, RC, GPR>;
    }
  }
}
def : Respelling<",dyn", "">;

// Intrinsics.
defvar xlen = "i" # !cast<string>(XLen);
foreach n = 1...3 in {
  defvar mnemonic = ["clmul", "clmulr", "clmulh"][!sub(n, 1)];
  defvar name = "riscv." # mnemonic;
  def name : Intrinsic<!strconcat(name, ".", xlen), [XLenVT], [XLenVT, XLenVT]>, Requires<[HasZbc]>;
  def : RType<mnemonic, Full.Op, n, 5>, Requires<[HasZbc]> { let Pattern = [(!cast<SDNode>(name) $a, $b)]; }
}
def ORC_B : UnaryType<"orc.b", Full.OpImm, 5, 0x287>, Requires<[HasZbb]>;
// Of a number with its sign extended, it gives one too.
foreach w = widths in {
  defvar name = "riscv.orc.b.i" # w.Bits;
  def name : Intrinsic<name, [w.Type], [w.Type]>, Requires<[HasZbb]>;
  def : Pat<(!cast<SDNode>(name) $a), !if(!eq(w, Full), (ORC_B $a),
                                          (!cast<Instruction>("ADDI" # w.Suffix) (ORC_B $a), 0))>;
}
def : AssemblyIntrinsic<"riscv.pause", [], [], ".insn i 0x0F, 0, x0, x0, 0x010", "">;
if is64 then
  def : AssemblyIntrinsic<"readcyclecounter", [i64], [], "rdcycle $0", "=r">;
