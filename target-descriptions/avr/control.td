// Comparisons, branches, selections and calls.

// `cpc` keeps the zero flag clear, so one chain of bytes answers every question.
multiclass ComparePairs<Instruction first> {
  let Defs = [SREG], Uses = first.Uses in {
    def "" : Pseudo<(outs), (ins PAIR:$a, PAIR:$b), [(first (lo $a), (lo $b)), (CPC (hi $a), (hi $b))]>;
    def _BYTE : Pseudo<(outs), (ins PAIR:$a, GPR:$b), [(first (lo $a), $b), (CPC (hi $a), R1)]>;
    def _TO_BYTE : Pseudo<(outs), (ins GPR:$a, PAIR:$b), [(first $a, (lo $b)), (CPC R1, (hi $b))]>;
  }
}
defm CP16 : ComparePairs<CP>;
defm CPC16 : ComparePairs<CPC>;
def CPI16 : Pseudo<(outs), (ins UPPER_PAIR:$a, uimm8:$low, GPR:$high), [(CPI (lo $a), $low), (CPC (hi $a), $high)]>,
    WritesFlags;
def TST_HIGH : Pseudo<(outs), (ins PAIR:$a), [(TST (hi $a))]>, WritesFlags;
def : Shorten<(CP16_BYTE COUNTER:$a, R1), (SBIW $a, $a, 0)>;
def : Pat<(cmpc i8:$a, $b), (CP $a, $b)>;
def : Pat<(cmpc i8:$a, imm:$c), (CPI $a, (LowByte $c))>;
def : Pat<(cmpc i8:$a, 0), (CP $a, R1)>;
def : Pat<(cmpc i16:$a, $b), (CP16 $a, $b)>;
def : Pat<(cmpc i16:$a, (zext $b)), (CP16_BYTE $a, $b)>;
def : Pat<(cmpc (i16 (zext $a)), $b), (CP16_TO_BYTE $a, $b)>;
def : Pat<(cmpc i16:$a, 0), (CP16_BYTE $a, R1)>;
def : Pat<(cmpc (i16 0), $b), (CP16_TO_BYTE R1, $b)>;
def : Pat<(cmpc i16:$a, uimm8:$c), (CPI16 $a, $c, R1)>;
def : Pat<(cmpc i16:$a, imm:$c), (CPI16 $a, (LowByte $c), (LDI (HighByte $c)))>;
def : Pat<(cmpe i16:$a, $b, $before), (CPC16 $a, $b, $before)>;
def : Pat<(cmpe i16:$a, 0, $before), (CPC16_BYTE $a, R1, $before)>;
def : Pat<(cmpe (i16 0), $b, $before), (CPC16_TO_BYTE R1, $b, $before)>;

// Only the zero and sign flags need be right, and of a pair only the sign.
def AVRtest : SDNode<SDTypeProfile<1, 1, [SDTCisVT<0, Flags>, SDTCisInt<1>], [1]>>;
def : Pat<(AVRtest i8:$a), (TST $a)>;
def : Pat<(AVRtest i16:$a), (TST_HIGH $a)>;

// With the constant on the right, these need no register for it.
defvar next = [{ c.wrapping_add(1) }];
foreach u = ["", "u"] in {
  defvar isBelowMost = Guard<!if(!empty(u), "c != i64::MAX >> (64 - bits)", "c != -1")>;
  def : Combine<(!cast<SDNode>("set" # u # "gt") $a, imm:$c), (!cast<SDNode>("set" # u # "ge") $a, next)>,
      When<isBelowMost>;
  def : Combine<(!cast<SDNode>("set" # u # "le") $a, imm:$c), (!cast<SDNode>("set" # u # "lt") $a, next)>,
      If<"c != 0 && " # isBelowMost.Test>;
}

foreach flag = [0, 1, 2, 4] in {
  foreach isClear = [0, 1] in {
    defvar cc = conditions[flag][isClear];
    defvar branch = !cast<Instruction>("BR" # cc);
    defvar skip = (!cast<Instruction>(!strconcat("BR", conditions[flag][!xor(isClear, 1)])) label:$skip);
    let Uses = [SREG], readsOnlyZeroAndSign = !or(!eq(flag, 1), !eq(flag, 2)) in {
      let isBranch = true in {
        def BR # cc # _FAR : Pseudo<(outs), (ins far:$to), [skip, (RJMP $to), (LABEL label:$skip)]>;
        def BR # cc # _ANY : Pseudo<(outs), (ins anywhere:$to), [skip, (JMP $to), (LABEL label:$skip)]>;
      }
      // These two keep `$a` if the condition holds.
      def KEEP8 # cc
        : Pseudo<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(branch label:$done), (MOV $d, $b), (LABEL label:$done)]>,
          Tied;
      def KEEP16 # cc : Pseudo<(outs PAIR:$d), (ins PAIR:$a, PAIR:$b),
                               [(branch label:$done), (COPY16 $d, $b), (LABEL label:$done)]>, Tied;
      def SET # cc
        : Pseudo<(outs UPPER:$d), (ins), [(LDI $d, 1), (branch label:$done), (LDI $d, 0), (LABEL label:$done)]>;
    }
    defvar long = !cast<Instruction>("BR" # cc # "_ANY");
    def : Shorten<(long near:$to), (branch $to)>;
    def : Shorten<(long far:$to), (!cast<Instruction>("BR" # cc # "_FAR") $to)>;
  }
  def : OppositeBranches<!cast<Instruction>(!strconcat("BR", conditions[flag][0], "_ANY")),
                         !cast<Instruction>(!strconcat("BR", conditions[flag][1], "_ANY"))>;
}

// `test` holds exactly when `cc` does after the flags that are the argument of `flags`.
class With<string name, dag operands, dag flags> { dag Code = !setdagop(!con(operands, flags),
                                                                        !cast<Instruction>(name)); }
multiclass Decides<dag test, string cc, dag flags> {
  def : Pat<(brcond test, bb:$to), With<"BR" # cc # "_ANY", (ops $to), flags>.Code>;
  def : Pat<(select test, i8:$yes, $no), With<"KEEP8" # cc, (ops $yes, $no), flags>.Code>;
  def : Pat<(select test, i16:$yes, $no), With<"KEEP16" # cc, (ops $yes, $no), flags>.Code>;
}
multiclass Condition<dag test, string cc, dag flags> : Decides<test, cc, flags> {
  def : Pat<test, With<"SET" # cc, (ops), flags>.Code>;
}
defm : Decides<(i8 $a), "NE", (ops (AVRtest $a))>;
defm : Decides<(seteq i8:$a, 0), "EQ", (ops (AVRtest $a))>;
defm : Decides<(setne i8:$a, 0), "NE", (ops (AVRtest $a))>;
defm : Condition<(setlt $a, 0), "MI", (ops (AVRtest $a))>;
defm : Condition<(setge $a, 0), "PL", (ops (AVRtest $a))>;
foreach test = [["eq", "EQ"], ["ne", "NE"], ["lt", "LT"], ["ge", "GE"], ["ult", "LO"], ["uge", "SH"]] in {
  defm : Condition<(!cast<SDNode>("set" # test[0]) $a, $b), test[1], (ops (cmpc $a, $b))>;
  defm : Condition<(!cast<SDNode>("chain_" # test[0]) $flags), test[1], (ops $flags)>;
}
foreach test = [["gt", "LT"], ["le", "GE"], ["ugt", "LO"], ["ule", "SH"]] in
  defm : Condition<(!cast<SDNode>("set" # test[0]) $a, $b), test[1], (ops (cmpc $b, $a))>;

let AddedComplexity = 1 in {
  def : Pat<(call symbol:$s), (CALL (AbsoluteCall $s))>;
  def : Pat<(tail_call symbol:$s), (TAIL (AbsoluteCall $s))>;
}
def : Pat<(call symbol:$s), (RCALL (RelativeCall $s))>;
def : Pat<(tail_call symbol:$s), (RTAIL (RelativeCall $s))>;
def HALT : Pseudo<(outs), (ins), [(CLI), (LABEL label:$here), (RJMP label:$here)]> {
  let hasSideEffects = true;
  let Pattern = [(trap), (debugtrap)];
}
