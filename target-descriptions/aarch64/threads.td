// Thread-local storage.

let NeedsSymbol = true in {
  def ThreadHigh : Marked<549, ":tprel_hi12:">;
  def ThreadLow  : Marked<551, ":tprel_lo12_nc:">;
  def ThreadGOTPage : Marked<541, ":gottprel:">;
  def ThreadGOTLow  : Marked<542, ":gottprel_lo12:">;
  def DescriptorPage : Marked<562, ":tlsdesc:">;
  def DescriptorLoad : Marked<563, ":tlsdesc_lo12:">;
  def DescriptorLow  : Marked<564, ":tlsdesc_lo12:">;
  def DescriptorCall : Relocation<569, 4>;
}

def THREAD_POINTER : Word<(outs GPR64:$rd), (ins), "mrs\t$rd, TPIDR_EL0"> {
  bits<32> Inst = { 0b110101010011101111010000010, rd };
  let Pattern = [(set GPR64:$rd, thread_pointer:$_)];
}
def : Pat<(i64 local_tls_symbol:$s), (ADDXi (ADDXhigh (THREAD_POINTER), (ThreadHigh $s)), (ThreadLow $s))>;
def : Pat<(i64 got_tls_symbol:$s), (GOT_ADDRESS (ThreadGOTPage $s), (ThreadGOTLow $s))>;

let isCall = true in {
  // The operand is there only for its relocation.
  def CALL_DESCRIPTOR : Inst<(outs), (ins UImm<1>:$s), ".tlsdesccall $s\n\tblr\tx1">, AliasOf<BLR> {
    bits<1> s;
    bits<32> Inst = { 0b1101011000111111000000000010000, s };
  }
  def DESCRIBED : Pseudo<(outs), (ins page:$page, Unsigned<12, 3>:$entry, uimm12:$low, UImm<1>:$s),
                         [(ADRP X0, $page), (LDRX X1, (ops X0, $entry)), (ADDXi X0, X0, $low), (CALL_DESCRIPTOR $s)]>;
}
def : Pat<(call descriptor_symbol:$s),
          (DESCRIBED (DescriptorPage $s), (DescriptorLoad $s), (DescriptorLow $s), (DescriptorCall $s))>;
