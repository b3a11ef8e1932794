include "toy.td"

def : Patt<(mul GPR:$a, 2), (ADD $a, $a)>;
def : Pat<(mul GPR:$a, 4), (SHLL $a, 2)>;
def : Pat<(mull GPR:$a, 8), (SHLI $a, 3)>;
def NOR : Registers<0x40, "nor"> { let isComutable = true; }
