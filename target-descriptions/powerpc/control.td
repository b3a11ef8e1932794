// Jumps, calls and returns.

def far  : BranchTarget<24, 2, Call>;
def near : BranchTarget<14, 2, Branch>;
def callee : SImm<24, 2>;

class Special<dag outputs, dag inputs, string mnemonic, bits<21> rest> : Word<outputs, inputs, mnemonic # "\t$t"> {
  bits<32> Inst = { 0b011111, t, rest };
  let hasSideEffects = true;
}
def MFLR  : Special<(outs GPR:$t), (ins Link:$_lr), "mflr", 0x802A6>;
def MTLR  : Special<(outs Link:$_lr), (ins GPR:$t), "mtlr", 0x803A6>;
def MTCTR : Special<(outs), (ins GPR:$t), "mtctr", 0x903A6>;
def : Moves<Link, (MR $dst, $src), (STD R0, inSlot), (LD R0, inSlot)> {
  let Spill = [(MFLR R0, $reg), (STD R0, inSlot)];
  let Reload = [(LD R0, inSlot), (MTLR $reg, R0)];
}
def MFCR  : Special<(outs GPR:$t), (ins), "mfcr", 0x26>;
def RESTORE_FIELDS : Special<(outs), (ins GPR:$t), "mtcrf", 0x38120> { let AsmString = "mtcrf\t56, $t"; }
def : Moves<SavedFields, (MR $dst, $src), (STW R0, inSlot), (LWZ R0, inSlot)> {
  let Spill = [(MFCR R0), (STW R0, inSlot)];
  let Reload = [(LWZ R0, inSlot), (RESTORE_FIELDS R0)];
}

def NOP : Fixed<"nop", 0x60000000>;
class Direct<string text, bit links, Immediate kind> : Inst<(outs), (ins kind:$to), text> {
  bits<26> to;
  bits<32> Inst = { 0b010010, to{25-2}, 0b0, links };
}
let isBranch = true, isBarrier = true in {
  def B : Direct<"b\t$to", false, far>;
  def BCTR : Fixed<"bctr", 0x4E800420>;
  def JUMP_THROUGH : Pseudo<(outs), (ins GPR:$to), [(MTCTR $to), (BCTR)]>, Selects<(brind $to)>;
}
let isCall = true in {
  def BL : Direct<"bl\t$to", true, callee>;
  def BCTRL : Fixed<"bctrl", 0x4E800421>;
  // If the callee is in another module, the linker makes the filler reload r2.
  def CALL : Pseudo<(outs), (ins callee:$to), [(BL $to), (NOP)]>;
  def CALL_THROUGH : Pseudo<(outs), (ins R12:$to),
                            [(STD R2, (ops R1, 24)), (MTCTR $to), (BCTRL), (LD R2, (ops R1, 24))]>, Selects<(call $to)>;
  let isReturn = true, isBarrier = true in {
    def TAIL : Direct<"b\t$to", false, callee>, AliasOf<B>;
    def TAIL_THROUGH : Pseudo<(outs), (ins R12:$to), [(MTCTR $to), (BCTR)]>, Selects<(tail_call $to)>;
  }
}
def : Pat<(call symbol:$s), (BL (Call $s))>, If<[{ dag[s].flags.has(Flags::DEFINED) }]>;
foreach kind = [symbol, got_symbol] in {
  def : Pat<(call kind:$s), (CALL (Call $s))>;
  def : Pat<(tail_call kind:$s), (TAIL (Call $s))>;
}
def BLR : Fixed<"blr", 0x4E800020, [(ret)]> { let isReturn = true; let isBarrier = true; }
def TRAP : Fixed<"trap", 0x7FE00008, [(trap), (debugtrap)]> { let hasSideEffects = true; }

// Each bit of a condition field has two: that it is set, and that it is clear.
defvar conditions = ["LT", "GE", "GT", "LE", "EQ", "NE", "UN", "NU"];
class Conditional<int number, dag inputs, string text, bits<2> hint = 0>
  : Inst<(outs), !con(inputs, (ins near:$to)), "b" # !tolower(conditions[number]) # text>, ReadsFlags {
  bits<3> field_;
  bits<16> to;
  bits<3> Number = number;
  bits<32> Inst = { 0b0100000, !not(Number{0}), 0b1, hint, field_, Number{2-1}, to{15-2}, 0b00 };
  let isBranch = true;
}
let field_ = 0 in
  foreach number = !range(conditions) in
    def !strconcat("B", conditions[number]) : Conditional<number, (ins), "\t$to">;
foreach number = !range(conditions) in {
  defvar name = !strconcat("B", conditions[number]);
  defvar opposite = !strconcat("B", conditions[!xor(number, 1)]);
  def name # _FAR : Pseudo<(outs), (ins far:$to),
                           [(!cast<Instruction>(opposite) label:$skip), (B $to), (LABEL label:$skip)]>, ReadsFlags {
    let isBranch = true;
  }
  def : Shorten<(!cast<Instruction>(name # "_FAR") near:$to), (!cast<Instruction>(name) $to)>;
  if !and(number, 1) then
    def : OppositeBranches<!cast<Instruction>(name # "_FAR"), !cast<Instruction>(opposite # "_FAR")>;
}
