// Copies, constants, changes of width, and arithmetic on bytes and pairs.

def COPY16 : Pseudo<(outs PAIR:$d), (ins PAIR:$b), [(MOV (lo $d), (lo $b)), (MOV (hi $d), (hi $b))]>;
def : Drop<(COPY16 $d, $d)>;
def : Shorten<(COPY16 $d, $b), (MOVW $d, $b)>;

def LDI16 : Pseudo<(outs UPPER_PAIR:$d), (ins uimm8:$low, uimm8:$high), [(LDI (lo $d), $low), (LDI (hi $d), $high)]>;
def ZERO16 : Pseudo<(outs PAIR:$d), (ins), [(MOV (lo $d), R1), (MOV (hi $d), R1)]>;
def : Pat<(i8 imm:$c), (LDI (LowByte $c))>;
def : Pat<(i8 0), (MOV R1)>;
def : Pat<(i16 imm:$c), (LDI16 (LowByte $c), (HighByte $c))>;
def : Pat<(i16 0), (ZERO16)>;
def : Pat<(i16 symbol:$s), (LDI16 (CodeLow $s), (CodeHigh $s))>, If<[{ dag.names_code(s) }]>;
def : Pat<(i16 symbol:$s), (LDI16 (Low $s), (High $s))>;

def LOW_OF  : Pseudo<(outs GPR:$d), (ins PAIR:$b), [(MOV $d, (lo $b))]>;
def HIGH_OF : Pseudo<(outs GPR:$d), (ins PAIR:$b), [(MOV $d, (hi $b))]>;
def ANYEXT : Pseudo<(outs PAIR:$d), (ins GPR:$b), [(MOV (lo $d), $b)]>;
def ZEXT : Pseudo<(outs PAIR:$d), (ins GPR:$b), [(MOV (lo $d), $b), (MOV (hi $d), R1)]>;
defvar spreadSign = [(MOV (hi $d), (lo $d)), (ADD (hi $d), (hi $d), (hi $d)), (SBC (hi $d), (hi $d), (hi $d))];
def SEXT : Pseudo<(outs PAIR:$d), (ins GPR:$b), [(MOV (lo $d), $b)] # spreadSign>, WritesFlags;
def SEXT_LOW : Pseudo<(outs PAIR:$d), (ins PAIR:$a), spreadSign>, Tied, WritesFlags;
def : Pat<(i8 (trunc $a)), (LOW_OF $a)>;
def : Pat<(i8 (trunc (srl $a, 8))), (HIGH_OF $a)>;
def : Pat<(i16 (anyext $a)), (ANYEXT $a)>;
def : Pat<(i16 (zext $a)), (ZEXT $a)>;
def : Pat<(i16 (sext $a)), (SEXT $a)>;
def : Pat<(sext_inreg_i8 i16:$a), (SEXT_LOW $a)>;
def : Pat<(i16 (sext (i8 (trunc $a)))), (SEXT_LOW $a)>;
def ZEXT_LOW : Pseudo<(outs PAIR:$d), (ins PAIR:$a), [(MOV (hi $d), R1)]>, Tied;
def : Pat<(i16 (zext (i8 (trunc $a)))), (ZEXT_LOW $a)>;

// The operation on a pair is `first` on the low bytes and `second` on the high ones.
multiclass OnPairs<Instruction first, Instruction second> {
  let Defs = [SREG], Uses = first.Uses, Constraints = "$a = $d" in {
    def "" : Pseudo<(outs PAIR:$d), (ins PAIR:$a, PAIR:$b), [(first (lo $d), (lo $d), (lo $b)),
                                                             (second (hi $d), (hi $d), (hi $b))]> {
      let isCommutable = first.isCommutable;
    }
    def _BYTE : Pseudo<(outs PAIR:$d), (ins PAIR:$a, GPR:$b), [(first (lo $d), (lo $d), $b),
                                                               (second (hi $d), (hi $d), R1)]>;
  }
}
multiclass Operation<SDPatternOperator operation, Instruction first, Instruction second = first>
  : OnPairs<first, second> {
  def : Pat<(operation i8:$a, $b), (first $a, $b)>;
  def : Pat<(operation i16:$a, $b), (!cast<Instruction>(NAME) $a, $b)>;
  def : Pat<(operation i16:$a, (zext $b)), (!cast<Instruction>(NAME # "_BYTE") $a, $b)>;
}
defm ADD16 : Operation<add, ADD, ADC>;
defm SUB16 : Operation<sub, SUB, SBC>;
defm AND16 : Operation<and, AND>;
defm OR16  : Operation<or, OR>;
defm EOR16 : Operation<xor, EOR>;
def COM16 : Pseudo<(outs PAIR:$d), (ins PAIR:$a), [(COM (lo $d), (lo $d)), (COM (hi $d), (hi $d))]>, Tied, WritesFlags;
def NEG16 : Pseudo<(outs PAIR:$d), (ins PAIR:$a),
                   [(NEG (hi $d), (hi $d)), (NEG (lo $d), (lo $d)), (SBC (hi $d), (hi $d), R1)]>, Tied, WritesFlags;
def : Pat<(not i8:$a), (COM $a)>;
def : Pat<(not i16:$a), (COM16 $a)>;
def : Pat<(ineg i8:$a), (NEG $a)>;
def : Pat<(ineg i16:$a), (NEG16 $a)>;

// Constants. There is no addition of one, so its negation is subtracted.
def : Pat<(add i8:$a, imm:$c), (SUBI $a, (NegatedLow $c))>;
def : Pat<(add i8:$a, 1), (INC $a)>;
def : Pat<(add i8:$a, -1), (DEC $a)>;
def : Pat<(and i8:$a, imm:$c), (ANDI $a, (LowByte $c))>;
def : Pat<(or i8:$a, imm:$c), (ORI $a, (LowByte $c))>;
let Constraints = "$a = $d" in {
  // Each stands where the flags are overwritten anyway, so that a rule may drop it.
  def MASK : Pseudo<(outs UPPER:$d), (ins UPPER:$a, uimm8:$k), [(ANDI $d, $d, $k)]>;
  def MERGE : Pseudo<(outs UPPER:$d), (ins UPPER:$a, uimm8:$k), [(ORI $d, $d, $k)]>;
  let Defs = [SREG] in {
    def SUBI16 : Pseudo<(outs UPPER_PAIR:$d), (ins UPPER_PAIR:$a, uimm8:$low, uimm8:$high),
                        [(SUBI (lo $d), (lo $d), $low), (SBCI (hi $d), (hi $d), $high)]>;
    def SBCI16 : Pseudo<(outs UPPER_PAIR:$d), (ins UPPER_PAIR:$a, uimm8:$low, uimm8:$high),
                        [(SBCI (lo $d), (lo $d), $low), (SBCI (hi $d), (hi $d), $high)]>, ReadsFlags;
    def ADDI16 : Pseudo<(outs UPPER_PAIR:$d), (ins UPPER_PAIR:$a, SImm<17>:$k),
                        [(SUBI16 $d, $d, (NegatedLow $k), (NegatedHigh $k))]>;
    def ANDI16 : Pseudo<(outs UPPER_PAIR:$d), (ins UPPER_PAIR:$a, simm16:$k),
                        [(MASK (lo $d), (lo $d), (LowByte $k)), (MASK (hi $d), (hi $d), (HighByte $k))]>;
    def ORI16 : Pseudo<(outs UPPER_PAIR:$d), (ins UPPER_PAIR:$a, simm16:$k),
                       [(MERGE (lo $d), (lo $d), (LowByte $k)), (MERGE (hi $d), (hi $d), (HighByte $k))]>;
    def EOR_LOW : Pseudo<(outs PAIR:$d), (ins PAIR:$a, GPR:$b), [(EOR (lo $d), (lo $d), $b)]>;
  }
}
def : Drop<(MASK $d, $d, 0xFF)>;
def : Drop<(MERGE $d, $d, 0)>;
def : Shorten<(ADDI16 COUNTER:$d, $d, uimm6:$k), (ADIW $d, $d, $k)>;
def : Shorten<(ADDI16 Y:$d, $d, uimm6:$k), (ADIW $d, $d, $k)>;
def : Shorten<(SUBI16 COUNTER:$d, $d, uimm6:$k, 0), (SBIW $d, $d, $k)>;
def : Shorten<(SUBI16 Y:$d, $d, uimm6:$k, 0), (SBIW $d, $d, $k)>;
def : Pat<(add i16:$a, imm:$c), (ADDI16 $a, $c)>;
def : Pat<(and i16:$a, imm:$c), (ANDI16 $a, $c)>;
def : Pat<(and i16:$a, 0xFF), (ZEXT_LOW $a)>;
def : Pat<(or i16:$a, imm:$c), (ORI16 $a, $c)>;
def : Pat<(xor i16:$a, uimm8:$c), (EOR_LOW $a, (LDI $c))>;

// Chains of carries.
defm ADC16 : OnPairs<ADC, ADC>;
defm SBC16 : OnPairs<SBC, SBC>;
def : Pat<(addc i16:$a, $b), (ADD16 $a, $b)>;
def : Pat<(subc i16:$a, $b), (SUB16 $a, $b)>;
def : Pat<(addc i16:$a, uimm8:$c), (ADD16_BYTE $a, (LDI $c))>;
def : Pat<(subc i16:$a, imm:$c), (SUBI16 $a, (LowByte $c), (HighByte $c))>;
def : Pat<(adde i16:$a, $b, $before), (ADC16 $a, $b, (flags_of $before))>;
def : Pat<(sube i16:$a, $b, $before), (SBC16 $a, $b, (flags_of $before))>;
def : Pat<(adde i16:$a, 0, $before), (ADC16_BYTE $a, R1, (flags_of $before))>;
def : Pat<(sube i16:$a, 0, $before), (SBC16_BYTE $a, R1, (flags_of $before))>;
def : Pat<(sube i16:$a, imm:$c, $before), (SBCI16 $a, (LowByte $c), (HighByte $c), (flags_of $before))>;

// A product is left in r1 and r0.
defvar restoreZero = (EOR R1, R1, R1);
let Defs = [SREG], Predicates = [HasMUL] in {
  def MUL8 : Pseudo<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(MUL $a, $b), (MOV $d, R0), restoreZero]> {
    let Pattern = [(set GPR:$d, (mul $a, $b))];
  }
  def MUL8TO16 : Pseudo<(outs PAIR:$d), (ins GPR:$a, GPR:$b), [(MUL $a, $b), (COPY16 $d, W0), restoreZero]> {
    let Pattern = [(set PAIR:$d, (mul (zext $a), (zext $b)))];
  }
  def MUL16 : Pseudo<(outs PAIR:$d), (ins PAIR:$a, PAIR:$b),
                     [(MUL (lo $a), (lo $b)), (COPY16 $d, W0), (MUL (lo $a), (hi $b)), (ADD (hi $d), (hi $d), R0),
                      (MUL (hi $a), (lo $b)), (ADD (hi $d), (hi $d), R0), restoreZero]> {
    let Constraints = "@earlyclobber $d";
    let Pattern = [(set PAIR:$d, (mul $a, $b))];
  }
}

// The library's routines give the quotient and the remainder at once.
class Divides<SDNode operation, ValueType type, string routine, int half>
  : Expand<(operation type:$_a, $_b), (rust "hooks::divide(dag, root, \"" # routine # "\", " # half # ")")>;
foreach mode = [Mode<i8, "qi">, Mode<i16, "hi">, Mode<i32, "si">] in {
  def : Divides<sdiv, mode.Type, "__divmod" # mode.Name # "4", 0>;
  def : Divides<srem, mode.Type, "__divmod" # mode.Name # "4", 1>;
  def : Divides<udiv, mode.Type, "__udivmod" # mode.Name # "4", 0>;
  def : Divides<urem, mode.Type, "__udivmod" # mode.Name # "4", 1>;
}
def : Libcall<mul, [i16], "__mulhi3">;
// A `double` has 32 bits, and only its functions are in every version of the C library.
defm : MathCalls<f32, "">;

// A `long double` is shorter here.
defm : MathCalls<f128, "f128">;
