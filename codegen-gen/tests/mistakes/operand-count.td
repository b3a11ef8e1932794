include "toy.td"

def : Pat<(rotl GPR:$a), (SHL $a, $a)>;
def : Pat<(rotr GPR:$a, GPR:$b), (SRL $a, $a, $b)>;
