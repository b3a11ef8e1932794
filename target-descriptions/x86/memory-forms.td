// For assembly, the form on memory of each instruction that has a register in that place, unless it is described.

defvar withModRM = !filter(it, !instances<Inst>(),
                      !if(!empty(it.Encoding), false, !match(!repr(it.Encoding[0]), "^[(](modrm|vex|symmetric_vex) ")));
class Shape<Inst it> {
  dag Fields = it.Encoding[0];
  bit IsVex = !gt(!size(Fields), 6);
  // The operand in the place of memory, and all operands as inputs.
  string Name = !getdagname(Fields, !sub(!size(Fields), 1));
  dag Operands = !con(!setdagop(it.OutOperandList, ins), it.InOperandList);
  bit OnMemory = !match(!repr(Operands), "mem:");
  string Key = "<" # !substr(it.AsmString, 0, !find(it.AsmString, "\t")) # !getdagarg<int>(Fields, 1)
      # !getdagarg<int>(Fields, 3) # !if(IsVex, !cast<string>(!getdagarg<int>(Fields, 4)), "") # ">";
}
defvar described = !interleave(!foreach(it, !filter(it, withModRM, Shape<it>.OnMemory), Shape<it>.Key), "");
// These take only registers there, or would need a further suffix.
defvar onlyRegisters = "^(v?(p?movmsk|maskmovdqu|mov(hl|lh)ps|pextrw|movs[sd]\t|ps(ll|rl|ra)[wdq]+\t[$]imm)|vcvtt?pd2"
    # "|vp?gather|rd(rand|seed|[fg]sbase|ssp|pid)|wr[fg]sbase)|[$]a, [$]a";

foreach it = withModRM in {
  defvar shape = Shape<it>;
  if !and(!not(shape.OnMemory), !eq(!find(described, shape.Key), -1), !not(!match(it.AsmString, onlyRegisters))) then {
    defvar operands = !setdagarg(shape.Operands, shape.Name, mem);
    def : Asm<!if(!empty(it.Constraints), operands, !setdagname(operands, "a", "_a")), it.AsmString,
              !listconcat([!if(shape.IsVex, !setdagop(shape.Fields, vex), shape.Fields)], !tail(it.Encoding))>,
        Requires<it.Predicates>;
  }
}
