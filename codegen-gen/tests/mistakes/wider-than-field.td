include "toy.td"

def simm20 : SImm<20>;
def ADDL : Constant<0x40, (outs GPR:$d), (ins GPR:$a, simm20:$imm), "addl $d, $a, $imm">;
def NOR : Registers<0x41, "nor"> { let Inst{19} = 1; }
def SKIP : Bare<0x42, "skip $count", []> { let InOperandList = (ins uimm5:$count); }
