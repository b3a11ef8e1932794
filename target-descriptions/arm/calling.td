// The calling conventions, and the frame.

defvar coreArguments = [R0, R1, R2, R3];
defvar singles = [f16, bf16, f32];
let Closes = true in {
  def InCore : CCAssignToReg<coreArguments> {
    let AlignsPairs = true;
    let MayStraddle = true;
    let StraddlesOnce = true;
  }
  let BackFills = true in {
    def InSingles : CCAssignToReg<RegisterList<"S", !range(16)>.List>;
    def InDoubles : CCAssignToReg<RegisterList<"D", !range(8)>.List>;
    def InDoublesOrPairs : CCAssignToReg<InDoubles.Registers> { let AlignsPairs = true; }
  }
}

class Convention<list<string> names, list<CCAction> floats>
  : CallingConv<names,
                floats # [CCIfNest<CCAssignToReg<[R12]>>, CCIfType<[i32], InCore>, CCIfSplit<CCAssignToStack<4, 8>>,
                          CCIfType<[f64], CCAssignToStack<8, 8>>, CCAssignToStack<4, 4>],
                floats # [CCIfType<[i32], CCAssignToReg<coreArguments>>]> {
  // Each is saved below the one before.
  let CalleeSaved = RegisterList<"R", !range(11, 3, -1)>.List # RegisterList<"D", !range(15, 7, -1)>.List;
  let ExtendsResults = true;
  let VarArgs = VaList<4, [SavedRegisters<coreArguments, i32, []>], [VaNextOnStack<0>]>;
}
defvar usualNames = ["ccc", "fastcc", "coldcc", "preserve_mostcc", "arm_aapcs_vfpcc"];
multiclass Conventions<list<CCAction> hardVectors, list<CCAction> baseVectors> {
  def Hard : Convention<usualNames, hardVectors # [CCIfType<singles, InSingles>, CCIfType<[f64], InDoubles>]> {
    let GroupsFloats = true;
    let ExceptVariadic = true;
  }
  def Base : Convention<usualNames # ["arm_aapcscc"], baseVectors # [CCIfType<singles # [f64], CCPassAsInteger<32>>]> {
    let Routines = ["__aeabi_", "__gnu_"];
  }
}
let Predicates = [Predicate<[NEON]>] in
  defm WithVectors : Conventions<[CCRecastVector<true>, CCIfType<[f64], InDoublesOrPairs>], [CCRecastVector<false>]>;
defm WithLanes : Conventions<[], []>;

// No register is free where a prologue may stand, so this borrows one.
def PROBE : Pseudo<(outs), (ins SImm<32>:$bottom),
                   [(PUSH_ONE R0), (MOV32 LR, $bottom), (MOV_i R0, (ops 0)), (LABEL label:$again),
                    (SUB_AT_12 R0, R0, 4096), (STR_INDEX R0, (ops SP, R0, 0)), (CMP_s R0, LR, 0), (B_GT label:$again),
                    (POP_ONE R0)]>, WritesFlags;

def : Frame {
  let StackPointer = SP;
  let FramePointer = R11;
  let BasePointer = R10;
  let ReturnAddress = LR;
  let ReturnAddressIsScratch = true;
  let StackAlignment = 8;
  let Push = [(PUSH_ONE $reg)];
  let Pop = [(POP_ONE $reg)];
  let PushSeveral = [(PUSH (ops $mask))];
  let PopSeveral = [(POP (ops $mask))];
  let PopAndReturn = [(POP_RET $mask)];
  let AddImmediate = [(OFFSET $reg, $reg, $imm)];
  let AndImmediate = [(MOV32 LR, $imm), (AND_s $reg, $reg, LR, 0)];
  let OffsetRegister = [(OFFSET $dst, $src, $imm)];
  let Probe = [(PROBE $imm)];
  let ExceptionRegisters = [R0, R1];
  let Jump = B;
}
