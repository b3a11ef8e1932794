// Jumps, calls and returns.

def near : BranchTarget<8, 0, PCRelative8>;
def far  : BranchTarget<32, 0, PCRelative>;

let isBranch = true, isBarrier = true in {
  def JMP  : Inst<(outs), (ins far:$to), "jmp\t$to", [(bytes 0xE9), (value $to)]>;
  def JMP8 : Inst<(outs), (ins near:$to), "jmp\t$to", [(bytes 0xEB), (value $to)]>;
  def JMPr : Inst<(outs), (ins GR64:$to), "jmpq\t*$to", [(modrm 0, 0, 0, 0xFF, 4, $to)], [(brind $to)]>;
  def JMPm : Inst<(outs), (ins mem:$p), "jmpq\t*$p", [(modrm 0, 0, 0, 0xFF, 4, $p)], [(brind (load addr:$p))]>, Loads;
}
def : Shorten<(JMP near:$to), (JMP8 $to)>;

let isCall = true in {
  def CALL  : Inst<(outs), (ins displacement:$to), "callq\t$to", [(bytes 0xE8), (value $to)]>;
  def CALL_LABEL : Inst<(outs), (ins far:$to), "callq\t$to", [(bytes 0xE8), (value $to)]>, AliasOf<CALL>;
  def CALLr : Inst<(outs), (ins GR64:$to), "callq\t*$to", [(modrm 0, 0, 0, 0xFF, 2, $to)], [(call $to)]>;
  def CALLm : Inst<(outs), (ins mem:$p), "callq\t*$p", [(modrm 0, 0, 0, 0xFF, 2, $p)], [(call (load addr:$p))]>, Loads;
  let isReturn = true, isBarrier = true in {
    def TAILCALL  : Inst<(outs), (ins displacement:$to), "jmp\t$to", [(bytes 0xE9), (value $to)]>, AliasOf<JMP>;
    def TAILCALLr : Inst<(outs), (ins GR64:$to), "jmpq\t*$to", [(modrm 0, 0, 0, 0xFF, 4, $to)], [(tail_call $to)]>,
        AliasOf<JMPr>;
  }
}
def : Pat<(call symbol:$name), (CALL (DirectCall $name))>;
def : Pat<(call got_symbol:$name), (CALL (PLT $name))>;
def : Pat<(tail_call symbol:$name), (TAILCALL (DirectCall $name))>;
def : Pat<(tail_call got_symbol:$name), (TAILCALL (PLT $name))>;

def RET : Inst<(outs), (ins), "retq", [(bytes 0xC3)], [(ret)]> {
  let isReturn = true;
  let isBarrier = true;
}
let hasSideEffects = true in {
  def UD2  : Inst<(outs), (ins), "ud2", [(bytes 0x0F, 0x0B)], [(trap)]>;
  def INT3 : Inst<(outs), (ins), "int3", [(bytes 0xCC)], [(debugtrap)]>;
}

// SSE code runs slowly while the upper halves of the registers are in use, so they are cleared before it may run.
def VZEROUPPER : Inst<(outs), (ins), "vzeroupper", [(bytes 0xC5, 0xF8, 0x77)]>, Requires<[HasAVX]> {
  let hasSideEffects = true;
}
class Cleanly<Instruction plain, dag line> : Pseudo<(outs), plain.InOperandList, [(VZEROUPPER), line]> {
  let isCall = plain.isCall;
  let isReturn = plain.isReturn;
  let isBarrier = plain.isBarrier;
}
foreach plain = [CALL, CALLr, TAILCALL, TAILCALLr] in
  def CLEAN_ # !cast<string>(plain) : Cleanly<plain, (plain $to)>;
def CLEAN_RET : Cleanly<RET, (RET)>;
let Predicates = [HasAVX], Condition = Guard<[{ hooks::leaves_upper_halves(dag, root) }]>, AddedComplexity = 8 in {
  def : Pat<(call symbol:$name), (CLEAN_CALL (DirectCall $name))>;
  def : Pat<(call got_symbol:$name), (CLEAN_CALL (PLT $name))>;
  def : Pat<(call $to), (CLEAN_CALLr $to)>;
  def : Pat<(tail_call symbol:$name), (CLEAN_TAILCALL (DirectCall $name))>;
  def : Pat<(tail_call got_symbol:$name), (CLEAN_TAILCALL (PLT $name))>;
  def : Pat<(tail_call $to), (CLEAN_TAILCALLr $to)>;
  def : Pat<(ret), (CLEAN_RET)>;
}
