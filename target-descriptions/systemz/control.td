// Jumps, calls and returns.

def near : BranchTarget<16, 1, Near>;
def far  : BranchTarget<32, 1, Relative>;

// A mask has a bit for each condition code: 8 for equal, 4 for low, 2 for high, and 1 for unordered.
defvar masks = ["", "O", "H", "NLE", "L", "NHE", "LH", "NE", "E", "NLH", "HE", "NL", "LE", "NH", "NO", ""];
class Mask<string name> { int Number = !head(!filter(n, !range(1, 15), !eq(masks[n], name))); }

class RelativeShort<int opcode, dag outputs, dag inputs, string text> : RI<opcode, outputs, inputs, text> {
  bits<17> to;
  let imm = to{16-1};
}
let isBranch = true in {
  def BRC : RelativeShort<0xA74, (outs), (ins uimm4:$t, near:$to), "brc\t$t, $to">, ReadsFlags;
  foreach mask = 1...15 in {
    defvar name = masks[mask];
    let t = mask, isBarrier = !eq(mask, 15), Uses = !if(!eq(mask, 15), []<Register>, [CC]) in {
      def J # name : RelativeShort<0xA74, (outs), (ins near:$to), "j" # !tolower(name) # "\t$to">;
      def JG # name : RelativeLong<0xC04, (outs), (ins far:$to), "jg" # !tolower(name) # "\t$to">;
    }
  }
  def BR : RR<0x07, (outs), (ins ADDR:$b), "br\t$b">, Selects<(brind $b)> {
    let t = 15;
    let isBarrier = true;
  }
}
foreach name = !tail(masks) in
  def : Shorten<(!cast<Instruction>("JG" # name) near:$to), (!cast<Instruction>("J" # name) $to)>;
foreach mask = 1...7 in
  def : OppositeBranches<!cast<Instruction>(!strconcat("JG", masks[mask])),
                         !cast<Instruction>(!strconcat("JG", masks[!sub(15, mask)]))>;

let isCall = true in {
  let t = 14 in {
    def BRASL : RelativeLong<0xC05, (outs), (ins relative:$to), "brasl\t%r14, $to">;
    def BASR : RR<0x0D, (outs), (ins ADDR:$b), "basr\t%r14, $b">, Selects<(call $b)>;
  }
  let isReturn = true, isBarrier = true in {
    def TAIL : RelativeLong<0xC04, (outs), (ins relative:$to), "jg\t$to">, AliasOf<JG> { let t = 15; }
    def TAIL_THROUGH : Pseudo<(outs), (ins UNSAVED:$to), [(LGR R1, $to), (BR R1)]>, Selects<(tail_call $to)>;
  }
}
foreach kind = [symbol, got_symbol] in {
  def : Pat<(call kind:$s), (BRASL (Call $s))>;
  def : Pat<(tail_call kind:$s), (TAIL (Call $s))>;
}
def RET : Pseudo<(outs), (ins), [(BR R14)]>, Selects<(ret)> { let isReturn = true; let isBarrier = true; }
// No instruction starts so.
def TRAP : Inst<(outs), (ins), ".short\t0"> {
  bits<16> Inst = 0;
  let Pattern = [(trap), (debugtrap)];
  let hasSideEffects = true;
}
