#define NO_SUB
include "toy.td"

// The operation that this was meant for is not reported as a hole as well.
def SUB : Registers<0x14, "sub", [(set GPR:$d, (sub $a, $c))]>;
