// Operands other than registers, and relocations.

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
