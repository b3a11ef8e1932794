// Thread-local storage. The offset of a variable in the executable comes from the global offset table too, as no
// instruction can hold it.

let NeedsSymbol = true in {
  def ThreadGOT : Halfwords<49, "@INDNTPOFF">;
  def Dynamic : Relocation<41, 8> { let AsmSuffix = "@TLSGD"; }
  def DynamicCall : Relocation<38, 0> { let Companion = Call; let CompanionRoutine = "__tls_get_offset"; }
}

// Two access registers hold the thread pointer.
def EAR : RRE<0xB24F, (outs GPR:$t), (ins uimm4:$b), "ear\t$t, %a$b">;
def THREAD_POINTER : Pseudo<(outs GPR:$t), (ins), [(EAR $t, 0), (SLLG $t, $t, 32), (EAR $t, 1)]>,
    Selects<(set GPR:$t, (i64 thread_pointer:$_))>;
def : Pat<(i64 guard_address:$_), (LA (ops (THREAD_POINTER), 40, R0))>;

def THREAD_OFFSET : Pseudo<(outs ADDR:$t), (ins relative:$to), [(LARL $t, $to), (LG $t, (ops $t, 0, R0))]>;
def : Pat<(i64 got_tls_symbol:$s), (THREAD_OFFSET (ThreadGOT $s))>;
def : Pat<(i64 local_tls_symbol:$s), (LA (ops (THREAD_POINTER), 0, (THREAD_OFFSET (ThreadGOT $s))))>;

def BRAS : RelativeShort<0xA75, (outs GPR:$t), (ins near:$to), "bras\t$t, $to"> { let isBranch = true; }
def NUMBER : Inst<(outs), (ins SImm<64>:$number), ".quad\t$number"> { let Encoding = [(value $number)]; }
let isCall = true in {
  // The operand is there only for its relocation.
  def CALL_DYNAMIC : Inst<(outs), (ins UImm<1>:$s), "brasl\t%r14, __tls_get_offset@PLT:tls_gdcall:$s">, AliasOf<BRASL> {
    bits<1> s;
    bits<48> Inst = { 0b1100000011100101, 0b0000000000000000000000000000000, s };
  }
  def GENERAL_DYNAMIC : Pseudo<(outs), (ins SImm<64>:$index, UImm<1>:$s, GPR:$_table),
                               [(BRAS R2, label:$after), (NUMBER $index), (LABEL label:$after),
                                (LG R2, (ops R2, 0, R0)), (CALL_DYNAMIC $s)]>;
}
def : Pat<(call descriptor_symbol:$s), (GENERAL_DYNAMIC (Dynamic $s), (DynamicCall $s), R12)>;
def : GlobalPointer<R12, "_GLOBAL_OFFSET_TABLE_", [Relative, Relative]> { let InPrologue = [(LARL R12, $high)]; }
