#define NO_SUB
#define NO_SRA
include "toy.td"

// Neither a feature nor a guard can be counted on.
def SUB : Registers<0x14, "sub", [(set GPR:$d, (sub $a, $b))]>, Requires<[HasMultiplier]>;
def SRA : Registers<0x15, "sra">;
def : Pat<(sra GPR:$a, $b), (SRA $a, $b)>, If<[{ true }]>;
def : Libcall<sra, [i64], "">;

def ToyReverse : SDNode<SDTIntUnaryOp>;
def : Expand<(bitreverse i32:$x), (ToyReverse $x)>;
