// Thread-local storage.

let NeedsSymbol = true in {
  def ThreadHigh : Part<29, "tprel_hi">;
  def ThreadLow  : Part<30, "tprel_lo">;
  def ThreadAdd  : Relocation<32, 4>;
  let Companion = RelativeLow in {
    def ThreadGOT     : Relocation<21, 4, "Field">;
    def ThreadDynamic : Relocation<22, 4, "Field">;
  }
}

// The last operand is there only for its relocation, which lets a linker shorten the sequence.
def ADD_THREAD : Inst<(outs GPR:$rd), (ins GPR:$a, UImm<1>:$s), "add\t$rd, $a, tp, %tprel_add($s)">, AliasOf<ADD> {
  bits<5> rd;
  bits<5> a;
  bits<1> s;
  bits<32> Inst = { s, 0b000000, 0b00100, a, 0b000, rd, 0b0110011 };
}
def LA_TLS_IE : RelativeTo<"la.tls.ie", 0b0000011, !logtwo(XLenBytes)>, AliasOf<LGA>;
def LA_TLS_GD : RelativeTo<"la.tls.gd", Full.OpImm, 0>, AliasOf<LLA>;
def : Pat<(XLenVT thread_pointer:$_), (ADDI X4, 0)>;
def : Pat<(XLenVT local_tls_symbol:$s), (ADDI (ADD_THREAD (LUI (ThreadHigh $s)), (ThreadAdd $s)), (ThreadLow $s))>;
def : Pat<(XLenVT got_tls_symbol:$s), (LA_TLS_IE (ThreadGOT $s))>;
def : Pat<(XLenVT dynamic_tls_symbol:$s), (LA_TLS_GD (ThreadDynamic $s))>;
