// The calling conventions, and the frame.

defvar integerArguments = RegisterList<"X", !range(10, 18)>.List;
defvar floatTypes = [f16, bf16, f32, f64];
defvar savedNumbers = !listconcat([8, 9], !range(18, 28));

def InIntegers : CCAssignToReg<integerArguments> { let MayStraddle = true; }
def InAlignedPair : CCAssignToReg<integerArguments> { let AlignsPairs = true; let Closes = true; }
defvar asInteger = CCIfType<!listconcat([i32], floatTypes), CCPassAsInteger<XLen>>;

class Convention<Abi abi, list<CCAction> floatArguments, list<CCAction> floatResults, list<Register> savedFloats>
  : CallingConv<["ccc", "fastcc", "coldcc"],
                !listconcat(floatArguments,
                            [CCIfByVal<CCPassByReference>, CCIfNest<CCAssignToReg<[X7]>>, asInteger,
                             CCIfParts<3, CCPassByReference>, CCIfVarArg<CCIfSplit<InAlignedPair>>, InIntegers,
                             CCIfSplit<CCAssignToStack<XLenBytes, !mul(XLenBytes, 2)>>,
                             CCAssignToStack<XLenBytes, XLenBytes>]),
                !listconcat(floatResults, [asInteger, CCAssignToReg<[X10, X11]>])> {
  let Predicates = [Predicate<[abi]>];
  let CalleeSaved = !listconcat(RegisterList<"X", savedNumbers>.List, savedFloats);
  let ExtendsResults = true;
  let VarArgs = VaList<XLenBytes, [SavedRegisters<integerArguments, XLenVT, []>], [VaNextOnStack<0>]>;
}
class HardFloat
  : Convention<DoubleAbi, [CCIfNamed<CCIfType<floatTypes, CCAssignToReg<RegisterList<"F", !range(10, 18)>.List>>>],
               [CCIfType<floatTypes, CCAssignToReg<[F10, F11]>>], RegisterList<"F", savedNumbers>.List>;
class SoftFloat : Convention<SoftAbi, [], [], []>;
def Hard : HardFloat;
def Soft : SoftFloat;
// The linker's stubs change t1 to t3, and the floats are not kept.
let Names = ["preserve_mostcc"], AlsoSaved = [X5, X10, X11, Scratch],
    CalleeSaved = RegisterList<"X", !listconcat(savedNumbers, !range(12, 18), [29, 30])>.List in {
  def HardPreserveMost : HardFloat;
  def SoftPreserveMost : SoftFloat;
}

def : Frame {
  let StackPointer = X2;
  let FramePointer = X8;
  let FramePointerAtTop = true;
  let BasePointer = X9;
  let ReturnAddress = X1;
  let StackAlignment = 16;
  // As far as compressed loads and stores go.
  let SaveReach = !mul(XLenBytes, 62);
  let AddImmediate = [(ADDI $reg, $reg, $imm)];
  let AndImmediate = [(ANDI $reg, $reg, $imm)];
  let OffsetRegister = [(ADDI $dst, $src, $imm)];
  let ExceptionRegisters = [X10, X11];
  let Jump = JUMP;
}
def : Widen<(ANDI $rd, $a, $imm), [(LI32 Scratch, $imm), (AND $rd, $a, Scratch)]>;
