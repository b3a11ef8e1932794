// Shifts, and rotations under a mask. Bits are counted from the most significant.

// The amount is written as an address.
multiclass Shift<string mnemonic, int opcode, ValueType type, SDNode operation> {
  let Defs = !if(!eq(operation, sra), [CC], []<Register>) in {
    def _BY : RSY<opcode, (outs GPR:$t), (ins GPR:$b), mnemonic>;
    def "" : Long<opcode, (outs GPR:$t), (ins GPR:$b, uimm6:$n), mnemonic # "\t$t, $b, $n"> {
      bits<6> n;
      let Second = { t, b };
      let p_base = 0;
      let p_offset = { 0b00000000000000, n };
    }
  }
  defvar variable = !cast<Instruction>(NAME # "_BY");
  def : Pat<(operation type:$a, $n), (variable $a, (ops $n, 0))>;
  def : Pat<(operation type:$a, (and $n, 63)), (variable $a, (ops $n, 0))>;
}
multiclass LongShift<string mnemonic, int opcode, SDNode operation, ValueType type = i64>
  : Shift<mnemonic, opcode, type, operation> {
  def : Pat<(operation type:$a, uimm6:$n), (!cast<Instruction>(NAME) $a, $n)>;
}
multiclass WordShift<string mnemonic, int short, int opcode, SDNode operation> {
  defm K : Shift<mnemonic # "k", opcode, i32, operation>;
  def "" : Short<short, (outs GPR:$t), (ins GPR:$a, uimm6:$n), mnemonic # "\t$t, $n">, Tied,
      Selects<(set GPR:$t, (operation i32:$a, uimm6:$n))> {
    bits<6> n;
    let Second = { t, 0b0000 };
    let p_base = 0;
    let p_offset = { 0b000000, n };
    let Defs = !if(!eq(operation, sra), [CC], []<Register>);
  }
  def : Untie<(!cast<Instruction>(NAME) $t, $a, $n), (!cast<Instruction>(NAME # "K") $t, $a, $n)>;
}
defm SLL : WordShift<"sll", 0x89, 0xEBDF, shl>;
defm SRL : WordShift<"srl", 0x88, 0xEBDE, srl>;
defm SRA : WordShift<"sra", 0x8A, 0xEBDC, sra>;
defm SLLG : LongShift<"sllg", 0xEB0D, shl>;
defm SRLG : LongShift<"srlg", 0xEB0C, srl>;
defm SRAG : LongShift<"srag", 0xEB0A, sra>;
defm RLLG : LongShift<"rllg", 0xEB1C, rotl>;
defm RLL  : LongShift<"rll", 0xEB1D, rotl, i32>;

def : Pat<(mulhs i32:$a, $b), (SRLG (MSGR (LGFR $a), (LGFR $b)), 32)>;
def : Pat<(mulhu i32:$a, $b), (SRLG (MSGR (LLGFR $a), (LLGFR $b)), 32)>;
def : Pat<(ctpop i32:$a), (SRL (MSFI (POPCNT $a), 0x01010101), 24)>;
def : Pat<(ctpop i64:$a), (SRLG (MSGR (POPCNT $a), (LI64 0x0101010101010101)), 56)>;

// They rotate `$b`, and combine its bits from `$first` to `$last` with those of `$a`.
class Selected<string mnemonic, bits<8> opcode, dag kept>
  : Format<(outs GPR:$t), !con(kept, (ins GPR:$b, uimm8:$first, uimm8:$last, uimm6:$n)),
           mnemonic # "\t$t, $b, $first, $last, $n">, WritesFlags {
  bits<8> first;
  bits<8> last;
  bits<6> n;
  bits<48> Inst = { 0b11101100, t, b, first, last, 0b00, n, opcode };
}
def RISBG : Selected<"risbg", 0x55, (ins GPR:$a)>, Tied;
def ROSBG : Selected<"rosbg", 0x56, (ins GPR:$a)>, Tied;
def RXSBG : Selected<"rxsbg", 0x57, (ins GPR:$a)>, Tied;
// With 128 added to `$last`, the other bits become zero.
def RISBG_ALONE : Selected<"risbg", 0x55, (ins)>, AliasOf<RISBG>;

// `steps` make a `RotatedField` of the source.
class Shape<dag source, string steps> {
  dag Source = source;
  string Field = "RotatedField::whole(bits)" # steps;
}
defvar shifted = [Shape<(shl GPR:$a, uimm6:$n), ".left(n)">, Shape<(srl GPR:$a, uimm6:$n), ".right(n)">];
defvar masked = [Shape<(and GPR:$a, imm:$c), ".masked(c)">,
                 Shape<(and (shl GPR:$a, uimm6:$n), imm:$c), ".left(n).masked(c)">,
                 Shape<(and (srl GPR:$a, uimm6:$n), imm:$c), ".right(n).masked(c)">,
                 Shape<(shl (and GPR:$a, imm:$c), uimm6:$n), ".masked(c).left(n)">];
defvar widened = [Shape<(shl (i64 (zext i32:$a)), uimm6:$n), ".masked(0xFFFF_FFFF).left(n)">,
                  Shape<(i64 (zext (srl i32:$a, uimm6:$n))), ".masked(0xFFFF_FFFF).right(n)">,
                  Shape<(i64 (zext (and i32:$a, imm:$c))), ".masked(c & 0xFFFF_FFFF)">];
foreach shape = masked # widened in {
  defvar f = shape.Field;
  def : Pat<shape.Source, (RISBG_ALONE $a, f # ".first(64)", f # ".last(64) + 128", f # ".amount(64)")>,
      If<f # ".is_run()"> {
    let AddedComplexity = 1;
  }
}
foreach shape = shifted # masked in {
  defvar f = shape.Field;
  foreach operation = [or, xor] in
    def : Pat<(operation $kept, shape.Source),
              (!cast<Instruction>(!if(!eq(operation, or), "ROSBG", "RXSBG")) $kept, $a, f # ".first(64)",
               f # ".last(64)", f # ".amount(64)")>,
        If<f # ".is_run() && !dag.is_constant(kept)">;
}
