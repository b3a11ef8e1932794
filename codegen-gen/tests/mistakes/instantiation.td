include "toy.td"

class ByConstant<SDNode operation, Instruction instruction>
  : Pat<(operation GPR:$a, imm:$c), (instruction $a, $c)>;
multiclass Rotates {
  def L : ByConstant<rotl, SHLI>;
}
multiclass Bits {
  defm ROT : Rotates;
}
defm BIT : Bits;
