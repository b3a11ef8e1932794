// Instructions, and their patterns. Register operands are on the stack, in their order.

def index : UImm<32>;
def word : SImm<32>;
def wide : SImm<64>;
def depth : BranchTarget<32, 0, Function>;
def unsigned : EncoderPiece<"unsigned">;
def signed : EncoderPiece<"signed">;
def linked : EncoderPiece<"linked">;
def destinations : EncoderPiece<"write_destinations">;
def signature : EncoderPiece<"write_signature">;

class Op<dag outputs, dag inputs, string text, list<dag> encoding> : VirtualInstruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  let Encoding = encoding;
}
class Bare<string text, dag encoding> : Op<(outs), (ins), text, [encoding]>;
class NameIn<RegisterClass RC> { string Name = !cast<string>(RC.RegTypes[0]); }
class Unary<RegisterClass result, RegisterClass RC, string name, dag encoding, SDPatternOperator operation>
  : Op<(outs result:$d), (ins RC:$a), NameIn<result>.Name # "." # name, [encoding]> {
  let Pattern = [(set result:$d, (operation RC:$a))];
}
class Binary<RegisterClass result, RegisterClass RC, string name, int code_, SDNode operation>
  : Op<(outs result:$d), (ins RC:$a, RC:$b), NameIn<RC>.Name # "." # name, [(bytes code_)]> {
  let Pattern = [(set result:$d, (operation RC:$a, RC:$b))];
}

// Variables and constants.
def DROP : Bare<"drop", (bytes 0x1A)>;
foreach n = 0...2 in {
  defvar name = ["get", "set", "tee"][n];
  def LOCAL_ # !toupper(name) : Op<(outs), (ins index:$n), "local." # name # "\t$n",
                                   [(bytes !add(0x20, n)), (unsigned $n)]>;
}
let hasSideEffects = true in {
  def GLOBAL_GET : Op<(outs I32:$d), (ins I32:$global), "global.get\t$global", [(bytes 0x23), (linked $global)]>;
  def GLOBAL_SET : Op<(outs), (ins I32:$global, I32:$a), "global.set\t$global", [(bytes 0x24), (linked $global)]>;
}
def CONST_I32 : Op<(outs I32:$d), (ins word:$c), "i32.const\t$c", [(bytes 0x41), (signed $c)]>;
def CONST_I64 : Op<(outs I64:$d), (ins wide:$c), "i64.const\t$c", [(bytes 0x42), (signed $c)]>;
def CONST_F32 : Op<(outs F32:$d), (ins CompoundOperand<(ops word:$bits), "print_float">:$c), "f32.const\t$c",
                   [(bytes 0x43), (EncoderPiece<"write_bits"> $c, 4)]>;
def CONST_F64 : Op<(outs F64:$d), (ins CompoundOperand<(ops wide:$bits), "print_double">:$c), "f64.const\t$c",
                   [(bytes 0x44), (EncoderPiece<"write_bits"> $c, 8)]>;
def : Pat<(i32 imm:$c), (CONST_I32 $c)>;
def : Pat<(i64 imm:$c), (CONST_I64 $c)>;
def : Pat<(i32 symbol:$s), (CONST_I32 (InTable $s))>, If<[{ dag.names_code(s) }]>;
def : Pat<(i32 symbol:$s), (CONST_I32 (InMemory $s))>;

// Integers.
class Numbered<string name, SDNode operation> {
  string Name = name;
  SDNode Operation = operation;
}
defvar arithmetic = [Numbered<"add", add>, Numbered<"sub", sub>, Numbered<"mul", mul>, Numbered<"div_s", sdiv>,
                     Numbered<"div_u", udiv>, Numbered<"rem_s", srem>, Numbered<"rem_u", urem>, Numbered<"and", and>,
                     Numbered<"or", or>, Numbered<"xor", xor>, Numbered<"shl", shl>, Numbered<"shr_s", sra>,
                     Numbered<"shr_u", srl>, Numbered<"rotl", rotl>, Numbered<"rotr", rotr>];
defvar orderings = [Numbered<"eq", seteq>, Numbered<"ne", setne>, Numbered<"lt_s", setlt>, Numbered<"lt_u", setult>,
                    Numbered<"gt_s", setgt>, Numbered<"gt_u", setugt>, Numbered<"le_s", setle>,
                    Numbered<"le_u", setule>, Numbered<"ge_s", setge>, Numbered<"ge_u", setuge>];
multiclass Binaries<RegisterClass result, RegisterClass RC, list<Numbered> all, int first> {
  foreach n = !range(all) in
    def !toupper(all[n].Name) # "_" # NAME : Binary<result, RC, all[n].Name, !add(first, n), all[n].Operation>;
}
multiclass Unaries<RegisterClass RC, list<Numbered> all, int first> {
  foreach n = !range(all) in
    def !toupper(all[n].Name) # "_" # NAME : Unary<RC, RC, all[n].Name, (bytes !add(first, n)), all[n].Operation>;
}
class Opposite<string a, string b, string type>
  : OppositeBranches<!cast<Instruction>(a # "_" # type), !cast<Instruction>(b # "_" # type)>;
multiclass Integers<RegisterClass RC, int test, int count> {
  def EQZ_ # NAME : Op<(outs I32:$d), (ins RC:$a), NameIn<RC>.Name # ".eqz", [(bytes test)]> {
    let Pattern = [(set I32:$d, (seteq RC:$a, 0))];
  }
  defm "" : Binaries<I32, RC, orderings, !add(test, 1)>;
  defm "" : Unaries<RC, [Numbered<"clz", ctlz>, Numbered<"ctz", cttz>, Numbered<"popcnt", ctpop>], count>;
  defm "" : Binaries<RC, RC, arithmetic, !add(count, 3)>;
  foreach pair = [["EQ", "NE"], ["LT_S", "GE_S"], ["LT_U", "GE_U"], ["GT_S", "LE_S"], ["GT_U", "LE_U"]] in
    def : Opposite<pair[0], pair[1], NAME>;
}
defm I32 : Integers<I32, 0x45, 0x67>;
defm I64 : Integers<I64, 0x50, 0x79>;
def ADD_CONSTANT : Op<(outs I32:$d), (ins I32:$base, word:$c), "", []> {
  let Expansion = [(CONST_I32 $d, $c), (ADD_I32 $d, $base, $d)];
}
def OFFSET : Op<(outs I32:$d), (ins I32:$base, word:$c), "", []> {
  let Expansion = [(ADD_CONSTANT $d, $base, $c)];
}
def : Shorten<(ADD_CONSTANT $d, $base, 0), (ADD_CONSTANT $d, $base, 0)> { let Result = []; }
def : Pat<(i32 frameindex:$object), (OFFSET $object, 0)>;
def : Pat<(add_like frameindex:$object, word:$c), (OFFSET $object, $c)>;

// Floats.
multiclass Floats<RegisterClass RC, int test, int first> {
  defm "" : Binaries<I32, RC, [Numbered<"eq", setoeq>, Numbered<"ne", setfune>, Numbered<"lt", setolt>,
                               Numbered<"gt", setogt>, Numbered<"le", setole>, Numbered<"ge", setoge>], test>;
  defm "" : Unaries<RC, [Numbered<"abs", fabs>, Numbered<"neg", fneg>, Numbered<"ceil", fceil>,
                         Numbered<"floor", ffloor>, Numbered<"trunc", ftrunc>, Numbered<"nearest", frint>,
                         Numbered<"sqrt", fsqrt>], first>;
  defm "" : Binaries<RC, RC, [Numbered<"add", fadd>, Numbered<"sub", fsub>, Numbered<"mul", fmul>,
                              Numbered<"div", fdiv>, Numbered<"min", fminimum>, Numbered<"max", fmaximum>,
                              Numbered<"copysign", fcopysign>], !add(first, 7)>;
  def : Opposite<"EQ", "NE", NAME>;
  foreach same = [fnearbyint, froundeven] in
    def : Pat<(same RC:$a), (!cast<Instruction>("NEAREST_" # NAME) $a)>;
  foreach test = ["lt", "gt", "le", "ge"] in
    def : Pat<(!cast<SDNode>(!cast<SDNode>("seto" # test).Inverse) RC:$a, $b),
              (EQZ_I32 (!cast<Instruction>(!toupper(test) # "_" # NAME) $a, $b))>;
}
defm F32 : Floats<F32, 0x5B, 0x8B>;
defm F64 : Floats<F64, 0x61, 0x99>;

// Conversions.
def WRAP : Unary<I32, I64, "wrap_i64", (bytes 0xA7), trunc>;
def EXTEND_S : Unary<I64, I32, "extend_i32_s", (bytes 0xAC), sext>;
def EXTEND_U : Unary<I64, I32, "extend_i32_u", (bytes 0xAD), zext>;
def : Pat<(i64 (anyext $a)), (EXTEND_U $a)>;
def DEMOTE : Unary<F32, F64, "demote_f64", (bytes 0xB6), fpround>;
def PROMOTE : Unary<F64, F32, "promote_f32", (bytes 0xBB), fpextend>;
def BITS_OF_F32 : Unary<I32, F32, "reinterpret_f32", (bytes 0xBC), bitconvert>;
def BITS_OF_F64 : Unary<I64, F64, "reinterpret_f64", (bytes 0xBD), bitconvert>;
def AS_F32 : Unary<F32, I32, "reinterpret_i32", (bytes 0xBE), bitconvert>;
def AS_F64 : Unary<F64, I64, "reinterpret_i64", (bytes 0xBF), bitconvert>;
def EXTEND8_I32 : Unary<I32, I32, "extend8_s", (bytes 0xC0), sext_inreg_i8>;
def EXTEND16_I32 : Unary<I32, I32, "extend16_s", (bytes 0xC1), sext_inreg_i16>;
def EXTEND8_I64 : Unary<I64, I64, "extend8_s", (bytes 0xC2), sext_inreg_i8>;
def EXTEND16_I64 : Unary<I64, I64, "extend16_s", (bytes 0xC3), sext_inreg_i16>;
def EXTEND32_I64 : Unary<I64, I64, "extend32_s", (bytes 0xC4), sext_inreg_i32>;
foreach i = [0, 1] in
  foreach f = [0, 1] in
    foreach u = [0, 1] in {
      defvar integer = [I32, I64][i];
      defvar float = [F32, F64][f];
      defvar suffix = ["_s", "_u"][u];
      def CONVERT_ # i # f # u
        : Unary<float, integer, "convert_" # NameIn<integer>.Name # suffix,
                (bytes !add(0xB2, !mul(f, 5), !mul(i, 2), u)), !if(u, uint_to_fp, sint_to_fp)>;
      def TRUNCATE_ # i # f # u
        : Unary<integer, float, "trunc_sat_" # NameIn<float>.Name # suffix,
                (bytes 0xFC, !add(!mul(i, 4), !mul(f, 2), u)), !if(u, fp_to_uint, fp_to_sint)>;
      defvar saturate = !if(u, fp_to_uint_sat, fp_to_sint_sat);
      def : Pat<(integer.RegTypes[0] (saturate float:$a)),
                (!cast<Instruction>("TRUNCATE_" # i # f # u) $a)>;
    }
// Assembly has no way to write the bits of a NaN.
def : Pat<(f32 fpimm:$c), (CONST_F32 (ops [{ c as i32 as i64 }]))>, If<[{ f32::from_bits(c as u32).is_finite() }]>;
def : Pat<(f64 fpimm:$c), (CONST_F64 (ops [{ c }]))>, If<[{ f64::from_bits(c as u64).is_finite() }]>;
def : Pat<(f32 fpimm:$c), (AS_F32 (CONST_I32 [{ c as i32 as i64 }]))>;
def : Pat<(f64 fpimm:$c), (AS_F64 (CONST_I64 [{ c }]))>;

// Memory. The alignment in an instruction is only a hint.
def Place : CompoundOperand<(ops I32:$base, index:$offset), "print_offset">;
def place : EncoderPiece<"write_offset">;
def address : ComplexPattern<i32, 2, "address"> { let AlwaysMatches = true; }
def variable : PatLeaf<(symbol), [{ !dag.names_code(node) && dag.symbol_of(node).1 >= 0 }]>;
multiclass Load<RegisterClass RC, string suffix, int code_, int alignment, SDPatternOperator operation> {
  def "" : Op<(outs RC:$d), (ins Place:$p), NameIn<RC>.Name # ".load" # suffix # "\t$p",
              [(bytes code_, alignment), (place $p)]> {
    let Pattern = [(set RC:$d, (operation address:$p))];
    let mayLoad = true;
  }
  def : Pat<(RC.RegTypes[0] (operation variable:$s)), (!cast<Instruction>(NAME) (ops (CONST_I32 0), (Offset $s)))>;
}
multiclass Store<RegisterClass RC, string suffix, int code_, int alignment, SDPatternOperator operation> {
  def "" : Op<(outs), (ins Place:$p, RC:$a), NameIn<RC>.Name # ".store" # suffix # "\t$p",
              [(bytes code_, alignment), (place $p)]> {
    let Pattern = [(operation RC:$a, address:$p)];
    let mayStore = true;
  }
  def : Pat<(operation RC:$a, variable:$s), (!cast<Instruction>(NAME) (ops (CONST_I32 0), (Offset $s)), $a)>;
}
foreach n = 0...3 in {
  defvar RC = [I32, I64, F32, F64][n];
  defvar name = !cast<string>(RC);
  defm LOAD_ # name : Load<RC, "", !add(0x28, n), !add(2, !and(n, 1)), load>;
  defm STORE_ # name : Store<RC, "", !add(0x36, n), !add(2, !and(n, 1)), store>;
  def SELECT_ # name : Op<(outs RC:$d), (ins RC:$a, RC:$b, I32:$c), NameIn<RC>.Name # ".select", [(bytes 0x1B)]> {
    let Pattern = [(set RC:$d, (select I32:$c, RC:$a, RC:$b))];
    Instruction Aliased = !if(n, !cast<Instruction>("SELECT_I32"), ?);
  }
  def : Pat<(select (setne i32:$c, 0), RC:$a, $b), (!cast<Instruction>("SELECT_" # name) $a, $b, $c)>;
  def : Pat<(select (seteq i32:$c, 0), RC:$a, $b), (!cast<Instruction>("SELECT_" # name) $b, $a, $c)>;
}
foreach n = 0...4 in {
  defvar RC = !if(!lt(n, 2), I32, I64);
  defvar size = [0, 1, 0, 1, 2][n];
  defvar bits_ = !cast<string>(!shl(8, size));
  defvar name = bits_ # "_" # !cast<string>(RC);
  defm LOAD_S # name : Load<RC, bits_ # "_s", !add(0x2C, n, n), size, !cast<Narrow>("sextloadi" # bits_)>;
  defm LOAD_U # name : Load<RC, bits_ # "_u", !add(0x2D, n, n), size, !cast<Narrow>("zextloadi" # bits_)>;
  defm STORE # name : Store<RC, bits_, !add(0x3A, n), size, !cast<Narrow>("truncstorei" # bits_)>;
}
let hasSideEffects = true in {
  def MEMORY_SIZE : Op<(outs I32:$d), (ins), "memory.size\t0", [(bytes 0x3F, 0)]>;
  def MEMORY_GROW : Op<(outs I32:$d), (ins I32:$pages), "memory.grow\t0", [(bytes 0x40, 0)]>;
  def NOP : Bare<"nop", (bytes 0x01)> { let Pattern = [(atomic_fence)]; }
  def UNREACHABLE : Bare<"unreachable", (bytes 0x00)> { let Pattern = [(trap), (debugtrap)]; }
}
def : Pat<(Intrinsic<"wasm.memory.size.i32", [i32], [i32], [SDNPSideEffect]> $_memory), (MEMORY_SIZE)>;
def : Pat<(Intrinsic<"wasm.memory.grow.i32", [i32], [i32, i32], [SDNPSideEffect]> $_memory, $n), (MEMORY_GROW $n)>;

// Control.
def BLOCK : Bare<"block", (bytes 0x02, 0x40)>;
def LOOP : Bare<"loop", (bytes 0x03, 0x40)>;
def END_BLOCK : Bare<"end_block", (bytes 0x0B)>;
def END_LOOP : Bare<"end_loop", (bytes 0x0B)>, AliasOf<END_BLOCK>;
let isBranch = true in {
  def BR_IF : Op<(outs), (ins I32:$c, depth:$to), "br_if\t$to", [(bytes 0x0D), (unsigned $to)]> {
    let Pattern = [(brcond I32:$c, bb:$to)];
  }
  let isBarrier = true in {
    def BR : Op<(outs), (ins depth:$to), "br\t$to", [(bytes 0x0C), (unsigned $to)]>;
    def BR_TABLE : Op<(outs), (ins CompoundOperand<(ops I32:$case), "print_destinations">:$to), "br_table\t$to",
                      [(bytes 0x0E), (destinations $to)]>;
  }
}
def : Pat<(brcond (setne i32:$a, 0), bb:$to), (BR_IF $a, $to)>;
def : Pat<(brind $case), (BR_TABLE (ops $case))>;
let isCall = true in {
  def CALL : Op<(outs), (ins index:$f), "call\t$f", [(bytes 0x10), (unsigned $f)]>;
  def CALL_INDIRECT : Op<(outs), (ins CompoundOperand<(ops I32:$entry), "print_signature">:$f), "call_indirect\t$f",
                         [(bytes 0x11), (signature $f), (bytes 0)]>;
}
def : Pat<(call symbol:$s), (CALL (Function $s))>, If<[{ dag.names_function(s) }]>;
def : Pat<(call $f), (CALL_INDIRECT (ops $f))>;
def RETURN : Bare<"return", (bytes 0x0F)> {
  let Pattern = [(ret)];
  let isReturn = true;
  let isBarrier = true;
}
def : Unsupported<[tail_call], [], "it is a proposal that is not used">;
