include "toy.td"

def Pair : RegisterClass<[f64], (add R1)>;
def : Moves<Pair, (ADDI $dst, $src, 0), (SW $reg, $slot, 0), (LW $reg, $slot, 0)>;

def : Pat<(load (add $p, simm16:$offset)), (retype (LW $p, $offset))>;
def : Pat<(store $v, (add $p, simm16:$offset)), (SW (retype $v), $p, $offset)>;
def : Combine<(ctpop $x), (zext (trunc $x))>;
