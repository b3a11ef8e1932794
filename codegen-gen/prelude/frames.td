// Stack frames, and what else a prologue sets up.

class Home<Register register, int offset> {
  Register Saved = register;
  int Offset = offset;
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
// A global pointer that all functions of a module share, and that no class holds. A function that calls, or that names
// it, starts with `AtEntry`. The linker lets callers in the same module enter after that, and only they can end in a
// jump there.
class SharedGlobalPointer<Register register, string symbol, list<Relocation> relocations>
  : GlobalPointer<register, symbol, relocations> {
  // What tells the linker: bits of the symbol's `st_other`, and a directive with the function as `{}`.
  int SymbolBits;
  string Directive;
}
