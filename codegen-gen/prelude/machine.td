// Registers, operands, instructions and frames.

class Register<string name, int encoding = 0, int dwarf = encoding> {
  string AsmName = name;
  // The names of its narrower views; a class chooses one by `NameIndex`, counting `AsmName` as 0.
  list<string> AltNames = [];
  int HWEncoding = encoding;
  int DwarfNumber = dwarf;
  // For a tuple: its parts, least significant first.
  list<Register> SubRegs = [];
}
// In `Defs` and `Uses`, stands for the condition flags.
class FlagsRegister<string name> : Register<name>;
def noreg : Register<"noreg">;

// Sets of registers are made with `add`, `sub`, and `(sequence "X%u", first, last)`.
def sequence;

// A type is legal if a class holds it. Values of the type live in the first class that does.
class RegisterClass<list<ValueType> types, dag members> {
  list<ValueType> RegTypes = types;
  // In order of preference.
  dag MemberList = members;
  int NameIndex = 0;
  // In bits.
  int Size = !mul(types[0].Width, !if(types[0].Lanes, types[0].Lanes, 1));
}

// How values of a class are moved: templates over `$dst` and `$src`, and over `$reg` and `$slot`.
class Moves<RegisterClass class_, dag copy, dag spill, dag reload> {
  RegisterClass Class = class_;
  list<dag> Copy = [copy];
  list<dag> Spill = [spill];
  list<dag> Reload = [reload];
}

class Relocation<int elfType, int bytes, string base = "Absolute"> {
  int ElfType = elfType;
  int Bytes = bytes;
  // What is subtracted from the address: "Absolute" (nothing), "Field" or "InstructionEnd".
  string Base = base;
  string AsmPrefix = "";
  string AsmSuffix = "";
  // Whether data of this size uses it.
  bit ForData = false;
  // Whether the linker must see the symbol itself, not its section and an offset.
  bit NeedsSymbol = false;
}

// The multiples of 2^shift that fit in `width` bits once divided by it. In a pattern it matches such a constant.
class Immediate<int width, bit signed, int shift = 0> {
  int Width = width;
  bit Signed = signed;
  int Shift = shift;
  string AsmPrefix = "";
}
class SImm<int width, int shift = 0> : Immediate<width, true, shift>;
class UImm<int width, int shift = 0> : Immediate<width, false, shift>;
class BranchTarget<int width, int shift, Relocation relocation> : SImm<width, shift> {
  Relocation Fixup = relocation;
}

// Several operands as one, written `(ops ...)` in results. A stack slot may stand in the place of a register if an
// immediate offset follows it. `PrintMethod` names a `fn(&mut Printer, usize)` in hooks.rs.
class CompoundOperand<dag parts, string printMethod> {
  dag MIOperandInfo = parts;
  string PrintMethod = printMethod;
}

// The pieces of an `Encoding`: `(bytes 0x0F, 0x05)`, `(value $imm)`, and a target's own, each of which names a
// `fn(&mut Encoder, &[Argument])` in hooks.rs.
def bytes;
def value;
class EncoderPiece<string function> { string Function = function; }

// In a template, `(LABEL label:$name)` defines a label that `label:$name` refers to.
def label;
// In a `SpillForm`, marks the operands that are in the slot.
def slot;

class Instruction {
  // Each operand is a register class, one fixed register, an `Immediate` or a `CompoundOperand`.
  dag OutOperandList = (outs);
  dag InOperandList = (ins);
  // `$name` or `${name}` is an operand, and `$$` a dollar sign.
  string AsmString = "";
  list<dag> Pattern = [];
  list<Predicate> Predicates = [];
  int AddedComplexity = 0;
  // Separated by commas: "$src = $dst" and "@earlyclobber $dst".
  string Constraints = "";
  list<Register> Defs = [];
  // Only the flags; any other register that it reads is an operand. In a result, the flags are its last argument.
  list<Register> Uses = [];

  // Either this, or a field `bits<N> Inst` whose bits come from fields named as the operands are.
  list<dag> Encoding = [];
  // For a pseudo-instruction: what replaces it once registers are allocated.
  list<dag> Expansion = [];

  bit mayLoad = false;
  bit mayStore = false;
  bit hasSideEffects = false;
  bit isCall = false;
  bit isReturn = false;
  bit isBranch = false;
  bit isBarrier = false;
  // The tied input and the operand after it may be exchanged.
  bit isCommutable = false;

  // These three let a comparison with zero be dropped.
  bit readsOnlyZeroAndSign = false;
  bit setsFlagsFromResult = false;
  bit testsRegister = false;
}

// Says that an instruction shares its encoding with another on purpose.
class AliasOf<Instruction other> { Instruction Aliased = other; }

// The pipeline's own instructions. It knows them by their order.
class GenericInstruction : Instruction;
foreach name = ["PHI", "COPY", "IMPLICIT_DEF", "ENTRY", "SPILL", "RELOAD", "LABEL", "UNWIND"] in
  def name : GenericInstruction;

// Each is taken exactly when the other is not.
class OppositeBranches<Instruction first, Instruction second> {
  Instruction First = first;
  Instruction Second = second;
}

// These list all operands, outputs first. A name that stands twice asks for the same register, a number or register
// for just that one, and an `Immediate` or class for one that fits.
class InstructionRewrite<dag source, dag result> {
  dag Source = source;
  dag Result = result;
  list<Predicate> Predicates = [];
}
// A smaller instruction that does the same; the first that fits is taken. Branches are relaxed by these too.
class Shorten<dag source, dag result> : InstructionRewrite<source, result>;
// What does the same without the tie, and so saves a copy.
class Untie<dag source, dag result> : InstructionRewrite<source, result>;
// What works directly on a spill slot.
class SpillForm<dag source, dag result> : InstructionRewrite<source, result>;

class Frame {
  Register StackPointer;
  Register FramePointer;
  // Addresses the locals of a frame that is both realigned and of dynamic size.
  Register BasePointer;
  // Under whose DWARF number the return address is found.
  Register ReturnAddress;
  int StackAlignment;
  // How many bytes a call pushes.
  int ReturnAddressBytes = 0;
  int RedZone = 0;
  list<dag> Push;            // $reg
  list<dag> Pop;             // $reg
  list<dag> AddImmediate;    // $reg, $imm
  list<dag> AndImmediate;    // $reg, $imm
  list<dag> OffsetRegister;  // $dst, $src, $imm
  Instruction Jump;
}

class Target<string name> {
  string Name = name;
  string Description = "";
  // The first word of each triple that means this target.
  list<string> Architectures = [name];
  // As `-target-abi` names it.
  string Abi = "default";
  string DataLayout;
  ValueType PointerType;
  bit BigEndian = false;
  int ElfMachine;
  int UnwindSectionType = 1;
  Processor DefaultProcessor;
  // Whether loads and stores work, and are fast, at any alignment.
  bit UnalignedAccess = false;

  string CommentString = "#";
  string RegisterPrefix = "";
  // Entry n is a filler of n + 1 bytes, or empty.
  list<list<int>> Nops = [];
  int FunctionAlignment = 1;
  int LoopAlignment = 1;
}
