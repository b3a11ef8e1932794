// Comparisons, and the branches and selections that depend on them.

def CMP  : FlagsOf<SDTCisInt<1>>;
def CMN  : FlagsOf<SDTCisInt<1>>;
// Only the zero flag need be right.
def CMPZ : FlagsOf<SDTCisInt<1>>;
def FCMP : FlagsOf<SDTCisFP<1>>;

foreach w = widths in {
  defm : ArithmeticOperands<w, PatFrags<(ops node:$a, node:$b), [(CMP $a, $b), (CMPZ $a, $b)]>, "CMP", "CMN">;
  def : Pat<(CMN w.Type:$a, $b), (!cast<Instruction>("CMN" # w.Letter # "s") $a, $b, 0)>;
  def : Pat<(CMPZ (and w.Type:$a, $b), 0), (!cast<Instruction>("TST" # w.Letter # "s") $a, $b, 0)>;
  def : Pat<(CMPZ (and w.Type:$a, mask:$c), 0), (!cast<Instruction>("TST" # w.Letter # "i") $a, $c)>;
}
foreach f = precisions in {
  def FCMP # f.Letter : Float<(outs), (ins f.Class:$a, f.Class:$b), "fcmp\t$a, $b">, WritesFlags {
    bits<32> Inst = { 0b000111100, f.IsDouble, 0b1, b, 0b001000, a, 0b00000 };
    let Pattern = [(FCMP f.Type:$a, $b)];
  }
  def FCMP # f.Letter # zero : Float<(outs), (ins f.Class:$a), "fcmp\t$a, #0.0">, WritesFlags {
    bits<32> Inst = { 0b000111100, f.IsDouble, 0b100000001000, a, 0b01000 };
  }
  def : Pat<(FCMP f.Type:$a, fpimm:$_c), (!cast<Instruction>("FCMP" # f.Letter # "zero") $a)>, If<[{ _c == 0 }]>;
  def FCSEL # f.Letter : Float<(outs f.Class:$rd), (ins f.Class:$a, f.Class:$b, condition:$cc),
                               "fcsel\t$rd, $a, $b, $cc">, ReadsFlags {
    bits<4> cc;
    bits<32> Inst = { 0b000111100, f.IsDouble, 0b1, b, cc, 0b11, a, rd };
  }
}

// Gives `$a` if the condition holds, and else `$b`: as it is, plus one, inverted, or negated.
defvar selections = ["csel", "csinc", "csinv", "csneg"];
foreach w = widths in
  foreach kind = 0...3 in {
    defvar mnemonic = selections[kind];
    def !toupper(mnemonic) # w.Letter
      : Word<(outs w.Class:$rd), (ins w.Class:$a, w.Class:$b, condition:$cc), mnemonic # "\t$rd, $a, $b, $cc">,
        ReadsFlags {
      bits<4> cc;
      bits<2> Kind = kind;
      bits<32> Inst = { w.SF, Kind{1}, 0b011010100, b, cc, 0b0, Kind{0}, a, rd };
    }
  }

class Code<string name> { int Number = !head(!filter(n, !range(codes), !eq(codes[n], name))); }
// `test` holds exactly when the condition `name` does after `flags`.
multiclass Selects<dag test, string name, dag flags> {
  defvar cc = Code<name>.Number;
  defvar opposite = !xor(cc, 1);
  foreach w = widths in {
    defvar increment = !cast<Instruction>("CSINC" # w.Letter);
    def : Pat<(select test, w.Type:$yes, $no), (!cast<Instruction>("CSEL" # w.Letter) $yes, $no, cc, flags)>;
    def : Pat<(select test, w.Type:$yes, 1), (increment $yes, XZR, cc, flags)>;
    def : Pat<(select test, 1, w.Type:$no), (increment $no, XZR, opposite, flags)>;
  }
  def : Pat<(select test, f32:$yes, $no), (FCSELS $yes, $no, cc, flags)>;
  def : Pat<(select test, D:$yes, $no), (FCSELD $yes, $no, cc, flags)>;
}
multiclass Condition<dag test, string name, dag flags> : Selects<test, name, flags> {
  defvar opposite = !xor(Code<name>.Number, 1);
  def : Pat<(brcond test, bb:$to), (!cast<Instruction>("B" # name # "_FAR") $to, flags)>;
  def : Pat<test, (CSINCW XZR, XZR, opposite, flags)>;
}
multiclass Compares<SDNode test, string name, SDNode flags> : Condition<(test $a, $b), name, (flags $a, $b)>;

defm : Selects<(i32 $a), "NE", (CMPZ $a, 0)>;
defm : Compares<seteq, "EQ", CMPZ>;
defm : Compares<setne, "NE", CMPZ>;
foreach test = [["ult", "LO"], ["ule", "LS"], ["ugt", "HI"], ["uge", "HS"], ["lt", "LT"], ["le", "LE"], ["gt", "GT"],
                ["ge", "GE"]] in
  defm : Compares<!cast<SDNode>("set" # test[0]), test[1], CMP>;
defm : Compares<uaddo, "HS", CMN>;
defm : Compares<saddo, "VS", CMN>;
defm : Compares<ssubo, "VS", CMP>;
foreach test = [["oeq", "EQ"], ["ogt", "GT"], ["oge", "GE"], ["olt", "MI"], ["ole", "LS"], ["o", "VC"], ["uo", "VS"],
                ["fugt", "HI"], ["fuge", "PL"], ["fult", "LT"], ["fule", "LE"], ["fune", "NE"]] in
  foreach f = precisions in
    defm : Condition<(!cast<SDNode>("set" # test[0]) f.Type:$a, $b), test[1], (FCMP $a, $b)>;
foreach test = [["lt", "LT"], ["ge", "GE"], ["ult", "LO"], ["uge", "HS"]] in {
  defvar node = !cast<SDNode>("chain_" # test[0]);
  def : Pat<(brcond (node $flags), bb:$to), (!cast<Instruction>("B" # test[1] # "_FAR") $to, $flags)>;
  def : Pat<(node $flags), (CSINCW XZR, XZR, !xor(Code<test[1]>.Number, 1), $flags)>;
}
defm "" : UsesCarries;
foreach test = [["carry", "HS"], ["no_carry", "LO"], ["borrow", "LO"], ["no_borrow", "HS"], ["overflow", "VS"],
                ["no_overflow", "VC"]] in {
  defvar node = !cast<SDNode>(test[0]);
  defvar cc = Code<test[1]>.Number;
  defvar flags = (flags_of $link);
  def : Pat<(brcond (node $link), bb:$to), (!cast<Instruction>("B" # test[1] # "_FAR") $to, flags)>;
  foreach w = widths in {
    def : Pat<(select (node $link), w.Type:$yes, $no), (!cast<Instruction>("CSEL" # w.Letter) $yes, $no, cc, flags)>;
    if !or(!not(w.SF), !eq(node, carry), !eq(node, borrow)) then
      def : Pat<(w.Type (node $link)), (!cast<Instruction>("CSINC" # w.Letter) XZR, XZR, !xor(cc, 1), flags)>;
  }
}

// Tests of a register, or of one bit, that need no flags.
def one_bit : PatLeaf<(imm), [{ unsigned(imm, bits).is_power_of_two() }]>;
def : Pat<(brcond $a, bb:$to), (CBNZW_FAR $a, $to)>;
foreach w = widths in {
  foreach test = [seteq, setne] in {
    defvar kind = !if(!eq(test, seteq), "Z", "NZ");
    def : Pat<(brcond (test w.Type:$a, 0), bb:$to), (!cast<Instruction>("CB" # kind # w.Letter # "_FAR") $a, $to)>;
    def : Pat<(brcond (test (and $a, one_bit:$c), 0), bb:$to),
              (!cast<Instruction>("TB" # kind # w.Letter # "_FAR") (retype $a), [{ (c.trailing_zeros() % 32).into() }],
               $to)>,
        If<"c.trailing_zeros() / 32 == " # !cast<int>(w.SF)>;
  }
  def : Pat<(brcond (setlt w.Type:$a, 0), bb:$to), (!cast<Instruction>("TBNZ" # w.Letter # "_FAR") $a, 31, $to)>;
  def : Pat<(brcond (setge w.Type:$a, 0), bb:$to), (!cast<Instruction>("TBZ" # w.Letter # "_FAR") $a, 31, $to)>;
  def : Pat<(abs w.Type:$a), (!cast<Instruction>("CSNEG" # w.Letter) $a, $a, Code<"GE">.Number, (CMP $a, 0))>;
}
