// Arithmetic and constants.

multiclass Operation<string mnemonic, int op3, SDPatternOperator operation> : Binary<mnemonic, op3> {
  def : Pat<(GPR (operation $a, $b)), (!cast<Instruction>(NAME) $a, $b)>;
  def : Pat<(GPR (operation $a, simm13:$c)), (!cast<Instruction>(NAME # "I") $a, $c)>;
}
multiclass Inverting<string mnemonic, int op3, SDNode operation> : Binary<mnemonic, op3> {
  def : Pat<(GPR (operation $a, (not $b))), (!cast<Instruction>(NAME) $a, $b)>;
}
defm ADD  : Operation<"add", 0, add>;
defm AND  : Operation<"and", 1, and>;
defm OR   : Operation<"or", 2, or>;
defm XOR  : Operation<"xor", 3, xor>;
defm SUB  : Binary<"sub", 4>;
defm ANDN : Inverting<"andn", 5, and>;
defm ORN  : Inverting<"orn", 6, or>;
defm XNOR : Binary<"xnor", 7>;
defm MULX : Operation<"mulx", 9, mul>;
def : Pat<(GPR (sub $a, $b)), (SUB $a, $b)>;
def : Pat<(GPR (not (xor $a, $b))), (XNOR $a, $b)>;
def MOV  : OfRegisters<(outs GPR:$d), (ins GPR:$b), "mov\t$b, $d", 2> { let a = 0; }
def MOVI : WithNumber<(outs GPR:$d), (ins simm13:$imm), "mov\t$imm, $d", 2> { let a = 0; }
def POPC : OfRegisters<(outs GPR:$d), (ins GPR:$b), "popc\t$b, $d", 0x2E>, Requires<[Predicate<[Popc]>]> {
  let a = 0;
  let Pattern = [(set GPR:$d, (ctpop i64:$b))];
}

multiclass Shift<string mnemonic, bits<6> op3, SDNode operation> {
  foreach isWide = [0, 1] in {
    defvar X = !if(isWide, "X", "");
    defvar type = !if(isWide, i64, i32);
    defvar amount = UImm<!add(5, isWide)>;
    def X : OfRegisters<(outs GPR:$d), (ins GPR:$a, GPR:$b), mnemonic # !tolower(X) # "\t$a, $b, $d", op3,
                        !shl(isWide, 7)> {
      let Pattern = [(set GPR:$d, (operation type:$a, $b))];
    }
    def X # "I" : Inst<(outs GPR:$d), (ins GPR:$a, amount:$n), mnemonic # !tolower(X) # "\t$a, $n, $d"> {
      bits<5> d;
      bits<5> a;
      bits<6> n;
      bit Wide = isWide;
      bits<32> Inst = { 0b10, d, op3, a, 0b1, Wide, 0b000000, n };
      let Pattern = [(set GPR:$d, (operation type:$a, amount:$n))];
    }
    def : Pat<(operation type:$a, (and $n, !sub(type.Width, 1))), (!cast<Instruction>(NAME # X) $a, $n)>;
  }
}
defm SLL : Shift<"sll", 0x25, shl>;
defm SRL : Shift<"srl", 0x26, srl>;
defm SRA : Shift<"sra", 0x27, sra>;

// Extensions. The shifts of 32 bits fill the upper half.
def : Pat<(i32 (trunc i64:$a)), (retype $a)>;
def : Pat<(i64 (anyext i32:$a)), (retype $a)>;
def : Pat<(i64 (zext i32:$a)), (retype $a)>, If<[{ hooks::is_extended(dag, a, false) }]>;
def : Pat<(i64 (sext i32:$a)), (retype $a)>, If<[{ hooks::is_extended(dag, a, true) }]>;
def : Pat<(i64 (zext i32:$a)), (SRLI $a, 0)>;
def : Pat<(i64 (sext i32:$a)), (SRAI $a, 0)>;
def : Pat<(sext_inreg_i32 i64:$a), (SRAI $a, 0)>;
def : Pat<(sra (shl i64:$a, 32), 32), (SRAI $a, 0)>;
def : Pat<(and i64:$a, 0xFFFFFFFF), (SRLI $a, 0)>;
def wide_mask : PatLeaf<(imm), [{ imm > 4095 && imm & imm.wrapping_add(1) == 0 }]>;
defvar spareBits = [{ c.leading_zeros().into() }];
def : Pat<(and $a, wide_mask:$c), (SRLXI (SLLXI $a, spareBits), spareBits)>;

// A division traps, so it must not run in vain.
let hasSideEffects = true in {
  defm UDIVX : Binary<"udivx", 0x0D>;
  defm SDIVX : Binary<"sdivx", 0x2D>;
}
def : Pat<(udiv i64:$a, $b), (UDIVX $a, $b)>;
def : Pat<(sdiv i64:$a, $b), (SDIVX $a, $b)>;
def : Expand<(udiv i32:$a, $b), (trunc (udiv (i64 (zext $a)), (zext $b)))>;
def : Expand<(sdiv i32:$a, $b), (trunc (sdiv (i64 (sext $a)), (sext $b)))>;
def : Expand<(urem i32:$a, $b), (sub $a, (mul (udiv $a, $b), $b))>,
    If<[{ dag.constant_value(b).is_none_or(|b| b.count_ones() != 1) }]>;
def : Expand<(srem i32:$a, $b), (sub $a, (mul (sdiv $a, $b), $b))>;
def : Pat<(mulhu i32:$a, $b), (SRLXI (MULX (SRLI $a, 0), (SRLI $b, 0)), 32)>;
def : Pat<(mulhs i32:$a, $b), (SRLXI (MULX (SRAI $a, 0), (SRAI $b, 0)), 32)>;

// Constants. As one pseudo-instruction, the allocator can make them again rather than spill them.
def SETHI : Inst<(outs GPR:$d), (ins uimm22:$imm), "sethi\t$imm, $d"> {
  bits<5> d;
  bits<22> imm;
  bits<32> Inst = { 0b00, d, 0b100, imm };
}
def High22 : BitField<10, 22>;
def Word   : BitField<0, 32>;
class Inverted<int first, int width> : BitField<first, width> { let Negates = true; let Bias = -1; }
def SET : Pseudo<(outs GPR:$d), (ins UImm<32>:$c), [(SETHI $d, (High22 $c)), (ORI $d, $d, (BitField<0, 10> $c))]>;
def SET_NEGATIVE : Pseudo<(outs GPR:$d), (ins SImm<33>:$c),
                          [(SETHI $d, (Inverted<10, 22> $c)), (XNORI $d, $d, (Inverted<0, 10> $c))]>;
def : Pat<(GPR simm13:$c), (MOVI $c)>;
def : Pat<(GPR UImm<22, 10>:$c), (SETHI (High22 $c))>;
def : Pat<(i32 imm:$c), (SET (Word $c))>;
def : Pat<(i64 UImm<32>:$c), (SET $c)>;
def : Pat<(i64 SImm<33>:$c), (SET_NEGATIVE $c)>, If<[{ c < 0 }]>;
defvar zeros = [{ c.trailing_zeros().into() }];
defvar rest = [{ c >> c.trailing_zeros() }];
def : Pat<(i64 imm:$c), (SLLXI (MOVI rest), zeros)>, If<[{ (-4096..4096).contains(&(c >> c.trailing_zeros())) }]>;
def : Pat<(i64 imm:$c), (SRLXI (MOVI -1), spareBits)>, If<[{ c.trailing_ones() + c.leading_zeros() == 64 }]>;
def : Pat<(i64 imm:$c), (SLLXI (SET (BitField<32, 32> $c)), 32)>, If<[{ c as u32 == 0 }]>;
def : Pat<(i64 imm:$c), (OR (SLLXI (SET (BitField<32, 32> $c)), 32), (SET (Word $c)))>;

// `wide` takes the number in a register.
multiclass WidensBy<dag source, dag wide> {
  def : Widen<source, [(SET Scratch, $c), wide]>;
  def : Widen<source, [(SET_NEGATIVE Scratch, $c), wide]>;
}
defm : WidensBy<(ADDI $d, $a, $c), (ADD $d, $a, Scratch)>;
defm : WidensBy<(ANDI $d, $a, $c), (AND $d, $a, Scratch)>;
