include "toy.td"

def : Pat<(rotl GPR:$a, GPR:$b), (SHLI $a, $b)>;
def : Pat<(rotr GPR:$a, uimm5:$b), (SRL $a, $b)>;
def : Pat<(abs GPR:$a), (AND $a, 1)>;
