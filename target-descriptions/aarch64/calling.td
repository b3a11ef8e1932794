// The calling convention, and the frame.

defvar integerArguments = [X0, X1, X2, X3, X4, X5, X6, X7];
defvar floatArguments = [V0, V1, V2, V3, V4, V5, V6, V7];
defvar floatTypes = !listconcat([f16, bf16, f32], D.RegTypes, Q.RegTypes);
let Closes = true in {
  def InIntegers : CCAssignToReg<integerArguments> { let AlignsPairs = true; }
  def InFloats : CCAssignToReg<floatArguments>;
}

class Convention<list<string> names> : CallingConv<names,
                                                   [CCIfByVal<CCAssignToStack<8, 8>>,
                                                    CCIfSRet<CCAssignToReg<[X8]>>,
                                                    CCIfNest<CCAssignToReg<[X15]>>,
                                                    CCIfType<[i32, i64], InIntegers>,
                                                    CCIfType<floatTypes, InFloats>,
                                                    CCIfType<Q.RegTypes, CCAssignToStack<16, 16>>,
                                                    CCIfSplit<CCAssignToStack<8, 16>>,
                                                    CCIfInArray<CCAssignToStack<1, 8>>,
                                                    CCAssignToStack<8, 8>],
                                                   [CCIfType<[i32, i64], InIntegers>, CCIfType<floatTypes, InFloats>]> {
  let CalleeSaved = [X19, X20, X21, X22, X23, X24, X25, X26, X27, X28, X29, V8, V9, V10, V11, V12, V13, V14, V15];
  let VarArgs = VaList<32,
                  [SavedRegisters<integerArguments, i64, [i32, i64]>, SavedRegisters<floatArguments, f128, floatTypes>],
             [VaNextOnStack<0>, VaGroupEnd<8, 0>, VaGroupEnd<16, 1>, VaRegisterOffset<24, 0>, VaRegisterOffset<28, 1>]>;
}
def AAPCS : Convention<["ccc", "fastcc", "coldcc"]>;
let CalleeSaved = AAPCS.CalleeSaved # [X9, X10, X11, X12, X13, X14, X15] in
  def PreserveMost : Convention<["preserve_mostcc"]>;

def PROBE : Pseudo<(outs), (ins SImm<32>:$bottom),
                   [(MOV32 X17, (Plus<4096> $bottom)), (MOVZW X16, 0, 0), (LABEL label:$again), (SUBWhigh X16, X16, 1),
                    (LDRBindexW XZR, (ops SP, X16, 1, 0)), (CMPWs X16, X17, 0), (BGE label:$again)]>, WritesFlags;

def : Frame {
  let StackPointer = SP;
  let FramePointer = X29;
  let BasePointer = X19;
  let ReturnAddress = X30;
  let StackAlignment = 16;
  // As far as a pair of stores goes.
  let SaveReach = 496;
  let ReadStackPointer = [(ADDXi $dst, $src, 0)];
  let WriteStackPointer = [(ADDXi $dst, $src, 0)];
  let AddImmediate = [(ADDXi $reg, $reg, $imm)];
  let AndImmediate = [(ADDXi X16, $reg, 0), (ANDXi $reg, X16, $imm)];
  let OffsetRegister = [(ADDXi $dst, $src, $imm)];
  let Probe = [(PROBE $imm)];
  let ExceptionRegisters = [X0, X1];
  let Jump = B;
}
