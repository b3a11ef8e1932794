// Inline assembly, the assembler, and a target's intrinsics.

// Constraints. Where a code has several records, or an operand several codes, the best that fits is taken.
class AsmConstraint<string code_> { string Code = code_; }

// A register of the class that has the operand's type, or else of the first that is wide enough. An operand that is
// wider than all takes several.
class RegisterConstraint<string code_, list<RegisterClass> classes> : AsmConstraint<code_> {
  list<RegisterClass> Classes = classes;
  // If they are set: the registers that it may have, or the very ones, least significant first.
  RegisterClass Within = ?;
  list<Register> Fixed = [];
  // The class by which it is named, unless a modifier says otherwise.
  RegisterClass View = ?;
}
class NumberConstraint<string code_, int least = !shl(1, 63), int most = !sub(!shl(1, 63), 1)> : AsmConstraint<code_> {
  int Least = least;
  int Most = most;
  // A further test: a `fn(i64, u32) -> bool` in hooks.rs, given the number and its width.
  string Test = "";
  // A register that is written in its place.
  Register StandIn = noreg;
}
class SymbolConstraint<string code_> : AsmConstraint<code_>;
// `text` has the register with the address as `{}`.
class MemoryConstraint<string code_, RegisterClass base, string text> : AsmConstraint<code_> {
  RegisterClass Base = base;
  string Text = text;
}
// Any address of the machine. It starts with a base and an offset, which takes that of any stack object. The printers,
// in hooks.rs, are one for each dialect.
class AddressConstraint<string code_, ComplexPattern address, list<string> printers> : AsmConstraint<code_> {
  ComplexPattern Address = address;
  list<string> Printers = printers;
}
// An output that is 1 if a condition holds. `text` follows the template, and puts that in the low byte of `{}`.
class FlagConstraint<string code_, RegisterClass class_, string text> : AsmConstraint<code_> {
  RegisterClass Class = class_;
  string Text = text;
}
// A place on the stack of `push_result`: `position` from its top, or any for -1. `names` are those of the places.
class StackConstraint<string code_, int position, ValueType type, list<string> names> : AsmConstraint<code_> {
  int Position = position;
  ValueType Type = type;
  list<string> Names = names;
}
class ConstraintAlias<string code_, list<string> codes> : AsmConstraint<code_> { list<string> Codes = codes; }

def : NumberConstraint<"n">;
foreach name = ["E", "F"] in
  def : ConstraintAlias<name, ["n"]>;
def : SymbolConstraint<"s">;
def : ConstraintAlias<"i", ["n", "s"]>;
def : ConstraintAlias<"g", ["i", "r", "m"]>;
def : ConstraintAlias<"X", ["g"]>;
def : ConstraintAlias<"p", ["r"]>;
foreach name = ["o", "V", "<", ">"] in
  def : ConstraintAlias<name, ["m"]>;

// How `${0:letter}` is written for each kind of operand; a kind that is not set is refused. In these texts `{}` is the
// operand as usual, `{bare}` is it without a prefix, and `{number}` the encoding of a register.
class AsmModifier<string letter> {
  string Letter = letter;
  string OfRegister = ?;
  string OfNumber = ?;
  string OfSymbol = ?;
  string OfMemory = ?;
  // A register becomes the one of this class that overlaps it. The number 0 becomes the class's `Zero`.
  RegisterClass View = ?;
  // A register becomes this one of all the parts that its operand has.
  int Part = -1;
  bit Negates = false;
  // What is added to the offset of an `AddressConstraint`.
  int Offset = 0;
}
class ViewModifier<string letter, RegisterClass view> : AsmModifier<letter> {
  let OfRegister = "{}";
  let OfNumber = "{}";
  let OfSymbol = "{}";
  let OfMemory = "{}";
  let View = view;
}
def : AsmModifier<"c"> { let OfNumber = "{bare}"; let OfSymbol = "{bare}"; }
def : AsmModifier<"l"> { let OfSymbol = "{bare}"; }
def : AsmModifier<"n"> { let OfNumber = "{bare}"; let Negates = true; }

// The assembler knows each instruction that has an `AsmString`. Of those that fit a line, it takes the shortest.

// For an instruction that no pattern selects. It may repeat the encoding of another.
class AssemblerOnly;
// Another way to write instructions. Its operands are those of `result`, as in an `Expansion`.
class InstAlias<dag operands, string text, list<dag> result> : Instruction, AssemblerOnly {
  let InOperandList = operands;
  let AsmString = text;
  let Expansion = result;
}
// These two are tried only where nothing fits without them. A line is respelled, in its last fitting place, once it
// has lost its `OptionalMark` and all spaces but those between words.
class MnemonicAlias<string written, string meant> {
  string Written = written;
  string Meant = meant;
}
class Respelling<string written, string meant> {
  string Written = written;
  string Meant = meant;
}
// A word that stands for a number in the instructions with these mnemonics.
class NamedNumber<list<string> mnemonics, string name, int number> {
  list<string> Mnemonics = mnemonics;
  string Name = name;
  int Number = number;
}
// `index` counts the register's names as `NameIndex` does.
class RegisterAlias<string name, Register register, int index = 0> {
  string Name = name;
  Register Meant = register;
  int Index = index;
}
// Registers that are never allocated from these classes, but that their operands can name.
class AlsoNames<list<RegisterClass> classes, list<Register> registers> {
  list<RegisterClass> Classes = classes;
  list<Register> Registers = registers;
}
// The relocations by which a symbol can be an operand of this kind, in `only` or else in any instruction. The first
// record that fits counts. Without one, a `BranchTarget` has its `Fixup`.
class SymbolOperand<Immediate kind, list<Relocation> relocations, list<Instruction> only = []> {
  Immediate Kind = kind;
  list<Relocation> Relocations = relocations;
  list<Instruction> Only = only;
}
// What a branch to a label of its own section becomes, so that it grows if it must. The operands are the same.
class RelaxesAs<Instruction written, Instruction relaxed> {
  Instruction Written = written;
  Instruction Relaxed = relaxed;
}

// At most one.
class AssemblerSyntax {
  string ImmediatePrefix = "";
  // A character that instructions may have or lack.
  string OptionalMark = "";
  string Separator = ";";
  // A mnemonic that fits nothing is tried with each of these, of which just one must fit.
  list<string> Suffixes = [];
  // Mnemonics after which another instruction may follow on the line.
  list<string> Prefixes = [];
  bit AlignTakesBytes = false;
  // Whether `.` in an instruction is the address of the next.
  bit DotFollowsInstruction = false;
  // The directives for data whose size depends on the target: entry n has 2^n bytes.
  list<list<string>> DataDirectives = [[], [], [".word"], [".dword", ".xword"]];
  // Lines that tell another assembler of names that this one knows by `RegisterAlias` and `NamedNumber`.
  list<string> Preamble = [];
  // Directives that only allow or forbid instructions.
  list<string> IgnoredDirectives = [];
  // The words that may follow `.set` alone. With any, the assembler fills delay slots until it meets `noreorder`;
  // `reorder`, `push` and `pop` work too, and the rest are ignored.
  list<string> SetOptions = [];
  // The lines before and after a statement of inline assembly.
  list<string> AroundStatement = [];
  // A `fn(&mut Parser) -> bool` in hooks.rs. It sees each instruction that fits, and may adjust or refuse it.
  string Check = "";
  // For a second dialect: a `fn(&mut Parser, &str, &str) -> Vec<(String, String)>`, which gives the ways to write a
  // mnemonic and its operands in the first; and the lines that enter it and leave it.
  string Translate = "";
  list<string> DialectDirectives = [];
}

// `llvm.` and `name`, at exactly these types. Each result is a node of its own, which gets all the operands. Integers
// that are too narrow to be legal are extended with zeros for it. Of four or more, the third holds all the rest.
class IntrinsicFor<string name, list<ValueType> results, list<ValueType> operands, list<SDNode> nodes> {
  string IntrinsicName = name;
  list<ValueType> ResultTypes = results;
  list<ValueType> OperandTypes = operands;
  list<SDNode> Nodes = nodes;
  list<Predicate> Predicates = [];
}
class AsOperand<list<ValueType> types, int n> {
  ValueType Type = !if(!or(!eq(types[n], i1), !eq(types[n], i8), !eq(types[n], i16)), i32, types[n]);
}
class SDTExactly<list<ValueType> results, list<ValueType> operands>
  : SDTypeProfile<!size(results), !size(operands),
                  !foreach(n, !range(!add(!size(results), !size(operands))),
                           SDTCisVT<n, AsOperand<!listconcat(results, operands), n>.Type>), []>;
// One that is its own node, for a target that promotes to `i32`.
class Intrinsic<string name, list<ValueType> results, list<ValueType> operands, list<SDNodeProperty> properties = []>
  : SDNode<SDTExactly<results, operands>, properties>, IntrinsicFor<name, results, operands, []>;
// One that no node can hold, as inline assembly.
class AssemblyIntrinsic<string name, list<ValueType> results, list<ValueType> operands, string text, string constraints>
  : IntrinsicFor<name, results, operands, []> {
  string Template = text;
  string Constraints = constraints;
}
