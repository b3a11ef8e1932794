// The calling convention, interrupt handlers, and the frame.

// Each value starts a pair, and takes the highest that are left.
let Closes = true, Descends = true in {
  def InBytes : CCAssignToReg<!foreach(n, !range(24, 6, -2), !cast<Register>("R" # n))>;
  def InPairs : CCAssignToReg<!foreach(n, !range(24, 6, -2), !cast<Register>("W" # n))>;
  def InResultPairs : CCAssignToReg<[W24, W22, W20, W18]> { let RoundsUp = true; }
}
defvar onStack = CCAssignToStack<1, 1>;

class Convention<list<string> names>
  : CallingConv<names, [CCIfOfVariadic<onStack>, CCIfType<[i8], InBytes>, CCIfType<[i16], InPairs>, onStack],
                [CCIfType<[i8], CCAssignToReg<[R24]>>, CCIfType<[i16], InResultPairs>]> {
  let PacksAggregates = true;
}
def Ordinary : Convention<["ccc", "fastcc"]> {
  let CalleeSaved = !foreach(n, !listconcat(!range(2, 18), [28, 29]), !cast<Register>("R" # n));
  let VarArgs = VaList<2, [], [VaNextOnStack<0>]>;
}

// A handler may have interrupted a multiplication, so it can't count on r1 being zero.
class Handler<string name, string attribute, list<dag> first> : Convention<[name]> {
  let Attribute = attribute;
  let CalleeSaved = !foreach(n, !range(2, 32), !cast<Register>("R" # n));
  let Enter = first # [(PUSH R0), (IN R0, StatusPort), (PUSH R0), (PUSH R1), (EOR R1, R1, R1)];
  let Leave = [(POP R1), (POP R0), (OUT R0, StatusPort), (POP R0), (RETI)];
}
def Interrupt : Handler<"avr_intrcc", "interrupt", [(SEI)]>;
def Signal    : Handler<"avr_signalcc", "signal", []>;

def : Frame {
  let StackPointer = SP;
  let StackPointerCopy = Y;
  let StackBias = 1;
  let StackAlignment = 1;
  let ReturnAddressBytes = 2;
  let Push = [(PUSH $reg)];
  let Pop = [(POP $reg)];
  let PushClass = GPR;
  let ReadStackPointer = [(IN (lo $dst), StackLowPort), (IN (hi $dst), StackHighPort)];
  // Interrupts come back on one instruction after they are allowed.
  let WriteStackPointer = [(IN R0, StatusPort), (CLI), (OUT (hi $src), StackHighPort), (OUT R0, StatusPort),
                           (OUT (lo $src), StackLowPort)];
  let AddImmediate = [(ADDI16 $reg, $reg, $imm)];
  let Jump = JMP;
}
