#define NO_SRA
include "toy.td"

// Operands that are dropped on purpose, or that only a guard needs.
def : Pat<(mul GPR:$_a, 0), (LI 0)>;
def : Pat<(select $_, GPR:$a, $a), (ADDI $a, 0)>;
def : Pat<(mul GPR:$a, imm:$c), (SHLI $a, 1)>, If<[{ c == 2 }]>;

// A guard or a feature leaves room for the next pattern.
def : Pat<(mul GPR:$a, imm:$c), (SHLI $a, 2)>, If<[{ c == 4 }]>;
def : Pat<(mul GPR:$a, 3), (MUL $a, (LI 3))>;
def : Pat<(mul GPR:$a, 3), (ADD $a, (SHLI $a, 1))>;

// Narrower constants fit.
def even : UImm<4, 1>, ImmLeaf<i32, [{ imm != 6 }]>;
def : Pat<(sub GPR:$a, even:$c), (SUB $a, (ORI (LI 0), $c))>;

// An instruction that fixes an operand of another, and two that their registers tell apart.
def MOVE : Constant<0x02, (outs GPR:$d), (ins GPR:$a), "move $d, $a"> { let Inst{7-0} = 0x03; let imm = 0; }
def Low : RegisterClass<[i32], (sequence "R%u", 1, 7)>;
def High : RegisterClass<[i32], (sequence "R%u", 8, 13)>;
foreach class_ = [Low, High] in {
  def : Moves<class_, (ADDI $dst, $src, 0), (SW $reg, $slot, 0), (LW $reg, $slot, 0)>;
  def : Constant<0x40, (outs class_:$d), (ins GPR:$a, simm16:$imm), "peek $d, $a, $imm">;
}

// What is declared unsupported is no hole, nor is what needs it.
def : Unsupported<[sra], [i32], "the toy shifts in only zeros">;
