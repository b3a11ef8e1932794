include "toy.td"

def : Pat<(mul GPR:$a, imm:$c), (SHLI $a, 1)>, If<[{ c == }]>;
def Log : SDNodeXForm<[{ return (int64_t)Log2(imm); }]>;
def : Pat<(udiv GPR:$a, imm:$c), (SRLI $a, (Log $c))>;
def : Pat<(sdiv GPR:$a, imm:$c), (SRLI $a, (Log $c))>;
