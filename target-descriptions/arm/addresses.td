// The addresses of symbols and of thread-local variables.

def half_of_symbol : UImm<16>;
def MOVW_SYMBOL : Wide<"movw", false, (ins)>, AliasOf<MOVW> { let InOperandList = (ins half_of_symbol:$imm); }
def MOVT_SYMBOL : Wide<"movt", true, (ins)>, AliasOf<MOVT> { let InOperandList = (ins half_of_symbol:$imm); }
defvar halves = (ins half_of_symbol:$low, half_of_symbol:$high);
def ADDRESS : Pseudo<(outs GPR:$rd), halves, [(MOVW_SYMBOL $rd, $low), (MOVT_SYMBOL $rd, $high)]>;
def RELATIVE_ADDRESS
  : Pseudo<(outs GPR:$rd), halves,
           [(MOVW_SYMBOL $rd, (Plus<-16> $low)), (MOVT_SYMBOL $rd, (Plus<-12> $high)), (ADD_s $rd, PC, $rd, 0)]>;
// These two relocations hold only 16 bits of an offset.
let Condition = Guard<[{ dag.symbol_of(s).1.abs() < 32_000 }]> in {
  def : Pat<(i32 symbol:$s), (ADDRESS (Low $s), (High $s))>, Requires<[IsNotPIC]>;
  def : Pat<(i32 symbol:$s), (RELATIVE_ADDRESS (RelativeLow $s), (RelativeHigh $s))>;
}
def : Pat<(i32 got_symbol:$s), (ADDRESS (Low $s), (High $s))>, Requires<[IsNotPIC]>;

// Other relocations need a whole word, which the code jumps over. One that is measured from its own place is added to
// pc in the instruction that sees that place there.
def literal : SImm<32>;
def WORD : Inst<(outs), (ins literal:$word), ".long\t$word"> { let Encoding = [(value $word)]; }
class WithLiteral<list<dag> use>
  : Pseudo<(outs GPR:$rd), (ins literal:$word),
           [(LDR $rd, (ops PC, !mul(!size(use), 4)))] # use # [(B label:$past), (WORD $word), (LABEL label:$past)]>;
def LITERAL : WithLiteral<[]>;
def LITERAL_DISTANCE : WithLiteral<[(ADD_s $rd, PC, $rd, 0)]>;
def LITERAL_ENTRY : WithLiteral<[(LDR_INDEX $rd, (ops PC, $rd, 0))]>;
def : Pat<(i32 symbol:$s), (LITERAL_DISTANCE (RelativeWord $s))>;
def : Pat<(i32 got_symbol:$s), (LITERAL_ENTRY (GOT $s))>;

def ThreadDynamic : Literal<104, "TLSGD">;
def ThreadInModule : Literal<106, "TLSLDO"> { let ForThreadOffset = true; }
def ThreadGOT : Literal<107, "GOTTPOFF">;
def ThreadOffset : Literal<108, "TPOFF">;
def THREAD_POINTER : Word<(outs GPR:$rd), (ins), "mrc\tp15, #0, $rd, c13, c0, #3"> {
  bits<32> Inst = { cc, 0b111000011101, rd, 0b111101110000 };
  let Pattern = [(set GPR:$rd, thread_pointer:$_)];
}
def : Pat<(i32 local_tls_symbol:$s), (ADD_s (THREAD_POINTER), (LITERAL (ThreadOffset $s)), 0)>;
def : Pat<(i32 got_tls_symbol:$s), (LITERAL_ENTRY (ThreadGOT $s))>;
def : Pat<(i32 dynamic_tls_symbol:$s), (LITERAL_DISTANCE (ThreadDynamic $s))>;
