// Instructions, and the rules that rewrite them once they are selected.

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
