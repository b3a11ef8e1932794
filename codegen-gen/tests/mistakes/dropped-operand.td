include "toy.td"

def : Pat<(rotl GPR:$a, GPR:$b), (SHL $a, $a)>;
def : Pat<(rotr GPR:$a, uimm5), (SRLI $a, 1)>;
def : Combine<(sub (add $x, $y), $z), (replace $x)>;
