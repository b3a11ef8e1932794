// The 80-bit floats. A value lives in the low bits of an SSE register, and each operation takes its operands to the x87
// stack through the function's scratch slot, and the result back. So that stack is empty between instructions.

class X87Memory<string mnemonic, int opcode, int digit>
  : Inst<(outs), (ins mem:$p), mnemonic # "\t$p", [(modrm 0, 0, 0, opcode, digit, $p)]>, Updates;
class X87Stack<string text, int first, int second> : Inst<(outs), (ins), text, [(bytes first, second)]>;
let hasSideEffects = true in {
  def FLDS    : X87Memory<"flds", 0xD9, 0>;
  def FLDL    : X87Memory<"fldl", 0xDD, 0>;
  def FLDT    : X87Memory<"fldt", 0xDB, 5>;
  def FILDLL  : X87Memory<"fildll", 0xDF, 5>;
  def FSTPS   : X87Memory<"fstps", 0xD9, 3>;
  def FSTPL   : X87Memory<"fstpl", 0xDD, 3>;
  def FSTPT   : X87Memory<"fstpt", 0xDB, 7>;
  def FISTPLL : X87Memory<"fistpll", 0xDF, 7>;
  def FNSTCW  : X87Memory<"fnstcw", 0xD9, 7>;
  def FLDCW   : X87Memory<"fldcw", 0xD9, 5>;
  // Each takes its left operand from the top of the stack.
  def FADDP   : X87Stack<"faddp\t%st, %st(1)", 0xDE, 0xC1>;
  def FMULP   : X87Stack<"fmulp\t%st, %st(1)", 0xDE, 0xC9>;
  def FSUBP   : X87Stack<"fsubp\t%st, %st(1)", 0xDE, 0xE1>;
  def FDIVP   : X87Stack<"fdivp\t%st, %st(1)", 0xDE, 0xF1>;
  def FUCOMPP : X87Stack<"fucompp", 0xDA, 0xE9>;
  def FSQRT   : X87Stack<"fsqrt", 0xD9, 0xFA>;
  def FRNDINT : X87Stack<"frndint", 0xD9, 0xFC>;
  def FCHS    : X87Stack<"fchs", 0xD9, 0xE0>;
  def FABS    : X87Stack<"fabs", 0xD9, 0xE1>;
  def FNSTSW  : Inst<(outs RAX:$dst), (ins), "fnstsw\t%ax", [(bytes 0xDF, 0xE0)]>;
}

// The last operand of each is the scratch slot.
class X87Node<ValueType result, ValueType source = f80, int count = 1>
  : SDNode<SDTypeProfile<1, !add(count, 1), [SDTCisVT<0, result>, SDTCisVT<1, source>, SDTCisVT<count, source>,
                                             SDTCisPtrTy<!add(count, 1)>]>>;
defvar scratch = (i64 (rust [{ Some(dag.scratch_slot()) }]));
class X87Pseudo<SDNode operation, RegisterClass result, RegisterClass source, list<dag> lines>
  : Pseudo<(outs result:$dst), (ins source:$a, mem:$p), lines> {
  let Pattern = [(set result:$dst, (operation $a, addr:$p))];
}

let hasSideEffects = true in {
  def PUSH80 : Pseudo<(outs), (ins FR80:$a, mem:$p), [(MOVUPSmr $p, $a), (FLDT $p)]> {
    let Pattern = [(push_result $a, addr:$p)];
  }
  def POP80 : Pseudo<(outs FR80:$dst), (ins mem:$p), [(FSTPT $p), (MOVUPSrm $dst, $p)]> {
    let Pattern = [(set FR80:$dst, (pop_result addr:$p))];
  }
}

// Only ten bytes are touched.
defvar significand = (ops $p, 0, noreg, 0);
defvar exponent = (ops $p, 8, noreg, 0);
def : Pat<(f80 (load i64:$p)), (retype (UNPACKQL (retype (MOVSDrm significand)), (TOXMM32 (MOVZX16to32m exponent))))>;
def STORE80 : Pseudo<(outs GR32:$top), (ins GR64:$p, FR80:$a),
                     [(MOVSDmr significand, $a), (PEXTRW $top, $a, 4), (MOV16mr exponent, $top)]>, Stores {
  let Constraints = "@earlyclobber $top";
}
def : Pat<(store f80:$a, i64:$p), (STORE80 $p, $a)>;

multiclass X87Binary<SDNode operation, Instruction instruction> {
  def X87 # NAME : X87Node<f80, f80, 2>;
  defvar own = !cast<SDNode>("X87" # NAME);
  def : Expand<(operation f80:$a, $b), (own $a, $b, scratch)>;
  def NAME # 80 : Pseudo<(outs FR80:$dst), (ins FR80:$a, FR80:$b, mem:$p),
                         [(PUSH80 $b, $p), (PUSH80 $a, $p), (instruction), (POP80 $dst, $p)]> {
    let Pattern = [(set FR80:$dst, (own $a, $b, addr:$p))];
  }
}
defm ADD : X87Binary<fadd, FADDP>;
defm SUB : X87Binary<fsub, FSUBP>;
defm MUL : X87Binary<fmul, FMULP>;
defm DIV : X87Binary<fdiv, FDIVP>;

multiclass X87Unary<SDNode operation, RegisterClass result, RegisterClass source, list<dag> lines> {
  def X87 # NAME : X87Node<result.RegTypes[0], source.RegTypes[0]>;
  defvar own = !cast<SDNode>("X87" # NAME);
  def : Expand<(result (operation source:$a)), (own $a, scratch)>;
  def NAME # 80 : X87Pseudo<own, result, source, lines>;
}
multiclass X87InPlace<SDNode operation, Instruction instruction>
  : X87Unary<operation, FR80, FR80, [(PUSH80 $a, $p), (instruction), (POP80 $dst, $p)]>;
defm SQRT : X87InPlace<fsqrt, FSQRT>;
defm RINT : X87InPlace<frint, FRNDINT>;
defm NEG  : X87InPlace<fneg, FCHS>;
defm ABS  : X87InPlace<fabs, FABS>;
defm FROM_SS : X87Unary<fpextend, FR80, FR32, [(MOVSSmr $p, $a), (FLDS $p), (POP80 $dst, $p)]>;
defm FROM_SD : X87Unary<fpextend, FR80, FR64, [(MOVSDmr $p, $a), (FLDL $p), (POP80 $dst, $p)]>;
defm FROM_SI : X87Unary<sint_to_fp, FR80, GR64, [(MOV64mr $p, $a), (FILDLL $p), (POP80 $dst, $p)]>;
defm TO_SS : X87Unary<fpround, FR32, FR80, [(PUSH80 $a, $p), (FSTPS $p), (MOVSSrm $dst, $p)]>;
defm TO_SD : X87Unary<fpround, FR64, FR80, [(PUSH80 $a, $p), (FSTPL $p), (MOVSDrm $dst, $p)]>;

// The rounding mode is set to truncate, and then restored.
def X87truncate : X87Node<i64>;
def TRUNCATE80 : Pseudo<(outs GR64:$dst, GR32:$mode), (ins FR80:$a, mem:$p),
                        [(PUSH80 $a, $p), (FNSTCW $p), (MOVZX16to32m $mode, $p), (OR16mi $p, 0xC00), (FLDCW $p),
                         (FISTPLL $p), (MOV64rm $dst, $p), (MOV16mr $p, $mode), (FLDCW $p)]>, WritesFlags;
def : Pat<(X87truncate $a, addr:$p), (TRUNCATE80 $a, $p)>;
def : Expand<(i64 (fp_to_sint f80:$a)), (X87truncate $a, scratch)>;
foreach node = [fp_to_sint, fp_to_uint] in
  def : Expand<(i32 (node f80:$a)), (trunc (i64 (fp_to_sint $a)))>;
def : Expand<(f80 (sint_to_fp i32:$a)), (sint_to_fp (i64 (sext $a)))>;
def : Expand<(f80 (uint_to_fp i32:$a)), (sint_to_fp (i64 (zext $a)))>;
// The constant is 2^64, and the sum is exact.
def : Expand<(f80 (uint_to_fp i64:$a)),
             (fadd (sint_to_fp $a), (fpextend (f32 (select (i1 (setlt $a, 0)), 0x5F800000, 0))))>;

// The status word has 0x100 for less, 0x4000 for equal, and both of those and 0x400 for a NaN.
def X87status : X87Node<i32, f80, 2>;
def STATUS80 : Pseudo<(outs RAX:$dst), (ins FR80:$a, FR80:$b, mem:$p),
                      [(PUSH80 $b, $p), (PUSH80 $a, $p), (FUCOMPP), (FNSTSW $dst)]> {
  let Pattern = [(set RAX:$dst, (X87status $a, $b, addr:$p))];
}
multiclass X87Compares<SDNode holds, SDNode fails, int mask, int wanted, dag status = (X87status $a, $b, scratch)> {
  def : Expand<(holds f80:$a, $b), (seteq (and status, mask), wanted)>;
  def : Expand<(fails f80:$a, $b), (setne (and status, mask), wanted)>;
}
defm : X87Compares<setogt, setfule, 0x4100, 0>;
defm : X87Compares<setoge, setfult, 0x100, 0>;
defm : X87Compares<setolt, setfuge, 0x4100, 0, (X87status $b, $a, scratch)>;
defm : X87Compares<setole, setfugt, 0x100, 0, (X87status $b, $a, scratch)>;
defm : X87Compares<setoeq, setfune, 0x4100, 0x4000>;
defm : X87Compares<setone, setfueq, 0x4000, 0>;
defm : X87Compares<seto, setuo, 0x400, 0>;
