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
  // Without these, its types are not legal.
  list<Predicate> Predicates = [];
  // A register outside of the class that reads as zero. An input of the class that is the constant 0 is this one.
  Register Zero = noreg;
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

// `width` bits of an addend from bit `from`, placed at bit `to` of the bytes that are relocated.
class AddendField<int from, int to, int width> {
  int From = from;
  int To = to;
  int Width = width;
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
  // With `ForData`: whether it is for the addresses of code, which this machine writes otherwise.
  bit ForCode = false;
  // Whether it gives debuggers the offset of a thread-local variable in its module's block, in the size of a pointer.
  bit ForThreadOffset = false;
  // The machine adds so many low bits with their sign, so the bits above them are rounded.
  int SignedLowBits = 0;
  // A further relocation, right after these bytes, whose symbol is the place of this one.
  Relocation Companion = ?;
  // Whether the companion has the symbol and the addend of this one instead.
  bit CompanionSharesSymbol = false;
  // Whether it must follow the others of its symbol and addend, because it holds the rest of their addend.
  bit ComesLast = false;
  // If it is set, the companion's symbol is this routine instead. With no companion, the routine just gets a symbol.
  string CompanionRoutine = "";
  // How many bytes of the instruction come before those that the linker is told of.
  int Skipped = 0;
  // The machine measures from so many bytes past the base.
  int Ahead = 0;
  // With `AddendsInPlace`: where the addend goes, rounded by `SignedLowBits`. Without fields it is all the bytes.
  list<AddendField> Addend = [];
  // An addend in place must fit in so many bits, with its sign.
  int AddendBits = 64;
}

// The multiples of 2^shift that fit in `width` bits once divided by it. In a pattern it matches such a constant.
class Immediate<int width, bit signed, int shift = 0> {
  int Width = width;
  bit Signed = signed;
  int Shift = shift;
  // How many of the largest values are left out.
  int Spare = 0;
  string AsmPrefix = "";
  // If there are any, number n is written as entry n.
  list<string> Names = [];
}
class SImm<int width, int shift = 0> : Immediate<width, true, shift>;
class UImm<int width, int shift = 0> : Immediate<width, false, shift>;
class BranchTarget<int width, int shift, Relocation relocation> : SImm<width, shift> {
  Relocation Fixup = relocation;
}

// `(Field $x)`, in a result or a template: some bits of `Bias + x`, or of `Bias - x`. A symbol gets just the bias.
class BitField<int first, int width, bit signed = false> {
  int First = first;
  int Width = width;
  bit Signed = signed;
  int Bias = 0;
  bit Negates = false;
  // Whether the bits stay where they are, rather than move down to bit 0.
  bit InPlace = false;
}
class Plus<int bias> : BitField<0, 64, true> { let Bias = bias; }
class Minus<int bias> : Plus<bias> { let Negates = true; }
def Negated : Minus<0>;
// `(SubRegister<0> $x)`, in a template: a part of a tuple.
class SubRegister<int index> { int Index = index; }

// Several operands as one, written `(ops ...)` in results. A stack slot may stand in the place of a register if an
// immediate offset follows it. It is printed by its `AsmString`, which names its parts, or else by `PrintMethod`, a
// `fn(&mut Printer, usize)` in hooks.rs.
class CompoundOperand<dag parts, string printMethod = ""> {
  string AsmString = ?;
  dag MIOperandInfo = parts;
  string PrintMethod = printMethod;
  // What reads that text: a `fn(&mut Parser, usize) -> Option<()>`.
  string ParseMethod = "";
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
  // For a pseudo-instruction: what replaces it once registers are allocated. As in `Inst`, the part `base` of a
  // compound operand `p` is `p_base`.
  list<dag> Expansion = [];

  bit mayLoad = false;
  bit mayStore = false;
  bit hasSideEffects = false;
  bit isCall = false;
  bit isReturn = false;
  bit isBranch = false;
  bit isBarrier = false;
  // The instruction after it runs before control leaves. Slots are filled after expansion, except in the long form of
  // a branch: that fills its own, but for the last. What can trap must have `hasSideEffects`, or it may run in vain.
  bit hasDelaySlot = false;
  // The tied input and the operand after it may be exchanged.
  bit isCommutable = false;
  // The cycles until its result can be used.
  int Latency = !if(mayLoad, 4, 1);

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
// As a call, it is never copied, has the frame, and ends the life of the flags.
def INLINE_ASM : GenericInstruction { let isCall = true; let hasSideEffects = true; let mayStore = true; }
def ASM_GOTO : GenericInstruction { let isBranch = true; let isBarrier = true; }
def DIRECTIVE : GenericInstruction;

// Each is taken exactly when the other is not.
class OppositeBranches<Instruction first, Instruction second> {
  Instruction First = first;
  Instruction Second = second;
}

// These list all operands, outputs first. A name that stands twice asks for the same register, a number or register
// for just that one, and an `Immediate` or class for one that fits.
class InstructionRewrite<list<dag> source, list<dag> result> {
  list<dag> Source = source;
  list<dag> Result = result;
  // The names of the registers that no other name may stand for.
  list<string> Apart = [];
  list<Predicate> Predicates = [];
}
// A smaller instruction that does the same; the first that fits is taken. Branches are relaxed by these too. An
// only one that takes the same operands, whatever they are, is taken at selection, so it need not have their ties.
class Shorten<dag source, dag result> : InstructionRewrite<[source], [result]>;
// What does the same without the tie, and so saves a copy.
class Untie<dag source, dag result> : InstructionRewrite<[source], [result]>;
// What works directly on a spill slot.
class SpillForm<dag source, dag result> : InstructionRewrite<[source], [result]>;

// What does the work if the frame gives an offset that is out of range. The first whose numbers all fit is taken.
class Widen<dag source, list<dag> result> : InstructionRewrite<[source], result>;
// What does the work of two instructions that are near each other: one instruction, or none. In the second,
// `(Field $x)` asks for that number. The numbers of the result must fit.
class Fuse<dag first, dag second, list<dag> result> : InstructionRewrite<[first, second], result>;

class Home<Register register, int offset> {
  Register Saved = register;
  int Offset = offset;
}

// At most one. A function that calls, or that names `pointer`, starts with `code_`, which points that at `symbol`.
// `$first` and `$second` are the symbol with each relocation. The linker lets callers in the same module enter after
// it, and only they can end in a jump there.
class GlobalEntry<Register pointer, string symbol, list<Relocation> relocations, list<dag> code_> {
  Register Pointer = pointer;
  string Symbol = symbol;
  list<Relocation> Relocations = relocations;
  list<dag> Code = code_;
  // What says so: bits of the symbol's `st_other`, and a directive with the function as `{}`.
  int SymbolBits;
  string Directive;
}

// At most one. An instruction whose `Inst` has `always` in this field can run under a `ConditionCode` instead.
class Predication<int firstBit, int width, int always> {
  int FirstBit = firstBit;
  int Width = width;
  int Always = always;
  // These can't, although they have the field.
  list<Instruction> Except = [];
}
// The suffix ends a mnemonic, before any dot. Only a second spelling lacks the branch that is taken if it holds.
class ConditionCode<string suffix, int code_> {
  string Suffix = suffix;
  int Code = code_;
  Instruction Branch = ?;
}
// Neighbouring accesses by `single`, which has a register, a base and an offset, become `joined`, which has the base
// and a bit for each register's number. The registers must rise with the offsets, which go word by word from `start`.
class Multiple<Instruction single, Instruction joined, int start> {
  Instruction Single = single;
  Instruction Joined = joined;
  int Start = start;
}

class Frame {
  Register StackPointer;
  // If that can't be the base of an address: the register that holds its value from the prologue on.
  Register StackPointerCopy = noreg;
  // How far above the stack pointer the last byte that was pushed is.
  int StackBias = 0;
  Register FramePointer = noreg;
  // Whether it points above the saved registers, and not at the place of its old value.
  bit FramePointerAtTop = false;
  // Addresses the locals of a frame that is both realigned and of dynamic size.
  Register BasePointer = noreg;
  // Under whose DWARF number the return address is found.
  Register ReturnAddress = noreg;
  int StackAlignment;
  // How many bytes a call pushes.
  int ReturnAddressBytes = 0;
  int RedZone = 0;
  // If it is not 0, the machine gives each call so many bytes below the stack pointer, and saves the registers itself.
  int GivenBytes = 0;
  // How many bytes at the stack pointer are for the callee, below the arguments.
  int ReservedBytes = 0;
  // Where in those bytes it saves registers. With any, all are saved before the stack pointer moves.
  list<Home> Homes = [];
  // What saves and restores neighbouring integer registers in their homes.
  list<dag> StoreRange = [];  // $first, $last, $slot
  list<dag> LoadRange = [];   // $first, $last, $slot
  // Lowers the stack pointer and stores its old value there, so that the frames form a chain.
  list<dag> PushFrame = [];   // $reg, $imm
  // How far above the stack pointer of a function's entry unwind tables put the canonical frame address.
  int FrameAddressBias = 0;
  // Without pushes, registers are stored after the stack pointer has moved: by the whole frame if that is within
  // `SaveReach`, and else by what they need.
  list<dag> Push = [];  // $reg
  list<dag> Pop = [];   // $reg
  RegisterClass PushClass = ?;  // That of pointers, unless it is set.
  // These take a bit for each register's number, and put the lowest lowest. The last pops the return address too.
  list<dag> PushSeveral = [];   // $mask
  list<dag> PopSeveral = [];    // $mask
  list<dag> PopAndReturn = [];  // $mask
  // Whether the return address is in a register that pseudo-instructions and `Widen` rules overwrite. Any function
  // that uses the stack then saves it.
  bit ReturnAddressIsScratch = false;
  int SaveReach = 0;
  // These two are needed if the copy of a pointer won't do.
  list<dag> ReadStackPointer = [];   // $dst, $src
  list<dag> WriteStackPointer = [];  // $dst, $src
  list<dag> AddImmediate;            // $reg, $imm
  list<dag> AndImmediate = [];       // $reg, $imm
  list<dag> OffsetRegister = [];     // $dst, $src, $imm
  // Reads each page of 4096 bytes from the stack pointer down to `$imm`, which is negative.
  list<dag> Probe = [];
  // Where a landing pad finds the exception and its selector.
  list<Register> ExceptionRegisters = [];
  Instruction Jump;
  // What goes in a delay slot that nothing else can.
  Instruction SlotFiller = ?;
}

// At most one: each function that needs a frame gets registers of its own. Conventions name the outer registers, which
// such a function sees as the inner. The frame pointer is the caller's stack pointer, and nothing is saved. A
// convention named "invoke" or "returns-twice" says what such a call keeps, if that is less than usual.
class RegisterWindow {
  list<Register> Outer;
  list<Register> Inner;
  list<Register> Locals;
  // The frame's `ReturnAddress`, as seen from within.
  Register ReturnAddress;
  // Opens the window, and adds `$imm` to the stack pointer.
  list<dag> Open;
}
// What takes the place of a return or a tail call where a window must be closed. The operands are the same.
class ClosesWindow<Instruction plain, Instruction closing> {
  Instruction Plain = plain;
  Instruction Closing = closing;
}

// A callee-saved register that patterns may name as the base of the global offset table. A function that does so keeps
// it from the allocator, and sets it. `$high` and `$low` are the symbol with each of the two relocations. The first
// record whose predicates hold counts.
class GlobalPointer<Register register, string symbol, list<Relocation> relocations> {
  Register Kept = register;
  string Symbol = symbol;
  list<Relocation> Relocations = relocations;
  list<Predicate> Predicates = [];
  // The function's first instructions, and the last of its prologue.
  list<dag> AtEntry = [];
  list<dag> InPrologue = [];
  // If `AtEntry` leaves the value in this register, a function without calls uses it there.
  Register UntilCall = noreg;
}

// At most one. Instructions issue in packets of so many words, and this bit is set only in the last. They are encoded
// with it set, and take falling slots in their order.
class Packets<int mostWords, int endBit> {
  int MostWords = mostWords;
  int EndBit = endBit;
}
// For an instruction: one bit for each slot that it can take. Without any, it is a packet of its own.
class InSlots<int slots_> { int Slots = slots_; }
// What takes the place of `plain` in the packet that sets its flags.
class Forwarded<Instruction plain, Instruction forwarded> {
  Instruction Plain = plain;
  Instruction New = forwarded;
}

// At most one of the next two says that the target is a virtual machine. Its functions have as many variables as they
// like, its calls pass by position, and `brind` takes the index of a case.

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

// What `-target-abi` or the module chooses, as a feature that predicates can ask for. It needs the features that it
// implies. The default is the first that the command line's processor can have.
class Abi<string name, list<Feature> needs = []> : Feature<"", "", needs> { string AbiName = name; }

// What `-code-model` or the module chooses, likewise. Any but "small" is refused without one of these.
class CodeModel<string name> : Feature<"code-model=" # name, "">;

// These five look at the features: the first four at those of the whole module, and the last at a function's.
class ElfFlags<int bits_> {
  int Bits = bits_;
  list<Predicate> Predicates = [];
}
// A number, or a text. Neighbours with one tag add their texts together.
class BuildAttribute<int tag, string text = "", int number = 0> {
  int Tag = tag;
  string Text = text;
  int Number = number;
  list<Predicate> Predicates = [];
}
class DirectivesAtStart<string lines> {
  string Lines = lines;
  list<Predicate> Predicates = [];
}
// A section with one entry. In assembly, directives must ask for it.
class FixedSection<string name, int type, list<int> bytes_> {
  string Name = name;
  int Type = type;
  list<int> Bytes = bytes_;
  list<Predicate> Predicates = [];
}
// At most one. Exceptions are unwound as the EHABI has it, and `.eh_frame` is only for debuggers.
class UnwindIndex {
  // How the names of the sections start: for the entries, and for what does not fit in those.
  string IndexSection;
  string TableSection;
  // For a distance in 31 bits, and for a symbol that is only to be linked in.
  Relocation Distance;
  Relocation Mention;
  // The routines for codes in the index, and for those in the table.
  list<string> Personalities;
}
class DirectivesAroundFunction<string before, string after> {
  string Before = before;
  string After = after;
  list<Predicate> Predicates = [];
}

// An address space that is not just another name for the usual one. It can only be read, by patterns whose guard
// asks `dag.address_space(root)`, and its variables go in `section`. Without a section it is refused.
class AddressSpace<int number, string section = ""> {
  int Number = number;
  string Section = section;
}

// The order of the instructions in a block: as written, with few values alive, or with waits filled.
class Schedule<string order> { string Order = order; }
def SourceOrder   : Schedule<"Source">;
def PressureOrder : Schedule<"Pressure">;
def LatencyOrder  : Schedule<"Latency">;

class Target<string name> {
  string Name = name;
  string Description = "";
  // The first word of each triple that means this target.
  list<string> Architectures = [name];
  string DataLayout;
  ValueType PointerType;
  bit BigEndian = false;
  int ElfMachine;
  // Whether relocations are `.rel`, with each addend in the bytes that it changes, rather than `.rela`.
  bit AddendsInPlace = false;
  int UnwindSectionType = 1;
  // Who defines the build attributes.
  string AttributeVendor = "";
  string AttributeSection = "." # AttributeVendor # ".attributes";
  string AttributeDirective = ".attribute";
  // If they are needed: the local symbols that mark where code starts, and where data does among it.
  list<string> MappingSymbols = [];
  // A triple that ends otherwise means another ABI, and is refused.
  string TripleEnding = "";
  // Where no loader does it: the routines that copy data, clear it, and run `.ctors` and `.dtors`.
  list<string> StartupRoutines = [];
  // Whether code can call the routines of a run-time library.
  bit HasLibrary = true;
  // The address of a function with the attribute `interrupt` goes in this section, with the attribute's value added.
  string VectorSection = "";
  Processor DefaultProcessor;
  // Whether its code is right for any processor, so that it can stand in for one that is not described.
  bit DefaultSuitsAll = true;
  // Unknown features are ignored, but for these, which would change the ABI or harden the code. "pic" stands for
  // position-independent code.
  list<string> RefusedFeatures = [];
  // Whether loads and stores work, and are fast, at any alignment.
  bit UnalignedAccess = false;
  // If it is not 0, an access must be aligned to its size, or to this if that is less. Any other is taken apart.
  int StrictAlignment = 0;
  // Which addresses are a `got_symbol`, where that is legal: those that are "Preemptible", those of all "Globals" that
  // other objects can name, or "Everything".
  string GotScope = "Preemptible";
  // A `symbol` is a multiple of this, with its offset. A variable that may not be is a `got_symbol`.
  int SymbolAlignment = 1;
  Schedule Scheduling = SourceOrder;

  string CommentString = "#";
  string RegisterPrefix = "";
  // Whether `$` may stand in a name without quotes.
  bit DollarInNames = true;
  // Whether an operand that is a name in quotes needs brackets.
  bit BracketsQuotedNames = false;
  // Entry n is a filler of n + 1 bytes, or empty.
  list<list<int>> Nops = [];
  int FunctionAlignment = 1;
  int LoopAlignment = 1;
}
