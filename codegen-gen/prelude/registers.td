// Registers and their classes.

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
// `RegisterList<"X", [8, 9]>.List` is `[X8, X9]`.
class RegisterList<string prefix, list<int> numbers> {
  list<Register> List = !foreach(n, numbers, !cast<Register>(prefix # n));
}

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
