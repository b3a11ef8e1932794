// Comparisons, and the branches, moves and values that depend on them.

// Only the flags that the name asks for need be right, so a narrower comparison will often do.
def X86unsigned : FlagsOf<SDTCisInt<1>>;
def X86signed   : FlagsOf<SDTCisInt<1>>;
def X86bit      : FlagsOf<SDTCisInt<1>>;
def X86float    : FlagsOf<SDTCisFP<1>>;
foreach name = ["add", "sub", "imul", "mul"] in
  def X86 # name : FlagsOf<SDTCisInt<1>>;
def X86compare : PatFrags<(ops node:$a, node:$b), [(X86unsigned $a, $b), (X86signed $a, $b)]>;

let Defs = [EFLAGS] in
  foreach w = allWidths in {
    defvar RC = w.Class;
    defvar cmp = "CMP" # w.Bits;
    defvar test = "TEST" # w.Bits;
    def cmp # "rr" : Sized<w, (outs), (ins RC:$a, RC:$b), "cmp", "$b, $a", !add(0x38, w.Odd), (modrm $b, $a)>;
    def cmp # "mr" : Sized<w, (outs), (ins mem:$p, RC:$b), "cmp", "$b, $p", !add(0x38, w.Odd), (modrm $b, $p)>, Loads;
    def cmp # "rm" : Sized<w, (outs), (ins RC:$a, mem:$p), "cmp", "$p, $a", !add(0x3A, w.Odd), (modrm $a, $p)>, Loads;
    def cmp # "ri" : Sized<w, (outs), (ins RC:$a, w.Imm:$imm), "cmp", "$imm, $a", !add(0x80, w.Odd), (modrm 7, $a),
                           withImmediate>;
    def cmp # "mi" : Sized<w, (outs), (ins mem:$p, w.Imm:$imm), "cmp", "$imm, $p", !add(0x80, w.Odd), (modrm 7, $p),
                           withImmediate>, Loads;
    if w.Odd then {
      def cmp # "ri8" : Sized<w, (outs), (ins RC:$a, i8imm:$imm), "cmp", "$imm, $a", 0x83, (modrm 7, $a),
                              withImmediate>;
      def cmp # "mi8" : Sized<w, (outs), (ins mem:$p, i8imm:$imm), "cmp", "$imm, $p", 0x83, (modrm 7, $p),
                              withImmediate>,
          Loads;
    }
    def test # "rr" : Sized<w, (outs), (ins RC:$a, RC:$b), "test", "$b, $a", !add(0x84, w.Odd), (modrm $b, $a)> {
      let testsRegister = true;
    }
    def test # "ri" : Sized<w, (outs), (ins RC:$a, w.Imm:$imm), "test", "$imm, $a", !add(0xF6, w.Odd), (modrm 0, $a),
                            withImmediate>;
    def test # "mi" : Sized<w, (outs), (ins mem:$p, w.Imm:$imm), "test", "$imm, $p", !add(0xF6, w.Odd), (modrm 0, $p),
                            withImmediate>, Loads;
  }

foreach w = allWidths in {
  defvar cmpRR = !cast<Instruction>("CMP" # w.Bits # "rr");
  defvar cmpMR = !cast<Instruction>("CMP" # w.Bits # "mr");
  defvar cmpRM = !cast<Instruction>("CMP" # w.Bits # "rm");
  defvar cmpRI = !cast<Instruction>("CMP" # w.Bits # "ri");
  defvar cmpMI = !cast<Instruction>("CMP" # w.Bits # "mi");
  defvar testRR = !cast<Instruction>("TEST" # w.Bits # "rr");
  defvar testRI = !cast<Instruction>("TEST" # w.Bits # "ri");
  defvar testMI = !cast<Instruction>("TEST" # w.Bits # "mi");
  def : SpillForm<(cmpRR slot:$slot, $b), (cmpMR inSlot, $b)>;
  def : SpillForm<(cmpRR $a, slot:$slot), (cmpRM $a, inSlot)>;
  def : SpillForm<(cmpRI slot:$slot, $imm), (cmpMI inSlot, $imm)>;
  def : SpillForm<(testRR slot:$slot, slot), (cmpMI inSlot, 0)>;
  def : SpillForm<(testRI slot:$slot, $imm), (testMI inSlot, $imm)>;
  if w.Odd then {
    def : Shorten<(cmpRI $a, i8imm:$imm), (!cast<Instruction>("CMP" # w.Bits # "ri8") $a, $imm)>;
    def : Shorten<(cmpMI $p, i8imm:$imm), (!cast<Instruction>("CMP" # w.Bits # "mi8") $p, $imm)>;
  }

  if !ge(w.Bits, 32) then {
    defvar RC = w.Class;
    def : Pat<(X86compare RC:$a, $b), (cmpRR $a, $b)>;
    def : Pat<(X86compare RC:$a, i32imm:$c), (cmpRI $a, $c)>;
    def : Pat<(X86compare RC:$a, 0), (testRR $a, $a)>;
    def : Pat<(X86compare RC:$a, (load addr:$p)), (cmpRM $a, $p)>;
    def : Pat<(X86compare (w.Load addr:$p), $b), (cmpMR $p, $b)>;
    def : Pat<(X86compare (w.Load addr:$p), i32imm:$c), (cmpMI $p, $c)>;
    def : Pat<(X86compare (and RC:$a, $b), 0), (testRR $a, $b)>;
    def : Pat<(X86compare (and RC:$a, i32imm:$c), 0), (testRI $a, $c)>;
    def : Pat<(X86compare (and (w.Load addr:$p), i32imm:$c), 0), (testMI $p, $c)>;

    def BT # w.Bits : Sized<w, (outs), (ins RC:$a, RC:$b), "bt", "$b, $a", 0xA3, (modrm $b, $a), [], 0x0F>,
        WritesFlags {
      let Pattern = [(X86bit $a, $b)];
    }
    def : Pat<(X86sub RC:$a, $b), (cmpRR $a, $b)>;
    def : Pat<(X86add RC:$a, $b), (!cast<Instruction>("ADD" # w.Bits # "rr") $a, $b)>;
    def : Pat<(X86imul RC:$a, $b), (!cast<Instruction>("IMUL" # w.Bits # "rr") $a, $b)>;
    def : Pat<(X86mul RC:$a, $b), (!cast<Instruction>("MUL" # w.Bits) $a, $b)>;
  } else {
    defvar zeroLoad = !cast<Narrow>("zextloadi" # w.Bits);
    defvar signLoad = !cast<Narrow>("sextloadi" # w.Bits);
    defvar signExtended = !cast<Narrow>("sext_inreg_i" # w.Bits);
    defvar mask = !sub(!shl(1, w.Bits), 1);
    defvar fitsToo = Guard<"dag.fits_unsigned(b, " # w.Bits # ")">;
    def : Pat<(X86unsigned (zeroLoad addr:$p), i32:$b), (cmpMR $p, $b)>, When<fitsToo>;
    def : Pat<(X86unsigned i32:$b, (zeroLoad addr:$p)), (cmpRM $b, $p)>, When<fitsToo>;
    def : Pat<(X86unsigned (zeroLoad addr:$p), (and i32:$b, mask)), (cmpMR $p, $b)>;
    def : Pat<(X86unsigned (and i32:$a, mask), (and $b, mask)), (cmpRR $a, $b)>;
    def : Pat<(X86unsigned (and $a, mask), 0), (testRR (retype $a), (retype $a))>;
    def : Pat<(X86compare (signExtended $a), 0), (testRR (retype $a), (retype $a))>;
    // Processors are slow to decode a 16-bit immediate, so only those that will be shortened are used.
    defvar small = !if(w.Odd, UImm<7>, u8imm);
    let AddedComplexity = 2 in {
      def : Pat<(X86unsigned (zeroLoad addr:$p), small:$c), (cmpMI $p, (w.Low $c))>;
      def : Pat<(X86compare (signLoad addr:$p), i8imm:$c), (cmpMI $p, $c)>;
    }
    def : Pat<(X86unsigned (and $a, mask), small:$c), (cmpRI (retype $a), (w.Low $c))>;
    def : Pat<(X86compare (signExtended $a), i8imm:$c), (cmpRI (retype $a), $c)>;
  }
}
// These constants take one byte, and not four, if the other value has no more.
def high_byte : PatLeaf<(imm), [{ (128..256).contains(&imm) }]>;
def : Pat<(X86unsigned i32:$a, high_byte:$c), (CMP8ri $a, (Low8 $c))>, If<[{ dag.fits_unsigned(a, 8) }]>;
def : Pat<(X86unsigned (and i32:$a, imm:$c), 0), (TEST8ri $a, (Low8 $c))>,
    If<[{ dag.fits_unsigned(a, 8) }]> { let AddedComplexity = 1; }
// The first byte in memory is the lowest.
def anyload : PatFrags<(ops node:$p), [(loadi32 $p), (loadi64 $p), (zextload $p), (sextload $p)]>;
let AddedComplexity = 1 in {
  def : Pat<(X86unsigned (and $a, u8imm:$c), 0), (TEST8ri (retype $a), (Low8 $c))>;
  def : Pat<(X86unsigned (and (anyload addr:$p), u8imm:$c), 0), (TEST8mi $p, (Low8 $c))>;
}

foreach f = precisions in {
  defvar RC = f.Class;
  defvar S = !toupper(f.Scalar);
  defvar c = Code<"ucomi" # f.Scalar, f.PackedPrefix, 0x2E>;
  defm UCOMI # S # rr : SSEWithoutOutput<c, RC, (ins RC:$b), "$b, $a">, WritesFlags;
  defm UCOMI # S # rm : SSEWithoutOutput<c, RC, (ins mem:$b), "$b, $a">, WritesFlags, Loads;
  def : Pat<(X86float RC:$a, $b), (!cast<Instruction>("UCOMI" # S # "rr") $b, $a)>;
  def : Pat<(X86float RC:$a, (load addr:$p)), (!cast<Instruction>("UCOMI" # S # "rm") $p, $a)>;
  // Equality takes two flags, so its value is quicker to get from a mask.
  def : Pat<(setoeq RC:$a, $b), (AND32ri (FROMXMM32 (!cast<Instruction>("CMP" # S) $a, $b, 0)), 1)>;
  def : Pat<(setfune RC:$a, $b), (AND32ri (FROMXMM32 (!cast<Instruction>("CMP" # S) $a, $b, 4)), 1)>;
}

// The condition codes, by number. Each even one is the opposite of the next.
defvar codes = ["O", "NO", "B", "AE", "E", "NE", "BE", "A", "S", "NS", "P", "NP", "L", "GE", "LE", "G"];
foreach number = !range(codes) in {
  defvar cc = codes[number];
  defvar suffix = !tolower(cc);
  let Uses = [EFLAGS], readsOnlyZeroAndSign = !or(!eq(!srl(number, 1), 2), !eq(!srl(number, 1), 4)) in {
    let isBranch = true in {
      def J # cc : Inst<(outs), (ins far:$to), "j" # suffix # "\t$to", [(bytes 0x0F, !add(0x80, number)), (value $to)]>;
      def J # cc # 8 : Inst<(outs), (ins near:$to), "j" # suffix # "\t$to", [(bytes !add(0x70, number)), (value $to)]>;
    }
    def SET # cc : Inst<(outs GR8:$dst), (ins), "set" # suffix # "\t$dst",
                        [(modrm 0, 0, 0x0F, !add(0x90, number), 0, $dst)]>;
    foreach w = legalWidths in
      def CMOV # cc # w.Bits : Sized<w, (outs w.Class:$dst), (ins w.Class:$a, w.Class:$b), "cmov" # suffix, "$b, $dst",
                                     !add(0x40, number), (modrm $dst, $b), [], 0x0F>, Tied;
    // Keeps `$a` if the condition holds.
    def KEEP # cc : Pseudo<(outs XMM:$dst), (ins XMM:$a, XMM:$b),
                           [(!cast<Instruction>("J" # cc) label:$done), (MOVAPSrr $dst, $b), (LABEL label:$done)]>,
        Tied;
  }
  def : Shorten<(!cast<Instruction>("J" # cc) near:$to), (!cast<Instruction>("J" # cc # 8) $to)>;
  if !and(number, 1) then
    def : OppositeBranches<!cast<Instruction>(!strconcat("J", codes[!sub(number, 1)])), !cast<Instruction>("J" # cc)>;
}

// `condition` holds exactly when the code `cc` does after `flags`.
multiclass Decides<dag condition, string cc, dag flags> {
  def : Pat<(brcond condition, bb:$to), (!cast<Instruction>("J" # cc) $to, flags)>;
  def : Pat<(select condition, i32:$yes, $no), (!cast<Instruction>("CMOV" # cc # 32) $no, $yes, flags)>;
  def : Pat<(select condition, i64:$yes, $no), (!cast<Instruction>("CMOV" # cc # 64) $no, $yes, flags)>;
  def : Pat<(select condition, XMM:$yes, $no), (!cast<Instruction>("KEEP" # cc) $yes, $no, flags)>;
}
multiclass Condition<dag condition, string cc, dag flags> : Decides<condition, cc, flags> {
  def : Pat<condition, (MOVZX8to32r (!cast<Instruction>("SET" # cc) flags))>;
}
multiclass Compares<SDNode comparison, string cc, SDNode flags> : Condition<(comparison $a, $b), cc, (flags $a, $b)>;
multiclass ComparesFloats<SDNode comparison, string cc, dag flags = (X86float $a, $b)> {
  foreach type = [f32, f64] in
    defm : Condition<(comparison type:$a, $b), cc, flags>;
}
multiclass ConditionOfChain<SDNode test, string cc> {
  def : Pat<(brcond (test $flags), bb:$to), (!cast<Instruction>("J" # cc) $to, $flags)>;
  def : Pat<(test $flags), (MOVZX8to32r (!cast<Instruction>("SET" # cc) $flags))>;
}
multiclass ComparesSwapped<SDNode comparison, string cc> : ComparesFloats<comparison, cc, (X86float $b, $a)>;

def boolean : PatFrag<(ops node:$c), (i32 $c)>;
defm : Decides<(boolean $c), "NE", (X86unsigned $c, 0)>;

defm : Compares<seteq, "E", X86unsigned>;
defm : Compares<setne, "NE", X86unsigned>;
defm : Compares<setult, "B", X86unsigned>;
defm : Compares<setule, "BE", X86unsigned>;
defm : Compares<setugt, "A", X86unsigned>;
defm : Compares<setuge, "AE", X86unsigned>;
defm : Compares<setlt, "L", X86signed>;
defm : Compares<setle, "LE", X86signed>;
defm : Compares<setgt, "G", X86signed>;
defm : Compares<setge, "GE", X86signed>;
defm : Decides<(setlt $a, 0), "S", (X86signed $a, 0)>;
defm : Decides<(setge $a, 0), "NS", (X86signed $a, 0)>;
def : Pat<(setlt i32:$a, 0), (SHR32ri $a, 31)>;

def bit_of : PatFrags<(ops node:$a, node:$n), [(and (srl $a, $n), 1), (and $a, (shl 1, $n))]>;
defm : Condition<(setne (bit_of $a, $n), 0), "B", (X86bit $a, $n)>;
defm : Condition<(seteq (bit_of $a, $n), 0), "AE", (X86bit $a, $n)>;

defm : Compares<uaddo, "B", X86add>;
defm : Compares<saddo, "O", X86add>;
defm : Compares<ssubo, "O", X86sub>;
defm : Compares<smulo, "O", X86imul>;
defm : Compares<umulo, "O", X86mul>;

// A NaN sets the zero, carry and parity flags.
defm : ComparesFloats<setogt, "A">;
defm : ComparesFloats<setoge, "AE">;
defm : ComparesFloats<setone, "NE">;
defm : ComparesFloats<setfueq, "E">;
defm : ComparesFloats<setfult, "B">;
defm : ComparesFloats<setfule, "BE">;
defm : ComparesFloats<seto, "NP">;
defm : ComparesFloats<setuo, "P">;
defm : ComparesSwapped<setolt, "A">;
defm : ComparesSwapped<setole, "AE">;
defm : ComparesSwapped<setfugt, "B">;
defm : ComparesSwapped<setfuge, "BE">;
foreach type = [f32, f64] in {
  def : Combine<(nnan (setoeq type:$a, $b)), (setfueq $a, $b)>;
  def : Combine<(nnan (setfune type:$a, $b)), (setone $a, $b)>;
}
let isBranch = true, Uses = [EFLAGS] in {
  def JNE_OR_P : Pseudo<(outs), (ins far:$to), [(JNE $to), (JP $to)]>;
  def JE_AND_NP : Pseudo<(outs), (ins far:$to), [(JNE label:$differs), (JNP $to), (LABEL label:$differs)]>;
}
def : OppositeBranches<JNE_OR_P, JE_AND_NP>;
def : Pat<(brcond (setfune $a, $b), bb:$to), (JNE_OR_P $to, (X86float $a, $b))>;
def : Pat<(brcond (setoeq $a, $b), bb:$to), (JE_AND_NP $to, (X86float $a, $b))>;

foreach w = legalWidths in {
  defvar negated = (!cast<Instruction>("NEG" # w.Bits) $a);
  def : Pat<(abs w.Class:$a), (!cast<Instruction>("CMOVNS" # w.Bits) negated, $a, (X86signed $a, 0))>;
}

// Chains of carries. A small constant goes straight to the short form, as `inc` and `dec` leave the carry alone.
multiclass Link<Width w, SDNode node, string name, dag link = (ops), dag flags = (ops)> {
  defvar forms = [[(ops $b), (ops $b)], [(ops (load addr:$p)), (ops $p)], [(ops i32imm:$c), (ops $c)],
                  [(ops i8imm:$c), (ops $c)]];
  foreach form = !range(forms) in
    def : Pat<!setdagop(!con((ops w.Class:$a), forms[form][0], link), node),
              !setdagop(!con((ops $a), forms[form][1], flags),
                        !cast<Instruction>(name # w.Bits # ["rr", "rm", "ri", "ri8"][form]))> {
      let AddedComplexity = !eq(form, 3);
    }
}
foreach w = legalWidths in {
  defvar RC = w.Class;
  foreach digit = [2, 3] in {
    defvar mnemonic = !if(!eq(digit, 2), "adc", "sbb");
    defvar name = !toupper(mnemonic) # w.Bits;
    let Defs = [EFLAGS], Uses = [EFLAGS], Constraints = "$a = $dst" in {
      def name # "rr" : Sized<w, (outs RC:$dst), (ins RC:$a, RC:$b), mnemonic, "$b, $dst", !add(!mul(digit, 8), 1),
                              (modrm $b, $dst)> { let isCommutable = !eq(digit, 2); }
      def name # "rm" : Sized<w, (outs RC:$dst), (ins RC:$a, mem:$p), mnemonic, "$p, $dst", !add(!mul(digit, 8), 3),
                              (modrm $dst, $p)>, Loads;
      def name # "ri" : Sized<w, (outs RC:$dst), (ins RC:$a, i32imm:$imm), mnemonic, "$imm, $dst", 0x81,
                              (modrm digit, $dst), withImmediate>;
      def name # "ri8" : Sized<w, (outs RC:$dst), (ins RC:$a, i8imm:$imm), mnemonic, "$imm, $dst", 0x83,
                               (modrm digit, $dst), withImmediate>;
    }
    def : Shorten<(!cast<Instruction>(name # "ri") $dst, $a, i8imm:$imm),
                  (!cast<Instruction>(name # "ri8") $dst, $a, $imm)>;
  }
}
foreach w = legalWidths in {
  defm : Link<w, addc, "ADD">;
  defm : Link<w, subc, "SUB">;
  defm : Link<w, adde, "ADC", (ops $before), (ops (flags_of $before))>;
  defm : Link<w, sube, "SBB", (ops $before), (ops (flags_of $before))>;
  def : Pat<(subc 0, w.Class:$a), (!cast<Instruction>("NEG" # w.Bits) $a)>;
  def : Pat<(mulc w.Class:$a, $b), (!cast<Instruction>("IMUL" # w.Bits # "rr") $a, $b)>;
  def : Pat<(mulc w.Class:$a, i32imm:$c), (!cast<Instruction>("IMUL" # w.Bits # "ri") $a, $c)>;
}
defm "" : UsesCarries;
foreach test = [["carry", "B"], ["no_carry", "AE"], ["borrow", "B"], ["no_borrow", "AE"], ["overflow", "O"],
                ["no_overflow", "NO"]] in
  defm : Condition<(i32 (!cast<SDNode>(test[0]) $link)), test[1], (flags_of $link)>;
foreach test = [carry, borrow] in
  def : Pat<(i64 (test $link)), (retype (MOVZX8to32r (SETB (flags_of $link))))>;
def : Pat<(cmpc i64:$a, $b), (CMP64rr $a, $b)>;
def : Pat<(cmpe i64:$a, $b, $before), (SBB64rr $a, $b, $before)>;
foreach test = [["lt", "L"], ["ge", "GE"], ["ult", "B"], ["uge", "AE"]] in
  defm : ConditionOfChain<!cast<SDNode>("chain_" # test[0]), test[1]>;
