#define NO_SUB
include "toy.td"

def SUB : Registers<0x14, "sub", [(set GPR:$d, (sub $a, $b))]>, Requires<[IsNotPIC]>;
