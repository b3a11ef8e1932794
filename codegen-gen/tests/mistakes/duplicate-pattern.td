include "toy.td"

def : Pat<(and GPR:$x, GPR:$y), (OR $x, $y)>;
def : Pat<(xor (shl GPR:$a, 1), GPR:$b), (XOR (ADD $a, $a), $b)>;
def : Pat<(xor GPR:$b, (shl GPR:$a, 1)), (XOR $b, (ADD $a, $a))>;
def : Combine<(xor (xor $x, $y), $y), (replace $x)>;
def : Combine<(xor (xor $a, $b), $b), (replace $a)>;
