// The System V calling convention, and the frame.

defvar integerArguments = [RDI, RSI, RDX, RCX, R8, R9];
defvar floatArguments = [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7];

def SystemV : CallingConv<["ccc", "fastcc", "x86_64_sysvcc"],
  [CCIfByVal<CCAssignToStack<8, 8>>,
   CCIfNest<CCAssignToReg<[R10]>>,
   CCIfType<[i32, i64], CCAssignToReg<integerArguments>>,
   CCIfVarArg<CCIfType<VR256.RegTypes, CCAssignToStack<32, 32>>>,
   CCIfType<vectors # floats # VR256.RegTypes, CCAssignToReg<floatArguments>>,
   CCIfSplit<CCAssignToStack<8, 16>>,
   CCIfType<vectors # [f80, f128], CCAssignToStack<16, 16>>,
   CCIfType<VR256.RegTypes, CCAssignToStack<32, 32>>,
   CCAssignToStack<8, 8>],
  [CCIfType<[i32, i64], CCAssignToReg<[RAX, RDX, RCX]>>,
   CCIfType<floats, CCAssignToReg<[XMM0, XMM1]>>,
   CCIfType<[f80], CCAssignToReg<[ST0, ST1]>>,
   CCIfType<vectors # VR256.RegTypes, CCAssignToReg<[XMM0, XMM1, XMM2, XMM3]>>]> {
  let CalleeSaved = [RBX, R12, R13, R14, R15, RBP];
  let ReturnsStructPointer = true;
  let VectorCountRegister = RAX;
  let VarArgs = VaList<24,
    [SavedRegisters<integerArguments, i64, [i32, i64]>, SavedRegisters<floatArguments, v4f32, vectors # floats>],
    [VaRegisterOffset<0, 0>, VaRegisterOffset<4, 1>, VaNextOnStack<8>, VaSaveArea<16>]>;
}

def : Frame {
  let StackPointer = RSP;
  let FramePointer = RBP;
  let BasePointer = RBX;
  let ReturnAddress = RIP;
  let StackAlignment = 16;
  let ReturnAddressBytes = 8;
  let RedZone = 128;
  let Push = [(PUSH64r $reg)];
  let Pop = [(POP64r $reg)];
  let AddImmediate = [(ADD64ri $reg, $reg, $imm)];
  let AndImmediate = [(AND64ri $reg, $reg, $imm)];
  let OffsetRegister = [(LEA64 $dst, (ops $src, $imm, noreg, 0))];
  let Jump = JMP;
}
