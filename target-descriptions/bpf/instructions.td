// Instructions, and their patterns.

def word : SImm<32>;
def Signed : CompoundOperand<(ops SImm<16>:$bytes), "print_signed">;
def near : BranchTarget<16, 3, Relative>;

// The fields that the text does not name are zero.
class Inst<bits<8> opcode, dag outputs, dag inputs, string text, bits<32> constant = 0, bits<4> source = 0>
  : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let AsmString = text;
  bits<4> d;
  bits<4> s;
  bits<32> i;
  bits<16> offset_bytes;
  bits<19> to;
  bits<4> D = !if(!lt(!find(text, "$d"), 0), 0, d);
  bits<4> S = !if(!lt(!find(text, "$s"), 0), source, s);
  bits<32> I = !if(!lt(!find(text, "$i"), 0), constant, i);
  bits<16> Offset = !if(!ge(!find(text, "$offset"), 0), offset_bytes,
                        !if(!ge(!find(text, "$to"), 0), to{18-3}, 0b0000000000000000));
  bits<64> Inst = !if(isBigEndian, { opcode, D, S, Offset, I }, { I, Offset, S, D, opcode });
}
class Pseudo<dag outputs, dag inputs, list<dag> expansion> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Expansion = expansion;
}
class Tied { string Constraints = "$a = $d"; }
class Spelled<string name, int code_, string text, SDNode operation> {
  string Name = name;
  int Code = code_;
  string Text = text;
  SDNode Operation = operation;
}

// Arithmetic on words clears the upper half.
multiclass Arithmetic<RegisterClass RC, int class_> {
  def _MOV : Inst<!or(0xB8, class_), (outs RC:$d), (ins RC:$s), "$d = $s">;
  def _SET : Inst<!or(0xB0, class_), (outs RC:$d), (ins word:$i), "$d = $i"> { let Pattern = [(set RC:$d, word:$i)]; }
  def _NEG : Inst<!or(0x80, class_), (outs RC:$d), (ins RC:$a), "$d = -$d">,
      Tied { let Pattern = [(set RC:$d, (ineg RC:$a))]; }
  foreach it = [Spelled<"ADD", 0, "+", add>, Spelled<"SUB", 1, "-", sub>, Spelled<"MUL", 2, "*", mul>,
                Spelled<"DIV", 3, "/", udiv>, Spelled<"OR", 4, "|", or>, Spelled<"AND", 5, "&", and>,
                Spelled<"SHL", 6, "<<", shl>, Spelled<"SRL", 7, ">>", srl>, Spelled<"MOD", 9, "%", urem>,
                Spelled<"XOR", 10, "^", xor>, Spelled<"SRA", 12, "s>>", sra>] in {
    defvar opcode = !or(!shl(it.Code, 4), class_);
    def _ # it.Name : Inst<!or(opcode, 8), (outs RC:$d), (ins RC:$a, RC:$s), "$d " # it.Text # "= $s">, Tied {
      let Pattern = [(set RC:$d, (it.Operation RC:$a, RC:$s))];
      let isCommutable = !ge(!find("+*|&^", it.Text), 0);
    }
    def _ # it.Name # "_I" : Inst<opcode, (outs RC:$d), (ins RC:$a, word:$i), "$d " # it.Text # "= $i">, Tied {
      let Pattern = [(set RC:$d, (it.Operation RC:$a, word:$i))];
    }
  }
}
defm W : Arithmetic<WORD, 4>;
defm X : Arithmetic<GPR, 7>;
def ZEXT : Pseudo<(outs GPR:$d), (ins WORD:$s), [(W_MOV $d, $s)]> { let Pattern = [(set GPR:$d, (zext WORD:$s))]; }
def : Pat<(i64 (anyext $a)), (ZEXT $a)>;
def : Pat<(i64 (sext $a)), (X_SRA_I (X_SHL_I (ZEXT $a), 32), 32)>;
def : Pat<(i32 (trunc $a)), (retype $a)>;

// Converting to the other byte order exchanges the bytes.
class Swap<int bits_>
  : Inst<!if(isBigEndian, 0xD4, 0xDC), (outs GPR:$d), (ins GPR:$a), "$d = " # !if(isBigEndian, "le", "be") # bits_
         # " $d", bits_>, Tied;
def SWAP64 : Swap<64> { let Pattern = [(set GPR:$d, (bswap GPR:$a))]; }
def SWAP32 : Swap<32>;
def SWAP_WORD : Pseudo<(outs WORD:$d), (ins WORD:$a), [(SWAP32 $d, $d)]>,
    Tied { let Pattern = [(set WORD:$d, (bswap WORD:$a))]; }

// The upper half of the constant follows in a second instruction.
def SET64
  : Inst<0x18, (outs GPR:$d), (ins SImm<64>:$i), "$d = $i ll"> { let Encoding = [(EncoderPiece<"upper_half"> $i)]; }
def : Pat<(i64 imm:$c), (SET64 $c)>;
def : Pat<(i64 symbol:$s), (SET64 (Address $s))>;

// Memory.
def At : CompoundOperand<(ops GPR:$base, SImm<16>:$bytes)> { let AsmString = "$base $bytes"; }
def address : ComplexPattern<i64, 2, "address"> { let AlwaysMatches = true; }
class Place<string base, int bits_> { string Text = "(u" # bits_ # " *)(" # base # " $offset)"; }
multiclass Access<RegisterClass RC, int bits_, int size, SDPatternOperator loaded, SDPatternOperator stored> {
  let mayLoad = true in {
    def _LOAD : Inst<!or(0x61, size), (outs RC:$d), (ins GPR:$s, Signed:$offset), "$d = *" # Place<"$s", bits_>.Text>;
    def _FROM : Pseudo<(outs RC:$d), (ins At:$p), [(!cast<Instruction>(NAME # "_LOAD") $d, $p_base, $p_bytes)]> {
      let Pattern = [(set RC:$d, (loaded address:$p))];
    }
  }
  let mayStore = true in {
    def _STORE : Inst<!or(0x63, size), (outs), (ins RC:$s, GPR:$d, Signed:$offset), "*" # Place<"$d", bits_>.Text
                      # " = $s">;
    def _TO : Pseudo<(outs), (ins RC:$s, At:$p), [(!cast<Instruction>(NAME # "_STORE") $s, $p_base, $p_bytes)]> {
      let Pattern = [(stored RC:$s, address:$p)];
    }
  }
}
defm B : Access<WORD, 8, 0x10, zextloadi8, truncstorei8>;
defm H : Access<WORD, 16, 0x08, zextloadi16, truncstorei16>;
defm W : Access<WORD, 32, 0x00, load, store>;
defm X : Access<GPR, 64, 0x18, load, store>;
def : Moves<GPR, (X_MOV $dst, $src), (X_STORE $reg, $slot, (ops 0)), (X_LOAD $reg, $slot, (ops 0))>;
// A word may be the lower half of a wider value, so all of its register is copied.
def : Moves<WORD, (X_MOV $dst, $src), (W_STORE $reg, $slot, (ops 0)), (W_LOAD $reg, $slot, (ops 0))>;
def FRAME_ADDRESS : Pseudo<(outs GPR:$d), (ins GPR:$base, word:$i), [(X_MOV $d, $base), (X_ADD_I $d, $d, $i)]>;
def : Pat<(i64 frameindex:$object), (FRAME_ADDRESS $object, 0)>;
def : Pat<(add_like frameindex:$object, SImm<16>:$c), (FRAME_ADDRESS $object, $c)>;

// The kernel's verifier accepts no loop around compare-and-swap, so each update that has an instruction needs it.
defvar updates = [Spelled<"ADD", 0, "add", add>, Spelled<"OR", 4, "or", or>, Spelled<"AND", 5, "and", and>,
                  Spelled<"XOR", 10, "xor", xor>];
multiclass Atomics<RegisterClass RC, int opcode, string suffix> {
  defvar bits_ = RC.Size;
  defvar r0 = !if(!eq(bits_, 64), "r0", "w0");
  defvar type = RC.RegTypes[0];
  let hasSideEffects = true, mayLoad = true, mayStore = true in {
    let Constraints = "$a = $s" in {
      foreach it = updates in
        def _FETCH_ # it.Name : Inst<opcode, (outs RC:$s), (ins RC:$a, GPR:$d, Signed:$offset),
                                     "$s = atomic_fetch_" # it.Text # "(" # Place<"$d", bits_>.Text # ", $s)",
                                     !or(!shl(it.Code, 4), 1)>;
      def _EXCHANGE : Inst<opcode, (outs RC:$s), (ins RC:$a, GPR:$d, Signed:$offset),
                           "$s = xchg" # suffix # "($d $offset, $s)", 0xE1>;
    }
    def _CAS : Inst<opcode, (outs R0:$old), (ins R0:$expected, RC:$s, GPR:$d, Signed:$offset),
                    r0 # " = cmpxchg" # suffix # "($d $offset, " # r0 # ", $s)", 0xF1>;
  }
  foreach it = updates in
    def : Pat<(!cast<Narrow>("atomic_load_" # it.Text # "_i" # bits_) $p, type:$a),
              (!cast<Instruction>(NAME # "_FETCH_" # it.Name) $a, $p, (ops 0))>;
  def : Pat<(!cast<Narrow>("atomic_swap_i" # bits_) $p, type:$a),
            (!cast<Instruction>(NAME # "_EXCHANGE") $a, $p, (ops 0))>;
  def : Pat<(!cast<Narrow>("atomic_cmp_swap_i" # bits_) $p, type:$old, $new),
            (!cast<Instruction>(NAME # "_CAS") $old, $new, $p, (ops 0))>;
  def : Pat<(type (!cast<Narrow>("atomic_load_i" # bits_) $p)), (!cast<Instruction>(NAME # "_LOAD") $p, (ops 0))>;
  def : Pat<(!cast<Narrow>("atomic_store_i" # bits_) type:$a, $p),
            (!cast<Instruction>(NAME # "_EXCHANGE") $a, $p, (ops 0))>;
}
defm W : Atomics<WORD, 0xC3, "32_32">;
defm X : Atomics<GPR, 0xDB, "_64">;

// Branches compare for themselves.
def JA : Inst<0x05, (outs), (ins near:$to), "goto $to"> {
  let isBranch = true;
  let isBarrier = true;
}
multiclass Branch<int opcode, RegisterClass RC, dag second, string text, SDNode test, dag matched> {
  def "" : Inst<opcode, (outs), !con((ins RC:$d), second, (ins near:$to)), "if $d " # text
                # " goto $to"> { let isBranch = true; }
  defvar branch = !cast<Instruction>(NAME);
  defvar condition = !setdagop(!con((ops RC:$d), matched), test);
  defvar given = !dag(ops, ?, [!getdagname(second, 0)]);
  def : Pat<(brcond condition, bb:$to), !setdagop(!con((ops $d), given, (ops $to)), branch)>;
  foreach result = [WORD, GPR] in {
    def _KEEP # result.Size : Pseudo<(outs result:$kept), !con((ins result:$yes, result:$no, RC:$d), second),
               [!setdagop(!con((ops $d), given, (ops label:$done)), branch), (X_MOV $kept, $no), (LABEL label:$done)]> {
      let Constraints = "$yes = $kept";
    }
    def : Pat<(select condition, result:$yes, $no),
              !setdagop(!con((ops $yes, $no, $d), given), !cast<Instruction>(NAME # "_KEEP" # result.Size))>;
  }
  def : Pat<condition, !setdagop(!con((ops (W_SET 1), (W_SET 0), $d), given), !cast<Instruction>(NAME # "_KEEP32"))>;
}
defvar tests = [Spelled<"EQ", 1, "==", seteq>, Spelled<"NE", 5, "!=", setne>, Spelled<"UGT", 2, ">", setugt>,
                Spelled<"ULE", 11, "<=", setule>, Spelled<"UGE", 3, ">=", setuge>, Spelled<"ULT", 10, "<", setult>,
                Spelled<"GT", 6, "s>", setgt>, Spelled<"LE", 13, "s<=", setle>, Spelled<"GE", 7, "s>=", setge>,
                Spelled<"LT", 12, "s<", setlt>];
foreach RC = [WORD, GPR] in {
  defvar prefix = !if(!eq(RC, GPR), "X_J", "W_J");
  foreach it = tests in {
    defvar opcode = !or(!shl(it.Code, 4), !if(!eq(RC, GPR), 5, 6));
    defm prefix # it.Name : Branch<!or(opcode, 8), RC, (ins RC:$s), it.Text # " $s", it.Operation, (ops $s)>;
    // Not every interpreter extends the sign of the constant for the other comparisons.
    defvar constant = !if(!or(!eq(RC, WORD), !ge(!find(it.Text, "s"), 0)), word, UImm<31>);
    defm prefix # it.Name # "_I" : Branch<opcode, RC, (ins word:$i), it.Text # " $i", it.Operation, (ops constant:$i)>;
  }
  foreach n = !range(0, 10, 2) in {
    defvar pair = [tests[n], tests[!add(n, 1)]];
    foreach suffix = ["", "_I"] in
      def : OppositeBranches<!cast<Instruction>(prefix # pair[0].Name # suffix),
                             !cast<Instruction>(prefix # pair[1].Name # suffix)>;
  }
}
def : Pat<(brcond i32:$c, bb:$to), (W_JNE_I $c, 0, $to)>;
def : Pat<(select i32:$c, i32:$yes, $no), (W_JNE_I_KEEP32 $yes, $no, $c, 0)>;
def : Pat<(select i32:$c, i64:$yes, $no), (W_JNE_I_KEEP64 $yes, $no, $c, 0)>;

// A helper has a number. A call of a function has -1 there until it is loaded.
let isCall = true in {
  def CALL_HELPER : Inst<0x85, (outs), (ins word:$i), "call $i"> { let Pattern = [(call word:$i)]; }
  def CALL : Inst<0x85, (outs), (ins UImm<16, 3>:$to), "call $to", 0xFFFFFFFF, 1>;
  def CALLX : Inst<0x8D, (outs), (ins GPR:$d), "callx $d"> { let Pattern = [(call GPR:$d)]; }
}
def : Pat<(call symbol:$s), (CALL (Callee $s))>;
def EXIT : Inst<0x95, (outs), (ins), "exit"> {
  let Pattern = [(ret)];
  let isReturn = true;
  let isBarrier = true;
}
def : Unsupported<[trap, debugtrap], [], "it has no such instruction">;
