// The instructions that only assembly has, apart from those on vectors, and the other names of all.

class Asm<dag operands, string text> : Word<(outs), operands, text>, AssemblerOnly;
class Parsed<dag parts, string function> : CompoundOperand<parts> { let ParseMethod = function; }
def opposite : Named<!foreach(n, !range(condition.Names), condition.Names[!xor(n, 1)]), 4>;

foreach w = widths in {
  defvar RC = w.Class;
  defvar L = w.Letter;
  defvar one = (ins RC:$rd, RC:$a);
  defvar two = (ins RC:$rd, RC:$a, RC:$b);
  defvar top = !sub(w.Bits, 1);

  // Arithmetic.
  foreach opcode = 0...3 in {
    defvar mnemonic = ["add", "adds", "sub", "subs"][opcode];
    defvar name = !toupper(mnemonic) # L;
    defvar subtracts = !ge(opcode, 2);
    defvar setsFlags = !eq(!and(opcode, 1), 1);
    defvar result = !if(setsFlags, RC, w.OrSP);
    if setsFlags then {
      defvar text = mnemonic # "\t$rd, ";
      def name # "high" : WithImmediate<w, (outs RC:$rd), text, opcode, true>, AssemblerOnly;
      def name # "e" : Extended<w, (outs RC:$rd), text, opcode>, AssemblerOnly;
    }
    def : InstAlias<(ins result:$rd, w.OrSP:$a, UImm<12, 12>:$n), mnemonic # "\t$rd, $a, $n",
                    [(!cast<Instruction>(name # "high") $rd, $a, (High12 $n))]>;
    // Only the form with an extension can name the stack pointer.
    defvar operands = (ins result:$rd, w.OrSP:$a, RC:$b, extension_shift:$n);
    def name # "whole" : Asm<operands, mnemonic # "\t$rd, $a, $b, " # !if(w.SF, "uxtx", "uxtw") # " $n"> {
      bits<3> n;
      bits<32> Inst = { w.SF, subtracts, setsFlags, 0b01011001, b, 0b01, w.SF, n, a, rd };
    }
    defvar whole = !cast<Instruction>(name # "whole");
    def : InstAlias<(ins result:$rd, w.OrSP:$a, RC:$b), mnemonic # "\t$rd, $a, $b", [(whole $rd, $a, $b, 0)]>;
    def : InstAlias<operands, mnemonic # "\t$rd, $a, $b, lsl $n", [(whole $rd, $a, $b, $n)]>;
    if setsFlags then
      def : InstAlias<(ins w.OrSP:$a, RC:$b), !if(subtracts, "cmp", "cmn") # "\t$a, $b", [(whole XZR, $a, $b, 0)]>;
    defvar carrying = !if(subtracts, "sbc", "adc");
    if !not(setsFlags) then
      def !toupper(carrying) # L # "r" : Asm<two, carrying # "\t$rd, $a, $b"> {
        bits<32> Inst = { w.SF, subtracts, 0b011010000, b, 0b000000, a, rd };
      }
  }
  foreach pair = [["add", "SUB"], ["sub", "ADD"], ["adds", "SUBS"], ["subs", "ADDS"]] in
    def : InstAlias<(ins !if(!eq(!size(pair[0]), 3), w.OrSP, RC):$rd, w.OrSP:$a, SImm<13>:$n),
                    pair[0] # "\t$rd, $a, $n",
                    [(!cast<Instruction>(pair[1] # L # "i") $rd, $a, (Negated $n))]>;
  foreach pair = [["cmp", "CMN"], ["cmn", "CMP"]] in {
    def : InstAlias<(ins w.OrSP:$a, SImm<13>:$n), pair[0] # "\t$a, $n",
                    [(!cast<Instruction>(pair[1] # L # "i") $a, (Negated $n))]>;
    def : InstAlias<(ins w.OrSP:$a, UImm<12, 12>:$n), pair[0] # "\t$a, $n",
                    [(!cast<Instruction>(!toupper(pair[0]) # L # "high") $a, (High12 $n))]>;
    foreach isConstant = [0, 1] in
      def : Asm<!con((ins RC:$a), !if(isConstant, (ins Unsigned<5>:$b), (ins RC:$b)),
                     (ins Unsigned<4>:$flags, condition:$cc)),
                "c" # pair[0] # "\t$a, $b, $flags, $cc"> {
        bits<4> flags;
        bits<4> cc;
        bits<32> Inst = { w.SF, !eq(pair[0], "cmp"), 0b111010010, b, cc, !cast<bit>(isConstant), 0b0, a, 0b0, flags };
      }
  }
  foreach suffix = ["", "s"] in {
    def : InstAlias<(ins RC:$rd, RC:$b, w.ArithmeticShift:$shift), "neg" # suffix # "\t$rd, $b$shift",
                    [(!cast<Instruction>("SUB" # !toupper(suffix) # L # "s") $rd, XZR, $b, $shift)]>;
    def : InstAlias<one, "ngc" # suffix # "\t$rd, $a",
                    [(!cast<Instruction>(!if(!empty(suffix), "SBC" # L # "r", "SUBS" # L # "c")) $rd, XZR, $a)]>;
  }
  def : InstAlias<two, "mneg\t$rd, $a, $b", [(!cast<Instruction>(L # "MSUB") $rd, $a, $b, XZR)]>;

  // Logic and moves.
  foreach inverts = [false, true] in
    def : Shifted<w, (outs RC:$rd), !if(inverts, "bics", "ands") # "\t$rd, ", 0b1101010, inverts, w.LogicalShift>,
        AssemblerOnly;
  def ANDS # L # "i" : Inst<(outs RC:$rd), (ins RC:$a, Signed<w.Bits>:$imm), "ands\t$rd, $a, $imm">, AssemblerOnly {
    let Encoding = [(logical w.Bits, 3, $imm, $a, $rd)];
  }
  def : InstAlias<(ins w.OrSP:$rd, RC:$a, SImm<w.Bits>:$n), "bic\t$rd, $a, $n",
                  [(!cast<Instruction>("AND" # L # "i") $rd, $a, (Minus<-1> $n))]>;
  def : InstAlias<(ins RC:$rd, RC:$b, w.LogicalShift:$shift), "mvn\t$rd, $b$shift",
                  [(!cast<Instruction>("ORR" # L # "inverted") $rd, XZR, $b, $shift)]>;
  def : InstAlias<(ins w.OrSP:$rd, w.OrSP:$a), "mov\t$rd, $a", [(!cast<Instruction>("ADD" # L # "i") $rd, $a, 0)]>;
  foreach pair = [["MOVZ", "parse_piece"], ["MOVN", "parse_inverted_piece"]] in
    def : InstAlias<(ins RC:$rd, Parsed<(ops uimm16:$imm, UImm<2>:$place), pair[1]>:$c), "mov\t$rd, $c",
                    [(!cast<Instruction>(pair[0] # L) $rd, $c_imm, $c_place)]>;
  def : InstAlias<(ins w.OrSP:$rd, SImm<w.Bits>:$n), "mov\t$rd, $n",
                  [(!cast<Instruction>("ORR" # L # "i") $rd, XZR, $n)]>;
  foreach pair = [["cinc", "CSINC", "cset"], ["cinv", "CSINV", "csetm"], ["cneg", "CSNEG"]] in {
    defvar selection = !cast<Instruction>(pair[1] # L);
    def : InstAlias<(ins RC:$rd, RC:$a, opposite:$cc), pair[0] # "\t$rd, $a, $cc", [(selection $rd, $a, $a, $cc)]>;
    foreach mnemonic = !tail(!tail(pair)) in
      def : InstAlias<(ins RC:$rd, opposite:$cc), mnemonic # "\t$rd, $cc", [(selection $rd, XZR, XZR, $cc)]>;
  }
  def : Unary<w, "rev16", 1, []>, AssemblerOnly;
  def : Unary<w, "cls", 5, []>, AssemblerOnly;

  // Shifts by a constant, and bit fields.
  defvar signed = !cast<Instruction>("SBFM" # L);
  defvar unsigned = !cast<Instruction>("UBFM" # L);
  defvar inserted = !cast<Instruction>("BFM" # L);
  defvar shift = (ins RC:$rd, RC:$a, w.Amount:$n);
  def Rotation # L : BitField<0, w.Log> { let Negates = true; }
  def : InstAlias<shift, "lsl\t$rd, $a, $n",
                  [(unsigned $rd, $a, (ops (!cast<BitField>("Rotation" # L) $n), (Minus<top> $n)))]>;
  def : InstAlias<shift, "lsr\t$rd, $a, $n", [(unsigned $rd, $a, (ops $n, top))]>;
  def : InstAlias<shift, "asr\t$rd, $a, $n", [(signed $rd, $a, (ops $n, top))]>;
  def : InstAlias<shift, "ror\t$rd, $a, $n", [(!cast<Instruction>("EXTR" # L) $rd, $a, $a, $n)]>;
  foreach names = [["parse_extraction", "ubfx", "sbfx", "bfxil"], ["parse_insertion", "ubfiz", "sbfiz", "bfi"],
                   ["parse_field", "ubfm", "sbfm", "bfm"]] in {
    defvar operands = (ins RC:$rd, RC:$a, Parsed<(ops w.Amount:$first, w.Amount:$last), names[0]>:$f);
    def : InstAlias<operands, names[1] # "\t$rd, $a, $f", [(unsigned $rd, $a, $f)]>;
    def : InstAlias<operands, names[2] # "\t$rd, $a, $f", [(signed $rd, $a, $f)]>;
    def : InstAlias<operands, names[3] # "\t$rd, $a, $f", [(inserted $rd, $rd, $a, $f)]>;
  }
  foreach size = !range(!add(w.SF, 2)) in
    foreach sign = ["s", "u"] in
      def : InstAlias<(ins RC:$rd, GPR32:$a), sign # "xt" # !substr("bhw", size, 1) # "\t$rd, $a",
                      [(!cast<Instruction>(!toupper(sign) # "BFM" # L) $rd, $a, (ops 0, !sub(!shl(8, size), 1)))]>;
}
def : Unary<X, "rev32", 2, []>, AssemblerOnly;
foreach name = ["Z", "NZ"] in
  def : InstAlias<(ins GPR64:$a, UImm<5>:$n, nearest:$to), "tb" # !tolower(name) # "\t$a, $n, $to",
                  [(!cast<Instruction>("TB" # name # "W") $a, $n, $to)]>;
def : Asm<(ins GPR64:$a), "ret\t$a"> { bits<32> Inst = { 0b1101011001011111000000, a, 0b00000 }; }

// Addresses and accesses near the instruction.
def literal : BranchTarget<19, 2, Jump>;
def nearby  : BranchTarget<21, 0, Jump>;
def ADR : Asm<(ins GPR64:$rd, nearby:$to), "adr\t$rd, $to"> {
  bits<21> to;
  bits<32> Inst = { 0b0, to{1-0}, 0b10000, to{20-2}, rd };
}
defvar loadedClasses = [GPR32, GPR64, FPR32, D, Q];
foreach n = !range(loadedClasses) in {
  defvar RC = loadedClasses[n];
  def : Asm<(ins RC:$rd, literal:$to), "ldr\t$rd, $to"> {
    bits<21> to;
    bits<2> Size = !if(!lt(n, 2), n, !sub(n, 2));
    bits<32> Inst = { Size, 0b011, !ge(n, 2), 0b00, to{20-2}, rd };
  }
  foreach isLoad = [false, true] in
    foreach mode = [1, 3] in
      if !not(!and(!eq(n, 1), !eq(mode, !if(isLoad, 1, 3)))) then
        def : Pair<isLoad, !cond(!eq(n, 4): 4, !and(n, 1): 3, true: 2), RC, mode>, AssemblerOnly;
}
let hasSideEffects = true in
  def PRFM : Asm<(ins Unsigned<5>:$rd, GPR64sp:$a, Unsigned<12, 3>:$offset), "prfm\t$rd, [$a, $offset]"> {
    bits<15> offset;
    bits<32> Inst = { 0b1111100110, offset{14-3}, a, rd };
  }
foreach kind = 0...2 in
  foreach level = 0...5 in
    def : NamedNumber<["prfm"], "p" # !substr("ldlist", !mul(kind, 2), 2) # "l" # !add(!srl(level, 1), 1)
                      # !if(!and(level, 1), "strm", "keep"), !add(!mul(kind, 8), level)>;

// Exclusive and atomic accesses. Bit 1 of an `order` is acquire, and bit 0 release.
class Atomic3<dag operands, string mnemonic, int size, string text>
  : Asm<!con(operands, (ins GPR64sp:$a)),
        mnemonic # !cond(!eq(size, 0): "b", !eq(size, 1): "h", true: "") # "\t" # text # ", [$a]"> {
  bits<2> Size = size;
}
defvar updates = ["ldadd", "ldclr", "ldeor", "ldset", "ldsmax", "ldsmin", "ldumax", "ldumin", "swp"];
foreach size = 0...3 in {
  defvar RC = !if(!eq(size, 3), GPR64, GPR32);
  def : Atomic3<(ins RC:$rd), "ldxr", size, "$rd"> { bits<32> Inst = { Size, 0b00100001011111011111, a, rd }; }
  def : Atomic3<(ins RC:$rd), "ldapr", size, "$rd"> { bits<32> Inst = { Size, 0b11100010111111110000, a, rd }; }
  def : Atomic3<(ins GPR32:$b, RC:$rd), "stxr", size, "$b, $rd"> {
    bits<32> Inst = { Size, 0b001000000, b, 0b011111, a, rd };
  }
  foreach order = 0...3 in {
    defvar suffix = ["", "l", "a", "al"][order];
    defvar acquires = !ge(order, 2);
    defvar releases = !eq(!and(order, 1), 1);
    def : Atomic3<(ins RC:$b, RC:$rd), "cas" # suffix, size, "$b, $rd"> {
      bits<32> Inst = { Size, 0b0010001, acquires, 0b1, b, releases, 0b11111, a, rd };
    }
    foreach n = 0...8 in {
      defvar mnemonic = updates[n] # suffix;
      defvar name = !toupper(mnemonic) # size;
      def name : Atomic3<(ins RC:$b, RC:$rd), mnemonic, size, "$b, $rd"> {
        bits<4> Kind = n;
        bits<32> Inst = { Size, 0b111000, acquires, releases, 0b1, b, Kind, 0b00, a, rd };
      }
      if !and(!lt(n, 4), !lt(order, 2)) then
        def : InstAlias<(ins RC:$b, GPR64sp:$a),
                        "st" # !subst("$rd, ", "", !substr(!cast<Instruction>(name).AsmString, 2)),
                        [(!cast<Instruction>(name) $b, XZR, $a)]>;
    }
  }
}
foreach w = widths in
  foreach isOrdered = [false, true] in {
    def : Atomic3<(ins w.Class:$rd, w.Class:$b), !if(isOrdered, "ldaxp", "ldxp"), 2, "$rd, $b"> {
      bits<32> Inst = { 0b1, w.SF, 0b00100001111111, isOrdered, b, a, rd };
    }
    def : Atomic3<(ins GPR32:$status, w.Class:$rd, w.Class:$b), !if(isOrdered, "stlxp", "stxp"), 2,
                  "$status, $rd, $b"> {
      bits<5> status;
      bits<32> Inst = { 0b1, w.SF, 0b001000001, status, isOrdered, b, a, rd };
    }
  }

// Floats.
foreach f = precisions in {
  def : FloatBinary<f, "fnmul", 8, (ops)>, AssemblerOnly { let Pattern = []; }
  def : Fused<f, "fnmadd", 2, (ops)>, AssemblerOnly { let Pattern = []; }
  foreach w = widths in
    foreach n = 0...7 in
      def FCVT # n # w.Letter # f.Letter
        : Conversion<f, w, "fcvt" # !substr("npma", !srl(n, 1), 1) # !if(!and(n, 1), "u", "s"),
                     !add(!if(!lt(n, 6), !mul(!srl(n, 1), 8), 4), !and(n, 1)), false, fp_to_sint> { let Pattern = []; }
  def : InstAlias<(ins f.Class:$a), "fcmp\t$a, #0", [(!cast<Instruction>("FCMP" # f.Letter # "zero") $a)]>;
}

// The system.
def HINT : Asm<(ins Unsigned<7>:$n), "hint\t$n"> { bits<7> n; bits<32> Inst = { 0b11010101000000110010, n, 0b11111 }; }
class Valued<string name, int value_> {
  string Name = name;
  int Value = value_;
}
foreach it = [Valued<"nop", 0>, Valued<"yield", 1>, Valued<"wfe", 2>, Valued<"wfi", 3>, Valued<"sev", 4>,
              Valued<"sevl", 5>,
              Valued<"xpaclri", 7>, Valued<"csdb", 20>, Valued<"paciasp", 25>, Valued<"pacibsp", 27>,
              Valued<"autiasp", 29>, Valued<"autibsp", 31>, Valued<"bti", 32>, Valued<"bti\tc", 34>,
              Valued<"bti\tj", 36>,
              Valued<"bti\tjc", 38>] in
  def : InstAlias<(ins), it.Name, [(HINT it.Value)]>;
foreach it = [Valued<"svc", 0x01>, Valued<"hvc", 0x02>, Valued<"smc", 0x03>, Valued<"brk", 0x20>,
              Valued<"hlt", 0x40>] in
  def : Asm<(ins uimm16:$n), it.Name # "\t$n"> {
    bits<16> n;
    bits<8> Kind = it.Value;
    bits<32> Inst = { 0b11010100, Kind{7-5}, n, Kind{4-0} };
  }
def : Asm<(ins uimm16:$n), "udf\t$n"> { bits<16> n; bits<32> Inst = { 0b0000000000000000, n }; }
def : Fixed<"eret", 0xD69F03E0>;
foreach it = [Valued<"clrex", 2>, Valued<"dsb", 4>, Valued<"dmb", 5>, Valued<"isb", 6>] in {
  def !toupper(it.Name) # "i" : Asm<(ins Unsigned<4>:$n), it.Name # "\t$n"> {
    bits<4> n;
    bits<3> Kind = it.Value;
    bits<32> Inst = { 0b11010101000000110011, n, Kind, 0b11111 };
  }
}
def : InstAlias<(ins), "isb", [(ISBi 15)]>;
def : InstAlias<(ins), "clrex", [(CLREXi 15)]>;
defvar barriers = ["", "oshld", "oshst", "osh", "", "nshld", "nshst", "nsh", "", "ishld", "ishst", "ish", "", "ld",
                   "st", "sy"];
foreach n = !filter(n, !range(barriers), !ne(!and(n, 3), 0)) in
  def : NamedNumber<["dmb", "dsb", "isb"], barriers[n], n>;

class SystemAccess<dag more, string text, bits<3> kind>
  : Asm<!con((ins GPR64:$rd, UImm<3>:$op1, UImm<4>:$crn, UImm<4>:$crm, UImm<3>:$op2), more), text> {
  bits<3> op1;
  bits<4> crn;
  bits<4> crm;
  bits<3> op2;
  bits<32> Inst = { 0b1101010100, kind, op1, crn, crm, op2, rd };
}
def MRS : SystemAccess<(ins), "mrs\t$rd, s3_${op1}_c${crn}_c${crm}_$op2", 0b111>;
def MSR : SystemAccess<(ins), "msr\ts3_${op1}_c${crn}_c${crm}_$op2, $rd", 0b011>;
def SYS : SystemAccess<(ins), "sys\t#$op1, c$crn, c$crm, #$op2, $rd", 0b001>;
// The hexadecimal digits of these numbers are op1, CRn, CRm and op2.
class Numbering<Instruction access> {
  dag Line = (access $rd, (BitField<12, 3> $n), (BitField<8, 4> $n), (BitField<4, 4> $n), (BitField<0, 3> $n));
}
def : InstAlias<(ins GPR64:$rd, UImm<15>:$n), "mrs\t$rd, $n", [Numbering<MRS>.Line]>;
def : InstAlias<(ins GPR64:$rd, UImm<15>:$n), "msr\t$n, $rd", [Numbering<MSR>.Line]>;
foreach mnemonic = ["dc", "ic"] in
  def : InstAlias<(ins GPR64:$rd, UImm<15>:$n), mnemonic # "\t$n, $rd", [Numbering<SYS>.Line]>;
foreach it = [Valued<"nzcv", 0x3420>, Valued<"daif", 0x3421>, Valued<"dit", 0x3425>, Valued<"fpcr", 0x3440>,
              Valued<"fpsr", 0x3441>, Valued<"tpidr_el0", 0x3D02>, Valued<"tpidrro_el0", 0x3D03>,
              Valued<"cntfrq_el0", 0x3E00>, Valued<"cntpct_el0", 0x3E01>, Valued<"cntvct_el0", 0x3E02>,
              Valued<"ctr_el0", 0x3001>, Valued<"dczid_el0", 0x3007>, Valued<"pmccntr_el0", 0x39D0>,
              Valued<"pmuserenr_el0", 0x39E0>, Valued<"pmcntenset_el0", 0x39C1>, Valued<"rndr", 0x3240>,
              Valued<"rndrrs", 0x3241>, Valued<"midr_el1", 0x0000>, Valued<"mpidr_el1", 0x0005>,
              Valued<"revidr_el1", 0x0006>, Valued<"id_aa64pfr0_el1", 0x0040>, Valued<"id_aa64pfr1_el1", 0x0041>,
              Valued<"id_aa64zfr0_el1", 0x0044>, Valued<"id_aa64isar0_el1", 0x0060>, Valued<"id_aa64isar1_el1", 0x0061>,
              Valued<"id_aa64isar2_el1", 0x0062>, Valued<"id_aa64mmfr0_el1", 0x0070>,
              Valued<"id_aa64mmfr1_el1", 0x0071>,
              Valued<"id_aa64mmfr2_el1", 0x0072>, Valued<"currentel", 0x0422>, Valued<"tpidr_el1", 0x0D04>] in
  def : NamedNumber<["mrs", "msr"], it.Name, it.Value>;
foreach it = [Valued<"zva", 0x3741>, Valued<"cvac", 0x37A1>, Valued<"cvau", 0x37B1>, Valued<"cvap", 0x37C1>,
              Valued<"civac", 0x37E1>] in
  def : NamedNumber<["dc"], it.Name, it.Value>;
def : NamedNumber<["ic"], "ivau", 0x3751>;
def : Pat<(prefetch $p), (PRFM 0, $p, 0)>;
