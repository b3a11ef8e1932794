#define NO_SUB
include "toy.td"

def ToyNegate : SDNode<SDTIntUnaryOp>;
def : Expand<(sub i32:$a, $b), (add $a, (ToyNegate $b))>;
def : Expand<(ToyNegate $x), (sub 0, $x)>;
