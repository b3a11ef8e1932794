include "toy.td"

def : Pat<(add i16:$a, $b), (ADD $a, $b)>;
def : Pat<(fadd $a, $b), (ADD $a, $b)>;
