// The calling convention, and the frame.

defvar integerArguments = RegisterList<"R", !range(3, 11)>.List;
defvar asDoubleword = CCIfType<[i32], CCPassAsInteger<64>>;
let Shadows = true, MayStraddle = true in {
  def InFloats  : CCAssignToReg<RegisterList<"F", !range(1, 14)>.List>;
  def InVectors : CCAssignToReg<RegisterList<"V", !range(2, 14)>.List>;
}

// An empty struct takes no slot.
def Copied : CCAssignToStack<8, 8> { let Least = 0; }

def ELFv2 : CallingConv<["ccc", "fastcc", "coldcc", "preserve_mostcc"],
                        [CCIfByVal<Copied>,
                         CCIfNest<CCAssignToReg<[R11]>>,
                         asDoubleword,
                         CCIfType<FPR.RegTypes, InFloats>,
                         CCIfType<vectorTypes, InVectors>,
                         CCIfType<vectorTypes, CCAssignToStack<16, 16>>,
                         CCIfInArray<CCIfType<[f32], CCAssignToStack<4, 8>>>,
                         CCIfInArray<CCIfSplit<CCIfType<[i64], CCAssignToStack<8, 16>>>>,
                         CCAssignToStack<8, 8>],
                        [asDoubleword,
                         CCIfType<[i64], CCAssignToReg<RegisterList<"R", !range(3, 7)>.List>>,
                         CCIfType<FPR.RegTypes, CCAssignToReg<RegisterList<"F", !range(1, 9)>.List>>,
                         CCIfType<vectorTypes, CCAssignToReg<RegisterList<"V", !range(2, 10)>.List>>]> {
  let SlotRegisters = integerArguments;
  let CalleeSaved = !listconcat(RegisterList<"F", !range(14, 32)>.List, RegisterList<"R", !range(14, 32)>.List,
                                RegisterList<"V", !range(20, 32)>.List, [CR2]);
  let ExtendsResults = true;
  let VarArgs = VaList<8, [SavedRegisters<integerArguments, i64, []>], [VaNextOnStack<0>]>;
}

def : SharedGlobalPointer<R2, ".TOC.", [DistanceHigh, DistanceLow]> {
  let AtEntry = [(ADDIS R2, R12, $high), (ADDI R2, R2, (Plus<4> $low))];
  let SymbolBits = 0x60;
  let Directive = "\t.localentry\t{}, 8\n";
}

// Whatever moves the stack pointer in a function's body stores the link, which the frame pointer holds.
def : Frame {
  let StackPointer = R1;
  let FramePointer = R31;
  let FramePointerAtTop = true;
  let BasePointer = R30;
  let ReturnAddress = LR;
  let StackAlignment = 16;
  let RedZone = 288;
  let ReservedBytes = 32;
  let Homes = [Home<CR2, 8>, Home<LR, 16>];
  let PushFrame = [(STDU $reg, $reg, $reg, $imm)];
  let WriteStackPointer = [(SUBF R0, $dst, $src), (STDUX $dst, R31, $dst, R0)];
  let AddImmediate = [(ADDI $reg, $reg, $imm)];
  let AndImmediate = [(LI32 R0, $imm), (ANDC R0, $reg, R0), (NEG R0, R0), (STDUX $reg, R31, $reg, R0)];
  let OffsetRegister = [(ADDI $dst, $src, $imm)];
  let ExceptionRegisters = [R3, R4];
  let Jump = B;
}
