include "toy.td"

def : Pat<(add GPR:$a, uimm5:$c), (ORI $a, $c)>;
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>, Requires<[HasMultiplier]>;
def : Pat<(rotl GPR:$a, GPR:$n), (SHL $a, $n)> { let AddedComplexity = 10; }
def : Pat<(rotl GPR:$a, 1), (ADD $a, $a)>;
