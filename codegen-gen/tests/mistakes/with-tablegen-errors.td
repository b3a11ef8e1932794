include "toy.td"

def NOR : Registers<0x40, "nor", [(set GPR:$d, (not (orr $a, $b)))]>;
def : Pat<(rotl GPR:$a, GPR:$b), (SHL $a)>;

// This is wrong only because of the above.
def : Pat<(not GPR:$a), (NOR $a)>;
