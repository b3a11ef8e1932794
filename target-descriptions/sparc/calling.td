// The calling convention, and the frame.

defvar outer = Bank<"O", !range(6)>.List;
defvar inner = Bank<"I", !range(6)>.List;
defvar locals = Bank<"L", !range(8)>.List;

// Each value has its place on the stack. A float travels in the register of that place, if there is one.
class Mirrored<int bytes_, string prefix, int step> : CCAssignToStack<bytes_, bytes_> {
  let Mirrors = Bank<prefix, !range(0, 32, step)>.List;
  let AtEnd = true;
}
// The fields of a struct are marked `inreg`, and those of four bytes share a place.
class Places<list<CCAction> first> {
  list<CCAction> List = first # [CCIfInReg<CCIfType<[f32], Mirrored<4, "F", 1>>>,
                                 CCIfInReg<CCIfType<[i32], CCAssignToStack<4, 4>>>,
                                 CCIfType<[f32], Mirrored<8, "F", 1>>,
                                 CCIfType<[f64], Mirrored<8, "D", 2>>,
                                 CCIfType<[f128], Mirrored<16, "Q", 4>>,
                                 CCIfType<[i32], CCPassAsInteger<64>>,
                                 CCIfSplit<CCAssignToStack<8, 16>>,
                                 CCAssignToStack<8, 8>];
}
class Convention<list<string> names, list<Register> kept>
  : CallingConv<names,
                Places<[CCIfByVal<CCPassByReference>, CCIfNest<CCAssignToReg<[G5]>>,
                        CCIfVarArg<CCIfInReg<CCIfType<[f32], CCAssignToStack<4, 4>>>>,
                        CCIfVarArg<CCIfType<[f32, f64, f128], CCPassAsInteger<64>>>]>.List,
                Places<[CCIfType<[f32], Mirrored<4, "F", 1>>]>.List> {
  let SlotRegisters = outer;
  let AlwaysHasSlots = true;
  let CalleeSaved = kept;
  let ExtendsResults = true;
  let VarArgs = VaList<8, [SavedRegisters<outer, i64, []>], [VaNextOnStack<0>]>;
}
def V9Convention : Convention<["ccc", "fastcc", "coldcc", "preserve_mostcc"], inner # locals>;
// The unwinder writes the exception to i0 and i1. `longjmp` brings back a window as it was at the last call.
def : Convention<["invoke"], !tail(!tail(inner)) # locals>;
def : Convention<["returns-twice"], []>;

let hasSideEffects = true in {
  defm SAVE : Binary<"save", 0x3C>;
  def FLUSHW : Fixed<"flushw", 0x81580000>;
}
defm : WidensBy<(SAVEI $d, $a, $c), (SAVE $d, $a, Scratch)>;
defvar bias = 2047;
def : RegisterWindow {
  let Outer = outer;
  let Inner = inner;
  let Locals = locals;
  let ReturnAddress = I7;
  let Open = [(SAVEI SP, SP, $imm)];
}
// `flushw` leaves out the function's own window.
def FLUSH_WINDOWS : Pseudo<(outs), (ins), [(FLUSHW), (STX FP, (ops SP, !add(bias, 112))),
                                           (STX I7, (ops SP, !add(bias, 120)))]> {
  let hasSideEffects = true;
  let Pattern = [(flush_windows)];
}

def : Frame {
  let StackPointer = SP;
  let StackBias = bias;
  let FramePointer = FP;
  let BasePointer = L6;
  let ReturnAddress = O7;
  let StackAlignment = 16;
  // Where the window is kept.
  let ReservedBytes = 128;
  let AddImmediate = [(ADDI $reg, $reg, $imm)];
  // A trap may write the window at any time, so the stack pointer is never without its bias.
  let AndImmediate = [(ADDI O7, $reg, bias), (ANDI O7, O7, $imm), (ADDI $reg, O7, !sub(0, bias))];
  let OffsetRegister = [(ADDI $dst, $src, $imm)];
  let ExceptionRegisters = [I0, I1];
  let Jump = BA;
  let SlotFiller = NOP;
}
