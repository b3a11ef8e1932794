// Comparisons, selections, branches and calls.

class Compare<int base, int slots, string text, RegisterClass RC = GPR>
  : Plain<base, slots, (outs), (ins RC:$s, RC:$t), text>, WritesP0;
def CMPEQ : Compare<0xF200C000, Any, "p0 = cmp.eq($s,$t)">;
def CMPGT : Compare<0xF240C000, Any, "p0 = cmp.gt($s,$t)">;
def CMPGTU : Compare<0xF260C000, Any, "p0 = cmp.gtu($s,$t)">;
def CMPEQ64 : Compare<0xD280C000, Upper, "p0 = cmp.eq($s,$t)", PAIR>;
def CMPGT64 : Compare<0xD280C040, Upper, "p0 = cmp.gt($s,$t)", PAIR>;
def CMPGTU64 : Compare<0xD280C080, Upper, "p0 = cmp.gtu($s,$t)", PAIR>;
def SFEQ : Compare<0xC7E0C060, Upper, "p0 = sfcmp.eq($s,$t)">;
def SFGT : Compare<0xC7E0C080, Upper, "p0 = sfcmp.gt($s,$t)">;
def SFGE : Compare<0xC7E0C000, Upper, "p0 = sfcmp.ge($s,$t)">;
def SFUO : Compare<0xC7E0C020, Upper, "p0 = sfcmp.uo($s,$t)">;
def DFEQ : Compare<0xD2E0C000, Upper, "p0 = dfcmp.eq($s,$t)", PAIR>;
def DFGT : Compare<0xD2E0C020, Upper, "p0 = dfcmp.gt($s,$t)", PAIR>;
def DFGE : Compare<0xD2E0C040, Upper, "p0 = dfcmp.ge($s,$t)", PAIR>;
def DFUO : Compare<0xD2E0C060, Upper, "p0 = dfcmp.uo($s,$t)", PAIR>;
multiclass CompareConstant<int base, string text, bit isSigned> {
  defvar short = Immediate<!if(isSigned, 10, 9), isSigned>;
  def "" : Plain<base, Any, (outs), (ins GPR:$s, short:$i), text>, WritesP0 {
    let Inst{21} = !if(isSigned, i{9}, 0b0);
    let Inst{13-5} = i{8-0};
  }
  def _X : Extended<base, Any, (outs), (ins GPR:$s, Immediate<32, isSigned>:$i), text>, WritesP0;
  def : Shorten<(!cast<Instruction>(NAME # "_X") $s, short:$i), (!cast<Instruction>(NAME) $s, $i)>;
}
defm CMPEQI : CompareConstant<0x7500C000, "p0 = cmp.eq($s,#$i)", true>;
defm CMPGTI : CompareConstant<0x7540C000, "p0 = cmp.gt($s,#$i)", true>;
defm CMPGTUI : CompareConstant<0x7580C000, "p0 = cmp.gtu($s,#$i)", false>;
def TSTBIT : Plain<0x8500C000, Upper, (outs), (ins GPR:$s, UImm<5>:$i), "p0 = tstbit($s,#$i)">, WritesP0 {
  let Inst{12-8} = i{4-0};
}

let Uses = [P0] in {
  def MUX : Plain<0xF400C000, Any, (outs GPR:$d), (ins GPR:$s, GPR:$t), "$d = mux(p0,$s,$t)">;
  def MUX_II : WithByte<0x7A00C000, Any, (outs GPR:$d), (ins SImm<8>:$i, SImm<8>:$j), "$d = mux(p0,#$i,#$j)"> {
    bits<8> j;
    let Inst{22-16} = j{7-1};
    let Inst{13} = j{0};
  }
  def MUX64 : Pseudo<(outs PAIR:$d), (ins PAIR:$a, PAIR:$b), [(MUX (lo $d), (lo $a), (lo $b)),
                                                              (MUX (hi $d), (hi $a), (hi $b))]>;
}

// A branch measures from the start of its packet, where it is put.
def near : BranchTarget<15, 2, Relative>;
def far : BranchTarget<22, 2, Relative>;
def anywhere : BranchTarget<30, 2, Relative>;
class Jump<int base, Immediate kind, string text> : Plain<base, Upper, (outs), (ins kind:$i), text> {
  let Inst{24-16} = i{23-15};
  let Inst{13-1} = i{14-2};
}
multiclass Conditional<int base, string text> {
  let isBranch = true, Uses = [P0] in {
    def _NEAR : Plain<base, Upper, (outs), (ins near:$i), text> {
      let Inst{23-22} = i{16-15};
      let Inst{20-16} = i{14-10};
      let Inst{13} = i{9};
      let Inst{7-1} = i{8-2};
    }
    def "" : Fields<base, Upper, (outs), (ins anywhere:$i), !subst("$i", "##$i", text)> {
      bits<64> Inst = { Word{31-7}, i{5-0}, Word{0}, 0b0000, i{31-20}, 0b01, i{19-6} };
    }
  }
  def : Shorten<(!cast<Instruction>(NAME) near:$i), (!cast<Instruction>(NAME # "_NEAR") $i)>;
}
defm JUMPT : Conditional<0x5C00C000, "if (p0) jump:nt $i">;
defm JUMPF : Conditional<0x5C20C000, "if (!p0) jump:nt $i">;
defm JUMPT_NEW : Conditional<0x5C00C800, "if (p0.new) jump:nt $i">;
defm JUMPF_NEW : Conditional<0x5C20C800, "if (!p0.new) jump:nt $i">;
def : OppositeBranches<JUMPT, JUMPF>;
def : Forwarded<JUMPT, JUMPT_NEW>;
def : Forwarded<JUMPF, JUMPF_NEW>;

class Through<int base, string text, SDNode operation> : Plain<base, 0b0100, (outs), (ins GPR:$s), text> {
  let Pattern = [(operation GPR:$s)];
}
let isBranch = true, isBarrier = true in {
  def JUMP : Jump<0x5800C000, far, "jump $i">;
  def JUMPR : Through<0x5280C000, "jumpr $s", brind>;
}
let isCall = true in {
  def CALL : Jump<0x5A00C000, SImm<22, 2>, "call $i">;
  def CALLR : Through<0x50A0C000, "callr $s", call>;
  let isReturn = true, isBarrier = true in {
    def TAIL : Jump<0x5800C000, SImm<22, 2>, "jump $i">, AliasOf<JUMP>;
    def TAILR : Pseudo<(outs), (ins R28:$s), [(JUMPR $s)]> { let Pattern = [(tail_call $s)]; }
  }
}
foreach kind = [symbol, got_symbol] in {
  def : Pat<(call kind:$s), (CALL (Relative $s))>;
  def : Pat<(tail_call kind:$s), (TAIL (Relative $s))>;
}
def RETURN : Pseudo<(outs), (ins), [(JUMPR R31)]> {
  let Pattern = [(ret)];
  let isReturn = true;
  let isBarrier = true;
}
// A misaligned load stops the program.
def TRAP : Pseudo<(outs), (ins), [(LOADD_ABSOLUTE D0, 1)]> {
  let Pattern = [(trap), (debugtrap)];
  let hasSideEffects = true;
  let Defs = [D0];
}

def CAS : Pseudo<(outs GPR:$d), (ins GPR:$p, GPR:$old, GPR:$new),
                 [(LABEL label:$again), (LOCKED_LOAD $d, $p), (CMPEQ $d, $old), (JUMPF_NEAR label:$done),
                  (LOCKED_STORE $p, $new), (JUMPF_NEAR label:$again), (LABEL label:$done)]>, Early, WritesP0 {
  let Pattern = [(set GPR:$d, (atomic_cmp_swap_i32 $p, i32:$old, $new))];
  let hasSideEffects = true;
  let mayLoad = true;
  let mayStore = true;
}
def : Pat<(i32 (atomic_load_i32 $p)), (LOADW $p, 0)>;
def : Pat<(atomic_store_i32 i32:$a, $p), (STOREW $a, $p, 0)>;

// `test` holds exactly when the predicate is `sense`.
multiclass Decides<dag test, dag predicate, bit sense> {
  defvar branch = !if(sense, JUMPT, JUMPF);
  defvar choices = !con(!if(sense, (ops $yes, $no), (ops $no, $yes)), (ops predicate));
  def : Pat<(brcond test, bb:$to), (branch $to, predicate)>;
  def : Pat<(select test, GPR:$yes, $no), !setdagop(choices, MUX)>;
  def : Pat<(select test, PAIR:$yes, $no), !setdagop(choices, MUX64)>;
}
multiclass Condition<dag test, dag predicate, bit sense> : Decides<test, predicate, sense> {
  def : Pat<test, (MUX_II !if(sense, 1, 0), !if(sense, 0, 1), predicate)>;
}
class Opposite<SDNode node> { SDNode Node = !cast<SDNode>(node.Inverse); }
multiclass Both<SDNode node, dag operands, dag predicate> {
  defm : Condition<!setdagop(operands, node), predicate, true>;
  defm : Condition<!setdagop(operands, Opposite<node>.Node), predicate, false>;
}
multiclass Compares<SDNode node, ValueType type, Instruction compare>
  : Both<node, (ops type:$a, $b), (compare $a, $b)>;
defm : Decides<(i32 $a), (CMPEQI $a, 0), false>;
defm : Compares<seteq, i32, CMPEQ>;
defm : Compares<setgt, i32, CMPGT>;
defm : Compares<setugt, i32, CMPGTU>;
defm : Compares<seteq, i64, CMPEQ64>;
defm : Compares<setgt, i64, CMPGT64>;
defm : Compares<setugt, i64, CMPGTU64>;
foreach type = [f32, f64] in
  foreach name = ["EQ", "GT", "GE", "UO"] in
    defm : Compares<!cast<SDNode>(!if(!eq(name, "UO"), "setuo", "seto" # !tolower(name))), type,
                    !cast<Instruction>(!if(!eq(type, f32), "SF", "DF") # name)>;
defm : Both<seteq, (ops i32:$a, imm:$c), (CMPEQI_X $a, $c)>;
defm : Both<setgt, (ops i32:$a, imm:$c), (CMPGTI_X $a, $c)>;
defm : Both<setugt, (ops i32:$a, imm:$c), (CMPGTUI_X $a, [{ c & 0xFFFF_FFFF }])>;
// The other orders come with their operands exchanged.
defm : Both<setle, (ops ImmLeaf<i32, [{ imm > i32::MIN.into() }]>:$c, i32:$a), (CMPGTI_X $a, [{ c - 1 }])>;
defm : Both<setule, (ops ImmLeaf<i32, [{ imm != 0 }]>:$c, i32:$a), (CMPGTUI_X $a, [{ (c - 1) & 0xFFFF_FFFF }])>;
defm : Both<setne, (ops (and i32:$a, ImmLeaf<i32, [{ (imm as u32).is_power_of_two() }]>:$c), 0),
            (TSTBIT $a, [{ c.trailing_zeros().into() }])>;
