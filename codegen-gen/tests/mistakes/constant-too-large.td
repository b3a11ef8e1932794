include "toy.td"

def : Pat<(abs GPR:$a), (ANDI $a, 0x7FFFFFFF)>;
def : Pat<(and GPR:$a, 0x1FFFFFFFF), (ADDI $a, 0)>;
def : Pat<(rotl GPR:$a, imm:$n), (SHLI $a, $n)>;
def uimm16 : UImm<16>;
def : Pat<(umin GPR:$a, uimm16:$n), (ANDI $a, $n)>;
def small : ImmLeaf<i32, [{ imm.unsigned_abs() < 100 }]>;
def : Pat<(umax GPR:$a, small:$n), (ORI $a, $n)>;
