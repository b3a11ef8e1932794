// Loads and stores of integers, in all their addressing modes.

class Displaced<bit isUp, int width, int shift = 0>
  : CompoundOperand<!if(isUp, (ops GPR:$base, Unsigned<width, shift>:$offset),
                        (ops GPR:$base, Downward<width, shift>:$offset))> {
  let AsmString = "[$base, $offset]";
}
def Indexed : CompoundOperand<(ops GPR:$base, GPR:$index)> { let AsmString = "[$base, $index]"; }
def Scaled : CompoundOperand<(ops GPR:$base, GPR:$index, shift:$shift)> { let AsmString = "[$base, $index$shift]"; }
defvar inSlot = (ops $slot, 0);

// An offset has the bits of `reach` at most, of which the lowest is its step.
class Upward<int reach> : BaseAndOffset<i32, 0, reach, !and(reach, !sub(0, reach))>;
class Backward<int reach> : ComplexPattern<i32, 2, "downward"> { let Argument = reach; }
def indexed : ComplexPattern<i32, 2, "indexed">;
def scaled : ComplexPattern<i32, 3, "scaled">;

// `mode` is 0b10 for a plain offset, 0b11 to write the sum back, and 0b00 to add afterwards. `kind` is 0 for words and
// unsigned bytes, which have the longer offsets, and else tells halfwords, signed bytes and signed halfwords apart.
class Access<bit isLoad, bits<2> kind, bits<2> mode, bit isUp, dag outputs, dag inputs, string text>
  : Word<!con(!if(isLoad, (outs GPR:$rd), (outs)), outputs), !con(!if(isLoad, (ins), (ins GPR:$rd)), inputs), text> {
  bits<4> p_base;
  bits<32> Inst;
  let Inst{31-26} = { cc, 0b0, !eq(kind, 0) };
  let Inst{24-23} = { mode{1}, isUp };
  let Inst{21-12} = { mode{0}, isLoad, p_base, rd };
  let mayLoad = isLoad;
  let mayStore = !not(isLoad);
}
class ByOffset<bit isLoad, bits<2> kind, bit isByte, bits<2> mode, bit isUp, dag outputs, dag inputs, string text>
  : Access<isLoad, kind, mode, isUp, outputs, inputs, text> {
  bits<12> p_offset;
  let Inst{25} = 0;
  let Inst{22} = !or(isByte, !ne(kind, 0));
  let Inst{11-0} = !if(!eq(kind, 0), p_offset, { p_offset{7-4}, 0b1, kind, 0b1, p_offset{3-0} });
}

// What does the work of `up` if the frame gives an offset beyond `width` bits.
multiclass FarOffsets<Instruction up, Instruction down, int width> {
  def : Widen<(up $r, (ops $base, $offset)), [(down $r, (ops $base, (Negated $offset)))]>;
  def : Widen<(up $r, (ops $base, $offset)),
              [(!cast<Instruction>("ADD_AT_" # width) LR, $base, (Above<width> $offset)),
               (up $r, (ops LR, (Below<width> $offset)))]>;
  def : Widen<(up $r, (ops $base, $offset)), [(MOV32 LR, $offset), (ADD_s LR, $base, LR, 0), (up $r, (ops LR, 0))]>;
}
class AccessPattern<SDPatternOperator operation, RegisterClass RC, Instruction instruction, ComplexPattern address>
  : Pat<!if(instruction.mayLoad, (RC (operation address:$p)), (operation RC:$r, address:$p)),
        !if(instruction.mayLoad, (instruction $p), (instruction $r, $p))>;

multiclass Accesses<string mnemonic, bits<2> kind, bit isByte, SDPatternOperator operation> {
  defvar isLoad = !eq(!substr(mnemonic, 0, 1), "l");
  defvar width = !if(!eq(kind, 0), 12, 8);
  defvar text = mnemonic # "\t$rd, ";
  foreach isUp = [0, 1] in {
    defvar stepping = !if(isUp, (ins GPR:$p_base, Unsigned<width>:$p_offset),
                          (ins GPR:$p_base, Downward<width>:$p_offset));
    defvar way = !if(isUp, "", "_DOWN");
    def NAME # way : ByOffset<isLoad, kind, isByte, 0b10, isUp, (outs), (ins Displaced<isUp, width>:$p), text # "$p">;
    let Constraints = "$p_base = $next" in {
      def NAME # way # "_PRE" : ByOffset<isLoad, kind, isByte, 0b11, isUp, (outs GPR:$next), stepping,
                                         text # "[$p_base, $p_offset]!">;
      def NAME # way # "_POST" : ByOffset<isLoad, kind, isByte, 0b00, isUp, (outs GPR:$next), stepping,
                                          text # "[$p_base], $p_offset">;
    }
  }
  def _INDEX : Access<isLoad, kind, 0b10, true, (outs), (ins !if(!eq(kind, 0), Scaled, Indexed):$p), text # "$p"> {
    bits<4> p_index;
    bits<7> p_shift;
    let Inst{25} = !eq(kind, 0);
    let Inst{22} = isByte;
    let Inst{11-0} = !if(!eq(kind, 0), { p_shift{4-0}, p_shift{6-5}, 0b0, p_index }, { 0b00001, kind, 0b1, p_index });
  }
  defvar up = !cast<Instruction>(NAME);
  defvar down = !cast<Instruction>(NAME # "_DOWN");
  defvar reach = !sub(!shl(1, width), 1);
  let AddedComplexity = 1 in {
    def : AccessPattern<operation, GPR, down, Backward<reach>>;
    def : AccessPattern<operation, GPR, !cast<Instruction>(NAME # "_INDEX"), !if(!eq(kind, 0), scaled, indexed)> {
      let AddedComplexity = 4;
    }
  }
  defm : FarOffsets<up, down, width>;

  // An addition to the base, before or after the access, becomes part of it.
  defvar operands = !if(isLoad, (ops $r, $base, $base, $n), (ops $base, $r, $base, $n));
  let Apart = ["base"] in
    foreach way = ["", "_DOWN"] in {
      defvar step = (!cast<Instruction>(!if(!empty(way), ADD_i, SUB_i)) GPR:$base, $base, (ops UImm<8>:$n));
      defvar before = !setdagop(operands, !cast<Instruction>(NAME # way # "_PRE"));
      def : Fuse<(up $r, (ops $base, 0)), step, [!setdagop(operands, !cast<Instruction>(NAME # way # "_POST"))]>;
      def : Fuse<step, (up $r, (ops $base, 0)), [before]>;
      def : Fuse<(!cast<Instruction>(NAME # way) $r, (ops $base, $n)), step, [before]>;
    }
}
multiclass NarrowAccesses<string mnemonic, bits<2> kind, bit isByte, SDPatternOperator operation>
  : Accesses<mnemonic, kind, isByte, operation> {
  def : AccessPattern<operation, GPR, !cast<Instruction>(NAME), Upward<!if(!eq(kind, 0), 4095, 255)>>;
}
defm LDR   : Accesses<"ldr", 0, false, load>;
defm STR   : Accesses<"str", 0, false, store>;
defm LDRB  : NarrowAccesses<"ldrb", 0, true, zextloadi8>;
defm STRB  : NarrowAccesses<"strb", 0, true, truncstorei8>;
defm LDRH  : NarrowAccesses<"ldrh", 1, false, zextloadi16>;
defm STRH  : NarrowAccesses<"strh", 1, false, truncstorei16>;
defm LDRSB : NarrowAccesses<"ldrsb", 2, false, sextloadi8>;
defm LDRSH : NarrowAccesses<"ldrsh", 3, false, sextloadi16>;

// Words are joined only if they are aligned, so the others hide in pseudo-instructions.
def IsAligned : Guard<[{ dag[root].access().align.bytes() >= 4 }]>;
def LDR_UNALIGNED : Pseudo<(outs GPR:$r), (ins Displaced<true, 12>:$p), [(LDR $r, $p)]> { let mayLoad = true; }
def STR_UNALIGNED : Pseudo<(outs), (ins GPR:$r, Displaced<true, 12>:$p), [(STR $r, $p)]> { let mayStore = true; }
foreach name = ["LDR", "STR"] in {
  defvar operation = !if(!eq(name, "LDR"), load, store);
  defvar unaligned = !cast<Instruction>(name # "_UNALIGNED");
  def : AccessPattern<operation, GPR, !cast<Instruction>(name), Upward<4095>>, When<IsAligned>;
  def : AccessPattern<operation, GPR, unaligned, Upward<4095>>;
  defm : FarOffsets<unaligned, !cast<Instruction>(name # "_DOWN"), 12>;
}
def : Moves<GPR, (MOV_s $dst, $src, 0), (STR $reg, inSlot), (LDR $reg, inSlot)>;

// An even register and the next.
multiclass Pairs<Instruction single, string mnemonic> {
  foreach n = !range(0, 12, 2) in {
    defvar even = !cast<Register>("R" # n);
    defvar odd = !cast<Register>("R" # !add(n, 1));
    def NAME # n : Word<!if(single.mayLoad, (outs even:$_even, odd:$_odd), (outs)),
                        !con(!if(single.mayLoad, (ins), (ins even:$_even, odd:$_odd)), (ins Displaced<true, 8>:$p)),
                        mnemonic # "\t$_even, $_odd, $p"> {
      bits<4> p_base;
      bits<8> p_offset;
      let rd = n;
      bits<32> Inst = { cc, 0b00011100, p_base, rd, p_offset{7-4}, 0b11, single.mayStore, 0b1, p_offset{3-0} };
      let mayLoad = single.mayLoad;
      let mayStore = single.mayStore;
    }
    defvar pair = !cast<Instruction>(NAME # n);
    let Apart = !if(single.mayLoad, ["r"], []<string>) in {
      def : Fuse<(single even:$r, (ops $base, $at)), (single odd:$s, (ops $base, (Plus<4> $at))),
                 [(pair $r, $s, (ops $base, $at))]>;
      def : Fuse<(single odd:$r, (ops $base, $at)), (single even:$s, (ops $base, (Plus<-4> $at))),
                 [(pair $s, $r, (ops $base, (Plus<-4> $at)))]>;
    }
  }
}
defm LDRD : Pairs<LDR, "ldrd">;
defm STRD : Pairs<STR, "strd">;

// `mode` says whether to step before each word, and whether upwards.
class Several<bit isLoad, bits<2> mode, bit writesBack, dag base, string text>
  : Word<(outs), !con(base, (ins register_list:$list)), text # "$list"> {
  bits<16> list_mask;
  bits<32> Inst = { cc, 0b100, mode, 0b0, writesBack, isLoad, a, list_mask };
  let mayLoad = isLoad;
  let mayStore = !not(isLoad);
}
foreach single = [LDR, STR] in
  foreach isBefore = [0, 1] in {
    defvar mnemonic = !if(single.mayLoad, "ldm", "stm") # !if(isBefore, "ib", "");
    def !toupper(mnemonic) : Several<single.mayLoad, !add(isBefore, isBefore, 1), false, (ins GPR:$a), mnemonic
                                     # "\t$a, ">;
    def : Multiple<single, !cast<Instruction>(!toupper(mnemonic)), !mul(isBefore, 4)>;
  }
let Defs = [SP] in {
  def PUSH_ONE : ByOffset<false, 0, false, 0b11, false, (outs), (ins), "push\t{$rd}"> {
    let p_base = 13;
    let p_offset = 4;
  }
  def POP_ONE : ByOffset<true, 0, false, 0b00, true, (outs), (ins), "pop\t{$rd}"> {
    let p_base = 13;
    let p_offset = 4;
  }
  let a = 13 in {
    def PUSH : Several<false, 0b10, true, (ins), "push\t">;
    def POP : Several<true, 0b01, true, (ins), "pop\t">;
  }
}
