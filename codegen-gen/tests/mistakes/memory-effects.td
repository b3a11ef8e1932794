include "toy.td"

def LX : Registers<0x40, "lx", [(set GPR:$d, (load (add $a, $b)))]>;
def : Pat<(abs GPR:$a), (LW $a, 0)>;
def : Pat<(store GPR:$v, (add $p, $q)), (ADD $v, (ADD $p, $q))>;
