// M, Zba and Zbb.

foreach w = widths in {
  def MUL # w.Suffix : Operation<w, "mul", 0, 1, mul>, Requires<[HasZmmul]> { let Latency = 3; }
  let Predicates = [HasM], Latency = 20 in {
    def DIV # w.Suffix  : Operation<w, "div", 4, 1, sdiv>;
    def DIVU # w.Suffix : Operation<w, "divu", 5, 1, udiv>;
    def REM # w.Suffix  : Operation<w, "rem", 6, 1, srem>;
    def REMU # w.Suffix : Operation<w, "remu", 7, 1, urem>;
  }
}
let Predicates = [HasZmmul] in {
  def MULH  : Operation<Full, "mulh", 1, 1, mulhs>;
  def MULHU : Operation<Full, "mulhu", 3, 1, mulhu>;
}
#ifdef RV64
def : Pat<(mulhs i32:$a, $b), (SRAI (MUL $a, $b), 32)>;
def : Pat<(mulhu i32:$a, $b), (SRAI (MULHU (SLLI $a, 32), (SLLI $b, 32)), 32)>;
#endif

let Predicates = [HasZba] in {
  foreach n = 1...3 in {
    def SH # n # ADD : RType<"sh" # n # "add", Full.Op, !mul(n, 2), 0x10> {
      let Pattern = [(set GPR:$rd, (add (shl XLenVT:$a, n), $b))];
    }
    def : Pat<(mul XLenVT:$a, !add(!shl(1, n), 1)), (!cast<Instruction>("SH" # n # "ADD") $a, $a)>;
    if is64 then
      def SH # n # ADD_UW : RType<"sh" # n # "add.uw", Half.Op, !mul(n, 2), 0x10> {
        let Pattern = [(set GPR:$rd, (add (shl (i64 (zext i32:$a)), n), $b))];
      }
  }
#ifdef RV64
  def ADD_UW : RType<"add.uw", Half.Op, 0, 4> { let Pattern = [(set GPR:$rd, (add (i64 (zext i32:$a)), $b))]; }
  def SLLI_UW : ShiftType<"slli.uw", Half.OpImm, 1, 4, shamt> {
    let Pattern = [(set GPR:$rd, (shl (i64 (zext i32:$a)), shamt:$imm))];
    let AddedComplexity = 1;
  }
  def : Pat<(and i64:$a, 0xFFFFFFFF), (ADD_UW $a, X0)>;
  def : Pat<(i64 (zext i32:$a)), (ADD_UW $a, X0)> { let AddedComplexity = 1; }
#endif
}

class Negating<string mnemonic, int funct3, SDNode operation> : RType<mnemonic, Full.Op, funct3, 0x20> {
  let Pattern = [(set GPR:$rd, (operation $a, (not $b)))];
}
class Extreme<string mnemonic, int funct3, SDNode operation> : RType<mnemonic, Full.Op, funct3, 5> {
  let Pattern = [(set GPR:$rd, (operation $a, $b))];
}
class Count<Width w, string mnemonic, int number, list<SDNode> operations>
  : UnaryType<mnemonic # !tolower(w.Suffix), w.OpImm, 1, !add(0x600, number)> {
  let Pattern = !foreach(operation, operations, (set GPR:$rd, (operation w.Type:$a)));
}
let Predicates = [HasZbb] in {
  def XNOR : Negating<"xnor", 4, xor>;
  def ORN  : Negating<"orn", 6, or>;
  def ANDN : Negating<"andn", 7, and>;
  def MIN  : Extreme<"min", 4, smin>;
  def MINU : Extreme<"minu", 5, umin>;
  def MAX  : Extreme<"max", 6, smax>;
  def MAXU : Extreme<"maxu", 7, umax>;
  foreach w = widths in {
    def CLZ # w.Suffix  : Count<w, "clz", 0, [ctlz, ctlz_zero_undef]>;
    def CTZ # w.Suffix  : Count<w, "ctz", 1, [cttz, cttz_zero_undef]>;
    def CPOP # w.Suffix : Count<w, "cpop", 2, [ctpop]>;
    def ROL # w.Suffix : Operation<w, "rol", 1, 0x30, rotl>;
    defm ROR : Shift<w, "ror", 5, 0x30, rotr>;
    def : Pat<(rotl w.Type:$a, imm:$n),
              (!cast<Instruction>("RORI" # w.Suffix) $a, [{ n.wrapping_neg() & i64::from(bits - 1) }])>;
    def : Pat<(abs w.Type:$a), (MAX $a, (!cast<Instruction>("SUB" # w.Suffix) X0, $a))>;
  }
  let AddedComplexity = 1 in {
    def SEXT_B : UnaryType<"sext.b", Full.OpImm, 1, 0x604> { let Pattern = [(set GPR:$rd, (sext_inreg_i8 $a))]; }
    def SEXT_H : UnaryType<"sext.h", Full.OpImm, 1, 0x605> { let Pattern = [(set GPR:$rd, (sext_inreg_i16 $a))]; }
  }
  def ZEXT_H : UnaryType<"zext.h", !if(is64, Half.Op, Full.Op), 4, 0x080> {
    let Pattern = [(set GPR:$rd, (and $a, 0xFFFF))];
  }
  def REV8 : UnaryType<"rev8", Full.OpImm, 5, !if(is64, 0x6B8, 0x698)> {
    let Pattern = [(set GPR:$rd, (bswap XLenVT:$a))];
  }
  if is64 then
    def : Pat<(bswap i32:$a), (SRAI (REV8 $a), 32)>;
}

#ifdef RV64
// The library has these only for whole registers.
foreach operation = [mul, sdiv, udiv, srem, urem] in
  def : Libcall<operation, [i32], "">;
#endif
