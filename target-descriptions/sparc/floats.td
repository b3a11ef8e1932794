// Floating point. No processor has the instructions for 128 bits, so the C library's routines do that work.

class Precision<string letter, RegisterClass class_, int format> {
  string Letter = letter;
  string Suffix = !toupper(letter);
  RegisterClass Class = class_;
  ValueType Type = class_.RegTypes[0];
  int Format = format;
}
defvar precisions = [Precision<"s", FPR32, 1>, Precision<"d", FPR64, 2>];

class FloatUnary<string mnemonic, int opf, RegisterClass result, RegisterClass source, list<dag> pattern = []>
  : OfRegisters<(outs result:$d), (ins source:$b), mnemonic # "\t$b, $d", 0x34, opf> {
  let a = 0;
  let Pattern = !foreach(value, pattern, (set result:$d, value));
}
class FloatBinary<string mnemonic, int opf, RegisterClass result, RegisterClass source, dag value>
  : OfRegisters<(outs result:$d), (ins source:$a, source:$b), mnemonic # "\t$a, $b, $d", 0x34, opf> {
  let Pattern = [(set result:$d, value)];
}

// Conversions keep the integer in a register for floats, which it reaches through memory.
def SDTFloatToFloat : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisFP<1>, SDTCisScalar<0>, SDTCisScalar<1>], [0, 1]>;
def to_integer   : SDNode<SDTFloatToFloat>;
def from_integer : SDNode<SDTFloatToFloat>;

foreach f = precisions in {
  defvar RC = f.Class;
  def FMOV # f.Suffix  : FloatUnary<"fmov" # f.Letter, f.Format, RC, RC>;
  def FNEG # f.Suffix  : FloatUnary<"fneg" # f.Letter, !add(4, f.Format), RC, RC, [(fneg $b)]>;
  def FABS # f.Suffix  : FloatUnary<"fabs" # f.Letter, !add(8, f.Format), RC, RC, [(fabs $b)]>;
  def FSQRT # f.Suffix : FloatUnary<"fsqrt" # f.Letter, !add(0x28, f.Format), RC, RC, [(fsqrt $b)]>;
  foreach n = 0...3 in {
    defvar operation = [fadd, fsub, fmul, fdiv][n];
    defvar stem = !cast<string>(operation);
    def !toupper(stem) # f.Suffix : FloatBinary<stem # f.Letter, !add(0x40, !mul(n, 4), f.Format), RC, RC,
                                                (operation $a, $b)>;
  }
  foreach isWide = [0, 1] in {
    defvar letter = !if(isWide, "x", "i");
    defvar holder = precisions[isWide];
    defvar integer = !if(isWide, i64, i32);
    def F # f.Suffix # TO # !toupper(letter)
      : FloatUnary<"f" # f.Letter # "to" # letter, !add(!if(isWide, 0x80, 0xD0), f.Format), holder.Class, RC,
                   [(to_integer f.Type:$b)]>;
    def F # !toupper(letter) # TO # f.Suffix
      : FloatUnary<"f" # letter # "to" # f.Letter, !add(!if(isWide, 0x80, 0xC0), !mul(f.Format, 4)), RC, holder.Class,
                   [(from_integer holder.Type:$b)]>;
    def : Expand<(integer (fp_to_sint f.Type:$a)), (bitconvert (holder.Type (to_integer $a)))>;
    def : Expand<(f.Type (sint_to_fp integer:$a)), (from_integer (holder.Type (bitconvert $a)))>;
  }
  def : Expand<(i32 (fp_to_uint f.Type:$a)), (trunc (i64 (fp_to_sint $a)))>;
  def : Expand<(f.Type (uint_to_fp i32:$a)), (sint_to_fp (i64 (zext $a)))>;
  // Half of a large number rounds as the whole does if it keeps the lowest bit.
  defvar inRange = (select (setlt $a, 0), (or (srl $a, 1), (and $a, 1)), $a);
  def : Expand<(f.Type (uint_to_fp i64:$a)), (select (setge $a, 0), (sint_to_fp inRange):$r, (fadd $r, $r))>;
}
def FSTOD  : FloatUnary<"fstod", 0xC9, FPR64, FPR32, [(fpextend $b)]>;
def FDTOS  : FloatUnary<"fdtos", 0xC6, FPR32, FPR64, [(fpround $b)]>;
def FSMULD : FloatBinary<"fsmuld", 0x69, FPR64, FPR32, (fmul (fpextend f32:$a), (fpextend f32:$b))>;
def : Moves<FPR32, (FMOVS $dst, $src), (STF $reg, inSlot), (LDF $reg, inSlot)>;
def : Moves<FPR64, (FMOVD $dst, $src), (STDF $reg, inSlot), (LDDF $reg, inSlot)>;

// A quad moves as two doubles.
def lower : SubRegister<0>;
def upper : SubRegister<1>;
def quad_offset : SImm<13> { let Spare = 8; }
def quad_mem : Memory<quad_offset>;
def quad_addr : BaseAndOffset<i64, -4096, 4087>;
defvar secondHalf = (ops $p_base, (Plus<8> $p_offset));
def FMOVQ : Pseudo<(outs FPR128:$d), (ins FPR128:$a), [(FMOVD (upper $d), (upper $a)), (FMOVD (lower $d), (lower $a))]>;
def LDQF : Pseudo<(outs FPR128:$d), (ins quad_mem:$p), [(LDDF (upper $d), $p), (LDDF (lower $d), secondHalf)]> {
  let mayLoad = true;
  let Pattern = [(set FPR128:$d, (load quad_addr:$p))];
}
def STQF : Pseudo<(outs), (ins FPR128:$a, quad_mem:$p), [(STDF (upper $a), $p), (STDF (lower $a), secondHalf)]> {
  let mayStore = true;
  let Pattern = [(store f128:$a, quad_addr:$p)];
}
foreach access = [LDQF, STQF] in
  foreach make = [SET, SET_NEGATIVE] in
    def : Widen<(access $r, (ops $base, $c)),
                [(make Scratch, $c), (ADD Scratch, Scratch, $base), (access $r, (ops Scratch, 0))]>;
def : Moves<FPR128, (FMOVQ $dst, $src), (STQF $reg, inSlot), (LDQF $reg, inSlot)>;

class Quad<dag source, string routine, string operands = "a">
  : Expand<source, (rust "hooks::on_quads(dag, root, \"_Qp_" # routine # "\", &[" # operands # "])")>,
    Building<[load, store]>;
foreach operation = [fadd, fsub, fmul, fdiv] in
  def : Quad<(operation f128:$a, $b), !substr(!cast<string>(operation), 1), "a, b">;
def : Quad<(fsqrt f128:$a), "sqrt">;
foreach f = precisions in {
  def : Quad<(f128 (fpextend f.Type:$a)), f.Letter # "toq">;
  def : Quad<(f.Type (fpround f128:$a)), "qto" # f.Letter>;
}
foreach integer = [i32, i64] in {
  defvar letter = !if(!eq(integer, i64), "x", "i");
  def : Quad<(f128 (sint_to_fp integer:$a)), letter # "toq">;
  def : Quad<(integer (fp_to_sint f128:$a)), "qto" # letter>;
}
def : Quad<(f128 (uint_to_fp i64:$a)), "uxtoq">;
def : Quad<(i64 (fp_to_uint f128:$a)), "qtoux">;
def : Expand<(f128 (uint_to_fp i32:$a)), (sint_to_fp (i64 (zext $a)))>;
def : Expand<(i32 (fp_to_uint f128:$a)), (trunc (i64 (fp_to_sint $a)))>;
// The number of each has a bit for equal, less, greater and unordered.
defvar outcomes = [setoeq, setolt, setole, setogt, setoge, setone, seto, setuo, setfueq, setfult, setfule, setfugt,
                   setfuge, setfune];
foreach n = !range(outcomes) in
  def : Expand<(outcomes[n] f128:$a, $b), (rust "hooks::compare_quads(dag, root, [a, b], " # !add(n, 1) # ")")>,
      Building<[store, srl, and]>;
