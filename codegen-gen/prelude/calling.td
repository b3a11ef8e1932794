// Calling conventions. Values arrive here already in legal types.

class CCAction;
class CCAssignToReg<list<Register> registers> : CCAction { list<Register> Registers = registers; }
// At least this many bytes, at least this aligned.
class CCAssignToStack<int bytes, int alignment> : CCAction {
  int Bytes = bytes;
  int Alignment = alignment;
}

class CCIf<CCAction action> : CCAction { CCAction Action = action; }
class CCIfType<list<ValueType> types, CCAction action> : CCIf<action> { list<ValueType> Types = types; }
class CCIfMarked<string mark, CCAction action> : CCIf<action> { string Mark = mark; }
class CCIfByVal<CCAction action>  : CCIfMarked<"BY_VALUE", action>;
class CCIfNest<CCAction action>   : CCIfMarked<"NEST", action>;
class CCIfSRet<CCAction action>   : CCIfMarked<"STRUCT_RETURN", action>;
class CCIfInReg<CCAction action>  : CCIfMarked<"IN_REGISTER", action>;
class CCIfVarArg<CCAction action> : CCIfMarked<"VARIADIC", action>;
// The first part of an integer that needs several registers. Its parts all get one, or none does.
class CCIfSplit<CCAction action>  : CCIfMarked<"SPLIT", action>;

// Argument registers that a variadic function saves, and the types that `va_arg` finds in them.
class SavedRegisters<list<Register> registers, ValueType savedAs, list<ValueType> types> {
  list<Register> Registers = registers;
  ValueType SavedAs = savedAs;
  list<ValueType> Types = types;
}

class VaField<int offset> { int Offset = offset; }
// An i32: where in the save area the next register of a group is.
class VaRegisterOffset<int offset, int group> : VaField<offset> { int Group = group; }
class VaNextOnStack<int offset> : VaField<offset>;
class VaSaveArea<int offset> : VaField<offset>;

class VaList<int bytes, list<SavedRegisters> groups, list<VaField> fields> {
  int Bytes = bytes;
  list<SavedRegisters> Groups = groups;
  list<VaField> Fields = fields;
}

// The first action that applies to a value and has room for it decides where it goes. Results that don't all fit go
// to memory, through a hidden `sret` argument. A target's first convention is the one for library calls.
class CallingConv<list<string> names, list<CCAction> arguments, list<CCAction> results> {
  // As the IR spells them.
  list<string> Names = names;
  list<CCAction> Arguments = arguments;
  list<CCAction> Results = results;
  list<Register> CalleeSaved = [];
  // Whether a function hands back the pointer to its `sret` argument.
  bit ReturnsStructPointer = false;
  // Receives the number of registers of the last saved group that a variadic call uses.
  Register VectorCountRegister = noreg;
  VaList VarArgs = ?;
}
