// The calling convention, and the frame.

defvar integerArguments = [R2, R3, R4, R5, R6];
defvar floatArguments = [F0, F2, F4, F6];
defvar savedFloats = [F8, F9, F10, F11, F12, F13, F14, F15];
defvar common = [CCIfType<[i32], CCPassAsInteger<64>>, CCIfSplit<CCPassByReference>,
                 CCIfType<[f128], CCPassByReference>, CCIfType<FPR.RegTypes, CCAssignToReg<floatArguments>>];
def OnStack : CCAssignToStack<8, 8> { let AtEnd = true; }
def SavedIntegers : SavedRegisters<integerArguments, i64, [i64]> { let Start = 16; }
def SavedFloats : SavedRegisters<floatArguments, f64, FPR.RegTypes> { let Start = 128; }

class Convention<list<string> names, list<Register> saved>
  : CallingConv<names,
                [CCIfByVal<CCPassByReference>, CCIfNest<CCAssignToReg<[R0]>>] # common
                # [CCIfType<[i64], CCAssignToReg<integerArguments>>, OnStack],
                common # [CCIfType<[i64], CCAssignToReg<[R2, R3, R4, R5]>>]> {
  let CalleeSaved = saved # [R8, R9, R10, R11, R12, R13] # savedFloats;
  let ExtendsResults = true;
  let RefusesVectorsWith = [Vector];
  let VarArgs = VaList<32, [SavedIntegers, SavedFloats],
                       [VaRegisterCount<0, 0>, VaRegisterCount<8, 1>, VaNextOnStack<16>, VaSaveArea<24>]>;
}
def : Convention<["ccc", "fastcc", "coldcc", "preserve_mostcc"], [R6, R7]>;
// An exception arrives in these two.
def : Convention<["invoke"], []>;

// A variadic function saves its arguments among its locals, which leaves their places to the floats.
defvar floatHomes = [16, 24, 32, 40, 128, 136, 144, 152];
def : Frame {
  let StackPointer = R15;
  let FramePointer = R11;
  let FramePointerAtTop = true;
  let BasePointer = R10;
  let ReturnAddress = R14;
  let StackAlignment = 8;
  let ReservedBytes = 160;
  let FrameAddressBias = 160;
  let Homes = !foreach(n, !range(6, 16), Home<!cast<Register>("R" # n), !mul(n, 8)>)
      # !foreach(n, !range(8), Home<savedFloats[n], floatHomes[n]>);
  let StoreRange = [(STMG $first, $last, (ops $slot, 0))];
  let LoadRange = [(LMG $first, $last, (ops $slot, 0))];
  let AddImmediate = [(AGHI $reg, $reg, $imm)];
  let AndImmediate = [(NILF $reg, $reg, (Low32 $imm))];
  let OffsetRegister = [(LAY $dst, (ops $src, $imm, R0))];
  let ExceptionRegisters = [R6, R7];
  let Jump = JG;
}
