// The integer and x87 instructions that only assembly has. `memory-forms.td` adds their forms on memory.

class Asm<dag operands, string text, list<dag> encoding> : Inst<(outs), operands, text, encoding>, AssemblerOnly;
class Plain<string text, list<int> code_>
  : Asm<(ins), text, [!dag(bytes, code_, !listsplat("", !size(code_)))]>;
// The same as `Sized`, unless the compiler has an instruction of this name.
multiclass Extra<Width w, dag operands, string mnemonic, string text, int opcode, dag fields,
                 list<dag> immediate = [], int map = 0> {
  if !not(!exists<Instruction>(NAME)) then
    def "" : Sized<w, (outs), operands, mnemonic, text, opcode, fields, immediate, map>, AssemblerOnly;
}

defvar binaryNames = ["add", "or", "adc", "sbb", "and", "sub", "xor"];
defvar shiftNames = ["rol", "ror", "rcl", "rcr", "shl", "shr", "", "sar"];
defvar unaryNames = ["", "", "not", "neg", "mul", "imul", "div", "idiv"];
foreach w = allWidths in {
  defvar RC = w.Class;
  defvar one = (ins RC:$a);
  defvar two = (ins RC:$a, RC:$b);
  foreach digit = !range(binaryNames) in {
    defvar mnemonic = binaryNames[digit];
    defvar name = !toupper(mnemonic) # w.Bits;
    defvar opcode = !add(!mul(digit, 8), w.Odd);
    defm name # "rr" : Extra<w, two, mnemonic, "$b, $a", opcode, (modrm $b, $a)>;
    defm name # "rm" : Extra<w, (ins RC:$a, mem:$p), mnemonic, "$p, $a", !add(opcode, 2), (modrm $a, $p)>;
    defm name # "ri" : Extra<w, (ins RC:$a, w.Imm:$imm), mnemonic, "$imm, $a", !add(0x80, w.Odd), (modrm digit, $a),
                             withImmediate>;
    if w.Odd then
      defm name # "ri8" : Extra<w, (ins RC:$a, i8imm:$imm), mnemonic, "$imm, $a", 0x83, (modrm digit, $a),
                                withImmediate>;
  }
  foreach digit = [0, 1, 2, 3, 4, 5, 7] in {
    defvar mnemonic = shiftNames[digit];
    defvar name = !toupper(mnemonic) # w.Bits;
    defm name # "ri" : Extra<w, (ins RC:$a, u8imm:$imm), mnemonic, "$imm, $a", !add(0xC0, w.Odd), (modrm digit, $a),
                             withImmediate>;
    defm name # "r1" : Extra<w, one, mnemonic, "$a", !add(0xD0, w.Odd), (modrm digit, $a)>;
    defm name # "rc" : Extra<w, one, mnemonic, "%cl, $a", !add(0xD2, w.Odd), (modrm digit, $a)>;
  }
  foreach digit = 2...7 in
    defm !toupper(unaryNames[digit]) # w.Bits
      : Extra<w, one, unaryNames[digit], "$a", !add(0xF6, w.Odd), (modrm digit, $a)>;
  defm ADD # w.Bits # "inc" : Extra<w, one, "inc", "$a", !add(0xFE, w.Odd), (modrm 0, $a)>;
  defm ADD # w.Bits # "dec" : Extra<w, one, "dec", "$a", !add(0xFE, w.Odd), (modrm 1, $a)>;
  defm MOV # w.Bits # "rr" : Extra<w, two, "mov", "$b, $a", !add(0x88, w.Odd), (modrm $b, $a)>;
  defm MOV # w.Bits # "rm" : Extra<w, (ins RC:$a, mem:$p), "mov", "$p, $a", !add(0x8A, w.Odd), (modrm $a, $p)>;
  defm MOV # w.Bits # "ri"
    : Extra<w, (ins RC:$a, w.Imm:$imm), "mov", "$imm, $a", !add(0xC6, w.Odd), (modrm 0, $a), withImmediate>;
  defm TEST # w.Bits # "rm" : Extra<w, (ins RC:$a, mem:$p), "test", "$p, $a", !add(0x84, w.Odd), (modrm $a, $p)>;
  def : InstAlias<(ins RC:$a, mem:$p), "test" # w.Suffix # "\t$a, $p",
                  [(!cast<Instruction>("TEST" # w.Bits # "rm") $a, $p)]>;
  defm XCHG # w.Bits # "rr" : Extra<w, two, "xchg", "$b, $a", !add(0x86, w.Odd), (modrm $a, $b)>;
  defm XCHG # w.Bits # "rm" : Extra<w, (ins RC:$a, mem:$p), "xchg", "$p, $a", !add(0x86, w.Odd), (modrm $a, $p)>;
  defm XADD # w.Bits # "rr" : Extra<w, two, "xadd", "$b, $a", !add(0xC0, w.Odd), (modrm $b, $a), [], 0x0F>;
  defm CMPXCHG # w.Bits # "rr" : Extra<w, two, "cmpxchg", "$b, $a", !add(0xB0, w.Odd), (modrm $b, $a), [], 0x0F>;

  defvar size = !cond(w.W: [0x48], !ne(w.Prefix, 0): [0x66], true: []<int>);
  defvar accumulator = "%" # !cond(w.W: "rax", !eq(w.Bits, 32): "eax", w.Odd: "ax", true: "al");
  defvar strings = [["movs", "(%rsi), (%rdi)"], ["cmps", "(%rdi), (%rsi)"], [""], ["stos", accumulator # ", (%rdi)"],
                    ["lods", "(%rsi), " # accumulator], ["scas", "(%rdi), " # accumulator]];
  foreach n = [0, 1, 3, 4, 5] in {
    defvar name = !toupper(strings[n][0]) # "_" # w.Bits;
    def name : Plain<strings[n][0] # w.Suffix, size # [!add(0xA4, !mul(n, 2), w.Odd)]>;
    def : InstAlias<(ins), strings[n][0] # w.Suffix # "\t" # strings[n][1], [(!cast<Instruction>(name))]>;
  }
  if !not(w.W) then {
    def IN # w.Bits : Plain<"in" # w.Suffix # "\t%dx, " # accumulator, size # [!add(0xEC, w.Odd)]>;
    def OUT # w.Bits : Plain<"out" # w.Suffix # "\t" # accumulator # ", %dx", size # [!add(0xEE, w.Odd)]>;
    defvar prefix = !if(w.Prefix, [(bytes 0x66)], []<dag>);
    def IN # w.Bits # "i" : Asm<(ins u8imm:$imm), "in" # w.Suffix # "\t$imm, " # accumulator,
                                prefix # [(bytes !add(0xE4, w.Odd)), (value $imm)]>;
    def OUT # w.Bits # "i" : Asm<(ins u8imm:$imm), "out" # w.Suffix # "\t" # accumulator # ", $imm",
                                 prefix # [(bytes !add(0xE6, w.Odd)), (value $imm)]>;
  }
}

foreach w = [Word, Long, Quad] in {
  defvar RC = w.Class;
  defvar two = (ins RC:$a, RC:$b);
  foreach n = 0...3 in {
    defvar mnemonic = "bt" # ["", "s", "r", "c"][n];
    defvar name = !toupper(mnemonic) # w.Bits;
    defm name : Extra<w, two, mnemonic, "$b, $a", !add(0xA3, !mul(n, 8)), (modrm $b, $a), [], 0x0F>;
    defm name # "ri" : Extra<w, (ins RC:$a, u8imm:$imm), mnemonic, "$imm, $a", 0xBA, (modrm !add(4, n), $a),
                             withImmediate, 0x0F>;
  }
  foreach n = 0...1 in {
    defvar mnemonic = ["shld", "shrd"][n];
    defvar name = !toupper(mnemonic) # w.Bits;
    defm name # "ri" : Extra<w, (ins RC:$a, RC:$b, u8imm:$imm), mnemonic, "$imm, $b, $a", !add(0xA4, !mul(n, 8)),
                             (modrm $b, $a), withImmediate, 0x0F>;
    defm name # "rc" : Extra<w, two, mnemonic, "%cl, $b, $a", !add(0xA5, !mul(n, 8)), (modrm $b, $a), [], 0x0F>;
    defm name # "rr" : Extra<w, two, mnemonic, "$b, $a", !add(0xA5, !mul(n, 8)), (modrm $b, $a), [], 0x0F>;
    defvar scan = ["bsf", "bsr"][n];
    defm !toupper(scan) # w.Bits : Extra<w, two, scan, "$b, $a", !add(0xBC, n), (modrm $a, $b), [], 0x0F>;
    defm RANDOM # n # "_" # w.Bits
      : Extra<w, (ins RC:$a), !if(n, "rdseed", "rdrand"), "$a", 0xC7, (modrm !add(6, n), $a), [], 0x0F>;
  }
  defm IMUL # w.Bits # "rr" : Extra<w, two, "imul", "$b, $a", 0xAF, (modrm $a, $b), [], 0x0F>;
  defm IMUL # w.Bits # "ri" : Extra<w, !con(two, (ins w.Imm:$imm)), "imul", "$imm, $b, $a", 0x69, (modrm $a, $b),
                                    withImmediate>;
  def : InstAlias<(ins RC:$a, w.Imm:$imm), "imul" # w.Suffix # "\t$imm, $a",
                  [(!cast<Instruction>("IMUL" # w.Bits # "ri") $a, $a, $imm)]>;
  defm LEA # w.Bits : Extra<w, (ins RC:$a, mem:$p), "lea", "$p, $a", 0x8D, (modrm $a, $p)>;
  defm NOP # w.Bits : Extra<w, (ins mem:$p), "nop", "$p", 0x1F, (modrm 0, $p), [], 0x0F>;
  defm MOVBE # w.Bits # "rm" : Extra<w, (ins RC:$a, mem:$p), "movbe", "$p, $a", 0xF0, (modrm $a, $p), [], 0x38>;
  defm MOVBE # w.Bits # "mr" : Extra<w, (ins RC:$a, mem:$p), "movbe", "$a, $p", 0xF1, (modrm $a, $p), [], 0x38>;
  foreach number = !range(codes) in {
    defvar cc = codes[number];
    defm CMOV # cc # w.Bits : Extra<w, two, "cmov" # !tolower(cc), "$b, $a", !add(0x40, number), (modrm $a, $b), [],
                                    0x0F>;
  }
}
defm MOVZX8to16r : Extra<Word, (ins GR16:$a, GR8:$b), "movzb", "$b, $a", 0xB6, (modrm $a, $b), [], 0x0F>;
defm MOVSX8to16r : Extra<Word, (ins GR16:$a, GR8:$b), "movsb", "$b, $a", 0xBE, (modrm $a, $b), [], 0x0F>;
defm MOVZX8to64r : Extra<Quad, (ins GR64:$a, GR8:$b), "movzb", "$b, $a", 0xB6, (modrm $a, $b), [], 0x0F>;
defm MOVZX16to64r : Extra<Quad, (ins GR64:$a, GR16:$b), "movzw", "$b, $a", 0xB7, (modrm $a, $b), [], 0x0F>;
def : InstAlias<(ins GR64:$a, i64imm:$imm), "movq\t$imm, $a", [(MOV64ri $a, $imm)]>;

foreach w = legalWidths in {
  defvar RC = w.Class;
  def ADCX # w.Bits : Asm<(ins RC:$a, RC:$b), "adcx" # w.Suffix # "\t$b, $a", [(modrm 0x66, w.W, 0x38, 0xF6, $a, $b)]>;
  def ADOX # w.Bits : Asm<(ins RC:$a, RC:$b), "adox" # w.Suffix # "\t$b, $a", [(modrm 0xF3, w.W, 0x38, 0xF6, $a, $b)]>;
  def MULX # w.Bits : Asm<(ins RC:$high, RC:$low, RC:$b), "mulx" # w.Suffix # "\t$b, $low, $high",
                          [(vex 0xF2, w.W, 0x38, 0xF6, 0, $high, $low, $b)]>;
  defm MOVNTI # w.Bits : Extra<w, (ins RC:$a, mem:$p), "movnti", "$a, $p", 0xC3, (modrm $a, $p), [], 0x0F>;
  foreach digit = 0...3 in {
    defvar mnemonic = ["rdfsbase", "rdgsbase", "wrfsbase", "wrgsbase"][digit];
    def !toupper(mnemonic) # w.Bits
      : Asm<(ins RC:$a), mnemonic # w.Suffix # "\t$a", [(modrm 0xF3, w.W, 0x0F, 0xAE, digit, $a)]>;
  }
  def RDSSP # w.Bits : Asm<(ins RC:$a), !if(w.W, "rdsspq", "rdsspd") # "\t$a", [(modrm 0xF3, w.W, 0x0F, 0x1E, 1, $a)]>;
}
def RDPID : Asm<(ins GR64:$a), "rdpid\t$a", [(modrm 0xF3, 0, 0x0F, 0xC7, 7, $a)]>;

// The stack, and control.
def PUSH64m : Asm<(ins mem:$p), "pushq\t$p", [(modrm 0, 0, 0, 0xFF, 6, $p)]>;
def POP64m  : Asm<(ins mem:$p), "popq\t$p", [(modrm 0, 0, 0, 0x8F, 0, $p)]>;
def PUSH64i8 : Asm<(ins i8imm:$imm), "pushq\t$imm", [(bytes 0x6A), (value $imm)]>;
def PUSH64i : Asm<(ins i32imm:$imm), "pushq\t$imm", [(bytes 0x68), (value $imm)]>;
def RETi : Asm<(ins i16imm:$imm), "retq\t$imm", [(bytes 0xC2), (value $imm)]>;
def INT  : Asm<(ins u8imm:$imm), "int\t$imm", [(bytes 0xCD), (value $imm)]>;
def : InstAlias<(ins), "int\t$$3", [(INT3)]>;
let isBranch = true in
  foreach n = 0...3 in {
    defvar mnemonic = ["loopne", "loope", "loop", "jrcxz"][n];
    def !toupper(mnemonic) : Asm<(ins near:$to), mnemonic # "\t$to", [(bytes !add(0xE0, n)), (value $to)]>;
  }
def XBEGIN : Asm<(ins far:$to), "xbegin\t$to", [(bytes 0xC7, 0xF8), (value $to)]>;
def XABORT : Asm<(ins u8imm:$imm), "xabort\t$imm", [(bytes 0xC6, 0xF8), (value $imm)]>;

// Each has no operand, and these bytes: the first is the most significant.
class Code3<string mnemonic, int code_> {
  string Mnemonic = mnemonic;
  list<int> Bytes = !foreach(n, !filter(n, [24, 16, 8, 0], !ne(!srl(code_, n), 0)), !and(!srl(code_, n), 0xFF));
}
multiclass Plains<list<Code3> all> {
  foreach it = all in
    def : Plain<it.Mnemonic, it.Bytes>;
}
defm : Plains<[
  Code3<"lock", 0xF0>, Code3<"rep", 0xF3>, Code3<"repne", 0xF2>, Code3<"data16", 0x66>, Code3<"rex64", 0x48>,
  Code3<"cs", 0x2E>, Code3<"ds", 0x3E>, Code3<"fs", 0x64>, Code3<"gs", 0x65>,
  Code3<"nop", 0x90>, Code3<"cbtw", 0x6698>, Code3<"cwtl", 0x98>, Code3<"cltq", 0x4898>, Code3<"cwtd", 0x6699>,
  Code3<"pushfq", 0x9C>, Code3<"popfq", 0x9D>, Code3<"sahf", 0x9E>, Code3<"lahf", 0x9F>, Code3<"leave", 0xC9>,
  Code3<"hlt", 0xF4>, Code3<"cmc", 0xF5>, Code3<"clc", 0xF8>, Code3<"stc", 0xF9>, Code3<"cli", 0xFA>,
  Code3<"sti", 0xFB>, Code3<"cld", 0xFC>, Code3<"std", 0xFD>, Code3<"iretq", 0x48CF>, Code3<"syscall", 0x0F05>,
  Code3<"sysretq", 0x480F07>, Code3<"wbinvd", 0x0F09>, Code3<"wrmsr", 0x0F30>, Code3<"rdtsc", 0x0F31>,
  Code3<"rdmsr", 0x0F32>, Code3<"rdpmc", 0x0F33>, Code3<"emms", 0x0F77>, Code3<"cpuid", 0x0FA2>,
  Code3<"monitor", 0x0F01C8>, Code3<"mwait", 0x0F01C9>, Code3<"xgetbv", 0x0F01D0>, Code3<"xsetbv", 0x0F01D1>,
  Code3<"xend", 0x0F01D5>, Code3<"xtest", 0x0F01D6>, Code3<"serialize", 0x0F01E8>, Code3<"rdpkru", 0x0F01EE>,
  Code3<"wrpkru", 0x0F01EF>, Code3<"swapgs", 0x0F01F8>, Code3<"rdtscp", 0x0F01F9>, Code3<"vzeroall", 0xC5FC77>,
  Code3<"endbr64", 0xF30F1EFA>, Code3<"endbr32", 0xF30F1EFB>]>;
def : MnemonicAlias<"leaveq", "leave">;

// Each has one operand, in memory.
class OnMemory<string mnemonic, int opcode, int digit, int map = 0x0F, int prefix = 0, bit w = 0>
  : Asm<(ins mem:$p), mnemonic # "\t$p", [(modrm prefix, w, map, opcode, digit, $p)]>;
foreach digit = 0...6 in {
  defvar mnemonic = ["fxsave", "fxrstor", "ldmxcsr", "stmxcsr", "xsave", "xrstor", "xsaveopt"][digit];
  def !toupper(mnemonic) : OnMemory<mnemonic, 0xAE, digit>;
  if !eq(!srl(digit, 1), 1) then
    def V # !toupper(mnemonic) : Asm<(ins mem:$p), "v" # mnemonic # "\t$p", [(vex 0, 0, 0x0F, 0xAE, 0, digit, 0, $p)]>;
  else
    def !toupper(mnemonic) # 64 : OnMemory<mnemonic # "64", 0xAE, digit, w = 1>;
}
def XSAVEC : OnMemory<"xsavec", 0xC7, 4>;
def XSAVEC64 : OnMemory<"xsavec64", 0xC7, 4, w = 1>;
def CLFLUSH : OnMemory<"clflush", 0xAE, 7>;
def CLFLUSHOPT : OnMemory<"clflushopt", 0xAE, 7, prefix = 0x66>;
def CLWB : OnMemory<"clwb", 0xAE, 6, prefix = 0x66>;
def CMPXCHG8B : OnMemory<"cmpxchg8b", 0xC7, 1>;
def CMPXCHG16B : OnMemory<"cmpxchg16b", 0xC7, 1, w = 1>;
foreach digit = 0...3 in
  if !ne(digit, 1) then def : OnMemory<"prefetch" # ["nta", "t0", "t1", "t2"][digit], 0x18, digit>;
def : OnMemory<"prefetchw", 0x0D, 1>;

// The x87 unit.
def stacked : CompoundOperand<(ops UImm<3>:$depth), "print_stacked"> { let ParseMethod = "parse_stacked"; }
class OnStack<string text, bits<8> first, bits<8> second> : Asm<(ins stacked:$i), text, []> {
  bits<3> i_depth;
  bits<16> Inst = { second{7-3}, i_depth, first };
}
foreach digit = 0...7 in {
  defvar stem = ["add", "mul", "com", "comp", "sub", "subr", "div", "divr"][digit];
  defvar second = !add(0xC0, !mul(digit, 8));
  foreach n = 0...3 in
    def : OnMemory<!if(!and(n, 1), "fi", "f") # stem # !substr("slls", n, 1), !add(0xD8, !mul(n, 2)), digit, 0>;
  def F # !toupper(stem) # "st" : OnStack<"f" # stem # "\t$i" # !if(!eq(!srl(digit, 1), 1), "", ", %st"), 0xD8, second>;
  if !ne(!srl(digit, 1), 1) then {
    def : InstAlias<(ins), "f" # stem # "\t%st, %st(0)", [(!cast<Instruction>("F" # !toupper(stem) # "st") (ops 0))]>;
    def : OnStack<"f" # stem # "\t%st, $i", 0xDC, second>;
    def F # !toupper(stem) # "Pst" : OnStack<"f" # stem # "p\t%st, $i", 0xDE, second>;
    defvar popping = !cast<Instruction>("F" # !toupper(stem) # "Pst");
    def : InstAlias<(ins stacked:$i), "f" # stem # "\t$i", [(!cast<Instruction>("F" # !toupper(stem) # "st") $i)]>;
    def : InstAlias<(ins stacked:$i), "f" # stem # "p\t$i", [(popping $i)]>;
    def : InstAlias<(ins), "f" # stem # "p", [(popping (ops 1))]>;
  }
}
class Place<string mnemonic, int opcode, int digit> {
  string Mnemonic = mnemonic;
  int Opcode = opcode;
  int Digit = digit;
}
foreach it = [Place<"fsts", 0xD9, 2>, Place<"fldenv", 0xD9, 4>, Place<"fnstenv", 0xD9, 6>, Place<"fildl", 0xDB, 0>,
              Place<"fisttpl", 0xDB, 1>, Place<"fistl", 0xDB, 2>, Place<"fistpl", 0xDB, 3>, Place<"fisttpll", 0xDD, 1>,
              Place<"fstl", 0xDD, 2>, Place<"frstor", 0xDD, 4>, Place<"fnsave", 0xDD, 6>, Place<"fnstsw", 0xDD, 7>,
              Place<"filds", 0xDF, 0>, Place<"fisttps", 0xDF, 1>, Place<"fists", 0xDF, 2>, Place<"fistps", 0xDF, 3>] in
  def !toupper(it.Mnemonic) # "m" : OnMemory<it.Mnemonic, it.Opcode, it.Digit, 0>;
foreach it = [Place<"fld", 0xD9, 0>, Place<"fxch", 0xD9, 1>, Place<"ffree", 0xDD, 0>, Place<"fst", 0xDD, 2>,
              Place<"fstp", 0xDD, 3>, Place<"fucom", 0xDD, 4>, Place<"fucomp", 0xDD, 5>] in
  def !toupper(it.Mnemonic) # "st" : OnStack<it.Mnemonic # "\t$i", it.Opcode, !add(0xC0, !mul(it.Digit, 8))>;
foreach it = [Place<"fucomi", 0xDB, 5>, Place<"fcomi", 0xDB, 6>, Place<"fucompi", 0xDF, 5>,
              Place<"fcompi", 0xDF, 6>] in {
  defvar name = !toupper(it.Mnemonic) # "st";
  def name : OnStack<it.Mnemonic # "\t$i, %st", it.Opcode, !add(0xC0, !mul(it.Digit, 8))>;
  def : InstAlias<(ins stacked:$i), it.Mnemonic # "\t$i", [(!cast<Instruction>(name) $i)]>;
}
foreach mnemonic = ["fxch", "fcom", "fcomp", "fucom", "fucomp"] in
  def : InstAlias<(ins), mnemonic, [(!cast<Instruction>(!toupper(mnemonic) # "st") (ops 1))]>;
defvar x87Functions = ["", "", "", "", "ftst", "fxam", "", "", "fld1", "fldl2t", "fldl2e", "fldpi", "fldlg2", "fldln2",
                       "fldz", "", "f2xm1", "fyl2x", "fptan", "fpatan", "fxtract", "fprem1", "fdecstp", "fincstp",
                       "fprem", "fyl2xp1", "", "fsincos", "", "fscale", "fsin", "fcos"];
foreach n = !filter(n, !range(x87Functions), !not(!empty(x87Functions[n]))) in
  def : Plain<x87Functions[n], [0xD9, !add(0xE0, n)]>;
def WAIT : Plain<"wait", [0x9B]>;
def FNCLEX : Plain<"fnclex", [0xDB, 0xE2]>;
def FNINIT : Plain<"fninit", [0xDB, 0xE3]>;
def : Plain<"fcompp", [0xDE, 0xD9]>;
def : Plain<"fnop", [0xD9, 0xD0]>;
def : InstAlias<(ins), "fnstsw", [(FNSTSW RAX)]>;
def : InstAlias<(ins), "fstsw\t%ax", [(WAIT), (FNSTSW RAX)]>;
def : InstAlias<(ins), "fclex", [(WAIT), (FNCLEX)]>;
def : InstAlias<(ins), "finit", [(WAIT), (FNINIT)]>;
def : InstAlias<(ins mem:$p), "fstcw\t$p", [(WAIT), (FNSTCW $p)]>;
def : InstAlias<(ins mem:$p), "fstsw\t$p", [(WAIT), (FNSTSWm $p)]>;
def : InstAlias<(ins mem:$p), "fstenv\t$p", [(WAIT), (FNSTENVm $p)]>;
