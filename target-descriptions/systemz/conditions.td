// Comparisons, and the branches and selections that depend on them.

def Signed   : FlagsOf<SDTCisInt<1>>;
def Unsigned : FlagsOf<SDTCisInt<1>>;
// Only whether the code is 0 need be right.
def Equality : FlagsOf<SDTCisInt<1>>;
def any_sign : PatFrags<(ops node:$a, node:$b), [(Signed $a, $b), (Equality $a, $b)]>;

defvar twoRegisters = (ins GPR:$t, GPR:$b);
def Comparing : Usage<(outs), (ins GPR:$t), (ops $t)> { let Writes = [CC]; }
let Defs = [CC] in {
  def CR   : RR<0x19, (outs), twoRegisters, "cr\t$t, $b">, Selects<(any_sign i32:$t, $b)>;
  def CLR  : RR<0x15, (outs), twoRegisters, "clr\t$t, $b">, Selects<(Unsigned i32:$t, $b)>;
  def CGR  : RRE<0xB920, (outs), twoRegisters, "cgr\t$t, $b">, Selects<(any_sign i64:$t, $b)>;
  def CLGR : RRE<0xB921, (outs), twoRegisters, "clgr\t$t, $b">, Selects<(Unsigned i64:$t, $b)>;
  foreach w = widths in {
    defvar g = !cast<int>(w.IsLong);
    def C # w.Letter # HI : RI<!add(0xA7E, g), (outs), (ins GPR:$t, simm16:$imm), "c" # w.Infix # "hi\t$t, $imm">,
        Selects<(any_sign w.Type:$t, simm16:$imm)>;
    def C # w.Letter # FI : RIL<!sub(0xC2D, g), (outs), (ins GPR:$t, simm32:$imm), "c" # w.Infix # "fi\t$t, $imm">,
        Selects<(any_sign w.Type:$t, simm32:$imm)>;
    def CL # w.Letter # FI : RIL<!sub(0xC2F, g), (outs), (ins GPR:$t, uimm32:$imm), "cl" # w.Infix # "fi\t$t, $imm">,
        Selects<(Unsigned w.Type:$t, uimm32:$imm)>;
  }
  def TMLL : RI<0xA71, (outs), (ins GPR:$t, uimm16:$imm), "tmll\t$t, $imm">,
      Selects<(Equality (and $t, uimm16:$imm), 0)>;
  foreach f = precisions in
    def C # f.Letter # BR
      : RRE<!add(0xB309, f.Step), (outs), (ins f.Class:$t, f.Class:$b), "c" # f.Infix # "br\t$t, $b">;
}
defm C   : Forms<"c", 0xE359, 0x59, Comparing>;
defm CL  : Forms<"cl", 0xE355, 0x55, Comparing>;
defm CG  : Forms<"cg", 0xE320, 0, Comparing>;
defm CLG : Forms<"clg", 0xE321, 0, Comparing>;
defm CLI : OnByte<"cli", 0x95, true, false>;
defm TM  : OnByte<"tm", 0x91, true, false>;
def CGHSI : SIL<"cghsi", 0xE558>, Effects<true, false>;
def : FarBased<CGHSI, (ops), (ops $imm)>;

// Replaces `$a` by `$b` if the mask has the code.
foreach w = widths in
  def LOC # w.Letter # R : RRF<!if(w.IsLong, 0xB9E2, 0xB9F2), (outs GPR:$t), (ins GPR:$a, GPR:$b, uimm4:$m),
                               "loc" # w.Infix # "r\t$t, $b, $m">, Tied, ReadsFlags { let n = 0; }
// Keeps `$a` if it has.
class Keep<RegisterClass RC, Instruction copy>
  : Pseudo<(outs RC:$t), (ins RC:$a, RC:$b, uimm4:$m), [(BRC $m, label:$done), (copy $t, $b), (LABEL label:$done)]>,
    Tied, ReadsFlags;
def KEEP : Keep<FPR, LDR>;
def KEEP_PAIR : Keep<FP128, LXR>;

// `test` holds exactly when the mask `name` has the code that `flags` leaves.
class Branches<dag test, string name, dag flags>
  : Pat<(brcond test, bb:$to), (!cast<Instruction>("JG" # name) $to, flags)>;
multiclass Chooses<dag test, string name, dag flags> {
  defvar mask = Mask<name>.Number;
  def : Pat<(select test, i32:$yes, $no), (LOCR $no, $yes, mask, flags)>;
  def : Pat<(select test, i64:$yes, $no), (LOCGR $no, $yes, mask, flags)>;
  def : Pat<(select test, FPR:$yes, $no), (KEEP $yes, $no, mask, flags)>;
}
multiclass Condition<dag test, string name, dag flags> : Chooses<test, name, flags> {
  def : Pat<(i32 test), (LOCR (LGHI 0), (LGHI 1), Mask<name>.Number, flags)>;
}
defm : Chooses<(i32 $a), "NE", (Equality $a, 0)>;
def : Pat<(select $a, f128:$yes, $no), (KEEP_PAIR $yes, $no, Mask<"NE">.Number, (Equality $a, 0))>;
foreach test = [["oeq", "E"], ["ogt", "H"], ["oge", "HE"], ["olt", "L"], ["ole", "LE"], ["one", "LH"], ["o", "NO"],
                ["uo", "O"], ["fueq", "NLH"], ["fugt", "NLE"], ["fuge", "NL"], ["fult", "NHE"], ["fule", "NH"],
                ["fune", "NE"]] in
  foreach f = precisions in {
    defvar source = (!cast<SDNode>("set" # test[0]) f.Type:$a, $b);
    defvar flags = (!cast<Instruction>("C" # f.Letter # "BR") $a, $b);
    defm : Condition<source, test[1], flags>;
    def : Branches<source, test[1], flags>;
  }

// A comparison and a branch in one. It is selected as the two, which may go any distance.
multiclass CompareAndBranch<string stem, bits<8> opcode, string name, dag second, Instruction compare> {
  defvar isNumber = !eq(!getdagname(second, 0), "imm");
  defvar inputs = !con((ins GPR:$t), second);
  defvar holes = !if(isNumber, (ops $t, $imm), (ops $t, $b));
  let isBranch = true, Defs = [CC] in {
    def "" : Format<(outs), !con(inputs, (ins near:$to)),
                    stem # "j" # !tolower(name) # !if(isNumber, "\t$t, $imm, $to", "\t$t, $b, $to")> {
      bits<8> imm;
      bits<17> to;
      bits<4> Bits = Mask<name>.Number;
      bits<4> Early = !if(isNumber, Bits, b);
      bits<8> Late = !if(isNumber, imm, { Bits, 0b0000 });
      bits<48> Inst = { 0b11101100, t, Early, to{16-1}, Late, opcode };
    }
    def _FAR : Pseudo<(outs), !con(inputs, (ins far:$to)),
                      [!setdagop(holes, compare), (!cast<Instruction>("JG" # name) $to)]>;
  }
  def : Shorten<!setdagop(!con(holes, (ops near:$to)), !cast<Instruction>(NAME # "_FAR")),
                !setdagop(!con(holes, (ops $to)), !cast<Instruction>(NAME))>;
}
foreach w = widths in
  foreach sign = ["", "L"] in {
    defvar stem = "C" # sign # w.Letter;
    defvar opcode = !add(!if(w.IsLong, 0x64, 0x76), !size(sign));
    defvar withNumber = !cast<Instruction>(stem # !if(!empty(sign), "HI", "FI"));
    foreach pair = [["E", "LH"], ["L", "HE"], ["H", "LE"]] in {
      foreach name = pair in {
        defm stem # RJ # name
          : CompareAndBranch<!tolower(stem) # "r", opcode, name, (ins GPR:$b), !cast<Instruction>(stem # "R")>;
        defm stem # IJ # name : CompareAndBranch<!tolower(stem) # "i", !add(opcode, !if(w.IsLong, 0x18, 8)), name,
                                                 (ins !if(!empty(sign), simm8, uimm8):$imm), withNumber>;
      }
      foreach form = ["RJ", "IJ"] in
        def : OppositeBranches<!cast<Instruction>(stem # form # pair[0] # "_FAR"),
                               !cast<Instruction>(stem # form # pair[1] # "_FAR")>;
    }
  }
def : Pat<(brcond $a, bb:$to), (CIJLH_FAR $a, 0, $to)>;

multiclass Compares<SDNode test, string name, SDNode flags> : Condition<(test $a, $b), name, (flags $a, $b)> {
  defvar sign = !if(!eq(flags, Unsigned), "L", "");
  defvar fused = !if(!eq(name, "NE"), "LH", name) # "_FAR";
  foreach w = widths in {
    defvar stem = "C" # sign # w.Letter;
    def : Pat<(brcond (test w.Type:$a, $b), bb:$to), (!cast<Instruction>(stem # "RJ" # fused) $a, $b, $to)>;
    def : Pat<(brcond (test w.Type:$a, !if(!empty(sign), simm8, uimm8):$c), bb:$to),
              (!cast<Instruction>(stem # "IJ" # fused) $a, $c, $to)>;
    def : Branches<(test w.Type:$a, (load at_index:$p)), name, (!cast<Instruction>(stem) $a, $p)>,
        If<[{ !dag.is_constant(a) }]>;
  }
  def : Branches<(test GPR:$a, imm:$c), name, (flags $a, $c)>;
  if !ne(flags, Signed) then
    def : Branches<(test (i32 (zextloadi8 at_long_offset:$p)), uimm8:$c), name, (CLI $p, $c)>;
  if !ne(flags, Unsigned) then
    def : Branches<(test (i64 (load at_short_offset:$p)), simm16:$c), name, (CGHSI $p, $c)>;
  if !eq(flags, Equality) then {
    def : Branches<(test (and GPR:$a, uimm16:$c), 0), name, (TMLL $a, $c)>;
    def : Branches<(test (and (i32 (zextloadi8 at_long_offset:$p)), uimm8:$c), 0), name, (TM $p, $c)>;
  }
}
defm : Compares<seteq, "E", Equality>;
defm : Compares<setne, "NE", Equality>;
foreach test = [["lt", "L"], ["le", "LE"], ["gt", "H"], ["ge", "HE"]] in {
  defm : Compares<!cast<SDNode>("set" # test[0]), test[1], Signed>;
  defm : Compares<!cast<SDNode>("setu" # test[0]), test[1], Unsigned>;
}
