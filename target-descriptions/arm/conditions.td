// Comparisons, and the branches and selections that depend on them.

def CMP : FlagsOf<SDTCisVT<1, i32>>;
def CMN : FlagsOf<SDTCisVT<1, i32>>;
// Only the zero flag need be right.
def CMPZ : FlagsOf<SDTCisVT<1, i32>>;
def FCMPS : FlagsOf<SDTCisVT<1, f32>>;
def FCMPD : FlagsOf<SDTCisVT<1, f64>>;

def compares : PatFrags<(ops node:$a, node:$b), [(CMP $a, $b), (CMPZ $a, $b)]>;
def tests : PatFrag<(ops node:$a, node:$b), (CMPZ (and $a, $b), 0)>;
defm : Operands<compares, "CMP", false>, ConstantOperand<compares, "CMN", Negative>;
defm : Operands<tests, "TST">;
def : Pat<(CMN $a, $b), (CMN_s $a, $b, 0)>;
def : Pat<(CMPZ (shl $a, amount:$n), $b), (CMP_s $b, $a, $n)>;

// An operation can set the zero flag itself.
def IS_ZERO : Pseudo<(outs), (ins GPR:$a), [(CMP_i $a, (ops 0))]>, WritesFlags { let Pattern = [(CMPZ $a, 0)]; }
foreach name = ["ADD", "SUB", "RSB", "AND", "BIC", "ORR", "EOR", "MOV"] in {
  defvar first = !if(!eq(name, "MOV"), (ops $rd), (ops $rd, $a));
  foreach form = !if(!eq(name, "MOV"), ["s"], ["i", "s"]) in {
    defvar operands = !con(first, !if(!eq(form, "i"), (ops $imm), (ops $b, $shift)));
    def : Fuse<!setdagop(operands, Form<name, form>.Is), (IS_ZERO $rd),
               [!setdagop(operands, Form<name # "_S", form>.Is)]>;
  }
}

def READ_FLOAT_FLAGS : Fixed<"vmrs\tAPSR_nzcv, fpscr", 0xEEF1FA10>, WritesFlags;
foreach f = precisions in {
  defvar S = f.Letter;
  defvar node = !cast<SDNode>("FCMP" # S);
  let OutOperandList = (outs) in {
    def VCMP # S : FloatFunction<f, "vcmp", 8> { let InOperandList = (ins f.Class:$d, f.Class:$m); }
    def VCMP # S # _ZERO : FloatFunction<f, "vcmp", 10> {
      let InOperandList = (ins f.Class:$d);
      let AsmString = "vcmp" # f.Suffix # "\t$d, #0";
      let m = 0;
    }
  }
  def COMPARE # S : Pseudo<(outs), (ins f.Class:$a, f.Class:$b),
                           [(!cast<Instruction>("VCMP" # S) $a, $b), (READ_FLOAT_FLAGS)]>,
      WritesFlags {
    let Pattern = [(node $a, $b)];
  }
  def COMPARE # S # _ZERO : Pseudo<(outs), (ins f.Class:$a), [(!cast<Instruction>("VCMP" # S # "_ZERO") $a),
                                                              (READ_FLOAT_FLAGS)]>,
      WritesFlags;
  def : Pat<(node $a, fpimm:$_c), (!cast<Instruction>("COMPARE" # S # "_ZERO") $a)>, If<[{ _c == 0 }]>;
}

// These give `$kept` unless the condition holds.
let Constraints = "$kept = $rd", Uses = [CPSR], cc = ? in {
  let a = 0 in {
    def MOV_IF_i : WithImmediate<13, false, (outs GPR:$rd), (ins GPR:$kept), "mov$cc\t$rd, ", (ins condition:$cc)>,
        AliasOf<MOV_i>;
    def MVN_IF_i : WithImmediate<15, false, (outs GPR:$rd), (ins GPR:$kept), "mvn$cc\t$rd, ", (ins condition:$cc)>,
        AliasOf<MVN_i>;
    def MOV_IF_s : WithShift<13, false, (outs GPR:$rd), (ins GPR:$kept), "mov$cc\t$rd, ", (ins condition:$cc)>,
        AliasOf<MOV_s>;
  }
  def RSB_IF_i : WithImmediate<3, false, (outs GPR:$rd), (ins GPR:$kept, GPR:$a), "rsb$cc\t$rd, $a, ",
                               (ins condition:$cc)>,
      AliasOf<RSB_i>;
}
foreach f = precisions in
  def VMOV_IF_ # f.Letter : FloatFunction<f, "vmov$cc", 0>, AliasOf<!cast<Instruction>("VMOV" # f.Letter)>, ReadsFlags {
    let InOperandList = (ins f.Class:$kept, f.Class:$m, condition:$cc);
    let Constraints = "$kept = $d";
    let cc = ?;
  }

// `test` holds exactly when the condition `name` does after `flags`.
multiclass SelectsIntegers<dag test, string name, dag flags> {
  def : Pat<(select test, i32:$yes, $no), (MOV_IF_s $no, $yes, 0, Code<name>.Number, flags)>;
}
multiclass SelectsConstants<dag test, string name, dag flags> : SelectsIntegers<test, name, flags> {
  defvar cc = Code<name>.Number;
  def : Pat<(select test, Plain.Leaf:$c, i32:$no), (MOV_IF_i $no, (ops (Plain.Code $c)), cc, flags)>;
  def : Pat<(select test, i32:$yes, Plain.Leaf:$c), (MOV_IF_i $yes, (ops (Plain.Code $c)), !xor(cc, 1), flags)>;
  def : Pat<(select test, Inverted.Leaf:$c, i32:$no), (MVN_IF_i $no, (ops (Inverted.Code $c)), cc, flags)>;
}
multiclass SelectsFloats<dag test, string name, dag flags> {
  foreach f = precisions in
    def : Pat<(select test, f.Type:$yes, $no), (!cast<Instruction>("VMOV_IF_" # f.Letter) $no, $yes, Code<name>.Number,
                                                flags)>;
}
multiclass Decides<dag test, string name, dag flags> {
  def : Pat<(brcond test, bb:$to), (!cast<Instruction>("B_" # name) $to, flags)>;
  def : Pat<(i32 test), (MOV_IF_i (MOV_i (ops 0)), (ops 1), Code<name>.Number, flags)>;
}
multiclass Condition<dag test, string name, dag flags>
  : Decides<test, name, flags>, SelectsConstants<test, name, flags>, SelectsFloats<test, name, flags>;
multiclass Compares<SDNode test, string name, SDNode flags> : Condition<(test $a, $b), name, (flags $a, $b)>;

defm : SelectsConstants<(i32 $a), "NE", (CMPZ $a, 0)>, SelectsFloats<(i32 $a), "NE", (CMPZ $a, 0)>;
def : Pat<(brcond $a, bb:$to), (B_NE $to, (CMPZ $a, 0))>;
defm : Compares<seteq, "EQ", CMPZ>;
defm : Compares<setne, "NE", CMPZ>;
foreach test = [["ult", "LO"], ["ule", "LS"], ["ugt", "HI"], ["uge", "HS"], ["lt", "LT"], ["le", "LE"], ["gt", "GT"],
                ["ge", "GE"]] in
  defm : Compares<!cast<SDNode>("set" # test[0]), test[1], CMP>;
defm : Decides<(uaddo $a, $b), "HS", (CMN $a, $b)>;
defm : Decides<(saddo $a, $b), "VS", (CMN $a, $b)>;
defm : Decides<(ssubo $a, $b), "VS", (CMP $a, $b)>;
foreach test = [["oeq", "EQ"], ["ogt", "GT"], ["oge", "GE"], ["olt", "MI"], ["ole", "LS"], ["o", "VC"], ["uo", "VS"],
                ["fugt", "HI"], ["fuge", "PL"], ["fult", "LT"], ["fule", "LE"], ["fune", "NE"]] in
  foreach f = precisions in {
    defvar source = (!cast<SDNode>("set" # test[0]) f.Type:$a, $b);
    defvar flags = (!cast<SDNode>("FCMP" # f.Letter) $a, $b);
    defm : Decides<source, test[1], flags>, SelectsIntegers<source, test[1], flags>,
        SelectsFloats<source, test[1], flags>;
  }
foreach test = [["lt", "LT"], ["ge", "GE"], ["ult", "LO"], ["uge", "HS"]] in {
  defvar node = !cast<SDNode>("chain_" # test[0]);
  defvar cc = Code<test[1]>.Number;
  def : Pat<(brcond (node $flags), bb:$to), (!cast<Instruction>("B_" # test[1]) $to, $flags)>;
  def : Pat<(node $flags), (MOV_IF_i (MOV_i (ops 0)), (ops 1), cc, $flags)>;
  def : Pat<(select (node $flags), i32:$yes, $no), (MOV_IF_s $no, $yes, 0, cc, $flags)>;
}
defm "" : UsesCarries;
foreach test = [["carry", "HS"], ["no_carry", "LO"], ["borrow", "LO"], ["no_borrow", "HS"], ["overflow", "VS"],
                ["no_overflow", "VC"]] in {
  defvar source = (!cast<SDNode>(test[0]) $link);
  defm : Decides<source, test[1], (flags_of $link)>, SelectsIntegers<source, test[1], (flags_of $link)>;
}

def : Pat<(seteq i32:$a, 0), (MOV_s (CLZ $a), 37)>;
def : Pat<(setlt i32:$a, 0), (MOV_s $a, 63)>;
def : Pat<(abs i32:$a), (RSB_IF_i $a, $a, (ops 0), Code<"LT">.Number, (CMP $a, 0))>;
