// The System V calling convention, and the frame.

defvar integerArguments = [RDI, RSI, RDX, RCX, R8, R9];
defvar floatArguments = [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7];

class Convention<list<string> names> : CallingConv<names,
                                                   [CCIfByVal<CCAssignToStack<8, 8>>,
                                                    CCIfNest<CCAssignToReg<[R10]>>,
                                                    CCIfType<[i32, i64], CCAssignToReg<integerArguments>>,
                                                    CCIfVarArg<CCIfType<VR256.RegTypes, CCAssignToStack<32, 32>>>,
                                                    CCIfType<vectors # floats # VR256.RegTypes,
                                                             CCAssignToReg<floatArguments>>,
                                                    CCIfSplit<CCAssignToStack<8, 16>>,
                                                    CCIfType<vectors # [f80, f128], CCAssignToStack<16, 16>>,
                                                    CCIfType<VR256.RegTypes, CCAssignToStack<32, 32>>,
                                                    CCAssignToStack<8, 8>],
                                                   [CCIfType<[i32, i64], CCAssignToReg<[RAX, RDX, RCX]>>,
                                                    CCIfType<floats, CCAssignToReg<[XMM0, XMM1]>>,
                                                    CCIfType<[f80], CCAssignToReg<[ST0, ST1]>>,
                                                    CCIfType<vectors # VR256.RegTypes,
                                                             CCAssignToReg<[XMM0, XMM1, XMM2, XMM3]>>]> {
  let CalleeSaved = [RBX, R12, R13, R14, R15, RBP];
  let ReturnsStructPointer = true;
  let VectorCountRegister = RAX;
  let RefusesVectorsWith = [AVX512];
  let RefusedVectorBits = 512;
  let VarArgs = VaList<24,
           [SavedRegisters<integerArguments, i64, [i32, i64]>, SavedRegisters<floatArguments, v4f32, vectors # floats>],
                       [VaRegisterOffset<0, 0>, VaRegisterOffset<4, 1>, VaNextOnStack<8>, VaSaveArea<16>]>;
}
def SystemV : Convention<["ccc", "fastcc", "x86_64_sysvcc"]>;
let CalleeSaved = SystemV.CalleeSaved # [RSI, RDI, R8, R9], ReturnsStructPointer = false in {
  let AlsoSaved = [RAX, RCX, RDX, R10] in def PreserveMost : Convention<["preserve_mostcc"]>;
  let AlsoSaved = [RCX, RDX, R10, R11] # !foreach(n, !range(16), !cast<Register>("XMM" # n)) in
    def Cold : Convention<["coldcc"]>;
}

// `__builtin_setjmp` and `__builtin_longjmp`. The buffer holds the frame pointer, an address and the stack pointer.
let CalleeSaved = [RBP] in def Jumping : Convention<["builtin-setjmp"]>;
let isCall = true in {
  def SETJMP : Pseudo<(outs), (ins),
                      [(CALL_LABEL label:$first), (MOV32ri RAX, 1), (JMP label:$done), (LABEL label:$first),
                       (POP64r RAX), (MOV64mr (ops RDI, 8, noreg, 0), RAX), (MOV32ri RAX, 0), (LABEL label:$done)]>;
  def LONGJMP : Pseudo<(outs), (ins), [(MOV64rm RBP, (ops RDI, 0, noreg, 0)), (MOV64rm RSP, (ops RDI, 16, noreg, 0)),
                                       (JMPm (ops RDI, 8, noreg, 0))]>;
}
def : Pat<(call builtin_setjmp:$_), (SETJMP)>;
def : Pat<(call builtin_longjmp:$_), (LONGJMP)>;

// No argument is in r11, but a prologue that comes late may find a value there.
def PROBE : Pseudo<(outs), (ins i32imm:$bottom),
                   [(MOV64mr (ops RSP, -8, noreg, 0), R11), (MOV32ri R11, 0), (LABEL label:$again),
                    (ADD64ri R11, R11, -4096),
                    (TEST8mi (ops RSP, 0, R11, 0), 0), (CMP64ri R11, (Plus<4096> $bottom)), (JGE label:$again),
                    (MOV64rm R11, (ops RSP, -8, noreg, 0))]>, WritesFlags;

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
  let Probe = [(PROBE $imm)];
  let ExceptionRegisters = [RAX, RDX];
  let Jump = JMP;
}
