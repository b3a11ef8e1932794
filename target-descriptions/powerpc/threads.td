// Thread-local storage. The linker may change the model, and so must be shown each instruction of a sequence.

let NeedsSymbol = true in {
  def ThreadHigh    : Marked<72, "@tprel@ha">;
  def ThreadLow     : Marked<70, "@tprel@l">;
  def ThreadGOTHigh : Marked<90, "@got@tprel@ha">;
  def ThreadGOTLow  : Marked<88, "@got@tprel@l">;
  def DynamicHigh   : Marked<82, "@got@tlsgd@ha">;
  def DynamicLow    : Marked<80, "@got@tlsgd@l">;
  def ThreadAdd     : Relocation<67, 4>;
  def DynamicCall   : Relocation<107, 0> { let Companion = Call; let CompanionRoutine = "__tls_get_addr"; }
}

def : Pat<(i64 thread_pointer:$_), (MR R13)>;
def : Pat<(i64 guard_address:$_), (ADDI R13, -28688)>;
def : Pat<(i64 local_tls_symbol:$s), (ADDI (ADDIS R13, (ThreadHigh $s)), (ThreadLow $s))>;

// In these two, the last operand is there only for its relocation.
def ADD_THREAD : Word<(outs GPR:$t), (ins GPR:$a, UImm<1>:$s), "add\t$t, $a, ${s}@tls">, AliasOf<ADD> {
  bits<1> s;
  bits<32> Inst = { 0b011111, t, a, 0b011010100001010, s };
}
def CALL_DYNAMIC : Inst<(outs), (ins UImm<1>:$s), "bl\t__tls_get_addr(${s}@tlsgd)">, AliasOf<BL> {
  bits<1> s;
  bits<32> Inst = { 0b01001000000000000000000000000, s, 0b01 };
  let isCall = true;
}

def INITIAL_EXEC : Pseudo<(outs GPR:$t), (ins simm16:$high, aligned16:$low, UImm<1>:$s),
                          [(GOT_ADDRESS $t, $high, $low), (ADD_THREAD $t, $t, $s)]>;
defvar initialExec = (INITIAL_EXEC (ThreadGOTHigh $s), (ThreadGOTLow $s), (ThreadAdd $s));
def : Pat<(add thread_pointer:$_, got_tls_symbol:$s), initialExec>;
def : Pat<(i64 got_tls_symbol:$s), (SUBF R13, initialExec)>;

def GENERAL_DYNAMIC : Pseudo<(outs), (ins simm16:$high, simm16:$low, UImm<1>:$s),
                             [(ADDRESS R3, $high, $low), (CALL_DYNAMIC $s), (NOP), (SUBF R3, R13, R3)]> {
  let isCall = true;
}
def : Pat<(call descriptor_symbol:$s), (GENERAL_DYNAMIC (DynamicHigh $s), (DynamicLow $s), (DynamicCall $s))>;
