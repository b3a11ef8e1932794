// Virtual machines.

// At most one of the next two records says that the target is a virtual machine. Its functions have as many variables
// as they like, its calls pass by position, and `brind` takes the index of a case.

// The output is WebAssembly. Each register has the name and the number of its type, and the allocator's choice among
// them is that of a variable. Instructions take their register operands from the stack, and leave their output there.
// An `ElfType` is the type of a relocation, and the stack pointer the name of a global. `OppositeBranches` may name
// comparisons.
class StackMachine {
  // These three take the number of a variable.
  Instruction Get;
  Instruction Set;
  Instruction Tee;
  Instruction Discard;
  Instruction Constant;
  Instruction Not;
  Instruction OpenBlock;
  Instruction OpenLoop;
  Instruction EndBlock;
  Instruction EndLoop;
  // Its destinations follow its operand.
  Instruction Table;
  Instruction Unreachable;
}
// The output is PTX. Each class has one register, whose name starts those of its values. A routine is a name and a
// text.
class PtxMachine<list<list<string>> routines> { list<list<string>> Routines = routines; }
// An instruction of such a machine. Its encoding needs no registers, and in PTX it needs none.
class VirtualInstruction : Instruction;
