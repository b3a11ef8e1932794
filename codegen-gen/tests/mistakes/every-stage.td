#define NO_SUB
include "toy.td"

def ToyWide : SDNode<SDTypeProfile<1, 4, []>>;
def Empty : RegisterClass<[i32], (add)>;
def NOR : Registers<0x40, "nor"> { let InOperandList = (ins GPR:$a, i32:$b); }
def NAND : Registers<0x04, "nand">;
def : Pat<(rotl GPR:$a, GPR:$b), (SHL $a)>;

// These are wrong only because of the above.
def : Pat<(not (or GPR:$a, $b)), (NOR $a, $b)>;
def : Pat<(ToyWide GPR:$a, $a, $a, $a), (ADD $a, $a)>;
