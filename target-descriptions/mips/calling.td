// The calling convention, and the frame.

defvar integerArguments = [A0, A1, A2, A3];
def LeadingFloats : CCAssignToReg<[F12, F14]> { let Shadows = true; let Leads = true; }

def O32 : CallingConv<["ccc", "fastcc", "coldcc", "preserve_mostcc"],
                      !listsplat(CCIfInReg<CCPassAtTop>, isBigEndian) #
                      [CCIfNotMarked<"OF_VARIADIC", CCIfType<[f32, f64], LeadingFloats>>,
                       CCIfType<[f64], CCAssignToStack<8, 8>>,
                       CCIfSplit<CCAssignToStack<4, 8>>,
                       CCAssignToStack<4, 4>],
                    [CCIfType<[i32], CCAssignToReg<[V0, V1, A0, A1]>>, CCIfType<[f32, f64], CCAssignToReg<[F0, F2]>>]> {
  let SlotRegisters = integerArguments;
  let AlwaysHasSlots = true;
  let CalleeSaved = [F30, F28, F26, F24, F22, F20, FP, S7, S6, S5, S4, S3, S2, S1, S0];
  let ReturnsStructPointer = true;
  let ExtendsResults = true;
  let VarArgs = VaList<4, [SavedRegisters<integerArguments, i32, []>], [VaNextOnStack<0>]>;
}

def : Frame {
  let StackPointer = SP;
  let FramePointer = FP;
  let FramePointerAtTop = true;
  let BasePointer = S6;
  let ReturnAddress = RA;
  let StackAlignment = 8;
  let SaveReach = 32760;
  let AddImmediate = [(ADDIU $reg, $reg, $imm)];
  let AndImmediate = [(LI AT, $imm), (AND $reg, $reg, AT)];
  let OffsetRegister = [(ADDIU $dst, $src, $imm)];
  let ExceptionRegisters = [A0, A1];
  let Jump = B_FAR;
  let SlotFiller = NOP;
}
