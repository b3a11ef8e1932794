include "toy.td"

def FPR : RegisterClass<[f32], (add R1)>;
def : Moves<FPR, (ADDI $dst, $src, 0), (SW $reg, $slot, 0), (LW $reg, $slot, 0)>;
def : Pat<(f32 (load $p)), (retype (LW $p, 0))>;
def : Pat<(store f32:$v, $p), (SW (retype $v), $p, 0)>;

def : Pat<(smin GPR:$a, FPR:$b), (ADD $a, $b)>;
def : Pat<(fadd FPR:$a, $b), (ADD $a, $b)>;
