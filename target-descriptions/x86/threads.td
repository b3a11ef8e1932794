// Thread-local storage. The segment register fs points at the thread's block, whose first word is its own address.

let NeedsSymbol = true in {
  def ThreadOffset : Relocation<23, 4> { let AsmSuffix = "@TPOFF"; }
  def ModuleOffset : Relocation<17, 8> { let AsmSuffix = "@DTPOFF"; let ForThreadOffset = true; }
  def ThreadGOT : Relocation<22, 4, "InstructionEnd"> { let AsmSuffix = "@GOTTPOFF"; }
  def Descriptor : Relocation<34, 4, "InstructionEnd"> { let AsmSuffix = "@TLSDESC"; }
  def DescriptorCall : Relocation<35, 0>;
}

def THREAD_POINTER
  : Inst<(outs GR64:$dst), (ins), "movq\t%fs:0, $dst", [(bytes 0, 0, 0, 0)], [(set GR64:$dst, thread_pointer:$_)]> {
  bits<4> dst;
  bits<40> Inst = { 0b00100101, 0b00, dst{2-0}, 0b100, 0b10001011, 0b01001, dst{3}, 0b00, 0b01100100 };
}
def : Pat<(i64 local_tls_symbol:$s), (LEA64 (ops (THREAD_POINTER), (ThreadOffset $s), noreg, 0))>;
def : Pat<(i64 got_tls_symbol:$s), (MOV64rm (ops RIP, (ThreadGOT $s), noreg, 0))>;
def : Pat<(i64 guard_address:$_), (LEA64 (ops (THREAD_POINTER), 40, noreg, 0))>;

// The operand is there only for its relocation.
def CALL_DESCRIPTOR : Inst<(outs), (ins UImm<1>:$s), "callq\t*${s}@TLSCALL(%rax)", []> {
  bits<1> s;
  bits<16> Inst = { s, 0b001000011111111 };
  let isCall = true;
}
def DESCRIBED : Pseudo<(outs), (ins displacement:$address, UImm<1>:$s),
                       [(LEA64 RAX, (ops RIP, $address, noreg, 0)), (CALL_DESCRIPTOR $s)]> { let isCall = true; }
def : Pat<(call descriptor_symbol:$s), (DESCRIBED (Descriptor $s), (DescriptorCall $s))>;
