// Calling conventions. Values arrive here already in legal types.

class CCAction;
// The parts of a split integer all get a register, or none does.
class CCAssignToReg<list<Register> registers> : CCAction {
  list<Register> Registers = registers;
  // Whether two parts start at an even place in the list.
  bit AlignsPairs = false;
  // Whether the parts that find no register go on without the others.
  bit MayStraddle = false;
  // Whether no later value gets a register once one has found too few. The elements of an array then stay together.
  bit Closes = false;
  // Whether the most significant part gets the first register.
  bit Descends = false;
  // Whether the number of parts is rounded up to a power of two.
  bit RoundsUp = false;
  // Whether each part takes its room on the stack all the same. A variadic call puts it in both places.
  bit Shadows = false;
  // Whether they are only for the values before the first that gets none.
  bit Leads = false;
  // Whether a value may take a register that an earlier one passed over. An array takes the first gap that holds it.
  bit BackFills = false;
  // Whether only the first value on the stack may straddle. The start of a `byval` copy then goes in registers too.
  bit StraddlesOnce = false;
}
// On a virtual machine: each part takes the next of so many positions.
class CCAssignToPosition<int most> : CCAction { int Most = most; }
// Starts again with an integer as wide as the value, or as this if it is more.
class CCPassAsInteger<int leastBits = 0> : CCAction { int LeastBits = leastBits; }
// For a vector whose size is a power of two in this range: starts again with its bits as one integer, or as doubles.
class CCRecastVector<bit asDoubles, int leastBits = 64, int mostBits = 128> : CCAction {
  bit AsDoubles = asDoubles;
  int LeastBits = leastBits;
  int MostBits = mostBits;
}
// Starts again with a narrow integer moved to the top of the type that it is promoted to.
def CCPassAtTop : CCAction;
// Starts again with the address of a copy.
def CCPassByReference : CCAction;
// A multiple of this many bytes, at least this aligned. In an array, only the first element is so aligned.
class CCAssignToStack<int bytes, int alignment> : CCAction {
  int Bytes = bytes;
  int Alignment = alignment;
  // The size that a smaller value counts as.
  int Least = 1;
  // Whether a smaller value lies at the end of the bytes.
  bit AtEnd = false;
  // A value whose offset is n times its size travels in entry n, if there is one.
  list<Register> Mirrors = [];
}

class CCIf<CCAction action> : CCAction { CCAction Action = action; }
class CCIfType<list<ValueType> types, CCAction action> : CCIf<action> { list<ValueType> Types = types; }
class CCIfMarked<string mark, CCAction action> : CCIf<action> { string Mark = mark; }
class CCIfByVal<CCAction action>  : CCIfMarked<"BY_VALUE", action>;
class CCIfNest<CCAction action>   : CCIfMarked<"NEST", action>;
class CCIfSRet<CCAction action>   : CCIfMarked<"STRUCT_RETURN", action>;
class CCIfInReg<CCAction action>  : CCIfMarked<"IN_REGISTER", action>;
class CCIfVarArg<CCAction action> : CCIfMarked<"VARIADIC", action>;
// Any argument, named or not, of a variadic function.
class CCIfOfVariadic<CCAction action> : CCIfMarked<"OF_VARIADIC", action>;
class CCIfInArray<CCAction action> : CCIfMarked<"IN_ARRAY", action>;
// The first part of an integer that needs several registers.
class CCIfSplit<CCAction action>  : CCIfMarked<"SPLIT", action>;
// A value that needs so many registers or more.
class CCIfParts<int least, CCAction action> : CCIf<action> { int LeastParts = least; }
class CCIfNotMarked<string mark, CCAction action> : CCIf<action> { string Lacks = mark; }
class CCIfNamed<CCAction action> : CCIfNotMarked<"VARIADIC", action>;

// Argument registers that a variadic function saves, and the types that `va_arg` finds in them.
class SavedRegisters<list<Register> registers, ValueType savedAs, list<ValueType> types> {
  list<Register> Registers = registers;
  ValueType SavedAs = savedAs;
  list<ValueType> Types = types;
  // Where they start in the save area, if that is past the end of the group before.
  int Start = 0;
}

class VaField<int offset> { int Offset = offset; }
// An i32: where in the save area the next register of a group is.
class VaRegisterOffset<int offset, int group> : VaField<offset> { int Group = group; }
// In the size of a pointer: how many registers of a group are taken.
class VaRegisterCount<int offset, int group> : VaRegisterOffset<offset, group>;
// A pointer to the next saved register, where there is one group. A `VaGroupEnd` and a `VaNextOnStack` follow.
class VaNextSaved<int offset> : VaField<offset>;
class VaNextOnStack<int offset> : VaField<offset>;
class VaSaveArea<int offset> : VaField<offset>;
// A pointer to the end of a group. The group's offset counts from there, and so is negative.
class VaGroupEnd<int offset, int group> : VaField<offset> { int Group = group; }

// If its only field is `VaNextOnStack`, the saved registers lie just below the arguments on the stack.
class VaList<int bytes, list<SavedRegisters> groups, list<VaField> fields> {
  int Bytes = bytes;
  list<SavedRegisters> Groups = groups;
  list<VaField> Fields = fields;
}

// The first action that applies to a value and has room for it decides where it goes. Results that don't all fit go
// to memory, through a hidden `sret` argument. A target's first convention whose predicates hold is the one for
// library calls.
class CallingConv<list<string> names, list<CCAction> arguments, list<CCAction> results> {
  // As the IR spells them.
  list<string> Names = names;
  // A function with this attribute has this convention, whatever it states.
  string Attribute = "";
  list<Predicate> Predicates = [];
  list<CCAction> Arguments = arguments;
  list<CCAction> Results = results;
  // The first words of the arguments on the stack travel in these. The stack has room for those words only if there
  // are more, or the call is variadic, or with `AlwaysHasSlots`. Results may have such places too. Several results are
  // the fields of a struct, and are marked `inreg`.
  list<Register> SlotRegisters = [];
  bit AlwaysHasSlots = false;
  list<Register> CalleeSaved = [];
  // A function saves these too, unless it returns a value in them, but no caller here counts on that.
  list<Register> AlsoSaved = [];
  // Whether a function hands back the pointer to its `sret` argument.
  bit ReturnsStructPointer = false;
  // Receives the number of registers of the last saved group that a variadic call uses.
  Register VectorCountRegister = noreg;
  VaList VarArgs = ?;
  // Whether a caller may rely on the `signext` and `zeroext` of a result.
  bit ExtendsResults = false;
  // Whether a struct, array or vector is passed as the integer that has its bytes.
  bit PacksAggregates = false;
  // The same, but only for a struct or array of up to four scalars that are no narrower than a pointer.
  bit JoinsWords = false;
  // With any of these, the ABI passes vectors of at least so many bits in registers that the description lacks.
  list<Feature> RefusesVectorsWith = [];
  int RefusedVectorBits = 1;
  // Whether a struct of floats or vectors of one type is passed as an array of them is.
  bit GroupsFloats = false;
  // Whether variadic functions have the next convention of their name instead.
  bit ExceptVariadic = false;
  // Library routines whose names start with one of these have this convention.
  list<string> Routines = [];
  // For an interrupt handler: what comes before the prologue, and what takes the place of the return.
  list<dag> Enter = [];
  list<dag> Leave = [];
}
