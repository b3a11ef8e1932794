include "toy.td"

def PUSH : Format<0x40, (outs), (ins GPR:$a), "push $a"> {
  bits<4> a;
  let Inst{11-8} = a;
  let Inst{31-11} = 0;
}
def POP : Format<0x41, (outs GPR:$d), (ins), "pop $d"> {
  bits<4> d;
  let Inst{9-6} = d;
  let Inst{31-10} = 0;
}
def HALT : Format<0x42, (outs), (ins), "halt"> { let Inst{31-12} = 0; }
