include "toy.td"

def : Pat<(mul GPR:$value, 2), (ADD $value, $valeu)>;
def NOR : Registers<0x40, "nor"> { let AsmString = "nor $d, $a, $c"; }
def NAND : Registers<0x41, "nand"> { let InOperandList = (ins GPR:$a, GPR:$other); let AsmString = "nand"; }
def SKIP : Bare<0x42, "skip", []> { let InOperandList = (ins word:$count); let Encoding = [(value $cuont)]; }
def MIN : Registers<0x43, "min", [(set GPR:$rd, (smin $a, $b))]>;
